//! An open folder of the host.

use std::io::Read;

use cap_std::fs::Dir;
use rustix::fs::{AtFlags, FileType, Mode, OFlags};

use super::time;
use crate::backend::HeldFolder;
use crate::{FileKind, Metadata, Result};

impl HeldFolder for Dir {
    fn stat(&self, name: &[u8]) -> Result<Metadata> {
        // One name cannot lead out, so cap-std's walk along a path is not needed.
        let found = rustix::fs::statat(self, name, AtFlags::SYMLINK_NOFOLLOW)?;
        let kind = match FileType::from_raw_mode(found.st_mode) {
            FileType::RegularFile => FileKind::File,
            FileType::Directory => FileKind::Directory,
            FileType::Symlink => FileKind::Symlink,
            FileType::Fifo => FileKind::Fifo,
            FileType::Socket => FileKind::Socket,
            _ => FileKind::Device,
        };
        #[allow(clippy::unnecessary_cast, reason = "the fields' types differ between hosts")]
        Ok(Metadata {
            kind,
            len: found.st_size as u64,
            mode: found.st_mode as u32 & 0o7777,
            links: found.st_nlink as u64,
            device: found.st_dev as u64,
            inode: found.st_ino as u64,
            accessed: time(found.st_atime as i64, found.st_atime_nsec as i64),
            modified: time(found.st_mtime as i64, found.st_mtime_nsec as i64),
            changed: time(found.st_ctime as i64, found.st_ctime_nsec as i64),
        })
    }

    fn read(&self, name: &[u8], len: u64, content: &mut Vec<u8>) -> Result<()> {
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
        let file = std::fs::File::from(rustix::fs::openat(self, name, flags, Mode::empty())?);
        Ok(file.take(len).read_to_end(content).map(drop)?)
    }
}
