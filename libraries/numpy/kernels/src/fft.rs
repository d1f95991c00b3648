//! The discrete Fourier transform, by mixed radices, and by Bluestein's method for large primes.

use std::f64::consts::TAU;

use num_complex::Complex64;

use crate::guard::{self, Pace};
use crate::{Array, Result};

/// A larger prime factor is quicker as a convolution.
const LARGEST_RADIX: usize = 61;

/// exp(-2πi·k/n), from an angle in the first octant, so that symmetric roots are exactly symmetric.
fn root(k: usize, n: usize) -> Complex64 {
    let (quadrant, rest) = (4 * k / n, 4 * k % n);
    // These are to the last digit, so that the roots for three and five cancel exactly.
    let (sin, cos) = match rest.min(n - rest) {
        part if 3 * part == n => (0.5, 0.75_f64.sqrt()),
        part if 5 * part == n => (0.309_016_994_374_947_45, 0.951_056_516_295_153_5),
        part if 5 * part == 2 * n => (0.587_785_252_292_473_1, 0.809_016_994_374_947_5),
        part => (TAU * part as f64 / (4 * n) as f64).sin_cos(),
    };
    let (cos, sin) = if 2 * rest > n {
        (sin, cos)
    } else if 2 * rest == n {
        (cos, cos)
    } else {
        (cos, sin)
    };
    let (re, im) = [(cos, -sin), (-sin, -cos), (-cos, sin), (sin, cos)][quadrant % 4];
    Complex64::new(re + 0.0, im + 0.0)
}

fn radix_of(n: usize) -> Option<usize> {
    (2..=LARGEST_RADIX).find(|&radix| n.is_multiple_of(radix))
}

fn is_smooth(n: usize) -> bool {
    n <= 1 || radix_of(n).is_some_and(|radix| is_smooth(n / radix))
}

/// The roots of unity for a smooth length.
struct Plan(Vec<Complex64>);

impl Plan {
    fn new(n: usize) -> Result<Self> {
        guard::collect((0..n).map(|k| root(k, n))).map(Self)
    }

    fn run(&self, input: &[Complex64], pace: &mut Pace) -> Result<Vec<Complex64>> {
        let mut output = guard::filled(Complex64::ZERO, input.len())?;
        self.split(input, 1, &mut output, pace).map(|()| output)
    }

    /// Transforms every `step`th value of `input` into `output`.
    fn split(&self, input: &[Complex64], step: usize, output: &mut [Complex64], pace: &mut Pace) -> Result<()> {
        let Some(radix) = radix_of(output.len()) else {
            output[0] = input[0];
            return Ok(());
        };
        let part = output.len() / radix;
        for (n, chunk) in output.chunks_exact_mut(part).enumerate() {
            self.split(&input[n * step..], step * radix, chunk, pace)?;
        }
        if radix == 2 {
            let (low, high) = output.split_at_mut(part);
            for (k, (even, odd)) in low.iter_mut().zip(high).enumerate() {
                let turned = if k == 0 { *odd } else { *odd * self.0[k * step] };
                (*even, *odd) = (*even + turned, *even - turned);
            }
        } else {
            let mut turned = [Complex64::ZERO; LARGEST_RADIX];
            for k in 0..part {
                (0..radix).for_each(|n| turned[n] = output[n * part + k] * self.0[n * k * step]);
                for q in 0..radix {
                    // Opposite terms are taken in pairs, so that real input gives exactly conjugate output.
                    output[q * part + k] = (1..=radix / 2).fold(turned[0], |sum, n| {
                        let (root, a, b) = (self.0[n * q % radix * part * step], turned[n], turned[radix - n]);
                        sum + (a + b) * root.re + (a - b) * Complex64::new(0.0, root.im)
                    });
                }
            }
        }
        pace.step(output.len() * radix)
    }
}

/// Bluestein's method: the transform as a convolution with a chirp, in a length that is a power of two.
fn by_convolution(lane: &[Complex64], plan: &Plan, pace: &mut Pace) -> Result<Vec<Complex64>> {
    let (n, padded) = (lane.len(), plan.0.len());
    let chirp = guard::collect((0..n).map(|k| root(k * k % (2 * n), 2 * n)))?;
    let signal = guard::collect((0..padded).map(|k| if k < n { lane[k] * chirp[k] } else { Complex64::ZERO }))?;
    let kernel =
        guard::collect((0..padded).map(|k| chirp.get(k.min(padded - k)).map_or(Complex64::ZERO, Complex64::conj)))?;
    let mut product = plan.run(&signal, pace)?;
    product.iter_mut().zip(plan.run(&kernel, pace)?).for_each(|(x, y)| *x = (*x * y).conj());
    Ok(plan.run(&product, pace)?.iter().zip(chirp).map(|(x, chirp)| x.conj() * chirp / padded as f64).collect())
}

/// The forward transform of the last axis, not scaled.
pub fn transform(array: &Array) -> Result<Array> {
    let n = array.shape().last().map_or(1, |&length| length.max(1));
    let plan = Plan::new(if is_smooth(n) { n } else { (2 * n).next_power_of_two() })?;
    let (mut spectra, mut pace) = (guard::reserve(array.size())?, Pace::default());
    for lane in array.dense::<Complex64>()?.read().chunks_exact(n) {
        spectra.extend(if is_smooth(n) { plan.run(lane, &mut pace) } else { by_convolution(lane, &plan, &mut pace) }?);
    }
    Ok(Array::from_vec(spectra, array.shape()))
}
