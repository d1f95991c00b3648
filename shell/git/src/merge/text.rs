//! Merging two versions of a text that have one base.

use std::ops::Range;

use gix_imara_diff::Algorithm;

use crate::diff::lines::{Comparison, Whitespace, split};

/// Conflicts with no more lines than this between them are shown as one.
const NEAR: usize = 3;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Style {
    #[default]
    Merge,
    /// With the base's lines.
    Diff3,
    /// As that, with the lines that both sides share at a conflict's ends outside of it.
    Zdiff3,
}

/// How a conflict is settled without asking.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Favor {
    Ours,
    Theirs,
    Union,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Settings {
    pub style: Style,
    pub favor: Option<Favor>,
    pub whitespace: Whitespace,
    /// The characters that a marker has beyond the usual seven.
    pub extra_marker: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Ours,
    Theirs,
    /// Both sides made this change, each in its own steps.
    Agreed,
    Conflict,
}

/// The lines of each text at a place where some side has changed the base.
#[derive(Clone)]
struct Region {
    outcome: Outcome,
    base: Range<usize>,
    ours: Range<usize>,
    theirs: Range<usize>,
}

/// Edits that overlap or touch fall into one region.
fn regions(base: &[&[u8]], sides: [&[&[u8]]; 2], comparison: Comparison) -> Vec<Region> {
    let edits = sides.map(|side| comparison.edits(base, side));
    let (mut next, mut regions) = ([0, 0], Vec::new());
    // Where a line of the base is in a side, after so many of that side's edits.
    let place = |side: usize, done: usize, line: usize| {
        done.checked_sub(1).map_or(line, |last| line - edits[side][last].old.end + edits[side][last].new.end)
    };
    while let Some(start) = (0..2).filter_map(|side| Some(edits[side].get(next[side])?.old.start)).min() {
        let (first, mut end) = (next, start);
        while let Some(side) =
            (0..2).find(|&side| edits[side].get(next[side]).is_some_and(|edit| edit.old.start <= end))
        {
            end = end.max(edits[side][next[side]].old.end);
            next[side] += 1;
        }
        let [ours, theirs] = [0, 1].map(|side| place(side, first[side], start)..place(side, next[side], end));
        let keys = |side: usize, lines: &Range<usize>| {
            sides[side][lines.clone()].iter().map(|line| comparison.whitespace.key(line))
        };
        let outcome = match [next[0] - first[0], next[1] - first[1]] {
            [_, 0] => Outcome::Ours,
            [0, _] => Outcome::Theirs,
            [1, 1] if edits[0][first[0]].old == edits[1][first[1]].old && keys(0, &ours).eq(keys(1, &theirs)) => {
                continue;
            }
            _ => Outcome::Conflict,
        };
        regions.push(Region { outcome, base: start..end, ours, theirs });
    }
    regions
}

/// Leaves out of each conflict what the sides agree on, and then joins those that are near.
fn narrow(regions: Vec<Region>, [ours, theirs]: [&[&[u8]]; 2], comparison: Comparison) -> Vec<Region> {
    let mut narrowed: Vec<Region> = Vec::new();
    for region in regions {
        let mut parts = vec![region.clone()];
        if region.outcome == Outcome::Conflict && !region.ours.is_empty() && !region.theirs.is_empty() {
            let edits = comparison.edits(&ours[region.ours.clone()], &theirs[region.theirs.clone()]);
            let within =
                |outer: &Range<usize>, inner: &Range<usize>| outer.start + inner.start..outer.start + inner.end;
            parts[0].outcome = Outcome::Agreed;
            if !edits.is_empty() {
                let part = |edit: &crate::diff::lines::Edit| Region {
                    ours: within(&region.ours, &edit.old),
                    theirs: within(&region.theirs, &edit.new),
                    ..region.clone()
                };
                parts = edits.iter().map(part).collect();
            }
        }
        for part in parts {
            match narrowed.last_mut() {
                Some(last)
                    if [last.outcome, part.outcome] == [Outcome::Conflict; 2]
                        && part.ours.start - last.ours.end <= NEAR =>
                {
                    (last.ours.end, last.theirs.end) = (part.ours.end, part.theirs.end);
                }
                _ => narrowed.push(part),
            }
        }
    }
    narrowed
}

fn trim_shared_ends(region: &mut Region, [ours, theirs]: [&[&[u8]]; 2]) {
    let Region { ours: a, theirs: b, .. } = region;
    let leading = a.clone().zip(b.clone()).take_while(|&(a, b)| ours[a] == theirs[b]).count();
    (a.start, b.start) = (a.start + leading, b.start + leading);
    let trailing = a.clone().rev().zip(b.clone().rev()).take_while(|&(a, b)| ours[a] == theirs[b]).count();
    (a.end, b.end) = (a.end - trailing, b.end - trailing);
}

/// The texts and their labels are the base's, ours and theirs. Gives the result, and whether it is free of conflicts.
pub(crate) fn merge(texts: [&[u8]; 3], labels: [&str; 3], settings: Settings) -> (Vec<u8>, bool) {
    let [base, ours, theirs] = texts.map(split);
    let (sides, whitespace) = ([&ours[..], &theirs[..]], settings.whitespace);
    let comparison =
        Comparison { algorithm: Algorithm::Histogram, whitespace, heeds_indent: false, ..Comparison::default() };
    let mut regions = regions(&base, sides, comparison);
    match settings.style {
        Style::Merge => regions = narrow(regions, sides, comparison),
        Style::Zdiff3 => {
            regions.iter_mut().filter(|it| it.outcome == Outcome::Conflict).for_each(|it| trim_shared_ends(it, sides))
        }
        Style::Diff3 => {}
    }
    let (mut out, mut copied, mut is_clean) = (Vec::new(), 0, true);
    for region in regions {
        out.extend(ours[copied..region.ours.start].concat());
        copied = region.ours.end;
        let neighbours =
            [ours.get(region.ours.start.saturating_sub(1)), theirs.get(region.theirs.start.saturating_sub(1))];
        let uses_crlf = base.first().is_some_and(|line| line.ends_with(b"\r\n"))
            && neighbours.iter().flatten().all(|line| line.ends_with(b"\r\n") || !line.ends_with(b"\n"));
        let ending = if uses_crlf { "\r\n" } else { "\n" };
        let ended = |text: Vec<u8>| {
            if text.is_empty() || text.ends_with(b"\n") { text } else { [&text, ending.as_bytes()].concat() }
        };
        let marker = |sign: &str, label: &str| {
            format!("{} {label}", sign.repeat(7 + settings.extra_marker)).trim_end().to_owned() + ending
        };
        let (our_text, their_text) = (ours[region.ours].concat(), theirs[region.theirs].concat());
        match (region.outcome, settings.favor) {
            (Outcome::Ours | Outcome::Agreed, _) | (Outcome::Conflict, Some(Favor::Ours)) => out.extend(our_text),
            (Outcome::Theirs, _) | (_, Some(Favor::Theirs)) => out.extend(their_text),
            (_, Some(Favor::Union)) => out.extend([ended(our_text), their_text].concat()),
            (_, None) => {
                is_clean = false;
                out.extend([marker("<", labels[1]).into(), ended(our_text)].concat());
                if settings.style != Style::Merge {
                    out.extend([marker("|", labels[0]).into(), ended(base[region.base].concat())].concat());
                }
                out.extend([marker("=", "").into(), ended(their_text), marker(">", labels[2]).into()].concat());
            }
        }
    }
    out.extend(ours[copied..].concat());
    (out, is_clean)
}
