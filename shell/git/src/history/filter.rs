//! The options that pick some of the commits that a walk gives.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_patterns::regex::{Options, Regex, Syntax};

use super::walk::Walk;
use crate::identity::Mailmap;
use crate::store::{Id, Kind};
use crate::{Args, Repository};

pub(crate) const OPTIONS: &str = "-n|--max-count|-NUM= --skip= --reverse --merges --no-merges --min-parents= \
    --max-parents= --author= --committer= --grep= --all-match --invert-grep -i|--regexp-ignore-case \
    -E|--extended-regexp -F|--fixed-strings -P|--perl-regexp --basic-regexp --left-only --right-only";

pub(crate) struct Filter {
    pub limit: usize,
    pub skip: usize,
    pub is_reversed: bool,
    parents: std::ops::RangeInclusive<usize>,
    /// For each role that is asked about, the people of whom one must have it.
    people: Vec<(&'static str, Regex)>,
    mailmap: Mailmap,
    messages: Vec<Regex>,
    needs_all_messages: bool,
    inverts_messages: bool,
    /// Whether it keeps the left side of `a...b` or the right.
    side: Option<bool>,
}

/// The language that the options of `log` or `grep` choose for patterns.
pub(crate) fn syntax(args: &Args) -> Syntax {
    match args.last_of(&["--extended-regexp", "--fixed-strings", "--perl-regexp", "--basic-regexp"]) {
        Some("--extended-regexp") => Syntax::Extended,
        Some("--fixed-strings") => Syntax::Fixed,
        Some("--perl-regexp") => Syntax::Perl,
        _ => Syntax::Basic,
    }
}

impl Filter {
    pub fn read(repo: &Repository, args: &Args) -> Outcome<Self> {
        let options = Options { ignore_case: args.has("--regexp-ignore-case"), ..Options::default() };
        let compile = |patterns: &[&[u8]]| Regex::any_of(patterns, syntax(args), options).map_err(Failure::new);
        let mut people = Vec::new();
        for (role, flag) in
            [("author", "--author"), ("committer", "--committer")].into_iter().filter(|it| args.has(it.1))
        {
            people.push((role, compile(&args.values(flag).collect::<Vec<_>>())?));
        }
        let bound = |flag| Ok::<_, Failure>(args.number::<i64>(flag)?.and_then(|number| usize::try_from(number).ok()));
        let fewest = if args.has("--merges") { 2 } else { bound("--min-parents")?.unwrap_or(0) };
        let most = if args.has("--no-merges") { 1 } else { bound("--max-parents")?.unwrap_or(usize::MAX) };
        Ok(Self {
            limit: bound("--max-count")?.unwrap_or(usize::MAX),
            skip: bound("--skip")?.unwrap_or(0),
            is_reversed: args.has("--reverse"),
            parents: fewest..=most,
            mailmap: if people.is_empty() { Mailmap::default() } else { repo.mailmap() },
            people,
            messages: args.values("--grep").map(|pattern| compile(&[pattern])).collect::<Outcome<_>>()?,
            needs_all_messages: args.has("--all-match"),
            inverts_messages: args.has("--invert-grep"),
            side: args.last_of(&["--left-only", "--right-only"]).map(|flag| flag == "--left-only"),
        })
    }

    pub fn admits(&self, repo: &Repository, walk: &Walk, id: Id) -> Outcome<bool> {
        if !self.parents.contains(&repo.commit(id)?.parents.len())
            || self.side.is_some_and(|left| left != walk.is_left(id))
        {
            return Ok(false);
        }
        if self.people.is_empty() && self.messages.is_empty() {
            return Ok(true);
        }
        let object = repo.object(id, Kind::Commit)?;
        let has_person = |(role, regex): &(&str, Regex)| {
            regex.is_match(self.mailmap.apply(object.text().signature(role)).person().as_bytes()) == Ok(true)
        };
        let mut found = self
            .messages
            .iter()
            .map(|regex| object.text().message().lines().any(|line| regex.is_match(line) == Ok(true)));
        let has_message = if self.needs_all_messages { found.all(|it| it) } else { found.any(|it| it) };
        Ok(self.people.iter().all(has_person) && (self.messages.is_empty() || has_message != self.inverts_messages))
    }

    /// Gives `visit` the commits in their final order. It says whether a commit counts towards the limit.
    pub fn run(
        &self,
        repo: &Repository,
        mut walk: Walk,
        mut visit: impl FnMut(&Walk, Id) -> Outcome<bool>,
    ) -> Outcome<()> {
        let (mut skipped, mut counted, mut held) = (0, 0, Vec::new());
        while counted < self.limit
            && let Some(id) = walk.next()?
        {
            if !self.admits(repo, &walk, id)? {
                continue;
            } else if skipped < self.skip {
                skipped += 1;
            } else if self.is_reversed {
                held.push(id);
                counted += 1;
            } else {
                counted += usize::from(visit(&walk, id)?);
            }
        }
        held.into_iter().rev().try_for_each(|id| visit(&walk, id).map(drop))
    }
}
