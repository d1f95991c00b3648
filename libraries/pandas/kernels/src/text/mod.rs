//! A column of strings.

mod builder;
mod functions;

use std::ops::Range;
use std::sync::Arc;

pub use builder::Builder;
use builder::Interner;
pub use functions::{Part, Test};
use heimdall_arrays::{Result, guard};

use crate::factorize::{self, Factors};
use crate::{MISSING, invalid, parallel, sort, take};

/// The code of a missing value.
const ABSENT: u32 = u32::MAX;

/// Strings, end to end.
struct Pool {
    bytes: Vec<u8>,
    /// Where each starts, and the last one ends.
    offsets: Vec<usize>,
    /// Whether it is known that no two are equal.
    is_distinct: bool,
}

impl Pool {
    fn new(is_distinct: bool) -> Self {
        Self { bytes: Vec::new(), offsets: vec![0], is_distinct }
    }

    fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    fn get(&self, entry: usize) -> &[u8] {
        &self.bytes[self.offsets[entry]..self.offsets[entry + 1]]
    }

    #[inline]
    fn push(&mut self, value: &[u8]) -> u32 {
        self.bytes.extend_from_slice(value);
        self.offsets.push(self.bytes.len());
        self.len() as u32 - 1
    }

    /// Adds every entry of another, with room for `parts` more of its size.
    fn append(&mut self, other: &Self, parts: usize) -> Result<()> {
        if self.len() + other.len() >= ABSENT as usize {
            return invalid("a column cannot hold more than 4,294,967,294 strings");
        }
        guard::append(&mut self.offsets, other.offsets[1..].iter().map(|offset| offset + self.bytes.len()), parts)?;
        guard::make_room(&mut self.bytes, other.bytes.len(), parts)?;
        self.bytes.extend_from_slice(&other.bytes);
        Ok(())
    }

    fn joined(pools: &[&Self]) -> Result<Self> {
        let mut all = Self::new(false);
        guard::make_room(&mut all.bytes, pools.iter().map(|pool| pool.bytes.len()).sum(), 0)?;
        guard::make_room(&mut all.offsets, pools.iter().map(|pool| pool.len()).sum(), 0)?;
        pools.iter().try_for_each(|pool| all.append(pool, 0))?;
        Ok(all)
    }
}

/// Each row is a code into a pool of strings, which are UTF-8 but may hold lone surrogates. A clone shares both.
#[derive(Clone)]
pub struct Text {
    pool: Arc<Pool>,
    codes: Arc<Vec<u32>>,
}

impl std::fmt::Debug for Text {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_list().entries((0..self.len()).map(|row| self.get(row).map(String::from_utf8_lossy))).finish()
    }
}

impl Text {
    pub fn collect<S: AsRef<[u8]>>(values: impl IntoIterator<Item = Option<S>>) -> Result<Self> {
        let mut builder = Builder::default();
        for value in values {
            builder.push(value.as_ref().map(AsRef::as_ref))?;
        }
        Ok(builder.finish())
    }

    /// `write` appends a row's string, or gives `false` if the row is missing.
    pub fn generate(length: usize, write: impl Fn(usize, &mut Vec<u8>) -> bool + Sync) -> Result<Self> {
        let parts = parallel::map(parallel::ranges(length, 1 << 16), |rows| {
            let (mut builder, mut value) = (Builder::default(), Vec::new());
            for row in rows {
                value.clear();
                builder.push(write(row, &mut value).then_some(&value))?;
            }
            Ok(builder.finish())
        })?;
        Self::concat(&parts)
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.codes.is_empty()
    }

    #[inline]
    pub fn get(&self, row: usize) -> Option<&[u8]> {
        (self.codes[row] != ABSENT).then(|| self.pool.get(self.codes[row] as usize))
    }

    /// The number of entries in the pool, and that of a row. Rows with one entry are equal.
    pub fn entry_count(&self) -> usize {
        self.pool.len()
    }

    pub fn entry(&self, row: usize) -> usize {
        self.codes[row] as usize
    }

    pub fn is_ascii(&self) -> bool {
        self.pool.bytes.is_ascii()
    }

    fn with_codes(&self, codes: Vec<u32>) -> Self {
        Self { pool: self.pool.clone(), codes: Arc::new(codes) }
    }

    pub fn missing(&self) -> Result<Vec<u8>> {
        guard::collect(self.codes.iter().map(|&code| u8::from(code == ABSENT)))
    }

    /// The position -1 gives a missing value.
    pub fn take(&self, positions: &[i64]) -> Result<Self> {
        Ok(self.with_codes(take::gather(&self.codes, positions, Some(ABSENT))?))
    }

    pub fn slice(&self, rows: Range<usize>) -> Result<Self> {
        Ok(self.with_codes(guard::collect(self.codes.get(rows).unwrap_or_default().iter().copied())?))
    }

    /// The same rows over a pool that has no more entries than there are rows, so that work on it is not wasted.
    pub fn trimmed(&self) -> Result<Self> {
        if self.pool.len() <= self.len() {
            Ok(self.clone())
        } else {
            Self::collect((0..self.len()).map(|row| self.get(row)))
        }
    }

    pub fn concat(parts: &[Self]) -> Result<Self> {
        let length = parts.iter().map(Self::len).sum();
        let mut codes = match parts {
            [] => return Ok(Builder::default().finish()),
            [only] => return Ok(only.clone()),
            _ => guard::reserve(length)?,
        };
        if parts.iter().all(|part| Arc::ptr_eq(&part.pool, &parts[0].pool)) {
            parts.iter().for_each(|part| codes.extend_from_slice(&part.codes));
            return Ok(parts[0].with_codes(codes));
        }
        let parts: Vec<_> = parts.iter().map(Self::trimmed).collect::<Result<_>>()?;
        let pools: Vec<_> = parts.iter().map(|part| &*part.pool).collect();
        // Equal entries are merged only where the rows repeat enough to repay the hashing.
        if pools.iter().map(|pool| pool.len()).sum::<usize>() > length / 2 {
            let mut before = 0;
            for part in &parts {
                codes.extend(part.codes.iter().map(|&code| code.saturating_add(before)));
                before = before.saturating_add(part.pool.len() as u32);
            }
            return Ok(Self { pool: Arc::new(Pool::joined(&pools)?), codes: Arc::new(codes) });
        }
        let mut interner = Interner::default();
        for part in &parts {
            let merged = interner.add_all(&part.pool)?;
            codes.extend(part.codes.iter().map(|&code| merged.get(code as usize).copied().unwrap_or(ABSENT)));
        }
        Ok(Self { pool: Arc::new(interner.pool), codes: Arc::new(codes) })
    }

    /// The same rows over a pool in which equal strings are one entry.
    pub fn distinct(&self) -> Result<Self> {
        let text = self.trimmed()?;
        if text.pool.is_distinct {
            return Ok(text);
        }
        let mut interner = Interner::default();
        let merged = interner.add_all(&text.pool)?;
        Ok(Self { codes: Arc::new(text.spread(&merged, ABSENT)?), pool: Arc::new(interner.pool) })
    }

    /// For each row, the value of its entry.
    fn spread<T: Copy + Default + Send + Sync>(&self, by_entry: &[T], missing: T) -> Result<Vec<T>> {
        parallel::tabulate(self.len(), |row| by_entry.get(self.entry(row)).copied().unwrap_or(missing))
    }

    /// `function` of each row's string.
    pub fn map<T: Copy + Default + Send + Sync>(
        &self,
        missing: T,
        function: impl Fn(&[u8]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let text = self.trimmed()?;
        text.spread(&parallel::tabulate(text.pool.len(), |entry| function(text.pool.get(entry)))?, missing)
    }

    /// `write` appends the new string for an old one, or gives `false` to make it missing.
    pub fn rewrite(&self, write: impl Fn(&[u8], &mut Vec<u8>) -> bool + Sync) -> Result<Self> {
        let text = self.trimmed()?;
        let entries = Self::generate(text.pool.len(), |entry, out| write(text.pool.get(entry), out))?;
        Ok(entries.with_codes(text.spread(&entries.codes, ABSENT)?))
    }

    pub fn factorize(&self) -> Result<Factors> {
        let text = self.distinct()?;
        factorize::by_table(text.len(), text.pool.len(), |row| text.entry(row))
    }

    /// The key by which [`sort`] orders the rows: by code point.
    pub fn ordinals(&self) -> Result<Vec<i64>> {
        let text = self.trimmed()?;
        let pool = &*text.pool;
        // Most pairs are decided by the first bytes after those that all share, which sort as numbers.
        let first = if pool.len() == 0 { &[][..] } else { pool.get(0) };
        let shared = (0..pool.len()).fold(first.len(), |shared, entry| {
            first[..shared].iter().zip(pool.get(entry)).take_while(|(a, b)| a == b).count()
        });
        let heads = parallel::tabulate(pool.len(), |entry| {
            let (rest, mut head) = (&pool.get(entry)[shared..], [0; 8]);
            head.iter_mut().zip(rest).for_each(|(to, from)| *to = *from);
            (u64::from_be_bytes(head) >> 1).cast_signed()
        })?;
        let mut entries = sort::order(&[sort::Key { ordinals: &heads, is_ascending: true }], pool.len(), false)?;
        let (mut ranks, mut rank, mut pace) = (guard::filled(0, pool.len())?, 0, guard::Pace::default());
        for run in entries.chunk_by_mut(|&a, &b| heads[a as usize] == heads[b as usize]) {
            pace.step(16 * run.len())?;
            run.sort_unstable_by_key(|&entry| pool.get(entry as usize));
            for equal in run.chunk_by(|&a, &b| pool.get(a as usize) == pool.get(b as usize)) {
                equal.iter().for_each(|&entry| ranks[entry as usize] = rank);
                rank += 1;
            }
        }
        text.spread(&ranks, MISSING)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// A dash is a missing value.
    pub fn text(words: &str) -> Text {
        Text::collect(words.split(' ').map(|word| (word != "-").then_some(word))).unwrap()
    }

    pub fn words(text: &Text) -> String {
        let word = |row| text.get(row).map_or("-".into(), String::from_utf8_lossy);
        (0..text.len()).map(word).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn equal_strings_of_two_pools_get_one_code() {
        let joined = Text::concat(&[text("b - a"), text("a c")]).unwrap();
        assert_eq!(words(&joined), "b - a a c");
        assert_eq!(joined.factorize().unwrap().codes, [0, -1, 1, 1, 2]);
    }

    #[test]
    fn strings_that_start_alike_are_ordered_by_their_ends() {
        let ordinals = text("abcdefghijz abcdefghij - é abcdefghijz b").ordinals().unwrap();
        assert_eq!(ordinals, [1, 0, MISSING, 3, 1, 2]);
    }

    #[test]
    fn a_rewrite_sees_only_strings_and_can_drop_them() {
        let changed = text("ab - c ab").take(&[0, 1, 2, 3, -1]).unwrap().rewrite(|old, out| {
            out.extend(old.iter().rev());
            old.len() > 1
        });
        assert_eq!(words(&changed.unwrap()), "ba - - ba -");
    }
}
