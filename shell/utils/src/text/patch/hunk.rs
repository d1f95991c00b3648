//! One hunk of a patch: where it fits, and how it is written back as a reject.

use std::io::{self, Write};

use bstr::ByteSlice;
use heimdall_base::CancelToken;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Context,
    Removed,
    Added,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Style {
    #[default]
    Unified,
    Context,
    Normal,
}

#[derive(Default)]
pub(super) struct Hunk {
    pub style: Style,
    /// Where it starts in the old file and in the new one, from 0.
    pub starts: [usize; 2],
    /// Each line has its newline, unless the file has none there.
    pub lines: Vec<(Role, Vec<u8>)>,
    /// What follows the second `@@`.
    pub heading: Vec<u8>,
}

/// A file to find hunks in.
pub(super) struct Target<'a> {
    pub lines: Vec<&'a [u8]>,
    /// The lines before this one have been written.
    pub copied: usize,
    pub ignore_space: bool,
    pub cancel: &'a CancelToken,
}

impl Hunk {
    pub fn reverse(&mut self) {
        self.starts.reverse();
        for (role, _) in &mut self.lines {
            *role = match role {
                Role::Context => Role::Context,
                Role::Removed => Role::Added,
                Role::Added => Role::Removed,
            };
        }
        let runs = self.lines.split_mut(|(role, _)| *role == Role::Context);
        runs.for_each(|run| run.sort_by_key(|(role, _)| *role == Role::Added));
    }

    /// The lines of the old side (0) or the new one (1).
    pub fn side(&self, side: usize) -> impl Iterator<Item = &[u8]> {
        self.lines
            .iter()
            .filter(move |(role, _)| *role != [Role::Added, Role::Removed][side])
            .map(|(_, line)| &line[..])
    }

    /// How many lines of context it starts and ends with.
    pub fn margins(&self) -> [usize; 2] {
        let is_context = |(role, _): &&(Role, _)| *role == Role::Context;
        [self.lines.iter().take_while(is_context).count(), self.lines.iter().rev().take_while(is_context).count()]
    }

    /// The place nearest to `guess` where it fits, if `fuzz` lines at each end need not.
    /// With less context at one end than at the other, it was made at that end of the file, and must go there.
    pub fn locate(&self, target: &Target, guess: usize, fuzz: usize) -> io::Result<Option<usize>> {
        let (wanted, lines): (Vec<_>, _) = (self.side(0).collect(), &target.lines);
        if wanted.is_empty() {
            return Ok(Some(guess.clamp(target.copied, lines.len())));
        }
        let [before, after] = self.margins();
        let [head, tail] = [before, after].map(|margin| (fuzz + margin).checked_sub(before.max(after)));
        let needed = wanted.len() - tail.unwrap_or(0);
        let Some(mut last) = lines.len().checked_sub(needed) else { return Ok(None) };
        let mut first = target.copied.saturating_sub(before);
        if tail.is_none() {
            first = first.max(last);
        }
        if head.is_none() && self.starts[0] == 0 {
            last = 0;
        }
        let same = |line: &[u8], wanted: &[u8]| line == wanted || (target.ignore_space && are_alike(line, wanted));
        let fits = |at: &usize| {
            (first..=last).contains(at) && (head.unwrap_or(0)..needed).all(|i| same(lines[at + i], wanted[i]))
        };
        let guess = guess.min(last);
        for distance in 0..=last {
            target.cancel.check()?;
            if let Some(at) = [Some(guess + distance), guess.checked_sub(distance)].into_iter().flatten().find(fits) {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    /// As a reject, `shift` lines further on.
    pub fn write(&self, shift: isize, out: &mut Vec<u8>) -> io::Result<()> {
        if self.style == Style::Unified { self.write_unified(shift, out) } else { self.write_context(shift, out) }
    }

    fn write_context(&self, shift: isize, out: &mut Vec<u8>) -> io::Result<()> {
        let is_context = self.style == Style::Context;
        let frames = if is_context { [("***", " ****"), ("---", " ----")] } else { [("***", ""), ("---", " -----")] };
        writeln!(out, "***************")?;
        for (side, (open, close)) in frames.into_iter().enumerate() {
            match (self.starts[side].saturating_add_signed(shift), self.side(side).count()) {
                (_, 0) => writeln!(out, "{open} 0{close}"),
                (start, 1) => writeln!(out, "{open} {}{close}", start + 1),
                (start, count) => writeln!(out, "{open} {},{}{close}", start + 1, start + count),
            }?;
            for run in
                self.lines.chunk_by(|(left, _), (right, _)| (*left == Role::Context) == (*right == Role::Context))
            {
                let is_change = is_context && run[0].0 != run[run.len() - 1].0;
                for (role, line) in run.iter().filter(|(role, _)| *role != [Role::Added, Role::Removed][side]) {
                    write_line(&[if is_change { b'!' } else { b" -+"[*role as usize] }, b' '], line, out);
                }
            }
        }
        Ok(())
    }

    fn write_unified(&self, shift: isize, out: &mut Vec<u8>) -> io::Result<()> {
        let [old, new] =
            [0, 1].map(|side| match (self.starts[side].saturating_add_signed(shift), self.side(side).count()) {
                (start, 0) => format!("{start},0"),
                (start, 1) => format!("{}", start + 1),
                (start, count) => format!("{},{count}", start + 1),
            });
        writeln!(out, "@@ -{old} +{new} @@{}", self.heading.as_bstr())?;
        for (role, line) in &self.lines {
            write_line(&[b" -+"[*role as usize]], line, out);
        }
        Ok(())
    }
}

fn write_line(mark: &[u8], line: &[u8], out: &mut Vec<u8>) {
    out.extend_from_slice(mark);
    out.extend_from_slice(line);
    if !line.ends_with(b"\n") {
        out.extend(b"\n\\ No newline at end of file\n");
    }
}

/// For `-l`: any run of blanks matches any other, and those at the end do not count.
fn are_alike(left: &[u8], right: &[u8]) -> bool {
    let is_indented = |line: &[u8]| matches!(line.trim_ascii_end(), [b' ' | b'\t', ..]);
    is_indented(left) == is_indented(right) && left.fields().eq(right.fields())
}
