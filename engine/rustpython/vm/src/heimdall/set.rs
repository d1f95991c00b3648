//! The algebra of sets. Which operand is walked and which is copied decides the order of the result, and which of two
//! equal elements it keeps, so each operation does as CPython's does.

use super::messages::unhashable;
use super::set_table::Table;
use crate::builtins::set::extract_set;
use crate::builtins::{PyDict, PySet};
use crate::common::hash::{self, PyHash};
use crate::common::wtf8::Wtf8Buf;
use crate::function::ArgIterable;
use crate::object::{Traverse, TraverseFn};
use crate::protocol::{PyIter, PyIterReturn};
use crate::types::PyComparisonOp;
use crate::{AsObject, PyObject, PyObjectRef, PyResult, TryFromObject, VirtualMachine};

#[derive(Default)]
pub(crate) struct Elements {
    pub(crate) table: Table,
}

// SAFETY: the table is all that it owns.
unsafe impl Traverse for Elements {
    fn traverse(&self, visit: &mut TraverseFn<'_>) {
        self.table.traverse(visit);
    }
}

#[inline]
fn hash_element(element: &PyObject, vm: &VirtualMachine) -> PyResult<PyHash> {
    element.hash(vm).map_err(|error| unhashable(error, element, "set element", vm))
}

/// A set that is looked for in a set stands for the frozen set of the same elements.
#[inline]
fn hash_needle(needle: &PyObject, vm: &VirtualMachine) -> PyResult<PyHash> {
    needle.hash(vm).or_else(|error| match extract_set(needle) {
        Some(set) if needle.downcastable::<PySet>() && error.fast_isinstance(vm.ctx.exceptions.type_error) => {
            Ok(set.hash())
        }
        _ => Err(unhashable(error, needle, "set element", vm)),
    })
}

/// Calls `visit` with each item until it answers false, and says whether it never did.
fn all(
    iterable: &PyObject,
    vm: &VirtualMachine,
    mut visit: impl FnMut(PyObjectRef) -> PyResult<bool>,
) -> PyResult<bool> {
    let iterator = PyIter::try_from_object(vm, iterable.to_owned())?;
    while let PyIterReturn::Return(item) = iterator.next(vm)? {
        if !visit(item)? {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Elements {
    pub(crate) fn from_object(iterable: PyObjectRef, vm: &VirtualMachine) -> PyResult<Self> {
        let set = Self::default();
        set.update(&iterable, vm)?;
        Ok(set)
    }

    pub(crate) fn len(&self) -> usize {
        self.table.len()
    }

    pub(crate) fn sizeof(&self) -> usize {
        self.table.bytes()
    }

    pub(crate) fn elements(&self) -> Vec<PyObjectRef> {
        self.table.keys()
    }

    pub(crate) fn copy(&self) -> Self {
        Self { table: self.table.copy() }
    }

    pub(crate) fn clear(&self) {
        self.table.replace(Table::default());
    }

    pub(crate) fn hash(&self) -> PyHash {
        let mut hasher = hash::FrozenSetHash::new(self.len());
        self.table.for_each_hash(|hash| hasher.add(hash));
        hasher.finish()
    }

    pub(crate) fn repr(&self, class: Option<&str>, vm: &VirtualMachine) -> PyResult<Wtf8Buf> {
        let (elements, empty) = (self.elements(), [class.unwrap_or("set"), "()"].concat());
        crate::utils::collection_repr(class, "{", "}", &empty, elements.iter().map(AsRef::as_ref), vm)
    }

    pub(crate) fn contains(&self, needle: &PyObject, vm: &VirtualMachine) -> PyResult<bool> {
        self.table.contains(needle, hash_needle(needle, vm)?, vm)
    }

    pub(crate) fn add(&self, element: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
        self.table.insert(element, hash_element(element, vm)?, vm)
    }

    pub(crate) fn discard(&self, element: &PyObject, vm: &VirtualMachine) -> PyResult<bool> {
        self.table.remove(element, hash_needle(element, vm)?, vm)
    }

    pub(crate) fn remove(&self, element: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
        if self.discard(element, vm)? { Ok(()) } else { Err(vm.new_key_error(element.to_owned())) }
    }

    pub(crate) fn pop(&self, vm: &VirtualMachine) -> PyResult {
        self.table.pop().ok_or_else(|| vm.new_key_error(vm.new_pyobj("pop from an empty set")))
    }

    pub(crate) fn update(&self, other: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
        if let Some(set) = extract_set(other) {
            self.table.merge(&set.table, vm)
        } else if let Some(dict) = other.downcast_ref_if_exact::<PyDict>(vm) {
            let keys = dict._as_dict_inner().keys_with_hashes();
            self.table.reserve(keys.len());
            keys.iter().try_for_each(|(key, hash)| self.table.insert(key, *hash, vm))
        } else {
            all(other, vm, |item| self.add(&item, vm).map(|()| true)).map(drop)
        }
    }

    fn is(&self, other: &PyObject) -> bool {
        extract_set(other).is_some_and(|other| core::ptr::eq(self, other))
    }

    pub(crate) fn union(&self, other: ArgIterable, vm: &VirtualMachine) -> PyResult<Self> {
        self.union_multi(core::iter::once(other), vm)
    }

    pub(crate) fn union_multi(&self, others: impl Iterator<Item = ArgIterable>, vm: &VirtualMachine) -> PyResult<Self> {
        let result = self.copy();
        for other in others.filter(|other| !self.is(other.as_object())) {
            result.update(other.as_object(), vm)?;
        }
        Ok(result)
    }

    /// The elements for which `wanted` is true.
    fn filter(&self, wanted: impl Fn(&PyObject, PyHash) -> PyResult<bool>, vm: &VirtualMachine) -> PyResult<Self> {
        let result = Self::default();
        for (key, hash) in self.table.iter() {
            if wanted(&key, hash)? {
                result.table.insert(&key, hash, vm)?;
            }
        }
        Ok(result)
    }

    pub(crate) fn intersection(&self, other: ArgIterable, vm: &VirtualMachine) -> PyResult<Self> {
        self.common(other.as_object(), vm)
    }

    pub(crate) fn common(&self, other: &PyObject, vm: &VirtualMachine) -> PyResult<Self> {
        if self.is(other) {
            return Ok(self.copy());
        }
        if let Some(other) = extract_set(other) {
            let (small, large) = if other.len() > self.len() { (self, other) } else { (other, self) };
            return small.filter(|key, hash| large.table.contains(key, hash, vm), vm);
        }
        let result = Self::default();
        all(other, vm, |item| {
            let hash = item.hash(vm)?;
            if !self.table.contains(&item, hash, vm)? {
                return Ok(true);
            }
            result.table.insert(&item, hash, vm)?;
            Ok(result.len() < self.len())
        })?;
        Ok(result)
    }

    pub(crate) fn intersection_multi(
        &self,
        others: impl Iterator<Item = ArgIterable>,
        vm: &VirtualMachine,
    ) -> PyResult<Self> {
        let mut result: Option<Self> = None;
        for other in others {
            result = Some(result.as_ref().unwrap_or(self).intersection(other, vm)?);
        }
        Ok(result.unwrap_or_else(|| self.copy()))
    }

    pub(crate) fn intersection_update(
        &self,
        others: impl Iterator<Item = ArgIterable>,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        self.table.replace(self.intersection_multi(others, vm)?.table);
        Ok(())
    }

    pub(crate) fn subtract(&self, other: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
        if self.is(other) {
            self.clear();
            return Ok(());
        }
        let remove_all =
            |set: &Self| set.table.iter().try_for_each(|(key, hash)| self.table.remove(&key, hash, vm).map(drop));
        match extract_set(other) {
            Some(set) if set.len() / 8 > self.len() => remove_all(&self.common(other, vm)?)?,
            Some(set) => remove_all(set)?,
            None => drop(all(other, vm, |item| self.table.remove(&item, hash_element(&item, vm)?, vm).map(|_| true))?),
        }
        self.table.compact();
        Ok(())
    }

    pub(crate) fn difference_update(
        &self,
        mut others: impl Iterator<Item = ArgIterable>,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        others.try_for_each(|other| self.subtract(other.as_object(), vm))
    }

    pub(crate) fn difference_new(&self, other: ArgIterable, vm: &VirtualMachine) -> PyResult<Self> {
        let other = other.as_object();
        let is_worth_a_search = |len: usize| self.len() / 4 <= len;
        if let Some(set) = extract_set(other).filter(|set| is_worth_a_search(set.len())) {
            return self.filter(|key, hash| Ok(!set.table.contains(key, hash, vm)?), vm);
        }
        let dict = other.downcast_ref_if_exact::<PyDict>(vm).map(|dict| dict._as_dict_inner());
        if let Some(dict) = dict.filter(|dict| is_worth_a_search(dict.len())) {
            return self.filter(|key, hash| Ok(!dict.contains_known_hash(vm, key, hash)?), vm);
        }
        let result = self.copy();
        result.subtract(other, vm)?;
        Ok(result)
    }

    pub(crate) fn difference_multi(
        &self,
        mut others: impl Iterator<Item = ArgIterable>,
        vm: &VirtualMachine,
    ) -> PyResult<Self> {
        let result = others.next().map_or_else(|| Ok(self.copy()), |first| self.difference_new(first, vm))?;
        result.difference_update(others, vm).map(|()| result)
    }

    /// Removes those of the keys that it has, and adds the others.
    fn toggle(&self, keys: impl IntoIterator<Item = (PyObjectRef, PyHash)>, vm: &VirtualMachine) -> PyResult<()> {
        for (key, hash) in keys {
            if !self.table.remove(&key, hash, vm)? {
                self.table.insert(&key, hash, vm)?;
            }
        }
        Ok(())
    }

    pub(crate) fn toggle_all(&self, other: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
        if self.is(other) {
            self.clear();
            Ok(())
        } else if let Some(set) = extract_set(other) {
            self.toggle(set.table.iter(), vm)
        } else if let Some(dict) = other.downcast_ref_if_exact::<PyDict>(vm) {
            self.toggle(dict._as_dict_inner().keys_with_hashes(), vm)
        } else {
            self.toggle(Self::from_object(other.to_owned(), vm)?.table.iter(), vm)
        }
    }

    pub(crate) fn symmetric_difference_update(
        &self,
        mut others: impl Iterator<Item = ArgIterable>,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        others.try_for_each(|other| self.toggle_all(other.as_object(), vm))
    }

    pub(crate) fn symmetric_difference(&self, other: ArgIterable, vm: &VirtualMachine) -> PyResult<Self> {
        let result = Self::from_object(other.as_object().to_owned(), vm)?;
        result.toggle(self.table.iter(), vm).map(|()| result)
    }

    /// Whether `other` has all of the elements, if `answer` is true, or none of them, if it is false.
    fn always_answers(&self, other: &Self, answer: bool, vm: &VirtualMachine) -> PyResult<bool> {
        for (key, hash) in self.table.iter() {
            if other.table.contains(&key, hash, vm)? != answer {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(crate) fn compare(&self, other: &Self, op: PyComparisonOp, vm: &VirtualMachine) -> PyResult<bool> {
        let (mine, theirs) = (self.len(), other.len());
        Ok(match op {
            PyComparisonOp::Eq => mine == theirs && self.always_answers(other, true, vm)?,
            PyComparisonOp::Ne => mine != theirs || !self.always_answers(other, true, vm)?,
            PyComparisonOp::Lt => mine < theirs && self.always_answers(other, true, vm)?,
            PyComparisonOp::Le => mine <= theirs && self.always_answers(other, true, vm)?,
            PyComparisonOp::Gt => mine > theirs && other.always_answers(self, true, vm)?,
            PyComparisonOp::Ge => mine >= theirs && other.always_answers(self, true, vm)?,
        })
    }

    pub(crate) fn issubset(&self, other: ArgIterable, vm: &VirtualMachine) -> PyResult<bool> {
        match extract_set(other.as_object()) {
            Some(set) => self.compare(set, PyComparisonOp::Le, vm),
            None => self.intersection(other, vm).map(|common| common.len() == self.len()),
        }
    }

    pub(crate) fn issuperset(&self, other: ArgIterable, vm: &VirtualMachine) -> PyResult<bool> {
        match extract_set(other.as_object()) {
            Some(set) => set.compare(self, PyComparisonOp::Le, vm),
            None => all(other.as_object(), vm, |item| self.table.contains(&item, hash_element(&item, vm)?, vm)),
        }
    }

    pub(crate) fn isdisjoint(&self, other: ArgIterable, vm: &VirtualMachine) -> PyResult<bool> {
        let (other, types) = (other.as_object(), &vm.ctx.types);
        // A subclass may iterate in a way of its own.
        let is_plain = other.class().is(types.set_type) || other.class().is(types.frozenset_type) || self.is(other);
        match extract_set(other).filter(|_| is_plain) {
            Some(set) if set.len() > self.len() => self.always_answers(set, false, vm),
            Some(set) => set.always_answers(self, false, vm),
            None => all(other, vm, |item| Ok(!self.table.contains(&item, hash_element(&item, vm)?, vm)?)),
        }
    }
}
