//! `git mv`.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_vfs::path;

use super::Argv;
use crate::store::SUBMODULE;
use crate::store::index::{Entry, Index};
use crate::worktree::{checkout, look};
use crate::{Args, Repository};

fn obstacle(repo: &Repository, index: &Index, from: &[u8], to: &[u8], overwrites: bool) -> Option<&'static str> {
    let Some(source) = look(&repo.fs, from) else { return Some("bad source") };
    let entries = if source.is_dir() && index.get(from).is_none() { index.below(from) } else { index.stages(from) };
    match look(&repo.fs, to) {
        _ if path::strip_prefix(to, from).is_some() => Some("can not move directory into itself"),
        _ if entries.is_empty() => {
            Some(if source.is_dir() { "source directory is empty" } else { "not under version control" })
        }
        _ if entries.iter().any(|entry| look(&repo.fs, &entry.path).is_none()) => Some("bad source"),
        _ if entries.iter().any(|entry| entry.stage != 0) => Some("conflicted"),
        _ if entries.iter().any(|entry| entry.item.mode == SUBMODULE) => Some("submodules cannot be moved here"),
        Some(old) if !overwrites || old.is_dir() || source.is_dir() => Some("destination exists"),
        _ if !look(&repo.fs, path::dirname(to)).is_some_and(|folder| folder.is_dir()) => {
            Some("destination directory does not exist")
        }
        _ => None,
    }
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(
        repo,
        argv,
        "mv [<options>] <source>... <destination>",
        &["-f|--force -k -n|--dry-run -v|--verbose"],
    )?;
    let (mut sources, mut index) = (args.all(), repo.locked_index()?);
    let given = sources
        .pop()
        .filter(|_| !sources.is_empty())
        .ok_or_else(|| Failure::usage("git mv needs a source and a destination"))?;
    let destination = repo.resolve_path(&given)?;
    let is_folder = destination.is_empty() || look(&repo.fs, &destination).is_some_and(|found| found.is_dir());
    let is_one_folder = matches!(&sources[..], [only] if repo.cwd.metadata(only).is_ok_and(|found| found.is_dir()));
    if !is_folder && (sources.len() > 1 || (given.ends_with(b"/") && !is_one_folder)) {
        return Err(Failure::new(format!("destination '{}' is not a directory", given.as_bstr())));
    }
    let mut moves: Vec<(Vec<u8>, Vec<u8>)> = Vec::new();
    for source in sources {
        let from = repo.resolve_path(&source)?;
        let to = if is_folder { path::join(&destination, path::basename(&from)) } else { destination.clone() };
        let is_taken = moves.iter().any(|(_, other)| *other == to).then_some("multiple sources for the same target");
        match obstacle(repo, &index, &from, &to, args.has("--force")).or(is_taken) {
            Some(_) if args.has("-k") => {}
            Some(problem) => {
                return Err(Failure::new(format!(
                    "{problem}, source={}, destination={}",
                    from.as_bstr(),
                    to.as_bstr()
                )));
            }
            None => moves.push((from, checkout::check_path(&to, false).map(|()| to)?)),
        }
    }
    for (from, to) in moves {
        if args.has("--dry-run") {
            say!(repo, "Checking rename of '{}' to '{}'", from.as_bstr(), to.as_bstr());
        }
        if args.has_any(&["--dry-run", "--verbose"]) {
            say!(repo, "Renaming {} to {}", from.as_bstr(), to.as_bstr());
        }
        if args.has("--dry-run") {
            continue;
        }
        let old: Vec<_> = index.stages(&from).iter().chain(index.below(&from)).cloned().collect();
        let new: Vec<_> = old
            .iter()
            .map(|entry| Entry { path: [&to, &entry.path[from.len()..]].concat(), ..entry.clone() })
            .collect();
        if let Err(error) = repo.fs.rename(&from, &to) {
            repo.save_index(&mut index)?;
            return Err(Failure::about(format_args!("renaming '{}' failed", from.as_bstr()), error));
        }
        index.update(&old.into_iter().map(|entry| entry.path).collect::<Vec<_>>(), new);
    }
    repo.save_index(&mut index).map(|()| 0)
}
