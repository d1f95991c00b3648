//! What a connection needs from whoever runs it.

use std::sync::Arc;
use std::time::Duration;

use heimdall_base::CancelToken;
use heimdall_vfs::Vfs;

use crate::{Error, Result};

pub trait Host: Send + Sync {
    /// The files, as the present call sees them.
    fn fs(&self) -> Result<Vfs>;

    /// Waits a moment for a lock. An error ends the wait.
    fn sleep(&self, duration: Duration) -> Result<()>;

    /// Asked now and then while a statement runs.
    fn should_stop(&self) -> bool;

    /// Connections share a named database in memory only if they have the same number here.
    fn process(&self) -> u64;
}

/// The host of a command: one view of the files, and one token.
pub struct Confined {
    fs: Vfs,
    cancel: CancelToken,
    process: u64,
}

impl Confined {
    pub fn new(fs: Vfs, cancel: CancelToken) -> Arc<Self> {
        Arc::new(Self { fs, cancel, process: crate::storage::unique_number() << 32 })
    }
}

impl Host for Confined {
    fn fs(&self) -> Result<Vfs> {
        Ok(self.fs.clone())
    }

    fn sleep(&self, duration: Duration) -> Result<()> {
        self.cancel.sleep(duration).map_err(|_| Error::interrupted())
    }

    fn should_stop(&self) -> bool {
        self.cancel.is_cancelled()
    }

    fn process(&self) -> u64 {
        self.process
    }
}
