//! The published `rustpython-compiler-core`, with our changes.

#![allow(warnings, clippy::all, reason = "the code is not ours")]
#![recursion_limit = "256"]

extern crate alloc;

include!(concat!(env!("OUT_DIR"), "/source/src/lib.rs"));

#[cfg_attr(clippy, deny(warnings, clippy::all))]
pub mod heimdall;
