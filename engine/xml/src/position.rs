//! Lines, columns and bytes of the input, counted as the decoded text goes by.

use crate::encoding::Width;

/// A place in the input.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Position {
    /// From 1.
    pub line: usize,
    /// In characters, from 0.
    pub column: usize,
    /// In the input's own encoding, from 0.
    pub byte: usize,
}

impl Default for Position {
    fn default() -> Self {
        Self { line: 1, column: 0, byte: 0 }
    }
}

#[derive(Default)]
pub(crate) struct Tracker {
    position: Position,
    /// How much of the parser's present text has been counted.
    counted: usize,
    follows_return: bool,
}

impl Tracker {
    /// The position of this offset in the text. It never moves back.
    pub fn advance(&mut self, text: &str, offset: usize, width: Width) -> Position {
        let Some(passed) = text.get(self.counted..offset).filter(|it| !it.is_empty()) else { return self.position };
        self.counted = offset;
        self.position.byte += width.bytes_of(passed);
        let (bytes, mut line_start) = (passed.as_bytes(), 0);
        for end in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            let follows_return = if end == 0 { self.follows_return } else { bytes[end - 1] == b'\r' };
            self.position.line += usize::from(bytes[end] == b'\r' || !follows_return);
            (self.position.column, line_start) = (0, end + 1);
        }
        self.position.column += passed[line_start..].chars().count();
        self.follows_return = passed.ends_with('\r');
        self.position
    }

    /// The parser has dropped the text that was counted.
    pub fn restart(&mut self) {
        self.counted = 0;
    }

    pub fn position(&self) -> Position {
        self.position
    }
}
