//! `git switch` and `git checkout`.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use super::restore::{CONFLICT_OPTIONS, Restore};
use super::status::tracking_text;
use super::{Argv, branch, pick};
use crate::dates::counted;
use crate::diff::DiffOptions;
use crate::history::walk::Walk;
use crate::store::refs::shorten;
use crate::store::{Id, Kind};
use crate::worktree::Pathspec;
use crate::{Args, Repository};

const SHARED_OPTIONS: &str =
    "-q|--quiet -d|--detach -t|--track --no-track --orphan= --no-guess --ignore-other-worktrees";

struct Destination {
    /// What the user called the commit.
    name: String,
    commit: Option<Id>,
    /// The branch that `HEAD` will point at.
    branch: Option<String>,
    creates_branch: bool,
    /// The tree to check out.
    tree: Id,
}

/// The one remote branch of this name, if there is no such branch of our own.
fn guess(repo: &Repository, name: &str, args: &Args) -> Option<String> {
    let names = repo.config.subsections("remote").into_iter().map(|remote| format!("{remote}/{name}"));
    let mut names = names.filter(|name| repo.reference(&format!("refs/remotes/{name}")).is_some());
    names.next().filter(|_| names.next().is_none() && !args.has_any(&["--no-guess", "--detach"]))
}

/// `created` is the name of a new branch, and whether one of that name may be replaced.
fn destination(
    repo: &Repository,
    given: Option<&str>,
    mut created: Option<(String, bool)>,
    args: &Args,
) -> Outcome<Destination> {
    let mut name = given.unwrap_or("HEAD").to_owned();
    if let Some(Ok(back)) = if name == "-" {
        Some(Ok(1))
    } else {
        name.strip_prefix("@{-").and_then(|it| it.strip_suffix('}')).map(str::parse)
    } {
        name = repo.previous_checkout(back).ok_or_else(|| Failure::new(format!("invalid reference: @{{-{back}}}")))?;
    }
    let own = format!("refs/heads/{name}");
    let mut commit =
        repo.reference(&own).map_or_else(|| repo.find(name.as_bytes(), Kind::Commit), |id| Ok(Some(id)))?;
    if let Some(remote) = guess(repo, &name, args).filter(|_| commit.is_none() && created.is_none()) {
        (created, commit, name) = (Some((name, false)), repo.find(remote.as_bytes(), Kind::Commit)?, remote);
    } else if created.is_none() && args.has("--track") {
        let (_, local) = shorten(&name).split_once('/').ok_or_else(|| Failure::new("missing branch name; try -b"))?;
        created = Some((local.into(), false));
    }
    if commit.is_none() && (given.is_some() || created.is_none()) {
        return Err(Failure::new(format!("invalid reference: {name}")));
    }
    let branch = match &created {
        Some((new, may_exist)) => Some(branch::new_name(repo, new, *may_exist)?),
        None if args.has("--detach") => None,
        None if name == "HEAD" || name == "@" => Some(repo.follow("HEAD").0).filter(|name| name != "HEAD"),
        None => repo.reference(&own).and(Some(own)),
    };
    let tree = repo.tree_of(commit)?;
    Ok(Destination {
        name,
        commit: commit.filter(|_| !args.has("--orphan")),
        branch,
        creates_branch: created.is_some(),
        tree,
    })
}

/// Says so if leaving a detached commit leaves commits that nothing points at.
fn warn_of_orphans(repo: &Repository, old: Id, new: Option<Id>) -> Outcome<()> {
    let kept: Vec<_> = repo.references("refs/").into_values().chain(new).collect();
    match Walk::between(repo, &[old], &kept)?.all()?.len() {
        0 => note!(repo, "Previous HEAD position was {}", repo.one_line(old)?),
        count => note!(
            repo,
            "Warning: you are leaving {} behind, not connected to\nany of your branches. To keep that work, run:\n\n git branch <new-branch-name> {}\n",
            counted(count, "commit"),
            repo.short(old)
        ),
    }
    Ok(())
}

fn move_to(repo: &Repository, to: &Destination, args: &Args) -> Outcome {
    let (mut index, old, old_branch) = (repo.locked_index()?, repo.head(), repo.follow("HEAD").0);
    let elsewhere = to
        .branch
        .as_ref()
        .filter(|_| !args.has("--ignore-other-worktrees"))
        .and_then(|name| branch::other_worktree(repo, name));
    let only_names = to.creates_branch && to.name == "HEAD" && to.tree == repo.tree_of(old)? && !args.has("--force");
    if let Some(place) = elsewhere {
        return Err(Failure::new(format!("'{}' is already used by worktree at '{place}'", to.name)));
    } else if args.has("--force") {
        repo.reset_hard(&mut index, to.tree, Pathspec::ALL)?;
    } else if !only_names && repo.list_conflicts(&index)? {
        return Err(repo.fail(1, "error: you need to resolve your current index first"));
    } else if !repo.move_between(&mut index, repo.tree_of(old)?, to.tree, "checkout")? {
        return Ok(1);
    }
    let is_quiet = args.has("--quiet");
    if !(is_quiet || only_names || args.has("--force")) {
        let changes =
            repo.compare_trees(to.tree, repo.draft_working_tree(&mut index, Pathspec::ALL)?, Pathspec::ALL)?;
        repo.write_diff(
            &mut repo.context.stdout(),
            &changes,
            &DiffOptions { name_status: true, ..DiffOptions::default() },
        )?;
    }
    repo.save_index(&mut index)?;
    let existed = to.branch.as_ref().is_some_and(|name| repo.reference(name).is_some());
    if let (Some(name), Some(commit), true) = (&to.branch, to.commit, to.creates_branch) {
        branch::create(repo, name, &to.name, commit, args)?;
    }
    if let Some(old) = old.filter(|old| old_branch == "HEAD" && Some(*old) != to.commit && !is_quiet) {
        warn_of_orphans(repo, old, to.commit)?;
    }
    let from = if old_branch == "HEAD" { old.unwrap_or_default().to_string() } else { shorten(&old_branch).into() };
    let shown = to.branch.as_deref().map_or(&to.name[..], shorten);
    if to.name != "HEAD" || to.creates_branch || args.has("--detach") {
        repo.set_head(to.branch.as_deref(), to.commit, &format!("checkout: moving from {from} to {shown}"))?;
        match &to.branch {
            _ if is_quiet => {}
            None => note!(repo, "HEAD is now at {}", repo.one_line(to.commit.unwrap_or_default())?),
            Some(name) if *name == old_branch => {
                note!(repo, "{} '{shown}'", if to.creates_branch { "Reset branch" } else { "Already on" })
            }
            Some(_) if !to.creates_branch => note!(repo, "Switched to branch '{shown}'"),
            Some(_) => note!(repo, "Switched to {} branch '{shown}'", if existed { "and reset" } else { "a new" }),
        }
    }
    pick::finish_step(repo)?;
    repo.forget_merge()?;
    if !is_quiet && existed {
        repo.print(tracking_text(repo)?)?;
    }
    Ok(0)
}

fn created(args: &Args, new: &str, replacing: &str) -> Option<(String, bool)> {
    args.last_of(&[new, replacing, "--orphan"]).and_then(|flag| Some((args.text(flag)?, flag == replacing)))
}

pub(super) fn switch(repo: &Repository, argv: Argv) -> Outcome {
    let own = "-c|--create= -C|--force-create= -f|--force|--discard-changes";
    let args = Args::parse(repo, argv, "switch [<options>] [<branch>]", &[own, SHARED_OPTIONS])?;
    let (words, created) = (args.words(), created(&args, "-c", "-C"));
    if words.len() > 1 || (words.is_empty() && created.is_none() && !args.has("--detach")) {
        return Err(Failure::new("git switch takes one branch or commit"));
    } else if let Some(state) =
        ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge"].into_iter().find(|name| repo.has(name))
    {
        return Err(Failure::new(format!(
            "cannot switch branch while an operation is under way ({state} exists); finish or abort it first"
        )));
    }
    let mut to = destination(repo, words.first().map(String::as_str), created, &args)?;
    if to.branch.is_none() && !args.has("--detach") {
        return Err(Failure::new(format!(
            "a branch is expected, got '{}'\nhint: If you want to detach HEAD at the commit, try again with the --detach option.",
            to.name
        )));
    } else if args.has("--orphan") {
        to.tree = Id::empty_tree();
    }
    move_to(repo, &to, &args)
}

pub(super) fn checkout(repo: &Repository, argv: Argv) -> Outcome {
    let usage = "checkout [<options>] [<branch>] [--] [<pathspec>...]";
    let args = Args::parse(repo, argv, usage, &["-b= -B= -f|--force --no-overlay", SHARED_OPTIONS, CONFLICT_OPTIONS])?;
    let (mut operands, created) = (args.operands.clone(), created(&args, "-b", "-B"));
    let names_revision = |first: &Vec<u8>| {
        let is_guessed = args.operands.len() == 1
            && repo.cwd.symlink_metadata(first).is_err()
            && guess(repo, &first.to_str_lossy(), &args).is_some();
        args.paths.is_some()
            || created.is_some()
            || first == b"-"
            || is_guessed
            || matches!(repo.find(first, Kind::Tree), Ok(Some(_)))
    };
    let revision = operands.first().is_some_and(names_revision).then(|| operands.remove(0).to_str_lossy().into_owned());
    operands.extend(args.paths.clone().unwrap_or_default());
    if operands.is_empty() {
        if args.has_any(&["--ours", "--theirs", "--merge", "--conflict"]) {
            return Err(Failure::new(
                "--ours, --theirs and --merge need paths; to carry changes to another branch, use git stash",
            ));
        }
        return move_to(repo, &destination(repo, revision.as_deref(), created, &args)?, &args);
    } else if created.is_some() || args.has("--detach") {
        return Err(Failure::new("Cannot update paths and switch to a branch at the same time."));
    }
    let source = revision
        .map(|name| {
            repo.find(name.as_bytes(), Kind::Tree)?.ok_or_else(|| Failure::new(format!("invalid reference: {name}")))
        })
        .transpose()?;
    let count = Restore { source, to_index: true, to_files: true, overlays: !args.has("--no-overlay") }.run(
        repo,
        &repo.pathspec(&operands)?,
        &args,
    )?;
    if args.paths.is_none() && !args.has("--quiet") {
        note!(
            repo,
            "Updated {} from {}",
            counted(count, "path"),
            source.map_or("the index".into(), |tree| repo.short(tree))
        );
    }
    Ok(0)
}
