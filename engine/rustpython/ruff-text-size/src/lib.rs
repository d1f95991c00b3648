//! The published `rustpython-ruff_text_size`, with our changes.

#![allow(warnings, clippy::all, reason = "the code is not ours")]

include!(concat!(env!("OUT_DIR"), "/source/src/lib.rs"));
