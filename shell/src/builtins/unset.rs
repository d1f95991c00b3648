//! `unset`

use super::{Args, Builtin, Flags, each_operand, refuse};
use crate::exec::{Exec, Interp, Place};
use crate::vars::Attributes;

pub(super) const UNSET: Builtin = Builtin {
    name: "unset",
    synopsis: "[-f] [-v] [-n] [name ...]",
    help: "Removes variables or elements, or else functions.\n  -f  only functions\n  -v  only variables\n  -n  a reference itself, not what it names",
    run,
};

fn run(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "fnv")?;
    if flags.has(b'f') && flags.has(b'v') {
        return Err(shell.fail("cannot simultaneously unset a function and a variable"));
    }
    each_operand(shell, flags.operands, |shell, operand| match Place::parse(operand) {
        _ if flags.has(b'f') => remove_function(shell, operand),
        None if flags.has(b'v') => Err(shell.invalid_name(operand)),
        None => remove_function(shell, operand),
        Some((name, subscript)) => match shell.vars.get(name).map(|var| var.is(Attributes::NAMEREF)) {
            None if !flags.has(b'v') => remove_function(shell, operand),
            Some(true) if flags.has(b'n') => shell.unset(&Place::whole(name)),
            Some(_) if !flags.has(b'n') => shell.place(&name.into(), subscript).and_then(|place| shell.unset(&place)),
            _ => Ok(()),
        },
    })
}

fn remove_function(shell: &mut Interp, name: &[u8]) -> Exec<()> {
    match shell.tables.functions.get(name) {
        Some(found) if found.attributes.has(Attributes::READONLY) => {
            return Err(refuse(shell, name, "cannot unset: readonly function"));
        }
        Some(_) => drop(shell.tables_mut().functions.remove(name)),
        None => {}
    }
    Ok(())
}
