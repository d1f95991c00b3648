//! `trap`

use heimdall_command::signal;

use super::{Args, Builtin, Flags, each_operand, kill, refuse, usage_error};
use crate::exec::{Exec, Interp};
use crate::vars::quote;

pub(super) const TRAP: Builtin = Builtin {
    name: "trap",
    synopsis: "[-lp] [[arg] signal_spec ...]",
    help: "Runs ARG when a signal comes, or at EXIT, ERR, DEBUG or RETURN. '' ignores the signal, and - resets it.\n  -l  list the signals\n  -p  show the traps",
    run,
};

fn run(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "lp")?;
    let parse = |shell: &Interp, name: &[u8]| {
        signal::parse(name).ok_or_else(|| refuse(shell, name, "invalid signal specification"))
    };
    let is_number = |word: &[u8]| word.iter().all(u8::is_ascii_digit) && signal::parse(word).is_some();
    let (action, signals) = match flags.operands {
        _ if flags.has(b'l') => return kill::list(shell, &[]),
        [] => return show(shell, None).map(|()| 0),
        names if flags.has(b'p') => {
            return each_operand(shell, names, |shell, name| show(shell, Some(parse(shell, name)?)));
        }
        [only] if signal::parse(only).is_none() => return Err(usage_error(shell)),
        all @ [first, rest @ ..] if rest.is_empty() || is_number(first) => (None, all),
        [first, rest @ ..] => (Some(&first[..]).filter(|action| action != b"-"), rest),
    };
    each_operand(shell, signals, |shell, name| parse(shell, name).map(|number| shell.set_trap(number, action)))
}

fn show(shell: &Interp, only: Option<u8>) -> Exec<()> {
    shell.traps.listed().filter(|(number, _)| only.is_none_or(|only| only == *number)).try_for_each(
        |(number, action)| {
            let name = signal::full_name(number).unwrap_or_else(|| number.to_string());
            shell.print_line([b"trap -- ", &*quote::single(action), b" ", name.as_bytes()].concat())
        },
    )
}
