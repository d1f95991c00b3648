//! `shopt`

use super::{Args, Builtin, Flags, each_operand, refuse};
use crate::exec::{Exec, Flow, Interp, Opt};

pub(super) const SHOPT: Builtin = Builtin {
    name: "shopt",
    synopsis: "[-pqsu] [-o] [optname ...]",
    help: "Shows options such as nullglob, globstar and extglob, and fails if one is off.\n  -s, -u  turn them on or off\n  -o  the options of `set -o`\n  -p  show them as commands\n  -q  show nothing",
    run,
};

fn run(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "opqsu")?;
    if flags.has(b's') && flags.has(b'u') {
        return Err(shell.fail("cannot set and unset shell options simultaneously"));
    }
    let (of_set, wanted) = (flags.has(b'o'), flags.last_of(b"su").map(|letter| letter == b's'));
    let table = if of_set { Opt::SET } else { Opt::SHOPT };
    let report = |shell: &Interp, name, on| {
        if flags.has(b'q') { Ok(()) } else { show(shell, name, on, of_set, flags.has(b'p')) }
    };
    if flags.operands.is_empty() {
        let states = table.iter().map(|&(name, option)| (name, shell.options.has(option)));
        states
            .filter(|(_, on)| wanted.is_none_or(|wanted| wanted == *on))
            .try_for_each(|(name, on)| report(shell, name, on))?;
    }
    each_operand(shell, flags.operands, |shell, name| {
        let problem = if of_set { "invalid option name" } else { "invalid shell option name" };
        let &(name, option) =
            table.iter().find(|it| it.0.as_bytes() == name).ok_or_else(|| refuse(shell, name, problem))?;
        if let Some(on) = wanted {
            if let Some(problem) = option.refusal().filter(|_| on) {
                return Err(shell.fail(problem));
            }
            // These two only tell how the shell was started.
            if !matches!(option, Opt::LoginShell | Opt::RestrictedShell) {
                shell.options.set(option, on);
            }
            return Ok(());
        }
        report(shell, name, shell.options.has(option))?;
        if shell.options.has(option) { Ok(()) } else { Err(Flow::Fail(1)) }
    })
}

pub(super) fn show(shell: &Interp, name: &str, on: bool, of_set: bool, as_command: bool) -> Exec<()> {
    shell.print_line(match (as_command, of_set) {
        (false, _) => format!("{name:15}\t{}", if on { "on" } else { "off" }),
        (true, true) => format!("set {}o {name}", if on { '-' } else { '+' }),
        (true, false) => format!("shopt -{} {name}", if on { 's' } else { 'u' }),
    })
}
