//! `hash`

use bstr::ByteSlice;

use super::{Args, Builtin, Flags, each_operand, refuse};
use crate::exec::{Exec, Interp};

pub(super) const HASH: Builtin = Builtin {
    name: "hash",
    synopsis: "[-lr] [-p pathname] [-dt] [name ...]",
    help: "Remembers where programs are, and fails if one is missing.\n  -d  forget these\n  -r  forget all\n  -l  list them as commands\n  -p  the file to remember\n  -t  show where they are",
    run,
};

fn run(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "dlp:rt")?;
    if flags.has(b'r') {
        shell.tables_mut().hashed.clear();
    } else if flags.operands.is_empty() {
        list(shell, flags.has(b'l'))?;
    }
    each_operand(shell, flags.operands, |shell, name| {
        let missing = |shell: &Interp| refuse(shell, name, "not found");
        if flags.has(b't') {
            let file = shell.tables.hashed.get(name).ok_or_else(|| missing(shell))?;
            return shell.print_line(if flags.operands.len() > 1 {
                [name, b"\t", file].concat()
            } else {
                file.clone()
            });
        }
        let known = shell.tables_mut().hashed.remove(name);
        let file = match flags.value(b'p') {
            _ if flags.has(b'd') => return known.map(drop).ok_or_else(|| missing(shell)),
            Some(file) => file.to_vec(),
            None if name.contains(&b'/')
                || shell.builtin(name).is_some()
                || shell.tables.functions.contains_key(name) =>
            {
                return Ok(());
            }
            None => shell.locate(name).map_err(|_| missing(shell))?.0,
        };
        shell.tables_mut().hashed.insert(name.to_vec(), file);
        Ok(())
    })
}

fn list(shell: &Interp, as_commands: bool) -> Exec<()> {
    if !as_commands {
        shell.print(if shell.tables.hashed.is_empty() { "hash: hash table empty\n" } else { "hits\tcommand\n" })?;
    }
    shell.tables.hashed.iter().try_for_each(|(name, file)| {
        let (name, file) = (name.as_bstr(), file.as_bstr());
        shell.print_line(if as_commands { format!("builtin hash -p {file} {name}") } else { format!("   0\t{file}") })
    })
}
