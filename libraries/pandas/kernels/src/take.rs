//! Picking rows by position.

use bytemuck::Pod;
use heimdall_arrays::{Array, DType, Error, Result, Scalar, guard};

use crate::parallel;

/// Fails unless each position is a row, or is -1 where that is allowed.
pub fn check(positions: &[i64], length: usize, allows_gaps: bool) -> Result<()> {
    let (least, most) = positions.iter().fold((0, -1), |(least, most), &at| (at.min(least), at.max(most)));
    if least < -i64::from(allows_gaps) || most >= length as i64 {
        return Err(Error::Index("indices are out-of-bounds".into()));
    }
    Ok(())
}

/// The value at each position, and `fill` at -1.
pub fn gather<T: Copy + Default + Send + Sync>(values: &[T], positions: &[i64], fill: Option<T>) -> Result<Vec<T>> {
    check(positions, values.len(), fill.is_some())?;
    let fill = fill.unwrap_or_default();
    parallel::tabulate(positions.len(), |row| values.get(positions[row] as usize).copied().unwrap_or(fill))
}

/// As [`gather`], for a vector of numbers or objects.
pub fn from_array(array: &Array, positions: &[i64], fill: Option<Scalar>) -> Result<Array> {
    match (array.dtype(), array.dtype().size()) {
        _ if array.ndim() != 1 => Err(Error::Unsupported),
        (DType::Object, _) => objects(array, positions, fill),
        (_, 1) => plain::<u8>(array, positions, fill),
        (_, 2) => plain::<u16>(array, positions, fill),
        (_, 4) => plain::<u32>(array, positions, fill),
        (_, 8) => plain::<u64>(array, positions, fill),
        (_, 16) => plain::<[u64; 2]>(array, positions, fill),
        _ => Err(Error::Unsupported),
    }
}

fn plain<T: Pod + Default + Send + Sync>(array: &Array, positions: &[i64], fill: Option<Scalar>) -> Result<Array> {
    let dtype = array.dtype().clone();
    let encoded = |fill| -> Result<T> { Ok(Array::from_scalar(&fill, dtype.clone())?.packed::<T>()?.read()[0]) };
    let fill = fill.map(encoded).transpose()?;
    // A few rows of a strided column are not worth packing all of it.
    if !array.is_contiguous() && positions.len() < array.size() / 4 {
        check(positions, array.size(), fill.is_some())?;
        let bytes = array.bytes();
        let read = |&at: &i64| match fill {
            Some(fill) if at < 0 => fill,
            _ => bytemuck::pod_read_unaligned(&bytes[offset(array, at).cast_unsigned()..][..size_of::<T>()]),
        };
        return Ok(Array::from_plain(guard::collect(positions.iter().map(read))?, dtype));
    }
    let values = gather(&array.packed::<T>()?.read(), positions, fill)?;
    Ok(Array::from_plain(values, dtype))
}

fn offset(array: &Array, row: i64) -> isize {
    array.offset() + row as isize * array.strides()[0]
}

fn objects(array: &Array, positions: &[i64], fill: Option<Scalar>) -> Result<Array> {
    check(positions, array.size(), fill.is_some())?;
    let mut taken = guard::reserve(positions.len())?;
    parallel::each_row(positions.len(), |row| {
        let value = if positions[row] < 0 { fill.clone() } else { Some(array.read(offset(array, positions[row]))) };
        taken.push(if let Some(Scalar::Object(object)) = value { object } else { None });
    })?;
    Ok(Array::from_objects(taken))
}

/// The rows whose flag is set.
pub fn flagged(flags: &[u8]) -> Result<Vec<i64>> {
    let count = flags.iter().filter(|&&flag| flag != 0).count();
    // Each row is written, and kept only if it is flagged, so that no branch is mispredicted.
    let (mut rows, mut next) = (guard::filled(0, count + 1)?, 0);
    for (row, &flag) in (0..).zip(flags) {
        rows[next] = row;
        next += usize::from(flag != 0);
    }
    rows.truncate(count);
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_takes_the_fill() {
        assert_eq!(gather(&[10, 20], &[1, -1, 0], Some(7)).unwrap(), [20, 7, 10]);
    }

    #[test]
    fn a_position_that_is_no_row_is_refused() {
        assert!(gather(&[10, 20], &[2], Some(0)).is_err());
        assert!(gather(&[10, 20], &[-1], None).is_err());
    }

    #[test]
    fn flags_become_rows() {
        assert_eq!(flagged(&[0, 1, 1, 0, 1]).unwrap(), [1, 2, 4]);
    }
}
