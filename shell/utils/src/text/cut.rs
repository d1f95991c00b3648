//! `cut`

use std::io::Write;

use heimdall_command::flags::Options;
use heimdall_command::{Context, Failure, Outcome, flags};

use crate::shared::lines::{chomp, terminator};
use crate::shared::ranges::Ranges;

flags! {
    /// Prints parts of each line. A LIST holds N, N-, N-M or -M, with commas between them.
    struct Flags: "OPTION... [FILE]..." {
        /// print these bytes
        bytes: Vec<Vec<u8>> = "-b --bytes=LIST",
        /// the same as -b
        characters: Vec<Vec<u8>> = "-c --characters=LIST",
        /// fields end at DELIM, not at a tab
        delimiter: Option<Vec<u8>> = "-d --delimiter=DELIM",
        /// print these fields, and lines that have only one
        fields: Vec<Vec<u8>> = "-f --fields=LIST",
        /// has no effect
        _no_split: bool = "-n",
        /// print all but the listed parts
        complement: bool = "--complement",
        /// leave out lines that have only one field
        only_delimited: bool = "-s --only-delimited",
        /// put STRING between the parts
        output_delimiter: Option<Vec<u8>> = "--output-delimiter=STRING",
        /// lines end with NUL
        zero: bool = "-z --zero-terminated",
    }
}

struct Cutter {
    ranges: Ranges,
    /// `None` when bytes are cut.
    delimiter: Option<u8>,
    joiner: Vec<u8>,
    only_delimited: bool,
    terminator: u8,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse(context)?;
    let cutter = Cutter::new(flags)?;
    let (terminator, mut cut) = (cutter.terminator, Vec::new());
    context.for_each_input(&files, |_, input| {
        if cutter.delimiter == Some(terminator) {
            // The fields are then the lines, of one record.
            cutter.cut(chomp(&input.rest()?, terminator), &mut cut);
            return Ok(context.stdout().write_all(&std::mem::take(&mut cut))?);
        }
        while let Some(lines) = input.lines_at_hand(terminator)? {
            let (lines, mut start) = (chomp(lines, terminator), 0);
            for end in memchr::memchr_iter(terminator, lines).chain([lines.len()]) {
                cutter.cut(&lines[start..end], &mut cut);
                start = end + 1;
            }
            context.stdout().write_all(&cut)?;
            cut.clear();
        }
        Ok(())
    })?;
    Ok(0)
}

impl Cutter {
    fn new(flags: Flags) -> Outcome<Self> {
        let of_fields = !flags.fields.is_empty();
        let ranges = match &[flags.bytes, flags.characters, flags.fields].concat()[..] {
            [] => return Err(Failure::usage("you must specify a list of bytes, characters, or fields")),
            [list] => Ranges::parse(list, of_fields)?,
            _ => return Err(Failure::usage("only one list may be specified")),
        };
        let delimiter = match flags.delimiter.as_deref() {
            Some([_, _, ..]) => return Err(Failure::usage("the delimiter must be a single character")),
            Some(_) if !of_fields => {
                return Err(Failure::usage("an input delimiter may be specified only when operating on fields"));
            }
            None if flags.only_delimited && !of_fields => {
                return Err(Failure::usage(
                    "suppressing non-delimited lines makes sense\n\tonly when operating on fields",
                ));
            }
            Some(text) => Some(text.first().copied().unwrap_or(0)),
            None => of_fields.then_some(b'\t'),
        };
        let joiner = flags.output_delimiter.map(|text| if text.is_empty() { vec![0] } else { text });
        Ok(Self {
            ranges: if flags.complement { ranges.complement() } else { ranges },
            delimiter,
            joiner: joiner.unwrap_or_else(|| delimiter.into_iter().collect()),
            only_delimited: flags.only_delimited,
            terminator: terminator(flags.zero),
        })
    }

    #[inline]
    fn cut(&self, line: &[u8], out: &mut Vec<u8>) {
        let mut any_taken = false;
        let mut take = |part: &[u8]| {
            if std::mem::replace(&mut any_taken, true) {
                out.extend_from_slice(&self.joiner);
            }
            out.extend_from_slice(part);
        };
        match self.delimiter {
            None => {
                for range in self.ranges.0.iter().take_while(|range| range.start < line.len()) {
                    take(&line[range.start..range.end.min(line.len())]);
                }
            }
            Some(delimiter) if line.contains(&delimiter) => {
                let (mut fields, mut next) = (line.split(|&byte| byte == delimiter), 0);
                for range in &self.ranges.0 {
                    fields.by_ref().skip(range.start - next).take(range.len()).for_each(&mut take);
                    next = range.end;
                }
            }
            Some(_) if self.only_delimited => return,
            Some(_) => take(line),
        }
        out.push(self.terminator);
    }
}
