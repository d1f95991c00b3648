//! The builtins for job control, history and line editing. They answer as in a bash without a terminal.

use super::{Args, Builtin, Flags, jump};
use crate::exec::{Exec, Interp};

const NO_JOB_CONTROL: &str = "Fails: this shell has no job control. Use `wait` and `kill`.";

pub(super) const FG: Builtin =
    Builtin { name: "fg", synopsis: "[job_spec]", help: NO_JOB_CONTROL, run: no_job_control };
pub(super) const BG: Builtin = Builtin { name: "bg", ..FG };
pub(super) const SUSPEND: Builtin = Builtin { name: "suspend", synopsis: "[-f]", ..FG };

pub(super) const HISTORY: Builtin = Builtin {
    name: "history",
    synopsis: "[-c] [-anrw] [n]",
    help: "Lists nothing: scripts have no history.",
    run: |shell, args| {
        let flags = Flags::parse(shell, args, "acnrw")?;
        match flags.operands {
            _ if flags.last_of(b"acnrw").is_some() => Ok(0),
            [_, _, ..] => Err(shell.fail("too many arguments")),
            operands => Ok(jump::count(shell, operands)?.is_some_and(|count| count.is_err()).into()),
        }
    },
};
pub(super) const FC: Builtin = Builtin { name: "fc", synopsis: "[arg ...]", run: |_, _| Ok(0), ..HISTORY };

pub(super) const COMPLETE: Builtin = Builtin {
    name: "complete",
    synopsis: "[arg ...]",
    help: "Does nothing, so that start-up files can be sourced: this shell has no completions and no key bindings.",
    run: |_, _| Ok(0),
};
pub(super) const BIND: Builtin = Builtin { name: "bind", ..COMPLETE };
pub(super) const COMPOPT: Builtin = Builtin {
    name: "compopt",
    run: |shell, _| Err(shell.fail("not currently executing completion function")),
    ..COMPLETE
};

fn no_job_control(shell: &mut Interp, _: Args) -> Exec {
    Err(shell.fail("no job control"))
}
