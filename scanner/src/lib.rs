//! Vets an MCP server or a package without running it.

#[doc(hidden)]
pub mod code;
