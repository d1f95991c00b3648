//! Continuous distributions. The order of the draws is part of the result.

use super::Stream;
use super::layers::{EXPONENTIAL, NORMAL};

/// The part of a layer that lies wholly under the curve.
fn inner_width(layers: &[f64; 256], layer: usize) -> f64 {
    if layer == 1 { 0.0 } else { layers[(layer + 255) % 256] }
}

/// The height that is `fraction` of the way up a layer.
fn height(layers: &[f64; 256], layer: usize, fraction: f64, density: fn(f64) -> f64) -> f64 {
    let (top, bottom) = (density(inner_width(layers, layer)), density(layers[layer]));
    (top - bottom) * fraction + bottom
}

fn bell(x: f64) -> f64 {
    (-0.5 * x * x).exp()
}

impl Stream {
    pub(super) fn normal(&mut self) -> f64 {
        if self.legacy {
            return self.spare_normal.take().unwrap_or_else(|| self.polar_normal());
        }
        loop {
            let word = self.bits.next_u64();
            let magnitude = (word >> 9) & ((1 << 52) - 1);
            let x = magnitude.cast_signed() as f64 * (NORMAL[word as usize & 255] / (1_u64 << 52) as f64);
            if let Some(x) = self.accept_normal(x, word, magnitude, |stream| stream.bits.uniform()) {
                return x;
            }
        }
    }

    pub(super) fn normal32(&mut self) -> f32 {
        let uniform = |stream: &mut Self| f64::from(stream.bits.next_u32() >> 8) / f64::from(1 << 24);
        loop {
            let word = self.bits.next_u32();
            let x = (word >> 9) as f32 * (NORMAL[word as usize & 255] / f64::from(1 << 23)) as f32;
            if let Some(x) = self.accept_normal(x.into(), word.into(), (word >> 9).into(), uniform) {
                return x as f32;
            }
        }
    }

    /// The ziggurat's test of a point `x` in the layer, and with the sign, that `word` names.
    #[inline]
    fn accept_normal(&mut self, x: f64, word: u64, magnitude: u64, uniform: fn(&mut Self) -> f64) -> Option<f64> {
        let (layer, edge) = (word as usize & 255, NORMAL[255]);
        let signed = |x: f64, bits: u64| f64::from_bits(x.to_bits() | (bits >> 8) << 63);
        if x < inner_width(&NORMAL, layer) {
            return Some(signed(x, word));
        } else if layer > 0 {
            return (height(&NORMAL, layer, uniform(self), bell) < bell(x)).then_some(signed(x, word));
        }
        loop {
            let (beyond, y) = (-edge.recip() * (-uniform(self)).ln_1p(), -(-uniform(self)).ln_1p());
            if y + y > beyond * beyond {
                return Some(signed(edge + beyond, magnitude));
            }
        }
    }

    fn polar_normal(&mut self) -> f64 {
        loop {
            let (x, y) = (2.0 * self.bits.uniform() - 1.0, 2.0 * self.bits.uniform() - 1.0);
            let square = x * x + y * y;
            if square < 1.0 && square != 0.0 {
                let scale = (-2.0 * square.ln() / square).sqrt();
                self.spare_normal = Some(scale * x);
                return scale * y;
            }
        }
    }

    pub(super) fn exponential(&mut self) -> f64 {
        if self.legacy {
            return -(1.0 - self.bits.uniform()).ln();
        }
        loop {
            let word = self.bits.next_u64() >> 3;
            let layer = word as usize & 255;
            let x = (word >> 8).cast_signed() as f64 * (EXPONENTIAL[layer] / (1_u64 << 53) as f64);
            if x < inner_width(&EXPONENTIAL, layer) {
                return x;
            } else if layer == 0 {
                return EXPONENTIAL[255] - (-self.bits.uniform()).ln_1p();
            } else if height(&EXPONENTIAL, layer, self.bits.uniform(), |x| (-x).exp()) < (-x).exp() {
                return x;
            }
        }
    }

    /// Marsaglia and Tsang's method, from a shape of one up.
    pub(super) fn gamma(&mut self, shape: f64) -> f64 {
        if shape == 1.0 {
            return self.exponential();
        } else if shape <= 0.0 || !shape.is_finite() {
            return shape;
        } else if shape < 1.0 {
            return self.small_gamma(shape);
        }
        let mode = shape - 1.0 / 3.0;
        loop {
            let x = self.normal();
            let v = 1.0 + (9.0 * mode).sqrt().recip() * x;
            if v > 0.0 {
                let (v, u) = (v * v * v, self.bits.uniform());
                if u < 1.0 - 0.0331 * (x * x) * (x * x) || u.ln() < 0.5 * x * x + mode * (1.0 - v + v.ln()) {
                    return mode * v;
                }
            }
        }
    }

    fn small_gamma(&mut self, shape: f64) -> f64 {
        loop {
            let (u, v) = (self.bits.uniform(), self.exponential());
            let y = if u <= 1.0 - shape { 0.0 } else { -((1.0 - u) / shape).ln() };
            let x = if u <= 1.0 - shape { u } else { 1.0 - shape + shape * y }.powf(shape.recip());
            if x <= v + y {
                return x;
            }
        }
    }

    /// Jöhnk's method where both shapes are small.
    pub(super) fn beta(&mut self, a: f64, b: f64) -> f64 {
        if !(a > 0.0 && a <= 1.0 && b > 0.0 && b <= 1.0) {
            let (x, y) = (self.gamma(a), self.gamma(b));
            return x / (x + y);
        }
        loop {
            let (u, v) = (self.bits.uniform(), self.bits.uniform());
            let (x, y) = (u.powf(a.recip()), v.powf(b.recip()));
            if x + y == 0.0 {
                return (1.0 + (v.ln() / b - u.ln() / a).exp()).recip();
            } else if x + y <= 1.0 {
                return x / (x + y);
            }
        }
    }
}
