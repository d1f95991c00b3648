//! The paths that the file tools take.
//!
//! The VFS is what confines them, and they reach all that bash does. This explains a path that was meant to lead out
//! of the sandbox, with the reasons that clients look for.

use heimdall_engine::WORKSPACE;
use heimdall_engine::vfs::{FileKind, Vfs, path};

use super::Server;

const TMP: &[u8] = b"/tmp";

impl Server {
    /// The absolute path, without dots.
    pub fn resolve(&self, given: &str) -> Result<Vec<u8>, String> {
        if given.contains('\0') {
            return Err("Invalid path: it contains a NUL byte".into());
        }
        // The workspace is the home folder, and nobody means a folder named `~`.
        let relative = given
            .strip_prefix('~')
            .filter(|rest| rest.is_empty() || rest.starts_with('/'))
            .map(|rest| format!(".{rest}"));
        let fs = self.session.fs();
        let folded = path::normalize(&path::join(&fs.cwd(), relative.as_deref().unwrap_or(given).as_bytes()));
        if is_outside(fs, &folded) {
            let hint = match self.policy {
                Some(_) => "; the user can open it with --add-readable-root or --add-writable-root",
                None => "",
            };
            return Err(format!(
                "Invalid path: Path traversal detected: {} is outside {WORKSPACE} and the sandbox's own /tmp{hint}",
                shown(given)
            ));
        }
        let real = fs.canonicalize_missing(&folded).map_err(|error| failure(given, error))?;
        if real != folded && (is_outside(fs, &real) || links_to_hosts_tmp(fs, &folded, &real)) {
            let given = shown(given);
            return Err(format!("Invalid path: security violation: a symlink in {given} leads outside {WORKSPACE}"));
        }
        Ok(folded)
    }

    /// As `resolve`, for a tool that takes a file's content. That of a pipe or a device may never come, or never end.
    pub fn resolve_file(&self, given: &str) -> Result<Vec<u8>, String> {
        let path = self.resolve(given)?;
        match self.session.fs().metadata(&path).map(|file| file.kind) {
            Ok(FileKind::Device | FileKind::Fifo | FileKind::Socket) if path != b"/dev/null" => {
                Err(failure(given, "it is a pipe, a socket or a device, and not a regular file; use bash"))
            }
            _ => Ok(path),
        }
    }
}

/// Whether the sandbox has nothing at this path, and it is not in a folder of the sandbox's either.
fn is_outside(fs: &Vfs, path: &[u8]) -> bool {
    // The folders of `/tmp` that only lead to a mount look like the host's, whose other files are not there.
    let leads_to_mount = || {
        let Some(top) = path::components(path).nth(1) else { return false };
        let top = path::join(TMP, top);
        fs.mount_points().any(|at| path::strip_prefix(at, &top).is_some())
    };
    let mount = mount_of(fs, path);
    (mount == b"/" || mount == TMP && leads_to_mount()) && fs.symlink_metadata(path).is_err()
}

/// Whether a link points to something in `/tmp` that the sandbox does not have, as one made on the host does.
fn links_to_hosts_tmp(fs: &Vfs, path: &[u8], real: &[u8]) -> bool {
    if mount_of(fs, real) != TMP || mount_of(fs, path) == TMP {
        return false;
    }
    let mut existing = path;
    while existing != b"/" && fs.symlink_metadata(existing).is_err() {
        existing = path::dirname(existing);
    }
    fs.metadata(existing).is_err()
}

fn mount_of<'a>(fs: &'a Vfs, path: &[u8]) -> &'a [u8] {
    fs.mount_points().filter(|at| path::strip_prefix(path, at).is_some()).max_by_key(|at| at.len()).unwrap_or(b"/")
}

pub fn failure(given: &str, error: impl std::fmt::Display) -> String {
    format!("{}: {error}", shown(given))
}

/// A path for a message, which a mistaken argument must not flood.
pub fn shown(given: &str) -> String {
    match given.floor_char_boundary(200) {
        end if end < given.len() => format!("{:?}…", &given[..end]),
        _ => format!("{given:?}"),
    }
}
