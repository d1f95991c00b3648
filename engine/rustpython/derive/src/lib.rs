//! The published `rustpython-derive`, with our changes.

#![allow(warnings, clippy::all, reason = "the code is not ours")]

include!(concat!(env!("OUT_DIR"), "/source/src/lib.rs"));
