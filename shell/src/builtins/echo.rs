//! `echo`

use heimdall_shell_common::format::{Dialect, decode_escapes};

use super::{Args, Builtin};
use crate::exec::{Exec, Interp, Opt};

pub(super) const ECHO: Builtin = Builtin {
    name: "echo",
    synopsis: "[-neE] [arg ...]",
    help: "Prints its arguments.\n  -n  without a line end\n  -e  decode backslash escapes\n  -E  do not",
    run,
};

fn run(shell: &mut Interp, mut args: Args) -> Exec {
    let (mut ends_line, mut decodes) = (true, shell.options.has(Opt::XpgEcho));
    while let Some([b'-', letters @ ..]) = args.first().map(Vec::as_slice)
        && !letters.is_empty()
        && letters.iter().all(|letter| b"neE".contains(letter))
    {
        ends_line &= !letters.contains(&b'n');
        decodes = letters.iter().rfind(|&&letter| letter != b'n').map_or(decodes, |&letter| letter == b'e');
        args = &args[1..];
    }
    let mut out = Vec::with_capacity(args.iter().map(|arg| arg.len() + 1).sum());
    for (index, arg) in args.iter().enumerate() {
        if index > 0 {
            out.push(b' ');
        }
        if !decodes {
            out.extend_from_slice(arg);
        } else if !decode_escapes(arg, Dialect::Echo, &mut out) {
            ends_line = false;
            break;
        }
    }
    out.extend(ends_line.then_some(b'\n'));
    shell.print(out).map(|()| 0)
}
