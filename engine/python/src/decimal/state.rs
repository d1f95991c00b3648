//! What a script has one of, however often it imports the module: the signals, the templates and the current context.

use heimdall_decimal::{Conditions, Context, Rounding};
use rustpython_stdlib::heimdall::{context_variable, script_state};
use rustpython_stdlib::interned;
use rustpython_vm::class::PyClassImpl;
use rustpython_vm::{
    AsObject, Py, PyObject, PyObjectRef, PyPayload, PyRef, PyResult, Traverse, VirtualMachine, pyclass,
};

use super::context::{ContextManager, PyContext};
use super::number::PyDecimal;
use super::signals::{SIGNALS, SignalDictMixin};

#[pyclass(module = "_decimal", name = "State", traverse)]
#[derive(Debug, PyPayload)]
pub(super) struct State {
    /// The `ContextVar` of the current context.
    variable: PyObjectRef,
    /// The namespace of the classes that are written in Python.
    helpers: PyObjectRef,
    /// The class of each of [`SIGNALS`].
    pub signals: Vec<PyObjectRef>,
    pub default: PyRef<PyContext>,
    basic: PyRef<PyContext>,
    extended: PyRef<PyContext>,
}

#[pyclass(flags(DISALLOW_INSTANTIATION))]
impl State {
    pub fn of(vm: &VirtualMachine) -> PyResult<PyRef<Self>> {
        script_state(interned!(vm, "_decimal_state"), vm, Self::new)
    }

    fn new(vm: &VirtualMachine) -> PyResult<PyRef<Self>> {
        // A type must be made before its first instance is.
        let _types = (Self::make_static_type(), ContextManager::make_static_type());
        let types = (PyDecimal::make_static_type(), PyContext::make_static_type(), SignalDictMixin::make_static_type());
        let module = vm.import("_heimdall.decimal_classes", 0)?.get_attr("decimal_classes", vm)?;
        let helpers = vm.call_method(&module, "Helpers", types)?;
        let signals = SIGNALS.iter().map(|&(name, _)| helpers.get_attr(name, vm)).collect::<PyResult<_>>()?;

        let errors = Conditions::INVALID | Conditions::DIVISION_BY_ZERO | Conditions::OVERFLOW;
        let template = |precision, rounding, traps| {
            PyContext::new(Context { precision, rounding, ..Context::DEFAULT }, traps).into_ref(&vm.ctx)
        };
        let state = Self {
            variable: helpers.get_attr("variable", vm)?,
            helpers,
            signals,
            default: template(Context::DEFAULT.precision, Rounding::HalfEven, errors),
            basic: template(9, Rounding::HalfUp, errors | Conditions::UNDERFLOW | Conditions::CLAMPED),
            extended: template(9, Rounding::HalfEven, Conditions::NONE),
        };
        Ok(state.into_ref(&vm.ctx))
    }

    pub fn helpers(&self) -> &PyObject {
        &self.helpers
    }

    pub fn helper(&self, name: &str, vm: &VirtualMachine) -> PyResult {
        self.helpers.get_attr(vm.ctx.intern_str(name), vm)
    }

    pub fn templates(&self) -> [(&'static str, &Py<PyContext>); 3] {
        [("DefaultContext", &self.default), ("BasicContext", &self.basic), ("ExtendedContext", &self.extended)]
    }

    pub fn context(&self, vm: &VirtualMachine) -> PyResult<PyRef<PyContext>> {
        loop {
            match context_variable(&self.variable, vm).and_then(|it| it.downcast().ok()) {
                Some(context) => return Ok(context),
                None => self.set_context(self.default.clone(), vm)?,
            }
        }
    }

    /// A template is copied, so that what follows does not change it.
    pub fn set_context(&self, mut context: PyRef<PyContext>, vm: &VirtualMachine) -> PyResult<()> {
        if self.templates().iter().any(|(_, template)| context.is(*template)) {
            context = context.duplicate().into_ref(&vm.ctx);
            PyContext::clear_flags(&context);
        }
        vm.call_method(&self.variable, "set", (context,)).map(drop)
    }
}
