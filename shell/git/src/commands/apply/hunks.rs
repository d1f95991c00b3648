//! Fitting the hunks of a patch into a text.

use crate::diff::lines::{Whitespace, split};
use crate::diff::parse::Hunk;

#[derive(Clone, Copy)]
pub(super) struct Fit {
    pub whitespace: Whitespace,
    /// A hunk without context is not tied to an end of the file.
    pub allows_no_context: bool,
    /// The fewest lines of context that must match on each side.
    pub least_context: usize,
    /// Added lines lose the white space at their ends.
    pub trims: bool,
}

/// Each line, and whether a hunk has already used it.
pub(super) struct Image(Vec<(Vec<u8>, bool)>);

impl Image {
    pub fn new(text: &[u8]) -> Self {
        Self(split(text).into_iter().map(|line| (line.to_vec(), false)).collect())
    }

    pub fn into_text(self) -> Vec<u8> {
        self.0.into_iter().flat_map(|(line, _)| line).collect()
    }

    /// The place nearest to `expected` that has these lines, and lies at the ends of the file if it must.
    fn find(&self, wanted: &[&[u8]], expected: usize, [at_start, at_end]: [bool; 2], fit: Fit) -> Option<usize> {
        let last = self.0.len().checked_sub(wanted.len())?;
        let fits = |&at: &usize| {
            (!at_start || at == 0)
                && (!at_end || at == last)
                && self.0[at..]
                    .iter()
                    .zip(wanted)
                    .all(|((line, is_used), wanted)| !is_used && fit.whitespace.key(line) == fit.whitespace.key(wanted))
        };
        let expected = expected.min(last);
        (0..=last)
            .flat_map(|distance| [Some(expected + distance).filter(|&at| at <= last), expected.checked_sub(distance)])
            .flatten()
            .find(fits)
    }

    /// Gives whether the hunk fitted.
    pub fn apply(&mut self, hunk: &Hunk, fit: Fit) -> bool {
        let is_context = |(sign, _): &&(u8, &[u8])| *sign == b' ';
        let (mut lines, mut expected) = (&hunk.lines[..], hunk.starts[1].saturating_sub(1));
        let (mut leading, mut trailing) =
            (lines.iter().take_while(is_context).count(), lines.iter().rev().take_while(is_context).count());
        let mut ends = [
            hunk.starts[0] == 0 || (hunk.starts[0] == 1 && !fit.allows_no_context),
            trailing == 0 && !fit.allows_no_context,
        ];
        let at = loop {
            let old: Vec<_> = lines.iter().filter(|(sign, _)| *sign != b'+').map(|(_, line)| *line).collect();
            match self.find(&old, expected, ends, fit) {
                Some(at) => break at,
                None if leading.max(trailing) <= fit.least_context => return false,
                None if ends != [false; 2] => ends = [false; 2],
                None if leading >= trailing => (lines, leading, expected) = (&lines[1..], leading - 1, expected + 1),
                None => (lines, trailing) = (&lines[..lines.len() - 1], trailing - 1),
            }
        };
        let (mut new, mut end) = (Vec::new(), at);
        for &(sign, line) in lines {
            match sign {
                b' ' => new.push((self.0[end].0.clone(), true)),
                b'+' if fit.trims && line.ends_with(b"\n") => new.push(([line.trim_ascii_end(), b"\n"].concat(), true)),
                b'+' => new.push((line.to_vec(), true)),
                _ => {}
            }
            end += usize::from(sign != b'+');
        }
        self.0.splice(at..end, new);
        true
    }
}
