//! `ulimit`. It remembers what is set, but the limits in force are the embedder's.

use super::{Args, Builtin, Flags, number, refuse};
use crate::exec::{Exec, Interp};

pub(super) const ULIMIT: Builtin = Builtin {
    name: "ulimit",
    synopsis: "[-SHacdefilmnpqrstuvxR] [limit]",
    help: "Shows or records a limit. It is not enforced: the session's own limits hold.\n  -a  show all, with their letters\n  -S, -H  the soft or the hard limit",
    run,
};

const UNLIMITED: u64 = u64::MAX;

/// Each letter with its name, unit and first value.
const RESOURCES: [(u8, &str, &str, u64); 17] = [
    (b'R', "real-time non-blocking time", "microseconds, ", UNLIMITED),
    (b'c', "core file size", "blocks, ", 0),
    (b'd', "data seg size", "kbytes, ", UNLIMITED),
    (b'e', "scheduling priority", "", 0),
    (b'f', "file size", "blocks, ", UNLIMITED),
    (b'i', "pending signals", "", UNLIMITED),
    (b'l', "max locked memory", "kbytes, ", 8192),
    (b'm', "max memory size", "kbytes, ", UNLIMITED),
    (b'n', "open files", "", 1024),
    (b'p', "pipe size", "512 bytes, ", 8),
    (b'q', "POSIX message queues", "bytes, ", 819_200),
    (b'r', "real-time priority", "", 0),
    (b's', "stack size", "kbytes, ", 8192),
    (b't', "cpu time", "seconds, ", UNLIMITED),
    (b'u', "max user processes", "", UNLIMITED),
    (b'v', "virtual memory", "kbytes, ", UNLIMITED),
    (b'x', "file locks", "", UNLIMITED),
];

fn run(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "SHacdefilmnpqrstuvxR")?;
    let names_none = !RESOURCES.iter().any(|it| flags.has(it.0));
    let chosen: Vec<_> =
        RESOURCES.iter().filter(|it| flags.has(b'a') || flags.has(it.0) || (names_none && it.0 == b'f')).collect();
    for &&(letter, name, unit, first) in &chosen {
        let limit =
            |hard| shell.tables.ulimits.get(&(letter, hard)).copied().unwrap_or(if hard { UNLIMITED } else { first });
        let Some(text) = flags.operands.first() else {
            let value = Some(limit(flags.has(b'H'))).filter(|&value| value != UNLIMITED);
            let value = value.map_or("unlimited".into(), |value| value.to_string());
            let unit = format!("({unit}-{})", char::from(letter));
            shell.print_line(if chosen.len() > 1 { format!("{name:20} {unit:>20} {value}") } else { value })?;
            continue;
        };
        let value = match &text[..] {
            b"unlimited" => UNLIMITED,
            b"hard" | b"soft" => limit(text == b"hard"),
            _ => number(text).ok_or_else(|| refuse(shell, text, "invalid number"))?,
        };
        if value > limit(true) {
            return Err(shell.fail(format_args!("{name}: cannot modify limit: Operation not permitted")));
        }
        for hard in [false, true]
            .into_iter()
            .filter(|&hard| flags.last_of(b"SH").is_none() || flags.has(if hard { b'H' } else { b'S' }))
        {
            shell.tables_mut().ulimits.insert((letter, hard), value);
        }
    }
    Ok(0)
}
