//! Code of our own, which the files in `changes` hook in.

pub mod locations;
