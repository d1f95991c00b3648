//! References and their logs.

use std::collections::BTreeMap;
use std::rc::Rc;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_vfs::FileKind;

use super::{Id, Signature};
use crate::Repository;

const MAX_LINKS: usize = 5;
/// The only references outside `refs/`. Any other name there could be a file that git gives a meaning.
const TOP_LEVEL: [&str; 7] =
    ["HEAD", "ORIG_HEAD", "FETCH_HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD"];

pub(crate) fn is_valid(name: &str) -> bool {
    let is_good = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.ends_with(".lock");
    TOP_LEVEL.contains(&name)
        || (name.starts_with("refs/")
            && name.split('/').all(is_good)
            && !name.contains(|character: char| character.is_ascii_control() || " ~^:?*[\\".contains(character))
            && !name.contains("..")
            && !name.contains("@{")
            && !name.ends_with('.'))
}

pub(crate) fn shorten(name: &str) -> &str {
    ["refs/heads/", "refs/tags/", "refs/remotes/", "refs/"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix))
        .unwrap_or(name)
}

pub(crate) struct LogEntry {
    pub old: Id,
    pub new: Id,
    pub who: Signature,
    pub message: String,
}

impl LogEntry {
    pub fn line(&self) -> String {
        let message = self.message.split_whitespace().collect::<Vec<_>>().join(" ");
        format!("{} {} {}{}{message}\n", self.old, self.new, self.who, if message.is_empty() { "" } else { "\t" })
    }
}

impl Repository<'_> {
    fn packed(&self) -> Rc<BTreeMap<String, Id>> {
        let read = || {
            let entry = |line: &[u8]| Some((line.get(41..)?.to_str().ok()?.to_owned(), Id::from_hex(&line[..40])?));
            Rc::new(self.read("packed-refs").unwrap_or_default().lines().filter_map(entry).collect())
        };
        self.packed_refs.borrow_mut().get_or_insert_with(read).clone()
    }

    /// The reference that this one leads to in the end, and its value if it exists.
    pub fn follow(&self, name: &str) -> (String, Option<Id>) {
        let mut name = name.to_owned();
        for _ in 0..MAX_LINKS {
            if !is_valid(&name) {
                break;
            }
            let Some(text) = self.read(&name) else { return (name.clone(), self.packed().get(&name).copied()) };
            match text.strip_prefix(b"ref:") {
                Some(target) => name = target.trim().to_str_lossy().into_owned(),
                None => return (name, text.get(..40).and_then(Id::from_hex)),
            }
        }
        (name, None)
    }

    pub fn reference(&self, name: &str) -> Option<Id> {
        self.follow(name).1
    }

    pub fn head(&self) -> Option<Id> {
        self.reference("HEAD")
    }

    /// The name of the present branch, without `refs/heads/`.
    pub fn branch(&self) -> Option<String> {
        self.follow("HEAD").0.strip_prefix("refs/heads/").map(String::from)
    }

    /// The full name that a short one stands for.
    pub fn expand_name(&self, short: &str) -> Option<String> {
        let rules = [
            ("", ""),
            ("refs/", ""),
            ("refs/tags/", ""),
            ("refs/heads/", ""),
            ("refs/remotes/", ""),
            ("refs/remotes/", "/HEAD"),
        ];
        rules
            .iter()
            .map(|(before, after)| format!("{before}{short}{after}"))
            .find(|name| self.reference(name).is_some())
    }

    /// The references in a folder, whose name ends in a slash.
    pub fn references(&self, folder: &str) -> BTreeMap<String, Id> {
        let mut found: BTreeMap<_, _> = self
            .packed()
            .iter()
            .filter(|(name, _)| name.starts_with(folder))
            .map(|(name, id)| (name.clone(), *id))
            .collect();
        let mut folders = vec![folder.to_owned()];
        while let Some(folder) = folders.pop() {
            for entry in self.fs.read_dir(self.path(&folder)).unwrap_or_default() {
                let name = format!("{folder}{}", entry.name.as_bstr());
                match entry.kind {
                    FileKind::Directory => folders.push(name + "/"),
                    _ => found.extend(self.reference(&name).map(|id| (name, id))),
                }
            }
        }
        found
    }

    /// The reference that a branch follows.
    pub fn upstream(&self, branch: &str) -> Option<String> {
        let (remote, merge) =
            (self.config.get(&format!("branch.{branch}.remote"))?, self.config.get(&format!("branch.{branch}.merge"))?);
        Some(if remote == "." {
            merge.into()
        } else {
            format!("refs/remotes/{remote}/{}", merge.strip_prefix("refs/heads/")?)
        })
    }

    /// The newest entry comes first.
    pub fn log_of(&self, name: &str) -> Vec<LogEntry> {
        let entry = |line: &[u8]| {
            let (head, message) = line.split_once_str("\t").unwrap_or((line, b""));
            let (who, old, new) =
                (Signature::parse(head.get(82..)?), Id::from_hex(&head[..40])?, Id::from_hex(&head[41..81])?);
            Some(LogEntry { old, new, who, message: message.to_str_lossy().into_owned() })
        };
        let text = self.read(&format!("logs/{name}")).filter(|_| is_valid(name)).unwrap_or_default();
        text.lines().rev().filter_map(entry).collect()
    }

    fn log(&self, name: &str, old: Option<Id>, new: Id, message: &str) -> Outcome<()> {
        let is_usual = name == "HEAD" || ["refs/heads/", "refs/remotes/"].iter().any(|it| name.starts_with(it));
        let file = format!("logs/{name}");
        if name == "refs/stash"
            || (is_usual && self.config.is_on("core.logallrefupdates", !self.is_bare))
            || self.has(&file)
        {
            let entry = LogEntry {
                old: old.unwrap_or_default(),
                new,
                who: self.identity_or_default("committer")?,
                message: message.into(),
            };
            self.append(&file, entry.line().as_bytes())?;
        }
        Ok(())
    }

    /// Fails unless a reference can have this name.
    pub fn check_name(&self, name: &str) -> Outcome<()> {
        if !is_valid(name) {
            return Err(Failure::new(format!("refusing to update ref with bad name '{name}'")));
        }
        if self.reference(name).is_none() {
            let above = name
                .match_indices('/')
                .map(|(slash, _)| name[..slash].to_owned())
                .find(|it| self.reference(it).is_some());
            if let Some(other) = above.or_else(|| self.references(&format!("{name}/")).into_keys().next()) {
                return Err(Failure::new(format!(
                    "cannot lock ref '{name}': '{other}' exists; cannot create '{name}'"
                )));
            }
        }
        Ok(())
    }

    /// Moves the reference that `name` leads to, unless someone else has moved it away from `old`.
    pub fn update_ref(&self, name: &str, old: Option<Id>, new: Id, message: &str) -> Outcome<()> {
        let (target, _) = self.follow(name);
        self.check_name(&target)?;
        let lock = self.lock(&target)?;
        self.packed_refs.take();
        if self.reference(&target) != old {
            return Err(Failure::new(format!("cannot lock ref '{name}': another process has changed it")));
        }
        if old != Some(new) {
            self.log(&target, old, new, message)?;
        }
        if target != "HEAD" && self.follow("HEAD").0 == target {
            self.log("HEAD", old, new, message)?;
        }
        lock.commit(format!("{new}\n").as_bytes())
    }

    pub fn set_ref(&self, name: &str, new: Id, message: &str) -> Outcome<()> {
        self.update_ref(name, self.reference(name), new, message)
    }

    /// Points `HEAD` at a reference, or else straight at the commit.
    pub fn set_head(&self, reference: Option<&str>, commit: Option<Id>, message: &str) -> Outcome<()> {
        reference.map_or(Ok(()), |name| self.check_name(name))?;
        let lock = self.lock("HEAD")?;
        commit.map_or(Ok(()), |commit| self.log("HEAD", self.head(), commit, message))?;
        lock.commit(
            reference.map_or(format!("{}\n", commit.unwrap_or_default()), |name| format!("ref: {name}\n")).as_bytes(),
        )
    }

    pub fn delete_ref(&self, name: &str) -> Outcome<()> {
        self.check_name(name)?;
        let (lock, packed_lock) = (self.lock(name)?, self.lock("packed-refs")?);
        let (packed, mut kept, mut is_dropped) = (self.read("packed-refs").unwrap_or_default(), Vec::new(), false);
        for line in packed.lines_with_terminator() {
            // A line with a caret belongs to the tag before it.
            is_dropped = (is_dropped && line.starts_with(b"^")) || line.trim_end().get(41..) == Some(name.as_bytes());
            kept.extend_from_slice(if is_dropped { b"" } else { line });
        }
        if kept.len() != packed.len() {
            packed_lock.commit(&kept)?;
        }
        self.packed_refs.take();
        self.remove(name).and_then(|()| self.remove(&format!("logs/{name}")))?;
        drop(lock);
        self.prune(name);
        Ok(())
    }
}
