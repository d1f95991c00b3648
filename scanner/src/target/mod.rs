//! From what the user typed to the files of a target, all read through the VFS.

pub mod archive;
pub mod config;
mod folder;
mod source;

use std::io::BufReader;
use std::sync::Arc;

use heimdall_analysis::TargetKind;
use heimdall_analysis::files::{Kind, MAX_FILE, Tree};
use heimdall_base::{CancelToken, text};
use heimdall_vfs::{Mount, OpenOptions, Vfs, path};

use self::folder::{Folder, walk};

pub use self::folder::unpack;
pub use self::source::{Remote, Source};
use crate::error::read_error;
use crate::error::{Error, ErrorKind, Result};

/// Where paths lead.
#[derive(Clone)]
pub enum Files {
    Host,
    Confined(Vfs),
}

impl Files {
    /// A view whose working directory is the folder that `typed` names, or holds the file that it names.
    pub fn locate(&self, typed: &str) -> Result<(Vfs, Option<Vec<u8>>)> {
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
        locate().map_err(|error| read_error(typed, error))
    }

    /// A policy, a baseline or a tools dump.
    pub fn read(&self, typed: &str) -> Result<String> {
        let (fs, Some(name)) = self.locate(typed)? else { return Err(Error::invalid(typed, "a folder, not a file")) };
        read(&fs, &name).map_err(|error| read_error(typed, error))
    }

    #[cfg(feature = "cli")]
    pub fn write(&self, typed: &str, text: &str) -> Result<()> {
        match self {
            Self::Host => std::fs::write(typed, text).map_err(|error| read_error(typed, error)),
            Self::Confined(fs) => fs.write(typed, text).map_err(|error| read_error(typed, error)),
        }
    }

    pub fn open(&self, typed: &str, cancel: &CancelToken) -> Result<(TargetKind, Tree)> {
        let (fs, name) = self.locate(typed)?;
        let Some(name) = name else { return Ok((TargetKind::Dir, walk(typed, fs, false, cancel)?)) };
        let lower = String::from_utf8_lossy(&name).to_lowercase();
        if Kind::of_name(&lower) == Some(Kind::Archive) {
            let kind = match lower.rsplit('.').next() {
                Some("tgz") => TargetKind::Npm,
                Some("whl") => TargetKind::Pypi,
                _ => TargetKind::Archive,
            };
            let opened = fs.metadata(&name).and_then(|found| Ok((fs.open(&name, OpenOptions::READ)?, found.len)));
            let (file, size) = opened.map_err(|error| read_error(typed, error))?;
            return Ok((kind, unpack(typed, BufReader::with_capacity(64 << 10, file), size, cancel)?));
        }
        if lower.ends_with(".json") {
            return Ok((TargetKind::Tools, Tree::new(Arc::new(Folder(fs)))));
        }
        let tree = Tree::single(Arc::new(Folder(fs)), &name, None);
        if tree.files.is_empty() {
            let problem =
                "not source code, a SKILL.md, an archive (.tgz, .tar.gz, .whl, .zip), a tools dump or a config";
            return Err(Error::new(ErrorKind::NothingToScan, typed, problem));
        }
        Ok((TargetKind::File, tree))
    }

    /// A file that an interpreter runs as `kind`, whatever it is called, with the folder that it belongs to.
    pub fn open_program(
        &self,
        file: &str,
        folder: Option<&str>,
        kind: Kind,
        cancel: &CancelToken,
    ) -> Result<(TargetKind, Tree)> {
        let Some(folder) = folder else {
            let (fs, name) = self.locate(file)?;
            return Ok((TargetKind::File, Tree::single(Arc::new(Folder(fs)), &name.unwrap_or_default(), Some(kind))));
        };
        let mut tree = walk(folder, self.locate(folder)?.0, false, cancel)?;
        tree.require(file.strip_prefix(folder).unwrap_or(file).trim_start_matches('/'), kind);
        Ok((TargetKind::Dir, tree))
    }

    /// The absolute path without links, if there is anything at `path`.
    pub fn real(&self, path: &str) -> Option<String> {
        match self {
            Self::Host => std::fs::canonicalize(path).ok()?.into_os_string().into_string().ok(),
            Self::Confined(fs) => String::from_utf8(fs.canonicalize(path).ok()?).ok(),
        }
    }

    pub fn exists(&self, path: &str) -> bool {
        self.real(path).is_some()
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.exists(path) && matches!(self.locate(path), Ok((_, None)))
    }

    /// The names in a folder, sorted; none if it cannot be read.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let Ok((fs, None)) = self.locate(folder) else { return Vec::new() };
        let entries = fs.read_dir(".").into_iter().flatten();
        let mut names: Vec<_> = entries.filter_map(|entry| String::from_utf8(entry.name).ok()).collect();
        names.sort();
        names
    }
}

pub fn read(fs: &Vfs, path: &[u8]) -> heimdall_vfs::Result<String> {
    if fs.metadata(path)?.len > MAX_FILE {
        let message = format!("larger than the limit of {} MiB", MAX_FILE >> 20);
        return Err(heimdall_vfs::Error::new(heimdall_vfs::ErrorKind::FileTooLarge, message));
    }
    Ok(text::decode(&fs.read(path)?).into_owned())
}
