//! Where the programs that have run were found, so that `PATH` is searched once for each.

use std::sync::Arc;

use super::{Interp, Opt};
use crate::vars::bucket_hash;

/// The size of bash's table, which decides the order that `hash` lists in.
const BUCKETS: u32 = 256;

#[derive(Clone, Default)]
pub(crate) struct Hashed {
    /// The entries hold only while `PATH` has this value.
    search_path: Vec<u8>,
    entries: Vec<Entry>,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub name: Vec<u8>,
    pub file: Vec<u8>,
    pub hits: u32,
}

impl Interp {
    /// The remembered programs, in the order that bash lists them.
    pub fn hashed_programs(&self) -> &[Entry] {
        let is_current = self.hashed.search_path == self.variable("PATH").unwrap_or_default();
        if is_current { &self.hashed.entries } else { &[] }
    }

    pub fn hashed_file(&self, name: &[u8]) -> Option<&[u8]> {
        let entry = self.hashed_programs().iter().find(|entry| entry.name == name)?;
        // These options make bash search again when the file is gone.
        let checks = self.options.has(Opt::CheckHash) || self.options.has(Opt::Posix);
        let is_gone = checks && self.run.runtime.program_at(&self.fs, &entry.file).is_err();
        (!is_gone).then_some(&entry.file)
    }

    /// Remembers where a program is, and counts `hits` more runs of it.
    pub fn hash_program(&mut self, name: &[u8], file: &[u8], hits: u32) {
        if self.hashed_programs().is_empty() {
            let search_path = self.variable("PATH").unwrap_or_default().to_vec();
            self.hashed = Arc::new(Hashed { search_path, entries: Vec::new() });
        }
        let entries = &mut Arc::make_mut(&mut self.hashed).entries;
        if let Some(entry) = entries.iter_mut().find(|entry| entry.name == name) {
            file.clone_into(&mut entry.file);
            entry.hits = entry.hits.saturating_add(hits);
            return;
        }
        let bucket = |name: &[u8]| bucket_hash(name) % BUCKETS;
        let at = entries.partition_point(|entry| bucket(&entry.name) < bucket(name));
        entries.insert(at, Entry { name: name.to_vec(), file: file.to_vec(), hits });
    }

    /// Returns whether the program was remembered.
    pub fn forget_program(&mut self, name: &[u8]) -> bool {
        let position = self.hashed_programs().iter().position(|entry| entry.name == name);
        position.map(|at| Arc::make_mut(&mut self.hashed).entries.remove(at)).is_some()
    }
}
