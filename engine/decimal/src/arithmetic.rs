//! Adding, multiplying and dividing.

use std::cmp::Ordering;

use crate::{Calculation, Coefficient, Conditions, Decimal, Outcome, Rounding};

/// Up to this many zeros, it is quicker to append them than to see whether fewer would do.
const FEW_ZEROS: i64 = 100;

/// The whole quotient of two sizes, and the rest and the divisor at one exponent.
struct Division {
    quotient: Coefficient,
    rest: Coefficient,
    /// It is left out where it is far more than the rest.
    divisor: Option<Coefficient>,
    exponent: i64,
}

impl Calculation {
    /// `+a`
    pub fn plus(&mut self, a: &Decimal) -> Outcome {
        self.signed(a, a.is_negative)
    }

    /// `-a`
    pub fn minus(&mut self, a: &Decimal) -> Outcome {
        self.signed(a, !a.is_negative)
    }

    /// `abs(a)`
    pub fn abs(&mut self, a: &Decimal) -> Outcome {
        self.signed(a, false)
    }

    fn signed(&mut self, a: &Decimal, is_negative: bool) -> Outcome {
        if let Some(nan) = self.propagated([a]) {
            return Ok(nan);
        }
        self.finish(a.with_sign(is_negative && (!a.is_zero() || self.context.rounding == Rounding::Floor)))
    }

    /// `a + b`
    pub fn add(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        self.sum(a, b, b.is_negative)
    }

    /// `a - b`
    pub fn subtract(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        self.sum(a, b, !b.is_negative)
    }

    fn sum(&mut self, a: &Decimal, b: &Decimal, b_is_negative: bool) -> Outcome {
        if !a.is_finite() || !b.is_finite() {
            return match self.propagated([a, b]) {
                Some(nan) => Ok(nan),
                None if a.is_finite() => Ok(Decimal::infinity(b_is_negative)),
                None if b.is_finite() || a.is_negative == b_is_negative => Ok(a.clone()),
                None => self.invalid(),
            };
        }
        let (left, right, exponent) = match a.exponent - b.exponent {
            gap if gap > FEW_ZEROS => self.aligned(a, &self.stand_in(b, a))?,
            gap if gap < -FEW_ZEROS => self.aligned(&self.stand_in(a, b), b)?,
            _ => self.aligned(a, b)?,
        };
        let (is_negative, coefficient) = if a.is_negative == b_is_negative {
            (a.is_negative, &left + &right)
        } else {
            match left.cmp(&right) {
                Ordering::Greater => (a.is_negative, &left - &right),
                Ordering::Less => (b_is_negative, &right - &left),
                Ordering::Equal => (self.context.rounding == Rounding::Floor, Coefficient::ZERO),
            }
        };
        self.finish(Decimal::finite(is_negative, coefficient, exponent))
    }

    /// A term that lies wholly below the digits of the sum can only tip its rounding, and a nearer one tips it alike.
    fn stand_in(&self, small: &Decimal, large: &Decimal) -> Decimal {
        let exponent = large.exponent + (large.digits() - self.context.precision - 2).min(-1);
        if large.is_zero() || small.adjusted() >= exponent {
            return small.clone();
        }
        Decimal::finite(small.is_negative, u128::from(!small.is_zero()).into(), exponent)
    }

    /// `a * b`
    pub fn multiply(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        let product = self.exact_product(a, b)?;
        self.finish(product)
    }

    #[inline]
    fn exact_product(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        let is_negative = a.is_negative != b.is_negative;
        if a.is_finite() && b.is_finite() {
            return Ok(Decimal::finite(is_negative, &a.coefficient * &b.coefficient, a.exponent + b.exponent));
        }
        match self.propagated([a, b]) {
            Some(nan) => Ok(nan),
            None if a.is_zero() || b.is_zero() => self.invalid(),
            None => Ok(Decimal::infinity(is_negative)),
        }
    }

    /// `a * b + c`, rounded once.
    pub fn fused_multiply_add(&mut self, a: &Decimal, b: &Decimal, c: &Decimal) -> Outcome {
        let mut step = self.under(self.context);
        let product = step.exact_product(a, b)?;
        self.conditions |= step.conditions;
        if step.conditions.meets(Conditions::INVALID) { Ok(product) } else { self.add(&product, c) }
    }

    fn divide_by_zero(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        if a.is_zero() {
            return self.fail(Conditions::DIVISION_UNDEFINED);
        }
        self.conditions |= Conditions::DIVISION_BY_ZERO;
        Ok(Decimal::infinity(a.is_negative != b.is_negative))
    }

    /// `a / b`
    pub fn divide(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        let is_negative = a.is_negative != b.is_negative;
        if !a.is_finite() || !b.is_finite() {
            return match self.propagated([a, b]) {
                Some(nan) => Ok(nan),
                None if b.is_finite() => Ok(Decimal::infinity(is_negative)),
                None if a.is_infinite() => self.invalid(),
                None => {
                    self.conditions |= Conditions::CLAMPED;
                    Ok(Decimal::zero(is_negative, self.context.tiny_exponent()))
                }
            };
        }
        if b.is_zero() {
            return self.divide_by_zero(a, b);
        }
        let ideal_exponent = a.exponent - b.exponent;
        if a.is_zero() {
            return self.finish(Decimal::zero(is_negative, ideal_exponent));
        }
        // With this many zeros the quotient has more digits than the precision.
        let enough = (b.digits() - a.digits() + self.context.precision + 1).max(0);
        // A quotient that ends needs no more zeros than the divisor has bits, however great the precision.
        let mut zeros = if enough > FEW_ZEROS { enough.min(b.digits() * 4) } else { enough };
        loop {
            let (quotient, rest) = self.shifted(&a.coefficient, zeros)?.divide(&b.coefficient);
            if rest.is_zero() {
                let (quotient, dropped) = quotient.without_zeros(zeros);
                return self.finish(Decimal::finite(is_negative, quotient, ideal_exponent - zeros + dropped));
            }
            if zeros == enough {
                return self.finish_beyond(&Decimal::finite(is_negative, quotient, ideal_exponent - zeros));
            }
            zeros = enough;
        }
    }

    /// Both are finite, and `b` is not zero. There is none if the quotient is longer than the precision.
    fn divide_sizes(&self, a: &Decimal, b: &Decimal) -> Outcome<Option<Division>> {
        let gap = a.adjusted() - b.adjusted();
        if a.is_zero() || gap < -1 {
            let exponent = a.exponent.min(b.exponent);
            let rest = a.coefficient.shifted(a.exponent - exponent);
            return Ok(Some(Division { quotient: Coefficient::ZERO, rest, divisor: None, exponent }));
        }
        if gap > self.context.precision {
            return Ok(None);
        }
        let (dividend, divisor, exponent) = self.aligned(a, b)?;
        let (quotient, rest) = dividend.divide(&divisor);
        let fits = quotient.digits() <= self.context.precision;
        Ok(fits.then_some(Division { quotient, rest, divisor: Some(divisor), exponent }))
    }

    /// `a // b`, which goes towards zero.
    pub fn divide_whole(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        let is_negative = a.is_negative != b.is_negative;
        if a.is_finite() && b.is_infinite() {
            return Ok(Decimal::zero(is_negative, 0));
        }
        if !a.is_finite() || !b.is_finite() || b.is_zero() {
            return self.divide(a, b);
        }
        match self.divide_sizes(a, b)? {
            Some(division) => self.finish(Decimal::finite(is_negative, division.quotient, 0)),
            None => self.fail(Conditions::DIVISION_IMPOSSIBLE),
        }
    }

    /// `a % b`, which has the sign of `a`.
    pub fn remainder(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        self.rest(a, b, false)
    }

    /// `a - b * n`, where `n` is the whole number nearest to `a / b`, or the even one of two.
    pub fn remainder_near(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        self.rest(a, b, true)
    }

    fn rest(&mut self, a: &Decimal, b: &Decimal, takes_nearest: bool) -> Outcome {
        if let Some(nan) = self.propagated([a, b]) {
            return Ok(nan);
        }
        if a.is_zero() && b.is_zero() {
            return self.fail(Conditions::DIVISION_UNDEFINED);
        }
        if a.is_infinite() || b.is_zero() {
            return self.invalid();
        }
        if b.is_infinite() {
            return self.finish(a.clone());
        }
        let Some(Division { quotient, rest, divisor, exponent }) = self.divide_sizes(a, b)? else {
            return self.fail(Conditions::DIVISION_IMPOSSIBLE);
        };
        let excess = divisor.filter(|_| takes_nearest).map(|divisor| &divisor - &rest);
        match excess.filter(|excess| *excess < rest || (*excess == rest && quotient.is_odd())) {
            Some(_) if (&quotient + &Coefficient::ONE).digits() > self.context.precision => {
                self.fail(Conditions::DIVISION_IMPOSSIBLE)
            }
            Some(excess) => self.finish(Decimal::finite(!a.is_negative, excess, exponent)),
            None => self.finish(Decimal::finite(a.is_negative, rest, exponent)),
        }
    }

    /// `divmod(a, b)`
    pub fn divide_with_remainder(&mut self, a: &Decimal, b: &Decimal) -> Outcome<(Decimal, Decimal)> {
        if !a.is_finite() || !b.is_finite() || b.is_zero() {
            return Ok((self.divide_whole(a, b)?, self.remainder(a, b)?));
        }
        let Some(Division { quotient, rest, exponent, .. }) = self.divide_sizes(a, b)? else {
            return Ok((self.fail(Conditions::DIVISION_IMPOSSIBLE)?, Decimal::NAN));
        };
        let quotient = self.finish(Decimal::finite(a.is_negative != b.is_negative, quotient, 0))?;
        Ok((quotient, self.finish(Decimal::finite(a.is_negative, rest, exponent))?))
    }
}
