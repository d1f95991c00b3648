//! `git merge-base`.

use heimdall_command::{Failure, Outcome};

use super::Argv;
use crate::store::Kind;
use crate::{Args, Repository};

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(
        repo,
        argv,
        "merge-base [<options>] <commit> <commit>...",
        &["-a|--all --is-ancestor --independent --octopus"],
    )?;
    let commits: Vec<_> = args.all().iter().map(|name| repo.require(name, Kind::Commit)).collect::<Outcome<_>>()?;
    let found = match (args.last_of(&["--is-ancestor", "--independent", "--octopus"]), &commits[..]) {
        (Some("--is-ancestor"), &[ancestor, of]) => return Ok(u8::from(!repo.is_ancestor(ancestor, of)?)),
        (Some("--independent"), _) => repo.independent(&commits)?,
        (Some("--octopus"), [first, rest @ ..]) => {
            rest.iter().try_fold(vec![*first], |bases, next| repo.merge_bases(*next, &bases))?
        }
        (None, [first, rest @ ..]) if !rest.is_empty() => repo.merge_bases(*first, rest)?,
        _ => return Err(Failure::usage("git merge-base needs two commits")),
    };
    for id in found.iter().take(if args.has_any(&["--all", "--independent"]) { usize::MAX } else { 1 }) {
        say!(repo, "{id}");
    }
    Ok(u8::from(found.is_empty()))
}
