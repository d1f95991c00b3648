//! Where `HEAD` is, and which operation is under way.

use bstr::ByteSlice;
use heimdall_command::Outcome;

use super::long::hint;
use crate::Repository;
use crate::store::refs::shorten;
use crate::store::{Id, Kind};

/// `HEAD detached at v1`, if the log tells where it was detached.
pub(crate) fn detached_label(repo: &Repository) -> Outcome<Option<String>> {
    let log = repo.log_of("HEAD");
    let target = |message: &str| Some(message.strip_prefix("checkout: moving from ")?.split_once(" to ")?.1.to_owned());
    let Some((name, id)) = log.iter().find_map(|entry| Some((target(&entry.message)?, entry.new))) else {
        return Ok(None);
    };
    let name = match repo.expand_name(&name).filter(|name| name != "HEAD") {
        Some(full) if repo.find(full.as_bytes(), Kind::Commit)? == Some(id) => {
            if full.starts_with("refs/heads/") {
                full
            } else {
                shorten(&full).into()
            }
        }
        _ => repo.short(id),
    };
    Ok(Some(format!("HEAD detached {} {name}", if repo.head() == Some(id) { "at" } else { "from" })))
}

/// The branch that the host's git is rebasing, and the commit that it goes onto.
fn rebase(repo: &Repository) -> Option<(String, String)> {
    ["rebase-merge", "rebase-apply"].into_iter().find_map(|folder| {
        let onto = Id::from_hex(repo.read(&format!("{folder}/onto"))?.trim_end())?;
        Some((shorten(&repo.read(&format!("{folder}/head-name"))?.trim_end().to_str_lossy()).into(), repo.short(onto)))
    })
}

pub(super) fn headline(repo: &Repository) -> Outcome<String> {
    Ok(match (repo.branch(), rebase(repo)) {
        (Some(branch), _) => format!("On branch {branch}"),
        (None, Some((_, onto))) => format!("rebase in progress; onto {onto}"),
        (None, None) => detached_label(repo)?.unwrap_or("Not currently on any branch.".into()),
    })
}

pub(super) fn describe(repo: &Repository, has_conflicts: bool) -> String {
    let paragraph =
        |text: &str, hints: &[&str]| format!("{text}\n{}\n", hints.iter().map(|it| hint(repo, it)).collect::<String>());
    let todo = repo.read("sequencer/todo").unwrap_or_default();
    let picking = |command: &str, title: &str, reference: &str, word: &str| {
        let text = match repo.reference(reference) {
            Some(id) => format!("You are currently {command}ing commit {}.", repo.short(id)),
            _ if todo.starts_with(word.as_bytes()) => format!("{title} currently in progress."),
            _ => return None,
        };
        let next = match () {
            () if has_conflicts => format!("fix conflicts and run \"git {command} --continue\""),
            () if text.ends_with("progress.") => format!("run \"git {command} --continue\" to continue"),
            () => format!("all conflicts fixed: run \"git {command} --continue\""),
        };
        let (skip, abort) = (
            format!("use \"git {command} --skip\" to skip this patch"),
            format!("use \"git {command} --abort\" to cancel the {command} operation"),
        );
        Some(paragraph(&text, &[&next, &skip, &abort]))
    };
    let mut text = match rebase(repo) {
        _ if repo.has("MERGE_HEAD") && has_conflicts => paragraph(
            "You have unmerged paths.",
            &["fix conflicts and run \"git commit\"", "use \"git merge --abort\" to abort the merge"],
        ),
        _ if repo.has("MERGE_HEAD") => {
            paragraph("All conflicts fixed but you are still merging.", &["use \"git commit\" to conclude merge"])
        }
        Some((branch, onto)) => paragraph(
            &format!("You are currently rebasing branch '{branch}' on '{onto}'."),
            &["ask the user to run \"git rebase --continue\""],
        ),
        None if repo.has("rebase-apply") => paragraph("You are in the middle of an am session.", &[]),
        None => picking("cherry-pick", "Cherry-pick", "CHERRY_PICK_HEAD", "pick")
            .or_else(|| picking("revert", "Revert", "REVERT_HEAD", "revert"))
            .unwrap_or_default(),
    };
    if let Some(start) = repo.read("BISECT_START") {
        let sentence = format!("You are currently bisecting, started from branch '{}'.", start.trim_end().as_bstr());
        text += &paragraph(&sentence, &["use \"git bisect reset\" to get back to the original branch"]);
    }
    text
}
