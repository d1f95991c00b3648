//! `exp` of many numbers at once, with the vector instructions of the machine that it runs on.
//!
//! With x = n ln 2 + r, the result is 2ⁿ · exp(r). The series for exp(r) keeps the rounding error of its first two terms,
//! so the whole error is little over half a unit in the last place. It has no table, as lookups do not vectorise.

/// Below this many, the C library's last digit matters more than speed.
const FEW: usize = 1024;
/// Beyond this, the power of two is out of the normal range.
const LARGEST: f64 = 700.0;
/// Adding it rounds to a whole number, and leaves that in the low bits.
const ROUNDER: f64 = (3_u64 << 51) as f64;
/// What `LN_2` lacks of the logarithm of two.
const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;

/// 1/13! down to 1/2!.
const SERIES: [f64; 12] = {
    let (mut terms, mut factorial, mut n) = ([0.0; 12], 1.0, 2);
    while n <= 13 {
        factorial *= n as f64;
        terms[13 - n] = 1.0 / factorial;
        n += 1;
    }
    terms
};

pub(super) fn exp(values: &[f64], out: &mut Vec<f64>) {
    let vectors = pulp::Arch::new();
    if values.len() < FEW || matches!(vectors, pulp::Arch::Scalar) {
        return out.extend(values.iter().map(|x| x.exp()));
    }
    let start = out.len();
    out.resize(start + values.len(), 0.0);
    let results = &mut out[start..];
    let has_extremes = vectors.dispatch(
        #[inline(always)]
        || {
            let mut has_extremes = false;
            for (result, &x) in results.iter_mut().zip(values) {
                let shifted = x.mul_add(std::f64::consts::LOG2_E, ROUNDER);
                let n = shifted - ROUNDER;
                let (exact, rest) = (n.mul_add(-std::f64::consts::LN_2, x), n * -LN_2_REST);
                let (r, head) = (exact + rest, 1.0 + exact);
                let mut series = SERIES[0];
                for term in &SERIES[1..] {
                    series = series.mul_add(r, *term);
                }
                let tail = (r * r).mul_add(series, 1.0 - head + exact + rest);
                *result = (head + tail) * f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52);
                has_extremes |= x.abs() > LARGEST;
            }
            has_extremes
        },
    );
    if has_extremes {
        results.iter_mut().zip(values).filter(|(_, x)| x.abs() > LARGEST).for_each(|(result, x)| *result = x.exp());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_nearly_always_the_c_librarys_result() {
        let mut values: Vec<_> = (-50_000..50_000).map(|n| f64::from(n) * 0.0151).collect();
        values.extend([f64::NEG_INFINITY, f64::INFINITY]);
        let mut results = Vec::new();
        exp(&values, &mut results);
        let apart: Vec<_> = results.iter().zip(&values).map(|(y, x)| y.to_bits().abs_diff(x.exp().to_bits())).collect();
        assert!(apart.iter().all(|&units| units <= 1) && apart.iter().sum::<u64>() < apart.len() as u64 / 50);
    }

    #[test]
    fn a_nan_stays_one() {
        let mut results = Vec::new();
        exp(&[f64::NAN; FEW], &mut results);
        assert!(results.iter().all(|value| value.is_nan()));
    }
}
