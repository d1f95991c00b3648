//! What a kernel would know of a volume's open files.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::backend::{Access, Handle};
use crate::metadata::Identity;
use crate::staging::Replacement;
use crate::{LockKind, Result, WriteScope};

/// An open file description: what one [`File`](crate::File) shares with its volume.
pub(crate) struct Description {
    pub access: Access,
    /// The call that opened it for writing.
    pub scope: Option<WriteScope>,
    pub state: Mutex<State>,
}

pub(crate) struct State {
    /// It changes only under the lock of the [`OpenFiles`], when the content moves to another inode.
    pub handle: Arc<dyn Handle>,
    pub position: u64,
    /// The replacement whose content this writes.
    pub replacement: Option<Arc<Replacement>>,
    /// The replacement of the file that this writes. It must be settled before the next write.
    pub successor: Option<Arc<Replacement>>,
    pub lock: Option<LockKind>,
}

impl Description {
    pub fn new(handle: Arc<dyn Handle>, access: Access, scope: Option<WriteScope>) -> Arc<Self> {
        let state = Mutex::new(State { handle, position: 0, replacement: None, successor: None, lock: None });
        Arc::new(Self { access, scope, state })
    }

    pub fn handle(&self) -> Arc<dyn Handle> {
        self.state.lock().handle.clone()
    }

    pub fn identity(&self) -> Identity {
        self.state.lock().handle.identity()
    }
}

/// Locks are taken in this order: this table, a description's state, the ledger.
#[derive(Default)]
pub(crate) struct OpenFiles {
    descriptions: HashMap<Identity, Vec<Arc<Description>>>,
    /// The replacements that are neither published nor given up, by target.
    pub pending: HashMap<Vec<u8>, Arc<Replacement>>,
}

impl OpenFiles {
    /// The descriptions that are open on one file.
    pub fn on(&self, file: Identity) -> &[Arc<Description>] {
        self.descriptions.get(&file).map_or(&[], Vec::as_slice)
    }

    pub fn writers_on(&self, file: Identity) -> impl Iterator<Item = &Arc<Description>> {
        self.on(file).iter().filter(|description| description.access.write)
    }

    /// The pending replacement whose staging file this is.
    pub fn pending_on(&self, file: Identity) -> Option<Arc<Replacement>> {
        self.pending.values().find(|replacement| replacement.handle.identity() == file).cloned()
    }

    pub fn has_writers(&self) -> bool {
        self.descriptions.values().flatten().any(|description| description.access.write)
    }

    /// Whether a rename over the file would cut off a writer or a lock.
    pub fn is_tied_to_inode(&self, file: Identity) -> bool {
        self.on(file).iter().any(|description| description.access.write || description.state.lock().lock.is_some())
    }

    pub fn add(&mut self, description: &Arc<Description>) {
        self.descriptions.entry(description.identity()).or_default().push(description.clone());
    }

    /// Says whether it was open.
    pub fn remove(&mut self, description: &Arc<Description>) -> bool {
        let Entry::Occupied(mut open) = self.descriptions.entry(description.identity()) else { return false };
        let Some(at) = open.get().iter().position(|other| Arc::ptr_eq(other, description)) else { return false };
        open.get_mut().swap_remove(at);
        if open.get().is_empty() {
            open.remove();
        }
        true
    }

    /// Moves a description to another inode, unless it has been closed. Gives the handle that it had.
    pub fn redirect(&mut self, description: &Arc<Description>, handle: Arc<dyn Handle>) -> Option<Arc<dyn Handle>> {
        if !self.remove(description) {
            return None;
        }
        let old = std::mem::replace(&mut description.state.lock().handle, handle);
        self.add(description);
        Some(old)
    }

    /// As [`redirect`](Self::redirect), once `prepare` has run. The description cannot write in between.
    pub fn redirect_after(
        &mut self,
        description: &Arc<Description>,
        handle: Arc<dyn Handle>,
        prepare: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        self.remove(description);
        let mut state = description.state.lock();
        let prepared = prepare().map(|()| state.handle = handle);
        drop(state);
        self.add(description);
        prepared
    }
}
