//! Fields into the text of a record.

use crate::{Dialect, Error, Quoting, first_character, is_line_end};

/// What a field's value is, which the quoting may depend on.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Field {
    /// No value.
    Null,
    /// A string.
    Text,
    /// A number.
    Number,
    /// Anything else.
    Other,
}

/// Writes one record.
pub struct RecordWriter<'a> {
    dialect: &'a Dialect,
    record: Vec<u8>,
    last: Option<Field>,
}

impl<'a> RecordWriter<'a> {
    /// An empty record.
    pub fn new(dialect: &'a Dialect) -> Self {
        Self { dialect, record: Vec::with_capacity(128), last: None }
    }

    /// Adds a field with this text.
    pub fn field(&mut self, field: Field, mut text: &[u8]) -> Result<(), Error> {
        let format = &self.dialect.format;
        if self.last.replace(field).is_some() {
            self.record.extend(&format.delimiter);
        }
        let mut is_quoted = match format.quoting {
            Quoting::Minimal | Quoting::None => false,
            Quoting::All => true,
            Quoting::NonNumeric => field != Field::Number,
            Quoting::Strings => field == Field::Text,
            Quoting::NotNull => field != Field::Null,
        };
        if text.is_empty() && format.skips_initial_spaces && format.is_delimiter(b" ") {
            self.allow_quotes("empty field must be quoted if delimiter is a space and skipinitialspace is true")?;
            is_quoted = true;
        }
        let start = self.record.len();
        loop {
            let (ordinary, rest) = self.dialect.in_writing.split(text);
            self.record.extend(ordinary);
            if rest.is_empty() {
                break;
            }
            let character;
            (character, text) = rest.split_at(first_character(rest).len());
            is_quoted |= self.protect(character)?;
            self.record.extend(character);
        }
        if is_quoted {
            self.quote_from(start);
        }
        Ok(())
    }

    /// Writes what must come before the character, and says whether it calls for quotes.
    fn protect(&mut self, character: &[u8]) -> Result<bool, Error> {
        let format = &self.dialect.format;
        let (is_quote, is_escape) = (format.is_quote(character), format.is_escape(character));
        let separates = format.is_delimiter(character) || is_line_end(character) || format.is_in_terminator(character);
        if !(is_quote || is_escape || separates) {
            return Ok(false);
        }
        if format.quoting == Quoting::None || is_escape || (is_quote && !format.doubles_quotes) {
            let escape = format.escape.as_ref().ok_or_else(|| Error::new("need to escape, but no escapechar set"))?;
            self.record.extend(escape);
            return Ok(false);
        }
        if is_quote {
            self.record.extend(character);
        }
        Ok(true)
    }

    fn quote_from(&mut self, start: usize) {
        let quote = self.dialect.format.quote.as_deref().unwrap_or_default();
        self.record.splice(start..start, quote.iter().copied());
        self.record.extend(quote);
    }

    /// Fails if quotes are not used, or would turn the last field from a null into a string.
    fn allow_quotes(&self, complaint: &str) -> Result<(), Error> {
        let quoting = self.dialect.format.quoting;
        let is_forbidden = quoting == Quoting::None || (quoting.tells_nulls() && self.last == Some(Field::Null));
        if is_forbidden { Err(Error::new(complaint)) } else { Ok(()) }
    }

    /// The record, with its terminator.
    pub fn finish(mut self) -> Result<Vec<u8>, Error> {
        // An empty line would be read as a record without fields.
        if self.last.is_some() && self.record.is_empty() {
            self.allow_quotes("single empty field record must be quoted")?;
            self.quote_from(0);
        }
        self.record.extend(&self.dialect.format.terminator);
        Ok(self.record)
    }
}
