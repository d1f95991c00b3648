//! `git rev-parse`.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_vfs::path;

use super::Argv;
use crate::history::selection::{self, Tip};
use crate::store::refs::shorten;
use crate::{Args, Repository};

const OPTIONS: &str = "--verify -q|--quiet --short[=] --abbrev-ref[=] --symbolic-full-name --symbolic --show-toplevel \
    --show-prefix --show-cdup --git-dir --absolute-git-dir --git-common-dir --git-path= --is-inside-work-tree \
    --is-inside-git-dir --is-bare-repository --is-shallow-repository --show-object-format";

/// The answer to an option that asks about the repository.
fn fact(repo: &Repository, option: &str, value: &[u8]) -> Outcome<Option<Vec<u8>>> {
    let (cwd, up) = (repo.cwd.cwd(), b"../".repeat(repo.prefix.find_iter("/").count()));
    let is_in_git_dir = path::strip_prefix(&cwd, &repo.git_dir).is_some();
    let from_top = |folder: &[u8]| match path::strip_prefix(folder, &repo.fs.cwd()) {
        Some(b"") => b".".to_vec(),
        Some(rest) => [&up[..], rest].concat(),
        None => folder.to_vec(),
    };
    Ok(Some(match option {
        "--show-toplevel" => repo.require_work_tree().map(|()| repo.fs.cwd().to_vec())?,
        "--show-prefix" => repo.prefix.clone(),
        "--show-cdup" => up,
        "--git-dir" if repo.prefix.is_empty() => from_top(&repo.git_dir),
        "--git-dir" | "--absolute-git-dir" => repo.git_dir.clone(),
        "--git-common-dir" => from_top(&repo.common_dir),
        "--git-path" => from_top(&repo.path(&value.to_str_lossy())),
        "--is-inside-work-tree" => (!repo.is_bare).to_string().into(),
        "--is-inside-git-dir" => is_in_git_dir.to_string().into(),
        "--is-bare-repository" => repo.config.is_on("core.bare", false).to_string().into(),
        "--is-shallow-repository" => (!repo.shallow.is_empty()).to_string().into(),
        "--show-object-format" => b"sha1".into(),
        _ => return Ok(None),
    }))
}

fn print_tip(repo: &Repository, tip: &Tip, is_negated: bool, args: &Args) -> Outcome<()> {
    let name = tip.name.to_str_lossy();
    let text = match args.last_of(&["--abbrev-ref", "--symbolic-full-name", "--symbolic"]) {
        Some("--symbolic") => name.into(),
        Some(_) => {
            let Some((full, _)) = repo.full_name(&name)?.map(|full| repo.follow(&full)) else { return Ok(()) };
            if args.has("--abbrev-ref") { shorten(&full).into() } else { full }
        }
        None if args.has("--short") => repo.abbreviate(tip.id, args.number("--short")?),
        None => tip.id.to_string(),
    };
    say!(repo, "{}{text}", if tip.is_hidden != is_negated { "^" } else { "" });
    Ok(())
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "rev-parse [<options>] <arg>...", &[OPTIONS, selection::OPTIONS])?;
    let (verifies, mut is_negated) = (args.has_any(&["--verify", "--short"]), false);
    for at in 0..=args.operands.len() {
        for (option, value) in args.just_before(at) {
            if let Some(answer) = fact(repo, option, value)? {
                repo.print([&answer[..], b"\n"].concat())?;
            } else if matches!(option, "--all" | "--branches" | "--tags" | "--remotes") {
                repo.tips_of_option(option, value)
                    .iter()
                    .filter(|tip| tip.name != b"HEAD")
                    .try_for_each(|tip| print_tip(repo, tip, is_negated, &args))?;
            }
            is_negated ^= option == "--not";
        }
        let Some(operand) = args.operands.get(at).filter(|_| !verifies) else { continue };
        match repo.tips_of(operand)? {
            Some(tips) if operand.ends_with(b"^@") => {
                tips.iter().try_for_each(|tip| print_tip(repo, tip, is_negated, &args))?
            }
            Some(tips) => tips.iter().rev().try_for_each(|tip| print_tip(repo, tip, is_negated, &args))?,
            None => {
                say!(repo, "{}", operand.as_bstr());
                repo.cwd.symlink_metadata(operand).map_err(|_| selection::unknown(operand))?;
            }
        }
    }
    if verifies {
        let found = match &args.operands[..] {
            [name] => repo
                .resolve(name)
                .or_else(|error| if args.has("-q") { Ok(None) } else { Err(error) })?
                .map(|id| Tip::new(id, name, false)),
            _ => None,
        };
        let missing = || if args.has("-q") { Failure::Exit(1) } else { Failure::new("Needed a single revision") };
        print_tip(repo, &found.ok_or_else(missing)?, false, &args)?;
    }
    Ok(0)
}
