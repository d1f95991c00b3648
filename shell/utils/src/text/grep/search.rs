//! Finds the lines that `grep` and `rg` select, and their context, by searching whole buffers.

use std::collections::VecDeque;
use std::io::SeekFrom;
use std::ops::Range;

use heimdall_base::CancelToken;
use heimdall_command::{Input, Outcome};
use heimdall_patterns::regex::{Regex, Searcher};
use memchr::{memchr, memchr_iter, memrchr};

/// What to do about an input with a NUL in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binary {
    AsText,
    /// As text, but find the first NUL.
    Note,
    /// Stop at the first match, and show no line.
    Summarize,
    /// Count its matches, but show no line.
    Count,
    Skip,
}

pub(crate) struct Search {
    pub regex: Regex,
    pub invert: bool,
    /// A match may span lines, which are then selected as one.
    pub multi_line: bool,
    pub terminator: u8,
    pub before: usize,
    pub after: usize,
    /// Every line that is not selected is context.
    pub show_all: bool,
    pub max_count: u64,
    pub binary: Binary,
    /// Whether anyone looks at [`Line::number`].
    pub numbered: bool,
}

pub(crate) struct Line<'a> {
    /// Without its terminator.
    pub text: &'a [u8],
    pub is_terminated: bool,
    pub number: u64,
    pub offset: u64,
    /// Otherwise it is context.
    pub selected: bool,
    /// It does not directly follow the last line that was shown.
    pub after_gap: bool,
}

/// What a search found in one input.
#[derive(Default)]
pub(crate) struct Found {
    pub count: u64,
    pub bytes_searched: u64,
    pub first_nul: Option<u64>,
    /// A line was selected but not shown, because the input is binary.
    pub withheld: bool,
}

impl Search {
    pub fn run(
        &self,
        input: &mut Input,
        cancel: &CancelToken,
        show: &mut dyn FnMut(Line) -> Outcome<()>,
    ) -> Outcome<Found> {
        let mut scan = Scan {
            search: self,
            cancel,
            show,
            found: Found::default(),
            number: 1,
            offset: 0,
            shown_up_to: None,
            after_left: 0,
            held: VecDeque::new(),
        };
        if self.multi_line {
            scan.chunk(&input.rest()?)?;
        }
        let mut taken = 0;
        while !scan.is_done()
            && let Some(chunk) = input.lines_at_hand(self.terminator)?
        {
            taken += chunk.len() as i64;
            scan.chunk(chunk)?;
        }
        // `{ grep -m1 x; cat; } <file` goes on behind the last line that was shown.
        if let Some(used) = scan.shown_up_to.filter(|_| scan.has_enough() && !self.multi_line)
            && input.stream().metadata().is_ok_and(|found| found.is_file())
        {
            input.stream().seek(SeekFrom::Current(used as i64 - taken))?;
        }
        Ok(Found { bytes_searched: scan.offset, ..scan.found })
    }

    /// The first line from `start` on that matches, with its terminator.
    fn next_match(
        &self,
        searcher: &Searcher,
        chunk: &[u8],
        start: usize,
        cancel: &CancelToken,
    ) -> Outcome<Option<Range<usize>>> {
        let line_start =
            |at: usize| memrchr(self.terminator, &chunk[start..at]).map_or(start, |before| start + before + 1);
        let line_end = |at: usize| memchr(self.terminator, &chunk[at..]).map_or(chunk.len(), |length| at + length + 1);
        let lines = if self.multi_line {
            let Some(mut found) = searcher.find_at(start)? else { return Ok(None) };
            let first = line_start(found.start);
            loop {
                let end = line_end(found.end.saturating_sub(1).max(found.start));
                match searcher.find_at(found.end.max(found.start + 1))? {
                    Some(next) if next.start < end => found = next,
                    _ => break Some(first..end),
                }
            }
        } else if self.terminator == b'\n' && !self.regex.needs_single_lines() {
            searcher.earliest_at(start)?.map(|at| line_start(at)..line_end(at))
        } else {
            let mut line = start..line_end(start);
            while !line.is_empty() && !self.regex.is_match(self.text_of(&chunk[line.clone()]))? {
                cancel.check()?;
                line = line.end..line_end(line.end);
            }
            Some(line)
        };
        // An empty match behind the last terminator is on no line.
        Ok(lines.filter(|lines| !lines.is_empty()))
    }

    fn text_of<'a>(&self, line: &'a [u8]) -> &'a [u8] {
        line.strip_suffix(&[self.terminator]).unwrap_or(line)
    }

    /// Removes the first line from `text`, and gives it with its terminator.
    fn take_line<'a>(&self, text: &mut &'a [u8]) -> Option<&'a [u8]> {
        text.split_off(..memchr(self.terminator, text).map_or(text.len().max(1), |length| length + 1))
    }
}

struct Scan<'a> {
    search: &'a Search,
    cancel: &'a CancelToken,
    show: &'a mut dyn FnMut(Line) -> Outcome<()>,
    found: Found,
    /// Of the next line.
    number: u64,
    offset: u64,
    shown_up_to: Option<u64>,
    after_left: usize,
    /// The lines just before this point, in case they turn out to be context.
    held: VecDeque<Vec<u8>>,
}

impl Scan<'_> {
    fn has_enough(&self) -> bool {
        self.found.count >= self.search.max_count
    }

    fn is_done(&self) -> bool {
        match self.search.binary {
            Binary::Skip if self.found.first_nul.is_some() => true,
            Binary::Summarize if self.found.withheld => true,
            _ => self.has_enough() && self.after_left == 0,
        }
    }

    fn chunk(&mut self, chunk: &[u8]) -> Outcome<()> {
        let search = self.search;
        if search.binary != Binary::AsText && self.found.first_nul.is_none() {
            self.found.first_nul = memchr(0, chunk).map(|at| self.offset + at as u64);
        }
        let searcher = search.regex.on(chunk)?;
        let mut start = 0;
        while start < chunk.len() && !self.is_done() {
            let end = chunk.len();
            let matching = search.next_match(&searcher, chunk, start, self.cancel)?.unwrap_or(end..end);
            let (mut others, matched) = (&chunk[start..matching.start], &chunk[matching.clone()]);
            if search.invert {
                while let Some(line) = search.take_line(&mut others) {
                    self.select(line)?;
                }
                self.pass(matched)?;
            } else {
                self.pass(others)?;
                self.select(matched)?;
            }
            start = matching.end;
        }
        Ok(())
    }

    fn select(&mut self, line: &[u8]) -> Outcome<()> {
        if line.is_empty() || self.has_enough() {
            return self.pass(line);
        }
        self.found.count += 1;
        if self.found.first_nul.is_some() && self.search.binary != Binary::Note {
            self.found.withheld = true;
            self.after_left = 0;
            return Ok(());
        }
        self.number -= self.held.len() as u64;
        self.offset -= self.held.iter().map(|line| line.len() as u64).sum::<u64>();
        while let Some(context) = self.held.pop_front() {
            self.emit(&context, false)?;
        }
        self.after_left = self.search.after;
        self.emit(line, true)
    }

    /// Moves over lines that are not selected.
    fn pass(&mut self, mut lines: &[u8]) -> Outcome<()> {
        let search = self.search;
        while (self.after_left > 0 || search.show_all)
            && let Some(line) = search.take_line(&mut lines)
        {
            self.after_left = self.after_left.saturating_sub(1);
            self.emit(line, false)?;
        }
        self.offset += lines.len() as u64;
        if search.numbered || search.before > 0 {
            self.number += memchr_iter(search.terminator, lines).count() as u64;
        }
        if search.before > 0 {
            let is_terminator = |byte: &u8| *byte == search.terminator;
            let whole = &lines[..memrchr(search.terminator, lines).map_or(0, |last| last + 1)];
            let last: Vec<&[u8]> = whole.split_inclusive(is_terminator).rev().take(search.before).collect();
            self.held.extend(last.into_iter().rev().map(<[u8]>::to_vec));
            self.held.drain(..self.held.len().saturating_sub(search.before));
        }
        Ok(())
    }

    fn emit(&mut self, line: &[u8], selected: bool) -> Outcome<()> {
        let (text, number, offset) = (self.search.text_of(line), self.number, self.offset);
        let (is_terminated, after_gap) = (text.len() < line.len(), self.shown_up_to != Some(offset));
        (self.show)(Line { text, is_terminated, number, offset, selected, after_gap })?;
        self.number += 1 + if self.search.multi_line { memchr_iter(b'\n', text).count() as u64 } else { 0 };
        self.offset += line.len() as u64;
        self.shown_up_to = Some(self.offset);
        Ok(())
    }
}
