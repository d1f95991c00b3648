//! `_heimdall_copy`: the walk of `copy.deepcopy`. It obeys that module's tables, which programs do add to.

pub(crate) use module::module_def;
use rustpython_vm::builtins::{PyDict, PyDictRef, PyList, PyListRef, PySet, PyStr, PyStrInterned, PyTuple, PyType};
use rustpython_vm::protocol::PyIterReturn;
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyRef, PyResult, VirtualMachine, identifier};

use crate::interned;

#[pymodule(name = "_heimdall_copy")]
mod module {
    use rustpython_vm::builtins::PyDictRef;
    use rustpython_vm::{PyObjectRef, PyResult, VirtualMachine};

    /// `namespace` is that of `copy`.
    #[pyfunction]
    fn deep_copy(
        original: PyObjectRef,
        memo: Option<PyObjectRef>,
        namespace: PyDictRef,
        vm: &VirtualMachine,
    ) -> PyResult {
        super::Copier::new(memo, namespace, vm)?.copy(&original)
    }
}

struct Copier<'a> {
    /// From the address of each original to its copy. `__deepcopy__` methods read and write it too.
    memo: PyObjectRef,
    /// The memo's list that keeps the originals alive, so that no address comes twice.
    originals: Option<PyObjectRef>,
    namespace: PyDictRef,
    atomic_types: PyObjectRef,
    copiers: PyDictRef,
    /// The module's own functions for a list, a tuple, a dict and a reduced object. The walk does their work itself.
    stock: PyRef<PyTuple>,
    vm: &'a VirtualMachine,
}

fn each(iterable: &PyObject, vm: &VirtualMachine, mut action: impl FnMut(PyObjectRef) -> PyResult<()>) -> PyResult<()> {
    let iterator = iterable.get_iter(vm)?;
    while let PyIterReturn::Return(item) = iterator.next(vm)? {
        action(item)?;
    }
    Ok(())
}

fn pair(object: &PyObject, vm: &VirtualMachine) -> PyResult<[PyObjectRef; 2]> {
    let items: Vec<PyObjectRef> = object.try_to_value(vm)?;
    items
        .try_into()
        .map_err(|items: Vec<_>| vm.new_value_error(format!("expected 2 values to unpack, got {}", items.len())))
}

impl<'a> Copier<'a> {
    fn new(memo: Option<PyObjectRef>, namespace: PyDictRef, vm: &'a VirtualMachine) -> PyResult<Self> {
        Ok(Self {
            memo: memo.unwrap_or_else(|| vm.ctx.new_dict().into()),
            originals: None,
            atomic_types: namespace.get_item(interned!(vm, "_atomic_types"), vm)?,
            copiers: namespace.get_item(interned!(vm, "_deepcopy_dispatch"), vm)?.try_into_value(vm)?,
            stock: namespace.get_item(interned!(vm, "_stock_copiers"), vm)?.try_into_value(vm)?,
            namespace,
            vm,
        })
    }

    fn is_stock(&self, place: usize, function: &PyObject) -> bool {
        self.stock.as_slice().get(place).is_some_and(|stock| stock.is(function))
    }

    fn is_atomic(&self, class: &Py<PyType>) -> PyResult<bool> {
        let (vm, types) = (self.vm, &self.vm.ctx.types);
        if [types.str_type, types.int_type, types.float_type, types.none_type].iter().any(|it| class.is(*it)) {
            return Ok(true);
        }
        match self.atomic_types.downcast_ref_if_exact::<PySet>(vm) {
            Some(set) => set.contains(class.as_object(), vm),
            None => vm.call_method(&self.atomic_types, "__contains__", (class.to_owned(),))?.is_true(vm),
        }
    }

    fn recall(&self, address: &PyObject) -> PyResult<Option<PyObjectRef>> {
        let vm = self.vm;
        if let Some(memo) = self.memo.downcast_ref_if_exact::<PyDict>(vm) {
            return memo.inner_getitem_opt(address, vm);
        }
        let found = vm.call_method(&self.memo, "get", (address.to_owned(), self.stock.clone()))?;
        Ok(Some(found).filter(|found| !found.is(&self.stock)))
    }

    fn remember(&self, address: &PyObject, copy: &PyObject) -> PyResult<()> {
        self.memo.set_item(address, copy.to_owned(), self.vm)
    }

    fn keep_alive(&mut self, original: &PyObject) -> PyResult<()> {
        let vm = self.vm;
        let originals = match &self.originals {
            Some(originals) => originals,
            None => {
                let address = vm.new_pyobj(self.memo.get_id());
                let originals = self.recall(&address)?.unwrap_or_else(|| vm.ctx.new_list(Vec::new()).into());
                self.remember(&address, &originals)?;
                self.originals.insert(originals)
            }
        };
        match originals.downcast_ref::<PyList>() {
            Some(list) => list.borrow_vec_mut().push(original.to_owned()),
            None => drop(vm.call_method(originals, "append", (original.to_owned(),))?),
        }
        Ok(())
    }

    fn copy(&mut self, original: &PyObject) -> PyResult {
        let vm = self.vm;
        if self.is_atomic(original.class())? {
            return Ok(original.to_owned());
        }
        let address = vm.new_pyobj(original.get_id());
        if let Some(known) = self.recall(&address)? {
            return Ok(known);
        }
        vm.check_signals()?;
        let copy = vm.with_recursion("while copying an object", || self.copy_anew(original, &address))?;
        if !copy.is(original) {
            self.remember(&address, &copy)?;
            self.keep_alive(original)?;
        }
        Ok(copy)
    }

    fn copy_anew(&mut self, original: &PyObject, address: &PyObject) -> PyResult {
        let vm = self.vm;
        let Some(copier) =
            self.copiers.inner_getitem_opt(original.class().as_object(), vm)?.filter(|it| !vm.is_none(it))
        else {
            return self.copy_instance(original, address);
        };
        if let Some(list) = original.downcast_ref_if_exact::<PyList>(vm).filter(|_| self.is_stock(0, &copier)) {
            self.copy_list(list, address).map(Into::into)
        } else if let Some(tuple) = original.downcast_ref_if_exact::<PyTuple>(vm).filter(|_| self.is_stock(1, &copier))
        {
            self.copy_tuple(tuple, address)
        } else if let Some(dict) = original.downcast_ref_if_exact::<PyDict>(vm).filter(|_| self.is_stock(2, &copier)) {
            self.copy_dict(dict, address).map(Into::into)
        } else {
            copier.call((original.to_owned(), self.memo.clone()), vm)
        }
    }

    fn copy_list(&mut self, original: &Py<PyList>, address: &PyObject) -> PyResult<PyListRef> {
        let capacity = original.borrow_vec().len();
        let copy = self.vm.ctx.new_list(Vec::with_capacity(capacity));
        self.remember(address, copy.as_object())?;
        // A `__deepcopy__` may change the list on the way.
        for item in (0..).map_while(|index: usize| original.borrow_vec().get(index).cloned()) {
            let item = self.copy(&item)?;
            copy.borrow_vec_mut().push(item);
        }
        Ok(copy)
    }

    fn copy_tuple(&mut self, original: &Py<PyTuple>, address: &PyObject) -> PyResult {
        let items: Vec<_> = original.as_slice().iter().map(|item| self.copy(item)).collect::<PyResult<_>>()?;
        // If it holds itself, by way of something mutable, then it has been copied meanwhile.
        if let Some(known) = self.recall(address)? {
            return Ok(known);
        }
        let is_same = items.iter().zip(original.as_slice()).all(|(copy, item)| copy.is(item));
        Ok(if is_same { original.to_owned().into() } else { self.vm.ctx.new_tuple(items).into() })
    }

    fn copy_dict(&mut self, original: &Py<PyDict>, address: &PyObject) -> PyResult<PyDictRef> {
        let (vm, copy, length) = (self.vm, self.vm.ctx.new_dict(), original.__len__());
        self.remember(address, copy.as_object())?;
        for (key, value) in original {
            let (value, key) = (self.copy(&value)?, self.copy(&key)?);
            copy.inner_setitem(&*key, value, vm)?;
            if original.__len__() != length {
                return Err(vm.new_runtime_error("dictionary changed size during iteration"));
            }
        }
        Ok(copy)
    }

    fn method(&self, object: &PyObject, name: &'static PyStrInterned) -> PyResult<Option<PyObjectRef>> {
        Ok(self.vm.get_attribute_opt(object, name)?.filter(|method| !self.vm.is_none(method)))
    }

    fn copy_instance(&mut self, original: &PyObject, address: &PyObject) -> PyResult {
        let vm = self.vm;
        if original.downcastable::<PyType>() {
            return Ok(original.to_owned());
        }
        if let Some(method) = self.method(original, interned!(vm, "__deepcopy__"))? {
            return method.call((self.memo.clone(),), vm);
        }
        let recipe = self.reduce(original)?;
        if recipe.downcastable::<PyStr>() {
            return Ok(original.to_owned());
        }
        let parts: Vec<PyObjectRef> = recipe.try_to_value(vm)?;
        let reconstruct = self.namespace.get_item(interned!(vm, "_reconstruct"), vm)?;
        if self.is_stock(3, &reconstruct) && (2..=5).contains(&parts.len()) {
            return self.reconstruct(&parts, address);
        }
        reconstruct.call([vec![original.to_owned(), self.memo.clone()], parts].concat(), vm)
    }

    /// What pickling would make of it.
    fn reduce(&self, original: &PyObject) -> PyResult {
        let (vm, class) = (self.vm, original.class().as_object());
        let table = self.namespace.get_item(interned!(vm, "dispatch_table"), vm)?;
        let registered = match table.downcast_ref_if_exact::<PyDict>(vm) {
            Some(table) => table.inner_getitem_opt(class, vm)?,
            None => Some(vm.call_method(&table, "get", (class.to_owned(),))?),
        };
        if let Some(reducer) = registered.filter(|reducer| !vm.is_none(reducer)) {
            reducer.call((original.to_owned(),), vm)
        } else if let Some(method) = self.method(original, identifier!(vm, __reduce_ex__))? {
            method.call((4,), vm)
        } else if let Some(method) = self.method(original, identifier!(vm, __reduce__))? {
            method.call((), vm)
        } else {
            let message = format!("un(deep)copyable object of type {}", class.str(vm)?);
            Err(self.namespace.get_item("Error", vm)?.call((message,), vm)?.try_into_value(vm)?)
        }
    }

    /// The parts are a callable, its arguments, and perhaps a state, items to append, and pairs to set.
    fn reconstruct(&mut self, parts: &[PyObjectRef], address: &PyObject) -> PyResult {
        let vm = self.vm;
        let part = |place: usize| parts.get(place).filter(|part| !vm.is_none(part));
        let arguments: Vec<PyObjectRef> = parts[1].try_to_value(vm)?;
        let arguments: Vec<_> = arguments.iter().map(|argument| self.copy(argument)).collect::<PyResult<_>>()?;
        let copy = parts[0].call(arguments, vm)?;
        self.remember(address, &copy)?;
        if let Some(state) = part(2) {
            set_state(&copy, self.copy(state)?, vm)?;
        }
        if let Some(items) = part(3) {
            each(items, vm, |item| vm.call_method(&copy, "append", (self.copy(&item)?,)).map(drop))?;
        }
        if let Some(pairs) = part(4) {
            each(pairs, vm, |entry| {
                let [key, value] = pair(&entry, vm)?;
                copy.set_item(&*self.copy(&key)?, self.copy(&value)?, vm)
            })?;
        }
        Ok(copy)
    }
}

/// Without a `__setstate__`, the state is a dict of attributes, or a pair of that and one of slots.
fn set_state(object: &PyObject, state: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
    if let Some(method) = vm.get_attribute_opt(object, interned!(vm, "__setstate__"))? {
        return method.call((state,), vm).map(drop);
    }
    let [attributes, slots] = match state.downcast_ref::<PyTuple>().map(|tuple| tuple.as_slice()) {
        Some([attributes, slots]) => [attributes.clone(), slots.clone()],
        _ => [state, vm.ctx.none()],
    };
    if !vm.is_none(&attributes) {
        vm.call_method(&*object.get_attr(identifier!(vm, __dict__), vm)?, "update", (attributes,))?;
    }
    if vm.is_none(&slots) {
        return Ok(());
    }
    each(&*vm.call_method(&slots, "items", ())?, vm, |entry| {
        let [name, value] = pair(&entry, vm)?;
        object.set_attr(name.try_to_ref::<PyStr>(vm)?, value, vm)
    })
}
