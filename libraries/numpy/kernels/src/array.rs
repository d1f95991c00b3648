//! The array, and the views of it that copy nothing.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use heimdall_locks::{MappedRwLockReadGuard, MappedRwLockWriteGuard, RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::layout::{self, Shape, Strides, shape_text};
use crate::storage::{OBJECT_SIZE, Storage};
use crate::{DType, Element, Error, Object, Result, Scalar, guard};

/// A clone is another view of the same elements. Every position of the shape lies within the storage.
#[derive(Clone)]
pub struct Array {
    pub(crate) storage: Arc<RwLock<Storage>>,
    pub(crate) dtype: DType,
    pub(crate) shape: Shape,
    /// In bytes, as is the offset.
    pub(crate) strides: Strides,
    pub(crate) offset: isize,
    pub writable: bool,
}

impl fmt::Debug for Array {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Array({:?}, {})", self.dtype, shape_text(&self.shape))
    }
}

impl Array {
    pub(crate) fn over(storage: Storage, dtype: DType, shape: &[usize]) -> Self {
        let strides = layout::row_major(shape, dtype.size());
        Self { storage: Arc::new(RwLock::new(storage)), dtype, shape: shape.into(), strides, offset: 0, writable: true }
    }

    pub fn zeros(dtype: DType, shape: &[usize]) -> Result<Self> {
        Ok(Self::over(Storage::zeroed(&dtype, layout::count(shape)?)?, dtype, shape))
    }

    /// # Panics
    /// If the shape does not have as many positions as there are values.
    pub fn from_vec<T: Element>(values: Vec<T>, shape: &[usize]) -> Self {
        assert_eq!(values.len(), shape.iter().product::<usize>());
        Self::over(Storage::Plain(Box::new(values)), T::DTYPE, shape)
    }

    pub fn vector<T: Element>(values: Vec<T>) -> Self {
        let length = values.len();
        Self::from_vec(values, &[length])
    }

    /// A vector of `dtype`, whose elements have the bytes of these values.
    ///
    /// # Panics
    /// If the two types differ in size, or `dtype` holds objects.
    pub fn from_plain<T: Pod + Send + Sync>(values: Vec<T>, dtype: DType) -> Self {
        assert!(size_of::<T>() == dtype.size() && dtype != DType::Object);
        let length = values.len();
        Self::over(Storage::Plain(Box::new(values)), dtype, &[length])
    }

    pub fn from_objects(objects: Vec<Object>) -> Self {
        let length = objects.len();
        Self::over(Storage::Objects(objects), DType::Object, &[length])
    }

    /// An array of no dimensions.
    pub fn from_scalar(value: &Scalar, dtype: DType) -> Result<Self> {
        let array = Self::zeros(dtype, &[])?;
        array.write(0, value);
        Ok(array)
    }

    pub fn dtype(&self) -> &DType {
        &self.dtype
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub fn strides(&self) -> &[isize] {
        &self.strides
    }

    pub fn offset(&self) -> isize {
        self.offset
    }

    pub fn ndim(&self) -> usize {
        self.shape.len()
    }

    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn shares_storage(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.storage, &other.storage)
    }

    /// How many arrays share these elements, this one included.
    pub fn view_count(&self) -> usize {
        Arc::strong_count(&self.storage)
    }

    /// Whether the elements follow each other in row-major order.
    pub fn is_contiguous(&self) -> bool {
        let mut expected = self.dtype.size().cast_signed();
        let mut follows = |(&length, &stride): (&usize, &isize)| {
            let follows = length == 1 || stride == expected;
            expected = expected.saturating_mul(length.cast_signed());
            follows
        };
        self.shape.contains(&0) || self.shape.iter().zip(&self.strides).rev().all(&mut follows)
    }

    /// The whole storage, in which [`offset`](Self::offset) and [`strides`](Self::strides) count.
    pub fn bytes(&self) -> MappedRwLockReadGuard<'_, [u8]> {
        RwLockReadGuard::map(self.storage.read_recursive(), Storage::bytes)
    }

    pub fn bytes_mut(&self) -> MappedRwLockWriteGuard<'_, [u8]> {
        RwLockWriteGuard::map(self.storage.write(), Storage::bytes_mut)
    }

    fn element(&self, offset: isize) -> Range<usize> {
        offset.cast_unsigned()..offset.cast_unsigned() + self.dtype.size()
    }

    /// The element at an offset that [`locate`](Self::locate) or [`offsets`](Self::offsets) gave.
    pub fn read(&self, offset: isize) -> Scalar {
        match &*self.storage.read_recursive() {
            Storage::Plain(plain) => Scalar::decode(&plain.bytes()[self.element(offset)], &self.dtype),
            Storage::Objects(objects) => Scalar::Object(objects[offset.cast_unsigned() / OBJECT_SIZE].clone()),
        }
    }

    pub fn write(&self, offset: isize, value: &Scalar) {
        // An object's destructor may use the array, so it runs after the lock is gone.
        let _replaced = match (&mut *self.storage.write(), value) {
            (Storage::Objects(objects), Scalar::Object(new)) => {
                std::mem::replace(&mut objects[offset.cast_unsigned() / OBJECT_SIZE], new.clone())
            }
            (Storage::Objects(_), _) => None,
            (Storage::Plain(plain), _) => {
                value.encode(&mut plain.bytes_mut()[self.element(offset)], &self.dtype);
                None
            }
        };
    }

    /// The offset of every element, in row-major order.
    pub fn offsets(&self) -> Result<Vec<isize>> {
        let mut offsets = guard::reserve(self.size())?;
        layout::walk(&self.shape, [&self.strides], [self.offset], &mut |run| {
            offsets.extend((0..run.length.cast_signed()).map(|n| run.starts[0] + n * run.steps[0]));
        })?;
        Ok(offsets)
    }

    pub(crate) fn with_layout(&self, shape: Shape, strides: Strides, offset: isize) -> Self {
        Self {
            storage: self.storage.clone(),
            dtype: self.dtype.clone(),
            shape,
            strides,
            offset,
            writable: self.writable,
        }
    }

    /// Any view that stays within the storage. `shift` is from this view's first element.
    pub fn reinterpret(&self, dtype: DType, shape: &[usize], strides: &[isize], shift: isize) -> Result<Self> {
        let is_aligned = |step: &isize| step.unsigned_abs().is_multiple_of(OBJECT_SIZE);
        let holds_objects = self.dtype == DType::Object;
        if holds_objects != (dtype == DType::Object) || holds_objects && !strides.iter().chain([&shift]).all(is_aligned)
        {
            return Err(Error::Type("Cannot change data-type for array of references.".into()));
        }
        let is_empty = layout::count(shape)? == 0;
        let start = self.offset as i128 + shift as i128;
        let reaches = shape.iter().zip(strides).map(|(&length, &stride)| (length as i128 - 1) * stride as i128);
        let (low, high) = reaches.fold((start, start), |(low, high), reach| (low + reach.min(0), high + reach.max(0)));
        let fits = low >= 0 && high + dtype.size() as i128 <= self.storage.read_recursive().size() as i128;
        if shape.len() != strides.len() || !(fits || is_empty) {
            return Error::value("strides is incompatible with shape of requested array and size of buffer");
        }
        let (strides, start) =
            if is_empty { (layout::row_major(shape, dtype.size()), 0) } else { (strides.into(), start) };
        Ok(Self { dtype, ..self.with_layout(shape.into(), strides, start as isize) })
    }

    /// A view if the strides allow one, and otherwise a copy.
    pub fn reshape(&self, shape: &[usize]) -> Result<Self> {
        if layout::count(shape).ok() != Some(self.size()) {
            return Error::value(format!(
                "cannot reshape array of size {} into shape {}",
                self.size(),
                shape_text(shape)
            ));
        }
        let strides = if self.is_contiguous() {
            Some(layout::row_major(shape, self.dtype.size()))
        } else {
            layout::restride(&self.shape, &self.strides, shape)
        };
        match strides {
            Some(strides) => Ok(self.with_layout(shape.into(), strides, self.offset)),
            None => self.copy()?.reshape(shape),
        }
    }

    pub fn permute(&self, axes: &[usize]) -> Result<Self> {
        if axes.len() != self.ndim() || !(0..self.ndim()).all(|axis| axes.contains(&axis)) {
            return Error::value("axes don't match array");
        }
        let shape = axes.iter().map(|&axis| self.shape[axis]).collect();
        Ok(self.with_layout(shape, axes.iter().map(|&axis| self.strides[axis]).collect(), self.offset))
    }

    pub fn transpose(&self) -> Self {
        let shape = self.shape.iter().rev().copied().collect();
        self.with_layout(shape, self.strides.iter().rev().copied().collect(), self.offset)
    }

    pub(crate) fn broadcast_to(&self, shape: &[usize]) -> Option<Self> {
        let strides = layout::stretch(&self.shape, &self.strides, shape)?;
        Some(self.with_layout(shape.into(), strides, self.offset))
    }

    /// The lengths before an axis, of it, and after it.
    pub(crate) fn around(&self, axis: usize) -> Result<(usize, usize, usize)> {
        let Some(&length) = self.shape.get(axis) else {
            return Error::value(format!("axis {axis} is out of bounds for array of dimension {}", self.ndim()));
        };
        Ok((self.shape[..axis].iter().product(), length, self.shape[axis + 1..].iter().product()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{limit_memory, table, values};

    #[test]
    fn a_transpose_shares_its_elements() {
        let table = table();
        let turned = table.transpose();
        assert!(turned.shares_storage(&table) && !turned.is_contiguous());
        assert_eq!(values::<i64>(Ok(turned)), [0, 3, 1, 4, 2, 5]);
    }

    #[test]
    fn reshaping_copies_only_when_it_must() {
        let table = table();
        assert!(table.reshape(&[3, 2]).unwrap().shares_storage(&table));
        assert!(!table.transpose().reshape(&[6]).unwrap().shares_storage(&table));
    }

    #[test]
    fn reshaping_keeps_the_size() {
        assert!(matches!(table().reshape(&[4]), Err(Error::Value(_))));
    }

    #[test]
    fn a_view_cannot_reach_past_its_storage() {
        assert!(table().reinterpret(DType::I64, &[6], &[8], 0).is_ok());
        assert!(table().reinterpret(DType::I64, &[7], &[8], 0).is_err());
    }

    #[test]
    fn an_array_past_the_memory_limit_is_refused() {
        limit_memory(1 << 20);
        assert!(matches!(Array::zeros(DType::F64, &[1 << 20]), Err(Error::Memory(_))));
    }
}
