//! `paste`

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::operands_or;

use crate::shared::lines::{chomp, required_input, terminator};

flags! {
    /// Joins the lines of the files side by side, with tabs between them.
    struct Flags: "[OPTION]... [FILE]..." {
        /// use these characters in turn instead of tabs; \0 is nothing
        delimiters: Option<Vec<u8>> = "-d --delimiters=LIST",
        /// make one line of each file
        serial: bool = "-s --serial",
        /// lines end with NUL
        zero: bool = "-z --zero-terminated",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse(context)?;
    let (delimiters, end) = (delimiters(flags.delimiters.as_deref().unwrap_or(b"\t"))?, terminator(flags.zero));
    let (files, mut out) = (operands_or(files, "-"), context.stdout());
    if flags.serial {
        context.for_each_input(&files, |_, input| {
            let mut gaps = [&b""[..]].into_iter().chain(delimiters.iter().copied().cycle());
            while let Some(line) = input.line(end)? {
                out.write_all(gaps.next().unwrap_or_default())?;
                out.write_all(chomp(line, end))?;
            }
            Ok(out.write_all(&[end])?)
        })?;
        return Ok(0);
    }
    let mut inputs = files.iter().map(|name| required_input(context, name)).collect::<Outcome<Vec<_>>>()?;
    // Every `-` takes its turn at the one standard input.
    let first_stdin = files.iter().position(|name| name == b"-");
    let sources: Vec<_> =
        files.iter().enumerate().map(|(at, name)| first_stdin.filter(|_| name == b"-").unwrap_or(at)).collect();
    let (mut row, mut ended) = (Vec::new(), vec![false; files.len()]);
    loop {
        let mut any = false;
        for (column, (&source, delimiter)) in sources.iter().zip(delimiters.iter().cycle()).enumerate() {
            match if ended[source] { None } else { inputs[source].line(end)? } {
                Some(line) => {
                    row.extend_from_slice(chomp(line, end));
                    any = true;
                }
                None => ended[source] = true,
            }
            row.extend_from_slice(if column + 1 < sources.len() { delimiter } else { std::slice::from_ref(&end) });
        }
        if !any {
            return Ok(0);
        }
        out.write_all(&row)?;
        row.clear();
    }
}

fn delimiters(list: &[u8]) -> Outcome<Vec<&[u8]>> {
    let (mut delimiters, mut bytes) = (Vec::new(), list.chunks(1));
    while let Some(byte) = bytes.next() {
        delimiters.push(match (byte == b"\\").then(|| bytes.next()) {
            None => byte,
            Some(None) => {
                return Err(Failure::new(format!(
                    "delimiter list ends with an unescaped backslash: {}",
                    list.as_bstr()
                )));
            }
            Some(Some(b"0")) => b"",
            Some(Some(b"n")) => b"\n",
            Some(Some(b"t")) => b"\t",
            Some(Some(b"r")) => b"\r",
            Some(Some(other)) => other,
        });
    }
    Ok(if delimiters.is_empty() { vec![b""] } else { delimiters })
}
