//! `git cherry-pick` and `git revert`.
//!
//! A run of several commits keeps what is left to do in `.git/sequencer`, as git does, so that either can go on with it.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use super::status::Status;
use super::{Argv, commit, reset};
use crate::history::walk::Walk;
use crate::history::{NewCommit, clean_message};
use crate::store::{Id, Kind};
use crate::worktree::Pathspec;
use crate::{Args, Repository, config};

const OPTIONS: &str =
    "-n|--no-commit -m|--mainline= -X|--strategy-option= -s|--signoff --continue --abort --skip --quit";
const PICK_OPTIONS: &str = "-x --allow-empty";
/// The options that are kept for `--continue`, each with git's name for it.
const KEPT: [(&str, &str); 6] = [
    ("--no-commit", "no-commit"),
    ("--signoff", "signoff"),
    ("-x", "record-origin"),
    ("--allow-empty", "allow-empty"),
    ("--mainline", "mainline"),
    ("--strategy-option", "strategy-option"),
];

struct Picker<'a> {
    repo: &'a Repository<'a>,
    args: &'a Args,
    reverts: bool,
}

fn todo(repo: &Repository) -> Vec<Vec<u8>> {
    repo.read("sequencer/todo").unwrap_or_default().lines_with_terminator().map(<[u8]>::to_vec).collect()
}

fn forget_run(repo: &Repository) -> Outcome<()> {
    ["todo", "opts", "head", "abort-safety"].iter().try_for_each(|name| repo.remove(&format!("sequencer/{name}")))
}

/// Ends a run whose last commit is being settled by some other command.
pub(super) fn finish_step(repo: &Repository) -> Outcome<()> {
    let is_picking = repo.has("CHERRY_PICK_HEAD") || repo.has("REVERT_HEAD");
    if is_picking && todo(repo).len() == 1 { forget_run(repo) } else { Ok(()) }
}

impl Picker<'_> {
    fn command(&self) -> &'static str {
        if self.reverts { "revert" } else { "cherry-pick" }
    }

    fn failure(&self, problem: impl std::fmt::Display) -> Failure {
        note!(self.repo, "error: {problem}");
        Failure::new(format!("{} failed", self.command()))
    }

    fn parent_of(&self, id: Id) -> Outcome<Option<Id>> {
        match (&self.repo.commit(id)?.parents[..], self.args.number::<usize>("--mainline")?) {
            ([_, _, ..], None) => Err(self.failure(format_args!("commit {id} is a merge but no -m option was given."))),
            (parents, None) => Ok(parents.first().copied()),
            (parents, Some(number)) => {
                let parent = parents.get(number.wrapping_sub(1)).copied();
                parent.map(Some).ok_or_else(|| self.failure(format_args!("commit {id} does not have parent {number}")))
            }
        }
    }

    fn message(&self, id: Id, parent: Option<Id>) -> Outcome<Vec<u8>> {
        let (repo, subject) = (self.repo, self.repo.subject(id)?);
        let mut message = repo.object(id, Kind::Commit)?.text().message().to_vec();
        if self.reverts {
            let title = match subject.strip_prefix("Revert \"").filter(|rest| !rest.starts_with("Revert \"")) {
                Some(rest) => format!("Reapply \"{rest}"),
                None => format!("Revert \"{subject}\""),
            };
            let is_merge = repo.commit(id)?.parents.len() > 1;
            let side = parent
                .filter(|_| is_merge)
                .map_or(String::new(), |parent| format!(", reversing\nchanges made to {parent}"));
            message = format!("{title}\n\nThis reverts commit {id}{side}.\n").into();
        } else if self.args.has("-x") {
            repo.add_trailer(&mut message, &format!("(cherry picked from commit {id})"));
        }
        repo.sign_off(&mut message, self.args).map(|()| message)
    }

    /// Gives 1 if the user must settle something first.
    fn pick(&self, id: Id) -> Outcome {
        let Self { repo, args, reverts } = *self;
        let (mut index, head, commits) = (repo.locked_index()?, repo.head(), !args.has("--no-commit"));
        repo.require_resolved(&index, if reverts { "Reverting" } else { "Cherry-picking" })?;
        let (ours, parent) = (repo.draft_tree(&index), self.parent_of(id)?);
        if commits && ours != repo.tree_of(head)? {
            return Err(self.failure(format_args!(
                "your local changes would be overwritten by {}.\nhint: commit your changes or stash them to proceed.",
                self.command()
            )));
        }
        let committer =
            commits.then(|| repo.check_can_commit(args).and_then(|()| repo.identity("committer"))).transpose()?;
        let label = format!("{} ({})", repo.short(id), repo.subject(id)?);
        let parent_label = if parent.is_some() { format!("parent of {label}") } else { "(empty tree)".into() };
        let (mut trees, mut labels) =
            ([repo.tree_of(parent)?, ours, repo.commit(id)?.tree], [&parent_label[..], "HEAD", &label]);
        let is_empty_itself = trees[0] == trees[2];
        if reverts {
            trees.reverse();
            labels.reverse();
        }
        let (merged, message) =
            (repo.merge_trees(trees, labels, repo.merge_settings(args)?, 0)?, self.message(id, parent)?);
        if !repo.check_out_merge(&mut index, ours, &merged)? {
            return Err(Failure::new(format!("{} failed", self.command())));
        }
        let is_empty = merged.tree == ours && !(is_empty_itself && args.has("--allow-empty"));
        if let Some(committer) = committer.filter(|_| merged.conflicts.is_empty() && !is_empty) {
            let author = if reverts {
                repo.identity("author")?
            } else {
                repo.object(id, Kind::Commit)?.text().signature("author")
            };
            let message = if args.has("--edit") { clean_message(&message, true) } else { message };
            let new = repo.write_commit(NewCommit {
                tree: merged.tree,
                parents: head.as_slice(),
                author,
                committer,
                message: &message,
            })?;
            repo.update_ref("HEAD", head, new, &format!("{}: {}", self.command(), repo.subject(new)?))?;
            repo.forget_merge()?;
            return repo.print_commit_summary(new, false, true).map(|()| 0);
        }
        repo.write("MERGE_MSG", [message, merged.conflict_comment().into()].concat())?;
        if if reverts { !commits || !merged.conflicts.is_empty() } else { commits } {
            repo.write(if reverts { "REVERT_HEAD" } else { "CHERRY_PICK_HEAD" }, format!("{id}\n"))?;
        }
        let command = self.command();
        if !merged.conflicts.is_empty() {
            note!(
                repo,
                "error: could not {} {}... {}",
                if reverts { "revert" } else { "apply" },
                repo.short(id),
                repo.subject(id)?
            );
            note!(repo, "hint: After resolving the conflicts, mark them with \"git add/rm <pathspec>\", then run");
            note!(repo, "hint: \"git {command} --continue\". You can instead use --skip or --abort.");
        } else if commits {
            Status::collect(repo, &mut index, head, Pathspec::ALL, &Args::default())?.print(&Args::default(), true)?;
            note!(
                repo,
                "The previous {command} is now empty. Use 'git commit --allow-empty', or 'git {command} --skip'."
            );
        }
        Ok(u8::from(commits || !merged.conflicts.is_empty()))
    }

    fn run_all(&self, commits: &[Id]) -> Outcome {
        let (repo, verb) = (self.repo, if self.reverts { "revert" } else { "pick" });
        for (done, &id) in commits.iter().enumerate() {
            let outcome = self.pick(id);
            if !matches!(outcome, Ok(0)) {
                // The host's git reads this as a script, so a subject must stay on its line.
                let line = |id: &Id| Ok(format!("{verb} {}\n", repo.one_line(*id)?.replace(char::is_control, " ")));
                repo.write("sequencer/todo", commits[done..].iter().map(line).collect::<Outcome<String>>()?)?;
                repo.write("sequencer/abort-safety", format!("{}\n", repo.head().unwrap_or_default()))?;
                return outcome;
            }
        }
        forget_run(repo).map(|()| 0)
    }

    fn start(&self) -> Outcome {
        let (repo, mut tips) = (self.repo, Vec::new());
        for name in self.args.all() {
            tips.extend(
                repo.tips_of(&name)?.ok_or_else(|| Failure::new(format!("bad revision '{}'", name.as_bstr())))?,
            );
        }
        let is_range = tips.iter().any(|tip| tip.is_hidden);
        let mut commits =
            Walk::new(repo, &tips, crate::history::walk::Settings { only_tips: Some(false), ..Default::default() })?
                .all()?;
        if is_range && !self.reverts {
            commits.reverse();
        }
        match commits[..] {
            [] => return Err(self.failure("empty commit set passed")),
            [only] if !is_range => return self.pick(only),
            _ if repo.has("sequencer/todo") => {
                return Err(self.failure("a cherry-pick or revert is already in progress"));
            }
            _ => {}
        }
        let mut options = Vec::new();
        repo.merge_settings(self.args).and(self.args.number::<usize>("--mainline"))?;
        for (flag, key) in KEPT {
            for value in self.args.values(flag).map(<[u8]>::to_str_lossy) {
                options = config::edit(
                    &options,
                    &format!("options.{key}"),
                    Some(if value.is_empty() { "true" } else { &value }),
                    true,
                )?;
            }
        }
        repo.write("sequencer/head", format!("{}\n", repo.head().unwrap_or_default()))?;
        repo.write("sequencer/opts", options)?;
        self.run_all(&commits)
    }

    /// Goes on after the commit that the run stopped at.
    fn resume(&self, todo: &[Vec<u8>]) -> Outcome {
        let (repo, mut argv, mut commits) = (self.repo, Vec::new(), Vec::new());
        for setting in config::parse(&repo.read("sequencer/opts").unwrap_or_default()).unwrap_or_default() {
            let Some((flag, _)) = KEPT.iter().find(|(_, key)| setting.key.strip_prefix("options.") == Some(key)) else {
                continue;
            };
            argv.extend(
                [flag.as_bytes().to_vec()]
                    .into_iter()
                    .chain(setting.value.filter(|value| value != "true").map(Vec::from)),
            );
        }
        for line in todo.iter().skip(1) {
            commits.push(repo.require(line.fields().nth(1).unwrap_or_default(), Kind::Commit)?);
        }
        argv.extend(self.args.has("--no-gpg-sign").then(|| b"--no-gpg-sign".to_vec()));
        let args = Args::parse(repo, &argv, self.command(), &[OPTIONS, PICK_OPTIONS, commit::SHARED_OPTIONS])?;
        Picker { repo, args: &args, reverts: todo.first().is_some_and(|line| line.starts_with(b"revert")) }
            .run_all(&commits)
    }

    fn run(&self) -> Outcome {
        let (repo, todo) = (self.repo, todo(self.repo));
        let is_stopped = repo.has("CHERRY_PICK_HEAD") || repo.has("REVERT_HEAD");
        let stored = |name| Id::from_hex(repo.read(name)?.trim_end());
        match self.args.last_of(&["--continue", "--abort", "--skip", "--quit"]) {
            None => self.start(),
            Some("--quit") => forget_run(repo).and_then(|()| repo.forget_merge()).map(|()| 0),
            Some(_) if !is_stopped && todo.is_empty() => Err(self.failure("no cherry-pick or revert in progress")),
            Some("--abort") => {
                if !todo.is_empty() && stored("sequencer/abort-safety") != repo.head() {
                    note!(repo, "warning: You seem to have moved HEAD. Not rewinding, check your HEAD!");
                } else {
                    let start = stored("sequencer/head").or(repo.head());
                    reset::abort_to(repo, start, &start.unwrap_or_default().to_string())?;
                }
                forget_run(repo).map(|()| 0)
            }
            Some("--skip") => reset::abort_to(repo, repo.head(), &repo.head().unwrap_or_default().to_string())
                .and_then(|()| self.resume(&todo)),
            Some(_) if is_stopped && commit::commit(repo, &self.args.without("--no-edit"))? != 0 => Ok(1),
            Some(_) => self.resume(&todo),
        }
    }
}

pub(super) fn cherry_pick(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(
        repo,
        argv,
        "cherry-pick [<options>] <commit>...",
        &[OPTIONS, PICK_OPTIONS, commit::SHARED_OPTIONS],
    )?;
    Picker { repo, args: &args, reverts: false }.run()
}

pub(super) fn revert(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "revert [<options>] <commit>...", &[OPTIONS, commit::SHARED_OPTIONS])?;
    Picker { repo, args: &args, reverts: true }.run()
}
