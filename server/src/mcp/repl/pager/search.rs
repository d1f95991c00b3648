//! The pager's searches. A hit is the first match on a line.

use std::ops::Range;

use super::command::{Listing, Pattern};
use super::view::View;
use crate::mcp::repl::piece::Reply;

/// How much of a long line is shown on each side of a hit.
const SIDE: usize = 120;
const NO_SEARCH: &str = "there is no search yet: start one with :/TEXT";

impl View {
    fn hits(&self, pattern: &Pattern) -> Vec<usize> {
        let fold = |text: String| if pattern.ignores_case { text.to_ascii_lowercase() } else { text };
        let (text, wanted) = (fold(String::from_iter(&self.text)), fold(pattern.text.clone()));
        let hit =
            |(number, line): (usize, &str)| Some(self.line_start(number) + line[..line.find(&wanted)?].chars().count());
        text.split('\n').enumerate().filter_map(hit).collect()
    }

    fn not_found(&self, pattern: &Pattern, reply: &mut Reply) {
        self.notice(&format!("pattern not found: {}", pattern.text.chars().take(SIDE).collect::<String>()), reply);
    }

    /// Shows the first hit from the cursor on, or else the very first.
    pub(super) fn search(&mut self, pattern: Pattern, reply: &mut Reply) {
        let hits = self.hits(&pattern);
        if hits.is_empty() {
            return self.not_found(&pattern, reply);
        }
        let index = hits.iter().position(|&at| at >= self.cursor).unwrap_or(0);
        self.search = Some((pattern, index));
        self.goto(index + 1, reply);
    }

    pub(super) fn step(&mut self, by: isize, reply: &mut Reply) {
        let index = self.search.as_ref().map_or(0, |(_, index)| *index);
        self.goto((index + 1).saturating_add_signed(by), reply);
    }

    pub(super) fn goto(&mut self, number: usize, reply: &mut Reply) {
        let Some((pattern, _)) = self.search.clone() else { return self.notice(NO_SEARCH, reply) };
        let hits = self.hits(&pattern);
        let Some(&at) = number.checked_sub(1).and_then(|index| hits.get(index)) else {
            return self.notice(&format!("no such hit: there are {}", hits.len()), reply);
        };
        self.search = Some((pattern, number - 1));
        reply.line(format!("[pager] hit {number} of {}, line {}, @{at}", hits.len(), self.line_of(at) + 1));
        self.show(self.around(at, 0), reply);
    }

    pub(super) fn distance(&self, pattern: &Pattern, reply: &mut Reply) {
        let Some(at) = self.hits(pattern).into_iter().find(|&at| at >= self.cursor) else {
            return self.not_found(pattern, reply);
        };
        let (chars, line) = (at - self.cursor, self.line_of(at) + 1);
        self.notice(
            &format!("the next hit is {chars} chars ({} pages) ahead, on line {line}, @{at}", chars / self.page),
            reply,
        );
    }

    pub(super) fn list_matches(&mut self, listing: Listing, reply: &mut Reply) {
        let Some((pattern, hits)) = self.hits_for(&listing, reply) else { return };
        reply.line(format!("[pager] matches: {} of {}", hits.len().min(listing.count), hits.len()));
        for (index, &at) in hits.iter().take(listing.count).enumerate() {
            let line = self.line_of(at);
            for other in line.saturating_sub(listing.context)..=line + listing.context {
                let place = if other == line { at } else { self.line_start(other) };
                let label = if other == line { format!("#{} @{at} ", index + 1) } else { "   ".into() };
                if place < self.text.len() {
                    reply.line(format!(
                        "{label}{}: {}",
                        other + 1,
                        String::from_iter(&self.text[self.around(place, 0)]).trim_end()
                    ));
                }
            }
        }
        if !listing.pattern.text.is_empty() {
            self.search = Some((pattern, 0));
        }
        self.footer(None, reply);
    }

    pub(super) fn show_hits(&mut self, listing: Listing, reply: &mut Reply) {
        let Some((pattern, hits)) = self.hits_for(&listing, reply) else { return };
        let (first, mut sent) = (hits.partition_point(|&at| at < self.cursor), self.cursor..self.cursor);
        if first == hits.len() {
            return self.notice(&format!("no further hit: all {} are before this place", hits.len()), reply);
        }
        for (index, &at) in hits.iter().enumerate().skip(first).take(listing.count) {
            reply.line(format!("[pager] hit {} of {}, line {}, @{at}", index + 1, hits.len(), self.line_of(at) + 1));
            sent = self.around(at, listing.context);
            self.send(sent.clone(), reply);
            (self.cursor, self.search) = (self.around(at, 0).end, Some((pattern.clone(), index)));
        }
        self.footer(Some(sent), reply);
    }

    /// The listing's hits, or `None` with the reason in the reply.
    fn hits_for(&self, listing: &Listing, reply: &mut Reply) -> Option<(Pattern, Vec<usize>)> {
        let last = self.search.as_ref().map(|(pattern, _)| pattern);
        let Some(pattern) = Some(&listing.pattern).filter(|it| !it.text.is_empty()).or(last) else {
            self.notice(NO_SEARCH, reply);
            return None;
        };
        let hits = self.hits(pattern);
        if hits.is_empty() {
            self.not_found(pattern, reply);
            return None;
        }
        Some((pattern.clone(), hits))
    }

    /// The line of `at` and `context` more on each side, as far as that is short.
    fn around(&self, at: usize, context: usize) -> Range<usize> {
        let (line, reach) = (self.line_of(at), SIDE * (context + 1) * 2);
        self.line_start(line.saturating_sub(context)).max(at.saturating_sub(reach / 2))
            ..self.line_start(line + context + 1).min(at + reach)
    }
}
