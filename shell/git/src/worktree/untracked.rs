//! Finding the files that the index does not have.

use heimdall_command::{Context, Outcome};
use heimdall_vfs::{Cursor, FileKind, Vfs};

use super::{Ignores, Pathspec};
use crate::Repository;
use crate::store::index::{Entry, Index};

/// Paths, in order. That of a folder ends in a slash.
#[derive(Default)]
pub(crate) struct Untracked {
    pub files: Vec<Vec<u8>>,
    pub ignored: Vec<Vec<u8>>,
}

pub(crate) struct Search<'a> {
    pub paths: &'a Pathspec,
    /// A folder with no tracked file stands for all that it holds.
    pub collapses: bool,
    pub lists_ignored: bool,
    /// As `clean` needs it: an empty folder counts, and one that also holds something ignored is not collapsed.
    pub is_for_removal: bool,
}

struct Walk<'a> {
    fs: &'a Vfs,
    cursor: Cursor<'a>,
    context: &'a Context<'a>,
    search: Search<'a>,
    folds_case: bool,
    found: Untracked,
}

impl Walk<'_> {
    /// `tracked` is what the index has below the folder.
    fn visit(&mut self, folder: &[u8], mut tracked: &[Entry], ignores: &Ignores, is_ignored: bool) -> Outcome<()> {
        self.context.cancel().check()?;
        let mut entries = self.cursor.read_dir(folder.strip_suffix(b"/").unwrap_or(b".")).unwrap_or_default();
        let (mut own, all) = (None, tracked);
        if entries.iter().any(|entry| entry.name == b".gitignore") {
            own.insert(ignores.clone()).enter(self.fs, folder);
        }
        let ignores = own.as_ref().unwrap_or(ignores);
        entries.retain(|entry| {
            entry.name != b".git" && matches!(entry.kind, FileKind::File | FileKind::Directory | FileKind::Symlink)
        });
        entries.iter_mut().filter(|entry| entry.kind == FileKind::Directory).for_each(|entry| entry.name.push(b'/'));
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        for entry in entries {
            let name = &entry.name[..];
            tracked = &tracked[tracked.iter().take_while(|it| it.path[folder.len()..] < *name).count()..];
            if tracked.first().is_some_and(|it| it.path[folder.len()..] == *name) {
                continue;
            }
            let path = [folder, name].concat();
            if entry.kind == FileKind::Directory {
                let inside = &tracked[..tracked.partition_point(|it| it.path.starts_with(&path))];
                let bare = &path[..path.len() - 1];
                let is_submodule = || {
                    all.binary_search_by(|it| it.path[..].cmp(bare))
                        .is_ok_and(|at| all[at].item.mode == crate::store::SUBMODULE)
                };
                if self.search.paths.may_match_below(bare) && !is_submodule() {
                    self.visit_folder(&path, inside, ignores, is_ignored || ignores.ignores(bare, true))?;
                }
            } else if self.search.paths.matches(&path)
                && !(self.folds_case && all.iter().any(|it| it.path.eq_ignore_ascii_case(&path)))
            {
                if is_ignored || ignores.ignores(&path, false) {
                    self.found.ignored.push(path)
                } else {
                    self.found.files.push(path)
                }
            }
        }
        Ok(())
    }

    fn visit_folder(&mut self, path: &[u8], tracked: &[Entry], ignores: &Ignores, is_ignored: bool) -> Outcome<()> {
        let Search { paths, collapses, lists_ignored, is_for_removal } = self.search;
        let is_whole = tracked.is_empty() && paths.matches(&path[..path.len() - 1]);
        if is_ignored && !lists_ignored {
            return Ok(());
        }
        if tracked.is_empty() && self.fs.symlink_metadata([path, b".git"].concat()).is_ok() {
            // Another repository is never looked into. To `clean` it is something that must stay.
            let list = if is_ignored || is_for_removal { &mut self.found.ignored } else { &mut self.found.files };
            list.extend(is_whole.then(|| [path, if is_for_removal { b".git" } else { b"" }].concat()));
            return Ok(());
        }
        let before = (self.found.files.len(), self.found.ignored.len());
        self.visit(path, tracked, ignores, is_ignored)?;
        let Untracked { files, ignored } = &mut self.found;
        let (has_files, has_ignored) = (files.len() > before.0, ignored.len() > before.1);
        let has_repository = is_for_removal && ignored[before.1..].iter().any(|it| it.ends_with(b"/.git"));
        let is_partly_excluded = is_for_removal && paths.0.iter().any(|pattern| pattern.is_exclusion);
        if !collapses || !is_whole || has_repository || is_partly_excluded {
            return Ok(());
        }
        if if is_for_removal { !has_ignored && !is_ignored } else { has_files } {
            files.truncate(before.0);
            files.push(path.to_vec());
        } else if !has_files && (has_ignored || (is_ignored && is_for_removal)) {
            ignored.truncate(before.1);
            ignored.push(path.to_vec());
        }
        Ok(())
    }
}

impl Repository<'_> {
    pub fn untracked(&self, index: &Index, ignores: &Ignores, search: Search) -> Outcome<Untracked> {
        let folds_case = self.config.is_on("core.ignorecase", false);
        let mut walk = Walk {
            fs: &self.fs,
            cursor: self.fs.cursor(),
            context: self.context,
            search,
            folds_case,
            found: Untracked::default(),
        };
        walk.visit(b"", &index.entries, ignores, false)?;
        Ok(walk.found)
    }

    /// Each untracked file that is not ignored.
    pub fn untracked_files(&self, index: &Index, ignores: &Ignores, paths: &Pathspec) -> Outcome<Vec<Vec<u8>>> {
        Ok(self
            .untracked(index, ignores, Search { paths, collapses: false, lists_ignored: false, is_for_removal: false })?
            .files)
    }
}
