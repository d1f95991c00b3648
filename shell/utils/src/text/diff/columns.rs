//! `diff -y`

use std::io::{self, Write};
use std::ops::Range;

use bstr::ByteSlice;
use unicode_width::UnicodeWidthChar;

use super::Settings;
use super::lines::Comparison;
use crate::shared::lines::chomp;

const GUTTER: usize = 3;

struct Layout {
    /// The width of each text, and the column where the right one starts.
    half: usize,
    right: usize,
    tab_size: usize,
    uses_tabs: bool,
}

pub(super) fn print(texts: &Comparison, settings: &Settings, out: &mut impl Write) -> io::Result<()> {
    let (flags, width) = (settings.flags, settings.width);
    let stop = if flags.expand_tabs { 1 } else { settings.tab_size };
    let right = (width + stop + GUTTER) / (2 * stop) * stop;
    let half = right.saturating_sub(GUTTER).min(width.saturating_sub(right));
    let right = if half == 0 { width } else { right };
    let layout = Layout { half, right, tab_size: settings.tab_size, uses_tabs: !flags.expand_tabs };

    let mut rows = |old: Range<usize>, new: Range<usize>, [both, left, right]: [u8; 3]| {
        (0..old.len().max(new.len())).try_for_each(|row| {
            let row = match (texts.old[old.clone()].get(row), texts.new[new.clone()].get(row)) {
                (Some(old), Some(_)) if both == b' ' && flags.left_column => layout.row(Some(old), left, None),
                (Some(old), Some(new)) => layout.row(Some(old), both, Some(new)),
                (old, new) => layout.row(old.copied(), if old.is_some() { left } else { right }, new.copied()),
            };
            if both == b' ' && flags.suppress_common { Ok(()) } else { out.write_all(&row) }
        })
    };
    let mut printed = (0, 0);
    for change in texts.significant() {
        rows(printed.0..change.old.start, printed.1..change.new.start, *b" ()")?;
        rows(change.old.clone(), change.new.clone(), *b"|<>")?;
        printed = (change.old.end, change.new.end);
    }
    rows(printed.0..texts.old.len(), printed.1..texts.new.len(), *b" ()")
}

impl Layout {
    fn row(&self, left: Option<&[u8]>, mark: u8, right: Option<&[u8]>) -> Vec<u8> {
        let mut row = Vec::new();
        let ended = [left, right].map(|line| line.is_some_and(|line| line.ends_with(b"\n")));
        let mut column = left.map_or(0, |line| self.clipped(line, 0, &mut row));
        if mark != b' ' {
            let middle = (self.half + self.right - 1) / 2;
            self.pad(column, middle, &mut row);
            row.push(match (mark, ended) {
                (b'|', [true, false]) => b'/',
                (b'|', [false, true]) => b'\\',
                _ => mark,
            });
            column = middle + 1;
        }
        if let Some(line) = right.filter(|line| *line != b"\n") {
            self.pad(column, self.right, &mut row);
            self.clipped(line, self.right, &mut row);
        }
        row.extend(ended.contains(&true).then_some(b'\n'));
        row
    }

    fn pad(&self, mut from: usize, to: usize, row: &mut Vec<u8>) {
        while self.uses_tabs && (from + 1).next_multiple_of(self.tab_size) <= to {
            row.push(b'\t');
            from = (from + 1).next_multiple_of(self.tab_size);
        }
        row.resize(row.len() + to.saturating_sub(from), b' ');
    }

    /// Appends as much of `line` as fits, and gives its width.
    fn clipped(&self, line: &[u8], indent: usize, row: &mut Vec<u8>) -> usize {
        let mut column: usize = 0;
        for (start, end, character) in chomp(line, b'\n').char_indices() {
            let next = match character {
                '\t' => (column + 1).next_multiple_of(self.tab_size),
                '\r' => 0,
                _ => column + character.width().unwrap_or(0),
            };
            match character {
                '\t' if !self.uses_tabs => self.pad(column, next.min(self.half), row),
                _ if next + usize::from(character == '\t') > self.half => break,
                _ => row.extend_from_slice(&line[start..end]),
            }
            if character == '\r' {
                self.pad(0, indent, row);
            }
            column = next.min(self.half);
        }
        column
    }
}
