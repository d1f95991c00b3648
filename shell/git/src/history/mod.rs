//! Commits: naming them, walking through them, showing them and making them.

mod ancestry;
mod create;
pub(crate) mod filter;
pub(crate) mod graph;
mod placeholders;
pub(crate) mod pretty;
pub(crate) mod printer;
pub(crate) mod ref_format;
mod revision;
pub(crate) mod selection;
pub(crate) mod walk;

pub(crate) use self::create::{NewCommit, clean_message};
