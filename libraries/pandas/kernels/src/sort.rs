//! Stable ordering by several keys, and ranks.
//!
//! A key is a column of *ordinals*: integers that are ordered as its values are, with [`MISSING`] for a missing one.

use heimdall_arrays::{Result, guard};

use crate::{MISSING, parallel, same_length, take};

/// A part of this many rows is sorted in one step.
const PART: usize = 1 << 18;
/// Keys of no more bits are sorted by counting.
const COUNTING_BITS: u32 = 16;

pub fn float_ordinal(value: f64) -> i64 {
    let bits = (value + 0.0).to_bits().cast_signed();
    if value.is_nan() { MISSING } else { bits ^ ((bits >> 63).cast_unsigned() >> 1).cast_signed() }
}

pub fn float_ordinals(values: &[f64]) -> Result<Vec<i64>> {
    parallel::tabulate(values.len(), |row| float_ordinal(values[row]))
}

pub struct Key<'a> {
    pub ordinals: &'a [i64],
    pub is_ascending: bool,
}

/// A key as unsigned numbers from zero, which are in the wanted order.
struct Scale<'a> {
    key: &'a Key<'a>,
    least: i64,
    most: i64,
    missing_first: bool,
}

impl<'a> Scale<'a> {
    fn new(key: &'a Key<'a>, missing_first: bool) -> Self {
        let present = key.ordinals.iter().filter(|&&value| value != MISSING);
        let (least, most) = present.fold((i64::MAX, MISSING), |(least, most), &it| (it.min(least), it.max(most)));
        Self { key, least: least.min(most), most, missing_first }
    }

    fn top(&self) -> u64 {
        self.most.abs_diff(self.least) + 1
    }

    fn bits(&self) -> u32 {
        self.top().ilog2() + 1
    }

    #[inline]
    fn at(&self, row: usize) -> u64 {
        match self.key.ordinals[row] {
            MISSING if self.missing_first => 0,
            MISSING => self.top(),
            value if self.key.is_ascending => value.abs_diff(self.least) + u64::from(self.missing_first),
            value => value.abs_diff(self.most) + u64::from(self.missing_first),
        }
    }
}

/// The rows in the order of the first key, then of the second, and so on. Ties keep their order.
pub fn order(keys: &[Key<'_>], length: usize, missing_first: bool) -> Result<Vec<i64>> {
    keys.iter().try_for_each(|key| same_length(key.ordinals.len(), length))?;
    let mut scales: Vec<_> = keys.iter().map(|key| Scale::new(key, missing_first)).collect();
    let mut rows: Option<Vec<i64>> = None;
    // Each pass sorts by as many of the last keys as fit in one word.
    while !scales.is_empty() {
        let (mut pass, mut bits) = (Vec::new(), 0);
        while let Some(scale) = scales.pop_if(|scale| bits + scale.bits() <= u64::BITS) {
            let shift = bits;
            bits += scale.bits();
            pass.push((scale, shift));
        }
        let words = parallel::tabulate(length, |place| {
            let row = rows.as_ref().map_or(place, |rows| rows[place] as usize);
            pass.iter().fold(0, |word, (scale, shift)| word | scale.at(row) << shift)
        })?;
        let places = order_words(&words, bits)?;
        rows = Some(if let Some(rows) = rows { take::gather(&rows, &places, None)? } else { places });
    }
    rows.map_or_else(|| parallel::tabulate(length, |row| row as i64), Ok)
}

fn order_words(words: &[u64], bits: u32) -> Result<Vec<i64>> {
    if words.is_sorted() {
        return parallel::tabulate(words.len(), |row| row as i64);
    }
    if bits <= COUNTING_BITS && words.len() >> bits > 0 {
        return Ok(by_counting(words.len(), 1 << bits, |row| words[row] as usize)?.0);
    }
    // The row goes into the low bits of its word. If that pushes bits out, rows that then tie are sorted again.
    let row_bits = words.len().ilog2() + 1;
    let lost = (bits + row_bits).saturating_sub(u64::BITS);
    let mut packed = parallel::tabulate(words.len(), |row| words[row] >> lost << row_bits | row as u64)?;
    sort_words(&mut packed)?;
    let row_of = |word: u64| word & ((1 << row_bits) - 1);
    if lost > 0 {
        for run in packed.chunk_by_mut(|a, b| a >> row_bits == b >> row_bits).filter(|run| run.len() > 1) {
            run.sort_by_key(|&word| words[row_of(word) as usize]);
        }
    }
    Ok(packed.into_iter().map(|word| row_of(word).cast_signed()).collect())
}

fn sort_words(words: &mut [u64]) -> Result<()> {
    let mut parts = vec![words];
    while parts[0].len() > PART {
        let halves = parallel::map(parts, |part| {
            let middle = part.len() / 2;
            part.select_nth_unstable(middle);
            Ok(<[_; 2]>::from(part.split_at_mut(middle)))
        })?;
        parts = halves.into_iter().flatten().collect();
    }
    parallel::map(parts, |part| {
        part.sort_unstable();
        Ok(())
    })?;
    Ok(())
}

/// The rows in the order of their keys, and where each key's rows start and the last one's end. A row whose key is
/// `size` or more is left out.
pub(crate) fn by_counting(length: usize, size: usize, key: impl Fn(usize) -> usize) -> Result<(Vec<i64>, Vec<i64>)> {
    let mut starts = guard::filled(0_i64, size + 1)?;
    parallel::each_row(length, |row| {
        if let Some(count) = starts[1..].get_mut(key(row)) {
            *count += 1;
        }
    })?;
    for at in 0..size {
        starts[at + 1] += starts[at];
    }
    let (mut next, mut rows) =
        (guard::collect(starts[..size].iter().copied())?, guard::filled(0, starts[size] as usize)?);
    parallel::each_row(length, |row| {
        if let Some(place) = next.get_mut(key(row)) {
            rows[*place as usize] = row as i64;
            *place += 1;
        }
    })?;
    Ok((rows, starts))
}

/// The rank that equal values share.
#[derive(Clone, Copy, PartialEq)]
pub enum Ties {
    Average,
    Min,
    Max,
    First,
    Dense,
}

#[derive(Clone, Copy)]
pub struct Ranking {
    pub ties: Ties,
    /// Whether missing values come first. With `None` they get no rank.
    pub missing_first: Option<bool>,
    pub as_fraction: bool,
}

/// Each row's rank within its group, from 1. Rows of the group -1 get NaN.
pub fn rank(key: Key<'_>, groups: &[i64], ranking: Ranking) -> Result<Vec<f64>> {
    let values = key.ordinals;
    let keys = [Key { ordinals: groups, is_ascending: true }, key];
    let mut rows = order(&keys, values.len(), ranking.missing_first == Some(true))?;
    rows.retain(|&row| {
        groups[row as usize] >= 0 && (ranking.missing_first.is_some() || values[row as usize] != MISSING)
    });
    let (mut ranks, mut pace) = (guard::filled(f64::NAN, values.len())?, guard::Pace::default());
    for group in rows.chunk_by(|&a, &b| groups[a as usize] == groups[b as usize]) {
        let (mut before, mut runs) = (0, 0);
        for run in group.chunk_by(|&a, &b| values[a as usize] == values[b as usize]) {
            runs += 1;
            for (place, &row) in (before + 1..).zip(run) {
                ranks[row as usize] = match ranking.ties {
                    Ties::Average => before as f64 + (run.len() + 1) as f64 / 2.0,
                    Ties::Min => (before + 1) as f64,
                    Ties::Max => (before + run.len()) as f64,
                    Ties::First => place as f64,
                    Ties::Dense => f64::from(runs),
                };
            }
            before += run.len();
            pace.step(run.len())?;
        }
        if ranking.as_fraction {
            let whole = if ranking.ties == Ties::Dense { f64::from(runs) } else { before as f64 };
            group.iter().for_each(|&row| ranks[row as usize] /= whole);
        }
    }
    Ok(ranks)
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use super::*;

    fn scattered(seed: u64, length: usize, bits: u32) -> Vec<i64> {
        let next = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
        std::iter::successors(Some(seed), next).take(length).map(|it| it.cast_signed() >> (64 - bits)).collect()
    }

    #[test]
    fn every_width_of_key_sorts_as_a_stable_sort_does() {
        for (length, first_bits, second_bits) in [(50, 2, 3), (5000, 3, 4), (5000, 4, 64), (2 * PART + 3, 20, 40)] {
            let (first, second) = (scattered(1, length, first_bits), scattered(2, length, second_bits));
            let keys = [Key { ordinals: &first, is_ascending: true }, Key { ordinals: &second, is_ascending: false }];
            let mut expected: Vec<_> = (0..length as i64).collect();
            expected.sort_by_key(|&row| (first[row as usize], Reverse(second[row as usize])));
            assert!(order(&keys, length, false).unwrap() == expected);
        }
    }

    #[test]
    fn floats_that_differ_in_their_last_bit_are_told_apart() {
        let ordinals = float_ordinals(&[1.0_f64.next_up(), f64::NAN, 1.0, -1e300, f64::INFINITY]).unwrap();
        let keys = [Key { ordinals: &ordinals, is_ascending: true }];
        assert_eq!(order(&keys, 5, false).unwrap(), [3, 2, 0, 4, 1]);
        assert_eq!(order(&keys, 5, true).unwrap(), [1, 3, 2, 0, 4]);
    }

    #[test]
    fn ties_share_a_rank_within_their_group() {
        let key = Key { ordinals: &[7, 7, 1, 7], is_ascending: true };
        let ranking = Ranking { ties: Ties::Average, missing_first: None, as_fraction: false };
        assert_eq!(rank(key, &[0, 0, 0, 1], ranking).unwrap(), [2.5, 2.5, 1.0, 1.0]);
    }
}
