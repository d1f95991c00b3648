//! Tokens and errors.

/// A token's number in Python's `token` module.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Kind(pub u8);

#[expect(missing_docs, reason = "each has the name that Python gives it")]
impl Kind {
    pub const ENDMARKER: Self = Self(0);
    pub const NAME: Self = Self(1);
    pub const NUMBER: Self = Self(2);
    pub const STRING: Self = Self(3);
    pub const NEWLINE: Self = Self(4);
    pub const INDENT: Self = Self(5);
    pub const DEDENT: Self = Self(6);
    pub const OP: Self = Self(55);
    pub const FSTRING_START: Self = Self(59);
    pub const FSTRING_MIDDLE: Self = Self(60);
    pub const FSTRING_END: Self = Self(61);
    pub const TSTRING_START: Self = Self(62);
    pub const TSTRING_MIDDLE: Self = Self(63);
    pub const TSTRING_END: Self = Self(64);
    pub const COMMENT: Self = Self(65);
    pub const NL: Self = Self(66);
}

/// A line, from 1, and a column in characters, from 0. A token without text may have no column.
pub type Place = (usize, Option<usize>);

/// A token, which borrows from its [`Tokenizer`](crate::Tokenizer).
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Token<'a> {
    /// What it is.
    pub kind: Kind,
    /// Its text.
    pub text: &'a str,
    /// Where it starts.
    pub start: Place,
    /// Where it ends.
    pub end: Place,
    /// The whole lines that it is in.
    pub lines: &'a str,
}

/// The class of Python's exception.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum ErrorKind {
    /// `SyntaxError`
    Syntax,
    /// `IndentationError`
    Indentation,
    /// `TabError`
    Tab,
}

/// Why the source has no next token, with the parts of a `SyntaxError`.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Error {
    /// The class.
    pub kind: ErrorKind,
    /// CPython's words.
    pub message: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub offset: usize,
    /// Where in the same line the fault ends, if that is known.
    pub end_offset: Option<usize>,
    /// The line.
    pub text: Option<String>,
}
