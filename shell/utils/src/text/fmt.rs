//! `fmt`

use std::io::{self, Write};
use std::ops::Range;

use heimdall_command::flags::Options;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::{number_or, operands_or, take_while};
use heimdall_shell_common::characters::{is_blank, is_space};

use crate::shared::lines::{cannot_read, chomp, hold, write_line, write_repeated};

flags! {
    /// Fills each paragraph into lines of even length.
    struct Flags: "[OPTION]... [FILE]..." {
        /// keep the indentation of the first two lines
        crown: bool = "-c --crown-margin",
        /// fill only the lines that start with STRING
        prefix: Option<Vec<u8>> = "-p --prefix=STRING",
        /// break long lines, but join none
        split_only: bool = "-s --split-only",
        /// as -c, where the first two lines are indented differently
        tagged: bool = "-t --tagged-paragraph",
        /// put one space between words, and two between sentences
        uniform: bool = "-u --uniform-spacing",
        /// keep lines shorter than this (by default 75)
        width: Option<Vec<u8>> = "-NUM -w --width=WIDTH",
        /// the best width (by default 93% of the greatest)
        goal: Option<Vec<u8>> = "-g --goal=WIDTH",
    }
}

const MAX_WIDTH: usize = 2500;

struct Word {
    text: Range<usize>,
    /// The columns up to the next word.
    gap: usize,
    ends_sentence: bool,
}

#[derive(Clone, Copy)]
struct Layout {
    cost: i64,
    /// The word that starts the second line.
    end: usize,
    /// The columns of the first line.
    length: usize,
}

struct Filler<'a> {
    flags: &'a Flags,
    width: usize,
    goal: usize,
    /// The prefix without the blanks around it.
    mark: &'a [u8],
    /// Indentation is written with tabs once the input has had one.
    uses_tabs: bool,
    text: Vec<u8>,
    words: Vec<Word>,
    lines: usize,
    mark_indent: usize,
    first_indent: usize,
    other_indent: usize,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse(context)?;
    let goal = flags.goal.as_ref().map(|_| number_or(&flags.goal, 0_usize, "width")).transpose()?;
    let width = number_or(&flags.width, goal.map_or(75, |goal| goal.saturating_add(10)), "width")?;
    if width > MAX_WIDTH || goal > Some(width) {
        return Err(Failure::new(format!("invalid width: the goal may not exceed the width, nor that {MAX_WIDTH}")));
    }
    let (goal, mark, out) = (
        goal.unwrap_or(width * 187 / 200),
        flags.prefix.as_deref().unwrap_or_default().trim_ascii(),
        &mut context.stdout(),
    );
    for name in operands_or(files, "-") {
        let opened = context.input(&name).map_err(|error| Failure::about(cannot_read(&name, &error), error));
        let Some(mut input) = context.attempt(opened)? else { continue };
        let (text, words) = Default::default();
        let mut filler = Filler {
            flags: &flags,
            width,
            goal,
            mark,
            uses_tabs: false,
            text,
            words,
            lines: 0,
            mark_indent: 0,
            first_indent: 0,
            other_indent: 0,
        };
        while let Some(line) = input.line(b'\n')? {
            filler.add(out, chomp(line, b'\n'))?;
        }
        filler.flush(out)?;
    }
    Ok(0)
}

impl Filler<'_> {
    fn skip_blanks(&mut self, line: &mut &[u8], column: usize) -> usize {
        take_while(line, is_blank).iter().fold(column, |column, &byte| {
            self.uses_tabs |= byte == b'\t';
            if byte == b'\t' { column + 8 - column % 8 } else { column + 1 }
        })
    }

    fn add(&mut self, out: &mut impl Write, whole: &[u8]) -> io::Result<()> {
        let mut line = whole;
        let lead = self.skip_blanks(&mut line, 0);
        let Some(mut line) = line.strip_prefix(self.mark).filter(|rest| !rest.iter().all(is_blank)) else {
            self.flush(out)?;
            return write_line(
                out,
                if line.trim_ascii_end() == self.mark { whole.trim_ascii_end() } else { whole },
                b'\n',
            );
        };
        let (mark_indent, mut column) =
            (if self.mark.is_empty() { 0 } else { lead }, self.skip_blanks(&mut line, lead + self.mark.len()));
        let continues = match self.lines {
            0 => false,
            _ if self.flags.split_only || mark_indent != self.mark_indent => false,
            1 if self.flags.crown => true,
            1 if self.flags.tagged => column != self.first_indent,
            _ => column == self.other_indent,
        };
        if !continues {
            self.flush(out)?;
            (self.mark_indent, self.first_indent) = (mark_indent, column);
        }
        self.other_indent = match (continues || !self.flags.tagged || self.flags.crown, column) {
            (true, _) => column,
            _ if self.other_indent != column => self.other_indent,
            (false, 0) => 3,
            _ => 0,
        };
        self.lines += 1;
        while !line.is_empty() {
            let length = 1 + line[1..].iter().take_while(|byte| !is_space(byte)).count();
            let word = line.split_off(..length).unwrap_or_default();
            let start = column + length;
            column = self.skip_blanks(&mut line, start);
            let ends_sentence = has_period(word) && (line.is_empty() || column - start > 1);
            let gap =
                if line.is_empty() || self.flags.uniform { 1 + usize::from(ends_sentence) } else { column - start };
            self.words.push(Word { text: self.text.len()..self.text.len() + length, gap, ends_sentence });
            hold(&mut self.text, word)?;
        }
        Ok(())
    }

    /// For each word, the cheapest layout of the paragraph from there on.
    fn layouts(&self) -> Vec<Layout> {
        let (words, count) = (&self.words, self.words.len());
        let mut layouts = vec![Layout { cost: 0, end: count, length: 0 }; count + 1];
        let deviation = |a: usize, b: usize| 100 * (a.abs_diff(b).min(1 << 20) as i64).pow(2);
        for start in (0..count).rev() {
            let mut best = Layout { cost: i64::MAX, end: count, length: 0 };
            let mut length = if start == 0 { self.first_indent } else { self.other_indent };
            for end in start + 1..=count {
                length += words[end - 1].text.len();
                if length >= self.width && end > start + 1 {
                    break;
                }
                let shortness = if end < count { deviation(self.goal, length) } else { 0 };
                let rest = layouts[end];
                let cost =
                    rest.cost + shortness + if rest.end < count { deviation(length, rest.length) / 2 } else { 0 };
                if cost < best.cost {
                    best = Layout { cost, end, length };
                }
                length += words[end - 1].gap;
            }
            layouts[start] = Layout { cost: best.cost + self.cost_of_breaking_before(start), ..best };
        }
        layouts
    }

    fn cost_of_breaking_before(&self, at: usize) -> i64 {
        let text = |at: usize| &self.text[self.words[at].text.clone()];
        let ends_sentence = |at: usize| self.words[at].ends_sentence || at + 1 == self.words.len();
        let stranded = |at: usize, weight: i64| weight * weight / (text(at).len() as i64 + 2);
        let after = match at.checked_sub(1) {
            Some(last) if has_period(text(last)) && ends_sentence(last) => -2500,
            Some(last) if has_period(text(last)) => 360_000,
            Some(last) if text(last).last().is_some_and(u8::is_ascii_punctuation) => -1600,
            Some(last @ 1..) if ends_sentence(last - 1) => stranded(last, 200),
            _ => 0,
        };
        let before = match text(at) {
            [b'(' | b'[' | b'\'' | b'`' | b'"', ..] => -1600,
            _ if ends_sentence(at) => stranded(at, 150),
            _ => 0,
        };
        4900 + after + before
    }

    fn flush(&mut self, out: &mut impl Write) -> io::Result<()> {
        let (layouts, mut start) = (self.layouts(), 0);
        while start < self.words.len() {
            self.pad(out, 0, self.mark_indent)?;
            out.write_all(self.mark)?;
            let (mut column, mut next) =
                (self.mark_indent + self.mark.len(), if start == 0 { self.first_indent } else { self.other_indent });
            for word in &self.words[start..layouts[start].end] {
                self.pad(out, column, next)?;
                out.write_all(&self.text[word.text.clone()])?;
                column = next.max(column) + word.text.len();
                next = column + word.gap;
            }
            out.write_all(b"\n")?;
            start = layouts[start].end;
        }
        self.text.clear();
        self.words.clear();
        self.lines = 0;
        Ok(())
    }

    fn pad(&self, out: &mut impl Write, from: usize, to: usize) -> io::Result<()> {
        if self.uses_tabs && from + 1 < to / 8 * 8 {
            write_repeated(out, b'\t', to / 8 - from / 8)?;
            return write_repeated(out, b' ', to % 8);
        }
        write_repeated(out, b' ', to.saturating_sub(from))
    }
}

fn has_period(word: &[u8]) -> bool {
    matches!(word.iter().rfind(|byte| !matches!(byte, b')' | b']' | b'\'' | b'"')), Some(b'.' | b'?' | b'!'))
}
