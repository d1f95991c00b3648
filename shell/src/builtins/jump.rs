//! `break`, `continue`, `return`, `exit` and `logout`.

use bstr::ByteSlice;

use super::{Args, Builtin, number, without_dashes};
use crate::exec::{Exec, Flow, Interp, Opt};

pub(super) const BREAK: Builtin = Builtin {
    name: "break",
    synopsis: "[n]",
    help: "Leaves the innermost loop, or N of them.",
    run: |shell, args| leave_loops(shell, args, Flow::Break),
};
pub(super) const CONTINUE: Builtin = Builtin {
    name: "continue",
    synopsis: "[n]",
    help: "Starts the next turn of the innermost loop, or of the Nth.",
    run: |shell, args| leave_loops(shell, args, Flow::Continue),
};
pub(super) const RETURN: Builtin = Builtin {
    name: "return",
    synopsis: "[n]",
    help: "Ends a function or a sourced file, with status N or the latest.",
    run: return_,
};
pub(super) const EXIT: Builtin = Builtin {
    name: "exit",
    synopsis: "[n]",
    help: "Ends the script, with status N or the latest. The session and its variables go on.",
    run: |shell, args| Err(Flow::Exit(final_status(shell, args)?)),
};
pub(super) const LOGOUT: Builtin =
    Builtin { name: "logout", synopsis: "[n]", help: "Ends a login shell.", run: logout };

/// The only argument, if any. `Err` within means that it is no number, which has been reported.
pub(super) fn count(shell: &Interp, args: Args) -> Exec<Option<Result<i64, ()>>> {
    let Some((first, rest)) = without_dashes(args).split_first() else { return Ok(None) };
    let count =
        number(first).ok_or_else(|| shell.complain(format_args!("{}: numeric argument required", first.as_bstr())));
    if count.is_ok() && !rest.is_empty() {
        shell.complain("too many arguments");
        return Err(shell.discard());
    }
    Ok(Some(count))
}

fn leave_loops(shell: &mut Interp, args: Args, jump: fn(u32) -> Flow) -> Exec {
    let loops = shell.position.loops;
    if loops == 0 {
        shell.complain("only meaningful in a `for', `while', or `until' loop");
        return Ok(0);
    }
    let levels = count(shell, args)?.unwrap_or(Ok(1)).map_err(|()| Flow::Exit(shell.status | 128))?;
    shell.status = (levels < 1).into();
    if levels < 1 {
        shell.complain(format_args!("{levels}: loop count out of range"));
        return Err(Flow::Break(loops));
    }
    Err(jump(levels.min(loops.into()) as u32))
}

fn final_status(shell: &Interp, args: Args) -> Exec {
    let latest = shell.scratch.status_before_trap.unwrap_or(shell.status);
    Ok(count(shell, args)?.map_or(latest, |count| count.map_or(2, |count| count as u8)))
}

fn return_(shell: &mut Interp, args: Args) -> Exec {
    let status = final_status(shell, args)?;
    if shell.position.call.as_ref().is_none_or(|call| call.depth == 0) {
        return Err(shell.misuse("can only `return' from a function or sourced script"));
    }
    Err(Flow::Return(status))
}

fn logout(shell: &mut Interp, args: Args) -> Exec {
    if !shell.options.has(Opt::LoginShell) {
        return Err(shell.fail("not login shell: use `exit'"));
    }
    Err(Flow::Exit(final_status(shell, args)?))
}
