//! The discrete Fourier transform, by `rustfft`.

use std::cell::RefCell;
use std::sync::Arc;

use num_complex::Complex64;
use rustfft::{Fft, FftPlanner};

use crate::guard::{self, Pace};
use crate::{Array, Kind, Result};

/// The plan for a longer transform is too large to keep between calls.
const MAX_CACHED_LENGTH: usize = 1 << 16;

thread_local! {
    /// Programs transform many signals of one length, and planning takes longer than a transform.
    static LAST_PLAN: RefCell<Option<Arc<dyn Fft<f64>>>> = const { RefCell::new(None) };
}

/// A bound on the numbers that `rustfft` allocates as it plans, which it does without asking the guard.
fn plan_size(length: usize) -> usize {
    let mut rest = length;
    for radix in [2, 3, 5, 7, 11] {
        while rest.is_multiple_of(radix) {
            rest /= radix;
        }
    }
    // A larger prime may become a convolution of up to four times its length, with a plan and a buffer of its own.
    length.saturating_mul(2).saturating_add(rest.saturating_mul(16))
}

fn plan(length: usize) -> Result<Arc<dyn Fft<f64>>> {
    if let Some(plan) = LAST_PLAN.with_borrow(|last| last.clone().filter(|plan| plan.len() == length)) {
        return Ok(plan);
    }
    guard::admit(plan_size(length), size_of::<Complex64>())?;
    let plan = FftPlanner::new().plan_fft_forward(length);
    LAST_PLAN.set((length <= MAX_CACHED_LENGTH).then(|| plan.clone()));
    Ok(plan)
}

/// The spectrum of a real signal is its own conjugate mirror image. Rounding must not spoil that, or it shows in print.
fn mirror(spectrum: &mut [Complex64]) {
    let length = spectrum.len();
    spectrum[0].im = 0.0;
    for k in 1..=length / 2 {
        if 2 * k == length {
            spectrum[k].im = 0.0;
        } else {
            spectrum[length - k] = spectrum[k].conj();
        }
    }
}

/// The forward transform of the last axis, not scaled. It can be cancelled between two lanes of that axis.
pub fn transform(array: &Array) -> Result<Array> {
    let length = array.shape().last().map_or(1, |&length| length.max(1));
    let mut spectra = guard::collect(array.dense::<Complex64>()?.read().iter().copied())?;
    let plan = plan(length)?;
    let mut scratch = guard::filled(Complex64::ZERO, plan.get_inplace_scratch_len())?;
    let mut pace = Pace::default();
    for lane in spectra.chunks_exact_mut(length) {
        pace.step(length * length.ilog2() as usize)?;
        plan.process_with_scratch(lane, &mut scratch);
        // Which zeros come out negative depends on the processor's instructions, and it would show in print.
        lane.iter_mut().for_each(|value| *value += Complex64::ZERO);
        if array.dtype().kind() != Kind::Complex {
            mirror(lane);
        }
    }
    Ok(Array::from_vec(spectra, array.shape()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, cancel, limit_memory, table, values};
    use crate::{DType, Error};

    #[test]
    fn lengths_of_each_kind_match_the_definition() {
        for length in [1, 2, 12, 64, 97, 107, 214] {
            let signal: Vec<_> = (0..length).map(|n| Complex64::new(f64::from(n).sin(), f64::from(n % 3))).collect();
            let turn =
                |n: i32, k: i32| Complex64::cis(-std::f64::consts::TAU * f64::from(n * k % length) / f64::from(length));
            let want: Vec<Complex64> =
                (0..length).map(|k| (0..).zip(&signal).map(|(n, x)| x * turn(n, k)).sum()).collect();
            let got = values::<Complex64>(transform(&Array::vector(signal)));
            assert_close(bytemuck::cast_slice(&got), bytemuck::cast_slice(&want));
        }
    }

    #[test]
    fn each_row_is_a_signal() {
        let spectra = values::<Complex64>(transform(&table()));
        assert_close(&[spectra[0].re, spectra[3].re], &[3.0, 12.0]);
    }

    #[test]
    fn a_real_signal_has_an_exactly_symmetric_spectrum() {
        let spectrum = values::<Complex64>(transform(&Array::vector((0..214).map(|n| f64::from(n).sqrt()).collect())));
        assert!((0..214).all(|k| spectrum[k] == spectrum[(214 - k) % 214].conj()));
    }

    #[test]
    fn it_stops_between_rows() {
        let rows = Array::zeros(DType::F64, &[4096, 64]).unwrap();
        cancel();
        assert!(matches!(transform(&rows), Err(Error::Interrupted)));
    }

    #[test]
    fn the_plan_for_a_large_prime_counts_against_the_memory_limit() {
        limit_memory(8 << 20);
        assert!(transform(&Array::zeros(DType::F64, &[65_536]).unwrap()).is_ok());
        assert!(matches!(transform(&Array::zeros(DType::F64, &[65_537]).unwrap()), Err(Error::Memory(_))));
    }
}
