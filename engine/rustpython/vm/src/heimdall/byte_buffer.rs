//! The bytes of a `bytes` or a `bytearray`.

use std::collections::TryReserveError;
use std::ops::{Deref, DerefMut, Range};

use crate::sliceable::SliceableSequenceMutOp;

/// A vector whose front can be cut off without moving the rest, so that a `bytearray` can serve as a queue.
#[derive(Debug, Default)]
pub struct ByteBuffer {
    bytes: Vec<u8>,
    /// How many of them have been cut off. It is never more than are left.
    start: usize,
}

impl ByteBuffer {
    #[inline]
    pub const fn as_slice(&self) -> &[u8] {
        self.bytes.as_slice().split_at(self.start).1
    }

    #[inline]
    pub const fn len(&self) -> usize {
        self.bytes.len() - self.start
    }

    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [u8] {
        &mut self.bytes[self.start..]
    }

    pub fn as_mut_vec(&mut self) -> &mut Vec<u8> {
        self.bytes.drain(..std::mem::take(&mut self.start));
        &mut self.bytes
    }

    pub fn into_vec(mut self) -> Vec<u8> {
        std::mem::take(self.as_mut_vec())
    }

    pub const fn capacity(&self) -> usize {
        self.bytes.capacity()
    }

    pub fn try_reserve_exact(&mut self, more: usize) -> Result<(), TryReserveError> {
        self.bytes.try_reserve_exact(more)
    }

    pub fn resize(&mut self, length: usize, fill: u8) {
        self.bytes.resize(self.start + length, fill);
        self.settle();
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    #[inline]
    pub fn push(&mut self, byte: u8) {
        self.bytes.push(byte);
    }

    #[inline]
    pub fn extend(&mut self, bytes: impl AsRef<[u8]>) {
        self.bytes.extend_from_slice(bytes.as_ref());
    }

    pub fn insert(&mut self, index: usize, byte: u8) {
        self.bytes.insert(self.start + index, byte);
    }

    pub fn remove(&mut self, index: usize) -> u8 {
        let byte = self[index];
        self.do_delete(index);
        byte
    }

    /// Moving what is left costs no more than cutting off the front has saved.
    #[inline]
    fn settle(&mut self) {
        if self.start > self.len() {
            let bytes = self.as_mut_vec();
            bytes.shrink_to((4 * bytes.len()).max(4096));
        }
    }
}

impl SliceableSequenceMutOp for ByteBuffer {
    type Item = u8;

    fn do_set(&mut self, index: usize, byte: u8) {
        self[index] = byte;
    }

    fn do_delete(&mut self, index: usize) {
        self.do_delete_range(index..index + 1);
    }

    fn do_delete_range(&mut self, range: Range<usize>) {
        self.do_set_range(range, &[]);
    }

    fn do_set_range(&mut self, range: Range<usize>, bytes: &[u8]) {
        match range.len().checked_sub(bytes.len()) {
            Some(0) => self[range.start..][..bytes.len()].copy_from_slice(bytes),
            Some(fewer) if range.start == 0 => {
                self.start += fewer;
                self[..bytes.len()].copy_from_slice(bytes);
                self.settle();
            }
            _ => {
                let start = self.start + range.start;
                self.bytes.splice(start..start + range.len(), bytes.iter().copied());
                self.settle();
            }
        }
    }

    fn do_set_indexes<I: Iterator<Item = usize>>(&mut self, indices: I, bytes: &[u8]) {
        indices.zip(bytes).for_each(|(index, &byte)| self[index] = byte);
    }

    fn do_delete_indexes<I: Iterator<Item = usize>>(&mut self, range: Range<usize>, indices: I) {
        self.as_mut_vec().do_delete_indexes(range, indices);
    }
}

impl From<Vec<u8>> for ByteBuffer {
    #[inline]
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, start: 0 }
    }
}

impl Clone for ByteBuffer {
    fn clone(&self) -> Self {
        self.to_vec().into()
    }
}

impl Deref for ByteBuffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.as_slice()
    }
}

impl DerefMut for ByteBuffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        self.as_mut_slice()
    }
}

impl AsRef<[u8]> for ByteBuffer {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl<'a> IntoIterator for &'a ByteBuffer {
    type Item = &'a u8;
    type IntoIter = std::slice::Iter<'a, u8>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
