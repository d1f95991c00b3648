//! Tracing each line back to the commit that wrote it.

use std::collections::BTreeMap;
use std::rc::Rc;

use bstr::ByteSlice;
use foldhash::HashSet;
use heimdall_command::{Failure, Outcome};

use crate::diff::lines::{Compared, Comparison, Whitespace};
use crate::diff::renames::Search;
use crate::history::selection::Tip;
use crate::history::walk::{Settings, Walk};
use crate::store::{Id, Item, Kind};
use crate::worktree::Pathspec;
use crate::{Args, Repository};

/// A version of the file. The null id stands for the working tree.
pub(super) struct Origin {
    pub commit: Id,
    pub path: Vec<u8>,
    /// The search ended here, so the lines may be older.
    pub is_boundary: bool,
    pub previous: Option<(Id, Vec<u8>)>,
}

pub(super) struct Line {
    pub origin: Rc<Origin>,
    /// Its place in the final file, and in the origin's, from 0.
    pub number: usize,
    pub original: usize,
}

/// Lines that may stem from a version: each one's place there, and in the final file.
type Suspects = Vec<(usize, usize)>;

pub(super) struct Blame<'a> {
    repo: &'a Repository<'a>,
    pub item: Item,
    start: (Id, Vec<u8>),
    /// The commits that are searched, if those are not all.
    range: Option<HashSet<Id>>,
    comparison: Comparison,
    first_parent: bool,
    root_is_boundary: bool,
    /// By time, so that a version has all of its suspects before it is taken.
    pending: BTreeMap<(i64, Id, Vec<u8>), (Item, Suspects)>,
}

impl<'a> Blame<'a> {
    pub fn start(repo: &'a Repository<'a>, tips: &[Tip], path: &[u8], args: &Args) -> Outcome<Self> {
        let tip = tips.iter().find(|tip| !tip.is_hidden);
        let name = tip.map_or(&b"HEAD"[..], |tip| &tip.name);
        let commit = repo.require(name, Kind::Commit)?;
        let mut item = repo.find_in_tree(repo.commit(commit)?.tree, path)?.filter(|item| item.kind() == Kind::Blob);
        if tip.is_none() && (item.is_some() || !repo.index()?.stages(path).is_empty()) {
            let unreadable = |error| Failure::about(format_args!("Cannot lstat '{}'", path.as_bstr()), error);
            item = repo.working_item(path, Some(&repo.fs.symlink_metadata(path).map_err(unreadable)?), item)?;
        }
        let item =
            item.ok_or_else(|| Failure::new(format!("no such path '{}' in {}", path.as_bstr(), name.as_bstr())))?;
        let (settings, mut range) = (Settings::read(repo, args, Pathspec::default())?, None);
        if settings.since.is_some() || tips.iter().any(|tip| tip.is_hidden) {
            range = Some(
                Walk::new(repo, &[tips, &[Tip::new(commit, name, false)]].concat(), settings)?
                    .all()?
                    .into_iter()
                    .collect(),
            );
        }
        Ok(Self {
            repo,
            item,
            start: (if tip.is_some() { commit } else { Id::NULL }, path.to_vec()),
            range,
            comparison: Comparison { whitespace: Whitespace::from_args(args), ..Comparison::default() },
            first_parent: args.has("--first-parent"),
            root_is_boundary: !args.has("--root"),
            pending: BTreeMap::new(),
        })
    }

    /// The file in a parent, under its old name if the commit renamed it.
    fn version_in(&self, parent: Id, commit: Id, path: &[u8]) -> Outcome<Option<(Id, Vec<u8>, Item)>> {
        let (repo, tree) = (self.repo, self.repo.commit(parent)?.tree);
        if let Some(item) = repo.find_in_tree(tree, path)?.filter(|item| item.kind() == Kind::Blob) {
            return Ok(Some((parent, path.to_vec(), item)));
        }
        let new_tree = if commit == Id::NULL { repo.draft_tree(&repo.index()?) } else { repo.commit(commit)?.tree };
        let mut changes = repo.compare_trees(tree, new_tree, Pathspec::ALL)?;
        changes.retain(|change| change.new.is_none() || change.path == path);
        let moved = repo.find_renames(changes, Search::DEFAULT)?.into_iter().find(|change| change.source.is_some());
        Ok(moved.and_then(|change| Some((parent, change.old_path().to_vec(), change.old?))))
    }

    fn pass_on(&mut self, (commit, path, item): (Id, Vec<u8>, Item), suspects: Suspects) -> Outcome<()> {
        if !suspects.is_empty() {
            self.pending
                .entry((self.repo.commit(commit)?.time, commit, path))
                .or_insert((item, Vec::new()))
                .1
                .extend(suspects);
        }
        Ok(())
    }

    /// Takes the suspects that the older version has too, with their places there.
    fn inherited(&self, old: Item, new: Item, suspects: &mut Suspects) -> Outcome<Suspects> {
        let (old, new, mut inherited) = (self.repo.blob(old)?, self.repo.blob(new)?, Vec::new());
        let edits = Compared::new(&old, &new, self.comparison).edits;
        suspects.retain(|&(place, number)| {
            let before = edits[..edits.partition_point(|edit| edit.new.start <= place)].last();
            let is_new = before.is_some_and(|edit| place < edit.new.end);
            inherited
                .extend((!is_new).then(|| (before.map_or(place, |edit| place - edit.new.end + edit.old.end), number)));
            is_new
        });
        Ok(inherited)
    }

    /// Gives the lines in order.
    pub fn run(mut self, numbers: impl Iterator<Item = usize>) -> Outcome<Vec<Line>> {
        let (repo, (commit, path), mut lines) = (self.repo, self.start.clone(), Vec::new());
        self.pending.insert((i64::MAX, commit, path), (self.item, numbers.map(|number| (number, number)).collect()));
        while let Some(((_, commit, path), (item, mut suspects))) = self.pending.pop_last() {
            let is_outside = commit != Id::NULL && self.range.as_ref().is_some_and(|range| !range.contains(&commit));
            let mut parents = match commit {
                Id::NULL => repo.head().into_iter().chain(repo.reference("MERGE_HEAD")).collect(),
                _ => repo.commit(commit)?.parents.clone(),
            };
            let is_boundary = is_outside || (parents.is_empty() && self.root_is_boundary);
            parents.truncate(if is_outside {
                0
            } else if self.first_parent {
                1
            } else {
                usize::MAX
            });
            let versions: Vec<_> = parents
                .iter()
                .filter_map(|id| self.version_in(*id, commit, &path).transpose())
                .collect::<Outcome<_>>()?;
            if let Some(same) = versions.iter().find(|(.., old)| old.id == item.id) {
                self.pass_on(same.clone(), suspects)?;
                continue;
            }
            let previous = versions.first().map(|(parent, path, _)| (*parent, path.clone()));
            for version in versions {
                let inherited = self.inherited(version.2, item, &mut suspects)?;
                self.pass_on(version, inherited)?;
            }
            let origin = Rc::new(Origin { commit, path, is_boundary, previous });
            lines.extend(suspects.into_iter().map(|(original, number)| Line {
                origin: origin.clone(),
                number,
                original,
            }));
        }
        lines.sort_by_key(|line| line.number);
        Ok(lines)
    }
}
