//! Making commits.

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use crate::dates::DateFormat;
use crate::diff::DiffOptions;
use crate::store::{Id, Kind, Signature};
use crate::worktree::Pathspec;
use crate::{Args, Repository};

pub(crate) struct NewCommit<'a> {
    /// It may be a draft.
    pub tree: Id,
    pub parents: &'a [Id],
    pub author: Signature,
    pub committer: Signature,
    pub message: &'a [u8],
}

/// Without white space at the ends of its lines, and without spare empty lines.
pub(crate) fn clean_message(message: &[u8], drops_comments: bool) -> Vec<u8> {
    let (mut cleaned, mut has_gap) = (Vec::new(), false);
    for line in message.lines().filter(|line| !(drops_comments && line.starts_with(b"#"))).map(<[u8]>::trim_ascii_end) {
        if !line.is_empty() {
            cleaned.extend([if has_gap && !cleaned.is_empty() { &b"\n"[..] } else { b"" }, line, b"\n"].concat());
        }
        has_gap = line.is_empty();
    }
    cleaned
}

fn is_trailer(line: &[u8]) -> bool {
    let has_key =
        |(key, _): (&[u8], _)| !key.is_empty() && key.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'-');
    line.split_once_str(":").is_some_and(has_key) || line.starts_with(b"(cherry picked from commit ")
}

impl Repository<'_> {
    /// Adds a line such as `Signed-off-by: …` to those that end a message.
    pub fn add_trailer(&self, message: &mut Vec<u8>, trailer: &str) {
        *message = clean_message(message, false);
        if message.lines().next_back() != Some(trailer.as_bytes()) {
            let has_trailers = message.rsplit_once_str("\n\n").is_some_and(|(_, last)| last.lines().all(is_trailer));
            message.extend(format!("{}{trailer}\n", if has_trailers { "" } else { "\n" }).bytes());
        }
    }

    pub fn sign_off(&self, message: &mut Vec<u8>, args: &Args) -> Outcome<()> {
        if args.has("--signoff") {
            self.add_trailer(message, &format!("Signed-off-by: {}", self.identity("committer")?.person()));
        }
        Ok(())
    }

    /// The message of `-m` or `-F`.
    pub fn given_message(&self, args: &Args) -> Outcome<Option<Vec<u8>>> {
        if let Some(file) = args.value("--file") {
            return self.read_input(file).map(Some);
        }
        let paragraphs =
            args.values("--message").map(|text| [text.strip_suffix(b"\n").unwrap_or(text), b"\n"].concat());
        Ok(args.has("--message").then(|| paragraphs.collect::<Vec<_>>().join(&b'\n')))
    }

    /// Fails if the commits of a command would have to be signed, and names the hooks that will not run.
    pub fn check_can_commit(&self, args: &Args) -> Outcome<()> {
        if args
            .last_of(&["--gpg-sign", "--no-gpg-sign"])
            .map_or(self.config.is_on("commit.gpgsign", false), |it| it == "--gpg-sign")
        {
            return Err(Failure::new(
                "commits are to be signed, and signing takes a program that cannot run here; ask the user to commit, \
                 or pass --no-gpg-sign if an unsigned commit will do",
            ));
        }
        let folder = self.config.get("core.hookspath").map_or(self.path("hooks"), Vec::from);
        for hook in ["pre-commit", "commit-msg"].into_iter().filter(|_| !args.has("--no-verify")) {
            if self
                .fs
                .metadata(heimdall_vfs::path::join(&folder, hook.as_bytes()))
                .is_ok_and(|file| file.mode & 0o100 != 0)
            {
                note!(self, "hint: The '{hook}' hook was not run, since this git runs no hooks.");
            }
        }
        Ok(())
    }

    pub fn write_commit(&self, NewCommit { tree, parents, author, committer, message }: NewCommit) -> Outcome<Id> {
        if message.contains(&0) {
            return Err(Failure::new("a NUL byte in commit log message not allowed."));
        }
        if tree == Id::empty_tree() {
            self.objects.write(Kind::Tree, b"")?;
        }
        let mut text = format!("tree {}\n", self.objects.keep(tree)?).into_bytes();
        parents.iter().try_for_each(|parent| writeln!(text, "parent {parent}"))?;
        write!(text, "author {author}\ncommitter {committer}\n\n")?;
        text.extend_from_slice(message);
        self.objects.write(Kind::Commit, &text)
    }

    /// Says what a new commit holds.
    pub fn print_commit_summary(&self, id: Id, is_first: bool, shows_date: bool) -> Outcome<()> {
        let (commit, object) = (self.commit(id)?, self.object(id, Kind::Commit)?);
        let (author, root) = (object.text().signature("author"), if is_first { " (root-commit)" } else { "" });
        say!(
            self,
            "[{}{root} {}] {}",
            self.branch().unwrap_or("detached HEAD".into()),
            self.short(id),
            self.subject(id)?
        );
        if author.person() != object.text().signature("committer").person() {
            say!(self, " Author: {}", author.person());
        }
        if shows_date {
            say!(self, " Date: {}", DateFormat::default().show(&author));
        }
        if commit.parents.len() < 2 {
            let options = DiffOptions { shortstat: true, summary: true, ..self.plain_diff_options() };
            self.print_tree_diff(self.tree_of(commit.parents.first().copied())?, commit.tree, &options)?;
        }
        Ok(())
    }

    pub fn print_tree_diff(&self, old: Id, new: Id, options: &DiffOptions) -> Outcome<()> {
        let changes = self.refine(self.compare_trees(old, new, Pathspec::ALL)?, options)?;
        self.write_diff(&mut self.context.stdout(), &changes, options).map(drop)
    }
}
