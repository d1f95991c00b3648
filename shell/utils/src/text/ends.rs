//! What `head` and `tail` share: counts, headers, and finding the last lines.

use std::borrow::Cow;
use std::io::{self, Write};

use heimdall_command::{Context, Input, Outcome};
use heimdall_shell_common::arguments::invalid;

use crate::shared::lines::{cannot_read, chomp, hold, terminator};
use crate::shared::size::parse_size;

/// How much of a file is wanted.
#[derive(Clone, Copy)]
pub(super) struct Amount {
    pub count: u64,
    /// The byte that ends a line, or `None` to count bytes.
    pub terminator: Option<u8>,
    pub sign: Option<u8>,
}

impl Amount {
    /// From the last `-c` or `-n`. With neither it is ten lines.
    pub fn new(bytes: &[(usize, Vec<u8>)], lines: &[(usize, Vec<u8>)], zero: bool) -> Outcome<Self> {
        let (given, terminator, what) = match bytes.last() > lines.last() {
            true => (bytes.last(), None, "number of bytes"),
            false => (lines.last(), Some(terminator(zero)), "number of lines"),
        };
        let text = given.map_or(&b"10"[..], |(_, text)| text.trim_ascii_start());
        let (sign, digits) = match text {
            [sign @ (b'+' | b'-'), digits @ ..] => (Some(*sign), digits),
            digits => (None, digits),
        };
        Ok(Self { count: parse_size(digits).ok_or_else(|| invalid(digits, what))?, terminator, sign })
    }

    /// Where this much of the end of `text` starts, or `None` if it might start earlier still.
    fn start_of_last(self, text: &[u8]) -> Option<usize> {
        let count = usize::try_from(self.count).ok()?;
        match self.terminator {
            Some(terminator) if count > 0 => {
                memchr::memrchr_iter(terminator, chomp(text, terminator)).nth(count - 1).map(|at| at + 1)
            }
            _ => text.len().checked_sub(count),
        }
    }

    /// Reads to the end, and gives this much of it. All before that goes to `earlier`.
    pub fn hold_back(self, input: &mut Input, earlier: &mut impl Write) -> io::Result<Vec<u8>> {
        const SLACK: usize = 64 * 1024;
        let (mut held, mut kept) = (Vec::new(), 0);
        loop {
            let chunk = input.chunk()?;
            hold(&mut held, chunk.unwrap_or_default())?;
            // Trimming only after the buffer has doubled keeps the work linear.
            if chunk.is_none() || held.len() > 2 * kept + SLACK {
                let start = self.start_of_last(&held).unwrap_or(0);
                earlier.write_all(&held[..start])?;
                held.drain(..start);
                kept = held.len();
            }
            if chunk.is_none() {
                return Ok(held);
            }
        }
    }
}

/// Prints `==> name <==` before each file, if that is wanted.
pub(super) struct Headers {
    wanted: bool,
    any_printed: bool,
}

impl Headers {
    pub fn new(wanted: bool) -> Self {
        Self { wanted, any_printed: false }
    }

    pub fn print(&mut self, context: &Context, name: &[u8]) -> io::Result<()> {
        if !self.wanted {
            return Ok(());
        }
        let gap: &[u8] = if std::mem::replace(&mut self.any_printed, true) { b"\n" } else { b"" };
        context
            .stdout()
            .write_all(&[gap, b"==> ", if name == b"-" { b"standard input" } else { name }, b" <==\n"].concat())
    }

    /// Opens a file and prints its header, or reports why it cannot.
    pub fn open<'a>(&mut self, context: &'a Context, name: &[u8]) -> Outcome<Option<Input<'a>>> {
        let opened = context.input(name);
        if opened.is_ok() || context.fs().metadata(name).is_ok_and(|found| found.is_dir()) {
            self.print(context, name)?;
        }
        opened.map(Some).or_else(|error| context.report(cannot_read(name, &error), error).map(|()| None))
    }
}

/// The arguments, with a first one in the old form of `-5c` or `+2l` spelled out.
pub(super) fn modern_arguments(args: &[Vec<u8>]) -> Cow<'_, [Vec<u8>]> {
    let Some(([sign @ (b'-' | b'+'), count @ .., unit @ (b'b' | b'c' | b'l')], rest)) =
        args.split_first().map(|(first, rest)| (&first[..], rest))
    else {
        return args.into();
    };
    if count.is_empty() || !count.iter().all(u8::is_ascii_digit) {
        return args.into();
    }
    let option: &[u8] = if *unit == b'l' { b"-n" } else { b"-c" };
    let first =
        [option, if *sign == b'+' { b"+" } else { b"" }, count, if *unit == b'b' { b"b" } else { b"" }].concat();
    [&[first], rest].concat().into()
}
