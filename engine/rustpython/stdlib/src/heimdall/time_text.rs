//! `strptime` for the everyday directives, in the `C` locale, which is the only one.
//!
//! At each directive it takes the choice that the library's regular expression would try first. Where that leads nowhere
//! it gives up, and the library goes on to its other choices or words the error.

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const DAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// The day may still be past the end of its month.
#[derive(Debug, Eq, PartialEq)]
pub struct Moment {
    /// The year, month, day, hour, minute, second and microsecond.
    pub fields: [i32; 7],
    /// In seconds east of UTC.
    pub offset: Option<i32>,
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> &'a [u8] {
        let taken;
        (taken, self.0) = self.0.split_at(count);
        taken
    }

    fn skip(&mut self, byte: u8) -> bool {
        self.0.strip_prefix(&[byte]).map(|rest| self.0 = rest).is_some()
    }

    fn digits(&mut self, count: usize) -> Option<i32> {
        self.0.get(..count).filter(|digits| digits.iter().all(u8::is_ascii_digit))?;
        Some(self.take(count).iter().fold(0, |value, digit| value * 10 + i32::from(digit - b'0')))
    }

    /// Two digits if they are in the range, or else one.
    fn number(&mut self, least: i32, most: i32) -> Option<i32> {
        let count = if Reader(self.0).digits(2).is_some_and(|value| (least..=most).contains(&value)) { 2 } else { 1 };
        self.digits(count).filter(|&value| value >= least)
    }

    /// Which of the names comes next, cut to this length, counting from 1.
    fn name(&mut self, names: &[&str], length: usize) -> Option<i32> {
        names.iter().zip(1..).find_map(|(name, number)| {
            let name = &name.as_bytes()[..length.min(name.len())];
            self.0.get(..name.len()).filter(|text| text.eq_ignore_ascii_case(name))?;
            self.take(name.len());
            Some(number)
        })
    }

    fn fraction(&mut self) -> Option<i32> {
        let count = self.0.iter().take(6).take_while(|byte| byte.is_ascii_digit()).count();
        Some(self.digits(count.max(1))? * 10i32.pow(6 - count as u32))
    }

    /// Only one without seconds.
    fn offset(&mut self) -> Option<i32> {
        if self.skip(b'Z') {
            return Some(0);
        }
        let sign = if self.skip(b'-') { -1 } else { self.skip(b'+').then_some(1)? };
        let hours = self.digits(2).filter(|&hours| hours < 24)?;
        self.skip(b':');
        let minutes = self.digits(2).filter(|&minutes| minutes < 60)?;
        (!matches!(self.0.first(), Some(b':' | b'0'..=b'9'))).then_some(sign * (hours * 60 + minutes) * 60)
    }
}

/// There is none where the library must do the work.
pub fn parse(text: &[u8], format: &[u8]) -> Option<Moment> {
    const HALF_DAY: usize = 7;
    const WEEKDAY: usize = 8;
    const OFFSET: usize = 9;
    if !text.is_ascii() {
        return None;
    }
    let (mut text, mut format) = (Reader(text), Reader(format));
    let (mut found, mut has_short_clock) = ([None; 10], false);
    while !format.0.is_empty() {
        let directive = match format.take(1)[0] {
            b'%' if !format.0.is_empty() => format.take(1)[0],
            b' ' => {
                text.skip(b' ').then_some(())?;
                while text.skip(b' ') || format.skip(b' ') {}
                continue;
            }
            literal if literal != b'%' && literal.is_ascii_graphic() && text.skip(literal) => continue,
            _ => return None,
        };
        let (place, value) = match directive {
            b'Y' => (0, text.digits(4).filter(|&year| year != 0)?),
            b'y' => (0, text.digits(2).map(|year| year + if year <= 68 { 2000 } else { 1900 })?),
            b'm' => (1, text.number(1, 12)?),
            b'b' => (1, text.name(&MONTHS, 3)?),
            b'B' => (1, text.name(&MONTHS, usize::MAX)?),
            b'd' => (2, text.number(1, 31)?),
            b'H' => (3, text.number(0, 23)?),
            b'I' => (3, text.number(1, 12)? % 12),
            b'M' => (4, text.number(0, 59)?),
            b'S' => (5, text.number(0, 61).filter(|&second| second < 60)?),
            b'f' => (6, text.fraction()?),
            b'p' => (HALF_DAY, text.name(&["am", "pm"], 2)?),
            b'a' => (WEEKDAY, text.name(&DAYS, 3)?),
            b'A' => (WEEKDAY, text.name(&DAYS, usize::MAX)?),
            b'z' => (OFFSET, text.offset()?),
            _ => return None,
        };
        has_short_clock |= directive == b'I';
        if found[place].replace(value).is_some() {
            return None;
        }
    }
    // The library warns of a day without a year.
    if !text.0.is_empty() || (found[2].is_some() && found[0].is_none()) {
        return None;
    }
    let mut fields = std::array::from_fn(|place| found[place].unwrap_or([1900, 1, 1, 0, 0, 0, 0][place]));
    if has_short_clock && found[HALF_DAY] == Some(2) {
        fields[3] += 12;
    }
    Some(Moment { fields, offset: found[OFFSET] })
}
