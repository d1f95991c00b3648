//! Element-wise operations. Each picks one kernel for the whole array, which then runs over slices.
//!
//! Kernels exist for the widest type of each kind, and for `f32` arithmetic. Other types go through those.

mod binary;
mod exponential;
mod math;
mod unary;

pub use binary::Binary;
pub(crate) use math::{maximum, minimum};
pub use unary::Unary;

use crate::copy::transfer;
use crate::layout::{self, Run, broadcast_shapes, row_major, stretch, walk};
use crate::{Array, Element, Error, Result, guard, parallel};

/// Declares operations, each with NumPy's name for it.
macro_rules! operations {
    ($type:ident: $($variant:ident $name:literal),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $type { $($variant),* }

        impl $type {
            pub fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }
    };
}
use operations;

/// Compiles a loop once for each set of vector instructions, and runs the best that this machine has.
macro_rules! vectorised {
    ($work:expr) => {
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || $work,
        )
    };
}
use vectorised;

/// The floating-point exceptions that an operation met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Faults {
    pub divide: bool,
    pub overflow: bool,
    pub invalid: bool,
}

impl Faults {
    /// Tells the exception from a result and its inputs. `at_pole` says that an infinity would be exact.
    fn note(&mut self, result: f64, inputs: [f64; 2], at_pole: bool) {
        self.invalid |= result.is_nan() && !inputs.iter().any(|input| input.is_nan());
        if result.is_infinite() && inputs.iter().all(|input| input.is_finite()) {
            *(if at_pole { &mut self.divide } else { &mut self.overflow }) = true;
        }
    }
}

/// Zero times a number is zero unless that is infinite or NaN. Summing in lanes lets this vectorise.
fn all_finite<T: num_traits::Float>(values: &[T]) -> bool {
    let (blocks, rest) = values.as_chunks::<16>();
    let add = |lanes: [T; 16], block: &[T; 16]| std::array::from_fn(|n| lanes[n] + block[n] * T::zero());
    let lanes = vectorised!(blocks.iter().fold([T::zero(); 16], add));
    lanes.iter().chain(rest).all(|value| value.is_finite())
}

/// Appends a result for each pair. A side with one value is repeated.
type Kernel<'a, T, U> = &'a (dyn Fn(&[T], &[T], &mut Vec<U>) + Sync);

fn zip<T: Element, U: Element>(left: &Array, right: &Array, kernel: Kernel<T, U>) -> Result<Array> {
    let shape = broadcast_shapes(&[left.shape(), right.shape()])?;
    let size = layout::count(&shape)?;
    let strides =
        [left, right].map(|side| stretch(side.shape(), &row_major(side.shape(), 1), &shape).unwrap_or_default());
    let (left, right) = (left.dense::<T>()?, right.dense::<T>()?);
    let (left, right) = (left.read(), right.read());
    let sides: [&[T]; 2] = [&left, &right];
    // Most operations on two arrays are so cheap that they gain only once the arrays have outgrown the cache.
    if size > 4 * parallel::FEW_ELEMENTS && sides.iter().all(|side| side.len() == size || side.len() == 1) {
        let results = parallel::fill_in_runs(size, &|rows, out| {
            let [left, right] = sides.map(|side| if side.len() == 1 { side } else { &side[rows.clone()] });
            kernel(left, right, out);
        })?;
        return Ok(Array::from_vec(results, &shape));
    }
    let mut results = guard::reserve(size)?;
    walk(&shape, [&strides[0], &strides[1]], [0, 0], &mut |run| {
        let part =
            |n: usize| &sides[n][run.starts[n].cast_unsigned()..][..if run.steps[n] == 0 { 1 } else { run.length }];
        kernel(part(0), part(1), &mut results);
    })?;
    Ok(Array::from_vec(results, &shape))
}

/// Takes from `yes` where `condition` holds, and elsewhere from `no`, which has the same type.
pub fn choose(condition: &Array, yes: &Array, no: &Array) -> Result<Array> {
    let shape = broadcast_shapes(&[condition.shape(), yes.shape(), no.shape()])?;
    if no.dtype.is_number() && no.dtype.size() == size_of::<u64>() && yes.dtype == no.dtype {
        return choose_words([condition, yes, no], &shape);
    }
    let result = Array::zeros(no.dtype.clone(), &shape)?;
    result.assign(no)?;
    let yes = result.prepare(yes, &shape)?.ok_or(Error::Unsupported)?;
    let steps = stretch(condition.shape(), &row_major(condition.shape(), 1), &shape).unwrap_or_default();
    // A copy, because `transfer` takes locks of its own.
    let flags = condition.dense::<u8>()?.read().to_vec();
    transfer(&result, &yes, &mut |mover| {
        walk(&shape, [&result.strides, &yes.strides, &steps], [0, yes.offset, 0], &mut |run| {
            let at = |side: usize, n: isize| run.starts[side] + n * run.steps[side];
            for n in (0..run.length.cast_signed()).filter(|&n| flags[at(2, n).cast_unsigned()] != 0) {
                mover(Run { starts: [at(0, n), at(1, n)], steps: [0; 2], length: 1 });
            }
        })
    })?;
    Ok(result)
}

/// The usual case of [`choose`], with no branch to mispredict.
fn choose_words(sides: [&Array; 3], shape: &[usize]) -> Result<Array> {
    let mut words = guard::reserve(shape.iter().product())?;
    let strides = sides.map(|side| stretch(side.shape(), &row_major(side.shape(), 1), shape).unwrap_or_default());
    let (flags, yes, no) = (sides[0].dense::<u8>()?, sides[1].packed::<u64>()?, sides[2].packed::<u64>()?);
    let (flags, yes, no) = (flags.read(), yes.read(), no.read());
    walk(shape, [&strides[0], &strides[1], &strides[2]], [0; 3], &mut |run| {
        words.extend((0..run.length.cast_signed()).map(|n| {
            let at = |side: usize| (run.starts[side] + n * run.steps[side]).cast_unsigned();
            std::hint::select_unpredictable(flags[at(0)] != 0, yes[at(1)], no[at(2)])
        }));
    })?;
    Ok(Array { dtype: sides[2].dtype.clone(), ..Array::from_vec(words, shape) })
}
