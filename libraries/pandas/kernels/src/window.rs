//! Statistics of a moving window, and exponentially weighted ones. A NaN is no observation.

use std::collections::VecDeque;
use std::ops::Range;

use heimdall_arrays::{Result, guard};

use crate::groups::{Between, Sum};
use crate::{parallel, same_length};

#[derive(Clone, Copy)]
pub enum Statistic {
    Sum,
    Mean,
    Variance { ddof: f64 },
    Min,
    Max,
    Quantile { share: f64, between: Between },
}

/// What a window holds. Values leave in the order in which they came.
trait State: Default {
    fn add(&mut self, value: f64);
    fn remove(&mut self, value: f64);
}

/// How many of the latest values are equal. A window of equal values has an exact result, whatever came before it.
#[derive(Default)]
struct Repeats {
    value: f64,
    count: usize,
}

impl Repeats {
    fn add(&mut self, value: f64) {
        *self = Self { value, count: if value == self.value { self.count + 1 } else { 1 } };
    }
}

#[derive(Default)]
struct Total {
    sum: Sum,
    removal_error: f64,
    repeats: Repeats,
}

impl State for Total {
    fn add(&mut self, value: f64) {
        self.sum.add(value);
        self.repeats.add(value);
    }

    fn remove(&mut self, value: f64) {
        let mut sum = Sum { total: self.sum.total, error: self.removal_error };
        sum.add(-value);
        (self.sum.total, self.removal_error) = (sum.total, sum.error);
    }
}

#[derive(Default)]
struct Spread {
    count: f64,
    mean: f64,
    squares: f64,
    /// The greatest that `squares` has been.
    peak: f64,
    repeats: Repeats,
}

impl State for Spread {
    fn add(&mut self, value: f64) {
        self.count += 1.0;
        let step = value - self.mean;
        self.mean += step / self.count;
        self.squares += step * (value - self.mean);
        self.peak = self.peak.max(self.squares);
        self.repeats.add(value);
    }

    fn remove(&mut self, value: f64) {
        self.count -= 1.0;
        if self.count == 0.0 {
            *self = Self::default();
            return;
        }
        let step = value - self.mean;
        self.mean -= step / self.count;
        self.squares -= step * (value - self.mean);
    }
}

/// The values that may yet be the least.
#[derive(Default)]
struct Least(VecDeque<f64>);

impl State for Least {
    fn add(&mut self, value: f64) {
        while self.0.pop_back_if(|last| *last > value).is_some() {}
        self.0.push_back(value);
    }

    fn remove(&mut self, value: f64) {
        self.0.pop_front_if(|first| *first == value);
    }
}

#[derive(Default)]
struct Ordered(VecDeque<f64>);

impl State for Ordered {
    fn add(&mut self, value: f64) {
        self.0.insert(self.0.partition_point(|&held| held < value), value);
    }

    fn remove(&mut self, value: f64) {
        self.0.remove(self.0.partition_point(|&held| held < value));
    }
}

pub struct Windows<'a> {
    pub starts: &'a [i64],
    pub ends: &'a [i64],
    /// A window with fewer observations gives NaN.
    pub min_count: usize,
}

fn filled<S: State>(values: &[f64]) -> S {
    let mut state = S::default();
    values.iter().filter(|value| !value.is_nan()).for_each(|&value| state.add(value));
    state
}

impl Windows<'_> {
    fn slide<S: State>(&self, values: &[f64], result: impl Fn(&mut S, usize, &[f64]) -> f64) -> Result<Vec<f64>> {
        same_length(self.starts.len(), self.ends.len())?;
        let (mut state, mut held, mut count) = (S::default(), 0..0, 0);
        let (mut results, mut pace) = (guard::reserve(self.starts.len())?, guard::Pace::default());
        let present = |rows: Range<usize>| values[rows].iter().copied().filter(|value| !value.is_nan());
        for (&start, &end) in self.starts.iter().zip(self.ends) {
            let end = end.clamp(0, values.len() as i64);
            let (start, end) = (start.clamp(0, end) as usize, end as usize);
            if start >= held.end || start < held.start || end < held.end {
                (state, held, count) = (S::default(), start..start, 0);
            }
            for value in present(held.start..start) {
                state.remove(value);
                count -= 1;
            }
            for value in present(held.end..end) {
                state.add(value);
                count += 1;
            }
            pace.step(8 * (end - held.end))?;
            held = start..end;
            results.push(if count < self.min_count {
                f64::NAN
            } else {
                result(&mut state, count, &values[start..end])
            });
        }
        Ok(results)
    }

    pub fn apply(&self, values: &[f64], statistic: Statistic) -> Result<Vec<f64>> {
        match statistic {
            Statistic::Sum => self.slide(values, |total: &mut Total, count, _| match count {
                0 => 0.0,
                _ if total.repeats.count >= count => total.repeats.value * count as f64,
                _ => total.sum.total,
            }),
            Statistic::Mean => self.slide(values, |total: &mut Total, count, _| match count {
                0 => f64::NAN,
                _ if total.repeats.count >= count => total.repeats.value,
                _ => total.sum.total / count as f64,
            }),
            Statistic::Variance { ddof } => self.slide(values, |spread: &mut Spread, count, window| {
                if count == 0 || count as f64 <= ddof {
                    return f64::NAN;
                }
                if spread.repeats.count >= count {
                    return 0.0;
                }
                // Once a far larger value has left, most of what remains is its rounding error.
                if spread.squares < spread.peak * 1e-6 {
                    *spread = filled(window);
                }
                spread.squares / (count as f64 - ddof)
            }),
            Statistic::Min => {
                self.slide(values, |least: &mut Least, _, _| least.0.front().copied().unwrap_or(f64::NAN))
            }
            Statistic::Max => {
                let negated = parallel::tabulate(values.len(), |row| -values[row])?;
                Ok(self.apply(&negated, Statistic::Min)?.into_iter().map(|value| -value).collect())
            }
            Statistic::Quantile { share, between } => self.slide(values, |ordered: &mut Ordered, count, _| {
                let Some(last) = count.checked_sub(1) else { return f64::NAN };
                let exact = share.clamp(0.0, 1.0) * last as f64;
                let place = exact as usize;
                between.value(ordered.0[place], ordered.0[last.min(place + 1)], place, exact.fract())
            }),
        }
    }
}

/// Weights that shrink by `1 - alpha` at each step.
pub struct Decay<'a> {
    pub alpha: f64,
    /// Whether each observation starts with the weight 1, where otherwise the result is a plain recurrence.
    pub adjusts: bool,
    /// Whether a missing value takes no step.
    pub ignores_missing: bool,
    pub min_count: usize,
    /// The steps from each row to the next, where they are not all 1.
    pub steps: Option<&'a [f64]>,
}

impl Decay<'_> {
    /// Calls `observe(row, old, new)` at each observation, with the weights of the past and of that row, and `result`
    /// at each row that has enough behind it.
    fn run<S>(
        &self,
        length: usize,
        is_present: impl Fn(usize) -> bool,
        mut state: S,
        observe: impl Fn(&mut S, usize, f64, f64),
        result: impl Fn(&S) -> f64,
    ) -> Result<Vec<f64>> {
        let (mut results, mut old, mut count) = (guard::filled(f64::NAN, length)?, 0.0, 0);
        parallel::each_row(length, |row| {
            if is_present(row) || !self.ignores_missing {
                let step = self.steps.and_then(|steps| steps.get(row.wrapping_sub(1)));
                old *= step.map_or(1.0 - self.alpha, |&step| (1.0 - self.alpha).powf(step));
            }
            if is_present(row) {
                let new = match self.steps {
                    _ if self.adjusts || count == 0 => 1.0,
                    Some(_) => 1.0 - old,
                    None => self.alpha,
                };
                observe(&mut state, row, old, new);
                old = if self.adjusts { old + new } else { 1.0 };
                count += 1;
            }
            if count >= self.min_count.max(1) {
                results[row] = result(&state);
            }
        })?;
        Ok(results)
    }

    pub fn mean(&self, values: &[f64]) -> Result<Vec<f64>> {
        let observe = |mean: &mut f64, row: usize, old, new| *mean = blend(*mean, values[row], old, new);
        self.run(values.len(), |row| !values[row].is_nan(), 0.0, observe, |&mean| mean)
    }

    pub fn covariance(&self, xs: &[f64], ys: &[f64], is_biased: bool) -> Result<Vec<f64>> {
        same_length(xs.len(), ys.len())?;
        // The two means, the covariance, and the sum of the squared weights as a share of the square of their sum.
        let observe = |(x, y, covariance, squares): &mut (f64, f64, f64, f64), row: usize, old: f64, new: f64| {
            let (next_x, next_y) = (blend(*x, xs[row], old, new), blend(*y, ys[row], old, new));
            let past = *covariance + (*x - next_x) * (*y - next_y);
            *covariance = (old * past + new * (xs[row] - next_x) * (ys[row] - next_y)) / (old + new);
            *squares = (*squares * old * old + new * new) / ((old + new) * (old + new));
            (*x, *y) = (next_x, next_y);
        };
        let result = |&(_, _, covariance, squares): &(f64, f64, f64, f64)| match squares {
            _ if is_biased => covariance,
            ..1.0 => covariance / (1.0 - squares),
            _ => f64::NAN,
        };
        self.run(xs.len(), |row| !xs[row].is_nan() && !ys[row].is_nan(), (0.0, 0.0, 0.0, 0.0), observe, result)
    }
}

fn blend(mean: f64, value: f64, old: f64, new: f64) -> f64 {
    if mean == value { mean } else { (old * mean + new * value) / (old + new) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn threes(values: &[f64], statistic: Statistic) -> Vec<f64> {
        let ends: Vec<_> = (3..=values.len() as i64).collect();
        let starts: Vec<_> = ends.iter().map(|end| end - 3).collect();
        Windows { starts: &starts, ends: &ends, min_count: 1 }.apply(values, statistic).unwrap()
    }

    #[test]
    fn values_enter_and_leave() {
        let values = [4.0, 1.0, f64::NAN, 3.0, 3.0, 9.0];
        assert_eq!(threes(&values, Statistic::Sum), [5.0, 4.0, 6.0, 15.0]);
        assert_eq!(threes(&values, Statistic::Max), [4.0, 3.0, 3.0, 9.0]);
        assert_eq!(threes(&values, Statistic::Quantile { share: 0.5, between: Between::Linear }), [2.5, 2.0, 3.0, 3.0]);
    }

    #[test]
    fn a_huge_value_leaves_no_trace_in_the_variance() {
        assert_eq!(threes(&[1e15, 1.0, 2.0, 3.0], Statistic::Variance { ddof: 1.0 })[1], 1.0);
    }

    #[test]
    fn an_unadjusted_mean_is_a_recurrence() {
        let decay = Decay { alpha: 0.5, adjusts: false, ignores_missing: false, min_count: 0, steps: None };
        assert_eq!(decay.mean(&[2.0, 4.0, 7.0]).unwrap(), [2.0, 3.0, 5.0]);
    }
}
