//! What a script has one of, however often it imports the module: the signals, the templates and the current context.

use std::sync::OnceLock;

use heimdall_decimal::{Conditions, Context, Rounding};
use rustpython_stdlib::heimdall::context_variable;
use rustpython_vm::builtins::PyStrInterned;
use rustpython_vm::class::PyClassImpl;
use rustpython_vm::{
    AsObject, Py, PyObject, PyObjectRef, PyPayload, PyRef, PyResult, Traverse, VirtualMachine, pyclass,
};

use super::context::{ContextManager, PyContext};
use super::number::PyDecimal;
use super::signals::{SIGNALS, SignalDictMixin};

/// The types are shared by all interpreters, and an operator gets nothing but the VM. So this is an attribute of `sys`,
/// which is quick to reach, and is put back between scripts.
const ATTRIBUTE: &str = "_decimal_state";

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
        static NAME: OnceLock<&'static PyStrInterned> = OnceLock::new();
        let (name, namespace) = (*NAME.get_or_init(|| vm.ctx.intern_str(ATTRIBUTE)), vm.sys_module.dict());
        let known = || Ok(namespace.inner_getitem_opt(name, vm)?.and_then(|it| it.downcast().ok()));
        if let Some(state) = known()? {
            return Ok(state);
        }
        let state = Self::new(vm)?;
        // Another thread may have got there while this one was importing.
        known()?.map_or_else(|| namespace.set_item(name, state.clone().into(), vm).map(|()| state), Ok)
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
