//! `ulimit`. A limit is either kept or refused, never only recorded.

use heimdall_command::stream::{Limit, Resource, UNLIMITED};

use super::{Args, Builtin, Flags, number, refuse};
use crate::exec::{Exec, Interp, Opt};

pub(super) const ULIMIT: Builtin = Builtin {
    name: "ulimit",
    synopsis: "[-SHacdefilmnpqrstuvxR] [limit]",
    help: "Shows or sets a limit. Those on memory, the stack, CPU time and processes cannot be lowered: use `timeout`.\n  -a  show all, with their letters\n  -f  the size of a file, in KiB\n  -n  the number of open files\n  -S, -H  the soft or the hard limit",
    run,
};

/// The resources that commands use, but that cannot be counted for one of them, since all share a process. Of the
/// others, nothing here uses any but files, so every limit on them holds.
const UNCOUNTED: &[u8] = b"dstuv";

/// The usual hard limit. Scripts raise the soft one as a precaution, and the session's own limit still holds.
const MAX_OPEN_FILES: u64 = 524_288;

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
        let (resource, scale, first) = match letter {
            b'f' => (Resource::FileSize, if shell.options.has(Opt::Posix) { 512 } else { 1024 }, first),
            b'n' => (Resource::OpenFiles, 1, shell.limits().open_files.into()),
            _ => (Resource::Other(letter), 1, first),
        };
        let hard = match letter {
            b'n' => first.max(MAX_OPEN_FILES),
            b'p' => first,
            _ => UNLIMITED,
        };
        let mut limit = shell.descriptors.limits().get(resource).unwrap_or(Limit { soft: first, hard });
        let Some(text) = flags.operands.first() else {
            let value = if flags.has(b'H') && !flags.has(b'S') { limit.hard } else { limit.soft };
            let value = if value == UNLIMITED { "unlimited".into() } else { (value / scale).to_string() };
            let unit = format!("({unit}-{})", char::from(letter));
            shell.print_line(if chosen.len() > 1 { format!("{name:20} {unit:>20} {value}") } else { value })?;
            continue;
        };
        let value = match &text[..] {
            b"unlimited" => UNLIMITED,
            b"hard" => limit.hard,
            b"soft" => limit.soft,
            _ => {
                let count: u64 = number(text).ok_or_else(|| refuse(shell, text, "invalid number"))?;
                count.checked_mul(scale).ok_or_else(|| refuse(shell, text, "limit out of range"))?
            }
        };
        let old_hard = limit.hard;
        if flags.has(b'S') || !flags.has(b'H') {
            limit.soft = value;
        }
        if flags.has(b'H') || !flags.has(b'S') {
            limit.hard = value;
        }
        let problem = if letter == b'p' || limit.soft > limit.hard {
            "Invalid argument"
        } else if limit.hard > old_hard {
            "Operation not permitted"
        } else if UNCOUNTED.contains(&letter) && limit.soft < first {
            "it cannot be enforced, since all commands share one process"
        } else {
            shell.descriptors.set_limit(resource, limit);
            continue;
        };
        return Err(shell.fail(format_args!("{name}: cannot modify limit: {problem}")));
    }
    Ok(0)
}
