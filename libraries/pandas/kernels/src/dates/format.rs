//! `strftime` for a column of times that have no zone.

use heimdall_arrays::{Error, Result, guard};

use super::{Civil, MONTHS, WEEKDAYS};
use crate::MISSING;
use crate::text::Text;

/// `%L` and `%N` are the milliseconds and the nanoseconds. A directive that is not here is [`Error::Unsupported`].
pub fn format(ticks: &[i64], per_second: i64, pattern: &[u8]) -> Result<Text> {
    if !write(Civil::new(0, 1), pattern, &mut Vec::new()) {
        return Err(Error::Unsupported);
    }
    guard::admit(ticks.len(), 2 * pattern.len())?;
    Text::generate(ticks.len(), |row, out| {
        ticks[row] != MISSING && write(Civil::new(ticks[row], per_second), pattern, out)
    })
}

fn padded(value: i64, width: usize, out: &mut Vec<u8>) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(value).as_bytes();
    out.extend(std::iter::repeat_n(b'0', width.saturating_sub(digits.len())));
    out.extend_from_slice(digits);
}

fn write(time: Civil, pattern: &[u8], out: &mut Vec<u8>) -> bool {
    let (month, weekday) = (MONTHS[time.month() as usize - 1].as_bytes(), WEEKDAYS[time.weekday() as usize].as_bytes());
    let (hour, mut bytes) = (time.second_of_day / 3600, pattern.iter());
    while let Some(&byte) = bytes.next() {
        if byte != b'%' {
            out.push(byte);
            continue;
        }
        match bytes.next() {
            Some(b'Y') => padded(time.year(), 4, out),
            Some(b'y') => padded(time.year().rem_euclid(100), 2, out),
            Some(b'm') => padded(time.month(), 2, out),
            Some(b'd') => padded(time.day, 2, out),
            Some(b'j') => padded(time.day_of_year(), 3, out),
            Some(b'H') => padded(hour, 2, out),
            Some(b'I') => padded((hour + 11) % 12 + 1, 2, out),
            Some(b'M') => padded(time.second_of_day / 60 % 60, 2, out),
            Some(b'S') => padded(time.second_of_day % 60, 2, out),
            Some(b'L') => padded(time.nanosecond / 1_000_000, 3, out),
            Some(b'f') => padded(time.nanosecond / 1000, 6, out),
            Some(b'N') => padded(time.nanosecond, 9, out),
            Some(b'p') => out.extend_from_slice(if hour < 12 { b"AM" } else { b"PM" }),
            Some(b'B') => out.extend_from_slice(month),
            Some(b'b') => out.extend_from_slice(&month[..3]),
            Some(b'A') => out.extend_from_slice(weekday),
            Some(b'a') => out.extend_from_slice(&weekday[..3]),
            Some(b'%') => out.push(b'%'),
            _ => return false,
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::tests::words;

    #[test]
    fn a_time_before_1970_counts_back() {
        let shown = format(&[-1, MISSING], 1000, b"%a,%d%b%Y,%I:%M:%S.%L%p").unwrap();
        assert_eq!(words(&shown), "Wed,31Dec1969,11:59:59.999PM -");
    }

    #[test]
    fn an_unknown_directive_is_left_to_the_caller() {
        assert!(matches!(format(&[0], 1, b"%U"), Err(Error::Unsupported)));
    }
}
