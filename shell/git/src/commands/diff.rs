//! `git diff`, and the plumbing beneath it.

use std::collections::BTreeSet;
use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_vfs::path;

use super::Argv;
use crate::diff::{self, Change, DiffOptions, Source};
use crate::history::selection::Selection;
use crate::store::{EXECUTABLE, FILE, Id, Item, Kind, SYMLINK, TREE};
use crate::worktree::Pathspec;
use crate::{Args, Repository};

const STATUS: &str = "--exit-code --quiet";

fn finish(repo: &Repository, changes: Vec<Change>, options: &DiffOptions, args: &Args, gives_status: bool) -> Outcome {
    let (changes, mut differs) = (repo.refine(changes, options)?, false);
    let has_faults = !args.has("--quiet") && repo.write_diff(&mut repo.context.stdout(), &changes, options)?;
    for change in changes.iter().filter(|_| gives_status || args.has_any(&["--exit-code", "--quiet"])) {
        differs = differs || repo.matters(change, options)?;
    }
    Ok(u8::from(differs) + 2 * u8::from(has_faults))
}

fn index_to_files(repo: &Repository, paths: &Pathspec, options: DiffOptions, args: &Args) -> Outcome {
    let options = &DiffOptions { reads_files: true, ..options };
    let (mut index, mut has_conflicts) = (repo.index()?, false);
    let mut changes = repo.unstaged(&mut index, paths)?;
    let chosen = args.last_of(&["--base", "--ours", "--theirs"]);
    for stages in index.conflicts().filter(|stages| paths.matches(&stages[0].path)) {
        let (path, stage) = (&stages[0].path, |stage| Some(stages.iter().find(|entry| entry.stage == stage)?.item));
        let working = repo.working_item(path, repo.fs.symlink_metadata(path).ok().as_ref(), stage(2))?;
        has_conflicts = true;
        if chosen.is_none() && options.patch && stage(2).is_some() && stage(3).is_some() && !args.has("--quiet") {
            repo.print(repo.combined_patch(path, &[stage(2), stage(3)], working, true, true, options)?)?;
            continue;
        }
        let old = stage(match chosen {
            Some("--base") => 1,
            Some("--theirs") => 3,
            _ => 2,
        });
        changes.push(Change::new(path, None, None));
        changes.extend((old.is_some() && old != working).then(|| Change::new(path, old, working)));
    }
    changes.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(finish(repo, changes, options, args, false)?
        | u8::from(has_conflicts && args.has_any(&["--exit-code", "--quiet"])))
}

/// From a tree to the index with `--cached`, and else to the working tree.
fn tree_to_present(repo: &Repository, tree: Id, paths: &Pathspec, args: &Args) -> Outcome<Vec<Change>> {
    let mut index = repo.index()?;
    if args.has("--cached") {
        return repo.staged_changes(&index, tree, paths);
    }
    repo.compare_trees(tree, repo.draft_working_tree(&mut index, paths)?, paths)
}

/// Two things that have no path in common, or even no path.
fn pair(names: [&[u8]; 2], items: [Option<Item>; 2]) -> Option<Change> {
    let source = (names[0] != names[1] && items.iter().all(Option::is_some)).then(|| Source {
        path: names[0].into(),
        percent: 0,
        is_copy: false,
    });
    (items[0] != items[1])
        .then(|| Change { source, ..Change::new(names[usize::from(items[1].is_some())], items[0], items[1]) })
}

fn compare_files(repo: &Repository, names: [Option<&[u8]>; 2], changes: &mut Vec<Change>) -> Outcome<()> {
    let found = names.map(|name| repo.cwd.symlink_metadata(name.filter(|name| *name != b"/dev/null")?).ok());
    let (mut items, mut inside) = ([None; 2], BTreeSet::new());
    for side in 0..2 {
        let Some(name) = names[side].filter(|name| *name != b"/dev/null") else { continue };
        let (mode, content) = match &found[side] {
            Some(file) if file.is_dir() => {
                inside.extend(repo.cwd.read_dir(name)?.into_iter().map(|entry| entry.name));
                continue;
            }
            Some(file) if file.is_symlink() && !name.starts_with(b"/dev/") => (SYMLINK, repo.cwd.read_link(name)?),
            Some(file) if file.is_file() && file.mode & 0o100 != 0 => (EXECUTABLE, repo.read_input(name)?),
            _ => (FILE, repo.read_input(name)?),
        };
        items[side] = Some(Item { mode, id: repo.objects.draft(Kind::Blob, content) });
    }
    changes.extend(pair(names.map(Option::unwrap_or_default), items));
    for name in inside {
        let inner =
            names.map(|folder| Some(path::join(folder?, &name)).filter(|it| repo.cwd.symlink_metadata(it).is_ok()));
        compare_files(repo, [inner[0].as_deref(), inner[1].as_deref()], changes)?;
    }
    Ok(())
}

fn without_index(repo: &Repository, options: &DiffOptions, args: &Args) -> Outcome {
    let Ok(mut names) = <[_; 2]>::try_from(args.all()) else {
        return Err(Failure::usage("outside of a repository, or with --no-index, git diff compares two paths"));
    };
    let is_dir = names.each_ref().map(|name| repo.cwd.metadata(name).is_ok_and(|found| found.is_dir()));
    for side in (0..2).filter(|&side| is_dir[side] && !is_dir[1 - side]) {
        names[side] = path::join(&names[side], path::basename(&names[1 - side]));
    }
    if let Some(name) = names
        .iter()
        .find(|name| *name != b"-" && !name.starts_with(b"/dev/") && repo.cwd.symlink_metadata(name).is_err())
    {
        return Err(repo.fail(1, format_args!("error: Could not access '{}'", name.as_bstr())));
    }
    let mut changes = Vec::new();
    compare_files(repo, [Some(&names[0]), Some(&names[1])], &mut changes)?;
    finish(repo, changes, options, args, true)
}

fn tree_at(repo: &Repository, id: Id) -> Outcome<Id> {
    repo.peel(id, Some(Kind::Tree))?.ok_or_else(|| Failure::usage(format!("{id} is neither a commit nor a tree")))
}

pub(super) fn diff(repo: &Repository, argv: Argv) -> Outcome {
    let own = "--cached|--staged --no-index --merge-base -1|--base -2|--ours -3|--theirs";
    let args = Args::parse(
        repo,
        argv,
        "diff [<options>] [<commit> [<commit>]] [--] [<path>...]",
        &[own, STATUS, diff::OPTIONS],
    )?;
    let (options, all) = (repo.diff_options(&args)?.or_patch(), args.all());
    if args.has("--no-index")
        || repo.is_absent()
        || (all.len() == 2 && all.iter().any(|name| repo.resolve_path(name).is_err()))
    {
        return without_index(repo, &options, &args);
    }
    let Selection { tips, paths, .. } = repo.select(&args)?;
    let base_of = |a: Id, b: Id| {
        let [a, b] = [a, b].map(|id| repo.require(id.to_string().as_bytes(), Kind::Commit));
        repo.merge_bases(a?, &[b?])?.first().copied().ok_or_else(|| Failure::new("no merge base found"))
    };
    let start = |old: Id, new: Id| tree_at(repo, if args.has("--merge-base") { base_of(old, new)? } else { old });
    let changes = match &tips[..] {
        [] if args.has("--cached") => repo.staged_changes(&repo.index()?, repo.tree_of(repo.head())?, &paths)?,
        [] => return index_to_files(repo, &paths, options, &args),
        [.., left, right] if left.is_left => {
            repo.compare_trees(tree_at(repo, base_of(left.id, right.id)?)?, tree_at(repo, right.id)?, &paths)?
        }
        [old, rest @ ..] if repo.objects.read(old.id)?.kind == Kind::Blob => {
            let name = |name: &[u8]| repo.path_of_name(name).unwrap_or(name.to_vec());
            let (new_name, new) = match (rest, &paths.0[..]) {
                ([new], []) => (name(&new.name), Some(Item { mode: FILE, id: new.id })),
                ([], [file]) => (
                    file.path.clone(),
                    repo.working_item(&file.path, repo.fs.symlink_metadata(&file.path).ok().as_ref(), None)?,
                ),
                _ => return Err(Failure::usage("a blob is compared with one blob or one file")),
            };
            pair([&name(&old.name), &new_name], [Some(Item { mode: new.map_or(FILE, |it| it.mode), id: old.id }), new])
                .into_iter()
                .collect()
        }
        [old] => tree_to_present(repo, start(old.id, repo.head().unwrap_or_default())?, &paths, &args)?,
        [old, new] | [new, old] if !new.is_hidden && !args.has("--cached") => {
            repo.compare_trees(start(old.id, new.id)?, tree_at(repo, new.id)?, &paths)?
        }
        _ => return Err(Failure::usage("git diff takes at most two commits, or one with --cached")),
    };
    finish(repo, changes, &options, &args, false)
}

/// The plumbing prints raw records with whole ids, and looks for renames only when it is asked to.
fn plumbing_options(repo: &Repository, args: &Args) -> Outcome<DiffOptions> {
    let mut options = repo.diff_options(args)?;
    options.raw |= !options.shows_anything() && !options.is_silenced;
    options.renames.take_if(|_| !args.has_any(&["-M", "-C"]));
    if options.raw && !args.has("--abbrev") {
        options.abbreviation = Some(40);
    }
    Ok(options)
}

pub(super) fn diff_files(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "diff-files [<options>] [<path>...]", &[STATUS, diff::OPTIONS])?;
    index_to_files(repo, &repo.pathspec(&args.all())?, plumbing_options(repo, &args)?, &args)
}

pub(super) fn diff_index(repo: &Repository, argv: Argv) -> Outcome {
    let args =
        Args::parse(repo, argv, "diff-index [<options>] <tree-ish> [<path>...]", &["--cached", STATUS, diff::OPTIONS])?;
    let Selection { tips, paths, .. } = repo.select(&args)?;
    let [tip] = &tips[..] else { return Err(Failure::usage("git diff-index takes one commit")) };
    finish(
        repo,
        tree_to_present(repo, tree_at(repo, tip.id)?, &paths, &args)?,
        &plumbing_options(repo, &args)?,
        &args,
        false,
    )
}

pub(super) fn diff_tree(repo: &Repository, argv: Argv) -> Outcome {
    let usage = "diff-tree [<options>] <tree-ish> [<tree-ish>] [<path>...]";
    let args = Args::parse(repo, argv, usage, &["-r --root --no-commit-id", STATUS, diff::OPTIONS])?;
    let (Selection { tips, paths, .. }, options) = (repo.select(&args)?, plumbing_options(repo, &args)?);
    let (trees, commit) = match &tips[..] {
        [old, new] => ([tree_at(repo, old.id)?, tree_at(repo, new.id)?], None),
        [tip] => {
            let id = repo.require(&tip.name, Kind::Commit)?;
            match repo.commit(id)?.parents[..] {
                [] if args.has("--root") => ([Id::empty_tree(), repo.commit(id)?.tree], Some(id)),
                [parent] => ([repo.commit(parent)?.tree, repo.commit(id)?.tree], Some(id)),
                _ => return Ok(0),
            }
        }
        _ => return Err(Failure::usage("git diff-tree takes one commit or two trees")),
    };
    let mut changes = repo.compare_trees(trees[0], trees[1], &paths)?;
    if !(args.has("-r") || options.patch || options.has_stats()) {
        for change in &mut changes {
            let Some(slash) = change.path.find_byte(b'/') else { continue };
            let folder =
                |tree| repo.find_in_tree(tree, &change.path[..slash]).map(|found| found.filter(|it| it.mode == TREE));
            *change = Change::new(&change.path[..slash], folder(trees[0])?, folder(trees[1])?);
        }
        changes.dedup_by(|a, b| a.path == b.path && a.modes() == b.modes());
    }
    if let Some(id) = commit.filter(|_| !changes.is_empty() && !args.has_any(&["--no-commit-id", "--quiet"])) {
        write!(repo.context.stdout(), "{id}{}", if options.ends_in_nul { '\0' } else { '\n' })?;
    }
    finish(repo, changes, &options, &args, false)
}
