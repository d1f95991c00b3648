//! CPython's words for a syntax error, at the place where the parser stopped.
//!
//! RustPython guesses them by searching the text for patterns, which valid code elsewhere in a file often fits. So the
//! commonest errors are told from the tokens here, and a guess counts only if it is about the token that failed.

use ruff_python_ast::Expr;
use ruff_python_ast::token::{Token, TokenKind as Kind};
use ruff_python_parser::{LexicalErrorType, ParseError, ParseErrorType, ParseOptions, parse_expression};
use ruff_text_size::{Ranged, TextRange, TextSize};

use crate::{CpythonDiagnostic, Mode};

/// Where the parser stopped.
pub(crate) struct Failure<'a> {
    source: &'a str,
    error: &'a ParseError,
    /// Those of the logical line, without comments and line breaks.
    tokens: Vec<Token>,
    /// The index of the token that failed. It is past the last if the line ended too soon.
    at: usize,
    line: TextRange,
    /// The space before the first token of the source, if there is any.
    pub(crate) first_indent: Option<TextRange>,
}

fn nesting(token: &Token) -> i32 {
    match token.kind() {
        Kind::Lpar | Kind::Lsqb | Kind::Lbrace | Kind::FStringStart | Kind::TStringStart => 1,
        Kind::Rpar | Kind::Rsqb | Kind::Rbrace | Kind::FStringEnd | Kind::TStringEnd => -1,
        _ => 0,
    }
}

fn is_atom(kind: Kind) -> bool {
    matches!(kind, Kind::Name | Kind::Int | Kind::Float | Kind::Complex | Kind::String | Kind::Ellipsis)
        || kind.is_singleton()
        || kind.is_soft_keyword()
}

fn starts_expression(kind: Kind) -> bool {
    use Kind::{Await, FStringStart, Lambda, Lbrace, Not, TStringStart, Tilde};
    is_atom(kind) || matches!(kind, FStringStart | TStringStart | Lbrace | Tilde | Not | Lambda | Await)
}

/// How many of these tokens come before the bracket that encloses them, or before one of `stops` at their own depth.
fn run_length<'a>(tokens: impl Iterator<Item = &'a Token>, direction: i32, stops: &[Kind]) -> usize {
    let mut depth = 0;
    let is_inside = |token: &&Token| {
        let is_stop = depth == 0 && stops.contains(&token.kind());
        depth += nesting(token) * direction;
        !is_stop && depth >= 0
    };
    tokens.take_while(is_inside).count()
}

fn diagnostic(message: impl Into<String>, range: TextRange) -> Option<CpythonDiagnostic> {
    Some(CpythonDiagnostic::new(message.into(), range.start().to_usize(), range.end().to_usize()))
}

impl<'a> Failure<'a> {
    pub(crate) fn new(error: &'a ParseError, source: &'a str, mode: Mode) -> Self {
        let grammar = match mode {
            Mode::Eval => ruff_python_parser::Mode::Expression,
            _ => ruff_python_parser::Mode::Module,
        };
        let parsed = ruff_python_parser::parse_unchecked(source, ParseOptions::from(grammar));
        let first = parsed.tokens().iter().find(|token| !token.kind().is_trivia());
        let first_indent = first.filter(|token| token.kind() == Kind::Indent).map(Ranged::range);
        let (mut tokens, mut depth, mut end) = (Vec::new(), 0, TextSize::of(source));
        for token in parsed.tokens() {
            // The last line's end is empty if the source has no line break there.
            let is_past_error = token.end() > error.location.start() || token.range() == TextRange::empty(end);
            match token.kind() {
                // To recover, the parser ends a line inside brackets too.
                Kind::Newline | Kind::NonLogicalNewline if depth <= 0 && is_past_error => {
                    end = token.end();
                    break;
                }
                Kind::Newline if depth <= 0 => tokens.clear(),
                Kind::Newline | Kind::NonLogicalNewline | Kind::Comment | Kind::Indent | Kind::Dedent => {}
                _ => {
                    depth += nesting(token);
                    tokens.push(*token);
                }
            }
        }
        let at = tokens.partition_point(|token| token.end() <= error.location.start());
        let line = TextRange::new(tokens.first().map_or(end, Ranged::start).min(end), end);
        Self { source, error, tokens, at, line, first_indent }
    }

    /// The source with only the logical line left in it, at the same offsets and with no indentation.
    pub(crate) fn line_alone(&self) -> String {
        "\n".repeat(self.line.start().to_usize()) + &self.source[self.line]
    }

    /// Whether a guess starts in the logical line, and no later than what failed.
    pub(crate) fn is_in_line(&self, guess: &CpythonDiagnostic) -> bool {
        let last = self.tokens.get(self.at).map_or(self.line.end(), Ranged::end).max(self.error.location.end());
        (self.line.start()..=last).contains(&guess.range.start())
    }

    /// Whether it also reaches the token that failed, or the one before.
    pub(crate) fn is_at_error(&self, guess: &CpythonDiagnostic) -> bool {
        let reaches = self.previous().is_none_or(|previous| guess.range.end() >= previous.start());
        self.is_in_line(guess) && (reaches || self.error.error == ParseErrorType::VarParameterWithDefault)
    }

    fn previous(&self) -> Option<&Token> {
        self.tokens[..self.at].last()
    }

    /// A fault inside one token, which comes before any other.
    pub(crate) fn bad_token(&self) -> Option<CpythonDiagnostic> {
        match self.error.error {
            ParseErrorType::Lexical(LexicalErrorType::UnicodeError) => self.bad_escape(),
            _ => {
                let token = self.tokens.get(self.at).filter(|token| token.kind() == Kind::Unknown)?;
                let character = self.source[token.range()].chars().next().filter(|it| !it.is_ascii())?;
                let code = u32::from(character);
                let message = match character.escape_debug().len() {
                    1 => format!("invalid character '{character}' (U+{code:04X})"),
                    _ => format!("invalid non-printable character U+{code:04X}"),
                };
                diagnostic(message, TextRange::empty(token.start()))
            }
        }
    }

    fn bad_escape(&self) -> Option<CpythonDiagnostic> {
        let stop = self.error.location.start();
        let token = self.tokens.iter().rfind(|token| token.start() < stop)?;
        let text = &self.source[token.range()];
        let (prefix, content) = match token.kind() {
            Kind::String => {
                let (prefix, quoted) = text.split_at(text.find(['\'', '"'])?);
                (prefix, &quoted[if quoted.len() >= 6 && quoted.starts_with(&quoted[..1].repeat(3)) { 3 } else { 1 }..])
            }
            _ => ("", text),
        };
        let read = content.len().checked_sub(token.end().to_usize().saturating_sub(stop.to_usize()))?;
        let (before, escape) = content.split_at(content.get(..read)?.rfind('\\')?);
        if prefix.contains(['b', 'B']) {
            return diagnostic(format!("(value error) invalid \\x escape at position {}", before.len()), token.range());
        }
        let digits = |most| escape.bytes().skip(2).take(most).take_while(u8::is_ascii_hexdigit).count();
        let (length, why) = match escape.as_bytes().get(1)? {
            b'x' => (2 + digits(2), "truncated \\xXX escape"),
            b'u' => (2 + digits(4), "truncated \\uXXXX escape"),
            b'U' if digits(8) == 8 => (10, "illegal Unicode character"),
            b'U' => (2 + digits(8), "truncated \\UXXXXXXXX escape"),
            _ => (escape.find('}')? + 1, "unknown Unicode character name"),
        };
        // CPython counts in a copy where each character beyond ASCII is spelt as an escape.
        let first: usize = before.chars().map(|it| if it.is_ascii() { 1 } else { 10 }).sum();
        let place = format!("bytes in position {first}-{}", first + length - 1);
        diagnostic(format!("(unicode error) 'unicodeescape' codec can't decode {place}: {why}"), token.range())
    }

    /// A common mistake in the order of the tokens.
    pub(crate) fn bad_grammar(&self) -> Option<CpythonDiagnostic> {
        self.comprehension_as_target().or_else(|| self.missing_part()).or_else(|| {
            let (previous, failed) = (self.previous()?, self.tokens.get(self.at)?);
            match (previous.kind(), failed.kind()) {
                (Kind::Else | Kind::Try | Kind::Finally, kind) if self.at == 1 && kind != Kind::Colon => {
                    diagnostic("expected ':'", failed.range())
                }
                (before, after) if (is_atom(before) || nesting(previous) < 0) && starts_expression(after) => {
                    self.words_between_strings().or_else(|| self.missing_comma())
                }
                _ => None,
            }
        })
    }

    /// A line without its colon, a condition without its `else`, or a `def` without that word.
    fn missing_part(&self) -> Option<CpythonDiagnostic> {
        use Kind::{Colon, ColonEqual, Comma, Else, Equal, For, If, Newline};
        let (before, last) = (&self.tokens[..self.at], self.tokens.last()?);
        match self.error.error {
            ParseErrorType::ExpectedToken { expected: Colon, found: Newline } => {
                diagnostic("expected ':'", TextRange::empty(self.error.location.start()))
            }
            ParseErrorType::ExpectedToken { expected: Else, found } if found != Colon => {
                let keyword = before.len().checked_sub(run_length(before.iter().rev(), -1, &[If]) + 1)?;
                let stops = [Comma, Colon, ColonEqual, Equal, Else, For, Kind::Return];
                let start = keyword - run_length(before[..keyword].iter().rev(), -1, &stops);
                let is_clause = run_length(before.iter().rev(), -1, &[For]) < run_length(before.iter().rev(), -1, &[]);
                let range = before[start].range().cover(self.previous()?.range());
                diagnostic("expected 'else' after 'if' expression", range).filter(|_| !is_clause)
            }
            ParseErrorType::InvalidAnnotatedAssignmentTarget if last.kind() == Colon => {
                diagnostic("invalid syntax", last.range())
            }
            _ => None,
        }
    }

    fn comprehension_as_target(&self) -> Option<CpythonDiagnostic> {
        let target = self.source.get(self.error.location.to_std_range())?;
        let is_augmented = match self.error.error {
            ParseErrorType::InvalidAssignmentTarget if self.at == 0 => false,
            ParseErrorType::InvalidAugmentedAssignmentTarget => true,
            _ => return None,
        };
        let kind = match parse_expression(target).ok()?.expr() {
            Expr::ListComp(_) => "list comprehension",
            Expr::SetComp(_) => "set comprehension",
            Expr::DictComp(_) => "dict comprehension",
            _ => return None,
        };
        let message = match is_augmented {
            true => format!("'{kind}' is an illegal expression for augmented assignment"),
            false => format!("cannot assign to {kind} here. Maybe you meant '==' instead of '='?"),
        };
        diagnostic(message, self.error.location)
    }

    /// As in `"say "hello" twice"`.
    fn words_between_strings(&self) -> Option<CpythonDiagnostic> {
        let rest = &self.tokens[self.at..];
        let count = rest.iter().position(|token| token.kind() == Kind::String)?;
        let words = &rest[..count];
        let is_word = |token: &Token| is_atom(token.kind()) || token.kind() == Kind::Dot;
        if self.previous()?.kind() != Kind::String || !words.iter().all(is_word) {
            return None;
        }
        let range = words.first()?.range().cover(words.last()?.range());
        diagnostic("invalid syntax. Is this intended to be part of the string?", range)
    }

    /// Two expressions in a row, inside brackets.
    fn missing_comma(&self) -> Option<CpythonDiagnostic> {
        use Kind::{As, Colon, ColonEqual, Comma, Def, Else, Equal, For, If, Import, Name};
        let (before, after) = self.tokens.split_at(self.at);
        let back = |stops: &[Kind]| before.len() - run_length(before.iter().rev(), -1, stops);
        let bracket = back(&[]).checked_sub(1)?;
        let start = back(&[Comma, Colon, ColonEqual, Equal, If, Else, For, As]);
        let (lead, first) = (before[start - 1].kind(), before.get(start)?);
        let precedes = |kind, distance| bracket.checked_sub(distance).is_some_and(|at| before[at].kind() == kind);
        let is_parameter = precedes(Def, 2) && (lead == Comma || start - 1 == bracket);
        let is_prefix = start + 1 == before.len() && first.kind() == Name && after[0].kind() == Kind::String;
        let is_in_string = matches!(before[bracket].kind(), Kind::Lbrace)
            && bracket > 0
            && before[..bracket]
                .iter()
                .rev()
                .nth(run_length(before[..bracket].iter().rev(), -1, &[]))
                .is_some_and(|outer| matches!(outer.kind(), Kind::FStringStart | Kind::TStringStart));
        let is_print = matches!(&self.source[first.range()], "print" | "exec") && start + 1 == before.len();
        if is_parameter || is_prefix || is_in_string || is_print || precedes(Import, 1) || matches!(lead, As | If | For)
        {
            return None;
        }
        let last = after[..run_length(after.iter(), 1, &[Comma, Colon, ColonEqual, Equal, For])].last()?;
        diagnostic("invalid syntax. Perhaps you forgot a comma?", first.range().cover(last.range()))
    }
}
