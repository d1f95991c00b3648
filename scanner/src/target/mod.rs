//! From what the user typed to the files of a target, all read through the VFS.

mod archive;
mod kind;
pub mod manifest;
mod tree;

use heimdall_shell::CancelToken;
use heimdall_vfs::{Mount, Vfs, path};

pub use self::kind::Kind;
pub use self::tree::{File, Tree};
use crate::error::{Error, ErrorKind, Result};
use crate::report::TargetKind;
use crate::text;

/// The largest file that is read.
const MAX_FILE: u64 = 32 << 20;

/// Where paths lead.
#[derive(Clone)]
pub enum Files {
    Host,
    Confined(Vfs),
}

impl Files {
    /// A view whose working directory is the folder that `typed` names, or holds the file that it names.
    fn locate(&self, typed: &str) -> Result<(Vfs, Option<Vec<u8>>)> {
        let locate = || -> heimdall_vfs::Result<_> {
            let (fs, path) = match self {
                Self::Confined(fs) => (fs.clone(), typed.as_bytes().to_vec()),
                Self::Host => {
                    // Only this much of the host is mounted, so no link in a target can lead out of it.
                    let real = std::fs::canonicalize(typed)?;
                    let (folder, name) = match (real.parent(), real.file_name()) {
                        (Some(folder), Some(name)) if !real.is_dir() => (folder, name.as_encoded_bytes()),
                        _ => (real.as_path(), &b"."[..]),
                    };
                    let fs = Vfs::builder().mount("/target", Mount::host(folder)?.read_only()).build()?;
                    (fs.enter("/target")?, name.to_vec())
                }
            };
            match fs.metadata(&path)? {
                found if found.is_dir() => Ok((fs.enter(&path)?, None)),
                found if found.is_file() => Ok((fs.enter(path::dirname(&path))?, Some(path::basename(&path).to_vec()))),
                _ => Err(heimdall_vfs::Error::new(heimdall_vfs::ErrorKind::InvalidInput, "not a file or a folder")),
            }
        };
        locate().map_err(|error| Error::reading(typed, error))
    }

    /// A policy, a baseline or a tools dump.
    pub fn read(&self, typed: &str) -> Result<String> {
        let (fs, Some(name)) = self.locate(typed)? else { return Err(Error::invalid(typed, "a folder, not a file")) };
        read(&fs, &name).map_err(|error| Error::reading(typed, error))
    }

    pub fn open(&self, typed: &str, cancel: &CancelToken) -> Result<(TargetKind, Tree)> {
        let (fs, name) = self.locate(typed)?;
        let Some(name) = name else { return Ok((TargetKind::Dir, Tree::walk(typed, fs, false, cancel)?)) };
        let lower = String::from_utf8_lossy(&name).to_lowercase();
        if Kind::of_name(&lower) == Some(Kind::Archive) {
            let kind = match lower.rsplit('.').next() {
                Some("tgz") => TargetKind::Npm,
                Some("whl") => TargetKind::Pypi,
                _ => TargetKind::Archive,
            };
            return Ok((kind, Tree::unpack(typed, &fs, &name, cancel)?));
        }
        if lower.ends_with(".json") {
            return Ok((TargetKind::Tools, Tree::empty(fs)));
        }
        let tree = Tree::single(fs, &name);
        if tree.files.is_empty() {
            let problem = "not source code, a SKILL.md, an archive (.tgz, .tar.gz, .whl, .zip) or a tools dump (.json)";
            return Err(Error::new(ErrorKind::NothingToScan, typed, problem));
        }
        Ok((TargetKind::File, tree))
    }
}

fn read(fs: &Vfs, path: &[u8]) -> heimdall_vfs::Result<String> {
    if fs.metadata(path)?.len > MAX_FILE {
        let message = format!("larger than the limit of {} MiB", MAX_FILE >> 20);
        return Err(heimdall_vfs::Error::new(heimdall_vfs::ErrorKind::FileTooLarge, message));
    }
    fs.read(path).map(text::decode)
}
