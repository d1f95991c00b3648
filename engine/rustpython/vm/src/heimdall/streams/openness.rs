//! Knowing that a stream is still open without asking each layer under it, at each line.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// It goes up whenever any stream is closed, or parted from the one under it.
static CLOSINGS: AtomicU64 = AtomicU64::new(1);

pub(crate) fn note_closing() {
    CLOSINGS.fetch_add(1, Relaxed);
}

/// The count of closings when a stream was last seen open.
#[derive(Debug, Default)]
pub(crate) struct Openness(AtomicU64);

impl Openness {
    #[inline]
    pub fn is_certain(&self) -> bool {
        self.0.load(Relaxed) == CLOSINGS.load(Relaxed)
    }

    /// Unless it is certain, runs a check that fails if the stream is closed, and else says whether its closing would
    /// be noted.
    #[inline]
    pub fn check<E>(&self, check: impl FnOnce() -> Result<bool, E>) -> Result<(), E> {
        let closings = CLOSINGS.load(Relaxed);
        if self.0.load(Relaxed) != closings && check()? {
            self.0.store(closings, Relaxed);
        }
        Ok(())
    }
}
