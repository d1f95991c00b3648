//! The formats that list changes: normal, unified, context, ed and RCS.

use std::io::{self, Write};
use std::ops::Range;

use heimdall_command::Outcome;

use super::compare::Change;
use super::lines::{Comparison, expand_tabs};
use super::{Format, Settings};
use crate::shared::lines::{chomp, write_line};

const HEADER: &str = "1";
const PLACE: &str = "36";
const REMOVED: &str = "31";
const ADDED: &str = "32";
const PLAIN: &str = "";
/// How much of a function's first line `-p` shows.
const FUNCTION_WIDTH: usize = 40;

pub(super) struct Printer<'a, W> {
    pub settings: &'a Settings<'a>,
    pub texts: &'a Comparison<'a>,
    pub out: W,
}

/// Changes that are printed together, and the lines that they cover with their context.
struct Hunk<'a> {
    changes: &'a [(Change, bool)],
    old: Range<usize>,
    new: Range<usize>,
    function: Vec<u8>,
}

/// `first,last` from 1. An empty range is the line before it.
fn span(range: &Range<usize>) -> String {
    if range.len() > 1 { format!("{},{}", range.start + 1, range.end) } else { range.end.to_string() }
}

fn letter(change: &Change) -> char {
    match (change.old.is_empty(), change.new.is_empty()) {
        (true, _) => 'a',
        (_, true) => 'd',
        _ => 'c',
    }
}

impl<'a, W: Write> Printer<'a, W> {
    fn paint(&mut self, colour: &str, text: &[u8]) -> io::Result<()> {
        if !self.settings.coloured || colour.is_empty() {
            return self.out.write_all(text);
        }
        self.out.write_all(&[b"\x1b[", colour.as_bytes(), b"m", text, b"\x1b[0m"].concat())
    }

    fn heading(&mut self, colour: &str, text: impl AsRef<[u8]>, plain_rest: &[u8]) -> io::Result<()> {
        self.paint(colour, text.as_ref())?;
        write_line(&mut self.out, plain_rest, b'\n')
    }

    fn lines(&mut self, colour: &str, mark: &str, lines: &[&[u8]]) -> io::Result<()> {
        let flags = self.settings.flags;
        let lead = match (flags.initial_tab, self.settings.format) {
            (true, Format::Unified) => format!("{}\t", mark.trim()),
            (true, _) => format!("{mark}\t"),
            (false, Format::Unified) => mark.to_owned(),
            (false, _) => format!("{mark} "),
        };
        let mut shown = Vec::new();
        for line in lines {
            let text = chomp(line, b'\n');
            shown.clear();
            shown.extend(if flags.suppress_blank && text.is_empty() { lead.trim_end() } else { &lead }.bytes());
            match flags.expand_tabs {
                true => shown.extend(expand_tabs(text, self.settings.tab_size)),
                false => shown.extend_from_slice(text),
            }
            self.paint(colour, &shown)?;
            self.out.write_all(if text.len() < line.len() { b"\n" } else { b"\n\\ No newline at end of file\n" })?;
        }
        Ok(())
    }

    pub fn normal(&mut self) -> io::Result<()> {
        for change in self.texts.significant() {
            self.heading(PLACE, format!("{}{}{}", span(&change.old), letter(change), span(&change.new)), b"")?;
            self.lines(REMOVED, "<", &self.texts.old[change.old.clone()])?;
            if letter(change) == 'c' {
                self.out.write_all(b"---\n")?;
            }
            self.lines(ADDED, ">", &self.texts.new[change.new.clone()])?;
        }
        Ok(())
    }

    pub fn ed(&mut self) -> io::Result<()> {
        for change in self.texts.significant().rev() {
            writeln!(self.out, "{}{}", span(&change.old), letter(change))?;
            for line in change.new.clone() {
                let (text, is_last) = (chomp(self.texts.new[line], b'\n'), line + 1 == change.new.end);
                // A lone dot would end the text, so it goes in doubled and is then mended.
                let parts: [&[u8]; 2] = match text {
                    b"." => [b"..\n.\ns/.//\n", if is_last { b"" } else { b"a\n" }],
                    _ => [text, if is_last { b"\n.\n" } else { b"\n" }],
                };
                self.out.write_all(&parts.concat())?;
            }
        }
        Ok(())
    }

    pub fn rcs(&mut self) -> io::Result<()> {
        for Change { old, new } in self.texts.significant() {
            if !old.is_empty() {
                writeln!(self.out, "d{} {}", old.start + 1, old.len())?;
            }
            if !new.is_empty() {
                writeln!(self.out, "a{} {}", old.end, new.len())?;
                self.out.write_all(&self.texts.new[new.clone()].concat())?;
            }
        }
        Ok(())
    }

    fn hunks(&self) -> Outcome<Vec<Hunk<'a>>> {
        let (texts, around) = (self.texts, self.settings.context_lines);
        let are_close = |(first, _): &(Change, bool), (second, matters): &(Change, bool)| {
            second.old.start - first.old.end < if *matters { 2 * around + 1 } else { around }
        };
        let (mut hunks, mut searched, mut function) = (Vec::new(), 0, Vec::new());
        for changes in texts.changes.chunk_by(are_close).filter(|changes| changes.iter().any(|(_, matters)| *matters)) {
            let (first, last) = (&changes[0].0, &changes[changes.len() - 1].0);
            let old = first.old.start.saturating_sub(around)..texts.old.len().min(last.old.end + around);
            let new = first.new.start.saturating_sub(around)..texts.new.len().min(last.new.end + around);
            if let Some(regex) = &self.settings.function_lines {
                for line in texts.old[std::mem::replace(&mut searched, old.start)..old.start].iter().rev() {
                    if regex.is_match(chomp(line, b'\n'))? {
                        let line = line.trim_ascii();
                        function = [b" ", line[..line.len().min(FUNCTION_WIDTH)].trim_ascii_end()].concat();
                        break;
                    }
                }
            }
            hunks.push(Hunk { changes, old, new, function: function.clone() });
        }
        Ok(hunks)
    }

    pub fn unified(&mut self, [old_title, new_title]: &[Vec<u8>; 2]) -> Outcome<()> {
        let counted = |range: &Range<usize>| match range.len() {
            0 => format!("{},0", range.start),
            1 => range.end.to_string(),
            count => format!("{},{count}", range.start + 1),
        };
        self.heading(HEADER, [b"--- ", &old_title[..]].concat(), b"")?;
        self.heading(HEADER, [b"+++ ", &new_title[..]].concat(), b"")?;
        for hunk in self.hunks()? {
            self.heading(PLACE, format!("@@ -{} +{} @@", counted(&hunk.old), counted(&hunk.new)), &hunk.function)?;
            let mut printed = hunk.old.start;
            for (Change { old, new }, _) in hunk.changes {
                self.lines(PLAIN, " ", &self.texts.old[printed..old.start])?;
                self.lines(REMOVED, "-", &self.texts.old[old.clone()])?;
                self.lines(ADDED, "+", &self.texts.new[new.clone()])?;
                printed = old.end;
            }
            self.lines(PLAIN, " ", &self.texts.old[printed..hunk.old.end])?;
        }
        Ok(())
    }

    pub fn context(&mut self, [old_title, new_title]: &[Vec<u8>; 2]) -> Outcome<()> {
        self.heading(HEADER, [b"*** ", &old_title[..]].concat(), b"")?;
        self.heading(HEADER, [b"--- ", &new_title[..]].concat(), b"")?;
        for hunk in self.hunks()? {
            self.heading(PLAIN, "***************", &hunk.function)?;
            self.heading(PLACE, format!("*** {} ****", span(&hunk.old)), b"")?;
            self.context_side(&hunk, false)?;
            self.heading(PLACE, format!("--- {} ----", span(&hunk.new)), b"")?;
            self.context_side(&hunk, true)?;
        }
        Ok(())
    }

    fn context_side(&mut self, hunk: &Hunk, is_new: bool) -> io::Result<()> {
        let (lines, covered, colour, mark) = match is_new {
            true => (&self.texts.new, &hunk.new, ADDED, "+"),
            false => (&self.texts.old, &hunk.old, REMOVED, "-"),
        };
        let own = |change: &Change| if is_new { change.new.clone() } else { change.old.clone() };
        if hunk.changes.iter().all(|(change, _)| own(change).is_empty()) {
            return Ok(());
        }
        let mut printed = covered.start;
        for (change, _) in hunk.changes {
            self.lines(colour, " ", &lines[printed..own(change).start])?;
            self.lines(colour, if letter(change) == 'c' { "!" } else { mark }, &lines[own(change)])?;
            printed = own(change).end;
        }
        self.lines(colour, " ", &lines[printed..covered.end])
    }
}
