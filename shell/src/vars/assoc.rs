//! Associative arrays, which list their keys in the order that bash's hash table would.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

const FIRST_BUCKETS: u32 = 1024;

/// Only the order is bash's: storage is an ordinary map, which chosen keys cannot slow down.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct Assoc {
    entries: HashMap<Vec<u8>, Entry>,
    /// How often bash would have made its table four times larger.
    growths: u32,
    next_age: u64,
}

#[derive(Clone, Deserialize, Serialize)]
struct Entry {
    value: Vec<u8>,
    /// Within a bucket, the latest comes first.
    age: u64,
}

/// Many formats take only strings as the keys of a map.
type Stored = (Vec<(Vec<u8>, Vec<u8>, u64)>, u32, u64);

impl From<Assoc> for Stored {
    fn from(Assoc { entries, growths, next_age }: Assoc) -> Self {
        (entries.into_iter().map(|(key, entry)| (key, entry.value, entry.age)).collect(), growths, next_age)
    }
}

impl From<Stored> for Assoc {
    fn from((entries, growths, next_age): Stored) -> Self {
        let entries = entries.into_iter().map(|(key, value, age)| (key, Entry { value, age })).collect();
        Self { entries, growths, next_age }
    }
}

/// FNV-1, over signed bytes.
pub(crate) fn bucket_hash(key: &[u8]) -> u32 {
    key.iter().fold(2_166_136_261, |hash, &byte| hash.wrapping_mul(16_777_619) ^ byte as i8 as u32)
}

fn rank(key: &[u8], entry: &Entry, buckets: u32) -> impl Ord + use<> {
    (bucket_hash(key) % buckets, Reverse(entry.age))
}

impl Assoc {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    fn buckets(&self) -> u32 {
        FIRST_BUCKETS << (2 * self.growths.min(10))
    }

    pub fn get(&self, key: &[u8]) -> Option<&[u8]> {
        self.entries.get(key).map(|entry| &entry.value[..])
    }

    pub fn slot(&mut self, key: &[u8]) -> &mut Vec<u8> {
        if self.len() / 2 >= self.buckets() as usize && !self.entries.contains_key(key) {
            self.grow();
        }
        self.next_age += 1;
        &mut self.entries.entry(key.to_vec()).or_insert(Entry { value: Vec::new(), age: self.next_age }).value
    }

    /// Bash moves the entries over in order, each to the front of its new bucket.
    fn grow(&mut self) {
        let buckets = self.buckets();
        let mut entries: Vec<_> = self.entries.iter_mut().collect();
        entries.sort_by_cached_key(|(key, entry)| rank(key, entry, buckets));
        for (age, (_, entry)) in (0..).zip(entries) {
            entry.age = age;
        }
        self.growths += 1;
    }

    pub fn remove(&mut self, key: &[u8]) {
        self.entries.remove(key);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_cached_key(|(key, entry)| rank(key, entry, self.buckets()));
        entries.into_iter().map(|(key, entry)| (&key[..], &entry.value[..]))
    }
}

impl FromIterator<(Vec<u8>, Vec<u8>)> for Assoc {
    fn from_iter<I: IntoIterator<Item = (Vec<u8>, Vec<u8>)>>(pairs: I) -> Self {
        let mut array = Self::default();
        pairs.into_iter().for_each(|(key, value)| *array.slot(&key) = value);
        array
    }
}
