//! Reads a time as the C library does: a zone is read but changes nothing, and a field that is left out stays zero.

use heimdall_json::Value;
use heimdall_shell_common::strftime::MONTHS;
use heimdall_shell_common::time::carried;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
/// What jq shows for a weekday and a day of the year that are not known.
const NO_WEEKDAY: i64 = 8;
const NO_DAY_OF_YEAR: i64 = 367;

#[derive(Default)]
struct Fields {
    century: Option<i64>,
    short_year: Option<i64>,
    year: Option<i64>,
    /// Months, weekdays and days of the year count from 0.
    month: Option<i64>,
    day: Option<i64>,
    weekday: Option<i64>,
    day_of_year: Option<i64>,
    /// With the weekday that weeks start on.
    week: Option<(i64, i64)>,
    hour: i64,
    minute: i64,
    second: i64,
    is_twelve_hour: bool,
    is_afternoon: bool,
}

struct Reader<'a> {
    rest: &'a str,
    fields: Fields,
    zone: &'a dyn Fn() -> TimeZone,
}

/// The broken-down time. Text that follows after a space is one more item.
pub(super) fn strptime(text: &str, format: &str, zone: &dyn Fn() -> TimeZone) -> Option<Value> {
    let mut reader = Reader { rest: text, fields: Fields::default(), zone };
    reader.read(format)?;
    let rest = Some(reader.rest).filter(|rest| !rest.is_empty());
    if rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_whitespace())) {
        return None;
    }
    let numbers = reader.fields.complete()?.map(|field| Value::from(field as f64));
    Some(numbers.into_iter().chain(rest.map(Value::from)).collect())
}

impl Reader<'_> {
    fn read(&mut self, format: &str) -> Option<()> {
        let mut format = format.chars();
        while let Some(c) = format.next() {
            match c {
                '%' => self.directive(format.find(|c| !c.is_ascii_digit() && !"_-^#EO".contains(*c))?)?,
                _ if c.is_ascii_whitespace() => self.rest = self.rest.trim_ascii_start(),
                _ => self.rest = self.rest.strip_prefix(c)?,
            }
        }
        Some(())
    }

    fn directive(&mut self, letter: char) -> Option<()> {
        match letter {
            'Y' => (self.fields.year, self.fields.short_year) = (Some(self.number(0, 9999)?), None),
            'y' => self.fields.short_year = Some(self.number(0, 99)?),
            'C' => self.fields.century = Some(self.number(0, 99)?),
            'm' => self.fields.month = Some(self.number(1, 12)? - 1),
            'b' | 'B' | 'h' => self.fields.month = Some(self.name(&MONTHS)?),
            'd' | 'e' => self.fields.day = Some(self.number(1, 31)?),
            'j' => self.fields.day_of_year = Some(self.number(1, 366)? - 1),
            'a' | 'A' => self.fields.weekday = Some(self.name(&WEEKDAYS)?),
            'u' => self.fields.weekday = Some(self.number(1, 7)? % 7),
            'w' => self.fields.weekday = Some(self.number(0, 6)?),
            'U' | 'W' => self.fields.week = Some((self.number(0, 53)?, (letter == 'W').into())),
            'H' | 'k' => (self.fields.hour, self.fields.is_twelve_hour) = (self.number(0, 23)?, false),
            'I' | 'l' => (self.fields.hour, self.fields.is_twelve_hour) = (self.number(1, 12)? % 12, true),
            'p' => self.fields.is_afternoon = self.name(&["AM", "PM"])? == 1,
            'M' => self.fields.minute = self.number(0, 59)?,
            'S' => self.fields.second = self.number(0, 61)?,
            's' => self.seconds()?,
            'G' => _ = self.number(0, 9999)?,
            'g' => _ = self.number(0, 99)?,
            'V' => _ = self.number(0, 53)?,
            'z' => self.offset()?,
            'Z' => self.rest = self.rest.trim_ascii_start().trim_start_matches(|c: char| !c.is_ascii_whitespace()),
            'c' => self.read("%a %b %e %T %Y")?,
            'D' | 'x' => self.read("%m/%d/%y")?,
            'F' => self.read("%Y-%m-%d")?,
            'R' => self.read("%H:%M")?,
            'r' => self.read("%I:%M:%S %p")?,
            'T' | 'X' => self.read("%R:%S")?,
            'n' | 't' => self.read(" ")?,
            '%' => self.rest = self.rest.strip_prefix('%')?,
            _ => return None,
        }
        Some(())
    }

    /// Takes no more digits than `most` has, and none that would pass it.
    fn number(&mut self, least: i64, most: i64) -> Option<i64> {
        let (text, mut number, mut length) = (self.rest.trim_ascii_start(), 0, 0);
        for digit in text.bytes().take_while(u8::is_ascii_digit).take(most.ilog10() as usize + 1) {
            if number * 10 > most {
                break;
            }
            (number, length) = (number * 10 + i64::from(digit - b'0'), length + 1);
        }
        self.rest = &text[length..];
        (length > 0 && (least..=most).contains(&number)).then_some(number)
    }

    /// One of the names, or its first three letters.
    fn name(&mut self, names: &[&str]) -> Option<i64> {
        let mut spellings =
            names.iter().zip(0..).flat_map(|(name, index)| [(*name, index), (&name[..name.len().min(3)], index)]);
        let (name, index) = spellings
            .find(|(name, _)| self.rest.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name)))?;
        self.rest = &self.rest[name.len()..];
        Some(index)
    }

    fn seconds(&mut self) -> Option<()> {
        let digits;
        (digits, self.rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        let time = (self.zone)().to_datetime(Timestamp::from_second(digits.parse().ok()?).ok()?);
        let [month, day, hour, minute, second] =
            [time.month() - 1, time.day(), time.hour(), time.minute(), time.second()].map(i64::from);
        let (year, month, day) = (Some(time.year().into()), Some(month), Some(day));
        self.fields = Fields { year, month, day, hour, minute, second, ..Fields::default() };
        Some(())
    }

    /// `Z`, `+02`, `+0200` or `+02:00`.
    fn offset(&mut self) -> Option<()> {
        let text = self.rest.trim_ascii_start();
        let length = match text.as_bytes() {
            [b'Z', ..] => 1,
            [b'+' | b'-', b'0'..=b'9', b'0'..=b'9', rest @ ..] => match rest {
                [b':', b'0'..=b'5', b'0'..=b'9', ..] => 6,
                [b'0'..=b'5', b'0'..=b'9', ..] => 5,
                _ => 3,
            },
            _ => return None,
        };
        self.rest = &text[length..];
        Some(())
    }
}

impl Fields {
    /// Works out the fields that follow from the others.
    fn complete(mut self) -> Option<[i64; 8]> {
        let year = match (self.century, self.short_year) {
            (Some(century), short) => Some(century * 100 + short.unwrap_or(0)),
            (None, Some(short)) => Some(short + if short < 69 { 2000 } else { 1900 }),
            (None, None) => self.year,
        };
        let has_date = year.or(self.month).or(self.day).is_some();
        let year = year.unwrap_or(1900);
        let date = |month: i64, day: i64| carried([year, month + 1, day, 0, 0, 0]);
        let weekday_of = |date: DateTime| i64::from(date.weekday().to_sunday_zero_offset());
        let new_year = date(0, 1)?;
        if let (Some((week, first)), Some(weekday), None) = (self.week, self.weekday, self.day_of_year) {
            let first_week = (first - weekday_of(new_year)).rem_euclid(7);
            self.day_of_year = Some(first_week + (week - 1) * 7 + (weekday - first).rem_euclid(7));
        }
        if let Some(day_of_year) = self.day_of_year.filter(|_| has_date) {
            let date = date(0, day_of_year + 1)?;
            self.month.get_or_insert((date.month() - 1).into());
            self.day.get_or_insert(date.day().into());
        }
        let (month, day) = (self.month.unwrap_or(0), self.day.unwrap_or(0));
        if has_date {
            let date = date(month, day)?;
            self.weekday.get_or_insert(weekday_of(date));
            self.day_of_year.get_or_insert(date.duration_since(new_year).as_hours() / 24);
        }
        let hour = self.hour + if self.is_twelve_hour && self.is_afternoon { 12 } else { 0 };
        let (weekday, day_of_year) = (self.weekday.unwrap_or(NO_WEEKDAY), self.day_of_year.unwrap_or(NO_DAY_OF_YEAR));
        Some([year, month, day, hour, self.minute, self.second, weekday, day_of_year])
    }
}
