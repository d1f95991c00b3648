//! The tokens inside elements.

use std::ops::Range;

use super::{Aside, Cursor, Scanned, Stop, Stops, is_space, stops_at};

pub(crate) enum ContentToken<'a> {
    Text(&'a str),
    Reference(Reference<'a>),
    Start { name: &'a str, is_empty: bool },
    End(&'a str),
    CdataStart,
    CdataEnd,
    Aside(Aside<'a>),
}

pub(crate) enum Reference<'a> {
    /// It has none if XML forbids the character with that number.
    Character(Option<char>),
    Entity(&'a str),
}

/// Where an attribute is in the text.
pub(crate) struct WrittenAttribute {
    pub name: Range<usize>,
    pub value: Range<usize>,
    /// The value has no reference, tab or line end.
    pub is_plain: bool,
}

impl<'a> Cursor<'a> {
    /// The next token in an element. A start tag leaves its attributes in `attributes`.
    pub fn content(&mut self, attributes: &mut Vec<WrittenAttribute>) -> Scanned<ContentToken<'a>> {
        match self.peek()? {
            b'<' => self.markup(attributes),
            b'&' => self.reference().map(ContentToken::Reference),
            b'\n' | b'\r' => self.line_end(),
            _ => self.text(),
        }
    }

    /// The next token in a CDATA section.
    pub fn cdata(&mut self) -> Scanned<ContentToken<'a>> {
        static STOPS: Stops = stops_at(b"]\r\n");
        let start = self.at;
        match self.peek()? {
            b'\r' => return self.ahead(1).and_then(|_| self.line_end()),
            b'\n' => return self.line_end(),
            b']' if self.is_at_cdata_end()? => {
                self.at += 3;
                return Ok(ContentToken::CdataEnd);
            }
            b']' => self.at += 1,
            _ => {}
        }
        match self.skip_to(&STOPS) {
            Err(stop) if self.at == start => Err(stop),
            _ => Ok(ContentToken::Text(self.since(start))),
        }
    }

    fn is_at_cdata_end(&self) -> Scanned<bool> {
        Ok(self.ahead(1)? == b']' && self.ahead(2)? == b'>')
    }

    fn line_end(&mut self) -> Scanned<ContentToken<'a>> {
        let first = self.peek()?;
        self.at += 1;
        if first == b'\r' && self.peek_or_end()? == Some(b'\n') {
            self.at += 1;
        }
        Ok(ContentToken::Text("\n"))
    }

    fn text(&mut self) -> Scanned<ContentToken<'a>> {
        static STOPS: Stops = stops_at(b"<&]\r\n");
        let start = self.at;
        let stop = loop {
            match self.skip_to(&STOPS) {
                Ok(b']') => match self.is_at_cdata_end() {
                    Ok(true) => return Err(Stop::Invalid(self.at + 2)),
                    Ok(false) => self.at += 1,
                    Err(_) if self.is_last && self.at == start => {
                        self.at = self.text.len();
                        break Stop::Partial;
                    }
                    Err(stop) => break stop,
                },
                Ok(_) => break Stop::Partial,
                Err(stop) => break stop,
            }
        };
        // What comes before a fault is text like any other.
        if self.at == start { Err(stop) } else { Ok(ContentToken::Text(self.since(start))) }
    }

    /// A reference, from its `&`.
    pub fn reference(&mut self) -> Scanned<Reference<'a>> {
        self.at += 1;
        let reference = if self.eat(b'#')? { self.character_number()? } else { Reference::Entity(self.name()?) };
        self.expect(b';').map(|()| reference)
    }

    fn character_number(&mut self) -> Scanned<Reference<'a>> {
        let radix = if self.eat(b'x')? { 16 } else { 10 };
        let start = self.at;
        self.skip_while(|byte| char::from(byte).is_digit(radix));
        if self.at == start {
            return self.peek().and_then(|_| self.invalid());
        }
        let is_allowed = |it: &char| matches!(it, '\t' | '\n' | '\r' | ' '..='\u{FFFD}' | '\u{10000}'..);
        let number = u32::from_str_radix(self.since(start), radix).ok();
        Ok(Reference::Character(number.and_then(char::from_u32).filter(is_allowed)))
    }

    fn markup(&mut self, attributes: &mut Vec<WrittenAttribute>) -> Scanned<ContentToken<'a>> {
        self.at += 1;
        if self.eat(b'/')? {
            self.end_tag()
        } else if self.eat(b'?')? {
            self.instruction().map(ContentToken::Aside)
        } else if !self.eat(b'!')? {
            self.start_tag(attributes)
        } else if self.eat(b'-')? {
            self.comment().map(ContentToken::Aside)
        } else {
            self.expect(b'[')?;
            self.ahead("CDATA".len())?;
            "CDATA[".bytes().try_for_each(|byte| self.expect(byte)).map(|()| ContentToken::CdataStart)
        }
    }

    fn end_tag(&mut self) -> Scanned<ContentToken<'a>> {
        let start = self.at;
        self.name()?;
        while self.eat(b':')? {
            self.skip_name_characters();
        }
        let name = self.since(start);
        self.skip_while(is_space);
        self.expect(b'>').map(|()| ContentToken::End(name))
    }

    fn start_tag(&mut self, attributes: &mut Vec<WrittenAttribute>) -> Scanned<ContentToken<'a>> {
        attributes.clear();
        let name = self.qualified_name()?;
        loop {
            let is_apart = is_space(self.peek()?);
            self.skip_while(is_space);
            if !is_apart || matches!(self.peek()?, b'/' | b'>') {
                let is_empty = self.eat(b'/')?;
                return self.expect(b'>').map(|()| ContentToken::Start { name, is_empty });
            }
            attributes.push(self.attribute()?);
        }
    }

    fn attribute(&mut self) -> Scanned<WrittenAttribute> {
        static STOPS: Stops = stops_at(b"\"'<&\t\r\n");
        let name = self.at..self.at + self.qualified_name()?.len();
        self.skip_while(is_space);
        self.expect(b'=')?;
        self.skip_while(is_space);
        let quote @ (b'"' | b'\'') = self.peek()? else { return self.invalid() };
        self.at += 1;
        let (start, mut is_plain) = (self.at, true);
        loop {
            match self.skip_to(&STOPS)? {
                b'<' => return self.invalid(),
                b'&' => is_plain = self.reference().map(|_| false)?,
                byte => {
                    self.at += 1;
                    if byte == quote {
                        return Ok(WrittenAttribute { name, value: start..self.at - 1, is_plain });
                    }
                    is_plain &= !is_space(byte);
                }
            }
        }
    }
}
