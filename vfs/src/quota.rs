//! The limits on sizes and on the number of files, and the counts that enforce them.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::backend::{Backend, Handle};
use crate::metadata::Identity;
use crate::{Error, ErrorKind, Result};

/// A number of bytes or files, and the name of the setting that raises it.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    most: u64,
    setting: &'static str,
}

impl Limit {
    /// A limit whose refusal names `setting`.
    pub const fn new(most: u64, setting: &'static str) -> Self {
        Self { most, setting }
    }
}

const NO_LIMIT: Limit = Limit::new(u64::MAX, "");

/// How much a mount may hold.
#[derive(Clone, Copy, Debug)]
pub struct Quota {
    file: Limit,
    total: Limit,
    entries: Limit,
    counts_existing_files: bool,
}

impl Quota {
    pub(crate) const UNLIMITED: Self = Self::added(NO_LIMIT, NO_LIMIT);

    /// Bounds each file, and all files together. The mount is counted at the first write and again
    /// before a refusal, because the host may have changed it.
    pub const fn whole(file: Limit, total: Limit) -> Self {
        Self { file, total, entries: NO_LIMIT, counts_existing_files: true }
    }

    /// Bounds each file, and what this process adds. The mount is never walked.
    pub const fn added(file: Limit, total: Limit) -> Self {
        Self { file, total, entries: NO_LIMIT, counts_existing_files: false }
    }

    /// Also bounds how many files, folders and links this process adds, which may each be empty.
    #[must_use]
    pub const fn entries(self, entries: Limit) -> Self {
        Self { entries, ..self }
    }

    /// The most bytes that one file may have.
    pub const fn max_file_size(&self) -> u64 {
        self.file.most
    }

    /// The most bytes that all files may have, or that may be added to them.
    pub const fn max_total_size(&self) -> u64 {
        self.total.most
    }

    /// Whether the total includes the files that were there before.
    pub const fn counts_existing_files(&self) -> bool {
        self.counts_existing_files
    }

    pub(crate) fn check_file_size(&self, len: u64) -> Result<()> {
        let Limit { most: bytes, setting } = self.file;
        if len <= bytes {
            return Ok(());
        }
        let (size, max) = (megabytes(len), megabytes(bytes));
        let message =
            format!("File too large: {size:.2}MB. Maximum allowed: {max:.2}MB ({bytes} bytes; {setting} raises it)");
        Err(Error::new(ErrorKind::FileTooLarge, message))
    }

    fn full(&self, used: u64) -> Error {
        let (used, max, setting) = (megabytes(used), megabytes(self.total.most), self.total.setting);
        let message = format!(
            "Workspace size limit exceeded. Current: {used:.2}MB, Limit: {max:.2}MB \
             (delete files, or raise it with {setting})"
        );
        Error::new(ErrorKind::NoSpace, message)
    }
}

fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

/// A change of a file's length.
pub(crate) struct Growth {
    pub from: u64,
    pub to: u64,
    /// The size of the file that this one will replace, which is as good as free.
    pub credit: u64,
    /// The file has no name left.
    pub is_nameless: bool,
}

/// The running total of one volume.
pub(crate) struct Ledger {
    pub quota: Quota,
    /// Unknown until the first write.
    used: Mutex<Option<u64>>,
    added_entries: AtomicU64,
    /// The files that have no name but are still open, which no walk would find.
    unlinked: Mutex<HashMap<Identity, Arc<dyn Handle>>>,
}

/// What a process has added to a volume, for the one that takes over from it.
#[derive(Deserialize, Serialize)]
pub(crate) struct Balance {
    bytes: Option<u64>,
    entries: u64,
}

impl Ledger {
    pub fn new(quota: Quota) -> Self {
        let used = Mutex::new((!quota.counts_existing_files).then_some(0));
        Self { quota, used, added_entries: AtomicU64::new(0), unlinked: Mutex::default() }
    }

    /// Makes a change if both limits allow it. The lock spans measuring and writing, so that
    /// parallel writers cannot jointly pass a limit.
    pub fn admit(
        &self,
        backend: &dyn Backend,
        measure: impl FnOnce() -> Result<Growth>,
        change: impl FnOnce(&Growth) -> Result<()>,
    ) -> Result<()> {
        let mut slot = self.used.lock();
        let growth = measure()?;
        let Some(added) = growth.to.checked_sub(growth.from).filter(|&added| added > 0) else {
            change(&growth)?;
            *slot = slot.map(|used| used.saturating_sub(growth.from - growth.to));
            return Ok(());
        };
        self.quota.check_file_size(growth.to)?;
        let fits = |used: u64| used.saturating_add(added).saturating_sub(growth.credit) <= self.quota.total.most;
        let used = match (backend.live_usage(), *slot) {
            (Some(used), _) => used,
            (None, Some(used)) if fits(used) || !self.quota.counts_existing_files => used,
            (None, _) => *slot.insert(self.count(backend)),
        };
        if !fits(used) {
            return Err(self.quota.full(used.saturating_sub(growth.from.min(used))));
        }
        change(&growth)?;
        *slot = Some(used.saturating_add(added));
        Ok(())
    }

    /// Fails if the volume holds more than it may.
    pub fn check_total(&self, backend: &dyn Backend) -> Result<()> {
        let is_over = |used| used > self.quota.total.most;
        if !backend.live_usage().or(*self.used.lock()).is_some_and(is_over) {
            return Ok(());
        }
        let (used, _) = self.usage(backend);
        if is_over(used) { Err(self.quota.full(used)) } else { Ok(()) }
    }

    /// Makes a new name if the limit allows it.
    pub fn admit_entry<T>(&self, create: impl FnOnce() -> Result<T>) -> Result<T> {
        let Limit { most, setting } = self.quota.entries;
        if self.added_entries.fetch_update(Relaxed, Relaxed, |added| (added < most).then(|| added + 1)).is_err() {
            let message = format!("Too many files: {most} were added (delete some, or raise the limit with {setting})");
            return Err(Error::new(ErrorKind::NoSpace, message));
        }
        create().inspect_err(|_| self.release_entry())
    }

    /// Counts a name that must be made whatever the limit.
    pub fn count_entry(&self) {
        self.added_entries.fetch_add(1, Relaxed);
    }

    pub fn release_entry(&self) {
        // It fails at zero: the name was there before this process came.
        let _ = self.added_entries.fetch_update(Relaxed, Relaxed, |added| added.checked_sub(1));
    }

    pub fn release(&self, bytes: u64) {
        if let Some(used) = &mut *self.used.lock() {
            *used = used.saturating_sub(bytes);
        }
    }

    /// Goes on counting a file that has lost its last name.
    pub fn keep_unlinked(&self, file: Arc<dyn Handle>) {
        self.unlinked.lock().insert(file.identity(), file);
    }

    /// Whether this process took the file's last name.
    pub fn has_unlinked(&self, file: Identity) -> bool {
        self.unlinked.lock().contains_key(&file)
    }

    /// Gives back the space of a file that nobody has open any more, if it has no name either.
    pub fn release_unlinked(&self, file: Identity) {
        let unlinked = self.unlinked.lock().remove(&file);
        if let Some(file) = unlinked {
            self.release(file.metadata().map_or(0, |file| file.len));
        }
    }

    /// The unlinked files are left out, since they end with this process.
    pub fn balance(&self) -> Balance {
        let added = self.used.lock().filter(|_| !self.quota.counts_existing_files);
        let bytes = added.map(|added| added.saturating_sub(self.unlinked_bytes()));
        Balance { bytes, entries: self.added_entries.load(Relaxed) }
    }

    pub fn restore(&self, balance: Balance) {
        if !self.quota.counts_existing_files {
            *self.used.lock() = balance.bytes.or(Some(0));
        }
        self.added_entries.store(balance.entries, Relaxed);
    }

    fn count(&self, backend: &dyn Backend) -> u64 {
        backend.count_usage().saturating_add(self.unlinked_bytes())
    }

    fn unlinked_bytes(&self) -> u64 {
        self.unlinked.lock().values().filter_map(|file| file.metadata().ok()).map(|file| file.len).sum()
    }

    /// The bytes that count against the total, and that total.
    pub fn usage(&self, backend: &dyn Backend) -> (u64, u64) {
        let mut slot = self.used.lock();
        if self.quota.counts_existing_files && backend.live_usage().is_none() {
            *slot = Some(self.count(backend));
        }
        (backend.live_usage().or(*slot).unwrap_or(0), self.quota.total.most)
    }
}
