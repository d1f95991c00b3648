//! The working tree, and how it differs from the index.

mod attributes;
pub(crate) mod checkout;
mod ignore;
pub(crate) mod pathspec;
mod untracked;

use std::rc::Rc;
use std::thread;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_vfs::{FileKind, Metadata, Vfs, path};

pub(crate) use self::attributes::Attributes;
pub(crate) use self::ignore::Ignores;
pub(crate) use self::pathspec::{Pathspec, glob};
pub(crate) use self::untracked::{Search, Untracked};
use crate::Repository;
use crate::diff::Change;
use crate::store::index::{Entry, Index, Stat};
use crate::store::{EXECUTABLE, FILE, Id, Item, Kind, SUBMODULE, SYMLINK};

/// A thread is worth starting for so many files.
const FILES_PER_THREAD: usize = 500;
const MAX_THREADS: usize = 8;

/// Does `work` on parts of a long list at the same time, and joins the results in order.
pub(crate) fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(usize, &[T]) -> Vec<R> + Sync) -> Vec<R> {
    if items.len() < 2 * FILES_PER_THREAD {
        return work(0, items);
    }
    let threads =
        thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS).min(items.len() / FILES_PER_THREAD);
    let (size, work) = (items.len().div_ceil(threads), &work);
    thread::scope(|scope| {
        let parts = items.chunks(size).enumerate().map(|(number, part)| move || work(number * size, part));
        let others: Vec<_> =
            parts.clone().skip(1).map(|job| thread::Builder::new().spawn_scoped(scope, job).map_err(|_| job)).collect();
        let mut results = parts.take(1).flat_map(|job| job()).collect::<Vec<_>>();
        for other in others {
            results.extend(other.map_or_else(
                |job| job(),
                |thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            ));
        }
        results
    })
}

/// As `lstat`, but nothing is found beyond a symbolic link.
pub(crate) fn look(fs: &Vfs, path: &[u8]) -> Option<Metadata> {
    let is_folder = |slash| fs.symlink_metadata(&path[..slash]).is_ok_and(|found| found.is_dir());
    fs.symlink_metadata(path).ok().filter(|_| memchr::memchr_iter(b'/', path).all(is_folder))
}

/// The entries whose files may have changed, by their place in the index, with what is there now.
fn suspects(fs: &Vfs, first: usize, entries: &[Entry], paths: &Pathspec) -> Vec<(usize, Option<Metadata>)> {
    let (mut suspects, mut open) = (Vec::new(), Vec::<(&[u8], Option<heimdall_vfs::Folder>)>::new());
    for (at, entry) in
        entries.iter().enumerate().filter(|(_, it)| it.stage == 0 && !it.is_trusted() && paths.matches(&it.path))
    {
        let start = entry.path.rfind_byte(b'/').map_or(0, |slash| slash + 1);
        while open.pop_if(|(folder, _)| !entry.path.starts_with(folder)).is_some() {}
        if open.is_empty() {
            open.push((b"", fs.folder(".").ok()));
        }
        while let Some((outer, held)) = open.last().filter(|(folder, _)| folder.len() < start) {
            let end = outer.len() + entry.path[outer.len()..].find_byte(b'/').unwrap_or(0);
            let inner = held.as_ref().and_then(|held| held.enter(&entry.path[outer.len()..end]).ok());
            open.push((&entry.path[..=end], inner));
        }
        let found = open.last().and_then(|(_, held)| held.as_ref()?.entry(&entry.path[start..]).ok());
        let has_mode = |file: &Metadata| !file.is_file() || (file.mode & 0o100 != 0) == (entry.item.mode == EXECUTABLE);
        if entry.is_intended()
            || !found.as_ref().is_some_and(|file| entry.is_fresh(file) && has_mode(file) && !file.is_dir())
        {
            suspects.push((first + at, found));
        }
    }
    suspects
}

fn all_suspects(fs: &Vfs, entries: &[Entry], paths: &Pathspec) -> Vec<(usize, Option<Metadata>)> {
    in_parallel(entries, |first, entries| suspects(fs, first, entries, paths))
}

impl Repository<'_> {
    fn mode_of(&self, file: &Metadata, staged: Option<Item>) -> Option<u32> {
        let staged = staged.map(|item| item.mode);
        match file.kind {
            FileKind::Symlink => Some(SYMLINK),
            FileKind::File if staged == Some(SYMLINK) && !self.config.is_on("core.symlinks", true) => staged,
            FileKind::File if !self.config.is_on("core.filemode", true) => {
                Some(staged.filter(|&mode| mode == EXECUTABLE).unwrap_or(FILE))
            }
            FileKind::File => Some(if file.mode & 0o100 == 0 { FILE } else { EXECUTABLE }),
            _ => None,
        }
    }

    /// A file or a link as the repository would have it.
    pub fn read_working(&self, path: &[u8], file: &Metadata, staged: Option<Item>) -> Outcome<Option<(u32, Vec<u8>)>> {
        self.context.cancel().check()?;
        let Some(mode) = self.mode_of(file, staged) else { return Ok(None) };
        let content = if file.is_symlink() { self.fs.read_link(path) } else { self.fs.read(path) };
        let content =
            content.map_err(|error| Failure::about(format_args!("cannot read '{}'", path.as_bstr()), error))?;
        Ok(Some((
            mode,
            if mode == SYMLINK { content } else { self.to_stored(path, content, staged.map(|item| item.id)) },
        )))
    }

    /// What a path holds now. Its content is not stored, but [`blob`](Self::blob) finds it.
    pub fn working_item(&self, path: &[u8], file: Option<&Metadata>, staged: Option<Item>) -> Outcome<Option<Item>> {
        let Some(file) = file else { return Ok(None) };
        if let Some(submodule) = staged.filter(|item| item.mode == SUBMODULE && file.is_dir()) {
            return Ok(Some(Item {
                id: self.nested(path).and_then(|inner| inner.head()).unwrap_or(submodule.id),
                ..submodule
            }));
        }
        let Some((mode, content)) = self.read_working(path, file, staged)? else { return Ok(None) };
        let id = Id::of(Kind::Blob, &content);
        if let Some(staged) = staged.filter(|staged| staged.id != id && file.is_file())
            && self.is_filtered_form(path, staged, &content)?
        {
            return Ok(Some(Item { mode, ..staged }));
        }
        if staged.is_none_or(|staged| staged.id != id) {
            self.unstored.borrow_mut().insert(id, path.to_vec());
        }
        Ok(Some(Item { mode, id }))
    }

    /// The content of an item, which may be only in the working tree.
    pub fn blob(&self, item: Item) -> Outcome<Rc<Vec<u8>>> {
        if item.mode == SUBMODULE {
            return Ok(Rc::new(format!("Subproject commit {}\n", item.id).into()));
        }
        let path = self.unstored.borrow().get(&item.id).cloned();
        if let Some(path) = path
            && let Ok(content) = if item.mode == SYMLINK { self.fs.read_link(&path) } else { self.fs.read(&path) }
        {
            let has_id = |content: &Vec<u8>| Id::of(Kind::Blob, content) == item.id;
            let converted = content.contains_str("\r\n").then(|| content.replace("\r\n", "\n")).filter(has_id);
            if let Some(content) = converted.or(Some(content).filter(has_id)) {
                return Ok(Rc::new(content));
            }
        }
        Ok(self.object(item.id, Kind::Blob)?.data)
    }

    /// How the files differ from the index, apart from conflicts. Entries that only seemed changed are refreshed.
    pub fn unstaged(&self, index: &mut Index, paths: &Pathspec) -> Outcome<Vec<Change>> {
        self.require_work_tree()?;
        let suspects = all_suspects(&self.fs, &index.entries, paths);
        self.examine(index, suspects)
    }

    /// As [`unstaged`](Self::unstaged) and [`untracked`](Self::untracked), at the same time.
    pub fn survey(&self, index: &mut Index, search: Search) -> Outcome<(Vec<Change>, Untracked)> {
        self.require_work_tree()?;
        let (fs, entries, paths) = (&self.fs, &index.entries, search.paths);
        let (suspects, untracked) = thread::scope(|scope| {
            let job = || all_suspects(fs, entries, paths);
            let helper = (entries.len() > FILES_PER_THREAD)
                .then(|| thread::Builder::new().spawn_scoped(scope, job).ok())
                .flatten();
            let untracked = self.untracked(index, &self.ignores(), search);
            (helper.and_then(|helper| helper.join().ok()).unwrap_or_else(job), untracked)
        });
        Ok((self.examine(index, suspects)?, untracked?))
    }

    fn examine(&self, index: &mut Index, suspects: Vec<(usize, Option<Metadata>)>) -> Outcome<Vec<Change>> {
        let mut changes = Vec::new();
        for (at, file) in suspects {
            let entry = &mut index.entries[at];
            let staged = Some(entry.item).filter(|_| !entry.is_intended());
            match self.working_item(&entry.path, file.as_ref(), Some(entry.item))? {
                now if now == staged && now.is_some() => {
                    (entry.stat, entry.is_racy) = (file.as_ref().map(Stat::of).unwrap_or_default(), false);
                    index.is_refreshed |= entry.item.mode != SUBMODULE;
                }
                None => changes.push(Change::new(&entry.path, Some(entry.item), None)),
                now => changes.push(Change::new(&entry.path, staged, now)),
            }
        }
        Ok(changes)
    }

    /// Stores what a path holds, and gives its entry, or `None` if that is nothing.
    pub fn stage(&self, index: &Index, path: &[u8]) -> Outcome<Option<Entry>> {
        let stages = index.stages(path);
        let staged = stages.iter().find(|entry| entry.stage != 1).map(|entry| entry.item);
        let Some(file) = look(&self.fs, path) else { return Ok(None) };
        if file.is_dir() && staged.is_some_and(|item| item.mode == SUBMODULE) || path.ends_with(b"/") {
            return Err(Failure::new(format!(
                "'{}' is another repository, and submodules are not supported",
                path.as_bstr()
            )));
        }
        checkout::check_path(path, file.is_symlink())?;
        self.check_unfiltered(path)?;
        let Some((mode, content)) = self.read_working(path, &file, staged)? else { return Ok(None) };
        Ok(Some(Entry {
            stat: Stat::of(&file),
            ..Entry::new(path, Item { mode, id: self.objects.write(Kind::Blob, &content)? })
        }))
    }

    pub fn stage_all(&self, index: &mut Index, paths: &[Vec<u8>]) -> Outcome<()> {
        let entries: Vec<_> =
            paths.iter().filter_map(|path| self.stage(index, path).transpose()).collect::<Outcome<_>>()?;
        index.update(paths, entries);
        Ok(())
    }

    /// The tracked paths whose files differ from the index, or that are in conflict.
    pub fn dirty_paths(&self, index: &mut Index, paths: &Pathspec) -> Outcome<Vec<Vec<u8>>> {
        let mut dirty: Vec<_> = self.unstaged(index, paths)?.into_iter().map(|change| change.path).collect();
        dirty.extend(index.conflicts().map(|stages| stages[0].path.clone()).filter(|path| paths.matches(path)));
        Ok(dirty)
    }

    /// Drafts the tree that the tracked files would make.
    pub fn draft_working_tree(&self, index: &mut Index, paths: &Pathspec) -> Outcome<Id> {
        let mut changes = self.unstaged(index, paths)?;
        for Entry { path, item, .. } in index.conflicts().map(|stages| &stages[0]) {
            changes.push(Change::new(path, None, self.working_item(path, look(&self.fs, path).as_ref(), Some(*item))?));
        }
        let mut draft = index.draft();
        draft.apply(&changes);
        Ok(self.draft_tree(&draft))
    }

    /// Removes a file, and the folders that held nothing else.
    pub fn remove_working(&self, mut file: &[u8]) -> Outcome<()> {
        match look(&self.fs, file) {
            Some(found) if found.is_dir() => _ = self.fs.remove_dir(file),
            Some(_) => self
                .fs
                .remove_file(file)
                .map_err(|error| Failure::about(format_args!("unable to remove '{}'", file.as_bstr()), error))?,
            None => return Ok(()),
        }
        while file.contains(&b'/')
            && !self.prefix.starts_with(&file[..=path::dirname(file).len()])
            && self.fs.remove_dir(path::dirname(file)).is_ok()
        {
            file = path::dirname(file);
        }
        Ok(())
    }
}

impl Index {
    /// Takes on the new side of each change.
    pub fn apply(&mut self, changes: &[Change]) {
        let paths: Vec<_> = changes.iter().map(|change| change.path.clone()).collect();
        self.update(&paths, changes.iter().filter_map(|change| Some(Entry::new(&change.path, change.new?))).collect());
    }
}
