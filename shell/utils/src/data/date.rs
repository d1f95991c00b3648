//! `date`

use std::time::SystemTime;

use heimdall_command::flags::Options;
use heimdall_command::quote::{bare, curly};
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::{choose, expect_operands};
use heimdall_shell_common::strftime::strftime;
use heimdall_shell_common::time::{guest_zone, local, parse_date};
use jiff::tz::TimeZone;

use crate::shared::lines::{chomp, required_input, write_line};

flags! {
    /// Prints the time in the zone of $TZ, or else in UTC. FORMAT is that of strftime, with GNU's %N, %s, %:z and
    /// the flags - _ 0 ^ and #.
    struct Flags: "[OPTION]... [+FORMAT]" {
        /// print this time, such as '2024-03-01 12:00', @1700000000, '3 days ago' or 'next friday'
        date: Option<Vec<u8>> = "-d --date=STRING",
        /// as -d, for each line of DATEFILE
        file: Option<Vec<u8>> = "-f --file=DATEFILE",
        /// use ISO 8601, down to the date (the default), hours, minutes, seconds or ns
        iso: Option<Vec<u8>> = "-I --iso-8601[=FMT]",
        /// use the format of email
        email: bool = "-R --rfc-email --rfc-2822",
        /// use RFC 3339, down to the date, seconds or ns
        rfc_3339: Option<Vec<u8>> = "--rfc-3339=FMT",
        /// print the time at which FILE was modified
        reference: Option<Vec<u8>> = "-r --reference=FILE",
        /// fails: the clock cannot be set
        set: Option<Vec<u8>> = "-s --set=STRING",
        /// use UTC
        utc: bool = "-u --utc --universal",
    }
}

const ISO: [(&str, &str); 5] =
    [("date", "%F"), ("hours", "%FT%H%:z"), ("minutes", "%FT%R%:z"), ("seconds", "%FT%T%:z"), ("ns", "%FT%T,%N%:z")];
const RFC_3339: [(&str, &str); 3] = [("date", "%F"), ("seconds", "%F %T%:z"), ("ns", "%F %T.%N%:z")];

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse(context)?;
    expect_operands(&operands, 0, 1)?;
    let (format, now) = (flags.format(operands.first())?, SystemTime::now());
    let zone = if flags.utc { TimeZone::UTC } else { guest_zone(context) };
    let read = |text: &[u8]| parse_date(text, now, &zone).ok_or_else(|| invalid_date(text));
    let print = |time| Ok(write_line(&mut context.stdout(), &strftime(format, &local(time, &zone)), b'\n')?);
    match (&flags.date, &flags.file, &flags.reference) {
        _ if flags.set.is_some() => return Err(Failure::new("cannot set date: Operation not permitted")),
        (None, None, None) => print(now)?,
        (Some(text), None, None) => print(read(text)?)?,
        (None, None, Some(name)) => {
            print(context.fs().metadata(name).map_err(|error| Failure::about(bare(name), error))?.modified)?
        }
        (None, Some(name), None) => {
            let mut input = required_input(context, name)?;
            while let Some(line) = input.line(b'\n')? {
                context.attempt(read(chomp(line, b'\n')).and_then(print))?;
            }
        }
        _ => return Err(Failure::usage("the options to specify dates for printing are mutually exclusive")),
    }
    Ok(0)
}

fn invalid_date(text: &[u8]) -> Failure {
    Failure::new(format!("invalid date {}", curly(text)))
}

impl Flags {
    fn format<'a>(&self, operand: Option<&'a Vec<u8>>) -> Outcome<&'a [u8]> {
        let named = [
            self.iso.as_ref().map(|name| if name.is_empty() { Ok("%F") } else { choose(name, "--iso-8601", &ISO) }),
            self.rfc_3339.as_ref().map(|name| choose(name, "--rfc-3339", &RFC_3339)),
            self.email.then_some(Ok("%a, %d %b %Y %T %z")),
        ];
        let given = operand.map(|text| match text.strip_prefix(b"+") {
            Some(format) => Ok(format),
            None if self.date.is_some() => {
                Err(Failure::usage(format!("the argument {} lacks a leading '+'", curly(text))))
            }
            None => Err(invalid_date(text)),
        });
        match named
            .into_iter()
            .flatten()
            .map(|format| format.map(str::as_bytes))
            .chain(given)
            .collect::<Outcome<Vec<_>>>()?[..]
        {
            [] => Ok(b"%a %b %e %T %Z %Y"),
            [format] => Ok(format),
            _ => Err(Failure::new("multiple output formats specified")),
        }
    }
}
