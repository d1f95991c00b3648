//! `expand` and `unexpand`

use std::io::Write;

use heimdall_command::flags::Options;
use heimdall_command::quote::curly;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::{MAX_WIDTH, parse};
use heimdall_shell_common::characters::is_blank;

use crate::shared::lines::write_repeated;

flags! {
    /// Turns tabs into spaces.
    struct ExpandFlags: "[OPTION]... [FILE]..." {
        /// only at the start of a line
        initial: bool = "-i --initial",
        /// put a stop every N columns, or at those of a list that may end in /N or +N
        tabs: Vec<Vec<u8>> = "-NUM -t --tabs=N",
    }
}

flags! {
    /// Turns the blanks at the start of each line into tabs.
    struct UnexpandFlags: "[OPTION]... [FILE]..." {
        /// also later in a line
        all: bool = "-a --all",
        /// only at the start of a line, even with -t
        initial: bool = "--first-only",
        /// put a stop every N columns, or at those of a list that may end in /N or +N; implies -a
        tabs: Vec<Vec<u8>> = "-t --tabs=N",
    }
}

struct Stops {
    listed: Vec<usize>,
    /// After those there is one every so many columns, counted from that column.
    repeat: Option<(usize, usize)>,
}

impl Stops {
    fn parse(lists: &[Vec<u8>]) -> Outcome<Self> {
        let mut stops = Self { listed: Vec::new(), repeat: None };
        for item in
            lists.iter().flat_map(|list| list.split(|byte| b", ".contains(byte))).filter(|item| !item.is_empty())
        {
            let last = stops.listed.last().copied().unwrap_or(0);
            match (item[0], parse(item.strip_prefix(b"/").unwrap_or(item))) {
                (_, None) => {
                    return Err(Failure::new(format!("tab size contains invalid character(s): {}", curly(item))));
                }
                (_, Some(0)) => return Err(Failure::new("tab size cannot be 0")),
                (_, Some(size)) if size > MAX_WIDTH => {
                    return Err(Failure::new(format!("tab stop is past the limit of {MAX_WIDTH}")));
                }
                (b'/', Some(size)) => stops.repeat = Some((size, 0)),
                (b'+', Some(size)) => stops.repeat = Some((size, last)),
                (_, Some(column)) if column > last => stops.listed.push(column),
                _ => return Err(Failure::new("tab sizes must be ascending")),
            }
        }
        if stops.listed.len() < 2 && stops.repeat.is_none() {
            stops.repeat = Some((stops.listed.pop().unwrap_or(8), 0));
        }
        Ok(stops)
    }

    fn after(&self, column: usize) -> Option<usize> {
        let listed = self.listed.iter().copied().find(|&stop| stop > column);
        listed.or_else(|| self.repeat.map(|(size, base)| column + size - (column - base) % size))
    }
}

fn advance(column: usize, byte: u8) -> usize {
    match byte {
        b'\n' => 0,
        8 => column.saturating_sub(1),
        _ => column + 1,
    }
}

pub(super) fn expand(context: &Context) -> Outcome {
    let (flags, files) = ExpandFlags::parse(context)?;
    let (stops, mut column, out) = (Stops::parse(&flags.tabs)?, 0, &mut context.stdout());
    context.for_each_input(&files, |_, input| {
        while let Some(mut line) = input.line(b'\n')? {
            while let Some(tab) =
                memchr::memchr(b'\t', line).filter(|&tab| !flags.initial || line[..tab].iter().all(is_blank))
            {
                out.write_all(&line[..tab])?;
                let start = line[..tab].iter().copied().fold(column, advance);
                column = stops.after(start).unwrap_or(start + 1);
                write_repeated(out, b' ', column - start)?;
                line = &line[tab + 1..];
            }
            out.write_all(line)?;
            column = if line.ends_with(b"\n") { 0 } else { column + line.len() };
        }
        Ok(())
    })?;
    Ok(0)
}

pub(super) fn unexpand(context: &Context) -> Outcome {
    let (flags, files) = UnexpandFlags::parse(context)?;
    let (stops, all, out) =
        (Stops::parse(&flags.tabs)?, (flags.all || !flags.tabs.is_empty()) && !flags.initial, &mut context.stdout());
    context.for_each_input(&files, |_, input| {
        while let Some(mut line) = input.line(b'\n')? {
            let mut column = 0;
            while !line.is_empty() {
                let (blanks, rest) = line.split_at(line.iter().take_while(|byte| is_blank(byte)).count());
                let mut written = 0;
                for (at, &byte) in blanks.iter().enumerate() {
                    let stop = stops.after(column);
                    column = stop.filter(|_| byte == b'\t').unwrap_or(column + 1);
                    // A single space between two words stays.
                    if stop == Some(column) && (blanks.len() > 1 || column == 1) {
                        out.write_all(b"\t")?;
                        written = at + 1;
                    }
                }
                let length = rest.iter().take_while(|byte| !all || !is_blank(byte)).count();
                out.write_all(&line[written..blanks.len() + length])?;
                (column, line) = (rest[..length].iter().copied().fold(column, advance), &rest[length..]);
            }
        }
        Ok(())
    })?;
    Ok(0)
}
