//! `cat`

use std::io::{Seek, Write};

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::{Context, Input, Outcome, flags};

flags! {
    /// Prints files one after the other. With no FILE, or with `-`, it reads standard input.
    struct Flags: "[OPTION]... [FILE]..." {
        /// number the lines that are not empty
        number_nonblank: bool = "-b --number-nonblank",
        /// number every line
        number: bool = "-n --number",
        /// print a run of empty lines as one
        squeeze: bool = "-s --squeeze-blank",
        /// show control and non-ASCII bytes with ^ and M-
        show_controls: bool = "-v --show-nonprinting",
        /// put $ at the end of each line
        show_ends: bool = "-E --show-ends",
        /// show tabs as ^I
        show_tabs: bool = "-T --show-tabs",
        /// the same as -vET
        show_all: bool = "-A --show-all",
        /// the same as -vE
        ends_and_controls: bool = "-e",
        /// the same as -vT
        tabs_and_controls: bool = "-t",
        /// has no effect
        _unbuffered: bool = "-u",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse(context)?;
    let mut decorator = Decorator::new(&flags);
    let mut out = context.stdout();
    context.for_each_input(&operands, |name, input| {
        if feeds_itself(context, input) {
            context.complain(format_args!("{}: input file is output file", name.as_bstr()));
        } else if decorator.changes_nothing() {
            while let Some(chunk) = input.chunk()? {
                out.write_all(chunk)?;
            }
        } else {
            while let Some(line) = input.line(b'\n')? {
                decorator.print(line, &mut out)?;
            }
        }
        Ok(())
    })?;
    Ok(0)
}

/// `cat f >> f` would never end.
fn feeds_itself(context: &Context, input: &Input) -> bool {
    let check = || {
        let (mut file, stdout) = (input.stream().as_file()?, context.descriptors().get(1).ok()?.as_file()?);
        let (source, sink) = (file.metadata().ok()?, stdout.metadata().ok()?);
        Some(source.is_file() && source.is_same_file(&sink) && file.stream_position().ok()? < source.len)
    };
    check().unwrap_or(false)
}

#[derive(Default)]
struct Decorator {
    number_text: bool,
    number_blanks: bool,
    squeeze: bool,
    ends: bool,
    tabs: bool,
    controls: bool,
    line_number: u64,
    after_blank: bool,
    /// The last file did not end its last line.
    inside_line: bool,
}

impl Decorator {
    fn new(flags: &Flags) -> Self {
        Self {
            number_text: flags.number || flags.number_nonblank,
            number_blanks: flags.number && !flags.number_nonblank,
            squeeze: flags.squeeze,
            ends: flags.show_all || flags.ends_and_controls || flags.show_ends,
            tabs: flags.show_all || flags.tabs_and_controls || flags.show_tabs,
            controls: flags.show_all || flags.ends_and_controls || flags.tabs_and_controls || flags.show_controls,
            ..Self::default()
        }
    }

    fn changes_nothing(&self) -> bool {
        !(self.number_text || self.squeeze || self.ends || self.tabs || self.controls)
    }

    fn print(&mut self, line: &[u8], out: &mut impl Write) -> std::io::Result<()> {
        let blank = line == b"\n" && !self.inside_line;
        if std::mem::replace(&mut self.after_blank, blank) && blank && self.squeeze {
            return Ok(());
        }
        if !self.inside_line && if blank { self.number_blanks } else { self.number_text } {
            self.line_number += 1;
            write!(out, "{:6}\t", self.line_number)?;
        }
        self.inside_line = !line.ends_with(b"\n");
        if !(self.ends || self.tabs || self.controls) {
            return out.write_all(line);
        }
        for (at, &byte) in line.iter().enumerate() {
            match byte {
                b'\n' if self.ends => out.write_all(b"$\n")?,
                b'\r' if self.ends && &line[at..] == b"\r\n" => out.write_all(b"^M")?,
                b'\t' if self.tabs => out.write_all(b"^I")?,
                b'\n' | b'\t' => out.write_all(&[byte])?,
                _ if self.controls => print_visibly(byte, out)?,
                _ => out.write_all(&[byte])?,
            }
        }
        Ok(())
    }
}

fn print_visibly(byte: u8, out: &mut impl Write) -> std::io::Result<()> {
    if !byte.is_ascii() {
        out.write_all(b"M-")?;
    }
    match byte & 0x7f {
        control if control.is_ascii_control() => out.write_all(&[b'^', control ^ 0x40]),
        printable => out.write_all(&[printable]),
    }
}
