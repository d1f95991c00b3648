//! Text into tokens. A fault is reported at the character at which expat reports it.

mod content;
mod names;
mod prolog;

pub(crate) use content::{ContentToken, Reference, WrittenAttribute};
pub(crate) use prolog::{Token, WordKind};

/// Why there is no token.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Stop {
    /// The text ends inside it.
    Partial,
    /// The character at this offset cannot be there.
    Invalid(usize),
}

pub(crate) type Scanned<T> = Result<T, Stop>;

/// A comment or a processing instruction, which may stand almost anywhere.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Aside<'a> {
    Comment(&'a str),
    Instruction { target: &'a str, data: &'a str },
}

/// For each byte, whether a run of plain characters ends at it.
type Stops = [bool; 256];

/// Stops at these bytes, and at each that may begin a character that XML forbids.
const fn stops_at(bytes: &[u8]) -> Stops {
    let (mut table, mut index) = ([false; 256], 0);
    while index < 0x20 {
        table[index] = !is_space(index as u8);
        index += 1;
    }
    table[0xEF] = true;
    index = 0;
    while index < bytes.len() {
        table[bytes[index] as usize] = true;
        index += 1;
    }
    table
}

static ASCII_IN_NAMES: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 0x80 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
        byte += 1;
    }
    table
};

pub(crate) const fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}

pub(crate) struct Cursor<'a> {
    text: &'a str,
    pub at: usize,
    /// No more text will come, so a token that could go on ends with the text.
    is_last: bool,
    has_namespaces: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, at: usize, is_last: bool, has_namespaces: bool) -> Self {
        Self { text, at, is_last, has_namespaces }
    }

    fn peek(&self) -> Scanned<u8> {
        self.ahead(0)
    }

    fn ahead(&self, distance: usize) -> Scanned<u8> {
        self.text.as_bytes().get(self.at + distance).copied().ok_or(Stop::Partial)
    }

    /// The next byte, or none at the very end of the input.
    fn peek_or_end(&self) -> Scanned<Option<u8>> {
        match self.peek() {
            Err(_) if self.is_last => Ok(None),
            next => next.map(Some),
        }
    }

    fn invalid<T>(&self) -> Scanned<T> {
        Err(Stop::Invalid(self.at))
    }

    fn eat(&mut self, byte: u8) -> Scanned<bool> {
        let is_there = self.peek()? == byte;
        self.at += usize::from(is_there);
        Ok(is_there)
    }

    fn expect(&mut self, byte: u8) -> Scanned<()> {
        if self.eat(byte)? { Ok(()) } else { self.invalid() }
    }

    fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.at]
    }

    fn skip_while(&mut self, goes_on: impl Fn(u8) -> bool) {
        let rest = &self.text.as_bytes()[self.at..];
        self.at += rest.iter().position(|&byte| !goes_on(byte)).unwrap_or(rest.len());
    }

    /// Passes plain characters, and gives the stop that follows them. A forbidden character is an error.
    fn skip_to(&mut self, stops: &Stops) -> Scanned<u8> {
        loop {
            self.skip_while(|byte| !stops[usize::from(byte)]);
            match self.text.as_bytes()[self.at..] {
                [] => return Err(Stop::Partial),
                [0xEF, 0xBF, 0xBE | 0xBF, ..] => return self.invalid(),
                [0xEF, ..] => self.at += 3,
                [byte, ..] if byte < b' ' && !is_space(byte) => return self.invalid(),
                [byte, ..] => return Ok(byte),
            }
        }
    }

    fn is_at_name(&self) -> Scanned<bool> {
        let first = self.text[self.at..].chars().next().ok_or(Stop::Partial)?;
        Ok(names::starts_name(first) || (first == ':' && !self.has_namespaces))
    }

    fn skip_name_characters(&mut self) {
        loop {
            self.skip_while(|byte| ASCII_IN_NAMES[usize::from(byte)]);
            match self.text[self.at..].chars().next() {
                Some(':') if !self.has_namespaces => self.at += 1,
                Some(next) if !next.is_ascii() && names::continues_name(next) => self.at += next.len_utf8(),
                _ => return,
            }
        }
    }

    /// A name without a prefix.
    fn name(&mut self) -> Scanned<&'a str> {
        let start = self.at;
        if !self.is_at_name()? {
            return self.invalid();
        }
        self.skip_name_characters();
        Ok(self.since(start))
    }

    fn qualified_name(&mut self) -> Scanned<&'a str> {
        let start = self.at;
        self.name()?;
        if self.eat(b':')? {
            self.name()?;
        }
        Ok(self.since(start))
    }

    /// The rest of a comment, after `<!-`.
    fn comment(&mut self) -> Scanned<Aside<'a>> {
        static STOPS: Stops = stops_at(b"-");
        self.expect(b'-')?;
        let start = self.at;
        loop {
            self.skip_to(&STOPS)?;
            let text = self.since(start);
            self.at += 1;
            if self.eat(b'-')? {
                return self.expect(b'>').map(|()| Aside::Comment(text));
            }
        }
    }

    /// The rest of a processing instruction or an XML declaration, after `<?`.
    fn instruction(&mut self) -> Scanned<Aside<'a>> {
        static STOPS: Stops = stops_at(b"?");
        let target = self.name()?;
        let next = self.peek()?;
        if !(is_space(next) || next == b'?') || (target != "xml" && target.eq_ignore_ascii_case("xml")) {
            return self.invalid();
        }
        if self.eat(b'?')? {
            return self.expect(b'>').map(|()| Aside::Instruction { target, data: "" });
        }
        self.skip_while(is_space);
        let start = self.at;
        loop {
            self.skip_to(&STOPS)?;
            let data = self.since(start);
            self.at += 1;
            if self.eat(b'>')? {
                return Ok(Aside::Instruction { target, data });
            }
        }
    }
}
