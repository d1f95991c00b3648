//! An open file of the host.

use std::fs::TryLockError;
use std::io::Write;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{FileExt, PermissionsExt};

use super::{SET_ID_BITS, attributes, convert};
use crate::backend::{Handle, Times};
use crate::metadata::Identity;
use crate::{ErrorKind, FileKind, LockKind, Metadata, Result};

pub(super) struct HostFile {
    file: std::fs::File,
    append: bool,
    identity: Identity,
}

impl HostFile {
    /// Fails unless it is a regular file.
    pub fn new(file: std::fs::File, append: bool) -> Result<Self> {
        let found = convert(&cap_std::fs::Metadata::from_file(&file)?);
        match found.kind {
            FileKind::File => Ok(Self { file, append, identity: found.identity() }),
            FileKind::Directory => Err(ErrorKind::IsADirectory.into()),
            _ => Err(ErrorKind::NoDevice.into()),
        }
    }
}

impl Handle for HostFile {
    fn identity(&self) -> Identity {
        self.identity
    }

    fn metadata(&self) -> Result<Metadata> {
        Ok(convert(&cap_std::fs::Metadata::from_file(&self.file)?))
    }

    fn read_at(&self, buffer: &mut [u8], offset: u64) -> Result<usize> {
        Ok(self.file.read_at(buffer, offset)?)
    }

    fn write_at(&self, bytes: &[u8], offset: u64) -> Result<()> {
        // The kernel holds the file's lock across an `O_APPEND` write, so other processes lose no line.
        Ok(if self.append { (&self.file).write_all(bytes) } else { self.file.write_all_at(bytes, offset) }?)
    }

    fn set_len(&self, len: u64) -> Result<()> {
        Ok(self.file.set_len(len)?)
    }

    fn set_mode(&self, mode: u32) -> Result<()> {
        Ok(self.file.set_permissions(std::fs::Permissions::from_mode(mode & 0o7777 & !SET_ID_BITS))?)
    }

    fn set_times(&self, times: Times) -> Result<()> {
        let mut new = std::fs::FileTimes::new();
        if let Some(time) = times.accessed {
            new = new.set_accessed(time);
        }
        if let Some(time) = times.modified {
            new = new.set_modified(time);
        }
        Ok(self.file.set_times(new)?)
    }

    fn sync(&self) -> Result<()> {
        Ok(self.file.sync_all()?)
    }

    fn lock(&self, kind: Option<LockKind>) -> Result<()> {
        let locked = match kind {
            Some(LockKind::Shared) => self.file.try_lock_shared(),
            Some(LockKind::Exclusive) => self.file.try_lock(),
            None => return Ok(self.file.unlock()?),
        };
        locked.map_err(|error| match error {
            TryLockError::WouldBlock => ErrorKind::WouldBlock.into(),
            TryLockError::Error(error) => error.into(),
        })
    }

    #[allow(unsafe_code, reason = "rustix locks only whole files, and only for the whole process")]
    fn lock_range(&self, kind: Option<LockKind>, bytes: Range<u64>) -> Result<()> {
        // SAFETY: `flock` holds only integers, for which zero is a value.
        let mut request: libc::flock = unsafe { std::mem::zeroed() };
        request.l_type = match kind {
            Some(LockKind::Shared) => libc::F_RDLCK,
            Some(LockKind::Exclusive) => libc::F_WRLCK,
            None => libc::F_UNLCK,
        } as _;
        (request.l_start, request.l_len) = (bytes.start as _, (bytes.end - bytes.start) as _);
        // SAFETY: the descriptor is open, and this command reads one `flock`, which outlives the call.
        if unsafe { libc::fcntl(self.file.as_raw_fd(), libc::F_OFD_SETLK, &request) } == 0 {
            return Ok(());
        }
        match std::io::Error::last_os_error() {
            error if error.raw_os_error() == Some(libc::EACCES) => Err(ErrorKind::WouldBlock.into()),
            error => Err(error.into()),
        }
    }

    fn is_locked_elsewhere(&self) -> bool {
        // The only way to ask is to try. The caller closes this handle, and so the lock, at once.
        matches!(self.file.try_lock(), Err(TryLockError::WouldBlock))
    }

    fn take_over(&self, old: &dyn Handle) -> Result<()> {
        match old.as_host_file() {
            Some(old) => attributes::carry_over(old, &self.file),
            None => self.set_mode(old.metadata()?.mode),
        }
    }

    fn copy_acl(&self, source: &dyn Handle) -> Result<()> {
        source.as_host_file().map_or(Ok(()), |source| attributes::copy_acl(source, &self.file))
    }

    fn as_host_file(&self) -> Option<&std::fs::File> {
        Some(&self.file)
    }
}
