//! The limits that `ulimit` sets. They travel with the descriptors, which every child inherits.

use std::collections::BTreeMap;
use std::sync::Arc;

pub const UNLIMITED: u64 = u64::MAX;

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Resource {
    /// In bytes.
    FileSize,
    OpenFiles,
    /// Not a limit, but inherited as one is.
    Niceness,
    /// Nor is this: the id that a Python has given to the `python3` that it starts.
    ProcessId,
    /// One that nothing here has to check, by its letter.
    Other(u8),
}

#[derive(Clone, Copy)]
pub struct Limit {
    pub soft: u64,
    pub hard: u64,
}

/// Nearly always empty, and then free to copy and to ask.
#[derive(Clone, Default)]
pub struct ResourceLimits(Option<Arc<BTreeMap<Resource, Limit>>>);

impl ResourceLimits {
    pub fn get(&self, resource: Resource) -> Option<Limit> {
        self.0.as_ref()?.get(&resource).copied()
    }

    /// The limit in force, if one is set.
    pub fn soft(&self, resource: Resource) -> Option<u64> {
        self.get(resource).map(|limit| limit.soft).filter(|&soft| soft != UNLIMITED)
    }

    pub fn set(&mut self, resource: Resource, limit: Limit) {
        Arc::make_mut(self.0.get_or_insert_default()).insert(resource, limit);
    }
}
