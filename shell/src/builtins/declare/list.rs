//! Showing variables in a form that can be read back.

use bstr::ByteSlice;
use heimdall_shell_syntax::print;

use crate::builtins::refuse;
use crate::exec::{Exec, Interp, Opt};
use crate::vars::{Attributes, Value, Var, quote};

/// The variable with the value that the shell computes for it, if it does.
fn current(shell: &Interp, name: &str, var: &Var) -> Var {
    let mut var = var.clone();
    if let Some(value) = var.special.then(|| shell.special_value(name)).flatten() {
        var.value = value;
    }
    var
}

/// The variable as a list of all shows it. Bash computes most values only when they are asked for by name, so
/// `set | grep word` does not find its own text in `BASH_COMMAND`, and listing draws no `RANDOM` number.
fn listed(shell: &Interp, name: &str, var: &Var) -> Var {
    let mut var = var.clone();
    match name {
        _ if !var.special => {}
        "BASH_ARGC" | "BASH_ARGV" | "DIRSTACK" | "GROUPS" => var.clear(),
        "BASHPID" | "BASH_ARGV0" | "BASH_COMMAND" | "BASH_SUBSHELL" | "EPOCHREALTIME" | "EPOCHSECONDS" | "LINENO"
        | "RANDOM" | "SECONDS" | "SRANDOM" => var.value = Value::Unset,
        "PIPESTATUS" if shell.pipe_status.is_empty() => {}
        _ => return current(shell, name, &var),
    }
    var
}

fn show(shell: &Interp, name: &str, var: &Var) -> Exec<()> {
    shell.print_line(quote::declaration(name, var, quote::double))
}

pub(super) fn one(shell: &Interp, name: &[u8], only_local: bool) -> Exec<()> {
    let text = name.to_str_lossy();
    let var = shell.vars.get(&text).filter(|var| !only_local || shell.vars.is_local(var));
    let var = var.ok_or_else(|| refuse(shell, name, "not found"))?;
    show(shell, &text, &current(shell, &text, var))
}

/// Those that are of the kind of array in `wanted`, and have any of its other attributes.
pub(super) fn matching(shell: &Interp, wanted: Attributes, only_local: bool) -> Exec {
    let others = wanted.without(Attributes::ARRAY);
    for (name, var) in shell.vars.sorted() {
        let fits = [others, wanted.without(others)].iter().all(|&any| any == Attributes::NONE || var.is(any));
        if fits && (!only_local || shell.vars.is_local(var)) {
            show(shell, name, &listed(shell, name, var))?;
        }
    }
    Ok(0)
}

pub(in crate::builtins) fn as_set_does(shell: &Interp) -> Exec {
    for (name, var) in shell.vars.sorted() {
        let value = quote::assigned(&listed(shell, name, var).value, quote::if_needed);
        if !value.is_empty() {
            shell.print_line([name.as_bytes(), &value].concat())?;
        }
    }
    if !shell.options.has(Opt::Posix) {
        shell.tables.functions.values().try_for_each(|it| shell.print_line(print::function(&it.function)))?;
    }
    Ok(0)
}
