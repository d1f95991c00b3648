//! Seeds for shuffling.

use std::hash::BuildHasher;

use super::lines::{copy_bytes, required_input};
use crate::Context;
use crate::command::Outcome;

/// A fresh seed, or one that depends only on the start of the file that `--random-source` gave.
pub(crate) fn seed(context: &Context, source: &Option<Vec<u8>>) -> Outcome<u64> {
    let Some(source) = source else { return Ok(fastrand::u64(..)) };
    let mut start = Vec::new();
    copy_bytes(&mut required_input(context, source)?, &mut start, 256)?;
    Ok(foldhash::quality::FixedState::default().hash_one(start))
}
