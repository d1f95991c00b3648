//! The value, and what can be asked of it without rounding.

use crate::{Coefficient, Context};

/// An exponent beyond the range of every context. The sum of two such still fits an `i64`.
pub(crate) const FAR_EXPONENT: i64 = 4_000_000_000_000_000_000;

/// What sort of value a decimal is.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Kind {
    /// A number.
    Finite,
    /// Its coefficient is zero.
    Infinite,
    /// Not a number, and invalid as an operand. Its coefficient is a payload.
    SignalingNan,
    /// Not a number. Its coefficient is a payload.
    QuietNan,
}

/// A sign, a coefficient and a power of ten; or an infinity or a NaN, whose exponent is zero.
///
/// `==` compares those parts, so `1.0` differs from `1`. [`Self::compare`] goes by value.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Decimal {
    pub(crate) coefficient: Coefficient,
    pub(crate) exponent: i64,
    pub(crate) is_negative: bool,
    pub(crate) kind: Kind,
}

impl Decimal {
    /// The plain quiet NaN.
    pub const NAN: Self =
        Self { coefficient: Coefficient::ZERO, exponent: 0, is_negative: false, kind: Kind::QuietNan };

    /// Its exponent may be out of range, so it must pass [`Self::is_in_range`] or go through
    /// [`Calculation::adopt`](crate::Calculation::adopt) before any other operation.
    pub fn from_parts(kind: Kind, is_negative: bool, coefficient: Coefficient, exponent: i64) -> Self {
        let exponent = if kind == Kind::Finite { exponent.clamp(-FAR_EXPONENT, FAR_EXPONENT) } else { 0 };
        let coefficient = if kind == Kind::Infinite { Coefficient::ZERO } else { coefficient };
        Self { coefficient, exponent, is_negative, kind }
    }

    #[inline]
    pub(crate) fn finite(is_negative: bool, coefficient: Coefficient, exponent: i64) -> Self {
        Self { coefficient, exponent, is_negative, kind: Kind::Finite }
    }

    pub(crate) fn zero(is_negative: bool, exponent: i64) -> Self {
        Self::finite(is_negative, Coefficient::ZERO, exponent)
    }

    pub(crate) fn power_of_ten(is_negative: bool, exponent: i64) -> Self {
        Self::finite(is_negative, Coefficient::ONE, exponent)
    }

    pub(crate) fn infinity(is_negative: bool) -> Self {
        Self { is_negative, kind: Kind::Infinite, ..Self::NAN }
    }

    /// Its digits.
    #[inline]
    pub fn coefficient(&self) -> &Coefficient {
        &self.coefficient
    }

    /// The power of ten of its last digit.
    #[inline]
    pub fn exponent(&self) -> i64 {
        self.exponent
    }

    /// What sort of value it is.
    #[inline]
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether it has a minus sign, as a zero or a NaN may too.
    #[inline]
    pub fn is_negative(&self) -> bool {
        self.is_negative
    }

    /// Whether it is neither infinite nor a NaN.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.kind == Kind::Finite
    }

    /// Whether it is an infinity.
    #[inline]
    pub fn is_infinite(&self) -> bool {
        self.kind == Kind::Infinite
    }

    /// Whether it is a NaN of either kind.
    #[inline]
    pub fn is_nan(&self) -> bool {
        self.kind >= Kind::SignalingNan
    }

    /// Whether it is a zero, of any sign and exponent.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.is_finite() && self.coefficient.is_zero()
    }

    /// How many digits its coefficient has.
    #[inline]
    pub fn digits(&self) -> i64 {
        self.coefficient.digits()
    }

    /// The power of ten of its first digit, or zero if it is not finite.
    #[inline]
    pub fn adjusted(&self) -> i64 {
        if self.is_finite() { self.exponent + self.digits() - 1 } else { 0 }
    }

    /// Whether some context has room for its exponent.
    #[inline]
    pub fn is_in_range(&self) -> bool {
        self.exponent >= Context::WIDEST.tiny_exponent() && self.adjusted() <= Context::MAX_EXPONENT
    }

    /// With this sign.
    #[inline]
    #[must_use]
    pub fn with_sign(&self, is_negative: bool) -> Self {
        Self { is_negative, ..self.clone() }
    }

    /// Whether it is finite, not zero, and large enough to have the context's full precision.
    pub fn is_normal(&self, context: &Context) -> bool {
        self.is_finite() && !self.is_zero() && self.adjusted() >= context.min_exponent
    }

    /// Whether it is finite, not zero, and not normal.
    pub fn is_subnormal(&self, context: &Context) -> bool {
        self.is_finite() && !self.is_zero() && !self.is_normal(context)
    }

    /// The specification's name for its class, such as `-Subnormal`.
    pub fn class(&self, context: &Context) -> &'static str {
        let names = match self.kind {
            Kind::QuietNan => ["NaN"; 2],
            Kind::SignalingNan => ["sNaN"; 2],
            Kind::Infinite => ["+Infinity", "-Infinity"],
            Kind::Finite if self.is_zero() => ["+Zero", "-Zero"],
            Kind::Finite if self.is_normal(context) => ["+Normal", "-Normal"],
            Kind::Finite => ["+Subnormal", "-Subnormal"],
        };
        names[usize::from(self.is_negative)]
    }

    /// Whether both have one exponent, or both are infinite, or both are NaNs.
    pub fn has_same_quantum(&self, other: &Self) -> bool {
        (self.is_nan() && other.is_nan()) || (self.kind, self.exponent) == (other.kind, other.exponent)
    }

    /// The same value with no digit after the point, if it is a whole number.
    pub(crate) fn as_whole(&self) -> Option<Self> {
        if !self.is_finite() {
            return None;
        }
        if self.exponent >= 0 {
            return Some(self.clone());
        }
        let (whole, fraction) = self.coefficient.truncated(-self.exponent);
        fraction.is_none().then(|| Self::finite(self.is_negative, whole, 0))
    }

    /// Its value, if it is written as an integer of at most this size.
    pub(crate) fn as_count(&self, most: i64) -> Option<i64> {
        let size =
            self.coefficient.small().filter(|&size| self.is_finite() && self.exponent == 0 && size <= most as u128)?;
        Some(if self.is_negative { -(size as i64) } else { size as i64 })
    }
}
