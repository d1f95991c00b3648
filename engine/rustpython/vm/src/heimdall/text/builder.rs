//! Building a string whose size the guest chooses.

use crate::builtins::PyStrRef;
use crate::common::wtf8::{CodePoint, Wtf8, Wtf8Buf};
use crate::{PyResult, VirtualMachine};

/// Each step raises `MemoryError` if there is no room for it.
pub struct Builder<'vm> {
    /// Always whole characters of WTF-8.
    bytes: Vec<u8>,
    vm: &'vm VirtualMachine,
}

impl<'vm> Builder<'vm> {
    #[inline]
    pub fn with_capacity(bytes: usize, vm: &'vm VirtualMachine) -> PyResult<Self> {
        let mut builder = Self { bytes: Vec::new(), vm };
        builder.reserve(bytes).map(|()| builder)
    }

    #[inline(always)]
    fn reserve(&mut self, more: usize) -> PyResult<()> {
        if self.bytes.capacity() - self.bytes.len() < more {
            self.bytes.try_reserve(more).map_err(|_| self.vm.no_memory_error())?;
        }
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, text: &(impl AsRef<Wtf8> + ?Sized)) -> PyResult<()> {
        let bytes = text.as_ref().as_bytes();
        self.reserve(bytes.len())?;
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    #[inline(always)]
    pub fn push_character(&mut self, character: impl Into<CodePoint>) -> PyResult<()> {
        let point = character.into().to_u32();
        let tail = |shift: u32| 0x80 | (point >> shift & 0x3f) as u8;
        self.reserve(4)?;
        match point {
            ..0x80 => self.bytes.push(point as u8),
            0x80..0x800 => self.bytes.extend_from_slice(&[0xc0 | (point >> 6) as u8, tail(0)]),
            0x800..0x1_0000 => self.bytes.extend_from_slice(&[0xe0 | (point >> 12) as u8, tail(6), tail(0)]),
            _ => self.bytes.extend_from_slice(&[0xf0 | (point >> 18) as u8, tail(12), tail(6), tail(0)]),
        }
        Ok(())
    }

    /// Adds the ASCII character that a table gives for each byte, up to the first for which it gives another value.
    /// Returns how many there were.
    #[inline]
    pub fn push_mapped(&mut self, bytes: &[u8], table: &[u8; 256]) -> PyResult<usize> {
        const STRETCH: usize = 4096;
        let mut count = 0;
        for stretch in bytes.chunks(STRETCH) {
            self.reserve(stretch.len())?;
            let mapped = stretch.iter().map(|&byte| table[usize::from(byte)]).take_while(u8::is_ascii);
            let mut written = 0;
            for (place, byte) in self.bytes.spare_capacity_mut().iter_mut().zip(mapped) {
                place.write(byte);
                written += 1;
            }
            // SAFETY: so many bytes of the spare capacity were just written.
            unsafe { self.bytes.set_len(self.bytes.len() + written) };
            count += written;
            if written < stretch.len() {
                break;
            }
        }
        Ok(count)
    }

    #[inline]
    pub fn repeat(&mut self, character: impl Into<CodePoint>, count: usize) -> PyResult<()> {
        let point = character.into();
        self.reserve(count.saturating_mul(point.len_wtf8()))?;
        if point.is_ascii() {
            self.bytes.resize(self.bytes.len() + count, point.to_u32() as u8);
            return Ok(());
        }
        (0..count).try_for_each(|_| self.push_character(point))
    }

    #[inline]
    pub fn into_buffer(self) -> Wtf8Buf {
        // SAFETY: each method adds whole characters.
        unsafe { Wtf8Buf::from_bytes_unchecked(self.bytes) }
    }

    #[inline]
    pub fn finish(self) -> PyStrRef {
        let vm = self.vm;
        super::new(self.into_buffer(), vm)
    }
}
