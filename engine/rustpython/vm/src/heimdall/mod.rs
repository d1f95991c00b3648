//! Code of our own, which the files in `changes` hook in.

pub(crate) mod arguments;
pub mod big_integers;
pub mod built_in_frames;
pub mod eval_breaker;
pub mod gc;
pub mod gil;
pub mod hooks;
pub mod interruptible;
pub(crate) mod iterators;
pub(crate) mod messages;
pub(crate) mod mro;
pub(crate) mod numbers;
pub mod room;
pub(crate) mod set;
pub(crate) mod set_table;
pub(crate) mod sort_runs;
pub(crate) mod sum;
pub mod switches;
pub(crate) mod unraisable;
pub mod waiting;
