//! Replacing a whole file, with no other writer's work lost in between.
//!
//! Every process stages an edit of one file under the same hidden name, so that name is a lock, and the rename that
//! publishes the edit also releases it. Writers that take no lock, such as `>>`, are noticed before the rename.

use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use heimdall_base::CancelToken;

use crate::backend::{Access, Handle};
use crate::open_files::OpenFiles;
use crate::quota::Growth;
use crate::resolve::{Follow, Place};
use crate::staging::edit_path;
use crate::volume::Volume;
use crate::{Error, ErrorKind, File, FileKind, Metadata, OpenOptions, Result, Vfs, WriteScope, path};

const WRITE: Access = Access { read: false, write: true, append: false, create: None };

/// The sole right to replace one file. Dropping it changes nothing.
///
/// Its calls fail with [`ErrorKind::WouldBlock`] when another writer is in the way. Nothing has changed then, and the
/// whole edit can be tried again, for as long as [`PATIENCE`](Self::PATIENCE).
#[must_use]
pub struct Edit {
    volume: Arc<Volume>,
    target: Vec<u8>,
    old: Option<Metadata>,
    scope: Option<WriteScope>,
    /// The mode of a new file.
    mode: u32,
    /// The staging file, until it is renamed, or why the folder has no room for one.
    staged: Result<(Vec<u8>, Arc<dyn Handle>)>,
    is_durable: bool,
}

impl Vfs {
    /// Starts an edit of the file that `path` leads to, which need not exist. Read the file after this call.
    pub fn edit(&self, path: impl AsRef<[u8]>) -> Result<Edit> {
        self.start_edit(&self.resolve(path.as_ref(), Follow::Yes)?)
    }

    /// As [`edit`](Self::edit), but a symlink is itself what is replaced.
    pub fn edit_name(&self, path: impl AsRef<[u8]>) -> Result<Edit> {
        self.start_edit(&self.resolve(path.as_ref(), Follow::Never)?)
    }

    /// Replaces a file's content. If that fails, the old content stays. It waits for another writer to finish.
    pub fn write(&self, path: impl AsRef<[u8]>, content: impl AsRef<[u8]>) -> Result<()> {
        let place = self.resolve(path.as_ref(), Follow::Yes)?;
        if place.found.as_ref().is_some_and(|found| !found.is_file()) {
            return Ok(self.open(path, OpenOptions::REPLACE)?.write_all(content.as_ref())?);
        }
        Edit::retry(&CancelToken::new(), || self.start_edit(&place)?.write(content.as_ref()))
    }

    fn start_edit(&self, place: &Place) -> Result<Edit> {
        match &place.found {
            Some(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Some(found) if found.kind == FileKind::Device => {
                return Err(Error::new(ErrorKind::InvalidInput, "it is not a regular file"));
            }
            Some(_) => place.check_writable()?,
            None if place.must_be_dir => return Err(ErrorKind::IsADirectory.into()),
            None => place.check_creatable()?,
        }
        let (volume, target, mode) = (place.volume().clone(), place.relative().to_vec(), 0o666 & !self.umask());
        // The old file may be private, and a new one must get what its folder hands down.
        let create = Some(if place.found.is_some() { 0o600 } else { mode });
        let staging = edit_path(&target);
        let staged = match volume.backend.claim(&staging, Access { create, ..WRITE }) {
            Ok(handle) => Ok((staging, handle.into())),
            Err(error) if error.kind() == ErrorKind::WouldBlock => return Err(busy("another edit of it is under way")),
            Err(error) if error.kind() == ErrorKind::PermissionDenied && place.found.is_some() => Err(error),
            Err(error) => return Err(error),
        };
        let (scope, shared) = (self.scope.clone(), volume.clone());
        let mut edit = Edit { volume, target, old: None, scope, mode, staged, is_durable: false };
        let mut files = shared.files.lock();
        if let Some(pending) = files.pending.get(&edit.target).cloned() {
            edit.check_no_running_writer(&files, &pending.handle.metadata()?)?;
            shared.settle(&mut files, &pending)?;
        }
        edit.old = edit.present()?;
        edit.old.iter().try_for_each(|old| edit.check_no_running_writer(&files, old))?;
        if let (None, Some(_), Ok((_, handle))) = (&edit.old, &place.found, &edit.staged) {
            // The old file has just been removed.
            handle.set_mode(edit.mode)?;
        }
        Ok(edit)
    }
}

impl Edit {
    /// How long to go on trying while another writer is in the way.
    pub const PATIENCE: Duration = Duration::from_secs(10);
    /// The time between two tries.
    pub const PAUSE: Duration = Duration::from_millis(1);

    /// Repeats `attempt` while another writer is in the way, unless the token is cancelled first.
    pub fn retry<T>(cancel: &CancelToken, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
        let deadline = Instant::now() + Self::PATIENCE;
        loop {
            match attempt() {
                Err(error) if error.kind() == ErrorKind::WouldBlock && Instant::now() < deadline => {
                    cancel.sleep(Self::PAUSE)?
                }
                outcome => return outcome,
            }
        }
    }

    /// Has the new content flushed to the disk before it replaces the old, so that a power cut leaves one of them.
    pub fn durable(mut self) -> Self {
        self.is_durable = true;
        self
    }

    /// Gives the file this content, and leaves the rest as it is: its other names, owner, mode, ACL and attributes.
    pub fn write(mut self, content: &[u8]) -> Result<()> {
        self.volume.ledger.quota.check_file_size(content.len() as u64)?;
        if let Some(old) = &self.old {
            if old.mode & 0o222 == 0 {
                return Err(ErrorKind::PermissionDenied.into());
            }
            // A rename needs no right to the file itself, so prove that right first.
            let old_handle = self.volume.backend.open(&self.target, WRITE)?;
            let may_rename = old.links <= 1
                && !self.volume.files.lock().is_tied_to_inode(old.identity())
                && !old_handle.is_locked_elsewhere()
                && self.staged.as_ref().is_ok_and(|(_, staged)| staged.take_over(&*old_handle).is_ok());
            if !may_rename {
                return self.write_in_place(&*old_handle, content);
            }
        }
        let mut file = self.staged_file()?;
        file.write_all(content)?;
        file.close()?;
        self.rename(None, true)
    }

    /// A new file with this mode, for [`commit`](Self::commit) to put in the old one's place.
    pub fn create(&self, mode: u32) -> Result<File> {
        let file = self.staged_file()?;
        file.set_mode(mode)?;
        Ok(file)
    }

    /// As [`create`](Self::create), with the mode, ACL and attributes of `model`, and its owner where that is allowed.
    pub fn create_like(&self, model: &File) -> Result<File> {
        let file = self.staged_file()?;
        // What cannot be carried over leaves the new file no more open than the old.
        let _ = file.description.handle().take_over(&*model.description.handle());
        Ok(file)
    }

    /// Renames the created file into place. Other names of the old file, and its open handles, keep the old content.
    pub fn commit(mut self) -> Result<()> {
        self.rename(None, false)
    }

    /// As [`commit`](Self::commit), after moving the old file to `backup`.
    pub fn commit_with_backup(mut self, fs: &Vfs, backup: impl AsRef<[u8]>) -> Result<()> {
        let backup = fs.resolve(backup.as_ref(), Follow::Never)?;
        backup.check_writable()?;
        if !Arc::ptr_eq(backup.volume(), &self.volume) {
            return Err(ErrorKind::CrossDevice.into());
        }
        self.rename(Some(backup.relative()), false)
    }

    fn staged_file(&self) -> Result<File> {
        let (_, handle) = self.staged.clone()?;
        let options = OpenOptions::new().write(true);
        let mut file = self.volume.register(&mut self.volume.files.lock(), handle, &options, None);
        file.credit = self.old.as_ref().map_or(0, |old| old.len);
        Ok(file)
    }

    fn rename(&mut self, backup: Option<&[u8]>, is_rewrite: bool) -> Result<()> {
        let ((staging, handle), volume) = (self.staged.clone()?, self.volume.clone());
        if self.is_durable {
            handle.sync()?;
        }
        let mut files = volume.files.lock();
        self.check_unchanged(&files)?;
        let rename = || volume.backend.rename(&staging, &self.target);
        match (&self.old, backup.filter(|backup| *backup != self.target)) {
            (None, _) => volume.ledger.admit_entry(rename)?,
            (Some(_), Some(backup)) => {
                // The old file stays, so the new one was not entitled to its space.
                volume.ledger.check_total(&*volume.backend)?;
                volume.ledger.admit_entry(|| volume.rename_locked(&mut files, &self.target, backup))?;
                rename()?;
            }
            (Some(old), None) => {
                if is_rewrite && files.is_tied_to_inode(old.identity()) {
                    return Err(busy("it was opened for writing meanwhile"));
                }
                rename()?;
                if is_rewrite {
                    // One that has begun to read goes on with the old content, and so never gets half of each.
                    volume.move_readers(&mut files, old, &self.target, |position| position == 0);
                }
                volume.account_for_unlinked(&files, old);
            }
        }
        drop(files);
        self.staged = Err(ErrorKind::NotFound.into());
        drop(handle);
        if self.is_durable { volume.backend.sync_folder(path::split(&self.target).0) } else { Ok(()) }
    }

    fn write_in_place(&self, file: &dyn Handle, content: &[u8]) -> Result<()> {
        let (volume, len) = (&self.volume, content.len() as u64);
        let files = volume.files.lock();
        let mut writers: Vec<_> = files.writers_on(file.identity()).map(|it| (it.access, it.state.lock())).collect();
        self.check_same_content(&files)?;
        let measure = || file.metadata().map(|old| Growth { from: old.len, to: len, credit: 0, is_nameless: false });
        volume
            .ledger
            .admit(&*volume.backend, measure, |_| file.write_at(content, 0).and_then(|()| file.set_len(len)))?;
        // A log that stays open carries on at the new end, where it would otherwise overwrite it or leave a hole.
        for (access, writer) in &mut writers {
            writer.position = if access.read { writer.position.min(len) } else { len };
        }
        drop(writers);
        drop(files);
        if self.is_durable { file.sync() } else { file.flush() }
    }

    fn present(&self) -> Result<Option<Metadata>> {
        match self.volume.backend.stat(&self.target) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            found => found.map(Some),
        }
    }

    fn check_unchanged(&self, files: &OpenFiles) -> Result<()> {
        self.old.iter().try_for_each(|old| self.check_no_running_writer(files, old))?;
        self.check_same_content(files)
    }

    fn check_same_content(&self, files: &OpenFiles) -> Result<()> {
        let is_same = match (self.present()?, &self.old) {
            (Some(now), Some(old)) => now.is_unchanged_since(old),
            (now, old) => now.is_none() && old.is_none(),
        };
        if is_same && !files.pending.contains_key(&self.target) {
            Ok(())
        } else {
            Err(busy("something else changed it during this edit"))
        }
    }

    /// Another call that is in the middle of writing the file would go on at its own position.
    fn check_no_running_writer(&self, files: &OpenFiles, file: &Metadata) -> Result<()> {
        let is_other_call =
            |scope: &WriteScope| !scope.has_ended() && !self.scope.as_ref().is_some_and(|own| own.is_same_call(scope));
        let mut writers = files.writers_on(file.identity());
        if writers.any(|writer| !writer.access.append && writer.scope.as_ref().is_some_and(is_other_call)) {
            return Err(busy("a call that is still running has it open for writing"));
        }
        Ok(())
    }
}

impl Drop for Edit {
    fn drop(&mut self) {
        // A staging file that will not go stays hidden, and is cleared as a leftover.
        if let Ok((staging, _)) = &self.staged {
            let _ = self.volume.unlink(&self.volume.files.lock(), staging);
        }
    }
}

fn busy(why: &str) -> Error {
    Error::new(ErrorKind::WouldBlock, format!("the file is busy, and was not changed: {why}"))
}
