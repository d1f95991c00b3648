//! An instance's attributes, kept in its own block until something asks for its `__dict__`.
//!
//! The class numbers the names. After the instance's header come its values by those numbers, and then the numbers in
//! the order in which they were set. While it has a dict, none of those values is set.

use std::cell::{Cell, RefCell};

use crate::builtins::{PyDictRef, PyStr, PyStrInterned, PyType, PyTypeRef};
use crate::heimdall::objects::known::exact;
use crate::heimdall::objects::{self, gc_head, gc_head_unchecked, part};
use crate::object::{SIZEOF_PYOBJECT_HEAD, TraverseFn, dict_member_offset};
use crate::types::PyTypeFlags;
use crate::{AsObject, Context, Py, PyObject, PyObjectRef, VirtualMachine};

/// No instance has room for this one.
pub(crate) const NO_SLOT: u8 = u8::MAX;
const MAX_KEYS: usize = 48;
/// The first instance has room for this many names, and each later one for one less beyond those that are known.
const FIRST_GUESS: u8 = 24;

/// The names that a class's instances have had.
#[derive(Default)]
pub struct SharedKeys {
    names: RefCell<Vec<&'static PyStrInterned>>,
    instances: Cell<u8>,
}

// SAFETY: only the holder of the GIL touches it. A class that interpreters share has no keys, and only reads that.
unsafe impl Sync for SharedKeys {}

impl SharedKeys {
    fn names(&self) -> &[&'static PyStrInterned] {
        // SAFETY: no caller adds a name while it has these.
        unsafe { &*self.names.as_ptr() }
    }

    pub(super) fn slot_of(&self, name: &PyStrInterned) -> Option<u8> {
        self.names().iter().position(|known| std::ptr::eq(*known, name)).map(|slot| slot as u8)
    }
}

fn keys(class: &PyType) -> Option<&SharedKeys> {
    class.heaptype_ext.as_ref().map(|it| &it.shared_keys)
}

/// The bytes after the header.
#[inline(always)]
pub(crate) fn bytes(capacity: u8) -> usize {
    usize::from(capacity) * size_of::<usize>() + usize::from(capacity).next_multiple_of(size_of::<usize>())
}

/// Gives the class back if its instances cannot keep their attributes inline.
#[inline]
pub(crate) fn new_instance(class: PyTypeRef) -> Result<PyObjectRef, PyTypeRef> {
    let is_fit = class.slots.flags.has_feature(PyTypeFlags::HAS_DICT) && !class.as_object().is_immortal();
    let Some(keys) = keys(&class).filter(|_| is_fit) else { return Err(class) };
    let spare = FIRST_GUESS - keys.instances.get();
    keys.instances.set(FIRST_GUESS - spare.saturating_sub(1));
    let capacity = (keys.names().len() + usize::from(spare)).clamp(1, MAX_KEYS);
    Ok(objects::new_instance(class, capacity as u8))
}

#[inline(always)]
fn cell(object: &PyObject, slot: u8) -> *mut Option<PyObjectRef> {
    part(object, (SIZEOF_PYOBJECT_HEAD + usize::from(slot) * size_of::<usize>()).cast_signed())
}

#[inline(always)]
fn order(object: &PyObject, capacity: u8) -> *mut u8 {
    cell(object, capacity).cast()
}

/// An object whose class gives it a `__dict__`.
#[derive(Clone, Copy)]
pub(crate) struct Instance<'a>(&'a PyObject);

impl<'a> Instance<'a> {
    #[inline(always)]
    pub fn of(object: &'a PyObject) -> Option<Self> {
        object.class().slots.flags.has_feature(PyTypeFlags::HAS_DICT).then_some(Self(object))
    }

    /// # Safety
    /// The object's class gives it a `__dict__`.
    #[inline(always)]
    pub unsafe fn assume(object: &'a PyObject) -> Self {
        Self(object)
    }

    #[inline(always)]
    fn head(self) -> &'a objects::GcHead {
        // SAFETY: a class that gives a dict gives a head.
        unsafe { gc_head_unchecked(self.0) }
    }

    /// The dict, if it has one yet.
    #[inline(always)]
    pub fn dict(self) -> Option<&'a PyDictRef> {
        // SAFETY: the cell is there, and holds a dict or nothing.
        unsafe { &*part::<Option<PyDictRef>>(self.0, dict_member_offset()) }.as_ref()
    }

    #[inline(always)]
    pub fn is_inline(self) -> bool {
        self.head().capacity > 0 && self.dict().is_none()
    }

    #[inline(always)]
    pub fn get(self, slot: u8) -> Option<&'a PyObject> {
        // SAFETY: the slot is within the block.
        (slot < self.head().capacity).then(|| unsafe { &*cell(self.0, slot) }.as_deref())?
    }

    #[inline(always)]
    pub fn has_room(self, slot: u8) -> bool {
        slot < self.head().capacity && self.dict().is_none()
    }

    /// Gives the old value.
    ///
    /// # Safety
    /// It [has room](Self::has_room) for the slot, which is one of its class's.
    #[inline(always)]
    pub unsafe fn set(self, slot: u8, value: PyObjectRef) -> Option<PyObjectRef> {
        let head = self.head();
        // SAFETY: the slot is within the block, and the order has a place for each slot.
        unsafe {
            let old = cell(self.0, slot).replace(Some(value));
            if old.is_none() {
                order(self.0, head.capacity).add(head.count.get().into()).write(slot);
                head.count.update(|count| count + 1);
            }
            old
        }
    }

    fn remove(self, slot: u8) -> Option<PyObjectRef> {
        self.get(slot)?;
        let head = self.head();
        // SAFETY: the slot is set, so it is in the order.
        unsafe {
            let order = std::slice::from_raw_parts_mut(order(self.0, head.capacity), head.count.get().into());
            let place = order.iter().position(|&other| other == slot)?;
            order[place..].rotate_left(1);
            head.count.update(|count| count - 1);
            cell(self.0, slot).replace(None)
        }
    }

    /// Moves the values to a dict, for good.
    #[inline]
    pub fn materialize(self) {
        #[cold]
        fn make_dict(instance: Instance<'_>) {
            let (object, dict) = (instance.0, Context::genesis().new_dict());
            let names = keys(object.class()).map_or(&[][..], SharedKeys::names);
            dict.entries.reserve_for_empty(instance.head().count.get().into());
            drain(object, |slot, value| {
                let name = names[usize::from(slot)];
                dict.entries.push(name.cached_hash(), name.to_object(), value);
            });
            // SAFETY: the cell is there, and is empty.
            unsafe { part::<Option<PyDictRef>>(object, dict_member_offset()).write(Some(dict)) };
        }
        if self.is_inline() {
            make_dict(self);
        }
    }
}

/// Takes every value, in the order in which they were set. No code that `take` runs may reach the object.
#[inline(always)]
pub(crate) fn drain(object: &PyObject, mut take: impl FnMut(u8, PyObjectRef)) {
    let Some(head) = gc_head(object) else { return };
    for place in 0..head.count.replace(0) {
        // SAFETY: the order has this many slots, which are within the block.
        let slot = unsafe { order(object, head.capacity).add(place.into()).read() };
        // SAFETY: as above.
        if let Some(value) = unsafe { cell(object, slot).replace(None) } {
            take(slot, value);
        }
    }
}

#[inline]
pub(crate) fn traverse(object: &PyObject, visit: &mut TraverseFn<'_>) {
    let slots = 0..gc_head(object).map_or(0, |head| head.capacity);
    slots.filter_map(|slot| Instance(object).get(slot)).for_each(visit);
}

/// The value of an instance that has no dict. The name is the interned one, if there is such a string.
#[inline]
pub(crate) fn get(object: &PyObject, name: Option<&'static PyStrInterned>, vm: &VirtualMachine) -> Option<PyObjectRef> {
    let instance = Instance::of(object).filter(|it| it.head().count.get() > 0)?;
    instance.get(vm.state.local.attributes.find(object.class(), name?).slot).map(PyObject::to_owned)
}

/// The slot for a name, which the class learns now if it is new.
fn learn(class: &Py<PyType>, name: &'static PyStrInterned, vm: &VirtualMachine) -> u8 {
    let found = vm.state.local.attributes.find(class, name);
    let Some(keys) = keys(class).filter(|keys| found.slot == NO_SLOT && keys.names().len() < MAX_KEYS) else {
        return found.slot;
    };
    keys.names.borrow_mut().push(name);
    vm.state.local.attributes.forget(found.version, name);
    // Hot code takes it that no instance hides this attribute of the class.
    if found.value().is_some() {
        class.modified();
    }
    keys.names().len() as u8 - 1
}

/// Sets or deletes an attribute. It gives the value back if that takes a dict, or if there is nothing to delete.
pub(crate) fn assign(
    object: &PyObject,
    name: &Py<PyStr>,
    value: Option<PyObjectRef>,
    vm: &VirtualMachine,
) -> Result<(), Option<PyObjectRef>> {
    let instance = Instance::of(object).filter(|it| it.is_inline() && exact::<PyStr>(name.as_object()).is_some());
    let (Some(instance), Some(name)) = (instance, instance.and_then(|_| vm.ctx.interned_str(name))) else {
        return Err(value);
    };
    let Some(value) = value else {
        return instance.remove(vm.state.local.attributes.find(object.class(), name).slot).map(drop).ok_or(None);
    };
    let slot = learn(object.class(), name, vm);
    if !instance.has_room(slot) {
        return Err(Some(value));
    }
    // SAFETY: that was just checked.
    drop(unsafe { instance.set(slot, value) });
    Ok(())
}
