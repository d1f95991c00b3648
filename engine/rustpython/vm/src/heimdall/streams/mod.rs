//! Parts of `_io`.

mod openness;
mod text_buffer;

pub(crate) use openness::{Openness, note_closing};
pub(crate) use text_buffer::{LineEnd, TextBuffer};
