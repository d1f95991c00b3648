//! Carrying the in-memory files, and what counts against each quota, over to another process.

use serde::{Deserialize, Serialize};

use crate::backend::memory::{Memory, Table};
use crate::quota::Balance;
use crate::{Result, Vfs};

/// The content of every writable in-memory mount, and what was added to each mount. It is for the same build of this
/// crate to read, not for storage.
#[derive(Deserialize, Serialize)]
pub struct Snapshot {
    tables: Vec<(Vec<u8>, Table)>,
    balances: Vec<(Vec<u8>, Balance)>,
}

impl Vfs {
    /// Copies the in-memory mounts. A file that is being replaced keeps its old content.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            tables: self.memory_mounts().map(|(at, memory)| (at.to_vec(), memory.snapshot())).collect(),
            balances: self.tree.mounts.iter().map(|mount| (mount.at.clone(), mount.volume.ledger.balance())).collect(),
        }
    }

    /// Puts a snapshot's files in place of those of the same mounts, none of which may be open.
    pub fn restore(&self, Snapshot { tables, balances }: Snapshot) -> Result<()> {
        for (saved_at, table) in tables {
            if let Some((_, memory)) = self.memory_mounts().find(|(at, _)| *at == saved_at) {
                memory.restore(table)?;
            }
        }
        for (saved_at, balance) in balances {
            if let Some(mount) = self.tree.mounts.iter().find(|mount| mount.at == saved_at) {
                mount.volume.ledger.restore(balance);
            }
        }
        Ok(())
    }

    fn memory_mounts(&self) -> impl Iterator<Item = (&[u8], &Memory)> {
        let writable = self.tree.mounts.iter().filter(|mount| !mount.read_only);
        writable.filter_map(|mount| Some((&mount.at[..], mount.volume.backend.as_memory()?)))
    }
}
