//! Each interpreter's cache of what a name means in a class.
//!
//! An entry borrows its value from the class. That is sound because a class loses its version before any of its
//! attributes goes, and no version is given twice.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering::Relaxed;

use super::inline::NO_SLOT;
use crate::builtins::descriptor::{PyMemberDescriptor, PyMethodDescriptor};
use crate::builtins::{PyProperty, PyStrInterned, PyType};
use crate::function::PyMethodFlags;
use crate::heimdall::gil;
use crate::heimdall::objects::known::exact;
use crate::types::PyTypeFlags;
use crate::{Py, PyObject, PyObjectRef};

const ENTRIES: usize = 4096;

/// What a class has under a name.
#[derive(Clone, Copy, Eq, PartialEq)]
#[repr(u8)]
pub(crate) enum Role {
    Absent = 0,
    /// It has no `__get__` or `__set__`, and cannot gain them.
    Plain,
    /// It can be called with the instance first, in place of being bound.
    Method,
    /// One of the `__slots__`.
    Slot,
    Property,
    Other,
}

#[derive(Clone, Copy)]
pub(crate) struct Found {
    /// The class's, which is zero if it has none. Then nothing may be kept.
    pub version: u32,
    pub role: Role,
    /// The name's place among the inline values of the class's instances.
    pub slot: u8,
    name: *const PyStrInterned,
    value: Option<NonNull<PyObject>>,
}

impl Found {
    /// It must not be used after other code has run, unless the class still has this version.
    #[inline(always)]
    pub fn value<'a>(&self) -> Option<&'a PyObject> {
        // SAFETY: the class holds it.
        self.value.map(|value| unsafe { value.as_ref() })
    }
}

pub(crate) struct Cache(Box<[Cell<Found>; ENTRIES]>);

impl Default for Cache {
    fn default() -> Self {
        let layout = Layout::new::<[Found; ENTRIES]>();
        // SAFETY: an entry of zeros is valid, and matches no name. Pages that are never used are never touched.
        let entries = NonNull::new(unsafe { alloc::alloc_zeroed(layout) });
        // SAFETY: the block has the array's layout.
        Self(unsafe { Box::from_raw(entries.unwrap_or_else(|| alloc::handle_alloc_error(layout)).as_ptr().cast()) })
    }
}

impl Cache {
    #[inline(always)]
    fn entry(&self, version: u32, name: &PyStrInterned) -> &Cell<Found> {
        &self.0[(version.wrapping_mul(0x9E37) as usize ^ (ptr::from_ref(name).addr() >> 3)) % ENTRIES]
    }

    #[inline(always)]
    pub fn find(&self, class: &PyType, name: &'static PyStrInterned) -> Found {
        let version = class.tp_version_tag.load(Relaxed);
        let found = self.entry(version, name).get();
        if found.version == version && ptr::eq(found.name, name) { found } else { self.search(class, name) }
    }

    #[inline(never)]
    fn search(&self, class: &PyType, name: &'static PyStrInterned) -> Found {
        let version = class.assign_version_tag_inner();
        let value = class.find_name_in_mro_uncached(name);
        let found = Found {
            version,
            role: value.as_ref().map_or(Role::Absent, |value| role(value, class)),
            slot: class.heaptype_ext.as_ref().and_then(|it| it.shared_keys.slot_of(name)).unwrap_or(NO_SLOT),
            name,
            value: value.as_deref().map(NonNull::from),
        };
        if version != 0 {
            self.entry(version, name).set(found);
        }
        found
    }

    pub(super) fn forget(&self, version: u32, name: &PyStrInterned) {
        self.entry(version, name).update(|found| Found { name: ptr::null(), ..found });
    }
}

fn role(value: &PyObject, owner: &PyType) -> Role {
    let class = value.class();
    let is_class_method = |it: &Py<PyMethodDescriptor>| it.method.flags.contains(PyMethodFlags::CLASS);
    let is_slot = |it: &Py<PyMemberDescriptor>| {
        let is_applicable = owner.mro.read().iter().any(|base| ptr::eq(&**base, &*it.common.typ));
        // Only those of `__slots__` lie before the object.
        is_applicable && it.slot_offset().is_some_and(|offset| offset < crate::object::dict_member_offset())
    };
    if class.heaptype_ext.is_some() {
        Role::Other
    } else if class.slots.flags.has_feature(PyTypeFlags::METHOD_DESCRIPTOR) {
        if value.downcast_ref().is_some_and(is_class_method) { Role::Other } else { Role::Method }
    } else if value.downcast_ref().is_some_and(is_slot) {
        Role::Slot
    } else if exact::<PyProperty>(value).is_some() {
        Role::Property
    } else if class.slots.descr_get.load().is_none() && class.slots.descr_set.load().is_none() {
        Role::Plain
    } else {
        Role::Other
    }
}

#[inline]
pub(crate) fn lookup(class: &PyType, name: &'static PyStrInterned) -> Option<PyObjectRef> {
    match gil::held() {
        Some(state) => state.local.attributes.find(class, name).value().map(PyObject::to_owned),
        None => class.find_name_in_mro_uncached(name),
    }
}
