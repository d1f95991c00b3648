//! The published `rustpython-codegen`, with our changes.

#![allow(warnings, clippy::all, reason = "the code is not ours")]

extern crate alloc;
#[macro_use]
extern crate log;

include!(concat!(env!("OUT_DIR"), "/source/src/lib.rs"));

#[cfg_attr(clippy, deny(warnings, clippy::all))]
pub mod heimdall;
