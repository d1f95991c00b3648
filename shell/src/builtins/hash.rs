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
        shell.hashed = Default::default();
    } else if flags.operands.is_empty() {
        list(shell, flags.has(b'l'))?;
    }
    each_operand(shell, flags.operands, |shell, name| {
        let missing = |shell: &Interp| refuse(shell, name, "not found");
        if flags.has(b't') {
            let file = shell.hashed_file(name).ok_or_else(|| missing(shell))?;
            return shell.print_line(if flags.operands.len() > 1 {
                [name, b"\t", file].concat()
            } else {
                file.to_vec()
            });
        }
        let known = shell.forget_program(name);
        let file = match flags.value(b'p') {
            _ if flags.has(b'd') => return known.then_some(()).ok_or_else(|| missing(shell)),
            Some(file) => file.to_vec(),
            None if name.contains(&b'/')
                || shell.builtin(name).is_some()
                || shell.tables.functions.contains_key(name) =>
            {
                return Ok(());
            }
            None => shell.locate(name).map_err(|_| missing(shell))?.0,
        };
        shell.hash_program(name, &file, 0);
        Ok(())
    })
}

fn list(shell: &Interp, as_commands: bool) -> Exec<()> {
    let entries = shell.hashed_programs();
    if !as_commands {
        shell.print(if entries.is_empty() { "hash: hash table empty\n" } else { "hits\tcommand\n" })?;
    }
    entries.iter().try_for_each(|entry| {
        let (name, file, hits) = (entry.name.as_bstr(), entry.file.as_bstr(), entry.hits);
        shell.print_line(if as_commands {
            format!("builtin hash -p {file} {name}")
        } else {
            format!("{hits:4}\t{file}")
        })
    })
}
