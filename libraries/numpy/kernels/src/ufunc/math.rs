//! Functions of single numbers, where NumPy's differ from Rust's.

use num_complex::Complex64;

/// NaN wins, and of two zeros the second.
pub(crate) fn maximum<T: PartialOrd>(x: T, y: T) -> T {
    if x > y || x.partial_cmp(&x).is_none() { x } else { y }
}

pub(crate) fn minimum<T: PartialOrd>(x: T, y: T) -> T {
    if x < y || x.partial_cmp(&x).is_none() { x } else { y }
}

/// The quotient rounded down, and a remainder with the divisor's sign.
pub(super) fn divmod(x: f64, y: f64) -> (f64, f64) {
    let rest = x % y;
    if y == 0.0 {
        return (x / y, rest);
    }
    let wraps = rest != 0.0 && (y < 0.0) != (rest < 0.0);
    let quotient = ((x - rest) / y - f64::from(wraps)).round();
    let rest = if wraps { rest + y } else { rest };
    (
        if quotient == 0.0 { quotient.copysign(x / y) } else { quotient },
        if rest == 0.0 { rest.copysign(y) } else { rest },
    )
}

pub(super) fn divmod_integers(x: i64, y: i64) -> (i64, i64) {
    if y == 0 {
        return (0, 0);
    }
    let (quotient, rest) = (x.wrapping_div(y), x.wrapping_rem(y));
    if rest != 0 && (rest < 0) != (y < 0) { (quotient - 1, rest + y) } else { (quotient, rest) }
}

pub(super) fn wrapping_power(mut base: u64, mut exponent: u64) -> u64 {
    let mut result = 1_u64;
    while exponent > 0 {
        result = result.wrapping_mul(if exponent & 1 == 1 { base } else { 1 });
        (base, exponent) = (base.wrapping_mul(base), exponent >> 1);
    }
    result
}

pub(super) fn gcd(x: u64, y: u64) -> u64 {
    if y == 0 { x } else { gcd(y, x % y) }
}

pub(super) fn lcm(x: u64, y: u64) -> u64 {
    x.checked_div(gcd(x, y)).unwrap_or(0).wrapping_mul(y)
}

pub(super) fn log_add_exp(x: f64, y: f64) -> f64 {
    if x == y { x + std::f64::consts::LN_2 } else { maximum(x, y) + (-(x - y).abs()).exp().ln_1p() }
}

/// Smith's method, which does not overflow on the way.
pub(super) fn divide_complex(x: Complex64, y: Complex64) -> Complex64 {
    if y == Complex64::ZERO {
        x / 0.0
    } else if y.re.abs() >= y.im.abs() {
        let ratio = y.im / y.re;
        Complex64::new(x.re + x.im * ratio, x.im - x.re * ratio) * (1.0 / (y.re + y.im * ratio))
    } else {
        let ratio = y.re / y.im;
        Complex64::new(x.re * ratio + x.im, x.im * ratio - x.re) * (1.0 / (y.im + y.re * ratio))
    }
}

pub(super) fn power_complex(x: Complex64, y: Complex64) -> Complex64 {
    if y.im == 0.0 && y.re.fract() == 0.0 && y.re.abs() < 100.0 {
        let power = x.powu(y.re.abs() as u32);
        return if y.re < 0.0 { divide_complex(Complex64::ONE, power) } else { power };
    }
    if x == Complex64::ZERO { x } else { (y * x.ln()).exp() }
}

/// Without the detour through an angle, so that exact roots are exact.
pub(super) fn sqrt_complex(z: Complex64) -> Complex64 {
    let larger = (0.5 * (z.norm() + z.re.abs())).sqrt();
    let smaller = if larger == 0.0 { 0.0 } else { 0.5 * (z.im.abs() / larger) };
    let (re, im) = if z.re >= 0.0 { (larger, smaller) } else { (smaller, larger) };
    Complex64::new(re, im.copysign(z.im))
}
