//! The `time` keyword, and formatting a point in time.

use std::time::{Duration, Instant};

use bstr::ByteSlice;
use heimdall_shell_common::strftime::strftime;
use heimdall_shell_common::time::zone_named;
use heimdall_shell_syntax::ast::Timing;
use jiff::Timestamp;
use rustix::time::{ClockId, clock_gettime};

use super::{Exec, Interp};

impl Interp {
    #[inline(never)]
    pub(super) fn timed(&mut self, timing: Timing, body: impl FnOnce(&mut Self) -> Exec) -> Exec {
        let (start, cpu_before) = (Instant::now(), cpu_time());
        let outcome = body(self);
        let format = match timing {
            Timing::Posix => b"real %2R\nuser %2U\nsys %2S",
            Timing::Default => self.variable("TIMEFORMAT").unwrap_or(b"\nreal\t%3lR\nuser\t%3lU\nsys\t%3lS"),
        };
        if !format.is_empty() {
            self.write_stderr(report(format, start.elapsed(), cpu_time().saturating_sub(cpu_before)));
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

/// The CPU time of the whole process, since a command's work is spread over threads that are not the shell's.
pub(crate) fn cpu_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap_or_default()
}

fn fraction(time: Duration, decimals: usize) -> String {
    format!(".{:03}", time.subsec_millis())[..decimals + decimals.min(1)].into()
}

/// As `1m2.345s`.
pub(crate) fn minutes_and_seconds(time: Duration, decimals: usize) -> String {
    format!("{}m{}{}s", time.as_secs() / 60, time.as_secs() % 60, fraction(time, decimals))
}

/// Fills in `TIMEFORMAT`. The clock does not tell the kernel's share apart, so all of `cpu` counts as the user's.
fn report(mut format: &[u8], real: Duration, cpu: Duration) -> Vec<u8> {
    let mut out = Vec::new();
    while let Some((before, after)) = format.split_once_str("%") {
        out.extend_from_slice(before);
        let (decimals, after) = match after {
            [digit @ b'0'..=b'9', rest @ ..] => (usize::from(digit - b'0').min(3), rest),
            _ => (3, after),
        };
        let (long, after) = after.strip_prefix(b"l").map_or((false, after), |rest| (true, rest));
        let time = match after.first() {
            Some(b'R') => real,
            Some(b'U') => cpu,
            _ => Duration::ZERO,
        };
        let text = match after.first() {
            Some(b'R' | b'U' | b'S') if long => minutes_and_seconds(time, decimals),
            Some(b'R' | b'U' | b'S') => format!("{}{}", time.as_secs(), fraction(time, decimals)),
            Some(b'P') => format!("{:.2}", 100.0 * cpu.as_secs_f64() / real.as_secs_f64().max(1e-9)),
            _ => "%".into(),
        };
        out.extend(text.bytes());
        format = after.get(1..).unwrap_or_default();
    }
    [&out, format, b"\n"].concat()
}
