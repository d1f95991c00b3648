//! Splits Python source into the tokens of the `tokenize` module, with CPython's positions and errors.
//!
//! A [`Tokenizer`] asks for a line only when it needs one for the next [`Token`], and keeps no more than that token's.
//!
//! ```
//! use heimdall_tokenizer::{Kind, Tokenizer};
//!
//! let mut lines = ["x = 1\n", "never read\n"].into_iter().map(String::from);
//! let mut tokenizer = Tokenizer::new(true);
//! let token = tokenizer.next_token(&mut || lines.next()).unwrap();
//! assert_eq!((token.kind, token.text, token.end), (Kind::NAME, "x", (1, Some(1))));
//! assert_eq!(lines.len(), 1);
//! ```

mod indentation;
mod lexer;
mod numbers;
mod operators;
mod source;
mod strings;
mod token;

pub use lexer::Tokenizer;
pub use token::{Error, ErrorKind, Kind, Place, Token};
