//! Small steps of reading and writing lines and bytes.

use std::io::{self, BufRead, Read, SeekFrom, Write};

use heimdall_command::quote::{bare, quoted};
use heimdall_command::{Context, Failure, Input, Outcome, Output, kind_of};
use heimdall_vfs::{ErrorKind, OpenOptions};

const MAX_HELD: usize = 1 << 30;

/// What ends a line, given a `-z` option.
pub(crate) fn terminator(zero: bool) -> u8 {
    if zero { 0 } else { b'\n' }
}

/// The line without its terminator.
#[inline]
pub(crate) fn chomp(line: &[u8], terminator: u8) -> &[u8] {
    line.strip_suffix(&[terminator]).unwrap_or(line)
}

#[inline]
pub(crate) fn write_line(out: &mut impl Write, text: &[u8], terminator: u8) -> io::Result<()> {
    out.write_all(text)?;
    out.write_all(&[terminator])
}

/// Writes `byte`, `count` times.
pub(crate) fn write_repeated(out: &mut impl Write, byte: u8, count: usize) -> io::Result<()> {
    (0..count).try_for_each(|_| out.write_all(&[byte]))
}

/// Copies at most `limit` bytes, and says how many there were.
pub(crate) fn copy_bytes(input: &mut impl BufRead, out: &mut (impl Write + ?Sized), limit: u64) -> io::Result<u64> {
    let mut input = input.take(limit);
    while let chunk @ [_, ..] = input.fill_buf()? {
        let length = chunk.len();
        out.write_all(chunk)?;
        input.consume(length);
    }
    Ok(limit - input.limit())
}

pub(crate) fn copy_all(input: &mut impl BufRead, out: &mut (impl Write + ?Sized)) -> io::Result<u64> {
    copy_bytes(input, out, u64::MAX)
}

/// Copies at most `count` lines.
pub(crate) fn copy_lines(input: &mut Input, out: &mut impl Write, mut count: u64, terminator: u8) -> io::Result<()> {
    while count > 0
        && let chunk @ [_, ..] = input.fill_buf()?
    {
        let at_hand = memchr::memchr_iter(terminator, chunk).count() as u64;
        let last = (at_hand >= count).then(|| memchr::memchr_iter(terminator, chunk).nth(count as usize - 1));
        let length = last.flatten().map_or(chunk.len(), |at| at + 1);
        out.write_all(&chunk[..length])?;
        input.consume(length);
        count = count.saturating_sub(at_hand);
    }
    Ok(())
}

/// How many bytes are left in a regular file from which nothing has been buffered yet.
pub(crate) fn remaining_size(input: &Input) -> Option<u64> {
    let metadata = input.stream().metadata().ok().filter(|metadata| metadata.is_file())?;
    Some(metadata.len.saturating_sub(input.stream().seek(SeekFrom::Current(0)).ok()?))
}

/// Skips at most `count` bytes of an input from which nothing has been buffered yet, and says how many there were.
pub(crate) fn skip_bytes(input: &mut Input, count: u64) -> io::Result<u64> {
    let Some(left) = remaining_size(input) else { return copy_bytes(input, &mut io::sink(), count) };
    input.stream().seek(SeekFrom::Current(left.min(count) as i64))?;
    Ok(left.min(count))
}

/// Opens an operand that the utility cannot do without.
pub(crate) fn required_input<'a>(context: &'a Context, name: &[u8]) -> Outcome<Input<'a>> {
    context.input(name).map_err(|error| Failure::about(bare(name), error))
}

/// The subject of GNU's longer message for a file that it cannot read.
pub(crate) fn cannot_read(name: &[u8], error: &io::Error) -> String {
    match kind_of(error) {
        ErrorKind::IsADirectory => format!("error reading {}", quoted(name)),
        _ => format!("cannot open {} for reading", quoted(name)),
    }
}

/// The file that is to be replaced, or standard output if there is none or it is `-`.
pub(crate) fn output_or_stdout(context: &Context, name: Option<&[u8]>) -> Outcome<Output> {
    match name {
        None | Some(b"-") => Ok(Output::new(context.descriptors().get(1).ok().cloned(), context.cancel().clone())),
        Some(name) => context.output(name, OpenOptions::REPLACE).map_err(|error| Failure::about(bare(name), error)),
    }
}

/// Appends to what a utility must keep in memory, within the limit on that.
pub(crate) fn hold(held: &mut Vec<u8>, more: &[u8]) -> io::Result<()> {
    if held.len() + more.len() > MAX_HELD {
        let message = "what must be held in memory is larger than the limit of 1 GiB";
        return Err(heimdall_vfs::Error::new(ErrorKind::OutOfMemory, message).into());
    }
    held.extend_from_slice(more);
    Ok(())
}

/// Counts the bytes that are written.
pub(crate) struct Counted<W> {
    pub inner: W,
    pub count: u64,
}

impl<W: Write> Write for Counted<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner.write(bytes).inspect(|&count| self.count += count as u64)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.count += bytes.len() as u64;
        self.inner.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
