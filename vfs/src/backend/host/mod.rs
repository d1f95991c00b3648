//! A folder of the host, reached only through a descriptor of its root.

mod attributes;
mod broker;
mod file;
#[cfg(target_os = "linux")]
mod held;

use std::ffi::OsStr;
use std::ops::Deref;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;
use std::time::{Duration, SystemTime};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt, SystemTimeSpec};
use cap_std::fs::{Dir, FileType, FileTypeExt, MetadataExt, OpenOptions, OpenOptionsExt, Permissions, PermissionsExt};

use self::broker::Relink;
pub use self::broker::start_rename_broker;
use self::file::HostFile;
use super::{Access, Anchor, Backend, Handle, Times};
use crate::metadata::Identity;
use crate::{DirEntry, Error, ErrorKind, FileKind, LockKind, Metadata, Result, path};

/// Through these a guest could reach other processes and raw devices.
const NEVER_MOUNTED: [&[u8]; 3] = [b"/proc", b"/sys", b"/dev"];
/// Long enough for the maker of a staging file to have locked it.
const LEFTOVER_AGE: Duration = Duration::from_secs(2);
/// Where its lock cannot be asked, a staging file counts as left over once nothing has written to it for so long.
const UNLOCKED_LEFTOVER_AGE: Duration = Duration::from_secs(3600);
/// Guest code may not make a program that runs as the server's user.
const SET_ID_BITS: u32 = 0o6000;

pub(crate) struct Host {
    root: Dir,
    /// The host's name for the root, without symlinks.
    location: Vec<u8>,
}

enum Folder<'a> {
    Root(&'a Dir),
    Below(Dir),
}

impl Deref for Folder<'_> {
    type Target = Dir;

    fn deref(&self) -> &Dir {
        match self {
            Self::Root(dir) => dir,
            Self::Below(dir) => dir,
        }
    }
}

impl Host {
    pub fn open(folder: &Path) -> Result<Self> {
        let location = folder.canonicalize()?;
        let root = Dir::open_ambient_dir(&location, cap_std::ambient_authority())?;
        let location = location.into_os_string().into_vec();
        let is_shared_memory = path::strip_prefix(&location, b"/dev/shm").is_some();
        if !is_shared_memory && NEVER_MOUNTED.iter().any(|system| path::strip_prefix(&location, system).is_some()) {
            return Err(Error::new(ErrorKind::NotPermitted, "the host's /proc, /sys and /dev cannot be mounted"));
        }
        Ok(Self { root, location })
    }

    pub fn location(&self) -> &[u8] {
        &self.location
    }

    fn is_hidden(&self, path: &[u8]) -> bool {
        self.location == b"/" && NEVER_MOUNTED.iter().any(|system| path::strip_prefix(path, &system[1..]).is_some())
    }

    /// The folder at `path`, with no symlink on the way.
    fn folder(&self, path: &[u8]) -> Result<Folder<'_>> {
        if path.is_empty() {
            return Ok(Folder::Root(&self.root));
        }
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{Mode, OFlags};

            if let Some(folder) = self.open_at_once(path, OFlags::PATH | OFlags::DIRECTORY, Mode::empty())? {
                return Ok(Folder::Below(folder.into()));
            }
        }
        path::components(path).try_fold(Folder::Root(&self.root), |folder, name| {
            Ok(Folder::Below(folder.open_dir_nofollow(OsStr::from_bytes(name))?))
        })
    }

    /// Opens a path that has no symlink in one system call. Gives `None` if the caller must go name by name: on an old
    /// kernel, under a container's filter, or during a rename.
    #[cfg(target_os = "linux")]
    fn open_at_once(
        &self,
        path: &[u8],
        flags: rustix::fs::OFlags,
        mode: rustix::fs::Mode,
    ) -> Result<Option<rustix::fd::OwnedFd>> {
        use rustix::fs::{OFlags, ResolveFlags, openat2};
        use rustix::io::Errno;

        match openat2(
            &self.root,
            path,
            flags | OFlags::CLOEXEC,
            mode,
            ResolveFlags::BENEATH | ResolveFlags::NO_SYMLINKS,
        ) {
            Err(Errno::NOSYS | Errno::PERM | Errno::AGAIN) => Ok(None),
            opened => Ok(Some(opened?)),
        }
    }

    fn locate<'a>(&self, path: &'a [u8]) -> Result<(Folder<'_>, &'a OsStr)> {
        if self.is_hidden(path) {
            return Err(ErrorKind::NotFound.into());
        }
        let (parent, name) = path::split(path);
        Ok((self.folder(parent)?, OsStr::from_bytes(if name.is_empty() { b"." } else { name })))
    }

    fn open_file(&self, path: &[u8], access: Access) -> Result<HostFile> {
        #[cfg(target_os = "linux")]
        if !self.is_hidden(path) {
            use rustix::fs::{Mode, OFlags};

            let mut flags = match (access.read, access.write || access.create.is_some()) {
                (true, true) => OFlags::RDWR,
                (false, true) => OFlags::WRONLY,
                (_, false) => OFlags::RDONLY,
            };
            flags.set(OFlags::APPEND, access.append);
            flags.set(OFlags::CREATE | OFlags::EXCL, access.create.is_some());
            let mode = Mode::from_raw_mode(access.create.unwrap_or(0) & !SET_ID_BITS);
            if let Some(file) = self.open_at_once(path, flags | OFlags::NONBLOCK | OFlags::NOCTTY, mode)? {
                return HostFile::new(file.into(), access.append);
            }
        }
        let (folder, name) = self.locate(path)?;
        let mut options = OpenOptions::new();
        options.read(access.read).write(access.write).append(access.append);
        // Without `nonblock`, a FIFO swapped in for the file would hang the thread.
        options.follow(FollowSymlinks::No).nonblock(true);
        if let Some(mode) = access.create {
            options.write(true).create_new(true).mode(mode & !SET_ID_BITS);
        }
        HostFile::new(folder.open_with(name, &options)?.into_std(), access.append)
    }

    /// A descriptor that can be synced, which those of [`folder`](Self::folder) cannot.
    fn open_folder(&self, path: &[u8]) -> Result<rustix::fd::OwnedFd> {
        use rustix::fs::{Mode, OFlags, openat};
        Ok(openat(&*self.folder(path)?, ".", OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?)
    }

    /// The kernel has applied the umask of our own process to a new file. That stands, as if the guest had inherited
    /// it, unless the guest has asked for a looser one than the usual 022.
    fn undo_umask(&self, path: &[u8], mode: u32) {
        if mode & 0o022 != 0 && self.stat(path).is_ok_and(|made| made.mode & 0o777 != mode & 0o777) {
            // The file is there, and a filesystem without modes is no reason to fail.
            let _ = self.set_mode(path, mode);
        }
    }

    fn is_at(&self, path: &[u8], identity: Identity) -> bool {
        self.stat(path).is_ok_and(|found| found.identity() == identity)
    }

    /// Removes a staging file that is older than `age`, if the process that made it has died.
    fn remove_leftover(&self, staging: &[u8], age: Duration) -> Result<()> {
        let elapsed = self.stat(staging)?.changed.elapsed().unwrap_or_default();
        if elapsed < age {
            return Err(ErrorKind::WouldBlock.into());
        }
        let opened = self.open_file(staging, Access { read: true, ..Access::default() });
        let locked = opened.and_then(|file| file.lock(Some(LockKind::Exclusive)).map(|()| file));
        match &locked {
            // Its maker may have renamed it just before, and another file may have the name by now.
            Ok(file) if self.is_at(staging, file.identity()) => self.remove_file(staging),
            Err(error) if error.kind() != ErrorKind::WouldBlock && elapsed > UNLOCKED_LEFTOVER_AGE => {
                self.remove_file(staging)
            }
            _ => Err(ErrorKind::WouldBlock.into()),
        }
    }
}

/// An open folder.
struct HostAnchor(Dir, Identity);

impl Anchor for HostAnchor {
    fn identity(&self) -> Identity {
        self.1
    }

    fn host_path(&self) -> Option<Vec<u8>> {
        present_path(&self.0)
    }
}

/// The name that an open folder has now. Only Linux tells it.
fn present_path(folder: &Dir) -> Option<Vec<u8>> {
    let link = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(folder));
    Some(std::fs::read_link(link).ok()?.into_os_string().into_vec())
}

impl Backend for Host {
    #[cfg(target_os = "linux")]
    fn hold(&self, path: &[u8]) -> Option<Box<dyn super::HeldFolder>> {
        // The host's root has entries that are hidden.
        if self.is_hidden(path) || (path.is_empty() && self.location == b"/") {
            return None;
        }
        let name = if path.is_empty() { b"." } else { path };
        Some(Box::new(held::Held(self.open_at_once(name, held::FLAGS, rustix::fs::Mode::empty()).ok()??)))
    }

    fn stat(&self, path: &[u8]) -> Result<Metadata> {
        let (folder, name) = self.locate(path)?;
        Ok(convert(&folder.symlink_metadata(name)?))
    }

    fn list(&self, path: &[u8]) -> Result<Vec<DirEntry>> {
        if self.is_hidden(path) {
            return Err(ErrorKind::NotFound.into());
        }
        if let Some(held) = self.hold(path) {
            return held.list();
        }
        let mut entries = Vec::new();
        for entry in self.folder(path)?.entries()? {
            let entry = entry?;
            let name = entry.file_name().into_vec();
            // Some filesystems give no type with the name.
            let known = entry.file_type().ok().filter(|file_type| *file_type != FileType::unknown());
            let Some(file_type) = known.or_else(|| Some(entry.metadata().ok()?.file_type())) else { continue };
            if !(path.is_empty() && self.is_hidden(&name)) {
                entries.push(DirEntry { name, kind: kind_of(file_type) });
            }
        }
        Ok(entries)
    }

    fn open(&self, path: &[u8], access: Access) -> Result<Box<dyn Handle>> {
        let file = self.open_file(path, access)?;
        if let Some(mode) = access.create {
            self.undo_umask(path, mode);
        }
        Ok(Box::new(file))
    }

    fn create_dir(&self, path: &[u8], mode: u32) -> Result<()> {
        let (folder, name) = self.locate(path)?;
        rustix::fs::mkdirat(&*folder, name, rustix::fs::Mode::from_raw_mode(mode as _))?;
        self.undo_umask(path, mode);
        Ok(())
    }

    #[cfg(target_os = "linux")]
    fn create_fifo(&self, path: &[u8], mode: u32) -> Result<()> {
        let (folder, name) = self.locate(path)?;
        rustix::fs::mkfifoat(&*folder, name, rustix::fs::Mode::from_raw_mode(mode))?;
        self.undo_umask(path, mode);
        Ok(())
    }

    fn remove_dir(&self, path: &[u8]) -> Result<()> {
        let (folder, name) = self.locate(path)?;
        Ok(folder.remove_dir(name)?)
    }

    fn remove_file(&self, path: &[u8]) -> Result<()> {
        let (folder, name) = self.locate(path)?;
        Ok(folder.remove_file(name)?)
    }

    fn rename(&self, from: &[u8], to: &[u8]) -> Result<()> {
        let (old_folder, old_name) = self.locate(from)?;
        if let (folder, new_name) = path::split(to)
            && folder == path::split(from).0
            && !self.is_hidden(to)
        {
            return Relink::Rename.run((&old_folder, old_name), (&old_folder, OsStr::from_bytes(new_name)));
        }
        let (new_folder, new_name) = self.locate(to)?;
        Relink::Rename.run((&old_folder, old_name), (&new_folder, new_name))
    }

    fn hard_link(&self, existing: &[u8], new: &[u8]) -> Result<()> {
        let ((old_folder, old_name), (new_folder, new_name)) = (self.locate(existing)?, self.locate(new)?);
        Relink::HardLink.run((&old_folder, old_name), (&new_folder, new_name))
    }

    fn symlink(&self, target: &[u8], link: &[u8]) -> Result<()> {
        let (folder, name) = self.locate(link)?;
        Ok(folder.symlink_contents(OsStr::from_bytes(target), name)?)
    }

    fn read_link(&self, path: &[u8]) -> Result<Vec<u8>> {
        let (folder, name) = self.locate(path)?;
        Ok(folder.read_link_contents(name)?.into_os_string().into_vec())
    }

    fn set_mode(&self, path: &[u8], mode: u32) -> Result<()> {
        let (folder, name) = self.locate(path)?;
        let found = folder.symlink_metadata(name)?;
        let mode = if found.is_dir() { mode } else { mode & !SET_ID_BITS };
        // Under Landlock, cap-std opens the file for reading: that waits for ever on a pipe, and fails on a mode of 0.
        #[cfg(target_os = "linux")]
        {
            use rustix::fd::AsRawFd;
            use rustix::fs::{Mode, OFlags, chmod, openat};

            let file = openat(&*folder, name, OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty())?;
            match chmod(format!("/proc/self/fd/{}", file.as_raw_fd()), Mode::from_raw_mode(mode)) {
                // There is no /proc.
                Err(rustix::io::Errno::NOENT) => {}
                changed => return Ok(changed?),
            }
        }
        if found.file_type().is_fifo() {
            return Err(ErrorKind::Unsupported.into());
        }
        Ok(folder.set_permissions(name, Permissions::from_mode(mode))?)
    }

    fn set_times(&self, path: &[u8], times: Times) -> Result<()> {
        let (folder, name) = self.locate(path)?;
        let spec = |time| SystemTimeSpec::Absolute(cap_std::time::SystemTime::from_std(time));
        Ok(folder.set_symlink_times(name, times.accessed.map(spec), times.modified.map(spec))?)
    }

    fn stage(&self, staging: &[u8], access: Access) -> Result<Box<dyn Handle>> {
        let new = self.open_file(staging, access)?;
        // The lock tells other processes that this file is no leftover. Not every filesystem has locks.
        match new.lock(Some(LockKind::Exclusive)) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Err(error),
            _ => Ok(Box::new(new)),
        }
    }

    fn claim(&self, staging: &[u8], access: Access) -> Result<Box<dyn Handle>> {
        let staged = match self.stage(staging, access) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                self.remove_leftover(staging, Duration::ZERO).and_then(|()| self.stage(staging, access)).ok()
            }
            staged => Some(staged?),
        };
        // Before it was locked, another process may have taken it for a leftover.
        staged.filter(|staged| staged.metadata().is_ok_and(|it| it.links > 0)).ok_or(ErrorKind::WouldBlock.into())
    }

    fn clear_leftover(&self, staging: &[u8]) {
        // If this fails, the next listing tries again.
        let _ = self.remove_leftover(staging, LEFTOVER_AGE);
    }

    fn sync_folder(&self, path: &[u8]) -> Result<()> {
        match self.open_folder(path).and_then(|folder| Ok(rustix::fs::fsync(folder)?)) {
            // A folder may be writable and not readable, and some filesystems cannot sync one.
            Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::InvalidInput) => Ok(()),
            synced => synced,
        }
    }

    #[cfg(target_os = "linux")]
    fn sync_all(&self) -> Result<()> {
        Ok(rustix::fs::syncfs(self.open_folder(b"")?)?)
    }

    #[cfg(not(target_os = "linux"))]
    fn sync_all(&self) -> Result<()> {
        rustix::fs::sync();
        Ok(())
    }

    fn anchor(&self, path: &[u8]) -> Option<Box<dyn Anchor>> {
        let Folder::Below(folder) = self.folder(path).ok()? else { return None };
        let identity = convert(&folder.dir_metadata().ok()?).identity();
        Some(Box::new(HostAnchor(folder, identity)))
    }

    fn find(&self, anchor: &dyn Anchor) -> Option<Vec<u8>> {
        let (whole, root) = (anchor.host_path()?, present_path(&self.root)?);
        path::strip_prefix(&whole, &root).filter(|inside| self.is_at(inside, anchor.identity())).map(<[u8]>::to_vec)
    }

    fn relative_target<'a>(&self, target: &'a [u8]) -> Option<&'a [u8]> {
        path::strip_prefix(target, &self.location).filter(|_| self.location != b"/")
    }
}

fn kind_of(file_type: FileType) -> FileKind {
    match file_type {
        _ if file_type.is_file() => FileKind::File,
        _ if file_type.is_dir() => FileKind::Directory,
        _ if file_type.is_symlink() => FileKind::Symlink,
        _ if file_type.is_fifo() => FileKind::Fifo,
        _ if file_type.is_socket() => FileKind::Socket,
        _ => FileKind::Device,
    }
}

fn time(seconds: i64, nanos: i64) -> SystemTime {
    let whole = Duration::from_secs(seconds.unsigned_abs());
    let epoch = SystemTime::UNIX_EPOCH;
    let time = if seconds < 0 { epoch.checked_sub(whole) } else { epoch.checked_add(whole) };
    time.and_then(|time| time.checked_add(Duration::from_nanos(nanos.unsigned_abs()))).unwrap_or(epoch)
}

fn convert(host: &cap_std::fs::Metadata) -> Metadata {
    Metadata {
        kind: kind_of(host.file_type()),
        len: host.len(),
        mode: host.mode() & 0o7777,
        links: host.nlink(),
        device: host.dev(),
        inode: host.ino(),
        accessed: time(host.atime(), host.atime_nsec()),
        modified: time(host.mtime(), host.mtime_nsec()),
        changed: time(host.ctime(), host.ctime_nsec()),
    }
}
