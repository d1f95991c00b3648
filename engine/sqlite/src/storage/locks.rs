//! Who reads and who writes one database: in this process by a table, and towards the host by SQLite's locks.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, LazyLock, Weak};

use heimdall_vfs::{File, LockKind, Metadata};
use parking_lot::Mutex;

use crate::{Error, Result};

/// No page is ever stored here, so these bytes are free to be locked.
pub(super) const PENDING: Range<u64> = 0x4000_0000..0x4000_0001;
const RESERVED: Range<u64> = PENDING.end..PENDING.end + 1;
const SHARED: Range<u64> = RESERVED.end..RESERVED.end + 510;
/// In the `-shm` file. While these are held, nobody copies the log into the database or starts it again.
pub(super) const READ_MARKS: Range<u64> = 123..128;

#[derive(Default)]
pub(super) struct Locks {
    /// Each reader, with the old content of the pages that were rewritten since it began.
    pub readers: HashMap<u64, HashMap<u32, Vec<u8>>>,
    /// The file that holds the host's shared lock for all of those.
    shared_on: Option<Arc<File>>,
    has_writer: bool,
    is_exclusive: bool,
    pub commits: u64,
}

impl Locks {
    pub fn of(file: &Metadata) -> Arc<Mutex<Self>> {
        type Table = HashMap<(u64, u64), Weak<Mutex<Locks>>>;
        static ALL: LazyLock<Mutex<Table>> = LazyLock::new(Mutex::default);
        let mut all = ALL.lock();
        all.retain(|_, locks| locks.strong_count() > 0);
        let entry = all.entry((file.device, file.inode)).or_default();
        let locks = entry.upgrade().unwrap_or_default();
        *entry = Arc::downgrade(&locks);
        locks
    }

    pub fn add_reader(&mut self, reader: u64, file: &Arc<File>) -> Result<()> {
        if self.is_exclusive {
            return Err(Error::busy());
        }
        if self.shared_on.is_none() {
            // A writer that waits for the readers to leave holds the pending byte, and keeps new ones out.
            file.try_lock_range(Some(LockKind::Shared), PENDING)?;
            let locked = file.try_lock_range(Some(LockKind::Shared), SHARED);
            file.try_lock_range(None, PENDING)?;
            locked?;
            self.shared_on = Some(file.clone());
        }
        self.readers.insert(reader, HashMap::new());
        Ok(())
    }

    pub fn remove_reader(&mut self, reader: u64) {
        self.readers.remove(&reader);
        if let Some(file) = self.shared_on.take_if(|_| self.readers.is_empty()) {
            // At the worst the lock lasts until the file is closed.
            let _ = file.try_lock_range(None, SHARED);
        }
    }

    /// Whether a program of the host is in a write transaction, and so owns the journal.
    pub fn is_reserved_by_host(&self, file: &File) -> bool {
        !self.has_writer
            && file
                .try_lock_range(Some(LockKind::Shared), RESERVED)
                .and_then(|()| file.try_lock_range(None, RESERVED))
                .is_err()
    }

    pub fn reserve(&mut self, writable: &File) -> Result<()> {
        if self.has_writer {
            return Err(Error::busy());
        }
        writable.try_lock_range(Some(LockKind::Exclusive), RESERVED)?;
        self.has_writer = true;
        Ok(())
    }

    /// With `spares_readers`, those of this process may stay, as they do beside a write-ahead log.
    pub fn exclude(&mut self, writable: &File, spares_readers: bool) -> Result<()> {
        let Some(shared_on) = self.shared_on.as_ref().filter(|_| spares_readers || self.readers.len() == 1) else {
            return Err(Error::busy());
        };
        // Two files of ours would stand in each other's way, so the shared lock moves to the one that can raise it.
        writable.try_lock_range(Some(LockKind::Exclusive), PENDING)?;
        writable.try_lock_range(Some(LockKind::Shared), SHARED)?;
        shared_on.try_lock_range(None, SHARED)?;
        if let Err(error) = writable.try_lock_range(Some(LockKind::Exclusive), SHARED) {
            shared_on.try_lock_range(Some(LockKind::Shared), SHARED)?;
            writable.try_lock_range(None, PENDING)?;
            return Err(error.into());
        }
        self.is_exclusive = true;
        Ok(())
    }

    /// Ends the writer's turn. Closing its file gives up the rest.
    pub fn remove_writer(&mut self, writable: File) {
        if let Some(shared_on) = self.shared_on.as_ref().filter(|_| self.is_exclusive) {
            // Neither can be refused, since nobody else holds any of these bytes.
            let _ = writable.try_lock_range(Some(LockKind::Shared), SHARED);
            let _ = shared_on.try_lock_range(Some(LockKind::Shared), SHARED);
        }
        (self.has_writer, self.is_exclusive) = (false, false);
    }
}
