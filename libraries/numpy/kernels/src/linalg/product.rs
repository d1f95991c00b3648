//! Products of matrices.

use std::array;

use faer::{Accum, MatMut, MatRef, Par};
use num_complex::Complex64;

use crate::guard::{self, Pace};
use crate::layout::{self, broadcast_shapes, row_major, stretch, walk};
use crate::{Array, DType, Element, Error, Kind, Result, parallel};

/// The multiplications between two looks at the cancel token.
const BAND: usize = 1 << 28;
/// A product with more multiplications is shared among the cores.
const SHARED: usize = 1 << 24;
/// Up to this many multiplications, or elements on each side, the last digits matter more than speed.
const SMALL: usize = 2048;

/// In the order of BLAS: blocks in sixteen lanes, and then the rest one by one.
pub(crate) fn dot(left: &[f64], right: &[f64]) -> f64 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<16>(), right.as_chunks::<16>());
    // Fusing costs a call for each element, which only short vectors can afford.
    let lanes: [f64; 16] = if left.len() <= 64 {
        left.iter().zip(right).fold([0.0; 16], |sums, (x, y)| array::from_fn(|n| x[n].mul_add(y[n], sums[n])))
    } else {
        left.iter().zip(right).fold([0.0; 16], |sums, (x, y)| array::from_fn(|n| x[n] * y[n] + sums[n]))
    };
    let half = |n: usize| {
        ((lanes[n] + lanes[n + 2]) + (lanes[n + 4] + lanes[n + 6]))
            + ((lanes[n + 8] + lanes[n + 10]) + (lanes[n + 12] + lanes[n + 14]))
    };
    left_rest.iter().zip(right_rest).fold(half(0) + half(1), |sum, (x, y)| sum + x * y)
}

/// As BLAS takes a row of a matrix times a vector.
fn row_dot(row: &[f64], vector: &[f64]) -> f64 {
    let ((row, row_rest), (vector, vector_rest)) = (row.as_chunks::<4>(), vector.as_chunks::<4>());
    let lanes = row.iter().zip(vector).fold([0.0; 4], |sums, (x, y)| array::from_fn(|n| x[n].mul_add(y[n], sums[n])));
    let sum = (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
    match (row_rest, vector_rest) {
        ([a], [x]) => a.mul_add(*x, sum),
        ([a, b], [x, y]) => sum + a.mul_add(*x, b * y),
        ([a, b, c], [x, y, z]) => sum + c.mul_add(*z, a.mul_add(*x, b * y)),
        _ => sum,
    }
}

/// As [`dot`], in single precision, where BLAS has thirty-two lanes and adds the rest in double precision.
fn single_dot(left: &[f32], right: &[f32]) -> f32 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<32>(), right.as_chunks::<32>());
    let lanes = left.iter().zip(right).fold([0.0; 32], |sums, (x, y)| array::from_fn(|n| x[n].mul_add(y[n], sums[n])));
    let pair = |n: usize| lanes[n] + lanes[n + 4];
    let part = |n: usize| (pair(n) + pair(n + 8)) + (pair(n + 16) + pair(n + 24));
    let blocks = (part(0) + part(1)) + (part(2) + part(3));
    left_rest.iter().zip(right_rest).fold(f64::from(blocks), |sum, (x, y)| sum + f64::from(x * y)) as f32
}

/// Fills some rows of a product from as many rows on the left, and all on the right, which are `width` long.
type Kernel<T> = fn(out: &mut [T], left: &[T], right: &[T], width: usize);

fn floats(out: &mut [f64], left: &[f64], right: &[f64], width: usize) {
    let (rows, inner) = (out.len() / width, right.len() / width);
    if out.len() == 1 {
        out[0] = dot(left, right);
    } else if width == 1 && left.len() <= SMALL {
        out.iter_mut().zip(left.chunks_exact(inner)).for_each(|(sum, row)| *sum = row_dot(row, right));
    } else if rows == 1 && right.len() <= SMALL {
        by_rows(out, left, right, width, |sum, x, y| sum + x * y);
    } else if out.len() * inner <= 512 {
        by_rows(out, left, right, width, |sum, x, y| x.mul_add(y, sum));
    } else {
        let (left, right) =
            (MatRef::from_row_major_slice(left, rows, inner), MatRef::from_row_major_slice(right, inner, width));
        faer::linalg::matmul::matmul(
            MatMut::from_row_major_slice_mut(out, rows, width),
            Accum::Replace,
            left,
            right,
            1.0,
            Par::Seq,
        );
    }
}

fn by_rows<T: Copy>(out: &mut [T], left: &[T], right: &[T], width: usize, step: impl Fn(T, T, T) -> T) {
    for (sums, factors) in out.chunks_exact_mut(width).zip(left.chunks_exact(right.len() / width)) {
        for (&x, row) in factors.iter().zip(right.chunks_exact(width)) {
            sums.iter_mut().zip(row).for_each(|(sum, &y)| *sum = step(*sum, x, y));
        }
    }
}

/// The products of the matrices in the last two axes. The axes before those broadcast.
pub fn matmul(left: &Array, right: &Array) -> Result<Array> {
    let dtype = left.dtype.promote(&right.dtype).ok_or(Error::Unsupported)?;
    let product = match dtype.kind() {
        Kind::Bool | Kind::Signed | Kind::Unsigned => stacked::<i64>(left, right, |out, left, right, width| {
            by_rows(out, left, right, width, |sum, x, y| sum.wrapping_add(x.wrapping_mul(y)));
        }),
        Kind::Float if dtype == DType::F32 && left.size().max(right.size()) <= SMALL => {
            stacked::<f32>(left, right, |out, left, right, width| match out {
                [only] => *only = single_dot(left, right),
                _ => by_rows(out, left, right, width, |sum, x, y| x.mul_add(y, sum)),
            })
        }
        Kind::Float => stacked(left, right, floats),
        Kind::Complex => stacked::<Complex64>(left, right, |out, left, right, width| {
            by_rows(out, left, right, width, |sum, x, y| sum + x * y)
        }),
        _ => Err(Error::Unsupported),
    };
    product?.cast(&dtype)
}

fn stacked<T: Element>(left: &Array, right: &Array, kernel: Kernel<T>) -> Result<Array> {
    let (Some((left_stack, &[rows, inner])), Some((right_stack, &[depth, width]))) =
        (left.shape.split_last_chunk(), right.shape.split_last_chunk())
    else {
        return Error::value("matmul: an operand does not have enough dimensions");
    };
    if inner != depth {
        return Error::value(format!(
            "matmul: Input operand 1 has a mismatch in its core dimension 0, with gufunc signature (n?,k),(k,m?)->(n?,m?) (size {depth} is different from {inner})"
        ));
    }
    let stack = broadcast_shapes(&[left_stack, right_stack])?;
    let shape = [&stack[..], &[rows, width]].concat();
    let mut out = guard::filled(T::zeroed(), layout::count(&shape)?)?;
    if out.is_empty() || inner == 0 {
        return Ok(Array::from_vec(out, &shape));
    }
    let steps = |own: &[usize], size: usize| stretch(own, &row_major(own, size), &stack).unwrap_or_default();
    let (left_steps, right_steps) = (steps(left_stack, rows * inner), steps(right_stack, inner * width));
    let mut starts = guard::reserve(stack.iter().product())?;
    walk(&stack, [&left_steps, &right_steps], [0, 0], &mut |run| {
        starts.extend(
            (0..run.length.cast_signed())
                .map(|n| [0, 1].map(|side| (run.starts[side] + n * run.steps[side]).cast_unsigned())),
        );
    })?;
    let (left, right) = (left.dense::<T>()?, right.dense::<T>()?);
    let (left, right, mut pace) = (left.read(), right.read(), Pace::default());
    let band = (if T::DTYPE == DType::F64 { BAND } else { BAND / 256 } / (inner * width)).max(1);
    let (left, right): (&[T], &[T]) = (&left, &right);
    for (out, [x, y]) in out.chunks_exact_mut(rows * width).zip(starts) {
        if rows > 1 && out.len() * inner > SHARED {
            let band = band.min(rows.div_ceil(*parallel::CORES));
            let bands = out.chunks_mut(band * width).zip(left[x..][..rows * inner].chunks(band * inner));
            parallel::map(bands.collect(), |(out, left)| {
                kernel(out, left, &right[y..][..inner * width], width);
                Ok(())
            })?;
            continue;
        }
        for (out, left) in out.chunks_mut(band * width).zip(left[x..][..rows * inner].chunks(band * inner)) {
            kernel(out, left, &right[y..][..inner * width], width);
            pace.step(out.len() * inner)?;
        }
    }
    Ok(Array::from_vec(out, &shape))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{table, values};

    #[test]
    fn a_product_reads_a_transposed_view() {
        assert_eq!(values::<i64>(matmul(&table(), &table().transpose())), [5, 14, 14, 50]);
    }

    #[test]
    fn the_inner_lengths_must_agree() {
        assert!(matches!(matmul(&table(), &table()), Err(Error::Value(_))));
    }
}
