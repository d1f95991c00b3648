//! The `_csv` module.

mod dialect;
mod reader;
mod writer;

pub(crate) use module::module_def;
use rustpython_vm::builtins::{PyBaseExceptionRef, PyStr, PyStrRef};
use rustpython_vm::common::wtf8::Wtf8;
use rustpython_vm::{PyResult, VirtualMachine};

/// A record can be any length, so a stop is looked for after this many fields.
const FIELDS_BETWEEN_CHECKS: usize = 4096;

fn csv_error(message: impl ToString, vm: &VirtualMachine) -> PyBaseExceptionRef {
    vm.new_exception_msg(module::error_class(vm), message.to_string().into())
}

fn new_text(bytes: &[u8], vm: &VirtualMachine) -> PyResult<PyStrRef> {
    let text = Wtf8::from_bytes(bytes).ok_or_else(|| vm.new_system_error("csv split a character"))?;
    Ok(vm.ctx.new_str(PyStr::from(text)))
}

#[pymodule(name = "_csv")]
mod module {
    use std::sync::atomic::{AtomicIsize, Ordering};

    use heimdall_csv::Quoting;
    use rustpython_vm::builtins::{PyDictRef, PyInt, PyModule, PyStr, PyTypeRef};
    use rustpython_vm::class::PyClassImpl;
    use rustpython_vm::function::{FuncArgs, OptionalArg};
    use rustpython_vm::{Py, PyObject, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine};

    use super::csv_error;
    use super::dialect::Dialect;
    use super::reader::Reader;
    use super::writer::Writer;

    const STATE: &str = "_state";
    const QUOTINGS: [&str; Quoting::ALL.len()] =
        ["QUOTE_MINIMAL", "QUOTE_ALL", "QUOTE_NONNUMERIC", "QUOTE_NONE", "QUOTE_STRINGS", "QUOTE_NOTNULL"];

    /// What a program can change. It is kept in the module, so that no other program sees it.
    #[pyclass(no_attr, name = "State", traverse)]
    #[derive(Debug, PyPayload)]
    pub(super) struct State {
        dialects: PyDictRef,
        #[pytraverse(skip)]
        pub field_limit: AtomicIsize,
    }

    #[pyclass(flags(DISALLOW_INSTANTIATION))]
    impl State {}

    impl State {
        pub fn of(vm: &VirtualMachine) -> PyResult<PyRef<Self>> {
            let loaded = vm.sys_module.get_attr("modules", vm)?.get_item("_csv", vm);
            loaded.or_else(|_| vm.import("_csv", 0))?.get_attr(STATE, vm)?.try_into_value(vm)
        }
    }

    pub(crate) fn module_exec(vm: &VirtualMachine, module: &Py<PyModule>) -> PyResult<()> {
        __module_exec(vm, module);
        let classes = [
            ("Dialect", Dialect::make_static_type()),
            ("Reader", Reader::make_static_type()),
            ("Writer", Writer::make_static_type()),
        ];
        for (name, class) in classes {
            module.set_attr(name, class, vm)?;
        }
        for (number, name) in QUOTINGS.into_iter().enumerate() {
            module.set_attr(name, vm.new_pyobj(number), vm)?;
        }
        let state = State { dialects: vm.ctx.new_dict(), field_limit: AtomicIsize::new(128 << 10) };
        module.set_attr("_dialects", state.dialects.clone(), vm)?;
        module.set_attr(STATE, state.into_ref(&vm.ctx), vm)
    }

    #[pyattr(name = "Error", once)]
    pub(super) fn error_class(vm: &VirtualMachine) -> PyTypeRef {
        vm.ctx.new_exception_type("_csv", "Error", None)
    }

    /// The first argument, and the others, which describe a dialect.
    fn with_dialect(function: &str, mut arguments: FuncArgs, vm: &VirtualMachine) -> PyResult<(PyObjectRef, FuncArgs)> {
        match arguments.args.len() {
            0 => Err(vm.new_type_error(format!("{function} expected at least 1 argument, got 0"))),
            1 | 2 => Ok((arguments.shift(), arguments)),
            count => Err(vm.new_type_error(format!("{function} expected at most 2 arguments, got {count}"))),
        }
    }

    /// Returns an iterator of the records in some lines, each as a list of fields.
    #[pyfunction]
    fn reader(arguments: FuncArgs, vm: &VirtualMachine) -> PyResult<Reader> {
        let (lines, dialect) = with_dialect("reader", arguments, vm)?;
        Ok(Reader::new(lines.get_iter(vm)?, Dialect::described_by(dialect, vm)?, State::of(vm)?))
    }

    /// Returns an object that writes rows to a file.
    #[pyfunction]
    fn writer(arguments: FuncArgs, vm: &VirtualMachine) -> PyResult<Writer> {
        let (file, dialect) = with_dialect("writer", arguments, vm)?;
        let write = vm.get_attribute_opt(&file, "write")?.filter(|write| write.is_callable());
        let write = write.ok_or_else(|| vm.new_type_error("argument 1 must have a \"write\" method"))?;
        Ok(Writer::new(write, Dialect::described_by(dialect, vm)?))
    }

    /// Gives a dialect a name.
    #[pyfunction]
    fn register_dialect(arguments: FuncArgs, vm: &VirtualMachine) -> PyResult<()> {
        let (name, dialect) = with_dialect("register_dialect", arguments, vm)?;
        if !name.downcastable::<PyStr>() {
            return Err(vm.new_type_error("dialect name must be a string"));
        }
        State::of(vm)?.dialects.set_item(&*name, Dialect::described_by(dialect, vm)?.into(), vm)
    }

    #[derive(FromArgs)]
    struct Named {
        #[pyarg(any)]
        name: PyObjectRef,
    }

    pub(super) fn registered(name: &PyObject, vm: &VirtualMachine) -> PyResult {
        State::of(vm)?.dialects.get_item_opt(name, vm)?.ok_or_else(|| csv_error("unknown dialect", vm))
    }

    /// Returns the dialect with this name.
    #[pyfunction]
    fn get_dialect(Named { name }: Named, vm: &VirtualMachine) -> PyResult {
        registered(&name, vm)
    }

    /// Forgets the dialect with this name.
    #[pyfunction]
    fn unregister_dialect(Named { name }: Named, vm: &VirtualMachine) -> PyResult<()> {
        registered(&name, vm)?;
        State::of(vm)?.dialects.del_item(&*name, vm)
    }

    /// Returns the names of the dialects.
    #[pyfunction]
    fn list_dialects(vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        Ok(State::of(vm)?.dialects.keys_vec())
    }

    #[derive(FromArgs)]
    struct Limit {
        #[pyarg(any, optional)]
        new_limit: OptionalArg<PyObjectRef>,
    }

    /// Returns the most characters that a field may have, and then sets that to `new_limit`.
    #[pyfunction]
    fn field_size_limit(Limit { new_limit }: Limit, vm: &VirtualMachine) -> PyResult<isize> {
        let state = State::of(vm)?;
        let OptionalArg::Present(limit) = new_limit else { return Ok(state.field_limit.load(Ordering::Relaxed)) };
        let limit =
            limit.downcast_ref_if_exact::<PyInt>(vm).ok_or_else(|| vm.new_type_error("limit must be an integer"))?;
        Ok(state.field_limit.swap(limit.try_to_primitive(vm)?, Ordering::Relaxed))
    }
}
