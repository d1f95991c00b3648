//! An object's entries, in the order in which they were added.

use std::collections::HashMap;
use std::rc::Rc;

use foldhash::fast::RandomState;

use super::Value;

/// Up to this many entries, a search through all of them costs less than a hash table.
const MAX_UNINDEXED: usize = 16;

type Entry = (Rc<str>, Value);
type Index = HashMap<Rc<str>, usize, RandomState>;

#[derive(Clone, Default)]
pub struct Map {
    /// With an index, a removal leaves a gap, so that no other entry has to move.
    entries: Vec<Option<Entry>>,
    index: Option<Box<Index>>,
}

impl Map {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { entries: Vec::with_capacity(capacity), index: None }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn len(&self) -> usize {
        self.index.as_ref().map_or(self.entries.len(), |index| index.len())
    }

    #[inline]
    fn position(&self, key: &str) -> Option<usize> {
        if let Some(index) = &self.index {
            return index.get(key).copied();
        }
        // The last byte tells most keys of one length apart, without a call to compare them.
        let is_key =
            |known: &str| known.len() == key.len() && known.as_bytes().last() == key.as_bytes().last() && known == key;
        self.entries.iter().position(|entry| entry.as_ref().is_some_and(|(known, _)| is_key(known)))
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries[self.position(key)?].as_ref().map(|(_, value)| value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        let at = self.position(key)?;
        self.entries[at].as_mut().map(|(_, value)| value)
    }

    /// A key that is already there keeps its place.
    #[inline]
    pub fn insert(&mut self, key: Rc<str>, value: Value) {
        match self.position(&key) {
            Some(at) => self.entries[at] = Some((key, value)),
            None => self.append(key, value),
        }
    }

    /// The key's value, which is null if the key is new.
    pub fn entry(&mut self, key: Rc<str>) -> &mut Value {
        let at = self.position(&key).unwrap_or(self.entries.len());
        if at == self.entries.len() {
            self.append(key, Value::Null);
        }
        &mut self.entries[at].as_mut().expect("no key leads to a gap").1
    }

    #[inline]
    fn append(&mut self, key: Rc<str>, value: Value) {
        if let Some(index) = &mut self.index {
            index.insert(key.clone(), self.entries.len());
        }
        self.entries.push(Some((key, value)));
        if self.index.is_none() && self.entries.len() > MAX_UNINDEXED {
            self.reindex();
        }
    }

    pub fn remove(&mut self, key: &str) {
        let Some(index) = &mut self.index else {
            return self.entries.retain(|entry| entry.as_ref().is_some_and(|(known, _)| **known != *key));
        };
        if let Some(at) = index.remove(key) {
            self.entries[at] = None;
        }
        if index.len() * 2 < self.entries.len() {
            self.reindex();
        }
    }

    /// Also closes the gaps.
    fn reindex(&mut self) {
        self.entries.retain(Option::is_some);
        let mut index = Index::with_capacity_and_hasher(
            self.entries.capacity().min(self.entries.len() * 4),
            RandomState::default(),
        );
        index.extend(self.keys().cloned().zip(0..));
        self.index = Some(Box::new(index));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Rc<str>, &Value)> {
        self.entries.iter().flatten().map(|(key, value)| (key, value))
    }

    pub fn keys(&self) -> impl Iterator<Item = &Rc<str>> {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.iter().map(|(_, value)| value)
    }

    /// The entries in the order of their keys.
    pub fn sorted(&self) -> Vec<(&Rc<str>, &Value)> {
        let mut entries: Vec<_> = self.iter().collect();
        entries.sort_unstable_by_key(|(key, _)| *key);
        entries
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().all(|(key, value)| other.get(key) == Some(value))
    }
}

impl Extend<Entry> for Map {
    fn extend<I: IntoIterator<Item = Entry>>(&mut self, entries: I) {
        entries.into_iter().for_each(|(key, value)| self.insert(key, value));
    }
}

impl FromIterator<Entry> for Map {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let entries = entries.into_iter();
        let mut map = Self::with_capacity(entries.size_hint().0);
        map.extend(entries);
        map
    }
}

impl IntoIterator for Map {
    type Item = Entry;
    type IntoIter = std::iter::Flatten<std::vec::IntoIter<Option<Entry>>>;

    fn into_iter(self) -> Self::IntoIter {
        self.entries.into_iter().flatten()
    }
}
