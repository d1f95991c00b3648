//! Commits one after another, each with its diff and its part of the graph.

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::Outcome;

use super::graph::Graph;
use super::pretty::{Format, Pretty, Shown};
use crate::diff::{Change, DiffOptions};
use crate::store::Id;
use crate::worktree::Pathspec;
use crate::{Args, Repository};

pub(crate) const OPTIONS: &str = "-m -c --cc --no-diff-merges --full-diff --root";

/// What is shown of a merge.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Merges {
    Nothing,
    FirstParent,
    EachParent,
    Combined,
    /// As that, without the hunks that simply took one side.
    Dense,
}

pub(crate) struct Printer<'a> {
    repo: &'a Repository<'a>,
    pub pretty: Pretty<'a>,
    pub diff: DiffOptions,
    pub merges: Merges,
    pub paths: Pathspec,
    /// The one path of `paths` is changed to the file's old name at a rename.
    pub follows: bool,
    pub graph: Option<Graph>,
    pub has_shown: bool,
    /// The last commit's text did not end in a newline.
    is_mid_line: bool,
    text: Vec<u8>,
}

impl<'a> Printer<'a> {
    pub fn new(repo: &'a Repository<'a>, args: &Args, format: &str, paths: &Pathspec, merges: Merges) -> Outcome<Self> {
        let (pretty, mut diff) = (Pretty::read(repo, args, format)?, repo.diff_options(args)?);
        let merges = match args.last_of(&["-m", "-c", "--cc", "--no-diff-merges"]) {
            Some("--no-diff-merges") => Merges::Nothing,
            Some("-c") => Merges::Combined,
            Some("--cc") => Merges::Dense,
            _ if args.has("--first-parent") => Merges::FirstParent,
            Some(_) => Merges::EachParent,
            None => merges,
        };
        if matches!(merges, Merges::Combined | Merges::Dense) {
            diff = diff.or_patch();
        }
        let paths = if args.has("--full-diff") { Pathspec::default() } else { paths.clone() };
        let (follows, has_shown, is_mid_line) = (false, false, false);
        Ok(Self { repo, pretty, diff, merges, paths, follows, graph: None, has_shown, is_mid_line, text: Vec::new() })
    }

    /// Whether a commit is left out if it has no change to show.
    pub fn needs_changes(&self) -> bool {
        self.follows || self.diff.pickaxe.is_some() || !self.diff.filter.is_empty()
    }

    fn changes(&mut self, parent: Option<Id>, id: Id) -> Outcome<Vec<Change>> {
        let (repo, old, new) = (self.repo, self.repo.tree_of(parent)?, self.repo.commit(id)?.tree);
        let mut changes = repo.compare_trees(old, new, &self.paths)?;
        if let [added] = &changes[..]
            && self.follows
            && added.old.is_none()
        {
            let mut all = repo.compare_trees(old, new, Pathspec::ALL)?;
            all.retain(|change| change.old.is_some() || change.path == added.path);
            let search = crate::diff::renames::Search {
                finds_copies: true,
                ..self.diff.renames.unwrap_or(crate::diff::renames::Search::DEFAULT)
            };
            if let Some(moved) = repo.find_renames(all, search)?.into_iter().find(|change| change.source.is_some()) {
                self.paths = Pathspec::literal(moved.old_path());
                changes = vec![moved];
            }
        }
        repo.refine(changes, &self.diff)
    }

    fn write_filler(&mut self) -> Outcome<()> {
        self.graph.as_mut().map_or(Ok(()), |graph| self.repo.print(graph.filler_row()))
    }

    fn write_beside_graph(&mut self, mark: char) -> Outcome<()> {
        let (mut out, text) = (self.repo.context.stdout(), &self.text);
        let Some(graph) = &mut self.graph else { return Ok(out.write_all(text)?) };
        while graph.is_before_commit() {
            writeln!(out, "{}", graph.next_row(mark))?;
        }
        for line in text.lines_with_terminator().chain(text.is_empty().then_some(&b""[..])) {
            out.write_all(&[graph.next_row(mark).as_bytes(), line].concat())?;
        }
        while !graph.is_finished() {
            let row = graph.next_row(mark);
            if text.ends_with(b"\n") { writeln!(out, "{row}")? } else { write!(out, "\n{row}")? }
        }
        Ok(())
    }

    fn write_separator(&mut self) -> Outcome<()> {
        if !self.is_mid_line && !self.diff.ends_in_nul {
            self.write_filler()?;
        }
        self.repo.print(if self.diff.ends_in_nul { b"\0" } else { b"\n" })
    }

    fn write_commit(&mut self, shown: &Shown) -> Outcome<()> {
        if std::mem::replace(&mut self.has_shown, true) && !self.pretty.is_terminated() {
            self.write_separator()?;
        }
        self.text.clear();
        self.pretty.write(&mut self.text, shown)?;
        self.write_beside_graph(if !self.pretty.shows_side {
            '*'
        } else if shown.is_left {
            '<'
        } else {
            '>'
        })?;
        self.is_mid_line = !self.text.ends_with(b"\n");
        if self.pretty.is_terminated() && !self.pretty.is_empty() { self.write_separator() } else { Ok(()) }
    }

    fn write_indented(&mut self, text: &[u8]) -> Outcome<()> {
        if self.graph.is_none() {
            return self.repo.print(text);
        }
        text.lines_with_terminator().try_for_each(|line| self.write_filler().and_then(|()| self.repo.print(line)))
    }

    fn write_changes(&mut self, changes: &[Change]) -> Outcome<()> {
        let Some(graph) = &self.graph else {
            return self.repo.write_diff(&mut self.repo.context.stdout(), changes, &self.diff).map(drop);
        };
        let (mut text, width) = (Vec::new(), self.diff.stat_width);
        self.diff.stat_width = width.saturating_sub(graph.width());
        self.repo.write_diff(&mut text, changes, &self.diff)?;
        self.diff.stat_width = width;
        self.write_indented(&text)
    }

    fn show_against(&mut self, shown: &Shown, parent: Option<Id>, even_if_same: bool) -> Outcome<bool> {
        let changes = self.changes(parent, shown.id)?;
        if changes.is_empty() && !even_if_same {
            return Ok(false);
        }
        self.write_commit(shown)?;
        if !changes.is_empty() && self.diff.shows_anything() {
            if self.pretty.format != Format::Oneline && !self.pretty.is_empty() {
                self.write_indented(if self.diff.stat && self.diff.patch { b"---\n" } else { b"\n" })?;
            }
            self.write_changes(&changes)?;
        }
        Ok(true)
    }

    fn show_combined(&mut self, shown: &Shown) -> Outcome<()> {
        let parents = self.repo.commit(shown.id)?.parents.clone();
        let all: Vec<_> = parents.iter().map(|parent| self.changes(Some(*parent), shown.id)).collect::<Outcome<_>>()?;
        self.write_commit(shown)?;
        if self.pretty.format != Format::Oneline && !self.pretty.is_empty() {
            self.write_indented(b"\n")?;
        }
        let (mut listing, mut patch) = (Vec::new(), Vec::new());
        for first in &all[0] {
            let find = |changes: &'_ Vec<Change>| {
                changes.binary_search_by(|it| it.path.cmp(&first.path)).ok().map(|at| changes[at].clone())
            };
            let Some(changes) = all.iter().map(find).collect::<Option<Vec<_>>>() else { continue };
            if self.diff.name_status {
                write!(listing, "{}\t", changes.iter().map(Change::letter).collect::<String>())?;
            }
            if self.diff.names || self.diff.name_status {
                listing.extend(self.repo.record(&first.path, self.diff.ends_in_nul));
            } else if self.diff.patch {
                let olds: Vec<_> = changes.iter().map(|change| change.old).collect();
                patch.extend(self.repo.combined_patch(
                    &first.path,
                    &olds,
                    first.new,
                    false,
                    self.merges == Merges::Dense,
                    &self.diff,
                )?);
            }
        }
        if self.repo.write_stats(&mut listing, &all[0], &self.diff)? && !patch.is_empty() {
            listing.push(b'\n');
        }
        self.write_indented(&[listing, patch].concat())
    }

    /// Gives whether the commit was shown.
    pub fn show(&mut self, mut shown: Shown) -> Outcome<bool> {
        if self.diff.shows_anything() || self.needs_changes() {
            let (commit, is_optional) = (self.repo.commit(shown.id)?, self.needs_changes());
            match (commit.parents.len(), self.merges) {
                (0 | 1, _) | (_, Merges::FirstParent) => {
                    return self.show_against(&shown, commit.parents.first().copied(), !is_optional);
                }
                (_, Merges::EachParent) => {
                    let mut was_shown = false;
                    for &parent in &commit.parents {
                        shown.from = Some(parent);
                        was_shown |= self.show_against(&shown, Some(parent), false)?;
                    }
                    if was_shown || is_optional {
                        return Ok(was_shown);
                    }
                    shown.from = None;
                }
                (_, Merges::Nothing) if is_optional => return Ok(false),
                (_, Merges::Nothing) => {}
                _ => return self.show_combined(&shown).map(|()| true),
            }
        }
        self.write_commit(&shown).map(|()| true)
    }
}
