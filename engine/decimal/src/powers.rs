//! Roots, powers, exponentials and logarithms.

use std::cmp::Ordering;

use heimdall_rustpython_checkpoint::checkpoint;
use malachite_bigint::{BigInt, BigUint};

use crate::number::FAR_EXPONENT;
use crate::{Calculation, Coefficient, Conditions, Context, Decimal, Outcome, Rounding, fixed_point};

/// A series takes about as long as a product of numbers this many times as long, so it counts as such for the limit.
const SERIES_WEIGHT: i64 = 40;
/// A power of e or of ten with more digits than this before its point is beyond every context.
const MAX_POWER_DIGITS: i64 = 20;
/// The digits beyond the precision to which a fractional power is found, as in CPython.
const POWER_GUARD: i64 = 23;

fn one() -> Decimal {
    Decimal::from(1)
}

impl Calculation {
    /// The specification rounds roots, exponentials and logarithms so, whatever the context says.
    fn with_nearest(&mut self, operation: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let mut step = self.under(Context { rounding: Rounding::HalfEven, ..self.context });
        let result = operation(&mut step);
        self.conditions |= step.conditions;
        result
    }

    /// The square root.
    pub fn sqrt(&mut self, a: &Decimal) -> Outcome {
        match self.propagated([a]) {
            Some(nan) => return Ok(nan),
            None if a.is_zero() => return self.finish(Decimal::zero(a.is_negative, a.exponent >> 1)),
            None if a.is_negative => return self.invalid(),
            None if a.is_infinite() => return Ok(a.clone()),
            None => {}
        }
        let root_of = |square: &Coefficient| -> Coefficient {
            square.small().map_or_else(|| square.big().sqrt().into(), |square| square.isqrt().into())
        };
        let (square, exponent) = (a.coefficient.shifted(a.exponent & 1), a.exponent >> 1);
        let root = root_of(&square);
        if &root * &root == square {
            return self.with_nearest(|step| step.finish(Decimal::finite(false, root, exponent)));
        }
        let more = (self.context.precision + 1 - root.digits()).max(0);
        let root = root_of(&self.shifted(&square, 2 * more)?);
        self.with_nearest(|step| step.finish_beyond(&Decimal::finite(false, root, exponent - more)))
    }

    /// Rounds an irrational value correctly. `approximate` gives it to so many bits, with a power of ten to scale it by.
    fn irrational(&mut self, approximate: impl Fn(u64) -> (BigInt, i64)) -> Outcome {
        let (precision, error) = (self.context.precision, Coefficient::from(2));
        let mut guard = 8;
        loop {
            self.allow((precision + guard).saturating_mul(SERIES_WEIGHT))?;
            let bits = fixed_point::bits_for(precision + guard);
            let (value, scale) = approximate(bits);
            let near = fixed_point::to_decimal(&value, bits, precision + guard, scale);
            let spare = near.digits() - precision - 1;
            if spare > 0 {
                let low = (&near.coefficient - &error).truncated(spare).0;
                if low == (&near.coefficient + &error).truncated(spare).0 {
                    let settled = Decimal::finite(near.is_negative, low, near.exponent + spare);
                    return self.with_nearest(|step| step.finish_beyond(&settled));
                }
            }
            guard *= 2;
        }
    }

    /// Finishes a value that is too large, or too small, for any context.
    fn out_of_range(&mut self, is_negative: bool, is_large: bool) -> Outcome {
        self.finish(Decimal::power_of_ten(is_negative, if is_large { FAR_EXPONENT } else { -FAR_EXPONENT }))
    }

    /// One, written with the full precision, for a result that is taken to differ from it unseen.
    fn nearly_one(&mut self) -> Outcome {
        let zeros = self.context.precision - 1;
        self.conditions |= Conditions::INEXACT | Conditions::ROUNDED;
        Ok(Decimal::finite(false, self.shifted(&Coefficient::ONE, zeros)?, -zeros))
    }

    /// `e ** a`
    pub fn exp(&mut self, a: &Decimal) -> Outcome {
        match self.propagated([a]) {
            Some(nan) => Ok(nan),
            None if a.is_infinite() => Ok(if a.is_negative { 0.into() } else { a.clone() }),
            None if a.is_zero() => Ok(one()),
            None if a.adjusted() >= MAX_POWER_DIGITS => {
                self.with_nearest(|step| step.out_of_range(false, !a.is_negative))
            }
            None if a.adjusted() < -self.context.precision - 2 => self.nearly_one(),
            None => self.irrational(|bits| fixed_point::exp(&fixed_point::times(&fixed_point::one(bits), a), bits)),
        }
    }

    fn logarithm(&mut self, a: &Decimal, of_number: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        match self.propagated([a]) {
            Some(nan) => Ok(nan),
            None if a.is_zero() => Ok(Decimal::infinity(true)),
            None if a.is_negative => self.invalid(),
            None if a.is_infinite() => Ok(a.clone()),
            None => of_number(self),
        }
    }

    /// The natural logarithm.
    pub fn ln(&mut self, a: &Decimal) -> Outcome {
        self.logarithm(a, |this| match a.compare_size(&one()) {
            Ordering::Equal => Ok(0.into()),
            _ => this.irrational(|bits| (fixed_point::ln(a, bits), 0)),
        })
    }

    /// The logarithm to the base ten.
    pub fn log10(&mut self, a: &Decimal) -> Outcome {
        self.logarithm(a, |this| match a.compare_size(&Decimal::power_of_ten(false, a.adjusted())) {
            Ordering::Equal => this.with_nearest(|step| step.finish(a.adjusted().into())),
            _ => this.irrational(|bits| (fixed_point::log10(a, bits), 0)),
        })
    }

    /// `a ** b`. It is found to some more digits than the precision and then rounded, as in CPython.
    pub fn power(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        if let Some(nan) = self.propagated([a, b]) {
            return Ok(nan);
        }
        let whole = b.as_whole();
        if (a.is_zero() && b.is_zero()) || (a.is_negative && !a.is_zero() && whole.is_none()) {
            return self.invalid();
        }
        if b.is_zero() {
            return Ok(one());
        }
        let is_negative = a.is_negative && whole.as_ref().is_some_and(|b| b.exponent == 0 && b.coefficient.is_odd());
        let size = a.compare_size(&one());
        if size.is_eq() {
            return match whole {
                Some(b) => self.power_of_one(a, &b, is_negative),
                None => self.nearly_one(),
            };
        }
        let is_large = size.is_gt() != b.is_negative;
        if a.coefficient.is_zero() || b.is_infinite() {
            return Ok(if is_large { Decimal::infinity(is_negative) } else { Decimal::zero(is_negative, 0) });
        }
        // The logarithm of `a` to the base ten is more than a tenth of its distance from 1, or else at least 1.
        let least_logarithm = match a.adjusted() {
            -1 | 0 => self.under(Context::WIDEST).subtract(&a.with_sign(false), &one())?.adjusted() - 1,
            _ => 0,
        };
        if b.adjusted() + least_logarithm >= MAX_POWER_DIGITS {
            return self.out_of_range(is_negative, is_large);
        }
        match whole {
            Some(b) => self.whole_power(a, &b, is_negative),
            None => self.fractional_power(a, b),
        }
    }

    /// `1.00 ** 3` is `1.000000`, as far as the precision goes.
    fn power_of_one(&mut self, a: &Decimal, b: &Decimal, is_negative: bool) -> Outcome {
        let count = match b.is_negative {
            true => 0,
            false if b.adjusted() >= MAX_POWER_DIGITS => u128::MAX,
            false => b.coefficient.shifted(b.exponent).small().unwrap_or(u128::MAX),
        };
        let wanted = count.saturating_mul(a.exponent.unsigned_abs().into());
        let zeros = wanted.min(self.context.precision as u128 - 1);
        if zeros < wanted {
            self.conditions |= Conditions::ROUNDED;
        }
        Ok(Decimal::finite(is_negative, self.shifted(&Coefficient::ONE, zeros as i64)?, -(zeros as i64)))
    }

    fn whole_power(&mut self, a: &Decimal, b: &Decimal, is_negative: bool) -> Outcome {
        let count = self.shifted(&b.coefficient, b.exponent)?;
        let precision = self.context.precision + count.digits() + 2 + i64::from(b.is_negative);
        let mut step = self.under(Context { precision, rounding: Rounding::HalfEven, clamps: false, ..self.context });
        let base = if b.is_negative { step.divide(&one(), a)? } else { a.clone() };
        let (count, mut result) = (count.big(), base.clone());
        for place in (0..count.bits() - 1).rev() {
            if result.coefficient.is_zero() {
                break;
            }
            checkpoint();
            self.allow(2 * result.digits())?;
            result = step.multiply(&result, &result)?;
            if count.bit(place) {
                result = step.multiply(&result, &base)?;
            }
        }
        if result.coefficient.is_zero() {
            return self.out_of_range(is_negative, result.is_infinite());
        }
        self.conditions |= step.conditions;
        self.finish(Decimal { is_negative, ..result })
    }

    fn fractional_power(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        let digits = a.digits().max(self.context.precision) + POWER_GUARD;
        let whole_digits = (b.adjusted() + 1).max(0);
        self.allow((digits + whole_digits).saturating_mul(SERIES_WEIGHT))?;
        let (bits, extra) = (fixed_point::bits_for(digits + 3), fixed_point::bits_for(whole_digits));
        let power = fixed_point::times(&fixed_point::ln(a, bits + extra), b) >> extra;
        let (value, scale) = fixed_point::exp(&power, bits);
        let mut near = fixed_point::to_decimal(&value, bits, digits + 3, scale);
        // This turns 1.999… back into the 2 that `4 ** 0.5` is, before a rounding towards zero could see it.
        let exponent = near.adjusted() - digits + 1;
        self.under(Context::WIDEST).round_to(&mut near, exponent);
        self.conditions |= Conditions::INEXACT | Conditions::ROUNDED;
        if near.adjusted() < self.context.min_exponent {
            self.conditions |= Conditions::UNDERFLOW;
        }
        self.finish(near)
    }

    /// `(a ** b) % c`, exactly, of whole numbers.
    pub fn power_modulo(&mut self, a: &Decimal, b: &Decimal, c: &Decimal) -> Outcome {
        if let Some(nan) = self.propagated([a, b, c]) {
            return Ok(nan);
        }
        let (Some(a), Some(b), Some(c)) = (a.as_whole(), b.as_whole(), c.as_whole()) else { return self.invalid() };
        let is_bad_power = if b.is_zero() { a.is_zero() } else { b.is_negative };
        if is_bad_power || c.is_zero() || c.adjusted() >= self.context.precision {
            return self.invalid();
        }
        let (count, modulus) = (self.shifted(&b.coefficient, b.exponent)?, self.shifted(&c.coefficient, c.exponent)?);
        self.allow(modulus.digits().max(count.digits()).saturating_mul(SERIES_WEIGHT))?;
        let modulus = modulus.big();
        let raised = |base: &BigUint, count: &BigUint| {
            let mut result = BigUint::from(1u8) % &*modulus;
            for place in (0..count.bits()).rev() {
                checkpoint();
                result = &result * &result % &*modulus;
                if count.bit(place) {
                    result = result * base % &*modulus;
                }
            }
            result
        };
        let base = &*a.coefficient.big() * raised(&10u8.into(), &a.exponent.unsigned_abs().into()) % &*modulus;
        Ok(Decimal::finite(a.is_negative && count.is_odd(), raised(&base, &count.big()).into(), 0))
    }
}
