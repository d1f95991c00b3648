//! Cuts awk source into tokens.

use bstr::ByteSlice;
use heimdall_patterns::regex::named_byte;

/// Longest first, so that the first that fits is the right one.
const SYMBOLS: &[&str] = &[
    "**=", "**", "+=", "-=", "*=", "/=", "%=", "^=", "==", "!=", "<=", ">=", "&&", "||", "++", "--", ">>", "!~", "|&",
    "{", "}", "(", ")", "[", "]", ";", ",", "+", "-", "*", "/", "%", "^", "!", ">", "<", "|", "?", ":", "~", "$", "=",
    "@",
];

const KEYWORDS: &[&str] = &[
    "BEGIN",
    "BEGINFILE",
    "END",
    "ENDFILE",
    "break",
    "case",
    "continue",
    "default",
    "delete",
    "do",
    "else",
    "exit",
    "for",
    "func",
    "function",
    "getline",
    "if",
    "in",
    "next",
    "nextfile",
    "print",
    "printf",
    "return",
    "switch",
    "while",
];

#[derive(Clone, PartialEq)]
pub(super) enum Token {
    Number(f64),
    String(Vec<u8>),
    Regex(Vec<u8>),
    Name(String),
    /// A name with a `(` right behind it.
    Call(String),
    /// A keyword or an operator.
    Symbol(&'static str),
    Newline,
    End,
}

pub(super) struct Lexeme {
    pub token: Token,
    pub offset: usize,
    pub line: u32,
}

pub(super) struct SyntaxError {
    pub offset: usize,
    pub message: String,
}

pub(super) fn tokenize(source: &[u8]) -> Result<Vec<Lexeme>, SyntaxError> {
    let mut lexemes: Vec<Lexeme> = Vec::new();
    let (mut offset, mut line) = (0, 1);
    while offset < source.len() {
        let previous = lexemes.last().map(|lexeme| &lexeme.token);
        let (token, length) =
            next_token(&source[offset..], previous).map_err(|message| SyntaxError { offset, message })?;
        lexemes.extend(token.map(|token| Lexeme { token, offset, line }));
        line += memchr::memchr_iter(b'\n', &source[offset..offset + length]).count() as u32;
        offset += length;
    }
    lexemes.push(Lexeme { token: Token::End, offset, line });
    Ok(lexemes)
}

/// The token that `text` starts with, if it is not blank, and its length.
fn next_token(text: &[u8], previous: Option<&Token>) -> Result<(Option<Token>, usize), String> {
    let (token, length) = match text {
        [b' ' | b'\t' | b'\r', ..] => return Ok((None, 1)),
        [b'\\', b'\n', ..] => return Ok((None, 2)),
        [b'\\', b'\r', b'\n', ..] => return Ok((None, 3)),
        [b'#', ..] => return Ok((None, text.find_byte(b'\n').unwrap_or(text.len()))),
        [b'\n', ..] if matches!(previous, Some(Token::Symbol("{" | "&&" | "||" | "," | "do" | "else" | "?" | ":"))) => {
            return Ok((None, 1));
        }
        [b'\n', ..] => (Token::Newline, 1),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number(text),
        [b'"', ..] => {
            let end = closing(text, false).ok_or("unterminated string")?;
            (Token::String(unescape(&text[1..end])), end + 1)
        }
        [b'/', ..] if !previous.is_some_and(ends_operand) => {
            let end = closing(text, true).ok_or("unterminated regexp")?;
            (Token::Regex(text[1..end].to_vec()), end + 1)
        }
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let length = text.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
            let name = text[..length].to_str_lossy();
            let token = match KEYWORDS.iter().find(|keyword| **keyword == name) {
                Some(keyword) => Token::Symbol(keyword),
                None if text.get(length) == Some(&b'(') => Token::Call(name.into_owned()),
                None => Token::Name(name.into_owned()),
            };
            (token, length)
        }
        _ => match SYMBOLS.iter().find(|symbol| text.starts_with(symbol.as_bytes())) {
            Some(symbol) => (Token::Symbol(symbol), symbol.len()),
            None if text[0] == b'\\' => return Err("backslash not last character on line".into()),
            None => return Err(format!("invalid char '{}' in expression", text.chars().next().unwrap_or('?'))),
        },
    };
    Ok((Some(token), length))
}

/// After an operand a slash divides; anywhere else it opens a pattern.
fn ends_operand(token: &Token) -> bool {
    matches!(token, Token::Number(_) | Token::String(_) | Token::Name(_) | Token::Symbol(")" | "]" | "++" | "--"))
}

fn number(text: &[u8]) -> (Token, usize) {
    let (value, length) = super::value::prefixed_number(text);
    (Token::Number(value), length)
}

/// Where the quote or slash that `text` starts with is closed.
fn closing(text: &[u8], is_regex: bool) -> Option<usize> {
    let mut index = 1;
    let mut in_bracket = false;
    loop {
        match &text.get(index..)? {
            [] | [b'\n', ..] => return None,
            [b'\\', ..] => index += 1,
            rest @ [b'[', b':', ..] if in_bracket => index += rest.find(":]").map_or(0, |end| end + 1),
            [b'[', rest @ ..] if is_regex && !in_bracket => {
                in_bracket = true;
                index += if rest.starts_with(b"^]") { 2 } else { usize::from(rest.starts_with(b"]")) };
            }
            [b']', ..] => in_bracket = false,
            [byte, ..] if *byte == text[0] && !in_bracket => return Some(index),
            _ => {}
        }
        index += 1;
    }
}

/// Resolves the escapes of a string constant, or of a value on the command line.
pub(super) fn unescape(mut text: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    while let Some((plain, escape)) = text.split_once_str("\\") {
        out.extend_from_slice(plain);
        let (byte, rest) = match (named_byte(escape, true), escape) {
            (Some((byte, rest)), _) => (Some(byte), rest),
            (None, [b'\n', rest @ ..]) => (None, rest),
            (None, [byte, rest @ ..]) => (Some(*byte), rest),
            (None, []) => (Some(b'\\'), escape),
        };
        out.extend(byte);
        text = rest;
    }
    out.extend_from_slice(text);
    out
}
