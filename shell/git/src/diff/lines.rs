//! Which lines of two texts differ, and how those are grouped into hunks.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;
use foldhash::{HashMap, HashMapExt};
use gix_imara_diff::{Algorithm, Diff, IndentHeuristic, IndentLevel, NoSliderHeuristic, Token};
use heimdall_patterns::regex::Regex;

use super::DiffOptions;
use crate::Args;

/// The most bytes of a function's first line that a hunk's header shows.
const MAX_HEADING: usize = 80;

/// The white space that does not count.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Whitespace {
    #[default]
    None,
    CarriageReturn,
    Trailing,
    Amount,
    All,
}

impl Whitespace {
    pub fn from_args(args: &Args) -> Self {
        Self::named(|name| args.has(&format!("--{name}")))
    }

    /// The widest of those that `is_given`.
    pub fn named(is_given: impl Fn(&str) -> bool) -> Self {
        let choices = [
            ("ignore-all-space", Self::All),
            ("ignore-space-change", Self::Amount),
            ("ignore-space-at-eol", Self::Trailing),
            ("ignore-cr-at-eol", Self::CarriageReturn),
        ];
        choices.into_iter().find(|(name, _)| is_given(name)).map_or(Self::None, |(_, choice)| choice)
    }

    /// What counts of a line.
    pub fn key(self, line: &[u8]) -> Cow<'_, [u8]> {
        match self {
            Self::None => line.into(),
            Self::CarriageReturn => line.lines().next().unwrap_or_default().into(),
            Self::Trailing => line.trim_ascii_end().into(),
            Self::Amount => {
                let runs = line.trim_ascii_end().chunk_by(|a, b| a.is_ascii_whitespace() && b.is_ascii_whitespace());
                runs.map(|run| if run[0].is_ascii_whitespace() { b' ' } else { run[0] }).collect()
            }
            Self::All => line.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect(),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Comparison {
    pub algorithm: Algorithm,
    pub whitespace: Whitespace,
    pub ignores_blank_lines: bool,
    /// Whether a change that can slide is put where the indentation suggests.
    pub heeds_indent: bool,
}

impl Default for Comparison {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::Myers,
            whitespace: Whitespace::None,
            ignores_blank_lines: false,
            heeds_indent: true,
        }
    }
}

impl Comparison {
    pub fn is_lenient(self) -> bool {
        self.whitespace != Whitespace::None || self.ignores_blank_lines
    }

    pub fn edits(self, old: &[&[u8]], new: &[&[u8]]) -> Vec<Edit> {
        if old.is_empty() != new.is_empty() {
            return vec![Edit { old: 0..old.len(), new: 0..new.len() }];
        }
        let (mut tokens, mut samples) = (HashMap::with_capacity(old.len() + 16), Vec::with_capacity(old.len() + 16));
        let [before, after] = [old, new].map(|lines| {
            let token_of = |&line| {
                *tokens.entry(self.whitespace.key(line)).or_insert_with(|| {
                    samples.push(line);
                    Token(samples.len() as u32 - 1)
                })
            };
            lines.iter().map(token_of).collect::<Vec<_>>()
        });
        let mut diff = Diff::default();
        diff.compute_with(self.algorithm, &before, &after, samples.len() as u32);
        if self.heeds_indent {
            let indent = |token: Token| IndentLevel::for_ascii_line(samples[token.0 as usize].iter().copied(), 8);
            diff.postprocess_with(&before, &after, IndentHeuristic::new(indent));
        } else {
            diff.postprocess_with(&before, &after, NoSliderHeuristic);
        }
        let widen = |range: Range<u32>| range.start as usize..range.end as usize;
        diff.hunks().map(|hunk| Edit { old: widen(hunk.before), new: widen(hunk.after) }).collect()
    }
}

/// Lines that go, and the lines that take their place.
#[derive(Clone)]
pub(crate) struct Edit {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// Some edits, and the lines that are shown with them.
pub(crate) struct Hunk {
    pub edits: Range<usize>,
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub(crate) struct Compared<'a> {
    pub old: Vec<&'a [u8]>,
    pub new: Vec<&'a [u8]>,
    pub edits: Vec<Edit>,
}

pub(crate) fn split(text: &[u8]) -> Vec<&[u8]> {
    text.lines_with_terminator().collect()
}

/// What a hunk's header shows of a line that starts a function. Without a pattern, any line does that starts with a name.
pub(crate) fn heading<'a>(line: &'a [u8], pattern: Option<&Regex>) -> Option<&'a [u8]> {
    let shown = match pattern {
        Some(pattern) => {
            let line = line.lines().next()?;
            let found = pattern.captures(line).ok()??;
            &line[found.get(1).or(found.get(0))?]
        }
        None => line.first().filter(|first| first.is_ascii_alphabetic() || b"_$".contains(first)).and(Some(line))?,
    };
    let shown = shown[..shown.len().min(MAX_HEADING)].trim_ascii_end();
    Some(&shown[..str::from_utf8(shown).map_or_else(|error| error.valid_up_to(), str::len)])
}

impl<'a> Compared<'a> {
    pub fn new(old: &'a [u8], new: &'a [u8], comparison: Comparison) -> Self {
        let (old, new) = (split(old), split(new));
        Self { edits: comparison.edits(&old, &new), old, new }
    }

    /// The edits that are shown. A change of blank lines that may be ignored is shown only next to another.
    fn shown_edits(&self, options: &DiffOptions) -> Vec<usize> {
        let is_blank = |line: &&[u8]| options.comparison.whitespace.key(line).len() <= usize::from(*line == b"\n");
        let counts = |Edit { old, new }: &Edit| {
            !options.comparison.ignores_blank_lines
                || !self.old[old.clone()].iter().chain(&self.new[new.clone()]).all(is_blank)
        };
        let mut is_shown: Vec<_> = self.edits.iter().map(counts).collect();
        let is_near = |first: usize| self.edits[first + 1].old.start - self.edits[first].old.end < options.context;
        for at in (1..is_shown.len()).filter(|at| is_near(at - 1)) {
            is_shown[at] |= is_shown[at - 1];
        }
        for at in (1..is_shown.len()).rev().filter(|at| is_near(at - 1)) {
            is_shown[at - 1] |= is_shown[at];
        }
        (0..is_shown.len()).filter(|&at| is_shown[at]).collect()
    }

    /// The old lines of the functions that an edit touches.
    fn function_around(&self, edit: &Edit, pattern: Option<&Regex>) -> Range<usize> {
        let is_start = |line: &&[u8]| heading(line, pattern).is_some();
        let is_blank = |line: &&&[u8]| line.trim_ascii().is_empty();
        if edit.old.start == self.old.len() && self.new[edit.new.start..].iter().any(is_start) {
            return edit.old.clone();
        }
        let start = self.old[..self.old.len().min(edit.old.start + 1)].iter().rposition(is_start).unwrap_or(0);
        let comments = self.old[..start].iter().rev().take_while(|line| !is_blank(line) && !is_start(line)).count();
        let end = match self.old[edit.old.end..].iter().position(is_start).map(|at| edit.old.end + at) {
            Some(next) => next - self.old[..next].iter().rev().take_while(is_blank).count(),
            None => self.old.len(),
        };
        start - comments..end
    }

    pub fn hunks(&self, options: &DiffOptions, pattern: Option<&Regex>) -> Vec<Hunk> {
        let mut hunks: Vec<Hunk> = Vec::new();
        for at in self.shown_edits(options) {
            let edit = &self.edits[at];
            let mut old =
                edit.old.start.saturating_sub(options.context)..self.old.len().min(edit.old.end + options.context);
            if options.whole_functions {
                let function = self.function_around(edit, pattern);
                old = old.start.min(function.start)..old.end.max(function.end);
            }
            let new_end = self.new.len().min(edit.new.end + old.end - edit.old.end);
            match hunks.last_mut() {
                Some(last) if old.start <= last.old.end + options.between_hunks => {
                    (last.edits.end, last.old.end, last.new.end) = (at + 1, old.end, new_end);
                }
                _ => {
                    let new_start = edit.new.start.saturating_sub(edit.old.start - old.start);
                    hunks.push(Hunk { edits: at..at + 1, old, new: new_start..new_end });
                }
            }
        }
        hunks
    }

    /// Each line of a hunk, with its sign.
    pub fn signed_lines(&self, hunk: &Hunk) -> Vec<(u8, &'a [u8])> {
        let (mut lines, mut at) = (Vec::new(), hunk.new.start);
        let mut add = |sign, these: &[&'a [u8]]| lines.extend(these.iter().map(|line| (sign, *line)));
        for edit in &self.edits[hunk.edits.clone()] {
            add(b' ', &self.new[at..edit.new.start]);
            add(b'-', &self.old[edit.old.clone()]);
            add(b'+', &self.new[edit.new.clone()]);
            at = edit.new.end;
        }
        add(b' ', &self.new[at..hunk.new.end]);
        lines
    }
}
