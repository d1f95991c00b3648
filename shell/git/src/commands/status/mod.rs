//! `git status`.

mod long;
mod operation;
mod short;

use std::collections::BTreeMap;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

pub(super) use self::long::tracking_text;
pub(super) use self::operation::detached_label;
use super::Argv;
use crate::diff::{Change, DiffOptions};
use crate::store::index::Index;
use crate::store::{Id, Item, SUBMODULE};
use crate::worktree::{Pathspec, Search, Untracked};
use crate::{Args, Repository};

const OPTIONS: &str = "-s|--short -b|--branch --porcelain[=] --long -z -u|--untracked-files[=] --ignored[=] -v|--verbose \
    --show-stash --renames --no-renames --ignore-submodules[=] --no-column";

/// What is changed inside a submodule.
#[derive(Clone, Copy, Default)]
struct Inside {
    has_changes: bool,
    has_untracked: bool,
}

pub(super) struct Status<'a> {
    repo: &'a Repository<'a>,
    pub staged: Vec<Change>,
    unstaged: Vec<Change>,
    /// The base's, our and their version of each path.
    conflicts: BTreeMap<Vec<u8>, [Option<Item>; 3]>,
    submodules: BTreeMap<Vec<u8>, Inside>,
    /// `None` if they were not looked for.
    untracked: Option<Untracked>,
    /// The commit that the staged changes are against.
    base: Option<Id>,
}

/// The two letters and the words for a conflict.
fn conflict_names(stages: &[Option<Item>; 3]) -> (&'static str, &'static str) {
    match stages.map(|stage| stage.is_some()) {
        [true, false, false] => ("DD", "both deleted:"),
        [false, true, false] => ("AU", "added by us:"),
        [true, true, false] => ("UD", "deleted by them:"),
        [false, false, true] => ("UA", "added by them:"),
        [true, false, true] => ("DU", "deleted by us:"),
        [false, true, true] => ("AA", "both added:"),
        _ => ("UU", "both modified:"),
    }
}

impl<'a> Status<'a> {
    pub fn collect(
        repo: &'a Repository<'a>,
        index: &mut Index,
        base: Option<Id>,
        paths: &Pathspec,
        args: &Args,
    ) -> Outcome<Self> {
        let mode = args.text("--untracked-files");
        let collapses = match mode.as_deref().or(repo.config.get("status.showuntrackedfiles")) {
            Some("no" | "false") => None,
            Some("" | "all") => Some(false),
            None | Some("normal" | "true") => Some(true),
            Some(other) => return Err(Failure::new(format!("Invalid untracked files mode '{other}'"))),
        };
        let lists_ignored = match args.value("--ignored") {
            None | Some(b"no") => false,
            Some(b"" | b"traditional") => true,
            Some(other) => {
                return Err(Failure::new(format!("the ignored mode '{}' is not supported", other.as_bstr())));
            }
        };
        let (unstaged, untracked) = match collapses {
            Some(collapses) => {
                let (unstaged, mut untracked) =
                    repo.survey(index, Search { paths, collapses, lists_ignored, is_for_removal: false })?;
                untracked.ignored.retain(|_| lists_ignored);
                (unstaged, Some(untracked))
            }
            None => (repo.unstaged(index, paths)?, None),
        };
        let mut options = repo.plain_diff_options();
        options.ignores_submodules = matches!(args.value("--ignore-submodules"), Some(b"" | b"all"));
        options.renames = match args.last_of(&["--renames", "--no-renames"]) {
            Some(flag) => (flag == "--renames").then_some(crate::diff::renames::Search::DEFAULT),
            None => options.renames,
        };
        let mut staged = repo.staged_changes(index, repo.tree_of(base)?, paths)?;
        staged.retain(|change| change.letter() != 'U');
        let conflicts = index.conflicts().filter(|stages| paths.matches(&stages[0].path));
        let conflicts = conflicts.map(|all| {
            (all[0].path.clone(), [1, 2, 3].map(|stage| Some(all.iter().find(|it| it.stage == stage)?.item)))
        });
        let (staged, unstaged) = (repo.refine(staged, &options)?, repo.refine(unstaged, &options)?);
        let mut status = Self {
            repo,
            staged,
            unstaged,
            conflicts: conflicts.collect(),
            submodules: BTreeMap::new(),
            untracked,
            base,
        };
        if matches!(args.value("--ignore-submodules"), None | Some(b"none")) {
            status.look_into_submodules(index, paths)?;
        }
        Ok(status)
    }

    fn look_into_submodules(&mut self, index: &Index, paths: &Pathspec) -> Outcome<()> {
        for entry in
            index.entries.iter().filter(|it| it.item.mode == SUBMODULE && it.stage == 0 && paths.matches(&it.path))
        {
            let Some(inner) = self.repo.nested(&entry.path) else { continue };
            let status = Status::collect(&inner, &mut inner.index()?, inner.head(), Pathspec::ALL, &Args::default())?;
            let has_changes = !(status.staged.is_empty() && status.unstaged.is_empty() && status.conflicts.is_empty());
            let has_untracked = self.untracked.is_some() && !status.untracked_files().is_empty();
            self.submodules.insert(entry.path.clone(), Inside { has_changes, has_untracked });
            if let Err(at) = self.unstaged.binary_search_by(|change| change.path.cmp(&entry.path))
                && (has_changes || has_untracked)
            {
                self.unstaged.insert(at, Change::new(&entry.path, Some(entry.item), Some(entry.item)));
            }
        }
        Ok(())
    }

    fn untracked_files(&self) -> &[Vec<u8>] {
        self.untracked.as_ref().map_or(&[], |found| &found.files)
    }

    fn ignored_files(&self) -> &[Vec<u8>] {
        self.untracked.as_ref().map_or(&[], |found| &found.ignored)
    }

    /// Prints it in the form that the options ask for. `is_for_commit` words it as `commit` does.
    pub fn print(&self, args: &Args, is_for_commit: bool) -> Outcome<()> {
        let form = args.last_of(&["--short", "--porcelain", "--long"]).or(args.has("-z").then_some("--porcelain"));
        match (form, args.value("--porcelain")) {
            (Some("--porcelain"), Some(b"2" | b"v2")) => self.print_version_2(args),
            (Some("--porcelain"), None | Some(b"" | b"1" | b"v1")) => self.print_short(args, false),
            (Some("--porcelain"), Some(other)) => {
                Err(Failure::new(format!("unsupported porcelain version '{}'", other.as_bstr())))
            }
            (Some("--short"), _) => self.print_short(args, !args.has("-z")),
            _ => self.print_long(args, is_for_commit),
        }
    }

    fn print_staged_patch(&self) -> Outcome<()> {
        let options = DiffOptions { patch: true, ..self.repo.plain_diff_options() };
        self.repo.write_diff(&mut self.repo.context.stdout(), &self.staged, &options).map(drop)
    }
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "status [<options>] [--] [<pathspec>...]", &[OPTIONS])?;
    let (paths, stamp) = (repo.pathspec(&args.all())?, repo.index_stamp());
    let mut index = repo.index()?;
    let status = Status::collect(repo, &mut index, repo.head(), &paths, &args)?;
    if index.is_refreshed && repo.invocation.takes_optional_locks {
        // It only saves time later, so a repository that is read-only or busy is no reason to fail.
        _ = repo.save_refreshed(&mut index, stamp);
    }
    status.print(&args, false).map(|()| 0)
}
