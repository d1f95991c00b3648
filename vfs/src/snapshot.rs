//! Carrying the in-memory files over to another process.

use serde::{Deserialize, Serialize};

use crate::backend::memory::{Memory, Table};
use crate::{Result, Vfs};

/// The content of every writable in-memory mount. It is for the same build of this crate to read, not for storage.
#[derive(Deserialize, Serialize)]
pub struct Snapshot(Vec<(Vec<u8>, Table)>);

impl Vfs {
    /// Copies the in-memory mounts. A file that is being replaced keeps its old content.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.memory_mounts().map(|(at, memory)| (at.to_vec(), memory.snapshot())).collect())
    }

    /// Puts a snapshot's files in place of those of the same mounts, none of which may be open.
    pub fn restore(&self, Snapshot(saved): Snapshot) -> Result<()> {
        for (saved_at, table) in saved {
            if let Some((_, memory)) = self.memory_mounts().find(|(at, _)| *at == saved_at) {
                memory.restore(table)?;
            }
        }
        Ok(())
    }

    fn memory_mounts(&self) -> impl Iterator<Item = (&[u8], &Memory)> {
        let writable = self.tree.mounts.iter().filter(|mount| !mount.read_only);
        writable.filter_map(|mount| Some((&mount.at[..], mount.volume.backend.as_memory()?)))
    }
}
