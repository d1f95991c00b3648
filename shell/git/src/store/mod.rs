//! What `.git` holds: objects, the index and references.

pub(crate) mod index;
mod object;
pub(crate) mod pack;
pub(crate) mod refs;
pub(crate) mod tree;

use std::cell::{OnceCell, RefCell};
use std::io::{Read, Write};
use std::rc::Rc;

use bstr::ByteSlice;
use flate2::Compression;
use flate2::bufread::ZlibDecoder;
use flate2::write::ZlibEncoder;
use foldhash::HashMap;
use heimdall_command::{Failure, Outcome};
use heimdall_vfs::{OpenOptions, Vfs, path};

pub(crate) use self::object::*;
use self::pack::{Bases, Pack};
use crate::Repository;

#[derive(Clone)]
pub(crate) struct Object {
    pub kind: Kind,
    pub data: Rc<Vec<u8>>,
}

impl Object {
    pub fn text(&self) -> Text<'_> {
        Text(&self.data)
    }
}

pub(crate) struct Objects {
    fs: Vfs,
    /// Our own folder, and then its alternates.
    folders: Vec<Vec<u8>>,
    packs: OnceCell<Vec<Pack>>,
    bases: RefCell<Bases>,
    /// The loose objects in each folder that has been listed, by their first byte.
    loose: RefCell<HashMap<u8, Rc<Vec<Id>>>>,
    /// Objects that are only in memory, until something that is stored refers to them.
    drafts: RefCell<HashMap<Id, Object>>,
    abbreviation: OnceCell<usize>,
}

fn loose_path(folder: &[u8], id: Id) -> Vec<u8> {
    let hex = id.to_string();
    path::join(folder, format!("{}/{}", &hex[..2], &hex[2..]).as_bytes())
}

impl Objects {
    pub fn new(fs: Vfs, folder: Vec<u8>) -> Self {
        let alternates = fs.read(path::join(&folder, b"info/alternates")).unwrap_or_default();
        let others = alternates
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with(b"#"))
            .map(|line| path::join(&folder, line));
        let folders = [folder.clone()].into_iter().chain(others).collect();
        let (bases, loose, drafts) = Default::default();
        Self { fs, folders, packs: OnceCell::new(), bases, loose, drafts, abbreviation: OnceCell::new() }
    }

    fn packs(&self) -> &[Pack] {
        self.packs.get_or_init(|| {
            let mut packs = Vec::new();
            for folder in self.folders.iter().map(|folder| path::join(folder, b"pack")) {
                for entry in self.fs.read_dir(&folder).unwrap_or_default() {
                    let stem = entry.name.strip_suffix(b".idx");
                    packs.extend(stem.and_then(|stem| Pack::open(&self.fs, &path::join(&folder, stem), packs.len())));
                }
            }
            packs
        })
    }

    /// The files of the objects, by their path in the folder.
    pub fn files(&self) -> Outcome<Vec<(String, Vec<u8>)>> {
        let mut files = Vec::new();
        for folder in &self.folders {
            for inner in self.fs.read_dir(folder)?.iter().filter(|it| it.name.len() == 2 || it.name == b"pack") {
                for entry in self.fs.read_dir(path::join(folder, &inner.name))? {
                    let name = path::join(&inner.name, &entry.name);
                    if entry.name.len() == 38 || entry.name.ends_with(b".pack") || entry.name.ends_with(b".idx") {
                        files.push((name.to_str_lossy().into_owned(), path::join(folder, &name)));
                    }
                }
            }
        }
        Ok(files)
    }

    fn is_stored(&self, id: Id) -> bool {
        self.packs().iter().any(|pack| pack.offset_of(&id).is_some())
            || self.folders.iter().any(|folder| self.fs.metadata(loose_path(folder, id)).is_ok())
    }

    pub fn has(&self, id: Id) -> bool {
        self.is_stored(id) || id == Id::empty_tree()
    }

    pub fn read(&self, id: Id) -> Outcome<Object> {
        if let Some(draft) = self.drafts.borrow().get(&id) {
            return Ok(draft.clone());
        }
        let corrupt = || Failure::new(format!("object {id} is corrupt"));
        if let Some((pack, offset)) = self.packs().iter().find_map(|pack| Some((pack, pack.offset_of(&id)?))) {
            return pack.read(offset, &mut self.bases.borrow_mut()).ok_or_else(corrupt);
        }
        match self.folders.iter().find_map(|folder| self.fs.read(loose_path(folder, id)).ok()) {
            Some(deflated) => read_loose(&deflated).ok_or_else(corrupt),
            None if id == Id::empty_tree() => Ok(Object { kind: Kind::Tree, data: Rc::default() }),
            None => Err(Failure::new(format!("bad object {id}"))),
        }
    }

    /// Makes an object readable without storing it.
    pub fn draft(&self, kind: Kind, data: Vec<u8>) -> Id {
        let id = Id::of(kind, &data);
        self.drafts.borrow_mut().insert(id, Object { kind, data: Rc::new(data) });
        id
    }

    /// Stores a draft, after the drafts that it refers to, so that no stored object ever lacks one.
    pub fn keep(&self, id: Id) -> Outcome<Id> {
        let Some(draft) = self.drafts.borrow().get(&id).cloned().filter(|_| !self.is_stored(id)) else { return Ok(id) };
        if draft.kind == Kind::Tree {
            tree_entries(&draft.data).into_iter().flatten().try_for_each(|(_, item)| self.keep(item.id).map(drop))?;
        }
        self.write(draft.kind, &draft.data)
    }

    pub fn write(&self, kind: Kind, data: &[u8]) -> Outcome<Id> {
        let id = Id::of(kind, data);
        if self.is_stored(id) {
            return Ok(id);
        }
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(2));
        write!(encoder, "{} {}\0", kind.name(), data.len())?;
        encoder.write_all(data)?;
        let (deflated, target) = (encoder.finish()?, loose_path(&self.folders[0], id));
        // git passes over a file of this name, and clears it away in time.
        let temporary =
            path::join(path::dirname(&target), format!("tmp_obj_{:012x}", fastrand::u64(..1 << 48)).as_bytes());
        let store = || {
            let create = || self.fs.open(&temporary, OpenOptions::new().write(true).create_new(true).mode(0o444));
            let file = create().or_else(|_| self.fs.create_dir_all(path::dirname(&target)).and_then(|()| create()))?;
            file.write_at(&deflated, 0).and_then(|()| file.close()).and_then(|()| self.fs.rename(&temporary, &target))
        };
        store().map_err(|error| {
            let _ = self.fs.remove_file(&temporary);
            Failure::about("unable to add an object to the repository", error)
        })?;
        self.loose.borrow_mut().remove(&id.0[0]);
        Ok(id)
    }

    /// Ids that include those next to this one, on both sides.
    fn neighbours(&self, id: Id, mut visit: impl FnMut(Id)) {
        let list = || {
            let first = format!("{:02x}", id.0[0]);
            let entries = self
                .folders
                .iter()
                .flat_map(|folder| self.fs.read_dir(path::join(folder, first.as_bytes())).unwrap_or_default());
            Rc::new(entries.filter_map(|entry| Id::from_hex(&[first.as_bytes(), &entry.name].concat())).collect())
        };
        self.loose.borrow_mut().entry(id.0[0]).or_insert_with(list).iter().copied().for_each(&mut visit);
        for pack in self.packs() {
            let at = pack.position(&id).unwrap_or(0);
            (at.saturating_sub(1)..at + 2).filter_map(|position| pack.id_at(position)).for_each(&mut visit);
        }
    }

    /// Objects whose ids start with these digits: more than one if that is ambiguous.
    pub fn starting_with(&self, hex: &[u8]) -> Vec<Id> {
        let mut found = Vec::new();
        if let Some(lowest) = Id::from_prefix(hex).filter(|_| hex.len() >= 4) {
            self.neighbours(lowest, |id| {
                found.extend((id.shared_digits(&lowest) >= hex.len() && !found.contains(&id)).then_some(id))
            });
        }
        found
    }
}

fn read_loose(deflated: &[u8]) -> Option<Object> {
    let mut data = Vec::new();
    ZlibDecoder::new(deflated).read_to_end(&mut data).ok()?;
    let end = data.find_byte(0)?;
    let (kind, len) = data[..end].split_once_str(" ")?;
    let kind = Kind::named(kind).filter(|_| len == (data.len() - end - 1).to_string().as_bytes())?;
    data.drain(..=end);
    Some(Object { kind, data: Rc::new(data) })
}

impl Repository<'_> {
    pub fn object(&self, id: Id, kind: Kind) -> Outcome<Object> {
        self.context.cancel().check()?;
        match self.objects.read(id)? {
            object if object.kind == kind => Ok(object),
            object => Err(Failure::new(format!("object {id} is a {}, not a {}", object.kind.name(), kind.name()))),
        }
    }

    pub fn commit(&self, id: Id) -> Outcome<Rc<Commit>> {
        if let Some(commit) = self.commits.borrow().get(&id) {
            return Ok(commit.clone());
        }
        let mut commit = self
            .object(id, Kind::Commit)?
            .text()
            .commit()
            .ok_or_else(|| Failure::new(format!("commit {id} is corrupt")))?;
        if self.shallow.contains(&id) {
            commit.parents.clear();
        }
        let commit = Rc::new(commit);
        self.commits.borrow_mut().insert(id, commit.clone());
        Ok(commit)
    }

    /// The tree of a commit, or the empty one.
    pub fn tree_of(&self, commit: Option<Id>) -> Outcome<Id> {
        commit.map_or(Ok(Id::empty_tree()), |id| Ok(self.commit(id)?.tree))
    }

    pub fn subject(&self, commit: Id) -> Outcome<String> {
        Ok(self.object(commit, Kind::Commit)?.text().subject_and_body().0)
    }

    /// The short id and the subject.
    pub fn one_line(&self, commit: Id) -> Outcome<String> {
        Ok(format!("{} {}", self.short(commit), self.subject(commit)?))
    }

    pub fn short(&self, id: Id) -> String {
        self.abbreviate(id, None)
    }

    /// As many digits as make it unique, and at least so many. The default grows with the number of objects.
    pub fn abbreviate(&self, id: Id, least: Option<usize>) -> String {
        let default = || match self.config.get("core.abbrev") {
            Some("no" | "false" | "off") => 40,
            Some(digits) if let Ok(digits) = digits.parse() => digits,
            _ => {
                let count: u64 =
                    self.objects.packs().iter().map(|pack| u64::from(pack.position(&Id([255; 20])).unwrap_or(0))).sum();
                ((u64::BITS - count.leading_zeros()).div_ceil(2) as usize).max(7)
            }
        };
        let mut len = least.unwrap_or_else(|| *self.objects.abbreviation.get_or_init(default)).max(4);
        self.objects
            .neighbours(id, |other| len = if other == id { len } else { len.max(other.shared_digits(&id) + 1) });
        format!("{id:.len$}")
    }
}
