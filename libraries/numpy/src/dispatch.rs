//! The quick half of NumPy's override protocols. It tells plain arguments from those of other classes, so that only
//! a call with one of the latter pays for `numpy._dispatch`, which has the rules.

use rustpython_vm::builtins::{PyDict, PyList, PyTuple, PyType, PyTypeRef};
use rustpython_vm::class::PyClassImpl;
use rustpython_vm::function::FuncArgs;
use rustpython_vm::types::{Callable, Constructor};
use rustpython_vm::{Py, PyObject, PyObjectRef, PyPayload, PyResult, Traverse, VirtualMachine, pyclass};

use super::registry::Registry;

/// A public function. Its Python subclass has the method `_dispatch(args, kwargs)`.
#[pyclass(module = "_numpy", name = "Dispatcher", traverse)]
#[derive(Debug, PyPayload)]
pub(super) struct Dispatcher {
    implementation: PyObjectRef,
    #[pytraverse(skip)]
    search: Search,
}

#[pyclass(flags(BASETYPE), with(Callable, Constructor))]
impl Dispatcher {
    #[pygetset]
    fn _implementation(this: &Py<Self>) -> PyObjectRef {
        this.implementation.clone()
    }
}

impl Dispatcher {
    pub fn make_class() -> PyTypeRef {
        let class = Self::make_static_type();
        // This slot hands the arguments on as they came, with no map of the keywords.
        class.slots.vectorcall.store(Some(|object, args, positional, keywords, vm| {
            let this = object.try_to_ref::<Self>(vm)?;
            if this.meets_foreign(&args, vm)? {
                Self::dispatch(object, FuncArgs::from_vectorcall(&args, positional, keywords), vm)
            } else {
                this.implementation.vectorcall(args, positional, keywords, vm)
            }
        }));
        class
    }

    fn meets_foreign<'a>(
        &self,
        args: impl IntoIterator<Item = &'a PyObjectRef>,
        vm: &VirtualMachine,
    ) -> PyResult<bool> {
        let registry = Registry::of(vm)?;
        Ok(args.into_iter().any(|arg| self.search.finds_foreign(arg, &registry)))
    }

    fn dispatch(this: &PyObject, call: FuncArgs, vm: &VirtualMachine) -> PyResult {
        let keywords = PyDict::default().into_ref(&vm.ctx);
        for (name, value) in call.kwargs {
            keywords.set_item(&*vm.ctx.new_str(name), value, vm)?;
        }
        vm.call_method(this, "_dispatch", (vm.ctx.new_tuple(call.args), keywords))
    }
}

/// How far to look for an argument that overrides. A long list of numbers is searched only if it may hold arrays.
#[derive(Clone, Copy, Debug)]
enum Search {
    Arguments,
    /// The items of a list or a tuple too, as for `concatenate`.
    Items,
    /// Lists to any depth, as for `block`. That is left to Python, which can be interrupted.
    Nested,
}

impl Search {
    fn finds_foreign(self, argument: &PyObject, registry: &Registry) -> bool {
        let among = |items: &[PyObjectRef]| items.iter().any(|item| registry.is_foreign(item));
        registry.is_foreign(argument)
            || match self {
                Self::Arguments => false,
                Self::Items => match argument.downcast_ref::<PyList>() {
                    Some(list) => among(&list.borrow_vec()),
                    None => argument.downcast_ref::<PyTuple>().is_some_and(|tuple| among(tuple.as_slice())),
                },
                Self::Nested => argument.downcastable::<PyList>(),
            }
    }
}

impl Constructor for Dispatcher {
    type Args = (PyObjectRef, usize);

    fn py_new(_: &Py<PyType>, (implementation, levels): Self::Args, _: &VirtualMachine) -> PyResult<Self> {
        let search = match levels {
            0 => Search::Arguments,
            1 => Search::Items,
            _ => Search::Nested,
        };
        Ok(Self { implementation, search })
    }
}

impl Callable for Dispatcher {
    type Args = FuncArgs;

    fn call(this: &Py<Self>, call: FuncArgs, vm: &VirtualMachine) -> PyResult {
        if this.meets_foreign(call.args.iter().chain(call.kwargs.values()), vm)? {
            Self::dispatch(this.as_ref(), call, vm)
        } else {
            this.implementation.call(call, vm)
        }
    }
}

/// The result of an operator, if an operand of another class takes it over or asks for its own turn.
pub(super) fn overridden(
    ufunc: &'static str,
    operands: &[&PyObject],
    in_place: bool,
    vm: &VirtualMachine,
) -> PyResult<Option<PyObjectRef>> {
    let registry = Registry::of(vm)?;
    if !operands.iter().any(|operand| registry.is_foreign(operand)) {
        return Ok(None);
    }
    let operands = vm.ctx.new_tuple(operands.iter().map(|&operand| operand.to_owned()).collect());
    // The hook gives a list of no result or one, as `None` is a result too.
    let results = registry.hook("override_operator", (ufunc.to_owned(), operands, in_place), vm)?;
    Ok(results.try_into_value::<Vec<PyObjectRef>>(vm)?.pop())
}
