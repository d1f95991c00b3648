//! The builtins on times, which are seconds or arrays like C's `struct tm`.

use std::sync::LazyLock;

use heimdall_json::Value;
use heimdall_shell_common::strftime::strftime;
use heimdall_shell_common::time::{carried, guest_zone, zone_named};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::Builtin;
use super::strptime::strptime;
use crate::error::{Result, Stop, error};

pub(super) const BUILTINS: &[Builtin] = &[
    ("now", 0, |_, _, _| Ok((Timestamp::now().as_microsecond() as f64 / 1e6).into())),
    ("mktime", 0, |_, input, _| make_time(&input)),
    ("gmtime", 0, |_, input, _| break_down(&input, &TimeZone::UTC, "gmtime")),
    ("localtime", 0, |host, input, _| break_down(&input, &guest_zone(host.context), "localtime")),
    ("strftime", 1, |_, input, given| format(&input, &given[0], GMT.clone(), "strftime/1")),
    ("strflocaltime", 1, |host, input, given| format(&input, &given[0], guest_zone(host.context), "strflocaltime/1")),
    ("strptime", 1, |host, input, given| {
        let (Some(text), Some(format)) = (input.as_str(), given[0].as_str()) else {
            return Err(error("strptime/1 requires string inputs and arguments"));
        };
        strptime(text, format, &|| guest_zone(host.context))
            .ok_or_else(|| error(format_args!("date \"{text}\" does not match format \"{format}\"")))
    }),
];

/// UTC, under the name that `%Z` shows in jq.
static GMT: LazyLock<TimeZone> = LazyLock::new(|| zone_named(b"GMT0"));

fn out_of_range() -> Stop {
    error("the time is outside the years -9999 to 9999: if it is in milliseconds, divide it by 1000")
}

fn timestamp(seconds: f64) -> Result<Timestamp> {
    Timestamp::from_second(seconds as i64).ok().filter(|_| !seconds.is_nan()).ok_or_else(out_of_range)
}

fn break_down(value: &Value, zone: &TimeZone, name: &str) -> Result {
    let seconds = value.as_number().ok_or_else(|| error(format_args!("{name}() requires numeric inputs")))?;
    let time = zone.to_datetime(timestamp(seconds)?);
    let parts = [time.month() - 1, time.day(), time.hour(), time.minute()].map(f64::from);
    let (weekday, second) =
        (time.weekday().to_sunday_zero_offset(), f64::from(time.second()) + (seconds - seconds.floor()));
    let rest = [second, weekday.into(), (time.day_of_year() - 1).into()];
    Ok([time.year().into()].into_iter().chain(parts).chain(rest).map(Value::from).collect())
}

/// Each field of the array may run over into the one before, and those at the end may be left out.
fn assembled(value: &Value, name: &str) -> Result<DateTime> {
    let invalid = || error(format_args!("{name} requires parsed datetime inputs"));
    let Value::Array(given) = value else { return Err(invalid()) };
    let mut fields = [1900, 0, 0, 0, 0, 0, 0, 0];
    for (field, given) in fields.iter_mut().zip(given.iter()) {
        *field = given.as_number().filter(|number| !number.is_nan()).ok_or_else(invalid)? as i64;
    }
    let [year, month, day, hour, minute, second, ..] = fields;
    carried([year, month.saturating_add(1), day, hour, minute, second]).ok_or_else(out_of_range)
}

fn make_time(value: &Value) -> Result {
    if !matches!(value, Value::Array(_)) {
        return Err(error("mktime requires array inputs"));
    }
    let time = TimeZone::UTC.to_timestamp(assembled(value, "mktime")?).map_err(|_| out_of_range())?;
    Ok((time.as_second() as f64).into())
}

fn format(value: &Value, format: &Value, zone: TimeZone, name: &str) -> Result {
    let time = match value.as_number() {
        Some(seconds) => timestamp(seconds)?.to_zoned_datetime(zone),
        None => assembled(value, name)?.to_zoned_datetime(zone).map_err(|_| out_of_range())?,
    };
    let format = format.as_str().ok_or_else(|| error(format_args!("{name} requires a string format")))?;
    Ok(strftime(format.as_bytes(), &time)[..].into())
}
