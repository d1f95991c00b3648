//! The subcommands, one a file.

mod add;
mod apply;
mod blame;
mod branch;
mod cat_file;
mod check_ignore;
mod checkout;
mod clean;
mod commit;
mod config;
mod describe;
mod diff;
mod grep;
mod init;
mod log;
mod ls_files;
mod ls_tree;
mod merge;
mod merge_base;
mod mv;
mod pick;
mod references;
mod remote;
mod reset;
mod restore;
mod rev_parse;
mod rm;
mod shortlog;
mod show;
mod stash;
mod status;
mod tag;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use crate::{Invocation, Repository, VERSION};

type Argv<'a> = &'a [Vec<u8>];
type Run = fn(&Repository, Argv) -> Outcome;

const COMMANDS: &[(&str, Run)] = &[
    ("add", add::run),
    ("apply", apply::run),
    ("blame", blame::run),
    ("branch", branch::run),
    ("cat-file", cat_file::run),
    ("check-ignore", check_ignore::run),
    ("checkout", checkout::checkout),
    ("cherry-pick", pick::cherry_pick),
    ("clean", clean::run),
    ("clone", init::clone),
    ("commit", commit::run),
    ("config", config::run),
    ("describe", describe::run),
    ("diff", diff::diff),
    ("diff-files", diff::diff_files),
    ("diff-index", diff::diff_index),
    ("diff-tree", diff::diff_tree),
    ("for-each-ref", references::for_each_ref),
    ("grep", grep::run),
    ("hash-object", cat_file::hash_object),
    ("help", help),
    ("init", init::init),
    ("log", log::log),
    ("ls-files", ls_files::run),
    ("ls-tree", ls_tree::run),
    ("merge", merge::run),
    ("merge-base", merge_base::run),
    ("mv", mv::run),
    ("reflog", log::reflog),
    ("remote", remote::run),
    ("reset", reset::run),
    ("restore", restore::run),
    ("rev-list", log::rev_list),
    ("rev-parse", rev_parse::run),
    ("revert", pick::revert),
    ("rm", rm::run),
    ("shortlog", shortlog::run),
    ("show", show::run),
    ("show-ref", references::show_ref),
    ("stash", stash::run),
    ("status", status::run),
    ("switch", checkout::switch),
    ("symbolic-ref", references::symbolic_ref),
    ("tag", tag::run),
    ("version", version),
    ("write-tree", commit::write_tree),
];
const WORK_ANYWHERE: [&str; 8] = ["apply", "clone", "config", "diff", "hash-object", "help", "init", "version"];

const NO_NETWORK: &str = "there is no network here; ask the user to run it";
/// What to do instead of the commands that are missing.
const ADVICE: [(&[&str], &str); 6] = [
    (&["fetch", "ls-remote", "pull", "push"], NO_NETWORK),
    (&["rebase"], "use merge, or cherry-pick the commits onto a new branch"),
    (&["am", "format-patch"], "use `git diff` or `git show` to make a patch, and `git apply` to apply one"),
    (&["worktree"], "use `git clone . /tmp/copy` for a second working tree"),
    (&["bisect"], "check out the commits of `git rev-list` in a loop"),
    (
        &["archive", "fsck", "gc", "lfs", "notes", "sparse-checkout", "submodule", "update-index", "update-ref"],
        "ask the user to run it",
    ),
];

pub(crate) fn run(invocation: &Invocation, name: &[u8], argv: Argv) -> Outcome {
    let (name, opened) = (name.to_str_lossy(), Repository::open(invocation));
    let find = |name: &str| COMMANDS.iter().find(|(known, _)| *known == name).map(|(_, run)| run);
    let needs_none = WORK_ANYWHERE.contains(&&*name) || find(&name).is_none() || argv == [b"--help"] || argv == [b"-h"];
    let repo = match opened {
        Err(Failure::Message(message)) if needs_none && message.starts_with("not a git repository") => {
            Repository::absent(invocation)?
        }
        opened => opened?,
    };
    if let Some(run) = find(&name) {
        return run(&repo, argv);
    }
    if let Some((_, advice)) = ADVICE.iter().find(|(names, _)| names.contains(&&*name)) {
        return Err(Failure::new(format!("git {name} is not available: {advice}")));
    }
    let Some(alias) = repo.config.get(&format!("alias.{}", name.to_lowercase())) else {
        return Err(repo.fail(1, format_args!("git: '{name}' is not a git command here. See 'git --help'.")));
    };
    let words = shlex::bytes::split(alias.as_bytes()).unwrap_or_default();
    match words.split_first() {
        Some((name, rest)) if find(&name.to_str_lossy()).is_some() => run(invocation, name, &[rest, argv].concat()),
        _ => Err(Failure::new(format!("the alias '{name}' is no plain git command, so run it yourself: {alias}"))),
    }
}

fn help(repo: &Repository, argv: Argv) -> Outcome {
    if let Some(name) = argv.first().filter(|name| !name.starts_with(b"-") && *name != b"help") {
        return run(&repo.invocation, name, &[b"--help".into()]);
    }
    say!(
        repo,
        "usage: git [-C <path>] [-c <name>=<value>] [--git-dir=<path>] [--work-tree=<path>] <command> [<args>]\n"
    );
    say!(repo, "This is Heimdall's own git. It has no network, runs no hooks, and opens no editor. Its commands:\n");
    for row in COMMANDS.chunks(6) {
        say!(repo, "   {}", row.iter().map(|(name, _)| format!("{name:14}")).collect::<String>().trim_end());
    }
    Ok(0)
}

fn version(repo: &Repository, argv: Argv) -> Outcome {
    crate::Args::parse(repo, argv, "version", &[])?;
    say!(repo, "git version {VERSION} (Heimdall)");
    Ok(0)
}
