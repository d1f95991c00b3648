//! Matching the rows of two tables by their codes.

use heimdall_arrays::{Result, guard};

use crate::groups::Groups;
use crate::parallel;

/// The left and right row of each pair with equal codes, in the order of the left rows. With `keeps_unmatched`, a left
/// row that has no match is paired with -1.
pub fn pairs(left: &[i64], right: &[i64], count: usize, keeps_unmatched: bool) -> Result<(Vec<i64>, Vec<i64>)> {
    let (rows, starts) = Groups::new(right, count)?.arrange()?;
    let matches = |code: i64| -> &[i64] {
        let found = match code as usize {
            code if code < count => &rows[starts[code] as usize..starts[code + 1] as usize],
            _ => &[],
        };
        if found.is_empty() && keeps_unmatched { &[-1] } else { found }
    };
    let total = left.iter().fold(0_usize, |total, &code| total.saturating_add(matches(code).len()));
    guard::admit(total, 16)?;
    let (mut from_left, mut from_right) = (guard::reserve(total)?, guard::reserve(total)?);
    parallel::each_row(left.len(), |row| {
        for &other in matches(left[row]) {
            from_left.push(row as i64);
            from_right.push(other);
        }
    })?;
    Ok((from_left, from_right))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_paired_with_each_of_its_matches() {
        assert_eq!(pairs(&[1, 2, 0], &[0, 1, 1], 3, false).unwrap(), (vec![0, 0, 2], vec![1, 2, 0]));
    }

    #[test]
    fn an_unmatched_row_can_be_kept() {
        assert_eq!(pairs(&[1, 0, -1], &[0], 2, true).unwrap(), (vec![0, 1, 2], vec![-1, 0, -1]));
    }
}
