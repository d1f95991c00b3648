//! What every operation shares: fitting an exact result to the context, NaNs, and the limit on length.

use crate::{Coefficient, Conditions, Context, Decimal, Kind, Rounding};

/// The operation needs a number of about this many digits, which is more than its [`Calculation`] allows.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct TooLong(pub i64);

/// The result of an operation.
pub type Outcome<T = Decimal> = Result<T, TooLong>;

/// Applies operations under one context.
#[derive(Debug)]
pub struct Calculation {
    /// How results are rounded.
    pub context: Context,
    /// What the operations have met so far.
    pub conditions: Conditions,
    max_digits: i64,
}

impl Calculation {
    /// No operation will make a number much longer than `max_digits`, or than its operands together.
    #[inline]
    pub fn new(context: Context, max_digits: i64) -> Self {
        Self { context, conditions: Conditions::NONE, max_digits }
    }

    /// One for a step on the way, with conditions of its own.
    pub(crate) fn under(&self, context: Context) -> Self {
        Self::new(context, self.max_digits)
    }

    #[inline]
    pub(crate) fn allow(&self, digits: i64) -> Outcome<()> {
        if digits > self.max_digits { Err(TooLong(digits)) } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn shifted(&self, coefficient: &Coefficient, zeros: i64) -> Outcome<Coefficient> {
        if !coefficient.is_zero() {
            self.allow(zeros)?;
        }
        Ok(coefficient.shifted(zeros))
    }

    /// Both coefficients at the lesser exponent, and that exponent.
    #[inline]
    pub(crate) fn aligned(&self, a: &Decimal, b: &Decimal) -> Outcome<(Coefficient, Coefficient, i64)> {
        let exponent = a.exponent.min(b.exponent);
        let shifted = |number: &Decimal| self.shifted(&number.coefficient, number.exponent - exponent);
        Ok((shifted(a)?, shifted(b)?, exponent))
    }

    /// Notes why there is no result.
    pub(crate) fn fail(&mut self, condition: Conditions) -> Outcome {
        self.conditions |= condition;
        Ok(Decimal::NAN)
    }

    pub(crate) fn invalid(&mut self) -> Outcome {
        self.fail(Conditions::INVALID_OPERATION)
    }

    /// The result, if an operand is a NaN: the first that signals, or else the first.
    #[inline]
    pub(crate) fn propagated<const N: usize>(&mut self, operands: [&Decimal; N]) -> Option<Decimal> {
        let mut nan = *operands.iter().find(|operand| operand.is_nan())?;
        if let Some(signaling) = operands.iter().find(|operand| operand.kind == Kind::SignalingNan) {
            self.conditions |= Conditions::INVALID_OPERATION;
            nan = signaling;
        }
        Some(Decimal { kind: Kind::QuietNan, ..self.with_short_payload(nan) })
    }

    fn payload_digits(&self) -> i64 {
        self.context.precision - i64::from(self.context.clamps)
    }

    fn with_short_payload(&self, nan: &Decimal) -> Decimal {
        Decimal { coefficient: nan.coefficient.split(self.payload_digits()).1, ..*nan }
    }

    /// The finite number that is farthest from zero.
    pub(crate) fn largest(&self, is_negative: bool) -> Outcome {
        let nines = &self.shifted(&Coefficient::ONE, self.context.precision)? - &Coefficient::ONE;
        Ok(Decimal::finite(is_negative, nines, self.context.top_exponent()))
    }

    fn overflow(&mut self, is_negative: bool) -> Outcome {
        self.conditions |= Conditions::OVERFLOW | Conditions::INEXACT | Conditions::ROUNDED;
        let stays_finite = match self.context.rounding {
            Rounding::Down | Rounding::ZeroFiveUp => true,
            Rounding::Ceiling => is_negative,
            Rounding::Floor => !is_negative,
            Rounding::Up | Rounding::HalfUp | Rounding::HalfDown | Rounding::HalfEven => false,
        };
        if stays_finite { self.largest(is_negative) } else { Ok(Decimal::infinity(is_negative)) }
    }

    /// Rounds a value to the context's precision and range.
    #[inline]
    pub fn finish(&mut self, number: Decimal) -> Outcome {
        let (context, digits) = (&self.context, number.digits());
        let is_in_range = number.exponent >= context.min_exponent && number.exponent + digits <= context.max_exponent;
        if number.is_finite() && digits <= context.precision && is_in_range && !context.clamps {
            return Ok(number);
        }
        self.fit(number, digits)
    }

    fn fit(&mut self, mut number: Decimal, digits: i64) -> Outcome {
        let context = self.context;
        if !number.is_finite() {
            return Ok(self.with_short_payload(&number));
        }
        if number.is_zero() {
            let exponent = number.exponent.clamp(context.tiny_exponent(), context.exponent_limit());
            if exponent != number.exponent {
                self.conditions |= Conditions::CLAMPED;
            }
            return Ok(Decimal { exponent, ..number });
        }
        let adjusted = number.exponent + digits - 1;
        if adjusted > context.max_exponent {
            return self.overflow(number.is_negative);
        }
        let is_subnormal = adjusted < context.min_exponent;
        if is_subnormal {
            self.conditions |= Conditions::SUBNORMAL;
        }
        let least_exponent = adjusted.max(context.min_exponent) - context.precision + 1;
        if number.exponent < least_exponent {
            let is_inexact = self.round_to(&mut number, least_exponent);
            if is_subnormal && is_inexact {
                self.conditions |= Conditions::UNDERFLOW;
            }
            if number.is_zero() {
                self.conditions |= Conditions::CLAMPED;
            }
            // Rounding nines up adds a digit.
            if number.digits() > context.precision {
                number.coefficient = number.coefficient.truncated(1).0;
                number.exponent += 1;
            }
            if number.exponent > context.top_exponent() {
                return self.overflow(number.is_negative);
            }
        }
        if number.exponent > context.exponent_limit() {
            self.conditions |= Conditions::CLAMPED;
            number.coefficient = self.shifted(&number.coefficient, number.exponent - context.exponent_limit())?;
            number.exponent = context.exponent_limit();
        }
        Ok(number)
    }

    /// Rounds to a greater exponent, and says whether that changed the value.
    #[inline]
    pub(crate) fn round_to(&mut self, number: &mut Decimal, exponent: i64) -> bool {
        let count = exponent - number.exponent;
        let (coefficient, is_inexact) = self.context.rounding.apply(&number.coefficient, count, number.is_negative);
        (number.coefficient, number.exponent) = (coefficient, exponent);
        self.conditions |= if is_inexact { Conditions::ROUNDED | Conditions::INEXACT } else { Conditions::ROUNDED };
        is_inexact
    }

    /// Finishes a value that lies a little beyond `number`, which has more digits than the precision.
    pub(crate) fn finish_beyond(&mut self, number: &Decimal) -> Outcome {
        let coefficient = &number.coefficient.shifted(1) + &Coefficient::ONE;
        self.finish(Decimal::finite(number.is_negative, coefficient, number.exponent - 1))
    }

    /// Takes a value from outside, and rounds it. A NaN whose payload is too long is a mistake of syntax.
    pub fn adopt(&mut self, number: &Decimal) -> Outcome {
        if number.is_nan() && !number.coefficient.is_zero() && number.digits() > self.payload_digits() {
            return self.fail(Conditions::CONVERSION_SYNTAX);
        }
        self.finish(number.clone())
    }
}
