//! The content of a `BytesIO`.

use std::ops::Deref;

use crate::VirtualMachine;
use crate::builtins::PyBytesRef;

/// It is a `bytes` object that others may hold too, until it is written to.
#[derive(Debug)]
pub(crate) struct SharedBytes {
    /// Empty while there is a shared object.
    own: Vec<u8>,
    shared: Option<PyBytesRef>,
}

impl SharedBytes {
    #[inline]
    pub fn to_mut(&mut self) -> &mut Vec<u8> {
        if let Some(shared) = self.shared.take() {
            self.own = shared.as_bytes().to_vec();
        }
        &mut self.own
    }

    pub fn share(&mut self, vm: &VirtualMachine) -> PyBytesRef {
        self.own.shrink_to_fit();
        self.shared.get_or_insert_with(|| vm.ctx.new_bytes(std::mem::take(&mut self.own))).clone()
    }

    /// A gap before the new bytes is filled with zeros. It fails if there is no room.
    #[inline]
    pub fn write_at(&mut self, start: usize, new: &[u8]) -> Option<()> {
        let bytes = self.to_mut();
        bytes.try_reserve(start.checked_add(new.len())?.saturating_sub(bytes.len())).ok()?;
        bytes.resize(bytes.len().max(start), 0);
        let (inside, beyond) = new.split_at(new.len().min(bytes.len() - start));
        bytes[start..][..inside.len()].copy_from_slice(inside);
        bytes.extend_from_slice(beyond);
        Some(())
    }
}

impl From<Vec<u8>> for SharedBytes {
    fn from(own: Vec<u8>) -> Self {
        Self { own, shared: None }
    }
}

impl From<PyBytesRef> for SharedBytes {
    fn from(shared: PyBytesRef) -> Self {
        Self { own: Vec::new(), shared: Some(shared) }
    }
}

impl Deref for SharedBytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.shared.as_ref().map_or(&self.own, |shared| shared.as_bytes())
    }
}

impl AsRef<[u8]> for SharedBytes {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self
    }
}
