//! `%f`, `%e`, `%g` and `%a`, for any type that can give its decimal digits.

use super::Spec;

/// No `f64` has more decimals than this, and Rust's formatter refuses a huge precision.
const F64_DECIMALS: usize = 1100;

/// A floating-point number, as the conversions see it. Digits are those of its magnitude.
pub trait Float {
    fn is_negative(&self) -> bool;
    /// `inf` or `nan`, if it is one.
    fn special(&self) -> Option<&'static str>;
    /// Rounded to so many decimals, as `12.50`.
    fn fixed(&self, decimals: usize) -> String;
    /// Rounded to one digit and so many decimals, as `1.25`, with the power of ten.
    fn scientific(&self, decimals: usize) -> (String, i32);
    /// A leading hexadecimal digit and fifteen after the point, with the power of two.
    fn hexadecimal(&self) -> (u64, i32);
}

impl Float for f64 {
    fn is_negative(&self) -> bool {
        self.is_sign_negative()
    }

    fn special(&self) -> Option<&'static str> {
        (!self.is_finite()).then_some(if self.is_nan() { "nan" } else { "inf" })
    }

    fn fixed(&self, decimals: usize) -> String {
        let exact = decimals.min(F64_DECIMALS);
        format!("{:.exact$}", self.abs()) + &"0".repeat(decimals - exact)
    }

    fn scientific(&self, decimals: usize) -> (String, i32) {
        let exact = decimals.min(F64_DECIMALS);
        let text = format!("{:.exact$e}", self.abs());
        let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        (digits.to_owned() + &"0".repeat(decimals - exact), exponent.parse().unwrap_or(0))
    }

    fn hexadecimal(&self) -> (u64, i32) {
        let fraction = (self.to_bits() & ((1 << 52) - 1)) << 8;
        match (self.to_bits() >> 52) as i32 & 0x7ff {
            0 if fraction == 0 => (0, 0),
            0 => (fraction, -1022),
            biased => (1 << 60 | fraction, biased - 1023),
        }
    }
}

impl Spec {
    /// `%f`, `%e`, `%g`, `%a` and their capitals, for an `f64` or a [`super::LongDouble`].
    pub fn float(&self, out: &mut Vec<u8>, value: impl Float, conversion: u8) {
        let mut prefix = self.sign(value.is_negative()).to_owned();
        let precision = self.precision.unwrap_or(6);
        let mut digits = match (value.special(), conversion.to_ascii_lowercase()) {
            (Some(name), _) => name.to_owned(),
            (_, b'e') => {
                let (digits, exponent) = value.scientific(precision);
                format!("{}e{exponent:+03}", self.with_point(digits))
            }
            (_, b'g') => self.general(&value, precision.max(1)),
            (_, b'a') => {
                prefix.push_str("0x");
                self.hexadecimal(&value)
            }
            _ => self.with_point(value.fixed(precision)),
        };
        if conversion.is_ascii_uppercase() {
            prefix.make_ascii_uppercase();
            digits.make_ascii_uppercase();
        }
        let zeros = if value.special().is_some() { 0 } else { self.zero_padding(prefix.len() + digits.len()) };
        self.number(out, &prefix, zeros, &digits);
    }

    fn with_point(&self, mut digits: String) -> String {
        if self.alternate && !digits.contains('.') {
            digits.push('.');
        }
        digits
    }

    fn general(&self, value: &impl Float, significant: usize) -> String {
        let tidy = |digits: String| if self.alternate { self.with_point(digits) } else { without_zeros(digits) };
        let (digits, exponent) = value.scientific(significant - 1);
        match (significant - 1).checked_add_signed(-exponent as isize) {
            Some(decimals) if exponent >= -4 => tidy(value.fixed(decimals)),
            _ => format!("{}e{exponent:+03}", tidy(digits)),
        }
    }

    fn hexadecimal(&self, value: &impl Float) -> String {
        let (bits, exponent) = value.hexadecimal();
        let kept = self.precision.unwrap_or(15).min(15);
        let dropped = 4 * (15 - kept);
        let bits = u128::from(bits);
        let half_to_even = if dropped == 0 { 0 } else { (1 << (dropped - 1)) - 1 + (bits >> dropped & 1) };
        let mut digits = format!("{:01$x}", (bits + half_to_even) >> dropped, kept + 1);
        if kept > 0 {
            digits.insert(digits.len() - kept, '.');
        }
        let digits = match self.precision {
            Some(precision) => digits + &"0".repeat(precision - kept),
            None => without_zeros(digits),
        };
        format!("{}p{exponent:+}", self.with_point(digits))
    }
}

fn without_zeros(mut digits: String) -> String {
    if digits.contains('.') {
        digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
    }
    digits
}
