//! `source`, also called `.`.

use std::mem;

use bstr::ByteSlice;
use heimdall_command::kind_of;
use heimdall_vfs::ErrorKind;

use super::{Args, Builtin, Flags, refuse, usage_error};
use crate::exec::{Arguments, Exec, Flow, Interp, Opt, Runtime};

pub(super) const SOURCE: Builtin =
    Builtin { name: "source", synopsis: "filename [arguments]", help: "Runs a file's commands in this shell.", run };
pub(super) const DOT: Builtin = Builtin { name: ".", ..SOURCE };

fn run(shell: &mut Interp, args: Args) -> Exec {
    let Some((name, arguments)) = Flags::parse(shell, args, "")?.operands.split_first() else {
        shell.complain("filename argument required");
        return Err(usage_error(shell));
    };
    let file = in_search_path(shell, name).unwrap_or_else(|| name.clone());
    let text = shell.read_file(&file).map_err(|error| match kind_of(&error) {
        ErrorKind::Cancelled => Flow::Cancelled,
        ErrorKind::IsADirectory => refuse(shell, name, "is a directory"),
        _ => {
            shell.error(format_args!("{}: {error}", name.as_bstr()));
            if shell.options.has(Opt::Posix) { Flow::Exit(1) } else { Flow::Fail(1) }
        }
    })?;
    let own = (!arguments.is_empty()).then(|| Arguments::new(arguments.to_vec()));
    let outer = own.clone().map(|own| mem::replace(&mut shell.arguments, own));
    shell.position.trace_depth += 1;
    let outcome = shell.in_call(None, file.into(), None, |shell| shell.run_script(&text, ""));
    shell.position.trace_depth -= 1;
    // What the file gave to `set` stays.
    if let Some((own, outer)) = own.zip(outer)
        && (own.shares_origin(&shell.arguments) || shell.vars.in_function())
    {
        shell.arguments = outer;
    }
    outcome
}

/// The entries of `/bin` are empty, and must not hide a script called `env` or `test`.
fn in_search_path(shell: &Interp, name: &[u8]) -> Option<Vec<u8>> {
    let search_path = shell.variable("PATH").filter(|_| shell.options.has(Opt::SourcePath))?;
    Runtime::candidates(name, search_path)
        .find(|file| shell.fs.metadata(file).is_ok_and(|found| found.is_file() && found.len > 0))
}
