//! `getopts`

use bstr::ByteSlice;
use heimdall_shell_syntax::as_name;

use super::{Args, Builtin, Flags, number, usage_error};
use crate::exec::{Exec, Interp, Place};
use crate::vars::decimal;

pub(super) const GETOPTS: Builtin = Builtin {
    name: "getopts",
    synopsis: "optstring name [arg ...]",
    help: "Puts the next option in NAME and its value in OPTARG, and fails after the last. OPTIND is the next argument.\nIn OPTSTRING, a colon follows each letter that takes a value. A colon at the start silences the errors.",
    run,
};

fn run(shell: &mut Interp, args: Args) -> Exec {
    let [known, name, words @ ..] = Flags::parse(shell, args, "")?.operands else { return Err(usage_error(shell)) };
    let positional = shell.arguments.clone();
    let words = if words.is_empty() { &positional } else { words };
    let mut index = shell.variable("OPTIND").and_then(number::<usize>).unwrap_or(1).clamp(1, words.len() + 1) - 1;
    let mut offset = shell.getopts_offset;
    let found = next_letter(words, &mut index, &mut offset);
    let (answer, value) = match found {
        None => (b'?', None),
        Some(letter) => match known.find_byte(letter).filter(|_| letter != b':') {
            None => trouble(shell, known, letter, b'?'),
            Some(at) if known.get(at + 1) != Some(&b':') => (letter, None),
            Some(_) => match words.get(index) {
                None => trouble(shell, known, letter, b':'),
                Some(word) => {
                    let value = word[offset..].to_vec();
                    (index, offset) = (index + 1, 0);
                    (letter, Some(value))
                }
            },
        },
    };
    shell.set_variable(&"OPTIND".into(), decimal(index + 1), false)?;
    shell.getopts_offset = offset;
    match value {
        Some(value) => shell.set_variable(&"OPTARG".into(), value, false)?,
        None => shell.unset(&Place::whole("OPTARG"))?,
    }
    let name = as_name(name).ok_or_else(|| shell.invalid_name(name))?;
    shell.set_variable(&name.into(), vec![answer], false)?;
    Ok(found.is_none().into())
}

/// Steps over one letter. An offset of 0 is the start of a word.
fn next_letter(words: Args, index: &mut usize, offset: &mut usize) -> Option<u8> {
    let resumes_at = std::mem::take(offset);
    let word = words.get(*index)?;
    let at = match word[..] {
        _ if (1..word.len()).contains(&resumes_at) => resumes_at,
        [b'-', b'-'] => {
            *index += 1;
            return None;
        }
        [b'-', _, ..] => 1,
        _ => return None,
    };
    if at + 1 == word.len() {
        *index += 1;
    } else {
        *offset = at + 1;
    }
    Some(word[at])
}

/// The answer and `OPTARG` for an unknown letter (`?`) or a missing value (`:`).
fn trouble(shell: &Interp, known: &[u8], letter: u8, kind: u8) -> (u8, Option<Vec<u8>>) {
    if known.starts_with(b":") {
        return (kind, Some(vec![letter]));
    }
    if shell.variable("OPTERR") != Some(b"0") {
        let problem = if kind == b'?' { "illegal option" } else { "option requires an argument" };
        shell.write_stderr(format!("{}: {problem} -- {}\n", shell.script_name.as_bstr(), [letter].as_bstr()));
    }
    (b'?', None)
}
