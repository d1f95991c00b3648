//! The files that the engine sees. It asks for each by a name that we made up, and no other name opens anything.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use turso_core::io::{FileId, FileSyncType};
use turso_core::{
    Buffer, Clock, Completion, File, IO, LimboError, MonotonicInstant, OpenFlags, Result, WallClockInstant,
};

use super::{Store, unique_number};

#[derive(Default)]
pub(crate) struct Files(Mutex<HashMap<String, Weak<Mutex<Store>>>>);

impl Files {
    /// Gives the store's name. The engine also looks for that on the host, where nothing can be below a device.
    pub fn add(&self, store: &Arc<Mutex<Store>>) -> String {
        let name = format!("/dev/null/{}", unique_number());
        self.0.lock().insert(name.clone(), Arc::downgrade(store));
        name
    }
}

impl Clock for Files {
    fn current_time_monotonic(&self) -> MonotonicInstant {
        MonotonicInstant::now()
    }

    fn current_time_wall_clock(&self) -> WallClockInstant {
        WallClockInstant::now()
    }
}

impl IO for Files {
    fn open_file(&self, path: &str, _flags: OpenFlags, _direct: bool) -> Result<Arc<dyn File>> {
        let name = path.strip_suffix("-wal").unwrap_or(path);
        let store = self.0.lock().get(name).and_then(Weak::upgrade);
        let store = store.ok_or_else(|| LimboError::InvalidArgument("unable to open database file".into()))?;
        let epoch = store.lock().log.epoch;
        Ok(Arc::new(View { store: Arc::downgrade(&store), epoch, is_log: name != path }))
    }

    fn remove_file(&self, _path: &str) -> Result<()> {
        Ok(())
    }

    /// Each open is a database of its own to the engine, which would otherwise share them across the process.
    fn file_id(&self, _path: &str) -> Result<FileId> {
        Ok(FileId { dev: u64::MAX, ino: unique_number() })
    }
}

/// The database or its log. What the engine writes to the former is dropped, since it has been carried over from the log.
struct View {
    store: Weak<Mutex<Store>>,
    epoch: u64,
    is_log: bool,
}

impl View {
    fn with<T>(&self, action: impl FnOnce(&mut Store) -> Result<T>) -> Result<T> {
        let store = self.store.upgrade().ok_or(LimboError::TxTerminated)?;
        let mut store = store.lock();
        // A statement may outlive an engine that was given up.
        if store.log.epoch == self.epoch { action(&mut store) } else { Err(LimboError::TxTerminated) }
    }
}

fn complete(completion: Completion, count: usize) -> Result<Completion> {
    completion.complete(count as i32);
    Ok(completion)
}

impl File for View {
    fn lock_file(&self, _exclusive: bool) -> Result<()> {
        Ok(())
    }

    fn unlock_file(&self) -> Result<()> {
        Ok(())
    }

    fn pread(&self, position: u64, completion: Completion) -> Result<Completion> {
        let count = self.with(|store| {
            let buffer = completion.as_read().buf().as_mut_slice();
            if self.is_log {
                return Ok(super::copy_from(&store.log.bytes, position, buffer));
            }
            store.read_for_engine(position, buffer).map_err(|error| LimboError::SqlError(error.message))
        })?;
        complete(completion, count)
    }

    fn pwrite(&self, position: u64, buffer: Arc<Buffer>, completion: Completion) -> Result<Completion> {
        self.pwritev(position, vec![buffer], completion)
    }

    fn pwritev(&self, position: u64, buffers: Vec<Arc<Buffer>>, completion: Completion) -> Result<Completion> {
        let (start, count) = (position as usize, buffers.iter().map(|buffer| buffer.len()).sum::<usize>());
        if self.is_log {
            self.with(|store| {
                let log = &mut store.log;
                let growth = (start + count).saturating_sub(log.bytes.len());
                if (start + count).saturating_sub(log.published) as u64 > log.limit
                    || log.bytes.try_reserve(growth).is_err()
                {
                    return Err(LimboError::DatabaseFull);
                }
                log.bytes.resize(log.bytes.len() + growth, 0);
                let mut at = start;
                for buffer in &buffers {
                    log.bytes[at..at + buffer.len()].copy_from_slice(buffer.as_slice());
                    at += buffer.len();
                }
                (log.published, log.has_news) = (log.published.min(start), true);
                Ok(())
            })?;
        }
        complete(completion, count)
    }

    fn sync(&self, completion: Completion, _kind: FileSyncType) -> Result<Completion> {
        complete(completion, 0)
    }

    fn size(&self) -> Result<u64> {
        self.with(|store| Ok(if self.is_log { store.log.bytes.len() as u64 } else { store.len() }))
    }

    fn truncate(&self, len: u64, completion: Completion) -> Result<Completion> {
        if self.is_log {
            self.with(|store| {
                store.log.bytes.truncate(len as usize);
                store.log.bytes.shrink_to(super::LOG_TARGET * 2);
                store.log.published = store.log.published.min(len as usize);
                Ok(())
            })?;
        }
        complete(completion, 0)
    }
}
