//! `type`: what a name stands for.

use heimdall_shell_syntax::{KEYWORDS, print};

use super::{Args, Builtin, Flags, alias};
use crate::exec::{Exec, Interp, Opt, Runtime};

pub(super) const TYPE: Builtin = Builtin {
    name: "type",
    synopsis: "[-afptP] name [name ...]",
    help: "Tells what each name would run.\n  -a  every meaning, not just the first\n  -f  pass over functions\n  -p  the file, if a file would run\n  -P  the file, whatever would run\n  -t  one word: alias, keyword, function, builtin or file",
    run,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Sentence,
    Kind,
    Path,
    /// As `command -v`.
    Reusable,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Search {
    all: bool,
    skips_functions: bool,
    only_files: bool,
}

fn run(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "afptP")?;
    let style =
        flags.last_of(b"ptP").map_or(Style::Sentence, |letter| if letter == b't' { Style::Kind } else { Style::Path });
    let search = Search { all: flags.has(b'a'), skips_functions: flags.has(b'f'), only_files: flags.has(b'P') };
    let mut all_found = true;
    for name in flags.operands {
        all_found &= describe(shell, name, style, search)?;
    }
    Ok((!all_found).into())
}

/// Each meaning of `name` in order: its kind, and the rest of a sentence about it.
fn meanings(shell: &Interp, name: &[u8], search: Search) -> Vec<(&'static str, Vec<u8>)> {
    let mut found = Vec::new();
    if !search.only_files {
        let alias = shell.tables.aliases.get(name).filter(|_| shell.options.has(Opt::ExpandAliases));
        found.extend(alias.map(|value| ("alias", [b"aliased to `", &value[..], b"'"].concat())));
        found.extend(KEYWORDS.iter().find(|it| it.as_bytes() == name).map(|_| ("keyword", "a shell keyword".into())));
        let function = shell.tables.functions.get(name).filter(|_| !search.skips_functions);
        found.extend(function.map(|it| ("function", [b"a function\n", &*print::function(&it.function)].concat())));
        let builtin = if shell.is_special_builtin(name) { "a special shell builtin" } else { "a shell builtin" };
        found.extend(shell.builtin(name).map(|_| ("builtin", builtin.into())));
    }
    if search.all {
        let files = Runtime::candidates(name, shell.variable("PATH").unwrap_or_default());
        found.extend(
            files.filter(|file| shell.run.runtime.program_at(&shell.fs, file).is_ok()).map(|file| ("file", file)),
        );
    } else if found.is_empty() {
        found.extend(shell.locate(name).ok().map(|(file, _)| ("file", file)));
    } else {
        found.truncate(1);
    }
    found
}

/// Returns whether the name means anything.
pub(super) fn describe(shell: &Interp, name: &[u8], style: Style, search: Search) -> Exec<bool> {
    let found = meanings(shell, name, search);
    for (kind, text) in &found {
        match (style, *kind) {
            (Style::Sentence, "file") if !search.all && shell.hashed_file(name).is_some() => {
                shell.print_line([name, b" is hashed (", text, b")"].concat())?
            }
            (Style::Sentence, _) => shell.print_line([name, b" is ", text].concat())?,
            (Style::Kind, _) => shell.print_line(kind)?,
            (_, "file") => shell.print_line(text)?,
            (Style::Path, _) => {}
            (Style::Reusable, "alias") => alias::show(shell, name)?,
            (Style::Reusable, _) => shell.print_line(name)?,
        }
    }
    if found.is_empty() && style == Style::Sentence {
        shell.complain(format_args!("{}: not found", bstr::BStr::new(name)));
    }
    Ok(!found.is_empty())
}
