//! The two size limits, and the count that enforces them.

use parking_lot::Mutex;

use crate::backend::Backend;
use crate::{Error, ErrorKind, Result};

/// A number of bytes, and the name of the setting that raises it.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    bytes: u64,
    setting: &'static str,
}

impl Limit {
    /// A limit whose refusal names `setting`.
    pub const fn new(bytes: u64, setting: &'static str) -> Self {
        Self { bytes, setting }
    }
}

/// How much a mount may hold.
#[derive(Clone, Copy, Debug)]
pub struct Quota {
    file: Limit,
    total: Limit,
    counts_existing_files: bool,
}

impl Quota {
    pub(crate) const UNLIMITED: Self = Self::added(Limit::new(u64::MAX, ""), Limit::new(u64::MAX, ""));

    /// Bounds each file, and all files together. The mount is counted at the first write and again
    /// before a refusal, because the host may have changed it.
    pub const fn whole(file: Limit, total: Limit) -> Self {
        Self { file, total, counts_existing_files: true }
    }

    /// Bounds each file, and what this process adds. The mount is never walked.
    pub const fn added(file: Limit, total: Limit) -> Self {
        Self { file, total, counts_existing_files: false }
    }

    pub(crate) fn check_file_size(&self, len: u64) -> Result<()> {
        let Limit { bytes, setting } = self.file;
        if len <= bytes {
            return Ok(());
        }
        let (len, max) = (megabytes(len), megabytes(bytes));
        let message = format!("File too large: {len:.2}MB. Maximum allowed: {max:.2}MB ({setting} raises it)");
        Err(Error::new(ErrorKind::FileTooLarge, message))
    }

    fn full(&self, used: u64) -> Error {
        let (used, max, setting) = (megabytes(used), megabytes(self.total.bytes), self.total.setting);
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
}

/// The running total of one volume.
pub(crate) struct Ledger {
    pub quota: Quota,
    /// Unknown until the first write.
    used: Mutex<Option<u64>>,
}

impl Ledger {
    pub fn new(quota: Quota) -> Self {
        Self { quota, used: Mutex::new((!quota.counts_existing_files).then_some(0)) }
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
        let fits = |used: u64| used.saturating_add(added).saturating_sub(growth.credit) <= self.quota.total.bytes;
        let used = match (backend.live_usage(), *slot) {
            (Some(used), _) => used,
            (None, Some(used)) if fits(used) || !self.quota.counts_existing_files => used,
            (None, _) => *slot.insert(backend.count_usage()),
        };
        if !fits(used) {
            return Err(self.quota.full(used.saturating_sub(growth.from.min(used))));
        }
        change(&growth)?;
        *slot = Some(used.saturating_add(added));
        Ok(())
    }

    pub fn release(&self, bytes: u64) {
        if let Some(used) = &mut *self.used.lock() {
            *used = used.saturating_sub(bytes);
        }
    }

    /// The bytes that count against the total, and that total.
    pub fn usage(&self, backend: &dyn Backend) -> (u64, u64) {
        let mut slot = self.used.lock();
        if self.quota.counts_existing_files && backend.live_usage().is_none() {
            *slot = Some(backend.count_usage());
        }
        (backend.live_usage().or(*slot).unwrap_or(0), self.quota.total.bytes)
    }
}
