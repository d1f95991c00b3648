//! The guest's time zone, and dates as `date -d` reads them.

use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;
use heimdall_command::Context;
use jiff::civil::DateTime;
use jiff::tz::{TimeZone, TimeZoneDatabase};
use jiff::{Span, Timestamp, ZonedDateTime};

/// The zone that the guest's `TZ` names.
pub fn guest_zone(context: &Context) -> TimeZone {
    context.variable("TZ").map_or(TimeZone::UTC, |name| zone_named(&name))
}

/// A zone of the bundled database, or a POSIX rule. Anything else is UTC, as in the C library.
pub fn zone_named(name: &[u8]) -> TimeZone {
    static ZONES: LazyLock<TimeZoneDatabase> = LazyLock::new(TimeZoneDatabase::bundled);
    match name.to_str().map(|name| name.trim_start_matches(':')) {
        Ok("" | "UTC") | Err(_) => TimeZone::UTC,
        Ok(name) => ZONES.get(name).or_else(|_| TimeZone::posix(name)).unwrap_or(TimeZone::UTC),
    }
}

/// A time beyond the years -9999 to 9999 becomes the nearest within them.
pub fn timestamp(time: SystemTime) -> Timestamp {
    Timestamp::try_from(time).unwrap_or(if time < SystemTime::UNIX_EPOCH { Timestamp::MIN } else { Timestamp::MAX })
}

pub fn local(time: SystemTime, zone: &TimeZone) -> ZonedDateTime {
    timestamp(time).to_zoned_datetime(zone.clone())
}

/// Whole seconds since 1970, rounded down, and the nanoseconds after them.
pub fn epoch_parts(time: Timestamp) -> (i64, u32) {
    let nanoseconds = time.as_nanosecond();
    (nanoseconds.div_euclid(1_000_000_000) as i64, nanoseconds.rem_euclid(1_000_000_000) as u32)
}

/// A time from its year, month, day, hour, minute and second, each of which may run over into the one before.
pub fn carried([year, month, day, hour, minute, second]: [i64; 6]) -> Option<DateTime> {
    let (start, span) = (DateTime::new(year.try_into().ok()?, 1, 1, 0, 0, 0, 0).ok()?, Span::new());
    let date = [span.try_months(month.saturating_sub(1)), span.try_days(day.saturating_sub(1))];
    let mut spans = date.into_iter().chain([span.try_hours(hour), span.try_minutes(minute), span.try_seconds(second)]);
    spans.try_fold(start, |time, span| time.checked_add(span.ok()?).ok())
}

/// Reads a date in GNU's free form. What it leaves out comes from `base`.
pub fn parse_date(text: &[u8], base: SystemTime, zone: &TimeZone) -> Option<SystemTime> {
    let text = text.trim();
    let (zone, text) = match text.strip_prefix(b"TZ=\"").and_then(|rest| rest.split_once_str("\"")) {
        Some((name, rest)) => (zone_named(name), rest),
        None => (zone.clone(), text),
    };
    // The crate would look such a name up on the host.
    if text.contains(&b'"') {
        return None;
    }
    let parsed = parse_datetime::parse_datetime_at_date(local(base, &zone), text.to_str().ok()?).ok()?;
    parsed.as_zoned()?.timestamp().try_into().ok()
}

/// Whether a listing shows the hour of this time, and not its year.
pub fn is_recent(time: SystemTime) -> bool {
    const HALF_A_YEAR: Duration = Duration::from_secs(31_556_952 / 2);
    SystemTime::now().duration_since(time).is_ok_and(|age| age < HALF_A_YEAR)
}
