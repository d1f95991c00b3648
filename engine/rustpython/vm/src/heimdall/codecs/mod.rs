//! Codecs that RustPython has in Python, and short cuts for its commonest ones.

pub(crate) mod charmap;
pub(crate) mod direct;
