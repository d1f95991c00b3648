//! `git cat-file`, and its reverse, `git hash-object`.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use super::Argv;
use crate::store::{Id, Kind};
use crate::{Args, Repository};

fn batch(repo: &Repository, format: &[u8], with_content: bool) -> Outcome {
    let format = if format.is_empty() { b"%(objectname) %(objecttype) %(objectsize)" } else { format };
    let mut input = repo.context.input(b"-")?;
    while let Some(line) = input.line(b'\n')? {
        let line = line.trim_end();
        let (name, rest) = line.split_once_str(" ").filter(|_| format.contains_str("%(rest)")).unwrap_or((line, b""));
        let Some(id) = repo.resolve(name).unwrap_or(None).filter(|id| repo.objects.has(*id)) else {
            say!(repo, "{} missing", name.as_bstr());
            continue;
        };
        let object = repo.objects.read(id)?;
        let header = format.replace("%(objectname)", id.to_string()).replace("%(objecttype)", object.kind.name());
        let header = header.replace("%(objectsize)", object.data.len().to_string());
        if header.replace("%(rest)", "").contains_str("%(") {
            return Err(Failure::new(format!("unsupported format: {}", format.as_bstr())));
        }
        repo.print([&header.replace("%(rest)", rest)[..], b"\n"].concat())?;
        if with_content {
            repo.print([&object.data[..], b"\n"].concat())?;
        }
    }
    Ok(0)
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(
        repo,
        argv,
        "cat-file (-t | -s | -e | -p | <type>) <object>",
        &["-t -s -e -p --batch[=] --batch-check[=]"],
    )?;
    if let Some(flag) = args.last_of(&["--batch", "--batch-check"]) {
        return batch(repo, args.value(flag).unwrap_or_default(), flag == "--batch");
    }
    let (flag, name) = match (args.last_of(&["-t", "-s", "-e", "-p"]), &args.operands[..]) {
        (Some(flag), [name]) => (flag, name),
        (None, [kind, name]) if let Some(kind) = Kind::named(kind) => {
            return repo.print(&*repo.object(repo.require(name, kind)?, kind)?.data).map(|()| 0);
        }
        _ => return Err(Failure::usage("git cat-file takes -t, -s, -e, -p or a type, and then one object")),
    };
    let id = match repo.resolve(name)? {
        Some(id) if flag == "-e" => return Ok(u8::from(!repo.objects.has(id))),
        Some(id) if repo.objects.has(id) => id,
        _ => return Err(Failure::new(format!("Not a valid object name {}", name.as_bstr()))),
    };
    let object = repo.objects.read(id)?;
    match flag {
        "-t" => say!(repo, "{}", object.kind.name()),
        "-s" => say!(repo, "{}", object.data.len()),
        _ if object.kind != Kind::Tree => repo.print(&*object.data)?,
        _ => {
            for (name, item) in repo.list_tree(id)? {
                say!(repo, "{:06o} {} {}\t{}", item.mode, item.kind().name(), item.id, repo.quote(&name));
            }
        }
    }
    Ok(0)
}

pub(super) fn hash_object(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(
        repo,
        argv,
        "hash-object [-w] [-t <type>] [--stdin] [<file>...]",
        &["-w -t= --stdin --no-filters"],
    )?;
    let kind = Kind::named(args.value("-t").unwrap_or(b"blob")).ok_or_else(|| Failure::new("invalid object type"))?;
    // A tree or a commit that was made by hand could name what no checkout may plant.
    if args.has("-w") && kind != Kind::Blob {
        return Err(Failure::new("only a blob can be written with hash-object"));
    }
    for name in args.has("--stdin").then(|| b"-".to_vec()).into_iter().chain(args.all()) {
        let mut content = repo.read_input(&name)?;
        if let Some(path) =
            repo.resolve_path(&name).ok().filter(|_| name != b"-" && kind == Kind::Blob && !args.has("--no-filters"))
        {
            repo.check_unfiltered(&path)?;
            content = repo.to_stored(&path, content, None);
        }
        say!(repo, "{}", if args.has("-w") { repo.objects.write(kind, &content)? } else { Id::of(kind, &content) });
    }
    Ok(0)
}
