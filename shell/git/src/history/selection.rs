//! A command's operands, as revisions and paths.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

pub(crate) use super::revision::unknown;
use crate::store::refs::shorten;
use crate::store::{Id, Kind};
use crate::worktree::{Pathspec, glob};
use crate::{Args, Repository};

pub(crate) const OPTIONS: &str = "--all --branches[=] --tags[=] --remotes[=] --not";

#[derive(Clone)]
pub(crate) struct Tip {
    pub id: Id,
    pub name: Vec<u8>,
    /// Its history is left out.
    pub is_hidden: bool,
    /// It is the first end of `a...b`.
    pub is_left: bool,
}

impl Tip {
    pub fn new(id: Id, name: &[u8], is_hidden: bool) -> Self {
        Self { id, name: name.to_vec(), is_hidden, is_left: false }
    }
}

#[derive(Default)]
pub(crate) struct Selection {
    pub tips: Vec<Tip>,
    pub paths: Pathspec,
    /// Whether any revision was asked for, even if it matched nothing.
    pub is_explicit: bool,
}

impl Repository<'_> {
    /// What a revision or a range of them stands for, or `None` if it is neither.
    pub fn tips_of(&self, text: &[u8]) -> Outcome<Option<Vec<Tip>>> {
        if let Some((left, right)) = text.split_once_str("..") {
            let (is_symmetric, right) = (right.starts_with(b"."), right.strip_prefix(b".").unwrap_or(right));
            let [left, right] = [left, right].map(|end| if end.is_empty() && text != b".." { b"HEAD" } else { end });
            let end = |name: &[u8]| {
                if text.contains(&b':') { Ok(self.resolve(name).unwrap_or(None)) } else { self.resolve(name) }
            };
            if let (Some(a), Some(b)) = (end(left)?, end(right)?) {
                let mut tips = Vec::new();
                if is_symmetric {
                    let bases =
                        self.merge_bases(self.require(left, Kind::Commit)?, &[self.require(right, Kind::Commit)?])?;
                    tips.extend(bases.into_iter().map(|base| Tip::new(base, base.to_string().as_bytes(), true)));
                }
                tips.extend([
                    Tip { is_left: is_symmetric, ..Tip::new(a, left, !is_symmetric) },
                    Tip::new(b, right, false),
                ]);
                return Ok(Some(tips));
            }
        }
        if let [name @ .., b'^', mark @ (b'!' | b'@' | b'-')] = text {
            let Some(id) = self.find(name, Kind::Commit)? else { return Ok(None) };
            let (commit, count) = (self.commit(id)?, if *mark == b'-' { 1 } else { usize::MAX });
            let parents = commit.parents.iter().take(count).map(|parent| Tip::new(*parent, name, *mark != b'@'));
            return Ok(Some(parents.chain((*mark != b'@').then(|| Tip::new(id, name, false))).collect()));
        }
        let name = text.strip_prefix(b"^").unwrap_or(text);
        Ok(self.resolve(name)?.map(|id| vec![Tip::new(id, name, name.len() < text.len())]))
    }

    /// The references that `--all`, `--branches=PATTERN` and their kin name.
    pub fn tips_of_option(&self, option: &str, pattern: &[u8]) -> Vec<Tip> {
        let folder = match option {
            "--branches" => "refs/heads/",
            "--tags" => "refs/tags/",
            "--remotes" => "refs/remotes/",
            _ => "refs/",
        };
        let pattern = match pattern {
            [] => b"*".to_vec(),
            _ if pattern.find_byteset("*?[").is_some() => pattern.to_vec(),
            _ => [pattern, b"/*"].concat(),
        };
        let references =
            self.references(folder).into_iter().filter(|(name, _)| glob(&pattern, &name.as_bytes()[folder.len()..]));
        let head = self.head().filter(|_| option == "--all").map(|id| ("HEAD".to_owned(), id));
        references.chain(head).map(|(name, id)| Tip::new(id, shorten(&name).as_bytes(), false)).collect()
    }

    pub fn select(&self, args: &Args) -> Outcome<Selection> {
        let (mut selection, mut is_negated, mut paths) =
            (Selection::default(), false, args.paths.clone().unwrap_or_default());
        for (at, operand) in
            args.operands.iter().enumerate().map(|(at, it)| (at, Some(it))).chain([(args.operands.len(), None)])
        {
            let mut add = |tips: Vec<Tip>, is_negated: bool| {
                selection
                    .tips
                    .extend(tips.into_iter().map(|tip| Tip { is_hidden: tip.is_hidden != is_negated, ..tip }));
                selection.is_explicit = true;
            };
            for (option, value) in args.just_before(at) {
                match option {
                    "--not" => is_negated = !is_negated,
                    "--all" | "--branches" | "--tags" | "--remotes" => {
                        add(self.tips_of_option(option, value), is_negated)
                    }
                    _ => {}
                }
            }
            let Some(operand) = operand else { break };
            let is_file = self.cwd.symlink_metadata(operand).is_ok();
            match if paths.is_empty() || args.paths.is_some() { self.tips_of(operand)? } else { None } {
                Some(_) if args.paths.is_none() && is_file => {
                    let advice = "Use '--' to separate paths from revisions";
                    return Err(Failure::new(format!(
                        "ambiguous argument '{}': both revision and filename\n{advice}",
                        operand.as_bstr()
                    )));
                }
                Some(tips) => add(tips, is_negated),
                None if args.paths.is_some() => {
                    return Err(Failure::new(format!("bad revision '{}'", operand.as_bstr())));
                }
                None if is_file
                    || operand.find_byteset("*?[").is_some()
                    || operand.starts_with(b":(")
                    || matches!(operand[..], [b':', b'!' | b'^' | b'/', ..]) =>
                {
                    paths.push(operand.clone())
                }
                None => return Err(unknown(operand)),
            }
        }
        selection.paths = self.pathspec(&paths)?;
        Ok(selection)
    }

    /// As [`select`](Self::select), with `HEAD` if no revision is named.
    pub fn select_or_head(&self, args: &Args) -> Outcome<Selection> {
        let mut selection = self.select(args)?;
        if !selection.is_explicit {
            let branch = self.branch().unwrap_or_default();
            let unborn = || Failure::new(format!("your current branch '{branch}' does not have any commits yet"));
            selection.tips.push(Tip::new(self.head().ok_or_else(unborn)?, b"HEAD", false));
        }
        Ok(selection)
    }
}
