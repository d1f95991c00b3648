//! `git branch`.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_vfs::path;
use unicode_width::UnicodeWidthStr;

use super::Argv;
use super::status::detached_label;
use crate::history::ref_format::{self, FILTERS};
use crate::store::refs::{self, shorten};
use crate::store::{Id, Kind};
use crate::worktree::glob;
use crate::{Args, Repository};

const OPTIONS: &str = "-l|--list -a|--all -r|--remotes -v|--verbose -q|--quiet --show-current -d|--delete -D -m|--move -M \
    -c|--copy -C -f|--force -t|--track --no-track -u|--set-upstream-to= --unset-upstream --abbrev= --no-abbrev";

/// The other working tree that has this branch checked out.
pub(super) fn other_worktree(repo: &Repository, name: &str) -> Option<String> {
    let linked = repo.fs.read_dir(path::join(&repo.common_dir, b"worktrees")).unwrap_or_default().into_iter();
    let main = (!repo.config.is_on("core.bare", false)).then(|| repo.common_dir.clone());
    let mut folders = linked.map(|entry| [&repo.common_dir[..], b"/worktrees/", &entry.name].concat()).chain(main);
    let has_it = |folder: &Vec<u8>| {
        *folder != repo.git_dir
            && repo
                .fs
                .read(path::join(folder, b"HEAD"))
                .is_ok_and(|text| text.trim_end() == format!("ref: {name}").as_bytes())
    };
    let folder = folders.find(has_it)?;
    Some(
        path::dirname(repo.fs.read(path::join(&folder, b"gitdir")).unwrap_or(folder).trim_end())
            .to_str_lossy()
            .into_owned(),
    )
}

fn worktree_of(repo: &Repository, name: &str) -> Option<String> {
    if repo.follow("HEAD").0 == name {
        Some(repo.fs.cwd().to_str_lossy().into_owned())
    } else {
        other_worktree(repo, name)
    }
}

/// The full name for a new branch.
pub(super) fn new_name(repo: &Repository, name: &str, may_exist: bool) -> Outcome<String> {
    let full = format!("refs/heads/{name}");
    if !refs::is_valid(&full) || name.starts_with('-') || name == "HEAD" {
        return Err(Failure::new(format!("'{name}' is not a valid branch name")));
    } else if !may_exist && repo.reference(&full).is_some() {
        return Err(Failure::new(format!("a branch named '{name}' already exists")));
    }
    repo.check_name(&full).map(|()| full)
}

/// Makes a branch follow another. Only a remote that the user has set up is ever named, since an address can run a program.
fn set_upstream(repo: &Repository, branch: &str, upstream: &str, is_quiet: bool) -> Outcome<bool> {
    let of_remote = |remote: &&str| {
        Some((remote.to_string(), format!("refs/heads/{}", upstream.strip_prefix(&format!("refs/remotes/{remote}/"))?)))
    };
    let local = upstream.starts_with("refs/heads/").then(|| (".".into(), upstream.into()));
    let Some((remote, merge)) = local.or_else(|| repo.config.subsections("remote").iter().find_map(of_remote)) else {
        return Ok(false);
    };
    repo.configure(&[
        (format!("branch.{branch}.remote"), Some(remote)),
        (format!("branch.{branch}.merge"), Some(merge)),
    ])?;
    if !is_quiet {
        say!(repo, "branch '{branch}' set up to track '{}'.", shorten(upstream));
    }
    Ok(true)
}

pub(super) fn create(repo: &Repository, full: &str, start: &str, commit: Id, args: &Args) -> Outcome<()> {
    let verb = if repo.reference(full).is_some() { "Reset to" } else { "Created from" };
    repo.set_ref(full, commit, &format!("branch: {verb} {start}"))?;
    let tracks = |name: &String| {
        args.last_of(&["--track", "--no-track"]).map_or(name.starts_with("refs/remotes/"), |flag| flag == "--track")
    };
    if let Some(upstream) = repo.full_name(start)?.map(|name| repo.follow(&name).0).filter(tracks) {
        set_upstream(repo, shorten(full), &upstream, args.has("--quiet"))?;
    }
    Ok(())
}

/// Moves or drops the settings that say what a branch follows.
fn move_settings(repo: &Repository, from: &str, to: Option<&str>, keeps_old: bool) -> Outcome<()> {
    // Only the repository's own file is trusted: a value from `-c` is the guest's.
    let (own, mut changes) = (repo.invocation.read_config(&[repo.path("config")], &repo.git_dir)?, Vec::new());
    for key in ["remote", "merge", "description"] {
        if let Some(value) = own.get(&format!("branch.{from}.{key}")) {
            changes.extend((!keeps_old).then(|| (format!("branch.{from}.{key}"), None)));
            changes.extend(to.map(|to| (format!("branch.{to}.{key}"), Some(value.into()))));
        }
    }
    if changes.is_empty() { Ok(()) } else { repo.configure(&changes) }
}

fn delete(repo: &Repository, name: &str, args: &Args) -> Outcome<()> {
    let (folder, kind) =
        if args.has("--remotes") { ("remotes", "remote-tracking branch") } else { ("heads", "branch") };
    let full = format!("refs/{folder}/{name}");
    let id = repo.reference(&full).ok_or_else(|| repo.fail(1, format_args!("error: {kind} '{name}' not found")))?;
    if let Some(place) = worktree_of(repo, &full) {
        return Err(repo.fail(1, format_args!("error: cannot delete branch '{name}' used by worktree at '{place}'")));
    }
    let keeper = repo.upstream(name).and_then(|upstream| repo.reference(&upstream)).or(repo.head());
    if !args.has_any(&["-D", "--force", "--remotes"])
        && !keeper.map_or(Ok(false), |keeper| repo.is_ancestor(id, keeper))?
    {
        let advice = format!("hint: If you are sure you want to delete it, run 'git branch -D {name}'");
        return Err(repo.fail(1, format_args!("error: the branch '{name}' is not fully merged\n{advice}")));
    }
    repo.delete_ref(&full)?;
    if folder == "heads" {
        move_settings(repo, name, None, false)?;
    }
    if !args.has("--quiet") {
        say!(repo, "Deleted {kind} {name} (was {}).", repo.short(id));
    }
    Ok(())
}

fn rename(repo: &Repository, old: &str, new: &str, args: &Args) -> Outcome<()> {
    let (from, copies) = (format!("refs/heads/{old}"), args.has_any(&["--copy", "-C"]));
    let to = new_name(repo, new, old == new || args.has_any(&["-M", "-C", "--force"]))?;
    let (id, is_present) = (repo.reference(&from), repo.follow("HEAD").0 == from);
    if id.is_none() && !is_present {
        return Err(Failure::new(format!("no branch named '{old}'")));
    } else if old == new {
        return Ok(());
    } else if let Some(place) = worktree_of(repo, &to).or(other_worktree(repo, &from).filter(|_| !copies)) {
        return Err(Failure::new(format!("cannot change a branch that is used by the worktree at '{place}'")));
    }
    let message = format!("Branch: {} {from} to {to}", if copies { "copied" } else { "renamed" });
    if let Some(id) = id {
        repo.write(&format!("logs/{to}"), repo.read(&format!("logs/{from}")).unwrap_or_default())?;
        repo.set_ref(&to, id, &message)?;
    }
    if !copies {
        if is_present {
            repo.set_head(Some(&to), id, &message)?;
        }
        id.map_or(Ok(()), |_| repo.delete_ref(&from))?;
    }
    move_settings(repo, old, Some(new), copies)
}

fn list(repo: &Repository, args: &Args) -> Outcome<()> {
    let (patterns, lists_local, verbosity) =
        (args.all(), args.has("--all") || !args.has("--remotes"), args.values("-v").count());
    let folders = [("refs/heads/", lists_local), ("refs/remotes/", args.has_any(&["--all", "--remotes"]))];
    let all = folders.into_iter().filter(|(_, is_listed)| *is_listed).flat_map(|(folder, _)| repo.references(folder));
    let all = all.filter(|(name, _)| {
        patterns.is_empty() || patterns.iter().any(|pattern| glob(pattern, shorten(name).as_bytes()))
    });
    let present = repo.follow("HEAD").0;
    let detached =
        repo.head().filter(|_| present == "HEAD" && lists_local && patterns.is_empty()).map(|id| (present.clone(), id));
    let picked =
        [repo.pick_refs(detached, args, None)?, repo.pick_refs(all, args, repo.config.get("branch.sort"))?].concat();
    if let Some(format) = args.text("--format") {
        return picked.iter().try_for_each(|(name, id)| repo.print(repo.format_ref(name, *id, &format)?));
    }
    let detached = format!("({})", detached_label(repo)?.unwrap_or("no branch".into()));
    let label = |name: &str| match name.strip_prefix("refs/") {
        Some(rest) if rest.starts_with("remotes/") && lists_local => rest.to_owned(),
        Some(_) => shorten(name).into(),
        None => detached.clone(),
    };
    let width = picked.iter().filter(|_| verbosity > 0).map(|(name, _)| label(name).width()).max().unwrap_or(0);
    for (name, id) in &picked {
        let mark = if *name == present {
            '*'
        } else if other_worktree(repo, name).is_some() {
            '+'
        } else {
            ' '
        };
        let mut line = format!("{mark} {}{:2$}", label(name), "", width.saturating_sub(label(name).width()));
        let (target, branch) = (repo.follow(name).0, name.strip_prefix("refs/heads/").unwrap_or_default());
        if target != *name {
            line += &format!(" -> {}", shorten(&target));
        } else if verbosity > 0 {
            let upstream = repo.upstream(branch).filter(|_| verbosity > 1).map(|it| shorten(&it).to_owned());
            let notes: Vec<_> =
                upstream.into_iter().chain(Some(repo.tracking_note(branch)?).filter(|note| !note.is_empty())).collect();
            let notes = if notes.is_empty() { String::new() } else { format!("[{}] ", notes.join(": ")) };
            let least = if args.has("--no-abbrev") { Some(40) } else { args.number("--abbrev")? };
            line += &format!(" {} {notes}{}", repo.abbreviate(*id, least), repo.subject(*id)?);
        }
        say!(repo, "{line}");
    }
    Ok(())
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "branch [<options>] [<name> [<start-point>]]", &[OPTIONS, ref_format::OPTIONS])?;
    let names = args.words();
    let present = || repo.branch().ok_or_else(|| Failure::new("HEAD does not point to a branch"));
    match &names[..] {
        _ if args.has("--show-current") => repo.branch().map_or(Ok(()), |name| repo.print(name + "\n"))?,
        [_, ..] if args.has_any(&["--delete", "-D"]) => {
            let mut status = 0;
            for name in &names {
                match delete(repo, name, &args) {
                    Err(Failure::Exit(failed)) => status = failed,
                    deleted => deleted?,
                }
            }
            return Ok(status);
        }
        [new] if args.has_any(&["-m", "-M", "-c", "-C"]) => rename(repo, &present()?, new, &args)?,
        [old, new] if args.has_any(&["-m", "-M", "-c", "-C"]) => rename(repo, old, new, &args)?,
        _ if args.has_any(&["-d", "-D", "-m", "-M", "-c", "-C"]) => return Err(Failure::new("branch name required")),
        [] | [_] if args.has_any(&["-u", "--unset-upstream"]) => {
            let branch = names.first().cloned().map_or_else(present, Ok)?;
            repo.reference(&format!("refs/heads/{branch}"))
                .ok_or_else(|| Failure::new(format!("branch '{branch}' does not exist")))?;
            match args.text("-u") {
                Some(name)
                    if set_upstream(
                        repo,
                        &branch,
                        &repo.expand_name(&name).unwrap_or_default(),
                        args.has("--quiet"),
                    )? => {}
                Some(name) => {
                    return Err(Failure::new(format!("the requested upstream branch '{name}' does not exist")));
                }
                None => repo.configure(&["remote", "merge"].map(|key| (format!("branch.{branch}.{key}"), None)))?,
            }
        }
        _ if names.is_empty() || args.has("--list") || args.has_any(&FILTERS) => list(repo, &args)?,
        [name] | [name, _] if !args.has_any(&["--all", "--remotes"]) => {
            let (full, start) = (
                new_name(repo, name, args.has("--force"))?,
                names.get(1).cloned().or(repo.branch()).unwrap_or("HEAD".into()),
            );
            let commit = repo
                .find(start.as_bytes(), Kind::Commit)?
                .ok_or_else(|| Failure::new(format!("not a valid object name: '{start}'")))?;
            if let Some(place) = worktree_of(repo, &full) {
                return Err(Failure::new(format!(
                    "cannot force update the branch '{name}' used by worktree at '{place}'"
                )));
            }
            create(repo, &full, &start, commit, &args)?;
        }
        _ => return Err(Failure::new("too many arguments for a new branch; did you mean --list <pattern>?")),
    }
    Ok(0)
}
