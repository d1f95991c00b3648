//! `git add`.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use super::Argv;
use crate::store::index::{Entry, INTENT_TO_ADD, Index};
use crate::store::{EXECUTABLE, FILE, Item, Kind};
use crate::worktree::{Pathspec, checkout};
use crate::{Args, Repository};

const OPTIONS: &str = "-A|--all -u|--update -f|--force -n|--dry-run -v|--verbose -N|--intent-to-add --renormalize \
    --no-all|--ignore-removal --chmod=";

/// The ignored files and folders that were asked for by name. It fails for a name that matches nothing.
fn named_but_ignored(repo: &Repository, index: &Index, paths: &Pathspec, new: &[Vec<u8>]) -> Outcome<Vec<Vec<u8>>> {
    let mut ignored = Vec::new();
    for pattern in paths.included() {
        let is_known = !index.stages(&pattern.path).is_empty() || !index.below(&pattern.path).is_empty();
        if is_known || new.iter().chain(index.entries.iter().map(|entry| &entry.path)).any(|path| pattern.matches(path))
        {
            continue;
        } else if !pattern.path.is_empty() && crate::worktree::look(&repo.fs, &pattern.path).is_none() {
            return Err(Failure::new(format!("pathspec '{}' did not match any files", pattern.given.as_bstr())));
        }
        ignored.extend(repo.ignored_part(&pattern.path).map(<[u8]>::to_vec));
    }
    ignored.sort();
    ignored.dedup();
    Ok(ignored)
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "add [<options>] [--] <pathspec>...", &[OPTIONS])?;
    let (paths, is_dry) = (repo.pathspec(&args.all())?, args.has("--dry-run"));
    if paths.is_empty() && !args.has_any(&["--all", "--update"]) {
        return Err(repo.fail(0, "Nothing specified, nothing added.\nhint: Maybe you wanted to say 'git add .'?"));
    }
    let mode = match args.value("--chmod") {
        None => None,
        Some(b"+x") => Some(EXECUTABLE),
        Some(b"-x") => Some(FILE),
        Some(other) => {
            return Err(Failure::new(format!("--chmod param '{}' must be either -x or +x", other.as_bstr())));
        }
    };
    let mut index = if is_dry { repo.index()? } else { repo.locked_index()? };
    let (ignores, only_tracked) = (
        if args.has("--force") { Default::default() } else { repo.ignores() },
        args.has_any(&["--update", "--renormalize"]),
    );
    let new = if only_tracked { Vec::new() } else { repo.untracked_files(&index, &ignores, &paths)? };
    let ignored = if args.has("--force") {
        named_but_ignored(repo, &index, &paths, &new).map(|_| Vec::new())?
    } else {
        named_but_ignored(repo, &index, &paths, &new)?
    };
    let mut tracked = repo.dirty_paths(&mut index, &paths)?;
    if args.has("--renormalize") {
        tracked = index.entries.iter().map(|entry| entry.path.clone()).filter(|path| paths.matches(path)).collect();
        // Without the old content in the way, line endings are converted even where they were stored otherwise.
        index.update(&tracked, Vec::new());
    }
    let exists = |path: &[u8]| crate::worktree::look(&repo.fs, path).is_some_and(|file| !file.is_dir());
    let (only_intends, keeps_removed) = (args.has("-N"), args.has("--no-all"));
    tracked.retain(|path| if only_intends { !exists(path) } else { !keeps_removed || exists(path) });
    for path in tracked.iter().chain(&new).filter(|_| is_dry || args.has("--verbose")) {
        say!(repo, "{} '{}'", if exists(path) { "add" } else { "remove" }, path.as_bstr());
    }
    if !is_dry {
        repo.stage_all(&mut index, &if only_intends { tracked } else { [tracked, new.clone()].concat() })?;
        let mut entries = Vec::new();
        for path in new.iter().filter(|_| only_intends) {
            checkout::check_path(path, false)?;
            let mode = repo
                .working_item(path, repo.fs.symlink_metadata(path).ok().as_ref(), None)?
                .map_or(FILE, |item| item.mode);
            entries.push(Entry {
                flags: INTENT_TO_ADD,
                ..Entry::new(path, Item { mode, id: repo.objects.write(Kind::Blob, b"")? })
            });
        }
        if let Some(mode) = mode {
            let files = index.entries.iter().filter(|entry| entry.item.is_file() && paths.matches(&entry.path));
            entries.extend(files.map(|entry| Entry { item: Item { mode, ..entry.item }, ..entry.clone() }));
        }
        index.update(&[], entries);
        repo.save_index(&mut index)?;
    }
    if ignored.is_empty() {
        return Ok(0);
    }
    let list = ignored.join(&b'\n');
    Err(repo.fail(1, format_args!("The following paths are ignored by one of your .gitignore files:\n{}\nhint: Use -f if you really want to add them.", list.as_bstr())))
}
