//! The published `rustpython-ruff_source_file`, with our changes.

#![allow(warnings, clippy::all, reason = "the code is not ours")]

include!(concat!(env!("OUT_DIR"), "/source/src/lib.rs"));
