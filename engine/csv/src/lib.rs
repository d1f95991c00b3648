//! Reads and writes CSV by the rules of Python's `csv` module.
//!
//! A [`RecordReader`] takes lines until it has a record, and a [`RecordWriter`] joins fields, both in a [`Dialect`].
//! Text is bytes in UTF-8, where lone surrogates are allowed, and any character may be one of the dialect's.
//!
//! ```
//! use heimdall_csv::{Dialect, Error, Format, RecordReader};
//!
//! let dialect = Dialect::new(Format { delimiter: "→".into(), ..Format::default() }).unwrap();
//! let mut fields = Vec::new();
//! let mut keep = |field: &[u8], _is_quoted| Ok::<_, Error>(fields.push(field.to_vec()));
//! assert!(RecordReader::new(&dialect, 100).line(r#"a→"b→""c""#.as_bytes(), &mut keep).unwrap());
//! assert_eq!(fields, ["a".as_bytes(), "b→\"c".as_bytes()]);
//! ```

mod dialect;
mod read;
mod write;

use std::fmt;

pub use dialect::{Dialect, Format, Quoting};
pub use read::RecordReader;
pub use write::{Field, RecordWriter};

/// Why a record cannot be read or written, in Python's words.
#[derive(Debug, Eq, PartialEq)]
pub struct Error(String);

impl Error {
    fn new(message: &str) -> Self {
        Self(message.to_owned())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// The first character of the text, which must not be empty.
fn first_character(text: &[u8]) -> &[u8] {
    &text[..(text[0].leading_ones() as usize).clamp(1, text.len())]
}

fn is_line_end(character: &[u8]) -> bool {
    matches!(character, b"\r" | b"\n")
}
