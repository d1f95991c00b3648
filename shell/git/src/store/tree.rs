//! Trees: making them from entries, looking into them, and comparing them.

use std::cmp::Ordering;
use std::io::Write;

use heimdall_command::{Failure, Outcome};

use super::index::{Entry, Index};
use super::{Id, Item, Kind, TREE, entry_len, take_entry, tree_entries};
use crate::Repository;
use crate::diff::Change;
use crate::worktree::Pathspec;

const MAX_DEPTH: usize = 2048;

fn corrupt() -> Failure {
    Failure::new("a tree object is corrupt")
}

fn entries_of(data: &[u8]) -> Outcome<Vec<(&[u8], Item)>> {
    tree_entries(data).ok_or_else(corrupt)
}

/// A folder sorts as if its name ended in a slash.
fn compare((a, a_item): &(&[u8], Item), (b, b_item): &(&[u8], Item)) -> Ordering {
    let shared = a.len().min(b.len());
    let next = |name: &[u8], item: &Item| name.get(shared).copied().or((item.mode == TREE).then_some(b'/'));
    a[..shared].cmp(&b[..shared]).then_with(|| next(a, a_item).cmp(&next(b, b_item)))
}

impl Repository<'_> {
    /// Drafts the tree of what is staged, without conflicts and mere intentions.
    pub fn draft_tree(&self, index: &Index) -> Id {
        if let Some(tree) = index.cached_tree().filter(|tree| self.objects.has(*tree)) {
            return tree;
        }
        let entries: Vec<_> = index.entries.iter().filter(|entry| entry.stage == 0 && !entry.is_intended()).collect();
        self.draft_folder(&entries.iter().map(|entry| (&entry.path[..], entry.item)).collect::<Vec<_>>(), 0)
    }

    /// The files are sorted, and their paths agree in the first `depth` bytes.
    fn draft_folder(&self, mut files: &[(&[u8], Item)], depth: usize) -> Id {
        let mut data = Vec::new();
        while let Some(&(path, item)) = files.first() {
            let (end, item, count) = match memchr::memchr(b'/', &path[depth..]) {
                Some(slash) => {
                    let count = files.partition_point(|(other, _)| other.starts_with(&path[..=depth + slash]));
                    (
                        depth + slash,
                        Item { mode: TREE, id: self.draft_folder(&files[..count], depth + slash + 1) },
                        count,
                    )
                }
                None => (path.len(), item, 1),
            };
            match item.mode {
                super::FILE => data.extend_from_slice(b"100644 "),
                mode => _ = write!(data, "{mode:o} "),
            }
            data.extend_from_slice(&path[depth..end]);
            data.push(0);
            data.extend_from_slice(&item.id.0);
            files = &files[count..];
        }
        self.objects.draft(Kind::Tree, data)
    }

    pub fn list_tree(&self, tree: Id) -> Outcome<Vec<(Vec<u8>, Item)>> {
        Ok(entries_of(&self.object(tree, Kind::Tree)?.data)?
            .into_iter()
            .map(|(name, item)| (name.to_vec(), item))
            .collect())
    }

    pub fn find_in_tree(&self, tree: Id, path: &[u8]) -> Outcome<Option<Item>> {
        let mut item = Item { mode: TREE, id: tree };
        for name in heimdall_vfs::path::components(path) {
            if item.mode != TREE {
                return Ok(None);
            }
            match entries_of(&self.object(item.id, Kind::Tree)?.data)?.iter().find(|(known, _)| *known == name) {
                Some((_, found)) => item = *found,
                None => return Ok(None),
            }
        }
        Ok(Some(item))
    }

    /// The files of a tree, at any depth.
    pub fn files_of(&self, tree: Id, paths: &Pathspec) -> Outcome<Vec<Entry>> {
        let changes = self.compare_trees(Id::empty_tree(), tree, paths)?.into_iter();
        Ok(changes.filter_map(|change| Some(Entry::new(&change.path, change.new?))).collect())
    }

    /// The files that differ, by path.
    pub fn compare_trees(&self, old: Id, new: Id, paths: &Pathspec) -> Outcome<Vec<Change>> {
        let mut changes = Vec::new();
        if old != new {
            self.compare_folders([Some(old), Some(new)], &mut Vec::new(), 0, paths, &mut changes)?;
        }
        Ok(changes)
    }

    fn compare_folders(
        &self,
        trees: [Option<Id>; 2],
        path: &mut Vec<u8>,
        depth: usize,
        paths: &Pathspec,
        changes: &mut Vec<Change>,
    ) -> Outcome<()> {
        if depth > MAX_DEPTH {
            return Err(Failure::new("exceeded maximum allowed tree depth"));
        }
        let read =
            |tree: Option<Id>| tree.map_or(Ok(Default::default()), |id| self.object(id, Kind::Tree).map(|it| it.data));
        let (old, new) = (read(trees[0])?, read(trees[1])?);
        let (mut old, mut new, folder_len) = (&old[..], &new[..], path.len());
        while old != new {
            // Most entries are the same, byte for byte, and need not be taken apart.
            while let Some(len) = entry_len(old).filter(|&len| new.starts_with(&old[..len])) {
                (old, new) = (&old[len..], &new[len..]);
            }
            let (mut old_rest, mut new_rest) = (old, new);
            let (before, after) = (take_entry(&mut old_rest), take_entry(&mut new_rest));
            let order = match (&before, &after) {
                _ if (before.is_none() && !old.is_empty()) || (after.is_none() && !new.is_empty()) => {
                    return Err(corrupt());
                }
                (Some(a), Some(b)) => compare(a, b),
                (a, _) => {
                    if a.is_some() {
                        Ordering::Less
                    } else {
                        Ordering::Greater
                    }
                }
            };
            let (before, after) = (before.filter(|_| order.is_le()), after.filter(|_| order.is_ge()));
            (old, new) = (if order.is_le() { old_rest } else { old }, if order.is_ge() { new_rest } else { new });
            let Some((name, item)) = before.or(after) else { return Ok(()) };
            let (before, after) = (before.map(|(_, item)| item), after.map(|(_, item)| item));
            if before == after {
                continue;
            }
            path.extend_from_slice(name);
            if item.mode == TREE && paths.may_match_below(path) {
                path.push(b'/');
                self.compare_folders(
                    [before, after].map(|side| side.map(|it| it.id)),
                    path,
                    depth + 1,
                    paths,
                    changes,
                )?;
            } else if item.mode != TREE && paths.matches(path) {
                changes.push(Change::new(path, before, after));
            }
            path.truncate(folder_len);
        }
        Ok(())
    }
}
