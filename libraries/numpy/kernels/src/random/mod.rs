//! Random numbers, in the same streams as NumPy's `RandomState` and `Generator`.

mod bits;
mod continuous;
mod discrete;
mod layers;

pub use bits::Bits;

use crate::guard::{self, Pace};
use crate::layout;
use crate::{Array, Element, Error, Result};

#[derive(Clone, Debug)]
pub struct Stream {
    pub bits: Bits,
    /// Whether to use the methods of `RandomState` rather than those of `Generator`.
    pub legacy: bool,
    /// The legacy method makes normal values in pairs.
    pub spare_normal: Option<f64>,
}

/// What a word of random bits has left for draws of a narrow type.
#[derive(Default)]
struct Leftover {
    word: u32,
    bits: u32,
}

impl Stream {
    /// Each parameter is one value, or one for each position of `shape`.
    fn fill<P: Element, T: Element>(
        &mut self,
        parameters: &[Array],
        shape: &[usize],
        draw: &mut dyn FnMut(&mut Self, [P; 3]) -> T,
    ) -> Result<Array> {
        let (count, mut pace) = (layout::count(shape)?, Pace::default());
        let mut values = guard::reserve(count)?;
        let spread = |parameter: &Array| match parameter.broadcast_to(shape) {
            None => Error::value("shape mismatch: objects cannot be broadcast to a single shape"),
            Some(_) if parameter.size() == 1 => parameter.dense::<P>(),
            Some(spread) => spread.dense(),
        };
        let parameters: Vec<_> = parameters.iter().map(spread).collect::<Result<_>>()?;
        let parameters: Vec<_> = parameters.iter().map(|parameter| parameter.read()).collect();
        let mut current = [P::zeroed(); 3];
        for n in 0..count {
            current.iter_mut().zip(&parameters).for_each(|(value, all)| *value = all[n.min(all.len() - 1)]);
            values.push(draw(self, current));
            pace.step(8)?;
        }
        Ok(Array::from_vec(values, shape))
    }

    /// Draws from the distribution of this name, whose parameters the caller has checked.
    pub fn draw(&mut self, name: &str, parameters: &[Array], shape: &[usize]) -> Result<Array> {
        let mut draw: fn(&mut Self, [f64; 3]) -> f64 = match name {
            "uniform" => |stream, _| stream.bits.uniform(),
            "uniform32" => |stream, _| f64::from(stream.bits.next_u32() >> 8) / f64::from(1 << 24),
            "normal" => |stream, _| stream.normal(),
            "normal32" => |stream, _| stream.normal32().into(),
            "exponential" => |stream, _| stream.exponential(),
            "gamma" => |stream, [shape, ..]| stream.gamma(shape),
            "beta" => |stream, [a, b, _]| stream.beta(a, b),
            "t" => |stream, [df, ..]| stream.normal() * (df / 2.0).sqrt() / stream.gamma(df / 2.0).sqrt(),
            "f" => |stream, [a, b, _]| (2.0 * stream.gamma(a / 2.0) * b) / (2.0 * stream.gamma(b / 2.0) * a),
            "cauchy" => |stream, _| stream.normal() / stream.normal(),
            "poisson" => |stream, [mean, ..]| stream.poisson(mean),
            "binomial" => |stream, [n, p, _]| stream.binomial(n, p),
            "negative_binomial" => |stream, [n, p, _]| {
                let mean = stream.gamma(n) * ((1.0 - p) / p);
                stream.poisson(mean)
            },
            "geometric" => |stream, [p, ..]| stream.geometric(p),
            "zipf" => |stream, [a, ..]| stream.zipf(a),
            "raw" => {
                return self.fill::<f64, u64>(&[], shape, &mut |stream, _| match stream.bits {
                    Bits::Mt19937 { .. } => stream.bits.next_u32().into(),
                    Bits::Pcg64 { .. } => stream.bits.next_u64(),
                });
            }
            _ => return Err(Error::Unsupported),
        };
        self.fill(parameters, shape, &mut draw)
    }

    /// Integers from zero to `most` inclusive, as NumPy draws them for a type that is `width` bits wide.
    pub fn integers(&mut self, most: Array, width: u32, shape: &[usize]) -> Result<Array> {
        let mut leftover = Leftover::default();
        self.fill(&[most], shape, &mut |stream, [most, ..]: [u64; 3]| {
            stream.up_to(most, width, stream.legacy, &mut leftover)
        })
    }

    fn word(&mut self, width: u32, leftover: &mut Leftover) -> u64 {
        match width {
            64.. => self.bits.next_u64(),
            32.. => self.bits.next_u32().into(),
            _ => {
                if leftover.bits < width {
                    *leftover = Leftover { word: self.bits.next_u32(), bits: 32 };
                }
                let word = leftover.word & ((1 << width) - 1);
                *leftover = Leftover { word: leftover.word >> width, bits: leftover.bits - width };
                word.into()
            }
        }
    }

    /// By masking and retrying, or else by Lemire's multiplication.
    fn up_to(&mut self, most: u64, width: u32, masked: bool, leftover: &mut Leftover) -> u64 {
        if most == 0 {
            return 0;
        }
        let width = if most > u32::MAX.into() { 64 } else { width.clamp(64 - most.leading_zeros(), 32) };
        let (count, span) = (u128::from(most) + 1, 1_u128 << width);
        loop {
            let word = self.word(width, leftover);
            let (low_bits, product) = (word & (u64::MAX >> most.leading_zeros()), u128::from(word) * count);
            let fraction = product & (span - 1);
            if masked && low_bits <= most {
                return low_bits;
            } else if !masked && (fraction >= count || fraction >= span % count) {
                return (product >> width) as u64;
            }
        }
    }

    /// Swaps each item from the last down to `first` with one before it.
    fn shuffle(&mut self, items: &mut [i64], first: usize, masked: bool) -> Result<()> {
        let mut pace = Pace::default();
        for n in (first..items.len()).rev() {
            items.swap(n, self.up_to(n as u64, 64, masked, &mut Leftover::default()) as usize);
            pace.step(8)?;
        }
        Ok(())
    }

    pub fn permutation(&mut self, length: usize) -> Result<Array> {
        let mut items = guard::collect((0..length).map(|n| n as i64))?;
        self.shuffle(&mut items, 1, true).map(|()| Array::vector(items))
    }

    /// `count` different integers below `population`.
    pub fn sample(&mut self, population: usize, count: usize, shuffled: bool) -> Result<Array> {
        let first = population.checked_sub(count).ok_or(Error::Unsupported)?;
        if population > 10_000 && count > population / if shuffled { 50 } else { 20 } {
            let mut items = guard::collect((0..population).map(|n| n as i64))?;
            self.shuffle(&mut items, first.max(1), false)?;
            return Ok(Array::vector(items.split_off(first)));
        }
        // Floyd's method.
        guard::admit(count, 32)?;
        let (mut items, mut seen, mut pace) = (Vec::new(), std::collections::HashSet::new(), Pace::default());
        for most in first as u64..population as u64 {
            let drawn = self.up_to(most, 64, false, &mut Leftover::default());
            let item = if seen.contains(&drawn) { most } else { drawn };
            seen.insert(item);
            items.push(item.cast_signed());
            pace.step(64)?;
        }
        self.shuffle(&mut items, if shuffled { 1 } else { count }, false).map(|()| Array::vector(items))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, integers, values};

    /// As `RandomState(0)`, which gave the values below.
    fn legacy() -> Stream {
        Stream { bits: Bits::twister(0), legacy: true, spare_normal: None }
    }

    #[test]
    fn the_twister_gives_numpys_normal_values() {
        assert_close(&values(legacy().draw("normal", &[], &[2])), &[1.764_052_345_967_664, 0.400_157_208_367_223_3]);
    }

    #[test]
    fn the_twister_gives_numpys_integers() {
        assert_eq!(values::<i64>(legacy().integers(integers(&[9]), 64, &[4])), [5, 0, 3, 3]);
    }

    #[test]
    fn the_twister_gives_numpys_permutation() {
        assert_eq!(values::<i64>(legacy().permutation(5)), [2, 0, 1, 3, 4]);
    }
}
