//! Code of our own, which the files in `changes` hook in.
pub(crate) mod asyncio;
pub(crate) mod csv;
pub(crate) mod deep_copy;
pub(crate) mod json;
pub mod local_time;
mod script_state;
pub(crate) mod time_text;
pub(crate) mod tokenize;
pub mod xml;

pub use self::script_state::script_state;
pub use crate::contextvars::context_variable;
