//! `git log`, `git reflog` and `git rev-list`.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use super::Argv;
use crate::history::filter::{self, Filter};
use crate::history::graph::Graph;
use crate::history::pretty::{self, Format, Logged, Pretty, Shown};
use crate::history::printer::{self, Merges, Printer};
use crate::history::selection::{self, Selection};
use crate::history::walk::{self, Order, Settings, Walk};
use crate::worktree::Pathspec;
use crate::{Args, Repository, diff};

pub(super) const OPTIONS: [&str; 7] = [
    "--graph --follow -g|--walk-reflogs",
    selection::OPTIONS,
    walk::OPTIONS,
    filter::OPTIONS,
    pretty::OPTIONS,
    printer::OPTIONS,
    diff::OPTIONS,
];

pub(super) fn print_history(repo: &Repository, selection: Selection, args: &Args, mut printer: Printer) -> Outcome {
    let (filter, draws) = (Filter::read(repo, args)?, args.has("--graph"));
    let mut settings = Settings::read(repo, args, selection.paths)?;
    printer.follows = args.has("--follow");
    if printer.follows && std::mem::take(&mut settings.paths).0.len() != 1 {
        return Err(Failure::new("--follow requires exactly one pathspec"));
    } else if draws && filter.is_reversed {
        return Err(Failure::new("options '--reverse' and '--graph' cannot be used together"));
    }
    let rewrites = !settings.paths.is_empty() && (draws || printer.pretty.shows_parents);
    settings.order = settings.order.or(draws.then_some(Order::Topological)).or(rewrites.then_some(Order::CommitDate));
    printer.graph = draws.then(Graph::default);
    filter.run(repo, Walk::new(repo, &selection.tips, settings)?, |walk, id| {
        if let Some(graph) = &mut printer.graph {
            let mut parents = Vec::new();
            for parent in walk.rewritten_parents(id)? {
                parents.extend((walk.includes(parent)? && filter.admits(repo, walk, parent)?).then_some(parent));
            }
            graph.advance(id, parents);
        }
        let parents = if rewrites { walk.rewritten_parents(id)? } else { repo.commit(id)?.parents.clone() };
        printer.show(Shown { id, parents: &parents, is_left: walk.is_left(id), from: None, logged: None })
    })?;
    Ok(0)
}

/// Shows the commits that a reference has pointed at.
pub(super) fn print_reflog(repo: &Repository, name: &str, args: &Args, mut printer: Printer) -> Outcome {
    let full = repo.full_name(name)?.ok_or_else(|| selection::unknown(name.as_bytes()))?;
    let (filter, settings) = (Filter::read(repo, args)?, Settings::read(repo, args, Pathspec::default())?);
    let (walk, mut admitted) = (Walk::between(repo, &[], &[])?, Vec::new());
    let period = settings.since.unwrap_or(i64::MIN)..=settings.until.unwrap_or(i64::MAX);
    for (number, entry) in repo.log_of(&full).into_iter().enumerate() {
        if period.contains(&entry.who.time) && repo.objects.has(entry.new) && filter.admits(repo, &walk, entry.new)? {
            admitted.push((number, entry));
        }
    }
    for (number, entry) in admitted.iter().skip(filter.skip).take(filter.limit) {
        let logged = Some(Logged { reference: name, number: *number, entry });
        printer.show(Shown {
            id: entry.new,
            parents: &repo.commit(entry.new)?.parents,
            is_left: false,
            from: None,
            logged,
        })?;
    }
    Ok(0)
}

pub(super) fn log(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "log [<options>] [<revision-range>] [[--] <path>...]", &OPTIONS)?;
    let selection = repo.select_or_head(&args)?;
    let printer = Printer::new(
        repo,
        &args,
        repo.config.get("format.pretty").unwrap_or("medium"),
        &selection.paths,
        Merges::Nothing,
    )?;
    match &selection.tips[..] {
        _ if !args.has("-g") => print_history(repo, selection, &args, printer),
        [tip] if selection.paths.is_empty() && !args.has_any(&["--graph", "--reverse"]) => {
            print_reflog(repo, &tip.name.to_str_lossy(), &args, printer)
        }
        _ => Err(Failure::usage("a reflog is shown for one reference, with no paths, graph or --reverse")),
    }
}

pub(super) fn reflog(repo: &Repository, argv: Argv) -> Outcome {
    let rest = match argv.split_first() {
        Some((first, rest)) if first == b"show" => rest,
        Some((first, _)) if matches!(&first[..], b"expire" | b"delete") => {
            return Err(Failure::new("a reflog cannot be edited here"));
        }
        _ => argv,
    };
    log(repo, &[&[b"-g".to_vec(), b"--oneline".to_vec()], rest].concat())
}

pub(super) fn rev_list(repo: &Repository, argv: Argv) -> Outcome {
    let lists = [
        "--count --no-commit-header --abbrev[=] --no-abbrev",
        selection::OPTIONS,
        walk::OPTIONS,
        filter::OPTIONS,
        pretty::OPTIONS,
    ];
    let args = Args::parse(repo, argv, "rev-list [<options>] <commit>... [--] [<path>...]", &lists)?;
    let Selection { tips, paths, is_explicit: true } = repo.select(&args)? else {
        return Err(Failure::usage("git rev-list needs a commit, such as HEAD"));
    };
    let (filter, pretty, mut counts) = (Filter::read(repo, &args)?, Pretty::read(repo, &args, "")?, [0, 0]);
    let (only_counts, is_pretty) = (args.has("--count"), args.has_any(&["--pretty", "--format", "--oneline"]));
    let has_own_header = matches!(pretty.format, Format::Template { .. }) && !args.has("--no-commit-header");
    filter.run(repo, Walk::new(repo, &tips, Settings::read(repo, &args, paths)?)?, |walk, id| {
        let (is_left, commit) = (walk.is_left(id), repo.commit(id)?);
        counts[usize::from(!is_left)] += 1;
        if has_own_header && !only_counts {
            let side = if !pretty.shows_side {
                ""
            } else if is_left {
                "<"
            } else {
                ">"
            };
            let parents: String =
                commit.parents.iter().filter(|_| pretty.shows_parents).map(|id| format!(" {id}")).collect();
            say!(repo, "{}{side}{}{parents}", if is_pretty { "commit " } else { "" }, pretty.name(id));
        }
        if is_pretty && !only_counts {
            let mut text = Vec::new();
            pretty.write(&mut text, &Shown { id, parents: &commit.parents, is_left, from: None, logged: None })?;
            repo.print([&text[..], if text.is_empty() { b"" } else { b"\n" }].concat())?;
        }
        Ok(true)
    })?;
    match counts {
        [left, right] if only_counts && pretty.shows_side => say!(repo, "{left}\t{right}"),
        [left, right] if only_counts => say!(repo, "{}", left + right),
        _ => {}
    }
    Ok(0)
}
