//! The published `rustpython-derive-impl`, with our changes.

#![allow(warnings, clippy::all, reason = "the code is not ours")]

extern crate alloc;
extern crate proc_macro;

include!(concat!(env!("OUT_DIR"), "/source/src/lib.rs"));
