//! The lines that the present token is in.

use crate::{Error, ErrorKind};

/// Where a line starts in the text, and its number.
#[derive(Clone, Copy, Default)]
pub(crate) struct Line {
    pub start: usize,
    pub number: usize,
}

#[derive(Default)]
pub(crate) struct Source {
    pub text: String,
    pub at: usize,
    pub line: Line,
    /// The last line came without a line end, so it was given one.
    pub has_added_newline: bool,
    pub is_exhausted: bool,
    pub has_nul: bool,
    /// A token or an f-string goes on, so its earlier lines are kept.
    pub keeps_lines: bool,
    /// The last offset whose column was asked for: its line's number, the offset, and the column.
    counted: (usize, usize, usize),
}

impl Source {
    /// The next byte, which may be the first of a new line.
    pub fn peek(&mut self, read_line: &mut dyn FnMut() -> Option<String>) -> Option<u8> {
        if self.at == self.text.len() && !self.is_exhausted {
            match read_line().filter(|line| !line.is_empty()) {
                Some(line) => self.add(&line),
                None => self.is_exhausted = true,
            }
        }
        self.ahead(0).filter(|_| !self.has_nul)
    }

    /// A byte of the present line. Each line ends with `\n`, so the bytes of one token need no other.
    pub fn ahead(&self, distance: usize) -> Option<u8> {
        self.text.as_bytes().get(self.at + distance).copied()
    }

    fn add(&mut self, line: &str) {
        if !self.keeps_lines {
            self.text.clear();
            self.at = 0;
        }
        self.line = Line { start: self.at, number: self.line.number + 1 };
        self.text.push_str(line);
        self.has_added_newline = !line.ends_with('\n');
        if self.has_added_newline {
            self.text.push('\n');
        }
        self.has_nul = line.contains('\0');
    }

    pub fn eat(&mut self, wanted: impl Fn(u8) -> bool) -> bool {
        let is_there = self.ahead(0).is_some_and(wanted);
        self.at += usize::from(is_there);
        is_there
    }

    pub fn skip(&mut self, wanted: impl Fn(u8) -> bool) {
        while self.eat(&wanted) {}
    }

    pub fn rest(&self) -> &[u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// Counts on from the last answer, or a long line would take quadratic time.
    pub fn column(&mut self, line: Line, offset: usize) -> usize {
        let (from, column) = match self.counted {
            (number, from, column) if number == line.number && from <= offset => (from, column),
            _ => (line.start, 0),
        };
        self.counted = (line.number, offset, column + self.characters(from, offset));
        self.counted.2
    }

    fn characters(&self, from: usize, to: usize) -> usize {
        self.text.as_bytes()[from..to].iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
    }

    /// An error at the last character that was taken.
    pub fn error(&self, message: impl Into<String>) -> Box<Error> {
        self.error_before(self.line, self.at, message)
    }

    pub fn error_before(&self, line: Line, offset: usize, message: impl Into<String>) -> Box<Error> {
        let (rest, column) = (&self.text[line.start..], self.characters(line.start, offset));
        let length = rest.find(['\n', '\0']).unwrap_or(rest.len());
        let text = Some(rest[..length].to_owned());
        let (kind, message) = (ErrorKind::Syntax, message.into());
        Box::new(Error { kind, message, line: line.number, offset: column, end_offset: Some(column), text })
    }

    /// An error that is about the line as a whole.
    pub fn line_error(&self, kind: ErrorKind, message: &str) -> Box<Error> {
        let (offset, text) = (self.text.chars().count(), self.text.strip_suffix('\n').map(str::to_owned));
        Box::new(Error { kind, message: message.to_owned(), line: self.line.number, offset, end_offset: None, text })
    }

    pub fn early_end(&self) -> Box<Error> {
        let (kind, message) = (ErrorKind::Syntax, "unexpected EOF in multi-line statement".to_owned());
        let offset = if self.keeps_lines { self.text.len() } else { 0 };
        Box::new(Error { kind, message, line: self.line.number, offset, end_offset: None, text: None })
    }
}
