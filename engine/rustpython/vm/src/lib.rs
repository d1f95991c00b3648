//! The published `rustpython-vm`, with our changes.

#![allow(warnings, clippy::all, reason = "the code is not ours")]

extern crate alloc;
extern crate self as rustpython_vm;
#[macro_use]
extern crate bitflags;
#[macro_use]
extern crate log;
#[macro_use]
extern crate rustpython_derive;

include!(concat!(env!("OUT_DIR"), "/source/src/lib.rs"));

// `Source::rename_macros` says why.
pub use {
    exported___cfg_doc as __cfg_doc, exported_atomic_func as atomic_func, exported_extend_class as extend_class,
    exported_identifier as identifier, exported_match_class as match_class, exported_py_class as py_class,
    exported_py_namespace as py_namespace, exported_raise_if_stop as raise_if_stop, exported_set_attrs as set_attrs,
};

#[cfg_attr(clippy, deny(warnings, clippy::all))]
pub mod heimdall;
