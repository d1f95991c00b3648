//! The operations that set or read an exponent.

use crate::number::FAR_EXPONENT;
use crate::{Calculation, Conditions, Decimal, Outcome};

impl Calculation {
    /// `a`, with the exponent of `b`.
    pub fn quantize(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        if a.is_finite() && b.is_finite() {
            return self.quantize_to(a, b.exponent);
        }
        match self.propagated([a, b]) {
            Some(nan) => Ok(nan),
            None if a.kind == b.kind => Ok(a.clone()),
            None => self.invalid(),
        }
    }

    /// `a`, with this exponent.
    pub fn quantize_to(&mut self, a: &Decimal, exponent: i64) -> Outcome {
        let context = self.context;
        if let Some(nan) = self.propagated([a]) {
            return Ok(nan);
        }
        if a.is_infinite() || exponent > context.max_exponent || exponent < context.tiny_exponent() {
            return self.invalid();
        }
        if a.is_zero() {
            return self.finish(Decimal::zero(a.is_negative, exponent));
        }
        if a.adjusted() - exponent >= context.precision {
            return self.invalid();
        }
        let mut step = self.under(context);
        let result = step.rescaled(a, exponent)?;
        if result.digits() > context.precision || result.adjusted() > context.max_exponent {
            return self.invalid();
        }
        self.conditions |= step.conditions;
        self.finish(result)
    }

    /// A finite number at another exponent, whatever the precision.
    #[inline]
    pub(crate) fn rescaled(&mut self, a: &Decimal, exponent: i64) -> Outcome {
        if exponent <= a.exponent {
            return Ok(Decimal::finite(a.is_negative, self.shifted(&a.coefficient, a.exponent - exponent)?, exponent));
        }
        let mut result = a.clone();
        self.round_to(&mut result, exponent);
        Ok(result)
    }

    /// The nearest whole number in the direction of the rounding. It notes whether that changed anything.
    pub fn to_integral_exact(&mut self, a: &Decimal) -> Outcome {
        match self.propagated([a]) {
            Some(nan) => Ok(nan),
            None if a.exponent >= 0 => Ok(a.clone()),
            None if a.is_zero() => Ok(Decimal::zero(a.is_negative, 0)),
            None => self.rescaled(a, 0),
        }
    }

    /// The same, without the note.
    pub fn to_integral(&mut self, a: &Decimal) -> Outcome {
        self.propagated([a]).map_or_else(|| self.under(self.context).to_integral_exact(a), Ok)
    }

    /// Rounded, and without the zeros at its end.
    pub fn normalize(&mut self, a: &Decimal) -> Outcome {
        if let Some(nan) = self.propagated([a]) {
            return Ok(nan);
        }
        let number = self.finish(a.clone())?;
        if number.coefficient.is_zero() {
            return Ok(Decimal { exponent: 0, ..number });
        }
        let (coefficient, dropped) = number.coefficient.without_zeros(self.context.exponent_limit() - number.exponent);
        Ok(Decimal::finite(number.is_negative, coefficient, number.exponent + dropped))
    }

    /// The power of ten of the first digit.
    pub fn logb(&mut self, a: &Decimal) -> Outcome {
        match self.propagated([a]) {
            Some(nan) => Ok(nan),
            None if a.is_infinite() => Ok(Decimal::infinity(false)),
            None if a.is_zero() => self.divide(&Decimal::from(-1), &a.with_sign(false)),
            None => self.finish(a.adjusted().into()),
        }
    }

    /// `a * 10**b`
    pub fn scaleb(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        if let Some(nan) = self.propagated([a, b]) {
            return Ok(nan);
        }
        let Some(places) = b.as_count(2 * (self.context.max_exponent + self.context.precision)) else {
            return self.fail(Conditions::INVALID_OPERATION);
        };
        if a.is_infinite() {
            return Ok(a.clone());
        }
        self.finish(Decimal { exponent: (a.exponent + places).clamp(-FAR_EXPONENT, FAR_EXPONENT), ..a.clone() })
    }
}
