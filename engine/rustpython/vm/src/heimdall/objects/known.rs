//! The built-in objects that hot code compares with, and the quickest ways to read and make numbers.

use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

use malachite_bigint::BigInt;
use malachite_nz::integer::Integer;

use super::new_atom;
use crate::builtins::descriptor::PyMethodDescriptor;
use crate::builtins::dict::PyDictItemIterator;
use crate::builtins::function::{PyBoundMethod, PyCell, PyFunction};
use crate::builtins::list::PyListIterator;
use crate::builtins::range::PyRangeIterator;
use crate::builtins::tuple::PyTupleIterator;
use crate::builtins::{
    PyBytes, PyClassMethod, PyCoroutine, PyDict, PyEnumerate, PyFloat, PyGenerator, PyInt, PyIntRef, PyList, PyModule,
    PyProperty, PySet, PyStaticMethod, PyStr, PyTuple, PyType, PyZip,
};
use crate::{AsObject, Context, Py, PyObject, PyObjectRef, PyPayload};

const SMALLEST_CACHED: i64 = -5;
const CACHED: u64 = 262;

/// A class whose address is at hand, without the context.
pub(crate) trait Known: PyPayload {
    fn exact_class() -> &'static Py<PyType>;
}

static CACHED_INTS: AtomicPtr<PyIntRef> = AtomicPtr::new(ptr::null_mut());
static CONSTANTS: [AtomicPtr<PyObject>; 3] = [const { AtomicPtr::new(ptr::null_mut()) }; 3];

macro_rules! known {
    ($($class:ident),+) => {
        #[allow(clippy::enum_variant_names, reason = "each is named after its class")]
        enum Place { $($class),+ }

        static CLASSES: [AtomicPtr<Py<PyType>>; [$(Place::$class),+].len()] = [const { AtomicPtr::new(ptr::null_mut()) }; _];

        $(impl Known for $class {
            #[inline(always)]
            fn exact_class() -> &'static Py<PyType> {
                // SAFETY: `remember` stored an immortal class before any interpreter existed.
                unsafe { &*CLASSES[Place::$class as usize].load(Relaxed) }
            }
        })+

        fn remember_classes(context: &Context) {
            $(CLASSES[Place::$class as usize].store(ptr::from_ref($class::class(context)).cast_mut(), Relaxed);)+
        }
    };
}

type PyNativeFunction = crate::builtins::builtin_func::PyNativeFunction;

known! {
    PyInt, PyFloat, PyStr, PyTuple, PyList, PyDict, PySet, PyFunction, PyBoundMethod, PyMethodDescriptor,
    PyNativeFunction, PyCell, PyRangeIterator, PyListIterator, PyTupleIterator, PyGenerator, PyCoroutine, PyModule,
    PyProperty, PyType, PyBytes, PyEnumerate, PyZip, PyDictItemIterator, PyClassMethod, PyStaticMethod
}

/// Called once, when the context has been made.
pub(crate) fn remember(context: &'static Context) {
    remember_classes(context);
    assert_eq!(context.int_cache_pool.len() as u64, CACHED);
    CACHED_INTS.store(context.int_cache_pool.as_ptr().cast_mut(), Relaxed);
    let constants = [context.false_value.as_object(), context.true_value.as_object(), context.none.as_object()];
    CONSTANTS.iter().zip(constants).for_each(|(place, it)| place.store(ptr::from_ref(it).cast_mut(), Relaxed));
}

#[inline(always)]
pub(crate) fn boolean(value: bool) -> &'static PyObject {
    // SAFETY: `remember` stored an immortal object before any interpreter existed.
    unsafe { &*CONSTANTS[usize::from(value)].load(Relaxed) }
}

#[inline(always)]
pub(crate) fn none() -> &'static PyObject {
    // SAFETY: as above.
    unsafe { &*CONSTANTS[2].load(Relaxed) }
}

/// A reference to one of the objects above, which need no count.
#[inline(always)]
pub(crate) fn immortal(object: &'static PyObject) -> PyObjectRef {
    // SAFETY: dropping it changes nothing.
    unsafe { PyObjectRef::from_raw(object.into()) }
}

/// The object, if it is of this very class.
#[inline(always)]
pub(crate) fn exact<T: Known>(object: &PyObject) -> Option<&Py<T>> {
    // SAFETY: each of these classes has one payload.
    ptr::eq(object.class(), T::exact_class()).then(|| unsafe { &*ptr::from_ref(object).cast() })
}

#[inline(always)]
fn integer(number: &BigInt) -> &Integer {
    // SAFETY: `BigInt` is a transparent wrapper.
    unsafe { &*ptr::from_ref(number).cast() }
}

#[inline(always)]
pub(crate) fn to_i64(number: &BigInt) -> Option<i64> {
    let number = integer(number);
    let magnitude = u64::try_from(number.unsigned_abs_ref()).ok()?;
    // Unlike `>=`, this comparison is inlined, and leaves only a test of the sign.
    if *number == *std::mem::ManuallyDrop::new(Integer::const_from_unsigned(magnitude)) {
        i64::try_from(magnitude).ok()
    } else {
        0i64.checked_sub_unsigned(magnitude)
    }
}

/// The value of an exact `int` that fits in a word.
#[inline(always)]
pub(crate) fn small_int(object: &PyObject) -> Option<i64> {
    to_i64(exact::<PyInt>(object)?.payload.as_bigint())
}

#[inline(always)]
pub(crate) fn float(object: &PyObject) -> Option<f64> {
    Some(exact::<PyFloat>(object)?.payload.to_f64())
}

#[inline(always)]
fn int_payload(value: i64) -> PyInt {
    BigInt::from(Integer::const_from_signed(value)).into()
}

#[inline(always)]
pub(crate) fn is_cached(value: i64) -> bool {
    value.wrapping_sub(SMALLEST_CACHED).cast_unsigned() < CACHED
}

#[inline(always)]
pub(crate) fn cached_int(value: i64) -> Option<PyObjectRef> {
    // SAFETY: the pool has each of those values, and they are immortal.
    is_cached(value).then(|| unsafe { CACHED_INTS.load(Relaxed).add((value - SMALLEST_CACHED) as usize).read().into() })
}

#[inline(always)]
pub(crate) fn new_int(value: i64) -> PyObjectRef {
    #[inline(never)]
    fn allocate(value: i64) -> PyObjectRef {
        new_atom(int_payload(value), PyInt::exact_class()).into()
    }
    cached_int(value).unwrap_or_else(|| allocate(value))
}

#[inline(never)]
pub(crate) fn new_float(value: f64) -> PyObjectRef {
    new_atom(PyFloat::from(value), PyFloat::exact_class()).into()
}

/// Gives an `int` another value, if it has one reference and a small value. Says whether it did.
///
/// # Safety
/// The caller owns that reference, and has borrowed nothing from the object.
#[inline(always)]
pub(crate) unsafe fn overwrite_int(object: &PyObject, value: i64) -> bool {
    let is_small = |int: &Py<PyInt>| u64::try_from(integer(int.payload.as_bigint()).unsigned_abs_ref()).is_ok();
    let is_free = object.strong_count() == 1 && exact(object).is_some_and(is_small);
    if is_free {
        // SAFETY: nobody else can see it, and the old value owns no memory.
        unsafe { super::part::<PyInt>(object, size_of::<super::Header>().cast_signed()).write(int_payload(value)) };
    }
    is_free
}

/// # Safety
/// As for [`overwrite_int`].
#[inline(always)]
pub(crate) unsafe fn overwrite_float(object: &PyObject, value: f64) -> bool {
    let is_free = object.strong_count() == 1 && exact::<PyFloat>(object).is_some();
    if is_free {
        // SAFETY: nobody else can see it.
        unsafe { super::part::<PyFloat>(object, size_of::<super::Header>().cast_signed()).write(value.into()) };
    }
    is_free
}
