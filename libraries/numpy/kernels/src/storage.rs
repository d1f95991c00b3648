//! The memory that arrays share.

use bytemuck::Pod;

use crate::{DType, Object, Result, guard};

/// The bytes that an object counts for in strides and offsets.
pub(crate) const OBJECT_SIZE: usize = 8;

/// Any vector of plain values, so that a result becomes storage without a copy.
pub(crate) trait Plain: Send + Sync {
    fn bytes(&self) -> &[u8];
    fn bytes_mut(&mut self) -> &mut [u8];
}

impl<T: Pod + Send + Sync> Plain for Vec<T> {
    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self)
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(self)
    }
}

pub(crate) enum Storage {
    Plain(Box<dyn Plain>),
    Objects(Vec<Object>),
}

impl Storage {
    pub fn zeroed(dtype: &DType, count: usize) -> Result<Self> {
        if *dtype == DType::Object {
            return guard::filled(None, count).map(Self::Objects);
        }
        guard::admit(count, dtype.size())?;
        Ok(Self::Plain(Box::new(guard::filled(0_u64, (count * dtype.size()).div_ceil(8))?)))
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Plain(plain) => plain.bytes().len(),
            Self::Objects(objects) => objects.len() * OBJECT_SIZE,
        }
    }

    /// Objects show no bytes.
    pub fn bytes(&self) -> &[u8] {
        if let Self::Plain(plain) = self { plain.bytes() } else { &[] }
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        if let Self::Plain(plain) = self { plain.bytes_mut() } else { &mut [] }
    }
}
