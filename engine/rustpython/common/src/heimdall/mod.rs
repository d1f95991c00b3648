//! Code of our own, which the files in `changes` hook in.

pub mod ref_count;
