//! The published `rustpython-common`, with our changes.

#![allow(warnings, clippy::all, reason = "the code is not ours")]

extern crate alloc;

include!(concat!(env!("OUT_DIR"), "/source/src/lib.rs"));

#[cfg_attr(clippy, deny(warnings, clippy::all))]
pub mod heimdall;
