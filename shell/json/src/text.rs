//! The text of a string value.

use std::ops::Deref;
use std::rc::Rc;

/// Below this many bytes, copying a text to add to it costs less than keeping room behind it.
const MIN_GROWING: usize = 256;

#[derive(Clone)]
pub enum Text {
    /// One allocation, which the key of an object can share.
    Fixed(Rc<str>),
    /// Has room to grow, so that adding to it in a loop takes linear time.
    Growing(Rc<String>),
}

impl Text {
    pub fn into_key(self) -> Rc<str> {
        match self {
            Self::Fixed(text) => text,
            Self::Growing(text) => text.as_str().into(),
        }
    }

    pub fn push_str(&mut self, more: &str) {
        if let Self::Growing(text) = self
            && let Some(text) = Rc::get_mut(text)
        {
            return text.push_str(more);
        }
        *self = [self, more].concat().into();
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        if text.len() < MIN_GROWING { Self::Fixed(text.into()) } else { Self::Growing(Rc::new(text)) }
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match self {
            Self::Fixed(text) => text,
            Self::Growing(text) => text,
        }
    }
}
