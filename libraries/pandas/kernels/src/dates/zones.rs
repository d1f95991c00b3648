//! The offsets of a named zone, in seconds east of UTC. A missing time gets 0.

use heimdall_arrays::{Error, Result};
use jiff::Timestamp;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

use crate::{MISSING, parallel};

/// A zone that is not in the built-in database is [`Error::Unsupported`].
fn zone(name: &str) -> Result<TimeZone> {
    TimeZone::get(name).map_err(|_| Error::Unsupported)
}

fn instant(ticks: i64, per_second: i64) -> Timestamp {
    Timestamp::from_second(ticks.div_euclid(per_second)).unwrap_or(if ticks < 0 {
        Timestamp::MIN
    } else {
        Timestamp::MAX
    })
}

/// The offset at each time, which is in UTC.
pub fn utc_offsets(ticks: &[i64], per_second: i64, name: &str) -> Result<Vec<i64>> {
    let zone = zone(name)?;
    parallel::tabulate(ticks.len(), |row| match ticks[row] {
        MISSING => 0,
        ticks => zone.to_offset(instant(ticks, per_second)).seconds().into(),
    })
}

/// The offset before and the one after any change at each time, which is on the zone's clock. The first is greater
/// where the clock shows that time twice, and less where it skips it.
pub fn local_offsets(ticks: &[i64], per_second: i64, name: &str) -> Result<(Vec<i64>, Vec<i64>)> {
    let zone = zone(name)?;
    let pairs = parallel::tabulate(ticks.len(), |row| {
        if ticks[row] == MISSING {
            return (0, 0);
        }
        match zone.to_ambiguous_timestamp(Offset::UTC.to_datetime(instant(ticks[row], per_second))).offset() {
            AmbiguousOffset::Unambiguous { offset } => (offset.seconds(), offset.seconds()),
            AmbiguousOffset::Gap { before, after } | AmbiguousOffset::Fold { before, after } => {
                (before.seconds(), after.seconds())
            }
        }
    })?;
    let side = |pick: fn((i32, i32)) -> i32| parallel::tabulate(pairs.len(), |row| i64::from(pick(pairs[row])));
    Ok((side(|pair| pair.0)?, side(|pair| pair.1)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skipped_time_has_two_offsets() {
        let half_past_two = "2024-03-31T02:30Z".parse::<Timestamp>().unwrap().as_second();
        assert_eq!(local_offsets(&[half_past_two], 1, "Europe/Berlin").unwrap(), (vec![3600], vec![7200]));
        assert_eq!(utc_offsets(&[half_past_two], 1, "Europe/Berlin").unwrap(), [7200]);
    }
}
