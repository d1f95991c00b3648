//! A backend with its quota and its pending replacements.
//!
//! This layer keeps staging invisible: a file that is being replaced shows its new bytes under its own
//! name, as on POSIX, while the backend still holds the old ones.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::backend::{Access, Backend, Handle};
use crate::file::{File, Writer};
use crate::quota::Ledger;
use crate::staging::{Replacement, is_staging_name};
use crate::{DirEntry, Error, ErrorKind, FileKind, Metadata, OpenOptions, Quota, Result, WriteScope, path};

type Staged = (Box<dyn Handle>, Arc<Replacement>);

pub(crate) struct Volume {
    pub backend: Box<dyn Backend>,
    pub ledger: Ledger,
    writing: Mutex<Writing>,
}

#[derive(Default)]
struct Writing {
    /// By target, each with the number of its handles.
    pending: HashMap<Vec<u8>, (Arc<Replacement>, usize)>,
    /// The number of writable handles on each file.
    writers: HashMap<(u64, u64), usize>,
}

impl Writing {
    /// A rename would cut off the file's other names, and the handles that are still writing to it.
    fn is_replaceable(&self, old: Option<&Metadata>) -> bool {
        old.is_none_or(|old| old.links <= 1 && !self.writers.contains_key(&old.identity()))
    }
}

impl Volume {
    pub fn new(backend: Box<dyn Backend>, quota: Quota) -> Self {
        Self { backend, ledger: Ledger::new(quota), writing: Mutex::default() }
    }

    /// Calls `action` on the backend's path for `path`, which is the staging file while one is pending.
    pub fn at<T>(&self, path: &[u8], action: impl FnOnce(&dyn Backend, &[u8]) -> Result<T>) -> Result<T> {
        let writing = self.writing.lock();
        if let Some((replacement, _)) = writing.pending.get(path) {
            return action(&*self.backend, &replacement.staging);
        }
        drop(writing);
        action(&*self.backend, path)
    }

    pub fn stat(&self, path: &[u8]) -> Result<Metadata> {
        self.at(path, |backend, path| backend.stat(path))
    }

    pub fn list(&self, folder: &[u8]) -> Result<Vec<DirEntry>> {
        // Pending names first: a file that is published meanwhile is then in one list or the other.
        let in_folder = |target: &Vec<u8>| {
            let (parent, name) = path::split(target);
            (parent == folder).then(|| DirEntry { name: name.to_vec(), kind: FileKind::File })
        };
        let mut entries: Vec<_> = self.writing.lock().pending.keys().filter_map(in_folder).collect();
        for entry in self.backend.list(folder)? {
            if is_staging_name(&entry.name) {
                self.backend.clear_leftover(&path::join(folder, &entry.name));
            } else {
                entries.push(entry);
            }
        }
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        entries.dedup_by(|a, b| a.name == b.name);
        Ok(entries)
    }

    pub fn remove_file(&self, path: &[u8]) -> Result<()> {
        let mut writing = self.writing.lock();
        let was_pending = writing.pending.get(path).map(|(replacement, _)| replacement.clone());
        match self.unlink(path) {
            Err(error) if error.kind() == ErrorKind::NotFound && was_pending.is_some() => {}
            removed => removed?,
        }
        // A pending new file gives its place back when it is discarded.
        if was_pending.as_ref().is_none_or(|replacement| !replacement.is_new) {
            self.ledger.release_entry();
        }
        if let Some(replacement) = was_pending {
            self.discard_locked(&mut writing, &replacement, Ok(()));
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
        let mut writing = self.writing.lock();
        self.publish_below(&mut writing, from)?;
        self.publish_below(&mut writing, to)?;
        let replaced = self.backend.stat(to).ok().filter(|_| from != to);
        self.backend.rename(from, to)?;
        if let Some(old) = replaced {
            self.ledger.release(old.freed_by_unlink());
            self.ledger.release_entry();
        }
        Ok(())
    }

    pub fn hard_link(&self, existing: &[u8], new: &[u8]) -> Result<()> {
        self.publish_below(&mut self.writing.lock(), existing)?;
        self.ledger.admit_entry(|| self.backend.hard_link(existing, new))
    }

    pub fn is_replaceable(&self, old: Option<&Metadata>) -> bool {
        self.writing.lock().is_replaceable(old)
    }

    /// Opens `path`, whose present state is `found`. The caller has checked that it may.
    pub fn open(
        self: &Arc<Self>,
        path: &[u8],
        found: Option<&Metadata>,
        options: &OpenOptions,
        scope: Option<&WriteScope>,
    ) -> Result<File> {
        let open = || self.open_uncounted(path, found, options, scope);
        if found.is_some() { open() } else { self.ledger.admit_entry(open) }
    }

    fn open_uncounted(
        self: &Arc<Self>,
        path: &[u8],
        found: Option<&Metadata>,
        options: &OpenOptions,
        scope: Option<&WriteScope>,
    ) -> Result<File> {
        let access = Access { create: found.is_none().then_some(options.mode), ..options.access() };
        if !access.write || found.is_some_and(|found| !found.is_file()) {
            return Ok(File::new(self.at(path, |backend, path| backend.open(path, access))?, access, None));
        }

        let mut writing = self.writing.lock();
        let replaceable = writing.is_replaceable(found);
        let (handle, replacement, needs_emptying) = if let Some((replacement, handles)) = writing.pending.get_mut(path)
        {
            if options.create_new {
                return Err(ErrorKind::AlreadyExists.into());
            }
            let handle = self.backend.open(&replacement.staging, Access { create: None, ..access })?;
            *handles += 1;
            (handle, Some(replacement.clone()), options.truncate)
        } else if options.truncate
            && !options.create_new
            && replaceable
            && let Some((handle, replacement)) = self.stage(path, found, access, scope)?
        {
            writing.pending.insert(path.to_vec(), (replacement.clone(), 1));
            (handle, Some(replacement), false)
        } else {
            (self.backend.open(path, access)?, None, options.truncate && found.is_some())
        };
        let identity = handle.metadata()?.identity();
        *writing.writers.entry(identity).or_default() += 1;
        drop(writing);

        let file = File::new(handle, access, Some(Writer { volume: self.clone(), identity, replacement }));
        if needs_emptying {
            file.set_len(0)?;
        }
        Ok(file)
    }

    fn stage(
        self: &Arc<Self>,
        path: &[u8],
        old: Option<&Metadata>,
        access: Access,
        scope: Option<&WriteScope>,
    ) -> Result<Option<Staged>> {
        let replacement = Arc::new(Replacement::new(path, old.map(|old| old.len), scope.cloned()));
        let Some(handle) = self.backend.stage(&replacement.staging, access, old.map(|_| path))? else {
            return Ok(None);
        };
        if let Some(scope) = scope {
            scope.add(self, &replacement);
        }
        Ok(Some((handle, replacement)))
    }

    /// Notes that a writable handle has closed. The last one on a replacement publishes it.
    pub fn close(&self, writer: &Writer) -> Result<()> {
        let mut writing = self.writing.lock();
        if let Entry::Occupied(mut writers) = writing.writers.entry(writer.identity) {
            *writers.get_mut() -= 1;
            if *writers.get() == 0 {
                writers.remove();
            }
        }
        let Some(replacement) = writer.replacement.as_ref().filter(|it| it.outcome.get().is_none()) else {
            return Ok(());
        };
        match writing.pending.get_mut(&replacement.target) {
            Some((_, handles @ 2..)) => {
                *handles -= 1;
                Ok(())
            }
            _ => self.publish_locked(&mut writing, replacement),
        }
    }

    pub fn publish(&self, replacement: &Replacement) -> Result<()> {
        self.publish_locked(&mut self.writing.lock(), replacement)
    }

    /// Brings the old file back. The replacement's handles fail with `reason` from now on.
    pub fn discard(&self, replacement: &Replacement, reason: Error) {
        self.discard_locked(&mut self.writing.lock(), replacement, Err(reason));
    }

    fn publish_below(&self, writing: &mut Writing, folder: &[u8]) -> Result<()> {
        let below = writing.pending.iter().filter(|(target, _)| path::strip_prefix(target, folder).is_some());
        let below: Vec<_> = below.map(|(_, (replacement, _))| replacement.clone()).collect();
        below.iter().try_for_each(|replacement| self.publish_locked(writing, replacement))
    }

    fn publish_locked(&self, writing: &mut Writing, replacement: &Replacement) -> Result<()> {
        if let Some(outcome) = replacement.outcome.get() {
            return outcome.clone();
        }
        let renamed = match replacement.veto() {
            Some(reason) => Err(reason),
            None => self.backend.rename(&replacement.staging, &replacement.target),
        };
        if renamed.is_ok() {
            replacement.outcome.get_or_init(|| Ok(()));
            writing.pending.remove(&replacement.target);
            self.ledger.release(replacement.credit);
        } else {
            self.discard_locked(writing, replacement, renamed.clone());
        }
        renamed
    }

    fn discard_locked(&self, writing: &mut Writing, replacement: &Replacement, outcome: Result<()>) {
        if replacement.outcome.set(outcome).is_ok() {
            writing.pending.remove(&replacement.target);
            // A staging file that will not go stays hidden, and is cleared as a leftover.
            let _ = self.unlink(&replacement.staging);
            if replacement.is_new {
                self.ledger.release_entry();
            }
        }
    }

    fn unlink(&self, path: &[u8]) -> Result<()> {
        let freed = self.backend.stat(path)?.freed_by_unlink();
        self.backend.remove_file(path)?;
        self.ledger.release(freed);
        Ok(())
    }
}
