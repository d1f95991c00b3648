//! The status in sentences.

use heimdall_command::Outcome;

use super::{Status, conflict_names, operation};
use crate::dates::counted;
use crate::diff::Change;
use crate::store::SUBMODULE;
use crate::store::refs::shorten;
use crate::{Args, Repository};

/// A line of advice, unless the user has turned those off.
pub(super) fn hint(repo: &Repository, advice: &str) -> String {
    if repo.config.is_on("advice.statushints", true) { format!("  ({advice})\n") } else { String::new() }
}

/// How the present branch stands to its upstream, if it has one.
pub(crate) fn tracking_text(repo: &Repository) -> Outcome<String> {
    let (Some(upstream), Some(head)) = (repo.branch().and_then(|branch| repo.upstream(&branch)), repo.head()) else {
        return Ok(String::new());
    };
    let name = shorten(&upstream);
    let (state, advice) = match repo.reference(&upstream).map(|id| repo.ahead_and_behind(head, id)).transpose()? {
        None => {
            (format!("is based on '{name}', but the upstream is gone"), "use \"git branch --unset-upstream\" to fixup")
        }
        Some([0, 0]) => return Ok(format!("Your branch is up to date with '{name}'.\n")),
        Some([ahead, 0]) => (
            format!("is ahead of '{name}' by {}", counted(ahead, "commit")),
            "use \"git push\" to publish your local commits",
        ),
        Some([0, behind]) => (
            format!("is behind '{name}' by {}, and can be fast-forwarded", counted(behind, "commit")),
            "use \"git pull\" to update your local branch",
        ),
        Some([ahead, behind]) => (
            format!("and '{name}' have diverged,\nand have {ahead} and {behind} different commits each, respectively"),
            "use \"git pull\" if you want to integrate the remote branch with yours",
        ),
    };
    Ok(format!("Your branch {state}.\n{}", hint(repo, advice)))
}

impl Status<'_> {
    fn change_line(&self, change: &Change, is_staged: bool) -> String {
        let label = match change.letter() {
            'A' => "new file:",
            'C' => "copied:",
            'D' => "deleted:",
            'R' => "renamed:",
            'T' => "typechange:",
            _ => "modified:",
        };
        let source = change.source.as_ref().map_or(String::new(), |source| self.repo.shown(&source.path) + " -> ");
        let mut line = format!("{label:12}{source}{}", self.repo.shown(&change.path));
        if !is_staged && change.modes() == [SUBMODULE; 2] {
            let inside = self.submodules.get(&change.path).copied().unwrap_or_default();
            let notes = [
                (change.old != change.new, "new commits"),
                (inside.has_changes, "modified content"),
                (inside.has_untracked, "untracked content"),
            ];
            line += &format!(" ({})", notes.iter().filter(|it| it.0).map(|it| it.1).collect::<Vec<_>>().join(", "));
        }
        line
    }

    fn print_section(&self, title: &str, hints: &[Option<&str>], lines: impl Iterator<Item = String>) -> Outcome<()> {
        let lines: String = lines.map(|line| format!("\t{line}\n")).collect();
        if !lines.is_empty() {
            say!(
                self.repo,
                "{title}:\n{}{lines}",
                hints.iter().flatten().map(|it| hint(self.repo, it)).collect::<String>()
            );
        }
        Ok(())
    }

    fn print_sections(&self) -> Outcome<()> {
        let repo = self.repo;
        let unstage = match self.base {
            _ if repo.has("MERGE_HEAD") || repo.has("CHERRY_PICK_HEAD") => None,
            None => Some("use \"git rm --cached <file>...\" to unstage"),
            base if base == repo.head() => Some("use \"git restore --staged <file>...\" to unstage"),
            _ => Some("use \"git restore --source=HEAD^1 --staged <file>...\" to unstage"),
        };
        self.print_section(
            "Changes to be committed",
            &[unstage],
            self.staged.iter().map(|it| self.change_line(it, true)),
        )?;

        let kinds: Vec<_> = self.conflicts.values().map(|stages| conflict_names(stages).0).collect();
        let resolve = match () {
            () if kinds.iter().all(|kind| !kind.contains('D')) => "use \"git add <file>...\" to mark resolution",
            () if kinds.iter().all(|kind| *kind == "DD") => "use \"git rm <file>...\" to mark resolution",
            () => "use \"git add/rm <file>...\" as appropriate to mark resolution",
        };
        let lines =
            self.conflicts.iter().map(|(path, stages)| format!("{:17}{}", conflict_names(stages).1, repo.shown(path)));
        self.print_section("Unmerged paths", &[unstage, Some(resolve)], lines)?;

        let verbs = if self.unstaged.iter().any(|change| change.new.is_none()) { "add/rm" } else { "add" };
        let update = format!("use \"git {verbs} <file>...\" to update what will be committed");
        let discard = "use \"git restore <file>...\" to discard changes in working directory";
        let is_dirty_inside = self.submodules.values().any(|inside| inside.has_changes || inside.has_untracked);
        let inside = is_dirty_inside.then_some("commit or discard the untracked or modified content in submodules");
        let lines = self.unstaged.iter().map(|change| self.change_line(change, false));
        self.print_section("Changes not staged for commit", &[Some(&update), Some(discard), inside], lines)?;

        for (title, verb, paths) in
            [("Untracked files", "add", self.untracked_files()), ("Ignored files", "add -f", self.ignored_files())]
        {
            let include = format!("use \"git {verb} <file>...\" to include in what will be committed");
            self.print_section(title, &[Some(&include)], paths.iter().map(|path| repo.shown(path)))?;
        }
        Ok(())
    }

    pub(super) fn print_long(&self, args: &Args, is_for_commit: bool) -> Outcome<()> {
        let repo = self.repo;
        say!(repo, "{}", operation::headline(repo)?);
        let tracking = tracking_text(repo)?;
        if !tracking.is_empty() {
            say!(repo, "{tracking}");
        }
        repo.print(operation::describe(repo, !self.conflicts.is_empty()))?;
        if self.base.is_none() {
            say!(repo, "\n{}\n", if is_for_commit { "Initial commit" } else { "No commits yet" });
        }
        self.print_sections()?;
        let can_commit = !self.staged.is_empty() || (repo.has("MERGE_HEAD") && self.conflicts.is_empty());
        let (verdict, advice) = match () {
            () if can_commit && self.untracked.is_some() => ("", ""),
            () if can_commit => ("Untracked files not listed", "use -u option to show untracked files"),
            () if args.has("--amend") => ("No changes", ""),
            () if !self.unstaged.is_empty() || !self.conflicts.is_empty() => {
                ("no changes added to commit", "use \"git add\" and/or \"git commit -a\"")
            }
            () if !self.untracked_files().is_empty() => {
                ("nothing added to commit but untracked files present", "use \"git add\" to track")
            }
            () if self.base.is_none() => ("nothing to commit", "create/copy files and use \"git add\" to track"),
            () if self.untracked.is_none() => ("nothing to commit", "use -u to show untracked files"),
            () => ("nothing to commit, working tree clean", ""),
        };
        if !verdict.is_empty() {
            let advice = if advice.is_empty() { String::new() } else { hint(repo, advice) };
            say!(repo, "{verdict}{}", advice.trim_end().strip_prefix(' ').unwrap_or_default());
        }
        if args.has("--verbose") {
            self.print_staged_patch()?;
        }
        match repo.log_of("refs/stash").len() {
            count @ 1.. if args.has("--show-stash") => {
                say!(repo, "Your stash currently has {count} {}", if count == 1 { "entry" } else { "entries" })
            }
            _ => {}
        }
        Ok(())
    }
}
