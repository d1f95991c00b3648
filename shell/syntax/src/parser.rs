//! The parser's state, and the reading of blanks, operators and aliases that every rule shares.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bstr::ByteSlice;

use super::ast::{HereDocument, List};
use super::{MAX_DEPTH, SyntaxError};

/// Alias names with their text.
pub type Aliases = BTreeMap<Vec<u8>, Vec<u8>>;
pub(super) type Parsed<T> = Result<T, SyntaxError>;

/// The most aliases that one complete command may expand.
const MAX_ALIAS_EXPANSIONS: usize = 10_000;

/// Longest first.
const OPERATORS: [&str; 24] = [
    ";;&", "<<<", "<<-", "&>>", ";;", ";&", "&&", "||", "|&", "<<", ">>", "<&", ">&", "<>", ">|", "&>", ";", "&", "|",
    "(", ")", "<", ">", "\n",
];

/// Reads one complete command at a time, since running one may change how the next is read.
#[doc(hidden)]
pub struct Parser<'a> {
    /// Aliases are spliced in as they are met.
    source: Cow<'a, [u8]>,
    pub(super) pos: usize,
    /// An offset whose line is known, so that no text is counted twice.
    counted: (usize, u32),
    pub(super) depth: usize,
    /// Whether `@(…)` and its kin are part of a word.
    pub extglob: bool,
    /// `None` while aliases are off.
    pub aliases: Option<Arc<Aliases>>,
    /// The aliases being read, each with the offset where its text ends.
    open_aliases: Vec<(Vec<u8>, usize)>,
    alias_expansions: usize,
    /// The end of an alias that ends in a blank: the word after it may be an alias too.
    alias_chain: Option<usize>,
    /// Here-documents whose bodies start after the next line end.
    pub(super) pending: Vec<Arc<HereDocument>>,
    /// The delimiter and line of a here-document that the end of the text cut short.
    pub unterminated: Option<(Vec<u8>, u32)>,
    /// How many `$(` are open.
    pub(super) substitutions: usize,
    /// Offsets where a guess already failed. Without them, nested guesses take exponential time.
    failed_guesses: BTreeSet<usize>,
}

pub(super) fn is_metacharacter(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a [u8], first_line: u32) -> Self {
        Self {
            source: Cow::Borrowed(source),
            pos: 0,
            counted: (0, first_line),
            depth: 0,
            extglob: false,
            aliases: None,
            open_aliases: Vec::new(),
            alias_expansions: 0,
            alias_chain: None,
            pending: Vec::new(),
            unterminated: None,
            substitutions: 0,
            failed_guesses: BTreeSet::new(),
        }
    }

    /// A parser for text cut out of this one's, such as a here-document.
    pub(super) fn inner<'b>(&self, source: &'b [u8], first_line: u32) -> Parser<'b> {
        let (depth, extglob, aliases) = (self.depth + 1, self.extglob, self.aliases.clone());
        Parser { depth, extglob, aliases, ..Parser::new(source, first_line) }
    }

    /// The commands up to the next line end that completes them, or `None` at the end of the text.
    pub fn next_command(&mut self) -> Parsed<Option<List>> {
        self.alias_expansions = 0;
        self.skip_lines();
        if self.peek().is_none() {
            return Ok(None);
        }
        self.line_of_commands().map(Some)
    }

    /// All the remaining commands.
    pub fn whole(&mut self) -> Parsed<List> {
        let mut all = List::default();
        while let Some(list) = self.next_command()? {
            all.items.extend(list.items);
        }
        Ok(all)
    }

    /// The text that has not been read.
    pub fn rest(&self) -> &[u8] {
        &self.source[self.pos..]
    }

    pub(super) fn text_from(&self, start: usize) -> &[u8] {
        &self.source[start..self.pos]
    }

    pub(super) fn peek(&self) -> Option<u8> {
        self.source.get(self.pos).copied()
    }

    pub(super) fn peek_at(&self, ahead: usize) -> Option<u8> {
        self.source.get(self.pos + ahead).copied()
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text.as_bytes());
        if found {
            self.pos += text.len();
        }
        found
    }

    pub fn line(&mut self) -> u32 {
        let (known, line) = self.counted;
        let between = &self.source[known.min(self.pos)..known.max(self.pos)];
        let count = memchr::memchr_iter(b'\n', between).count() as u32;
        let line = if self.pos >= known { line.saturating_add(count) } else { line.saturating_sub(count) };
        self.counted = (self.pos, line);
        line
    }

    pub fn is_at_line_start(&self) -> bool {
        self.text_from(0).ends_with(b"\n")
    }

    pub(super) fn skip_continuations(&mut self) {
        while self.eat("\\\n") {}
    }

    /// Skips blanks, line continuations and a comment.
    pub(super) fn skip_blanks(&mut self) {
        loop {
            match self.rest() {
                [b' ' | b'\t', ..] => self.pos += 1,
                [b'\\', b'\n', ..] => self.pos += 2,
                comment @ [b'#', ..] => self.pos += comment.find_byte(b'\n').unwrap_or(comment.len()),
                _ => return,
            }
        }
    }

    /// Skips blanks and line ends, reading the here-documents that are due.
    pub(super) fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            self.here_document_bodies();
            self.skip_blanks();
        }
    }

    /// The operator at the cursor.
    pub(super) fn operator(&self) -> Option<&'static str> {
        match self.rest() {
            [b'<' | b'>', b'(', ..] => None,
            rest @ [first, ..] if is_metacharacter(*first) => {
                OPERATORS.into_iter().find(|operator| rest.starts_with(operator.as_bytes()))
            }
            _ => None,
        }
    }

    pub(super) fn eat_operator(&mut self, operator: &str) -> bool {
        self.skip_blanks();
        self.operator() == Some(operator) && self.eat(operator)
    }

    pub(super) fn expect_operator(&mut self, operator: &str) -> Parsed<()> {
        if self.eat_operator(operator) { Ok(()) } else { Err(self.unexpected()) }
    }

    /// Whether a word starts at the cursor.
    pub(super) fn at_word(&self) -> bool {
        self.peek().is_some() && self.operator().is_none()
    }

    /// The text up to the next metacharacter, which is all that a keyword or an alias can be.
    pub(super) fn bare_word(&self) -> &[u8] {
        let rest = self.rest();
        let word = &rest[..rest.iter().position(|&byte| is_metacharacter(byte)).unwrap_or(rest.len())];
        match (word, &rest[word.len()..]) {
            ([before @ .., b'\\'], [b'\n', next, ..]) if is_metacharacter(*next) => before,
            _ => word,
        }
    }

    pub(super) fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.bare_word() == keyword.as_bytes() && self.eat(keyword)
    }

    pub(super) fn expect_keyword(&mut self, keyword: &str) -> Parsed<()> {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.unexpected()) }
    }

    /// Replaces the word at the cursor for as long as it is an alias. Returns whether it was one.
    pub(super) fn expand_aliases(&mut self) -> Parsed<bool> {
        let Some(aliases) = self.aliases.clone() else { return Ok(false) };
        let before = self.alias_expansions;
        loop {
            self.skip_blanks();
            let start = self.pos;
            self.open_aliases.retain(|&(_, end)| end > start);
            let Some((name, text)) = aliases.get_key_value(self.bare_word()) else { break };
            if self.open_aliases.iter().any(|(open, _)| open == name) {
                break;
            }
            self.alias_expansions += 1;
            if self.alias_expansions > MAX_ALIAS_EXPANSIONS {
                return Err(self.error(format!("more than {MAX_ALIAS_EXPANSIONS} alias expansions in one command")));
            }
            // The alias's own line ends are no lines of the script.
            self.counted = (start, self.line().saturating_sub(text.find_iter("\n").count() as u32));
            self.source.to_mut().splice(start..start + name.len(), text.iter().copied());
            for end in self.open_aliases.iter_mut().map(|(_, end)| end).chain(&mut self.alias_chain) {
                *end = (*end + text.len()).saturating_sub(name.len());
            }
            self.open_aliases.push((name.clone(), start + text.len()));
            if text.ends_with(b" ") || text.ends_with(b"\t") {
                self.alias_chain = Some(start + text.len());
            }
            self.failed_guesses.split_off(&start);
        }
        Ok(self.alias_expansions != before)
    }

    /// Skips blanks, and expands the next word if it follows an alias that ends in a blank.
    pub(super) fn expand_chained_alias(&mut self) -> Parsed<()> {
        self.skip_blanks();
        let position = self.pos;
        if self.alias_chain.take_if(|end| *end <= position).is_some() {
            self.expand_aliases()?;
        }
        Ok(())
    }

    /// Runs `rule` one level deeper.
    pub(super) fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_DEPTH {
            return Err(self.error(format!("syntax error: nested more than {MAX_DEPTH} levels deep")));
        }
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    /// Tries `rule`, and steps back if it returns `None`.
    pub(super) fn guess<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<Option<T>>) -> Parsed<Option<T>> {
        let (start, pending) = (self.pos, self.pending.len());
        if self.failed_guesses.contains(&start) {
            return Ok(None);
        }
        let found = rule(self)?;
        if found.is_none() {
            self.failed_guesses.insert(start);
            self.pending.truncate(pending);
            self.pos = start;
        }
        Ok(found)
    }

    pub(super) fn error(&mut self, message: String) -> SyntaxError {
        SyntaxError { message, line: self.line(), source_line: None, incomplete: false }
    }

    /// The text ended inside something that opened at `start` and that `closer` should end.
    pub(super) fn unclosed(&mut self, start: usize, closer: char) -> SyntaxError {
        self.pos = start;
        let error = self.error(format!("unexpected EOF while looking for matching `{closer}'"));
        SyntaxError { incomplete: true, ..error }
    }

    /// The token at the cursor does not belong there.
    pub(super) fn unexpected(&mut self) -> SyntaxError {
        self.skip_blanks();
        if self.peek().is_none() {
            let error = self.error("syntax error: unexpected end of file".into());
            let line = error.line.saturating_add(u32::from(!self.source.ends_with(b"\n")));
            return SyntaxError { incomplete: true, line, ..error };
        }
        self.unexpected_token()
    }

    /// As [`Self::unexpected`], where the end of the text counts as a line end.
    pub(super) fn unexpected_token(&mut self) -> SyntaxError {
        let token = match self.operator() {
            Some("\n") => "newline".into(),
            None if self.peek().is_none() => "newline".into(),
            Some(operator) => operator.into(),
            None => self.bare_word().to_str_lossy(),
        };
        let message = format!("syntax error near unexpected token `{token}'");
        let line_start = self.source[..self.pos].rfind_byte(b'\n').map_or(0, |at| at + 1);
        let line = self.source[line_start..].lines().next().unwrap_or_default();
        SyntaxError { source_line: Some(line.to_str_lossy().into_owned()), ..self.error(message) }
    }
}
