//! The hash table under `set` and `frozenset`.
//!
//! Programs print sets, so the order of iteration must be CPython's. That order is the order of the slots, and follows
//! from three rules: where a hash probes, which free slot a new key takes, and when and how far the table grows.

use crate::builtins::{PyInt, PyStr};
use crate::common::hash::PyHash;
use crate::common::lock::PyRwLock;
use crate::object::{Traverse, TraverseFn};
use crate::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

const MIN_SLOTS: usize = 8;
/// How many neighbours of a slot are tried before the probe jumps.
const NEIGHBOURS: usize = 9;
/// The hash in a slot whose key was removed. Probes go past such a slot, and end at one that was never used.
const REMOVED: PyHash = -1;

#[derive(Clone, Default)]
struct Slot {
    key: Option<PyObjectRef>,
    hash: PyHash,
}

/// The endless sequence of slots that a hash visits.
struct Probe {
    mask: usize,
    start: usize,
    offset: usize,
    perturbation: usize,
}

impl Probe {
    fn new(hash: PyHash, slots: usize) -> Self {
        Self { mask: slots - 1, start: hash as usize & (slots - 1), offset: 0, perturbation: hash as usize }
    }

    #[inline]
    fn index(&self) -> usize {
        self.start + self.offset
    }

    #[inline]
    fn advance(&mut self) {
        if self.offset < NEIGHBOURS && self.start + NEIGHBOURS <= self.mask {
            self.offset += 1;
        } else {
            self.perturbation >>= 5;
            self.start = self.start.wrapping_mul(5).wrapping_add(1).wrapping_add(self.perturbation) & self.mask;
            self.offset = 0;
        }
    }
}

#[derive(Default)]
struct Slots {
    /// A power of two of them, or none until the first key arrives.
    slots: Box<[Slot]>,
    len: usize,
    /// The slots that hold a key or once did.
    filled: usize,
    /// Where `pop` goes on from.
    finger: usize,
    /// Counts the changes, so that a search which ran Python code can tell whether its place still holds.
    version: usize,
}

impl Slots {
    fn mask(&self) -> usize {
        self.slots.len().max(MIN_SLOTS) - 1
    }

    /// Stores a key that is known to be absent, in a table with no removed slots.
    fn place(&mut self, key: PyObjectRef, hash: PyHash) {
        let mut probe = Probe::new(hash, self.slots.len());
        while self.slots[probe.index()].key.is_some() {
            probe.advance();
        }
        self.slots[probe.index()] = Slot { key: Some(key), hash };
    }

    /// Moves the keys into the smallest table that has more than `room` slots.
    fn rebuild(&mut self, room: usize) {
        let fresh = vec![Slot::default(); (room + 1).next_power_of_two().max(MIN_SLOTS)];
        for slot in core::mem::replace(&mut self.slots, fresh.into()) {
            if let Some(key) = slot.key {
                self.place(key, slot.hash);
            }
        }
        self.filled = self.len;
        self.version += 1;
    }

    fn grow(&mut self) {
        self.rebuild(self.len * if self.len > 50_000 { 2 } else { 4 });
    }

    fn reserve(&mut self, more: usize) {
        if (self.filled + more) * 5 >= self.mask() * 3 {
            self.rebuild((self.len + more) * 2);
        } else if self.slots.is_empty() {
            self.rebuild(0);
        }
    }

    fn take(&mut self, index: usize) -> Option<PyObjectRef> {
        self.len -= 1;
        self.version += 1;
        self.slots[index].hash = REMOVED;
        self.slots[index].key.take()
    }

    fn entries(&self) -> impl Iterator<Item = (&PyObjectRef, PyHash)> {
        self.slots.iter().filter_map(|slot| Some((slot.key.as_ref()?, slot.hash)))
    }
}

enum Place {
    Found(usize),
    /// The slot that the key would take. In a table without slots it means nothing.
    Free(usize),
}

/// Whether two keys are equal, if that can be told without running Python code.
#[inline]
fn plainly_equal(a: &PyObject, b: &PyObject, vm: &VirtualMachine) -> Option<bool> {
    if a.is(b) {
        Some(true)
    } else if let Some(a) = a.downcast_ref_if_exact::<PyInt>(vm) {
        Some(a.as_bigint() == b.downcast_ref_if_exact::<PyInt>(vm)?.as_bigint())
    } else {
        Some(a.downcast_ref_if_exact::<PyStr>(vm)?.as_wtf8() == b.downcast_ref_if_exact::<PyStr>(vm)?.as_wtf8())
    }
}

/// No lock is held while a key is compared or dropped, since either may run code that uses the same set.
#[derive(Default)]
pub(crate) struct Table(PyRwLock<Slots>);

// SAFETY: each key is visited once, and the table owns nothing else.
unsafe impl Traverse for Slots {
    fn traverse(&self, visit: &mut TraverseFn<'_>) {
        for (key, _) in self.entries() {
            key.traverse(visit);
        }
    }
}

// SAFETY: the lock passes the visit on.
unsafe impl Traverse for Table {
    fn traverse(&self, visit: &mut TraverseFn<'_>) {
        self.0.traverse(visit);
    }
}

impl Table {
    /// The key's place, and the version of the table for which that is true.
    #[inline]
    fn find(&self, key: &PyObject, hash: PyHash, vm: &VirtualMachine) -> PyResult<(Place, usize)> {
        'search: loop {
            let mut table = self.0.read();
            if table.slots.is_empty() {
                return Ok((Place::Free(0), table.version));
            }
            let mut probe = Probe::new(hash, table.slots.len());
            let mut last_removed = None;
            loop {
                let index = probe.index();
                let slot = &table.slots[index];
                match &slot.key {
                    None if slot.hash == REMOVED => last_removed = Some(index),
                    None => return Ok((Place::Free(last_removed.unwrap_or(index)), table.version)),
                    Some(stored) if slot.hash == hash => {
                        let equal = match plainly_equal(stored, key, vm) {
                            Some(equal) => equal,
                            None => {
                                let (stored, size) = (stored.clone(), table.slots.len());
                                drop(table);
                                let equal = vm.bool_eq(&stored, key)?;
                                let address = stored.get_id();
                                drop(stored);
                                table = self.0.read();
                                let now = table.slots.get(index).and_then(|slot| slot.key.as_ref());
                                if table.slots.len() != size || now.is_none_or(|now| now.get_id() != address) {
                                    continue 'search;
                                }
                                // The comparison may have filled the removed slot that the probe went past.
                                last_removed = last_removed.filter(|&index| table.slots[index].key.is_none());
                                equal
                            }
                        };
                        if equal {
                            return Ok((Place::Found(index), table.version));
                        }
                    }
                    Some(_) => {}
                }
                probe.advance();
            }
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.0.read().len
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.0.read().slots)
    }

    pub(crate) fn contains(&self, key: &PyObject, hash: PyHash, vm: &VirtualMachine) -> PyResult<bool> {
        Ok(matches!(self.find(key, hash, vm)?.0, Place::Found(_)))
    }

    pub(crate) fn insert(&self, key: &PyObject, hash: PyHash, vm: &VirtualMachine) -> PyResult<()> {
        while let (Place::Free(mut index), version) = self.find(key, hash, vm)? {
            let mut table = self.0.write();
            if table.version != version {
                continue;
            }
            if table.slots.is_empty() {
                table.rebuild(0);
                index = hash as usize & table.mask();
            }
            let before = core::mem::replace(&mut table.slots[index], Slot { key: Some(key.to_owned()), hash });
            table.len += 1;
            table.version += 1;
            if before.hash != REMOVED {
                table.filled += 1;
                if table.filled * 5 >= table.mask() * 3 {
                    table.grow();
                }
            }
            break;
        }
        Ok(())
    }

    /// Says whether the key was there.
    pub(crate) fn remove(&self, key: &PyObject, hash: PyHash, vm: &VirtualMachine) -> PyResult<bool> {
        while let (Place::Found(index), version) = self.find(key, hash, vm)? {
            let mut table = self.0.write();
            if table.version == version {
                let _removed = table.take(index);
                drop(table);
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(crate) fn pop(&self) -> Option<PyObjectRef> {
        let mut table = self.0.write();
        if table.len == 0 {
            return None;
        }
        let mut index = table.finger & table.mask();
        while table.slots[index].key.is_none() {
            index = (index + 1) & table.mask();
        }
        table.finger = index + 1;
        table.take(index)
    }

    /// Gives up its keys for those of `other`.
    pub(crate) fn replace(&self, other: Self) {
        let mut other = other.0.into_inner();
        let mut table = self.0.write();
        other.finger = table.finger;
        other.version = table.version + 1;
        core::mem::swap(&mut *table, &mut other);
        drop(table);
    }

    /// Grows once for `more` keys that are about to come.
    pub(crate) fn reserve(&self, more: usize) {
        self.0.write().reserve(more);
    }

    /// Rebuilds a table of which more than a quarter is removed slots.
    pub(crate) fn compact(&self) {
        let mut table = self.0.write();
        if table.filled - table.len > table.mask() / 4 {
            table.grow();
        }
    }

    pub(crate) fn merge(&self, other: &Self, vm: &VirtualMachine) -> PyResult<()> {
        let more = other.len();
        if core::ptr::eq(self, other) || more == 0 {
            return Ok(());
        }
        self.reserve(more);
        let (is_unused, size) = {
            let table = self.0.read();
            (table.filled == 0, table.slots.len())
        };
        if is_unused {
            self.replace(other.copy_into(size));
            return Ok(());
        }
        other.iter().try_for_each(|(key, hash)| self.insert(&key, hash, vm))
    }

    pub(crate) fn copy(&self) -> Self {
        match self.len() {
            0 => Self::default(),
            len if len * 5 >= (MIN_SLOTS - 1) * 3 => self.copy_into((len * 2 + 1).next_power_of_two()),
            _ => self.copy_into(MIN_SLOTS),
        }
    }

    /// A copy with `size` slots, for which no key need be compared.
    fn copy_into(&self, size: usize) -> Self {
        let source = self.0.read();
        let mut copy = Slots { len: source.len, filled: source.len, ..Slots::default() };
        if source.slots.len() == size && source.filled == source.len {
            copy.slots = source.slots.clone();
        } else {
            copy.rebuild((size - 1).max(source.len));
            for (key, hash) in source.entries() {
                copy.place(key.clone(), hash);
            }
        }
        Self(PyRwLock::new(copy))
    }

    /// The first key at `position` or after it. `position` is moved past that key.
    #[inline]
    pub(crate) fn next(&self, position: &mut usize) -> Option<(PyObjectRef, PyHash)> {
        let table = self.0.read();
        while let Some(slot) = table.slots.get(*position) {
            *position += 1;
            if let Some(key) = &slot.key {
                return Some((key.clone(), slot.hash));
            }
        }
        None
    }

    /// Walks the table as it is at each step, so the caller may run Python code between the steps.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (PyObjectRef, PyHash)> {
        let mut position = 0;
        core::iter::from_fn(move || self.next(&mut position))
    }

    pub(crate) fn keys(&self) -> Vec<PyObjectRef> {
        let table = self.0.read();
        let mut keys = Vec::with_capacity(table.len);
        keys.extend(table.entries().map(|(key, _)| key.clone()));
        keys
    }

    pub(crate) fn for_each_hash(&self, mut visit: impl FnMut(PyHash)) {
        self.0.read().entries().for_each(|(_, hash)| visit(hash));
    }
}
