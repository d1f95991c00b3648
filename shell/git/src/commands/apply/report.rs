//! What `git apply` can say about a patch without applying it.

use heimdall_command::Outcome;

use crate::diff::parse::FilePatch;
use crate::diff::stat::{Count, fit, totals};
use crate::diff::{Change, Source};
use crate::store::{FILE, Id, Item};
use crate::{Args, Repository};

fn count(patch: &FilePatch) -> Count {
    let signs = |wanted| patch.hunks.iter().flat_map(|hunk| &hunk.lines).filter(|(sign, _)| *sign == wanted).count();
    if patch.binary.is_some() {
        Count::Bytes { old: 0, new: 0 }
    } else {
        Count::Lines { added: signs(b'+'), removed: signs(b'-') }
    }
}

fn print_stat(repo: &Repository, patches: &[FilePatch]) -> Outcome<()> {
    let name_width = patches
        .iter()
        .flat_map(|patch| patch.paths.iter().flatten())
        .map(|path| repo.quote(path).len())
        .max()
        .unwrap_or(0)
        .min(50);
    let most = patches
        .iter()
        .map(|patch| count(patch).lines())
        .map(|(added, removed)| added + removed)
        .max()
        .unwrap_or(0)
        .max(1);
    let scale = |count: usize| (count * most.min(70 - name_width) + most / 2) / most;
    for patch in patches {
        let (name, (added, removed)) = (fit(&repo.quote(patch.path()), name_width), count(patch).lines());
        match patch.binary {
            Some(_) => say!(repo, " {name} |  Bin"),
            None => say!(
                repo,
                " {name} |{:5} {}{}",
                added + removed,
                "+".repeat(scale(added)),
                "-".repeat(scale(added + removed) - scale(added))
            ),
        }
    }
    say!(repo, "{}", totals(patches.iter().map(count)));
    Ok(())
}

pub(super) fn print(repo: &Repository, patches: &[FilePatch], args: &Args) -> Outcome<()> {
    if args.has("--stat") {
        print_stat(repo, patches)?;
    }
    for patch in patches.iter().filter(|_| args.has("--numstat")) {
        repo.print([count(patch).columns().into(), repo.record(patch.path(), args.has("-z"))].concat())?;
    }
    for patch in patches.iter().filter(|_| args.has("--summary")) {
        let [old, new] = [0, 1].map(|side| {
            patch.paths[side].as_ref().map(|_| Item { mode: patch.modes[side].unwrap_or(FILE), id: Id::NULL })
        });
        let source = patch.paths[0].clone().filter(|old| old != patch.path());
        let label = source
            .as_ref()
            .map_or(String::from_utf8_lossy(patch.path()).into_owned(), |old| repo.rename_label(old, patch.path()));
        let source = source.map(|path| Source { path, percent: patch.percent, is_copy: patch.is_copy });
        repo.write_summary(
            &mut repo.context.stdout(),
            &Change { source, ..Change::new(patch.path(), old, new) },
            &label,
        )?;
    }
    Ok(())
}
