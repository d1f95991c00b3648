//! The tokens outside the root element.

use super::{Aside, Cursor, Scanned, Stop, Stops, is_space, stops_at};
use crate::Quantifier;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Token<'a> {
    Space,
    Aside(Aside<'a>),
    /// `<!` and a keyword.
    Declaration(&'a str),
    /// A start tag comes next. This token has no text.
    Element,
    Word(&'a str, WordKind),
    /// A name with `?`, `*` or `+`.
    Quantified(&'a str, Quantifier),
    /// `#` and a keyword.
    Hash(&'a str),
    /// What is between quotes.
    Literal(&'a str),
    ParameterReference(&'a str),
    GroupEnd(Quantifier),
    /// `<![`
    SectionStart,
    /// `]]>`
    SectionEnd,
    /// One of `%,[](|>`.
    Sign(u8),
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum WordKind {
    Name,
    Prefixed,
    /// It has the characters of a name, but is none.
    NameToken,
}

fn quantifier(byte: u8) -> Option<Quantifier> {
    match byte {
        b'?' => Some(Quantifier::Optional),
        b'*' => Some(Quantifier::Any),
        b'+' => Some(Quantifier::Several),
        _ => None,
    }
}

impl<'a> Cursor<'a> {
    pub fn prolog(&mut self) -> Scanned<Token<'a>> {
        let first = self.peek()?;
        if !is_space(first) && !b"\"'<%#)],[(|>".contains(&first) {
            return self.word();
        }
        self.at += 1;
        match first {
            b'"' | b'\'' => self.literal(first),
            b'<' => self.declaration_or_tag(),
            b'%' if is_space(self.peek()?) || self.peek()? == b'%' => Ok(Token::Sign(first)),
            b'%' => self.name().and_then(|name| self.expect(b';').map(|()| Token::ParameterReference(name))),
            b'#' => self.name().and_then(|name| self.ends_before(b")>%|", Token::Hash(name))),
            b')' => match self.eat_quantifier() {
                Some(quantifier) => Ok(Token::GroupEnd(quantifier)),
                None => self.ends_before(b">,|)", Token::GroupEnd(Quantifier::Once)),
            },
            b']' if self.peek_or_end()? == Some(b']') && self.ahead(1)? == b'>' => {
                self.at += 2;
                Ok(Token::SectionEnd)
            }
            _ if is_space(first) => {
                self.skip_while(is_space);
                Ok(Token::Space)
            }
            _ => Ok(Token::Sign(first)),
        }
    }

    /// Gives the token if white space, one of these bytes or the end of the input follows it.
    fn ends_before(&self, bytes: &[u8], token: Token<'a>) -> Scanned<Token<'a>> {
        if self.peek_or_end()?.is_none_or(|next| is_space(next) || bytes.contains(&next)) {
            Ok(token)
        } else {
            self.invalid()
        }
    }

    fn eat_quantifier(&mut self) -> Option<Quantifier> {
        self.peek().ok().and_then(quantifier).inspect(|_| self.at += 1)
    }

    fn literal(&mut self, quote: u8) -> Scanned<Token<'a>> {
        static STOPS: Stops = stops_at(b"\"'");
        let start = self.at;
        while self.skip_to(&STOPS)? != quote {
            self.at += 1;
        }
        let token = Token::Literal(self.since(start));
        self.at += 1;
        self.ends_before(b">%[", token)
    }

    fn declaration_or_tag(&mut self) -> Scanned<Token<'a>> {
        if self.eat(b'?')? {
            return self.instruction().map(Token::Aside);
        }
        if !self.eat(b'!')? {
            if self.peek()?.is_ascii() && !self.is_at_name()? {
                return self.invalid();
            }
            self.at -= 1;
            return Ok(Token::Element);
        }
        if self.eat(b'-')? {
            return self.comment().map(Token::Aside);
        }
        if self.eat(b'[')? {
            return Ok(Token::SectionStart);
        }
        let (start, allows_colon) = (self.at, !self.has_namespaces);
        self.skip_while(|byte| byte.is_ascii_alphabetic() || byte == b'_' || (byte == b':' && allows_colon));
        let is_apart = match self.peek()? {
            _ if self.at == start => false,
            b'%' => !is_space(self.ahead(1)?) && self.ahead(1)? != b'%',
            next => is_space(next),
        };
        if is_apart { Ok(Token::Declaration(self.since(start))) } else { self.invalid() }
    }

    fn word(&mut self) -> Scanned<Token<'a>> {
        let start = self.at;
        let mut kind = if self.is_at_name()? { WordKind::Name } else { WordKind::NameToken };
        self.skip_name_characters();
        while self.peek() == Ok(b':') {
            self.at += 1;
            if kind == WordKind::Name {
                self.peek()?;
            }
            let local = self.at;
            self.skip_name_characters();
            kind = if kind == WordKind::Name && self.at > local { WordKind::Prefixed } else { WordKind::NameToken };
        }
        let word = self.since(start);
        if word.is_empty() {
            return self.invalid();
        }
        if kind != WordKind::NameToken
            && let Some(quantifier) = self.eat_quantifier()
        {
            return Ok(Token::Quantified(word, quantifier));
        }
        self.ends_before(b">),|[%", Token::Word(word, kind))
    }

    /// Passes the rest of an `<![IGNORE[` section, in which only sections are markup.
    pub fn ignored_section(&mut self) -> Result<(), Stop> {
        static STOPS: Stops = stops_at(b"<]");
        let mut depth = 1usize;
        while depth > 0 {
            self.skip_to(&STOPS)?;
            match self.text.as_bytes()[self.at..] {
                [b'<', b'!', b'[', ..] => (depth, self.at) = (depth + 1, self.at + 3),
                [b']', b']', b'>', ..] => (depth, self.at) = (depth - 1, self.at + 3),
                _ => self.at += 1,
            }
        }
        Ok(())
    }
}
