//! The commonest functions of strings. Each gives what Python's method of `str` gives.

use std::cmp::Ordering;

use heimdall_arrays::{Result, guard};
use memchr::memmem::Finder;

use super::Text;
use crate::{parallel, same_length};

#[derive(Clone, Copy)]
pub enum Test {
    Contains,
    StartsWith,
    EndsWith,
}

/// An operand: a column, or one string for every row.
pub enum Part<'a> {
    Column(&'a Text),
    Constant(&'a [u8]),
}

impl Part<'_> {
    #[inline]
    fn get(&self, row: usize) -> Option<&[u8]> {
        match self {
            Self::Column(text) => text.get(row),
            Self::Constant(value) => Some(value),
        }
    }

    fn check(&self, length: usize) -> Result<()> {
        if let Self::Column(text) = self { same_length(text.len(), length) } else { Ok(()) }
    }
}

fn starts_character(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}

fn character_count(value: &[u8]) -> usize {
    value.iter().filter(|&&byte| starts_character(byte)).count()
}

/// The offset of a character that counts from the end if it is negative.
fn offset_of(value: &[u8], index: i64) -> usize {
    let mut starts = (0..value.len()).filter(|&at| starts_character(value[at]));
    if index < 0 {
        starts.nth_back(!index as usize).unwrap_or(0)
    } else {
        starts.nth(index as usize).unwrap_or(value.len())
    }
}

impl Text {
    /// A missing row gives 0.
    pub fn lengths(&self) -> Result<Vec<i64>> {
        self.map(0, |value| character_count(value) as i64)
    }

    /// A missing row fails every test.
    pub fn test(&self, test: Test, pattern: &[u8]) -> Result<Vec<u8>> {
        let finder = Finder::new(pattern);
        self.map(0, |value| {
            u8::from(match test {
                Test::Contains => finder.find(value).is_some(),
                Test::StartsWith => value.starts_with(pattern),
                Test::EndsWith => value.ends_with(pattern),
            })
        })
    }

    /// Whether each row's order beside `other` is one that `accepts`. A missing row gives false.
    pub fn compare(&self, other: &Part<'_>, accepts: impl Fn(Ordering) -> bool + Sync) -> Result<Vec<u8>> {
        other.check(self.len())?;
        if let Part::Constant(other) = other {
            return self.map(0, |value| u8::from(accepts(value.cmp(other))));
        }
        let is_accepted =
            |row| self.get(row).zip(other.get(row)).is_some_and(|(ours, theirs)| accepts(ours.cmp(theirs)));
        parallel::tabulate(self.len(), |row| u8::from(is_accepted(row)))
    }

    /// Changes each byte, which is right only for ASCII.
    pub fn map_bytes(&self, change: impl Fn(&u8) -> u8 + Sync) -> Result<Self> {
        self.rewrite(|value, out| {
            out.extend(value.iter().map(&change));
            true
        })
    }

    /// Removes these bytes from either end, which is right only for ASCII.
    pub fn strip(&self, unwanted: &[u8], at_start: bool, at_end: bool) -> Result<Self> {
        let is_unwanted = |byte: &&u8| unwanted.contains(byte);
        self.rewrite(|value, out| {
            let rest = &value[if at_start { value.iter().take_while(is_unwanted).count() } else { 0 }..];
            let cut = if at_end { rest.iter().rev().take_while(is_unwanted).count() } else { 0 };
            out.extend_from_slice(&rest[..rest.len() - cut]);
            true
        })
    }

    /// As `value[start:stop]`.
    pub fn substring(&self, start: i64, stop: i64) -> Result<Self> {
        self.rewrite(|value, out| {
            out.extend_from_slice(value.get(offset_of(value, start)..offset_of(value, stop)).unwrap_or_default());
            true
        })
    }

    /// Replaces the first `limit` occurrences of `old`, which must not be empty.
    pub fn replace(&self, old: &[u8], new: &[u8], limit: usize) -> Result<Self> {
        let (text, finder) = (self.trimmed()?, Finder::new(old));
        if new.len() > old.len() {
            guard::admit(finder.find_iter(&text.pool.bytes).count(), new.len())?;
        }
        text.rewrite(|value, out| {
            let mut done = 0;
            for at in finder.find_iter(value).take(limit) {
                out.extend_from_slice(&value[done..at]);
                out.extend_from_slice(new);
                done = at + old.len();
            }
            out.extend_from_slice(&value[done..]);
            true
        })
    }

    /// A column for each piece, when each row is cut at its first `limit` separators.
    pub fn split(&self, separator: &[u8], limit: usize) -> Result<Vec<Self>> {
        let finder = Finder::new(separator);
        let widths = self.map(0, |value| finder.find_iter(value).take(limit).count() + 1)?;
        let piece = |number: usize| {
            self.rewrite(|value, out| {
                let mut cuts = finder.find_iter(value).take(limit);
                let start = if number == 0 { Some(0) } else { cuts.nth(number - 1).map(|at| at + separator.len()) };
                start.map(|start| out.extend_from_slice(&value[start..cuts.next().unwrap_or(value.len())])).is_some()
            })
        };
        (0..widths.into_iter().max().unwrap_or(0)).map(piece).collect()
    }

    /// The parts of each row, end to end. A row is missing if any of its parts is.
    pub fn join_rows(parts: &[Part<'_>], length: usize) -> Result<Self> {
        parts.iter().try_for_each(|part| part.check(length))?;
        let bytes_of = |part: &Part<'_>| (0..length).map(|row| part.get(row).map_or(0, <[u8]>::len)).sum::<usize>();
        guard::admit(parts.iter().map(bytes_of).sum(), 1)?;
        Self::generate(length, |row, out| {
            parts.iter().all(|part| part.get(row).map(|value| out.extend_from_slice(value)).is_some())
        })
    }

    /// The rows that are not missing, with `separator` between them.
    pub fn join(&self, separator: &[u8]) -> Result<Vec<u8>> {
        let values = || (0..self.len()).filter_map(|row| self.get(row));
        let mut joined = guard::reserve(values().map(|value| value.len() + separator.len()).sum())?;
        for value in values() {
            joined.extend_from_slice(value);
            joined.extend_from_slice(separator);
        }
        joined.truncate(joined.len().saturating_sub(separator.len()));
        Ok(joined)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::tests::{text, words};

    #[test]
    fn a_substring_counts_characters_from_either_end() {
        assert_eq!(words(&text("héllo - añb").substring(1, -1).unwrap()), "éll - ñ");
        assert_eq!(words(&text("héllo a").substring(-4, i64::MAX).unwrap()), "éllo a");
    }

    #[test]
    fn a_short_row_has_no_later_pieces() {
        let pieces = text("a,b,c d -").split(b",", 1).unwrap();
        assert_eq!(pieces.iter().map(words).collect::<Vec<_>>(), ["a d -", "b,c - -"]);
    }

    #[test]
    fn a_missing_part_makes_the_row_missing() {
        let names = text("a - b");
        assert_eq!(words(&Text::join_rows(&[Part::Column(&names), Part::Constant(b"!")], 3).unwrap()), "a! - b!");
    }
}
