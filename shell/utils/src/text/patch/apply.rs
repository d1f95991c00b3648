//! Applies the hunks of one patch to a text.

use bstr::ByteSlice;
use heimdall_command::Outcome;

use super::Patcher;
use super::hunk::{Hunk, Role, Target};
use super::parse::Patch;

#[derive(Default)]
pub(super) struct Applied {
    pub text: Vec<u8>,
    /// The hunks that did not fit, as a patch without its header, and how many they are.
    pub rejects: Vec<u8>,
    pub failed: usize,
    /// A hunk did not fit exactly where it said.
    pub mismatched: bool,
}

impl Applied {
    fn push(&mut self, lines: &[&[u8]]) {
        for line in lines {
            if self.text.last().is_some_and(|last| *last != b'\n') {
                self.text.push(b'\n');
            }
            self.text.extend_from_slice(line);
        }
    }

    /// Context comes from the file, since with fuzz the hunk's may differ.
    fn splice(&mut self, hunk: &Hunk, mut at: usize, target: &mut Target) {
        for (role, line) in &hunk.lines {
            if *role != Role::Context {
                let end = at.clamp(target.copied, target.lines.len());
                self.push(&target.lines[target.copied..end]);
                target.copied = target.lines.len().min(end + usize::from(*role == Role::Removed));
            }
            if *role == Role::Added { self.push(&[line]) } else { at += 1 }
        }
    }
}

impl Patcher<'_> {
    fn target<'t>(&'t self, text: &'t [u8]) -> Target<'t> {
        let lines = text.lines_with_terminator().collect();
        Target { lines, copied: 0, ignore_space: self.flags.ignore_space, cancel: self.context.cancel() }
    }

    /// Where a hunk fits with the least fuzz, and that fuzz.
    fn fit(&self, hunk: &Hunk, target: &Target, guess: usize) -> Outcome<Option<(usize, usize)>> {
        let [before, after] = hunk.margins();
        for fuzz in 0..=self.max_fuzz.min(before.max(after)) {
            if let Some(at) = hunk.locate(target, guess, fuzz)? {
                return Ok(Some((at, fuzz)));
            }
        }
        Ok(None)
    }

    /// Whether the first hunk fits better backwards.
    pub(super) fn looks_reversed(&self, patch: &mut Patch, text: &[u8]) -> Outcome<bool> {
        let (Some(hunk), target) = (patch.hunks.first_mut(), self.target(text)) else { return Ok(false) };
        let mut try_and_turn = || {
            let fuzz = self.fit(hunk, &target, hunk.starts[0])?.map_or(usize::MAX, |(_, fuzz)| fuzz);
            hunk.reverse();
            Outcome::Ok(fuzz)
        };
        Ok(try_and_turn()? > try_and_turn()?)
    }

    pub(super) fn apply(&self, patch: &Patch, text: &[u8]) -> Outcome<Applied> {
        let (mut applied, mut target) = (Applied::default(), self.target(text));
        // How far from its stated place the last hunk was, and how many lines the hunks so far have added.
        let (mut offset, mut growth) = (0isize, 0isize);
        for (number, hunk) in (1..).zip(&patch.hunks) {
            let stated = hunk.starts[0];
            let overwrites = patch.absent[0] && hunk.side(0).next().is_none() && !text.is_empty();
            let found = self.fit(hunk, &target, stated.saturating_add_signed(offset))?.filter(|_| !overwrites);
            let shown = (found.map_or(stated, |(at, _)| at) + 1).saturating_add_signed(growth);
            let Some((at, fuzz)) = found else {
                let ends = [target.lines.get(stated).copied(), hunk.side(0).next()]
                    .map(|line| line.map(|line| line.ends_with(b"\r\n")));
                let cause =
                    if matches!(ends, [Some(old), Some(new)] if old != new) { " (different line endings)" } else { "" };
                self.note(format_args!("Hunk #{number} FAILED at {shown}{cause}."))?;
                hunk.write(growth, &mut applied.rejects)?;
                (applied.failed, applied.mismatched) = (applied.failed + 1, true);
                continue;
            };
            if hunk.side(0).next().is_some() {
                offset = at as isize - stated as isize;
            }
            if fuzz > 0 || offset != 0 || self.flags.verbose {
                let with_fuzz = if fuzz > 0 { format!(" with fuzz {fuzz}") } else { String::new() };
                let plural = if offset == 1 { "" } else { "s" };
                let moved = if offset == 0 { String::new() } else { format!(" (offset {offset} line{plural})") };
                self.note(format_args!("Hunk #{number} succeeded at {shown}{with_fuzz}{moved}."))?;
            }
            applied.mismatched |= fuzz > 0 || offset != 0;
            applied.splice(hunk, at, &mut target);
            growth += hunk.side(1).count() as isize - hunk.side(0).count() as isize;
        }
        applied.push(&target.lines[target.copied..]);
        Ok(applied)
    }
}
