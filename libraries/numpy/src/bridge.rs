//! What the binding of another library needs, to take arrays and to give them.

use heimdall_arrays::Array;
use rustpython_vm::{PyObject, PyResult, VirtualMachine};

use crate::array::NdArray;
pub use crate::host::OrRaise;
use crate::registry::Registry;

/// Another view of the elements of an `ndarray`, or `None` for any other object.
pub fn array_of(object: &PyObject) -> Option<Array> {
    object.downcast_ref::<NdArray>().map(|array| array.get())
}

/// The array as an `ndarray`. It fails unless `numpy` has been imported.
pub fn to_python(array: Array, vm: &VirtualMachine) -> PyResult {
    Registry::of(vm)?.array(array, vm)
}
