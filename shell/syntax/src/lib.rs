//! The bash grammar: [`parse`] turns bytes into the tree in [`ast`].
//!
//! It does not depend on the shell, so a script can be analysed without running it.
//!
//! ```
//! let script = heimdall_shell_syntax::parse(b"cd src && ls | wc -l\necho done").unwrap();
//! assert_eq!(script.items.len(), 2);
//! ```

#[doc(hidden)]
pub mod arith;
pub mod ast;
mod compound;
mod conditional;
#[doc(hidden)]
pub mod escape;
mod list;
mod parameter;
mod parser;
#[doc(hidden)]
pub mod print;
mod redirect;
mod simple;
mod word;

use std::borrow::Cow;

use bstr::ByteSlice;

#[doc(hidden)]
pub use conditional::{BINARY_TESTS, UNARY_TESTS};
#[doc(hidden)]
pub use list::KEYWORDS;
#[doc(hidden)]
pub use parser::{Aliases, Parser};
#[doc(hidden)]
pub use word::Context as WordContext;

/// How deeply commands, expansions and parentheses may nest in the text of a script.
pub const MAX_DEPTH: usize = 200;

/// Why a script does not parse.
#[derive(Clone, Debug, thiserror::Error)]
#[error("line {line}: {message}")]
#[non_exhaustive]
pub struct SyntaxError {
    /// In bash's words.
    pub message: String,
    /// From 1.
    pub line: u32,
    /// The text of that line, if the error is at a token.
    pub source_line: Option<String>,
    /// The text ended too early: more input might complete it.
    pub incomplete: bool,
}

/// Parses a whole script, with extended patterns allowed and no aliases.
pub fn parse(source: &[u8]) -> Result<ast::List, SyntaxError> {
    let source = normalize(source);
    let mut parser = Parser::new(&source, 1);
    parser.extglob = true;
    parser.whole()
}

/// Drops a byte-order mark and NUL bytes, and the carriage returns of a script whose first line ends in CRLF.
pub fn normalize(source: &[u8]) -> Cow<'_, [u8]> {
    let mut source = heimdall_base::text::unmarked(source);
    if source.find_byte(b'\n').is_some_and(|end| source[..end].ends_with(b"\r")) {
        source = source.replace("\r\n", "\n").into();
    }
    if source.contains(&0) {
        source = source.replace("\0", "").into();
    }
    source
}

/// Most lists of large nodes hold one, and a first `push` would make room for four.
fn push_sparingly<T>(list: &mut Vec<T>, item: T) {
    list.reserve_exact(usize::from(list.is_empty()));
    list.push(item);
}

pub(crate) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The length of the variable name that `text` starts with.
pub fn name_len(text: &[u8]) -> usize {
    if text.first().is_some_and(u8::is_ascii_digit) {
        return 0;
    }
    text.iter().take_while(|&&byte| is_name_byte(byte)).count()
}

/// The text as a string, if it is a valid variable name.
pub fn as_name(text: &[u8]) -> Option<&str> {
    str::from_utf8(text).ok().filter(|_| !text.is_empty() && name_len(text) == text.len())
}
