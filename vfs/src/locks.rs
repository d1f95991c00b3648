//! Advisory locks, as `flock(2)` has them. In a host folder they are the kernel's, so other processes heed them too.

use std::ops::Range;
use std::sync::Arc;

use crate::{ErrorKind, File, Result};

/// How a file is locked.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum LockKind {
    /// Others may hold a shared lock too.
    Shared,
    /// Nobody else may hold a lock.
    Exclusive,
}

impl File {
    /// Takes the lock, which lasts until the file is closed. Fails with [`ErrorKind::WouldBlock`] if another open of
    /// the file stands in the way. As on Linux, a lock that this one holds is given up first.
    pub fn try_lock(&self, kind: LockKind) -> Result<()> {
        let volume = self.volume.as_ref().ok_or(ErrorKind::Unsupported)?;
        let mut files = volume.files.lock();
        // Others lock the old inode, so that must remain the file.
        if let Some(replacement) = files.pending_on(self.description.identity()) {
            volume.settle_as(&mut files, &replacement, true)?;
        }
        if self.description.state.lock().lock == Some(kind) {
            return Ok(());
        }
        self.unlock()?;
        let others = files.on(self.description.identity()).iter().filter(|it| !Arc::ptr_eq(it, &self.description));
        let mut held = others.filter_map(|other| other.state.lock().lock);
        if held.any(|held| held == LockKind::Exclusive || kind == LockKind::Exclusive) {
            return Err(ErrorKind::WouldBlock.into());
        }
        let mut state = self.description.state.lock();
        state.handle.lock(Some(kind))?;
        state.lock = Some(kind);
        Ok(())
    }

    /// Takes or, with `None`, gives up a lock on some bytes, as `fcntl(2)` has them, without waiting. It is for agreeing
    /// with programs of the host, so where a file is not the host's it always succeeds. The lock belongs to this open file.
    pub fn try_lock_range(&self, kind: Option<LockKind>, bytes: Range<u64>) -> Result<()> {
        self.description.handle().lock_range(kind, bytes)
    }

    /// Gives up the lock, if it holds one.
    pub fn unlock(&self) -> Result<()> {
        let mut state = self.description.state.lock();
        if state.lock.take().is_some() { state.handle.lock(None) } else { Ok(()) }
    }
}
