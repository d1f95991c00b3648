//! Cuts a program into tokens. The parser reads the inside of strings, which can hold programs again.

/// Longest first.
const SIGNS: [&str; 34] = [
    "//=", "..", "//", "==", "!=", "<=", ">=", "|=", "+=", "-=", "*=", "/=", "%=", ".", "|", ",", "=", "<", ">", "+",
    "-", "*", "/", "%", "?", ":", ";", "(", ")", "[", "]", "{", "}", "\"",
];
const KEYWORDS: [&str; 18] = [
    "and", "as", "break", "catch", "def", "elif", "else", "end", "foreach", "if", "import", "include", "label",
    "module", "or", "reduce", "then", "try",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Sign,
    Keyword,
    Name,
    /// `.name`
    Field,
    /// `$name`
    Variable,
    /// `@name`
    Format,
    Number,
    Invalid,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'s> {
    pub kind: Kind,
    pub text: &'s str,
    pub start: usize,
}

impl<'s> Token<'s> {
    /// The first token of `source` from the offset `from` on.
    pub fn read(source: &'s str, from: usize) -> Self {
        let rest = skip_blanks(&source[from..]);
        let (kind, length) = match rest.as_bytes() {
            [] => (Kind::End, 0),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(rest)),
            [b'.', ..] if word_length(&rest[1..]) > 0 => (Kind::Field, 1 + word_length(&rest[1..])),
            [b'@', ..] if word_length(&rest[1..]) > 0 => (Kind::Format, 1 + word_length(&rest[1..])),
            [b'$', ..] if word_length(&rest[1..]) > 0 => (Kind::Variable, 1 + name_length(&rest[1..])),
            _ if word_length(rest) > 0 => {
                let name = &rest[..name_length(rest)];
                (if KEYWORDS.contains(&name) { Kind::Keyword } else { Kind::Name }, name.len())
            }
            _ => match SIGNS.iter().find(|sign| rest.starts_with(**sign)) {
                Some(sign) => (Kind::Sign, sign.len()),
                None => (Kind::Invalid, rest.ceil_char_boundary(1)),
            },
        };
        Self { kind, text: &rest[..length], start: source.len() - rest.len() }
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// As jq's messages name it.
    pub fn describe(&self) -> String {
        match self.kind {
            Kind::Sign if self.text == "\"" => "QQSTRING_START".into(),
            Kind::Sign if self.text.len() == 1 => format!("'{}'", self.text),
            Kind::Sign | Kind::Keyword => self.text.into(),
            Kind::Name => "IDENT".into(),
            Kind::Field => "FIELD".into(),
            Kind::Variable => "BINDING".into(),
            Kind::Format => "FORMAT".into(),
            Kind::Number => "LITERAL".into(),
            Kind::Invalid => "INVALID_CHARACTER".into(),
            Kind::End => "end of file".into(),
        }
    }
}

fn skip_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_ascii_start();
        if !text.starts_with('#') {
            return text;
        }
        // A comment goes on in the next line after an odd number of backslashes.
        loop {
            let line;
            (line, text) = text.split_once('\n').unwrap_or((text, ""));
            let backslashes = line.trim_end_matches('\r').bytes().rev().take_while(|byte| *byte == b'\\').count();
            if backslashes % 2 == 0 {
                break;
            }
        }
    }
}

fn word_length(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

/// Words that `::` joins.
fn name_length(text: &str) -> usize {
    let mut length = word_length(text);
    while let Some(more @ 1..) = text[length..].strip_prefix("::").map(word_length) {
        length += 2 + more;
    }
    length
}

fn number_length(text: &str) -> usize {
    fn skip_digits(text: &str) -> &str {
        text.trim_start_matches(|c: char| c.is_ascii_digit())
    }
    let mut rest = skip_digits(text);
    rest = rest.strip_prefix('.').map_or(rest, skip_digits);
    if let Some(exponent) = rest.strip_prefix(['e', 'E']) {
        let unsigned = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        if skip_digits(unsigned).len() < unsigned.len() {
            rest = skip_digits(unsigned);
        }
    }
    text.len() - rest.len()
}
