//! A backend with its quota and its open files.
//!
//! This layer keeps staging invisible: a file that is being replaced shows its new bytes under its own
//! name, as on POSIX, while the backend still holds the old ones.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::backend::{Access, Backend, Handle};
use crate::file::{File, Undo};
use crate::open_files::{Description, OpenFiles};
use crate::quota::Ledger;
use crate::resolve::Place;
use crate::staging::{Stage, is_staging_name};
use crate::{DirEntry, ErrorKind, Metadata, OpenOptions, Quota, Result, WriteScope, path};

pub(crate) struct Volume {
    pub backend: Box<dyn Backend>,
    pub ledger: Ledger,
    pub files: Mutex<OpenFiles>,
}

impl Volume {
    pub fn new(backend: Box<dyn Backend>, quota: Quota) -> Self {
        Self { backend, ledger: Ledger::new(quota), files: Mutex::default() }
    }

    /// Calls `action` on the backend's path for `path`, which is the staging file while one is pending.
    pub fn at<T>(&self, path: &[u8], action: impl FnOnce(&dyn Backend, &[u8]) -> Result<T>) -> Result<T> {
        let files = self.files.lock();
        if let Some(replacement) = files.pending.get(path) {
            return action(&*self.backend, &replacement.staging);
        }
        drop(files);
        action(&*self.backend, path)
    }

    pub fn stat(&self, path: &[u8]) -> Result<Metadata> {
        self.at(path, |backend, path| backend.stat(path))
    }

    pub fn list(&self, folder: &[u8]) -> Result<Vec<DirEntry>> {
        Ok(self.tidy(folder, self.backend.list(folder)?))
    }

    /// Sorts what the backend has listed, and hides the staging files.
    pub fn tidy(&self, folder: &[u8], mut entries: Vec<DirEntry>) -> Vec<DirEntry> {
        for staging in entries.extract_if(.., |entry| is_staging_name(&entry.name)) {
            self.backend.clear_leftover(&path::join(folder, &staging.name));
        }
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        entries.dedup_by(|a, b| a.name == b.name);
        entries
    }

    pub fn remove_file(&self, path: &[u8]) -> Result<()> {
        let mut files = self.files.lock();
        // The file's other names must get what was written.
        if let Some(replacement) = files.pending.get(path).filter(|it| it.old.links > 1).cloned() {
            self.settle(&mut files, &replacement)?;
        }
        self.unlink(&files, path)?;
        self.ledger.release_entry();
        if let Some(replacement) = files.pending.get(path).cloned() {
            self.discard(&mut files, &replacement, Stage::Done);
        }
        Ok(())
    }

    pub fn remove_dir(&self, path: &[u8]) -> Result<()> {
        match self.backend.remove_dir(path) {
            // Listing clears what a killed process left behind.
            Err(error) if error.kind() == ErrorKind::NotEmpty && self.list(path)?.is_empty() => {
                self.backend.remove_dir(path)
            }
            removed => removed,
        }
        .inspect(|()| self.ledger.release_entry())
    }

    pub fn rename(&self, from: &[u8], to: &[u8]) -> Result<()> {
        self.rename_locked(&mut self.files.lock(), from, to)
    }

    pub fn rename_locked(&self, files: &mut OpenFiles, from: &[u8], to: &[u8]) -> Result<()> {
        self.settle_below(files, from)?;
        self.settle_below(files, to)?;
        // A rename between two names of one file does nothing.
        let is_other = |old: &Metadata| !self.backend.stat(from).is_ok_and(|moved| moved.is_same_file(old));
        let replaced = self.backend.stat(to).ok().filter(is_other);
        self.backend.rename(from, to)?;
        if let Some(old) = replaced {
            self.account_for_unlinked(files, &old);
            self.ledger.release_entry();
        }
        Ok(())
    }

    pub fn hard_link(&self, existing: &[u8], new: &[u8]) -> Result<()> {
        self.settle_below(&mut self.files.lock(), existing)?;
        self.ledger.admit_entry(|| self.backend.hard_link(existing, new))
    }

    /// Opens the file at `place`. The caller has checked that it may.
    pub fn open(self: &Arc<Self>, place: &Place, options: &OpenOptions, scope: Option<&WriteScope>) -> Result<File> {
        let (path, access) = (place.relative(), options.access());
        place
            .found
            .iter()
            .filter(|found| found.is_file())
            .try_for_each(|found| self.settle_other_names(path, found))?;
        let mut file = match &place.found {
            Some(found) if !found.is_file() => Ok(File::device(self.backend.open(path, access)?, access)),
            Some(_) if access.write => self.open_for_writing(place, options, scope),
            Some(_) => {
                let handle = self.at(path, |backend, path| backend.open(path, access))?;
                Ok(self.register(&mut self.files.lock(), handle.into(), options, None))
            }
            // There is no old content to protect, so a new file is written in place, and keeps what it gets.
            None => self.ledger.admit_entry(|| {
                let mut files = self.files.lock();
                let handle = self.backend.open(path, Access { create: Some(options.mode), ..access })?;
                let mut file = self.register(&mut files, handle.into(), options, scope);
                file.undo = Undo::Remove(path.to_vec());
                Ok(file)
            }),
        }?;
        file.appends_to = access.append.then(|| path.to_vec());
        Ok(file)
    }

    fn open_for_writing(
        self: &Arc<Self>,
        place: &Place,
        options: &OpenOptions,
        scope: Option<&WriteScope>,
    ) -> Result<File> {
        let (path, access, mut files) = (place.relative(), options.access(), self.files.lock());
        let mut replacement = files.pending.get(path).cloned();
        // What this call writes must not be taken back when another one is stopped.
        let found = place.existing()?;
        let mut len = if found.links > 1 && replacement.is_none() { self.backend.stat(path)?.len } else { found.len };
        if let Some(others) = replacement.take_if(|pending| !pending.belongs_to(scope)) {
            self.settle(&mut files, &others)?;
            len = self.backend.stat(path)?.len;
        }
        // An empty file has nothing to lose either.
        let has_content = options.truncate && (replacement.is_some() || len > 0);
        let (handle, needs_emptying) = if let Some(shared) = &replacement {
            (self.backend.open(&shared.staging, access)?.into(), has_content)
        } else if has_content && let Some(staged) = self.stage(&mut files, place, options, scope)? {
            (replacement.insert(staged).handle.clone(), false)
        } else {
            (self.backend.open(path, access)?.into(), options.truncate)
        };
        let mut file = self.register(&mut files, handle, options, scope);
        file.description.state.lock().replacement = replacement;
        drop(files);
        if needs_emptying {
            file.undo = Undo::Empty;
            file.set_len(0)?;
        }
        Ok(file)
    }

    pub fn register(
        self: &Arc<Self>,
        files: &mut OpenFiles,
        handle: Arc<dyn Handle>,
        options: &OpenOptions,
        scope: Option<&WriteScope>,
    ) -> File {
        let description = Description::new(handle, options.access(), scope.cloned());
        files.add(&description);
        File::regular(description, self.clone(), options.sync)
    }

    /// Notes that a file has closed. The last writer of a replacement settles it.
    pub fn close(&self, description: &Arc<Description>) -> Result<()> {
        let mut files = self.files.lock();
        files.remove(description);
        let mut state = description.state.lock();
        let (identity, replacement) = (state.handle.identity(), state.replacement.take());
        state.successor = None;
        if state.lock.take().is_some() {
            // The handle may outlive this description, and must not keep its lock.
            let _ = state.handle.lock(None);
        }
        drop(state);
        if files.on(identity).is_empty() {
            self.ledger.release_unlinked(identity);
        }
        match replacement {
            Some(replacement) if files.writers_on(identity).next().is_none() => self.settle(&mut files, &replacement),
            _ => Ok(()),
        }
    }

    pub fn unlink(&self, files: &OpenFiles, path: &[u8]) -> Result<()> {
        let old = self.backend.stat(path)?;
        self.backend.remove_file(path)?;
        self.account_for_unlinked(files, &old);
        Ok(())
    }

    /// A file that has lost its last name takes up space until it is closed.
    pub fn account_for_unlinked(&self, files: &OpenFiles, old: &Metadata) {
        if old.is_file() && old.links <= 1 {
            match files.on(old.identity()).first() {
                Some(open) => self.ledger.keep_unlinked(open.handle()),
                None => self.ledger.release(old.len),
            }
        }
    }
}
