//! Delimited text, read and written as pandas does.
//!
//! The tokenizer is our own, because pandas's differs from `csv-core` in what it takes for a comment, a blank line, a
//! run of spaces and an open quote, and because most fields here need no copy.

mod column;
mod read;
mod records;
mod write;

pub use column::{Column, Markers, Rule, Values, Wanted};
pub use read::{BadLine, Layout, LongRows, Table, read};
pub use records::{Dialect, Records};
pub use write::{Cells, Quoting, Style, write};
