//! `git tag`.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use super::Argv;
use crate::history::clean_message;
use crate::history::ref_format::{self, FILTERS};
use crate::store::Kind;
use crate::store::refs::{self, shorten};
use crate::worktree::glob;
use crate::{Args, Repository};

const OPTIONS: &str =
    "-l|--list -n[=] -d|--delete -a|--annotate -m|--message= -F|--file= -f|--force -s|--sign --no-sign";

fn list(repo: &Repository, args: &Args) -> Outcome {
    let (patterns, mut all) = (args.all(), repo.references("refs/tags/"));
    all.retain(|name, _| patterns.is_empty() || patterns.iter().any(|pattern| glob(pattern, shorten(name).as_bytes())));
    let line_count = args.has("-n").then(|| args.number("-n")).transpose()?.map(|count| count.unwrap_or(1));
    for (name, id) in repo.pick_refs(all, args, repo.config.get("tag.sort"))? {
        match (args.text("--format"), line_count) {
            (Some(format), _) => repo.print(repo.format_ref(&name, id, &format)?)?,
            (None, Some(count @ 1..)) => {
                let object = repo.objects.read(id)?;
                say!(
                    repo,
                    "{:15} {}",
                    shorten(&name),
                    object.text().message().lines().take(count).collect::<Vec<_>>().join(&b"\n    "[..]).as_bstr()
                );
            }
            _ => say!(repo, "{}", shorten(&name)),
        }
    }
    Ok(0)
}

fn create(repo: &Repository, name: &str, target: &str, args: &Args) -> Outcome {
    let full = format!("refs/tags/{name}");
    let mut id = repo
        .resolve(target.as_bytes())?
        .ok_or_else(|| Failure::new(format!("Failed to resolve '{target}' as a valid ref.")))?;
    let (old, kind) = (repo.reference(&full), repo.objects.read(id)?.kind);
    if !refs::is_valid(&full) || name.starts_with('-') {
        return Err(Failure::new(format!("'{name}' is not a valid tag name.")));
    } else if old.is_some() && !args.has("--force") {
        return Err(Failure::new(format!("tag '{name}' already exists")));
    } else if args
        .last_of(&["--sign", "--no-sign"])
        .map_or(repo.config.is_on("tag.gpgsign", false), |flag| flag == "--sign")
    {
        return Err(Failure::new("signing takes a program that cannot run here; ask the user, or pass --no-sign"));
    }
    match repo.given_message(args)?.map(|message| clean_message(&message, true)) {
        Some(message) => {
            let header =
                format!("object {id}\ntype {}\ntag {name}\ntagger {}\n\n", kind.name(), repo.identity("committer")?);
            id = repo.objects.write(Kind::Tag, &[header.as_bytes(), &message].concat())?;
        }
        None if args.has("--annotate") => {
            return Err(Failure::new("no tag message? No editor can be opened here: use -m or -F."));
        }
        None => {}
    }
    repo.update_ref(&full, old, id, "tag")?;
    if let Some(old) = old.filter(|old| *old != id) {
        say!(repo, "Updated tag '{name}' (was {})", repo.short(old));
    }
    Ok(0)
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "tag [<options>] [<name> [<commit>]]", &[OPTIONS, ref_format::OPTIONS])?;
    match &args.words()[..] {
        names if args.has("--delete") => {
            let mut status = 0;
            for (name, full) in names.iter().map(|name| (name, format!("refs/tags/{name}"))) {
                let Some(id) = repo.reference(&full) else {
                    note!(repo, "error: tag '{name}' not found.");
                    status = 1;
                    continue;
                };
                repo.delete_ref(&full)?;
                say!(repo, "Deleted tag '{name}' (was {})", repo.short(id));
            }
            Ok(status)
        }
        [] if args.has_any(&["-a", "-m", "-F"]) => Err(Failure::usage("a tag needs a name")),
        names if names.is_empty() || args.has_any(&["--list", "-n"]) || args.has_any(&FILTERS) => list(repo, &args),
        [name] => create(repo, name, "HEAD", &args),
        [name, target] => create(repo, name, target, &args),
        _ => Err(Failure::new("too many arguments")),
    }
}
