//! What the analysis knows about the world, as data.

pub mod apis;
pub mod claims;
pub mod glossary;
pub mod names;
pub mod patterns;
