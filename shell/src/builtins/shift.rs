//! `shift`

use super::{Args, Builtin, jump};
use crate::exec::{Exec, Flow, Interp, Opt};

pub(super) const SHIFT: Builtin =
    Builtin { name: "shift", synopsis: "[n]", help: "Drops the first positional parameter, or N of them.", run };

fn run(shell: &mut Interp, args: Args) -> Exec {
    let count = jump::count(shell, args)?.unwrap_or(Ok(1)).map_err(|()| Flow::Fail(1))?;
    match usize::try_from(count) {
        Ok(count) if count <= shell.arguments.len() => shell.arguments.shift(count),
        Ok(_) if !shell.options.has(Opt::ShiftVerbose) => return Ok(1),
        _ => return Err(shell.fail(format_args!("{count}: shift count out of range"))),
    }
    Ok(0)
}
