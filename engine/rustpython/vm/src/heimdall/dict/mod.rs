//! The contents of a `dict`, with no lock.
//!
//! Only the holder of the GIL touches it. Comparing keys and dropping values can run Python code, which may change the
//! dict, so the table is never borrowed across either.

mod table;

use std::cell::UnsafeCell;
use std::fmt;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use self::table::{Entry, Table};
use super::objects::known::exact;
use crate::builtins::{PyStr, PyStrInterned};
use crate::common::hash::PyHash;
use crate::dict_inner::DictKey;
use crate::object::{Traverse, TraverseFn};
use crate::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

pub(crate) struct Dict<T = PyObjectRef>(UnsafeCell<Table<T>>);

// SAFETY: only the holder of the GIL touches it, or it is shared and never changes.
unsafe impl<T: Send> Sync for Dict<T> {}

/// What an iterator compares, to notice a change.
#[derive(Debug, Eq, PartialEq)]
pub struct DictSize {
    pub entries_size: usize,
    pub used: usize,
}

#[derive(Debug)]
pub(crate) struct DictChanged;

/// A key that is no string has the hash of the name.
pub(crate) struct NeedsCode;

impl<T> Default for Dict<T> {
    #[inline]
    fn default() -> Self {
        Self(UnsafeCell::default())
    }
}

impl<T> fmt::Debug for Dict<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Dict")
    }
}

impl<T: Clone> Clone for Dict<T> {
    fn clone(&self) -> Self {
        let mut copy = self.table().clone();
        copy.stamp = 0;
        if copy.entries.len() > 2 * copy.len as usize {
            copy.rebuild(copy.len as usize);
        }
        Self(copy.into())
    }
}

// SAFETY: each key and value is owned, and visited once.
unsafe impl<T: Traverse> Traverse for Dict<T> {
    fn traverse(&self, visit: &mut TraverseFn<'_>) {
        for entry in self.table().iter() {
            visit(&entry.key);
            entry.value.traverse(visit);
        }
    }
}

impl<T> Dict<T> {
    #[inline(always)]
    fn table(&self) -> &Table<T> {
        // SAFETY: no borrow lasts while other code runs.
        unsafe { &*self.0.get() }
    }

    /// The change must run no Python code, and so drop no object.
    #[inline(always)]
    fn change<R>(&self, change: impl FnOnce(&mut Table<T>) -> R) -> R {
        // SAFETY: no other borrow is in use.
        change(unsafe { &mut *self.0.get() })
    }

    #[inline(always)]
    fn find<K: DictKey + ?Sized>(&self, vm: &VirtualMachine, key: &K, hash: PyHash) -> PyResult<Option<usize>> {
        let mut probe = self.table().probe(hash);
        while let Some((position, entry)) = self.table().candidate(hash, &mut probe) {
            if key.key_is(&entry.key) {
                return Ok(Some(position));
            }
            let (other, rebuilds) = (entry.key.clone(), self.table().rebuilds);
            let is_equal = key.key_eq(vm, &other)?;
            if !self.table().still_has(&other, position, rebuilds) {
                probe = self.table().probe(hash);
            } else if is_equal {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// The position of a name, found without running any code. It fails if that would take a key's `__eq__`.
    #[inline]
    pub fn find_name(&self, name: &PyStrInterned) -> Result<Option<usize>, NeedsCode> {
        let hash = name.cached_hash();
        let mut probe = self.table().probe(hash);
        while let Some((position, entry)) = self.table().candidate(hash, &mut probe) {
            if entry.key.is(name.as_object())
                || exact::<PyStr>(&entry.key).ok_or(NeedsCode)?.as_wtf8() == name.as_wtf8()
            {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// Where a value is kept, for as long as the [`stamp`](Self::stamp) stays.
    #[inline(always)]
    pub fn value_cell(&self, position: usize) -> *mut T {
        self.change(|table| &raw mut table.entries[position].as_mut().expect("the position is of an entry").value)
    }

    #[inline(always)]
    pub fn stamp(&self) -> u32 {
        self.table().stamp
    }

    /// Gives zero when the process has used every number.
    pub fn assign_stamp(&self) -> u32 {
        static LAST: AtomicU32 = AtomicU32::new(0);
        if self.stamp() == 0 {
            // The greatest is left for a cache that is empty.
            let last = LAST.try_update(Relaxed, Relaxed, |last| (last < u32::MAX - 1).then_some(last + 1));
            self.change(|table| table.stamp = last.map_or(0, |last| last + 1));
        }
        self.stamp()
    }

    /// The key must not be there.
    #[inline]
    pub fn push(&self, hash: PyHash, key: PyObjectRef, value: T) {
        self.change(|table| table.push(Entry { hash, key, value }));
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.table().len as usize
    }

    #[inline]
    pub fn size(&self) -> DictSize {
        DictSize { entries_size: self.table().entries.len(), used: self.len() }
    }

    pub fn has_changed_size(&self, old: &DictSize) -> bool {
        self.size() != *old
    }

    pub fn sizeof(&self) -> usize {
        self.table().entries.capacity() * (size_of::<Entry<T>>() + size_of::<u32>())
    }

    pub fn reserve_for_empty(&self, capacity: usize) {
        // A size that someone only claims must not be allocated.
        if self.table().entries.is_empty() && (1..1 << 20).contains(&capacity) {
            self.change(|table| table.rebuild(capacity));
        }
    }

    pub fn clear(&self) {
        self.replace_contents(Self::default());
    }

    pub fn replace_contents(&self, other: Self) {
        drop(self.change(|table| table.replace(other.0.into_inner())));
    }

    pub fn drain_entries(&mut self) -> impl Iterator<Item = (PyObjectRef, T)> {
        let old = self.0.get_mut().replace(Table::default());
        old.entries.into_iter().flatten().map(|entry| (entry.key, entry.value))
    }

    pub fn pop_back(&self) -> Option<(PyObjectRef, T)> {
        self.change(|table| {
            let last = table.entries.iter().rposition(Option::is_some)?;
            let entry = table.remove(last)?;
            table.entries.truncate(last);
            Some((entry.key, entry.value))
        })
    }

    #[inline]
    pub fn insert<K: DictKey + ?Sized>(&self, vm: &VirtualMachine, key: &K, value: T) -> PyResult<()> {
        self.insert_known_hash(vm, key, key.key_hash(vm)?, value)
    }

    pub fn insert_known_hash<K: DictKey + ?Sized>(
        &self,
        vm: &VirtualMachine,
        key: &K,
        hash: PyHash,
        value: T,
    ) -> PyResult<()> {
        match self.find(vm, key, hash)? {
            // SAFETY: the cell is valid until the table changes, and the old value is dropped afterwards.
            Some(position) => drop(unsafe { self.value_cell(position).replace(value) }),
            None => self.push(hash, key.to_pyobject(vm), value),
        }
        Ok(())
    }

    #[inline]
    pub fn contains<K: DictKey + ?Sized>(&self, vm: &VirtualMachine, key: &K) -> PyResult<bool> {
        self.contains_known_hash(vm, key, key.key_hash(vm)?)
    }

    pub fn contains_known_hash<K: DictKey + ?Sized>(
        &self,
        vm: &VirtualMachine,
        key: &K,
        hash: PyHash,
    ) -> PyResult<bool> {
        Ok(self.find(vm, key, hash)?.is_some())
    }

    fn remove<K: DictKey + ?Sized>(&self, vm: &VirtualMachine, key: &K, hash: PyHash) -> PyResult<Option<T>> {
        let removed = self.find(vm, key, hash)?.and_then(|position| self.change(|table| table.remove(position)));
        Ok(removed.map(|entry| entry.value))
    }

    pub fn pop<K: DictKey + ?Sized>(&self, vm: &VirtualMachine, key: &K) -> PyResult<Option<T>> {
        self.remove(vm, key, key.key_hash(vm)?)
    }

    pub fn remove_if_exists<K: DictKey + ?Sized>(&self, vm: &VirtualMachine, key: &K) -> PyResult<Option<T>> {
        self.pop(vm, key)
    }

    pub fn delete<K: DictKey + ?Sized>(&self, vm: &VirtualMachine, key: &K) -> PyResult<()> {
        self.pop(vm, key)?.map(drop).ok_or_else(|| vm.new_key_error(key.to_pyobject(vm)))
    }

    pub fn delete_if_exists_known_hash<K: DictKey + ?Sized>(
        &self,
        vm: &VirtualMachine,
        key: &K,
        hash: PyHash,
    ) -> PyResult<bool> {
        Ok(self.remove(vm, key, hash)?.is_some())
    }

    /// The first entry from this position on, and the position after it.
    #[inline]
    fn entry_from(&self, start: usize) -> Option<(usize, &Entry<T>)> {
        let entries = self.table().entries.get(start..)?;
        entries.iter().enumerate().find_map(|(offset, entry)| Some((start + offset + 1, entry.as_ref()?)))
    }

    /// The last entry up to this position, and its position.
    fn entry_up_to(&self, end: usize) -> Option<(usize, &Entry<T>)> {
        let entries = self.table().entries.get(..=end)?;
        entries.iter().enumerate().rev().find_map(|(position, entry)| Some((position, entry.as_ref()?)))
    }

    #[inline]
    pub fn next_entry_checked<R>(
        &self,
        position: usize,
        old: &DictSize,
        project: impl FnOnce(&PyObject, &T) -> R,
    ) -> Result<Option<(usize, R)>, DictChanged> {
        if self.len() != old.used {
            return Err(DictChanged);
        }
        Ok(self.entry_from(position).map(|(next, entry)| (next, project(&entry.key, &entry.value))))
    }

    pub fn prev_entry_checked<R>(
        &self,
        position: usize,
        old: &DictSize,
        project: impl FnOnce(&PyObject, &T) -> R,
    ) -> Result<Option<(usize, R)>, DictChanged> {
        if self.len() != old.used {
            return Err(DictChanged);
        }
        Ok(self.entry_up_to(position).map(|(position, entry)| (position, project(&entry.key, &entry.value))))
    }

    pub fn len_from_entry_index(&self, position: usize) -> usize {
        self.table().entries.len().saturating_sub(position)
    }

    /// The projection must run no Python code.
    fn list<R>(&self, project: impl FnMut(&Entry<T>) -> R) -> Vec<R> {
        let mut all = Vec::with_capacity(self.len());
        all.extend(self.table().iter().map(project));
        all
    }

    pub fn keys(&self) -> Vec<PyObjectRef> {
        self.list(|entry| entry.key.clone())
    }

    pub fn keys_with_hashes(&self) -> Vec<(PyObjectRef, PyHash)> {
        self.list(|entry| (entry.key.clone(), entry.hash))
    }
}

impl<T: Clone> Dict<T> {
    #[inline(always)]
    pub fn value_at(&self, position: usize) -> T {
        self.table().entries[position].as_ref().expect("the position is of an entry").value.clone()
    }

    #[inline]
    pub fn get<K: DictKey + ?Sized>(&self, vm: &VirtualMachine, key: &K) -> PyResult<Option<T>> {
        self.get_known_hash(vm, key, key.key_hash(vm)?)
    }

    pub fn get_known_hash<K: DictKey + ?Sized>(
        &self,
        vm: &VirtualMachine,
        key: &K,
        hash: PyHash,
    ) -> PyResult<Option<T>> {
        Ok(self.find(vm, key, hash)?.map(|position| self.value_at(position)))
    }

    pub fn get_chain<K: DictKey + ?Sized>(&self, other: &Self, vm: &VirtualMachine, key: &K) -> PyResult<Option<T>> {
        let hash = key.key_hash(vm)?;
        self.get_known_hash(vm, key, hash)?.map_or_else(|| other.get_known_hash(vm, key, hash), |value| Ok(Some(value)))
    }

    /// `default` must run no Python code.
    pub fn setdefault<K: DictKey + ?Sized>(
        &self,
        vm: &VirtualMachine,
        key: &K,
        default: impl FnOnce() -> T,
    ) -> PyResult<T> {
        let hash = key.key_hash(vm)?;
        Ok(self.get_known_hash(vm, key, hash)?.unwrap_or_else(|| {
            let value = default();
            self.push(hash, key.to_pyobject(vm), value.clone());
            value
        }))
    }

    pub fn delete_if<K: DictKey + ?Sized>(
        &self,
        vm: &VirtualMachine,
        key: &K,
        is_unwanted: impl Fn(&T) -> PyResult<bool>,
    ) -> PyResult<bool> {
        let hash = key.key_hash(vm)?;
        let Some(position) = self.find(vm, key, hash)? else { return Ok(false) };
        let Some((_, key, value)) = self.next_entry(position) else { return Ok(false) };
        let rebuilds = self.table().rebuilds;
        let is_unwanted = is_unwanted(&value)? && self.table().still_has(&key, position, rebuilds);
        Ok(is_unwanted && self.change(|table| table.remove(position)).is_some())
    }

    #[inline]
    pub fn next_entry(&self, position: usize) -> Option<(usize, PyObjectRef, T)> {
        self.entry_from(position).map(|(next, entry)| (next, entry.key.clone(), entry.value.clone()))
    }

    #[inline]
    pub fn next_entry_with_hash(&self, position: usize) -> Option<(usize, PyObjectRef, T, PyHash)> {
        self.entry_from(position).map(|(next, entry)| (next, entry.key.clone(), entry.value.clone(), entry.hash))
    }

    pub fn prev_entry(&self, position: usize) -> Option<(usize, PyObjectRef, T)> {
        self.entry_up_to(position).map(|(position, entry)| (position, entry.key.clone(), entry.value.clone()))
    }

    pub fn values(&self) -> Vec<T> {
        self.list(|entry| entry.value.clone())
    }

    pub fn items(&self) -> Vec<(PyObjectRef, T)> {
        self.list(|entry| (entry.key.clone(), entry.value.clone()))
    }
}
