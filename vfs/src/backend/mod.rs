//! Where bytes are stored.
//!
//! A backend's paths are relative to its root and hold no `.`, `..` or empty name; the root is the empty
//! path. **A backend never follows a symlink**: one in the way is [`ErrorKind::SymlinkLoop`] or
//! [`ErrorKind::NotADirectory`]. Links are resolved above, in the guest's tree, so swapping one in
//! after the check can only make the call fail.

pub(crate) mod devices;
pub(crate) mod foreign;
pub(crate) mod host;
pub(crate) mod memory;
pub(crate) mod packed;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use crate::metadata::Identity;
use crate::{DirEntry, ErrorKind, FileKind, LockKind, Metadata, Result, path};

/// How a backend opens a file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Access {
    pub read: bool,
    pub write: bool,
    pub append: bool,
    /// The mode of a file that must not exist yet.
    pub create: Option<u32>,
}

/// New access and modification times. `None` keeps the old one.
#[derive(Clone, Copy)]
pub(crate) struct Times {
    pub accessed: Option<SystemTime>,
    pub modified: Option<SystemTime>,
}

pub(crate) trait Backend: Send + Sync {
    fn stat(&self, path: &[u8]) -> Result<Metadata>;
    fn list(&self, path: &[u8]) -> Result<Vec<DirEntry>>;
    fn open(&self, path: &[u8], access: Access) -> Result<Box<dyn Handle>>;

    /// Holds a folder open, if that makes its entries quicker to look up than [`stat`](Self::stat) is.
    fn hold(&self, _path: &[u8]) -> Option<Box<dyn HeldFolder>> {
        None
    }

    fn create_dir(&self, _path: &[u8], _mode: u32) -> Result<()> {
        Err(ErrorKind::NotPermitted.into())
    }
    fn create_fifo(&self, _path: &[u8], _mode: u32) -> Result<()> {
        Err(ErrorKind::NotPermitted.into())
    }
    fn remove_dir(&self, _path: &[u8]) -> Result<()> {
        Err(ErrorKind::NotPermitted.into())
    }
    fn remove_file(&self, _path: &[u8]) -> Result<()> {
        Err(ErrorKind::NotPermitted.into())
    }
    fn rename(&self, _from: &[u8], _to: &[u8]) -> Result<()> {
        Err(ErrorKind::NotPermitted.into())
    }
    fn hard_link(&self, _existing: &[u8], _new: &[u8]) -> Result<()> {
        Err(ErrorKind::NotPermitted.into())
    }
    fn symlink(&self, _target: &[u8], _link: &[u8]) -> Result<()> {
        Err(ErrorKind::NotPermitted.into())
    }
    fn read_link(&self, _path: &[u8]) -> Result<Vec<u8>> {
        Err(ErrorKind::InvalidInput.into())
    }
    fn set_mode(&self, _path: &[u8], _mode: u32) -> Result<()> {
        Err(ErrorKind::NotPermitted.into())
    }
    fn set_times(&self, _path: &[u8], _times: Times) -> Result<()> {
        Err(ErrorKind::NotPermitted.into())
    }

    /// Creates a staging file, and marks it as being in use.
    fn stage(&self, staging: &[u8], access: Access) -> Result<Box<dyn Handle>> {
        self.open(staging, access)
    }

    /// As [`stage`](Self::stage), for a name that others may want too. It fails with [`ErrorKind::WouldBlock`] while
    /// one of them has it.
    fn claim(&self, staging: &[u8], access: Access) -> Result<Box<dyn Handle>> {
        self.clear_leftover(staging);
        match self.stage(staging, access) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(ErrorKind::WouldBlock.into()),
            staged => staged,
        }
    }

    /// Removes a staging file if the process that made it has died.
    fn clear_leftover(&self, _staging: &[u8]) {}

    /// Flushes a folder's names to the disk, if there is one.
    fn sync_folder(&self, _path: &[u8]) -> Result<()> {
        Ok(())
    }

    /// Flushes everything to the disk, if there is one.
    fn sync_all(&self) -> Result<()> {
        Ok(())
    }

    /// Holds a folder open, if other processes can rename it.
    fn anchor(&self, _path: &[u8]) -> Option<Box<dyn Anchor>> {
        None
    }

    /// Where an anchor's folder is now.
    fn find(&self, _anchor: &dyn Anchor) -> Option<Vec<u8>> {
        None
    }

    /// The part of an absolute link target that lies inside this backend, if the host knows it by that name.
    fn relative_target<'a>(&self, _target: &'a [u8]) -> Option<&'a [u8]> {
        None
    }

    /// The exact size of all files, where knowing it is free.
    fn live_usage(&self) -> Option<u64> {
        None
    }

    /// The size of all files, by a walk. What cannot be read counts for nothing.
    fn count_usage(&self) -> u64 {
        let (mut total, mut folders) = (0u64, vec![Vec::new()]);
        while let Some(folder) = folders.pop() {
            for entry in self.list(&folder).unwrap_or_default() {
                let path = path::join(&folder, &entry.name);
                match entry.kind {
                    FileKind::Directory => folders.push(path),
                    FileKind::File => {
                        total = total.saturating_add(self.stat(&path).map_or(0, |file| file.len / file.links.max(1)));
                    }
                    _ => {}
                }
            }
        }
        total
    }

    fn as_memory(&self) -> Option<&memory::Memory> {
        None
    }
}

/// A folder that is held open, so that it can be found after a rename.
pub(crate) trait Anchor: Send + Sync {
    fn identity(&self) -> Identity;
    fn host_path(&self) -> Option<Vec<u8>>;
}

/// An open folder, whose entries are looked up by name alone.
pub(crate) trait HeldFolder: Send + Sync {
    fn stat(&self, name: &[u8]) -> Result<Metadata>;
    fn list(&self) -> Result<Vec<DirEntry>>;
    /// A folder in this one. A symlink is not followed.
    fn enter(&self, name: &[u8]) -> Result<Box<dyn HeldFolder>>;
    /// Appends the first `len` bytes of a regular file.
    fn read(&self, name: &[u8], len: u64, content: &mut Vec<u8>) -> Result<()>;
}

/// An open file. It has no position: [`crate::File`] keeps that.
pub(crate) trait Handle: Send + Sync {
    fn identity(&self) -> Identity;
    fn metadata(&self) -> Result<Metadata>;
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> Result<usize>;
    /// Writes all of `bytes`. A handle opened to append writes at the end, whatever the offset.
    fn write_at(&self, bytes: &[u8], offset: u64) -> Result<()>;
    fn set_len(&self, len: u64) -> Result<()>;

    fn set_mode(&self, _mode: u32) -> Result<()> {
        Ok(())
    }
    fn set_times(&self, _times: Times) -> Result<()> {
        Ok(())
    }
    /// Hands over whatever the handle still holds back.
    fn flush(&self) -> Result<()> {
        Ok(())
    }
    /// As `fsync`.
    fn sync(&self) -> Result<()> {
        self.flush()
    }
    /// Takes or gives up the lock that other processes heed, without waiting.
    fn lock(&self, _kind: Option<LockKind>) -> Result<()> {
        Ok(())
    }
    /// As [`lock`](Self::lock), for the locks on ranges of bytes.
    fn lock_range(&self, _kind: Option<LockKind>, _bytes: Range<u64>) -> Result<()> {
        Ok(())
    }
    /// Whether some other open of the file holds such a lock.
    fn is_locked_elsewhere(&self) -> bool {
        false
    }
    /// Takes on all but the content of the file that this one will replace. Fails if some of that cannot be done.
    fn take_over(&self, old: &dyn Handle) -> Result<()> {
        self.set_mode(old.metadata()?.mode)
    }
    /// Takes on the ACL of another file, where both can have one.
    fn copy_acl(&self, _source: &dyn Handle) -> Result<()> {
        Ok(())
    }
    fn as_host_file(&self) -> Option<&std::fs::File> {
        None
    }
    /// The number of the guest's own descriptor that this file stands for.
    fn descriptor(&self) -> Option<u32> {
        None
    }
}

/// A device number for a backend that has none, far from the host's.
fn new_device_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0x4845_0000);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

fn read_from(content: &[u8], buffer: &mut [u8], offset: u64) -> usize {
    let rest = usize::try_from(offset).ok().and_then(|offset| content.get(offset..)).unwrap_or_default();
    let count = rest.len().min(buffer.len());
    buffer[..count].copy_from_slice(&rest[..count]);
    count
}

fn write_into(content: &mut Vec<u8>, bytes: &[u8], offset: u64) -> Result<()> {
    let end = offset.saturating_add(bytes.len() as u64);
    if end > content.len() as u64 {
        resize(content, end)?;
    }
    content[offset as usize..end as usize].copy_from_slice(bytes);
    Ok(())
}

fn resize(content: &mut Vec<u8>, len: u64) -> Result<()> {
    let len = usize::try_from(len).map_err(|_| ErrorKind::FileTooLarge)?;
    if len < content.len() {
        content.truncate(len);
        content.shrink_to_fit();
    } else {
        content.try_reserve(len - content.len()).map_err(|_| ErrorKind::OutOfMemory)?;
        content.resize(len, 0);
    }
    Ok(())
}
