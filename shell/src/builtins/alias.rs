//! `alias` and `unalias`.

use std::sync::Arc;

use bstr::ByteSlice;

use super::{Args, Builtin, Flags, each_operand, refuse, usage_error};
use crate::exec::{Exec, Interp};
use crate::vars::quote;

pub(super) const ALIAS: Builtin = Builtin {
    name: "alias",
    synopsis: "[-p] [name[=value] ... ]",
    help: "Defines or shows aliases. A script expands them only after `shopt -s expand_aliases`.",
    run: alias,
};
pub(super) const UNALIAS: Builtin = Builtin {
    name: "unalias",
    synopsis: "[-a] name [name ...]",
    help: "Removes aliases, or with -a all of them.",
    run: unalias,
};

fn alias(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "p")?;
    if flags.has(b'p') || flags.operands.is_empty() {
        shell.tables.aliases.keys().try_for_each(|name| show(shell, name))?;
    }
    each_operand(shell, flags.operands, |shell, operand| match operand.split_once_str("=") {
        None | Some(([], _)) => show(shell, operand),
        Some((name, _)) if name.find_byteset(" \t\n|&;()<>'\"\\`$/").is_some() => {
            Err(shell.fail(format_args!("`{}': invalid alias name", name.as_bstr())))
        }
        Some((name, value)) => {
            Arc::make_mut(&mut shell.tables_mut().aliases).insert(name.to_vec(), value.to_vec());
            Ok(())
        }
    })
}

pub(super) fn show(shell: &Interp, name: &[u8]) -> Exec<()> {
    let value = shell.tables.aliases.get(name).ok_or_else(|| refuse(shell, name, "not found"))?;
    shell.print_line([b"alias ", name, b"=", &quote::single(value)].concat())
}

fn unalias(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "a")?;
    if flags.has(b'a') {
        shell.tables_mut().aliases = Arc::default();
        return Ok(0);
    }
    if flags.operands.is_empty() {
        return Err(usage_error(shell));
    }
    each_operand(shell, flags.operands, |shell, name| {
        Arc::make_mut(&mut shell.tables_mut().aliases)
            .remove(name)
            .map(drop)
            .ok_or_else(|| refuse(shell, name, "not found"))
    })
}
