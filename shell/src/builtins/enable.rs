//! `enable`

use super::{Args, BUILTINS, Builtin, Flags, each_operand, find, is_special, refuse};
use crate::exec::{Exec, Interp};

pub(super) const ENABLE: Builtin = Builtin {
    name: "enable",
    synopsis: "[-a] [-nps] [name ...]",
    help: "Turns builtins on, or lists them.\n  -n  turn them off, or list those that are off\n  -a  list all\n  -s  list only the special ones",
    run,
};

fn run(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "anps")?;
    if flags.operands.is_empty() {
        for Builtin { name, .. } in BUILTINS.iter().filter(|it| !flags.has(b's') || is_special(it.name.as_bytes())) {
            let is_off = shell.tables.disabled.contains(name);
            if flags.has(b'a') || is_off == flags.has(b'n') {
                shell.print_line(format!("enable {}{name}", if is_off { "-n " } else { "" }))?;
            }
        }
    }
    each_operand(shell, flags.operands, |shell, name| {
        let name = find(name).ok_or_else(|| refuse(shell, name, "not a shell builtin"))?.name;
        let disabled = &mut shell.tables_mut().disabled;
        disabled.retain(|known| *known != name);
        disabled.extend(flags.has(b'n').then_some(name));
        Ok(())
    })
}
