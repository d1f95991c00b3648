//! Moving elements between arrays of one type.

use std::sync::Arc;

use crate::layout::{Run, shape_text, walk};
use crate::storage::{OBJECT_SIZE, Storage};
use crate::{Array, Error, Result};

/// Takes runs whose first array is the target, and whose second is the source.
pub(crate) type Mover<'a> = &'a mut dyn FnMut(Run<2>);

impl Run<2> {
    fn pairs(self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.length.cast_signed())
            .map(move |n| [0, 1].map(|side| (self.starts[side] + n * self.steps[side]).cast_unsigned()))
    }
}

#[inline(always)]
fn move_items(to: &mut [u8], from: &[u8], run: Run<2>, size: usize) {
    for [target, source] in run.pairs() {
        to[target..target + size].copy_from_slice(&from[source..source + size]);
    }
}

fn move_bytes(to: &mut [u8], from: &[u8], run: Run<2>, size: usize) {
    // A size that is known here becomes a single load and store.
    match size {
        _ if run.length > 1 && run.steps == [size.cast_signed(); 2] => {
            move_items(to, from, Run { length: 1, ..run }, size * run.length)
        }
        1 => move_items(to, from, run, 1),
        4 => move_items(to, from, run, 4),
        8 => move_items(to, from, run, 8),
        _ => move_items(to, from, run, size),
    }
}

/// Moves the runs that `route` names. The arrays have the same type and different storage.
pub(crate) fn transfer(target: &Array, source: &Array, route: &mut dyn FnMut(Mover) -> Result<()>) -> Result<()> {
    // These outlive the locks, because an object's destructor may use either array.
    let mut replaced = Vec::new();
    // Locking in one order keeps two threads that copy in opposite directions from waiting for each other.
    let early = (Arc::as_ptr(&source.storage) < Arc::as_ptr(&target.storage)).then(|| source.storage.read_recursive());
    let mut to = target.storage.write();
    let from = early.unwrap_or_else(|| source.storage.read_recursive());
    if let (Storage::Objects(to), Storage::Objects(from)) = (&mut *to, &*from) {
        return route(&mut |run| {
            for [target, source] in run.pairs() {
                replaced.extend(std::mem::replace(&mut to[target / OBJECT_SIZE], from[source / OBJECT_SIZE].clone()));
            }
        });
    }
    let (to, from, size) = (to.bytes_mut(), from.bytes(), target.dtype.size());
    route(&mut |run| move_bytes(to, from, run, size))
}

impl Array {
    /// A contiguous array of its own.
    pub fn copy(&self) -> Result<Self> {
        let copy = Self::zeros(self.dtype.clone(), &self.shape)?;
        copy.assign(self)?;
        Ok(copy)
    }

    pub fn check_writable(&self) -> Result<()> {
        if self.writable { Ok(()) } else { Error::value("assignment destination is read-only") }
    }

    /// Sets every element from `source`, which is cast and broadcast, and may overlap.
    pub fn assign(&self, source: &Self) -> Result<()> {
        let Some(source) = self.prepare(source, &self.shape)? else {
            let (from, into) = (shape_text(&source.shape), shape_text(&self.shape));
            return Error::value(format!("could not broadcast input array from shape {from} into shape {into}"));
        };
        transfer(self, &source, &mut |mover| {
            walk(&self.shape, [&self.strides, &source.strides], [self.offset, source.offset], mover)
        })
    }

    /// `source` in our type, in other storage and in `shape`, if it broadcasts to that.
    pub(crate) fn prepare(&self, source: &Self, shape: &[usize]) -> Result<Option<Self>> {
        self.check_writable()?;
        let mut source = source.cast(&self.dtype)?;
        if source.shares_storage(self) {
            source = source.copy()?;
        }
        while source.ndim() > shape.len() && source.shape[0] == 1 {
            source.shape.remove(0);
            source.strides.remove(0);
        }
        Ok(source.broadcast_to(shape))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{integers, square, table, values};

    #[test]
    fn a_row_is_assigned_to_each_row() {
        let table = table();
        table.assign(&integers(&[7, 8, 9])).unwrap();
        assert_eq!(values::<i64>(Ok(table)), [7, 8, 9, 7, 8, 9]);
    }

    #[test]
    fn an_overlapping_source_is_read_first() {
        let matrix = square([[1.0, 2.0], [3.0, 4.0]]);
        matrix.assign(&matrix.transpose()).unwrap();
        assert_eq!(values::<f64>(Ok(matrix)), [1.0, 3.0, 2.0, 4.0]);
    }

    #[test]
    fn a_read_only_array_refuses_assignment() {
        let mut table = table();
        table.writable = false;
        assert!(matches!(table.assign(&integers(&[1])), Err(Error::Value(_))));
    }
}
