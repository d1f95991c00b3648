//! Comparing, choosing, and stepping to a neighbour.

use std::cmp::Ordering;

use crate::{Calculation, Conditions, Context, Decimal, Kind, Outcome, Rounding};

impl Decimal {
    /// Compares values. A NaN has no place among them.
    #[inline]
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        if self.is_nan() || other.is_nan() {
            return None;
        }
        let sign = |number: &Self| if number.is_zero() { 0 } else { 1 - 2 * i8::from(number.is_negative) };
        Some(match (sign(self), sign(other)) {
            (1, 1) => self.compare_size(other),
            (-1, -1) => other.compare_size(self),
            (ours, theirs) => ours.cmp(&theirs),
        })
    }

    /// Compares absolute values. Neither is a NaN.
    pub(crate) fn compare_size(&self, other: &Self) -> Ordering {
        if self.coefficient.is_zero() || other.coefficient.is_zero() {
            let rank = |number: &Self| (number.kind, !number.coefficient.is_zero());
            return rank(self).cmp(&rank(other));
        }
        if self.exponent == other.exponent {
            return self.coefficient.cmp(&other.coefficient);
        }
        self.adjusted().cmp(&other.adjusted()).then_with(|| {
            let exponent = self.exponent.min(other.exponent);
            self.coefficient
                .shifted(self.exponent - exponent)
                .cmp(&other.coefficient.shifted(other.exponent - exponent))
        })
    }

    /// The specification's total order, which tells all representations apart.
    pub fn compare_total(&self, other: &Self) -> Ordering {
        other.is_negative.cmp(&self.is_negative).then_with(|| {
            let by_size = self.kind.cmp(&other.kind).then_with(|| match self.kind {
                Kind::Finite => self.compare_size(other).then(self.exponent.cmp(&other.exponent)),
                _ => self.coefficient.cmp(&other.coefficient),
            });
            if self.is_negative { by_size.reverse() } else { by_size }
        })
    }
}

impl Calculation {
    /// -1, 0 or 1, or a NaN.
    pub fn compare(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        Ok(self.propagated([a, b]).unwrap_or_else(|| a.compare(b).map_or(0, |order| order as i64).into()))
    }

    /// The same, but a quiet NaN is invalid too.
    pub fn compare_signal(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        if a.is_nan() || b.is_nan() {
            self.conditions |= Conditions::INVALID_OPERATION;
        }
        self.compare(a, b)
    }

    /// A quiet NaN loses to any number.
    fn choose(&mut self, a: &Decimal, b: &Decimal, wanted: Ordering, by_size: bool) -> Outcome {
        let chosen = if a.kind == Kind::QuietNan && !b.is_nan() {
            b
        } else if b.kind == Kind::QuietNan && !a.is_nan() {
            a
        } else if let Some(nan) = self.propagated([a, b]) {
            return Ok(nan);
        } else {
            let order = if by_size { a.compare_size(b) } else { Ordering::Equal };
            if order.then_with(|| a.compare_total(b)) == wanted { a } else { b }
        };
        self.finish(chosen.clone())
    }

    /// The greater.
    pub fn max(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        self.choose(a, b, Ordering::Greater, false)
    }

    /// The lesser.
    pub fn min(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        self.choose(a, b, Ordering::Less, false)
    }

    /// The one farther from zero.
    pub fn max_magnitude(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        self.choose(a, b, Ordering::Greater, true)
    }

    /// The one nearer to zero.
    pub fn min_magnitude(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        self.choose(a, b, Ordering::Less, true)
    }

    fn neighbour(&mut self, a: &Decimal, goes_down: bool) -> Outcome {
        if let Some(nan) = self.propagated([a]) {
            return Ok(nan);
        }
        if a.is_infinite() {
            return if a.is_negative == goes_down { Ok(a.clone()) } else { self.largest(a.is_negative) };
        }
        let rounding = if goes_down { Rounding::Floor } else { Rounding::Ceiling };
        let mut step = self.under(Context { rounding, ..self.context });
        let rounded = step.finish(a.clone())?;
        if step.conditions.meets(Conditions::INEXACT) {
            return Ok(rounded);
        }
        step.add(a, &Decimal::power_of_ten(goes_down, self.context.tiny_exponent() - 1))
    }

    /// The least number of the context that is greater.
    pub fn next_plus(&mut self, a: &Decimal) -> Outcome {
        self.neighbour(a, false)
    }

    /// The greatest number of the context that is less.
    pub fn next_minus(&mut self, a: &Decimal) -> Outcome {
        self.neighbour(a, true)
    }

    /// The neighbour of `a` on the side of `b`.
    pub fn next_toward(&mut self, a: &Decimal, b: &Decimal) -> Outcome {
        let result = match a.compare(b) {
            None => return self.compare(a, b),
            Some(Ordering::Equal) => return Ok(a.with_sign(b.is_negative)),
            Some(order) => self.neighbour(a, order.is_gt())?,
        };
        let inexact = Conditions::INEXACT | Conditions::ROUNDED;
        if result.is_infinite() {
            self.conditions |= Conditions::OVERFLOW | inexact;
        } else if result.adjusted() < self.context.min_exponent {
            self.conditions |= Conditions::UNDERFLOW | Conditions::SUBNORMAL | inexact;
            if result.is_zero() {
                self.conditions |= Conditions::CLAMPED;
            }
        }
        Ok(result)
    }
}
