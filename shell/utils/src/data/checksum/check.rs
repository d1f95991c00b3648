//! Checking a list of sums.

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::quote::bare;
use heimdall_command::{Context, Outcome, kind_of};
use heimdall_shell_common::arguments::take_byte;
use heimdall_shell_common::characters::is_blank;
use heimdall_shell_common::format::{Dialect, decode_escapes};
use heimdall_vfs::ErrorKind;

use super::algorithm::{self, ALGORITHMS, Algorithm};
use super::{Flags, escape};

/// Says whether all is well. Without an `algorithm`, each line shows its own.
pub(super) fn check(context: &Context, flags: &Flags, algorithm: Option<Algorithm>, list: &[u8]) -> Outcome<bool> {
    let mut input = match context.input(list) {
        Ok(input) => input,
        Err(error) => return context.report(bare(list), error).map(|()| false),
    };
    let list = bare(if list == b"-" { b"standard input" } else { list });
    let (mut number, mut listed, mut malformed, mut unreadable, mut wrong, mut right) = (0, 0, 0, 0, 0, 0);
    while let Some(line) = input.line(b'\n')?.map(|line| line.trim_end_with(|end| end == '\n' || end == '\r')) {
        number += 1;
        if matches!(line, [] | [b'#', ..]) {
            continue;
        }
        let Some((algorithm, sum, name)) = parse(line, algorithm) else {
            malformed += 1;
            if flags.warn {
                let kind = algorithm.map_or(String::new(), |algorithm| algorithm.name.to_uppercase() + " ");
                context.warn(format_args!("{list}: {number}: improperly formatted {kind}checksum line"));
            }
            continue;
        };
        listed += 1;
        let (count, verdict) = match context.input(&name).and_then(|mut file| (algorithm.digest)(&mut file)) {
            Ok(found) if sum.eq_ignore_ascii_case(found.as_bytes()) => (&mut right, "OK"),
            Ok(_) => (&mut wrong, "FAILED"),
            Err(error) if flags.ignore_missing && kind_of(&error) == ErrorKind::NotFound => continue,
            Err(error) => context.report(bare(&name), error).map(|()| (&mut unreadable, "FAILED open or read"))?,
        };
        *count += 1;
        if !(flags.status || (flags.quiet && verdict == "OK")) {
            let name = if name.contains(&b'\n') { [b"\\", &escape(&name)[..]].concat() } else { name };
            context.stdout().write_all(&[&name, &b": "[..], verdict.as_bytes(), b"\n"].concat())?;
        }
    }
    if listed == 0 {
        context.warn(format_args!("{list}: no properly formatted checksum lines found"));
    } else if !flags.status {
        let warnings = [
            (malformed, "line is", "lines are", "improperly formatted"),
            (unreadable, "listed file", "listed files", "could not be read"),
            (wrong, "computed checksum", "computed checksums", "did NOT match"),
        ];
        for (count, one, many, problem) in warnings.into_iter().filter(|(count, ..)| *count > 0) {
            context.warn(format_args!("WARNING: {count} {} {problem}", if count == 1 { one } else { many }));
        }
        if flags.ignore_missing && right == 0 {
            context.warn(format_args!("{list}: no file was verified"));
        }
    }
    Ok(right > 0 && wrong + unreadable == 0 && !(flags.strict && malformed > 0))
}

/// The algorithm, the sum and the name.
fn parse(line: &[u8], wanted: Option<Algorithm>) -> Option<(Algorithm, &[u8], Vec<u8>)> {
    let mut line = line.trim_ascii_start();
    let is_escaped = take_byte(&mut line, b'\\');
    let (algorithm, sum, name) =
        match line.split_once_str("(").and_then(|(tag, rest)| Some((algorithm::named(tag.trim_ascii())?, rest))) {
            Some((algorithm, rest)) => {
                let (name, sum) = rest.rsplit_once_str(")")?;
                (algorithm, sum.trim_ascii().strip_prefix(b"=")?.trim_ascii(), name)
            }
            None => {
                let (sum, rest) = line.split_at(line.iter().position(is_blank)?);
                let name = if let [_, b' ' | b'*', _, ..] = rest { &rest[2..] } else { &rest[1..] };
                (ALGORITHMS.into_iter().find(|algorithm| algorithm.digits == sum.len())?, sum, name)
            }
        };
    let mut unescaped = Vec::new();
    if is_escaped {
        decode_escapes(name, Dialect::Format, &mut unescaped);
    }
    let fits = wanted.is_none_or(|wanted| wanted.name == algorithm.name) && sum.len() == algorithm.digits;
    (fits && sum.iter().all(u8::is_ascii_hexdigit) && !name.is_empty())
        .then(|| (algorithm, sum, if is_escaped { unescaped } else { name.to_vec() }))
}
