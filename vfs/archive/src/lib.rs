//! Reading tar and zip archives, and unpacking them into a [`Vfs`].
//!
//! [`unpack`] does it all. The `tar` and `unzip` utilities use the parts: a reader gives each member with its content,
//! and an extractor puts it below one folder. A [`zip::Reader`] reads members into memory, within limits.
//!
//! ```
//! use heimdall_base::CancelToken;
//! use heimdall_vfs::{Mount, Vfs};
//!
//! let mut archive = tar::Builder::new(Vec::new());
//! let mut header = tar::Header::new_gnu();
//! header.set_size(5);
//! header.set_mode(0o644);
//! archive.append_data(&mut header, "notes/today", &b"hello"[..])?;
//!
//! let fs = Vfs::builder().mount("/out", Mount::memory()).build()?.enter("/out")?;
//! heimdall_archive::unpack(std::io::Cursor::new(archive.into_inner()?), &fs, &CancelToken::new())?;
//! assert_eq!(fs.read("notes/today")?, b"hello");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![allow(missing_docs, reason = "its parts are public only for Heimdall's other crates")]

pub mod codec;
pub mod extract;
pub mod tar;
pub mod zip;

use std::io::{self, BufRead, Read, Seek};
use std::time::SystemTime;

use heimdall_base::CancelToken;
use heimdall_vfs::Vfs;

use self::codec::Codec;
use self::extract::{Extractor, Policy, is_fatal};

/// One file of an archive.
#[derive(Clone)]
pub struct Member {
    pub name: Vec<u8>,
    pub kind: Kind,
    pub mode: u32,
    pub size: u64,
    pub modified: SystemTime,
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    File,
    Folder,
    Symlink(Vec<u8>),
    /// Another name of the earlier member with this name.
    HardLink(Vec<u8>),
    /// A device, a pipe or a sparse file of the pax format, by its letter in `ls -l`.
    Special(char),
}

/// A member that [`unpack`] left out.
#[derive(Debug)]
#[non_exhaustive]
pub struct Skipped {
    /// Its name in the archive.
    pub name: Vec<u8>,
    /// Why it was left out.
    pub reason: io::Error,
}

/// Unpacks a zip or a tar archive into the working directory of `fs`. A tar may be compressed with gzip, bzip2, xz
/// or zstd.
///
/// A member that would land outside that folder is skipped, as is a device or a pipe. A damaged archive and a full
/// quota are errors.
pub fn unpack(mut archive: impl BufRead + Seek, fs: &Vfs, cancel: &CancelToken) -> io::Result<Vec<Skipped>> {
    let (mut extractor, mut skipped) = (Extractor::new(fs.clone(), Policy::default(), cancel), Vec::new());
    let mut add = |member: &Member, content: &mut dyn Read| match extractor.add(member, content) {
        Err(error) if is_fatal(&error) => Err(error),
        added => {
            skipped.extend(added.err().map(|reason| Skipped { name: member.name.clone(), reason }));
            Ok(())
        }
    };
    let start = archive.fill_buf()?;
    if start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06") {
        zip::Reader::new(archive, zip::Limits::NONE)?.for_each(add)?;
    } else {
        tar::for_each(Codec::unwrap(archive, cancel)?, false, |member, entry| add(&member, entry))?;
    }
    extractor.finish().map(|()| skipped)
}

/// The error for an archive that cannot be read on.
fn damaged(message: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message.into())
}

#[cfg(test)]
mod tests;
