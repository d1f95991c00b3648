//! `git init`, and `git clone` of a folder.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_vfs::path;

use super::{Argv, NO_NETWORK};
use crate::store::refs;
use crate::worktree::Pathspec;
use crate::{Args, Invocation, Repository};

const CONFIG: &str =
    "[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n\tbare = false\n\tlogallrefupdates = true\n";

/// The repository of a folder, which need not have one yet.
fn locate<'a>(repo: &Repository<'a>, folder: &[u8]) -> Outcome<Repository<'a>> {
    let refusal = |error| Failure::about(format_args!("cannot mkdir {}", folder.as_bstr()), error);
    let fs = repo.cwd.create_dir_all(folder).and_then(|()| repo.cwd.enter(folder)).map_err(refusal)?;
    let (top, invocation) =
        (fs.cwd().to_vec(), Invocation { fs, git_dir: None, work_tree: None, ..repo.invocation.clone() });
    Repository::at(&invocation, path::join(&top, b".git"), Some(top))
}

fn create(new: &Repository, branch: &str) -> Outcome<()> {
    let head = format!("refs/heads/{branch}");
    if !refs::is_valid(&head) {
        return Err(Failure::new(format!("invalid initial branch name: '{branch}'")));
    }
    ["objects/info", "objects/pack", "refs/heads", "refs/tags", "info"]
        .iter()
        .try_for_each(|folder| new.create_folder(folder))?;
    new.write("config", CONFIG)?;
    // It is a repository only once it has this.
    new.write("HEAD", format!("ref: {head}\n"))
}

pub(super) fn init(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "init [-q] [-b <branch>] [<directory>]", &["-q|--quiet -b|--initial-branch="])?;
    let operands = args.all();
    if operands.len() > 1 || repo.invocation.git_dir.is_some() {
        return Err(Failure::usage("git init takes one folder, and no --git-dir"));
    }
    let new = locate(repo, operands.first().map_or(b".", Vec::as_slice))?;
    let exists = new.has("HEAD") || new.fs.symlink_metadata(".git").is_ok_and(|found| !found.is_dir());
    if !exists {
        create(&new, args.text("-b").as_deref().or(new.config.get("init.defaultbranch")).unwrap_or("master"))?;
    }
    if !args.has("-q") {
        say!(
            repo,
            "{} Git repository in {}/",
            if exists { "Reinitialized existing" } else { "Initialized empty" },
            new.git_dir.as_bstr()
        );
    }
    Ok(0)
}

fn copy_history(source: &Repository, new: &Repository, message: &str) -> Outcome<()> {
    for (name, file) in source.objects.files()? {
        source.context.cancel().check()?;
        new.lock(&format!("objects/{name}"))?.commit_copy(&source.fs, &file)?;
    }
    if !source.shallow.is_empty() {
        new.write("shallow", source.shallow.iter().map(|id| format!("{id}\n")).collect::<String>())?;
    }
    for (name, id) in source.references("refs/heads/") {
        new.set_ref(&format!("refs/remotes/origin/{}", refs::shorten(&name)), id, message)?;
    }
    source.references("refs/tags/").into_iter().try_for_each(|(name, id)| new.set_ref(&name, id, message))
}

pub(super) fn clone(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(
        repo,
        argv,
        "clone [<options>] <folder> [<directory>]",
        &["-q|--quiet -b|--branch= -n|--no-checkout -l|--local --no-hardlinks --depth="],
    )?;
    let operands = args.all();
    let ([address] | [address, _]) = &operands[..] else {
        return Err(Failure::usage("You must specify a repository to clone."));
    };
    let folder = address.strip_prefix(b"file://").unwrap_or(address);
    let missing = || match folder.split_str("/").next() {
        Some(start) if start.contains(&b':') => {
            Failure::new(format!("cannot clone {}: {NO_NETWORK}", address.as_bstr()))
        }
        _ => Failure::new(format!("repository '{}' does not exist", address.as_bstr())),
    };
    let fs = repo.cwd.enter(folder).map_err(|_| missing())?;
    let (url, invocation) = (
        fs.cwd().to_str_lossy().into_owned(),
        Invocation { fs, git_dir: None, work_tree: None, ..repo.invocation.clone() },
    );
    let source = Repository::open(&invocation).ok().filter(|source| source.prefix.is_empty()).ok_or_else(missing)?;
    let target = operands.get(1).map_or(path::basename(url.trim_end_matches(".git").as_bytes()), Vec::as_slice);
    if repo.cwd.symlink_metadata(target).is_ok() && !repo.cwd.read_dir(target).is_ok_and(|entries| entries.is_empty()) {
        return Err(Failure::new(format!(
            "destination path '{}' already exists and is not an empty directory.",
            target.as_bstr()
        )));
    } else if args.has("--depth") {
        note!(repo, "warning: --depth is ignored in local clones");
    }
    let chosen = args.text("-b").map(|name| {
        source
            .expand_name(&name)
            .ok_or_else(|| Failure::new(format!("Remote branch {name} not found in upstream origin")))
    });
    let reference = chosen.transpose()?.unwrap_or_else(|| source.follow("HEAD").0);
    let (branch, commit) =
        (reference.strip_prefix("refs/heads/"), source.find(reference.as_bytes(), crate::store::Kind::Commit)?);
    let new = locate(repo, target)?;
    // Another repository's objects were never checked, and must not become the host's to check out.
    if new.is_guarded() && !source.is_guarded() {
        return Err(Failure::new(
            "a repository that guest code can change cannot be cloned into a protected folder; copy its files instead",
        ));
    }
    let checkout = source.compare_trees(source.tree_of(None)?, source.tree_of(commit)?, Pathspec::ALL)?;
    checkout.iter().try_for_each(|change| new.check_changeable(change))?;
    create(&new, branch.unwrap_or("master"))?;
    let message = format!("clone: from {url}");
    copy_history(&source, &new, &message)?;
    let mut settings = vec![
        ("remote.origin.url".into(), Some(url.clone())),
        ("remote.origin.fetch".into(), Some("+refs/heads/*:refs/remotes/origin/*".into())),
    ];
    if let Some(name) = branch {
        settings.extend([
            (format!("branch.{name}.remote"), Some("origin".into())),
            (format!("branch.{name}.merge"), Some(reference.clone())),
        ]);
    }
    // The packs that were just copied are looked for anew.
    let new = new.configure(&settings).and_then(|()| locate(repo, target))?;
    if let Some(default) = source.branch().filter(|_| source.head().is_some()) {
        new.write("refs/remotes/origin/HEAD", format!("ref: refs/remotes/origin/{default}\n"))?;
    }
    match commit {
        Some(commit) if branch.is_some() => new.set_ref("HEAD", commit, &message)?,
        Some(_) => new.set_head(None, commit, &message)?,
        None => note!(repo, "warning: You appear to have cloned an empty repository."),
    }
    if !args.has("--no-checkout") {
        let mut index = new.locked_index()?;
        new.write_changes(&mut index, &checkout).and_then(|()| new.save_index(&mut index))?;
    }
    if !args.has("-q") {
        note!(repo, "Cloning into '{}'...\ndone.", target.as_bstr());
    }
    Ok(0)
}
