//! Times in RFC 3339, and dates, which stand for their midnight in UTC.

use heimdall_command::{Failure, Outcome};
use jiff::civil::Date;
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

/// The time that a text spells, if any.
pub(super) fn instant(text: &str) -> Option<Timestamp> {
    if text.get(4..5) != Some("-") {
        None
    } else if text.len() == "2000-01-01".len() {
        TimeZone::UTC.to_timestamp(text.parse::<Date>().ok()?.into()).ok()
    } else {
        text.parse().ok()
    }
}

/// `time + "1h30m"`, in the time's own zone and in whole seconds.
pub(super) fn shifted(text: &str, duration: &str, is_backwards: bool) -> Outcome<String> {
    let parsed = duration.parse::<SignedDuration>().ok().filter(|_| !duration.contains(['P', ':', ' ']));
    let duration = parsed.ok_or_else(|| Failure::new(format!("unable to parse duration [{duration}]")))?;
    let start = instant(text).ok_or_else(|| Failure::new(format!("cannot parse '{text}' as a time")))?;
    let end =
        if is_backwards { start.checked_sub(duration) } else { start.checked_add(duration) }.map_err(Failure::new)?;
    let offset = Pieces::parse(text).ok().and_then(|pieces| pieces.to_numeric_offset()).unwrap_or(Offset::UTC);
    let format = if offset == Offset::UTC { "%Y-%m-%dT%H:%M:%SZ" } else { "%Y-%m-%dT%H:%M:%S%:z" };
    Ok(end.to_zoned_datetime(TimeZone::fixed(offset)).strftime(format).to_string())
}
