//! Finding attributes: in a class through a cache, and in an instance that has no dict yet.

pub(crate) mod cache;
pub(crate) mod inline;
