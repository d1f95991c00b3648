//! `touch`

use std::time::SystemTime;

use heimdall_command::flags::Options;
use heimdall_command::quote::{curly, quoted};
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::{choose, parse};
use heimdall_shell_common::time::{guest_zone, local, parse_date};
use heimdall_vfs::{ErrorKind, OpenOptions};

use crate::shared::walk::look;

flags! {
    /// Sets the times of files to now. A file that is missing is made, empty.
    struct Flags: "[OPTION]... FILE..." {
        /// change only the access time
        access: bool = "-a",
        /// make no file
        no_create: bool = "-c --no-create",
        /// use this time, written as for date -d
        date: Option<Vec<u8>> = "-d --date=STRING",
        /// has no effect
        _force: bool = "-f",
        /// change a symlink itself
        no_dereference: bool = "-h --no-dereference",
        /// change only the modification time
        modification: bool = "-m",
        /// use this file's times
        reference: Option<Vec<u8>> = "-r --reference=FILE",
        /// use the time `[[CC]YY]MMDDhhmm[.ss]`
        stamp: Option<Vec<u8>> = "-t=STAMP",
        /// change only atime or mtime
        which: Option<Vec<u8>> = "--time=WORD",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (mut flags, files) = Flags::parse(context)?;
    if let Some(word) = &flags.which {
        let words = [("atime", true), ("access", true), ("use", true), ("mtime", false), ("modify", false)];
        *(if choose(word, "--time", &words)? { &mut flags.access } else { &mut flags.modification }) = true;
    }
    let (accessed, modified) = times(context, &flags)?;
    let accessed = (flags.access || !flags.modification).then_some(accessed);
    let modified = (flags.modification || !flags.access).then_some(modified);
    if files.is_empty() {
        return Err(Failure::usage("missing file operand"));
    }
    let fs = context.fs();
    for file in files.iter().filter(|file| *file != b"-") {
        let set_times = || fs.set_times(file, accessed, modified, !flags.no_dereference);
        match set_times() {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::NotFound && flags.no_create => {}
            // A device keeps no times, but `touch /dev/null` is no mistake.
            Err(_) if fs.metadata(file).is_ok_and(|found| !found.is_file() && !found.is_dir()) => {}
            Err(error) if flags.no_dereference => {
                context.report(format!("setting times of {}", quoted(file)), error)?
            }
            Err(_) => {
                let made = fs.open(file, OpenOptions::APPEND).and_then(|file| file.close());
                if let Err(error) = made.and_then(|()| set_times()) {
                    context.report(format!("cannot touch {}", quoted(file)), error)?;
                }
            }
        }
    }
    Ok(0)
}

/// The access time and the modification time.
fn times(context: &Context, flags: &Flags) -> Outcome<(SystemTime, SystemTime)> {
    let (now, zone) = (SystemTime::now(), guest_zone(context));
    let (accessed, modified) = match &flags.reference {
        Some(file) => look(context.fs(), file, !flags.no_dereference)
            .map(|found| (found.accessed, found.modified))
            .map_err(|error| Failure::about(format!("failed to get attributes of {}", quoted(file)), error))?,
        None => (now, now),
    };
    let (text, parsed) = match (&flags.stamp, &flags.date) {
        (Some(_), _) if flags.date.is_some() || flags.reference.is_some() => {
            return Err(Failure::usage("cannot specify times from more than one source"));
        }
        (Some(stamp), _) => (stamp, parse_stamp(stamp, &local(now, &zone)).map(|time| (time, time))),
        (None, Some(date)) => (date, parse_date(date, accessed, &zone).zip(parse_date(date, modified, &zone))),
        (None, None) => return Ok((accessed, modified)),
    };
    parsed.ok_or_else(|| Failure::new(format!("invalid date format {}", curly(text))))
}

fn parse_stamp(stamp: &[u8], now: &jiff::ZonedDateTime) -> Option<SystemTime> {
    let (digits, second) = match stamp {
        [digits @ .., b'.', tens, ones] => (digits, parse(&[*tens, *ones])?),
        digits => (digits, 0),
    };
    let (year, rest) = digits.split_last_chunk::<8>().filter(|_| digits.iter().all(u8::is_ascii_digit))?;
    let year = match year.len() {
        0 => now.year(),
        2 => parse::<i16>(year).map(|year| year + if year < 69 { 2000 } else { 1900 })?,
        4 => parse(year)?,
        _ => return None,
    };
    let pair = |at: usize| parse(&rest[at..at + 2]);
    let civil = jiff::civil::DateTime::new(year, pair(0)?, pair(2)?, pair(4)?, pair(6)?, second, 0).ok()?;
    now.time_zone().to_timestamp(civil).ok()?.try_into().ok()
}
