//! Writing the working tree. Everything is checked before the first file is touched.

use bstr::ByteSlice;
use foldhash::HashSet;
use heimdall_command::{Failure, Outcome};
use heimdall_vfs::{OpenOptions, path};

use super::{Ignores, Pathspec, look};
use crate::Repository;
use crate::diff::Change;
use crate::store::index::{Entry, Index, Stat};
use crate::store::{EXECUTABLE, Id, Item, SUBMODULE, SYMLINK};

/// Refuses a path that leaves the tree, or that some filesystem takes for `.git`.
pub(crate) fn check_path(path: &[u8], is_link: bool) -> Outcome<()> {
    let is_bad = |name: &[u8]| {
        let is_invisible = |it: &char| matches!(it, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}');
        let seen: String = name.chars().filter(|it| !is_invisible(it)).take_while(|it| *it != ':').collect();
        let seen = seen.trim_end_matches(['.', ' ']).to_ascii_lowercase();
        matches!(name, b"." | b"..") || seen == ".git" || seen == "git~1" || (is_link && seen == ".gitmodules")
    };
    if path.split_str("/").any(<[u8]>::is_empty) || path.split(|byte| matches!(byte, b'/' | b'\\')).any(is_bad) {
        return Err(Failure::new(format!("invalid path '{}'", path.as_bstr())));
    }
    Ok(())
}

impl Repository<'_> {
    /// Fails for a name that no file may have, and for one that is protected or read-only.
    pub fn check_changeable(&self, Change { path, new, .. }: &Change) -> Outcome<()> {
        check_path(path, new.is_some_and(|item| item.mode == SYMLINK))?;
        self.fs
            .check_changeable(path)
            .map_err(|error| Failure::about(format_args!("cannot change '{}'", path.as_bstr()), error))
    }

    /// Fails unless each of these changes can be made.
    pub fn check_writes(&self, changes: &[Change]) -> Outcome<()> {
        if !changes.is_empty() && self.config.is_on("core.sparsecheckout", false) {
            return Err(Failure::new("a sparse checkout cannot be updated here; ask the user to run git"));
        }
        for change @ Change { path, new, .. } in changes {
            self.check_changeable(change)?;
            if let Some(item) = new.filter(|it| it.is_file() && path::basename(path) == b".gitattributes") {
                self.expect_attributes(path, &self.blob(item)?);
            }
        }
        changes
            .iter()
            .filter(|change| change.new.is_some_and(Item::is_file))
            .try_for_each(|change| self.check_unfiltered(&change.path))
    }

    /// Puts an item at a path, in the place of whatever is there. No link is followed on the way.
    fn write_item(&self, path: &[u8], item: Item, made: &mut HashSet<Vec<u8>>) -> Outcome<Entry> {
        let content = self.blob(item)?;
        let converted = if item.is_file() { self.to_working(path, &content) } else { content[..].into() };
        let mut write = || {
            for folder in memchr::memchr_iter(b'/', path)
                .map(|slash| &path[..slash])
                .filter(|it| !made.contains(*it))
                .collect::<Vec<_>>()
            {
                match self.fs.symlink_metadata(folder) {
                    Ok(found) if found.is_dir() => {}
                    Ok(_) => self.fs.remove_file(folder).and_then(|()| self.fs.create_dir(folder, 0o777))?,
                    Err(_) => self.fs.create_dir(folder, 0o777)?,
                }
                made.insert(folder.to_vec());
            }
            let (old, mode) =
                (self.fs.symlink_metadata(path).ok(), if item.mode == EXECUTABLE { 0o777 } else { 0o666 });
            let is_link = item.mode == SYMLINK && self.config.is_on("core.symlinks", true);
            if item.mode == SUBMODULE {
                return self.fs.create_dir_all(path).and_then(|()| self.fs.metadata(path));
            }
            if old.as_ref().is_some_and(|old| old.is_dir() || is_link) {
                made.clear();
                self.fs.remove_all(path)?;
            }
            if is_link {
                self.fs.symlink(&*converted, path)?;
            } else if old.is_some_and(|old| !old.is_dir()) {
                // The old content stays until all of the new is there.
                let edit = self.fs.edit_name(path)?;
                let file = edit.create(mode & !self.fs.umask())?;
                file.write_at(&converted, 0).and_then(|()| file.close()).and_then(|()| edit.commit())?;
            } else {
                let file = self.fs.open(path, OpenOptions::new().write(true).create_new(true).mode(mode))?;
                file.write_at(&converted, 0).and_then(|()| file.close())?;
            }
            self.fs.symlink_metadata(path)
        };
        let file =
            write().map_err(|error| Failure::about(format_args!("unable to write '{}'", path.as_bstr()), error))?;
        Ok(Entry { stat: Stat::of(&file), ..Entry::new(path, item) })
    }

    /// Gives the files the new side of each change, and returns their entries.
    pub fn write_files(&self, changes: &[Change]) -> Outcome<Vec<Entry>> {
        self.check_writes(changes)?;
        for item in changes.iter().filter_map(|change| change.new).filter(|item| item.mode != SUBMODULE) {
            // The file that it was seen in may be among those that change.
            if self.objects.has(item.id) {
                self.unstored.borrow_mut().remove(&item.id);
            } else {
                self.blob(item)?;
            }
        }
        changes
            .iter()
            .filter(|change| change.new.is_none())
            .try_for_each(|change| self.remove_working(&change.path))?;
        let mut made = HashSet::default();
        changes.iter().filter_map(|change| Some(self.write_item(&change.path, change.new?, &mut made))).collect()
    }

    /// As [`write_files`](Self::write_files), and the index follows.
    pub fn write_changes(&self, index: &mut Index, changes: &[Change]) -> Outcome<()> {
        changes.iter().filter_map(|change| change.new).try_for_each(|item| self.objects.keep(item.id).map(drop))?;
        let entries = self.write_files(changes)?;
        index.update(&changes.iter().map(|change| change.path.clone()).collect::<Vec<_>>(), entries);
        Ok(())
    }

    /// How the index differs from a tree. A path in conflict has neither side.
    pub fn staged_changes(&self, index: &Index, tree: Id, paths: &Pathspec) -> Outcome<Vec<Change>> {
        let mut changes = self.compare_trees(tree, self.draft_tree(index), paths)?;
        changes.retain(|change| index.stages(&change.path).iter().all(|entry| entry.stage == 0));
        changes.extend(
            index
                .conflicts()
                .filter(|it| paths.matches(&it[0].path))
                .map(|stages| Change::new(&stages[0].path, None, None)),
        );
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(changes)
    }

    /// What would make the index that of a tree, with its conflicts and intentions gone.
    pub fn changes_to(&self, index: &Index, tree: Id, paths: &Pathspec) -> Outcome<Vec<Change>> {
        let mut changes = self.compare_trees(self.draft_tree(index), tree, paths)?;
        let known: HashSet<_> = changes.iter().map(|change| change.path.clone()).collect();
        let unsettled = index
            .entries
            .iter()
            .filter(|it| (it.stage != 0 || it.is_intended()) && paths.matches(&it.path) && !known.contains(&it.path));
        changes.extend(unsettled.map(|entry| Change::new(&entry.path, Some(entry.item), None)));
        changes.dedup_by(|a, b| a.path == b.path);
        Ok(changes)
    }

    /// Makes the index and the tracked files those of a tree, whatever they hold.
    pub fn reset_hard(&self, index: &mut Index, tree: Id, paths: &Pathspec) -> Outcome<()> {
        let changes = self.changes_for_hard_reset(index, tree, paths)?;
        self.write_changes(index, &changes)
    }

    pub fn changes_for_hard_reset(&self, index: &mut Index, tree: Id, paths: &Pathspec) -> Outcome<Vec<Change>> {
        let mut changes = self.changes_to(index, tree, paths)?;
        let known: HashSet<_> = changes.iter().map(|change| change.path.clone()).collect();
        let dirty = self.unstaged(index, paths)?.into_iter().filter(|change| !known.contains(&change.path));
        changes.extend(dirty.map(|change| Change::new(&change.path, change.new, change.old)));
        Ok(changes)
    }

    /// An untracked file that writing this path would destroy. Ignored ones do not count, as in git.
    pub fn untracked_in_the_way(&self, index: &Index, path: &[u8]) -> Outcome<Option<Vec<u8>>> {
        for end in memchr::memchr_iter(b'/', path).chain([path.len()]) {
            let (part, is_last) = (&path[..end], end == path.len());
            match self.fs.symlink_metadata(part) {
                Ok(found) if found.is_dir() && is_last => {
                    let inside = self.untracked_files(index, &Ignores::default(), &Pathspec::literal(path))?;
                    return Ok(inside
                        .into_iter()
                        .find(|file| file.ends_with(b"/") || self.ignored_part(file).is_none()));
                }
                Ok(found) if found.is_dir() => {}
                Ok(_) if index.stages(part).is_empty() && self.ignored_part(part).is_none() => {
                    return Ok(Some(part.to_vec()));
                }
                _ => break,
            }
        }
        Ok(None)
    }

    /// Goes from one tree to another, and keeps the user's changes. If some are in the way it says so, and gives false.
    pub fn move_between(&self, index: &mut Index, from: Id, to: Id, operation: &str) -> Outcome<bool> {
        let (mut changes, mut changed, mut untracked) = (Vec::new(), Vec::new(), Vec::new());
        for change in self.compare_trees(from, to, Pathspec::ALL)? {
            let (path, entry) = (&change.path, index.get(&change.path));
            let staged = entry.map(|entry| entry.item);
            if staged == change.new && index.stages(path).len() == usize::from(entry.is_some()) {
                continue;
            }
            let file = look(&self.fs, path);
            let is_as_staged =
                |entry: &Entry| file.as_ref().is_none_or(|file| entry.is_fresh(file) || entry.item.mode == SUBMODULE);
            let is_leaving = |path: &[u8]| {
                self.find_in_tree(from, path)
                    .is_ok_and(|item| item.is_some_and(|item| index.get(path).is_some_and(|it| it.item == item)))
            };
            let folders = memchr::memchr_iter(b'/', path)
                .map(|slash| &path[..slash])
                .filter(|folder| index.get(folder).is_some());
            let is_blocked =
                || folders.chain(index.below(path).iter().map(|inner| &inner.path[..])).any(|other| !is_leaving(other));
            match entry {
                _ if staged != change.old => changed.push(path.clone()),
                Some(entry) if !is_as_staged(entry) && self.working_item(path, file.as_ref(), staged)? != staged => {
                    changed.push(path.clone())
                }
                Some(_) => {}
                None if is_blocked() => changed.push(path.clone()),
                None => untracked.extend(self.untracked_in_the_way(index, path)?),
            }
            changes.push(change);
        }
        let action = if operation == "checkout" { "switch branches" } else { operation };
        let reasons = [
            (&changed, "Your local changes to the following files", "commit your changes or stash them"),
            (&untracked, "The following untracked working tree files", "move or remove them"),
        ];
        for (paths, subject, remedy) in reasons.into_iter().filter(|(paths, ..)| !paths.is_empty()) {
            let list: String = paths.iter().map(|path| format!("\t{}\n", path.as_bstr())).collect();
            note!(
                self,
                "error: {subject} would be overwritten by {operation}:\n{list}Please {remedy} before you {action}."
            );
        }
        if changed.is_empty() && untracked.is_empty() {
            return self.write_changes(index, &changes).map(|()| true);
        }
        note!(self, "Aborting");
        Ok(false)
    }
}
