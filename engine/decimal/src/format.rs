//! Python's format specifications: `[[fill]align][sign][z][#][0][width][grouping][.[precision][grouping]][type]`.

use std::iter::repeat_n;

use crate::text::{push_exponent, push_with_point};
use crate::{Calculation, Context, Decimal, Notation, Outcome};

const ALIGNMENTS: &str = "<>=^";
/// In a locale's list of sizes, it puts all the remaining digits in one group.
const NO_MORE_GROUPS: u8 = 127;

/// What a locale puts between digits.
#[derive(Clone, Debug)]
pub struct Punctuation {
    /// It goes before the fraction.
    pub point: String,
    /// It goes between the groups of the whole part.
    pub separator: String,
    /// The sizes of those, from the right, as C's `localeconv` gives them. The last repeats.
    pub groups: Vec<u8>,
}

/// A format specification.
#[derive(Clone, Debug)]
pub struct Format {
    fill: char,
    alignment: char,
    sign: Option<char>,
    drops_sign_of_zero: bool,
    keeps_point: bool,
    pads_with_zeros: bool,
    width: i64,
    separator: Option<char>,
    precision: Option<i64>,
    fraction_separator: Option<char>,
    /// The letter at its end.
    pub kind: Option<char>,
    /// It takes the place of the point and of `,` or `_`. The kind `n` asks the caller for the locale's.
    pub punctuation: Option<Punctuation>,
}

struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn one_of(&mut self, choices: &str) -> Option<char> {
        let found = self.0.chars().next().filter(|&first| choices.contains(first))?;
        self.0 = &self.0[1..];
        Some(found)
    }

    /// It fails if the number is too large.
    fn number(&mut self) -> Option<Option<i64>> {
        let digits;
        (digits, self.0) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
        if digits.is_empty() {
            return Some(None);
        }
        digits.parse().ok().filter(|&number| number <= Context::MAX_PRECISION).map(Some)
    }
}

impl Format {
    /// There is none if the text is no specification.
    pub fn parse(text: &str) -> Option<Self> {
        let mut characters = text.chars();
        let fill = characters.next().filter(|_| characters.as_str().starts_with(|it| ALIGNMENTS.contains(it)));
        let mut reader = Reader(if fill.is_some() { characters.as_str() } else { text });
        let (alignment, sign) = (reader.one_of(ALIGNMENTS), reader.one_of("+- "));
        let [drops_sign_of_zero, keeps_point, pads_with_zeros] = ["z", "#", "0"].map(|it| reader.one_of(it).is_some());
        let (width, separator) = (reader.number()?.unwrap_or(0), reader.one_of(",_"));
        let (precision, fraction_separator) = match reader.one_of(".") {
            Some(_) => Some((reader.number()?, reader.one_of(",_"))).filter(|&parts| parts != (None, None))?,
            None => (None, None),
        };
        let kind = reader.one_of("eEfFgGnN%");
        let conflicts =
            (pads_with_zeros && alignment.is_some()) || (matches!(kind, Some('n' | 'N')) && separator.is_some());
        (reader.0.is_empty() && !conflicts).then_some(Self {
            fill: fill.unwrap_or(' '),
            alignment: alignment.unwrap_or('>'),
            sign,
            drops_sign_of_zero,
            keeps_point,
            pads_with_zeros,
            width,
            separator,
            precision,
            fraction_separator,
            kind,
            punctuation: None,
        })
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match self.sign {
            _ if is_negative => "-",
            Some('+') => "+",
            Some(' ') => " ",
            _ => "",
        }
    }

    fn padded(&self, sign: &str, body: &str) -> String {
        let room = (self.width as usize).saturating_sub(sign.len() + body.chars().count());
        let (before, between) = match self.alignment {
            '<' => (0, 0),
            '^' => (room / 2, 0),
            '=' => (0, room),
            _ => (room, 0),
        };
        let mut text = String::with_capacity(sign.len() + body.len() + room);
        text.extend(repeat_n(self.fill, before));
        text.push_str(sign);
        text.extend(repeat_n(self.fill, between));
        text.push_str(body);
        text.extend(repeat_n(self.fill, room - before - between));
        text
    }

    /// The whole part in groups, with zeros before it until it is at least `width` wide.
    fn grouped(&self, mut digits: &str, mut width: usize) -> String {
        let mut buffer = [0; 4];
        let (separator, sizes): (&str, &[u8]) = match (&self.punctuation, self.separator) {
            (Some(punctuation), _) => (&punctuation.separator, &punctuation.groups),
            (None, Some(separator)) => (separator.encode_utf8(&mut buffer), &[3]),
            (None, None) => ("", &[]),
        };
        let mut sizes = sizes.iter().take_while(|&&size| size != 0);
        let (mut backwards, mut size) = (String::with_capacity(digits.len() * 2), NO_MORE_GROUPS);
        loop {
            size = sizes.next().copied().unwrap_or(size);
            let wanted = digits.len().max(width).max(1);
            let length = if size >= NO_MORE_GROUPS { wanted } else { wanted.min(size.into()) };
            let group;
            (digits, group) = digits.split_at(digits.len().saturating_sub(length));
            backwards.extend(group.chars().rev().chain(repeat_n('0', length - group.len())));
            width = width.saturating_sub(length);
            if digits.is_empty() && width == 0 {
                return backwards.chars().rev().collect();
            }
            backwards.extend(separator.chars().rev());
            width = width.saturating_sub(separator.chars().count());
        }
    }

    /// All that follows the whole part, but for an exponent.
    fn fraction(&self, digits: &str) -> String {
        let mut text = String::new();
        if self.keeps_point || !digits.is_empty() {
            text.push_str(self.punctuation.as_ref().map_or(".", |punctuation| &punctuation.point));
        }
        for (index, digit) in digits.chars().enumerate() {
            text.extend(self.fraction_separator.filter(|_| index != 0 && index % 3 == 0));
            text.push(digit);
        }
        text
    }
}

impl Calculation {
    /// Writes a number, with the context's rounding but not its precision. It raises no condition.
    pub fn format(&self, number: &Decimal, format: &Format, has_capitals: bool) -> Outcome<String> {
        self.allow(format.width)?;
        let kind = format.kind.unwrap_or(if has_capitals { 'G' } else { 'g' });
        let percent = if kind == '%' { "%" } else { "" };
        if !number.is_finite() {
            let name = number.with_sign(false).to_text(Notation::Scientific, has_capitals);
            return Ok(format.padded(format.sign(number.is_negative), &(name + percent)));
        }
        let number = Decimal { exponent: number.exponent + if kind == '%' { 2 } else { 0 }, ..number.clone() };
        let mut step = self.under(self.context);
        let number = match (kind.to_ascii_lowercase(), format.precision) {
            ('f' | '%', Some(places)) => step.rescaled(&number, -places)?,
            ('f' | '%', None) if number.is_zero() => Decimal::zero(number.is_negative, number.exponent.min(0)),
            ('e', Some(places)) => step.with_digits(&number, places + 1)?,
            ('g' | 'n', Some(digits)) if number.digits() > digits => step.with_digits(&number, digits.max(1))?,
            _ => number,
        };
        let natural = number.adjusted() + 1;
        let place = match (kind.to_ascii_lowercase(), format.precision) {
            ('f' | '%', _) => natural,
            ('e', Some(places)) if number.is_zero() => 1 - places,
            ('g' | 'n', _) if number.is_plain() => natural,
            _ => 1,
        };
        self.allow(place.abs())?;
        let mut plain = String::new();
        number.coefficient.with_digits(|digits| push_with_point(&mut plain, digits, place));
        let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));

        let mut tail = format.fraction(fraction);
        if place != natural || matches!(kind, 'e' | 'E') {
            push_exponent(&mut tail, natural - place, kind.is_ascii_uppercase());
        }
        tail.push_str(percent);
        let sign = format.sign(number.is_negative && !(format.drops_sign_of_zero && number.is_zero()));
        let width = if format.pads_with_zeros { format.width as usize } else { 0 };
        let whole = format.grouped(whole, width.saturating_sub(sign.len() + tail.chars().count()));
        Ok(format.padded(sign, &(whole + &tail)))
    }

    /// Rounded or padded to so many significant digits. A zero stays as it is.
    fn with_digits(&mut self, number: &Decimal, digits: i64) -> Outcome {
        if number.is_zero() {
            return Ok(number.clone());
        }
        let rounded = self.rescaled(number, number.adjusted() + 1 - digits)?;
        // Rounding nines up adds a digit.
        self.rescaled(&rounded, rounded.adjusted() + 1 - digits)
    }
}
