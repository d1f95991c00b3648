//! The usual formats of strings, small integers and floats. The rest, and each error, is left to the general code.

use num_traits::ToPrimitive;

use super::{Builder, numbers, skip_characters};
use crate::builtins::{PyFloat, PyInt, PyStr, PyStrRef};
use crate::common::wtf8::Wtf8;
use crate::{PyObject, PyResult, VirtualMachine};

/// A format specification with no `#`, `z` or `_`, and whose fill is ASCII.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    pub fill: Option<u8>,
    pub align: Option<u8>,
    pub sign: Option<u8>,
    pub pads_with_zeros: bool,
    pub width: usize,
    pub has_commas: bool,
    pub precision: Option<usize>,
    pub kind: Option<u8>,
}

/// Takes the first byte, if it is one of these.
#[inline]
pub(super) fn take(bytes: &mut &[u8], wanted: &[u8]) -> Option<u8> {
    let first = bytes.first().copied().filter(|first| wanted.iter().any(|byte| byte == first))?;
    *bytes = &bytes[1..];
    Some(first)
}

/// Takes up to four digits.
#[inline]
pub(super) fn take_number(bytes: &mut &[u8]) -> Option<usize> {
    let (digits, rest) = bytes.split_at(bytes.iter().take(4).take_while(|byte| byte.is_ascii_digit()).count());
    *bytes = rest;
    digits.iter().map(|digit| usize::from(digit - b'0')).reduce(|number, digit| number * 10 + digit)
}

/// A value that a layout is known to suit.
pub(super) enum Value<'a> {
    Text(&'a PyStr),
    Shortest(f64),
    Rounded(f64),
    Digits { is_negative: bool, units: u64, radix: u64, places: usize },
}

impl Layout {
    pub fn parse(mut spec: &[u8]) -> Option<Self> {
        let mut layout = Self::default();
        if let [fill @ ..0x80, b'<' | b'>' | b'^', ..] = *spec {
            (layout.fill, spec) = (Some(fill), &spec[1..]);
        }
        let spec = &mut spec;
        layout.align = take(spec, b"<>^");
        layout.sign = take(spec, b"+- ");
        layout.pads_with_zeros = take(spec, b"0").is_some();
        layout.width = take_number(spec).unwrap_or(0);
        layout.has_commas = take(spec, b",").is_some();
        if take(spec, b".").is_some() {
            layout.precision = Some(take_number(spec)?);
        }
        layout.kind = take(spec, b"sdfeg%xXob");
        let has_plain_padding = !layout.pads_with_zeros || layout.align.is_none() && !layout.has_commas;
        (spec.is_empty() && has_plain_padding).then_some(layout)
    }

    #[inline]
    pub fn value<'a>(&self, object: &'a PyObject, vm: &VirtualMachine) -> Option<Value<'a>> {
        if let Some(text) = object.downcast_ref_if_exact::<PyStr>(vm) {
            let is_for_numbers = self.sign.is_some() || self.pads_with_zeros || self.has_commas;
            return (matches!(self.kind, None | Some(b's')) && !is_for_numbers).then_some(Value::Text(text));
        }
        if let Some(float) = object.downcast_ref_if_exact::<PyFloat>(vm) {
            return self.float(float.to_f64());
        }
        let number = object.downcast_ref_if_exact::<PyInt>(vm)?.as_bigint().to_i64()?;
        let radix = match self.kind {
            Some(b'f' | b'e' | b'g' | b'%') => return self.float(number as f64),
            _ if self.precision.is_some() => return None,
            None | Some(b'd') => 10,
            _ if self.has_commas => return None,
            Some(b'x' | b'X') => 16,
            Some(b'o') => 8,
            Some(b'b') => 2,
            _ => return None,
        };
        Some(Value::Digits { is_negative: number < 0, units: number.unsigned_abs(), radix, places: 0 })
    }

    fn float(&self, value: f64) -> Option<Value<'static>> {
        let magnitude = match self.kind {
            None if self.precision.is_none() && !self.has_commas && value.is_finite() => {
                return Some(Value::Shortest(value));
            }
            Some(b'e' | b'g') if !self.has_commas && value.is_finite() => return Some(Value::Rounded(value)),
            Some(b'f') => value.abs(),
            Some(b'%') => value.abs() * 100.0,
            _ => return None,
        };
        let places = self.precision.unwrap_or(6);
        let units = numbers::in_units(magnitude, places)?;
        Some(Value::Digits { is_negative: value.is_sign_negative(), units, radix: 10, places })
    }

    pub fn write(&self, value: &Value, output: &mut Builder) -> PyResult<()> {
        match *value {
            Value::Text(text) if self.width == 0 && self.precision.is_none() => output.push(text),
            Value::Text(text) => {
                let (length, end) = match self.precision {
                    Some(most) if most < text.char_len() => (most, skip_characters(text.as_bytes(), most)),
                    _ => (text.char_len(), text.byte_len()),
                };
                self.pad(None, &text.as_wtf8()[..end], length, b'<', output)
            }
            Value::Shortest(value) => {
                numbers::with_repr(value.abs(), |digits| self.write_number(value.is_sign_negative(), digits, output))
            }
            Value::Rounded(value) => {
                let write = if self.kind == Some(b'e') { numbers::scientific } else { numbers::general };
                self.write_number(value.is_sign_negative(), &write(value.abs(), self.precision.unwrap_or(6)), output)
            }
            Value::Digits { is_negative, units, radix, places } => {
                let mut buffer = [0; 72];
                self.write_number(is_negative, self.digits(units, radix, places, &mut buffer), output)
            }
        }
    }

    fn digits<'a>(&self, mut units: u64, radix: u64, places: usize, buffer: &'a mut [u8]) -> &'a str {
        let symbols = if self.kind == Some(b'X') { b"0123456789ABCDEF" } else { b"0123456789abcdef" };
        let mut start = buffer.len();
        let mut prepend = |byte: u8| {
            start -= 1;
            buffer[start] = byte;
        };
        if self.kind == Some(b'%') {
            prepend(b'%');
        }
        let mut written = 0;
        while units > 0 || written <= places {
            if written == places && places > 0 {
                prepend(b'.');
            } else if self.has_commas && written > places && (written - places).is_multiple_of(3) {
                prepend(b',');
            }
            // Division by a constant is the quicker.
            let rest = if radix == 10 { units / 10 } else { units >> radix.trailing_zeros() };
            prepend(symbols[(units - rest * radix) as usize]);
            (units, written) = (rest, written + 1);
        }
        str::from_utf8(&buffer[start..]).expect("digits are ASCII")
    }

    fn write_number(&self, is_negative: bool, digits: &str, output: &mut Builder) -> PyResult<()> {
        let sign = if is_negative { Some(b'-') } else { self.sign.filter(|&sign| sign != b'-') };
        self.pad(sign, digits.as_ref(), digits.len(), b'>', output)
    }

    fn pad(&self, sign: Option<u8>, body: &Wtf8, length: usize, usual_align: u8, output: &mut Builder) -> PyResult<()> {
        let spare = self.width.saturating_sub(length + usize::from(sign.is_some()));
        let (before, zeros) = match self.align.unwrap_or(usual_align) {
            _ if self.pads_with_zeros => (0, spare),
            b'<' => (0, 0),
            b'^' => (spare / 2, 0),
            _ => (spare, 0),
        };
        let fill = self.fill.unwrap_or(b' ');
        output.repeat(fill, before)?;
        sign.map_or(Ok(()), |sign| output.push_character(sign))?;
        output.repeat(b'0', zeros)?;
        output.push(body)?;
        output.repeat(fill, spare - before - zeros)
    }
}

/// `format(object, spec)`, if it is one of the usual.
#[inline]
pub(crate) fn format(object: &PyObject, spec: &PyStr, vm: &VirtualMachine) -> Option<PyResult<PyStrRef>> {
    if spec.is_empty() {
        let float = object.downcast_ref_if_exact::<PyFloat>(vm)?;
        return Some(Ok(numbers::with_repr(float.to_f64(), |text| super::copy(text.as_ref(), vm))));
    }
    let layout = Layout::parse(spec.as_bytes())?;
    let value = layout.value(object, vm)?;
    let write = |mut output| layout.write(&value, &mut output).map(|()| output.finish());
    Some(Builder::with_capacity(layout.width, vm).and_then(write))
}
