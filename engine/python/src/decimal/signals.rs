//! The exceptions that conditions raise, and a context's `flags` and `traps` as mappings.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use heimdall_decimal::Conditions;
use rustpython_vm::builtins::{PyBaseExceptionRef, PyDict, PyDictRef, PyList, PyType};
use rustpython_vm::function::{FuncArgs, PyComparisonValue};
use rustpython_vm::protocol::PyMappingMethods;
use rustpython_vm::types::{AsMapping, Comparable, Constructor, Iterable, PyComparisonOp, Representable};
use rustpython_vm::{
    AsObject, Py, PyObject, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine, atomic_func, pyclass,
};

use super::state::State;

/// Of several that are trapped, the first is raised.
pub(super) const SIGNALS: [(&str, Conditions); 9] = [
    ("InvalidOperation", Conditions::INVALID),
    ("FloatOperation", Conditions::FLOAT_OPERATION),
    ("DivisionByZero", Conditions::DIVISION_BY_ZERO),
    ("Overflow", Conditions::OVERFLOW),
    ("Underflow", Conditions::UNDERFLOW),
    ("Subnormal", Conditions::SUBNORMAL),
    ("Inexact", Conditions::INEXACT),
    ("Rounded", Conditions::ROUNDED),
    ("Clamped", Conditions::CLAMPED),
];
/// The places in [`SIGNALS`], in the order in which a context's `repr` lists them.
const SHOWN_ORDER: [usize; 9] = [8, 0, 2, 6, 1, 3, 7, 5, 4];
/// An `InvalidOperation` lists these in its own place.
const CAUSES: [(&str, Conditions); 4] = [
    ("InvalidOperation", Conditions::INVALID_OPERATION),
    ("ConversionSyntax", Conditions::CONVERSION_SYNTAX),
    ("DivisionImpossible", Conditions::DIVISION_IMPOSSIBLE),
    ("DivisionUndefined", Conditions::DIVISION_UNDEFINED),
];

/// The conditions that are flagged, or those that are trapped. They change only under the GIL.
#[derive(Clone, Debug)]
pub(super) struct SignalSet(Arc<AtomicU16>);

impl SignalSet {
    pub fn new(conditions: Conditions) -> Self {
        Self(Arc::new(conditions.0.into()))
    }

    pub fn get(&self) -> Conditions {
        Conditions(self.0.load(Relaxed))
    }

    pub fn set(&self, conditions: Conditions) {
        self.0.store(conditions.0, Relaxed);
    }

    pub fn names(&self) -> String {
        let shown = SHOWN_ORDER.iter().map(|&place| SIGNALS[place]).filter(|signal| self.get().meets(signal.1));
        shown.map(|(name, _)| name).collect::<Vec<_>>().join(", ")
    }

    pub fn classes(&self, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        Ok(states(self.get(), vm)?.into_iter().filter_map(|(class, is_set)| is_set.then_some(class)).collect())
    }
}

/// Each signal's class, and whether it is among the conditions.
fn states(conditions: Conditions, vm: &VirtualMachine) -> PyResult<Vec<(PyObjectRef, bool)>> {
    Ok(State::of(vm)?.signals.iter().cloned().zip(SIGNALS.map(|(_, signal)| conditions.meets(signal))).collect())
}

/// The exception for conditions that are trapped. Its argument lists them.
pub(super) fn exception(trapped: Conditions, vm: &VirtualMachine) -> PyBaseExceptionRef {
    let make = || -> PyResult<PyBaseExceptionRef> {
        let state = State::of(vm)?;
        let listed = CAUSES.iter().chain(&SIGNALS[1..]).filter(|(_, condition)| trapped.meets(*condition));
        let listed: Vec<_> = listed.map(|(name, _)| state.helper(name, vm)).collect::<PyResult<_>>()?;
        let first = SIGNALS.iter().position(|(_, signal)| trapped.meets(*signal)).unwrap_or(0);
        state.signals[first].call((vm.ctx.new_list(listed),), vm)?.try_into_value(vm)
    };
    make().unwrap_or_else(|error| error)
}

fn conditions_of_signal(class: &PyObject, vm: &VirtualMachine) -> PyResult<Conditions> {
    let place = State::of(vm)?.signals.iter().position(|signal| signal.is(class));
    place.map(|place| SIGNALS[place].1).ok_or_else(|| {
        vm.new_key_error(vm.new_pyobj(
            "valid values for signals are:\n  [InvalidOperation, FloatOperation, DivisionByZero,\n   \
             Overflow, Underflow, Subnormal, Inexact, Rounded,\n   Clamped]",
        ))
    })
}

/// There are none unless its keys are just the signals.
fn conditions_of_dict(dict: &Py<PyDict>, vm: &VirtualMachine) -> PyResult<Option<Conditions>> {
    let mut conditions = Conditions::NONE;
    for (class, (_, signal)) in State::of(vm)?.signals.iter().zip(SIGNALS) {
        let Some(value) = dict.inner_getitem_opt(&**class, vm)? else { return Ok(None) };
        if value.is_true(vm)? {
            conditions |= signal;
        }
    }
    Ok((dict.as_object().length(vm)? == SIGNALS.len()).then_some(conditions))
}

/// Takes a context's `flags` or `traps`, or a dict like those.
pub(super) fn conditions_of_mapping(value: &PyObject, vm: &VirtualMachine) -> PyResult<Conditions> {
    if let Some(signals) = value.downcast_ref::<SignalDictMixin>() {
        return Ok(signals.set(vm)?.get());
    }
    let dict = value.downcast_ref::<PyDict>().ok_or_else(|| vm.new_type_error("argument must be a signal dict"))?;
    conditions_of_dict(dict, vm)?.ok_or_else(|| vm.new_key_error(vm.new_pyobj("invalid signal dict")))
}

/// Takes a list of signals too.
pub(super) fn conditions_of_argument(value: &PyObject, vm: &VirtualMachine) -> PyResult<Conditions> {
    let Some(list) = value.downcast_ref::<PyList>() else { return conditions_of_mapping(value, vm) };
    let classes = list.borrow_vec().to_vec();
    classes.iter().try_fold(Conditions::NONE, |all, class| Ok(all | conditions_of_signal(class, vm)?))
}

/// Maps each signal to whether it is set. `SignalDict` adds the methods of a `MutableMapping`.
#[pyclass(module = "decimal", name = "SignalDictMixin", unhashable = true)]
#[derive(Debug, PyPayload)]
pub(super) struct SignalDictMixin(Option<SignalSet>);

#[pyclass(flags(BASETYPE, IMMUTABLETYPE), with(Constructor, AsMapping, Comparable, Iterable, Representable))]
impl SignalDictMixin {
    pub fn view(set: &SignalSet, vm: &VirtualMachine) -> PyResult {
        let class = State::of(vm)?.helper("SignalDict", vm)?.try_into_value(vm)?;
        Self(Some(set.clone())).into_ref_with_type(vm, class).map(Into::into)
    }

    fn set(&self, vm: &VirtualMachine) -> PyResult<&SignalSet> {
        self.0.as_ref().ok_or_else(|| vm.new_value_error("invalid signal dict"))
    }

    /// Return a plain dict of the signals.
    #[pymethod]
    fn copy(zelf: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyDictRef> {
        let dict = vm.ctx.new_dict();
        for (class, is_set) in states(zelf.set(vm)?.get(), vm)? {
            dict.set_item(&*class, vm.new_pyobj(is_set), vm)?;
        }
        Ok(dict)
    }

    fn assign(&self, class: &PyObject, value: Option<PyObjectRef>, vm: &VirtualMachine) -> PyResult<()> {
        let set = self.set(vm)?;
        let value = value.ok_or_else(|| vm.new_value_error("signal keys cannot be deleted"))?;
        let (signal, is_set) = (conditions_of_signal(class, vm)?, value.is_true(vm)?);
        set.set(if is_set { set.get() | signal } else { set.get() & Conditions(!signal.0) });
        Ok(())
    }
}

impl Constructor for SignalDictMixin {
    type Args = FuncArgs;

    fn py_new(_: &Py<PyType>, _: FuncArgs, _: &VirtualMachine) -> PyResult<Self> {
        Ok(Self(None))
    }
}

impl AsMapping for SignalDictMixin {
    fn as_mapping() -> &'static PyMappingMethods {
        static METHODS: PyMappingMethods = PyMappingMethods {
            length: atomic_func!(|this, vm| SignalDictMixin::mapping_downcast(this).set(vm).map(|_| SIGNALS.len())),
            subscript: atomic_func!(|this, class, vm| {
                let conditions = SignalDictMixin::mapping_downcast(this).set(vm)?.get();
                Ok(vm.new_pyobj(conditions.meets(conditions_of_signal(class, vm)?)))
            }),
            ass_subscript: atomic_func!(|this, class, value, vm| {
                SignalDictMixin::mapping_downcast(this).assign(class, value, vm)
            }),
        };
        &METHODS
    }
}

impl Comparable for SignalDictMixin {
    fn cmp(this: &Py<Self>, other: &PyObject, op: PyComparisonOp, vm: &VirtualMachine) -> PyResult<PyComparisonValue> {
        op.eq_only(|| {
            let ours = this.set(vm)?.get();
            let theirs = match (other.downcast_ref::<Self>(), other.downcast_ref::<PyDict>()) {
                (Some(signals), _) => Some(signals.set(vm)?.get()),
                (_, Some(dict)) => conditions_of_dict(dict, vm)?,
                _ => None,
            };
            let is_same = |theirs: Conditions| SIGNALS.iter().all(|it| ours.meets(it.1) == theirs.meets(it.1));
            Ok(PyComparisonValue::from_option(theirs.map(is_same)))
        })
    }
}

impl Iterable for SignalDictMixin {
    fn iter(this: PyRef<Self>, vm: &VirtualMachine) -> PyResult {
        this.set(vm)?;
        vm.ctx.new_tuple(State::of(vm)?.signals.clone()).as_object().get_iter(vm).map(Into::into)
    }
}

impl Representable for SignalDictMixin {
    fn repr_str(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<String> {
        let conditions = this.set(vm)?.get();
        let truth = |signal| if conditions.meets(signal) { "True" } else { "False" };
        Ok(format!("{{{}}}", SIGNALS.map(|(name, it)| format!("<class 'decimal.{name}'>:{}", truth(it))).join(", ")))
    }
}
