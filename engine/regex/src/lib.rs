//! Matches the patterns that Python's `re` module compiles, by backtracking and with CPython's results.
//!
//! A [`Regex`] is read from the words that `re` gives to `_sre.compile`. A [`Matcher`] holds the memory of one search
//! after another, and the groups of the last. Text is matched as UTF-8 where it lies, so all positions count bytes.
//!
//! ```
//! use heimdall_regex::{Encoding, Matcher, Mode, Regex, Search};
//!
//! let regex = Regex::new(&[24, 6, 1, u32::MAX, 16, 0xe9, 1, 1], 0).unwrap(); // é+
//! let subject = "idéé".as_bytes();
//! let search = Search { subject, encoding: Encoding::Utf8, start: 0, mode: Mode::Anywhere, must_advance: false };
//! let mut matcher = Matcher::default();
//! assert_eq!(matcher.find(&regex, search, &mut || false), Ok(true));
//! assert_eq!(matcher.group(0), Some(2..6));
//! ```

mod characters;
mod class;
mod lookahead;
mod matcher;
mod program;
mod start;
mod tree;

use std::sync::OnceLock;

pub use characters::{ascii_lower, unicode_lower};
pub use matcher::{Halt, Matcher, Mode, Search};
use program::Program;

/// The version of `re._constants` whose code this reads.
pub const MAGIC: u32 = 20_230_612;
/// The count that stands for no limit.
pub const MAX_REPEAT: u32 = u32::MAX;

/// How a subject's characters are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Each byte is a character. It is the quicker one for ASCII text, too.
    Bytes,
    /// UTF-8, which may hold surrogates.
    Utf8,
}

/// A pattern.
#[derive(Debug)]
pub struct Regex {
    nodes: Vec<tree::Node>,
    groups: usize,
    /// One for each encoding, made when it is first needed.
    programs: [OnceLock<Box<Program>>; 2],
}

impl Regex {
    /// Gives `None` for code that `re` would not write for a pattern with so many groups.
    pub fn new(code: &[u32], groups: usize) -> Option<Self> {
        Some(Self { nodes: tree::read(code, groups)?, groups, programs: Default::default() })
    }

    /// How many groups there are, besides the whole match.
    pub fn groups(&self) -> usize {
        self.groups
    }

    #[inline]
    fn program(&self, encoding: Encoding) -> &Program {
        self.programs[encoding as usize].get_or_init(|| Box::new(Program::new(&self.nodes, self.groups, encoding)))
    }
}
