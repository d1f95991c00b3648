//! `git show`.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use super::{Argv, log};
use crate::history::filter::Filter;
use crate::history::pretty::{Format, Shown};
use crate::history::printer::{Merges, Printer};
use crate::history::walk::{Settings, Walk};
use crate::store::{Id, Kind, TREE, Text};
use crate::{Args, Repository};

fn print_tag(repo: &Repository, text: Text, printer: &Printer) -> Outcome<()> {
    let (who, gap) = (text.signature("tagger"), if printer.has_shown { "\n" } else { "" });
    say!(repo, "{gap}tag {}", text.fields("tag").next().unwrap_or_default().as_bstr());
    match printer.pretty.format {
        Format::Oneline => {}
        Format::Medium => say!(repo, "Tagger: {}\nDate:   {}", who.person(), printer.pretty.date.show(&who)),
        Format::Fuller => say!(repo, "Tagger:     {}\nTaggerDate: {}", who.person(), printer.pretty.date.show(&who)),
        _ => say!(repo, "Tagger: {}", who.person()),
    }
    repo.print([b"\n", text.message()].concat())
}

fn print_object(repo: &Repository, mut id: Id, name: &[u8], printer: &mut Printer) -> Outcome<()> {
    loop {
        let object = repo.objects.read(id)?;
        match object.kind {
            Kind::Blob => return repo.print(&*object.data),
            Kind::Commit => {
                let shown = Shown { id, parents: &repo.commit(id)?.parents, is_left: false, from: None, logged: None };
                return printer.show(shown).map(drop);
            }
            Kind::Tree => {
                say!(
                    repo,
                    "{}tree {}\n",
                    if std::mem::replace(&mut printer.has_shown, true) { "\n" } else { "" },
                    name.as_bstr()
                );
                let lines = repo
                    .list_tree(id)?
                    .into_iter()
                    .map(|(name, item)| [&name[..], if item.mode == TREE { b"/\n" } else { b"\n" }].concat());
                return repo.print(lines.collect::<Vec<_>>().concat());
            }
            Kind::Tag => {
                print_tag(repo, object.text(), printer)?;
                printer.has_shown = true;
                id = object.text().id("object").ok_or_else(|| Failure::new(format!("tag {id} is corrupt")))?;
            }
        }
    }
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let argv: Vec<_> =
        argv.iter().map(|arg| if arg == b"-q" || arg == b"--quiet" { b"-s".to_vec() } else { arg.clone() }).collect();
    let args = Args::parse(repo, &argv, "show [<options>] [<object>...] [[--] <path>...]", &log::OPTIONS[1..])?;
    let selection = repo.select_or_head(&args)?;
    let mut printer = Printer::new(
        repo,
        &args,
        repo.config.get("format.pretty").unwrap_or("medium"),
        &selection.paths,
        Merges::Dense,
    )?;
    printer.diff = std::mem::take(&mut printer.diff).or_patch();
    if args.has("--max-count") || selection.tips.iter().any(|tip| tip.is_hidden) {
        return log::print_history(repo, selection, &args, printer);
    }
    let filter = Filter::read(repo, &args)?;
    for tip in &selection.tips {
        let settings = Settings { only_tips: Some(false), ..Settings::read(repo, &args, selection.paths.clone())? };
        if let Some(commit) = repo.peel(tip.id, Some(Kind::Commit))? {
            let mut walk = Walk::new(repo, std::slice::from_ref(tip), settings)?;
            if walk.next()?.is_none() || !filter.admits(repo, &walk, commit)? {
                continue;
            }
        }
        print_object(repo, tip.id, &tip.name, &mut printer)?;
    }
    Ok(0)
}
