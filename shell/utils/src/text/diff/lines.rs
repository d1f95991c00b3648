//! Which lines count as equal, and which changes count at all.

use std::borrow::Cow;
use std::collections::HashMap;

use bstr::ByteSlice;
use foldhash::fast::RandomState;
use heimdall_command::Outcome;
use heimdall_shell_common::characters::is_space;

use super::Settings;
use super::compare::{self, Change};
use crate::shared::lines::chomp;

/// Two texts as lines with their newlines, and how they differ.
pub(super) struct Comparison<'a> {
    pub old: Vec<&'a [u8]>,
    pub new: Vec<&'a [u8]>,
    /// Each change, and whether it matters in spite of `-B` and `-I`.
    pub changes: Vec<(Change, bool)>,
}

impl<'a> Comparison<'a> {
    pub fn new(texts: [&'a [u8]; 2], settings: &Settings) -> Outcome<Self> {
        let [old, new] = texts.map(|text| text.lines_with_terminator().collect::<Vec<_>>());
        // The ends that are the same stay out of the search, but for some room to slide changes into.
        let same = |(old, new): &(&&[u8], &&[u8])| old == new;
        let start = old.iter().zip(&new).take_while(same).count().saturating_sub(settings.context_lines);
        let from_the_end = old[start..].iter().rev().zip(new[start..].iter().rev());
        let tail = from_the_end.take_while(same).count().saturating_sub(settings.context_lines);

        let mut classes = HashMap::with_hasher(RandomState::default());
        let sides = [&old, &new].map(|lines| {
            let classify = |line: &&'a [u8]| {
                let unused = classes.len();
                *classes.entry(comparison_key(line, settings)).or_insert(unused)
            };
            lines[start..lines.len() - tail].iter().map(classify).collect::<Vec<_>>()
        });
        let mut changes = Vec::new();
        for change in compare::changes([&sides[0], &sides[1]], settings.flags.minimal, settings.context.cancel())? {
            let [removed, added] = [change.old, change.new].map(|range| range.start + start..range.end + start);
            let mut matters = false;
            for line in old[removed.clone()].iter().chain(&new[added.clone()]) {
                matters = matters || !is_ignorable(chomp(line, b'\n'), settings)?;
            }
            changes.push((Change { old: removed, new: added }, matters));
        }
        Ok(Self { old, new, changes })
    }

    pub fn significant(&self) -> impl DoubleEndedIterator<Item = &Change> {
        self.changes.iter().filter(|(_, matters)| *matters).map(|(change, _)| change)
    }
}

/// What is left of a line once the options have had their say.
fn comparison_key<'a>(line: &'a [u8], settings: &Settings) -> Cow<'a, [u8]> {
    let flags = settings.flags;
    let mut line = Cow::Borrowed(line);
    if settings.ignores_space() {
        let length = line.iter().rposition(|byte| !is_space(byte)).map_or(0, |last| last + 1);
        line.to_mut().truncate(length);
    }
    if flags.ignore_all_space {
        line.to_mut().retain(|byte| !is_space(byte));
    } else if flags.ignore_space_change {
        line.to_mut().iter_mut().filter(|byte| is_space(byte)).for_each(|byte| *byte = b' ');
        line.to_mut().dedup_by(|next, previous| *next == b' ' && *previous == b' ');
    } else if flags.ignore_tabs {
        line = expand_tabs(&line, settings.tab_size).into();
    }
    if flags.ignore_case {
        line.to_mut().make_ascii_lowercase();
    }
    line
}

fn is_ignorable(line: &[u8], settings: &Settings) -> Outcome<bool> {
    let is_blank = line.is_empty() || (settings.ignores_space() && line.iter().all(is_space));
    Ok((settings.flags.ignore_blank_lines && is_blank)
        || settings.ignored_lines.as_ref().map_or(Ok(false), |regex| regex.is_match(line))?)
}

pub(super) fn expand_tabs(line: &[u8], tab_size: usize) -> Vec<u8> {
    let mut expanded = Vec::with_capacity(line.len());
    for &byte in line {
        match byte {
            b'\t' => expanded.resize((expanded.len() + 1).next_multiple_of(tab_size), b' '),
            _ => expanded.push(byte),
        }
    }
    expanded
}
