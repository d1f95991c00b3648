//! `strings`

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::{Context, Failure, Input, Outcome, flags};
use heimdall_shell_common::arguments::{choose, operands_or, width_or};
use heimdall_shell_common::characters::{is_printable, is_space};
use heimdall_shell_common::format::Spec;

flags! {
    /// Prints the runs of printable characters in each FILE.
    struct Flags: "[OPTION]... [FILE]..." {
        /// read the whole file (the default)
        _all: bool = "-a --all",
        /// put the file's name before each run
        show_name: bool = "-f --print-file-name",
        /// a run needs so many characters (by default 4)
        least: Option<Vec<u8>> = "-NUM -n --bytes=NUM",
        /// put the offset before each run, in o, d or x
        radix: Option<Vec<u8>> = "-t --radix=RADIX",
        /// the same as -t o
        octal: bool = "-o",
        /// characters have 7 (s) or 8 (S) bits, 16 (l, b) or 32 (L, B) in little or big endian order
        encoding: Option<Vec<u8>> = "-e --encoding=LETTER",
        /// line breaks are printable too
        all_spaces: bool = "-w --include-all-whitespace",
        /// end each run with STRING
        separator: Option<Vec<u8>> = "-s --output-separator=STRING",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse(context)?;
    let letter = |text: &Vec<u8>, option, letters: &[&str]| {
        choose(text, option, &Vec::from_iter(letters.iter().map(|it| (*it, it.as_bytes()[0]))))
    };
    let scanner = Scanner {
        least: width_or(&flags.least, 4, "minimum string length")?,
        radix: flags
            .radix
            .as_ref()
            .map(|text| letter(text, "-t", &["o", "d", "x"]))
            .transpose()?
            .or(flags.octal.then_some(b'o')),
        encoding: flags
            .encoding
            .as_ref()
            .map_or(Ok(b's'), |text| letter(text, "-e", &["s", "S", "l", "b", "L", "B"]))?,
        flags: &flags,
    };
    for name in operands_or(files, "-") {
        let opened = context.input(&name).map_err(|error| Failure::about(format!("'{}'", name.as_bstr()), error));
        if let Some(mut input) = context.attempt(opened)? {
            scanner.scan(&mut input, if name == b"-" { b"{standard input}" } else { &name }, &mut context.stdout())?;
        }
    }
    Ok(0)
}

struct Scanner<'a> {
    flags: &'a Flags,
    least: usize,
    radix: Option<u8>,
    encoding: u8,
}

impl Scanner<'_> {
    fn scan(&self, input: &mut Input, name: &[u8], out: &mut impl Write) -> std::io::Result<()> {
        // A character is `size` bytes, of which the one at `place` is printable and the others are zero.
        let (size, place) = match self.encoding {
            b'l' => (2, 0),
            b'b' => (2, 1),
            b'L' => (4, 0),
            b'B' => (4, 3),
            _ => (1, 0),
        };
        let printable: [bool; 256] = std::array::from_fn(|byte| {
            let byte = byte as u8;
            is_printable(&byte)
                || byte == b'\t'
                || (self.flags.all_spaces && is_space(&byte))
                || (self.encoding == b'S' && byte > 0x7f)
        });
        let is_character = |unit: &[u8]| {
            printable[usize::from(unit[place])] && unit.iter().enumerate().all(|(at, &byte)| at == place || byte == 0)
        };
        let (mut pending, mut offset, mut is_in_run) = (Vec::new(), 0, false);
        loop {
            let chunk = input.chunk()?;
            pending.extend_from_slice(chunk.unwrap_or_default());
            let mut at = 0;
            loop {
                let length = pending[at..].chunks_exact(size).take_while(|unit| is_character(unit)).count();
                let (end, is_long) = (at + length * size, is_in_run || length >= self.least);
                if is_long {
                    if !std::mem::replace(&mut is_in_run, true) {
                        out.write_all(&self.label(name, offset + at))?;
                    }
                    match size {
                        1 => out.write_all(&pending[at..end])?,
                        _ => pending[at..end].chunks(size).try_for_each(|unit| out.write_all(&[unit[place]]))?,
                    }
                }
                let is_cut_short = end + size > pending.len();
                if is_in_run && (!is_cut_short || chunk.is_none()) {
                    out.write_all(self.flags.separator.as_deref().unwrap_or(b"\n"))?;
                    is_in_run = false;
                }
                if is_cut_short {
                    at = if is_long { end } else { at };
                    break;
                }
                at = end + 1;
            }
            if chunk.is_none() {
                return Ok(());
            }
            offset += pending.drain(..at).len();
        }
    }

    fn label(&self, name: &[u8], offset: usize) -> Vec<u8> {
        let mut label = if self.flags.show_name { [name, b": "].concat() } else { Vec::new() };
        if let Some(radix) = self.radix {
            Spec { width: 7, ..Spec::default() }.unsigned(&mut label, offset as u64, radix);
            label.push(b' ');
        }
        label
    }
}
