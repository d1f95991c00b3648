//! A repair: once RustPython has specialised an assignment, it skips a descriptor that has `__set__` but no `__get__`.
//!
//! It does not specialise for a class with a `__setattr__` of its own, so such a descriptor's class is given one.

use rustpython_vm::builtins::{PyStr, PyType};
use rustpython_vm::function::{FuncArgs, PySetterValue};
use rustpython_vm::types::PyTypeFlags;
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyResult, VirtualMachine};

pub(super) fn repair(vm: &VirtualMachine) -> PyResult<()> {
    let original = vm.builtins.get_attr("__build_class__", vm)?;
    let build = move |args: FuncArgs, vm: &VirtualMachine| -> PyResult {
        let built = original.call(args, vm)?;
        if let Some(class) = built.downcast_ref::<PyType>().filter(|class| needs_repair(class, vm)) {
            class.slots.setattro.store(Some(set_attribute));
        }
        Ok(built)
    };
    vm.builtins.set_attr("__build_class__", vm.new_function("__build_class__", build), vm)
}

fn needs_repair(class: &Py<PyType>, vm: &VirtualMachine) -> bool {
    let address = |class: &Py<PyType>| class.slots.setattro.load().map(|slot| slot as usize);
    let only_sets = |(_, value): &(PyObjectRef, PyObjectRef)| {
        let slots = &value.class().slots;
        slots.descr_set.load().is_some() && slots.descr_get.load().is_none()
    };
    let has_one = |base: &Py<PyType>| {
        base.slots.flags.has_feature(PyTypeFlags::HEAPTYPE) && base.attributes.entries().iter().any(only_sets)
    };
    address(class) == address(vm.ctx.types.object_type) && class.mro.read().iter().any(|base| has_one(base))
}

fn set_attribute(object: &PyObject, name: &Py<PyStr>, value: PySetterValue, vm: &VirtualMachine) -> PyResult<()> {
    // The optimiser would merge it with RustPython's own, and the two are told apart by their addresses.
    std::hint::black_box(object).generic_setattr(name, value, vm)
}
