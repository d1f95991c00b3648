//! Working directories. Each is held by its path, which is corrected when the folder is renamed.

use std::sync::{Arc, OnceLock, Weak};

use parking_lot::{Mutex, RwLock};

use crate::backend::Anchor;
use crate::resolve::{Follow, Place};
use crate::{Vfs, path};

pub(crate) struct Cwd {
    path: RwLock<Arc<[u8]>>,
    anchor: OnceLock<Option<Box<dyn Anchor>>>,
}

/// The working directories of all the views of a tree.
#[derive(Default)]
pub(crate) struct Cwds(Mutex<Vec<Weak<Cwd>>>);

impl Cwds {
    pub fn add(&self, path: &[u8]) -> Arc<Cwd> {
        let cwd = Arc::new(Cwd { path: RwLock::new(path.into()), anchor: OnceLock::new() });
        let mut all = self.0.lock();
        if all.len() == all.capacity() {
            all.retain(|cwd| cwd.strong_count() > 0);
            // Room for as many again, or a list that is nearly all alive would be swept at each call.
            let alive = all.len();
            all.reserve(alive);
        }
        all.push(Arc::downgrade(&cwd));
        cwd
    }
}

impl Vfs {
    /// The working directory: absolute, and without links.
    pub fn cwd(&self) -> Arc<[u8]> {
        self.cwd.path.read().clone()
    }

    /// `path` as seen from the working directory.
    pub fn absolute(&self, path: &[u8]) -> Vec<u8> {
        path::join(&self.cwd.path.read(), path)
    }

    /// Holds the working directory open, so that [`find_cwd`](Self::find_cwd) can follow it.
    pub fn hold_cwd(&self) {
        self.cwd.anchor.get_or_init(|| {
            let place = self.resolve(b".", Follow::Yes).ok().filter(|place| !place.relative().is_empty())?;
            place.volume().backend.anchor(place.relative())
        });
    }

    /// Follows the working directory if another process has renamed it since [`hold_cwd`](Self::hold_cwd).
    pub fn find_cwd(&self) {
        let Some(Some(anchor)) = self.cwd.anchor.get() else { return };
        let place = self.place(self.cwd().to_vec());
        if !place.volume().backend.stat(place.relative()).is_ok_and(|found| found.identity() == anchor.identity())
            && let Some(moved) = place.volume().backend.find(&**anchor)
        {
            *self.cwd.path.write() = path::normalize(&path::join(&place.mount.at, &moved)).into();
        }
    }

    /// Moves every working directory that lay in a folder which was renamed.
    pub(crate) fn follow_rename(&self, from: &Place, to: &Place) {
        let all: Vec<_> = self.tree.cwds.0.lock().iter().filter_map(Weak::upgrade).collect();
        for cwd in all {
            let mut path = cwd.path.write();
            let place = self.place(path.to_vec());
            if Arc::ptr_eq(place.volume(), from.volume())
                && let Some(rest) = path::strip_prefix(place.relative(), from.relative())
            {
                *path = path::normalize(&[&place.mount.at, to.relative(), rest].join(&b'/')).into();
            }
        }
    }
}
