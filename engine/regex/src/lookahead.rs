//! What must come next for the rest of a pattern to have a chance. It spares the matcher most of its backtracking.

use std::ops::{BitAnd, BitOr};

use crate::Encoding;
use crate::characters::is_continuation;

/// A set of bytes, and perhaps the end of the subject.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lookahead {
    bits: [u64; 4],
    pub allows_end: bool,
}

impl Lookahead {
    pub(crate) const END: Self = Self { bits: [0; 4], allows_end: true };

    pub(crate) fn of(bytes: impl IntoIterator<Item = u8>) -> Self {
        let mut set = Self::default();
        for byte in bytes {
            set.bits[usize::from(byte / 64)] |= 1 << (byte % 64);
        }
        set
    }

    /// It allows each place between two characters, and no place inside one.
    pub(crate) fn anything(encoding: Encoding) -> Self {
        Self::of((0..=255).filter(|&byte| encoding == Encoding::Bytes || !is_continuation(byte))) | Self::END
    }

    #[inline(always)]
    pub(crate) fn has(&self, byte: u8) -> bool {
        self.bits[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn allows(&self, subject: &[u8], at: usize) -> bool {
        subject.get(at).map_or(self.allows_end, |&byte| self.has(byte))
    }

    pub(crate) fn only_byte(&self) -> Option<u8> {
        let mut bytes = (0..=255).filter(|&byte| self.has(byte));
        bytes.next().filter(|_| bytes.next().is_none())
    }
}

impl BitOr for Lookahead {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        let bits = std::array::from_fn(|index| self.bits[index] | other.bits[index]);
        Self { bits, allows_end: self.allows_end || other.allows_end }
    }
}

impl BitAnd for Lookahead {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        let bits = std::array::from_fn(|index| self.bits[index] & other.bits[index]);
        Self { bits, allows_end: self.allows_end && other.allows_end }
    }
}
