//! `git stash push`.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use super::REFERENCE;
use crate::diff::Change;
use crate::history::NewCommit;
use crate::store::Id;
use crate::store::index::Index;
use crate::worktree::Pathspec;
use crate::{Args, Repository};

pub(super) const OPTIONS: &str =
    "-m|--message= -u|--include-untracked -a|--all -k|--keep-index --no-keep-index -S|--staged -q|--quiet";

/// With `is_save` the operands are the message, and not paths.
pub(super) fn run(repo: &Repository, args: &Args, is_save: bool) -> Outcome {
    let paths = if is_save { Pathspec::default() } else { repo.pathspec(&args.all())? };
    let given = args.text("--message").or(Some(args.words().join(" ")).filter(|words| is_save && !words.is_empty()));
    let (mut index, is_quiet, only_staged) = (repo.locked_index()?, args.has("--quiet"), args.has("--staged"));
    let head = repo.head().ok_or_else(|| repo.fail(1, "You do not have the initial commit yet"))?;
    let untracked = match args.last_of(&["--include-untracked", "--all"]) {
        Some(flag) => {
            repo.untracked_files(&index, &if flag == "--all" { Default::default() } else { repo.ignores() }, &paths)?
        }
        None => Vec::new(),
    };
    // Another repository stays where it is, and so does a protected file, which could not be put back.
    let (untracked, kept): (Vec<_>, Vec<_>) =
        untracked.into_iter().partition(|path| !path.ends_with(b"/") && repo.fs.check_changeable(path).is_ok());
    for path in kept {
        note!(repo, "Ignoring path {}", path.as_bstr());
    }
    if repo.list_conflicts(&index)? {
        return Err(repo.fail(1, "error: could not write index"));
    } else if let Some(entry) = index.entries.iter().find(|entry| entry.is_intended()) {
        return Err(repo.fail(
            1,
            format_args!(
                "error: Entry '{}' not uptodate. Cannot save the current worktree state",
                entry.path.as_bstr()
            ),
        ));
    } else if let Some(pattern) =
        paths.unmatched(index.entries.iter().map(|it| &it.path[..]).chain(untracked.iter().map(Vec::as_slice)))
    {
        return Err(repo.fail(
            1,
            format_args!("error: pathspec '{}' did not match any file(s) known to git", pattern.given.as_bstr()),
        ));
    }
    let (base, staged) = (repo.commit(head)?.tree, repo.draft_tree(&index));
    let staged_changes = repo.compare_trees(base, staged, &paths)?;
    let mut dirty: Vec<_> = repo
        .unstaged(&mut index, &paths)?
        .into_iter()
        .filter(|it| it.modes()[0] != crate::store::SUBMODULE)
        .map(|it| it.path)
        .collect();
    if only_staged && staged_changes.iter().any(|change| dirty.contains(&change.path)) {
        return Err(Failure::new("a file with both staged and unstaged changes cannot be split by --staged here"));
    }
    dirty.retain(|_| !only_staged);
    if staged_changes.is_empty() && dirty.is_empty() && untracked.is_empty() {
        return if is_quiet { Ok(0) } else { repo.print("No local changes to save\n").map(|()| 0) };
    }
    // A file that was only taken out of the index is about to be overwritten too.
    dirty.extend(staged_changes.iter().filter(|change| change.new.is_none()).map(|change| change.path.clone()));
    let (mut working, mut others) = (index.draft(), Index::default());
    repo.stage_all(&mut working, &dirty)?;
    repo.stage_all(&mut others, &untracked)?;

    let goal = if args.last_of(&["--keep-index", "--no-keep-index"]) == Some("--keep-index") { staged } else { base };
    let undone = match only_staged {
        true => repo.changes_to(&index, base, &paths)?,
        false => repo.changes_for_hard_reset(&mut index, goal, &paths)?,
    };
    let removed: Vec<_> = untracked.iter().map(|path| Change::new(path, None, None)).collect();
    repo.check_writes(&undone).and_then(|()| repo.check_writes(&removed))?;

    let branch = repo.branch().unwrap_or("(no branch)".into());
    let place = format!("{branch}: {}", repo.one_line(head)?);
    let commit = |tree: Id, parents: &[Id], message: &str| {
        let (author, committer) = (repo.identity_or_default("author")?, repo.identity_or_default("committer")?);
        repo.write_commit(NewCommit { tree, parents, author, committer, message: message.as_bytes() })
    };
    let mut parents = vec![head, commit(staged, &[head], &format!("index on {place}\n"))?];
    if args.has_any(&["--include-untracked", "--all"]) {
        parents.push(commit(repo.draft_tree(&others), &[], &format!("untracked files on {place}\n"))?);
    }
    let message = given.map_or(format!("WIP on {place}"), |text| format!("On {branch}: {text}"));
    repo.set_ref(REFERENCE, commit(repo.draft_tree(&working), &parents, &message)?, &message)?;
    repo.write_files(&removed)?;
    repo.write_changes(&mut index, &undone)?;
    repo.save_index(&mut index)?;
    if paths.is_empty() && !only_staged {
        repo.set_ref("ORIG_HEAD", head, "").and_then(|()| repo.set_ref("HEAD", head, "reset: moving to HEAD"))?;
        repo.forget_merge()?;
    }
    if !is_quiet {
        say!(repo, "Saved working directory and index state {message}");
    }
    Ok(0)
}
