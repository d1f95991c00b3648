//! `git ls-tree`.

use heimdall_command::{Failure, Outcome};

use super::Argv;
use crate::store::{Id, Kind, TREE};
use crate::{Args, Repository};

const OPTIONS: &str =
    "-r -t -d -l|--long -z --name-only|--name-status --object-only --full-name --full-tree --abbrev[=]";

fn print(repo: &Repository, tree: Id, wanted: &[Vec<u8>], args: &Args) -> Outcome<()> {
    let [is_recursive, shows_trees, only_trees, is_long, only_names, only_ids, ends_in_nul] =
        ["-r", "-t", "-d", "-l", "--name-only", "--object-only", "-z"].map(|flag| args.has(flag));
    let (abbreviation, has_full_names) = (
        args.has("--abbrev").then(|| args.number("--abbrev")).transpose()?,
        args.has_any(&["--full-name", "--full-tree"]),
    );
    let mut pending: Vec<_> = repo.list_tree(tree)?.into_iter().rev().collect();
    while let Some((path, item)) = pending.pop() {
        let folder = [&path[..], b"/"].concat();
        let leads_on = item.mode == TREE && wanted.iter().any(|it| it.starts_with(&folder));
        let is_within = |it: &Vec<u8>| {
            path.strip_prefix(&it[..])
                .is_some_and(|rest| it.is_empty() || it.ends_with(b"/") || matches!(rest, [] | [b'/', ..]))
        };
        if !leads_on && !wanted.iter().any(is_within) {
            continue;
        }
        let is_entered = item.mode == TREE && (is_recursive || leads_on);
        if is_entered {
            pending.extend(
                repo.list_tree(item.id)?.into_iter().rev().map(|(name, item)| ([&folder[..], &name].concat(), item)),
            );
        }
        if if is_entered {
            !(shows_trees || (only_trees && is_recursive))
        } else {
            only_trees && item.kind() == Kind::Blob
        } {
            continue;
        }
        let id = abbreviation.map_or(item.id.to_string(), |least| repo.abbreviate(item.id, least));
        let size = match item.kind() {
            _ if !is_long => String::new(),
            Kind::Blob => format!(" {:7}", repo.blob(item)?.len()),
            _ => format!(" {:>7}", "-"),
        };
        let fields = if only_names || only_ids {
            String::new()
        } else {
            format!("{:06o} {} {id}{size}\t", item.mode, item.kind().name())
        };
        let name = if only_ids {
            id.into()
        } else if has_full_names {
            path
        } else {
            repo.relative(&path)
        };
        repo.print([fields.into(), repo.record(&name, ends_in_nul)].concat())?;
    }
    Ok(())
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "ls-tree [<options>] <tree-ish> [<path>...]", &[OPTIONS])?;
    let operands = args.all();
    let (name, given) =
        operands.split_first().ok_or_else(|| Failure::usage("git ls-tree needs a tree, such as HEAD"))?;
    let (is_from_top, mut wanted) = (args.has("--full-tree"), Vec::new());
    for path in given {
        let resolved =
            if is_from_top { heimdall_vfs::path::normalize(path)[1..].to_vec() } else { repo.resolve_path(path)? };
        let is_content = !resolved.is_empty()
            && (path.ends_with(b"/") || matches!(heimdall_vfs::path::basename(path), b"." | b".."));
        wanted.push([&resolved[..], if is_content { b"/" } else { b"" }].concat());
    }
    if given.is_empty() {
        wanted.push(if is_from_top { Vec::new() } else { repo.prefix.clone() });
    }
    print(repo, repo.require(name, Kind::Tree)?, &wanted, &args).map(|()| 0)
}
