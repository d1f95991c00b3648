//! Code of our own, which the files in `changes` hook in.
pub(crate) mod csv;
pub(crate) mod json;
pub mod local_time;
pub(crate) mod tokenize;
pub mod xml;

pub use crate::contextvars::context_variable;
