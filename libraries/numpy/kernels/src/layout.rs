//! Shapes, strides, and walking several arrays in step.

use std::array;

use smallvec::{SmallVec, smallvec};

use crate::guard::Pace;
use crate::{Error, Result};

pub type Shape = SmallVec<[usize; 4]>;
pub(crate) type Strides = SmallVec<[isize; 4]>;

pub(crate) const MAX_DIMENSIONS: usize = 64;
/// A run of this many elements is still in the cache when it is looked at again.
pub(crate) const RUN: usize = 2048;

/// As NumPy writes a shape in an error: `(2,3)`.
pub fn shape_text(shape: &[usize]) -> String {
    let lengths: Vec<_> = shape.iter().map(usize::to_string).collect();
    format!("({}{})", lengths.join(","), if shape.len() == 1 { "," } else { "" })
}

/// The number of elements, if an array can have this shape.
pub(crate) fn count(shape: &[usize]) -> Result<usize> {
    if shape.len() > MAX_DIMENSIONS {
        return Error::value(format!(
            "maximum supported dimension for an ndarray is currently 64, found {}",
            shape.len()
        ));
    }
    match shape.iter().try_fold(1_isize, |product, &length| product.checked_mul(length.max(1).try_into().ok()?)) {
        Some(_) => Ok(shape.iter().product()),
        None => Err(Error::Memory(format!("Unable to allocate an array with shape {}", shape_text(shape)))),
    }
}

pub(crate) fn row_major(shape: &[usize], item: usize) -> Strides {
    let (mut strides, mut step): (Strides, _) = (smallvec![0; shape.len()], item.cast_signed());
    for (stride, &length) in strides.iter_mut().zip(shape).rev() {
        *stride = step;
        step = step.saturating_mul(length.max(1).cast_signed());
    }
    strides
}

pub fn broadcast_shapes(shapes: &[&[usize]]) -> Result<Shape> {
    let mut common: Shape = smallvec![1; shapes.iter().map(|shape| shape.len()).max().unwrap_or(0)];
    for shape in shapes {
        for (ours, &theirs) in common.iter_mut().rev().zip(shape.iter().rev()) {
            if *ours == 1 {
                *ours = theirs;
            } else if theirs != 1 && theirs != *ours {
                let all: String = shapes.iter().map(|shape| shape_text(shape) + " ").collect();
                return Error::value(format!("operands could not be broadcast together with shapes {all}"));
            }
        }
    }
    count(&common).map(|_| common)
}

/// The strides that repeat an array of `shape` to fill `target`, if it can be.
pub(crate) fn stretch(shape: &[usize], strides: &[isize], target: &[usize]) -> Option<Strides> {
    let mut stretched: Strides = smallvec![0; target.len().checked_sub(shape.len())?];
    for ((&length, &stride), &wanted) in shape.iter().zip(strides).zip(&target[stretched.len()..]) {
        stretched.push(if length == wanted { stride } else { (length == 1).then_some(0)? });
    }
    Some(stretched)
}

/// Evenly spaced elements in each of `N` arrays.
#[derive(Clone, Copy)]
pub(crate) struct Run<const N: usize> {
    pub starts: [isize; N],
    pub steps: [isize; N],
    pub length: usize,
}

/// Visits every position of `shape` in row-major order, in runs as long as the strides allow, up to [`RUN`].
pub(crate) fn walk<const N: usize>(
    shape: &[usize],
    strides: [&[isize]; N],
    mut starts: [isize; N],
    visit: &mut dyn FnMut(Run<N>),
) -> Result<()> {
    if shape.contains(&0) {
        return Ok(());
    }
    let mut axes: SmallVec<[(usize, [isize; N]); 4]> = SmallVec::new();
    for (axis, &length) in shape.iter().enumerate().filter(|(_, length)| **length > 1) {
        let steps = strides.map(|strides| strides[axis]);
        match axes.last_mut() {
            Some(outer) if outer.1 == steps.map(|step| step * length.cast_signed()) => {
                *outer = (outer.0 * length, steps)
            }
            _ => axes.push((length, steps)),
        }
    }
    let (length, steps) = axes.pop().unwrap_or((1, [0; N]));
    let moved = |starts: [isize; N], steps: [isize; N], by: isize| array::from_fn(|n| starts[n] + steps[n] * by);
    let (mut position, mut pace): (Shape, _) = (smallvec![0; axes.len()], Pace::default());
    'rows: loop {
        for done in (0..length).step_by(RUN) {
            let length = RUN.min(length - done);
            visit(Run { starts: moved(starts, steps, done.cast_signed()), steps, length });
            pace.step(length)?;
        }
        for (at, &(length, steps)) in position.iter_mut().zip(&axes).rev() {
            *at = (*at + 1) % length;
            starts = moved(starts, steps, if *at == 0 { 1 - length.cast_signed() } else { 1 });
            if *at != 0 {
                continue 'rows;
            }
        }
        return Ok(());
    }
}

/// The strides that show the same elements in the shape `target`, if any do. Neither shape is empty.
pub(crate) fn restride(shape: &[usize], strides: &[isize], target: &[usize]) -> Option<Strides> {
    let mut source = shape.iter().zip(strides).rev().filter(|(length, _)| **length != 1);
    let (mut result, mut left, mut step): (Strides, usize, isize) = (smallvec![0; target.len()], 1, 0);
    for (stride, &wanted) in result.iter_mut().zip(target).rev() {
        while left % wanted != 0 {
            let (&length, &next) = source.next()?;
            if left == 1 {
                step = next;
            } else if next != step * left.cast_signed() {
                return None;
            }
            left *= length;
        }
        *stride = step;
        (left, step) = (left / wanted, step * wanted.cast_signed());
    }
    Some(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_broadcast_from_the_last_axis() {
        assert_eq!(*broadcast_shapes(&[&[4, 1], &[3]]).unwrap(), [4, 3]);
        assert!(broadcast_shapes(&[&[4], &[3]]).is_err());
    }
}
