//! Operations on vectors that no combination of the others does quickly.

use crate::guard::{self, Pace};
use crate::linalg::dot;
use crate::{Array, Error, Result};

/// 0, 1, 2 and so on.
pub fn count_up(length: usize) -> Result<Array> {
    guard::collect((0..length).map(|n| n as i64)).map(Array::vector)
}

/// How often each integer occurs, or the sum of its weights.
pub fn bincount(values: &Array, weights: Option<&Array>, least_length: usize) -> Result<Array> {
    let values = values.dense::<i64>()?;
    let values = values.read();
    if values.iter().any(|&value| value < 0) {
        return Error::value("'list' argument must have no negative elements");
    }
    let length = values.iter().max().map_or(0, |&most| most as usize + 1).max(least_length);
    let Some(weights) = weights else {
        let mut counts = guard::filled(0_i64, length)?;
        values.iter().for_each(|&value| counts[value as usize] += 1);
        return Ok(Array::vector(counts));
    };
    let mut sums = guard::filled(0.0, length)?;
    values
        .iter()
        .zip(weights.dense::<f64>()?.read().iter())
        .for_each(|(&value, weight)| sums[value as usize] += weight);
    Ok(Array::vector(sums))
}

/// The dot product of `kernel` with `signal` at `count` shifts, of which the first hangs `overhang` over the start.
pub fn correlate(signal: &Array, kernel: &Array, overhang: usize, count: usize) -> Result<Array> {
    let (signal, kernel) = (signal.dense::<f64>()?, kernel.dense::<f64>()?);
    let (signal, kernel) = (signal.read(), kernel.read());
    let (mut sums, mut pace) = (guard::reserve(count)?, Pace::default());
    for shift in 0..count {
        let left = signal.get(shift.saturating_sub(overhang)..).unwrap_or_default();
        let right = kernel.get(overhang.saturating_sub(shift)..).unwrap_or_default();
        let length = left.len().min(right.len());
        // NumPy has a plain loop for a short kernel that overlaps wholly, and rounds differently there.
        sums.push(if length == kernel.len() && length < 12 {
            left.iter().zip(right).fold(0.0, |sum, (x, y)| sum + x * y)
        } else {
            dot(&left[..length], &right[..length])
        });
        pace.step(length)?;
    }
    Ok(Array::vector(sums))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{floats, integers, values};

    #[test]
    fn bins_count_or_add_weights() {
        let bins = integers(&[0, 2, 2]);
        assert_eq!(values::<i64>(bincount(&bins, None, 4)), [1, 0, 2, 0]);
        assert_eq!(values::<f64>(bincount(&bins, Some(&floats(&[1.0, 2.0, 0.5])), 0)), [1.0, 0.0, 2.5]);
    }

    #[test]
    fn a_negative_bin_is_refused() {
        assert!(matches!(bincount(&integers(&[-1]), None, 0), Err(Error::Value(_))));
    }

    #[test]
    fn a_kernel_may_hang_over_both_ends() {
        assert_eq!(
            values::<f64>(correlate(&floats(&[1.0, 2.0, 3.0]), &floats(&[1.0, 10.0]), 1, 4)),
            [10.0, 21.0, 32.0, 3.0]
        );
    }
}
