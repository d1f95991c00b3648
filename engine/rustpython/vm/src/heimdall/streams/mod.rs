//! Parts of `_io`.

mod openness;
mod shared_bytes;
mod text_buffer;

pub(crate) use openness::{Openness, note_closing};
pub(crate) use shared_bytes::SharedBytes;
pub(crate) use text_buffer::{LineEnd, TextBuffer};
