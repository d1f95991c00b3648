//! `git restore`, which is also `git checkout` with paths.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use super::Argv;
use crate::diff::Change;
use crate::merge::text;
use crate::store::index::Index;
use crate::store::{Id, Item, Kind};
use crate::worktree::Pathspec;
use crate::{Args, Repository};

pub(super) const CONFLICT_OPTIONS: &str = "--ours --theirs -m|--merge --conflict=";

pub(super) struct Restore {
    /// The tree to take the files from, in place of the index.
    pub source: Option<Id>,
    pub to_index: bool,
    pub to_files: bool,
    /// Whether files stay that the source lacks.
    pub overlays: bool,
}

/// What the files of the paths that are in conflict become.
fn conflicted_files(repo: &Repository, index: &Index, paths: &Pathspec, args: &Args) -> Outcome<Vec<Change>> {
    let mut changes = Vec::new();
    for stages in index.conflicts().filter(|stages| paths.matches(&stages[0].path)) {
        let (path, stage) = (&stages[0].path, |stage| Some(stages.iter().find(|entry| entry.stage == stage)?.item));
        let lacks = |what: &str| repo.fail(1, format_args!("error: path '{}' {what}", path.as_bstr()));
        let item = match args.last_of(&["--ours", "--theirs", "--merge", "--conflict"]) {
            None => return Err(lacks("is unmerged")),
            Some("--ours") => stage(2).ok_or_else(|| lacks("does not have our version"))?,
            Some("--theirs") => stage(3).ok_or_else(|| lacks("does not have their version"))?,
            Some(_) => {
                let (ours, theirs) =
                    stage(2).zip(stage(3)).ok_or_else(|| lacks("does not have all necessary versions"))?;
                let base = stage(1).map_or(Ok(Default::default()), |item| repo.blob(item))?;
                let (merged, _) = text::merge(
                    [&base, &repo.blob(ours)?, &repo.blob(theirs)?],
                    ["base", "ours", "theirs"],
                    repo.merge_settings(args)?,
                );
                Item { id: repo.objects.draft(Kind::Blob, merged), ..ours }
            }
        };
        changes.push(Change::new(path, None, Some(item)));
    }
    Ok(changes)
}

impl Restore {
    /// Gives the number of files that were written.
    pub fn run(&self, repo: &Repository, paths: &Pathspec, args: &Args) -> Outcome<usize> {
        let mut index = repo.locked_index()?;
        let stored = self.source.map_or(Ok(Vec::new()), |tree| repo.files_of(tree, paths))?;
        let tracked = index.entries.iter().filter(|_| self.source.is_none() || !self.overlays);
        if let Some(pattern) = paths.unmatched(stored.iter().chain(tracked).map(|entry| &entry.path[..])) {
            return Err(repo.fail(
                1,
                format_args!("error: pathspec '{}' did not match any file(s) known to git", pattern.given.as_bstr()),
            ));
        }
        let is_unsettled = |path: &&Vec<u8>| paths.matches(path) && stored.iter().all(|entry| entry.path != **path);
        if let Some(path) = index
            .conflicts()
            .map(|stages| &stages[0].path)
            .find(is_unsettled)
            .filter(|_| self.source.is_some() && !self.to_index)
        {
            return Err(repo.fail(1, format_args!("error: path '{}' is unmerged", path.as_bstr())));
        }
        let is_wanted = |change: &Change| change.new.is_some() || !self.overlays;
        let mut files = Vec::new();
        match self.source {
            Some(tree) if self.to_files && self.to_index => {
                files = repo.changes_for_hard_reset(&mut index, tree, paths)?.into_iter().filter(is_wanted).collect();
                repo.write_changes(&mut index, &files)?;
            }
            Some(tree) if self.to_files => {
                files = repo
                    .compare_trees(repo.draft_working_tree(&mut index, paths)?, tree, paths)?
                    .into_iter()
                    .filter(is_wanted)
                    .collect();
                repo.write_files(&files)?;
            }
            Some(tree) => {
                index.apply(&repo.changes_to(&index, tree, paths)?.into_iter().filter(is_wanted).collect::<Vec<_>>())
            }
            None => {
                let conflicted = conflicted_files(repo, &index, paths, args)?;
                let dirty = repo.unstaged(&mut index, paths)?.into_iter().filter(|change| change.old.is_some());
                files = dirty.map(|change| Change::new(&change.path, change.new, change.old)).collect();
                repo.check_writes(&conflicted)?;
                repo.write_changes(&mut index, &files)?;
                repo.write_files(&conflicted)?;
                files.extend(conflicted);
            }
        }
        repo.save_index(&mut index).map(|()| files.len())
    }
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let options = "-s|--source= -S|--staged -W|--worktree -q|--quiet --overlay --no-overlay";
    let args = Args::parse(
        repo,
        argv,
        "restore [<options>] [--source=<tree>] [--] <pathspec>...",
        &[options, CONFLICT_OPTIONS],
    )?;
    let (paths, to_index) = (repo.pathspec(&args.all())?, args.has("--staged"));
    if paths.is_empty() {
        return Err(Failure::new("you must specify path(s) to restore"));
    }
    let source = args.value("--source").or(to_index.then_some(b"HEAD"));
    let source = source.map(|name| {
        repo.find(name, Kind::Tree)?.ok_or_else(|| Failure::new(format!("could not resolve {}", name.as_bstr())))
    });
    let overlays = args.last_of(&["--overlay", "--no-overlay"]) == Some("--overlay");
    Restore { source: source.transpose()?, to_index, to_files: args.has("--worktree") || !to_index, overlays }
        .run(repo, &paths, &args)
        .map(|_| 0)
}
