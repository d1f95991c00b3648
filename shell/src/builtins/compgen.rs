//! `compgen`, which scripts use to list names and to test patterns.

use bstr::ByteSlice;
use heimdall_command::signal;
use heimdall_shell_syntax::{KEYWORDS, WordContext};

use super::{Args, BUILTINS, Builtin, Flags, refuse};
use crate::exec::{Exec, Interp, Opt, Place};
use crate::vars::{Attributes, Value, Var};

pub(super) const COMPGEN: Builtin = Builtin {
    name: "compgen",
    synopsis: "[-abcdefkv] [-A action] [-F function] [-G globpat] [-W wordlist] [-X filterpat] [-P prefix] [-S suffix] [word]",
    help: "Lists the names that start with a word, and fails if there are none.\n  -a -b -c -d -e -f -k -v  aliases, builtins, commands, directories, exports, files, keywords, variables\n  -A  one of those by name, or arrayvar, function, setopt, shopt or signal\n  -F  what a function puts in COMPREPLY\n  -G  the files that match a pattern\n  -W  these words\n  -X  leave out what matches a pattern\n  -P, -S  put text before or after each",
    run,
};

fn run(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "abcdefkvA:F:G:W:X:P:S:")?;
    let start = flags.operands.first().map_or(&[][..], |word| word);
    let mut found = Vec::new();
    for (letter, value) in flags.signed(b'-') {
        let names = match letter {
            b'G' => {
                let literal = || Vec::from_iter(shell.fs.symlink_metadata(value).ok().map(|_| value.to_vec()));
                found.extend(shell.glob(value)?.unwrap_or_else(literal));
                continue;
            }
            b'F' => {
                let definition = shell.tables.functions.get(value).cloned();
                let definition = definition.ok_or_else(|| refuse(shell, value, "function not found"))?;
                shell.call_function(definition, vec![b"compgen".into(), start.into(), Vec::new()])?;
                found.extend(shell.value_at(&Place::whole("COMPREPLY")).items());
                continue;
            }
            b'X' | b'P' | b'S' => continue,
            b'W' => shell.expand_source(value, WordContext::Operand(b""))?.fields().map(<[u8]>::to_vec).collect(),
            b'A' => names(shell, value, start)?,
            _ => names(shell, &[letter], start)?,
        };
        found.extend(names.into_iter().filter(|name| name.starts_with(start)));
    }
    if let Some(filter) = flags.value(b'X') {
        let (keeps, filter) = filter.strip_prefix(b"!").map_or((false, filter), |rest| (true, rest));
        let pattern = shell.pattern(filter, false, true);
        found.retain(|name| pattern.matches(name, &shell.cancel) == keeps);
    }
    let [prefix, suffix] = [b'P', b'S'].map(|letter| flags.value(letter).unwrap_or_default());
    found.iter().try_for_each(|name| shell.print_line([prefix, name, suffix].concat()))?;
    Ok((found.is_empty() && !args.is_empty()).into())
}

fn names(shell: &Interp, action: &[u8], start: &[u8]) -> Exec<Vec<Vec<u8>>> {
    let variables = |wanted: fn(&Var) -> bool| {
        let set = shell.vars.sorted().into_iter().filter(|(_, var)| var.special || !matches!(var.value, Value::Unset));
        set.filter(|(_, var)| wanted(var)).map(|(name, _)| name.as_bytes().to_vec()).collect()
    };
    let entries = |folder: &[u8]| shell.fs.read_dir(if folder.is_empty() { b"." } else { folder }).unwrap_or_default();
    Ok(match action {
        b"a" | b"alias" => shell.tables.aliases.keys().cloned().collect(),
        b"b" | b"builtin" => BUILTINS.iter().map(|builtin| builtin.name.into()).collect(),
        b"k" | b"keyword" => KEYWORDS.map(Vec::from).into(),
        b"function" => shell.tables.functions.keys().cloned().collect(),
        b"v" | b"variable" => variables(|_| true),
        b"e" | b"export" => variables(|var| var.is(Attributes::EXPORT)),
        b"arrayvar" => variables(|var| var.is(Attributes::ARRAY)),
        b"setopt" => Opt::SET.iter().map(|&(name, _)| name.into()).collect(),
        b"shopt" => Opt::SHOPT.iter().map(|&(name, _)| name.into()).collect(),
        b"signal" => (0..=signal::RETURN).filter_map(signal::full_name).map(Vec::from).collect(),
        b"c" | b"command" => {
            let kinds = [&b"a"[..], b"k", b"function", b"b"].into_iter().map(|kind| names(shell, kind, start));
            let programs = shell.variable("PATH").unwrap_or_default().split_str(":").flat_map(entries);
            kinds.collect::<Exec<Vec<_>>>()?.into_iter().flatten().chain(programs.map(|entry| entry.name)).collect()
        }
        b"d" | b"directory" | b"f" | b"file" => {
            let folder = &start[..start.rfind_byte(b'/').map_or(0, |at| at + 1)];
            let paths = entries(folder).into_iter().map(|entry| [folder, &entry.name].concat());
            paths.filter(|path| action[0] == b'f' || shell.fs.enter(path).is_ok()).collect()
        }
        _ => return Err(shell.misuse(format_args!("{}: invalid action name", action.as_bstr()))),
    })
}
