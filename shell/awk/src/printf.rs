//! awk's `printf`, and the text of numbers.

use bstr::ByteSlice;
use heimdall_shell_common::chars::Chars;
use heimdall_shell_common::format::{Directive, Spec};

use super::value::Value;

/// What turning values into text depends on.
#[derive(Clone, Copy)]
pub(super) struct Formatter<'a> {
    /// `CONVFMT` or `OFMT`.
    pub number_format: &'a [u8],
    pub chars: Chars,
}

impl Formatter<'_> {
    pub fn value(self, value: &Value, out: &mut Vec<u8>) {
        match value.as_bytes() {
            Some(text) => out.extend_from_slice(text),
            None => self.number(value.number(), out),
        }
    }

    fn number(self, number: f64, out: &mut Vec<u8>) {
        if number as i64 as f64 == number && number.abs() < 1e18 {
            out.extend_from_slice(itoa::Buffer::new().format(number as i64).as_bytes());
        } else if number.fract() == 0.0 {
            out.extend_from_slice(format!("{number:.0}").as_bytes());
        } else if !number.is_finite() {
            out.extend_from_slice(special_number(number));
        } else {
            // A `%s` in the format must not come back here for ever.
            let plain = Self { number_format: b"%.6g", ..self };
            if plain.printf(self.number_format, &[Value::Number(number)], out).is_err() {
                plain.number(number, out);
            }
        }
    }

    pub fn printf(self, format: &[u8], arguments: &[Value], out: &mut Vec<u8>) -> Result<(), String> {
        let missing = || format!("not enough arguments to satisfy format string\n\t`{}'", format.as_bstr());
        let mut unused = arguments.iter();
        let mut rest = format;
        while let Some(percent) = rest.find_byte(b'%') {
            out.extend_from_slice(&rest[..percent]);
            let (position, text) = split_position(&rest[percent + 1..]);
            let directive = Directive::parse(text).map_err(|error| error.to_string())?;
            let mut spec = directive.spec;
            let mut next_integer = || unused.next().map(|value| value.number() as i64).ok_or_else(missing);
            if directive.width_from_argument {
                spec.set_width(next_integer()?).map_err(|error| error.to_string())?;
            }
            if directive.precision_from_argument {
                spec.set_precision(next_integer()?).map_err(|error| error.to_string())?;
            }
            match directive.conversion {
                Some(b'%') => out.push(b'%'),
                Some(conversion) if b"cdiouxXeEfFgGaAs".contains(&conversion) => {
                    let argument = position.map_or_else(|| unused.next(), |index| arguments.get(index));
                    self.convert(spec, conversion, argument.ok_or_else(missing)?, out);
                }
                _ => out.extend([b"%", &text[..directive.len]].concat()),
            }
            rest = &text[directive.len..];
        }
        out.extend_from_slice(rest);
        Ok(())
    }

    fn convert(self, spec: Spec, conversion: u8, value: &Value, out: &mut Vec<u8>) {
        let mut spelled = Vec::new();
        let text = match (conversion, value.as_bytes()) {
            (b's', Some(text)) => text,
            (b's', None) => {
                self.value(value, &mut spelled);
                &spelled
            }
            (b'c', text) => {
                match value.numeric().map(|code| code as i64 as u32) {
                    Some(code) => self.chars.encode(code, &mut spelled),
                    None => spelled.extend(self.chars.split(text.unwrap_or_default()).next().unwrap_or(b"\0")),
                }
                return spec.pad(out, &spelled, 1);
            }
            _ => return convert_number(spec, conversion, value.number(), out),
        };
        let text = spec.precision.map_or(text, |most| &text[..self.chars.offset(text, most)]);
        spec.pad(out, text, if spec.width == 0 { 0 } else { self.chars.count(text) });
    }
}

/// Splits off the `2$` of `%2$s`, as an index.
fn split_position(text: &[u8]) -> (Option<usize>, &[u8]) {
    let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let index = rest.strip_prefix(b"$").and_then(|_| digits.to_str().ok()?.parse::<usize>().ok()?.checked_sub(1));
    (index, if index.is_some() { &rest[1..] } else { text })
}

fn convert_number(spec: Spec, conversion: u8, number: f64, out: &mut Vec<u8>) {
    const SIGNED_END: f64 = i64::MAX as f64;
    match conversion {
        _ if !number.is_finite() => spec.pad(out, special_number(number), 4),
        b'd' | b'i' if number.abs() < SIGNED_END => spec.signed(out, number as i64),
        b'd' | b'i' => Spec { precision: Some(0), ..spec }.float(out, number, b'f'),
        b'o' | b'u' | b'x' | b'X' if !(-SIGNED_END..2.0 * SIGNED_END).contains(&number) => {
            spec.float(out, number, b'g')
        }
        b'o' | b'u' | b'x' | b'X' => {
            spec.unsigned(out, if number < 0.0 { number as i64 as u64 } else { number as u64 }, conversion);
        }
        _ => spec.float(out, number, conversion),
    }
}

fn special_number(number: f64) -> &'static [u8] {
    match (number.is_nan(), number.is_sign_negative()) {
        (true, true) => b"-nan",
        (true, false) => b"+nan",
        (false, true) => b"-inf",
        (false, false) => b"+inf",
    }
}
