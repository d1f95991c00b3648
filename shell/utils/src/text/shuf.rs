//! `shuf`

use std::collections::HashMap;

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::{expect_operands, invalid, number_or, parse};

use crate::shared::lines::{chomp, output_or_stdout, remaining_size, required_input, terminator, write_line};
use crate::shared::random::Chooser;

flags! {
    /// Prints lines in a random order.
    struct Flags: "[OPTION]... [FILE]" {
        /// the operands are the lines
        echo: bool = "-e --echo",
        /// the numbers from LO to HI are the lines
        range: Option<Vec<u8>> = "-i --input-range=LO-HI",
        /// print at most COUNT lines
        count: Option<Vec<u8>> = "-n --head-count=COUNT",
        /// write to FILE
        output: Option<Vec<u8>> = "-o --output=FILE",
        /// take the order from the start of FILE
        source: Option<Vec<u8>> = "--random-source=FILE",
        /// draw each line anew, without end
        repeat: bool = "-r --repeat",
        /// lines end with NUL
        zero: bool = "-z --zero-terminated",
    }
}

/// From a larger file GNU's `shuf -n` draws as it does from a pipe.
const SAMPLED_SIZE: u64 = 8 << 20;

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse(context)?;
    let (count, end) = (number_or(&flags.count, u64::MAX, "line count")?, terminator(flags.zero));
    let bounds = |text: &Vec<u8>| {
        let (low, high) = text.split_once_str("-")?;
        let low = parse::<u64>(low)?;
        Some((low, parse::<u64>(high)?.checked_add(1)?.checked_sub(low)?))
    };
    let range =
        flags.range.as_ref().map(|text| bounds(text).ok_or_else(|| invalid(text, "input range"))).transpose()?;
    let text;
    let mut is_sampled = false;
    let mut lines: Vec<&[u8]> = match (range, flags.echo) {
        (Some(_), true) => return Err(Failure::usage("cannot combine -e and -i options")),
        (Some(_), _) => expect_operands(&operands, 0, 0).map(|()| Vec::new())?,
        (_, true) => operands.iter().map(Vec::as_slice).collect(),
        _ => {
            expect_operands(&operands, 0, 1)?;
            let mut input = required_input(context, operands.first().map_or(b"-", Vec::as_slice))?;
            is_sampled = flags.source.is_some()
                && flags.count.is_some()
                && !flags.repeat
                && remaining_size(&input).is_none_or(|size| size > SAMPLED_SIZE);
            text = input.rest()?;
            text.split_inclusive(|&byte| byte == end).map(|line| chomp(line, end)).collect()
        }
    };
    let mut random = Chooser::new(context, flags.source.as_deref())?;
    if is_sampled && count > 0 {
        keep_sample(&mut lines, count, &mut random)?;
    }
    let total = range.map_or(lines.len() as u64, |(_, total)| total);
    if flags.repeat && total == 0 && count > 0 {
        return Err(Failure::new("no lines to repeat"));
    }
    let mut out = output_or_stdout(context, flags.output.as_deref())?;
    let mut deck = Deck::new(total, if flags.repeat { 0 } else { count });
    for drawn in 0..if flags.repeat { count } else { count.min(total) } {
        let index = match random.below(if flags.repeat { total } else { total - drawn }) {
            Ok(choice) if flags.repeat => choice,
            Ok(choice) => deck.swap(drawn, drawn + choice),
            Err(failure) => {
                // The output may be the input file.
                out.discard();
                return Err(failure);
            }
        };
        match range {
            Some((low, _)) => write_line(&mut out, itoa::Buffer::new().format(low + index).as_bytes(), end)?,
            None => write_line(&mut out, lines[index as usize], end)?,
        }
    }
    Ok(out.close().map(|()| 0)?)
}

/// Reservoir sampling, which gives the choice that GNU's makes from a pipe or a large file.
fn keep_sample(lines: &mut Vec<&[u8]>, count: u64, random: &mut Chooser) -> Outcome<()> {
    // GNU's draws before it reads a line, so once more than there are lines.
    for index in count..=lines.len() as u64 {
        let place = random.below(index + 1)?;
        if let Some(&line) = lines.get(index as usize).filter(|_| place < count) {
            lines[place as usize] = line;
        }
    }
    lines.truncate(count.try_into().unwrap_or(usize::MAX));
    Ok(())
}

/// The numbers from 0 on, as a shuffle has moved them. A few draws from a huge range need no huge table.
enum Deck {
    Whole(Vec<u32>),
    Moved(HashMap<u64, u64, foldhash::fast::RandomState>),
}

impl Deck {
    fn new(total: u64, draws: u64) -> Self {
        if total <= draws.saturating_mul(4).min(1 << 26) {
            Self::Whole((0..total as u32).collect())
        } else {
            Self::Moved(HashMap::default())
        }
    }

    /// Gives the number at `chosen`, whose place the one at `first` takes.
    fn swap(&mut self, first: u64, chosen: u64) -> u64 {
        match self {
            Self::Whole(numbers) => {
                numbers.swap(first as usize, chosen as usize);
                numbers[first as usize].into()
            }
            Self::Moved(moved) => {
                let number = moved.get(&first).copied().unwrap_or(first);
                moved.insert(chosen, number).unwrap_or(chosen)
            }
        }
    }
}
