//! Errors that several types word alike.

use crate::builtins::{PyBaseExceptionRef, PyType};
use crate::common::format::{FormatSpec, FormatSpecError};
use crate::convert::IntoPyException;
use crate::{AsObject, Py, PyObject, PyResult, VirtualMachine};

/// Adds to the `TypeError` of a failed hash what the value was to be: a `role` such as "dict key".
#[cold]
pub(crate) fn unhashable(
    error: PyBaseExceptionRef,
    value: &PyObject,
    role: &str,
    vm: &VirtualMachine,
) -> PyBaseExceptionRef {
    if !error.class().is(vm.ctx.exceptions.type_error) {
        return error;
    }
    match (value.class().fully_qualified_name(vm), error.as_object().str(vm)) {
        (Ok(kind), Ok(why)) => vm.new_type_error(format!("cannot use '{kind}' as a {role} ({why})")),
        (Err(error), _) | (_, Err(error)) => error,
    }
}

#[inline]
pub(crate) fn parse_format(specifier: &str, class: &Py<PyType>, vm: &VirtualMachine) -> PyResult<FormatSpec> {
    FormatSpec::parse(specifier).map_err(|error| match error {
        FormatSpecError::InvalidFormatSpecifier => {
            vm.new_value_error(format!("Invalid format specifier '{specifier}' for object of type '{}'", class.name()))
        }
        other => other.into_pyexception(vm),
    })
}
