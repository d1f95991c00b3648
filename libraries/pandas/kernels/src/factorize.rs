//! Numbering the distinct values of a column.

use foldhash::fast::RandomState;
use hashbrown::HashMap;
use heimdall_arrays::{Result, guard};

use crate::{parallel, take};

/// Values are numbered in the order in which they first appear.
pub struct Factors {
    /// The number of each row's value, or -1 where it is missing.
    pub codes: Vec<i64>,
    /// The first row that has each number.
    pub firsts: Vec<i64>,
}

impl Factors {
    /// Numbers the values again, so that the one which was `order[n]` becomes `n`.
    pub fn renumber(mut self, order: &[i64]) -> Result<Self> {
        let firsts = take::gather(&self.firsts, order, None)?;
        let mut numbers = guard::filled(0, self.firsts.len())?;
        for (new, &old) in (0..).zip(order) {
            numbers[old as usize] = new;
        }
        for code in &mut self.codes {
            *code = numbers.get(*code as usize).copied().unwrap_or(-1);
        }
        Ok(Self { codes: self.codes, firsts })
    }
}

/// Through a table with a place for each key. A key that is `size` or more is missing.
pub(crate) fn by_table(length: usize, size: usize, key: impl Fn(usize) -> usize) -> Result<Factors> {
    let (mut table, mut codes, mut firsts) = (guard::filled(-1, size)?, guard::filled(-1, length)?, Vec::new());
    parallel::each_row(length, |row| {
        if let Some(code) = table.get_mut(key(row)) {
            if *code < 0 {
                *code = firsts.len() as i64;
                firsts.push(row as i64);
            }
            codes[row] = *code;
        }
    })?;
    Ok(Factors { codes, firsts })
}

fn by_hash(length: usize, key: impl Fn(usize) -> Option<u64>) -> Result<Factors> {
    let (mut table, mut codes, mut firsts) =
        (HashMap::with_hasher(RandomState::default()), guard::filled(-1, length)?, Vec::new());
    for rows in parallel::ranges(length, 1 << 16) {
        guard::check_cancelled()?;
        // The table doubles as it grows, and each entry also has a place in `firsts`.
        guard::admit(table.len(), 56)?;
        for row in rows {
            if let Some(key) = key(row) {
                codes[row] = *table.entry(key).or_insert_with(|| {
                    firsts.push(row as i64);
                    firsts.len() as i64 - 1
                });
            }
        }
    }
    Ok(Factors { codes, firsts })
}

/// `missing` is the value, if there is one, that marks a missing row.
pub fn integers(values: &[i64], missing: Option<i64>) -> Result<Factors> {
    let present = values.iter().filter(|&&value| Some(value) != missing);
    let (least, most) = present.fold((i64::MAX, i64::MIN), |(least, most), &value| (value.min(least), value.max(most)));
    let span = most.wrapping_sub(least).cast_unsigned();
    if least <= most && span < 2 * values.len() as u64 + 256 {
        let place = |value: i64| if Some(value) == missing { usize::MAX } else { value.wrapping_sub(least) as usize };
        return by_table(values.len(), span as usize + 1, |row| place(values[row]));
    }
    by_hash(values.len(), |row| (Some(values[row]) != missing).then_some(values[row].cast_unsigned()))
}

/// A NaN is missing, and the two zeros are one value.
pub fn floats(values: &[f64]) -> Result<Factors> {
    by_hash(values.len(), |row| (!values[row].is_nan()).then_some((values[row] + 0.0).to_bits()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_and_far_integers_are_numbered_alike() {
        for scale in [1, 1 << 40] {
            let found = integers(&[5 * scale, -1, 2 * scale, 5 * scale], Some(-1)).unwrap();
            assert_eq!((found.codes, found.firsts), (vec![0, -1, 1, 0], vec![0, 2]));
        }
    }

    #[test]
    fn the_widest_integers_do_not_overflow() {
        assert_eq!(integers(&[i64::MAX, i64::MIN, i64::MAX], None).unwrap().codes, [0, 1, 0]);
    }

    #[test]
    fn zeros_are_equal_and_nan_is_missing() {
        assert_eq!(floats(&[0.0, f64::NAN, -0.0]).unwrap().codes, [0, -1, 0]);
    }

    #[test]
    fn renumbering_moves_codes_and_firsts_together() {
        let found = integers(&[9, 3, 9], None).unwrap().renumber(&[1, 0]).unwrap();
        assert_eq!((found.codes, found.firsts), (vec![1, 0, 1], vec![1, 0]));
    }
}
