//! One long output, and the reader's place in it. Places are counted in characters.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::command::{Command, HELP, Pattern, Seek, Tail};
use super::{IMAGE_CHARS, IMAGES_A_PAGE};
use crate::mcp::repl::piece::{Picture, Piece, Reply};

/// Stands in the text for an image, so that each has a place of its own.
const IMAGE: char = '\u{fffc}';

#[derive(Deserialize, Serialize)]
pub struct View {
    pub(super) text: Vec<char>,
    /// Where each line starts.
    lines: Vec<usize>,
    images: Vec<(usize, Picture)>,
    shown: Vec<bool>,
    pub(super) page: usize,
    pub(super) cursor: usize,
    /// The last search, and the index of the hit that was shown last.
    pub(super) search: Option<(Pattern, usize)>,
}

impl View {
    pub fn new(pieces: impl IntoIterator<Item = Piece>, page: usize) -> Self {
        let (mut text, mut images) = (Vec::new(), Vec::new());
        for piece in pieces {
            match piece {
                Piece::Text(more) | Piece::Echo(more) => text.extend(more.chars()),
                Piece::Image(picture) => {
                    images.push((text.len(), picture));
                    text.push(IMAGE);
                }
            }
        }
        let lines = (0..text.len()).filter(|&at| at == 0 || text[at - 1] == '\n').collect();
        Self { shown: vec![false; text.len()], text, lines, images, page, cursor: 0, search: None }
    }

    pub fn is_at_end(&self) -> bool {
        self.cursor >= self.text.len()
    }

    /// Says whether the pager stays open.
    pub fn obey(&mut self, command: Command, reply: &mut Reply) -> bool {
        let total = self.text.len();
        match command {
            Command::Next(pages) => self.next_pages(pages, reply),
            Command::All => self.next_pages(usize::MAX, reply),
            Command::Skip(pages) => self.jump(self.pages_from(self.cursor).take(pages).last().unwrap_or(total), reply),
            Command::Seek(Seek::Offset(offset)) => self.jump(offset, reply),
            Command::Seek(Seek::Percent(share)) => self.jump((total as f64 * share / 100.0) as usize, reply),
            Command::Seek(Seek::Line(line)) => self.jump(self.line_start(line - 1), reply),
            Command::Range(from, _) if from > self.lines.len() => {
                self.notice(&format!("there are {} lines", self.lines.len()), reply)
            }
            Command::Range(from, to) => {
                // Lines that are asked for by number are sent even if they were before.
                let range = self.line_start(from - 1)..self.line_start(to);
                self.shown[range.clone()].fill(false);
                self.show(range, reply);
            }
            Command::Tail(tail) => {
                let start = match tail {
                    Tail::Pages(pages) => self.whole_lines_from(total.saturating_sub(pages.saturating_mul(self.page))),
                    Tail::Chars(chars) => total.saturating_sub(chars),
                    Tail::Lines(lines) => self.line_start(self.lines.len().saturating_sub(lines)),
                };
                self.show(start..total, reply);
                return false;
            }
            Command::Search(pattern) => self.search(pattern, reply),
            Command::Step(by) => self.step(by, reply),
            Command::Goto(number) => self.goto(number, reply),
            Command::Where(pattern) => self.distance(&pattern, reply),
            Command::Matches(listing) => self.list_matches(listing, reply),
            Command::Hits(listing) => self.show_hits(listing, reply),
            Command::Help => self.notice(HELP.trim_start_matches("[pager] "), reply),
            Command::Quit => {
                reply.line(format!("[pager] closed\n(END, {:.1}%, @{}/{total})", self.percent(), self.cursor));
                return false;
            }
        }
        true
    }

    pub fn next_pages(&mut self, pages: usize, reply: &mut Reply) {
        let start = (self.cursor..self.text.len()).find(|&at| !self.shown[at]).unwrap_or(self.text.len());
        self.send(self.cursor..start, reply);
        self.show(start..self.pages_from(start).take(pages).last().unwrap_or(start), reply);
    }

    fn jump(&mut self, to: usize, reply: &mut Reply) {
        self.cursor = to.min(self.text.len());
        self.next_pages(1, reply);
    }

    /// The end of each page. A page ends with a line, unless that would leave it half empty.
    fn pages_from(&self, start: usize) -> impl Iterator<Item = usize> + '_ {
        let end_of = |&start: &usize| {
            let (mut end, mut room) = (start, self.page);
            for (count, (at, _)) in self.images.iter().filter(|(at, _)| *at >= start).enumerate() {
                if at - end >= room {
                    break;
                }
                if count == IMAGES_A_PAGE || (*at > start && at - end + IMAGE_CHARS > room) {
                    return Some(*at);
                }
                (end, room) = (at + 1, room.saturating_sub(at - end + IMAGE_CHARS));
            }
            let end = end.saturating_add(room).min(self.text.len());
            let line = self.line_start(self.line_of(end));
            (start < end).then_some(if end < self.text.len() && line > start.midpoint(end) { line } else { end })
        };
        std::iter::successors(Some(start), end_of).skip(1)
    }

    pub(super) fn show(&mut self, range: Range<usize>, reply: &mut Reply) {
        self.send(range.clone(), reply);
        self.cursor = range.end;
        self.footer(Some(range), reply);
    }

    /// Adds the parts of `range` that no reply has had.
    pub(super) fn send(&mut self, range: Range<usize>, reply: &mut Reply) {
        let mut start = range.start;
        for run in self.shown[range.clone()].chunk_by(|a, b| a == b) {
            let end = start + run.len();
            if run[0] {
                reply.line(format!("[pager] already shown: @{start}..{end}"));
            } else {
                for (at, picture) in self.images.iter().filter(|(at, _)| (start..end).contains(at)).collect::<Vec<_>>()
                {
                    reply.text(&String::from_iter(&self.text[start..*at]));
                    reply.image(picture.clone());
                    start = at + 1;
                }
                reply.text(&String::from_iter(&self.text[start..end]));
            }
            start = end;
        }
        self.shown[range].fill(true);
    }

    pub(super) fn notice(&self, notice: &str, reply: &mut Reply) {
        reply.line(format!("[pager] {notice}"));
        self.footer(None, reply);
    }

    pub fn footer(&self, sent: Option<Range<usize>>, reply: &mut Reply) {
        let Range { start, end } = sent.unwrap_or(self.cursor..self.cursor);
        let place = format!("{:.1}%, @{start}..{end}/{}", self.percent(), self.text.len());
        reply.line(match self.pages_from(self.cursor).count() {
            0 => format!("(END, {place})"),
            pages => format!("--More-- ({pages}p, {place})"),
        });
    }

    fn percent(&self) -> f64 {
        self.cursor as f64 * 100.0 / self.text.len().max(1) as f64
    }

    /// Counted from 0.
    pub(super) fn line_of(&self, at: usize) -> usize {
        self.lines.partition_point(|&start| start <= at).saturating_sub(1)
    }

    pub(super) fn line_start(&self, line: usize) -> usize {
        self.lines.get(line).copied().unwrap_or(self.text.len())
    }

    fn whole_lines_from(&self, at: usize) -> usize {
        let next = self.line_start(self.lines.partition_point(|&start| start < at));
        if next - at < self.page / 2 && next < self.text.len() { next } else { at }
    }
}
