//! An open folder of the host. Its callers pass single names, which cannot lead out of it.

use std::io::Read;

use rustix::fd::OwnedFd;
use rustix::fs::{AtFlags, FileType, Mode, OFlags, RawDir, SeekFrom};

use super::time;
use crate::backend::HeldFolder;
use crate::{DirEntry, FileKind, Metadata, Result};

pub(super) const FLAGS: OFlags = OFlags::RDONLY.union(OFlags::DIRECTORY).union(OFlags::NOFOLLOW).union(OFlags::CLOEXEC);

pub(super) struct Held(pub OwnedFd);

fn kind_of(file_type: FileType) -> FileKind {
    match file_type {
        FileType::RegularFile => FileKind::File,
        FileType::Directory => FileKind::Directory,
        FileType::Symlink => FileKind::Symlink,
        FileType::Fifo => FileKind::Fifo,
        FileType::Socket => FileKind::Socket,
        _ => FileKind::Device,
    }
}

impl HeldFolder for Held {
    fn list(&self) -> Result<Vec<DirEntry>> {
        let (mut buffer, mut entries) = ([std::mem::MaybeUninit::uninit(); 32 << 10], Vec::new());
        rustix::fs::seek(&self.0, SeekFrom::Start(0))?;
        let mut listing = RawDir::new(&self.0, &mut buffer);
        while let Some(entry) = listing.next().transpose()? {
            let name = entry.file_name().to_bytes();
            let kind = match entry.file_type() {
                _ if name == b"." || name == b".." => None,
                // Some filesystems give no type with the name.
                FileType::Unknown => self.stat(name).ok().map(|found| found.kind),
                known => Some(kind_of(known)),
            };
            entries.extend(kind.map(|kind| DirEntry { name: name.to_vec(), kind }));
        }
        Ok(entries)
    }

    fn enter(&self, name: &[u8]) -> Result<Box<dyn HeldFolder>> {
        Ok(Box::new(Self(rustix::fs::openat(&self.0, name, FLAGS, Mode::empty())?)))
    }

    fn stat(&self, name: &[u8]) -> Result<Metadata> {
        let found = rustix::fs::statat(&self.0, name, AtFlags::SYMLINK_NOFOLLOW)?;
        #[allow(clippy::unnecessary_cast, reason = "the fields' types differ between hosts")]
        Ok(Metadata {
            kind: kind_of(FileType::from_raw_mode(found.st_mode)),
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
        let file = std::fs::File::from(rustix::fs::openat(&self.0, name, flags, Mode::empty())?);
        Ok(file.take(len).read_to_end(content).map(drop)?)
    }
}
