//! `caller`

use bstr::ByteSlice;

use super::{Args, Builtin, Flags, number, usage_error};
use crate::exec::{Call, Exec, Interp};

pub(super) const CALLER: Builtin = Builtin {
    name: "caller",
    synopsis: "[expr]",
    help: "Shows the line and file that called this function.\nWith a number, it goes that many calls further out and names the function too.",
    run,
};

fn run(shell: &mut Interp, args: Args) -> Exec {
    let text = Flags::parse(shell, args, "")?.operands.first();
    let depth = text.map_or(Some(0), |text| number(text)).ok_or_else(|| usage_error(shell))?;
    let Some(call) = Call::stack(&shell.position.call).nth(depth) else { return Ok(1) };
    shell.print_line(match (&call.caller, text) {
        (None, Some(_)) => return Ok(1),
        (None, None) => format!("{} NULL", call.line),
        (Some(outer), None) => format!("{} {}", call.line, outer.source.as_bstr()),
        (Some(outer), Some(_)) => format!("{} {} {}", call.line, outer.name().as_bstr(), outer.source.as_bstr()),
    })?;
    Ok(0)
}
