//! Truncation that can be undone: the new content grows in a hidden file, which then takes the old one's place.

use std::hash::{DefaultHasher, Hasher};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::backend::{Access, Handle, Times};
use crate::open_files::{Description, OpenFiles};
use crate::resolve::{MAX_NAME, Place};
use crate::volume::Volume;
use crate::{Error, ErrorKind, Metadata, OpenOptions, PartialFile, Result, WriteScope, path};

const PREFIX: &[u8] = b".heimdall-staging-";
/// A crashed thread may hold the table of open files for good, and a stopped call must be answered all the same.
const PATIENCE_AFTER_STOP: Duration = Duration::from_millis(250);
/// A replacement that is quicker than this counts as one write, which simply comes after another process's.
const ONE_WRITE: Duration = Duration::from_millis(100);
const COPY_CHUNK: usize = 256 << 10;

pub(crate) fn is_staging_name(name: &[u8]) -> bool {
    name.starts_with(PREFIX)
}

/// The staging file that every process uses for an edit of `target`, and that is therefore its lock.
pub(crate) fn edit_path(target: &[u8]) -> Vec<u8> {
    let mut hash = DefaultHasher::new();
    hash.write(path::split(target).1);
    staging_path(target, hash.finish())
}

fn staging_path(target: &[u8], number: u64) -> Vec<u8> {
    path::join(path::split(target).0, &[PREFIX, format!("{number:016x}").as_bytes()].concat())
}

/// `NAME.partial`, then `NAME.partial-2` and so on.
fn partial_path(target: &[u8], attempt: u32) -> Vec<u8> {
    let (folder, name) = path::split(target);
    let suffix = if attempt == 1 { ".partial".into() } else { format!(".partial-{attempt}") };
    path::join(folder, &[&name[..name.len().min(MAX_NAME - suffix.len())], suffix.as_bytes()].concat())
}

/// A reader that was moved to the new content, with the handle that it had on the old.
type Follower = (Arc<Description>, Arc<dyn Handle>);

/// One file's new content, on its way.
pub(crate) struct Replacement {
    pub target: Vec<u8>,
    pub staging: Vec<u8>,
    pub old: Metadata,
    pub scope: Option<WriteScope>,
    pub handle: Arc<dyn Handle>,
    volume: Weak<Volume>,
    started: Instant,
    /// Where the opener saw the volume, for naming a partial file.
    mount: Vec<u8>,
    /// A rename would lose something of the old file, so the content is copied into it.
    keeps_inode: bool,
    followers: Mutex<Vec<Follower>>,
    stage: Mutex<Stage>,
}

#[derive(Clone)]
pub(crate) enum Stage {
    Pending,
    /// Its call was stopped, and the content is in this file.
    SetAside(Vec<u8>),
    /// The old file stays, and writes fail.
    Failed(Error),
    /// It was published or removed, so its handles are like any others.
    Done,
}

impl Replacement {
    pub fn stage(&self) -> Stage {
        self.stage.lock().clone()
    }

    pub fn is_pending(&self) -> bool {
        matches!(*self.stage.lock(), Stage::Pending)
    }

    /// Whether a file that `scope` opens may share this one's fate.
    pub fn belongs_to(&self, scope: Option<&WriteScope>) -> bool {
        match (&self.scope, scope) {
            (Some(own), Some(other)) => own.is_same_call(other) && own.is_abandoned() == other.is_abandoned(),
            (own, other) => own.is_none() && other.is_none(),
        }
    }

    fn is_abandoned(&self) -> bool {
        self.scope.as_ref().is_some_and(WriteScope::is_abandoned)
    }
}

impl Volume {
    /// Starts to replace the file at `place`. Gives `None` if its folder has no room for a staging file.
    pub fn stage(
        self: &Arc<Self>,
        files: &mut OpenFiles,
        place: &Place,
        options: &OpenOptions,
        scope: Option<&WriteScope>,
    ) -> Result<Option<Arc<Replacement>>> {
        let (target, access) = (place.relative(), options.access());
        // A rename needs no right to the file itself, so prove that right first.
        let old_handle = self.backend.open(target, Access { write: true, ..Access::default() })?;
        let (old, staging) = (old_handle.metadata()?, staging_path(target, fastrand::u64(..)));
        let handle: Arc<dyn Handle> =
            match self.backend.stage(&staging, Access { read: true, create: Some(0o600), ..access }) {
                Err(error) if error.kind() == ErrorKind::PermissionDenied => return Ok(None),
                staged => staged?.into(),
            };
        let is_alike = handle.take_over(&*old_handle).is_ok();
        let keeps_inode =
            !is_alike || old.links > 1 || files.is_tied_to_inode(old.identity()) || old_handle.is_locked_elsewhere();
        let replacement = Arc::new(Replacement {
            target: target.to_vec(),
            staging,
            old,
            scope: scope.cloned(),
            handle,
            volume: Arc::downgrade(self),
            started: Instant::now(),
            mount: place.mount.at.clone(),
            keeps_inode,
            followers: Mutex::default(),
            stage: Mutex::new(Stage::Pending),
        });
        for writer in files.writers_on(replacement.old.identity()) {
            writer.state.lock().successor = Some(replacement.clone());
        }
        if !options.spares_readers {
            *replacement.followers.lock() = self.move_readers(files, &replacement.old, &replacement.staging, |_| true);
        }
        files.pending.insert(target.to_vec(), replacement.clone());
        if let Some(scope) = scope {
            scope.add(self, &replacement);
        }
        Ok(Some(replacement))
    }

    /// Lets the readers of `old` see the file at `path`, as they would if it had been rewritten in place.
    /// `chosen` gets each one's position. Gives those that were moved.
    pub fn move_readers(
        &self,
        files: &mut OpenFiles,
        old: &Metadata,
        path: &[u8],
        chosen: impl Fn(u64) -> bool,
    ) -> Vec<Follower> {
        let mut moved = Vec::new();
        for reader in files.on(old.identity()).to_vec() {
            let state = reader.state.lock();
            let may_move = !reader.access.write && state.lock.is_none() && chosen(state.position);
            drop(state);
            if may_move
                && let Ok(new) = self.backend.open(path, reader.access)
                && let Some(old) = files.redirect(&reader, new.into())
            {
                moved.push((reader, old));
            }
        }
        moved
    }

    pub fn settle_for_scope(&self, replacement: &Replacement) -> Result<()> {
        if !replacement.is_abandoned() {
            return self.settle(&mut self.files.lock(), replacement);
        }
        let mut files = self.files.try_lock_for(PATIENCE_AFTER_STOP).ok_or(ErrorKind::Busy)?;
        self.settle(&mut files, replacement)
    }

    pub fn interrupt(&self, replacement: &Replacement) {
        if let Some(mut files) = self.files.try_lock_for(PATIENCE_AFTER_STOP)
            && replacement.is_pending()
        {
            // If this fails, the old file stays all the same.
            let _ = self.set_aside(&mut files, replacement);
        }
    }

    /// Settles the replacements of a file's other names, since they end up in the same inode.
    pub fn settle_other_names(&self, path: &[u8], file: &Metadata) -> Result<()> {
        if file.links <= 1 {
            return Ok(());
        }
        let mut files = self.files.lock();
        let others = files.pending.values().filter(|it| it.old.is_same_file(file) && it.target != path);
        others.cloned().collect::<Vec<_>>().iter().try_for_each(|replacement| self.settle(&mut files, replacement))
    }

    /// Publishes a pending replacement, or sets it aside if its call was stopped.
    pub fn settle(&self, files: &mut OpenFiles, replacement: &Replacement) -> Result<()> {
        self.settle_as(files, replacement, replacement.keeps_inode)
    }

    /// As [`settle`](Self::settle), and with `keeps_inode` the content is copied into the old file.
    pub fn settle_as(&self, files: &mut OpenFiles, replacement: &Replacement, keeps_inode: bool) -> Result<()> {
        if !replacement.is_pending() {
            return Ok(());
        }
        if replacement.is_abandoned() {
            return self.set_aside(files, replacement).map(drop);
        }
        self.publish(files, replacement, &replacement.staging, keeps_inode).map_err(|error| {
            match self.set_aside(files, replacement) {
                Ok(Some(partial)) => {
                    let kept = String::from_utf8_lossy(&partial.path);
                    Error::new(error.kind(), format!("{error} (what was written is in {kept})"))
                }
                _ => error,
            }
        })
    }

    /// Settles whatever is pending at `path` or below it.
    pub fn settle_below(&self, files: &mut OpenFiles, path: &[u8]) -> Result<()> {
        let below = files.pending.values().filter(|it| path::strip_prefix(&it.target, path).is_some());
        let below: Vec<_> = below.cloned().collect();
        below.iter().try_for_each(|replacement| self.settle(files, replacement))
    }

    /// Publishes a replacement that was set aside, unless the old file or the partial one has been changed by others.
    pub fn resume(&self, replacement: &Replacement) -> Result<()> {
        let mut files = self.files.lock();
        let Stage::SetAside(partial) = replacement.stage() else { return Ok(()) };
        let is_untouched = !files.pending.contains_key(&replacement.target)
            && self.backend.stat(&replacement.target).is_ok_and(|now| now.is_unchanged_since(&replacement.old))
            && self.backend.stat(&partial).is_ok_and(|now| now.identity() == replacement.handle.identity());
        *replacement.stage.lock() = Stage::Done;
        if is_untouched {
            self.move_readers(&mut files, &replacement.old, &partial, |_| true);
            self.publish(&mut files, replacement, &partial, replacement.keeps_inode)?;
            self.ledger.release_entry();
        }
        Ok(())
    }

    /// Drops the new content of a pending replacement, whose handles then do as `stage` says.
    pub fn discard(&self, files: &mut OpenFiles, replacement: &Replacement, stage: Stage) {
        if !replacement.is_pending() {
            return;
        }
        if matches!(stage, Stage::Failed(_)) {
            self.bring_back_readers(files, replacement);
            // Nothing more can be written, so the space is given back now and not at the last close.
            if let Ok(staged) = replacement.handle.metadata()
                && replacement.handle.set_len(0).is_ok()
            {
                self.ledger.release(staged.len);
            }
        }
        // A staging file that will not go stays hidden, and is cleared as a leftover.
        let _ = self.unlink(files, &replacement.staging);
        self.conclude(files, replacement, stage);
    }

    fn publish(&self, files: &mut OpenFiles, replacement: &Replacement, from: &[u8], keeps_inode: bool) -> Result<()> {
        let (target, old) = (&replacement.target, &replacement.old);
        let is_old_there = || self.backend.stat(target).is_ok_and(|now| now.is_same_file(old));
        let is_rewritten = |now: Metadata| !now.is_unchanged_since(old);
        // A writer of our own that had the old file open would have settled this first.
        if replacement.started.elapsed() > ONE_WRITE && self.backend.stat(target).is_ok_and(is_rewritten) {
            return Err(Error::new(ErrorKind::Busy, "another process wrote the file meanwhile, and its content stays"));
        }
        let must_copy = (keeps_inode || files.is_tied_to_inode(old.identity())) && is_old_there();
        match (!must_copy).then(|| self.backend.rename(from, target)) {
            Some(Ok(())) => self.account_for_unlinked(files, old),
            Some(Err(error)) if error.kind() != ErrorKind::PermissionDenied || !is_old_there() => return Err(error),
            // Its folder may have become read-only meanwhile. The staging file then stays hidden, as a leftover.
            _ => {
                self.copy_into_old(files, replacement)?;
                let _ = self.backend.remove_file(from);
                self.ledger.release(old.len);
            }
        }
        self.conclude(files, replacement, Stage::Done);
        Ok(())
    }

    fn copy_into_old(&self, files: &mut OpenFiles, replacement: &Replacement) -> Result<()> {
        let open = files.on(replacement.handle.identity()).to_vec();
        let reopen = |description: &Arc<Description>| self.backend.open(&replacement.target, description.access);
        let handles = open.iter().map(reopen).collect::<Result<Vec<_>>>()?;
        let old = self.backend.open(&replacement.target, Access { write: true, ..Access::default() })?;
        let (mut chunk, mut copied) = (vec![0; COPY_CHUNK], 0);
        let mut copy_on = || -> Result<()> {
            while let count @ 1.. = replacement.handle.read_at(&mut chunk, copied)? {
                old.write_at(&chunk[..count], copied)?;
                copied += count as u64;
            }
            old.set_len(copied)
        };
        copy_on()?;
        for (description, handle) in open.iter().zip(handles) {
            // Each writer is held still while what it wrote meanwhile is carried over.
            files.redirect_after(description, handle.into(), &mut copy_on)?;
        }
        // Only the owner may set these, and the content matters more.
        let new = replacement.handle.metadata()?;
        let _ = old.set_times(Times { accessed: None, modified: Some(new.modified) });
        if new.mode != replacement.old.mode && new.mode != 0o600 {
            let _ = old.set_mode(new.mode);
        }
        old.flush()
    }

    /// Gives the new content a name of its own. With nothing written and no writer left, there is nothing to keep.
    fn set_aside(&self, files: &mut OpenFiles, replacement: &Replacement) -> Result<Option<PartialFile>> {
        self.bring_back_readers(files, replacement);
        let has_writers = files.writers_on(replacement.handle.identity()).next().is_some();
        if !has_writers && replacement.handle.metadata().is_ok_and(|staged| staged.len == 0) {
            self.discard(files, replacement, Stage::Done);
            return Ok(None);
        }
        let mut attempt = 1;
        while self.backend.stat(&partial_path(&replacement.target, attempt)).is_ok() {
            attempt += 1;
        }
        let partial = partial_path(&replacement.target, attempt);
        if let Err(error) = self.backend.rename(&replacement.staging, &partial) {
            self.discard(files, replacement, Stage::Failed(error.clone()));
            return Err(error);
        }
        self.ledger.count_entry();
        let [target, path] = [&replacement.target, &partial].map(|path| path::join(&replacement.mount, path));
        let report = PartialFile { target, target_is_unchanged: true, path };
        if let Some(scope) = &replacement.scope {
            let (volume, target, old) =
                (replacement.volume.clone(), replacement.target.clone(), replacement.old.clone());
            let now = move || volume.upgrade()?.backend.stat(&target).ok();
            scope.report(report.clone(), move || now().is_some_and(|now| now.is_unchanged_since(&old)));
        }
        self.conclude(files, replacement, Stage::SetAside(partial));
        Ok(Some(report))
    }

    fn bring_back_readers(&self, files: &mut OpenFiles, replacement: &Replacement) {
        for (reader, old) in std::mem::take(&mut *replacement.followers.lock()) {
            files.redirect(&reader, old);
        }
    }

    fn conclude(&self, files: &mut OpenFiles, replacement: &Replacement, stage: Stage) {
        *replacement.stage.lock() = stage;
        replacement.followers.lock().clear();
        files.pending.remove(&replacement.target);
        // The lock only marked the staging file as alive. Left on, it would stand in the way of `flock`.
        if !files.on(replacement.handle.identity()).is_empty() {
            let _ = replacement.handle.lock(None);
        }
    }
}
