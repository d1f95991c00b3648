//! Finds the next token, and gives it its place.

use std::ops::Range;

use crate::indentation::Indentation;
use crate::source::{Line, Source};
use crate::strings::Template;
use crate::{Error, Kind, Token};

pub(crate) type Outcome<T = ()> = Result<T, Box<Error>>;

/// A token that has no line and column yet.
pub(crate) struct Found {
    pub kind: Kind,
    pub span: Option<Range<usize>>,
    pub first_line: Line,
}

/// The state between two tokens.
#[derive(Default)]
pub struct Tokenizer {
    pub(crate) is_for_tools: bool,
    pub(crate) source: Source,
    pub(crate) indentation: Indentation,
    /// The open brackets, each with its line's number.
    pub(crate) brackets: Vec<(u8, usize)>,
    /// The open f-strings and t-strings.
    pub(crate) templates: Vec<Template>,
    is_within_line: bool,
    is_line_blank: bool,
}

/// A tokenizer while it has lines to read.
pub(crate) struct Lexer<'a> {
    pub state: &'a mut Tokenizer,
    read_line: &'a mut dyn FnMut() -> Option<String>,
}

pub(crate) fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

impl Tokenizer {
    /// For tools, as in the `tokenize` module, comments and blank lines are tokens too, every operator is an
    /// [`Kind::OP`], and some faults are left for the compiler to find.
    pub fn new(is_for_tools: bool) -> Self {
        Self { is_for_tools, ..Self::default() }
    }

    /// The next token. `read_line` gives nothing, or an empty line, at the end. After [`Kind::ENDMARKER`] or an error,
    /// this is not to be called again.
    pub fn next_token(&mut self, read_line: &mut dyn FnMut() -> Option<String>) -> Result<Token<'_>, Box<Error>> {
        let found = Lexer { state: self, read_line }.find();
        if self.source.has_nul {
            let line = self.source.line;
            return Err(self.source.error_before(line, line.start, "source code cannot contain null bytes"));
        }
        Ok(self.place(found?))
    }

    fn place(&mut self, Found { mut kind, span, first_line }: Found) -> Token<'_> {
        let source = &mut self.source;
        if self.is_for_tools && source.is_exhausted && matches!(kind, Kind::ENDMARKER | Kind::DEDENT) {
            let place = (source.line.number + 1, Some(0));
            return Token { kind, text: "", start: place, end: place, lines: "" };
        }
        let start = (first_line.number, span.as_ref().map(|span| source.column(first_line, span.start)));
        let end = (source.line.number, span.as_ref().map(|span| source.column(source.line, span.end)));
        let lines = &source.text[first_line.start..source.text.len() - usize::from(source.has_added_newline)];
        let lines = if source.is_exhausted { "" } else { lines };
        let mut text = &source.text[span.unwrap_or_default()];
        if source.has_added_newline {
            text = text.strip_suffix('\n').unwrap_or(text);
        }
        if self.is_for_tools && (Kind::DEDENT.0 + 1..Kind::OP.0).contains(&kind.0) {
            kind = Kind::OP;
        }
        Token { kind, text, start, end, lines }
    }
}

impl Lexer<'_> {
    pub fn peek(&mut self) -> Option<u8> {
        self.state.source.peek(self.read_line)
    }

    /// The token from `start` to the present place, in the present line.
    pub fn found(&self, kind: Kind, start: usize) -> Found {
        Found { kind, span: Some(start..self.state.source.at), first_line: self.state.source.line }
    }

    fn find(&mut self) -> Outcome<Found> {
        if self.state.templates.last().is_some_and(Template::is_in_text)
            && let Some(found) = self.template_text()?
        {
            return Ok(found);
        }
        loop {
            self.state.source.keeps_lines = !self.state.templates.is_empty();
            if !std::mem::replace(&mut self.state.is_within_line, true) {
                self.state.is_line_blank = self.measure_indentation()?;
            }
            if let Some(kind) = self.state.indentation.take_pending() {
                let found = self.found(
                    kind,
                    if kind == Kind::INDENT { self.state.source.line.start } else { self.state.source.at },
                );
                return Ok(Found { span: found.span.filter(|_| self.state.is_for_tools), ..found });
            }
            if let Some(found) = self.token_in_line()? {
                return Ok(found);
            }
        }
    }

    /// It gives nothing for what is no token, such as the end of a line that goes on.
    fn token_in_line(&mut self) -> Outcome<Option<Found>> {
        self.peek();
        self.state.source.skip(|byte| matches!(byte, b' ' | b'\t' | b'\x0C'));
        let Some(first) = self.peek() else {
            if !self.state.brackets.is_empty() {
                return Err(self.state.source.early_end());
            }
            return Ok(Some(Found { span: None, ..self.found(Kind::ENDMARKER, 0) }));
        };
        self.state.source.keeps_lines = true;
        let start = self.state.source.at;
        if first == b'#' {
            self.state.source.skip(|byte| !matches!(byte, b'\r' | b'\n'));
            if self.state.is_for_tools {
                return Ok(Some(self.found(Kind::COMMENT, start)));
            }
        } else if is_in_name(first) && !first.is_ascii_digit() {
            return self.name_or_prefixed_string(start).map(Some);
        }
        let source = &mut self.state.source;
        // A carriage return that ends no line becomes part of the token after it.
        source.eat(|byte| byte == b'\r');
        match source.rest() {
            [b'\n', ..] => Ok(self.line_end(start)),
            [b'\\', ..] => self.continuation().map(|()| None),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number(start).map(Some),
            [b'"' | b'\'', ..] => self.string(start).map(Some),
            _ => self.operator(start).map(Some),
        }
    }

    fn line_end(&mut self, start: usize) -> Option<Found> {
        let without_line_feed = self.found(Kind::NEWLINE, start);
        self.state.source.at += 1;
        self.state.is_within_line = false;
        let ends_statement = !self.state.is_line_blank && self.state.brackets.is_empty();
        if self.state.is_for_tools {
            Some(self.found(if ends_statement { Kind::NEWLINE } else { Kind::NL }, start))
        } else {
            ends_statement.then_some(without_line_feed)
        }
    }

    /// Passes a backslash and the line end after it.
    pub fn continuation(&mut self) -> Outcome {
        let source = &mut self.state.source;
        source.at += 1;
        source.eat(|byte| byte == b'\r');
        if !source.eat(|byte| byte == b'\n') {
            return Err(
                source.line_error(crate::ErrorKind::Syntax, "unexpected character after line continuation character")
            );
        }
        self.peek().map(drop).ok_or_else(|| self.state.source.early_end())
    }

    fn name_or_prefixed_string(&mut self, start: usize) -> Outcome<Found> {
        if let Some(found) = self.prefixed_string(start)? {
            return Ok(found);
        }
        let source = &mut self.state.source;
        source.skip(is_in_name);
        let is_allowed = |offset, it| {
            if offset == 0 { it == '_' || unicode_ident::is_xid_start(it) } else { unicode_ident::is_xid_continue(it) }
        };
        if !self.state.is_for_tools
            && let Some((offset, bad)) = source.text[start..source.at].char_indices().find(|it| !is_allowed(it.0, it.1))
        {
            return Err(source.error_before(source.line, start + offset + bad.len_utf8(), invalid_character(bad)));
        }
        Ok(self.found(Kind::NAME, start))
    }
}

pub(crate) fn invalid_character(character: char) -> String {
    let code = u32::from(character);
    if character.escape_debug().len() == 1 {
        format!("invalid character '{character}' (U+{code:04X})")
    } else {
        format!("invalid non-printable character U+{code:04X}")
    }
}
