//! `sum`, which adds floats with Neumaier's compensation, as CPython has since 3.12.

use num_complex::Complex64;
use num_traits::ToPrimitive;

use crate::builtins::int::try_to_float;
use crate::builtins::{PyComplex, PyFloat, PyInt};
use crate::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

/// A sum, and what rounding has taken from it so far.
struct Compensated {
    total: f64,
    lost: f64,
}

impl Compensated {
    fn new(total: f64) -> Self {
        Self { total, lost: 0.0 }
    }

    fn add(&mut self, term: f64) {
        let (large, small) = if self.total.abs() >= term.abs() { (self.total, term) } else { (term, self.total) };
        self.total += term;
        self.lost += (large - self.total) + small;
    }

    fn value(&self) -> f64 {
        if self.lost != 0.0 && self.lost.is_finite() { self.total + self.lost } else { self.total }
    }
}

/// Gives items to `absorb` until it refuses one, and returns that one.
fn absorb_run(
    items: &mut impl Iterator<Item = PyResult>,
    mut absorb: impl FnMut(&PyObject) -> PyResult<bool>,
) -> PyResult<Option<PyObjectRef>> {
    for item in items {
        let item = item?;
        if !absorb(&item)? {
            return Ok(Some(item));
        }
    }
    Ok(None)
}

/// The total passes through small integers, floats and complex numbers in that order, and never goes back: a sum that
/// has once outgrown a machine word is not compensated in CPython either.
pub(crate) fn sum(mut total: PyObjectRef, mut items: impl Iterator<Item = PyResult>, vm: &VirtualMachine) -> PyResult {
    let real = |item: &PyObject| item.downcast_ref::<PyInt>().map(|it| try_to_float(it.as_bigint(), vm)).transpose();
    if let Some(mut small) = total.downcast_ref_if_exact::<PyInt>(vm).and_then(|it| it.as_bigint().to_i64()) {
        let refused = absorb_run(&mut items, |item| {
            let is_plain = item.class().is(vm.ctx.types.int_type) || item.class().is(vm.ctx.types.bool_type);
            let term = item.downcast_ref::<PyInt>().filter(|_| is_plain).and_then(|it| it.as_bigint().to_i64());
            Ok(term.and_then(|term| small.checked_add(term)).map(|next| small = next).is_some())
        })?;
        let Some(item) = refused else { return Ok(vm.new_pyobj(small)) };
        total = vm._add(&vm.new_pyobj(small), &item)?;
    }
    if let Some(mut float) = total.downcast_ref_if_exact::<PyFloat>(vm).map(|it| Compensated::new(it.to_f64())) {
        let refused = absorb_run(&mut items, |item| {
            let term = item.downcast_ref_if_exact::<PyFloat>(vm).map_or_else(|| real(item), |it| Ok(Some(it.to_f64())));
            Ok(term?.map(|term| float.add(term)).is_some())
        })?;
        let Some(item) = refused else { return Ok(vm.new_pyobj(float.value())) };
        total = vm._add(&vm.new_pyobj(float.value()), &item)?;
    }
    if let Some(start) = total.downcast_ref_if_exact::<PyComplex>(vm).map(|it| it.as_complex()) {
        let (mut re, mut im) = (Compensated::new(start.re), Compensated::new(start.im));
        let refused = absorb_run(&mut items, |item| {
            if let Some(term) = item.downcast_ref_if_exact::<PyComplex>(vm) {
                re.add(term.as_complex().re);
                im.add(term.as_complex().im);
                return Ok(true);
            }
            let term = item.downcast_ref::<PyFloat>().map_or_else(|| real(item), |it| Ok(Some(it.to_f64())));
            Ok(term?.map(|term| re.add(term)).is_some())
        })?;
        total = vm.new_pyobj(Complex64::new(re.value(), im.value()));
        let Some(item) = refused else { return Ok(total) };
        total = vm._add(&total, &item)?;
    }
    items.try_fold(total, |total, item| vm._add(&total, &*item?))
}
