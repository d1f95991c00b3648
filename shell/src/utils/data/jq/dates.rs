//! jq's builtins on times, which are seconds or arrays like C's `struct tm`.

use jaq_core::Error;
use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use super::operators::Result;
use crate::utils::data::json::Value;
use crate::utils::shared::strftime::strftime;
use crate::utils::shared::time::carried;

fn timestamp(value: &Value, name: &str) -> Result<Timestamp> {
    let seconds = value.as_number().ok_or_else(|| Error::str(format_args!("{name}() requires numeric inputs")))?;
    Timestamp::from_second(seconds.floor() as i64).map_err(Error::str)
}

fn broken_down(time: DateTime, fraction: f64) -> Value {
    let parts = [time.month() - 1, time.day(), time.hour(), time.minute()].map(f64::from);
    let weekday = time.weekday().to_sunday_zero_offset();
    let rest = [f64::from(time.second()) + fraction, weekday.into(), (time.day_of_year() - 1).into()];
    [time.year().into()].into_iter().chain(parts).chain(rest).map(Value::from).collect()
}

/// Each field of the array may run over into the next.
fn assembled(value: &Value, name: &str) -> Result<DateTime> {
    let invalid = || Error::str(format_args!("{name} requires parsed datetime inputs"));
    let Value::Array(fields) = value else { return Err(invalid()) };
    let fields: Vec<i64> = fields.iter().map_while(|field| Some(field.as_number()? as i64)).collect();
    let [year, month, day, hour, minute, second, ..] = fields[..] else { return Err(invalid()) };
    carried([year, month.saturating_add(1), day, hour, minute, second]).ok_or_else(invalid)
}

pub(super) fn break_down(value: Value, zone: TimeZone) -> Result {
    let time = zone.to_datetime(timestamp(&value, "gmtime")?);
    Ok(broken_down(time, value.as_number().map_or(0.0, |seconds| seconds - seconds.floor())))
}

pub(super) fn make_time(value: Value) -> Result {
    let time = TimeZone::UTC.to_timestamp(assembled(&value, "mktime")?).map_err(Error::str)?;
    Ok((time.as_second() as f64).into())
}

pub(super) fn format(value: Value, format: Value, zone: TimeZone) -> Result {
    let format = format.as_str().ok_or_else(|| Error::str("strftime/1 requires a string format"))?;
    let time = match value.as_number() {
        Some(_) => timestamp(&value, "strftime")?.to_zoned_datetime(zone),
        None => assembled(&value, "strftime/1")?.to_zoned_datetime(zone).map_err(Error::str)?,
    };
    Ok(strftime(format.as_bytes(), &time)[..].into())
}

pub(super) fn parse(value: Value, format: Value) -> Result {
    let (Some(text), Some(format)) = (value.as_str(), format.as_str()) else {
        return Err(Error::str("strptime/1 requires string inputs and arguments"));
    };
    parse_time(text, format)
        .map(|time| broken_down(time, 0.0))
        .ok_or_else(|| Error::str(format_args!("date \"{text}\" does not match format \"{format}\"")))
}

/// As glibc's `strptime`: a zone is read but changes nothing, and what the format leaves out is the lowest.
fn parse_time(text: &str, format: &str) -> Option<DateTime> {
    let zone_name = text.split(|c: char| !c.is_ascii_uppercase()).rfind(|word| !word.is_empty()).unwrap_or_default();
    let format = format.replace("%Z", zone_name);
    let offsets = ["%z", "%:z", "Z"].into_iter();
    let parsed = offsets.filter_map(|offset| BrokenDownTime::parse(format.replace("%z", offset), text).ok()).next()?;
    if let Some(timestamp) = parsed.timestamp() {
        return Some(TimeZone::UTC.to_datetime(timestamp));
    }
    let date = Date::new(parsed.year().unwrap_or(1900), parsed.month().unwrap_or(1), parsed.day().unwrap_or(1)).ok()?;
    let date = date.checked_add(Span::new().days(parsed.day_of_year().map_or(0, |day| day - 1))).ok()?;
    Some(date.to_datetime(parsed.to_time().unwrap_or_default()))
}
