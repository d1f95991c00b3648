//! A folder or an archive as the analysis's [`Tree`].

use std::borrow::Cow;
use std::io::{BufRead, Read, Seek};
use std::sync::Arc;

use heimdall_analysis::files::{File, NEVER_RUN, Store, Tree};
use heimdall_base::CancelToken;
use heimdall_vfs::{FileKind, OpenOptions, Vfs, path};

use super::archive;
use crate::error::{Error, ErrorKind, Result, read_error};

const MAX_ENTRIES: usize = 200_000;

/// What tools leave in a working folder. In an archive these were shipped on purpose, so there they are read.
const GENERATED: [&str; 6] = ["node_modules", "coverage", ".next", ".turbo", ".venv", "venv"];

/// The working directory of a filesystem.
pub struct Folder(pub Vfs);

impl Store for Folder {
    fn holds(&self, path: &[u8]) -> bool {
        self.0.canonicalize(path).is_ok_and(|real| path::strip_prefix(&real, &self.0.cwd()).is_some())
    }

    fn size(&self, path: &[u8]) -> Option<u64> {
        self.0.metadata(path).ok().filter(|found| found.is_file()).map(|found| found.len)
    }

    fn start(&self, path: &[u8], count: usize) -> Option<Vec<u8>> {
        let mut start = Vec::new();
        self.0.open(path, OpenOptions::READ).ok()?.take(count as u64).read_to_end(&mut start).ok()?;
        Some(start)
    }

    fn read(&self, path: &[u8]) -> std::result::Result<Cow<'_, [u8]>, String> {
        self.0.read(path).map(Cow::Owned).map_err(|error| error.to_string())
    }
}

pub fn unpack(typed: &str, packed: impl BufRead + Seek, size: u64, cancel: &CancelToken) -> Result<Tree> {
    let (fs, skipped) = archive::open(typed, packed, size, cancel)?;
    let mut tree = walk(typed, fs, true, cancel)?;
    for member in skipped {
        tree.files.push(File::unread(&member.name, format!("not unpacked: {}", member.reason)));
    }
    tree.files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(tree)
}

pub(super) fn walk(typed: &str, fs: Vfs, is_packed: bool, cancel: &CancelToken) -> Result<Tree> {
    let root = Arc::new(Folder(fs));
    let (mut tree, mut paths, mut folders, mut count) = (Tree::new(root.clone()), Vec::new(), vec![Vec::new()], 0);
    while let Some(folder) = folders.pop() {
        Error::if_cancelled(typed, cancel)?;
        let entries = match root.0.read_dir([b"./", &folder[..]].concat()) {
            Ok(entries) => entries,
            Err(error) if folder.is_empty() => return Err(read_error(typed, error)),
            Err(error) => {
                tree.files.push(File::unread(&folder, error.to_string()));
                continue;
            }
        };
        count += entries.len();
        if count > MAX_ENTRIES {
            let problem = format!("holds more than {MAX_ENTRIES} files; scan a part of it");
            return Err(Error::new(ErrorKind::TooLarge, typed, problem));
        }
        for entry in entries {
            let path = [&folder[..], &entry.name].concat();
            let is_among = |names: &[&str]| names.iter().any(|name| name.as_bytes() == entry.name);
            match entry.kind {
                FileKind::Directory | FileKind::Symlink
                    if is_among(&NEVER_RUN) || !is_packed && is_among(&GENERATED) =>
                {
                    tree.left_out.push(String::from_utf8_lossy(&path).into_owned());
                }
                FileKind::Directory => folders.push([&path[..], b"/"].concat()),
                FileKind::Symlink if !root.holds(&path) => {
                    tree.files.push(File::unread(&path, "a link that leads out of the target".into()));
                }
                _ => paths.push(path),
            }
        }
    }
    tree.load(typed, &paths, cancel).map(|()| tree)
}
