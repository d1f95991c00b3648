//! GNU's `strftime`, in the C locale.

use jiff::ZonedDateTime;

use super::arguments::{take_number, take_while};
use super::time::epoch_parts;

pub const MONTHS: [&str; 12] = [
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
const DAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
/// A wider field is not a conversion, and is printed as it stands.
const MAX_FIELD: usize = 4096;

/// The format of `stat` and `ls --full-time`.
pub const FULL_ISO: &[u8] = b"%Y-%m-%d %H:%M:%S.%N %z";

pub fn strftime(mut format: &[u8], time: &ZonedDateTime) -> Vec<u8> {
    let mut out = Vec::new();
    loop {
        out.extend_from_slice(take_while(&mut format, |&byte| byte != b'%'));
        let directive = format;
        if format.split_off_first().is_none() {
            return out;
        }
        let flags = take_while(&mut format, |byte| b"-_0+^#".contains(byte));
        let width = take_number(&mut format);
        take_while(&mut format, |byte| b"EO".contains(byte));
        let colons = take_while(&mut format, |&byte| byte == b':').len();
        let letter = format.split_off_first().filter(|&&letter| colons == 0 || letter == b'z');
        match letter.filter(|_| width <= Some(MAX_FIELD)).and_then(|&letter| field(letter, colons, time)) {
            Some(field) => out.extend(field.show(flags, width).bytes()),
            None => out.extend_from_slice(&directive[..directive.len() - format.len()]),
        }
    }
}

enum Field {
    Text(String),
    Number { sign: &'static str, digits: String, width: usize, pad: u8 },
    Nanoseconds(u32),
}

fn field(letter: u8, colons: usize, time: &ZonedDateTime) -> Option<Field> {
    let padded = |value: i64, width, pad| Field::Number {
        sign: if value < 0 { "-" } else { "" },
        digits: value.unsigned_abs().to_string(),
        width,
        pad,
    };
    let number = |value: i64, width| padded(value, width, b'0');
    let text = |text: &str| Field::Text(text.into());
    let composite = |format: &str| text(&String::from_utf8_lossy(&strftime(format.as_bytes(), time)));
    let (year, month, hour) = (i64::from(time.year()), i64::from(time.month()), i64::from(time.hour()));
    let (weekday, day_of_year) = (i64::from(time.weekday().to_sunday_zero_offset()), i64::from(time.day_of_year()));
    Some(match letter {
        b'%' => text("%"),
        b'n' => text("\n"),
        b't' => text("\t"),
        b'a' => text(&DAYS[weekday as usize][..3]),
        b'A' => text(DAYS[weekday as usize]),
        b'b' | b'h' => text(&MONTHS[month as usize - 1][..3]),
        b'B' => text(MONTHS[month as usize - 1]),
        b'p' => text(if hour < 12 { "AM" } else { "PM" }),
        b'P' => text(if hour < 12 { "am" } else { "pm" }),
        b'Z' => text(time.time_zone().to_offset_info(time.timestamp()).abbreviation()),
        b'c' => composite("%a %b %e %H:%M:%S %Y"),
        b'D' | b'x' => composite("%m/%d/%y"),
        b'F' => composite("%Y-%m-%d"),
        b'r' => composite("%I:%M:%S %p"),
        b'R' => composite("%H:%M"),
        b'T' | b'X' => composite("%H:%M:%S"),
        b'C' => number(year / 100, 2),
        b'Y' => number(year, 4),
        b'y' => number(year.rem_euclid(100), 2),
        b'G' => number(time.date().iso_week_date().year().into(), 4),
        b'g' => number(time.date().iso_week_date().year().rem_euclid(100).into(), 2),
        b'q' => number((month + 2) / 3, 1),
        b'm' => number(month, 2),
        b'V' => number(time.date().iso_week_date().week().into(), 2),
        b'U' => number((day_of_year + 6 - weekday) / 7, 2),
        b'W' => number((day_of_year + 6 - (weekday + 6) % 7) / 7, 2),
        b'j' => number(day_of_year, 3),
        b'd' => number(time.day().into(), 2),
        b'e' => padded(time.day().into(), 2, b'_'),
        b'u' => number((weekday + 6) % 7 + 1, 1),
        b'w' => number(weekday, 1),
        b'H' => number(hour, 2),
        b'k' => padded(hour, 2, b'_'),
        b'I' => number((hour + 11) % 12 + 1, 2),
        b'l' => padded((hour + 11) % 12 + 1, 2, b'_'),
        b'M' => number(time.minute().into(), 2),
        b'S' => number(time.second().into(), 2),
        b's' => number(epoch_parts(time.timestamp()).0, 1),
        b'N' => Field::Nanoseconds(epoch_parts(time.timestamp()).1),
        b'z' => offset(time.offset().seconds(), colons)?,
        _ => return None,
    })
}

fn offset(total: i32, colons: usize) -> Option<Field> {
    let (hours, minutes, seconds) = (total.abs() / 3600, total.abs() / 60 % 60, total.abs() % 60);
    let (digits, width) = match (colons, minutes, seconds) {
        (0, ..) => ((hours * 100 + minutes).to_string(), 5),
        (3, 0, 0) => (hours.to_string(), 3),
        (1, ..) | (3, _, 0) => (format!("{hours}:{minutes:02}"), 6),
        (2 | 3, ..) => (format!("{hours}:{minutes:02}:{seconds:02}"), 9),
        _ => return None,
    };
    Some(Field::Number { sign: if total < 0 { "-" } else { "+" }, digits, width, pad: b'0' })
}

impl Field {
    fn show(self, flags: &[u8], given_width: Option<usize>) -> String {
        let given_pad = flags.iter().copied().rfind(|flag| b"-_0+".contains(flag));
        let (sign, text, width, pad) = match self {
            Self::Nanoseconds(count) => return format!("{:0<1$.1$}", format!("{count:09}"), given_width.unwrap_or(9)),
            Self::Number { sign, digits, width, pad } => (sign, digits, width, pad),
            Self::Text(text) if flags.contains(&b'#') && text == text.to_uppercase() => {
                ("", text.to_lowercase(), 0, b'_')
            }
            Self::Text(text) if flags.contains(&b'#') || flags.contains(&b'^') => ("", text.to_uppercase(), 0, b'_'),
            Self::Text(text) => ("", text, 0, b'_'),
        };
        let gap = given_width.unwrap_or(width).saturating_sub(sign.len() + text.len());
        match given_pad.unwrap_or(pad) {
            b'-' => format!("{sign}{text}"),
            b'_' => format!("{}{sign}{text}", " ".repeat(gap)),
            _ => format!("{sign}{}{text}", "0".repeat(gap)),
        }
    }
}
