//! `git commit`.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use super::Argv;
use super::status::Status;
use crate::history::walk::Walk;
use crate::history::{NewCommit, clean_message};
use crate::identity::sanitize;
use crate::store::index::Index;
use crate::store::{Id, Kind, Signature};
use crate::worktree::Pathspec;
use crate::{Args, Repository};

/// What every command that makes a commit takes. With no editor, `--edit` keeps the message as an editor would.
pub(super) const SHARED_OPTIONS: &str = "--signoff -S|--gpg-sign[=] --no-gpg-sign -e|--edit --no-edit";
const OPTIONS: &str = "-m|--message= -F|--file= -a|--all --amend --allow-empty --allow-empty-message --author= --date= \
    -C|--reuse-message= --reset-author --fixup= --squash= --trailer= --cleanup= -n|--no-verify -q|--quiet -s|--signoff \
    -i|--include -o|--only --dry-run --short --porcelain --branch -u|--untracked-files[=]";

fn author(repo: &Repository, model: Option<Id>, args: &Args) -> Outcome<Signature> {
    let mut author = match model.filter(|_| !args.has("--reset-author")) {
        Some(id) => repo.object(id, Kind::Commit)?.text().signature("author"),
        None if args.has("--author") => repo.identity_or_default("author")?,
        None => repo.identity("author")?,
    };
    if let Some(given) = args.text("--author") {
        let mut person = given.contains('>').then(|| Signature::parse(given.as_bytes()));
        let mut walk = Walk::new(repo, &repo.tips_of_option("--all", b""), Default::default())?;
        while let (None, Some(id)) = (&person, walk.next()?) {
            let known = repo.object(id, Kind::Commit)?.text().signature("author");
            person = known.person().to_lowercase().contains(&given.to_lowercase()).then_some(known);
        }
        let person = person.filter(|person| !sanitize(&person.name).is_empty());
        let person = person.ok_or_else(|| {
            Failure::new(format!("--author '{given}' is not 'Name <email>' and matches no existing author"))
        })?;
        (author.name, author.email) = (sanitize(&person.name), sanitize(&person.email));
    }
    if let Some(date) = args.text("--date") {
        (author.time, author.offset) = repo.parse_date(&date)?;
    }
    Ok(author)
}

fn message(repo: &Repository, model: Option<Id>, args: &Args) -> Outcome<Vec<u8>> {
    let mut given = repo.given_message(args)?;
    if let Some(flag) = args.last_of(&["--fixup", "--squash"]) {
        let subject = repo.subject(repo.require(args.value(flag).unwrap_or_default(), Kind::Commit)?)?;
        given = Some([format!("{}! {subject}\n\n", &flag[2..]).into(), given.unwrap_or_default()].concat());
    }
    let is_edited = args.has("--edit") || (given.is_none() && !args.has_any(&["--no-edit", "--reuse-message"]));
    let prepared =
        || [repo.read("SQUASH_MSG").unwrap_or_default(), repo.read("MERGE_MSG").unwrap_or_default()].concat();
    let mut message = match (given, model) {
        (Some(given), _) => given,
        (None, Some(id)) => repo.object(id, Kind::Commit)?.text().message().to_vec(),
        (None, None) => prepared(),
    };
    message = match args.value("--cleanup").unwrap_or(b"default") {
        b"verbatim" => message,
        mode @ (b"default" | b"strip" | b"whitespace") => {
            clean_message(&message, mode == b"strip" || (mode == b"default" && is_edited))
        }
        other => return Err(Failure::new(format!("Invalid cleanup mode {}", other.as_bstr()))),
    };
    if message.trim().is_empty() && !args.has("--allow-empty-message") {
        return Err(
            repo.fail(1, "Aborting commit due to empty commit message. No editor can be opened here: use -m or -F.")
        );
    }
    repo.sign_off(&mut message, args)?;
    for trailer in args.values("--trailer").map(<[u8]>::to_str_lossy) {
        let (key, value) = trailer.split_once([':', '=']).unwrap_or((&trailer, ""));
        repo.add_trailer(&mut message, &format!("{}: {}", key.trim(), value.trim()));
    }
    Ok(message)
}

/// Stages what the options name. Gives what to commit, if that is not the whole index.
fn prepare(repo: &Repository, index: &mut Index, args: &Args) -> Outcome<Option<Index>> {
    let paths = repo.pathspec(&args.all())?;
    if args.has("--all") && !paths.is_empty() {
        return Err(Failure::new("paths with -a does not make sense"));
    }
    let is_partial = !args.has("--include") && (args.has("--only") || !paths.is_empty());
    let committed = if paths.is_empty() && !is_partial {
        Vec::new()
    } else {
        repo.files_of(repo.tree_of(repo.head())?, Pathspec::ALL)?
    };
    let known = || index.entries.iter().chain(&committed).map(|entry| &entry.path[..]);
    if let Some(pattern) = paths.unmatched(known()) {
        return Err(repo.fail(
            1,
            format_args!("error: pathspec '{}' did not match any file(s) known to git", pattern.given.as_bstr()),
        ));
    } else if is_partial && (repo.has("MERGE_HEAD") || repo.has("CHERRY_PICK_HEAD")) {
        return Err(Failure::new("cannot do a partial commit during a merge."));
    }
    let mut named: Vec<_> =
        known().filter(|path| !paths.is_empty() && paths.matches(path)).map(<[u8]>::to_vec).collect();
    named.sort();
    named.dedup();
    if args.has("--all") || !paths.is_empty() {
        let mut dirty = repo.dirty_paths(index, &paths)?;
        dirty.extend(named.iter().filter(|path| is_partial && index.stages(path).is_empty()).cloned());
        repo.stage_all(index, &dirty)?;
    }
    Ok(is_partial.then(|| {
        let mut partial = Index::of(committed);
        partial.update(&named, named.iter().filter_map(|path| index.get(path).cloned()).collect());
        partial
    }))
}

pub(super) fn commit(repo: &Repository, args: &Args) -> Outcome {
    let (mut index, head, amends) = (repo.locked_index()?, repo.head(), args.has("--amend"));
    let mut partial = prepare(repo, &mut index, args)?;
    let merged: Vec<_> = repo.read("MERGE_HEAD").unwrap_or_default().lines().filter_map(Id::from_hex).collect();
    let picked = repo.reference("CHERRY_PICK_HEAD");
    let parents = match head {
        _ if amends && (!merged.is_empty() || picked.is_some()) => {
            return Err(Failure::new("You are in the middle of a merge -- cannot amend."));
        }
        Some(head) if amends => repo.commit(head)?.parents.clone(),
        None if amends => return Err(Failure::new("You have nothing to amend.")),
        _ => head.into_iter().chain(merged.iter().copied()).collect(),
    };
    let is_dry = args.has_any(&["--dry-run", "--short", "--porcelain"]);
    for stages in index.conflicts().filter(|_| !is_dry) {
        say!(repo, "U\t{}", stages[0].path.as_bstr());
    }
    if !is_dry {
        repo.require_resolved(&index, "Committing")?;
    }
    let tree = repo.draft_tree(partial.as_ref().unwrap_or(&index));
    let is_empty = parents.len() < 2 && tree == repo.tree_of(parents.first().copied())?;
    if is_dry || (is_empty && !args.has("--allow-empty")) {
        Status::collect(repo, partial.as_mut().unwrap_or(&mut index), parents.first().copied(), Pathspec::ALL, args)?
            .print(args, true)?;
        if amends && !is_dry {
            note!(
                repo,
                "Amending the most recent commit would make it empty. Use --allow-empty, or \"git reset HEAD^\"."
            );
        } else if picked.is_some() && !is_dry {
            note!(
                repo,
                "The previous cherry-pick is now empty. Use 'git commit --allow-empty', or 'git cherry-pick --skip'."
            );
        }
        return Ok(u8::from(is_empty));
    }
    let reused = args
        .value("--reuse-message")
        .map(|name| repo.require(name, Kind::Commit))
        .transpose()?
        .or(head.filter(|_| amends));
    let (author, committer) = (author(repo, reused.or(picked), args)?, repo.identity("committer")?);
    let message = message(repo, reused, args)?;
    repo.check_can_commit(args)?;
    let id = repo.write_commit(NewCommit { tree, parents: &parents, author, committer, message: &message })?;
    let kind = match () {
        () if amends => " (amend)",
        () if head.is_none() => " (initial)",
        () if !merged.is_empty() => " (merge)",
        () if picked.is_some() => " (cherry-pick)",
        () => "",
    };
    repo.update_ref(
        "HEAD",
        head,
        id,
        &format!("commit{kind}: {}", message.lines().next().unwrap_or_default().as_bstr()),
    )?;
    repo.save_index(&mut index)?;
    super::pick::finish_step(repo)?;
    repo.forget_merge()?;
    if !args.has("--quiet") {
        repo.print_commit_summary(
            id,
            head.is_none(),
            args.has("--date") || (reused.or(picked).is_some() && !args.has("--reset-author")),
        )?;
    }
    Ok(0)
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    commit(repo, &Args::parse(repo, argv, "commit [<options>] [--] [<pathspec>...]", &[OPTIONS, SHARED_OPTIONS])?)
}

pub(super) fn write_tree(repo: &Repository, argv: Argv) -> Outcome {
    Args::parse(repo, argv, "write-tree", &[])?;
    let index = repo.index()?;
    repo.require_resolved(&index, "Writing a tree")?;
    say!(repo, "{}", repo.objects.keep(repo.draft_tree(&index))?);
    Ok(0)
}
