//! The arguments of native functions: conversions that they share, and CPython's words for a bad call.

use core::ops::Deref;

use crate::builtins::{PyBaseExceptionRef, PyInt, PyIntRef, PyStr};
use crate::function::{Param, ParamKind};
use crate::{AsObject, Py, PyObjectRef, PyResult, TryFromObject, VirtualMachine};

/// The start or the end of a search: an integer, or whatever has `__index__`.
pub(crate) struct SliceIndex(PyIntRef);

impl Deref for SliceIndex {
    type Target = Py<PyInt>;

    fn deref(&self) -> &Py<PyInt> {
        &self.0
    }
}

impl TryFromObject for SliceIndex {
    fn try_from_object(vm: &VirtualMachine, object: PyObjectRef) -> PyResult<Self> {
        let refusal = || Err(vm.new_type_error("slice indices must be integers or None or have an __index__ method"));
        object.try_index_opt(vm).unwrap_or_else(refusal).map(Self)
    }
}

/// For each parameter, the keyword that fills it, if one does, and whether a position does.
pub(crate) fn parameters(declared: Option<&'static [Param]>) -> Vec<(Option<&'static str>, bool)> {
    let Some(declared) = declared else { return vec![(None, true)] };
    let describe = |parameter: &Param| match parameter.kind {
        ParamKind::PositionalOnly | ParamKind::VarPositional => vec![(None, true)],
        ParamKind::Flatten(inner) => parameters(inner),
        ref kind => vec![(Some(parameter.name), matches!(kind, ParamKind::PositionalOrKeyword))],
    };
    declared.iter().flat_map(describe).collect()
}

/// What is known of a call whose arguments could not be bound.
pub(crate) struct BadCall {
    pub name: Option<&'static str>,
    /// The class of the instance, for a method of a built-in class.
    pub owner: Option<&'static str>,
    pub is_constructor: bool,
    /// The least and the most positional arguments, not counting the instance.
    pub arity: (usize, usize),
    pub parameters: Vec<(Option<&'static str>, bool)>,
    pub positional: usize,
    /// How many positional arguments had not been read yet.
    pub unread: usize,
    pub has_keywords: bool,
}

impl BadCall {
    /// Names the function and the argument, where `error` does not.
    #[cold]
    pub(crate) fn explain(&self, error: PyBaseExceptionRef, vm: &VirtualMachine) -> PyBaseExceptionRef {
        // One with a traceback came from Python code that a conversion ran.
        let is_ours = error.class().is(vm.ctx.exceptions.type_error) && error.traceback().is_none();
        let text = error.get_arg(0).filter(|_| is_ours);
        let message = text.and_then(|text| self.message(text.downcast_ref::<PyStr>()?.to_str()?));
        message.map_or(error, |message| vm.new_type_error(message))
    }

    fn message(&self, original: &str) -> Option<String> {
        let last_part = |name: &'static str| name.rsplit('.').next().unwrap_or(name);
        let name = last_part(self.name?);
        if let Some(types) = original.strip_prefix("Expected type '").and_then(|rest| rest.strip_suffix("' found.")) {
            let (wanted, given) = types.split_once("' but '")?;
            if wanted == "int" {
                return Some(format!("'{given}' object cannot be interpreted as an integer"));
            }
            let number = match self.positional.checked_sub(self.unread)? {
                number if number == 0 || self.has_keywords || self.arity == (1, 1) => String::new(),
                number => format!(" {number}"),
            };
            let given = if given == "NoneType" { "None" } else { given };
            return Some(format!("{name}() argument{number} must be {wanted}, not {given}"));
        }
        let rest = original.strip_prefix(name)?;
        let is_about_count = rest.starts_with(" expected ");
        if !is_about_count && !rest.starts_with("() got an unexpected keyword") {
            return None;
        }
        let keyword = rest.split('\'').nth(1).filter(|_| !is_about_count);
        if let Some((keyword, at)) = keyword.zip(self.parameters.iter().position(|&it| it == (keyword, true))) {
            return Some(format!("argument for {name}() given by name ('{keyword}') and position ({})", at + 1));
        }
        let full_name = self.owner.map_or_else(|| name.to_owned(), |owner| format!("{}.{name}", last_part(owner)));
        let given = self.positional;
        match (self.parameters.iter().any(|(keyword, _)| keyword.is_some()), self.arity) {
            (false, _) if self.has_keywords => Some(format!("{full_name}() takes no keyword arguments")),
            _ if self.is_constructor || !is_about_count => None,
            (false, (0, 0)) if given == 0 => None,
            (false, (0, 0)) => Some(format!("{full_name}() takes no arguments ({given} given)")),
            (false, (1, 1)) => Some(format!("{full_name}() takes exactly one argument ({given} given)")),
            (true, (0, 0)) => Some(format!("{name}() takes no positional arguments")),
            _ => None,
        }
    }
}
