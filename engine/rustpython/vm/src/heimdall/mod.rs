//! Code of our own, which the files in `changes` hook in.

pub mod big_integers;
pub mod eval_breaker;
pub mod gc;
pub mod gil;
pub mod hooks;
pub mod interruptible;
pub mod room;
pub mod waiting;
