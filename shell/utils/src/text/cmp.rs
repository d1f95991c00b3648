//! `cmp`

use std::io::{BufRead, Write};

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::{Context, Failure, Input, Outcome, flags};
use heimdall_shell_common::arguments::expect_operands;

use crate::shared::lines::{remaining_size, skip_bytes};
use crate::shared::size::size;

flags! {
    /// Compares two files byte by byte. With no FILE2, or for -, it reads standard input.
    /// The status is 0 if they are the same, 1 if they differ, and 2 after trouble.
    struct Flags: "[OPTION]... FILE1 [FILE2 [SKIP1 [SKIP2]]]" {
        /// print the bytes that differ
        print_bytes: bool = "-b -c --print-bytes",
        /// skip this many bytes of both files, or as SKIP1:SKIP2 of each
        skip: Option<Vec<u8>> = "-i --ignore-initial=SKIP",
        /// list every difference
        verbose: bool = "-l --verbose",
        /// compare at most this many bytes
        limit: Option<Vec<u8>> = "-n --bytes=LIMIT",
        /// print nothing
        silent: bool = "-s --quiet --silent",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse(context)?;
    expect_operands(&operands, 1, 4)?;
    if flags.silent && flags.verbose {
        return Err(Failure::usage("options -l and -s are incompatible"));
    }
    let names = [&operands[0][..], operands.get(1).map_or(b"-", Vec::as_slice)];
    let skips = flags.skip.as_deref().map(|skip| skip.split_once_str(":").map_or([skip; 2], Into::into));
    let mut limit = flags.limit.as_ref().map_or(Ok(u64::MAX), |limit| size(limit, "--bytes value"))?;
    let open = |side: usize| {
        let mut input = context.input(names[side]).map_err(|error| match flags.silent {
            true => Failure::Exit(2),
            false => Failure::about(names[side].as_bstr(), error),
        })?;
        let skip = operands.get(side + 2).map(Vec::as_slice).or(skips.map(|skips| skips[side]));
        skip_bytes(&mut input, skip.map_or(Ok(0), |skip| size(skip, "--ignore-initial value"))?)?;
        Outcome::Ok(input)
    };
    let inputs = [open(0)?, open(1)?];
    if names == [b"-"; 2] {
        limit = 0;
    }
    compare(context, &flags, names, inputs, limit)
}

fn compare(context: &Context, flags: &Flags, names: [&[u8]; 2], mut inputs: [Input; 2], limit: u64) -> Outcome {
    let width = inputs.iter().filter_map(remaining_size).fold(limit.min(i64::MAX as u64), u64::min).to_string().len();
    let (mut out, mut status) = (context.stdout(), 0);
    let (mut offset, mut lines, mut last_byte) = (0, 0, 0);
    while offset < limit {
        let [left, right] = inputs.each_mut().map(BufRead::fill_buf);
        let (left, right) = (left?, right?);
        let length = (left.len().min(right.len()) as u64).min(limit - offset) as usize;
        if length == 0 {
            if left.len() != right.len() && !flags.silent {
                let place = match offset {
                    0 => "which is empty".to_owned(),
                    _ if flags.verbose => format!("after byte {offset}"),
                    _ if last_byte == b'\n' => format!("after byte {offset}, line {lines}"),
                    _ => format!("after byte {offset}, in line {}", lines + 1),
                };
                context.warn(format_args!("EOF on {} {place}", names[usize::from(right.is_empty())].as_bstr()));
            }
            return Ok(status | u8::from(left.len() != right.len()));
        }
        let (left, right) = (&left[..length], &right[..length]);
        let newlines = |bytes: &[u8]| memchr::memchr_iter(b'\n', bytes).count();
        for at in (0..if left == right { 0 } else { length }).filter(|&at| left[at] != right[at]) {
            let (byte, first, second) = (offset + at as u64 + 1, left[at], right[at]);
            let both = || format!("{first:3o} {} {second:3o} {}", visible(first), visible(second));
            match (flags.verbose, flags.print_bytes) {
                _ if flags.silent => {}
                (true, true) => {
                    writeln!(out, "{byte:width$} {first:3o} {:4} {second:3o} {}", visible(first), visible(second))?
                }
                (true, false) => writeln!(out, "{byte:width$} {first:3o} {second:3o}")?,
                (false, print_bytes) => {
                    let bytes = if print_bytes { format!(" is {}", both()) } else { String::new() };
                    out.write_all(&names.join(&b' '))?;
                    writeln!(out, " differ: byte {byte}, line {}{bytes}", lines + newlines(&left[..at]) + 1)?;
                }
            }
            if !flags.verbose {
                return Ok(1);
            }
            status = 1;
        }
        (offset, lines, last_byte) = (offset + length as u64, lines + newlines(left), left[length - 1]);
        inputs.iter_mut().for_each(|input| input.consume(length));
    }
    Ok(status)
}

fn visible(byte: u8) -> String {
    match byte {
        0x80.. => format!("M-{}", visible(byte & 0x7f)),
        ..0x20 | 0x7f => format!("^{}", char::from(byte ^ 0x40)),
        _ => char::from(byte).into(),
    }
}
