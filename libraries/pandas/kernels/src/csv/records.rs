//! Cutting bytes into records and fields.

use heimdall_arrays::Result;

#[derive(Clone)]
pub struct Dialect {
    /// With `None`, any run of spaces and tabs.
    pub delimiter: Option<u8>,
    pub quote: Option<u8>,
    pub doubles_quotes: bool,
    pub escape: Option<u8>,
    pub comment: Option<u8>,
    /// With `None`, a line feed, a carriage return, or both.
    pub terminator: Option<u8>,
    pub skips_initial_space: bool,
    pub skips_blank_lines: bool,
}

impl Default for Dialect {
    fn default() -> Self {
        Self {
            delimiter: Some(b','),
            quote: Some(b'"'),
            doubles_quotes: true,
            escape: None,
            comment: None,
            terminator: None,
            skips_initial_space: false,
            skips_blank_lines: true,
        }
    }
}

/// What a byte means outside quotes.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Plain,
    Delimiter,
    End,
    Escape,
    Comment,
}

pub struct Records<'a> {
    data: &'a [u8],
    dialect: &'a Dialect,
    classes: [Class; 256],
    /// Holds a field that is not one run of the data.
    scratch: Vec<u8>,
    /// The offset of the next byte.
    pub at: usize,
    /// How many records have been passed, with blank lines and comments.
    pub lines: usize,
    /// Whether the data ended within quotes.
    pub is_unclosed: bool,
}

impl<'a> Records<'a> {
    pub fn new(data: &'a [u8], dialect: &'a Dialect) -> Self {
        let mut classes = [Class::Plain; 256];
        let mut mark = |bytes: &[u8], class| bytes.iter().for_each(|&byte| classes[usize::from(byte)] = class);
        mark(dialect.comment.as_slice(), Class::Comment);
        mark(dialect.escape.as_slice(), Class::Escape);
        mark(dialect.delimiter.as_ref().map_or(b" \t", std::slice::from_ref), Class::Delimiter);
        mark(dialect.terminator.as_ref().map_or(b"\r\n", std::slice::from_ref), Class::End);
        Self { data, dialect, classes, scratch: Vec::new(), at: 0, lines: 0, is_unclosed: false }
    }

    /// The end of the data ends a line.
    #[inline]
    fn class_at(&self, at: usize) -> Class {
        self.data.get(at).map_or(Class::End, |&byte| self.classes[usize::from(byte)])
    }

    #[inline]
    fn past(&self, start: usize, is_passed: impl Fn(u8, Class) -> bool) -> usize {
        let rest = &self.data[start..];
        start + rest.iter().position(|&byte| !is_passed(byte, self.classes[usize::from(byte)])).unwrap_or(rest.len())
    }

    /// Goes past the end of this line, heeding no quotes.
    #[inline]
    fn finish_line(&mut self) {
        let end = self.past(self.at, |_, class| class != Class::End);
        let is_pair = self.dialect.terminator.is_none() && self.data[end..].starts_with(b"\r\n");
        self.at = self.data.len().min(end + 1 + usize::from(is_pair));
        self.lines += 1;
    }

    /// Passes one line if it is a comment, or is blank where those are skipped.
    #[inline]
    pub fn skip_empty(&mut self) -> bool {
        let is_spaced = self.dialect.delimiter.is_none();
        let first =
            self.past(self.at, |byte, class| matches!(byte, b' ' | b'\t') && (is_spaced || class == Class::Plain));
        let is_empty = match self.class_at(first) {
            Class::End => self.dialect.skips_blank_lines,
            Class::Comment => first == self.at || is_spaced,
            _ => false,
        };
        if is_empty {
            self.finish_line();
        }
        is_empty
    }

    /// Gives each field of the next record to `keep`, with its number, and returns how many there were.
    #[inline]
    pub fn record(&mut self, mut keep: impl FnMut(usize, &[u8]) -> Result<()>) -> Result<usize> {
        let (is_spaced, mut count) = (self.dialect.delimiter.is_none(), 0);
        loop {
            if is_spaced {
                self.at = self.past(self.at, |_, class| class == Class::Delimiter);
                if matches!(self.class_at(self.at), Class::End | Class::Comment) {
                    break;
                }
            } else if self.dialect.skips_initial_space {
                self.at = self.past(self.at, |byte, _| byte == b' ');
            }
            keep(count, self.field())?;
            count += 1;
            if self.class_at(self.at) != Class::Delimiter {
                break;
            }
            self.at += 1;
        }
        self.finish_line();
        Ok(count)
    }

    #[inline]
    fn field(&mut self) -> &[u8] {
        let start = self.at;
        let quote = self.dialect.quote.filter(|quote| self.data.get(start) == Some(quote));
        if quote.is_none() {
            let end = self.past(start, |_, class| class == Class::Plain);
            if self.class_at(end) != Class::Escape {
                self.at = end;
                return &self.data[start..end];
            }
        }
        self.pieced_field(quote)
    }

    fn pieced_field(&mut self, quote: Option<u8>) -> &[u8] {
        self.scratch.clear();
        if let Some(quote) = quote {
            self.quoted(quote);
        }
        loop {
            let end = self.past(self.at, |_, class| class == Class::Plain);
            self.scratch.extend_from_slice(&self.data[self.at..end]);
            self.at = end;
            if self.class_at(end) != Class::Escape {
                return &self.scratch;
            }
            self.scratch.extend(self.data.get(end + 1));
            self.at = self.data.len().min(end + 2);
        }
    }

    fn quoted(&mut self, quote: u8) {
        self.at += 1;
        while let Some(length) = memchr::memchr2(quote, self.dialect.escape.unwrap_or(quote), &self.data[self.at..]) {
            let found = self.at + length;
            self.scratch.extend_from_slice(&self.data[self.at..found]);
            let next = self.data.get(found + 1);
            if self.data[found] == quote && !(self.dialect.doubles_quotes && next == Some(&quote)) {
                self.at = found + 1;
                return;
            }
            self.scratch.extend(next);
            self.at = self.data.len().min(found + 2);
        }
        (self.at, self.is_unclosed) = (self.data.len(), true);
    }

    /// Goes to the next record that is wanted, if one starts before `end`. `skipped` is sorted numbers of lines.
    #[inline]
    pub fn seek(&mut self, end: usize, skipped: &[usize]) -> bool {
        while self.at < end {
            if skipped.binary_search(&self.lines).is_ok() {
                drop(self.record(|_, _| Ok(())));
            } else if !self.skip_empty() {
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fields(data: &str, dialect: &Dialect) -> Vec<Vec<String>> {
        let (mut records, mut all) = (Records::new(data.as_bytes(), dialect), Vec::new());
        while records.seek(data.len(), &[]) {
            let mut row = Vec::new();
            let keep = |_, field: &[u8]| {
                row.push(String::from_utf8_lossy(field).into());
                Ok(())
            };
            records.record(keep).unwrap();
            all.push(row);
        }
        all
    }

    #[test]
    fn quotes_hold_delimiters_line_ends_and_quotes() {
        let rows = fields("\"a,\n\"\"b\"c,d\"e\r\n  \r\n,", &Dialect::default());
        assert_eq!(rows, [["a,\n\"bc", "d\"e"], ["", ""]]);
    }

    #[test]
    fn runs_of_spaces_and_comments_are_dropped() {
        let dialect = Dialect { delimiter: None, comment: Some(b'#'), ..Dialect::default() };
        assert_eq!(fields("# title\n  a \t b # note\n1 2 \n", &dialect), [["a", "b"], ["1", "2"]]);
    }

    #[test]
    fn an_escape_at_the_very_end_is_harmless() {
        assert_eq!(fields("a\\,b,c\\", &Dialect { escape: Some(b'\\'), ..Dialect::default() }), [["a,b", "c"]]);
    }
}
