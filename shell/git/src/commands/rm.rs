//! `git rm`.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use super::Argv;
use crate::diff::Change;
use crate::store::SUBMODULE;
use crate::store::index::Index;
use crate::worktree::Pathspec;
use crate::{Args, Repository};

/// Fails if a removal would lose content that no commit has.
fn check_nothing_is_lost(repo: &Repository, index: &mut Index, paths: &Pathspec, keeps_files: bool) -> Outcome<()> {
    let (unstaged, staged) =
        (repo.unstaged(index, paths)?, repo.staged_changes(index, repo.tree_of(repo.head())?, paths)?);
    let find = |changes: &'_ [Change], path: &[u8]| {
        changes.binary_search_by(|it| it.path[..].cmp(path)).ok().map(|at| changes[at].new.is_some())
    };
    let mut groups = [
        ("staged content different from both the\nfile and the HEAD", "use -f to force removal", Vec::new()),
        ("changes staged in the index", "use --cached to keep the file, or -f to force removal", Vec::new()),
        ("local modifications", "use --cached to keep the file, or -f to force removal", Vec::new()),
    ];
    for entry in index.entries.iter().filter(|entry| entry.stage == 0 && paths.matches(&entry.path)) {
        match (find(&staged, &entry.path).is_some(), find(&unstaged, &entry.path)) {
            (_, Some(false)) => {}
            (true, Some(true)) => groups[0].2.push(entry),
            (true, None) if !keeps_files => groups[1].2.push(entry),
            (false, Some(true)) if !keeps_files => groups[2].2.push(entry),
            _ => {}
        }
    }
    for (problem, advice, entries) in groups.iter().filter(|group| !group.2.is_empty()) {
        let list: String = entries.iter().map(|entry| format!("\n    {}", entry.path.as_bstr())).collect();
        note!(
            repo,
            "error: the following {} {problem}:{list}\n({advice})",
            if entries.len() == 1 { "file has" } else { "files have" }
        );
    }
    if groups.iter().all(|group| group.2.is_empty()) { Ok(()) } else { Err(Failure::Exit(1)) }
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(
        repo,
        argv,
        "rm [<options>] [--] <pathspec>...",
        &["-r -f|--force --cached -n|--dry-run -q|--quiet --ignore-unmatch"],
    )?;
    let (paths, mut index, keeps_files) = (repo.pathspec(&args.all())?, repo.locked_index()?, args.has("--cached"));
    if paths.is_empty() {
        return Err(Failure::new("No pathspec was given. Which files should I remove?"));
    }
    let mut changes: Vec<_> = index
        .entries
        .iter()
        .filter(|it| paths.matches(&it.path))
        .map(|it| Change::new(&it.path, Some(it.item), None))
        .collect();
    changes.dedup_by(|a, b| a.path == b.path);
    if let Some(pattern) =
        paths.unmatched(index.entries.iter().map(|entry| &entry.path[..])).filter(|_| !args.has("--ignore-unmatch"))
    {
        return Err(Failure::new(format!("pathspec '{}' did not match any files", pattern.given.as_bstr())));
    } else if let Some(folder) =
        paths.included().find(|it| !args.has("-r") && (it.path.is_empty() || !index.below(&it.path).is_empty()))
    {
        return Err(Failure::new(format!("not removing '{}' recursively without -r", folder.given.as_bstr())));
    } else if let Some(change) = changes.iter().find(|change| change.modes()[0] == SUBMODULE && !keeps_files) {
        return Err(Failure::new(format!(
            "'{}' is a submodule, and those cannot be removed here",
            change.path.as_bstr()
        )));
    }
    if !args.has("--force") {
        check_nothing_is_lost(repo, &mut index, &paths, keeps_files)?;
    }
    if !args.has("--dry-run") {
        if keeps_files {
            index.apply(&changes)
        } else {
            repo.write_changes(&mut index, &changes)?
        }
        repo.save_index(&mut index)?;
    }
    for change in changes.iter().filter(|_| !args.has("--quiet")) {
        say!(repo, "rm '{}'", change.path.as_bstr());
    }
    Ok(0)
}
