//! A policy, as mounts of the virtual filesystem.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use heimdall_engine::WORKSPACE;
use heimdall_engine::vfs::{self, Error, ErrorKind, Intent, Mount, Quota};

use super::policy::{Access, Judge, Policy, real};
use crate::Failure;

/// The sandbox has its own of these, or must never show the host's.
const NEVER_THE_HOSTS: [&str; 5] = ["/bin", "/dev", "/proc", "/sys", WORKSPACE];
const OUTSIDE: &str =
    "this path is outside the sandbox; the user can open it with --add-readable-root or --add-writable-root";
const READ_ONLY: &str = "the sandbox's policy; --sandbox workspace-write and --add-writable-root allow writing";

impl Policy {
    /// The outermost folders of the host that guest code can reach, apart from the project.
    pub fn roots(&self) -> Vec<PathBuf> {
        let mut folders = BTreeSet::new();
        for (path, _) in self.grants().filter(|(path, _)| !path.starts_with(&self.project) || *path == Path::new("/")) {
            match path.parent() {
                Some(_) => _ = folders.insert(path.to_owned()),
                None => folders.extend(fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path())),
            }
        }
        let is_usable = |path: &PathBuf| {
            !NEVER_THE_HOSTS.iter().any(|own| path.starts_with(own))
                && path.symlink_metadata().is_ok_and(|it| it.is_dir())
        };
        folders.retain(is_usable);
        folders.iter().filter(|path| !path.ancestors().skip(1).any(|outer| folders.contains(outer))).cloned().collect()
    }

    /// Each mount with its place. `tmp` is the sandbox's own `/tmp`, unless the host's takes its place.
    pub fn mounts(&self, quota: Quota, unprotected: &[PathBuf], tmp: Mount) -> Result<Vec<(Vec<u8>, Mount)>, Failure> {
        let judge = Arc::new(self.judge()?);
        let writable = self.grants().filter(|(_, access)| *access == Access::Write).map(|(root, _)| root.to_owned());
        let allowed: Vec<_> = writable.chain(unprotected.iter().map(|path| real(&self.project.join(path)))).collect();
        let guarded = |folder: &Path| -> vfs::Result<Mount> {
            let (judge, root) = (judge.clone(), folder.to_owned());
            let guard = move |inside: &[u8], intent| check(&judge, &root.join(OsStr::from_bytes(inside)), intent);
            let mount = Mount::host(folder)?
                .quota(quota)
                .guard(guard)
                .protect_all_of_home()
                .unprotected_by("--add-writable-root");
            let mount = if self.bars_git { mount.protect_from_git() } else { mount };
            Ok(if self.protects { unprotect(mount, folder, allowed.iter().cloned()) } else { mount.unprotect_all() })
        };
        let project =
            guarded(&self.project).map_err(|error| format!("cannot use {}: {error}", self.project.display()))?;
        let roots = self.roots();
        let scaffolding = roots
            .iter()
            .chain([&self.project])
            .filter_map(|path| Some(path.strip_prefix("/tmp").ok()?.iter().next()?.into()));
        let mut mounts = vec![
            (b"/".to_vec(), Mount::memory().read_only().guard(outside)),
            (b"/tmp".to_vec(), tmp.guard(outside_but_for(scaffolding.collect()))),
            (WORKSPACE.into(), project.also_at_host_path()),
        ];
        for root in roots {
            match guarded(&root) {
                Ok(mount) => mounts.push((root.as_os_str().as_bytes().into(), mount)),
                Err(error) => tracing::warn!("{} is left out of the sandbox: {error}", root.display()),
            }
        }
        Ok(mounts)
    }
}

/// Lets guest code change those of the `allowed` paths that lie in `folder`, which `mount` shows.
pub fn unprotect(mount: Mount, folder: &Path, allowed: impl Iterator<Item = PathBuf>) -> Mount {
    allowed.fold(mount, |mount, path| match path.strip_prefix(folder) {
        Ok(inside) => mount.unprotect(inside.as_os_str().as_bytes()),
        Err(_) => mount,
    })
}

fn check(judge: &Judge, path: &Path, intent: Intent) -> vfs::Result<()> {
    let access = match intent {
        Intent::Find if !judge.may_see(path) => Access::Deny,
        Intent::Change => judge.access(path),
        Intent::Move if !judge.may_move(path) => Access::Read,
        _ => return Ok(()),
    };
    match access {
        Access::Deny => Err(explained(ErrorKind::PermissionDenied, "the sandbox's policy hides this path")),
        Access::Read => Err(explained(ErrorKind::ReadOnly, READ_ONLY)),
        Access::Write => Ok(()),
    }
}

fn outside(inside: &[u8], intent: Intent) -> vfs::Result<()> {
    let is_command = [&b"bin"[..], b"usr/bin", b"usr/local/bin"].iter().any(|bin| vfs::path::dirname(inside) == *bin);
    match intent {
        Intent::Miss if !is_command => Err(explained(ErrorKind::NotFound, OUTSIDE)),
        Intent::Change => Err(explained(ErrorKind::ReadOnly, OUTSIDE)),
        _ => Ok(()),
    }
}

/// The folders of `/tmp` that only lead to a mount look like the host's, so writing there must not seem to work.
fn outside_but_for(scaffolding: Vec<PathBuf>) -> impl Fn(&[u8], Intent) -> vfs::Result<()> {
    move |inside, intent| match scaffolding.iter().any(|top| Path::new(OsStr::from_bytes(inside)).starts_with(top)) {
        true => outside(inside, intent),
        false => Ok(()),
    }
}

fn explained(kind: ErrorKind, why: &str) -> Error {
    Error::new(kind, format!("{} ({why})", kind.message()))
}
