//! Reading a column of times, by a `strptime` format or as ISO 8601.

use heimdall_arrays::{Error, Result, guard};

use super::{BILLION, DAY, MONTHS, WEEKDAYS, month_start};
use crate::MISSING;
use crate::text::Text;

const DIRECTIVES: &[u8] = b"YymdjHIMSfpBbAaz%";

pub enum Pattern<'a> {
    Iso,
    Format(&'a [u8]),
}

pub struct Parsed {
    /// The time on the clock. It is missing where the string is, and where it does not match.
    pub ticks: Vec<i64>,
    /// Microseconds, unless a string has finer digits.
    pub per_second: i64,
    /// The seconds east of UTC, or missing, if any string gives them.
    pub offsets: Option<Vec<i64>>,
}

#[derive(Clone, Copy, Default)]
struct Time {
    seconds: i64,
    nanosecond: u32,
    offset: Option<i32>,
    has_nanoseconds: bool,
}

/// A directive that is not here is [`Error::Unsupported`].
pub fn parse(text: &Text, pattern: &Pattern<'_>) -> Result<Parsed> {
    if let Pattern::Format(format) = pattern {
        let mut bytes = format.iter();
        while bytes.any(|&byte| byte == b'%') {
            bytes.next().filter(|letter| DIRECTIVES.contains(letter)).ok_or(Error::Unsupported)?;
        }
    }
    let times = text.map(None, |value| {
        let mut reader = Reader { rest: value, year: 1900, month: 1, day: 1, ..Reader::default() };
        match pattern {
            Pattern::Iso => reader.iso(),
            Pattern::Format(format) => reader.format(format),
        }?;
        reader.finish()
    })?;
    let is_fine = times.iter().flatten().any(|time| time.has_nanoseconds);
    let per_second = if is_fine { BILLION } else { 1_000_000 };
    let ticks_of = |time: &Time| {
        let fraction = if is_fine { time.nanosecond } else { time.nanosecond / 1000 };
        i64::try_from(i128::from(time.seconds) * i128::from(per_second) + i128::from(fraction)).ok()
    };
    let ticks = guard::collect(times.iter().map(|time| time.as_ref().and_then(ticks_of).unwrap_or(MISSING)))?;
    let offsets = times.iter().map(|time| time.and_then(|time| time.offset).map_or(MISSING, i64::from));
    let has_offsets = times.iter().flatten().any(|time| time.offset.is_some());
    Ok(Parsed { ticks, per_second, offsets: has_offsets.then(|| guard::collect(offsets)).transpose()? })
}

#[derive(Default)]
struct Reader<'a> {
    rest: &'a [u8],
    year: i64,
    month: i64,
    day: i64,
    day_of_year: Option<i64>,
    hour: i64,
    has_short_hour: bool,
    is_afternoon: bool,
    minute: i64,
    second: i64,
    time: Time,
}

impl Reader<'_> {
    /// The most digits, within `fewest..=most`, that make a number no greater than `limit`.
    #[inline]
    fn number(&mut self, fewest: usize, most: usize, limit: i64) -> Option<i64> {
        let (mut value, mut count) = (0, 0);
        while let Some(digit) = self.rest.get(count).filter(|byte| count < most && byte.is_ascii_digit()) {
            let next = value * 10 + i64::from(digit - b'0');
            if next > limit {
                break;
            }
            (value, count) = (next, count + 1);
        }
        self.rest = &self.rest[count..];
        (count >= fewest).then_some(value)
    }

    fn one_of(&mut self, bytes: &[u8]) -> Option<u8> {
        let (&first, rest) = self.rest.split_first().filter(|(first, _)| bytes.contains(first))?;
        self.rest = rest;
        Some(first)
    }

    fn word(&mut self, word: &[u8]) -> bool {
        let is_next = self.rest.get(..word.len()).is_some_and(|next| next.eq_ignore_ascii_case(word));
        self.rest = &self.rest[if is_next { word.len() } else { 0 }..];
        is_next
    }

    fn name(&mut self, names: &[&str], is_short: bool) -> Option<i64> {
        let place =
            names.iter().position(|name| self.word(&name.as_bytes()[..if is_short { 3 } else { name.len() }]))?;
        Some(place as i64)
    }

    fn fraction(&mut self) -> Option<()> {
        let before = self.rest.len();
        let value = self.number(1, 9, BILLION)?;
        let digits = (before - self.rest.len()) as u32;
        self.time.nanosecond = value as u32 * 10_u32.pow(9 - digits);
        self.time.has_nanoseconds = digits > 6;
        while self.one_of(b"0123456789").is_some() {}
        Some(())
    }

    fn offset(&mut self) -> Option<()> {
        let mut seconds = 0;
        if !self.word(b"Z") {
            let sign = if self.one_of(b"+-")? == b'-' { -1 } else { 1 };
            let hours = self.number(1, 2, 23)?;
            let has_minutes = self.word(b":") || self.rest.first().is_some_and(u8::is_ascii_digit);
            seconds = sign * (hours * 3600 + if has_minutes { self.number(2, 2, 59)? * 60 } else { 0 });
        }
        self.time.offset = Some(seconds as i32);
        Some(())
    }

    fn format(&mut self, format: &[u8]) -> Option<()> {
        let mut bytes = format.iter();
        while let Some(byte) = bytes.next() {
            if byte.is_ascii_whitespace() {
                self.one_of(b" \t\n\r")?;
                self.rest = self.rest.trim_ascii_start();
                bytes = bytes.as_slice().trim_ascii_start().iter();
            } else if *byte == b'%' {
                self.directive(*bytes.next()?)?;
            } else if !self.word(&[*byte]) {
                return None;
            }
        }
        Some(())
    }

    fn directive(&mut self, letter: u8) -> Option<()> {
        match letter {
            b'Y' => self.year = self.number(4, 4, 9999)?,
            b'y' => self.year = self.number(2, 2, 99).map(|year| year + if year < 69 { 2000 } else { 1900 })?,
            b'm' => self.month = self.number(1, 2, 12)?,
            b'd' => self.day = self.number(1, 2, 31)?,
            b'j' => self.day_of_year = Some(self.number(1, 3, 366)?),
            b'H' => self.hour = self.number(1, 2, 23)?,
            b'I' => (self.hour, self.has_short_hour) = (self.number(1, 2, 12)? % 12, true),
            b'M' => self.minute = self.number(1, 2, 59)?,
            b'S' => self.second = self.number(1, 2, 61)?,
            b'f' => self.fraction()?,
            b'p' => self.is_afternoon = self.name(&["AM", "PM"], false)? == 1,
            b'B' | b'b' => self.month = self.name(&MONTHS, letter == b'b')? + 1,
            b'A' | b'a' => drop(self.name(&WEEKDAYS, letter == b'a')?),
            b'z' => self.offset()?,
            _ => drop(self.one_of(&[letter])?),
        }
        Some(())
    }

    fn iso(&mut self) -> Option<()> {
        self.rest = self.rest.trim_ascii();
        self.year = self.number(4, 4, 9999)?;
        if self.rest.is_empty() {
            return Some(());
        }
        let separator = self.one_of(b"-/. ");
        let fewest = if separator.is_some() { 1 } else { 2 };
        self.month = self.number(fewest, 2, 99).filter(|&month| month <= 12)?;
        if let Some(separator) = separator {
            if self.rest.is_empty() {
                return Some(());
            }
            self.one_of(&[separator])?;
        }
        self.day = self.number(fewest, 2, 99)?;
        if self.one_of(b"T ").is_none() {
            return Some(());
        }
        self.hour = self.number(1, 2, 99).filter(|&hour| hour < 24)?;
        let has_more = |reader: &mut Self| reader.word(b":") || reader.rest.first().is_some_and(u8::is_ascii_digit);
        if has_more(self) {
            self.minute = self.number(1, 2, 99).filter(|&minute| minute < 60)?;
            if has_more(self) {
                self.second = self.number(1, 2, 99).filter(|&second| second < 60)?;
                if self.word(b".") {
                    self.fraction()?;
                }
            }
        }
        self.rest = self.rest.trim_ascii_start();
        if self.rest.is_empty() { Some(()) } else { self.offset() }
    }

    fn finish(self) -> Option<Time> {
        let months = (self.year - 1970) * 12 + self.month - 1;
        let days = month_start(months) + self.day_of_year.unwrap_or(self.day) - 1;
        let is_in_month = self.day_of_year.is_some() || self.day <= 28 || days < month_start(months + 1);
        let hour = self.hour + if self.has_short_hour && self.is_afternoon { 12 } else { 0 };
        let seconds = days * DAY + hour * 3600 + self.minute * 60 + self.second;
        (self.rest.is_empty() && self.month > 0 && self.day > 0 && is_in_month).then_some(Time { seconds, ..self.time })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::tests::text;

    #[test]
    fn a_day_that_the_month_lacks_does_not_match() {
        let parsed = parse(&text("2/jan/70 30/Feb/70 2/Jan/70x"), &Pattern::Format(b"%d/%b/%y")).unwrap();
        assert_eq!(parsed.ticks, [DAY * 1_000_000, MISSING, MISSING]);
    }

    #[test]
    fn one_fine_time_makes_the_column_nanoseconds() {
        let parsed = parse(&text("1970-01-01T00:00:01 1970-01-01T00:00:00.0000005-01:30"), &Pattern::Iso).unwrap();
        assert_eq!((parsed.ticks, parsed.per_second), (vec![BILLION, 500], BILLION));
        assert_eq!(parsed.offsets.unwrap(), [MISSING, -5400]);
    }
}
