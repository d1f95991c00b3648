//! Folding and scanning the rows of each group. A NaN is skipped, as is a row of the group -1.

use heimdall_arrays::{Result, guard};

use crate::{MISSING, parallel, same_length, sort, take};

/// A sum that carries its rounding error along (Kahan's), as pandas's grouped and rolling sums do.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sum {
    pub total: f64,
    pub error: f64,
}

impl Sum {
    #[inline]
    pub fn add(&mut self, value: f64) {
        let corrected = value - self.error;
        let total = self.total + corrected;
        let error = total - self.total - corrected;
        // An infinite total has no error to carry.
        *self = Self { total, error: if error.is_finite() { error } else { 0.0 } };
    }
}

/// Which row of a group is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Pick {
    First,
    Last,
    Min,
    Max,
}

impl Pick {
    #[inline]
    fn prefers(self, new: i64, held: i64) -> bool {
        match self {
            _ if new == MISSING => false,
            _ if held == MISSING => true,
            Self::First => false,
            Self::Last => true,
            Self::Min => new < held,
            Self::Max => new > held,
        }
    }
}

/// What a quantile is, where it falls between two values.
#[derive(Clone, Copy)]
pub enum Between {
    Linear,
    Lower,
    Higher,
    Nearest,
    Midpoint,
}

impl Between {
    /// `fraction` is the way from `low`, which has the place `place` in its order, to `high`.
    pub(crate) fn value(self, low: f64, high: f64, place: usize, fraction: f64) -> f64 {
        match self {
            _ if fraction == 0.0 => low,
            Self::Linear => low + (high - low) * fraction,
            Self::Midpoint => (low + high) / 2.0,
            Self::Lower => low,
            Self::Nearest if fraction < 0.5 || (fraction == 0.5 && place.is_multiple_of(2)) => low,
            Self::Higher | Self::Nearest => high,
        }
    }
}

pub struct Groups<'a> {
    codes: &'a [i64],
    count: usize,
}

impl<'a> Groups<'a> {
    /// A code that is not below `count` is in no group.
    pub fn new(codes: &'a [i64], count: usize) -> Result<Self> {
        guard::admit(count, 8)?;
        Ok(Self { codes, count })
    }

    /// Visits each row with the state of its group.
    #[inline]
    fn fold<S: Clone>(&self, length: usize, start: S, mut step: impl FnMut(&mut S, usize)) -> Result<Vec<S>> {
        same_length(length, self.codes.len())?;
        let mut states = guard::filled(start, self.count)?;
        parallel::each_row(length, |row| {
            if let Some(state) = states.get_mut(self.codes[row] as usize) {
                step(state, row);
            }
        })?;
        Ok(states)
    }

    #[inline]
    fn fold_present<S: Clone>(&self, values: &[f64], start: S, step: impl Fn(&mut S, f64)) -> Result<Vec<S>> {
        self.fold(values.len(), start, |state, row| {
            if !values[row].is_nan() {
                step(state, values[row]);
            }
        })
    }

    /// What `step` gives for each row, and `outside` for a row that is in no group.
    fn scan<S: Clone, T: Clone>(
        &self,
        length: usize,
        start: S,
        outside: T,
        step: impl Fn(&mut S, usize) -> T,
    ) -> Result<Vec<T>> {
        let mut results = guard::filled(outside, length)?;
        self.fold(length, start, |state, row| results[row] = step(state, row))?;
        Ok(results)
    }

    pub fn sizes(&self) -> Result<Vec<i64>> {
        self.fold(self.codes.len(), 0, |size, _| *size += 1)
    }

    /// How many rows have their flag clear.
    pub fn count_unflagged(&self, flags: &[u8]) -> Result<Vec<i64>> {
        self.fold(flags.len(), 0, |count, row| *count += i64::from(flags[row] == 0))
    }

    pub fn sum(&self, values: &[f64]) -> Result<Vec<f64>> {
        Ok(self.fold_present(values, Sum::default(), Sum::add)?.into_iter().map(|sum| sum.total).collect())
    }

    pub fn mean(&self, values: &[f64]) -> Result<Vec<f64>> {
        let states = self.fold_present(values, (Sum::default(), 0.0), |(sum, count), value| {
            sum.add(value);
            *count += 1.0;
        })?;
        Ok(states.into_iter().map(|(sum, count)| sum.total / count).collect())
    }

    pub fn product(&self, values: &[f64]) -> Result<Vec<f64>> {
        self.fold_present(values, 1.0, |product, value| *product *= value)
    }

    /// By Welford's method.
    pub fn variance(&self, values: &[f64], ddof: f64) -> Result<Vec<f64>> {
        let states = self.fold_present(values, (0.0, 0.0, 0.0), |(count, mean, squares), value| {
            *count += 1.0;
            let step = value - *mean;
            *mean += step / *count;
            *squares += (value - *mean) * step;
        })?;
        Ok(states.into_iter().map(|(n, _, squares)| if n > ddof { squares / (n - ddof) } else { f64::NAN }).collect())
    }

    /// Integers wrap round, as they do in NumPy.
    pub fn fold_integers(&self, values: &[i64], start: i64, step: impl Fn(i64, i64) -> i64) -> Result<Vec<i64>> {
        self.fold(values.len(), start, |state, row| *state = step(*state, values[row]))
    }

    pub fn scan_integers(&self, values: &[i64], start: i64, step: impl Fn(i64, i64) -> i64) -> Result<Vec<i64>> {
        self.scan(values.len(), start, 0, |state, row| {
            *state = step(*state, values[row]);
            *state
        })
    }

    pub fn running_sum(&self, values: &[f64]) -> Result<Vec<f64>> {
        self.scan(values.len(), Sum::default(), f64::NAN, |sum, row| {
            if values[row].is_nan() {
                return f64::NAN;
            }
            sum.add(values[row]);
            sum.total
        })
    }

    pub fn running_product(&self, values: &[f64]) -> Result<Vec<f64>> {
        self.scan(values.len(), 1.0, f64::NAN, |product, row| {
            if values[row].is_nan() {
                return f64::NAN;
            }
            *product *= values[row];
            *product
        })
    }

    /// The wanted row of each group, or -1 if all its ordinals are missing.
    pub fn pick(&self, ordinals: &[i64], pick: Pick) -> Result<Vec<i64>> {
        let states = self.fold(ordinals.len(), (MISSING, -1), |state, row| {
            if pick.prefers(ordinals[row], state.0) {
                *state = (ordinals[row], row as i64);
            }
        })?;
        Ok(states.into_iter().map(|(_, row)| row).collect())
    }

    /// For each row, the wanted one of its group so far, or -1 if its own ordinal is missing.
    pub fn running_pick(&self, ordinals: &[i64], pick: Pick) -> Result<Vec<i64>> {
        self.scan(ordinals.len(), (MISSING, -1), -1, |state, row| {
            if pick.prefers(ordinals[row], state.0) {
                *state = (ordinals[row], row as i64);
            }
            if ordinals[row] == MISSING { -1 } else { state.1 }
        })
    }

    /// For each row, the last one of its group that is not `missing`, if that is at most `limit` rows back, or -1.
    pub fn last_present(&self, missing: &[u8], limit: usize) -> Result<Vec<i64>> {
        self.scan(missing.len(), (-1, 0), -1, |(last, gap), row| {
            (*last, *gap) = if missing[row] == 0 { (row as i64, 0) } else { (*last, *gap + 1) };
            if *gap <= limit { *last } else { -1 }
        })
    }

    /// How many rows of its group come before each, or -1.
    pub fn places(&self) -> Result<Vec<i64>> {
        self.scan(self.codes.len(), -1, -1, |place, _| {
            *place += 1;
            *place
        })
    }

    /// The rows, group by group, and where each group starts and the last one ends.
    pub fn arrange(&self) -> Result<(Vec<i64>, Vec<i64>)> {
        sort::by_counting(self.codes.len(), self.count, |row| self.codes[row] as usize)
    }

    /// For each row, the one that is `periods` before it in its group, or -1.
    pub fn shift(&self, periods: i64) -> Result<Vec<i64>> {
        let ((rows, starts), mut sources) = (self.arrange()?, guard::filled(-1, self.codes.len())?);
        for bounds in starts.windows(2) {
            let group = &rows[bounds[0] as usize..bounds[1] as usize];
            for (place, &row) in (0_i64..).zip(group) {
                sources[row as usize] = group.get(place.saturating_sub(periods) as usize).copied().unwrap_or(-1);
            }
        }
        Ok(sources)
    }

    pub fn quantile(&self, values: &[f64], share: f64, between: Between) -> Result<Vec<f64>> {
        same_length(values.len(), self.codes.len())?;
        let group_of = |row: usize| if values[row].is_nan() { usize::MAX } else { self.codes[row] as usize };
        let (rows, starts) = sort::by_counting(values.len(), self.count, group_of)?;
        let (mut arranged, mut pace) = (take::gather(values, &rows, None)?, guard::Pace::default());
        let of_group = |bounds: &[i64]| {
            let group = &mut arranged[bounds[0] as usize..bounds[1] as usize];
            pace.step(group.len()).map(|()| quantile(group, share, between))
        };
        starts.windows(2).map(of_group).collect()
    }
}

/// It reorders the values, none of which may be NaN.
pub fn quantile(values: &mut [f64], share: f64, between: Between) -> f64 {
    let Some(last) = values.len().checked_sub(1) else { return f64::NAN };
    let exact = share.clamp(0.0, 1.0) * last as f64;
    let (_, &mut low, above) = values.select_nth_unstable_by(exact as usize, f64::total_cmp);
    between.value(low, above.iter().copied().reduce(f64::min).unwrap_or(low), exact as usize, exact.fract())
}

#[cfg(test)]
mod tests {
    use super::*;

    const CODES: [i64; 6] = [0, 1, 0, -1, 0, 1];
    const VALUES: [f64; 6] = [1.0, f64::NAN, 2.0, 100.0, 6.0, 5.0];

    fn groups() -> Groups<'static> {
        Groups::new(&CODES, 2).unwrap()
    }

    #[test]
    fn folds_skip_missing_values_and_rows_of_no_group() {
        assert_eq!(groups().mean(&VALUES).unwrap(), [3.0, 5.0]);
        assert_eq!(groups().variance(&VALUES, 1.0).unwrap()[0], 7.0);
        assert_eq!(groups().quantile(&VALUES, 0.75, Between::Linear).unwrap(), [4.0, 5.0]);
    }

    #[test]
    fn a_sum_carries_its_rounding_error() {
        assert_eq!(Groups::new(&[0; 10], 1).unwrap().sum(&[0.1; 10]).unwrap(), [1.0]);
    }

    #[test]
    fn a_shift_stays_within_its_group() {
        assert_eq!(groups().shift(1).unwrap(), [-1, -1, 0, -1, 2, 1]);
        assert_eq!(groups().shift(-2).unwrap(), [4, -1, -1, -1, -1, -1]);
    }

    #[test]
    fn the_first_of_equal_extremes_is_picked() {
        assert_eq!(groups().pick(&[3, MISSING, 3, 9, 1, MISSING], Pick::Max).unwrap(), [0, -1]);
    }
}
