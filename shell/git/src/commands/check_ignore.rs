//! `git check-ignore`.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use super::Argv;
use crate::{Args, Repository};

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(
        repo,
        argv,
        "check-ignore [<options>] <pathname>...",
        &["-q|--quiet -v|--verbose -n|--non-matching --stdin -z --no-index"],
    )?;
    let (mut names, ends_in_nul, is_verbose) = (args.all(), args.has("-z"), args.has("-v"));
    if args.has("--stdin") {
        names.extend(
            repo.read_input(b"-")?
                .split_str(if ends_in_nul { "\0" } else { "\n" })
                .filter(|it| !it.is_empty())
                .map(<[u8]>::to_vec),
        );
    } else if names.is_empty() {
        return Err(Failure::new("no path specified"));
    }
    let (index, usual, mut status) =
        (if args.has("--no-index") { Default::default() } else { repo.index()? }, repo.ignores(), 1);
    for name in names {
        let (path, mut ignores) = (repo.resolve_path(&name)?, usual.clone());
        let part = ignores.descend(&repo.fs, &path);
        let is_dir = part != path || name.ends_with(b"/") || repo.fs.symlink_metadata(part).is_ok_and(|it| it.is_dir());
        let is_untracked = !path.is_empty() && index.stages(&path).is_empty() && index.below(&path).is_empty();
        let rule =
            ignores.rule_for(part, is_dir).filter(|rule| is_untracked && (is_verbose || !rule.pattern.is_negative()));
        status &= u8::from(rule.is_none());
        if args.has("-q") || (rule.is_none() && !args.has("-n")) {
            continue;
        }
        if is_verbose {
            let fields = rule
                .map(|rule| [rule.source.as_bstr().to_string(), rule.line.to_string(), rule.pattern.to_string()])
                .unwrap_or_default();
            repo.print(if ends_in_nul { fields.join("\0") + "\0" } else { fields.join(":") + "\t" })?;
        }
        repo.print(repo.record(&name, ends_in_nul))?;
    }
    Ok(status)
}
