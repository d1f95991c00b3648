//! Making and freeing objects.

use std::alloc::{self, Layout};
use std::cell::{Cell, RefCell};
use std::ptr::{self, NonNull};

use super::{GcHead, HAS_GC_HEAD, Header, IS_EXTENDED, VTableRef, gc_head_unchecked, header, part};
use crate::builtins::{PyBaseObject, PyDictRef, PyType, PyTypeRef};
use crate::common::refcount::RefCount;
use crate::heimdall::attributes::inline;
use crate::heimdall::gc::heap;
use crate::object::traverse_object::PyObjVTable;
use crate::object::{PyObjectPayload, dict_member_offset, slot_member_offset};
use crate::types::PyTypeFlags;
use crate::{AsObject, Py, PyObject, PyObjectRef, PyPayload, PyRef};

const WORD: usize = size_of::<usize>();
const WEAK_LIST: usize = 2 * WORD;
/// An object this deep in a chain that is being freed waits, so that a long chain does not overflow the stack.
const MAX_NESTING: u32 = 50;

type Doomed = (NonNull<PyObject>, &'static Shape);

thread_local! {
    /// Twice the depth of this thread's freeing, and one more if an object waits.
    static NESTING: Cell<u32> = const { Cell::new(0) };
    /// It is never dropped, since objects are still freed while a thread ends. It has no buffer between uses.
    static WAITING: RefCell<std::mem::ManuallyDrop<Vec<Doomed>>> =
        const { RefCell::new(std::mem::ManuallyDrop::new(Vec::new())) };
}

/// What making and freeing need to know of a payload's type, so that their code exists once.
pub(crate) struct Shape {
    layout: Layout,
    holds_references: bool,
    /// Its maker tracks it later.
    starts_untracked: bool,
    drop_payload: unsafe fn(*mut PyObject),
}

impl Shape {
    pub const fn of<T: PyPayload>() -> &'static Self {
        unsafe fn drop_payload<T>(object: *mut PyObject) {
            // SAFETY: the object has this payload, which is dropped once.
            unsafe { (&raw mut (*object.cast::<Py<T>>()).payload).drop_in_place() }
        }
        const {
            &Self {
                layout: Layout::new::<Py<T>>(),
                holds_references: T::HAS_TRAVERSE || T::NEW_REF_UNTRACKED,
                starts_untracked: T::NEW_REF_UNTRACKED,
                drop_payload: drop_payload::<T>,
            }
        }
    }

    /// The whole block, for this many bytes before the header and after the payload, and the header's place in it.
    #[inline(always)]
    fn block(&self, before: usize, after: usize) -> (Layout, usize) {
        let start = (before + self.layout.align() - 1) & !(self.layout.align() - 1);
        // SAFETY: the alignment is a layout's, and the sizes are small.
        (unsafe { Layout::from_size_align_unchecked(start + self.layout.size() + after, self.layout.align()) }, start)
    }
}

/// The bytes that a class needs before an object's [`GcHead`].
#[inline(always)]
fn extension(class: &PyType) -> usize {
    let (flags, slots) = (&class.slots.flags, class.slots.member_count);
    let has_dict_cell = flags.has_feature(PyTypeFlags::HAS_DICT) || slots > 0;
    (slots + usize::from(has_dict_cell)) * WORD + usize::from(flags.has_feature(PyTypeFlags::HAS_WEAKREF)) * WEAK_LIST
}

/// For a few words, a loop is quicker than the call that the compiler would make of it.
#[inline(always)]
unsafe fn clear_words(start: *mut u8, bytes: usize) {
    // SAFETY: our caller owns them.
    (0..bytes / WORD).for_each(|index| unsafe { start.cast::<usize>().add(index).write_volatile(0) });
}

/// A block with a header, and zeros before that and after the payload.
#[inline(always)]
fn place(shape: &Shape, table: VTableRef, class: *const PyObject, before: usize, after: usize) -> NonNull<PyObject> {
    let (layout, start) = shape.block(before, after);
    // SAFETY: the layout has a size, and every write is inside it.
    unsafe {
        let block = NonNull::new(alloc::alloc(layout)).unwrap_or_else(|| alloc::handle_alloc_error(layout));
        block.expose_provenance();
        let object = block.add(start);
        clear_words(block.as_ptr(), start);
        clear_words(object.as_ptr().add(shape.layout.size()), after);
        object.cast::<Header>().write(Header { count: RefCount::new(), table, class });
        object.cast()
    }
}

/// An object whose payload the caller writes at once.
#[inline(never)]
pub(crate) fn allocate(
    shape: &Shape,
    table: &'static PyObjVTable,
    class: PyTypeRef,
    dict: Option<PyDictRef>,
) -> NonNull<PyObject> {
    let (extension, is_heap_type) = (extension(&class), class.heaptype_ext.is_some());
    let dict = dict.filter(|_| class.slots.flags.has_feature(PyTypeFlags::HAS_DICT));
    let class = PyObjectRef::from(class).into_raw().as_ptr();
    if extension == 0 && !shape.holds_references && !is_heap_type {
        return place(shape, VTableRef::new(table, 0), class, 0, 0);
    }
    let flags = if extension == 0 { HAS_GC_HEAD } else { HAS_GC_HEAD | IS_EXTENDED };
    let object = place(shape, VTableRef::new(table, flags), class, extension + size_of::<GcHead>(), 0);
    // SAFETY: the object is new, and has a cell for a dict if it got one. Tracking does not look at the payload.
    unsafe {
        if dict.is_some() {
            part::<Option<PyDictRef>>(object.as_ref(), dict_member_offset()).write(dict);
        }
        if !shape.starts_untracked {
            heap::track(object.as_ref());
        }
    }
    object
}

/// An object that holds no references, of a built-in class that gives it no attributes.
#[inline(always)]
pub(crate) fn new_atom<T: PyObjectPayload>(payload: T, class: &'static Py<PyType>) -> PyRef<T> {
    let object = place(Shape::of::<T>(), VTableRef::new(PyObjVTable::of::<T>(), 0), class.as_object(), 0, 0).cast();
    // SAFETY: the block has this payload's layout. A built-in class is immortal, so it needs no count.
    unsafe {
        let object: *mut Py<T> = object.as_ptr();
        (&raw mut (*object).payload).write(payload);
        PyRef::from_raw(object)
    }
}

/// An object of a class that has no native base but `object`, and keeps this many attributes inline.
#[inline]
pub(crate) fn new_instance(class: PyTypeRef, capacity: u8) -> PyObjectRef {
    let table = VTableRef::new(PyObjVTable::of::<PyBaseObject>(), HAS_GC_HEAD | IS_EXTENDED);
    let before = extension(&class) + size_of::<GcHead>();
    let class = PyObjectRef::from(class).into_raw().as_ptr();
    let object = place(Shape::of::<PyBaseObject>(), table, class, before, inline::bytes(capacity));
    // SAFETY: the object is new and has a head, and its payload is empty.
    unsafe {
        (*part::<GcHead>(object.as_ref(), -size_of::<GcHead>().cast_signed())).capacity = capacity;
        heap::track(object.as_ref());
        PyObjectRef::from_raw(object)
    }
}

/// For the first objects, whose classes do not exist yet. The caller writes the class and the payload.
pub(crate) fn allocate_at_boot<T: PyObjectPayload>(is_class: bool) -> *mut Py<T> {
    let (flags, extension) = if is_class { (HAS_GC_HEAD | IS_EXTENDED, WORD + WEAK_LIST) } else { (HAS_GC_HEAD, 0) };
    let table = VTableRef::new(PyObjVTable::of::<T>(), flags);
    place(Shape::of::<T>(), table, ptr::null(), extension + size_of::<GcHead>(), 0).as_ptr().cast()
}

/// # Safety
/// The object has this payload, and no references.
#[inline(always)]
pub(crate) unsafe fn free<T: PyPayload>(object: *mut PyObject) {
    // SAFETY: with no head it has nothing but its payload, and a class that is immortal.
    unsafe {
        if T::HAS_TRAVERSE || header(&*object).table.has(HAS_GC_HEAD) || (*object).class().slots.del.load().is_some() {
            return finalize_and_free(NonNull::new_unchecked(object), Shape::of::<T>());
        }
        (&raw mut (*object.cast::<Py<T>>()).payload).drop_in_place();
        alloc::dealloc(object.cast(), Layout::new::<Py<T>>());
    }
}

#[inline(never)]
unsafe fn finalize_and_free(pointer: NonNull<PyObject>, shape: &'static Shape) {
    // SAFETY: it is allocated until `destroy`.
    let object = unsafe { pointer.as_ref() };
    if object.drop_slow_inner().is_err() {
        return;
    }
    header(object).count.mark_dying();
    heap::untrack(object);
    let nesting = NESTING.get();
    if nesting >= 2 * MAX_NESTING {
        WAITING.with_borrow_mut(|waiting| waiting.push((pointer, shape)));
        return NESTING.set(nesting | 1);
    }
    NESTING.set(nesting + 2);
    // SAFETY: nothing refers to it.
    unsafe { destroy(pointer, shape) };
    NESTING.set(NESTING.get() - 2);
    if NESTING.get() == 1 {
        free_what_waits();
    }
}

#[cold]
fn free_what_waits() {
    NESTING.set(2);
    while let Some((object, shape)) = WAITING.with_borrow_mut(|waiting| waiting.pop()) {
        // SAFETY: it was finalised and put there in place of being destroyed.
        unsafe { destroy(object, shape) };
    }
    WAITING.with_borrow_mut(|waiting| waiting.shrink_to_fit());
    NESTING.set(0);
}

#[inline(always)]
unsafe fn destroy(pointer: NonNull<PyObject>, shape: &Shape) {
    // SAFETY: the flags and the class say which parts the object has, and each is dropped once.
    unsafe {
        let object = pointer.as_ref();
        let Header { table, class, .. } = header(object);
        let (mut before, mut after) = (if table.has(HAS_GC_HEAD) { size_of::<GcHead>() } else { 0 }, 0);
        if table.has(IS_EXTENDED) {
            let class = object.class();
            (before, after) = (before + extension(class), inline::bytes(gc_head_unchecked(object).capacity));
            for index in 0..class.slots.member_count {
                drop(part::<Option<PyObjectRef>>(object, slot_member_offset(index)).replace(None));
            }
            inline::drain(object, |_, value| drop(value));
            if class.slots.flags.has_feature(PyTypeFlags::HAS_DICT) {
                drop(part::<Option<PyObjectRef>>(object, dict_member_offset()).replace(None));
            }
        }
        let class = PyObjectRef::from_raw(NonNull::new_unchecked(class.cast_mut()));
        (shape.drop_payload)(pointer.as_ptr());
        let (layout, start) = shape.block(before, after);
        alloc::dealloc(part(object, -start.cast_signed()), layout);
        drop(class);
    }
}
