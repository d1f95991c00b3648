//! `git stash`.
//!
//! A stash is a commit of the working tree. Its parents are the commit that it was made on, one of the index, and
//! perhaps one of the untracked files. The log of `refs/stash` is the list.

mod push;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use super::status::Status;
use super::{Argv, checkout, log};
use crate::diff::{self, Change};
use crate::history::printer::{Merges, Printer};
use crate::store::refs::LogEntry;
use crate::store::{Id, Kind};
use crate::worktree::{Pathspec, look};
use crate::{Args, Repository};

const REFERENCE: &str = "refs/stash";

struct Stash {
    name: String,
    /// Its place in the list, unless it was named as a plain commit.
    number: Option<usize>,
    id: Id,
    /// The trees.
    base: Id,
    staged: Id,
    working: Id,
    untracked: Id,
}

/// Whether writing a new file would destroy one that is there.
fn is_blocked(repo: &Repository, path: &[u8]) -> bool {
    let is_file = |slash| look(&repo.fs, &path[..slash]).is_some_and(|found| !found.is_dir());
    look(&repo.fs, path).is_some() || path.find_iter("/").any(is_file)
}

impl Stash {
    fn named(repo: &Repository, given: Option<&String>) -> Outcome<Self> {
        let name = match given.map_or("0", String::as_str) {
            _ if given.is_none() && repo.reference(REFERENCE).is_none() => {
                return Err(repo.fail(1, "No stash entries found."));
            }
            number if number.len() < 7 && number.parse::<usize>().is_ok() => format!("{REFERENCE}@{{{number}}}"),
            name => name.into(),
        };
        let invalid = || repo.fail(1, format_args!("error: {name} is not a valid reference"));
        let id = repo.find(name.as_bytes(), Kind::Commit)?.ok_or_else(invalid)?;
        let commit = repo.commit(id)?;
        let [base, staged, rest @ ..] = &commit.parents[..] else {
            return Err(Failure::new(format!("'{name}' is not a stash-like commit")));
        };
        let number = name
            .trim_start_matches("refs/")
            .strip_prefix("stash@{")
            .and_then(|rest| rest.strip_suffix('}')?.parse().ok());
        let (base, staged, untracked) =
            (repo.commit(*base)?.tree, repo.commit(*staged)?.tree, repo.tree_of(rest.first().copied())?);
        Ok(Self { name, number, id, base, staged, working: commit.tree, untracked })
    }

    fn place(&self, repo: &Repository) -> Outcome<usize> {
        self.number.ok_or_else(|| repo.fail(1, format_args!("error: '{}' is not a stash reference", self.name)))
    }

    fn drop(&self, repo: &Repository, is_quiet: bool) -> Outcome<()> {
        let (number, lock, mut entries) = (self.place(repo)?, repo.lock(REFERENCE)?, repo.log_of(REFERENCE));
        if entries.get(number).is_none_or(|entry| entry.new != self.id) {
            return Err(Failure::new("another process has changed the list of stashes"));
        }
        let dropped = entries.remove(number);
        if let Some(newer) = number.checked_sub(1) {
            entries[newer].old = dropped.old;
        }
        match entries.first() {
            Some(newest) => {
                repo.write(&format!("logs/{REFERENCE}"), entries.iter().rev().map(LogEntry::line).collect::<String>())?;
                lock.commit(format!("{}\n", newest.new).as_bytes())?;
            }
            None => {
                drop(lock);
                repo.delete_ref(REFERENCE)?;
            }
        }
        if !is_quiet {
            say!(repo, "Dropped {} ({})", self.name, self.id);
        }
        Ok(())
    }

    fn apply(&self, repo: &Repository, restores_index: bool, is_quiet: bool) -> Outcome {
        let mut index = repo.locked_index()?;
        if repo.list_conflicts(&index)? {
            note!(repo, "error: could not write index");
            return Ok(1);
        }
        let (ours, settings) = (repo.draft_tree(&index), repo.merge_settings(&Args::default())?);
        let labels = [
            "Stash base",
            if ours == self.base { "Version stash was based on" } else { "Updated upstream" },
            "Stashed changes",
        ];
        let staged = restores_index
            .then(|| repo.merge_trees([self.base, ours, self.staged], labels, settings, 0))
            .transpose()?;
        let untracked = repo.compare_trees(Id::empty_tree(), self.untracked, Pathspec::ALL)?;
        if staged.as_ref().is_some_and(|staged| !staged.conflicts.is_empty()) {
            return Err(repo.fail(1, "error: conflicts in index. Try without --index."));
        }
        repo.check_writes(&untracked)?;
        let mut merged = repo.merge_trees([self.base, ours, self.working], labels, settings, 0)?;
        merged.messages.retain(|_, _| !is_quiet);
        if self.base == self.working && !is_quiet {
            say!(repo, "Already up to date.");
        }
        let is_merged = repo.check_out_merge(&mut index, ours, &merged)?;
        let (blocked, free): (Vec<_>, Vec<_>) =
            untracked.into_iter().partition(|change| is_blocked(repo, &change.path));
        repo.write_files(&free)?;
        for change in &blocked {
            note!(repo, "{} already exists, no checkout", change.path.as_bstr());
        }
        if is_merged && merged.conflicts.is_empty() {
            index = repo.locked_index()?;
            // Without `--index` only the new files stay staged, since they would otherwise be untracked.
            let mut changes =
                repo.changes_to(&index, staged.as_ref().map_or(ours, |staged| staged.tree), Pathspec::ALL)?;
            changes.retain(|change| restores_index || change.new.is_some());
            changes.iter().filter_map(|change| change.new).try_for_each(|item| repo.objects.keep(item.id).map(drop))?;
            index.apply(&changes);
            repo.save_index(&mut index)?;
        }
        if !is_quiet {
            Status::collect(repo, &mut index, repo.head(), Pathspec::ALL, &Args::default())?
                .print(&Args::default(), false)?;
        }
        Ok(u8::from(!is_merged || !merged.conflicts.is_empty() || !blocked.is_empty()))
    }

    fn pop(&self, repo: &Repository, restores_index: bool, is_quiet: bool) -> Outcome {
        self.place(repo)?;
        if self.apply(repo, restores_index, is_quiet)? != 0 {
            say!(repo, "The stash entry is kept in case you need it again.");
            return Ok(1);
        }
        self.drop(repo, is_quiet).map(|()| 0)
    }

    fn show(&self, repo: &Repository, args: &Args) -> Outcome {
        let (mut options, mut changes) = (repo.diff_options(args)?, Vec::<Change>::new());
        options.stat |= !options.shows_anything();
        if !args.has("--only-untracked") {
            changes = repo.compare_trees(self.base, self.working, Pathspec::ALL)?;
        }
        if args.has_any(&["--include-untracked", "--only-untracked"]) {
            changes.extend(repo.compare_trees(Id::empty_tree(), self.untracked, Pathspec::ALL)?);
            changes.sort_by(|a, b| a.path.cmp(&b.path));
        }
        repo.write_diff(&mut repo.context.stdout(), &repo.refine(changes, &options)?, &options).map(|_| 0)
    }
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let (verb, rest) = argv
        .split_first()
        .filter(|(first, _)| !first.starts_with(b"-"))
        .map_or((&b"push"[..], argv), |(first, rest)| (first, rest));
    let parse = |lists: &[&'static str]| {
        Args::parse(repo, rest, "stash [push | list | show | apply | pop | drop | clear | branch] [<options>]", lists)
    };
    match verb {
        b"push" | b"save" => push::run(repo, &parse(&[push::OPTIONS])?, verb == b"save"),
        b"list" if repo.reference(REFERENCE).is_none() => Ok(0),
        b"list" => {
            let args = parse(&log::OPTIONS[3..])?;
            log::print_reflog(
                repo,
                REFERENCE,
                &args,
                Printer::new(repo, &args, "%gd: %gs", Pathspec::ALL, Merges::FirstParent)?,
            )
        }
        b"show" => {
            let args = parse(&["-u|--include-untracked --only-untracked", diff::OPTIONS])?;
            Stash::named(repo, args.words().first())?.show(repo, &args)
        }
        b"apply" | b"pop" => {
            let args = parse(&["--index -q|--quiet"])?;
            let action = if verb == b"pop" { Stash::pop } else { Stash::apply };
            action(&Stash::named(repo, args.words().first())?, repo, args.has("--index"), args.has("--quiet"))
        }
        b"drop" => {
            let args = parse(&["-q|--quiet"])?;
            Stash::named(repo, args.words().first())?.drop(repo, args.has("--quiet")).map(|()| 0)
        }
        b"clear" => parse(&[]).and_then(|_| repo.delete_ref(REFERENCE)).map(|()| 0),
        b"branch" => {
            let words = parse(&[])?.words();
            let (name, stash) = (
                words.first().ok_or_else(|| repo.fail(1, "No branch name specified"))?,
                Stash::named(repo, words.get(1))?,
            );
            match checkout::checkout(repo, &["-b".into(), name.clone().into(), format!("{}^", stash.id).into()])? {
                0 => stash.pop(repo, true, false),
                status => Ok(status),
            }
        }
        _ => Err(Failure::new(format!(
            "subcommand wasn't specified; 'push' can't be assumed due to unexpected token '{}'",
            verb.as_bstr()
        ))),
    }
}
