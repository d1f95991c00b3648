//! Operations on two arrays.

use std::cmp::Ordering;

use num_complex::Complex64;
use num_traits::Float;
use parking_lot::Mutex;

use super::{Faults, all_finite, math, operations, vectorised, zip};
use crate::layout::broadcast_shapes;
use crate::{Array, DType, Element, Error, Kind, Result, guard};

operations!(Binary:
    Add "add", Subtract "subtract", Multiply "multiply", Divide "divide", FloorDivide "floor_divide",
    Remainder "remainder", Fmod "fmod", Power "power",
    Maximum "maximum", Minimum "minimum", Fmax "fmax", Fmin "fmin",
    And "bitwise_and", Or "bitwise_or", Xor "bitwise_xor", LeftShift "left_shift", RightShift "right_shift",
    Gcd "gcd", Lcm "lcm",
    Arctan2 "arctan2", Hypot "hypot", Copysign "copysign", LogAddExp "logaddexp",
    Equal "equal", NotEqual "not_equal", Less "less", LessEqual "less_equal", Greater "greater",
    GreaterEqual "greater_equal", LogicalAnd "logical_and", LogicalOr "logical_or", LogicalXor "logical_xor",
);

use Binary::*;

type Loop<T, U = T> = fn(&[T], &[T], &mut Vec<U>);

#[inline(always)]
fn pairs<T: Copy, U>(left: &[T], right: &[T], out: &mut Vec<U>, operation: impl Fn(T, T) -> U) {
    match (left, right) {
        (_, &[y]) => out.extend(left.iter().map(|&x| operation(x, y))),
        (&[x], _) => out.extend(right.iter().map(|&y| operation(x, y))),
        _ => out.extend(left.iter().zip(right).map(|(&x, &y)| operation(x, y))),
    }
}

macro_rules! each {
    ($operation:expr) => {
        |left, right, out| pairs(left, right, out, $operation)
    };
}

/// As [`each`], for the commonest operations, which repay a copy for each set of vector instructions.
macro_rules! each_vectorised {
    ($operation:expr) => {
        |left, right, out| vectorised!(pairs(left, right, out, $operation))
    };
}

fn run<T: Element, U: Element>(left: &Array, right: &Array, kernel: Option<Loop<T, U>>) -> Result<Array> {
    zip(left, right, &kernel.ok_or(Error::Unsupported)?)
}

impl Binary {
    pub fn is_comparison(self) -> bool {
        matches!(self, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
    }

    /// The type that both operands take, given the one that holds them both.
    fn operand_type(self, common: DType) -> Result<DType> {
        Ok(match (self, common.rank()) {
            (LogicalAnd | LogicalOr | LogicalXor, _) => DType::Bool,
            (Subtract, Some(0)) => {
                return Err(Error::Type(
                    "numpy boolean subtract, the `-` operator, is not supported, use the bitwise_xor, the `^` operator, or the logical_xor function instead.".into(),
                ));
            }
            (Divide, Some(0 | 1)) => DType::F64,
            (Arctan2 | Hypot | Copysign | LogAddExp, Some(0 | 1)) => common.promote(&DType::F16).unwrap_or(common),
            (FloorDivide | Remainder | Fmod | Power | LeftShift | RightShift, Some(0)) => DType::I8,
            _ => common,
        })
    }

    pub fn apply(self, left: &Array, right: &Array, faults: &mut Faults) -> Result<Array> {
        let dtype = self.operand_type(left.dtype.promote(&right.dtype).ok_or(Error::Unsupported)?)?;
        if self.is_comparison() {
            return self.compare(left, right, &dtype);
        }
        if dtype.is_integer() {
            self.check_integers(right, faults)?;
        }
        let result = match dtype.kind() {
            Kind::Bool => run(left, right, self.for_booleans()),
            Kind::Unsigned if dtype == DType::U64 => run(left, right, self.for_unsigned()),
            Kind::Signed | Kind::Unsigned => run(left, right, self.for_signed()),
            Kind::Float => match self.for_any_float::<f32>() {
                Some(kernel) if dtype == DType::F32 => self.audited(left, right, kernel, faults),
                _ => self.audited(left, right, self.for_floats().ok_or(Error::Unsupported)?, faults),
            },
            Kind::Complex => run(left, right, self.for_complex()),
            _ => Err(Error::Unsupported),
        };
        result?.cast(&dtype)
    }

    fn check_integers(self, right: &Array, faults: &mut Faults) -> Result<()> {
        match self {
            FloorDivide | Remainder | Fmod => faults.divide |= right.dense::<i64>()?.read().contains(&0),
            Power
                if right.dtype.kind() == Kind::Signed
                    && right.dense::<i64>()?.read().iter().any(|&power| power < 0) =>
            {
                return Error::value("Integers to negative integer powers are not allowed.");
            }
            _ => {}
        }
        Ok(())
    }

    fn audited<T: Element + Float + Into<f64>>(
        self,
        left: &Array,
        right: &Array,
        kernel: Loop<T>,
        faults: &mut Faults,
    ) -> Result<Array> {
        let faults = Mutex::new(faults);
        zip(left, right, &|left: &[T], right: &[T], out: &mut Vec<T>| {
            let start = out.len();
            kernel(left, right, out);
            if !all_finite(&out[start..]) {
                let mut faults = faults.lock();
                for ((&result, &x), &y) in out[start..].iter().zip(left.iter().cycle()).zip(right.iter().cycle()) {
                    faults.note(result.into(), [x.into(), y.into()], if self == Power { x } else { y }.is_zero());
                }
            }
        })
    }

    fn for_booleans(self) -> Option<Loop<u8>> {
        Some(match self {
            Add | Or | LogicalOr | Maximum | Fmax => each!(|x, y| x | y),
            Multiply | And | LogicalAnd | Minimum | Fmin => each!(|x, y| x & y),
            Xor | LogicalXor => each!(|x, y| x ^ y),
            _ => return None,
        })
    }

    fn for_signed(self) -> Option<Loop<i64>> {
        Some(match self {
            Add => each_vectorised!(i64::wrapping_add),
            Subtract => each_vectorised!(i64::wrapping_sub),
            Multiply => each_vectorised!(i64::wrapping_mul),
            FloorDivide => each!(|x, y| math::divmod_integers(x, y).0),
            Remainder => each!(|x, y| math::divmod_integers(x, y).1),
            Fmod => each!(|x: i64, y| x.checked_rem(y).unwrap_or(0)),
            Power => each!(|x: i64, y| math::wrapping_power(x.cast_unsigned(), y.cast_unsigned()).cast_signed()),
            Maximum | Fmax => each!(i64::max),
            Minimum | Fmin => each!(i64::min),
            And => each!(|x, y| x & y),
            Or => each!(|x, y| x | y),
            Xor => each!(|x, y| x ^ y),
            LeftShift => each!(|x, y| if (0..64).contains(&y) { x << y } else { 0 }),
            RightShift => each!(|x, y: i64| x >> y.cast_unsigned().min(63)),
            Gcd => each!(|x: i64, y| math::gcd(x.unsigned_abs(), y.unsigned_abs()).cast_signed()),
            Lcm => each!(|x: i64, y| math::lcm(x.unsigned_abs(), y.unsigned_abs()).cast_signed()),
            _ => return None,
        })
    }

    fn for_unsigned(self) -> Option<Loop<u64>> {
        Some(match self {
            Add => each!(u64::wrapping_add),
            Subtract => each!(u64::wrapping_sub),
            Multiply => each!(u64::wrapping_mul),
            FloorDivide => each!(|x: u64, y| x.checked_div(y).unwrap_or(0)),
            Remainder | Fmod => each!(|x: u64, y| x.checked_rem(y).unwrap_or(0)),
            Power => each!(math::wrapping_power),
            Maximum | Fmax => each!(u64::max),
            Minimum | Fmin => each!(u64::min),
            And => each!(|x, y| x & y),
            Or => each!(|x, y| x | y),
            Xor => each!(|x, y| x ^ y),
            LeftShift => each!(|x, y| if y < 64 { x << y } else { 0 }),
            RightShift => each!(|x, y| if y < 64 { x >> y } else { 0 }),
            Gcd => each!(math::gcd),
            Lcm => each!(math::lcm),
            _ => return None,
        })
    }

    fn for_any_float<T: Float>(self) -> Option<Loop<T>> {
        Some(match self {
            Add => each_vectorised!(|x, y| x + y),
            Subtract => each_vectorised!(|x, y| x - y),
            Multiply => each_vectorised!(|x, y| x * y),
            Divide => each_vectorised!(|x, y| x / y),
            Maximum => each!(math::maximum),
            Minimum => each!(math::minimum),
            _ => return None,
        })
    }

    fn for_floats(self) -> Option<Loop<f64>> {
        Some(match self {
            FloorDivide => each!(|x, y| math::divmod(x, y).0),
            Remainder => each!(|x, y| math::divmod(x, y).1),
            Fmod => each!(|x, y| x % y),
            Power => |left, right, out| match right {
                [2.0] => out.extend(left.iter().map(|x| x * x)),
                [0.5] => out.extend(left.iter().map(|x| x.sqrt())),
                _ => pairs(left, right, out, f64::powf),
            },
            Fmax => each!(f64::max),
            Fmin => each!(f64::min),
            Arctan2 => each!(f64::atan2),
            Hypot => each!(f64::hypot),
            Copysign => each!(f64::copysign),
            LogAddExp => each!(math::log_add_exp),
            _ => return self.for_any_float(),
        })
    }

    fn for_complex(self) -> Option<Loop<Complex64>> {
        Some(match self {
            Add => each!(|x, y| x + y),
            Subtract => each!(|x, y| x - y),
            Multiply => each!(|x, y| x * y),
            Divide => each!(math::divide_complex),
            Power => each!(math::power_complex),
            Maximum | Fmax => each!(|x: Complex64, y| if (x.re, x.im) >= (y.re, y.im) { x } else { y }),
            Minimum | Fmin => each!(|x: Complex64, y| if (x.re, x.im) <= (y.re, y.im) { x } else { y }),
            _ => return None,
        })
    }

    fn comparison<T: Copy + PartialOrd>(self) -> Option<Loop<T, u8>> {
        Some(match self {
            Equal => each!(|x, y| u8::from(x == y)),
            NotEqual => each!(|x, y| u8::from(x != y)),
            Less => each!(|x, y| u8::from(x < y)),
            LessEqual => each!(|x, y| u8::from(x <= y)),
            Greater => each!(|x, y| u8::from(x > y)),
            GreaterEqual => each!(|x, y| u8::from(x >= y)),
            _ => return None,
        })
    }

    /// Whether a comparison holds for two values in this order.
    pub fn holds(self, order: Option<Ordering>) -> bool {
        match order {
            Some(Ordering::Less) => matches!(self, Less | LessEqual | NotEqual),
            Some(Ordering::Equal) => matches!(self, Equal | LessEqual | GreaterEqual),
            Some(Ordering::Greater) => matches!(self, Greater | GreaterEqual | NotEqual),
            None => self == NotEqual,
        }
    }

    fn compare(self, left: &Array, right: &Array, dtype: &DType) -> Result<Array> {
        match dtype.kind() {
            Kind::Unsigned if *dtype == DType::U64 => run::<u64, u8>(left, right, self.comparison()),
            Kind::Bool | Kind::Signed | Kind::Unsigned => run::<i64, u8>(left, right, self.comparison()),
            Kind::Float if *dtype == DType::F32 => run::<f32, u8>(left, right, self.comparison()),
            Kind::Float => run::<f64, u8>(left, right, self.comparison()),
            Kind::Complex => zip(left, right, &|left, right, out| {
                pairs(left, right, out, |x: Complex64, y| {
                    u8::from(self.holds((x.re, x.im).partial_cmp(&(y.re, y.im))))
                });
            }),
            Kind::Str => self.compare_text::<u32>(left, right, dtype),
            Kind::Bytes => self.compare_text::<u8>(left, right, dtype),
            _ => Err(Error::Unsupported),
        }
    }

    fn compare_text<T: bytemuck::Pod + Ord>(self, left: &Array, right: &Array, dtype: &DType) -> Result<Array> {
        let shape = broadcast_shapes(&[left.shape(), right.shape()])?;
        let spread = |side: &Array| side.cast(dtype)?.broadcast_to(&shape).ok_or(Error::Unsupported)?.packed::<T>();
        let (left, right, width) = (spread(left)?, spread(right)?, dtype.size() / size_of::<T>());
        let (left, right) = (left.read(), right.read());
        let order = |n: usize| left[n * width..][..width].partial_cmp(&right[n * width..][..width]);
        Ok(Array::from_vec(
            guard::collect((0..shape.iter().product()).map(|n| u8::from(self.holds(order(n)))))?,
            &shape,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{floats, integers, table, values};

    #[test]
    fn integer_division_rounds_down() {
        let (left, right) = (integers(&[-7, 7]), integers(&[2, -2]));
        assert_eq!(values::<i64>(Binary::FloorDivide.apply(&left, &right, &mut Faults::default())), [-4, -4]);
        assert_eq!(values::<i64>(Binary::Remainder.apply(&left, &right, &mut Faults::default())), [1, -1]);
    }

    #[test]
    fn division_by_zero_is_noted() {
        let mut faults = Faults::default();
        assert_eq!(values::<f64>(Binary::Divide.apply(&floats(&[1.0]), &floats(&[0.0]), &mut faults)), [f64::INFINITY]);
        assert_eq!(faults, Faults { divide: true, ..Faults::default() });
    }

    #[test]
    fn a_comparison_broadcasts() {
        assert_eq!(
            values::<u8>(Binary::Less.apply(&table(), &floats(&[2.5]), &mut Faults::default())),
            [1, 1, 1, 0, 0, 0]
        );
    }
}
