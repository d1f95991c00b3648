//! Open files.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Arc;
use std::time::SystemTime;

use crate::backend::{Access, Handle, Times};
use crate::open_files::{Description, State};
use crate::quota::Growth;
use crate::staging::{Replacement, Stage};
use crate::volume::Volume;
use crate::{Error, ErrorKind, Metadata, Result, WriteScope, path};

/// An open file with a position. As with `std::fs::File`, a shared reference can read, write and seek.
///
/// Dropping it closes it. Call [`close`](Self::close) to learn whether that worked.
pub struct File {
    pub(crate) description: Arc<Description>,
    /// Present on a regular file, until it is closed.
    pub(crate) volume: Option<Arc<Volume>>,
    pub(crate) undo: Undo,
    /// The size of the file that an [`Edit`](crate::Edit) will replace by this one.
    pub(crate) credit: u64,
    /// Its path in the volume, if it was opened to append.
    pub(crate) appends_to: Option<Vec<u8>>,
    syncs_each_write: bool,
}

/// What [`File::discard`] does to a file that is written in place.
pub(crate) enum Undo {
    Nothing,
    /// This open made the file.
    Remove(Vec<u8>),
    /// It was empty after this open.
    Empty,
}

impl File {
    pub(crate) fn regular(description: Arc<Description>, volume: Arc<Volume>, syncs_each_write: bool) -> Self {
        Self { description, volume: Some(volume), undo: Undo::Nothing, credit: 0, appends_to: None, syncs_each_write }
    }

    pub(crate) fn device(handle: Box<dyn Handle>, access: Access) -> Self {
        let description = Description::new(handle.into(), access, None);
        Self { description, volume: None, undo: Undo::Nothing, credit: 0, appends_to: None, syncs_each_write: false }
    }

    /// The number behind `/dev/stdin`, `/dev/fd/N` and their kin. Descriptors belong to a run, so such
    /// a file does no I/O: the caller uses its own descriptor of that number instead.
    pub fn descriptor(&self) -> Option<u32> {
        self.description.state.lock().handle.descriptor()
    }

    /// Whether it was opened for reading.
    pub fn is_readable(&self) -> bool {
        self.description.access.read
    }

    /// Whether it was opened for writing.
    pub fn is_writable(&self) -> bool {
        self.description.access.write
    }

    /// Whether every write goes to its end.
    pub fn appends(&self) -> bool {
        self.description.access.append
    }

    /// As `fstat`.
    pub fn metadata(&self) -> Result<Metadata> {
        self.description.state.lock().handle.metadata()
    }

    /// As `ftruncate`.
    pub fn set_len(&self, len: u64) -> Result<()> {
        match &self.volume {
            Some(volume) if self.is_writable() => self.resize(volume, |_, _| len, |state, _| state.handle.set_len(len)),
            _ => Err(ErrorKind::InvalidInput.into()),
        }
    }

    /// As `fchmod`, on a file that is open for writing.
    pub fn set_mode(&self, mode: u32) -> Result<()> {
        self.check_writable()?;
        self.description.handle().set_mode(mode & 0o7777)
    }

    /// Gives this file the ACL of `source`, if both are in folders of the host. The mode alone could allow more.
    pub fn copy_acl(&self, source: &Self) -> Result<()> {
        self.check_writable()?;
        self.description.handle().copy_acl(&*source.description.handle())
    }

    /// As `futimens`, on a file that is open for writing. `None` keeps a time.
    pub fn set_times(&self, accessed: Option<SystemTime>, modified: Option<SystemTime>) -> Result<()> {
        self.check_writable()?;
        self.description.handle().set_times(Times { accessed, modified })
    }

    /// As `fsync`. A file that was replacing another takes its place now, since the content must last under that name.
    pub fn sync(&self) -> Result<()> {
        let volume = self.volume.as_ref().ok_or(ErrorKind::InvalidInput)?;
        self.description.handle().sync()?;
        let pending = volume.files.lock().pending_on(self.description.identity());
        let Some(replacement) = pending else { return Ok(()) };
        volume.settle(&mut volume.files.lock(), &replacement)?;
        if self.description.identity() != replacement.handle.identity() {
            // The content was copied into the old file.
            self.description.handle().sync()?;
        }
        volume.backend.sync_folder(path::split(&replacement.target).0)
    }

    /// Whether a stopped call left this handle on a [`PartialFile`](crate::PartialFile).
    pub fn is_set_aside(&self) -> bool {
        self.replacement().is_some_and(|replacement| matches!(replacement.stage(), Stage::SetAside(_)))
    }

    /// Tells the file that a later call goes on writing it. If it [was set aside](Self::is_set_aside), it now replaces
    /// the old file after all, unless something else has changed that.
    pub fn resume(&self) -> Result<()> {
        let Some((volume, replacement)) = self.volume.as_ref().zip(self.replacement()) else { return Ok(()) };
        let call_has_ended = replacement.scope.as_ref().is_some_and(WriteScope::has_ended);
        if call_has_ended && self.is_set_aside() { volume.resume(&replacement) } else { Ok(()) }
    }

    /// Closes the file. The last handle on a replacement publishes it.
    pub fn close(mut self) -> Result<()> {
        self.release()
    }

    /// Closes the file, and undoes the open: an old file keeps its content, and a new one is removed.
    pub fn discard(self) {
        let Some(volume) = &self.volume else { return };
        // The failure that led to this is the one to report.
        let _ = match (self.replacement(), &self.undo) {
            (Some(replacement), _) => {
                return volume.discard(
                    &mut volume.files.lock(),
                    &replacement,
                    Stage::Failed(ErrorKind::Cancelled.into()),
                );
            }
            (None, Undo::Remove(path))
                if volume.stat(path).is_ok_and(|it| it.identity() == self.description.identity()) =>
            {
                volume.remove_file(path)
            }
            (None, Undo::Empty) => self.set_len(0),
            _ => Ok(()),
        };
    }

    fn replacement(&self) -> Option<Arc<Replacement>> {
        self.description.state.lock().replacement.clone()
    }

    fn check_writable(&self) -> Result<()> {
        if self.is_writable() { Ok(()) } else { Err(ErrorKind::BadDescriptor.into()) }
    }

    /// Makes a change within the quota. One that fails brings back the file that this one was replacing.
    /// `new_len` gets the position and the present length.
    fn resize(
        &self,
        volume: &Volume,
        new_len: impl FnOnce(u64, u64) -> u64,
        change: impl FnOnce(&mut State, &Growth) -> Result<()>,
    ) -> Result<()> {
        let mut state = self.description.state.lock();
        while let Some(successor) = state.successor.take() {
            drop(state);
            volume.settle(&mut volume.files.lock(), &successor)?;
            state = self.description.state.lock();
        }
        let credit = match state.replacement.as_ref().map(|it| (it.stage(), it.old.len)) {
            Some((Stage::Failed(reason), _)) => return Err(reason),
            Some((Stage::Pending, old_len)) => old_len,
            _ => self.credit,
        };
        let (handle, position) = (state.handle.clone(), state.position);
        let measure = || {
            handle.metadata().map(|file| Growth {
                from: file.len,
                to: new_len(position, file.len),
                credit,
                is_nameless: file.links == 0,
            })
        };
        let changed = volume.ledger.admit(&*volume.backend, measure, |growth| change(&mut state, growth));
        drop(state);
        if let Err(error) = &changed
            && let Some(replacement) = self.replacement()
        {
            volume.discard(&mut volume.files.lock(), &replacement, Stage::Failed(error.clone()));
        }
        changed
    }

    /// Another Heimdall process rewrites a file by renaming a new one over it, where a shell would keep the inode.
    /// So a log that has lost its name in another process goes on in the file that has that name now.
    fn follow_replacement(&self, volume: &Volume) -> bool {
        let Some(path) = &self.appends_to else { return false };
        let mut files = volume.files.lock();
        !volume.ledger.has_unlinked(self.description.identity())
            && volume
                .backend
                .open(path, self.description.access)
                .is_ok_and(|new| files.redirect(&self.description, new.into()).is_some())
    }

    /// As `pread`.
    pub fn read_at(&self, buffer: &mut [u8], offset: u64) -> Result<usize> {
        if !self.is_readable() {
            return Err(ErrorKind::BadDescriptor.into());
        }
        self.description.state.lock().handle.read_at(buffer, offset)
    }

    /// As `pwrite`, but it writes all of `bytes` or none.
    pub fn write_at(&self, bytes: &[u8], offset: u64) -> Result<()> {
        self.write_all_bytes(bytes, Some(offset))
    }

    /// Without an offset, it writes at the position and moves that.
    fn write_all_bytes(&self, bytes: &[u8], at: Option<u64>) -> Result<()> {
        self.check_writable()?;
        let Some(volume) = &self.volume else { return self.description.state.lock().handle.write_at(bytes, 0) };
        if bytes.is_empty() {
            return Ok(());
        }
        let count = bytes.len() as u64;
        let is_nameless = Cell::new(false);
        let start = |position, len| if self.description.access.append { len } else { at.unwrap_or(position) };
        self.resize(
            volume,
            |position, len| start(position, len).saturating_add(count).max(len),
            |state, growth| {
                is_nameless.set(growth.is_nameless);
                let offset = start(state.position, growth.from);
                state.handle.write_at(bytes, offset)?;
                if at.is_none() {
                    state.position = offset + count;
                }
                Ok(())
            },
        )?;
        if is_nameless.get() && self.follow_replacement(volume) {
            return self.write_all_bytes(bytes, at);
        }
        if self.syncs_each_write { self.sync() } else { Ok(()) }
    }

    fn release(&mut self) -> Result<()> {
        let Some(volume) = self.volume.take() else { return Ok(()) };
        let flushed = if self.is_writable() { self.description.handle().flush() } else { Ok(()) };
        if let Err(error) = &flushed
            && let Some(replacement) = self.replacement()
        {
            volume.discard(&mut volume.files.lock(), &replacement, Stage::Failed(error.clone()));
        }
        flushed.and(volume.close(&self.description))
    }
}

impl Drop for File {
    fn drop(&mut self) {
        // Whoever cares about the outcome calls `close`.
        let _ = self.release();
    }
}

impl std::fmt::Debug for File {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("File").finish_non_exhaustive()
    }
}

impl Read for &File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.is_readable() {
            return Err(ErrorKind::BadDescriptor.into());
        }
        let mut state = self.description.state.lock();
        let count = state.handle.read_at(buffer, state.position)?;
        state.position += count as u64;
        Ok(count)
    }
}

impl Write for &File {
    /// Writes all of `bytes`, or none.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all_bytes(bytes, None)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(self.description.handle().flush()?)
    }
}

impl Seek for &File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let mut state = self.description.state.lock();
        let target = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(distance) => state.position.checked_add_signed(distance),
            SeekFrom::End(distance) => state.handle.metadata()?.len.checked_add_signed(distance),
        };
        state.position = target.filter(|&at| i64::try_from(at).is_ok()).ok_or(Error::from(ErrorKind::InvalidInput))?;
        Ok(state.position)
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self).read(buffer)
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&*self).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        (&*self).flush()
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        (&*self).seek(to)
    }
}
