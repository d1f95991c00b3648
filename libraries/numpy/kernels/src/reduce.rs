//! Reductions and running totals, which add in NumPy's order so that the last digits agree.

use std::array;
use std::cmp::Reverse;
use std::ops::Add;

use num_complex::Complex64;

use crate::guard::{self, Pace};
use crate::layout::Shape;
use crate::ufunc::{maximum, minimum};
use crate::{Array, Binary, DType, Element, Error, Kind, Result};

/// Halves the values down to blocks, each of which is summed in `LANES` interleaved parts.
fn pairwise<T: Copy + Default + Add<Output = T>, const LANES: usize>(values: &[T]) -> T {
    if values.len() > 16 * LANES {
        let (left, right) = values.split_at(values.len() / 2 / LANES * LANES);
        return pairwise::<T, LANES>(left) + pairwise::<T, LANES>(right);
    }
    let (blocks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [T::default(); LANES];
    for block in blocks {
        lanes = array::from_fn(|n| lanes[n] + block[n]);
    }
    let four = |lanes: &[T]| (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
    let total = if LANES == 8 { four(&lanes) + four(&lanes[4..]) } else { four(&lanes) };
    rest.iter().fold(total, |sum, &value| sum + value)
}

/// The value that beats all others, or NaN if there is one. `values` is not empty.
fn extreme<T: Copy + PartialOrd>(values: &[T], beats: impl Fn(T, T) -> bool) -> T {
    let is_nan = |value: &T| value.partial_cmp(value).is_none();
    let pick = |best, value| if beats(value, best) { value } else { best };
    let mut best = values[0];
    for part in values.chunks(1024) {
        if part.iter().fold(false, |found, value| found | is_nan(value)) {
            return part.iter().copied().find(is_nan).unwrap_or(best);
        }
        let (blocks, rest) = part.as_chunks::<8>();
        let lanes = blocks.iter().fold([best; 8], |lanes, block| array::from_fn(|n| pick(lanes[n], block[n])));
        best = lanes.iter().chain(rest).copied().fold(best, pick);
    }
    best
}

/// How to combine values: a whole lane into one, or a row into the row of results so far.
struct Fold<T> {
    lane: fn(&[T]) -> T,
    row: fn(&mut [T], &[T]),
    pair: fn(T, T) -> T,
}

macro_rules! fold {
    ($pair:expr) => {
        fold!($pair, |lane| lane[1..].iter().copied().fold(lane[0], $pair))
    };
    ($pair:expr, $lane:expr) => {
        Fold {
            lane: $lane,
            row: |totals, row| totals.iter_mut().zip(row).for_each(|(total, &value)| *total = $pair(*total, value)),
            pair: $pair,
        }
    };
}

fn ordered<T: Copy + PartialOrd>(operation: Binary) -> Result<Fold<T>> {
    match operation {
        Binary::Maximum => Ok(fold!(maximum, |lane| extreme(lane, |x, y| x > y))),
        Binary::Minimum => Ok(fold!(minimum, |lane| extreme(lane, |x, y| x < y))),
        _ => Err(Error::Unsupported),
    }
}

#[derive(Clone, Copy)]
enum Keep {
    Total,
    Running,
}

impl<T: Element> Fold<T> {
    /// The axis is not empty. It stays, with a length of one if only the total is kept.
    fn along(&self, array: &Array, axis: usize, keep: Keep) -> Result<Array> {
        let (_, length, inner) = array.around(axis)?;
        let mut shape = array.shape.clone();
        if matches!(keep, Keep::Total) {
            shape[axis] = 1;
        }
        let (mut out, mut pace) = (guard::reserve(shape.iter().product())?, Pace::default());
        for block in array.dense::<T>()?.read().chunks_exact((length * inner).max(1)) {
            let (start, (first, rest)) = (out.len(), block.split_at(inner));
            match (keep, inner) {
                (Keep::Total, 1) => out.push((self.lane)(block)),
                (Keep::Total, _) => {
                    out.extend_from_slice(first);
                    rest.chunks_exact(inner).for_each(|row| (self.row)(&mut out[start..], row));
                }
                (Keep::Running, 1) => {
                    let mut total = first[0];
                    out.push(total);
                    out.extend(rest.iter().map(|&value| {
                        total = (self.pair)(total, value);
                        total
                    }));
                }
                (Keep::Running, _) => {
                    out.extend_from_slice(first);
                    for row in rest.chunks_exact(inner) {
                        let end = out.len();
                        out.extend_from_within(end - inner..);
                        (self.row)(&mut out[end..], row);
                    }
                }
            }
            pace.step(block.len())?;
        }
        Ok(Array::from_vec(out, &shape))
    }
}

impl Array {
    fn fold(&self, operation: Binary, axis: usize, dtype: &DType, keep: Keep) -> Result<Self> {
        use Binary::*;
        macro_rules! with {
            ($type:ty, $fold:expr) => {{
                let fold: Fold<$type> = $fold;
                fold.along(self, axis, keep)
            }};
        }
        match (dtype.kind(), operation) {
            (Kind::Bool, Add | Maximum | Or | LogicalOr) => with!(u8, fold!(u8::max)),
            (Kind::Bool, Multiply | Minimum | And | LogicalAnd) => with!(u8, fold!(u8::min)),
            (Kind::Signed | Kind::Unsigned, Add) => with!(i64, fold!(i64::wrapping_add)),
            (Kind::Signed | Kind::Unsigned, Multiply) => with!(i64, fold!(i64::wrapping_mul)),
            (Kind::Bool | Kind::Signed | Kind::Unsigned, Xor | LogicalXor) => {
                with!(i64, fold!(std::ops::BitXor::bitxor))
            }
            (Kind::Unsigned, _) => with!(u64, ordered(operation)?),
            (Kind::Signed, _) => with!(i64, ordered(operation)?),
            (Kind::Float, Add) if *dtype != DType::F64 => with!(f32, fold!(f32::add, pairwise::<f32, 8>)),
            (Kind::Float, Multiply) if *dtype != DType::F64 => with!(f32, fold!(std::ops::Mul::mul)),
            (Kind::Float, Add) => with!(f64, fold!(f64::add, pairwise::<f64, 8>)),
            (Kind::Float, Multiply) => with!(f64, fold!(std::ops::Mul::mul)),
            (Kind::Float, Fmax) => with!(f64, fold!(f64::max)),
            (Kind::Float, Fmin) => with!(f64, fold!(f64::min)),
            (Kind::Float, _) if *dtype == DType::F32 => with!(f32, ordered(operation)?),
            (Kind::Float, _) => with!(f64, ordered(operation)?),
            (Kind::Complex, Add) => with!(Complex64, fold!(Complex64::add, pairwise::<Complex64, 4>)),
            (Kind::Complex, Multiply) => with!(Complex64, fold!(std::ops::Mul::mul)),
            _ => Err(Error::Unsupported),
        }
    }

    /// Combines the values along `axes`, none of which is empty, in the type `dtype`.
    pub fn reduce(&self, operation: Binary, axes: &[usize], dtype: &DType, keep_axes: bool) -> Result<Self> {
        if axes.iter().any(|&axis| self.shape.get(axis).is_none_or(|&length| length == 0)) {
            return Err(Error::Unsupported);
        }
        if (operation, &self.dtype, dtype) == (Binary::Add, &DType::Bool, &DType::I64) && axes.len() == self.ndim() {
            let count = self.dense::<u8>()?.read().iter().filter(|&&flag| flag != 0).count();
            return Ok(Self::from_vec(vec![count as i64], &vec![1; if keep_axes { axes.len() } else { 0 }]));
        }
        // Going through memory in its own order is quickest, and decides which sums are pairwise.
        let mut order: Shape = (0..self.ndim()).collect();
        if !self.strides.contains(&0) {
            order.sort_by_key(|&axis| Reverse(self.strides[axis].unsigned_abs()));
        }
        let is_reduced = |axis: &usize| axes.contains(axis);
        let groups: Vec<_> = order.chunk_by(|a, b| is_reduced(a) == is_reduced(b)).collect();
        let merged: Shape = groups.iter().map(|group| group.iter().map(|&axis| self.shape[axis]).product()).collect();
        let mut result = self.permute(&order)?.cast(dtype)?.reshape(&merged)?;
        for (place, _) in groups.iter().enumerate().rev().filter(|(_, group)| is_reduced(&group[0])) {
            result = result.fold(operation, place, dtype, Keep::Total)?;
        }
        let length = |axis: &usize| if is_reduced(axis) { 1 } else { self.shape[*axis] };
        let mut inverse: Shape = (0..self.ndim()).collect();
        inverse.sort_by_key(|&place| order[place]);
        let result = result.cast(dtype)?.reshape(&order.iter().map(length).collect::<Shape>())?.permute(&inverse)?;
        let shape: Shape =
            (0..self.ndim()).filter(|axis| keep_axes || !is_reduced(axis)).map(|axis| length(&axis)).collect();
        if axes.is_empty() { result.copy() } else { result.reshape(&shape) }
    }

    pub fn accumulate(&self, operation: Binary, axis: usize, dtype: &DType) -> Result<Self> {
        self.cast(dtype)?.fold(operation, axis, dtype, Keep::Running)?.cast(dtype)
    }

    /// Where in the last axis, which is not empty, the greatest or the least value first stands.
    pub fn arg_extreme(&self, greatest: bool) -> Result<Self> {
        match self.dtype.kind() {
            Kind::Unsigned => self.first_extreme::<u64>(greatest),
            Kind::Bool | Kind::Signed => self.first_extreme::<i64>(greatest),
            Kind::Float => self.first_extreme::<f64>(greatest),
            _ => Err(Error::Unsupported),
        }
    }

    fn first_extreme<T: Element + PartialOrd>(&self, greatest: bool) -> Result<Self> {
        let Some((&length @ 1.., outer)) = self.shape.split_last() else { return Err(Error::Unsupported) };
        let best = ordered::<T>(if greatest { Binary::Maximum } else { Binary::Minimum })?.lane;
        let find = |lane: &[T]| {
            // Only the part that holds the winner is read twice.
            let winners: Vec<T> = lane.chunks(1024).map(best).collect();
            let winner = best(&winners);
            let place =
                |values: &[T]| values.iter().position(|x| *x == winner || x.partial_cmp(x).is_none()).unwrap_or(0);
            let start = place(&winners) * 1024;
            (start + place(&lane[start..])) as i64
        };
        Ok(Self::from_vec(guard::collect(self.dense::<T>()?.read().chunks_exact(length).map(find))?, outer))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{floats, integers, table, values};

    #[test]
    fn a_sum_folds_the_chosen_axes() {
        assert_eq!(values::<i64>(table().reduce(Binary::Add, &[0], &DType::I64, false)), [3, 5, 7]);
        assert_eq!(table().reduce(Binary::Add, &[1], &DType::I64, true).unwrap().shape(), [2, 1]);
    }

    #[test]
    fn a_long_sum_of_floats_is_made_in_pairs() {
        let total = Array::vector(vec![0.1_f32; 1 << 20]).reduce(Binary::Add, &[0], &DType::F32, false);
        assert!((values::<f64>(total)[0] - 104_857.6).abs() < 0.1);
    }

    #[test]
    fn a_nan_wins_a_maximum() {
        let maximum = floats(&[1.0, f64::NAN, 3.0]).reduce(Binary::Maximum, &[0], &DType::F64, false);
        assert!(values::<f64>(maximum)[0].is_nan());
    }

    #[test]
    fn a_running_total_follows_one_axis() {
        assert_eq!(values::<i64>(table().accumulate(Binary::Add, 1, &DType::I64)), [0, 1, 3, 3, 7, 12]);
    }

    #[test]
    fn the_first_of_equal_extremes_is_found() {
        assert_eq!(values::<i64>(integers(&[1, 5, 5]).arg_extreme(true)), [1]);
    }
}
