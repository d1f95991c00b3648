//! Arithmetic on whole columns of numbers.

/// How an axis or a colour scale bends its values.
#[derive(Clone, Copy)]
pub enum Scale {
    Linear,
    /// What is not positive lies far below everything else.
    Log,
    /// What is not positive is missing.
    MaskedLog,
    /// Linear within `threshold` of zero, which takes the room of `width` powers of ten.
    SymmetricLog {
        threshold: f64,
        width: f64,
    },
    Power(f64),
}

impl Scale {
    pub fn apply(self, value: f64) -> f64 {
        match self {
            _ if !value.is_finite() => f64::NAN,
            Self::Linear => value,
            Self::Log | Self::MaskedLog if value > 0.0 => value.log10(),
            Self::Log => -1000.0,
            Self::MaskedLog => f64::NAN,
            Self::SymmetricLog { threshold, width } if value.abs() <= threshold => value * width,
            Self::SymmetricLog { threshold, width } => {
                (threshold * (width + (value.abs() / threshold).log10())).copysign(value)
            }
            Self::Power(exponent) if value > 0.0 => value.powf(exponent),
            Self::Power(_) => value,
        }
    }
}

/// The least, the greatest and the least positive of the finite values whose partner, if they have one, is finite.
pub fn bounds(values: &[f64], partners: &[f64]) -> Option<(f64, f64, f64)> {
    let (mut low, mut high, mut positive) = (f64::INFINITY, f64::NEG_INFINITY, f64::INFINITY);
    for (index, &value) in values.iter().enumerate() {
        if value.is_finite() && partners.get(index).is_none_or(|partner| partner.is_finite()) {
            (low, high) = (low.min(value), high.max(value));
            positive = if value > 0.0 { positive.min(value) } else { positive };
        }
    }
    (low <= high).then_some((low, high, positive))
}

/// The bin of a value. Each bin holds its left edge, and the last its right edge too.
fn bin(value: f64, edges: &[f64]) -> Option<usize> {
    let [first, inner @ .., last] = edges else { return None };
    (*first..=*last).contains(&value).then(|| inner.partition_point(|&edge| edge <= value))
}

/// The weight in each bin, over as many dimensions as there are pairs of values and edges. The last varies fastest.
pub fn histogram(dimensions: &[(Vec<f64>, Vec<f64>)], weights: &[f64]) -> Vec<f64> {
    let mut totals = vec![0.0; dimensions.iter().map(|(_, edges)| edges.len().saturating_sub(1)).product()];
    for index in 0..dimensions.iter().map(|(values, _)| values.len()).min().unwrap_or(0) {
        let cell = dimensions
            .iter()
            .try_fold(0, |cell, (values, edges)| Some(bin(values[index], edges)? + cell * (edges.len() - 1)));
        if let Some(cell) = cell {
            totals[cell] += weights.get(index).unwrap_or(&1.0);
        }
    }
    totals
}

/// The line through the points `from` and `to`, which goes on beyond its ends.
pub fn interpolate(value: f64, from: &[f64], to: &[f64]) -> f64 {
    let count = from.len().min(to.len());
    if count < 2 {
        return f64::NAN;
    }
    let right = from[..count].partition_point(|&edge| edge <= value).clamp(1, count - 1);
    to[right - 1] + (value - from[right - 1]) / (from[right] - from[right - 1]) * (to[right] - to[right - 1])
}

/// The Gaussian kernel estimate of the density of `values` at one place.
pub fn density(values: &[f64], bandwidth: f64, at: f64) -> f64 {
    let total: f64 = values.iter().map(|value| (-0.5 * ((value - at) / bandwidth).powi(2)).exp()).sum();
    total / (values.len() as f64 * bandwidth * std::f64::consts::TAU.sqrt())
}

/// The polygons between two curves, with a NaN after each. A NaN in any of the three columns parts them.
pub fn band(along: &[f64], first: &[f64], second: &[f64]) -> (Vec<f64>, Vec<f64>) {
    let rows: Vec<_> =
        along.iter().zip(first).zip(second).map(|((&at, &first), &second)| [at, first, second]).collect();
    let runs = rows.split(|row| !row.iter().all(|value| value.is_finite())).filter(|run| !run.is_empty());
    runs.flat_map(|run| {
        let back = run.iter().rev().map(|row| (row[0], row[2]));
        run.iter().map(|row| (row[0], row[1])).chain(back).chain([(f64::NAN, f64::NAN)])
    })
    .unzip()
}
