//! `comm`

use std::cmp::Ordering;
use std::io::Write;

use heimdall_command::flags::{Options, Rank};
use heimdall_command::{Context, Failure, Input, Outcome, flags};
use heimdall_shell_common::arguments::expect_operands;

use crate::shared::lines::{chomp, required_input, terminator, write_line};

flags! {
    /// Compares two sorted files in three columns: the lines of only FILE1, of only FILE2, and of both.
    struct Flags: "[OPTION]... FILE1 FILE2" {
        /// hide the lines of only FILE1
        hide_first: bool = "-1",
        /// hide the lines of only FILE2
        hide_second: bool = "-2",
        /// hide the lines of both
        hide_both: bool = "-3",
        /// stop at the first line that is out of order
        check: Rank = "--check-order",
        /// accept any order
        no_check: Rank = "--nocheck-order",
        /// separate the columns with STR
        delimiter: Option<Vec<u8>> = "--output-delimiter=STR",
        /// end with the count of each column
        total: bool = "--total",
        /// lines end with NUL
        zero: bool = "-z --zero-terminated",
    }
}

struct Side<'a> {
    input: Input<'a>,
    number: u8,
    line: Option<Vec<u8>>,
    /// The last two lines were out of order, but at the time that did no harm.
    is_suspect: bool,
    has_warned: bool,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse(context)?;
    expect_operands(&files, 2, 2)?;
    let side = |number: u8| {
        let input = required_input(context, &files[usize::from(number - 1)])?;
        let mut side = Side { input, number, line: None, is_suspect: false, has_warned: false };
        side.advance(context, &flags, false).map(|()| side)
    };
    let (mut first, mut second) = (side(1)?, side(2)?);
    let delimiter = flags.delimiter.as_deref().map_or(&b"\t"[..], |text| if text.is_empty() { b"\0" } else { text });
    let (hidden, mut counts, mut out) =
        ([flags.hide_first, flags.hide_second, flags.hide_both], [0_u64; 3], context.stdout());
    loop {
        let (column, line) = match (&first.line, &second.line) {
            (None, None) => break,
            (Some(line), None) => (0, line),
            (None, Some(line)) => (1, line),
            (Some(a), Some(b)) => match a.cmp(b) {
                Ordering::Less => (0, a),
                Ordering::Greater => (1, b),
                Ordering::Equal => (2, a),
            },
        };
        counts[column] += 1;
        if !hidden[column] {
            hidden[..column].iter().filter(|&&hidden| !hidden).try_for_each(|_| out.write_all(delimiter))?;
            write_line(&mut out, line, terminator(flags.zero))?;
        }
        for (side, other_column) in [(&mut first, 1), (&mut second, 0)] {
            if column != other_column {
                side.advance(context, &flags, counts[0] + counts[1] > 0)?;
            }
        }
    }
    if flags.total {
        let cells: Vec<_> = counts.iter().map(u64::to_string).chain(["total".into()]).map(String::into_bytes).collect();
        write_line(&mut out, &cells.join(delimiter), terminator(flags.zero))?;
    }
    if first.has_warned || second.has_warned { Err(Failure::new("input is not in sorted order")) } else { Ok(0) }
}

impl Side<'_> {
    /// Order matters only once a line has found no partner.
    fn advance(&mut self, context: &Context, flags: &Flags, order_matters: bool) -> Outcome<()> {
        let end = terminator(flags.zero);
        match self.input.line(end)?.map(|line| chomp(line, end)) {
            Some(next) => {
                let line = self.line.get_or_insert_default();
                self.is_suspect = next < &line[..];
                next.clone_into(line);
            }
            None => self.line = None,
        }
        if self.is_suspect
            && !self.has_warned
            && Rank::latest([(flags.check, true), (flags.no_check, false)]).unwrap_or(order_matters)
        {
            self.has_warned = true;
            context.warn(format_args!("file {} is not in sorted order", self.number));
            if flags.check.is_set() {
                return Err(Failure::Exit(1));
            }
        }
        Ok(())
    }
}
