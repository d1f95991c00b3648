//! `uniq`

use std::io::{self, Write};

use heimdall_command::flags::Options;
use heimdall_command::{Context, Failure, Input, Outcome, flags};
use heimdall_shell_common::arguments::{choose, expect_operands, number_or, take_while};
use heimdall_shell_common::characters::is_blank;

use crate::shared::lines::{chomp, output_or_stdout, required_input, terminator, write_line, write_repeated};

flags! {
    /// Prints one of each run of equal lines. Sort first, to bring equal lines together.
    struct Flags: "[OPTION]... [INPUT [OUTPUT]]" {
        /// put the length of its run before each line
        count: bool = "-c --count",
        /// print only lines that repeat
        repeated: bool = "-d --repeated",
        /// print every line that repeats
        all_repeated: bool = "-D",
        /// as -D, with an empty line for each run: none, prepend or separate
        all_repeated_how: Option<Vec<u8>> = "--all-repeated[=METHOD]",
        /// do not compare the first N fields
        skip_fields: Option<Vec<u8>> = "-NUM -f --skip-fields=N",
        /// print every line, with an empty line for each run: separate, prepend, append or both
        group: Option<Vec<u8>> = "--group[=METHOD]",
        /// ignore case
        ignore_case: bool = "-i --ignore-case",
        /// do not compare the first N characters
        skip_chars: Option<Vec<u8>> = "-s --skip-chars=N",
        /// print only lines that do not repeat
        unique: bool = "-u --unique",
        /// lines end with NUL
        zero: bool = "-z --zero-terminated",
        /// compare at most N characters
        check_chars: Option<Vec<u8>> = "-w --check-chars=N",
    }
}

/// Where empty lines go.
#[derive(Clone, Copy, PartialEq)]
enum Gaps {
    None,
    Between,
    Before,
    After,
    Around,
}

struct Filter {
    flags: Flags,
    skip_fields: usize,
    skip_chars: usize,
    check_chars: usize,
    terminator: u8,
    gaps: Gaps,
    /// Every line of a run is printed, not only its first.
    whole_runs: bool,
    any_printed: bool,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse(context)?;
    expect_operands(&operands, 0, 2)?;
    let mut filter = Filter::new(flags)?;
    let mut input = required_input(context, operands.first().map_or(b"-", Vec::as_slice))?;
    if let Some(file) = operands.get(1) {
        let mut out = output_or_stdout(context, Some(file))?;
        filter.run(&mut input, &mut out)?;
        out.close()?;
    } else {
        filter.run(&mut input, &mut context.stdout())?;
    }
    Ok(0)
}

impl Filter {
    fn new(mut flags: Flags) -> Outcome<Self> {
        let all_repeated = flags.all_repeated || flags.all_repeated_how.is_some();
        flags.repeated |= all_repeated;
        if flags.group.is_some() && (flags.count || flags.repeated || flags.unique) {
            return Err(Failure::usage("--group is mutually exclusive with -c/-d/-D/-u"));
        }
        if all_repeated && flags.count {
            return Err(Failure::usage("printing all duplicated lines and repeat counts is meaningless"));
        }
        if all_repeated && flags.unique {
            return Err(Failure::usage("-D and -u contradict each other"));
        }
        let methods = [
            ("none", Gaps::None),
            ("prepend", Gaps::Before),
            ("separate", Gaps::Between),
            ("append", Gaps::After),
            ("both", Gaps::Around),
        ];
        let gaps = match (flags.group.as_deref(), flags.all_repeated_how.as_deref()) {
            (Some(b""), _) => Gaps::Between,
            (Some(method), _) => choose(method, "--group", &methods[1..])?,
            (None, None | Some(b"")) => Gaps::None,
            (None, Some(method)) => choose(method, "--all-repeated", &methods[..3])?,
        };
        Ok(Self {
            skip_fields: number_or(&flags.skip_fields, 0, "number of fields to skip")?,
            skip_chars: number_or(&flags.skip_chars, 0, "number of bytes to skip")?,
            check_chars: number_or(&flags.check_chars, usize::MAX, "number of bytes to compare")?,
            terminator: terminator(flags.zero),
            gaps,
            whole_runs: all_repeated || flags.group.is_some(),
            any_printed: false,
            flags,
        })
    }

    #[inline]
    fn key<'a>(&self, mut line: &'a [u8]) -> &'a [u8] {
        for _ in 0..self.skip_fields.min(line.len()) {
            take_while(&mut line, is_blank);
            take_while(&mut line, |byte| !is_blank(byte));
        }
        let key = line.get(self.skip_chars..).unwrap_or_default();
        key.get(..self.check_chars).unwrap_or(key)
    }

    fn run(&mut self, input: &mut Input, out: &mut impl Write) -> io::Result<()> {
        // A run is printed as soon as it is known to be wanted, so that the filter streams.
        let waits_for_end = self.flags.count || self.flags.unique;
        let wanted_at = if waits_for_end { u64::MAX } else { 1 + u64::from(self.flags.repeated) };
        let (mut first, mut length) = (Vec::new(), 0);
        while let Some(line) = input.line(self.terminator)? {
            let line = chomp(line, self.terminator);
            let (a, b) = (self.key(&first), self.key(line));
            if length == 0 || !(if self.flags.ignore_case { a.eq_ignore_ascii_case(b) } else { a == b }) {
                if waits_for_end {
                    self.end_run(&first, length, out)?;
                }
                line.clone_into(&mut first);
                length = 0;
            }
            length += 1;
            if length == wanted_at {
                self.start_run(&first, out)?;
            }
            if self.whole_runs && length > 1 && !waits_for_end {
                write_line(out, line, self.terminator)?;
            }
        }
        if waits_for_end {
            self.end_run(&first, length, out)?;
        }
        write_repeated(
            out,
            self.terminator,
            usize::from(self.any_printed && matches!(self.gaps, Gaps::After | Gaps::Around)),
        )
    }

    #[inline]
    fn start_run(&mut self, line: &[u8], out: &mut impl Write) -> io::Result<()> {
        if matches!(self.gaps, Gaps::Before | Gaps::Around) || (self.gaps != Gaps::None && self.any_printed) {
            out.write_all(&[self.terminator])?;
        }
        self.any_printed = true;
        write_line(out, line, self.terminator)
    }

    fn end_run(&self, line: &[u8], length: u64, out: &mut impl Write) -> io::Result<()> {
        if length == 0 || if length == 1 { self.flags.repeated } else { self.flags.unique } {
            return Ok(());
        }
        if self.flags.count {
            let mut buffer = itoa::Buffer::new();
            let digits = buffer.format(length).as_bytes();
            out.write_all(b"       ".get(digits.len()..).unwrap_or_default())?;
            write_line(out, digits, b' ')?;
        }
        write_line(out, line, self.terminator)
    }
}
