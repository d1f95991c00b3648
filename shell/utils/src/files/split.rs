//! `split`

use std::io::{BufRead, Write};

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::quote::{bare, curly, quoted};
use heimdall_command::{Child, Context, Failure, Input, Outcome, Output, Stream, flags};
use heimdall_shell_common::arguments::{expect_operands, invalid, number, parse};
use heimdall_vfs::OpenOptions;

use crate::shared::lines::{cannot_read, copy_bytes, copy_lines, remaining_size};
use crate::shared::size::parse_size;

flags! {
    /// Cuts FILE into pieces named PREFIXaa, PREFIXab and so on. The defaults are 1000 lines and the prefix x.
    struct Flags: "[OPTION]... [FILE [PREFIX]]" {
        /// use suffixes of this length
        length: Option<Vec<u8>> = "-a --suffix-length=N",
        /// end each name with SUFFIX
        ending: Option<Vec<u8>> = "--additional-suffix=SUFFIX",
        /// put so many bytes in a piece
        bytes: Option<Vec<u8>> = "-b --bytes=SIZE",
        /// put as many whole lines in a piece as fit in SIZE
        line_bytes: Option<Vec<u8>> = "-C --line-bytes=SIZE",
        /// use decimal suffixes
        decimal: bool = "-d",
        /// use decimal suffixes, starting at FROM
        decimal_from: Option<Vec<u8>> = "--numeric-suffixes[=FROM]",
        /// use hexadecimal suffixes
        hexadecimal: bool = "-x",
        /// use hexadecimal suffixes, starting at FROM
        hexadecimal_from: Option<Vec<u8>> = "--hex-suffixes[=FROM]",
        /// make no empty pieces with -n
        elide: bool = "-e --elide-empty-files",
        /// pipe each piece to a shell command, with its name in $FILE
        filter: Option<Vec<u8>> = "--filter=COMMAND",
        /// put so many lines in a piece
        lines: Option<Vec<u8>> = "-NUM -l --lines=NUM",
        /// make N pieces: N by bytes, l/N of whole lines, or r/N by dealing lines; K/N prints only the Kth
        chunks: Option<Vec<u8>> = "-n --number=CHUNKS",
        /// lines end with SEP
        separator: Option<Vec<u8>> = "-t --separator=SEP",
        /// name each piece
        verbose: bool = "--verbose",
    }
}

/// The most pieces of `-n`.
const MAX_CHUNKS: u64 = 100_000;

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse(context)?;
    expect_operands(&operands, 0, 2)?;
    if [&flags.bytes, &flags.line_bytes, &flags.lines, &flags.chunks].into_iter().flatten().count() > 1 {
        return Err(Failure::usage("cannot split in more than one way"));
    }
    let separator = match flags.separator.as_deref() {
        None => b'\n',
        Some(b"\\0") => 0,
        Some(&[byte]) => byte,
        Some(text) => return Err(Failure::new(format!("multi-character separator {}", curly(text)))),
    };
    let positive = |text: &[u8], what| parse_size(text).filter(|&count| count > 0).ok_or_else(|| invalid(text, what));
    let name = operands.first().map_or(&b"-"[..], Vec::as_slice);
    let input = &mut context.input(name).map_err(|error| Failure::about(cannot_read(name, &error), error))?;
    let mut pieces = Pieces::new(context, &flags, operands.get(1).map_or(b"x", Vec::as_slice))?;
    if let Some(chunks) = &flags.chunks {
        split_in_chunks(input, &mut pieces, chunks, separator)?;
    } else if let Some(text) = &flags.line_bytes {
        split_by_line_bytes(input, &mut pieces, positive(text, "number of bytes")?, separator)?;
    } else {
        let bytes = flags.bytes.as_ref().map(|text| positive(text, "number of bytes")).transpose()?;
        let lines = positive(flags.lines.as_deref().unwrap_or(b"1000"), "number of lines")?;
        while !input.fill_buf()?.is_empty() {
            let mut piece = pieces.open()?;
            match bytes {
                Some(count) => _ = copy_bytes(input, &mut piece.out, count)?,
                None => copy_lines(input, &mut piece.out, lines, separator)?,
            }
            piece.close(context)?;
        }
    }
    Ok(0)
}

fn split_by_line_bytes(input: &mut Input, pieces: &mut Pieces, size: u64, separator: u8) -> Outcome<()> {
    let (context, size) = (pieces.context, usize::try_from(size).unwrap_or(usize::MAX));
    let (mut piece, mut room) = (None::<Piece>, 0);
    while let Some(line) = input.line(separator)? {
        for part in line.chunks(size) {
            if part.len() > room {
                piece.take().map_or(Ok(()), |full| full.close(context))?;
                (piece, room) = (Some(pieces.open()?), size);
            }
            piece.iter_mut().try_for_each(|piece| piece.out.write_all(part))?;
            room -= part.len();
        }
    }
    piece.map_or(Ok(()), |last| last.close(context))
}

fn split_in_chunks(input: &mut Input, pieces: &mut Pieces, text: &[u8], separator: u8) -> Outcome<()> {
    let (context, elide) = (pieces.context, pieces.flags.elide);
    let (kind, numbers) = match text {
        [kind @ (b'l' | b'r'), b'/', numbers @ ..] => (*kind, numbers),
        numbers => (b'b', numbers),
    };
    let (only, count) = numbers.split_once_str("/").map_or((None, numbers), |(only, count)| (Some(only), count));
    let count = parse(count)
        .filter(|count| (1..=MAX_CHUNKS).contains(count))
        .ok_or_else(|| invalid(count, "number of chunks"))?;
    let only = only
        .map(|text| {
            parse::<u64>(text).filter(|only| (1..=count).contains(only)).ok_or_else(|| invalid(text, "chunk number"))
        })
        .transpose()?;
    pieces.make_room_for(count);
    let size = match remaining_size(input) {
        None if kind != b'r' => return Err(Failure::new("cannot determine file size")),
        size => size.unwrap_or(0),
    };
    let chunk_size = (size / count).max(1);
    let (mut open, mut offset, mut line_count) = (Vec::<Option<Piece>>::new(), 0, 0);
    // Only dealing lines comes back to an earlier piece.
    let mut open_next = |open: &mut Vec<Option<Piece>>| {
        open.last_mut().filter(|_| kind != b'r').and_then(Option::take).map_or(Ok(()), |piece| piece.close(context))?;
        pieces.open().map(|piece| open.push(Some(piece)))
    };
    let mut last_index = None;
    loop {
        let index = if kind == b'r' { line_count % count } else { (offset / chunk_size).min(count - 1) };
        let mut bytes = Vec::new();
        let part = match kind {
            b'b' => {
                copy_bytes(input, &mut bytes, (chunk_size - offset % chunk_size).min(1 << 16)).map(|_| &bytes[..])?
            }
            _ => input.line(separator)?.unwrap_or_default(),
        };
        if part.is_empty() {
            break;
        }
        (offset, line_count) = (offset + part.len() as u64, line_count + 1);
        if let Some(only) = only {
            context.stdout().write_all(if only == index + 1 { part } else { b"" })?;
            continue;
        }
        let is_new = last_index.replace(index) != Some(index);
        let slot = if elide && kind != b'r' { open.len() - usize::from(!is_new) } else { index as usize };
        while open.len() <= slot {
            open_next(&mut open)?;
        }
        open[slot].iter_mut().try_for_each(|piece| piece.out.write_all(part))?;
    }
    while only.is_none() && !elide && (open.len() as u64) < count {
        open_next(&mut open)?;
    }
    open.into_iter().flatten().try_for_each(|piece| piece.close(context))
}

/// Makes one piece after the other.
struct Pieces<'a> {
    context: &'a Context<'a>,
    flags: &'a Flags,
    prefix: Vec<u8>,
    alphabet: &'static [u8],
    length: u32,
    /// Before its first symbol runs out, the suffix gets longer in a way that keeps the names in order.
    grows: bool,
    next: u64,
}

struct Piece {
    out: Output,
    filter: Option<Child>,
}

impl<'a> Pieces<'a> {
    fn new(context: &'a Context<'a>, flags: &'a Flags, prefix: &[u8]) -> Outcome<Self> {
        let alphabet: &[u8] = match flags {
            Flags { hexadecimal: true, .. } | Flags { hexadecimal_from: Some(_), .. } => b"0123456789abcdef",
            Flags { decimal: true, .. } | Flags { decimal_from: Some(_), .. } => b"0123456789",
            _ => b"abcdefghijklmnopqrstuvwxyz",
        };
        let from = flags.hexadecimal_from.as_ref().or(flags.decimal_from.as_ref()).filter(|from| !from.is_empty());
        let start = |text: &Vec<u8>| {
            u64::from_str_radix(&text.to_str_lossy(), alphabet.len() as u32).map_err(|_| invalid(text, "start value"))
        };
        let length = flags
            .length
            .as_ref()
            .map(|text| number::<u8>(text, "suffix length"))
            .transpose()?
            .filter(|&length| length > 0);
        let (grows, next) = (length.is_none() && from.is_none(), from.map_or(Ok(0), start)?);
        Ok(Self { context, flags, prefix: prefix.to_vec(), alphabet, length: length.unwrap_or(2).into(), grows, next })
    }

    fn make_room_for(&mut self, count: u64) {
        if std::mem::take(&mut self.grows) {
            self.length = self.length.max((count - 1).max(1).ilog(self.alphabet.len() as u64) + 1);
        }
    }

    fn next_name(&mut self) -> Outcome<Vec<u8>> {
        let base = self.alphabet.len() as u64;
        if self.grows && self.next == (base - 1) * base.pow(self.length - 1) {
            self.prefix.extend(self.alphabet.last());
            (self.length, self.next) = (self.length + 1, 0);
        }
        if self.next >= base.saturating_pow(self.length) {
            return Err(Failure::new("output file suffixes exhausted"));
        }
        let symbol = |place| self.alphabet[(self.next / base.saturating_pow(place) % base) as usize];
        let suffix: Vec<_> = (0..self.length).rev().map(symbol).collect();
        self.next += 1;
        Ok([&self.prefix, &suffix, self.flags.ending.as_deref().unwrap_or_default()].concat())
    }

    fn open(&mut self) -> Outcome<Piece> {
        let (context, name) = (self.context, self.next_name()?);
        let Some(command) = &self.flags.filter else {
            if self.flags.verbose {
                writeln!(context.stdout(), "creating file {}", quoted(&name))?;
            }
            let out =
                context.output(&name, OpenOptions::REPLACE).map_err(|error| Failure::about(bare(&name), error))?;
            return Ok(Piece { out, filter: None });
        };
        let (mut child, (reader, writer)) =
            (context.child(vec![b"/bin/sh".into(), b"-c".into(), command.clone()]), Stream::pipe());
        child.descriptors.set(0, Some(reader));
        child.environment = Some(context.environment().into_iter().chain([(b"FILE".into(), name)]).collect());
        Ok(Piece { out: Output::new(Some(writer), context.cancel().clone()), filter: Some(context.spawn(child)?) })
    }
}

impl Piece {
    fn close(self, context: &Context) -> Outcome<()> {
        let closed = self.out.close();
        let Some(filter) = self.filter else { return Ok(closed?) };
        match filter.wait(context.cancel(), None)?.transpose()? {
            Some(status @ 1..) => {
                context.warn(format_args!("exit {status} from the command of --filter"));
                Err(Failure::Exit(status))
            }
            _ => Ok(()),
        }
    }
}
