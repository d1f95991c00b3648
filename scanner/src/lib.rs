//! Vets an MCP server or a package without running it.
