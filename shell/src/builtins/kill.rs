//! `kill`

use std::sync::Weak;

use bstr::ByteSlice;
use heimdall_command::signal;

use super::{Args, Builtin, each_operand, jobs, number, refuse, usage_error, without_dashes};
use crate::exec::{Exec, Interp};

pub(super) const KILL: Builtin = Builtin {
    name: "kill",
    synopsis: "[-s sigspec | -n signum | -sigspec] pid | jobspec ... or kill -l [sigspec]",
    help: "Sends a signal, TERM by default, to this shell's own jobs and subshells.\n  -l  list the signals, or turn names into numbers and back",
    run,
};

fn run(shell: &mut Interp, args: Args) -> Exec {
    let (name, targets) = match args.split_first().map(|(first, rest)| (&first[..], rest)) {
        Some((b"-l" | b"-L", rest)) => return list(shell, without_dashes(rest)),
        Some((b"-s" | b"-n", [name, rest @ ..])) => (&name[..], rest),
        Some((flag @ (b"-s" | b"-n"), [])) => return Err(refuse(shell, flag, "option requires an argument")),
        Some(([b'-', name @ ..], rest)) if name != b"-" => (name, rest),
        _ => (&b"TERM"[..], args),
    };
    let signal = signal::parse(name).filter(|&number| number <= signal::LAST);
    let signal = signal.ok_or_else(|| refuse(shell, name, "invalid signal specification"))?;
    if signal::suspends(signal) {
        return Err(refuse(shell, name, "this shell cannot suspend a job"));
    }
    if without_dashes(targets).is_empty() {
        return Err(usage_error(shell));
    }
    each_operand(shell, without_dashes(targets), |shell, target| {
        let pid = match number::<i64>(target) {
            _ if target.starts_with(b"%") => jobs::find(shell, target)?.process.pid,

            Some(0) => shell.shell_pid,
            Some(pid) => pid.unsigned_abs().try_into().unwrap_or(u32::MAX),
            None => return Err(refuse(shell, target, "arguments must be process or job IDs")),
        };
        let process = shell.run.runtime.processes.lock().get(&pid).cloned();
        let process = process.as_ref().and_then(Weak::upgrade);
        let process = process.ok_or_else(|| shell.fail(format_args!("({pid}) - No such process")))?;
        match (signal, target) {
            (0, _) => {}
            (_, [b'%' | b'-', ..] | b"0") => process.send_to_group(signal),
            _ => process.send(signal),
        }
        Ok(())
    })
}

pub(super) fn list(shell: &mut Interp, signals: Args) -> Exec {
    if signals.is_empty() {
        let entries: Vec<_> =
            (1..=signal::LAST).filter_map(|it| Some(format!("{it:2}) {}", signal::full_name(it)?))).collect();
        entries
            .chunks(5)
            .try_for_each(|row| shell.print_line(row.join("\t") + if row.len() < 5 { "\t" } else { "" }))?;
    }
    each_operand(shell, signals, |shell, text| {
        let answer = match number::<u8>(text) {
            Some(status) => signal::name(if status > 128 { status - 128 } else { status }),
            None => signal::parse(text).map(|number| number.to_string()),
        };
        shell.print_line(
            answer.ok_or_else(|| shell.fail(format_args!("{}: invalid signal specification", text.as_bstr())))?,
        )
    })
}
