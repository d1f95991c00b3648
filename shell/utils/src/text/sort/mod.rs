//! `sort`

mod key;
mod parallel;
mod records;

use std::cmp::Ordering;
use std::io::{self, Write};

use bstr::ByteSlice;
use heimdall_base::CancelToken;
use heimdall_command::flags::Options;
use heimdall_command::quote::{bare, curly};
use heimdall_command::{Context, Failure, Outcome, flags, kind_of};
use heimdall_shell_common::arguments::{choose, invalid, number_or, operands_from, operands_or};
use heimdall_shell_common::characters::is_c_locale;
use heimdall_vfs::{ErrorKind, OpenOptions};

use self::key::{Encoder, Key, Rules};
use self::records::{Record, Span, sort_by_key};
use crate::shared::lines::{hold, required_input, terminator, write_line};
use crate::shared::random::next_bytes;
use crate::shared::size::parse_size;

flags! {
    /// Sorts the lines of all FILEs together, by the values of their bytes.
    /// A KEY is `FIELD[.CHAR][LETTERS][,FIELD[.CHAR][LETTERS]]`, with letters from bdfgiMhnRrV.
    struct Flags: "[OPTION]... [FILE]..." {
        /// ignore leading blanks
        blanks: bool = "-b --ignore-leading-blanks",
        /// compare only blanks, letters and digits
        dictionary: bool = "-d --dictionary-order",
        /// ignore case
        fold_case: bool = "-f --ignore-case",
        /// compare floating-point numbers
        general: bool = "-g --general-numeric-sort",
        /// compare only printable characters
        printable: bool = "-i --ignore-nonprinting",
        /// compare the names of months
        month: bool = "-M --month-sort",
        /// compare sizes such as 2K and 1G
        human: bool = "-h --human-numeric-sort",
        /// compare decimal numbers
        numeric: bool = "-n --numeric-sort",
        /// shuffle, keeping equal keys together
        random: bool = "-R --random-sort",
        /// seed the shuffle from FILE
        random_source: Option<Vec<u8>> = "--random-source=FILE",
        /// reverse the order
        reverse: bool = "-r --reverse",
        /// general-numeric, human-numeric, month, numeric, random or version
        order: Option<Vec<u8>> = "--sort=WORD",
        /// compare version numbers
        version: bool = "-V --version-sort",
        /// only check the order, and name the first line that breaks it
        check: bool = "-c",
        /// only check the order, silently
        check_quietly: bool = "-C",
        /// as -c, or with quiet as -C
        check_how: Option<Vec<u8>> = "--check[=HOW]",
        /// read the names from F, each ended by NUL
        files_from: Option<Vec<u8>> = "--files0-from=F",
        /// sort by this part of each line
        keys: Vec<Vec<u8>> = "-k --key=KEY",
        /// merge files that are sorted already
        merge: bool = "-m --merge",
        /// write to FILE, which may be one of the inputs
        output: Option<Vec<u8>> = "-o --output=FILE",
        /// keep lines with equal keys in their order
        stable: bool = "-s --stable",
        /// has no effect
        buffer_size: Option<Vec<u8>> = "-S --buffer-size=SIZE",
        /// fields end at SEP, not before blanks
        separator: Option<Vec<u8>> = "-t --field-separator=SEP",
        /// has no effect
        _temporary_folder: Option<Vec<u8>> = "-T --temporary-directory=DIR",
        /// has no effect
        parallel: Option<Vec<u8>> = "--parallel=N",
        /// print only the first of lines with equal keys
        unique: bool = "-u --unique",
        /// lines end with NUL
        zero: bool = "-z --zero-terminated",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse(context)?;
    flags.check_resources()?;
    let files = operands_or(operands_from(context, &flags.files_from, operands)?, "-");
    let (encoder, check) = (flags.encoder(context)?, flags.check()?);
    if let (Some(_), Some(extra)) = (check, files.get(1)) {
        return Err(Failure::new(format!("extra operand '{}' not allowed with -c", extra.as_bstr())));
    }
    let (mut table, mut records, ends) = Table::read(context, &files, terminator(flags.zero), &flags)?;
    if let Some(mut encoder) = encoder {
        table.add_keys(&mut records, &mut encoder, context.cancel())?;
    }
    if let Some(quietly) = check {
        let Some(at) = table.first_disorder(&records) else { return Ok(0) };
        if !quietly {
            let line = records[at].line.of(&table.text).as_bstr();
            context.warn(format_args!("{}:{}: disorder: {line}", files[0].as_bstr(), at + 1));
        }
        return Ok(1);
    }
    if flags.merge {
        records = table.merge(&records, &ends, context.cancel())?;
    } else {
        table.sort(&mut records, context.cancel())?;
    }
    if flags.unique {
        records.dedup_by(|a, b| table.key(a) == table.key(b));
    }
    match &flags.output {
        None => table.print(&records, &mut context.stdout())?,
        Some(file) => {
            let opened = context.output(file, OpenOptions::REPLACE);
            let mut out = opened.map_err(|error| Failure::about(format!("open failed: {}", bare(file)), error))?;
            table.print(&records, &mut out)?;
            out.close()?;
        }
    }
    Ok(0)
}

impl Flags {
    /// How the work is done is not for the options to say, but a mistake in them is still one.
    fn check_resources(&self) -> Outcome<()> {
        if let Some(text) = &self.buffer_size {
            let size = text.strip_suffix(b"%").or(text.strip_suffix(b"b")).unwrap_or(text);
            parse_size(&size.to_ascii_uppercase()).ok_or_else(|| invalid(text, "buffer size"))?;
        }
        match number_or(&self.parallel, 1_u64, "number of threads")? {
            0 => Err(Failure::new("number in parallel must be nonzero")),
            _ => Ok(()),
        }
    }

    /// `None` if each line is its own key.
    fn encoder(&self, context: &Context) -> Outcome<Option<Encoder>> {
        let given = [
            self.blanks,
            self.dictionary,
            self.fold_case,
            self.general,
            self.human,
            self.printable,
            self.month,
            self.numeric,
            self.random,
            self.reverse,
            self.version,
        ];
        let mut letters: Vec<u8> =
            given.iter().zip(b"bdfghiMnRrV").filter(|(given, _)| **given).map(|(_, letter)| *letter).collect();
        let orders = [
            ("general-numeric", b'g'),
            ("human-numeric", b'h'),
            ("month", b'M'),
            ("numeric", b'n'),
            ("random", b'R'),
            ("version", b'V'),
        ];
        letters.extend(self.order.as_ref().map(|word| choose(word, "--sort", &orders)).transpose()?);
        let mut global = Rules::default();
        global.take(&mut &letters[..], true, true)?;
        let separator = match self.separator.as_deref() {
            None => None,
            Some([]) => return Err(Failure::new("empty tab")),
            Some([byte]) => Some(*byte),
            Some(b"\\0") => Some(0),
            Some(text) => return Err(Failure::new(format!("multi-character tab {}", curly(text)))),
        };
        let mut keys = self.keys.iter().map(|spec| Key::parse(spec, global)).collect::<Outcome<Vec<_>>>()?;
        if keys.is_empty() {
            if global.is_plain() {
                return Ok(None);
            }
            keys.push(Key::whole_line(global));
        }
        let shuffle = match &self.random_source {
            Some(name) => key::Shuffle::Salted {
                salt: next_bytes(&mut required_input(context, name)?, name)?,
                end: if is_c_locale(context) { b"" } else { b"\0" },
            },
            None => key::Shuffle::Fresh(foldhash::quality::FixedState::with_seed(fastrand::u64(..))),
        };
        Ok(Some(Encoder::new(keys, separator, shuffle)))
    }

    /// Whether to check quietly, if to check at all.
    fn check(&self) -> Outcome<Option<bool>> {
        Ok(match self.check_how.as_deref() {
            Some(b"") => Some(false),
            Some(how) => Some(choose(how, "--check", &[("diagnose-first", false), ("quiet", true), ("silent", true)])?),
            None => (self.check || self.check_quietly).then_some(self.check_quietly),
        })
    }
}

/// All lines and their keys, and how they compare.
struct Table {
    text: Vec<u8>,
    /// `None` if each line is its own key.
    keys: Option<Vec<u8>>,
    terminator: u8,
    reverse: bool,
    unique: bool,
    /// Lines with equal keys are not compared further.
    stable: bool,
}

impl Table {
    /// Also gives the records, and how many there were after each file.
    fn read(
        context: &Context,
        files: &[Vec<u8>],
        terminator: u8,
        flags: &Flags,
    ) -> Outcome<(Self, Vec<Record>, Vec<usize>)> {
        let (mut text, mut records, mut ends) = (Vec::new(), Vec::new(), Vec::new());
        for file in files {
            let mut input = context.input(file).map_err(|error| {
                let problem = if kind_of(&error) == ErrorKind::IsADirectory { "read failed" } else { "cannot read" };
                Failure::about(format!("{problem}: {}", bare(file)), error)
            })?;
            while let Some(lines) = input.lines_at_hand(terminator)? {
                let (base, mut start) = (text.len(), text.len());
                hold(&mut text, lines)?;
                if text.last() != Some(&terminator) {
                    text.push(terminator);
                }
                for end in memchr::memchr_iter(terminator, &text[base..]).map(|at| base + at) {
                    records.push(Record::new(Span::new(start..end), Span::new(start..end)));
                    start = end + 1;
                }
            }
            ends.push(records.len());
        }
        let Flags { reverse, unique, stable, .. } = *flags;
        Ok((Self { text, keys: None, terminator, reverse, unique, stable: stable || unique }, records, ends))
    }

    fn add_keys(&mut self, records: &mut [Record], encoder: &mut Encoder, cancel: &CancelToken) -> Outcome<()> {
        let mut keys = Vec::new();
        for record in records {
            cancel.check()?;
            let start = keys.len();
            encoder.encode(record.line.of(&self.text), &mut keys);
            if keys.len() > 1 << 31 {
                return Err(Failure::new("the sort keys are larger than the limit of 2 GiB"));
            }
            record.key = Span::new(start..keys.len());
        }
        self.keys = Some(keys);
        Ok(())
    }

    #[inline]
    fn key(&self, record: &Record) -> &[u8] {
        record.key.of(self.keys.as_ref().unwrap_or(&self.text))
    }

    fn compare(&self, a: &Record, b: &Record) -> Ordering {
        let lines = a.line.of(&self.text).cmp(b.line.of(&self.text));
        let lines = if self.reverse { lines.reverse() } else { lines };
        match self.keys {
            None => lines,
            Some(_) if self.stable => self.key(a).cmp(self.key(b)),
            Some(_) => self.key(a).cmp(self.key(b)).then(lines),
        }
    }

    fn first_disorder(&self, records: &[Record]) -> Option<usize> {
        let worst_allowed = if self.unique { Ordering::Less } else { Ordering::Equal };
        records.windows(2).position(|pair| self.compare(&pair[0], &pair[1]) > worst_allowed).map(|at| at + 1)
    }

    fn sort(&self, records: &mut [Record], cancel: &CancelToken) -> io::Result<()> {
        let Some(keys) = &self.keys else { return self.sort_by_line(records, cancel) };
        sort_by_key(records, keys, cancel)?;
        let same_key = |a: &Record, b: &Record| a.key.of(keys) == b.key.of(keys);
        parallel::for_each(parallel::workers(records.len()), parallel::batches(records, same_key), |batch| {
            for tie in batch.chunk_by_mut(same_key).filter(|tie| tie.len() > 1) {
                if self.stable {
                    tie.sort_unstable_by_key(Record::position);
                } else {
                    tie.iter_mut().for_each(|record| record.key = record.line);
                    self.sort_by_line(tie, cancel)?;
                }
            }
            Ok(())
        })
    }

    fn sort_by_line(&self, records: &mut [Record], cancel: &CancelToken) -> io::Result<()> {
        sort_by_key(records, &self.text, cancel)?;
        if self.reverse {
            records.reverse();
        }
        Ok(())
    }

    fn merge(&self, records: &[Record], ends: &[usize], cancel: &CancelToken) -> io::Result<Vec<Record>> {
        let starts = [0].iter().chain(ends);
        let mut files: Vec<_> = starts.zip(ends).map(|(&start, &end)| &records[start..end]).collect();
        let mut merged = Vec::with_capacity(records.len());
        while let Some(file) =
            files.iter_mut().filter(|file| !file.is_empty()).min_by(|a, b| self.compare(&a[0], &b[0]))
        {
            cancel.check()?;
            merged.extend(file.split_off_first());
        }
        Ok(merged)
    }

    fn print(&self, records: &[Record], out: &mut impl Write) -> io::Result<()> {
        records.iter().try_for_each(|record| write_line(out, record.line.of(&self.text), self.terminator))
    }
}
