//! `git shortlog`.

use std::collections::BTreeMap;

use heimdall_command::Outcome;

use super::Argv;
use crate::history::filter::{self, Filter};
use crate::history::selection;
use crate::history::walk::{self, Settings, Walk};
use crate::store::Kind;
use crate::{Args, Repository};

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let lists = ["-n|--numbered -s|--summary -e|--email -c", selection::OPTIONS, walk::OPTIONS, filter::OPTIONS];
    let args = Args::parse(repo, argv, "shortlog [<options>] [<revision-range>] [[--] <path>...]", &lists)?;
    // git reads a log from its input unless that is a terminal. Nobody who leaves the revision out means that.
    let selection = repo.select_or_head(&args)?;
    let (mailmap, role, mut people) =
        (repo.mailmap(), if args.has("-c") { "committer" } else { "author" }, BTreeMap::<_, Vec<_>>::new());
    let (walk, with_email) =
        (Walk::new(repo, &selection.tips, Settings::read(repo, &args, selection.paths)?)?, args.has("--email"));
    Filter::read(repo, &args)?.run(repo, walk, |_, id| {
        let object = repo.object(id, Kind::Commit)?;
        let who = mailmap.apply(object.text().signature(role));
        people
            .entry(if with_email { who.person() } else { who.name })
            .or_default()
            .push(object.text().subject_and_body().0);
        Ok(true)
    })?;
    let mut people: Vec<_> = people.into_iter().collect();
    if args.has("--numbered") {
        people.sort_by_key(|(_, subjects)| std::cmp::Reverse(subjects.len()));
    }
    for (name, subjects) in people {
        if args.has("--summary") {
            say!(repo, "{:6}\t{name}", subjects.len());
        } else {
            say!(
                repo,
                "{name} ({}):\n{}",
                subjects.len(),
                subjects.iter().rev().map(|it| format!("      {it}\n")).collect::<String>()
            );
        }
    }
    Ok(0)
}
