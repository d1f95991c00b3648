//! Operations on one array.

use num_complex::Complex64;
use parking_lot::Mutex;

use super::{Faults, all_finite, math, operations, vectorised};
use crate::guard::{self, Pace};
use crate::layout::RUN;
use crate::{Array, DType, Element, Error, Kind, Result, parallel};

operations!(Unary:
    Negative "negative", Positive "positive", Absolute "absolute", Sign "sign", Square "square",
    Reciprocal "reciprocal", Conjugate "conjugate", Invert "invert", Floor "floor", Ceil "ceil", Trunc "trunc",
    Rint "rint", Fabs "fabs", Sqrt "sqrt", Cbrt "cbrt", Exp "exp", Exp2 "exp2", Expm1 "expm1",
    Log "log", Log2 "log2", Log10 "log10", Log1p "log1p", Sin "sin", Cos "cos", Tan "tan",
    Arcsin "arcsin", Arccos "arccos", Arctan "arctan", Sinh "sinh", Cosh "cosh", Tanh "tanh",
    Arcsinh "arcsinh", Arccosh "arccosh", Arctanh "arctanh", Degrees "degrees", Radians "radians",
    IsNan "isnan", IsInf "isinf", IsFinite "isfinite", Signbit "signbit", LogicalNot "logical_not",
);

use Unary::*;

type Loop<T, U = T> = fn(&[T], &mut Vec<U>);

macro_rules! each {
    ($operation:expr) => {
        |values, out| out.extend(values.iter().copied().map($operation))
    };
}

/// As [`each`], for the operations that newer processors have an instruction for.
macro_rules! each_vectorised {
    ($operation:expr) => {
        |values, out| {
            let start = out.len();
            out.extend_from_slice(values);
            vectorised!(out[start..].iter_mut().for_each(|value| *value = $operation(*value)));
        }
    };
}

fn map<T: Element, U: Element>(array: &Array, kernel: &(dyn Fn(&[T], &mut Vec<U>) + Sync)) -> Result<Array> {
    let dense = array.dense::<T>()?;
    let values: &[T] = &dense.read();
    if values.len() > parallel::FEW_ELEMENTS {
        let results = parallel::fill_in_runs(values.len(), &|rows, out| kernel(&values[rows], out))?;
        return Ok(Array::from_vec(results, array.shape()));
    }
    let (mut results, mut pace) = (guard::reserve(array.size())?, Pace::default());
    for values in values.chunks(RUN) {
        kernel(values, &mut results);
        pace.step(RUN)?;
    }
    Ok(Array::from_vec(results, array.shape()))
}

fn run<T: Element, U: Element>(array: &Array, kernel: Loop<T, U>) -> Result<Array> {
    map(array, &kernel)
}

impl Unary {
    pub fn apply(self, array: &Array, faults: &mut Faults) -> Result<Array> {
        let dtype = array.dtype();
        match (self, dtype.rank().ok_or(Error::Unsupported)?) {
            (LogicalNot, _) | (Invert, 0) => run::<u8, u8>(array, each!(|x| x ^ 1)),
            (IsNan, 3) => run::<Complex64, u8>(array, each!(|z| u8::from(z.is_nan()))),
            (IsInf, 3) => run::<Complex64, u8>(array, each!(|z| u8::from(z.re.is_infinite() || z.im.is_infinite()))),
            (IsFinite, 3) => run::<Complex64, u8>(array, each!(|z| u8::from(z.is_finite()))),
            (IsNan, _) => run::<f64, u8>(array, each!(|x| u8::from(x.is_nan()))),
            (IsInf, _) => run::<f64, u8>(array, each!(|x| u8::from(x.is_infinite()))),
            (IsFinite, _) => run::<f64, u8>(array, each!(|x| u8::from(x.is_finite()))),
            (Signbit, _) => run::<f64, u8>(array, each!(|x| u8::from(x.is_sign_negative()))),
            (Negative, 0) => Err(Error::Type(
                "The numpy boolean negative, the `-` operator, is not supported, use the `~` operator or the logical_not function instead.".into(),
            )),
            (Positive, _) | (Conjugate, 0..=2) | (Floor | Ceil | Trunc, 0 | 1) => array.copy(),
            (Absolute, _) if matches!(dtype.kind(), Kind::Bool | Kind::Unsigned) => array.copy(),
            (Absolute, 3) => run::<Complex64, f64>(array, each!(Complex64::norm))?.cast(&dtype.real()),
            (_, 3) => run(array, self.for_complex().ok_or(Error::Unsupported)?)?.cast(dtype),
            (_, rank) => match self.for_integers() {
                Some(kernel) if rank < 2 => run(array, kernel)?.cast(if rank == 0 { &DType::I8 } else { dtype }),
                _ => self.audited(array, faults)?.cast(&dtype.promote(&DType::F16).ok_or(Error::Unsupported)?),
            },
        }
    }

    fn audited(self, array: &Array, faults: &mut Faults) -> Result<Array> {
        let kernel = self.for_floats().ok_or(Error::Unsupported)?;
        let has_pole = matches!(self, Reciprocal | Log | Log2 | Log10 | Log1p | Arctanh);
        let faults = Mutex::new(faults);
        map(array, &|values, out| {
            let start = out.len();
            kernel(values, out);
            if !all_finite(&out[start..]) {
                let mut faults = faults.lock();
                out[start..].iter().zip(values).for_each(|(&result, &x)| faults.note(result, [x, x], has_pole));
            }
        })
    }

    fn for_integers(self) -> Option<Loop<i64>> {
        Some(match self {
            Negative => each!(i64::wrapping_neg),
            Absolute => each!(i64::wrapping_abs),
            Sign => each!(i64::signum),
            Square => each!(|x| x.wrapping_mul(x)),
            Reciprocal => each!(|x| 1_i64.checked_div(x).unwrap_or(i64::MIN)),
            Invert => each!(|x| !x),
            _ => return None,
        })
    }

    fn for_floats(self) -> Option<Loop<f64>> {
        Some(match self {
            Negative => each!(|x| -x),
            Absolute | Fabs => each!(f64::abs),
            Sign => each!(|x| if x == 0.0 { 0.0 } else { x.signum() }),
            Square => each!(|x| x * x),
            Reciprocal => each!(f64::recip),
            Floor => each_vectorised!(f64::floor),
            Ceil => each_vectorised!(f64::ceil),
            Trunc => each_vectorised!(f64::trunc),
            Rint => each_vectorised!(f64::round_ties_even),
            Sqrt => each_vectorised!(f64::sqrt),
            Cbrt => each!(f64::cbrt),
            Exp => super::exponential::exp,
            Exp2 => each!(f64::exp2),
            Expm1 => each!(f64::exp_m1),
            Log => each!(f64::ln),
            Log2 => each!(f64::log2),
            Log10 => each!(f64::log10),
            Log1p => each!(f64::ln_1p),
            Sin => each!(f64::sin),
            Cos => each!(f64::cos),
            Tan => each!(f64::tan),
            Arcsin => each!(f64::asin),
            Arccos => each!(f64::acos),
            Arctan => each!(f64::atan),
            Sinh => each!(f64::sinh),
            Cosh => each!(f64::cosh),
            Tanh => each!(f64::tanh),
            Arcsinh => each!(f64::asinh),
            Arccosh => each!(f64::acosh),
            Arctanh => each!(f64::atanh),
            Degrees => each!(f64::to_degrees),
            Radians => each!(f64::to_radians),
            _ => return None,
        })
    }

    fn for_complex(self) -> Option<Loop<Complex64>> {
        Some(match self {
            Negative => each!(|z| -z),
            Sign => each!(|z| if z == Complex64::ZERO { z } else { z / z.norm() }),
            Square => each!(|z| z * z),
            Reciprocal => each!(|z| math::divide_complex(Complex64::ONE, z)),
            Conjugate => each!(|z| z.conj()),
            Rint => each!(|z| Complex64::new(z.re.round_ties_even(), z.im.round_ties_even())),
            Sqrt => each!(math::sqrt_complex),
            Exp => each!(Complex64::exp),
            Exp2 => each!(Complex64::exp2),
            Expm1 => each!(|z| z.exp() - 1.0),
            Log => each!(Complex64::ln),
            Log2 => each!(Complex64::log2),
            Log10 => each!(Complex64::log10),
            Log1p => each!(|z| (z + 1.0).ln()),
            Sin => each!(Complex64::sin),
            Cos => each!(Complex64::cos),
            Tan => each!(Complex64::tan),
            Arcsin => each!(Complex64::asin),
            Arccos => each!(Complex64::acos),
            Arctan => each!(Complex64::atan),
            Sinh => each!(Complex64::sinh),
            Cosh => each!(Complex64::cosh),
            Tanh => each!(Complex64::tanh),
            Arcsinh => each!(Complex64::asinh),
            Arccosh => each!(Complex64::acosh),
            Arctanh => each!(Complex64::atanh),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{floats, integers, values};

    #[test]
    fn the_root_of_a_negative_number_is_invalid() {
        let mut faults = Faults::default();
        let roots = values::<f64>(Unary::Sqrt.apply(&integers(&[4, -1]), &mut faults));
        assert!(roots[0] == 2.0 && roots[1].is_nan() && faults.invalid);
    }

    #[test]
    fn halves_round_to_even() {
        assert_eq!(
            values::<f64>(Unary::Rint.apply(&floats(&[0.5, 1.5, 2.5]), &mut Faults::default())),
            [0.0, 2.0, 2.0]
        );
    }
}
