//! The plumbing that reads references: `git for-each-ref`, `git show-ref` and `git symbolic-ref`.

use heimdall_command::{Failure, Outcome};

use super::Argv;
use crate::history::ref_format;
use crate::store::refs::shorten;
use crate::worktree::glob;
use crate::{Args, Repository};

pub(super) fn for_each_ref(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "for-each-ref [<options>] [<pattern>...]", &["--count=", ref_format::OPTIONS])?;
    let (patterns, mut all) = (args.all(), repo.references("refs/"));
    let fits =
        |pattern: &[u8], name: &[u8]| heimdall_vfs::path::strip_prefix(name, pattern).is_some() || glob(pattern, name);
    all.retain(|name, _| patterns.is_empty() || patterns.iter().any(|pattern| fits(pattern, name.as_bytes())));
    let format = args.text("--format").unwrap_or("%(objectname) %(objecttype)\t%(refname)".into());
    for (name, id) in repo.pick_refs(all, &args, None)?.into_iter().take(args.number("--count")?.unwrap_or(usize::MAX))
    {
        repo.print(repo.format_ref(&name, id, &format)?)?;
    }
    Ok(0)
}

pub(super) fn show_ref(repo: &Repository, argv: Argv) -> Outcome {
    let options = "--heads|--branches --tags --head --verify -q|--quiet -s|--hash -d|--dereference";
    let args = Args::parse(repo, argv, "show-ref [<options>] [<pattern>...]", &[options])?;
    let (patterns, mut found) = (args.words(), Vec::new());
    if args.has("--verify") {
        for name in patterns {
            let missing =
                || if args.has("-q") { Failure::Exit(1) } else { Failure::new(format!("'{name}' - not a valid ref")) };
            found.push((name.clone(), repo.reference(&name).ok_or_else(missing)?));
        }
    } else {
        let folders: Vec<_> =
            [("--heads", "refs/heads/"), ("--tags", "refs/tags/")].into_iter().filter(|it| args.has(it.0)).collect();
        let is_wanted = |name: &str| {
            (folders.is_empty() || folders.iter().any(|(_, folder)| name.starts_with(folder)))
                && (patterns.is_empty()
                    || patterns.iter().any(|pattern| format!("/{name}").ends_with(&format!("/{pattern}"))))
        };
        found.extend(repo.head().filter(|_| args.has("--head")).map(|id| ("HEAD".into(), id)));
        found.extend(repo.references("refs/").into_iter().filter(|(name, _)| is_wanted(name)));
    }
    for (name, id) in found.iter().filter(|_| !args.has("-q")) {
        if args.has("--hash") {
            say!(repo, "{id}")
        } else {
            say!(repo, "{id} {name}")
        }
        if let Some(target) = repo.peel(*id, None)?.filter(|target| target != id && args.has("-d")) {
            say!(repo, "{target} {name}^{{}}");
        }
    }
    Ok(u8::from(found.is_empty()))
}

pub(super) fn symbolic_ref(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "symbolic-ref [-q] [--short] <name> [<ref>]", &["-q|--quiet --short"])?;
    match &args.words()[..] {
        [name] => match repo.follow(name).0 {
            target if target != *name => say!(repo, "{}", if args.has("--short") { shorten(&target) } else { &target }),
            _ if args.has("-q") => return Ok(1),
            _ => return Err(Failure::new(format!("ref {name} is not a symbolic ref"))),
        },
        [name, target] if name == "HEAD" && target.starts_with("refs/heads/") => {
            repo.set_head(Some(target), None, "")?
        }
        _ => return Err(Failure::usage("git symbolic-ref reads one reference, or points HEAD at a branch")),
    }
    Ok(0)
}
