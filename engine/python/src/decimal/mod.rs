//! The `_decimal` module, on heimdall-decimal.

mod context;
mod conversion;
mod number;
mod operations;
mod signals;
mod state;

pub(crate) use module::module_def;

#[rustpython_vm::pymodule(name = "_decimal")]
mod module {
    use heimdall_decimal::{Conditions, Context};
    use rustpython_vm::builtins::PyModule;
    use rustpython_vm::{FromArgs, Py, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine};

    use super::context::{ContextManager, PyContext, ROUNDINGS, Settings, integer};
    use super::state::State;

    const IEEE_MAX_BITS: i64 = 512;

    pub(crate) fn module_exec(vm: &VirtualMachine, module: &Py<PyModule>) -> PyResult<()> {
        __module_exec(vm, module);
        let state = State::of(vm)?;
        for name in vm.call_method(state.helpers(), "announce", ())?.try_into_value::<Vec<String>>(vm)? {
            module.set_attr(vm.ctx.intern_str(name.as_str()), state.helper(&name, vm)?, vm)?;
        }
        let constants = [
            ("__version__", vm.new_pyobj("1.70")),
            ("__libmpdec_version__", vm.new_pyobj("4.0.0")),
            ("HAVE_CONTEXTVAR", vm.new_pyobj(true)),
            ("HAVE_THREADS", vm.new_pyobj(true)),
            ("IEEE_CONTEXT_MAX_BITS", vm.new_pyobj(IEEE_MAX_BITS)),
            ("MAX_EMAX", vm.new_pyobj(Context::MAX_EXPONENT)),
            ("MAX_PREC", vm.new_pyobj(Context::MAX_PRECISION)),
            ("MIN_EMIN", vm.new_pyobj(-Context::MAX_EXPONENT)),
            ("MIN_ETINY", vm.new_pyobj(Context::WIDEST.tiny_exponent())),
        ];
        let roundings = ROUNDINGS.map(|name| (name, vm.ctx.intern_str(name).to_object()));
        let templates = state.templates().map(|(name, template)| (name, template.to_owned().into()));
        constants.into_iter().chain(roundings).chain(templates).try_for_each(|(name, it)| module.set_attr(name, it, vm))
    }

    /// Return the context of this thread or task.
    #[pyfunction]
    fn getcontext(vm: &VirtualMachine) -> PyResult<PyRef<PyContext>> {
        PyContext::current(vm)
    }

    /// Set the context of this thread or task.
    #[pyfunction]
    fn setcontext(context: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        let context = context.downcast().map_err(|_| vm.new_type_error("argument must be a context"))?;
        State::of(vm)?.set_context(context, vm)
    }

    #[derive(FromArgs)]
    struct LocalArguments {
        #[pyarg(any, optional)]
        ctx: Option<PyObjectRef>,
        #[pyarg(flatten)]
        settings: Settings,
    }

    /// Return a context manager under which a copy of the context is current, with these settings changed.
    #[pyfunction]
    fn localcontext(arguments: LocalArguments, vm: &VirtualMachine) -> PyResult<ContextManager> {
        let inner = PyContext::given_or_current(arguments.ctx, vm)?.duplicate().into_ref(&vm.ctx);
        PyContext::apply(&inner, arguments.settings, vm)?;
        Ok(ContextManager { inner, outer: PyContext::current(vm)? })
    }

    /// Return the context of the IEEE 754 interchange format with so many bits.
    #[pyfunction(name = "IEEEContext")]
    fn ieee_context(bits: PyObjectRef, vm: &VirtualMachine) -> PyResult<PyContext> {
        let bits = integer(&bits, vm)?;
        if !(1..=IEEE_MAX_BITS).contains(&bits) || bits % 32 != 0 {
            return Err(
                vm.new_value_error(format!("argument must be a multiple of 32, with a maximum of {IEEE_MAX_BITS}"))
            );
        }
        let (precision, max_exponent) = (bits / 32 * 9 - 2, 3 << (bits / 16 + 3));
        let limits =
            Context { precision, max_exponent, min_exponent: 1 - max_exponent, clamps: true, ..Context::DEFAULT };
        Ok(PyContext::new(limits, Conditions::NONE))
    }
}
