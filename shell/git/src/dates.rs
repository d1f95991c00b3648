//! Dates, as git reads and prints them.

use std::io::Write;
use std::time::SystemTime;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_shell_common::strftime::strftime;
use heimdall_shell_common::time::{guest_zone, parse_date, timestamp};
use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};

use crate::Repository;
use crate::store::Signature;

const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const DAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

#[derive(Clone, Default, PartialEq)]
pub(crate) enum Style {
    #[default]
    Default,
    Iso,
    StrictIso,
    Rfc,
    Short,
    Raw,
    Unix,
    Relative,
    Custom(String),
}

#[derive(Clone, Default)]
pub(crate) struct DateFormat {
    pub style: Style,
    /// The zone to show, in place of the one that was recorded.
    local: Option<TimeZone>,
}

impl From<Style> for DateFormat {
    fn from(style: Style) -> Self {
        Self { style, local: None }
    }
}

pub(crate) fn now() -> i64 {
    timestamp(SystemTime::now()).as_second()
}

fn instant(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or(Timestamp::UNIX_EPOCH)
}

pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(0);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn relative(seconds: i64) -> String {
    let minutes = (seconds + 30) / 60;
    let hours = (minutes + 30) / 60;
    let days = (hours + 12) / 24;
    let months = (days * 24 + 365) / 730;
    let span = match () {
        () if seconds < 0 => return "in the future".into(),
        () if seconds < 90 => counted(seconds, "second"),
        () if minutes < 90 => counted(minutes, "minute"),
        () if hours < 36 => counted(hours, "hour"),
        () if days < 14 => counted(days, "day"),
        () if days < 70 => counted((days + 3) / 7, "week"),
        () if days < 365 => counted((days + 15) / 30, "month"),
        () if days < 1825 && months % 12 == 0 => counted(months / 12, "year"),
        () if days < 1825 => format!("{}, {}", counted(months / 12, "year"), counted(months % 12, "month")),
        () => counted((days + 183) / 365, "year"),
    };
    span + " ago"
}

impl DateFormat {
    pub fn show(&self, who: &Signature) -> String {
        let mut text = Vec::new();
        self.write(&mut text, who.time, who.offset);
        text.to_str_lossy().into_owned()
    }

    /// `offset` is in minutes east of UTC.
    pub fn write(&self, out: &mut Vec<u8>, time: i64, offset: i32) {
        let offset = self.local.as_ref().map_or(offset, |zone| zone.to_offset(instant(time)).seconds() / 60);
        let fixed = Offset::from_seconds(offset * 60).unwrap_or(Offset::UTC);
        let at = fixed.to_datetime(instant(time));
        let (year, month, day) = (at.year(), at.month(), at.day());
        let (month_name, day_name) = (MONTHS[month as usize - 1], DAYS[at.weekday().to_sunday_zero_offset() as usize]);
        let pair = |number: i32| [b'0' + (number / 10 % 10) as u8, b'0' + (number % 10) as u8];
        let [hour, minute, second] = [at.hour(), at.minute(), at.second()].map(|part| pair(part.into()));
        let clock = [hour[0], hour[1], b':', minute[0], minute[1], b':', second[0], second[1]];
        let (hours, minutes) = (pair(offset.abs() / 60), pair(offset.abs() % 60));
        let zone = [if offset < 0 { b'-' } else { b'+' }, hours[0], hours[1], minutes[0], minutes[1]];
        let (clock, zone) = (str::from_utf8(&clock).unwrap_or_default(), str::from_utf8(&zone).unwrap_or_default());
        // Writing to a vector cannot fail.
        _ = match &self.style {
            Style::Default if self.local.is_some() => write!(out, "{day_name} {month_name} {day} {clock} {year}"),
            Style::Default => write!(out, "{day_name} {month_name} {day} {clock} {year} {zone}"),
            Style::Iso => write!(out, "{year:04}-{month:02}-{day:02} {clock} {zone}"),
            Style::StrictIso if offset == 0 => write!(out, "{year:04}-{month:02}-{day:02}T{clock}Z"),
            Style::StrictIso => write!(out, "{year:04}-{month:02}-{day:02}T{clock}{}:{}", &zone[..3], &zone[3..]),
            Style::Rfc => write!(out, "{day_name}, {day} {month_name} {year} {clock} {zone}"),
            Style::Short => write!(out, "{year:04}-{month:02}-{day:02}"),
            Style::Raw => write!(out, "{time} {zone}"),
            Style::Unix => write!(out, "{time}"),
            Style::Relative => write!(out, "{}", relative(now().saturating_sub(time).min(i64::MAX / 32))),
            Style::Custom(format) => {
                out.write_all(&strftime(format.as_bytes(), &instant(time).to_zoned_datetime(TimeZone::fixed(fixed))))
            }
        };
    }
}

/// The minutes east of UTC that a date ends with, as in `+0130`, `-05:00` or `Z`.
fn trailing_offset(text: &str) -> Option<i32> {
    let after_clock = &text[text.find(':').or_else(|| text.find(' '))?..];
    if ["Z", "UTC", "GMT"].iter().any(|name| after_clock.ends_with(name)) {
        return Some(0);
    }
    let (sign, digits) = after_clock[after_clock.rfind(['+', '-'])?..].split_at(1);
    let digits = digits.replace(':', "");
    let number: i32 = digits.parse().ok().filter(|_| digits.len() <= 4)?;
    let minutes = if digits.len() <= 2 { number * 60 } else { number / 100 * 60 + number % 100 };
    Some(if sign == "-" { -minutes } else { minutes })
}

impl Repository<'_> {
    pub fn date_format(&self, name: &str) -> Outcome<DateFormat> {
        let (kind, custom) = name.split_once(':').unwrap_or((name, ""));
        let style = match kind.strip_suffix("-local").unwrap_or(kind) {
            "default" | "local" => Style::Default,
            "iso" | "iso8601" => Style::Iso,
            "iso-strict" | "iso8601-strict" => Style::StrictIso,
            "rfc" | "rfc2822" => Style::Rfc,
            "short" => Style::Short,
            "raw" => Style::Raw,
            "unix" => Style::Unix,
            "relative" => Style::Relative,
            "format" => Style::Custom(custom.into()),
            _ => return Err(Failure::new(format!("unknown or unsupported date format {name}"))),
        };
        Ok(DateFormat { style, local: kind.ends_with("local").then(|| guest_zone(self.context)) })
    }

    /// The minutes east of UTC of the guest's zone.
    pub fn local_offset(&self, time: i64) -> i32 {
        guest_zone(self.context).to_offset(instant(time)).seconds() / 60
    }

    /// The seconds since 1970, and the minutes east of UTC.
    pub fn parse_date(&self, given: &str) -> Outcome<(i64, i32)> {
        let text = given.trim();
        let first = text.split(' ').next().unwrap_or_default();
        let seconds = first.trim_start_matches('@').parse().ok().filter(|_| first.starts_with('@') || first.len() > 8);
        let time = seconds.or_else(|| self.parse_words(text));
        let time = time.ok_or_else(|| Failure::new(format!("invalid date format: {given}")))?;
        Ok((time, trailing_offset(text).unwrap_or_else(|| self.local_offset(time))))
    }

    fn parse_words(&self, text: &str) -> Option<i64> {
        const UNITS: [&str; 7] = ["second", "minute", "hour", "day", "week", "month", "year"];
        let (zone, now) = (guest_zone(self.context), SystemTime::now());
        let mut words: Vec<_> = text.split([' ', '_']).filter(|word| !word.is_empty()).map(String::from).collect();
        if UNITS.iter().any(|unit| text.contains(unit)) && text.contains(|it: char| it.is_ascii_digit()) {
            // Every span counts backwards, with or without "ago".
            let parts = text.split([' ', '.', '_']).filter(|word| !matches!(*word, "" | "ago"));
            words = parts.map(|it| if it.parse::<u32>().is_ok() { format!("-{it}") } else { it.into() }).collect();
        } else if let "midnight" | "noon" = text {
            let clock = if text == "noon" { "12:00" } else { "00:00" };
            let today = timestamp(parse_date(clock.as_bytes(), now, &zone)?).as_second();
            return Some(if today > self::now() { today - 86_400 } else { today });
        } else if let [_, month, day, clock, year, rest @ ..] = &words[..]
            && MONTHS.contains(&&month[..])
        {
            words = [day, month, year, clock].into_iter().chain(rest).cloned().collect();
        } else if !text.contains(':') && text.contains(|it: char| it.is_ascii_digit()) {
            // A day without a time has the time that it is now.
            words.push(strftime(b"%T", &timestamp(now).to_zoned_datetime(zone.clone())).to_str_lossy().into_owned());
        }
        Some(timestamp(parse_date(words.join(" ").as_bytes(), now, &zone)?).as_second())
    }
}
