//! A walk over a tree, in the order of names and without recursion.

use std::cell::OnceCell;

use heimdall_command::{Context, Outcome, Stream};
use heimdall_vfs::{Cursor, DirEntry, Error, ErrorKind, FileKind, Metadata, OpenOptions, Vfs, path};

/// Which symlinks a walk follows: the `-P`, `-H` and `-L` of many utilities.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Follow {
    Never,
    Operands,
    Always,
}

impl Follow {
    pub fn at_depth(self, depth: usize) -> bool {
        self == Self::Always || (self == Self::Operands && depth == 0)
    }
}

/// What a link leads to if `follow` is set and it leads anywhere, or else the file itself.
pub(crate) fn look(fs: &Vfs, path: &[u8], follow: bool) -> heimdall_vfs::Result<Metadata> {
    match follow.then(|| fs.metadata(path)) {
        Some(Err(error)) if error.kind() == ErrorKind::NotFound => fs.symlink_metadata(path),
        Some(found) => found,
        None => fs.symlink_metadata(path),
    }
}

/// A file that a walk has found. A small one is read at once, through its folder.
pub(crate) fn open_walked(
    fs: &Vfs,
    cursor: &mut Cursor,
    path: &[u8],
    found: &Metadata,
) -> heimdall_vfs::Result<Stream> {
    const SMALL: u64 = 64 << 10;
    let mut content = Vec::new();
    if found.len <= SMALL && cursor.read(path, Some(found), &mut content).is_ok() {
        return Ok(Stream::from_bytes(content));
    }
    fs.open(path, OpenOptions::READ).map(Stream::from)
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub path: Vec<u8>,
    /// 0 for the root.
    pub depth: usize,
    pub kind: FileKind,
    metadata: OnceCell<Metadata>,
}

impl Entry {
    pub fn name(&self) -> &[u8] {
        path::basename(&self.path)
    }

    pub fn is_dir(&self) -> bool {
        self.kind == FileKind::Directory
    }

    /// Looked up at the first call, since many walks need only names.
    pub fn metadata(&self, fs: &Vfs) -> heimdall_vfs::Result<&Metadata> {
        if let Some(metadata) = self.metadata.get() {
            return Ok(metadata);
        }
        fs.symlink_metadata(&self.path).map(|found| self.metadata.get_or_init(|| found))
    }
}

pub(crate) enum Step {
    /// Any file. A folder comes before what it holds.
    Visit(Entry),
    /// A folder again, after what it holds.
    Leave(Entry),
    /// A name that could not be looked up.
    Missing(Vec<u8>, Error),
    /// A folder that could not be listed. It is left next.
    Unreadable(Vec<u8>, Error),
    /// A link to a folder that the walk is already inside.
    Loop { link: Vec<u8>, ancestor: Vec<u8> },
}

pub(crate) struct Walk<'a> {
    context: &'a Context<'a>,
    fs: &'a Vfs,
    follow: Follow,
    root: Option<Vec<u8>>,
    /// The folders that the walk is in. The last one is listed only when the next step is asked for.
    open: Vec<(Entry, Option<std::vec::IntoIter<DirEntry>>)>,
    /// Present if every entry's metadata will be needed.
    cursor: Option<Cursor<'a>>,
}

impl<'a> Walk<'a> {
    pub fn new(context: &'a Context<'a>, root: &[u8], follow: Follow) -> Self {
        Self::within(context, context.fs(), root, follow)
    }

    /// From another working directory than the command's.
    pub fn within(context: &'a Context<'a>, fs: &'a Vfs, root: &[u8], follow: Follow) -> Self {
        Self { context, fs, follow, root: Some(root.to_vec()), open: Vec::new(), cursor: None }
    }

    /// Looks each entry up as it is visited, which costs less than [`Entry::metadata`] does later.
    pub fn with_metadata(self) -> Self {
        Self { cursor: Some(self.fs.cursor()), ..self }
    }

    /// Does not enter the folder that was just visited. It is not left, either.
    pub fn skip(&mut self) {
        self.open.pop_if(|(_, children)| children.is_none());
    }

    pub fn step(&mut self) -> Outcome<Option<Step>> {
        self.context.cancel().check()?;
        if let Some(root) = self.root.take() {
            return Ok(Some(self.visit(root, None)));
        }
        let Some((folder, children)) = self.open.last_mut() else { return Ok(None) };
        if children.is_none() {
            match self.cursor.as_mut().map_or_else(|| self.fs.read_dir(&folder.path), |it| it.read_dir(&folder.path)) {
                Ok(entries) => *children = Some(entries.into_iter()),
                Err(error) => {
                    *children = Some(Default::default());
                    return Ok(Some(Step::Unreadable(folder.path.clone(), error)));
                }
            }
        }
        Ok(match children.as_mut().and_then(Iterator::next) {
            Some(child) => {
                let path = path::join(&folder.path, &child.name);
                Some(self.visit(path, Some(child.kind)))
            }
            None => self.open.pop().map(|(folder, _)| Step::Leave(folder)),
        })
    }

    fn visit(&mut self, path: Vec<u8>, listed_kind: Option<FileKind>) -> Step {
        let (fs, depth) = (self.fs, self.open.len());
        let follow = self.follow.at_depth(depth);
        let near = self.cursor.as_mut().filter(|_| depth > 0).and_then(|cursor| cursor.metadata(&path).ok());
        let entry = match listed_kind {
            _ if let Some(found) = near.filter(|found| !(follow && found.is_symlink())) => {
                Entry { path, depth, kind: found.kind, metadata: found.into() }
            }
            Some(kind) if !follow => Entry { path, depth, kind, metadata: OnceCell::new() },
            _ => match look(fs, &path, follow) {
                Ok(found) => Entry { path, depth, kind: found.kind, metadata: found.into() },
                Err(error) => return Step::Missing(path, error),
            },
        };
        if entry.is_dir() && self.follow == Follow::Always {
            let is_same = |folder: &&Entry| {
                folder.metadata.get().zip(entry.metadata.get()).is_some_and(|(a, b)| a.is_same_file(b))
            };
            if let Some(ancestor) = self.open.iter().map(|(folder, _)| folder).find(is_same) {
                return Step::Loop { link: entry.path, ancestor: ancestor.path.clone() };
            }
        }
        if entry.is_dir() {
            self.open.push((entry.clone(), None));
        }
        Step::Visit(entry)
    }

    /// The next visit or leave. Trouble is reported in the words of coreutils.
    pub fn step_reporting(&mut self) -> Outcome<Option<Step>> {
        use heimdall_command::quote::quoted;
        loop {
            match self.step()? {
                Some(Step::Missing(path, error)) => {
                    self.context.report(format!("cannot access {}", quoted(&path)), error)?
                }
                Some(Step::Unreadable(path, error)) => {
                    self.context.report(format!("cannot read directory {}", quoted(&path)), error)?;
                }
                Some(Step::Loop { .. }) => {}
                step => return Ok(step),
            }
        }
    }
}
