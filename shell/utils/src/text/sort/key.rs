//! Sort keys: how `-k` is read, and how a key becomes bytes that compare in the wanted order.

use std::hash::BuildHasher;

use bstr::ByteSlice;
use heimdall_command::quote::curly;
use heimdall_command::{Failure, Outcome};
use heimdall_shell_common::arguments::{take_byte, take_number, take_while};
use heimdall_shell_common::characters::is_printable;
use heimdall_shell_common::strftime::MONTHS;
use md5::{Digest, Md5};

use crate::shared::size::UNITS;
use heimdall_shell_common::version::{push_integer_key, push_version_key};

/// The letters that say how a key compares.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Rules {
    skip_start_blanks: bool,
    skip_end_blanks: bool,
    dictionary: bool,
    fold_case: bool,
    printable_only: bool,
    pub reverse: bool,
    /// One of `gMhnRV`.
    order: Option<u8>,
}

impl Rules {
    /// Applies the letters at the start of `text`, which is moved past them.
    pub fn take(&mut self, text: &mut &[u8], for_start: bool, for_end: bool) -> Outcome<()> {
        for &letter in take_while(text, |letter| b"bdfirgMhnRV".contains(letter)) {
            match letter {
                b'b' => {
                    self.skip_start_blanks |= for_start;
                    self.skip_end_blanks |= for_end;
                }
                b'd' => self.dictionary = true,
                b'f' => self.fold_case = true,
                b'i' => self.printable_only = true,
                b'r' => self.reverse = true,
                _ => {
                    if let Some(other) = self.order.replace(letter).filter(|&other| other != letter) {
                        return Err(Failure::new(format!("options '-{}' are incompatible", [other, letter].as_bstr())));
                    }
                }
            }
        }
        match self.order {
            Some(order @ (b'g' | b'M' | b'h' | b'n')) if self.dictionary || self.printable_only => {
                let filter = if self.dictionary { b'd' } else { b'i' };
                Err(Failure::new(format!("options '-{}' are incompatible", [filter, order].as_bstr())))
            }
            _ => Ok(()),
        }
    }

    /// Whether a line is its own key.
    pub fn is_plain(self) -> bool {
        Self { reverse: false, ..self } == Self::default()
    }
}

/// A field and a character in it, counted from 0.
#[derive(Clone, Copy, Default)]
struct Position {
    field: usize,
    character: usize,
}

pub(super) struct Key {
    start: Position,
    /// Here character 0 is the end of the field.
    end: Option<Position>,
    rules: Rules,
}

impl Key {
    pub fn whole_line(rules: Rules) -> Self {
        Self { start: Position::default(), end: None, rules }
    }

    /// A key without letters of its own follows the `global` ones.
    pub fn parse(spec: &[u8], global: Rules) -> Outcome<Self> {
        let invalid = |problem| Failure::new(format!("{problem}: invalid field specification {}", curly(spec)));
        let position = |text: &mut &[u8], place: &str| {
            let number = |text: &mut &[u8], place: &str| {
                take_number(text).ok_or_else(|| {
                    Failure::new(format!("invalid number {place}: invalid count at start of {}", curly(text)))
                })
            };
            let field = number(text, place)?.checked_sub(1).ok_or_else(|| invalid("field number is zero"))?;
            Ok::<_, Failure>((field, take_byte(text, b'.').then(|| number(text, "after '.'")).transpose()?))
        };
        let (text, mut rules, mut end) = (&mut { spec }, Rules::default(), None);
        let (field, character) = position(text, "at field start")?;
        let character = character.unwrap_or(1).checked_sub(1).ok_or_else(|| invalid("character offset is zero"))?;
        rules.take(text, true, false)?;
        if take_byte(text, b',') {
            let (field, character) = position(text, "after ','")?;
            end = Some(Position { field, character: character.unwrap_or(0) });
            rules.take(text, false, true)?;
        }
        if !text.is_empty() {
            return Err(invalid("stray character in field spec"));
        }
        Ok(Self {
            start: Position { field, character },
            end,
            rules: if rules == Rules::default() { global } else { rules },
        })
    }

    fn locate<'a>(&self, line: &'a [u8], separator: Option<u8>) -> &'a [u8] {
        let advance = |mut rest: &'a [u8], skip_blanks: bool, characters: usize| {
            if skip_blanks {
                take_while(&mut rest, is_blank);
            }
            (line.len() - rest.len()).saturating_add(characters).min(line.len())
        };
        let first_field = skip_fields(line, self.start.field, separator);
        let start = advance(first_field, self.rules.skip_start_blanks, self.start.character);
        let end = self.end.map_or(line.len(), |end| {
            let last_field = match end.field.checked_sub(self.start.field) {
                Some(further) => skip_fields(first_field, further, separator),
                None => skip_fields(line, end.field, separator),
            };
            match end.character {
                0 => line.len() - skip_field(last_field, separator).len(),
                characters => advance(last_field, self.rules.skip_end_blanks, characters),
            }
        });
        line.get(start..end).unwrap_or_default()
    }
}

/// With `-z` a newline separates fields too.
fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n')
}

/// What follows the first field, starting with its separator.
#[inline]
fn skip_field(mut text: &[u8], separator: Option<u8>) -> &[u8] {
    if let Some(separator) = separator {
        take_while(&mut text, |&byte| byte != separator);
    } else {
        take_while(&mut text, is_blank);
        take_while(&mut text, |byte| !is_blank(byte));
    }
    text
}

#[inline]
fn skip_fields(mut text: &[u8], count: usize, separator: Option<u8>) -> &[u8] {
    for _ in 0..count.min(text.len()) {
        text = skip_field(text, separator).get(usize::from(separator.is_some())..).unwrap_or_default();
    }
    text
}

/// The hash that `-R` orders keys by.
pub(super) enum Shuffle {
    Fresh(foldhash::quality::FixedState),
    /// GNU's, for `--random-source`. Outside the C locale it hashes the NUL at the end of a key too.
    Salted {
        salt: [u8; 16],
        end: &'static [u8],
    },
}

/// Turns a line into one string of bytes, such that comparing those compares all the keys.
pub(super) struct Encoder {
    keys: Vec<Key>,
    separator: Option<u8>,
    shuffle: Shuffle,
    scratch: Vec<u8>,
}

impl Encoder {
    pub fn new(keys: Vec<Key>, separator: Option<u8>, shuffle: Shuffle) -> Self {
        Self { keys, separator, shuffle, scratch: Vec::new() }
    }

    pub fn encode(&mut self, line: &[u8], out: &mut Vec<u8>) {
        for key in &self.keys {
            let (mut text, rules, start) = (key.locate(line, self.separator), key.rules, out.len());
            if rules.dictionary || rules.printable_only || rules.fold_case {
                let counts = |byte: &&u8| match rules.dictionary {
                    true => byte.is_ascii_alphanumeric() || is_blank(byte),
                    false => !rules.printable_only || is_printable(byte),
                };
                self.scratch.clear();
                self.scratch.extend(text.iter().filter(counts));
                if rules.fold_case {
                    self.scratch.make_ascii_uppercase();
                }
                text = &self.scratch;
            }
            match rules.order {
                Some(b'n') => Decimal::parse(text).push_key(out),
                Some(b'h') => Decimal::parse(text).push_key_with_unit(out),
                Some(b'g') => push_float_key(out, text),
                Some(b'M') => out.push(month_number(text)),
                Some(b'V') => push_version_key(out, text),
                Some(_) => {
                    match &self.shuffle {
                        Shuffle::Fresh(state) => out.extend(state.hash_one(text).to_be_bytes()),
                        Shuffle::Salted { salt, end } => out.extend(Md5::digest([salt, text, end].concat())),
                    }
                    push_text_key(out, text);
                }
                None => push_text_key(out, text),
            }
            if rules.reverse {
                invert(&mut out[start..]);
            }
        }
    }
}

/// This reverses the order, because no key is the start of another.
fn invert(key: &mut [u8]) {
    key.iter_mut().for_each(|byte| *byte = !*byte);
}

/// A zero ends the key, so the two lowest bytes are escaped.
fn push_text_key(out: &mut Vec<u8>, mut text: &[u8]) {
    loop {
        out.extend_from_slice(take_while(&mut text, |&byte| byte > 1));
        let Some(low) = text.split_off_first() else { return out.push(0) };
        out.extend([1, low + 1]);
    }
}

fn month_number(text: &[u8]) -> u8 {
    let name = text.trim_ascii_start().get(..3).unwrap_or_default();
    MONTHS
        .iter()
        .zip(1..)
        .find(|(month, _)| month.as_bytes()[..3].eq_ignore_ascii_case(name))
        .map_or(0, |(_, number)| number)
}

/// What is no number comes first, then NaN, then the numbers.
fn push_float_key(out: &mut Vec<u8>, text: &[u8]) {
    let bits = match leading_float(text.trim_ascii_start()) {
        None => 0,
        Some(value) if value.is_nan() => 1,
        Some(value) if value < 0.0 => !value.to_bits(),
        Some(value) => value.to_bits() | 1 << 63,
    };
    out.extend(bits.to_be_bytes());
}

fn leading_float(text: &[u8]) -> Option<f64> {
    const LONGEST: usize = 400;
    let word = take_while(&mut { text }, |byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).to_str().ok()?;
    if let Some(value) = word.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok()) {
        return Some(value as f64);
    }
    (1..=word.len().min(LONGEST)).rev().find_map(|end| word[..end].parse().ok())
}

/// The number at the start of a key, of any length.
struct Decimal<'a> {
    /// -1, 0 or 1.
    sign: i8,
    whole: &'a [u8],
    fraction: &'a [u8],
    next: Option<u8>,
}

impl<'a> Decimal<'a> {
    #[inline]
    fn parse(mut text: &'a [u8]) -> Self {
        take_while(&mut text, is_blank);
        let negative = take_byte(&mut text, b'-');
        take_while(&mut text, |&digit| digit == b'0');
        let whole = take_while(&mut text, u8::is_ascii_digit);
        let mut fraction = if take_byte(&mut text, b'.') { take_while(&mut text, u8::is_ascii_digit) } else { &[] };
        while let [rest @ .., b'0'] = fraction {
            fraction = rest;
        }
        let sign = i8::from(!whole.is_empty() || !fraction.is_empty()) * if negative { -1 } else { 1 };
        Self { sign, whole, fraction, next: text.first().copied() }
    }

    #[inline]
    fn push_key(&self, out: &mut Vec<u8>) {
        out.push((self.sign + 1) as u8);
        let start = out.len();
        push_integer_key(out, self.whole);
        out.extend_from_slice(self.fraction);
        out.push(0);
        if self.sign < 0 {
            invert(&mut out[start..]);
        }
    }

    fn push_key_with_unit(&self, out: &mut Vec<u8>) {
        let unit = if self.next == Some(b'k') { Some(b'K') } else { self.next };
        let power = UNITS.iter().position(|&known| Some(known) == unit).map_or(0, |index| index as i8 + 1);
        out.push((UNITS.len() as i8 + self.sign * power) as u8);
        self.push_key(out);
    }
}
