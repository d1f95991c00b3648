//! `command` and `builtin`.

use super::type_::{self, Search, Style};
use super::{Args, Builtin, Flags};
use crate::exec::{DEFAULT_PATH, Exec, Interp};
use crate::vars::Value;

pub(super) const COMMAND: Builtin = Builtin {
    name: "command",
    synopsis: "[-pVv] command [arg ...]",
    help: "Runs a builtin or a program, even if a function has its name.\n  -p  search the default PATH\n  -v  print what would run\n  -V  describe it as `type` does",
    run: command,
};
pub(super) const BUILTIN: Builtin = Builtin {
    name: "builtin",
    synopsis: "[shell-builtin [arg ...]]",
    help: "Runs a builtin, even if a function has its name.",
    run: builtin,
};

fn command(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "pvV")?;
    if !flags.has(b'p') {
        return run_or_describe(shell, &flags);
    }
    let scope = shell.vars.enter(false);
    shell.vars.bind_temporary("PATH", Value::scalar(DEFAULT_PATH));
    let outcome = run_or_describe(shell, &flags);
    shell.vars.leave(scope);
    outcome
}

fn run_or_describe(shell: &mut Interp, flags: &Flags) -> Exec {
    let style = match flags.last_of(b"vV") {
        Some(b'v') => Style::Reusable,
        Some(_) => Style::Sentence,
        None => return shell.check_stack().and_then(|()| shell.run_command(flags.operands, false)),
    };
    let mut any = flags.operands.is_empty();
    for name in flags.operands {
        any |= type_::describe(shell, name, style, Search::default())?;
    }
    Ok((!any).into())
}

fn builtin(shell: &mut Interp, args: Args) -> Exec {
    shell.check_stack()?;
    match Flags::parse(shell, args, "")?.operands {
        [] => Ok(0),
        [name, rest @ ..] => shell.run_builtin_named(name, rest),
    }
}
