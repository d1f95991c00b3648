//! `git clean`.

use heimdall_command::{Failure, Outcome};

use super::Argv;
use crate::worktree::Search;
use crate::{Args, Repository};

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(
        repo,
        argv,
        "clean [<options>] [--] [<pathspec>...]",
        &["-f|--force -n|--dry-run -d -x -X -q|--quiet -e|--exclude="],
    )?;
    let (is_dry, only_ignored) = (args.has("--dry-run"), args.has("-X"));
    if !is_dry && !args.has("--force") && repo.config.is_on("clean.requireforce", true) {
        return Err(Failure::new("clean.requireForce is true and -f not given: refusing to clean"));
    } else if only_ignored && args.has("-x") {
        return Err(Failure::new("options '-x' and '-X' cannot be used together"));
    }
    repo.require_work_tree()?;
    let (paths, index) = (repo.pathspec_or_here(&args.all())?, repo.index()?);
    let mut ignores = if args.has("-x") { Default::default() } else { repo.ignores() };
    ignores.add(b"", 0, &args.values("--exclude").collect::<Vec<_>>().join(&b'\n'));
    let found = repo.untracked(
        &index,
        &ignores,
        Search { paths: &paths, collapses: true, lists_ignored: true, is_for_removal: true },
    )?;
    let (takes_folders, mut status) = (args.has("-d") || !args.all().is_empty(), 0);
    for path in if only_ignored { found.ignored } else { found.files } {
        let folder = &path[..path.iter().rposition(|&byte| byte == b'/').unwrap_or(0)];
        let is_in_tracked_folder =
            folder.len() < repo.prefix.len() || folder.is_empty() || !index.below(folder).is_empty();
        let is_wanted = takes_folders || (!path.ends_with(b"/") && (is_in_tracked_folder || only_ignored));
        if !is_wanted || path.ends_with(b"/.git") || path == repo.prefix {
            continue;
        }
        match if is_dry { Ok(()) } else { repo.fs.remove_all(path.strip_suffix(b"/").unwrap_or(&path)) } {
            Ok(()) if args.has("--quiet") => {}
            Ok(()) => say!(repo, "{} {}", if is_dry { "Would remove" } else { "Removing" }, repo.shown(&path)),
            Err(error) => {
                note!(repo, "warning: failed to remove {}: {error}", repo.shown(&path));
                status = 1;
            }
        }
    }
    Ok(status)
}
