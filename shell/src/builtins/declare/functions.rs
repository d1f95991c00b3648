//! `declare -f` and `export -f`.

use bstr::ByteSlice;
use heimdall_shell_syntax::print;

use super::Request;
use crate::builtins::{Flags, each_operand, refuse};
use crate::exec::{Definition, Exec, Flow, Interp, Opt};
use crate::vars::Attributes;

pub(super) fn declare(shell: &mut Interp, flags: &Flags, request: Request) -> Exec {
    let only_names = flags.has(b'F');
    if flags.operands.is_empty() {
        let wanted = |it: &&Definition| request.add == Attributes::NONE || it.attributes.has(request.add);
        return shell
            .tables
            .functions
            .values()
            .filter(wanted)
            .try_for_each(|it| show(shell, it, only_names))
            .map(|()| 0);
    }
    let changes = (request.add | request.remove) != Attributes::NONE;
    each_operand(shell, flags.operands, |shell, name| {
        let Some(definition) = shell.tables.functions.get(name) else {
            return Err(match name.contains(&b'=') {
                _ if request.only_marks => refuse(shell, name, "not a function"),
                true => shell.fail("cannot use `-f' to make functions"),
                false if flags.has(b'p') => refuse(shell, name, "not found"),
                false => Flow::Fail(1),
            });
        };
        if changes {
            let attributes =
                (definition.attributes | request.add).without(request.remove.without(Attributes::READONLY));
            shell.tables_mut().functions.entry(name.to_vec()).and_modify(|it| it.attributes = attributes);
            Ok(())
        } else if flags.has(b'p') {
            show(shell, definition, only_names)
        } else if !only_names {
            shell.print_line(print::function(&definition.function))
        } else if shell.options.has(Opt::ExtDebug) {
            shell.print_line(format!(
                "{} {} {}",
                name.as_bstr(),
                definition.function.body.line,
                definition.source.as_bstr()
            ))
        } else {
            shell.print_line(name)
        }
    })
}

fn show(shell: &Interp, definition: &Definition, only_name: bool) -> Exec<()> {
    if !only_name {
        shell.print_line(print::function(&definition.function))?;
    }
    if only_name || definition.attributes != Attributes::NONE {
        shell
            .print_line([b"declare -f", &*definition.attributes.letters(), b" ", &definition.function.name].concat())?;
    }
    Ok(())
}
