//! How results are rounded, and what can befall them.

use std::cmp::Ordering;
use std::ops::{BitAnd, BitOr, BitOrAssign};

use crate::Coefficient;

/// Which way a result goes that lies between two numbers.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Rounding {
    /// Away from zero.
    Up,
    /// Towards zero.
    Down,
    /// Towards infinity.
    Ceiling,
    /// Towards negative infinity.
    Floor,
    /// To the nearest, and a tie away from zero.
    HalfUp,
    /// To the nearest, and a tie towards zero.
    HalfDown,
    /// To the nearest, and a tie to an even digit.
    HalfEven,
    /// Towards zero, unless that would end in 0 or 5.
    ZeroFiveUp,
}

impl Rounding {
    /// Each at its own number.
    pub const ALL: [Self; 8] = [
        Self::Up,
        Self::Down,
        Self::Ceiling,
        Self::Floor,
        Self::HalfUp,
        Self::HalfDown,
        Self::HalfEven,
        Self::ZeroFiveUp,
    ];

    /// Rounds the last `count` digits away, and says whether that changed the value.
    #[inline]
    pub(crate) fn apply(self, coefficient: &Coefficient, count: i64, is_negative: bool) -> (Coefficient, bool) {
        let (kept, rest) = coefficient.truncated(count);
        let Some(rest) = rest else { return (kept, false) };
        let goes_up = match self {
            Self::Up => true,
            Self::Down => false,
            Self::Ceiling => !is_negative,
            Self::Floor => is_negative,
            Self::HalfUp => rest.is_ge(),
            Self::HalfDown => rest.is_gt(),
            Self::HalfEven => rest.is_gt() || (rest == Ordering::Equal && kept.is_odd()),
            Self::ZeroFiveUp => kept.remainder(5) == 0,
        };
        (if goes_up { &kept + &Coefficient::ONE } else { kept }, true)
    }
}

/// The precision and the range of results.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Context {
    /// The most digits in a result: from 1 to [`Self::MAX_PRECISION`].
    pub precision: i64,
    /// How a longer one is shortened.
    pub rounding: Rounding,
    /// The least exponent, in scientific notation, of a number with full precision: from `-MAX_EXPONENT` to 0.
    pub min_exponent: i64,
    /// The greatest exponent in scientific notation: from 0 to [`Self::MAX_EXPONENT`].
    pub max_exponent: i64,
    /// Whether a large number is padded with zeros, so that its exponent is at most [`Self::top_exponent`].
    pub clamps: bool,
}

impl Context {
    /// The limit of `precision`.
    pub const MAX_PRECISION: i64 = 999_999_999_999_999_999;
    /// The limit of `max_exponent`.
    pub const MAX_EXPONENT: i64 = 999_999_999_999_999_999;
    /// Python's default.
    pub const DEFAULT: Self = Self {
        precision: 28,
        rounding: Rounding::HalfEven,
        min_exponent: -999_999,
        max_exponent: 999_999,
        clamps: false,
    };
    /// Every decimal fits this one.
    pub const WIDEST: Self = Self {
        precision: Self::MAX_PRECISION,
        min_exponent: -Self::MAX_EXPONENT,
        max_exponent: Self::MAX_EXPONENT,
        ..Self::DEFAULT
    };

    /// The exponent of the least number above zero.
    #[inline]
    pub const fn tiny_exponent(&self) -> i64 {
        self.min_exponent - self.precision + 1
    }

    /// The exponent of the greatest finite number.
    #[inline]
    pub const fn top_exponent(&self) -> i64 {
        self.max_exponent - self.precision + 1
    }

    /// The greatest exponent that a result may be stored with.
    #[inline]
    pub(crate) const fn exponent_limit(&self) -> i64 {
        if self.clamps { self.top_exponent() } else { self.max_exponent }
    }
}

/// A set of the specification's exceptional conditions.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Conditions(pub u16);

impl Conditions {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// An exponent was changed to fit the context.
    pub const CLAMPED: Self = Self(1);
    /// Text was no number.
    pub const CONVERSION_SYNTAX: Self = Self(1 << 1);
    /// A finite number other than zero was divided by zero.
    pub const DIVISION_BY_ZERO: Self = Self(1 << 2);
    /// A whole quotient has more digits than the precision.
    pub const DIVISION_IMPOSSIBLE: Self = Self(1 << 3);
    /// Zero was divided by zero.
    pub const DIVISION_UNDEFINED: Self = Self(1 << 4);
    /// Rounding changed the value.
    pub const INEXACT: Self = Self(1 << 5);
    /// The operation has no result for another reason.
    pub const INVALID_OPERATION: Self = Self(1 << 6);
    /// A binary float was mixed in. No operation here raises it: it is for callers.
    pub const FLOAT_OPERATION: Self = Self(1 << 7);
    /// The result is too large.
    pub const OVERFLOW: Self = Self(1 << 8);
    /// Digits were dropped, if only zeros.
    pub const ROUNDED: Self = Self(1 << 9);
    /// The result is too small to have full precision.
    pub const SUBNORMAL: Self = Self(1 << 10);
    /// The result is subnormal and inexact.
    pub const UNDERFLOW: Self = Self(1 << 11);
    /// All that give a NaN. They share one signal.
    pub const INVALID: Self = Self(
        Self::CONVERSION_SYNTAX.0
            | Self::DIVISION_IMPOSSIBLE.0
            | Self::DIVISION_UNDEFINED.0
            | Self::INVALID_OPERATION.0,
    );

    /// Whether they have a member in common.
    #[inline]
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Conditions {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Conditions {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOrAssign for Conditions {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
