//! `exec`

use bstr::ByteSlice;
use heimdall_command::{kind_of, signal};
use heimdall_vfs::ErrorKind;

use super::{Args, Builtin, Flags};
use crate::exec::{Exec, Flow, Interp, Opt, advice};

pub(super) const EXEC: Builtin = Builtin {
    name: "exec",
    synopsis: "[-cl] [-a name] [command [argument ...]] [redirection ...]",
    help: "Runs a program and ends with its status. Without one, the redirections stay in force.\n  -a  the name that the program sees\n  -c  an empty environment\n  -l  a dash before that name",
    run,
};

fn run(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "cla:")?;
    let Some(name) = flags.operands.first() else {
        shell.scratch.keep_redirects = true;
        return Ok(0);
    };
    if shell.locate(name).is_ok() {
        shell.set_trap(signal::EXIT, None);
    }
    let mut argv = flags.operands.to_vec();
    argv[0] = [if flags.has(b'l') { &b"-"[..] } else { b"" }, flags.value(b'a').unwrap_or(name)].concat();
    let environment = if flags.has(b'c') { Vec::new() } else { shell.environment() };
    let status = match shell.locate(name).and_then(|found| shell.start_program(found, &argv, Some(&environment), true))
    {
        Ok(status) => return Err(Flow::Exit(status)),
        Err(_) if shell.cancel.is_cancelled() => return Err(Flow::Cancelled),
        Err(error) if kind_of(&error) == ErrorKind::NotFound => {
            shell.complain(format_args!("{}: not found{}", name.as_bstr(), advice(name)));
            127
        }
        Err(error) => {
            shell.complain(format_args!("{}: cannot execute: {error}", name.as_bstr()));
            126
        }
    };
    if shell.options.has(Opt::ExecFail) || shell.options.has(Opt::Interactive) {
        Ok(status)
    } else {
        Err(Flow::Exit(status))
    }
}
