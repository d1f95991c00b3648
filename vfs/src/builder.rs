//! Putting mounts together into one tree.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use crate::backend::devices::Devices;
use crate::backend::foreign::Foreign;
use crate::backend::host::Host;
use crate::backend::memory::Memory;
use crate::backend::packed::{Packed, PackedFile};
use crate::backend::{Access, Backend};
use crate::cwd::Cwds;
use crate::protect::Protection;
use crate::volume::Volume;
use crate::{Error, ErrorKind, Quota, Result, Vfs, path};

/// Files to put somewhere in the tree. A mount is writable and has no quota unless told otherwise.
pub struct Mount {
    backend: Box<dyn Backend>,
    quota: Quota,
    read_only: bool,
    host_path: Option<Vec<u8>>,
    shown_at_host_path: bool,
    guard: Option<Guard>,
    protection: Option<Protection>,
}

/// What a mount's [guard](Mount::guard) is asked to allow.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Intent {
    /// Any use of the path at all.
    Find,
    /// Nothing is there. An error takes the place of the plain "not found", and forbids making it.
    Miss,
    /// Making, writing or removing it.
    Change,
    /// Giving a folder, and so all that it holds, another name. [`Change`](Self::Change) is asked too.
    Move,
}

type Guard = Arc<dyn Fn(&[u8], Intent) -> Result<()> + Send + Sync>;

impl Mount {
    fn new(backend: impl Backend + 'static) -> Self {
        let backend = Box::new(backend);
        Self {
            backend,
            quota: Quota::UNLIMITED,
            read_only: false,
            host_path: None,
            shown_at_host_path: false,
            guard: None,
            protection: None,
        }
    }

    /// An empty folder in memory.
    pub fn memory() -> Self {
        Self::new(Memory::new())
    }

    /// A folder of the host, which must exist. There is no copy: each side sees the other's changes at once.
    ///
    /// The names that programs of the host read or run unasked, such as `.git`, cannot be made, changed, moved or
    /// removed at any depth, except that the `git` command keeps its repositories. [`unprotect`](Self::unprotect) allows one.
    pub fn host(folder: impl AsRef<Path>) -> Result<Self> {
        let host = Host::open(folder.as_ref())?;
        let protection = Some(Protection::new(OsStr::from_bytes(host.location()).as_ref()));
        Ok(Self { host_path: Some(host.location().to_vec()), protection, ..Self::new(host) })
    }

    /// A folder of any filesystem of the `vfs` crate. It has no links or modes, and an open file is held
    /// in memory. What it confines is its own affair: `PhysicalFS` follows links out of its root.
    pub fn foreign(root: vfs::VfsPath) -> Self {
        Self::new(Foreign::new(root))
    }

    /// Read-only files that the program carries. `files` is called when the mount is first used.
    #[doc(hidden)]
    pub fn packed(files: fn() -> Vec<PackedFile>) -> Self {
        Self::new(Packed::new(files)).read_only()
    }

    /// Read-only files, each by its name.
    #[doc(hidden)]
    pub fn fixed(files: Vec<(&str, Vec<u8>)>) -> Result<Self> {
        let memory = Memory::new();
        for (name, content) in files {
            let access = Access { write: true, create: Some(0o644), ..Access::default() };
            memory.open(name.as_bytes(), access)?.write_at(&content, 0)?;
        }
        Ok(Self::new(memory).read_only())
    }

    /// Limits the size of its files.
    #[must_use]
    pub fn quota(self, quota: Quota) -> Self {
        Self { quota, ..self }
    }

    /// Refuses every change.
    #[must_use]
    pub fn read_only(self) -> Self {
        Self { read_only: true, ..self }
    }

    /// Lets guest code change this protected path of a host folder, given relative to it.
    #[must_use]
    pub fn unprotect(mut self, path: impl AsRef<[u8]>) -> Self {
        if let Some(protection) = &mut self.protection {
            protection.allowed.push(path::normalize(path.as_ref())[1..].to_vec());
        }
        self
    }

    /// Protects no name, for a folder that no program of the host works in.
    #[must_use]
    pub fn unprotect_all(self) -> Self {
        Self { protection: None, ..self }
    }

    /// Protects every name in the home folder that starts with a dot, even if nobody seems to log in there.
    #[doc(hidden)]
    #[must_use]
    pub fn protect_all_of_home(mut self) -> Self {
        if let Some(protection) = &mut self.protection {
            protection.covers_all_of_home = true;
        }
        self
    }

    /// Protects `.git` from the `git` command too, which can then only read it.
    #[must_use]
    pub fn protect_from_git(mut self) -> Self {
        if let Some(protection) = &mut self.protection {
            protection.admits_git = false;
        }
        self
    }

    /// Names the setting that a refusal to change a protected path recommends.
    #[doc(hidden)]
    #[must_use]
    pub fn unprotected_by(mut self, setting: &'static str) -> Self {
        if let Some(protection) = &mut self.protection {
            protection.setting = setting;
        }
        self
    }

    /// Asks `guard` about each path, which it gets relative to the mount and with links resolved.
    #[must_use]
    pub fn guard(self, guard: impl Fn(&[u8], Intent) -> Result<()> + Send + Sync + 'static) -> Self {
        Self { guard: Some(Arc::new(guard)), ..self }
    }

    /// Shows a host folder at its own path too, unless that would hide another mount or lie in the way of one.
    #[must_use]
    pub fn also_at_host_path(self) -> Self {
        Self { shown_at_host_path: true, ..self }
    }
}

/// Collects the mounts of a [`Vfs`].
#[derive(Default)]
pub struct Builder {
    mounts: Vec<(Vec<u8>, Mount)>,
    commands: Vec<String>,
    environments: Option<&'static str>,
}

#[derive(Clone)]
pub(crate) struct Mounted {
    pub at: Vec<u8>,
    pub volume: Arc<Volume>,
    pub read_only: bool,
    pub guard: Option<Guard>,
    pub protection: Option<Arc<Protection>>,
    /// Its path works, but no listing leads to it.
    pub is_unlisted: bool,
    /// A host folder that is mounted at its own path.
    mirrors_host: bool,
}

pub(crate) struct Tree {
    /// The longest path first, so that the first match is the innermost.
    pub mounts: Vec<Mounted>,
    /// Names in `/` that work but are not listed.
    pub unlisted: &'static [&'static [u8]],
    pub cwds: Cwds,
    /// See [`Builder::environments`].
    pub environments: Option<&'static str>,
}

impl Builder {
    /// Puts `mount` at the absolute path `at`. Only one in memory can stand at `/`, in place of the empty root.
    #[must_use]
    pub fn mount(mut self, at: impl AsRef<[u8]>, mount: Mount) -> Self {
        self.mounts.push((path::normalize(at.as_ref()), mount));
        self
    }

    /// Lists these names in `/bin`, as empty executable files. `/usr/bin` and `/usr/local/bin` lead there too.
    #[must_use]
    pub fn commands(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.commands.extend(names.into_iter().map(Into::into));
        self
    }

    /// Lets a folder of the host seem to have a `.venv`, which guest code cannot make there. If it has none of its own,
    /// that name leads to the entry of `folder` that is named by its inode number, once there is such an entry.
    #[doc(hidden)]
    #[must_use]
    pub fn environments(self, folder: &'static str) -> Self {
        Self { environments: Some(folder), ..self }
    }

    /// The tree, seen from `/`.
    pub fn build(self) -> Result<Vfs> {
        let own_root =
            self.mounts.iter().find(|(at, _)| at == b"/").and_then(|(_, mount)| mount.backend.as_memory()).cloned();
        let (skipped, root) = (usize::from(own_root.is_some()), own_root.unwrap_or_else(Memory::new));
        let mut mounts = Vec::new();
        let mut aliases = Vec::new();
        let built_in = [(b"/".to_vec(), Mount::new(root.clone()).read_only()), (b"/dev".to_vec(), Mount::new(Devices))];
        for (at, mount) in built_in.into_iter().skip(skipped).chain(self.mounts) {
            if mounts.iter().any(|other: &Mounted| other.at == at) {
                let message = format!("something is already mounted at {}", String::from_utf8_lossy(&at));
                return Err(Error::new(ErrorKind::AlreadyExists, message));
            }
            let mounted = Mounted {
                mirrors_host: mount.host_path.as_ref() == Some(&at),
                at,
                volume: Arc::new(Volume::new(mount.backend, mount.quota)),
                read_only: mount.read_only,
                guard: mount.guard,
                protection: mount.protection.filter(|_| !mount.read_only).map(Arc::new),
                is_unlisted: false,
            };
            if let Some(at) = mount.host_path.filter(|_| mount.shown_at_host_path) {
                aliases.push(Mounted { at, mirrors_host: true, ..mounted.clone() });
            }
            mounts.push(mounted);
        }
        for alias in aliases {
            if has_room_for(&mounts, &alias.at) {
                mounts.push(alias);
            }
        }
        // Scripts empty the temporary folder without a thought, and a project is not theirs to empty.
        for mount in &mut mounts {
            mount.is_unlisted = mount.mirrors_host && is_temporary(&mount.at);
        }
        mounts.sort_by_key(|mount| std::cmp::Reverse(mount.at.len()));

        for (index, mount) in mounts.iter().enumerate() {
            let holder = |outer: &Mounted| Some((outer.volume.clone(), path::strip_prefix(&mount.at, &outer.at)?));
            // A host folder is not ours to change, so a mount inside one is reachable but may be unlisted.
            if let Some((volume, inside)) = mounts[index + 1..].iter().find_map(holder)
                && let Some(memory) = volume.backend.as_memory()
            {
                create_dirs(memory, inside);
            }
        }
        // Fonts are found by their path, like the standard library, and are no reason to list the folder.
        let is_within_usr = |at: &[u8]| at.starts_with(b"/usr/") && !at.ends_with(b"/share/fonts");
        let usr_is_mounted = mounts.iter().any(|it| it.at == b"/usr" || it.mirrors_host && is_within_usr(&it.at));
        list_commands(&root, &self.commands)?;
        let unlisted: &[&[u8]] = if usr_is_mounted { &[] } else { &[b"usr"] };
        Ok(Vfs::new(Tree { mounts, unlisted, cwds: Cwds::default(), environments: self.environments }))
    }
}

/// Whether it lies in one of the usual temporary folders.
pub(crate) fn is_temporary(path: &[u8]) -> bool {
    path.starts_with(b"/tmp/") || path.starts_with(b"/var/tmp/")
}

/// Whether a second name for a host folder can stand at `at` without hiding or changing anything.
fn has_room_for(mounts: &[Mounted], at: &[u8]) -> bool {
    let overlaps = |other: &[u8]| path::strip_prefix(at, other).is_some() || path::strip_prefix(other, at).is_some();
    let can_hold = |mount: &Mounted| {
        (mount.mirrors_host || mount.volume.backend.as_memory().is_some()) && mount.at.len() < at.len()
    };
    let lies_inside = |mount: &Mounted| mount.mirrors_host && mount.at.len() > at.len() && at != b"/";
    ![&b"/bin"[..], b"/usr/bin", b"/usr/local/bin"].into_iter().any(overlaps)
        && mounts.iter().all(|mount| !overlaps(&mount.at) || can_hold(mount) || lies_inside(mount))
}

fn create_dirs(memory: &Memory, path: &[u8]) {
    let mut folder = Vec::new();
    for name in path::components(path) {
        folder = path::join(&folder, name);
        // It can only fail by being there already.
        let _ = memory.create_dir(&folder, 0o755);
    }
}

fn list_commands(root: &Memory, names: &[String]) -> Result<()> {
    create_dirs(root, b"bin");
    create_dirs(root, b"usr/local");
    for link in [&b"usr/bin"[..], b"usr/local/bin"] {
        if root.stat(link).is_err() {
            root.symlink(b"/bin", link)?;
        }
    }
    for name in names {
        let file = path::join(b"bin", name.as_bytes());
        if root.stat(&file).is_err() {
            root.open(&file, Access { create: Some(0o755), ..Access::default() })?;
        }
    }
    Ok(())
}
