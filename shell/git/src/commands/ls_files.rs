//! `git ls-files`.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use super::Argv;
use crate::worktree::Search;
use crate::{Args, Repository};

const OPTIONS: &str = "-c|--cached -d|--deleted -m|--modified -o|--others -i|--ignored -s|--stage -u|--unmerged -z -t -v \
    --directory --exclude-standard -x|--exclude= --error-unmatch --full-name --deduplicate --abbrev[=]";

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "ls-files [<options>] [<file>...]", &[OPTIONS])?;
    let (paths, mut index, only_ignored) = (repo.pathspec_or_here(&args.all())?, repo.index()?, args.has("--ignored"));
    let mut ignores = if args.has("--exclude-standard") { repo.ignores() } else { Default::default() };
    ignores.add(b"", 0, &args.values("--exclude").collect::<Vec<_>>().join(&b'\n'));
    if only_ignored && !(args.has_any(&["--cached", "--others"]) && args.has_any(&["--exclude-standard", "--exclude"]))
    {
        return Err(Failure::new("ls-files -i must be used with either -o or -c, and needs some exclude pattern"));
    }
    let (has_tags, has_full_names, ends_in_nul) =
        (args.has_any(&["-t", "-v"]), args.has("--full-name"), args.has("-z"));
    let print = |tag: char, fields: &str, path: &[u8]| {
        let name = repo.record(&if has_full_names { path.to_vec() } else { repo.relative(path) }, ends_in_nul);
        repo.print([&[tag as u8, b' '][..if has_tags { 2 } else { 0 }], fields.as_bytes(), &name].concat())
    };
    let mut others = Vec::new();
    if args.has("--others") {
        let search = Search {
            paths: &paths,
            collapses: args.has("--directory"),
            lists_ignored: only_ignored,
            is_for_removal: false,
        };
        let found = repo.untracked(&index, &ignores, search)?;
        others = if only_ignored { found.ignored } else { found.files };
        others.iter().try_for_each(|path| print('?', "", path))?;
    }
    let (has_stages, only_unmerged) = (args.has_any(&["--stage", "--unmerged"]), args.has("--unmerged"));
    let lists_all = has_stages || args.has("--cached") || !args.has_any(&["--others", "--deleted", "--modified"]);
    let (lists_deleted, lists_modified, marks_trusted) =
        (args.has("--deleted"), args.has("--modified"), args.has("-v"));
    let changes = if lists_deleted || lists_modified { repo.unstaged(&mut index, &paths)? } else { Vec::new() };
    let (abbreviation, is_unique) =
        (args.has("--abbrev").then(|| args.number("--abbrev")).transpose()?, args.has("--deduplicate") && !has_stages);
    let mut listed: Vec<&[u8]> = Vec::new();
    for entry in index.entries.iter().filter(|entry| paths.matches(&entry.path) && (entry.stage > 0 || !only_unmerged))
    {
        let mut ignores = ignores.clone();
        if only_ignored && ignores.descend(&repo.fs, &entry.path) == entry.path && !ignores.ignores(&entry.path, false)
        {
            continue;
        }
        let change = changes.binary_search_by(|change| change.path.cmp(&entry.path)).ok().map(|at| &changes[at]);
        let own_tag = match entry.stage {
            0 if entry.is_sparse() => 'S',
            0 => {
                if marks_trusted && entry.is_trusted() {
                    'h'
                } else {
                    'H'
                }
            }
            _ => 'M',
        };
        let is_deleted = change.is_some_and(|change| change.new.is_none());
        for (applies, tag) in [
            (lists_all, own_tag),
            (lists_deleted && is_deleted, 'R'),
            (lists_modified && (change.is_some() || entry.stage > 0), 'C'),
        ] {
            if applies && !(is_unique && listed.last() == Some(&&entry.path[..])) {
                let id =
                    || abbreviation.map_or(entry.item.id.to_string(), |least| repo.abbreviate(entry.item.id, least));
                print(
                    tag,
                    &if has_stages {
                        format!("{:06o} {} {}\t", entry.item.mode, id(), entry.stage)
                    } else {
                        String::new()
                    },
                    &entry.path,
                )?;
                listed.push(&entry.path);
            }
        }
    }
    match paths
        .unmatched(listed.iter().copied().chain(others.iter().map(Vec::as_slice)))
        .filter(|_| args.has("--error-unmatch"))
    {
        Some(pattern) => Err(repo.fail(
            1,
            format_args!(
                "error: pathspec '{}' did not match any file(s) known to git\nDid you forget to 'git add'?",
                pattern.given.as_bstr()
            ),
        )),
        None => Ok(0),
    }
}
