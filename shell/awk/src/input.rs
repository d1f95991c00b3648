//! Cuts awk's input into records, and goes through the files in `ARGV`.

use bstr::ByteSlice;
use heimdall_command::{Failure, Input, kind_of};
use heimdall_patterns::regex::{Options, Regex, Syntax};
use heimdall_shell_common::in_place::InPlace;
use heimdall_vfs::ErrorKind;

use super::array::Key;
use super::ast::{Place, Variable, special};
use super::csv;
use super::dialect::Dialect;
use super::interpreter::{Interpreter, Result, Stop, check_length};
use super::value::Value;

/// What `RS` means.
pub(super) enum Terminator {
    Byte(u8),
    /// Blank lines, which the pattern matches.
    Paragraph(Regex),
    Pattern(Regex),
    /// `--csv`, under which `RS` means nothing.
    Csv,
}

pub(super) struct Reader<'a> {
    input: Input<'a>,
    /// What a search for a pattern has read ahead, from `used` on.
    ahead: Vec<u8>,
    used: usize,
}

impl<'a> Reader<'a> {
    pub fn new(input: Input<'a>) -> Self {
        Self { input, ahead: Vec::new(), used: 0 }
    }

    /// Replaces `record` with the next one, and gives the text that ended it.
    pub fn read(&mut self, terminator: &Terminator, record: &mut Vec<u8>) -> Result<Option<Value>> {
        record.clear();
        match terminator {
            Terminator::Byte(byte) if self.used == self.ahead.len() => {
                let Some(line) = self.input.line(*byte)? else { return Ok(None) };
                let (text, end) = line.split_at(line.len() - usize::from(line.ends_with(&[*byte])));
                record.extend_from_slice(text);
                Ok(Some(end.into()))
            }
            Terminator::Byte(byte) => {
                let rest = std::mem::take(&mut self.ahead).split_off(std::mem::take(&mut self.used));
                let buffered = self.input.chunk()?.unwrap_or_default().to_vec();
                self.input.stream().unread(&[rest, buffered].concat())?;
                self.read(&Terminator::Byte(*byte), record)
            }
            Terminator::Paragraph(blank_lines) => {
                while (self.used < self.ahead.len() || self.read_ahead(1)?) && self.ahead[self.used] == b'\n' {
                    self.used += 1;
                }
                self.read_until(blank_lines, record)
            }
            Terminator::Pattern(regex) => self.read_until(regex, record),
            Terminator::Csv => csv::read_record(&mut self.input, record),
        }
    }

    fn read_until(&mut self, regex: &Regex, record: &mut Vec<u8>) -> Result<Option<Value>> {
        // Searching a window that doubles keeps the cost of a record in proportion to its length.
        let mut window = 256;
        loop {
            let is_last = self.ahead.len() - self.used < window && !self.read_ahead(window)?;
            let rest = &self.ahead[self.used..];
            let text = &rest[..window.min(rest.len())];
            let mut matches = regex.on(text)?.matches();
            let found = loop {
                match matches.advance(None)? {
                    Some(found) if found.is_empty() => {}
                    found => break found,
                }
            };
            // A match that reaches the end of the window might go on behind it.
            let end = match found {
                Some(found) if is_last || found.end < text.len() => found,
                None if is_last && text.is_empty() => return Ok(None),
                None if is_last => text.len()..text.len(),
                _ => {
                    check_length(window)?;
                    window *= 2;
                    continue;
                }
            };
            record.extend_from_slice(&text[..end.start]);
            self.used += end.end;
            return Ok(Some(text[end].into()));
        }
    }

    /// Reads until `wanted` bytes are at hand. False if the input ends first.
    fn read_ahead(&mut self, wanted: usize) -> Result<bool> {
        self.ahead.drain(..std::mem::take(&mut self.used));
        while self.ahead.len() < wanted {
            let Some(chunk) = self.input.chunk()? else { return Ok(false) };
            self.ahead.extend_from_slice(chunk);
        }
        Ok(true)
    }
}

#[derive(Default)]
pub(super) struct MainInput<'a> {
    reader: Option<Reader<'a>>,
    /// The index in `ARGV` of the last operand that was looked at.
    argument: i32,
    opened_any: bool,
    /// `-i inplace` was given.
    pub edits_in_place: bool,
    /// Where `print` then writes, and the file's name.
    pub in_place: Option<(InPlace<'a>, Vec<u8>)>,
    pub backup_suffix: Vec<u8>,
}

impl Interpreter<'_> {
    pub fn record_terminator(&mut self) -> Result<Terminator> {
        Ok(match self.setting(special::RS) {
            [] => Terminator::Paragraph(Regex::new(b"\n\n+|\n$", Syntax::Extended, Options::default())?),
            &[byte] => Terminator::Byte(byte),
            &[byte, ..] if self.dialect != Dialect::Gawk => Terminator::Byte(byte),
            _ => {
                Terminator::Pattern(self.pattern_of(self.globals[special::RS].clone())?.regex(self.ignore_case).clone())
            }
        })
    }

    /// Reads the next record of the files on the command line into `record`. False at their end.
    pub fn read_main_record(&mut self, record: &mut Vec<u8>) -> Result<bool> {
        loop {
            let Some(reader) = &mut self.input.reader else {
                if self.open_next_file()? {
                    continue;
                }
                return Ok(false);
            };
            let Some(end) = reader.read(&self.terminator, record)? else {
                self.end_file()?;
                continue;
            };
            self.globals[special::RT] = end;
            self.count_record(special::NR);
            self.count_record(special::FNR);
            return Ok(true);
        }
    }

    pub fn count_record(&mut self, slot: usize) {
        self.globals[slot] = Value::Number(self.globals[slot].number() + 1.0);
    }

    pub fn end_file(&mut self) -> Result<()> {
        self.input.reader = None;
        self.run_block(&self.program.end_file)?;
        self.finish_in_place()
    }

    pub fn finish_in_place(&mut self) -> Result<()> {
        let Some((edit, path)) = self.input.in_place.take() else { return Ok(()) };
        let backup = (!self.input.backup_suffix.is_empty()).then(|| [&path[..], &self.input.backup_suffix].concat());
        Ok(edit.finish(backup.as_deref()).map_err(|error| Failure::about(path.as_bstr(), error))?)
    }

    fn open_next_file(&mut self) -> Result<bool> {
        while f64::from(self.input.argument) + 1.0 < self.globals[special::ARGC].number().min(i32::MAX.into()) {
            self.context.cancel().check()?;
            self.input.argument += 1;
            let arguments = self.array(&Place::Variable(Variable::Global(special::ARGV)))?;
            let operand = arguments.borrow().get(Key::Integer(self.input.argument)).cloned();
            let operand = self.to_text(operand.unwrap_or_default());
            if !operand.is_empty() && !self.assign_argument(&operand)? {
                self.globals[special::ARGIND] = Value::Number(self.input.argument.into());
                return self.open_file(&operand).map(|()| true);
            }
        }
        if self.input.opened_any { Ok(false) } else { self.open_file(b"-").map(|()| true) }
    }

    fn open_file(&mut self, path: &[u8]) -> Result<()> {
        self.input.opened_any = true;
        self.globals[special::FILENAME] = path.into();
        self.globals[special::FNR] = Value::Number(0.0);
        let mut opened = self.context.input(path);
        self.globals[special::ERRNO] =
            opened.as_ref().err().map(ToString::to_string).unwrap_or_default().as_str().into();
        if self.input.edits_in_place && opened.is_ok() && path != b"-" {
            let edit = InPlace::start(self.context, self.context.fs(), path, false)
                .map_err(|error| Failure::about(path.as_bstr(), error))?;
            self.input.in_place = Some((edit, path.to_vec()));
            // Another edit may have replaced the file while this one waited.
            opened = self.context.input(path);
        }
        self.check_depth()?;
        match (self.run_block(&self.program.begin_file), opened) {
            (Err(Stop::NextFile), Ok(_)) => {
                self.input.in_place = None;
                self.end_file()?;
            }
            (Err(Stop::NextFile), Err(_)) => {}
            (Err(stop), _) => return Err(stop),
            (Ok(_), Ok(input)) => self.input.reader = Some(Reader::new(input)),
            (Ok(_), Err(error)) if kind_of(&error) == ErrorKind::IsADirectory => {
                self.context
                    .warn(format_args!("warning: command line argument `{}' is a directory: skipped", path.as_bstr()));
            }
            (Ok(_), Err(error)) => {
                return Err(
                    Failure::about(format_args!("cannot open file `{}' for reading", path.as_bstr()), error).into()
                );
            }
        }
        Ok(())
    }
}
