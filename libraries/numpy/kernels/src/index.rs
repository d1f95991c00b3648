//! Basic, boolean and integer indexing.

use crate::copy::{Mover, transfer};
use crate::guard::{self, Pace};
use crate::layout::{self, Run, Shape, Strides, broadcast_shapes, shape_text, walk};
use crate::{Array, DType, Error, Result};

#[derive(Clone, Debug)]
pub enum Index {
    At(i64),
    Slice {
        start: Option<i64>,
        stop: Option<i64>,
        step: i64,
    },
    NewAxis,
    Ellipsis,
    /// Integers, or a mask.
    Array(Array),
}

/// What indices select: `rest`, once at each pick.
struct Selection {
    rest: Array,
    picks: Option<Picks>,
}

struct Picks {
    shifts: Vec<isize>,
    shape: Shape,
    /// How many of the other axes come before these in the result.
    place: usize,
}

fn refuse<T>(message: String) -> Result<T> {
    Err(Error::Index(message))
}

#[inline]
fn position(index: i64, axis: usize, length: usize) -> Result<isize> {
    let position = if index < 0 { index + length as i64 } else { index };
    if position.cast_unsigned() < length as u64 {
        return Ok(position as isize);
    }
    refuse(format!("index {index} is out of bounds for axis {axis} with size {length}"))
}

/// The first position of a slice, and how many it has.
fn span(start: Option<i64>, stop: Option<i64>, step: i64, length: usize) -> Result<(isize, usize)> {
    let length = length as i64;
    let (low, high) = if step < 0 { (-1, length - 1) } else { (0, length) };
    let bound = |index: i64| if index < 0 { index + length } else { index }.clamp(low, high);
    let (first, distance) = match step {
        0 => return Error::value("slice step cannot be zero"),
        1.. => (start.map_or(low, bound), stop.map_or(high, bound) - start.map_or(low, bound)),
        _ => (start.map_or(high, bound), start.map_or(high, bound) - stop.map_or(low, bound)),
    };
    Ok((first.max(0) as isize, distance.max(0).cast_unsigned().div_ceil(step.unsigned_abs()) as usize))
}

impl Index {
    fn axes(&self) -> usize {
        match self {
            Self::NewAxis | Self::Ellipsis => 0,
            Self::Array(mask) if mask.dtype == DType::Bool => mask.ndim(),
            _ => 1,
        }
    }
}

impl Array {
    /// The offset that an index for each of the first axes leads to.
    pub fn locate(&self, indices: &[i64]) -> Result<isize> {
        let axes = indices.iter().zip(self.shape.iter().zip(&self.strides)).enumerate();
        axes.map(|(axis, (&index, (&length, stride)))| Ok(position(index, axis, length)? * stride))
            .try_fold(self.offset, |offset, shift: Result<isize>| Ok(offset + shift?))
    }

    /// The one element at an offset, as a view.
    pub fn view_at(&self, offset: isize) -> Self {
        self.with_layout(Shape::new(), Strides::new(), offset)
    }

    /// The row-major positions of the true elements.
    pub fn flat_nonzero(&self) -> Result<Self> {
        self.where_true(&layout::row_major(&self.shape, 1)).map(Self::vector)
    }

    fn where_true(&self, strides: &[isize]) -> Result<Vec<i64>> {
        let mask = self.dense::<u8>()?;
        let mask = mask.read();
        let count = mask.iter().filter(|&&flag| flag != 0).count();
        // Writing always and advancing only on a hit has no branch to mispredict.
        let (mut found, mut next) = (guard::filled(0, count + 1)?, 0);
        walk(&self.shape, [&layout::row_major(&self.shape, 1), strides], [0, 0], &mut |run| {
            for (n, &flag) in mask[run.starts[0].cast_unsigned()..][..run.length].iter().enumerate() {
                found[next] = (run.starts[1] + n.cast_signed() * run.steps[1]) as i64;
                next += usize::from(flag != 0);
            }
        })?;
        found.truncate(count);
        Ok(found)
    }

    /// The shifts in bytes that an index array makes from `axis` on.
    fn shifts(&self, index: &Self, axis: usize) -> Result<Self> {
        if index.dtype == DType::Bool {
            for (axis, (theirs, ours)) in (axis..).zip(index.shape.iter().zip(&self.shape[axis..])) {
                if theirs != ours {
                    return refuse(format!(
                        "boolean index did not match indexed array along axis {axis}; size of axis is {ours} but size of corresponding boolean axis is {theirs}"
                    ));
                }
            }
            return index.where_true(&self.strides[axis..]).map(Self::vector);
        }
        if !index.dtype.is_integer() {
            return refuse("arrays used as indices must be of integer (or boolean) type".into());
        }
        let (mut shifts, length, stride) = (guard::reserve(index.size())?, self.shape[axis], self.strides[axis]);
        for &index in index.dense::<i64>()?.read().iter() {
            shifts.push((position(index, axis, length)? * stride) as i64);
        }
        Ok(Self::from_vec(shifts, &index.shape))
    }

    fn select(&self, indices: &[Index]) -> Result<Selection> {
        let used: usize = indices.iter().map(Index::axes).sum();
        let Some(unused) = self.ndim().checked_sub(used) else {
            let ndim = self.ndim();
            return refuse(format!("too many indices for array: array is {ndim}-dimensional, but {used} were indexed"));
        };
        if indices.iter().filter(|index| matches!(index, Index::Ellipsis)).count() > 1 {
            return refuse("an index can only have a single ellipsis ('...')".into());
        }
        let (mut shape, mut strides, mut offset) = (Shape::new(), Strides::new(), self.offset);
        let (mut axis, mut arrays, mut place, mut previous) = (0, Vec::new(), None, 0);
        for (number, index) in indices.iter().enumerate() {
            if matches!(index, Index::At(_) | Index::Array(_)) {
                // Picks that stand apart from each other go to the front.
                place = Some(place.map_or(shape.len(), |place| if previous + 1 == number { place } else { 0 }));
                previous = number;
            }
            match *index {
                Index::At(index) => offset += position(index, axis, self.shape[axis])? * self.strides[axis],
                Index::Slice { start, stop, step } => {
                    let (first, length) = span(start, stop, step, self.shape[axis])?;
                    offset += if length == 0 { 0 } else { first * self.strides[axis] };
                    shape.push(length);
                    strides.push(self.strides[axis] * if length > 1 { step as isize } else { 1 });
                }
                Index::NewAxis => {
                    shape.push(1);
                    strides.push(0);
                }
                Index::Ellipsis => {
                    shape.extend_from_slice(&self.shape[axis..axis + unused]);
                    strides.extend_from_slice(&self.strides[axis..axis + unused]);
                    axis += unused;
                }
                Index::Array(ref index) => arrays.push(self.shifts(index, axis)?),
            }
            axis += index.axes();
        }
        shape.extend_from_slice(&self.shape[axis..]);
        strides.extend_from_slice(&self.strides[axis..]);
        layout::count(&shape)?;
        let picks = (!arrays.is_empty()).then(|| Picks::combine(&arrays, place.unwrap_or(0))).transpose()?;
        Ok(Selection { rest: self.with_layout(shape, strides, offset), picks })
    }

    /// A view, or a copy if an index is an array.
    pub fn get(&self, indices: &[Index]) -> Result<Self> {
        let Selection { rest, picks } = self.select(indices)?;
        let Some(picks) = picks else { return Ok(rest) };
        let result = Self::zeros(self.dtype.clone(), &[&picks.shape[..], &rest.shape].concat())?;
        transfer(&result, &rest, &mut |mover| picks.route(&result, &rest, mover))?;
        result.permute(&picks.order(rest.ndim()))
    }

    pub fn set(&self, indices: &[Index], value: &Self) -> Result<()> {
        let Selection { rest, picks } = self.select(indices)?;
        let Some(picks) = picks else { return rest.assign(value) };
        let shape = [&rest.shape[..picks.place], &picks.shape, &rest.shape[picks.place..]].concat();
        let Some(source) = self.prepare(value, &shape)? else {
            return Error::value(match (indices, value.shape()) {
                ([Index::Array(mask)], [given]) if mask.dtype == DType::Bool && rest.ndim() == 0 => format!(
                    "NumPy boolean array indexing assignment cannot assign {given} input values to the {} output values where the mask is true",
                    picks.shifts.len()
                ),
                _ => format!(
                    "shape mismatch: value array of shape {} could not be broadcast to indexing result of shape {}",
                    shape_text(&value.shape),
                    shape_text(&shape)
                ),
            });
        };
        let order = picks.order(rest.ndim());
        let mut inverse: Shape = (0..order.len()).collect();
        inverse.sort_by_key(|&axis| order[axis]);
        let source = source.permute(&inverse)?;
        transfer(&rest, &source, &mut |mover| {
            picks.route(&source, &rest, &mut |Run { starts: [a, b], steps: [c, d], length }| {
                mover(Run { starts: [b, a], steps: [d, c], length });
            })
        })
    }
}

impl Picks {
    fn combine(arrays: &[Array], place: usize) -> Result<Self> {
        let shapes: Vec<_> = arrays.iter().map(Array::shape).collect();
        let Ok(shape) = broadcast_shapes(&shapes) else {
            let all: String = shapes.iter().map(|shape| shape_text(shape) + " ").collect();
            return refuse(format!(
                "shape mismatch: indexing arrays could not be broadcast together with shapes {all}"
            ));
        };
        let mut shifts = guard::filled(0, shape.iter().product())?;
        for array in arrays.iter().filter_map(|array| array.broadcast_to(&shape)) {
            shifts.iter_mut().zip(array.dense::<i64>()?.read().iter()).for_each(|(sum, &shift)| *sum += shift as isize);
        }
        Ok(Self { shifts, shape, place })
    }

    /// The axes of the result, where the picked ones are numbered first.
    fn order(&self, others: usize) -> Shape {
        let picked = self.shape.len();
        (picked..picked + self.place).chain(0..picked).chain(picked + self.place..picked + others).collect()
    }

    /// Pairs the elements of `packed`, whose picked axes come first, with those of `rest` at each pick.
    fn route(&self, packed: &Array, rest: &Array, mover: Mover) -> Result<()> {
        let (outer, inner) = packed.strides.split_at(self.shape.len());
        let (mut shifts, mut pace, size) = (self.shifts.iter(), Pace::default(), rest.size());
        let mut outcome = Ok(());
        walk(&self.shape, [outer], [packed.offset], &mut |run| {
            for (n, shift) in (0..run.length.cast_signed()).zip(&mut shifts) {
                let starts = [run.starts[0] + n * run.steps[0], rest.offset + shift];
                if size == 1 {
                    mover(Run { starts, steps: [0; 2], length: 1 });
                } else if outcome.is_ok() {
                    outcome = walk(&rest.shape, [inner, &rest.strides], starts, mover).and_then(|()| pace.step(size));
                }
            }
        })?;
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{integers, table, values};

    #[test]
    fn a_negative_step_gives_a_reversed_view() {
        let table = table();
        let view = table.get(&[Index::At(-1), Index::Slice { start: None, stop: None, step: -1 }]).unwrap();
        assert!(view.shares_storage(&table));
        assert_eq!(values::<i64>(Ok(view)), [5, 4, 3]);
    }

    #[test]
    fn integer_arrays_pick_in_pairs() {
        let picks = [Index::Array(integers(&[0, 1])), Index::Array(integers(&[2, 0]))];
        assert_eq!(values::<i64>(table().get(&picks)), [2, 3]);
    }

    #[test]
    fn a_mask_chooses_what_is_assigned() {
        let row = integers(&[1, 2, 3]);
        row.set(&[Index::Array(Array::vector(vec![1_u8, 0, 1]))], &integers(&[9])).unwrap();
        assert_eq!(values::<i64>(Ok(row)), [9, 2, 9]);
    }

    #[test]
    fn an_index_out_of_bounds_is_named() {
        let error = table().get(&[Index::At(2)]).unwrap_err();
        assert_eq!(error.to_string(), "index 2 is out of bounds for axis 0 with size 2");
    }
}
