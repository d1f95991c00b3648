//! The files of a target that matter to a scan.

use std::sync::Arc;

use heimdall_base::{CancelToken, text};

use super::kind::{Kind, is_source};
use super::store::{Files, MAX_FILE, Store, normalize};
use crate::error::{Error, ErrorKind, Result};
use crate::parallel;

const MAX_TEXT: usize = 512 << 20;

/// Folders that are left out wherever they are.
pub const NEVER_RUN: [&str; 2] = [".git", "__pycache__"];

pub struct File {
    /// Relative to the target.
    pub path: String,
    pub kind: Kind,
    pub size: u64,
    /// Or why it was not read.
    pub text: std::result::Result<String, String>,
}

pub struct Tree {
    store: Arc<dyn Store>,
    /// Sorted by path.
    pub files: Vec<File>,
    /// The folders that were not entered.
    pub left_out: Vec<String>,
}

impl Tree {
    /// A tree that holds none of the files in `store` yet.
    pub fn new(store: Arc<dyn Store>) -> Self {
        Self { store, files: Vec::new(), left_out: Vec::new() }
    }

    /// One file of `store`, as `otherwise` unless its name or its start tells its kind.
    pub fn single(store: Arc<dyn Store>, name: &[u8], otherwise: Option<Kind>) -> Self {
        Self { files: load(&*store, name, otherwise).into_iter().collect(), ..Self::new(store) }
    }

    /// All of `files`. `target` is what errors call them.
    pub fn in_memory(target: &str, files: Arc<Files>, cancel: &CancelToken) -> Result<Self> {
        let (mut tree, mut paths) = (Self::new(files.clone()), Vec::new());
        for path in files.keys() {
            let mut folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
            match folders.find(|folder| NEVER_RUN.contains(&folder.rsplit('/').next().unwrap_or(folder))) {
                Some(folder) => tree.left_out.push(folder.into()),
                None => paths.push(path.clone().into_bytes()),
            }
        }
        tree.load(target, &paths, cancel).map(|()| tree)
    }

    /// Adds those of `paths` that matter to a scan.
    pub fn load(&mut self, target: &str, paths: &[Vec<u8>], cancel: &CancelToken) -> Result<()> {
        let mut total = 0;
        for batch in paths.chunks(64) {
            Error::if_cancelled(target, cancel)?;
            let files = parallel::flat_map(batch, |path| load(&*self.store, path, None));
            total += files.iter().flat_map(|file| &file.text).map(String::len).sum::<usize>();
            if total > MAX_TEXT {
                let problem = format!("holds more than {} MiB of code; scan a part of it", MAX_TEXT >> 20);
                return Err(Error::new(ErrorKind::TooLarge, target, problem));
            }
            self.files.extend(files);
        }
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
        self.left_out.sort();
        self.left_out.dedup();
        Ok(())
    }

    /// Any file of the target, whether or not a scan would read it: its text, or why that cannot be had.
    pub fn read(&self, path: &str) -> Option<std::result::Result<String, String>> {
        let path = path.as_bytes();
        let size = self.store.size(path).filter(|_| self.store.holds(path))?;
        Some(read(&*self.store, path, size))
    }

    /// Forgets the folders at the top that `is_excluded` picks. A hook can still [`require`](Self::require) their files.
    pub fn leave_out(&mut self, is_excluded: impl Fn(&str) -> bool) {
        self.files.retain(|file| {
            let spare = file.path.split_once('/').map(|(top, _)| top).filter(|top| is_excluded(top));
            self.left_out.extend(spare.map(String::from));
            spare.is_none()
        });
        self.left_out.sort();
        self.left_out.dedup();
    }

    /// Notes code that belongs to the target and is not in it.
    pub fn lacks(&mut self, path: &str, reason: &str) {
        let index = self.files.partition_point(|file| file.path.as_str() < path);
        self.files.insert(index, File::unread(path.as_bytes(), reason.into()));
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
        if path.starts_with('/') || !self.store.holds(path.as_bytes()) {
            return None;
        }
        let path = normalize(path)?;
        let index = match self.files.binary_search_by(|file| file.path.cmp(&path)) {
            Ok(index) => index,
            Err(index) => {
                self.files.insert(index, load(&*self.store, path.as_bytes(), Some(kind))?);
                index
            }
        };
        Some(&self.files[index])
    }
}

impl File {
    /// Something that may be code, and could not be looked at.
    pub fn unread(path: &[u8], reason: String) -> Self {
        Self { path: String::from_utf8_lossy(path).into_owned(), kind: Kind::Source, size: 0, text: Err(reason) }
    }
}

fn load(store: &dyn Store, raw_path: &[u8], otherwise: Option<Kind>) -> Option<File> {
    let size = store.size(raw_path)?;
    let path = String::from_utf8_lossy(raw_path);
    let name = path.rsplit('/').next()?;
    let sniff = || Kind::of_start(&store.start(raw_path, 128)?);
    let kind = match Kind::of_name(&name.to_lowercase()).or_else(sniff).or(otherwise)? {
        Kind::Source if !is_source(name) => {
            Kind::Script(if name.to_lowercase().ends_with(".py") { "py" } else { "ts" })
        }
        kind => kind,
    };
    let text = kind.refusal().map_or_else(|| read(store, raw_path, size), Err);
    Some(File { path: path.into_owned(), kind, size, text })
}

fn read(store: &dyn Store, path: &[u8], size: u64) -> std::result::Result<String, String> {
    if size > MAX_FILE {
        return Err(format!("larger than the limit of {} MiB", MAX_FILE >> 20));
    }
    Ok(text::decode(&store.read(path)?).into_owned())
}
