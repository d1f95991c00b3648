//! `git describe`.

use foldhash::HashMap;
use heimdall_command::{Failure, Outcome};

use super::Argv;
use crate::history::selection::Tip;
use crate::history::walk::{Settings, Walk};
use crate::store::refs::shorten;
use crate::store::{Id, Kind};
use crate::worktree::{Pathspec, glob};
use crate::{Args, Repository};

const OPTIONS: &str =
    "--tags --all --long --always --abbrev[=] --exact-match --dirty[=] --match= --exclude= --first-parent";
/// So many of the newest tags are compared.
const CANDIDATES: usize = 10;

/// The kind of a reference, and the time of a tag.
type Rank = (u8, i64);

/// The best name of each commit: an annotated tag before a plain one, and the newer of two.
fn names(repo: &Repository, args: &Args) -> Outcome<HashMap<Id, (Rank, String)>> {
    let mut names = HashMap::<_, (Rank, _)>::default();
    for (full, id) in repo.references(if args.has("--all") { "refs/" } else { "refs/tags/" }) {
        let fits = |flag| args.values(flag).any(|pattern| glob(pattern, shorten(&full).as_bytes()));
        let (object, Some(commit)) = (repo.objects.read(id)?, repo.peel(id, Some(Kind::Commit))?) else { continue };
        let rank = if object.kind == Kind::Tag {
            (2, object.text().signature("tagger").time)
        } else {
            (u8::from(full.starts_with("refs/tags/")), 0)
        };
        if (fits("--match") || !args.has("--match"))
            && !fits("--exclude")
            && names.get(&commit).is_none_or(|(best, _)| *best < rank)
        {
            names.insert(
                commit,
                (rank, if args.has("--all") { full["refs/".len()..].to_owned() } else { shorten(&full).into() }),
            );
        }
    }
    Ok(names)
}

fn describe(repo: &Repository, commit: Id, args: &Args) -> Outcome<String> {
    let (all, least) = (names(repo, args)?, args.number("--abbrev")?);
    let name_of = |id: Id| {
        all.get(&id).filter(|((kind, _), _)| *kind == 2 || args.has_any(&["--tags", "--all"])).map(|(_, name)| name)
    };
    let (settings, tip) = (Settings::read(repo, args, Pathspec::default())?, Tip::new(commit, b"", false));
    let (mut walk, mut candidates) = (Walk::new(repo, std::slice::from_ref(&tip), settings.clone())?, Vec::new());
    while candidates.len() < CANDIDATES.min(all.len())
        && let Some(id) =
            walk.next()?.filter(|id| *id == commit || (name_of(commit).is_none() && !args.has("--exact-match")))
    {
        if let Some(name) = name_of(id) {
            candidates
                .push((Walk::new(repo, &[tip.clone(), Tip::new(id, b"", true)], settings.clone())?.all()?.len(), name));
        }
    }
    match candidates.into_iter().min_by_key(|(depth, _)| *depth) {
        Some((depth, name)) if least == Some(0) || (depth == 0 && !args.has("--long")) => Ok(name.clone()),
        Some((depth, name)) => Ok(format!("{name}-{depth}-g{}", repo.abbreviate(commit, least))),
        None if args.has("--always") && !args.has("--exact-match") => {
            Ok(repo.abbreviate(commit, least.map(|it| if it == 0 { 40 } else { it })))
        }
        None if all.is_empty() => Err(Failure::new("No names found, cannot describe anything.")),
        None if args.has("--exact-match") => Err(Failure::new(format!("no tag exactly matches '{commit}'"))),
        None if args.has("--tags") => {
            Err(Failure::new(format!("No tags can describe '{commit}'.\nTry --always, or create some tags.")))
        }
        None => Err(Failure::new(format!(
            "No annotated tags can describe '{commit}'.\nHowever, there may be unannotated tags: try --tags."
        ))),
    }
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "describe [<options>] [<commit-ish>...]", &[OPTIONS])?;
    let (mut names, mut suffix) = (args.all(), String::new());
    if let Some(mark) = args.text("--dirty") {
        if !names.is_empty() {
            return Err(Failure::new("option '--dirty' and commit-ishes cannot be used together"));
        } else if repo.draft_working_tree(&mut repo.index()?, Pathspec::ALL)? != repo.tree_of(repo.head())? {
            suffix = if mark.is_empty() { "-dirty".into() } else { mark };
        }
    }
    names.extend(names.is_empty().then(|| b"HEAD".into()));
    for name in names {
        say!(repo, "{}{suffix}", describe(repo, repo.require(&name, Kind::Commit)?, &args)?);
    }
    Ok(0)
}
