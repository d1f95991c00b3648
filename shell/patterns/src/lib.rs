//! Matching text: the shell's own [patterns](pattern), and [regular expressions](regex) in each dialect.
//!
//! ```
//! use heimdall_patterns::pattern::{Options, Pattern};
//!
//! assert!(Pattern::new(b"*.[ch]", Options::default()).matches(b"main.c", &Default::default()));
//! ```

#![allow(missing_docs, reason = "it is public only for Heimdall's other crates")]

pub mod pattern;
pub mod regex;
