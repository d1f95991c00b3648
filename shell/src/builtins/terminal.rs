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
            _ if flags.last_of(b"nrw").is_some() => Err(shell.fail("this shell keeps no history")),
            _ if flags.last_of(b"ac").is_some() => Ok(0),
            [_, _, ..] => Err(shell.fail("too many arguments")),
            operands => Ok(jump::count(shell, operands)?.is_some_and(|count| count.is_err()).into()),
        }
    },
};
pub(super) const FC: Builtin = Builtin {
    name: "fc",
    synopsis: "-l [-nr] [first] [last]",
    run: |shell, args| match args.first() {
        Some(first) if first.starts_with(b"-") && first.contains(&b'l') => Ok(0),
        _ => Err(shell.fail("no command found: this shell keeps no history")),
    },
    ..HISTORY
};

pub(super) const COMPLETE: Builtin = Builtin {
    name: "complete",
    synopsis: "[arg ...]",
    help: "Accepts a setting for a terminal, so that start-up files can be sourced. Nothing is completed or bound to a key,\nso asking for the settings fails.",
    run: |shell, args| {
        let flags = Flags::parse(shell, args, "abcdefgjko:prsuvA:G:W:P:S:X:F:C:DEI")?;
        refuse_question(shell, args.is_empty() || flags.has(b'p'))
    },
};
pub(super) const BIND: Builtin = Builtin {
    name: "bind",
    run: |shell, args| {
        let flags = Flags::parse(shell, args, "lvpVPsSXf:q:u:m:r:x:")?;
        refuse_question(shell, flags.last_of(b"lvpVPsSXq").is_some())
    },
    ..COMPLETE
};
pub(super) const COMPOPT: Builtin = Builtin {
    name: "compopt",
    run: |shell, _| Err(shell.fail("not currently executing completion function")),
    ..COMPLETE
};

fn refuse_question(shell: &Interp, asks: bool) -> Exec {
    if asks { Err(shell.fail("this shell keeps no completions and no key bindings")) } else { Ok(0) }
}

fn no_job_control(shell: &mut Interp, _: Args) -> Exec {
    Err(shell.fail("no job control"))
}
