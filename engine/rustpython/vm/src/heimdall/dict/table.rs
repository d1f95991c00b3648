//! A hash table that keeps the order of insertion. It runs no Python code.

use crate::common::hash::PyHash;
use crate::{AsObject, PyObjectRef};

/// Up to this many entries are searched one by one, and need no index.
const FEW: usize = 8;
const FREE: u32 = u32::MAX;
const REMOVED: u32 = u32::MAX - 1;

#[derive(Clone)]
pub struct Entry<T> {
    pub hash: PyHash,
    pub key: PyObjectRef,
    pub value: T,
}

#[derive(Clone)]
pub struct Table<T> {
    /// A removed entry leaves a hole until the table is rebuilt.
    pub entries: Vec<Option<Entry<T>>>,
    /// Positions in `entries`. Its length is zero or a power of two, and a third of it is always free.
    index: Box<[u32]>,
    pub len: u32,
    /// How many entries can be added before the table is rebuilt.
    room: u32,
    /// Counts the times that entries have moved.
    pub rebuilds: u32,
    /// Zero, or a number that no other set of keys, in no other table, has had.
    pub stamp: u32,
}

impl<T> Default for Table<T> {
    #[inline]
    fn default() -> Self {
        Self { entries: Vec::new(), index: Box::default(), len: 0, room: 0, rebuilds: 0, stamp: 0 }
    }
}

/// The places of the index that a hash tries. All its bits come in, since an integer is its own hash.
pub struct Probe {
    place: usize,
    rest: u64,
}

impl Probe {
    #[inline(always)]
    fn next(&mut self, index: &[u32]) -> usize {
        let place = self.place & (index.len() - 1);
        self.rest >>= 5;
        self.place = place.wrapping_mul(5).wrapping_add(self.rest as usize).wrapping_add(1);
        place
    }
}

impl<T> Table<T> {
    #[inline(always)]
    pub fn probe(&self, hash: PyHash) -> Probe {
        Probe { place: if self.index.is_empty() { 0 } else { hash as usize }, rest: hash.cast_unsigned() }
    }

    /// The next entry that has this hash, and its position.
    #[inline(always)]
    pub fn candidate(&self, hash: PyHash, probe: &mut Probe) -> Option<(usize, &Entry<T>)> {
        loop {
            let position = if self.index.is_empty() {
                probe.place += 1;
                Some(probe.place - 1).filter(|&position| position < self.entries.len())?
            } else {
                Some(self.index[probe.next(&self.index)]).filter(|&position| position != FREE)? as usize
            };
            if let Some(Some(entry)) = self.entries.get(position)
                && entry.hash == hash
            {
                return Some((position, entry));
            }
        }
    }

    /// Whether a key is where it was, this many rebuilds ago.
    #[inline]
    pub fn still_has(&self, key: &PyObjectRef, position: usize, rebuilds: u32) -> bool {
        let entry = self.entries.get(position).and_then(Option::as_ref);
        self.rebuilds == rebuilds && entry.is_some_and(|entry| entry.key.is(key))
    }

    /// Writes in the first place for this hash whose content is accepted.
    #[inline(always)]
    fn set_place(&mut self, hash: PyHash, accept: impl Fn(u32) -> bool, content: u32) {
        if self.index.is_empty() {
            return;
        }
        let mut probe = self.probe(hash);
        loop {
            let place = probe.next(&self.index);
            if accept(self.index[place]) {
                return self.index[place] = content;
            }
        }
    }

    /// The key must not be there.
    #[inline]
    pub fn push(&mut self, entry: Entry<T>) {
        if self.room == 0 {
            let len = self.len as usize;
            self.rebuild(if len < FEW / 2 {
                FEW / 2
            } else if len < FEW {
                FEW
            } else {
                2 * len
            });
        }
        self.set_place(entry.hash, |content| content >= REMOVED, self.entries.len() as u32);
        self.entries.push(Some(entry));
        (self.len, self.room) = (self.len + 1, self.room - 1);
        self.stamp = 0;
    }

    /// Closes the holes, and makes room for at least this many entries in all.
    #[inline(never)]
    pub fn rebuild(&mut self, capacity: usize) {
        if self.entries.len() != self.len as usize {
            self.entries.retain(Option::is_some);
        }
        let places = if capacity <= FEW { 0 } else { (capacity + capacity.div_ceil(2)).next_power_of_two() };
        let capacity = if places == 0 { capacity } else { places * 2 / 3 };
        self.room = u32::try_from(capacity).expect("a dict has fewer than 2^32 keys") - self.len;
        self.entries.shrink_to(capacity);
        self.entries.reserve_exact(self.room as usize);
        if places != 0 || !self.index.is_empty() {
            self.index = vec![FREE; places].into();
            for position in 0..self.entries.len() {
                let hash = self.entries[position].as_ref().map_or(0, |entry| entry.hash);
                self.set_place(hash, |content| content == FREE, position as u32);
            }
        }
        (self.rebuilds, self.stamp) = (self.rebuilds.wrapping_add(1), 0);
    }

    pub fn remove(&mut self, position: usize) -> Option<Entry<T>> {
        let entry = self.entries.get_mut(position)?.take()?;
        self.set_place(entry.hash, |content| content as usize == position, REMOVED);
        self.len -= 1;
        self.stamp = 0;
        Some(entry)
    }

    /// Puts another table in this one's place, and gives the old one.
    pub fn replace(&mut self, other: Self) -> Self {
        let old = std::mem::replace(self, other);
        (self.rebuilds, self.stamp) = (old.rebuilds.wrapping_add(1), 0);
        old
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &Entry<T>> {
        self.entries.iter().flatten()
    }
}
