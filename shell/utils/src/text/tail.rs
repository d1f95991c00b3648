//! `tail`

use std::io::{self, Read, SeekFrom, Write};
use std::time::Duration;

use heimdall_command::flags::{Options, Rank, Until};
use heimdall_command::quote::bare;
use heimdall_command::{Context, Input, Outcome, Stream, flags};
use heimdall_shell_common::arguments::{choose, invalid, operands_or, parse};
use heimdall_vfs::OpenOptions;

use super::ends::{Amount, Headers, modern_arguments};
use crate::shared::lines::{copy_all, copy_lines, remaining_size, skip_bytes};

flags! {
    /// Prints the last 10 lines of each FILE. NUM may end in a unit such as K or M.
    struct Flags: "[OPTION]... [FILE]..." {
        /// print the last NUM bytes; with +NUM, start at byte NUM
        bytes: Vec<(usize, Vec<u8>)> = "-c --bytes=NUM",
        /// go on printing what is added
        follow: bool = "-f",
        /// as -f; HOW is descriptor, or name to notice a new file
        follow_how: Option<Vec<u8>> = "--follow[=HOW]",
        /// the same as --follow=name --retry
        follow_name: bool = "-F",
        /// print the last NUM lines; with +NUM, start at line NUM
        lines: Vec<(usize, Vec<u8>)> = "-NUM -n --lines=NUM",
        /// with -f, end when this job has ended
        pid: Option<Vec<u8>> = "--pid=PID",
        /// never print file names
        quiet: Rank = "-q --quiet --silent",
        /// with -f, wait for a file that is missing
        retry: bool = "--retry",
        /// with -f, look again every N seconds
        interval: Option<Vec<u8>> = "-s --sleep-interval=N",
        /// always print file names
        verbose: Rank = "-v --verbose",
        /// lines end with NUL
        zero: bool = "-z --zero-terminated",
    }
}

const DEFAULT_INTERVAL: Duration = Duration::from_millis(20);

pub(super) fn run(context: &Context) -> Outcome {
    let mut args = modern_arguments(context.args()).into_owned();
    if let [first] | [first, _] = &mut args[..]
        && matches!(first[..], [b'+', b'0'..=b'9', ..])
    {
        first.splice(..0, *b"-n");
    }
    let (flags, files) = Flags::parse_from(context, &args, Until::DoubleDash)?;
    let amount = Amount::new(&flags.bytes, &flags.lines, flags.zero)?;
    let by_name = match flags.follow_how.as_deref() {
        None | Some(b"") => flags.follow_name,
        Some(how) => choose(how, "--follow", &[("descriptor", false), ("name", true)])?,
    };
    let mut headers =
        Headers::new(Rank::latest([(flags.quiet, false), (flags.verbose, true)]).unwrap_or(files.len() > 1));
    let mut followed = Vec::new();
    for name in operands_or(files, "-") {
        let mut input = headers.open(context, &name)?;
        if let Some(input) = &mut input {
            print_end(input, amount, &mut context.stdout())?;
        }
        let stream = input.map(|input| input.stream().clone());
        let follows = flags.follow || flags.follow_name || flags.follow_how.is_some();
        if follows && stream.as_ref().map_or(flags.retry || flags.follow_name, |stream| stream.as_file().is_some()) {
            followed.push(Followed { name, stream });
        }
    }
    if followed.is_empty() {
        return Ok(0);
    }
    let interval = flags.interval.as_ref().map_or(Ok(DEFAULT_INTERVAL), |text| {
        parse(text)
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
            .ok_or_else(|| invalid(text, "number of seconds"))
    })?;
    follow(context, &mut followed, &mut headers, by_name, interval, flags.pid)
}

fn print_end(input: &mut Input, amount: Amount, out: &mut impl Write) -> io::Result<()> {
    let before = amount.count.saturating_sub(1);
    match (amount.sign, amount.terminator, remaining_size(input)) {
        (Some(b'+'), Some(terminator), _) => copy_lines(input, &mut io::sink(), before, terminator)?,
        (Some(b'+'), None, _) => _ = skip_bytes(input, before)?,
        (_, None, Some(size)) => _ = skip_bytes(input, size.saturating_sub(amount.count))?,
        (_, Some(terminator), Some(size)) => seek_last_lines(input, size, amount.count, terminator)?,
        (.., None) => return out.write_all(&amount.hold_back(input, &mut io::sink())?),
    }
    copy_all(input, out).map(drop)
}

/// Reads a file backwards, up to the start of the last `count` lines.
fn seek_last_lines(input: &Input, size: u64, mut count: u64, terminator: u8) -> io::Result<()> {
    let (stream, mut block) = (input.stream(), Vec::new());
    let start = stream.seek(SeekFrom::Current(0))?;
    // The last byte belongs to the last line, whatever it is.
    let mut end = start + size.saturating_sub((count > 0).into());
    while end > start && count > 0 {
        block.resize((end - start).min(if block.is_empty() { 4 << 10 } else { 64 << 10 }) as usize, 0);
        end = stream.seek(SeekFrom::Start(end - block.len() as u64))?;
        stream.as_file().map_or(Ok(()), |mut file| file.read_exact(&mut block))?;
        let found = memchr::memchr_iter(terminator, &block).count() as u64;
        if found >= count {
            end += memchr::memrchr_iter(terminator, &block).nth(count as usize - 1).map_or(0, |at| at as u64 + 1);
        }
        count = count.saturating_sub(found);
    }
    stream.seek(SeekFrom::Start(end)).map(drop)
}

struct Followed {
    name: Vec<u8>,
    stream: Option<Stream>,
}

fn is_running(context: &Context, pid: &[u8]) -> io::Result<bool> {
    let mut probe = context.child(vec![b"/bin/kill".into(), b"-0".into(), pid.into()]);
    probe.descriptors.set(2, Some(Stream::null()));
    Ok(context.run(probe)? == 0)
}

/// Without a `pid`, it ends only when it is cancelled or its output is closed.
fn follow(
    context: &Context,
    files: &mut [Followed],
    headers: &mut Headers,
    by_name: bool,
    interval: Duration,
    pid: Option<Vec<u8>>,
) -> Outcome {
    let (mut last_printed, mut goes_on) = (files.len() - 1, true);
    while goes_on {
        goes_on = pid.as_ref().map_or(Ok(true), |pid| is_running(context, pid))?;
        context.flush()?;
        context.cancel().sleep(interval.max(Duration::from_millis(1)))?;
        for (index, file) in files.iter_mut().enumerate() {
            file.refresh(context, by_name)?;
            let Some(stream) = &file.stream else { continue };
            let mut input = Input::new(context, stream.clone());
            while let Some(chunk) = input.chunk()? {
                if std::mem::replace(&mut last_printed, index) != index {
                    headers.print(context, &file.name)?;
                }
                context.stdout().write_all(chunk)?;
            }
        }
    }
    Ok(0)
}

impl Followed {
    /// Starts again if the file has appeared, been replaced or shrunk.
    fn refresh(&mut self, context: &Context, by_name: bool) -> io::Result<()> {
        let open = self.stream.as_ref().map(Stream::metadata).transpose()?;
        let named = context.fs().metadata(&self.name).ok();
        // The file tools and other processes of ours replace a file, where others would cut the same one short.
        let is_gone = open.as_ref().is_none_or(|open| by_name || open.links == 0);
        if is_gone && named.is_some_and(|named| open.as_ref().is_none_or(|open| !open.is_same_file(&named))) {
            self.stream = context.open(&self.name, OpenOptions::READ).ok();
        } else if let Some((stream, open)) = self.stream.as_ref().zip(open)
            && open.is_file()
            && open.len < stream.seek(SeekFrom::Current(0))?
        {
            context.warn(format_args!("{}: file truncated", bare(&self.name)));
            stream.seek(SeekFrom::Start(0))?;
        }
        Ok(())
    }
}
