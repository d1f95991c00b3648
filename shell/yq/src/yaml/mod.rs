//! Reading and writing YAML so that comments, quotes and anchors survive.

mod read;
mod scalar;
mod write;

pub(super) use read::{read, read_json};
pub(super) use write::Layout;
