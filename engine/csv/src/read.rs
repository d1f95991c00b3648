//! Lines into the fields of a record.

use crate::{Dialect, Error, Quoting, first_character, is_line_end};

const STRAY_LINE_END: &str =
    "new-line character seen in unquoted field - do you need to open the file with newline=''?";

#[derive(Clone, Copy, Eq, PartialEq)]
enum State {
    BeforeField,
    Plain,
    /// In a plain field that goes on in the next line.
    Continued,
    Quoted,
    AfterQuote,
    Escaped {
        is_in_quotes: bool,
    },
}

/// Reads one record. It gives each field to a function, with whether it was quoted.
pub struct RecordReader<'a> {
    dialect: &'a Dialect,
    /// The most characters that a field may have.
    limit: isize,
    is_started: bool,
    state: State,
    is_quoted: bool,
    /// The field so far. One that is a single part of the line never gets here.
    field: Vec<u8>,
    /// How many bytes of the field have been counted, and the characters in those.
    counted: (usize, usize),
}

fn characters(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

impl<'a> RecordReader<'a> {
    /// A field of more than `limit` characters is an error.
    pub fn new(dialect: &'a Dialect, limit: isize) -> Self {
        let state = State::BeforeField;
        Self { dialect, limit, is_started: false, state, is_quoted: false, field: Vec::new(), counted: (0, 0) }
    }

    /// Takes the next line, and says whether that ends the record.
    pub fn line<E: From<Error>>(
        &mut self,
        mut rest: &[u8],
        take: &mut impl FnMut(&[u8], bool) -> Result<(), E>,
    ) -> Result<bool, E> {
        if !std::mem::replace(&mut self.is_started, true) && rest.first().is_none_or(|&it| is_line_end(&[it])) {
            return Ok(only_line_ends(rest)?);
        }
        let format = &self.dialect.format;
        // The end of the field so far, which is not copied unless more follows.
        let mut tail: &[u8] = &[];
        while !rest.is_empty() {
            let (character, after) = rest.split_at(first_character(rest).len());
            let is_quote = format.quoting != Quoting::None && format.is_quote(character);
            let state = self.state;
            let mut is_ordinary = false;
            self.state = match state {
                State::Escaped { is_in_quotes } => {
                    is_ordinary = true;
                    match is_in_quotes {
                        true => State::Quoted,
                        false if is_line_end(character) => State::Continued,
                        false => State::Plain,
                    }
                }
                State::Quoted if is_quote && format.doubles_quotes => State::AfterQuote,
                State::Quoted if is_quote => State::Plain,
                State::BeforeField if is_quote => {
                    self.is_quoted = true;
                    State::Quoted
                }
                State::BeforeField if character == b" " && format.skips_initial_spaces => state,
                _ if state != State::AfterQuote && format.is_escape(character) => {
                    State::Escaped { is_in_quotes: state == State::Quoted }
                }
                _ if state != State::Quoted && is_line_end(character) => {
                    self.end_field(tail, take)?;
                    return Ok(only_line_ends(after)?);
                }
                _ if state != State::Quoted && format.is_delimiter(character) => {
                    self.end_field(std::mem::take(&mut tail), take)?;
                    State::BeforeField
                }
                State::AfterQuote if !is_quote && format.is_strict => return Err(self.missing_delimiter().into()),
                _ => {
                    is_ordinary = true;
                    match state {
                        State::AfterQuote if is_quote => State::Quoted,
                        State::AfterQuote | State::BeforeField => State::Plain,
                        _ => state,
                    }
                }
            };
            if !is_ordinary {
                rest = after;
                continue;
            }
            let stops =
                if self.state == State::Quoted { &self.dialect.in_quoted_field } else { &self.dialect.in_plain_field };
            self.keep(tail)?;
            (tail, rest) = rest.split_at(character.len() + stops.split(after).0.len());
        }
        match self.state {
            State::Quoted | State::Continued => self.keep(tail)?,
            State::Escaped { is_in_quotes } => {
                self.state = if is_in_quotes { State::Quoted } else { State::Plain };
                self.keep(tail)?;
                self.keep(b"\n")?;
            }
            _ => return self.end_field(tail, take).map(|()| true),
        }
        Ok(false)
    }

    /// Takes the end of the input, and says whether that ends a record.
    pub fn end<E: From<Error>>(&mut self, take: &mut impl FnMut(&[u8], bool) -> Result<(), E>) -> Result<bool, E> {
        if self.field.is_empty() && self.state != State::Quoted {
            return Ok(false);
        }
        if self.dialect.format.is_strict {
            return Err(Error::new("unexpected end of data").into());
        }
        self.end_field(&[], take).map(|()| true)
    }

    fn keep(&mut self, part: &[u8]) -> Result<(), Error> {
        if part.is_empty() {
            return Ok(());
        }
        self.field.extend(part);
        if self.field.len() as isize > self.limit {
            self.counted = (self.field.len(), self.counted.1 + characters(&self.field[self.counted.0..]));
            if self.counted.1 as isize > self.limit {
                return Err(Error(format!("field larger than field limit ({})", self.limit)));
            }
        }
        Ok(())
    }

    fn end_field<E: From<Error>>(
        &mut self,
        tail: &[u8],
        take: &mut impl FnMut(&[u8], bool) -> Result<(), E>,
    ) -> Result<(), E> {
        let is_quoted = std::mem::take(&mut self.is_quoted);
        if self.field.is_empty() && tail.len() as isize <= self.limit {
            return take(tail, is_quoted);
        }
        self.keep(tail)?;
        take(&self.field, is_quoted)?;
        self.field.clear();
        self.counted = (0, 0);
        Ok(())
    }

    fn missing_delimiter(&self) -> Error {
        let format = &self.dialect.format;
        let [delimiter, quote] =
            [&format.delimiter[..], format.quote.as_deref().unwrap_or_default()].map(String::from_utf8_lossy);
        Error(format!("'{delimiter}' expected after '{quote}'"))
    }
}

fn only_line_ends(rest: &[u8]) -> Result<bool, Error> {
    if rest.chunks(1).all(is_line_end) { Ok(true) } else { Err(Error::new(STRAY_LINE_END)) }
}
