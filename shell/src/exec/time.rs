//! The `time` keyword, and formatting a point in time.

use std::time::{Duration, Instant};

use bstr::ByteSlice;
use jiff::Timestamp;

use super::{Exec, Interp};
use crate::syntax::ast::Timing;
use crate::utils::shared::strftime::strftime;
use crate::utils::shared::time::zone_named;

impl Interp {
    #[inline(never)]
    pub(super) fn timed(&mut self, timing: Timing, body: impl FnOnce(&mut Self) -> Exec) -> Exec {
        let start = Instant::now();
        let outcome = body(self);
        let format = match timing {
            Timing::Posix => b"real %2R\nuser %2U\nsys %2S",
            Timing::Default => self.variable("TIMEFORMAT").unwrap_or(b"\nreal\t%3lR\nuser\t%3lU\nsys\t%3lS"),
        };
        if !format.is_empty() {
            self.write_stderr(report(format, start.elapsed()));
        }
        outcome
    }

    /// As `strftime`, in the zone that `TZ` names. `None` is now.
    pub fn format_time(&self, format: &[u8], seconds: Option<i64>) -> Vec<u8> {
        let zone = zone_named(&self.exported("TZ").unwrap_or_default());
        let time = seconds.map_or_else(Timestamp::now, |seconds| Timestamp::from_second(seconds).unwrap_or_default());
        strftime(format, &time.to_zoned_datetime(zone))
    }
}

/// Fills in `TIMEFORMAT`. Threads have no CPU times of their own here, so those are zero.
fn report(mut format: &[u8], real: Duration) -> Vec<u8> {
    let mut out = Vec::new();
    while let Some((before, after)) = format.split_once_str("%") {
        out.extend_from_slice(before);
        let (decimals, after) = match after {
            [digit @ b'0'..=b'9', rest @ ..] => (usize::from(digit - b'0').min(3), rest),
            _ => (3, after),
        };
        let (long, after) = after.strip_prefix(b"l").map_or((false, after), |rest| (true, rest));
        let time = if after.starts_with(b"R") { real } else { Duration::ZERO };
        let fraction = &format!(".{:03}", time.subsec_millis())[..decimals + decimals.min(1)];
        let text = match after.first() {
            Some(b'R' | b'U' | b'S') if long => format!("{}m{}{fraction}s", time.as_secs() / 60, time.as_secs() % 60),
            Some(b'R' | b'U' | b'S') => format!("{}{fraction}", time.as_secs()),
            Some(b'P') => "0.00".into(),
            _ => "%".into(),
        };
        out.extend(text.bytes());
        format = after.get(1..).unwrap_or_default();
    }
    [&out, format, b"\n"].concat()
}
