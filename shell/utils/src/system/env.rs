//! `env`

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Until};
use heimdall_command::quote::{curly, quoted};
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::take_while;
use heimdall_shell_common::characters::is_space;

use super::printenv::print_environment;
use crate::shared::child::status_of;

flags! {
    /// Runs COMMAND with a changed environment, or prints the environment. A lone `-` stands for -i.
    struct Flags: "[OPTION]... [NAME=VALUE]... [COMMAND [ARG]...]" {
        /// start with no variables
        ignore: bool = "-i --ignore-environment",
        /// end each printed variable with NUL
        zero: bool = "-0 --null",
        /// remove a variable
        unset: Vec<Vec<u8>> = "-u --unset=NAME",
        /// run COMMAND in DIR
        folder: Option<Vec<u8>> = "-C --chdir=DIR",
        /// split S into arguments, as a shebang line needs
        _split: Option<Vec<u8>> = "-S --split-string=S",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse_from(context, &with_string_split(context)?, Until::FirstOperand)?;
    let mut operands = operands.into_iter().peekable();
    let ignore = operands.next_if(|first| first == b"-").is_some() || flags.ignore;
    let mut environment = if ignore { Vec::new() } else { context.environment() };
    if let Some(name) = flags.unset.iter().find(|name| name.is_empty() || name.contains(&b'=')) {
        return Err(Failure::new(format!("cannot unset {}: Invalid argument", curly(name))));
    }
    environment.retain(|(name, _)| !flags.unset.contains(name));
    while let Some((name, value)) = operands.peek().and_then(|operand| operand.split_once_str("=")) {
        match environment.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value.to_vec(),
            None => environment.push((name.to_vec(), value.to_vec())),
        }
        operands.next();
    }
    let mut child = context.child(operands.collect());
    let Some(program) = child.argv.first().cloned() else {
        if flags.folder.is_some() {
            return Err(Failure::usage("must specify command with --chdir (-C)"));
        }
        return print_environment(context, &environment, flags.zero);
    };
    if let Some(folder) = &flags.folder {
        let entered = child.fs.enter(folder);
        child.fs =
            entered.map_err(|error| Failure::about(format!("cannot change directory to {}", quoted(folder)), error))?;
    }
    child.environment = Some(environment);
    status_of(context, context.run(child), || curly(&program))
}

/// The arguments, with the value of a `-S` among the options split in its place.
fn with_string_split(context: &Context) -> Outcome<Vec<Vec<u8>>> {
    let (mut args, mut at) = (context.args().to_vec(), 0);
    while let Some(arg @ [b'-', _, ..]) = args.get(at).map(Vec::as_slice) {
        let attached = arg
            .strip_prefix(b"-S")
            .or(arg.strip_prefix(b"--split-string="))
            .or((arg == b"--split-string").then_some(b""));
        let (text, end) = match (attached, args.get(at + 1)) {
            (Some(b""), Some(next)) => (&next[..], at + 2),
            (Some(text), _) => (text, at + 1),
            (None, _) => {
                at += if matches!(arg, b"-u" | b"-C" | b"--unset" | b"--chdir") { 2 } else { 1 };
                continue;
            }
        };
        let words = split(context, text)?;
        args.splice(at..end, words);
        break;
    }
    Ok(args)
}

fn split(context: &Context, mut text: &[u8]) -> Outcome<Vec<Vec<u8>>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<Vec<u8>>, None);
    while let Some(&byte) = text.split_off_first() {
        match byte {
            _ if quote == Some(byte) => quote = None,
            b'\'' | b'"' if quote.is_none() => (quote, _) = (Some(byte), word.get_or_insert_default()),
            b'#' if word.is_none() => break,
            _ if quote.is_none() && is_space(&byte) => words.extend(word.take()),
            b'\\' if quote != Some(b'\'') => match text.split_off_first() {
                Some(b'_') if quote.is_none() => words.extend(word.take()),
                Some(b'_') => word.get_or_insert_default().push(b' '),
                Some(b'n') => word.get_or_insert_default().push(b'\n'),
                Some(b't') => word.get_or_insert_default().push(b'\t'),
                other => word.get_or_insert_default().extend(other),
            },
            b'$' if quote != Some(b'\'') && text.starts_with(b"{") => {
                let name = &take_while(&mut text, |&byte| byte != b'}')[1..];
                text.split_off_first();
                word.get_or_insert_default().extend(context.variable(name).unwrap_or_default());
            }
            _ => word.get_or_insert_default().push(byte),
        }
    }
    if quote.is_some() {
        return Err(Failure::new("no terminating quote in -S string"));
    }
    words.extend(word);
    Ok(words)
}
