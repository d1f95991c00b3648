//! The files that one call is replacing, and what becomes of them when it is stopped.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::SeqCst};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::Result;
use crate::staging::Replacement;
use crate::volume::Volume;

/// The files that one call is replacing.
///
/// If the call ends normally, those that are still open take the place of the old ones. If it is stopped, each old
/// file stays, and the new content is kept beside it as a [`PartialFile`].
#[derive(Clone, Default)]
pub struct WriteScope {
    call: Arc<Call>,
    /// How many stops this handle outlives: none for the work itself, and one for its clean-up.
    outlives: u8,
}

#[derive(Default)]
struct Call {
    /// One after a stop, and two once the time for clean-up is over too.
    stops: AtomicU8,
    has_ended: AtomicBool,
    replacements: Mutex<Vec<(Weak<Volume>, Weak<Replacement>)>>,
    set_aside: Mutex<Vec<(PartialFile, IsOld)>>,
}

/// Tells whether a partial file's target is still the old file.
type IsOld = Box<dyn Fn() -> bool + Send>;

/// What a stopped call had written of a file that it was replacing.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct PartialFile {
    /// The file that was being replaced.
    pub target: Vec<u8>,
    /// Whether that has its old content, as it does unless other code has changed or removed it since.
    pub target_is_unchanged: bool,
    /// The file that has the new content, as far as it got.
    pub path: Vec<u8>,
}

impl fmt::Display for PartialFile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [target, path] = [&self.target, &self.path].map(|path| String::from_utf8_lossy(path));
        let (target, path) = (target.escape_debug(), path.escape_debug());
        if self.target_is_unchanged {
            write!(formatter, "{target} keeps its old content, and what was written is in {path}")
        } else {
            write!(formatter, "{target} was changed or removed by other code, and what this call wrote is in {path}")
        }
    }
}

impl WriteScope {
    /// Notes that the call was stopped. From now on only its [clean-up](Self::for_clean_up) replaces a file.
    pub fn abandon(&self) {
        self.call.stops.fetch_max(1, SeqCst);
    }

    /// Notes that the clean-up was stopped too.
    pub fn abandon_clean_up(&self) {
        self.call.stops.store(2, SeqCst);
    }

    /// The scope for code that runs because of a stop, such as a `finally` block. Without a stop, it is this one.
    #[must_use]
    pub fn for_clean_up(&self) -> Self {
        Self { call: self.call.clone(), outlives: self.call.stops.load(SeqCst).min(1) }
    }

    /// Ends the call, and [settles](Self::settle) the files that are still open.
    pub fn finish(&self) -> Result<()> {
        let settled = self.settle();
        self.call.has_ended.store(true, SeqCst);
        settled
    }

    /// Publishes the files that are still open or, after a stop, sets them aside. Their handles go on working.
    pub fn settle(&self) -> Result<()> {
        let replacements = std::mem::take(&mut *self.call.replacements.lock());
        let mut outcome = Ok(());
        for (volume, replacement) in replacements {
            if let (Some(volume), Some(replacement)) = (volume.upgrade(), replacement.upgrade()) {
                outcome = outcome.and(volume.settle_for_scope(&replacement));
            }
        }
        outcome
    }

    /// Sets aside the files that are being replaced, for an interrupt that the code may survive.
    pub fn interrupt(&self) {
        let replacements = std::mem::take(&mut *self.call.replacements.lock());
        for (volume, replacement) in replacements {
            if let (Some(volume), Some(replacement)) = (volume.upgrade(), replacement.upgrade()) {
                volume.interrupt(&replacement);
            }
        }
    }

    /// The files that were set aside so far.
    pub fn partial_files(&self) -> Vec<PartialFile> {
        let set_aside = self.call.set_aside.lock();
        set_aside.iter().map(|(file, is_old)| PartialFile { target_is_unchanged: is_old(), ..file.clone() }).collect()
    }

    pub(crate) fn is_abandoned(&self) -> bool {
        self.call.stops.load(SeqCst) > self.outlives
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.call.has_ended.load(SeqCst)
    }

    pub(crate) fn is_same_call(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.call, &other.call)
    }

    pub(crate) fn add(&self, volume: &Arc<Volume>, replacement: &Arc<Replacement>) {
        let mut replacements = self.call.replacements.lock();
        if replacements.len() == replacements.capacity() {
            replacements.retain(|(_, replacement)| replacement.strong_count() > 0);
        }
        replacements.push((Arc::downgrade(volume), Arc::downgrade(replacement)));
    }

    pub(crate) fn report(&self, partial: PartialFile, is_old: impl Fn() -> bool + Send + 'static) {
        self.call.set_aside.lock().push((partial, Box::new(is_old)));
    }
}
