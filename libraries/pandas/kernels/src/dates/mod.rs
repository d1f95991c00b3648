//! Times, each a count of ticks since 1970, with [`MISSING`] for "not a time". `per_second` is the ticks in a second.

mod format;
mod parse;
mod zones;

pub use format::format;
use heimdall_arrays::{Error, Result};
pub use parse::{Parsed, Pattern, parse};
pub use zones::{local_offsets, utc_offsets};

use crate::{MISSING, parallel};

const DAY: i64 = 86_400;
const BILLION: i64 = 1_000_000_000;
/// The days in 400 years.
const ERA: i64 = 146_097;
/// The days from 1 March of the year 0 to 1970. A year that starts in March has its leap day last.
const EPOCH: i64 = 719_468;
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// The days from 1970 to the first of a month, which also counts from 1970.
fn month_start(months: i64) -> i64 {
    let from_march = months + 1970 * 12 - 2;
    let (year, month) = (from_march.div_euclid(12), from_march.rem_euclid(12));
    365 * year + year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400) + (153 * month + 2) / 5 - EPOCH
}

/// A time on the calendar. The dates that `jiff` can hold end in the year 9999, and these do not.
#[derive(Clone, Copy)]
struct Civil {
    days: i64,
    months: i64,
    day: i64,
    second_of_day: i64,
    nanosecond: i64,
}

impl Civil {
    #[inline]
    fn new(ticks: i64, per_second: i64) -> Self {
        // Dividing by a constant is several times quicker.
        let (seconds, nanosecond) = match per_second {
            1_000_000 => (ticks.div_euclid(1_000_000), ticks.rem_euclid(1_000_000) * 1000),
            BILLION => (ticks.div_euclid(BILLION), ticks.rem_euclid(BILLION)),
            _ => (ticks.div_euclid(per_second), ticks.rem_euclid(per_second) * (BILLION / per_second)),
        };
        let days = seconds.div_euclid(DAY);
        let (era, of_era) = ((days + EPOCH).div_euclid(ERA), (days + EPOCH).rem_euclid(ERA) as u32);
        let year = (of_era - of_era / 1460 + of_era / 36_524 - of_era / 146_096) / 365;
        let of_year = of_era - (365 * year + year / 4 - year / 100);
        let month = (5 * of_year + 2) / 153;
        let months = (era * 400 + i64::from(year) - 1970) * 12 + i64::from(month) + 2;
        let day = i64::from(of_year - (153 * month + 2) / 5 + 1);
        Self { days, months, day, second_of_day: seconds.rem_euclid(DAY), nanosecond }
    }

    fn year(self) -> i64 {
        self.months.div_euclid(12) + 1970
    }

    fn month(self) -> i64 {
        self.months.rem_euclid(12) + 1
    }

    /// Monday is 0.
    fn weekday(self) -> i64 {
        (self.days + 3).rem_euclid(7)
    }

    fn day_of_year(self) -> i64 {
        self.days - month_start(self.months - self.months.rem_euclid(12)) + 1
    }

    /// The Thursday of its week, which decides the week's ISO year and number.
    fn thursday(self) -> Self {
        Self::new((self.days - self.weekday() + 3).saturating_mul(DAY), 1)
    }
}

/// One field of each time, and 0 where it is missing. "months" counts from 1970.
pub fn field(ticks: &[i64], per_second: i64, name: &str) -> Result<Vec<i64>> {
    fn each(ticks: &[i64], per_second: i64, read: impl Fn(Civil) -> i64 + Sync) -> Result<Vec<i64>> {
        let of = |ticks| if ticks == MISSING { 0 } else { read(Civil::new(ticks, per_second)) };
        parallel::tabulate(ticks.len(), |row| of(ticks[row]))
    }
    match name {
        "year" => each(ticks, per_second, Civil::year),
        "month" => each(ticks, per_second, Civil::month),
        "months" => each(ticks, per_second, |time| time.months),
        "quarter" => each(ticks, per_second, |time| (time.month() + 2) / 3),
        "day" => each(ticks, per_second, |time| time.day),
        "hour" => each(ticks, per_second, |time| time.second_of_day / 3600),
        "minute" => each(ticks, per_second, |time| time.second_of_day / 60 % 60),
        "second" => each(ticks, per_second, |time| time.second_of_day % 60),
        "microsecond" => each(ticks, per_second, |time| time.nanosecond / 1000),
        "nanosecond" => each(ticks, per_second, |time| time.nanosecond % 1000),
        "day_of_week" => each(ticks, per_second, Civil::weekday),
        "day_of_year" => each(ticks, per_second, Civil::day_of_year),
        "days_in_month" => each(ticks, per_second, |time| month_start(time.months + 1) - month_start(time.months)),
        "iso_year" => each(ticks, per_second, |time| time.thursday().year()),
        "week" => each(ticks, per_second, |time| (time.thursday().day_of_year() + 6) / 7),
        _ => Err(Error::Unsupported),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_calendar_agrees_with_jiff() {
        for days in (-800_000..800_000).step_by(97) {
            let (ours, theirs) = (Civil::new(days * DAY + 5, 1), jiff::Timestamp::from_second(days * DAY).unwrap());
            let date = jiff::tz::Offset::UTC.to_datetime(theirs).date();
            let expected = [date.year(), date.month().into(), date.day().into(), date.day_of_year()].map(i64::from);
            assert_eq!([ours.year(), ours.month(), ours.day, ours.day_of_year()], expected);
            assert_eq!(field(&[days * DAY], 1, "week").unwrap(), [i64::from(date.iso_week_date().week())]);
            assert_eq!(month_start(ours.months) + ours.day - 1, days);
        }
    }
}
