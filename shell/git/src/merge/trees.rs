//! Merging two trees that have one base, in memory.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
use heimdall_command::{Failure, Outcome};

use super::text::{self, Favor, Settings};
use crate::Repository;
use crate::diff::renames::Search;
use crate::diff::{Change, is_binary};
use crate::store::index::{Entry, Index};
use crate::store::{Id, Item, Kind, SUBMODULE, TREE};
use crate::worktree::Pathspec;

const OURS: usize = 1;
const THEIRS: usize = 2;

/// The base's, our and their version of something.
type Three<T> = [T; 3];

pub(crate) struct Merged {
    /// With markers in the files that have conflicts. It is a draft.
    pub tree: Id,
    pub conflicts: BTreeMap<Vec<u8>, Three<Option<Item>>>,
    /// By the path that they are about.
    pub messages: BTreeMap<Vec<u8>, Vec<String>>,
}

/// The versions of the file that ends up at one path.
#[derive(Clone, Default)]
struct Slot {
    items: Three<Option<Item>>,
    /// Where each version was, if the file was renamed.
    names: Option<Three<Vec<u8>>>,
    /// The user must decide on its name, whatever becomes of its content.
    has_path_conflict: bool,
}

struct Merger<'a> {
    repo: &'a Repository<'a>,
    trees: Three<Id>,
    labels: Three<&'a str>,
    settings: Settings,
    /// It is making a base out of several, so that nobody will resolve its conflicts.
    is_virtual: bool,
    slots: BTreeMap<Vec<u8>, Slot>,
    results: BTreeMap<Vec<u8>, Option<Item>>,
    merged: Merged,
}

fn other(side: usize) -> usize {
    OURS + THEIRS - side
}

fn folders_of(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    memchr::memrchr_iter(b'/', path).map(|slash| &path[..slash])
}

impl Merger<'_> {
    fn tell(&mut self, path: &[u8], message: String) {
        self.merged.messages.entry(path.to_vec()).or_default().push(message);
    }

    fn slot(&mut self, path: &[u8]) -> &mut Slot {
        self.slots.entry(path.to_vec()).or_default()
    }

    /// The folders that are gone from a side, each with where most of its files went.
    fn folder_renames(&self, side: usize, changes: &[Change]) -> Outcome<HashMap<Vec<u8>, Vec<u8>>> {
        let mut votes: HashMap<&[u8], BTreeMap<&[u8], usize>> = HashMap::default();
        for change in changes.iter().filter(|change| change.source.is_some()) {
            for (old, new) in folders_of(change.old_path()).zip(folders_of(&change.path).chain([&b""[..]])) {
                *votes.entry(old).or_default().entry(new).or_default() += 1;
                if heimdall_vfs::path::basename(old) != heimdall_vfs::path::basename(new) {
                    break;
                }
            }
        }
        let mut renames = HashMap::default();
        for (old, counts) in votes {
            let most = counts.values().max();
            let winners: Vec<_> = counts.iter().filter(|(_, count)| Some(*count) == most).collect();
            if let [(new, _)] = winners[..]
                && self.repo.find_in_tree(self.trees[side], old)?.is_none_or(|item| item.mode != TREE)
            {
                renames.insert(old.to_vec(), new.to_vec());
            }
        }
        Ok(renames)
    }

    /// Moves the files that one side put in a folder to where the other side moved that folder.
    fn follow_folders(
        &mut self,
        side: usize,
        changes: &mut [Change],
        renames: &HashMap<Vec<u8>, Vec<u8>>,
    ) -> Outcome<()> {
        let is_conflict = self.repo.config.get("merge.directoryrenames").is_none_or(|value| value == "conflict");
        // A rename counts only if a file was put in that very folder, and not just in a new one below it.
        let added = changes.iter().filter(|change| matches!(change.letter(), 'A' | 'R'));
        let affected: HashSet<_> = added.filter_map(|change| Some(folders_of(&change.path).next()?.to_vec())).collect();
        for change in changes.iter_mut().filter(|change| matches!(change.letter(), 'A' | 'R')) {
            let Some(folder) =
                folders_of(&change.path).find(|folder| renames.contains_key(*folder) && affected.contains(*folder))
            else {
                continue;
            };
            let target = heimdall_vfs::path::join(&renames[folder], &change.path[folder.len() + 1..]);
            if self.repo.find_in_tree(self.trees[side], &target)?.is_some() || self.slot(&target).items[side].is_some()
            {
                continue;
            }
            let (path, own, others) = (change.path.as_bstr(), self.labels[side], self.labels[other(side)]);
            let event = match &change.source {
                Some(source) => format!("{} renamed to {path} in {own},", source.path.as_bstr()),
                None => format!("{path} added in {own}"),
            };
            let event = format!("{event} inside a directory that was renamed in {others}");
            let message = match is_conflict {
                true => format!(
                    "CONFLICT (file location): {event}, suggesting it should perhaps be moved to {}.",
                    target.as_bstr()
                ),
                false => format!("Path updated: {event}; moving it to {}.", target.as_bstr()),
            };
            self.tell(&target, message);
            self.slot(&target).items[side] = self.slot(&change.path).items[side].take();
            self.slot(&target).has_path_conflict |= is_conflict;
            change.path = target;
        }
        Ok(())
    }

    /// Brings the versions of a renamed file together under its new name. `their_name` is where the other side moved it.
    fn follow_rename(&mut self, side: usize, old: &[u8], new: &[u8], their_name: Option<&[u8]>) -> Outcome<()> {
        let (far, source) = (other(side), self.slot(old).items);
        let mut names = [old; 3].map(<[u8]>::to_vec);
        (names[side], names[far]) = (new.to_vec(), their_name.unwrap_or(old).to_vec());
        let (own, others) = (self.labels[side], self.labels[far]);
        let mut items = source;
        items[side] = self.slot(new).items[side];
        match (their_name, source[far]) {
            (Some(name), _) if name == new => self.slot(new).items[0] = self.slot(old).items[0].take(),
            (Some(name), _) => {
                items[far] = self.slot(name).items[far];
                let (merged, _) = self.merge_contents(old, items, Some(&names), 1)?;
                (self.slot(new).items[side], self.slot(name).items[far]) = (Some(merged), Some(merged));
                [old, new, name].into_iter().for_each(|path| self.slot(path).has_path_conflict = true);
                let [from, ours, theirs] = [old, new, name].map(<[u8]>::as_bstr);
                self.tell(
                    old,
                    format!("CONFLICT (rename/rename): {from} renamed to {ours} in {own} and to {theirs} in {others}."),
                );
            }
            (None, None) => {
                let (from, to) = (old.as_bstr(), new.as_bstr());
                self.tell(
                    new,
                    format!("CONFLICT (rename/delete): {from} renamed to {to} in {own}, but deleted in {others}."),
                );
                self.slot(old).items[0] = None;
                if self.slot(new).items[far].is_none() {
                    (self.slot(new).items[0], self.slot(new).has_path_conflict) = (source[0], true);
                }
            }
            // The other side put a file of another type at the old name, which is no version of this one.
            (None, Some(kept)) if source[0].is_some_and(|base| !base.has_type_of(kept)) => {
                self.slot(new).items[0] = self.slot(old).items[0].take();
            }
            (None, Some(_)) => {
                self.slot(old).items = [None; 3];
                if self.slot(new).items[far].is_some() {
                    let (merged, is_clean) = self.merge_contents(old, items, Some(&names), 1)?;
                    self.slot(new).items[side] = Some(merged);
                    if !is_clean {
                        let event = format!(
                            "rename of {} -> {} has content conflicts AND collides with another path",
                            old.as_bstr(),
                            new.as_bstr()
                        );
                        self.tell(new, format!("CONFLICT (rename involved in collision): {event}; this may result in nested conflict markers."));
                    }
                } else {
                    (self.slot(new).items, self.slot(new).names) = (items, Some(names));
                }
            }
        }
        Ok(())
    }

    /// Both sides have the file. Gives the result, and whether it is free of conflicts.
    fn merge_contents(
        &mut self,
        path: &[u8],
        items: Three<Option<Item>>,
        names: Option<&Three<Vec<u8>>>,
        extra_marker: usize,
    ) -> Outcome<(Item, bool)> {
        let [base, Some(ours), Some(theirs)] = items else {
            return Err(Failure::new(format!("cannot merge {}", path.as_bstr())));
        };
        let base_has = |same: &dyn Fn(Item) -> bool| base.is_some_and(same);
        let takes_their_mode = ours.mode == theirs.mode || base_has(&|base| base.mode == ours.mode);
        let mode = if takes_their_mode { theirs.mode } else { ours.mode };
        let is_mode_clean = takes_their_mode || base_has(&|base| base.mode == theirs.mode);
        let (id, is_clean) = match self.settings.favor {
            _ if ours.id == theirs.id || base_has(&|base| base.id == ours.id) => (theirs.id, true),
            _ if base_has(&|base| base.id == theirs.id) => (ours.id, true),
            _ if ours.mode == SUBMODULE => {
                return Err(Failure::new(format!("cannot merge the submodule {}", path.as_bstr())));
            }
            _ if ours.is_file() => {
                self.merge_files(path, [base.filter(|it| it.is_file()), Some(ours), Some(theirs)], names, extra_marker)?
            }
            Some(Favor::Theirs) => (theirs.id, true),
            favor => (ours.id, favor == Some(Favor::Ours)),
        };
        Ok((Item { mode, id }, is_clean && is_mode_clean))
    }

    fn merge_files(
        &mut self,
        path: &[u8],
        items: Three<Option<Item>>,
        names: Option<&Three<Vec<u8>>>,
        extra_marker: usize,
    ) -> Outcome<(Id, bool)> {
        let read = |item: Option<Item>| item.map_or(Ok(Default::default()), |item| self.repo.blob(item));
        let texts = [read(items[0])?, read(items[1])?, read(items[2])?];
        let labels = [0, 1, 2].map(|at| {
            names.map_or(self.labels[at].into(), |names| format!("{}:{}", self.labels[at], names[at].as_bstr()))
        });
        let mut settings = Settings { extra_marker: self.settings.extra_marker + extra_marker, ..self.settings };
        let driver = self.repo.attribute(path, "merge");
        let is_opaque =
            matches!(driver.as_deref(), Some("false" | "binary")) || texts.iter().any(|text| is_binary(text));
        match driver.as_deref() {
            Some("union") => settings.favor = Some(Favor::Union),
            None | Some("true" | "text" | "false" | "binary") => {}
            Some(name) => {
                return Err(Failure::new(format!(
                    "{}: the merge driver '{name}' is a program, and none can run here",
                    path.as_bstr()
                )));
            }
        }
        let (content, is_clean) = match settings.favor {
            _ if !is_opaque => {
                text::merge([&texts[0], &texts[1], &texts[2]], [&labels[0], &labels[1], &labels[2]], settings)
            }
            _ if self.is_virtual => (texts[0].to_vec(), true),
            Some(Favor::Ours) => (texts[OURS].to_vec(), true),
            Some(Favor::Theirs) => (texts[THEIRS].to_vec(), true),
            _ => {
                self.tell(
                    path,
                    format!("warning: Cannot merge binary files: {} ({} vs. {})", path.as_bstr(), labels[1], labels[2]),
                );
                (texts[OURS].to_vec(), false)
            }
        };
        self.tell(path, format!("Auto-merging {}", path.as_bstr()));
        Ok((self.repo.objects.draft(Kind::Blob, content), is_clean))
    }

    /// A free name for one side's version of a file that cannot stay where it is.
    fn aside(&self, path: &[u8], side: usize) -> Outcome<Vec<u8>> {
        let stem = [path, b"~", self.labels[side].replace('/', "_").as_bytes()].concat();
        let (mut name, mut number) = (stem.clone(), 0);
        while self.slots.contains_key(&name) || self.repo.find_in_tree(self.trees[OURS], &name)?.is_some() {
            (name, number) = ([&stem, format!("_{number}").as_bytes()].concat(), number + 1);
        }
        Ok(name)
    }

    fn settle(&mut self, path: &[u8], result: Option<Item>, conflict: Option<Three<Option<Item>>>) {
        self.results.insert(path.to_vec(), result);
        self.merged.conflicts.extend(conflict.map(|items| (path.to_vec(), items)));
    }

    fn split_types(&mut self, path: &[u8], items: Three<Option<Item>>) -> Outcome<()> {
        let is_file = |side: usize| items[side].is_some_and(Item::is_file);
        let count = if is_file(OURS) || is_file(THEIRS) { "one" } else { "both" };
        let outcome = format!("renamed {count} of them so each can be recorded somewhere");
        self.tell(
            path,
            format!("CONFLICT (distinct types): {} had different types on each side; {outcome}.", path.as_bstr()),
        );
        for side in [OURS, THEIRS] {
            let mut own = items;
            (own[0], own[other(side)]) =
                (items[0].filter(|base| items[side].is_some_and(|it| it.has_type_of(*base))), None);
            let name = if is_file(other(side)) { path.to_vec() } else { self.aside(path, side)? };
            self.settle(&name, items[side], Some(own));
        }
        Ok(())
    }

    fn resolve(&mut self, given: &[u8], mut slot: Slot) -> Outcome<()> {
        let (mut path, mut is_clean, [base, ours, theirs]) = (given.to_vec(), !slot.has_path_conflict, slot.items);
        self.results.insert(path.clone(), None);
        let simple = match () {
            () if ours == theirs || theirs == base => Some(ours),
            () => (ours == base).then_some(theirs),
        };
        let (folder, mut moved_side) = ([given, b"/"].concat(), None);
        let below = self.results.range(folder.clone()..).take_while(|(inner, _)| inner.starts_with(&folder));
        if simple != Some(None) && below.into_iter().any(|(_, item)| item.is_some()) {
            let is_our_folder = self.repo.find_in_tree(self.trees[OURS], given)?.is_some_and(|it| it.mode == TREE);
            let side = if ours.is_some() && !(is_our_folder && theirs.is_some()) { OURS } else { THEIRS };
            (path, is_clean, moved_side) = (self.aside(given, side)?, false, Some(side));
            if simple.is_some() && !slot.has_path_conflict {
                (slot.items[0], slot.items[other(side)]) = (None, None);
            }
            let (old, label, new) = (given.as_bstr(), self.labels[side], path.as_bstr());
            self.tell(
                &path,
                format!(
                    "CONFLICT (file/directory): directory in the way of {old} from {label}; moving it to {new} instead."
                ),
            );
        }
        let result = match (simple, ours, theirs) {
            (Some(result), ..) if !(slot.has_path_conflict && base.is_some() && ours.is_some() != theirs.is_some()) => {
                result
            }
            (_, Some(ours), Some(theirs)) if !ours.has_type_of(theirs) => return self.split_types(&path, slot.items),
            (_, Some(_), Some(_)) => {
                let (item, is_merged) = self.merge_contents(&path, slot.items, slot.names.as_ref(), 0)?;
                if !is_merged {
                    let kind = if base.is_some() { "content" } else { "add/add" };
                    self.tell(&path, format!("CONFLICT ({kind}): Merge conflict in {}", path.as_bstr()));
                } else if let Some(side) = moved_side {
                    // Only its name is left to resolve.
                    slot.items = [0, OURS, THEIRS].map(|at| (at == side).then_some(item));
                }
                is_clean &= is_merged;
                Some(item)
            }
            _ => {
                let side = if ours.is_some() { OURS } else { THEIRS };
                let (name, kept, gone) = (path.as_bstr(), self.labels[side], self.labels[other(side)]);
                if !slot.has_path_conflict || base.map(|it| it.id) != slot.items[side].map(|it| it.id) {
                    let outcome = format!("Version {kept} of {name} left in tree");
                    self.tell(
                        &path,
                        format!(
                            "CONFLICT (modify/delete): {name} deleted in {gone} and modified in {kept}.  {outcome}."
                        ),
                    );
                }
                is_clean = false;
                if self.is_virtual { base } else { slot.items[side] }
            }
        };
        self.settle(&path, result, (!is_clean).then_some(slot.items));
        Ok(())
    }

    fn run(mut self) -> Outcome<Merged> {
        let (repo, mut changes) = (self.repo, [Vec::new(), Vec::new(), Vec::new()]);
        for side in [OURS, THEIRS] {
            let plain = repo.compare_trees(self.trees[0], self.trees[side], Pathspec::ALL)?;
            for change in &plain {
                let slot =
                    self.slots.entry(change.path.clone()).or_insert(Slot { items: [change.old; 3], ..Slot::default() });
                slot.items[side] = change.new;
            }
            let finds_renames = repo.config.is_on("merge.renames", repo.config.is_on("diff.renames", true));
            changes[side] = if finds_renames { repo.find_renames(plain, Search::FOR_MERGES)? } else { plain };
        }
        if !self.is_virtual && repo.config.is_on("merge.directoryrenames", true) {
            let renames = [self.folder_renames(THEIRS, &changes[THEIRS])?, self.folder_renames(OURS, &changes[OURS])?];
            for (side, renames) in [OURS, THEIRS].into_iter().zip(renames) {
                self.follow_folders(side, &mut changes[side], &renames)?;
            }
        }
        let [_, ours, theirs] = changes.each_ref().map(|changes| {
            changes
                .iter()
                .filter(|it| it.source.is_some())
                .map(|it| (it.old_path(), &it.path[..]))
                .collect::<BTreeMap<_, _>>()
        });
        for (old, new) in &ours {
            self.follow_rename(OURS, old, new, theirs.get(old).copied())?;
        }
        for (old, new) in theirs.iter().filter(|(old, _)| !ours.contains_key(*old)) {
            self.follow_rename(THEIRS, old, new, None)?;
        }
        // What a folder holds comes first, since it decides whether a file can have the folder's name.
        for (path, slot) in self.slots.clone().into_iter().rev() {
            self.resolve(&path, slot)?;
        }
        let mut index = Index::of(repo.files_of(self.trees[OURS], Pathspec::ALL)?);
        let kept = self.results.iter().filter_map(|(path, item)| Some(Entry::new(path, (*item)?))).collect();
        index.update(&self.results.into_keys().collect::<Vec<_>>(), kept);
        Ok(Merged { tree: repo.draft_tree(&index), ..self.merged })
    }
}

impl Repository<'_> {
    /// `depth` counts the merges that this one makes a base for.
    pub fn merge_trees(
        &self,
        trees: Three<Id>,
        labels: Three<&str>,
        mut settings: Settings,
        depth: usize,
    ) -> Outcome<Merged> {
        if depth > 0 {
            (settings.favor, settings.extra_marker) = (None, 2 * depth);
        }
        let merged = Merged { tree: trees[OURS], conflicts: BTreeMap::new(), messages: BTreeMap::new() };
        let (slots, results) = Default::default();
        Merger { repo: self, trees, labels, settings, is_virtual: depth > 0, slots, results, merged }.run()
    }
}
