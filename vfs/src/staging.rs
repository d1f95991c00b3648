//! Atomic replacement: new content grows in a hidden file, which is then renamed into place.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;

use crate::volume::Volume;
use crate::{Error, ErrorKind, Result, path};

const PREFIX: &[u8] = b".heimdall-staging-";

pub(crate) fn is_staging_name(name: &[u8]) -> bool {
    name.starts_with(PREFIX)
}

/// One file's new content, on its way.
pub(crate) struct Replacement {
    pub target: Vec<u8>,
    pub staging: Vec<u8>,
    /// The bytes that the old file gives back.
    pub credit: u64,
    /// There is no old file.
    pub is_new: bool,
    pub scope: Option<WriteScope>,
    /// Unset while pending. After `Ok` its handles write in place; after `Err` they fail.
    pub outcome: OnceLock<Result<()>>,
}

impl Replacement {
    pub fn new(target: &[u8], old_len: Option<u64>, scope: Option<WriteScope>) -> Self {
        let name = [PREFIX, format!("{:016x}", fastrand::u64(..)).as_bytes()].concat();
        let staging = path::join(path::split(target).0, &name);
        Self {
            target: target.to_vec(),
            staging,
            credit: old_len.unwrap_or(0),
            is_new: old_len.is_none(),
            scope,
            outcome: OnceLock::new(),
        }
    }

    /// Why this must not be published, if its call was stopped.
    pub fn veto(&self) -> Option<Error> {
        let abandoned = self.scope.as_ref().is_some_and(|scope| scope.0.abandoned.load(Ordering::SeqCst));
        let message = "the call that was writing this file was stopped, so the old content was kept: open it again";
        abandoned.then(|| Error::new(ErrorKind::Cancelled, message))
    }
}

/// The files that one call is replacing. They are published together if it ends normally, and
/// dropped if it is stopped.
#[derive(Clone, Default)]
pub struct WriteScope(Arc<Scope>);

#[derive(Default)]
struct Scope {
    abandoned: AtomicBool,
    files: Mutex<Vec<(Weak<Volume>, Weak<Replacement>)>>,
}

impl WriteScope {
    /// From now on, closing one of this scope's unpublished files leaves the old content.
    pub fn abandon(&self) {
        self.0.abandoned.store(true, Ordering::SeqCst);
    }

    /// Publishes the files that are still open, or drops them after [`abandon`](Self::abandon).
    /// A published handle goes on writing in place.
    pub fn finish(&self) -> Result<()> {
        let files = std::mem::take(&mut *self.0.files.lock());
        let mut outcome = Ok(());
        for (volume, replacement) in files {
            if let (Some(volume), Some(replacement)) = (volume.upgrade(), replacement.upgrade())
                && replacement.outcome.get().is_none()
                && let Err(error) = volume.publish(&replacement)
                && error.kind() != ErrorKind::Cancelled
            {
                outcome = Err(error);
            }
        }
        outcome
    }

    pub(crate) fn add(&self, volume: &Arc<Volume>, replacement: &Arc<Replacement>) {
        let mut files = self.0.files.lock();
        if files.len() == files.capacity() {
            files.retain(|(_, replacement)| replacement.strong_count() > 0);
        }
        files.push((Arc::downgrade(volume), Arc::downgrade(replacement)));
    }
}
