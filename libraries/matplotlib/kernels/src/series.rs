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

/// One value of each column in turn. A short column repeats, and an empty one gives NaN.
pub fn interleave<'a>(columns: &'a [&[f64]]) -> impl Iterator<Item = f64> + 'a {
    let rows = columns.iter().map(|column| column.len()).max().unwrap_or(0);
    let nth = |column: &[f64], row: usize| column.get(row % column.len().max(1)).copied().unwrap_or(f64::NAN);
    (0..rows).flat_map(move |row| columns.iter().map(move |column| nth(column, row)))
}

/// The x and the y at an angle in radians. A negative radius stays at the middle.
pub fn from_polar(angle: f64, radius: f64) -> (f64, f64) {
    // `max` would turn a NaN, which is a gap, into zero.
    let radius = if radius < 0.0 { 0.0 } else { radius };
    (radius * angle.cos(), radius * angle.sin())
}

/// The mean, and the sum of the squared distances from it.
pub fn moments(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (mean, values.iter().map(|value| (value - mean).powi(2)).sum())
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

#[cfg(test)]
mod tests {
    use super::*;

    const NAN: f64 = f64::NAN;

    #[test]
    fn only_a_masked_log_scale_drops_what_is_not_positive() {
        assert_eq!([100.0, 0.0].map(|value| Scale::Log.apply(value)), [2.0, -1000.0]);
        assert!(Scale::MaskedLog.apply(0.0).is_nan());
    }

    #[test]
    fn a_symmetric_log_scale_is_linear_near_zero() {
        let scale = Scale::SymmetricLog { threshold: 1.0, width: 2.0 };
        assert_eq!([0.5, 1.0, -100.0].map(|value| scale.apply(value)), [1.0, 2.0, -4.0]);
    }

    #[test]
    fn infinity_is_missing_on_any_scale() {
        assert!(Scale::Linear.apply(f64::INFINITY).is_nan());
    }

    #[test]
    fn bounds_skip_a_point_with_either_coordinate_missing() {
        assert_eq!(bounds(&[-1.0, NAN, 2.0, 3.0, 9.0], &[0.0, 0.0, 0.0, 0.0, NAN]), Some((-1.0, 3.0, 2.0)));
        assert_eq!(bounds(&[NAN], &[]), None);
    }

    #[test]
    fn only_the_last_bin_holds_its_right_edge() {
        assert_eq!(histogram(&[(vec![0.0, 1.0, 2.0, 2.5, NAN], vec![0.0, 1.0, 2.0])], &[]), [1.0, 2.0]);
    }

    #[test]
    fn the_last_dimension_of_a_histogram_varies_fastest() {
        let at = |value| (vec![value], vec![0.0, 1.0, 2.0]);
        assert_eq!(histogram(&[at(0.5), at(1.5)], &[7.0]), [0.0, 7.0, 0.0, 0.0]);
    }

    #[test]
    fn interpolation_goes_on_beyond_the_ends() {
        assert_eq!([-1.0, 0.5, 3.0].map(|at| interpolate(at, &[0.0, 1.0, 2.0], &[0.0, 2.0, 3.0])), [-2.0, 1.0, 4.0]);
    }

    #[test]
    fn a_short_column_repeats_when_interleaved() {
        assert_eq!(interleave(&[&[1.0, 2.0], &[9.0]]).collect::<Vec<_>>(), [1.0, 9.0, 2.0, 9.0]);
    }

    #[test]
    fn a_negative_radius_is_at_the_middle_and_a_missing_one_is_a_gap() {
        assert_eq!([from_polar(0.0, 2.0), from_polar(0.0, -2.0)], [(2.0, 0.0), (0.0, 0.0)]);
        assert!(from_polar(0.0, NAN).0.is_nan());
    }

    #[test]
    fn moments_keep_their_precision_far_from_zero() {
        assert_eq!(moments(&[1e9 + 1.0, 1e9 + 3.0]), (1e9 + 2.0, 2.0));
    }

    #[test]
    fn the_density_of_one_value_is_the_normal_curve() {
        assert!((density(&[5.0], 1.0, 6.0) - 0.241_970_724_5).abs() < 1e-9);
    }

    #[test]
    fn a_missing_value_parts_a_band() {
        let (along, across) = band(&[0.0, 1.0, 2.0, 3.0], &[5.0, 6.0, NAN, 7.0], &[0.0; 4]);
        assert_eq!(format!("{along:?}"), "[0.0, 1.0, 1.0, 0.0, NaN, 3.0, 3.0, NaN]");
        assert_eq!(across[..4], [5.0, 6.0, 0.0, 0.0]);
    }
}
