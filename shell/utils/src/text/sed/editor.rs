//! Runs a sed script on each line.

use std::collections::HashMap;
use std::io::{self, Write};

use bstr::ByteSlice;
use heimdall_command::{Context, Failure, Input, Outcome, Output};
use heimdall_patterns::regex::Regex;
use heimdall_shell_common::chars::Chars;
use heimdall_shell_common::subshell;
use heimdall_vfs::OpenOptions;

use super::Flags;
use super::lines::{Lines, Space, check_size};
use super::script::{Action, Address, Command, Condition, Script, Substitution};
use super::substitute::Replacer;

const DEFAULT_LINE_LENGTH: usize = 70;

/// How one run through the script ends.
enum Ending {
    Print,
    Delete,
    /// `D`: again, on what is left of the pattern space.
    Restart,
    Quit {
        status: u8,
        print: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum RangeState {
    Before,
    /// With the number of the last line, if the second address gives one.
    Inside(Option<u64>),
    After,
}

enum Queued<'a> {
    Text(&'a [u8]),
    Line(Vec<u8>),
    File(&'a [u8]),
}

pub(super) struct Editor<'a> {
    context: &'a Context<'a>,
    flags: &'a Flags,
    script: &'a Script,
    chars: Chars,
    pub terminator: u8,
    line_length: usize,
    pattern: Space,
    hold: Space,
    ranges: Vec<RangeState>,
    last_regex: Option<&'a Regex>,
    replacer: Replacer,
    /// For `t` and `T`.
    replaced: bool,
    /// What `a`, `r` and `R` print at the end of the cycle.
    queue: Vec<Queued<'a>>,
    /// The last line was printed without a terminator, so anything further needs one first.
    owes_terminator: bool,
    /// Absent for `/dev/stdout`.
    written_files: Vec<Option<Output>>,
    read_files: HashMap<&'a [u8], Option<Input<'a>>>,
}

impl<'a> Editor<'a> {
    pub fn new(context: &'a Context<'a>, flags: &'a Flags, script: &'a Script, chars: Chars) -> Outcome<Self> {
        let open = |path: &Vec<u8>| {
            let file = (path != b"/dev/stdout").then(|| context.output(path, OpenOptions::REPLACE));
            file.transpose().map_err(|error| super::cannot_open(context, path, error))
        };
        let line_length = flags.line_length.as_ref().map_or(Ok(DEFAULT_LINE_LENGTH), |length| {
            length
                .to_str_lossy()
                .parse()
                .map_err(|_| Failure::new(format!("invalid line length: {}", length.as_bstr())))
        })?;
        Ok(Self {
            context,
            flags,
            script,
            chars,
            terminator: if flags.nul_lines { 0 } else { b'\n' },
            line_length,
            pattern: Space::default(),
            hold: Space::default(),
            ranges: Vec::new(),
            last_regex: None,
            replacer: Replacer::default(),
            replaced: false,
            queue: Vec::new(),
            owes_terminator: false,
            written_files: script.output_files.iter().map(open).collect::<Outcome<_>>()?,
            read_files: HashMap::new(),
        })
    }

    pub fn close(self) -> io::Result<()> {
        self.written_files.into_iter().flatten().try_for_each(Output::close)
    }

    /// Edits all of `lines`, unless the script quits: then it gives the status.
    pub fn edit(&mut self, lines: &mut Lines, out: &mut impl Write) -> Outcome<Option<u8>> {
        let initial = |command: &Command| match command.first {
            Some(Address::Line(0)) => RangeState::Inside(None),
            _ => RangeState::Before,
        };
        self.ranges = self.script.commands.iter().map(initial).collect();
        self.owes_terminator &= self.flags.in_place.is_none();
        self.hold = Space::default();
        self.read_files.clear();
        loop {
            self.pattern.text.clear();
            if !lines.read(&mut self.pattern)? {
                return Ok(None);
            }
            self.replaced = false;
            let ending = loop {
                match self.run_script(lines, out)? {
                    Ending::Restart => self.flush_queue(out).and_then(|()| self.check_limits())?,
                    ending => break ending,
                }
            };
            match ending {
                Ending::Quit { status, print: false } => return Ok(Some(status)),
                Ending::Print | Ending::Quit { .. } => self.autoprint(out)?,
                Ending::Delete | Ending::Restart => {}
            }
            self.flush_queue(out)?;
            if let Ending::Quit { status, .. } = ending {
                return Ok(Some(status));
            }
            if self.flags.unbuffered {
                out.flush()?;
            }
        }
    }

    fn check_limits(&self) -> Outcome<()> {
        check_size(self.pattern.text.len().max(self.hold.text.len()))?;
        Ok(self.context.cancel().check()?)
    }

    fn run_script(&mut self, lines: &mut Lines, out: &mut impl Write) -> Outcome<Ending> {
        let mut next = 0;
        while let Some(command) = self.script.commands.get(next) {
            let index = next;
            next += 1;
            if self.selects(command, index, lines)? == command.negated {
                if let Action::Block(end) = command.action {
                    next = end;
                }
                continue;
            }
            match &command.action {
                Action::Block(_) => {}
                Action::Branch(condition, target) => {
                    let taken = match condition {
                        Condition::Always => true,
                        Condition::Replaced => std::mem::take(&mut self.replaced),
                        Condition::NotReplaced => !std::mem::take(&mut self.replaced),
                    };
                    next = if taken { *target } else { next };
                    self.check_limits()?;
                }
                Action::Append(text) => self.queue.push(Queued::Text(text)),
                Action::Insert(text) => self.print_text(text, out)?,
                Action::Change(text) => {
                    if command.negated || !matches!(self.ranges[index], RangeState::Inside(_)) {
                        self.print_text(text, out)?;
                    }
                    return Ok(Ending::Delete);
                }
                Action::ReadFile(path) if matches!((&command.first, &command.last), (Some(Address::Line(0)), None)) => {
                    self.print_file(path, out)?;
                }
                Action::ReadFile(path) => self.queue.push(Queued::File(path)),
                Action::ReadLine(path) => {
                    let input = self.read_files.entry(path).or_insert_with(|| self.context.input(path).ok());
                    let line = input.as_mut().map(|input| input.line(self.terminator)).transpose()?.flatten();
                    self.queue.extend(line.map(|line| Queued::Line(line.to_vec())));
                }
                Action::Write { file, first_line } => self.write_file(*file, *first_line)?,
                Action::Execute(command) if command.is_empty() => self.execute_pattern()?,
                Action::Execute(command) => self.print_text(&subshell::capture(self.context, command)?, out)?,
                Action::List(width) => {
                    self.print_text(&listing(&self.pattern.text, width.unwrap_or(self.line_length)), out)?
                }
                &Action::Quit { status, print } => return Ok(Ending::Quit { status, print }),
                Action::Substitute(substitution) => self.substitute(substitution, out)?,
                Action::Transliterate(pairs) => {
                    let mut translated = Vec::with_capacity(self.pattern.text.len());
                    for unit in self.chars.split(&self.pattern.text) {
                        translated
                            .extend_from_slice(pairs.iter().find(|[from, _]| from == unit).map_or(unit, |[_, to]| to));
                    }
                    self.pattern.text = translated;
                }
                Action::Simple(letter) => {
                    if let Some(ending) = self.simple_command(*letter, lines, out)? {
                        return Ok(ending);
                    }
                }
            }
        }
        Ok(Ending::Print)
    }

    fn simple_command(&mut self, letter: u8, lines: &mut Lines, out: &mut impl Write) -> Outcome<Option<Ending>> {
        let (pattern, hold) = (&mut self.pattern, &mut self.hold);
        match letter {
            b'=' => self.print_text(&[lines.number.to_string().as_bytes(), &[self.terminator]].concat(), out)?,
            b'F' => self.print_text(&[lines.file_name, &[self.terminator]].concat(), out)?,
            b'd' => return Ok(Some(Ending::Delete)),
            b'D' => {
                let Some(end) = pattern.text.find_byte(self.terminator) else { return Ok(Some(Ending::Delete)) };
                pattern.text.drain(..=end);
                return Ok(Some(Ending::Restart));
            }
            b'g' => pattern.clone_from(hold),
            b'h' => hold.clone_from(pattern),
            b'G' | b'H' => {
                let (from, to) = if letter == b'G' { (hold, pattern) } else { (pattern, hold) };
                to.text.push(self.terminator);
                to.text.extend_from_slice(&from.text);
                to.unterminated = from.unterminated;
                self.check_limits()?;
            }
            b'x' => std::mem::swap(pattern, hold),
            b'z' => pattern.text.clear(),
            b'n' | b'N' if lines.at_end()? => {
                return Ok(Some(if letter == b'N' && self.flags.posix { Ending::Delete } else { Ending::Print }));
            }
            b'n' | b'N' => {
                if letter == b'n' {
                    self.autoprint(out)?;
                    self.pattern.text.clear();
                } else {
                    pattern.text.push(self.terminator);
                }
                self.flush_queue(out)?;
                lines.read(&mut self.pattern)?;
            }
            b'P' if let Some(end) = pattern.text.find_byte(self.terminator) => {
                let line = pattern.text[..=end].to_vec();
                self.print_text(&line, out)?;
            }
            _ => self.print_pattern(out)?,
        }
        Ok(None)
    }

    fn selects(&mut self, command: &'a Command, index: usize, lines: &mut Lines) -> Outcome<bool> {
        let Some(first) = &command.first else { return Ok(true) };
        let Some(last) = &command.last else { return self.matches(first, lines) };
        let line = lines.number;
        let (selected, state) = match self.ranges[index] {
            // `n`, `N` or a block can carry a range past its last line.
            RangeState::Inside(Some(end)) if line > end && matches!(last, Address::Line(_)) => {
                (false, RangeState::After)
            }
            RangeState::Inside(Some(end)) if line >= end => (true, RangeState::After),
            RangeState::Inside(None) => {
                (true, if self.matches(last, lines)? { RangeState::After } else { RangeState::Inside(None) })
            }
            RangeState::Inside(_) => return Ok(true),
            state => {
                let starts = match (first, last) {
                    (&Address::Line(start), &Address::Line(end)) if line > start && line > end => false,
                    (&Address::Line(start), _) => state == RangeState::Before && line >= start,
                    _ => self.matches(first, lines)?,
                };
                if !starts {
                    return Ok(false);
                }
                let end = match *last {
                    Address::Line(end) => Some(end),
                    Address::Following(count) => Some(line.saturating_add(count)),
                    Address::NextMultiple(step) => Some(line.checked_next_multiple_of(step).unwrap_or(line)),
                    Address::LastLine | Address::Step(..) => self.matches(last, lines)?.then_some(line),
                    Address::Matching(_) => None,
                };
                (true, if end.is_some_and(|end| end <= line) { RangeState::After } else { RangeState::Inside(end) })
            }
        };
        self.ranges[index] = state;
        Ok(selected)
    }

    fn matches(&mut self, address: &'a Address, lines: &mut Lines) -> Outcome<bool> {
        Ok(match address {
            Address::Line(number) => lines.number == (*number).max(1),
            Address::LastLine => lines.at_end()?,
            Address::Step(first, step) => {
                lines.number.checked_sub(*first).is_some_and(|past| past.is_multiple_of(*step))
            }
            Address::Matching(regex) => self.regex(regex.as_ref())?.is_match(&self.pattern.text)?,
            Address::Following(_) | Address::NextMultiple(_) => true,
        })
    }

    fn regex(&mut self, given: Option<&'a Regex>) -> Outcome<&'a Regex> {
        self.last_regex = given.or(self.last_regex);
        self.last_regex.ok_or_else(|| Failure::new("-e expression #1, char 0: no previous regular expression"))
    }

    fn substitute(&mut self, command: &'a Substitution, out: &mut impl Write) -> Outcome<()> {
        let regex = self.regex(command.regex.as_ref())?;
        if !self.replacer.apply(command, regex, self.chars, self.context.cancel(), &mut self.pattern.text)? {
            return Ok(());
        }
        self.replaced = true;
        if command.execute {
            self.execute_pattern()?;
        }
        if command.print {
            self.print_pattern(out)?;
        }
        command.write.map_or(Ok(()), |file| self.write_file(file, false))
    }

    fn execute_pattern(&mut self) -> Outcome<()> {
        self.pattern.text = subshell::capture(self.context, &self.pattern.text)?;
        self.pattern.text.pop_if(|last| *last == self.terminator);
        Ok(())
    }

    fn autoprint(&mut self, out: &mut impl Write) -> io::Result<()> {
        if self.flags.quiet || self.script.quiet { Ok(()) } else { self.print_pattern(out) }
    }

    fn print_pattern(&mut self, out: &mut impl Write) -> io::Result<()> {
        if std::mem::replace(&mut self.owes_terminator, self.pattern.unterminated) {
            out.write_all(&[self.terminator])?;
        }
        out.write_all(&self.pattern.text)?;
        if self.pattern.unterminated { Ok(()) } else { out.write_all(&[self.terminator]) }
    }

    fn print_text(&mut self, text: &[u8], out: &mut impl Write) -> io::Result<()> {
        if std::mem::take(&mut self.owes_terminator) {
            out.write_all(&[self.terminator])?;
        }
        out.write_all(text)
    }

    /// A file that cannot be read counts as empty.
    fn print_file(&mut self, path: &[u8], out: &mut impl Write) -> Outcome<()> {
        self.print_text(b"", out)?;
        if let Ok(mut input) = self.context.input(path) {
            while let Some(chunk) = input.chunk()? {
                out.write_all(chunk)?;
            }
        }
        Ok(())
    }

    fn flush_queue(&mut self, out: &mut impl Write) -> Outcome<()> {
        for queued in std::mem::take(&mut self.queue) {
            match queued {
                Queued::Text(text) => self.print_text(text, out)?,
                Queued::Line(line) => self.print_text(&line, out)?,
                Queued::File(path) => self.print_file(path, out)?,
            }
        }
        Ok(())
    }

    fn write_file(&mut self, file: usize, first_line: bool) -> Outcome<()> {
        let text = &self.pattern.text;
        let end = text.find_byte(self.terminator).filter(|_| first_line);
        let mut line = text[..end.unwrap_or(text.len())].to_vec();
        line.extend((end.is_some() || !self.pattern.unterminated).then_some(self.terminator));
        match &mut self.written_files[file] {
            Some(file) => file.write_all(&line).and_then(|()| file.flush())?,
            None => self.context.stdout().write_all(&line)?,
        }
        Ok(())
    }
}

/// What `l` prints: the text with every odd byte escaped, folded at `width`.
fn listing(text: &[u8], width: usize) -> Vec<u8> {
    let (mut out, mut column) = (Vec::new(), 0);
    for &byte in text {
        let shown = match byte {
            b'\\' => r"\\".to_owned(),
            0x07..=0x0d => format!("\\{}", char::from(b"abtnvfr"[usize::from(byte - 0x07)])),
            b' '..=b'~' => char::from(byte).to_string(),
            _ => format!("\\{byte:03o}"),
        };
        if width > 0 && column + shown.len() >= width {
            out.extend(b"\\\n");
            column = 0;
        }
        column += shown.len();
        out.extend(shown.bytes());
    }
    out.extend(b"$\n");
    out
}
