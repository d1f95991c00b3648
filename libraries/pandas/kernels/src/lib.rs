//! The columns, verbs and file formats beneath a data frame, with no Python.
//!
//! - Numbers are plain slices. Strings are a [`text::Text`]: a code for each row into a shared pool, so that picking
//!   rows copies no bytes, and a function of a string runs once for each entry of the pool.
//! - [`factorize`] turns any column into *codes*: numbers from zero, with -1 for a missing value. [`groups`] and [`join`]
//!   work on codes alone, and so take every type of key.
//! - Most verbs give *positions*, with -1 for "no row", and [`take`] then builds each column of the result.
//!
//! Errors and limits are those of `heimdall-arrays`, whose guard is asked before a large allocation and during long work.
//!
//! ```
//! use heimdall_frames::{groups, text::Text};
//!
//! let cities = Text::collect([Some("Oslo"), Some("Lima"), Some("Oslo")])?;
//! let found = cities.factorize()?;
//! let totals = groups::Groups::new(&found.codes, found.firsts.len())?.sum(&[1.0, 2.0, 4.0])?;
//! assert_eq!(totals, [5.0, 2.0]);
//! # Ok::<(), heimdall_arrays::Error>(())
//! ```

// The crate is a seam within Heimdall, and promises nothing to others.
#![doc(hidden)]

pub mod csv;
pub mod dates;
pub mod excel;
pub mod factorize;
pub mod groups;
pub mod join;
pub mod numbers;
pub mod parquet;
pub mod sort;
pub mod take;
pub mod text;
pub mod window;

use heimdall_arrays::{Error, Result, parallel};

/// What stands for a missing value among times and sort keys.
pub const MISSING: i64 = i64::MIN;

fn invalid<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::Value(message.into()))
}

fn same_length(left: usize, right: usize) -> Result<()> {
    if left == right { Ok(()) } else { invalid(format!("Lengths must match: {left} and {right}")) }
}
