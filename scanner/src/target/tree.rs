//! The files of a target that matter to a scan.

use std::io::{BufRead, Read, Seek};

use heimdall_base::CancelToken;
use heimdall_vfs::{FileKind, Mount, OpenOptions, Vfs, path};
use rayon::prelude::*;

use super::{Kind, archive};
use crate::error::{Error, ErrorKind, Result};

const MAX_ENTRIES: usize = 200_000;
const MAX_TEXT: usize = 512 << 20;

const NEVER_RUN: [&str; 2] = [".git", "__pycache__"];
/// What tools leave in a working folder. In an archive these were shipped on purpose, so there they are read.
const GENERATED: [&str; 6] = ["node_modules", "coverage", ".next", ".turbo", ".venv", "venv"];

pub struct File {
    /// Relative to the target.
    pub path: String,
    pub kind: Kind,
    pub size: u64,
    /// Or why it was not read.
    pub text: std::result::Result<String, String>,
}

pub struct Tree {
    fs: Vfs,
    /// Sorted by path.
    pub files: Vec<File>,
    /// The folders that were not entered.
    pub left_out: Vec<String>,
}

impl Tree {
    pub(super) fn empty(fs: Vfs) -> Self {
        Self { fs, files: Vec::new(), left_out: Vec::new() }
    }

    pub(super) fn single(fs: Vfs, name: &[u8], otherwise: Option<Kind>) -> Self {
        Self { files: load(&fs, name, otherwise).into_iter().collect(), ..Self::empty(fs) }
    }

    /// One file of code that is on no disk.
    pub fn of_text(name: &str, text: &str) -> Result<Self> {
        let write = || -> heimdall_vfs::Result<_> {
            let fs = Vfs::builder().mount("/target", Mount::memory()).build()?.enter("/target")?;
            fs.write(name, text).map(|()| Self::single(fs, name.as_bytes(), None))
        };
        write().map_err(|error| Error::reading(name, error))
    }

    pub fn unpack(typed: &str, packed: impl BufRead + Seek, size: u64, cancel: &CancelToken) -> Result<Self> {
        let (fs, skipped) = archive::open(typed, packed, size, cancel)?;
        let mut tree = Self::walk(typed, fs, true, cancel)?;
        tree.files
            .extend(skipped.iter().map(|member| unread(&member.name, format!("not unpacked: {}", member.reason))));
        tree.files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(tree)
    }

    pub(super) fn walk(typed: &str, fs: Vfs, is_packed: bool, cancel: &CancelToken) -> Result<Self> {
        let too_large = |what: String| Error::new(ErrorKind::TooLarge, typed, format!("{what}; scan a part of it"));
        let (mut tree, mut paths, mut folders, mut count) = (Self::empty(fs), Vec::new(), vec![Vec::new()], 0);
        while let Some(folder) = folders.pop() {
            cancel.check().map_err(|error| Error::reading(typed, error))?;
            let entries = match tree.fs.read_dir([b"./", &folder[..]].concat()) {
                Ok(entries) => entries,
                Err(error) if folder.is_empty() => return Err(Error::reading(typed, error)),
                Err(error) => {
                    tree.files.push(unread(&folder, error.to_string()));
                    continue;
                }
            };
            count += entries.len();
            if count > MAX_ENTRIES {
                return Err(too_large(format!("holds more than {MAX_ENTRIES} files")));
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
                    FileKind::Symlink if !tree.holds(&path) => {
                        tree.files.push(unread(&path, "a link that leads out of the target".into()));
                    }
                    _ => paths.push(path),
                }
            }
        }
        let mut total = 0;
        for batch in paths.chunks(64) {
            cancel.check().map_err(|error| Error::reading(typed, error))?;
            let files: Vec<_> = batch.par_iter().filter_map(|path| load(&tree.fs, path, None)).collect();
            total += files.iter().flat_map(|file| &file.text).map(String::len).sum::<usize>();
            if total > MAX_TEXT {
                return Err(too_large(format!("holds more than {} MiB of code", MAX_TEXT >> 20)));
            }
            tree.files.extend(files);
        }
        tree.files.sort_by(|a, b| a.path.cmp(&b.path));
        tree.left_out.sort();
        Ok(tree)
    }

    /// Whether `path` exists and, with its links followed, lies in the target.
    fn holds(&self, path: &[u8]) -> bool {
        self.fs.canonicalize(path).is_ok_and(|real| path::strip_prefix(&real, &self.fs.cwd()).is_some())
    }

    /// Any file of the target, whether or not a scan would read it.
    pub fn read(&self, path: &str) -> Option<String> {
        self.holds(path.as_bytes()).then(|| super::read(&self.fs, path.as_bytes()).ok())?
    }

    /// Forgets the folders at the top that `is_spare` picks. A hook can still [`require`](Self::require) their files.
    pub fn leave_out(&mut self, is_spare: impl Fn(&str) -> bool) {
        self.files.retain(|file| {
            let spare = file.path.split_once('/').map(|(top, _)| top).filter(|top| is_spare(top));
            self.left_out.extend(spare.map(String::from));
            spare.is_none()
        });
        self.left_out.sort();
        self.left_out.dedup();
    }

    /// Notes code that belongs to the target and is not in it.
    pub fn lacks(&mut self, path: &str, reason: &str) {
        let index = self.files.partition_point(|file| file.path.as_str() < path);
        self.files.insert(index, unread(path.as_bytes(), reason.into()));
    }

    pub fn get(&self, path: &str) -> Option<&File> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|index| &self.files[index])
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.get(path)?.text.as_deref().ok()
    }

    /// Every file that was read, with its text.
    pub fn texts(&self) -> impl Iterator<Item = (&File, &str)> {
        self.files.iter().filter_map(|file| Some((file, file.text.as_deref().ok()?)))
    }

    /// The file that a manifest or a hook says is run, as `kind` unless it is known to be code of another. It is read
    /// even if its name or its folder kept it out.
    pub fn require(&mut self, path: &str, kind: Kind) -> Option<&File> {
        if path.starts_with('/') || !self.holds(path.as_bytes()) {
            return None;
        }
        let path = String::from_utf8_lossy(&path::normalize(format!("/{path}").as_bytes())[1..]).into_owned();
        let index = match self.files.binary_search_by(|file| file.path.cmp(&path)) {
            Ok(index) => index,
            Err(index) => {
                self.files.insert(index, load(&self.fs, path.as_bytes(), Some(kind))?);
                index
            }
        };
        Some(&self.files[index])
    }
}

/// Something that may be code, and could not be looked at.
fn unread(path: &[u8], reason: String) -> File {
    File { path: String::from_utf8_lossy(path).into_owned(), kind: Kind::Source, size: 0, text: Err(reason) }
}

fn load(fs: &Vfs, path: &[u8], otherwise: Option<Kind>) -> Option<File> {
    let size = fs.metadata(path).ok().filter(|found| found.is_file())?.len;
    let name = String::from_utf8_lossy(path::basename(path));
    let sniff = || {
        let mut start = Vec::new();
        fs.open(path, OpenOptions::READ).ok()?.take(128).read_to_end(&mut start).ok()?;
        Kind::of_start(&start)
    };
    let kind = match Kind::of_name(&name.to_lowercase()).or_else(sniff).or(otherwise)? {
        Kind::Source if !crate::code::is_source(&name) => {
            Kind::Script(if name.to_lowercase().ends_with(".py") { "py" } else { "ts" })
        }
        kind => kind,
    };
    let text = kind.refusal().map_or_else(|| super::read(fs, path).map_err(|error| error.to_string()), Err);
    Some(File { path: String::from_utf8_lossy(path).into_owned(), kind, size, text })
}
