//! How an object lies in memory.
//!
//! ```text
//! [weak references] [slots] [dict] [GcHead] Header Payload [inline values, and their order]
//! ```
//!
//! The parts in brackets are there only if the object needs them. A number or a string has none.

mod allocation;
pub(crate) mod known;
pub(crate) mod relations;

use std::cell::Cell;
use std::ops::Deref;
use std::ptr;
use std::sync::atomic::Ordering::{self, Relaxed};
use std::sync::atomic::{AtomicI32, AtomicPtr};

pub(crate) use self::allocation::{Shape, allocate, allocate_at_boot, free, new_atom, new_instance};
use crate::PyObject;
use crate::common::refcount::RefCount;
use crate::object::traverse_object::PyObjVTable;

/// It has a [`GcHead`].
const HAS_GC_HEAD: i32 = 1;
/// It has more than that before its header.
const IS_EXTENDED: i32 = 2;
/// Its `__del__` has been called.
const IS_FINALIZED: i32 = 4;
const FLAGS: i32 = 7;

/// It holds an address, so that the linker puts it near the tables.
static ORIGIN: &u8 = &0;

/// A payload's table of functions, as its distance from [`ORIGIN`], with flags in the bits that alignment leaves free.
#[repr(transparent)]
pub(crate) struct VTableRef(AtomicI32);

impl VTableRef {
    #[inline(always)]
    fn new(table: &'static PyObjVTable, flags: i32) -> Self {
        let distance = ptr::from_ref(table).expose_provenance().wrapping_sub((&raw const ORIGIN).addr()).cast_signed();
        Self(AtomicI32::new(i32::try_from(distance).expect("native classes lie in one executable") | flags))
    }

    #[inline(always)]
    fn has(&self, flag: i32) -> bool {
        self.0.load(Relaxed) & flag != 0
    }

    pub(crate) fn is_finalized(&self) -> bool {
        self.has(IS_FINALIZED)
    }

    pub(crate) fn set_finalized(&self) {
        self.0.store(self.0.load(Relaxed) | IS_FINALIZED, Relaxed);
    }
}

impl Deref for VTableRef {
    type Target = PyObjVTable;

    #[inline(always)]
    fn deref(&self) -> &PyObjVTable {
        let address = (&raw const ORIGIN).addr().wrapping_add_signed((self.0.load(Relaxed) & !FLAGS) as isize);
        // SAFETY: `new` took the distance from a static table.
        unsafe { &*ptr::with_exposed_provenance(address) }
    }
}

/// The fields with which every `Py<T>` starts.
#[repr(C)]
struct Header {
    count: RefCount,
    table: VTableRef,
    class: *const PyObject,
}

const _: () = assert!(size_of::<Header>() == crate::object::SIZEOF_PYOBJECT_HEAD);

/// The word before the header of an object that can be in a cycle. All zeros is an object that is not tracked.
#[repr(C, align(8))]
pub(crate) struct GcHead {
    /// Its place in its heap.
    pub index: Cell<u32>,
    /// The number of that heap.
    pub heap: Cell<u16>,
    /// How many inline values it has room for.
    pub capacity: u8,
    /// How many of them are set.
    pub count: Cell<u8>,
}

#[inline(always)]
fn header(object: &PyObject) -> &Header {
    // SAFETY: the two have the same layout.
    unsafe { &*ptr::from_ref(object).cast() }
}

/// What lies this many bytes from the start of an object's header.
#[inline(always)]
pub(crate) fn part<T>(object: &PyObject, offset: isize) -> *mut T {
    ptr::with_exposed_provenance_mut(ptr::from_ref(object).addr().wrapping_add_signed(offset))
}

#[inline(always)]
pub(crate) fn gc_head(object: &PyObject) -> Option<&GcHead> {
    // SAFETY: the flag says that it is there.
    header(object).table.has(HAS_GC_HEAD).then(|| unsafe { gc_head_unchecked(object) })
}

/// # Safety
/// The object has one, as each has whose class is a heap type or gives it a `__dict__`.
#[inline(always)]
pub(crate) unsafe fn gc_head_unchecked(object: &PyObject) -> &GcHead {
    // SAFETY: our caller says that it is there.
    unsafe { &*part(object, -size_of::<GcHead>().cast_signed()) }
}

/// A swap for a cell that only the holder of the GIL touches.
#[inline(always)]
pub(crate) fn exchange(cell: &AtomicPtr<u8>, new: *mut u8, _: Ordering) -> *mut u8 {
    let old = cell.load(Relaxed);
    cell.store(new, Relaxed);
    old
}
