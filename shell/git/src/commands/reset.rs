//! `git reset`.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use super::{Argv, pick};
use crate::history::selection::unknown;
use crate::store::index::Index;
use crate::store::{Id, Kind};
use crate::worktree::Pathspec;
use crate::{Args, Repository};

/// `--merge`: undoes what is staged or in conflict, and keeps the changes that are only in the files.
fn undo_staged(repo: &Repository, index: &mut Index, tree: Id) -> Outcome<()> {
    let (changes, dirty) = (repo.changes_to(index, tree, Pathspec::ALL)?, repo.unstaged(index, Pathspec::ALL)?);
    let is_changed = |path: &[u8]| changes.iter().any(|change| change.path == path);
    if let Some(change) = dirty.iter().find(|change| change.new.is_some() && is_changed(&change.path)) {
        return Err(Failure::new(format!(
            "Entry '{}' not uptodate. Could not reset index file.",
            change.path.as_bstr()
        )));
    }
    for change in changes.iter().filter(|change| index.stages(&change.path).is_empty()) {
        if let Some(file) = repo.untracked_in_the_way(index, &change.path)? {
            return Err(Failure::new(format!(
                "Untracked working tree file '{}' would be overwritten by merge.",
                file.as_bstr()
            )));
        }
    }
    repo.write_changes(index, &changes)
}

fn move_head(repo: &Repository, commit: Option<Id>, name: &str) -> Outcome<()> {
    repo.head().map_or(Ok(()), |old| repo.set_ref("ORIG_HEAD", old, ""))?;
    commit.map_or(Ok(()), |commit| repo.set_ref("HEAD", commit, &format!("reset: moving to {name}")))?;
    pick::finish_step(repo)?;
    repo.forget_merge()
}

/// Goes back to a commit as `reset --merge` does, which is how an operation is aborted.
pub(super) fn abort_to(repo: &Repository, commit: Option<Id>, name: &str) -> Outcome<()> {
    let mut index = repo.locked_index()?;
    undo_staged(repo, &mut index, repo.tree_of(commit)?)?;
    repo.save_index(&mut index)?;
    move_head(repo, commit, name)
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(
        repo,
        argv,
        "reset [<mode>] [<commit>] [--] [<pathspec>...]",
        &["--soft --mixed --hard --merge --keep -q|--quiet"],
    )?;
    let (mut operands, mode) = (
        args.operands.clone(),
        args.last_of(&["--soft", "--mixed", "--hard", "--merge", "--keep"]).unwrap_or("--mixed"),
    );
    let name = match operands.first() {
        Some(first) if args.paths.is_some() || first == b"HEAD" || repo.find(first, Kind::Tree)?.is_some() => {
            operands.remove(0)
        }
        Some(first) if repo.cwd.symlink_metadata(first).is_err() && first.find_byteset("*?[:").is_none() => {
            return Err(unknown(first));
        }
        _ => b"HEAD".into(),
    };
    let paths = repo.pathspec(&[operands, args.paths.clone().unwrap_or_default()].concat())?;
    let (commit, mut index) = (repo.find(&name, Kind::Commit)?, repo.locked_index()?);
    let tree = match repo.find(&name, Kind::Tree)? {
        Some(tree) if commit.is_some() || !paths.is_empty() => tree,
        None if name == b"HEAD" => Id::empty_tree(),
        _ => return Err(Failure::new(format!("Failed to resolve '{}' as a valid revision.", name.as_bstr()))),
    };
    match mode {
        "--mixed" => index.apply(&repo.changes_to(&index, tree, &paths)?),
        _ if !paths.is_empty() => return Err(Failure::new(format!("Cannot do {} reset with paths.", &mode[2..]))),
        "--hard" => repo.reset_hard(&mut index, tree, &paths)?,
        "--merge" => undo_staged(repo, &mut index, tree)?,
        _ if repo.has("MERGE_HEAD") || index.conflicts().next().is_some() => {
            return Err(Failure::new(format!("Cannot do a {} reset in the middle of a merge.", &mode[2..])));
        }
        "--keep" if repo.move_between(&mut index, repo.tree_of(repo.head())?, tree, "reset")? => {
            index.apply(&repo.changes_to(&index, tree, &paths)?)
        }
        "--keep" => return Err(Failure::new(format!("Could not reset index file to revision '{}'.", name.as_bstr()))),
        _ => {}
    }
    let unstaged = if mode == "--mixed" { repo.unstaged(&mut index, Pathspec::ALL)? } else { Vec::new() };
    repo.save_index(&mut index)?;
    if paths.is_empty() {
        move_head(repo, commit, &name.to_str_lossy())?;
    }
    if args.has("--quiet") {
        return Ok(0);
    } else if let Some(commit) = commit.filter(|_| mode == "--hard") {
        say!(repo, "HEAD is now at {}", repo.one_line(commit)?);
    } else if !unstaged.is_empty() {
        say!(repo, "Unstaged changes after reset:");
        unstaged
            .iter()
            .try_for_each(|change| repo.print([&[change.letter() as u8, b'\t'], &change.path[..], b"\n"].concat()))?;
    }
    Ok(0)
}
