//! The operations on a coefficient as a row of as many digits as the precision.

use crate::{Calculation, Coefficient, Decimal, Outcome};

/// Its digits from the last to the first, if it is written with only zeros and ones.
fn bits(number: &Decimal) -> Option<Vec<bool>> {
    if !number.is_finite() || number.is_negative || number.exponent != 0 {
        return None;
    }
    number.coefficient.with_digits(|digits| digits.bytes().rev().map(|it| (it <= b'1').then_some(it == b'1')).collect())
}

impl Calculation {
    fn logical(&mut self, a: &Decimal, b: &Decimal, operation: fn(bool, bool) -> bool) -> Outcome {
        let (Some(a), Some(b)) = (bits(a), bits(b)) else { return self.invalid() };
        let length = if operation(false, false) { i64::MAX } else { a.len().max(b.len()) as i64 };
        let length = length.min(self.context.precision);
        self.allow(length)?;
        let at = |bits: &[bool], place| bits.get(place) == Some(&true);
        let digit = |place| b'0' + u8::from(operation(at(&a, place), at(&b, place)));
        let digits: Vec<u8> = (0..length as usize).rev().map(digit).collect();
        Ok(Decimal::finite(false, Coefficient::from_digits(&digits), 0))
    }

    /// Digit by digit, of two numbers that have only zeros and ones.
    pub fn and(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        self.logical(a, b, |a, b| a && b)
    }

    /// Digit by digit, of two numbers that have only zeros and ones.
    pub fn or(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        self.logical(a, b, |a, b| a || b)
    }

    /// Digit by digit, of two numbers that have only zeros and ones.
    pub fn xor(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        self.logical(a, b, |a, b| a != b)
    }

    /// Digit by digit, of a number that has only zeros and ones.
    pub fn invert(&mut self, a: &Decimal) -> Outcome {
        self.logical(a, a, |a, _| !a)
    }

    /// Moves the digits of `a` left by `b` places. Zeros come in.
    pub fn shift(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        self.moved(a, b, false)
    }

    /// Moves the digits of `a` left by `b` places. What leaves at one end comes in at the other.
    pub fn rotate(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        self.moved(a, b, true)
    }

    fn moved(&mut self, a: &Decimal, b: &Decimal, wraps: bool) -> Outcome {
        if let Some(nan) = self.propagated([a, b]) {
            return Ok(nan);
        }
        let precision = self.context.precision;
        let Some(places) = b.as_count(precision) else { return self.invalid() };
        // A move to the right is one to the left by the other places, of which a shift keeps the other part.
        let leftwards = if places < 0 { precision + places } else { places };
        let (high, low) = a.coefficient.split(precision).1.split(precision - leftwards);
        let coefficient = match (wraps, places < 0) {
            (true, _) => &self.shifted(&low, leftwards)? + &high,
            (false, true) => high,
            (false, false) => self.shifted(&low, leftwards)?,
        };
        Ok(Decimal { coefficient, ..*a })
    }
}
