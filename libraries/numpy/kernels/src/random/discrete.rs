//! Discrete distributions, whose values are whole floats.

use std::f64::consts::TAU;

use super::Stream;

/// Stirling's series, after a shift that makes it accurate.
fn log_factorial(k: f64) -> f64 {
    if k < 16.0 {
        return (2..=k as u32).map(|n| f64::from(n).ln()).sum();
    }
    let square = k * k;
    (k + 0.5) * k.ln() - k + 0.5 * TAU.ln() + (1.0 / 12.0 - (1.0 / 360.0 - 1.0 / (1260.0 * square)) / square) / k
}

impl Stream {
    /// By products of uniform draws for a small mean, and otherwise by Hörmann's transformed rejection.
    pub(super) fn poisson(&mut self, mean: f64) -> f64 {
        if mean <= 0.0 || !mean.is_finite() {
            return 0.0;
        } else if mean < 10.0 {
            let (floor, mut product, mut count) = ((-mean).exp(), self.bits.uniform(), 0.0);
            while product > floor {
                (product, count) = (product * self.bits.uniform(), count + 1.0);
            }
            return count;
        }
        let b = 0.931 + 2.53 * mean.sqrt();
        let (a, scale, sure) = (-0.059 + 0.02483 * b, 1.1239 + 1.1328 / (b - 3.4), 0.9277 - 3.6224 / (b - 2.0));
        loop {
            let (u, v) = (self.bits.uniform() - 0.5, self.bits.uniform());
            let margin = 0.5 - u.abs();
            let k = ((2.0 * a / margin + b) * u + mean + 0.43).floor();
            let is_hopeless = k < 0.0 || margin < 0.013 && v > margin;
            let is_under =
                || v.ln() + scale.ln() - (a / (margin * margin) + b).ln() <= -mean + k * mean.ln() - log_factorial(k);
            if margin >= 0.07 && v <= sure || !is_hopeless && is_under() {
                return k;
            }
        }
    }

    pub(super) fn binomial(&mut self, n: f64, p: f64) -> f64 {
        let is_valid = (0.0..=1.0).contains(&p) && (0.0..1e19).contains(&n);
        if !is_valid || !self.legacy && (n == 0.0 || p == 0.0) {
            return 0.0;
        }
        let rarer = p.min(1.0 - p);
        let count =
            if n * rarer <= 30.0 { self.binomial_by_inversion(n, rarer) } else { self.binomial_by_rejection(n, rarer) };
        if p > 0.5 { n - count } else { count }
    }

    fn binomial_by_inversion(&mut self, n: f64, p: f64) -> f64 {
        let q = 1.0 - p;
        let (none, bound) = ((n * (-p).ln_1p()).exp(), n.min(n * p + 10.0 * (n * p * q + 1.0).sqrt()));
        loop {
            let (mut count, mut chance, mut u) = (0.0, none, self.bits.uniform());
            while u > chance && count <= bound {
                count += 1.0;
                (u, chance) = (u - chance, (n - count + 1.0) * p * chance / (count * q));
            }
            if count <= bound {
                return count;
            }
        }
    }

    /// Kachitvichyanukul and Schmeiser's hat: a triangle, two parallelograms and two exponential tails.
    fn binomial_by_rejection(&mut self, n: f64, p: f64) -> f64 {
        let (q, peak) = (1.0 - p, n * p + p);
        let mode = peak.floor();
        let reach = (2.195 * (n * p * q).sqrt() - 4.6 * q).floor() + 0.5;
        let (middle, c) = (mode + 0.5, 0.134 + 20.5 / (15.3 + mode));
        let (left, right) = (middle - reach, middle + reach);
        let [left_rate, right_rate] =
            [(peak - left) / (peak - left * p), (right - peak) / (right * q)].map(|a| a * (1.0 + a / 2.0));
        let body = reach * (1.0 + 2.0 * c);
        let with_left_tail = body + c / left_rate;
        let log_chance = |k: f64| k * (p / q).ln() - log_factorial(k) - log_factorial(n - k);
        loop {
            let (u, v) = (self.bits.uniform() * (with_left_tail + c / right_rate), self.bits.uniform());
            let (x, v) = if u <= reach {
                return (middle - reach * v + u).floor();
            } else if u <= body {
                let x = left + (u - reach) / c;
                (x, v * c + 1.0 - (middle - x).abs() / reach)
            } else if u <= with_left_tail {
                (left + v.ln() / left_rate, v * (u - body) * left_rate)
            } else {
                (right - v.ln() / right_rate, v * (u - with_left_tail) * right_rate)
            };
            let k = x.floor();
            if (0.0..=n).contains(&k) && v <= 1.0 && v.ln() <= log_chance(k) - log_chance(mode) {
                return k;
            }
        }
    }

    pub(super) fn geometric(&mut self, p: f64) -> f64 {
        if !(1.0 / 3.0..=1.0).contains(&p) {
            let time = if self.legacy { -(-self.bits.uniform()).ln_1p() } else { self.exponential() };
            return (-time / (-p).ln_1p()).ceil();
        }
        let (u, mut trials, mut chance, mut total) = (self.bits.uniform(), 1.0, p, p);
        while u > total && chance > 0.0 {
            chance *= 1.0 - p;
            (total, trials) = (total + chance, trials + 1.0);
        }
        trials
    }

    pub(super) fn zipf(&mut self, a: f64) -> f64 {
        if !(1.0 + 1e-6..1025.0).contains(&a) {
            return 1.0;
        }
        let (excess, most) = (a - 1.0, i64::MAX as f64);
        let (b, least) = (excess.exp2(), if self.legacy { 0.0 } else { most.powf(-excess) });
        loop {
            let (u, v) = (self.bits.uniform(), self.bits.uniform());
            let x = (u * least + (1.0 - u)).powf(-excess.recip()).floor();
            let t = (1.0 + x.recip()).powf(excess);
            if (1.0..=most).contains(&x) && v * x * (t - 1.0) / (b - 1.0) <= t / b {
                return x;
            }
        }
    }
}
