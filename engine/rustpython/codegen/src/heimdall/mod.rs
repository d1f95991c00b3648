//! Code of our own, which the files in `changes` hook in.

pub(crate) mod constants;
pub(crate) mod folding;
pub mod surrogates;
