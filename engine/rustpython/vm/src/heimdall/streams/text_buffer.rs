//! The text of a `StringIO`, and the position in it.

use std::collections::TryReserveError;

use crate::builtins::PyStrRef;
use crate::common::wtf8::{CodePoint, Wtf8, Wtf8Buf};
use crate::heimdall::{room, text};
use crate::{PyResult, VirtualMachine};

#[derive(Clone, Copy)]
pub(crate) enum LineEnd {
    Lf,
    Cr,
    CrLf,
    Any,
}

impl LineEnd {
    /// The length of the first line, with its end.
    fn first_line<T: Copy>(self, items: &[T], value: impl Fn(T) -> u32) -> usize {
        let is = |at: usize, wanted: char| items.get(at).is_some_and(|&item| value(item) == u32::from(wanted));
        let last = (0..items.len()).find(|&at| match self {
            Self::Lf => is(at, '\n'),
            Self::Cr => is(at, '\r'),
            Self::CrLf => at > 0 && is(at, '\n') && is(at - 1, '\r'),
            Self::Any => is(at, '\n') || is(at, '\r') && !is(at + 1, '\n'),
        });
        last.map_or(items.len(), |last| last + 1)
    }
}

#[derive(Debug)]
enum Store {
    /// It serves for appending and for reading on, and for any position in ASCII. The offset is that of the position,
    /// or of the end.
    Packed {
        text: Wtf8Buf,
        offset: usize,
    },
    Wide(Vec<CodePoint>),
}

#[derive(Debug)]
pub(crate) struct TextBuffer {
    store: Store,
    /// These two count characters. The position may lie past the end.
    length: usize,
    position: usize,
}

impl TextBuffer {
    pub fn new(text: Wtf8Buf) -> Self {
        Self { length: text::count_characters(text.as_bytes()), store: Store::Packed { text, offset: 0 }, position: 0 }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn value(&self, vm: &VirtualMachine) -> PyResult<PyStrRef> {
        room::check(self.length / 2, vm)?;
        Ok(match &self.store {
            Store::Packed { text, .. } => text::copy(text, vm),
            Store::Wide(points) => text::new(points.iter().copied().collect(), vm),
        })
    }

    fn widen(&mut self) -> Result<(), TryReserveError> {
        if let Store::Packed { text, .. } = &self.store {
            let mut points = Vec::new();
            points.try_reserve_exact(self.length)?;
            points.extend(text.code_points());
            self.store = Store::Wide(points);
        }
        Ok(())
    }

    /// The offset of an index in packed text, if it is known without counting.
    fn offset_of(&self, index: usize) -> Option<usize> {
        let Store::Packed { text, offset } = &self.store else { return None };
        match index {
            _ if index >= self.length => Some(text.len()),
            _ if index == 0 || text.len() == self.length => Some(index),
            _ => (index == self.position).then_some(*offset),
        }
    }

    pub fn seek(&mut self, position: usize) -> Result<(), TryReserveError> {
        match (self.offset_of(position), &mut self.store) {
            (Some(new), Store::Packed { offset, .. }) => *offset = new,
            _ => self.widen()?,
        }
        self.position = position;
        Ok(())
    }

    pub fn truncate(&mut self, length: usize) -> Result<(), TryReserveError> {
        match (self.offset_of(length), &mut self.store) {
            (Some(end), Store::Packed { text, offset }) => {
                text.truncate(end);
                *offset = end.min(*offset);
            }
            _ if length == 0 => self.store = Store::Packed { text: Wtf8Buf::new(), offset: 0 },
            _ => self.widen()?,
        }
        if let Store::Wide(points) = &mut self.store {
            points.truncate(length);
        }
        self.length = self.length.min(length);
        Ok(())
    }

    /// Writes so many characters. A gap before them is filled with NULs.
    #[inline]
    pub fn write(&mut self, new: &Wtf8, count: usize) -> Result<(), TryReserveError> {
        if count == 0 {
            return Ok(());
        }
        if self.position < self.length {
            self.widen()?;
        }
        let (gap, end) = (self.position.saturating_sub(self.length), self.position + count);
        match &mut self.store {
            Store::Packed { text, offset } => {
                text.try_reserve(gap + new.len())?;
                (0..gap).for_each(|_| text.push_char('\0'));
                text.push_wtf8(new);
                *offset = text.len();
            }
            Store::Wide(points) => {
                points.try_reserve(end.saturating_sub(self.length))?;
                points.resize(end.max(self.length), '\0'.into());
                points[self.position..].iter_mut().zip(new.code_points()).for_each(|(place, point)| *place = point);
            }
        }
        (self.position, self.length) = (end, end.max(self.length));
        Ok(())
    }

    /// Reads up to so many characters, and no more than a line if its end is given.
    #[inline]
    pub fn read(&mut self, most: Option<usize>, line_end: Option<LineEnd>, vm: &VirtualMachine) -> PyStrRef {
        let left = self.length.saturating_sub(self.position);
        let most = most.map_or(left, |most| most.min(left));
        let (read, count) = match &mut self.store {
            Store::Packed { text, offset } => {
                let (is_ascii, rest) = (text.len() == self.length, &text.as_bytes()[*offset..]);
                let reach = &rest[..rest.len().min(if is_ascii { most } else { 4 * most })];
                let mut size = match line_end {
                    Some(LineEnd::Lf) => memchr::memchr(b'\n', reach).map_or(reach.len(), |at| at + 1),
                    Some(line_end) => line_end.first_line(reach, u32::from),
                    None => reach.len(),
                };
                if !is_ascii && most < left {
                    size = text::skip_characters(&reach[..size], most);
                }
                let read = &text[*offset..*offset + size];
                *offset += size;
                (text::copy(read, vm), if is_ascii { size } else { text::count_characters(read.as_bytes()) })
            }
            Store::Wide(points) => {
                let reach = &points[self.position.min(self.length)..][..most];
                let count = line_end.map_or(most, |line_end| line_end.first_line(reach, CodePoint::to_u32));
                (text::new(reach[..count].iter().copied().collect(), vm), count)
            }
        };
        self.position += count;
        read
    }
}
