//! Differences between files: finding them, and printing them in each of git's forms.

mod combined;
pub(crate) mod lines;
mod options;
pub(crate) mod parse;
mod patch;
pub(crate) mod renames;
pub(crate) mod stat;
mod words;

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::Outcome;

pub(crate) use self::options::{DiffOptions, OPTIONS};
pub(crate) use self::patch::whitespace_errors;
use crate::Repository;
use crate::store::{Id, Item};

/// git looks for a NUL in so many bytes.
const BINARY_PROBE: usize = 8000;

/// What became of one path.
#[derive(Clone)]
pub(crate) struct Change {
    pub path: Vec<u8>,
    pub old: Option<Item>,
    pub new: Option<Item>,
    pub source: Option<Source>,
}

/// The path that a file was renamed or copied from.
#[derive(Clone)]
pub(crate) struct Source {
    pub path: Vec<u8>,
    pub percent: u32,
    pub is_copy: bool,
}

impl Change {
    /// With neither side, it stands for a path in conflict.
    pub fn new(path: &[u8], old: Option<Item>, new: Option<Item>) -> Self {
        Self { path: path.to_vec(), old, new, source: None }
    }

    pub fn old_path(&self) -> &[u8] {
        self.source.as_ref().map_or(&self.path, |source| &source.path)
    }

    pub fn letter(&self) -> char {
        match (self.old, self.new, &self.source) {
            (.., Some(source)) if source.is_copy => 'C',
            (.., Some(source)) if source.percent > 0 => 'R',
            (None, None, _) => 'U',
            (None, ..) => 'A',
            (_, None, _) => 'D',
            (Some(old), Some(new), _) if old.has_type_of(new) => 'M',
            _ => 'T',
        }
    }

    pub fn modes(&self) -> [u32; 2] {
        [self.old, self.new].map(|side| side.map_or(0, |item| item.mode))
    }

    pub fn ids(&self) -> [Id; 2] {
        [self.old, self.new].map(|side| side.map_or(Id::NULL, |item| item.id))
    }
}

pub(crate) fn is_binary(content: &[u8]) -> bool {
    memchr::memchr(0, &content[..content.len().min(BINARY_PROBE)]).is_some()
}

impl Repository<'_> {
    pub fn contents(&self, change: &Change) -> Outcome<[std::rc::Rc<Vec<u8>>; 2]> {
        let read = |side: Option<Item>| side.map_or(Ok(Default::default()), |item| self.blob(item));
        Ok([read(change.old)?, read(change.new)?])
    }

    /// Whether a diff leaves the content out.
    pub fn is_binary_pair(&self, path: &[u8], contents: [&[u8]; 2]) -> bool {
        match self.attribute(path, "diff").as_deref() {
            Some("false") => true,
            Some("true") => false,
            _ => contents.into_iter().any(is_binary),
        }
    }

    /// Finds renames, and keeps the changes that the options ask for.
    pub fn refine(&self, mut changes: Vec<Change>, options: &DiffOptions) -> Outcome<Vec<Change>> {
        changes.retain(|change| change.path.starts_with(&options.relative_to));
        if options.ignores_submodules {
            changes.retain(|change| !change.modes().contains(&crate::store::SUBMODULE));
        }
        if options.is_reversed {
            changes.iter_mut().for_each(|change| std::mem::swap(&mut change.old, &mut change.new));
        }
        if let Some(search) = options.renames {
            changes = self.find_renames(changes, search)?;
        }
        if let Some(pickaxe) = &options.pickaxe {
            let mut hits = Vec::new();
            for change in &changes {
                let [old, new] = self.contents(change)?;
                hits.push(pickaxe.finds(&old, &new, options)?);
            }
            let (keeps_all, mut hits) = (pickaxe.shows_all && hits.contains(&true), hits.into_iter());
            changes.retain(|_| hits.next() == Some(true) || keeps_all);
        }
        changes.retain(|change| options.admits(change.letter()));
        Ok(changes)
    }

    /// Prints changes in the forms that the options name. Gives whether `--check` found a fault.
    pub fn write_diff(&self, out: &mut dyn Write, changes: &[Change], options: &DiffOptions) -> Outcome<bool> {
        if options.checks {
            return self.write_check(out, changes, options);
        }
        let lists = options.names || options.name_status || options.raw;
        for change in changes.iter().filter(|_| lists) {
            self.write_listing(out, change, options)?;
        }
        let has_stats = self.write_stats(out, changes, options)?;
        if options.patch && !changes.is_empty() {
            if lists || has_stats {
                out.write_all(if options.ends_in_nul { b"\0" } else { b"\n" })?;
            }
            let mut text = Vec::new();
            for change in changes {
                text.clear();
                self.write_patch(&mut text, change, options)?;
                out.write_all(&text)?;
            }
        }
        Ok(false)
    }

    fn write_listing(&self, out: &mut dyn Write, change: &Change, options: &DiffOptions) -> Outcome<()> {
        let separator = if options.ends_in_nul { "\0" } else { "\t" };
        if options.raw {
            // What is only in the working tree has no id yet.
            let ([old_mode, new_mode], [old, new]) = (change.modes(), change.ids());
            let is_in_file = self.unstored.borrow().contains_key(&new)
                || (old == new && change.source.is_none() && options.reads_files);
            let new = if is_in_file { Id::NULL } else { new };
            let [old, new] = [old, new].map(|id| self.abbreviate(id, options.abbreviation));
            write!(out, ":{old_mode:06o} {new_mode:06o} {old} {new} ")?;
        }
        if !options.names {
            write!(out, "{}", change.letter())?;
            if let Some(source) = &change.source {
                let mut name = self.record(options.shorten(&source.path), options.ends_in_nul);
                name.pop();
                write!(out, "{:03}{separator}", source.percent)?;
                out.write_all(&name)?;
            }
            out.write_all(separator.as_bytes())?;
        }
        Ok(out.write_all(&self.record(options.shorten(&change.path), options.ends_in_nul))?)
    }

    /// Whether a change is more than the white space that the options overlook.
    pub fn matters(&self, change: &Change, options: &DiffOptions) -> Outcome<bool> {
        if change.letter() != 'M' || change.modes()[0] != change.modes()[1] || !options.comparison.is_lenient() {
            return Ok(true);
        }
        let [old, new] = self.contents(change)?;
        Ok(!lines::Compared::new(&old, &new, options.comparison).hunks(options, None).is_empty())
    }

    fn write_check(&self, out: &mut dyn Write, changes: &[Change], options: &DiffOptions) -> Outcome<bool> {
        let mut has_faults = false;
        for change in changes {
            let [old, new] = self.contents(change)?;
            if self.is_binary_pair(&change.path, [&old, &new]) {
                continue;
            }
            let (compared, name) = (lines::Compared::new(&old, &new, options.comparison), change.path.as_bstr());
            for number in compared.edits.iter().flat_map(|edit| edit.new.clone()) {
                let line = compared.new[number];
                let is_marker = line.len() > 7
                    && b"<=>|".contains(&line[0])
                    && line[..7] == [line[0]; 7]
                    && line[7].is_ascii_whitespace();
                if is_marker {
                    writeln!(out, "{name}:{}: leftover conflict marker", number + 1)?;
                }
                let errors = whitespace_errors(line);
                if !errors.is_empty() {
                    writeln!(out, "{name}:{}: {errors}.", number + 1)?;
                    out.write_all(&[b"+", line.strip_suffix(b"\n").unwrap_or(line), b"\n"].concat())?;
                }
                has_faults |= is_marker || !errors.is_empty();
            }
            let blank_tail = |lines: &[&[u8]]| lines.iter().rev().take_while(|line| line.trim().is_empty()).count();
            let blanks = blank_tail(&compared.new);
            if blanks > blank_tail(&compared.old) {
                writeln!(out, "{name}:{}: new blank line at EOF.", compared.new.len() - blanks + 1)?;
                has_faults = true;
            }
        }
        Ok(has_faults)
    }
}
