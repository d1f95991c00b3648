//! Building a column row by row, with each repeated string stored once.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use heimdall_arrays::{Result, guard};

use super::{ABSENT, Pool, Text};

/// After this many rows, a column that has hardly repeated itself is no longer searched for repeats.
const TRIAL: usize = 1 << 13;

pub(super) struct Interner {
    pub pool: Pool,
    /// Each entry with half of its hash, so that growing reads no strings.
    table: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl Default for Interner {
    fn default() -> Self {
        Self { pool: Pool::new(true), table: HashTable::new(), hasher: RandomState::default() }
    }
}

impl Interner {
    #[inline]
    fn add(&mut self, value: &[u8]) -> u32 {
        let widen = |half: u32| u64::from(half) << 32 | u64::from(half);
        let (half, pool) = (self.hasher.hash_one(value) as u32, &mut self.pool);
        let is_equal = |&(entry, held): &(u32, u32)| held == half && pool.get(entry as usize) == value;
        match self.table.entry(widen(half), is_equal, |&(_, held)| widen(held)) {
            Entry::Occupied(found) => found.get().0,
            Entry::Vacant(place) => place.insert((pool.push(value), half)).get().0,
        }
    }

    /// The entry here of each entry there.
    pub fn add_all(&mut self, pool: &Pool) -> Result<Vec<u32>> {
        guard::admit(pool.bytes.len() + 32 * pool.len(), 1)?;
        let mut entries = guard::reserve(pool.len())?;
        crate::parallel::each_row(pool.len(), |entry| entries.push(self.add(pool.get(entry))))?;
        Ok(entries)
    }
}

#[derive(Default)]
pub struct Builder {
    interner: Interner,
    codes: Vec<u32>,
    pace: guard::Pace,
}

impl Builder {
    #[inline]
    pub fn push(&mut self, value: Option<&[u8]>) -> Result<()> {
        let pool = &mut self.interner.pool;
        let size = value.map_or(0, <[u8]>::len);
        if pool.bytes.capacity() - pool.bytes.len() < size {
            guard::admit(pool.bytes.len() + size, 2)?;
        }
        if self.codes.len() == self.codes.capacity() {
            guard::admit(self.codes.len(), 24)?;
        }
        if self.codes.len() == TRIAL && pool.len() > TRIAL / 32 * 31 {
            pool.is_distinct = false;
        }
        self.codes.push(match value {
            None => ABSENT,
            Some(value) if pool.is_distinct => self.interner.add(value),
            Some(value) => pool.push(value),
        });
        self.pace.step(8 + size / 8)
    }

    /// Appends the rows of another, with room for `parts` more of its size.
    pub fn append(&mut self, other: &Self, parts: usize) -> Result<()> {
        let (pool, theirs) = (&mut self.interner.pool, &other.interner.pool);
        pool.is_distinct &= theirs.is_distinct && pool.len() <= self.codes.len() / 2 + TRIAL;
        if pool.is_distinct {
            let merged = self.interner.add_all(theirs)?;
            let codes = other.codes.iter().map(|&code| merged.get(code as usize).copied().unwrap_or(ABSENT));
            return guard::append(&mut self.codes, codes, parts);
        }
        let before = pool.len() as u32;
        pool.append(theirs, parts)?;
        guard::append(&mut self.codes, other.codes.iter().map(|code| code.saturating_add(before)), parts)
    }

    pub fn finish(mut self) -> Text {
        self.codes.shrink_to_fit();
        self.interner.pool.bytes.shrink_to_fit();
        self.interner.pool.offsets.shrink_to_fit();
        Text { pool: Arc::new(self.interner.pool), codes: Arc::new(self.codes) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_repeat_in_a_varied_column_is_still_found_equal() {
        let text = Text::collect((0..2 * TRIAL).chain([5]).map(|n| Some(n.to_string()))).unwrap();
        assert_eq!(text.factorize().unwrap().codes.last(), Some(&5));
    }
}
