//! RustPython on the virtual filesystem. No other module knows its types.

mod cells;
mod children;
mod collector;
mod command;
mod decimal;
mod descriptors;
mod encoder;
mod interpreter;
mod interrupt;
mod last_expression;
#[cfg(feature = "numpy")]
mod numpy;
mod os;
#[cfg(feature = "plots")]
mod plots;
mod process;
mod threads;
mod writers;

pub(crate) use cells::{Cell, Cells, Setup, without_input};
pub(crate) use command::Python3;
