//! Three-way merges: of texts, of trees and of commits, and putting the result in the working tree.

pub(crate) mod text;
mod trees;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use self::text::{Favor, Settings, Style};
pub(crate) use self::trees::Merged;
use crate::diff::lines::Whitespace;
use crate::store::Id;
use crate::store::index::{Entry, Index};
use crate::{Args, Repository};

/// The files that say that a merge or a pick is waiting for its commit.
const STATE: [&str; 7] =
    ["MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", "SQUASH_MSG", "AUTO_MERGE", "CHERRY_PICK_HEAD", "REVERT_HEAD"];

impl Merged {
    /// What follows the message of a commit that had conflicts.
    pub fn conflict_comment(&self) -> String {
        let paths: String = self.conflicts.keys().map(|path| format!("#\t{}\n", path.as_bstr())).collect();
        if paths.is_empty() { paths } else { format!("\n# Conflicts:\n{paths}") }
    }
}

impl Repository<'_> {
    pub fn merge_settings(&self, args: &Args) -> Outcome<Settings> {
        let style = match args.text("--conflict").as_deref().or(self.config.get("merge.conflictstyle")) {
            None | Some("merge") => Style::Merge,
            Some("diff3") => Style::Diff3,
            Some("zdiff3") => Style::Zdiff3,
            Some(other) => return Err(Failure::new(format!("unknown conflict style '{other}'"))),
        };
        let mut settings = Settings { style, ..Settings::default() };
        for option in args.values("--strategy-option") {
            match (option, Whitespace::named(|name| name.as_bytes() == option)) {
                (b"ours", _) => settings.favor = Some(Favor::Ours),
                (b"theirs", _) => settings.favor = Some(Favor::Theirs),
                (_, Whitespace::None) => {
                    return Err(Failure::new(format!(
                        "unknown or unsupported strategy option: -X{}",
                        option.as_bstr()
                    )));
                }
                (_, whitespace) => settings.whitespace = whitespace,
            }
        }
        Ok(settings)
    }

    /// The tree that stands for several bases: their merge, conflicts and all.
    pub fn merged_base(&self, bases: &[Id], settings: Settings, depth: usize) -> Outcome<Id> {
        let oldest_first: Vec<_> = bases.iter().rev().copied().collect();
        let mut tree = self.tree_of(oldest_first.first().copied())?;
        for (done, &next) in oldest_first.iter().enumerate().skip(1) {
            let inner = self.merge_bases(next, &oldest_first[..done])?;
            let trees = [self.merged_base(&inner, settings, depth + 1)?, tree, self.commit(next)?.tree];
            let labels = [&self.base_label(&inner)[..], "Temporary merge branch 1", "Temporary merge branch 2"];
            tree = self.merge_trees(trees, labels, settings, depth + 1)?.tree;
        }
        Ok(tree)
    }

    pub fn base_label(&self, bases: &[Id]) -> String {
        match bases {
            [] => "empty tree".into(),
            [base] => self.short(*base),
            _ => "merged common ancestors".into(),
        }
    }

    /// Goes from the tree `from` to a merge's result, and says what happened. Gives false if the user's changes are in the way.
    pub fn check_out_merge(&self, index: &mut Index, from: Id, merged: &Merged) -> Outcome<bool> {
        if !self.move_between(index, from, merged.tree, "merge")? {
            return Ok(false);
        }
        let mut entries = Vec::new();
        for (path, items) in &merged.conflicts {
            for (stage, item) in (1..).zip(items).filter_map(|(stage, item)| Some((stage, (*item)?))) {
                self.objects.keep(item.id)?;
                entries.push(Entry { stage, ..Entry::new(path, item) });
            }
        }
        index.update(&[], entries);
        self.save_index(index)?;
        for message in merged.messages.values().flatten() {
            say!(self, "{message}");
        }
        Ok(true)
    }

    /// Fails if the index has conflicts. `action` is a word such as "Merging".
    pub fn require_resolved(&self, index: &Index, action: &str) -> Outcome<()> {
        if index.conflicts().next().is_none() {
            return Ok(());
        }
        note!(self, "error: {action} is not possible because you have unmerged files.");
        note!(self, "hint: Fix them up in the work tree, and then use 'git add/rm <file>'");
        note!(self, "hint: as appropriate to mark resolution and make a commit.");
        Err(Failure::new("Exiting because of an unresolved conflict."))
    }

    /// Names the paths that are in conflict, and gives whether there are any.
    pub fn list_conflicts(&self, index: &Index) -> Outcome<bool> {
        for stages in index.conflicts() {
            say!(self, "{}: needs merge", stages[0].path.as_bstr());
        }
        Ok(index.conflicts().next().is_some())
    }

    pub fn forget_merge(&self) -> Outcome<()> {
        STATE.iter().try_for_each(|name| self.remove(name))
    }
}
