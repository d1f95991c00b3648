//! `cd` and `pwd`.

use bstr::ByteSlice;
use heimdall_vfs::path;

use super::{Args, Builtin, Flags};
use crate::exec::{Exec, Interp, Opt};

pub(super) const CD: Builtin = Builtin {
    name: "cd",
    synopsis: "[-L|[-P [-e]] [-@]] [dir]",
    help: "Changes the working directory: to HOME by default, and to the previous one for `-`.\n  -P  resolve links first",
    run: cd,
};
pub(super) const PWD: Builtin =
    Builtin { name: "pwd", synopsis: "[-LP]", help: "Prints the working directory.\n  -P  resolve links", run: pwd };

fn is_physical(shell: &Interp, flags: &Flags) -> bool {
    flags.last_of(b"LP").map_or(shell.options.has(Opt::Physical), |letter| letter == b'P')
}

fn cd(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "LPe")?;
    let required =
        |name| shell.variable(name).map(<[u8]>::to_vec).ok_or_else(|| shell.fail(format_args!("{name} not set")));
    let (target, announces) = match flags.operands {
        [] => (required("HOME")?, false),
        [dash] if dash == b"-" => (required("OLDPWD")?, true),
        [target] => {
            in_cdpath(shell, target).or_else(|| in_variable(shell, target)).unwrap_or_else(|| (target.clone(), false))
        }
        _ => return Err(shell.fail("too many arguments")),
    };
    enter(shell, &target, is_physical(shell, &flags))?;
    if announces {
        shell.print_line(&shell.pwd)?;
    }
    Ok(0)
}

/// The folder that `CDPATH` finds, and whether that is news to the user.
fn in_cdpath(shell: &Interp, target: &[u8]) -> Option<(Vec<u8>, bool)> {
    let is_searched = !matches!(target.split_str("/").next(), Some(b"" | b"." | b".."));
    let folders = shell.variable("CDPATH").filter(|_| is_searched)?.split_str(":");
    let mut found =
        folders.map(|folder| (path::join(if folder.is_empty() { b"." } else { folder }, target), !folder.is_empty()));
    found.find(|(path, _)| shell.fs.enter(path).is_ok())
}

/// Under `cdable_vars`, the folder in the variable that a missing one is named after.
fn in_variable(shell: &Interp, target: &[u8]) -> Option<(Vec<u8>, bool)> {
    if !shell.options.has(Opt::CdableVars) || shell.fs.enter(target).is_ok() {
        return None;
    }
    Some((shell.variable(target.to_str().ok()?)?.to_vec(), true))
}

pub(super) fn enter(shell: &mut Interp, target: &[u8], physical: bool) -> Exec<()> {
    let entered = shell.change_directory(if target.is_empty() { b"." } else { target }, physical);
    entered.map_err(|error| shell.io_failure(target.as_bstr(), &error.into()))
}

fn pwd(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "LP")?;
    if !is_physical(shell, &flags) {
        return shell.print_line(&shell.pwd).map(|()| 0);
    }
    if let Err(error) = shell.fs.metadata(".") {
        return Err(shell.fail(format_args!("pwd: error retrieving current directory: {error}")));
    }
    shell.print_line(shell.fs.cwd()).map(|()| 0)
}
