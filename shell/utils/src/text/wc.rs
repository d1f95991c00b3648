//! `wc`

use std::io::{self, Write};

use heimdall_command::flags::Options;
use heimdall_command::quote::{bare, quoted};
use heimdall_command::{Context, Input, Outcome, flags, kind_of};
use heimdall_shell_common::arguments::{choose, operands_from};
use heimdall_shell_common::characters::{is_c_locale, is_printable, is_space};
use heimdall_vfs::ErrorKind;
use unicode_width::UnicodeWidthChar;

use crate::shared::lines::{remaining_size, skip_bytes};

flags! {
    /// Prints the number of lines, words and bytes in each FILE, and a total if there are several.
    struct Flags: "[OPTION]... [FILE]..." {
        /// count bytes
        bytes: bool = "-c --bytes",
        /// count characters
        chars: bool = "-m --chars",
        /// count newlines
        lines: bool = "-l --lines",
        /// read the names from F, each ended by NUL
        files_from: Option<Vec<u8>> = "--files0-from=F",
        /// print the width of the longest line
        longest: bool = "-L --max-line-length",
        /// count words
        words: bool = "-w --words",
        /// print the total: auto, always, only or never
        total: Option<Vec<u8>> = "--total=WHEN",
    }
}

#[derive(Clone, Copy, Default)]
struct Counts {
    lines: u64,
    words: u64,
    chars: u64,
    bytes: u64,
    longest: u64,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (mut flags, operands) = Flags::parse(context)?;
    if flags.select(Counts::default()).next().is_none() {
        (flags.lines, flags.words, flags.bytes) = (true, true, true);
    }
    let mut files: Vec<_> = operands_from(context, &flags.files_from, operands)?.into_iter().map(Some).collect();
    if files.is_empty() && flags.files_from.is_none() {
        files.push(None);
    }
    let whens = [
        ("auto", (true, files.len() > 1)),
        ("always", (true, true)),
        ("only", (false, true)),
        ("never", (true, false)),
    ];
    let (shows_each, shows_total) = choose(flags.total.as_deref().unwrap_or(b"auto"), "--total", &whens)?;
    let width = if shows_each { column_width(context, &flags, &files) } else { 1 };
    let mut total = Counts::default();
    for file in &files {
        let name = file.as_deref().unwrap_or(b"-");
        let counts = match context.input(name).and_then(|mut input| count(context, &mut input, &flags)) {
            Ok(counts) => counts,
            Err(error) => {
                let is_folder = kind_of(&error) == ErrorKind::IsADirectory;
                context.report(bare(name), error)?;
                if is_folder { Counts::default() } else { continue }
            }
        };
        total = total.plus(counts);
        if shows_each {
            flags.print(context, counts, width, file.as_deref())?;
        }
    }
    if shows_total {
        flags.print(context, total, width, shows_each.then_some(b"total"))?;
    }
    Ok(0)
}

/// Wide enough for the sum of the sizes, which is not known of a pipe.
fn column_width(context: &Context, flags: &Flags, files: &[Option<Vec<u8>>]) -> usize {
    if (files.len() == 1 && flags.select(Counts::default()).count() == 1) || flags.files_from.as_deref() == Some(b"-") {
        return 1;
    }
    let look = |file: &Option<Vec<u8>>| match file.as_deref() {
        None | Some(b"-") => context.descriptors().get(0)?.metadata(),
        Some(path) => context.descriptors().metadata(context.fs(), path),
    };
    let (mut least, mut size) = (1, 0_u64);
    for found in files.iter().flat_map(look) {
        if found.is_file() { size = size.saturating_add(found.len) } else { least = 7 }
    }
    size.to_string().len().max(least)
}

impl Flags {
    fn select(&self, counts: Counts) -> impl Iterator<Item = u64> {
        let wanted = [self.lines, self.words, self.chars, self.bytes, self.longest];
        let values = [counts.lines, counts.words, counts.chars, counts.bytes, counts.longest];
        wanted.into_iter().zip(values).filter_map(|(wanted, value)| wanted.then_some(value))
    }

    fn print(&self, context: &Context, counts: Counts, width: usize, name: Option<&[u8]>) -> io::Result<()> {
        let numbers = self.select(counts).map(|value| format!("{value:width$}").into_bytes());
        let name = name.map(|name| if name.contains(&b'\n') { quoted(name).into() } else { name.to_vec() });
        let mut out = context.stdout();
        out.write_all(&bstr::join(" ", numbers.chain(name)))?;
        out.write_all(b"\n")
    }
}

fn count(context: &Context, input: &mut Input, flags: &Flags) -> io::Result<Counts> {
    let mut scanner = Scanner { single_bytes: is_c_locale(context), ..Scanner::default() };
    let needs_text = flags.words || flags.chars || flags.longest;
    if let Some(size) = remaining_size(input).filter(|_| !needs_text && !flags.lines) {
        scanner.counts.bytes = skip_bytes(input, size)?;
    }
    while let Some(chunk) = input.chunk()? {
        scanner.counts.bytes += chunk.len() as u64;
        scanner.counts.lines += memchr::memchr_iter(b'\n', chunk).count() as u64;
        if needs_text && (flags.longest || !scanner.scan_plain(chunk)) {
            scanner.scan(chunk);
        }
    }
    Ok(scanner.counts)
}

/// Counts words, characters and columns across chunks.
#[derive(Default)]
struct Scanner {
    counts: Counts,
    single_bytes: bool,
    in_word: bool,
    column: u64,
    /// The start of a character that the last chunk cut off.
    partial: Vec<u8>,
}

impl Scanner {
    /// The quick way, for ASCII without control characters. Says whether the chunk was such.
    fn scan_plain(&mut self, chunk: &[u8]) -> bool {
        // Small blocks and no early exit let these loops be vectorised.
        const BLOCK: usize = 128;
        let is_plain = |block: &[u8]| block.iter().fold(true, |all, byte| all & (is_printable(byte) | is_space(byte)));
        let (Some(first), Some(last)) = (chunk.first(), chunk.last()) else { return true };
        if !self.partial.is_empty() || !chunk.chunks(BLOCK).all(is_plain) {
            return false;
        }
        self.counts.words += u64::from(!self.in_word && *first > b' ');
        for (before, after) in chunk.chunks(BLOCK).zip(chunk[1..].chunks(BLOCK)) {
            let starts = before.iter().zip(after).map(|(&before, &after)| u8::from((before <= b' ') & (after > b' ')));
            self.counts.words += u64::from(starts.fold(0, u8::wrapping_add));
        }
        self.counts.chars += chunk.len() as u64;
        self.in_word = *last > b' ';
        true
    }

    fn scan(&mut self, chunk: &[u8]) {
        if self.single_bytes {
            return chunk.iter().for_each(|&byte| self.add(if byte.is_ascii() { byte.into() } else { '\0' }));
        }
        let mut text = std::mem::take(&mut self.partial);
        text.extend_from_slice(chunk);
        for piece in text.utf8_chunks() {
            piece.valid().chars().for_each(|character| self.add(character));
            self.partial.clear();
            self.partial.extend_from_slice(piece.invalid());
        }
    }

    #[inline]
    fn add(&mut self, character: char) {
        self.counts.chars += 1;
        match character {
            '\n' | '\r' | '\x0c' => self.column = 0,
            '\t' => self.column += 8 - self.column % 8,
            '\x0b' => {}
            _ if character.is_control() => return,
            _ => self.column += character.width().unwrap_or(0) as u64,
        }
        let in_word = !character.is_whitespace();
        self.counts.words += u64::from(in_word && !self.in_word);
        self.counts.longest = self.counts.longest.max(self.column);
        self.in_word = in_word;
    }
}

impl Counts {
    fn plus(self, other: Self) -> Self {
        Self {
            lines: self.lines + other.lines,
            words: self.words + other.words,
            chars: self.chars + other.chars,
            bytes: self.bytes.saturating_add(other.bytes),
            longest: self.longest.max(other.longest),
        }
    }
}
