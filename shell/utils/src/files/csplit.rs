//! `csplit`

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::quote::{bare, curly};
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_patterns::regex::{Regex, Syntax};
use heimdall_shell_common::arguments::{expect_operands, number_or, parse};
use heimdall_shell_common::format::Directive;

use crate::shared::lines::{cannot_read, chomp};

flags! {
    /// Cuts FILE into xx00, xx01 and so on, and prints their sizes. A PATTERN is a line number, /REGEX/[OFFSET] to cut
    /// before a matching line, %REGEX%[OFFSET] to skip to one, or {N} or {*} to repeat the pattern before it.
    struct Flags: "[OPTION]... FILE PATTERN..." {
        /// number the pieces with this printf format
        format: Option<Vec<u8>> = "-b --suffix-format=FORMAT",
        /// start the names with PREFIX
        prefix: Option<Vec<u8>> = "-f --prefix=PREFIX",
        /// keep the pieces after an error
        keep: bool = "-k --keep-files",
        /// leave out the lines at which it cuts
        suppress: bool = "--suppress-matched",
        /// use so many digits
        digits: Option<Vec<u8>> = "-n --digits=DIGITS",
        /// print no sizes
        quiet: bool = "-s -q --quiet --silent",
        /// make no empty pieces
        elide: bool = "-z --elide-empty-files",
    }
}

const NO_MATCH: &str = "match not found";
const OUT_OF_RANGE: &str = "line number out of range";

enum Place {
    Line(usize),
    Match { regex: Regex, offset: isize, skips: bool },
}

struct Cut<'a> {
    text: &'a [u8],
    place: Place,
    /// `None` is as often as it can.
    repeats: Option<usize>,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse(context)?;
    expect_operands(&operands, 2, usize::MAX)?;
    let (name, cuts) = (&operands[0], parse_cuts(&operands[1..])?);
    let text = context
        .input(name)
        .and_then(|mut input| input.rest())
        .map_err(|error| Failure::about(cannot_read(name, &error), error))?;
    let lines: Vec<_> = text.lines_with_terminator().collect();
    let format = flags.format.clone().unwrap_or(format!("%0{}d", number_or(&flags.digits, 2_u8, "number")?).into());
    let mut splitter =
        Splitter { context, flags: &flags, format, lines: &lines, start: 0, searched: 0, made: Vec::new() };
    let outcome = splitter.split(&cuts);
    if outcome.is_err() && !flags.keep {
        splitter.made.iter().try_for_each(|name| context.fs().remove_file(name))?;
    }
    outcome.map(|()| 0)
}

fn parse_cuts(patterns: &[Vec<u8>]) -> Outcome<Vec<Cut<'_>>> {
    let mut cuts = Vec::<Cut>::new();
    for text in patterns {
        let invalid = || Failure::new(format!("{}: invalid pattern", curly(text)));
        let place = match (&text[..], cuts.last_mut()) {
            ([b'{', count @ .., b'}'], Some(last)) => {
                last.repeats = (count != b"*").then(|| parse(count).ok_or_else(invalid)).transpose()?;
                continue;
            }
            ([delimiter @ (b'/' | b'%'), rest @ ..], _) => {
                let (pattern, offset) = rest.rsplit_once_str(&[*delimiter]).ok_or_else(invalid)?;
                let regex = Regex::new(pattern, Syntax::Basic, Default::default())
                    .map_err(|error| Failure::new(format!("{}: invalid regular expression: {error}", curly(text))))?;
                Place::Match {
                    regex,
                    offset: if offset.is_empty() { 0 } else { parse(offset).ok_or_else(invalid)? },
                    skips: *delimiter == b'%',
                }
            }
            _ => Place::Line(parse(text).filter(|&line| line > 0).ok_or_else(invalid)?),
        };
        cuts.push(Cut { text, place, repeats: Some(0) });
    }
    Ok(cuts)
}

struct Splitter<'a> {
    context: &'a Context<'a>,
    flags: &'a Flags,
    format: Vec<u8>,
    lines: &'a [&'a [u8]],
    /// The first line of the next piece.
    start: usize,
    /// The first line that the next search looks at.
    searched: usize,
    made: Vec<Vec<u8>>,
}

impl Splitter<'_> {
    fn split(&mut self, cuts: &[Cut]) -> Outcome<()> {
        let count = self.lines.len();
        for cut in cuts {
            for round in 0..=cut.repeats.unwrap_or(usize::MAX) {
                let (end, skips) = match &cut.place {
                    Place::Line(line) => {
                        (Some(line.saturating_mul(round + 1) - 1).filter(|&end| end < count).ok_or(OUT_OF_RANGE), false)
                    }
                    Place::Match { regex, offset, skips } => (self.search(regex, *offset)?, *skips),
                };
                let last = end.unwrap_or(count).max(self.start);
                let problem = end.err().filter(|&problem| problem != NO_MATCH || cut.repeats.is_some());
                if let Some(problem) = problem {
                    let repetition = if round > 0 { format!(" on repetition {round}") } else { String::new() };
                    self.context.warn(format_args!("{}: {problem}{repetition}", curly(cut.text)));
                }
                if !skips {
                    self.write(last)?;
                }
                if end.is_err() {
                    return problem.map_or(Ok(()), |_| Err(Failure::Exit(1)));
                }
                self.start = (last + usize::from(self.flags.suppress)).min(count);
            }
        }
        self.write(count)
    }

    fn search(&mut self, regex: &Regex, offset: isize) -> Outcome<Result<usize, &'static str>> {
        for at in self.searched.max(self.start)..self.lines.len() {
            self.context.cancel().check()?;
            if regex.is_match(chomp(self.lines[at], b'\n')).map_err(Failure::new)? {
                self.searched = at.saturating_add_signed(offset.max(0)) + 1;
                let end = at.checked_add_signed(offset).filter(|end| (self.start..=self.lines.len()).contains(end));
                return Ok(end.ok_or(OUT_OF_RANGE));
            }
        }
        Ok(Err(NO_MATCH))
    }

    fn write(&mut self, end: usize) -> Outcome<()> {
        let content = self.lines[self.start..end].concat();
        if content.is_empty() && self.flags.elide {
            return Ok(());
        }
        let missing = || Failure::new("the suffix format needs one of %d, %i, %u, %o, %x and %X");
        let (before, after) = self.format.split_once_str("%").ok_or_else(missing)?;
        let directive = Directive::parse(after).map_err(Failure::new)?;
        let mut name = [self.flags.prefix.as_deref().unwrap_or(b"xx"), before].concat();
        let conversion = directive.conversion.filter(|letter| b"diuoxX".contains(letter)).ok_or_else(missing)?;
        directive.spec.unsigned(&mut name, self.made.len() as u64, conversion);
        name.extend_from_slice(&after[directive.len..]);
        self.context.cancel().check()?;
        self.context
            .write_file(self.context.fs(), &name, &content)
            .map_err(|error| Failure::about(bare(&name), error))?;
        self.made.push(name);
        if !self.flags.quiet {
            writeln!(self.context.stdout(), "{}", content.len())?;
        }
        Ok(())
    }
}
