//! `git merge`.

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use super::{Argv, commit, reset};
use crate::dates::DateFormat;
use crate::diff::DiffOptions;
use crate::history::walk::Walk;
use crate::history::{NewCommit, clean_message};
use crate::merge::Merged;
use crate::store::refs::shorten;
use crate::store::{Id, Kind};
use crate::worktree::Pathspec;
use crate::{Args, Repository};

const OPTIONS: &str = "--ff --no-ff --ff-only --squash --commit --no-commit -m|--message= -F|--file= -s|--strategy= \
    -X|--strategy-option= --stat -n|--no-stat -q|--quiet --allow-unrelated-histories --no-verify --abort --continue --quit";

struct Merge<'a> {
    repo: &'a Repository<'a>,
    args: &'a Args,
    /// What the user called the commit.
    name: String,
    ours: Id,
    theirs: Id,
}

impl Merge<'_> {
    fn tell(&self, text: &str) -> Outcome<()> {
        if self.args.has("--quiet") { Ok(()) } else { self.repo.print(format!("{text}\n")) }
    }

    fn message(&self) -> Outcome<Vec<u8>> {
        let (repo, name) = (self.repo, &self.name);
        let stem = name.split(['~', '^']).next().unwrap_or(name);
        let (full, mut tag_message) = (repo.full_name(stem)?.unwrap_or_default(), Vec::new());
        let what = match full.split('/').nth(1) {
            Some("heads") if stem != name => format!("branch '{stem}' (early part)"),
            Some("heads") => format!("branch '{}'", shorten(&full)),
            Some("remotes") if stem == name => format!("remote-tracking branch '{}'", shorten(&full)),
            Some("tags") if stem == name => {
                let tag = repo.objects.read(repo.reference(&full).unwrap_or_default())?;
                tag_message.extend_from_slice(if tag.kind == Kind::Tag { tag.text().message() } else { b"" });
                format!("tag '{name}'")
            }
            _ => format!("commit '{name}'"),
        };
        let branch = repo.branch().unwrap_or("HEAD".into());
        let into = if branch == "master" || branch == "main" { String::new() } else { format!(" into {branch}") };
        let usual = [format!("Merge {what}{into}\n\n").into(), tag_message].concat();
        let mut message = clean_message(&repo.given_message(self.args)?.unwrap_or(usual), false);
        repo.sign_off(&mut message, self.args).map(|()| message)
    }

    /// Leaves the list of the squashed commits for the next commit's message.
    fn squash(&self) -> Outcome<()> {
        let mut text = b"Squashed commit of the following:\n".to_vec();
        for id in Walk::between(self.repo, &[self.theirs], &[self.ours])?.all()? {
            let object = self.repo.object(id, Kind::Commit)?;
            let author = object.text().signature("author");
            write!(
                text,
                "\ncommit {id}\nAuthor: {}\nDate:   {}\n\n",
                author.person(),
                DateFormat::default().show(&author)
            )?;
            object.text().message().lines().for_each(|line| text.extend([b"    ", line, b"\n"].concat()));
        }
        self.repo.write("SQUASH_MSG", text)?;
        self.tell("Squash commit -- not updating HEAD")
    }

    fn print_stat(&self, tree: Id) -> Outcome<()> {
        if self.args.has("--quiet") || self.args.last_of(&["--stat", "--no-stat"]) == Some("--no-stat") {
            return Ok(());
        }
        let options = DiffOptions { stat: true, summary: true, ..self.repo.plain_diff_options() };
        self.repo.print_tree_diff(self.repo.commit(self.ours)?.tree, tree, &options)
    }

    fn fast_forward(&self) -> Outcome {
        let (repo, mut index, tree) = (self.repo, self.repo.locked_index()?, self.repo.commit(self.theirs)?.tree);
        self.tell(&format!("Updating {}..{}", repo.short(self.ours), repo.short(self.theirs)))?;
        if !repo.move_between(&mut index, repo.commit(self.ours)?.tree, tree, "merge")? {
            return Ok(1);
        }
        repo.save_index(&mut index)?;
        self.tell(if self.args.has_any(&["-m", "-F"]) {
            "Fast-forward (no commit created; -m option ignored)"
        } else {
            "Fast-forward"
        })?;
        if self.args.has("--squash") {
            self.squash()?;
        } else {
            repo.update_ref("HEAD", Some(self.ours), self.theirs, &format!("merge {}: Fast-forward", self.name))?;
        }
        self.print_stat(tree).map(|()| 0)
    }

    fn three_way(&self, bases: &[Id]) -> Outcome {
        let Self { repo, args, ours, theirs, .. } = *self;
        let (mut index, own_tree, message) = (repo.locked_index()?, repo.commit(ours)?.tree, self.message()?);
        let (settings, strategy) = (repo.merge_settings(args)?, args.text("--strategy").unwrap_or("ort".into()));
        let commits = !args.has("--squash") && args.last_of(&["--commit", "--no-commit"]) != Some("--no-commit");
        let people = commits
            .then(|| {
                repo.check_can_commit(args).and_then(|()| Ok((repo.identity("author")?, repo.identity("committer")?)))
            })
            .transpose()?;
        let staged: String = repo
            .staged_changes(&index, own_tree, Pathspec::ALL)?
            .iter()
            .map(|change| format!("\n  {}", change.path.as_bstr()))
            .collect();
        let merged = match &strategy[..] {
            _ if !staged.is_empty() => {
                return Err(repo.fail(
                    2,
                    format_args!(
                        "error: Your local changes to the following files would be overwritten by merge:{staged}"
                    ),
                ));
            }
            "ours" => Merged { tree: own_tree, conflicts: Default::default(), messages: Default::default() },
            "ort" | "recursive" => {
                let trees = [repo.merged_base(bases, settings, 0)?, own_tree, repo.commit(theirs)?.tree];
                repo.merge_trees(trees, [&repo.base_label(bases), "HEAD", &self.name], settings, 0)?
            }
            _ => {
                return Err(repo.fail(
                    1,
                    format_args!("Could not find merge strategy '{strategy}'. Available strategies are: ort ours."),
                ));
            }
        };
        if !repo.check_out_merge(&mut index, own_tree, &merged)? {
            return Err(repo.fail(2, format_args!("Merge with strategy {strategy} failed.")));
        }
        if let Some((author, committer)) = people.filter(|_| merged.conflicts.is_empty()) {
            let id = repo.write_commit(NewCommit {
                tree: merged.tree,
                parents: &[ours, theirs],
                author,
                committer,
                message: &message,
            })?;
            let outcome = format!("Merge made by the '{strategy}' strategy.");
            repo.update_ref("HEAD", Some(ours), id, &format!("merge {}: {outcome}", self.name))?;
            return self.tell(&outcome).and_then(|()| self.print_stat(merged.tree)).map(|()| 0);
        }
        if args.has("--squash") {
            self.squash()?;
        } else {
            repo.write("MERGE_MODE", if args.has("--no-ff") { "no-ff" } else { "" })?;
            repo.write("MERGE_HEAD", format!("{theirs}\n"))?;
        }
        repo.write(
            "MERGE_MSG",
            [if args.has("--squash") { Vec::new() } else { message }, merged.conflict_comment().into()].concat(),
        )?;
        if merged.conflicts.is_empty() {
            return Err(repo.fail(0, "Automatic merge went well; stopped before committing as requested"));
        }
        say!(repo, "Automatic merge failed; fix conflicts and then commit the result.");
        Ok(1)
    }
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "merge [<options>] [<commit>]", &[OPTIONS, commit::SHARED_OPTIONS])?;
    match (args.last_of(&["--abort", "--continue", "--quit"]), repo.has("MERGE_HEAD")) {
        (Some("--quit"), _) => return repo.forget_merge().map(|()| 0),
        (Some(flag), false) => {
            return Err(Failure::new(format!("There is no merge to {} (MERGE_HEAD missing).", &flag[2..])));
        }
        (Some("--abort"), _) => return reset::abort_to(repo, repo.head(), "HEAD").map(|()| 0),
        (Some(_), _) => return commit::commit(repo, &args),
        (None, _) => repo.require_resolved(&repo.index()?, "Merging")?,
    }
    if let Some(state) = ["MERGE_HEAD", "CHERRY_PICK_HEAD"].into_iter().find(|name| repo.has(name)) {
        return Err(Failure::new(format!(
            "You have not concluded your merge ({state} exists).\nPlease, commit your changes before you merge."
        )));
    }
    let name = match &args.words()[..] {
        [] => shorten(&repo.full_name("@{u}")?.unwrap_or_default()).into(),
        [name] if name == "-" => repo.previous_checkout(1).unwrap_or(name.clone()),
        [name] => name.clone(),
        _ => return Err(Failure::new("several commits cannot be merged at once here; merge them one by one")),
    };
    let theirs = repo
        .find(name.as_bytes(), Kind::Commit)?
        .ok_or_else(|| repo.fail(1, format_args!("merge: {name} - not something we can merge")))?;
    let Some(ours) = repo.head() else {
        let mut index = repo.locked_index()?;
        if !repo.move_between(&mut index, Id::empty_tree(), repo.commit(theirs)?.tree, "merge")? {
            return Ok(1);
        }
        return repo
            .save_index(&mut index)
            .and_then(|()| repo.update_ref("HEAD", None, theirs, "initial pull"))
            .map(|()| 0);
    };
    let (bases, merge) = (repo.merge_bases(ours, &[theirs])?, Merge { repo, args: &args, name, ours, theirs });
    let mode = args.last_of(&["--ff", "--no-ff", "--ff-only"]).unwrap_or(match repo.config.get("merge.ff") {
        Some("only") => "--ff-only",
        _ if repo.config.is_on("merge.ff", true) || args.has("--squash") => "--ff",
        _ => "--no-ff",
    });
    repo.set_ref("ORIG_HEAD", ours, "")?;
    match bases[..] {
        _ if args.has("--squash") && mode == "--no-ff" => {
            Err(Failure::new("options '--squash' and '--no-ff.' cannot be used together"))
        }
        [] if !args.has("--allow-unrelated-histories") => Err(Failure::new("refusing to merge unrelated histories")),
        [base] if base == theirs => merge
            .tell(if args.has("--squash") { "Already up to date. (nothing to squash)" } else { "Already up to date." })
            .map(|()| 0),
        [base] if base == ours && mode != "--no-ff" && args.value("--strategy") != Some(b"ours") => {
            merge.fast_forward()
        }
        _ if mode == "--ff-only" => Err(Failure::new("Not possible to fast-forward, aborting.")),
        _ => merge.three_way(&bases),
    }
}
