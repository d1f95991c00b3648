//! `xargs`

use std::io::{self, BufRead};
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Positioned, Until};
use heimdall_command::quote::{curly, shell_quoted};
use heimdall_command::{BROKEN_PIPE, Child, Context, Failure, Input, Outcome, Stream, flags, kind_of};
use heimdall_shell_common::arguments::{operands_or, parse};
use heimdall_shell_common::characters::is_blank;
use heimdall_shell_common::format::{Dialect, decode_escapes};
use heimdall_vfs::ErrorKind;

use crate::shared::child::{COMMAND_LINE_BYTES, command_line_bytes};
use crate::shared::lines::chomp;

flags! {
    /// Runs COMMAND (by default echo) with more arguments from standard input.
    struct Flags: "[OPTION]... [COMMAND [ARG]...]" {
        /// items end with NUL; quotes and backslashes are plain
        null: bool = "-0 --null",
        /// read the items from FILE
        file: Option<Vec<u8>> = "-a --arg-file=FILE",
        /// items end with this character; quotes and backslashes are plain
        delimiter: Option<Vec<u8>> = "-d --delimiter=CHARACTER",
        /// stop at an item that is END
        end: Option<Vec<u8>> = "-E=END",
        /// the same as -E
        old_end: Option<Vec<u8>> = "-e --eof[=END]",
        /// run once for each line, with the line in the place of R
        replace: Positioned = "-I=R",
        /// the same as -I, with {} as the default
        old_replace: Positioned = "-i --replace[=R]",
        /// take at most so many lines for one command
        lines: Positioned = "-L=NUM",
        /// the same as -L, with 1 as the default
        old_lines: Positioned = "-l --max-lines[=NUM]",
        /// take at most so many items for one command
        items: Positioned = "-n --max-args=NUM",
        /// run so many commands at once; 0 is as many as may run
        jobs: Option<Vec<u8>> = "-P --max-procs=NUM",
        /// give each running command a different number in this variable
        slot_variable: Option<Vec<u8>> = "--process-slot-var=VAR",
        /// run nothing if there are no items
        skip_empty: bool = "-r --no-run-if-empty",
        /// keep a command line within so many bytes
        bytes: Option<Vec<u8>> = "-s --max-chars=NUM",
        /// print each command on standard error
        verbose: bool = "-t --verbose",
        /// fail if the items that -n or -L asks for do not fit
        exact: bool = "-x --exit",
    }
}

const MAX_JOBS: usize = 64;

/// What fills one command line.
enum Grouping {
    Items(usize),
    Lines(usize),
    Replace(Vec<u8>),
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, command) = Flags::parse_from(context, context.args(), Until::FirstOperand)?;
    let (command, grouping) = (operands_or(command, "echo"), flags.grouping(context)?);
    let limit = flags.bytes.as_ref().map_or(Ok(COMMAND_LINE_BYTES), |text| count(text, 's', 1))?;
    let jobs = flags.jobs.as_ref().map_or(Ok(1), |text| count(text, 'P', 0))?;
    let name = flags.file.as_deref().unwrap_or(b"-");
    let mut items = Items {
        input: context
            .input(name)
            .map_err(|error| Failure::about(format!("Cannot open input file {}", curly(name)), error))?,
        delimiter: flags.delimiter.as_deref().map(delimiter).transpose()?.or(flags.null.then_some(0)),
        end: flags.end.clone().or(flags.old_end.clone()).filter(|end| !end.is_empty()),
        whole_lines: matches!(grouping, Grouping::Replace(_)),
    };
    let slots = (0..if jobs == 0 { MAX_JOBS } else { jobs.min(MAX_JOBS) }).map(|_| None).collect();
    let mut runner = Runner { context, flags: &flags, slots, status: 0, has_run: false };
    let fed = feed(&mut items, &mut runner, &command, &grouping, limit);
    let finished = runner.finish();
    fed.and(finished)
}

fn feed(items: &mut Items, runner: &mut Runner, command: &[Vec<u8>], grouping: &Grouping, limit: usize) -> Outcome<()> {
    let too_long = || Failure::new("argument line too long");
    let base = command_line_bytes(command);
    let (mut batch, mut bytes, mut lines) = (Vec::new(), base, 0);
    let with = |batch: &mut Vec<Vec<u8>>| command.iter().cloned().chain(batch.drain(..)).collect();
    let ending = loop {
        let (item, ends_line) = match items.next() {
            Ok(Some(item)) => item,
            ending => break ending.map(drop),
        };
        if let Grouping::Replace(mark) = grouping {
            let arguments = command[1..].iter().map(|word| word.replace(mark, &item));
            runner.start([command[0].clone()].into_iter().chain(arguments).collect())?;
            continue;
        }
        if bytes + item.len() >= limit {
            if batch.is_empty() || runner.flags.exact {
                return Err(too_long());
            }
            runner.start(with(&mut batch))?;
            (bytes, lines) = (base, 0);
        }
        bytes += item.len() + 1;
        lines += usize::from(ends_line);
        batch.push(item);
        if matches!(*grouping, Grouping::Items(most) if batch.len() == most)
            || matches!(*grouping, Grouping::Lines(most) if lines == most)
        {
            runner.start(with(&mut batch))?;
            (bytes, lines) = (base, 0);
        }
    };
    if !batch.is_empty() || (ending.is_ok() && !(runner.has_run || runner.flags.skip_empty || items.whole_lines)) {
        runner.start(with(&mut batch))?;
    }
    ending
}

impl Flags {
    /// The last of `-I`, `-L` and `-n` wins, except that `-n 1` says nothing new after `-I`.
    fn grouping(&self, context: &Context) -> Outcome<Grouping> {
        let or = |text: &[u8], default: &str| if text.is_empty() { default.into() } else { text.to_vec() };
        let replace = self.replace.last().max(self.old_replace.last());
        let lines = self.lines.last().max(self.old_lines.last());
        let items = self.items.last().filter(|(at, text)| text != b"1" || replace.is_none_or(|(other, _)| at < other));
        if [replace, lines, items].iter().flatten().count() > 1 {
            context.warn("warning: options -I, -L and -n are mutually exclusive; only the last one counts");
        }
        let latest = replace.max(lines).max(items);
        Ok(match latest {
            None => Grouping::Items(usize::MAX),
            Some((_, text)) if latest == replace => Grouping::Replace(or(text, "{}")),
            Some((_, text)) if latest == lines => Grouping::Lines(count(&or(text, "1"), 'L', 1)?),
            Some((_, text)) => Grouping::Items(count(text, 'n', 1)?),
        })
    }
}

fn count(text: &[u8], option: char, least: i64) -> Outcome<usize> {
    match parse::<i64>(text) {
        Some(count) if count >= least => Ok(count as usize),
        Some(count) => Err(Failure::usage(format!("value {count} for -{option} option should be >= {least}"))),
        None => Err(Failure::usage(format!("invalid number \"{}\" for -{option} option", text.as_bstr()))),
    }
}

fn delimiter(text: &[u8]) -> Outcome<u8> {
    let mut decoded = Vec::new();
    decode_escapes(text, Dialect::Format, &mut decoded);
    match decoded[..] {
        [byte] => Ok(byte),
        _ => Err(Failure::new(format!(
            "Invalid input delimiter specification {}: it must be one character or one escape",
            text.as_bstr()
        ))),
    }
}

struct Items<'a> {
    input: Input<'a>,
    delimiter: Option<u8>,
    end: Option<Vec<u8>>,
    /// Blanks do not separate items.
    whole_lines: bool,
}

impl Items<'_> {
    /// The next item, and whether it is the last of its line.
    fn next(&mut self) -> Outcome<Option<(Vec<u8>, bool)>> {
        let until_nul = |item: &[u8]| item[..item.find_byte(0).unwrap_or(item.len())].to_vec();
        if let Some(delimiter) = self.delimiter {
            return Ok(self.input.line(delimiter)?.map(|item| (until_nul(chomp(item, delimiter)), true)));
        }
        let (mut item, mut started, mut quote, mut escaped) = (Vec::new(), false, None, false);
        let ends_line = loop {
            let byte = self.input.fill_buf()?.first().copied();
            self.input.consume(1);
            match (byte, quote) {
                (None | Some(b'\n'), Some(quote)) => {
                    let kind = if quote == b'"' { "double" } else { "single" };
                    let hint = "by default quotes are special to xargs unless you use the -0 option";
                    return Err(Failure::new(format!("unmatched {kind} quote; {hint}")));
                }
                (None, _) if started => break true,
                (None, _) => return Ok(None),
                (Some(byte), _) if std::mem::take(&mut escaped) => item.push(byte),
                (Some(byte), Some(open)) if byte == open => quote = None,
                (Some(byte), Some(_)) => item.push(byte),
                (Some(byte), None) if !started && (byte == b'\n' || is_blank(&byte)) => continue,
                (Some(b'\n'), None) => break true,
                (Some(byte), None) if is_blank(&byte) && !self.whole_lines => break false,
                (Some(byte @ (b'"' | b'\'')), None) => quote = Some(byte),
                (Some(b'\\'), None) => escaped = true,
                (Some(byte), None) => item.push(byte),
            }
            started = true;
            if item.len() > COMMAND_LINE_BYTES {
                return Err(Failure::new("argument line too long"));
            }
        };
        Ok((Some(&item) != self.end.as_ref()).then(|| (until_nul(&item), ends_line)))
    }
}

struct Runner<'a> {
    context: &'a Context<'a>,
    flags: &'a Flags,
    /// Each running command, with the name of its program.
    slots: Vec<Option<(Vec<u8>, Child)>>,
    status: u8,
    has_run: bool,
}

impl Runner<'_> {
    fn start(&mut self, argv: Vec<Vec<u8>>) -> Outcome<()> {
        let (context, program, slot) = (self.context, argv[0].clone(), self.free_slot()?);
        self.has_run = true;
        if self.flags.verbose {
            context.write_stderr(
                (argv.iter().map(|word| shell_quoted(word)).collect::<Vec<_>>().join(" ") + "\n").as_bytes(),
            );
        }
        let mut child = context.child(argv);
        if self.flags.file.is_none() {
            child.descriptors.set(0, Some(Stream::null()));
        }
        if let Some(name) = &self.flags.slot_variable {
            let others = context.environment().into_iter().filter(|(other, _)| other != name);
            child.environment = Some(others.chain([(name.clone(), slot.to_string().into())]).collect());
        }
        if self.slots.len() == 1 {
            return self.note(&program, context.run(child));
        }
        self.slots[slot] = Some((program, context.spawn(child)?));
        Ok(())
    }

    fn free_slot(&mut self) -> Outcome<usize> {
        // A thread can sleep on one child only, so it takes turns among them.
        const TURN: Duration = Duration::from_millis(1);
        let mut sleeper = None;
        loop {
            for slot in 0..self.slots.len() {
                if self.reap(slot, Some(Instant::now() + if sleeper == Some(slot) { TURN } else { Duration::ZERO }))? {
                    return Ok(slot);
                }
            }
            sleeper = Some(sleeper.map_or(0, |slot| (slot + 1) % self.slots.len()));
        }
    }

    /// Whether the slot is free by the deadline.
    fn reap(&mut self, slot: usize, deadline: Option<Instant>) -> Outcome<bool> {
        if let Some((_, child)) = &self.slots[slot] {
            let Some(ran) = child.wait(self.context.cancel(), deadline)? else { return Ok(false) };
            self.slots[slot].take().map_or(Ok(()), |(program, _)| self.note(&program, ran))?;
        }
        Ok(true)
    }

    fn note(&mut self, program: &[u8], ran: io::Result<u8>) -> Outcome<()> {
        self.context.cancel().check()?;
        let (status, problem) = match ran {
            Ok(0) => return Ok(()),
            Ok(255) => (124, "exited with status 255; aborting".into()),
            Ok(BROKEN_PIPE) => (125, "terminated by signal 13".into()),
            Ok(_) => {
                self.status = 123;
                return Ok(());
            }
            Err(error) => (if kind_of(&error) == ErrorKind::NotFound { 127 } else { 126 }, error.to_string()),
        };
        self.context.warn(format_args!("{}: {problem}", program.as_bstr()));
        Err(Failure::Exit(status))
    }

    fn finish(&mut self) -> Outcome {
        let reaped: Vec<_> = (0..self.slots.len()).map(|slot| self.reap(slot, None)).collect();
        reaped.into_iter().try_for_each(|outcome| outcome.map(drop)).map(|()| self.status)
    }
}
