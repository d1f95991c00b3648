//! Which paths the file tools accept.
//!
//! The VFS is what confines them. This keeps them to the workspace, and gives the reasons that clients look for.

use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use heimdall_engine::WORKSPACE;
use heimdall_engine::vfs::path;

use super::{Server, spill};
use crate::config::{Config, Workspace};
use crate::sandbox::Policy;

/// Where the built-in matplotlib saves what it shows.
const FIGURES: &str = "/tmp/heimdall-figures";

#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Purpose {
    /// The files of long output and of figures may be read too.
    Read,
    Change,
}

impl Server {
    /// The absolute path, without dots.
    pub fn resolve(&self, given: &str, purpose: Purpose) -> Result<Vec<u8>, String> {
        if given.contains('\0') {
            return Err("Invalid path: it contains a NUL byte".into());
        }
        // The workspace is the home folder, and nobody means a folder named `~`.
        let relative = given
            .strip_prefix('~')
            .filter(|rest| rest.is_empty() || rest.starts_with('/'))
            .map(|rest| format!(".{rest}"));
        let folded =
            path::normalize(&path::join(&self.session.fs().cwd(), relative.as_deref().unwrap_or(given).as_bytes()));
        if !self.is_allowed(&folded, purpose) {
            let hint = match self.policy {
                _ if path::dirname(&folded) == b"/tmp" => "; bash and Python can use /tmp",
                Some(_) => "; the user can open it with --add-readable-root or --add-writable-root",
                None => "",
            };
            return Err(format!(
                "Invalid path: Path traversal detected: {} is outside {WORKSPACE}{hint}",
                shown(given)
            ));
        }
        match self.session.fs().canonicalize_missing(&folded) {
            Ok(real) if self.is_allowed(&real, purpose) => Ok(folded),
            Ok(_) => Err(format!(
                "Invalid path: security violation: a symlink in {} leads outside {WORKSPACE}",
                shown(given)
            )),
            Err(error) => Err(failure(given, error)),
        }
    }

    fn is_allowed(&self, path: &[u8], purpose: Purpose) -> bool {
        let is_in = |folder: &[u8]| path::strip_prefix(path, folder).is_some();
        let is_mounted = |folder: &&[u8]| *folder != b"/" && self.session.fs().mount_points().any(|at| at == *folder);
        is_in(WORKSPACE.as_bytes())
            || self.host_folders.iter().map(|folder| folder.as_os_str().as_bytes()).filter(is_mounted).any(is_in)
            || (purpose == Purpose::Read && [spill::FOLDER, FIGURES].map(str::as_bytes).into_iter().any(is_in))
    }
}

/// The folders that guest code sees at their own paths.
pub fn host_folders(config: &Config, policy: Option<&Policy>) -> Vec<PathBuf> {
    match (policy, &config.workspace) {
        (Some(policy), _) => policy.roots().into_iter().chain([policy.project.clone()]).collect(),
        (None, Workspace::Named(folder)) => vec![folder.clone()],
        (None, Workspace::Memory | Workspace::Own(_)) => Vec::new(),
    }
}

pub fn failure(given: &str, error: impl std::fmt::Display) -> String {
    format!("{}: {error}", shown(given))
}

/// A path for a message, which a mistaken argument must not flood.
fn shown(given: &str) -> String {
    match given.floor_char_boundary(200) {
        end if end < given.len() => format!("{:?}…", &given[..end]),
        _ => format!("{given:?}"),
    }
}
