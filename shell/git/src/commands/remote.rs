//! `git remote`, which only reads: an address can name a program for the host's git to run.

use heimdall_command::{Failure, Outcome};

use super::Argv;
use crate::{Args, Repository};

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "remote [-v | get-url [--push] <name>]", &["-v|--verbose --push"])?;
    let url = |name: &str, key: &str| {
        repo.config.get(&format!("remote.{name}.{key}")).or(repo.config.get(&format!("remote.{name}.url")))
    };
    match args.words().iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] | ["show"] => {
            for name in repo.config.subsections("remote") {
                match url(name, "url").zip(url(name, "pushurl")).filter(|_| args.has("-v")) {
                    Some((fetch, push)) => say!(repo, "{name}\t{fetch} (fetch)\n{name}\t{push} (push)"),
                    None => say!(repo, "{name}"),
                }
            }
        }
        ["get-url", name] => {
            let missing = || repo.fail(2, format_args!("error: No such remote '{name}'"));
            say!(repo, "{}", url(name, if args.has("--push") { "pushurl" } else { "url" }).ok_or_else(missing)?);
        }
        ["show" | "update" | "prune", ..] => {
            return Err(Failure::new(format!("{}, or use `git remote -v`", super::NO_NETWORK)));
        }
        _ => {
            return Err(Failure::new(
                "remotes cannot be changed here, since the user's git would trust them; ask the user to run it",
            ));
        }
    }
    Ok(0)
}
