//! The filesystem as one run sees it, and the calls that act on names.

use std::sync::Arc;
use std::time::SystemTime;

use crate::backend::Times;
use crate::builder::{Mounted, Tree, is_temporary};
use crate::cwd::Cwd;
use crate::resolve::{Follow, Place, check_spelling};
use crate::{Builder, DirEntry, ErrorKind, FileKind, Intent, Metadata, OpenOptions, Result, WriteScope, path};

/// A view of the mounted tree, with its own working directory, umask and [`WriteScope`].
///
/// Clones are cheap and share the files. Relative paths start at the working directory.
#[derive(Clone)]
pub struct Vfs {
    pub(crate) tree: Arc<Tree>,
    pub(crate) cwd: Arc<Cwd>,
    umask: u32,
    pub(crate) scope: Option<WriteScope>,
    pub(crate) is_for_git: bool,
}

impl std::fmt::Debug for Vfs {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Vfs").field("cwd", &String::from_utf8_lossy(&self.cwd())).finish_non_exhaustive()
    }
}

impl Vfs {
    /// Starts a tree that holds only `/dev`.
    pub fn builder() -> Builder {
        Builder::default()
    }

    pub(crate) fn new(tree: Tree) -> Self {
        Self { cwd: tree.cwds.add(b"/"), tree: Arc::new(tree), umask: 0o022, scope: None, is_for_git: false }
    }

    /// This view, with another working directory.
    pub fn enter(&self, folder: impl AsRef<[u8]>) -> Result<Self> {
        let place = self.resolve(folder.as_ref(), Follow::Yes)?;
        match place.existing()? {
            found if !found.is_dir() => Err(ErrorKind::NotADirectory.into()),
            found if found.mode & 0o111 == 0 => Err(ErrorKind::PermissionDenied.into()),
            _ => Ok(Self { cwd: self.tree.cwds.add(&place.path), ..self.clone() }),
        }
    }

    /// The permission bits that new files do not get.
    pub fn umask(&self) -> u32 {
        self.umask
    }

    /// This view, with another umask.
    #[must_use]
    pub fn with_umask(&self, umask: u32) -> Self {
        Self { umask: umask & 0o777, ..self.clone() }
    }

    /// This view, with the files that it replaces belonging to `scope`.
    #[must_use]
    pub fn with_scope(&self, scope: WriteScope) -> Self {
        Self { scope: Some(scope), ..self.clone() }
    }

    /// This view, for code that [cleans up](WriteScope::for_clean_up) after its call was stopped.
    #[must_use]
    pub fn for_clean_up(&self) -> Self {
        Self { scope: self.scope.as_ref().map(WriteScope::for_clean_up), ..self.clone() }
    }

    /// This view, in which the name `.git` is not protected. The other names, guards and read-only mounts hold as before.
    ///
    /// It is for the `git` command's own files. It must never reach guest code, nor be given a path that guest code chose.
    #[doc(hidden)]
    #[must_use]
    pub fn for_git(&self) -> Self {
        Self { is_for_git: true, ..self.clone() }
    }

    /// The scope that replaced files belong to.
    pub fn scope(&self) -> Option<&WriteScope> {
        self.scope.as_ref()
    }

    /// As `stat`.
    pub fn metadata(&self, path: impl AsRef<[u8]>) -> Result<Metadata> {
        self.resolve(path.as_ref(), Follow::Yes)?.existing().cloned()
    }

    /// As `lstat`.
    pub fn symlink_metadata(&self, path: impl AsRef<[u8]>) -> Result<Metadata> {
        self.resolve(path.as_ref(), Follow::No)?.existing().cloned()
    }

    /// Whether both the mode and the mount allow writing to an existing file or folder.
    pub fn is_writable(&self, path: impl AsRef<[u8]>) -> bool {
        let writable =
            |place: Place| place.check_writable().is_ok() && place.found.is_some_and(|it| it.mode & 0o222 != 0);
        self.resolve(path.as_ref(), Follow::Yes).is_ok_and(writable)
    }

    /// Fails as making, changing or removing `path` would for its name or its mount. Any part of it may be missing.
    pub fn check_changeable(&self, path: impl AsRef<[u8]>) -> Result<()> {
        self.place(path::normalize(&self.absolute(path.as_ref()))).check_writable()
    }

    /// A folder's entries, sorted by name, without `.` and `..`.
    pub fn read_dir(&self, path: impl AsRef<[u8]>) -> Result<Vec<DirEntry>> {
        let place = self.resolve(path.as_ref(), Follow::Yes)?;
        match place.existing()? {
            found if !found.is_dir() => return Err(ErrorKind::NotADirectory.into()),
            found if found.mode & 0o444 == 0 => return Err(ErrorKind::PermissionDenied.into()),
            _ => {}
        }
        let mut entries = place.volume().list(place.relative())?;
        if place.path == b"/" {
            entries.retain(|entry| !self.tree.unlisted.contains(&&entry.name[..]));
        }
        if self.leads_to_unlisted_mount(&place) {
            entries.retain(|entry| !self.is_unlisted(&path::join(&place.path, &entry.name)));
        }
        Ok(entries)
    }

    fn leads_to_unlisted_mount(&self, folder: &Place) -> bool {
        let is_below = |mount: &Mounted| path::strip_prefix(&mount.at, &folder.path).is_some_and(|it| !it.is_empty());
        folder.volume().backend.as_memory().is_some()
            && self.tree.mounts.iter().any(|it| it.is_unlisted && is_below(it))
    }

    /// Whether it is an unlisted mount, or a folder in a temporary one that holds nothing but the way to such mounts.
    fn is_unlisted(&self, path: &[u8]) -> bool {
        let place = self.place(path.to_vec());
        (place.mount.is_unlisted && place.relative().is_empty())
            || (is_temporary(path)
                && self.leads_to_unlisted_mount(&place)
                && self.read_dir(path).is_ok_and(|listed| listed.is_empty()))
    }

    /// As `mkdir`, with `mode` less the umask.
    pub fn create_dir(&self, path: impl AsRef<[u8]>, mode: u32) -> Result<()> {
        let place = self.vacancy(path.as_ref())?;
        let volume = place.volume();
        volume.ledger.admit_entry(|| volume.backend.create_dir(place.relative(), mode & 0o7777 & !self.umask))
    }

    /// As `mkfifo`, with `mode` less the umask. Opening it fails with [`ErrorKind::NoDevice`]: connecting its ends
    /// is the caller's affair.
    pub fn create_fifo(&self, path: impl AsRef<[u8]>, mode: u32) -> Result<()> {
        let place = self.vacancy_for_file(path.as_ref())?;
        let volume = place.volume();
        volume.ledger.admit_entry(|| volume.backend.create_fifo(place.relative(), mode & 0o777 & !self.umask))
    }

    /// As `mkdir -p`.
    pub fn create_dir_all(&self, path: impl AsRef<[u8]>) -> Result<()> {
        let path = path.as_ref();
        check_spelling(path)?;
        if self.metadata(path).is_ok_and(|found| found.is_dir()) {
            return Ok(());
        }
        let slashes = (1..path.len()).filter(|&at| path[at] == b'/');
        for end in slashes.chain([path.len()]) {
            match self.metadata(&path[..end]) {
                Ok(found) if found.is_dir() => {}
                Ok(_) if end < path.len() => return Err(ErrorKind::NotADirectory.into()),
                // Another thread may make the same folder at the same moment.
                _ => self
                    .create_dir(&path[..end], 0o777)
                    .or_else(|error| self.enter(&path[..end]).map(drop).or(Err(error)))?,
            }
        }
        Ok(())
    }

    /// As `unlink`.
    pub fn remove_file(&self, path: impl AsRef<[u8]>) -> Result<()> {
        let place = self.resolve(path.as_ref(), Follow::Never)?;
        if place.existing()?.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        place.check_removable()?;
        place.volume().remove_file(place.relative())
    }

    /// As `rmdir`.
    pub fn remove_dir(&self, path: impl AsRef<[u8]>) -> Result<()> {
        let place = self.resolve(path.as_ref(), Follow::Never)?;
        if !place.existing()?.is_dir() {
            return Err(ErrorKind::NotADirectory.into());
        }
        match path::basename(path.as_ref()) {
            b"." => return Err(ErrorKind::InvalidInput.into()),
            b".." => return Err(ErrorKind::NotEmpty.into()),
            // It is out of sight already.
            _ if !place.relative().is_empty() && self.is_unlisted(&place.path) => return Ok(()),
            _ => place.check_removable().and_then(|()| self.check_holds_no_mount(&place))?,
        }
        place.volume().remove_dir(place.relative())
    }

    /// Removes a file, or a folder with all that it holds. Links are removed, not followed.
    pub fn remove_all(&self, path: impl AsRef<[u8]>) -> Result<()> {
        let place = self.resolve(path.as_ref(), Follow::Never)?;
        if !place.existing()?.is_dir() {
            return self.remove_file(path);
        }
        let (mut folders, mut emptied) = (vec![place.path], 0);
        while let Some(folder) = folders.get(emptied).cloned() {
            for entry in self.read_dir(&folder)? {
                let child = path::join(&folder, &entry.name);
                if entry.kind == FileKind::Directory { folders.push(child) } else { self.remove_file(child)? }
            }
            emptied += 1;
        }
        folders.iter().rev().try_for_each(|folder| self.remove_dir(folder))
    }

    /// As `rename`. Between mounts it fails with [`ErrorKind::CrossDevice`].
    pub fn rename(&self, from: impl AsRef<[u8]>, to: impl AsRef<[u8]>) -> Result<()> {
        let (source, destination) =
            (self.resolve(from.as_ref(), Follow::Never)?, self.resolve(to.as_ref(), Follow::Never)?);
        if !source.existing()?.is_dir() && destination.must_be_dir {
            return Err(ErrorKind::NotADirectory.into());
        }
        if [from.as_ref(), to.as_ref()].iter().any(|path| matches!(path::basename(path), b"." | b"..")) {
            return Err(ErrorKind::Busy.into());
        }
        check_same_volume(&source, &destination)?;
        self.check_movable(&source)?;
        self.check_movable(&destination)?;
        let (volume, from, to) = (source.volume(), source.relative(), destination.relative());
        if !source.existing()?.is_dir() {
            return volume.rename(from, to);
        }
        source.ask_guard(Intent::Move)?;
        destination.ask_guard(Intent::Move)?;
        if let Some(protection) = &source.mount.protection {
            protection.check_move(&*volume.backend, from, to)?;
        }
        volume.rename(from, to)?;
        self.follow_rename(&source, &destination);
        Ok(())
    }

    /// As `link`: gives the file `existing` a second name. A symlink is not followed.
    pub fn hard_link(&self, existing: impl AsRef<[u8]>, new: impl AsRef<[u8]>) -> Result<()> {
        let source = self.resolve(existing.as_ref(), Follow::No)?;
        source.existing()?;
        let destination = self.vacancy_for_file(new.as_ref())?;
        check_same_volume(&source, &destination)?;
        // The new name would open a read-only file to writing.
        source.check_writable()?;
        source.volume().hard_link(source.relative(), destination.relative())
    }

    /// As `symlink`. The target is stored as it is, and is only ever resolved inside this tree.
    pub fn symlink(&self, target: impl AsRef<[u8]>, link: impl AsRef<[u8]>) -> Result<()> {
        check_spelling(target.as_ref())?;
        let place = self.vacancy_for_file(link.as_ref())?;
        let volume = place.volume();
        volume.ledger.admit_entry(|| volume.backend.symlink(target.as_ref(), place.relative()))
    }

    /// As `readlink`.
    pub fn read_link(&self, path: impl AsRef<[u8]>) -> Result<Vec<u8>> {
        let place = self.resolve(path.as_ref(), Follow::No)?;
        place.existing()?;
        place.volume().at(place.relative(), |backend, path| backend.read_link(path))
    }

    /// As `chmod`.
    pub fn set_mode(&self, path: impl AsRef<[u8]>, mode: u32) -> Result<()> {
        let place = self.changeable(path.as_ref(), Follow::Yes)?;
        place.volume().at(place.relative(), |backend, path| backend.set_mode(path, mode & 0o7777))
    }

    /// As `utimensat`. `None` keeps a time.
    pub fn set_times(
        &self,
        path: impl AsRef<[u8]>,
        accessed: Option<SystemTime>,
        modified: Option<SystemTime>,
        follow_link: bool,
    ) -> Result<()> {
        let place = self.changeable(path.as_ref(), if follow_link { Follow::Yes } else { Follow::No })?;
        place.volume().at(place.relative(), |backend, path| backend.set_times(path, Times { accessed, modified }))
    }

    /// For the mount that holds `path`: the bytes that count against its quota, and that quota.
    pub fn usage(&self, path: impl AsRef<[u8]>) -> Result<(u64, u64)> {
        let place = self.resolve(path.as_ref(), Follow::Yes)?;
        place.existing()?;
        Ok(place.volume().ledger.usage(&*place.volume().backend))
    }

    /// As `fsync`, on a file or a folder.
    pub fn sync(&self, path: impl AsRef<[u8]>) -> Result<()> {
        let place = self.resolve(path.as_ref(), Follow::Yes)?;
        if place.existing()?.is_dir() {
            return place.volume().backend.sync_folder(place.relative());
        }
        let readable = self.open(&path, OpenOptions::READ);
        readable.or_else(|_| self.open(&path, OpenOptions::new().write(true)))?.sync()
    }

    /// As `sync`: flushes every writable mount to its disk, with the files that this view's call is replacing.
    pub fn sync_all(&self) -> Result<()> {
        let mut volumes: Vec<_> = self.tree.mounts.iter().filter(|it| !it.read_only).map(|it| &it.volume).collect();
        volumes.sort_unstable_by_key(|volume| Arc::as_ptr(volume));
        volumes.dedup_by_key(|volume| Arc::as_ptr(volume));
        self.scope.iter().try_for_each(WriteScope::settle)?;
        volumes.into_iter().try_for_each(|volume| volume.backend.sync_all())
    }

    /// Whether any file is open for writing.
    pub fn has_open_writers(&self) -> bool {
        self.tree.mounts.iter().any(|mount| mount.volume.files.lock().has_writers())
    }

    /// Where something is mounted, the longest path first.
    pub fn mount_points(&self) -> impl Iterator<Item = &[u8]> {
        self.tree.mounts.iter().map(|mount| &mount.at[..])
    }

    fn vacancy(&self, path: &[u8]) -> Result<Place<'_>> {
        // `mkdir file/` is "File exists", not "Not a directory".
        let name_end = path.iter().rposition(|&byte| byte != b'/').map_or(path.len(), |last| last + 1);
        let place = self.resolve(&path[..name_end], Follow::Never)?;
        place.check_creatable()?;
        Ok(place)
    }

    fn vacancy_for_file(&self, path: &[u8]) -> Result<Place<'_>> {
        let place = self.vacancy(path)?;
        if path.ends_with(b"/") { Err(ErrorKind::NotFound.into()) } else { Ok(place) }
    }

    fn changeable(&self, path: &[u8], follow: Follow) -> Result<Place<'_>> {
        let place = self.resolve(path, follow)?;
        place.existing()?;
        place.check_writable()?;
        Ok(place)
    }

    fn check_movable(&self, place: &Place) -> Result<()> {
        place.check_writable()?;
        self.check_holds_no_mount(place)
    }

    /// A mount point stays where it is, and so do the folders above it.
    fn check_holds_no_mount(&self, place: &Place) -> Result<()> {
        if self.mount_points().any(|at| path::strip_prefix(at, &place.path).is_some()) {
            return Err(ErrorKind::Busy.into());
        }
        Ok(())
    }
}

fn check_same_volume(a: &Place, b: &Place) -> Result<()> {
    if Arc::ptr_eq(a.volume(), b.volume()) { Ok(()) } else { Err(ErrorKind::CrossDevice.into()) }
}
