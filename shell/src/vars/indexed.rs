//! Indexed arrays, which may have gaps.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

/// Elements sorted by index. Without gaps a look-up is direct, and with them it is a binary search.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Indexed(VecDeque<(i64, Vec<u8>)>);

impl Indexed {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The index after the last one.
    pub fn end(&self) -> i64 {
        self.0.back().map_or(0, |(last, _)| last.saturating_add(1))
    }

    fn position(&self, index: i64) -> Result<usize, usize> {
        let first = self.0.front().map_or(0, |(first, _)| *first);
        let direct = index.wrapping_sub(first) as usize;
        match self.0.get(direct) {
            Some((found, _)) if *found == index => Ok(direct),
            _ if self.0.back().is_none_or(|(last, _)| index > *last) => Err(self.len()),
            _ => self.0.binary_search_by_key(&index, |(found, _)| *found),
        }
    }

    pub fn get(&self, index: i64) -> Option<&[u8]> {
        self.position(index).ok().map(|at| &self.0[at].1[..])
    }

    pub fn slot(&mut self, index: i64) -> &mut Vec<u8> {
        let at = self.position(index).unwrap_or_else(|at| {
            self.0.insert(at, (index, Vec::new()));
            at
        });
        &mut self.0[at].1
    }

    pub fn remove(&mut self, index: i64) {
        if let Ok(at) = self.position(index) {
            self.0.remove(at);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (i64, &[u8])> {
        self.iter_from(0)
    }

    /// The elements whose index is at least `first`.
    pub fn iter_from(&self, first: i64) -> impl Iterator<Item = (i64, &[u8])> {
        let (Ok(at) | Err(at)) = self.position(first);
        self.0.range(at..).map(|(index, item)| (*index, &item[..]))
    }
}

impl FromIterator<Vec<u8>> for Indexed {
    fn from_iter<I: IntoIterator<Item = Vec<u8>>>(items: I) -> Self {
        Self((0..).zip(items).collect())
    }
}
