//! Looking up many entries of one folder, without resolving the folder's path for each.

use std::io::Read;

use crate::backend::HeldFolder;
use crate::resolve::{Follow, Place};
use crate::staging::is_staging_name;
use crate::{DirEntry, ErrorKind, Intent, Metadata, OpenOptions, Result, Vfs, path};

/// The descriptors that one cursor may hold.
const MAX_OPEN: usize = 12;

/// A folder that is held open.
pub struct Folder<'a> {
    fs: &'a Vfs,
    place: Place<'a>,
    /// Absent where that gains nothing, and beside a mount point.
    held: Option<Box<dyn HeldFolder>>,
}

impl Vfs {
    /// For look-ups of many paths that come folder by folder.
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor { fs: self, open: Vec::new() }
    }

    /// Holds a folder open, for many look-ups in it.
    pub fn folder(&self, path: impl AsRef<[u8]>) -> Result<Folder<'_>> {
        let place = self.resolve(path.as_ref(), Follow::Yes)?;
        if !place.existing()?.is_dir() {
            return Err(ErrorKind::NotADirectory.into());
        }
        let held = if self.holds_mount(&place) { None } else { place.volume().backend.hold(place.relative()) };
        Ok(Folder { fs: self, place, held })
    }

    fn holds_mount(&self, folder: &Place) -> bool {
        self.mount_points().any(|at| path::dirname(at) == folder.path)
    }
}

impl<'a> Folder<'a> {
    /// The open folder, if it can answer for this name.
    fn shortcut(&self, name: &[u8]) -> Option<&dyn HeldFolder> {
        let held = self.held.as_deref()?;
        let is_one_name = !matches!(name, b"" | b"." | b"..") && !name.contains(&b'/') && !is_staging_name(name);
        let guard = self.place.mount.guard.as_ref();
        let is_visible =
            guard.is_none_or(|guard| guard(&path::join(self.place.relative(), name), Intent::Find).is_ok());
        // A file that is being replaced shows its new content, which the backend has under another name.
        (is_one_name && is_visible && self.place.volume().files.lock().pending.is_empty()).then_some(held)
    }

    /// As [`Vfs::symlink_metadata`] of a name in this folder.
    pub fn entry(&self, name: &[u8]) -> Result<Metadata> {
        match self.shortcut(name) {
            Some(held) => held.stat(name),
            None => self.fs.symlink_metadata(path::join(&self.place.path, name)),
        }
    }

    /// A folder in this one. A symlink is not followed.
    pub fn enter(&self, name: &[u8]) -> Result<Folder<'a>> {
        let place = self.fs.place(path::join(&self.place.path, name));
        match self.shortcut(name).filter(|_| !self.fs.holds_mount(&place)).map(|held| held.enter(name)) {
            Some(Ok(held)) => Ok(Folder { fs: self.fs, place, held: Some(held) }),
            _ if self.entry(name)?.is_dir() => self.fs.folder(&place.path),
            _ => Err(ErrorKind::NotADirectory.into()),
        }
    }

    /// As [`Vfs::read_dir`].
    pub fn list(&self) -> Result<Vec<DirEntry>> {
        match self.held.as_ref().filter(|held| held.stat(b".").is_ok_and(|own| own.mode & 0o444 != 0)) {
            Some(held) => Ok(self.place.volume().tidy(self.place.relative(), held.list()?)),
            None => self.fs.read_dir(&self.place.path),
        }
    }

    fn read(&self, name: &[u8], found: &Metadata, content: &mut Vec<u8>) -> Result<()> {
        // Even a brief open of a pipe would wake a program of the host that waits at its other end.
        if !found.is_file() || found.mode & 0o444 == 0 {
            return Err(ErrorKind::PermissionDenied.into());
        }
        content.clear();
        content.try_reserve(found.len as usize).map_err(|_| ErrorKind::OutOfMemory)?;
        if let Some(held) = self.shortcut(name) {
            return held.read(name, found.len, content);
        }
        let file = self.fs.open(path::join(&self.place.path, name), OpenOptions::READ.follow(false))?;
        Ok(file.take(found.len).read_to_end(content).map(drop)?)
    }
}

/// Keeps the folders on the way to the last path open, since the next path is likely near it.
pub struct Cursor<'a> {
    fs: &'a Vfs,
    /// Each lies in the one before it.
    open: Vec<(Vec<u8>, Folder<'a>)>,
}

impl<'a> Cursor<'a> {
    fn go_to(&mut self, folder: &[u8]) -> Result<&Folder<'a>> {
        let outer = path::dirname(folder);
        while self.open.pop_if(|(known, _)| known != folder && known != outer).is_some() {}
        if self.open.last().is_none_or(|(known, _)| known != folder) {
            let entered = self.open.last().and_then(|(_, outer)| outer.enter(path::basename(folder)).ok());
            let entered = entered.map_or_else(|| self.fs.folder(folder), Ok)?;
            self.open.drain(..self.open.len().saturating_sub(MAX_OPEN - 1));
            self.open.push((folder.to_vec(), entered));
        }
        Ok(&self.open[self.open.len() - 1].1)
    }

    fn folder_of<'p>(&mut self, file: &'p [u8]) -> Result<(&Folder<'a>, &'p [u8])> {
        Ok((self.go_to(path::dirname(file))?, path::basename(file)))
    }

    /// As [`Vfs::read_dir`].
    pub fn read_dir(&mut self, path: &[u8]) -> Result<Vec<DirEntry>> {
        self.go_to(path)?.list()
    }

    /// As [`Vfs::symlink_metadata`].
    pub fn metadata(&mut self, path: &[u8]) -> Result<Metadata> {
        let (folder, name) = self.folder_of(path)?;
        folder.entry(name)
    }

    /// Puts a regular file in `content`, up to the size that it was `found` to have. A symlink is not followed.
    pub fn read(&mut self, path: &[u8], found: Option<&Metadata>, content: &mut Vec<u8>) -> Result<()> {
        let (folder, name) = self.folder_of(path)?;
        folder.read(name, &found.map_or_else(|| folder.entry(name), |found| Ok(found.clone()))?, content)
    }
}
