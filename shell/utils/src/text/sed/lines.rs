//! sed's input: the lines of several files as one stream.

use std::io::{self, BufRead};

use bstr::ByteSlice;
use heimdall_command::{Context, Failure, Input, Outcome, Stream, kind_of};
use heimdall_vfs::ErrorKind;

const MAX_SPACE: usize = 1 << 30;

/// The pattern space or the hold space.
#[derive(Clone, Default)]
pub(super) struct Space {
    pub text: Vec<u8>,
    /// It came from a last line that had no terminator, and is printed without one.
    pub unterminated: bool,
}

pub(super) fn check_size(space: usize) -> Outcome<()> {
    if space > MAX_SPACE {
        return Err(Failure::new("the pattern space or hold space has grown past the limit of 1 GiB"));
    }
    Ok(())
}

pub(super) struct Lines<'a> {
    context: &'a Context<'a>,
    files: std::slice::Iter<'a, Vec<u8>>,
    terminator: u8,
    open: Option<(&'a [u8], Input<'a>)>,
    /// The file that the last line came from.
    pub file_name: &'a [u8],
    pub number: u64,
    /// A file could not be read.
    pub failed: bool,
}

impl<'a> Lines<'a> {
    pub fn new(context: &'a Context<'a>, files: &'a [Vec<u8>], terminator: u8) -> Self {
        Self { context, files: files.iter(), terminator, open: None, file_name: b"-", number: 0, failed: false }
    }

    /// Reads the next file from `stream`, where it is open already.
    pub fn take_over(&mut self, stream: Stream) {
        self.open = self.files.next().map(|path| (path.as_slice(), Input::new(self.context, stream)));
    }

    /// Appends the next line to `space`. False at the end.
    pub fn read(&mut self, space: &mut Space) -> Outcome<bool> {
        loop {
            if let Some((name, input)) = &mut self.open
                && let Some(line) = input.line(self.terminator)?
            {
                let text = line.strip_suffix(&[self.terminator]);
                space.text.extend_from_slice(text.unwrap_or(line));
                space.unterminated = text.is_none();
                self.file_name = name;
                self.number += 1;
                return Ok(true);
            }
            if !self.open_next()? {
                return Ok(false);
            }
        }
    }

    /// Whether no line is left. It waits for more input, so only `$`, `n` and `N` ask.
    pub fn at_end(&mut self) -> Outcome<bool> {
        loop {
            if let Some((_, input)) = &mut self.open
                && !input.fill_buf()?.is_empty()
            {
                return Ok(false);
            }
            if !self.open_next()? {
                return Ok(true);
            }
        }
    }

    fn open_next(&mut self) -> Outcome<bool> {
        self.open = None;
        let Some(path) = self.files.next() else { return Ok(false) };
        match self.context.input(path) {
            Ok(input) => self.open = Some((path, input)),
            Err(error) => self.skip_unreadable(path, error)?,
        }
        Ok(true)
    }

    pub fn skip_unreadable(&mut self, path: &[u8], error: io::Error) -> Outcome<()> {
        self.failed = true;
        if kind_of(&error) == ErrorKind::IsADirectory {
            let failure = Failure::about(format_args!("read error on {}", path.as_bstr()), error);
            return Err(super::panic(self.context, failure));
        }
        let verb = if kind_of(&error) == ErrorKind::ReadOnly { "couldn't edit" } else { "can't read" };
        self.context.report(format_args!("{verb} {}", path.as_bstr()), error)
    }
}
