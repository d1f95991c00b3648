//! From a guest's path to a place in a mount. Symlinks are followed here, in the guest's tree, and
//! nowhere else: a link to `/etc/passwd` names a file that the guest does not have.

use std::sync::Arc;

use crate::builder::Mounted;
use crate::protect::Protection;
use crate::staging::is_staging_name;
use crate::volume::Volume;
use crate::{Error, ErrorKind, Intent, Metadata, Result, Vfs, path};

const MAX_PATH: usize = 4095;
pub(crate) const MAX_NAME: usize = 255;
const MAX_LINKS: usize = 40;

/// Whether a symlink in the last place is followed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Follow {
    Yes,
    /// Unless the path ends in a slash.
    No,
    /// Never: the call acts on the name itself.
    Never,
}

pub(crate) struct Place<'a> {
    /// Absolute, and without links or dots.
    pub path: Vec<u8>,
    pub mount: &'a Mounted,
    /// What is there, if anything.
    pub found: Option<Metadata>,
    /// The path ended in a slash.
    pub must_be_dir: bool,
    is_for_git: bool,
}

impl Place<'_> {
    pub fn volume(&self) -> &Arc<Volume> {
        &self.mount.volume
    }

    pub fn relative(&self) -> &[u8] {
        path::strip_prefix(&self.path, &self.mount.at).unwrap_or_default()
    }

    pub fn existing(&self) -> Result<&Metadata> {
        self.found.as_ref().ok_or(ErrorKind::NotFound.into())
    }

    pub fn ask_guard(&self, intent: Intent) -> Result<()> {
        self.mount.guard.as_ref().map_or(Ok(()), |guard| guard(self.relative(), intent))
    }

    pub fn check_writable(&self) -> Result<()> {
        self.check_allowed(Protection::check_change)
    }

    pub fn check_removable(&self) -> Result<()> {
        self.check_allowed(Protection::check_removal)
    }

    fn check_allowed(&self, check_name: impl FnOnce(&Protection, &[u8], bool) -> Result<()>) -> Result<()> {
        self.ask_guard(Intent::Change)?;
        if let Some(protection) = &self.mount.protection {
            check_name(protection, self.relative(), self.is_for_git)?;
        }
        match (self.mount.read_only, &self.mount.at[..]) {
            (false, _) => Ok(()),
            (true, b"/") => Err(Error::new(ErrorKind::ReadOnly, "Read-only file system (write in /workspace or /tmp)")),
            (true, _) => Err(ErrorKind::ReadOnly.into()),
        }
    }

    pub fn check_creatable(&self) -> Result<()> {
        if self.found.is_some() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        if self.mount.read_only {
            // A missing folder is the likelier mistake, and what POSIX reports.
            self.volume().stat(path::split(self.relative()).0)?;
        }
        self.check_writable()
    }
}

impl Vfs {
    pub(crate) fn resolve(&self, path: &[u8], follow: Follow) -> Result<Place<'_>> {
        check_spelling(path)?;
        let absolute = self.absolute(path);
        let ends_in_dot = path::split(path).1 == b".";
        let must_be_dir = path.ends_with(b"/") || ends_in_dot;
        let follow = follow == Follow::Yes || ends_in_dot || (follow == Follow::No && must_be_dir);

        let mut place = match self.look_directly(&absolute, follow) {
            Some(place) => place,
            None => self.walk(&absolute, follow, Missing::OnlyTheLast)?,
        };
        place.must_be_dir |= must_be_dir;
        match &place.found {
            Some(found) if place.must_be_dir && !found.is_dir() => Err(ErrorKind::NotADirectory.into()),
            None if ends_in_dot => Err(ErrorKind::NotFound.into()),
            _ => Ok(place),
        }
    }

    /// The absolute path without links or dots, as `realpath -e` gives it.
    pub fn canonicalize(&self, path: impl AsRef<[u8]>) -> Result<Vec<u8>> {
        let place = self.resolve(path.as_ref(), Follow::Yes)?;
        place.existing()?;
        Ok(place.path)
    }

    /// As [`canonicalize`](Self::canonicalize), but any part may be missing, as with `realpath -m`.
    pub fn canonicalize_missing(&self, path: impl AsRef<[u8]>) -> Result<Vec<u8>> {
        check_spelling(path.as_ref())?;
        Ok(self.walk(&self.absolute(path.as_ref()), true, Missing::Any)?.path)
    }

    /// One call to the backend settles most paths: those without `..` or a link.
    fn look_directly(&self, absolute: &[u8], follow: bool) -> Option<Place<'_>> {
        if path::components(absolute).any(|name| name == b"..") {
            return None;
        }
        let place = self.look(path::normalize(absolute)).ok()?;
        (!(follow && place.found.as_ref().is_some_and(Metadata::is_symlink))).then_some(place)
    }

    /// Where a path leads that passes through a [stand-in for `.venv`](crate::Builder::environments).
    fn diverted(&self, place: &Place) -> Option<Vec<u8>> {
        const NAME: &[u8] = b".venv";
        let (environments, inside) =
            (self.tree.environments.filter(|_| place.mount.protection.is_some())?, place.relative());
        let names = inside.split(|&byte| byte == b'/').take_while(|name| *name != NAME);
        let start = names.map(|name| name.len() + 1).sum::<usize>();
        let (own, rest) = inside.split_at_checked(start + NAME.len())?;
        let project = place.volume().stat(path::split(own).0).ok().filter(|_| place.volume().stat(own).is_err())?;
        let stand_in = self.place(format!("{environments}/{}", project.inode).into());
        stand_in.volume().stat(stand_in.relative()).ok().map(|_| [&stand_in.path, rest].concat())
    }

    fn look(&self, path: Vec<u8>) -> Result<Place<'_>> {
        let mut place = self.place(path);
        if let Some(path) = self.diverted(&place) {
            place = self.place(path);
        }
        if place.path.len() > MAX_PATH || path::components(&place.path).any(|name| name.len() > MAX_NAME) {
            return Err(ErrorKind::NameTooLong.into());
        }
        if path::components(&place.path).any(is_staging_name) {
            return Err(Error::new(
                ErrorKind::PermissionDenied,
                "this name is reserved for files that are being replaced",
            ));
        }
        place.ask_guard(Intent::Find)?;
        match place.volume().stat(place.relative()) {
            Ok(found) => place.found = Some(found),
            Err(error) if error.kind() == ErrorKind::NotFound => place.ask_guard(Intent::Miss)?,
            Err(error) => return Err(error),
        }
        Ok(place)
    }

    pub(crate) fn place(&self, mut path: Vec<u8>) -> Place<'_> {
        if path.is_empty() {
            path.push(b'/');
        }
        let mount = self.tree.mounts.iter().find(|mount| path::strip_prefix(&path, &mount.at).is_some());
        Place {
            mount: mount.expect("the root is mounted"),
            path,
            found: None,
            must_be_dir: false,
            is_for_git: self.is_for_git,
        }
    }

    fn walk(&self, absolute: &[u8], follow_last: bool, missing: Missing) -> Result<Place<'_>> {
        let mut ahead: Vec<Vec<u8>> = path::components(absolute).rev().map(<[u8]>::to_vec).collect();
        let (mut reached, mut links, mut must_be_dir) = (Vec::new(), 0, false);
        while let Some(name) = ahead.pop() {
            if name == b".." {
                path::pop(&mut reached);
                continue;
            }
            path::push(&mut reached, &name);
            let place = match self.look(reached.clone()) {
                Err(error)
                    if missing == Missing::Any
                        && matches!(error.kind(), ErrorKind::NotADirectory | ErrorKind::NotFound) =>
                {
                    continue;
                }
                looked => looked?,
            };
            match &place.found {
                Some(found) if found.is_symlink() && (follow_last || !ahead.is_empty()) => {
                    links += 1;
                    if links > MAX_LINKS {
                        return Err(ErrorKind::SymlinkLoop.into());
                    }
                    let target = link_target(&place)?;
                    must_be_dir |= ahead.is_empty() && target.ends_with(b"/");
                    if target.starts_with(b"/") {
                        reached.clear();
                    }
                    path::pop(&mut reached);
                    ahead.extend(path::components(&target).rev().map(<[u8]>::to_vec));
                }
                _ if ahead.is_empty() => return Ok(Place { must_be_dir, ..place }),
                _ if missing == Missing::Any => {}
                None => return Err(ErrorKind::NotFound.into()),
                Some(found) if !found.is_dir() => return Err(ErrorKind::NotADirectory.into()),
                Some(_) => {}
            }
        }
        match missing {
            Missing::OnlyTheLast => self.look(reached),
            Missing::Any => Ok(self.place(reached)),
        }
    }
}

/// Which names along a path may be absent.
#[derive(Clone, Copy, PartialEq)]
enum Missing {
    OnlyTheLast,
    Any,
}

/// Where a link points in the guest's tree. One made on the host may name its mount by the host's path.
fn link_target(link: &Place) -> Result<Vec<u8>> {
    let backend = &link.volume().backend;
    let target = backend.read_link(link.relative())?;
    Ok(match backend.relative_target(&target) {
        Some(inside) => [&link.mount.at, &b"/"[..], inside].concat(),
        None => target,
    })
}

pub(crate) fn check_spelling(path: &[u8]) -> Result<()> {
    if path.is_empty() {
        Err(ErrorKind::NotFound.into())
    } else if path.len() > MAX_PATH {
        Err(ErrorKind::NameTooLong.into())
    } else if path.contains(&0) {
        Err(Error::new(ErrorKind::InvalidInput, "a path cannot hold a NUL byte"))
    } else {
        Ok(())
    }
}
