//! Giving a call's arguments to a function's parameters. A call that does not fit is left to RustPython, for its error.

use super::cursor::Slot;
use crate::builtins::function::PyFunction;
use crate::builtins::{PyCode, PyStr};
use crate::bytecode::CodeFlags;
use crate::heimdall::objects::known::exact;
use crate::{AsObject, PyObject, PyObjectRef, VirtualMachine};

#[derive(Clone, Copy)]
pub(super) struct Arguments<'a> {
    /// The positional ones, and then one for each keyword.
    pub values: &'a [&'a PyObject],
    /// No two are equal.
    pub keywords: &'a [PyObjectRef],
}

impl Arguments<'_> {
    pub fn positional_count(self) -> usize {
        self.values.len() - self.keywords.len()
    }
}

/// Fills the parameters among a new frame's variables. It runs no Python code.
#[inline]
pub(super) fn bind(
    function: &PyFunction,
    arguments: Arguments<'_>,
    slots: &mut [Slot],
    vm: &VirtualMachine,
) -> Option<()> {
    let code: &PyCode = &function.code;
    let (positional, named) = arguments.values.split_at(arguments.positional_count());
    let (arity, parameters) = (code.arg_count as usize, (code.arg_count + code.kwonlyarg_count) as usize);
    let (slots, rest) = slots.split_at_mut_checked(parameters)?;
    let (given, extra) = positional.split_at(arity.min(positional.len()));
    for (slot, &value) in slots.iter_mut().zip(given) {
        *slot = Some(value.to_owned());
    }
    let mut rest = rest.iter_mut();
    if code.flags.contains(CodeFlags::VARARGS) {
        *rest.next()? = Some(vm.ctx.new_tuple(extra.iter().map(|&value| value.to_owned()).collect()).into());
    } else if !extra.is_empty() {
        return None;
    }
    let others = code.flags.contains(CodeFlags::VARKEYWORDS).then(|| vm.ctx.new_dict());
    for (keyword, &value) in arguments.keywords.iter().zip(named) {
        let (text, first) = (exact::<PyStr>(keyword)?, code.posonlyarg_count as usize);
        let names = code.varnames.get(first..parameters)?;
        let position = vm.ctx.interned_str(text).and_then(|name| names.iter().position(|it| std::ptr::eq(*it, name)));
        match position.map(|position| &mut slots[first + position]) {
            Some(slot @ None) => *slot = Some(value.to_owned()),
            Some(_) => return None,
            None => others.as_ref()?.entries.push(text.cached_hash(), keyword.clone(), value.to_owned()),
        }
    }
    if let Some(others) = others {
        *rest.next()? = Some(others.into());
    }
    if given.len() == parameters {
        return Some(());
    }
    let (defaults, keyword_defaults) = &*function.defaults_and_kwdefaults.lock();
    let defaults = defaults.as_ref().map_or(&[][..], |defaults| defaults.as_slice());
    for (position, slot) in slots.iter_mut().enumerate().skip(given.len()).filter(|(_, slot)| slot.is_none()) {
        *slot = Some(if position < arity {
            defaults[(defaults.len() + position).checked_sub(arity)?].clone()
        } else {
            let defaults = &exact::<crate::builtins::PyDict>(keyword_defaults.as_ref()?.as_object())?.entries;
            defaults.value_at(defaults.find_name(code.varnames.get(position)?).ok()??)
        });
    }
    Some(())
}
