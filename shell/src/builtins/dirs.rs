//! The directory stack: `dirs`, `pushd` and `popd`.

use bstr::ByteSlice;

use super::{Args, Builtin, Flags, cd, refuse, usage_error};
use crate::exec::{Exec, Interp, Opt, stack_index};

pub(super) const DIRS: Builtin = Builtin {
    name: "dirs",
    synopsis: "[-clpv] [+N] [-N]",
    help: "Shows the directory stack, or its Nth entry from the left or right.\n  -c  empty it\n  -l  do not shorten HOME to ~\n  -p  one a line\n  -v  one a line, numbered",
    run: dirs,
};
pub(super) const PUSHD: Builtin = Builtin {
    name: "pushd",
    synopsis: "[-n] [+N | -N | dir]",
    help: "Saves the working directory and enters another, or rotates the stack. Alone, it swaps the top two.\n  -n  change only the stack",
    run: pushd,
};
pub(super) const POPD: Builtin = Builtin {
    name: "popd",
    synopsis: "[-n] [+N | -N]",
    help: "Goes back to the latest saved directory, or drops the Nth entry.\n  -n  change only the stack",
    run: popd,
};

/// The options, and the entry that a `+N` or `-N` among them names.
fn entry_and_rest(shell: &Interp, args: Args) -> Exec<(Option<usize>, Vec<Vec<u8>>)> {
    let (numbers, rest): (Vec<_>, _) =
        args.iter().cloned().partition(|arg| matches!(arg[..], [b'+' | b'-', b'0'..=b'9', ..]));
    let len = shell.tables.directories.len() + 1;
    let index = numbers.last().map(|text| {
        stack_index(text, len).ok_or_else(|| match len {
            1 => shell.fail("directory stack empty"),
            _ => refuse(shell, text, "directory stack index out of range"),
        })
    });
    Ok((index.transpose()?, rest))
}

fn no_operands(shell: &Interp, flags: &Flags) -> Exec<()> {
    let Some(operand) = flags.operands.first() else { return Ok(()) };
    shell.complain(format_args!("{}: invalid argument", operand.as_bstr()));
    Err(usage_error(shell))
}

fn dirs(shell: &mut Interp, args: Args) -> Exec {
    let (index, args) = entry_and_rest(shell, args)?;
    let flags = Flags::parse(shell, &args, "clpv")?;
    no_operands(shell, &flags)?;
    if flags.has(b'c') {
        shell.tables_mut().directories.clear();
        return Ok(0);
    }
    let entries =
        shell.directory_stack().into_iter().enumerate().filter(|(at, _)| index.is_none_or(|index| index == *at));
    let entries = entries.map(|(at, path)| {
        let path = if flags.has(b'l') { path } else { shell.abbreviate_home(&path) };
        if flags.has(b'v') { [format!("{at:2}  ").into(), path].concat() } else { path }
    });
    shell.print_line(bstr::join(if flags.last_of(b"pv").is_some() { "\n" } else { " " }, entries)).map(|()| 0)
}

/// Makes `stack` the stack, entering its top if `enters`, and shows it.
fn replace_stack(shell: &mut Interp, mut stack: Vec<Vec<u8>>, enters: bool) -> Exec {
    let top = stack.remove(0);
    if enters {
        cd::enter(shell, &top, shell.options.has(Opt::Physical))?;
    }
    shell.tables_mut().directories = stack;
    dirs(shell, &[])
}

fn pushd(shell: &mut Interp, args: Args) -> Exec {
    let (index, args) = entry_and_rest(shell, args)?;
    let flags = Flags::parse(shell, &args, "n")?;
    let mut stack = shell.directory_stack();
    match (flags.operands, index) {
        ([], Some(index)) => stack.rotate_left(index),
        ([], None) if stack.len() < 2 => return Err(shell.fail("no other directory")),
        ([], None) => stack.swap(0, 1),
        ([dash], None) if dash == b"-" => {
            stack.insert(0, shell.variable("OLDPWD").ok_or_else(|| shell.fail("OLDPWD not set"))?.to_vec());
        }
        ([target], None) => stack.insert(flags.has(b'n').into(), target.clone()),
        _ => return Err(shell.fail("too many arguments")),
    }
    replace_stack(shell, stack, !flags.has(b'n'))
}

fn popd(shell: &mut Interp, args: Args) -> Exec {
    let (index, args) = entry_and_rest(shell, args)?;
    let flags = Flags::parse(shell, &args, "n")?;
    no_operands(shell, &flags)?;
    let mut stack = shell.directory_stack();
    if stack.len() < 2 {
        return Err(shell.fail("directory stack empty"));
    }
    let index = index.unwrap_or(0).max(flags.has(b'n').into());
    stack.remove(index);
    replace_stack(shell, stack, index == 0)
}
