//! `umask`

use bstr::ByteSlice;
use heimdall_shell_common::mode::{ModeChange, permissions};

use super::{Args, Builtin, Flags, refuse};
use crate::exec::{Exec, Interp};

pub(super) const UMASK: Builtin = Builtin {
    name: "umask",
    synopsis: "[-p] [-S] [mode]",
    help: "Shows or sets the permissions that new files do not get.\n  -S  show those that they get, in letters\n  -p  show it as a command",
    run,
};

fn run(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "pS")?;
    if let Some(text) = flags.operands.first() {
        shell.fs = shell.fs.with_umask(parse(shell, text)? & 0o777);
        if !flags.has(b'S') {
            return Ok(0);
        }
    }
    let (flag, shown) = if flags.has(b'S') {
        let letters = permissions(!shell.fs.umask() & 0o777);
        ("-S ", format!("u={},g={},o={}", &letters[..3], &letters[3..6], &letters[6..]).replace('-', ""))
    } else {
        ("", format!("{:04o}", shell.fs.umask()))
    };
    shell
        .print_line(if flags.has(b'p') && flags.operands.is_empty() { format!("umask {flag}{shown}") } else { shown })
        .map(|()| 0)
}

fn parse(shell: &Interp, text: &[u8]) -> Exec<u32> {
    if text.first().is_some_and(u8::is_ascii_digit) {
        let mask = u32::from_str_radix(&text.to_str_lossy(), 8).ok().filter(|&mask| mask <= 0o7777);
        return mask.ok_or_else(|| refuse(shell, text, "octal number out of range"));
    }
    // Bash takes less than `chmod` does: one operator a clause, and only r, w and x after it.
    let is_plain =
        |clause: &[u8]| clause.find_byteset("+-=").is_some_and(|at| clause[at + 1..].find_not_byteset("rwx").is_none());
    let change = ModeChange::parse(text).filter(|_| text.split_str(",").all(is_plain));
    Ok(!change.ok_or_else(|| refuse(shell, text, "invalid symbolic mode"))?.apply(!shell.fs.umask() & 0o777, false, 0))
}
