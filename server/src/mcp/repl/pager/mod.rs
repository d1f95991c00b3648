//! `--oversized-output pager`: a reply shows one page, and commands move through the rest.

mod command;
mod search;
mod view;

use std::collections::VecDeque;
use std::mem;

use serde::{Deserialize, Serialize};

use self::command::Command;
use self::view::View;
use super::piece::{Piece, Reply};

const BUFFER_BYTES: usize = 2 << 20;
const BUFFER_IMAGES: usize = 50;
const IMAGE_CHARS: usize = 800;
const IMAGES_A_PAGE: usize = 2;
const DROPPED: &str = "[repl] output truncated (older output dropped)";

#[derive(Deserialize, Serialize)]
pub struct Paged {
    page: usize,
    /// The output since the last reply.
    fresh: VecDeque<Piece>,
    fresh_bytes: usize,
    has_dropped: bool,
    view: Option<View>,
}

impl Paged {
    pub fn new(page: usize) -> Self {
        Self { page, fresh: VecDeque::new(), fresh_bytes: 0, has_dropped: false, view: None }
    }

    pub fn push(&mut self, piece: Piece) {
        match (&piece, self.fresh.back_mut()) {
            (Piece::Image(picture), _) => {
                self.fresh.retain(|it| !matches!(it, Piece::Image(earlier) if earlier.figure == picture.figure));
                let images: Vec<_> =
                    (0..self.fresh.len()).filter(|&at| matches!(self.fresh[at], Piece::Image(_))).collect();
                self.has_dropped |= images.len() >= BUFFER_IMAGES && self.fresh.remove(images[0]).is_some();
            }
            // Joined, so that many small writes cost no more than their bytes.
            (Piece::Text(text), Some(Piece::Text(last))) if last.len() < BUFFER_BYTES / 32 => {
                last.push_str(text);
                return self.make_room(text.len());
            }
            _ => {}
        }
        let added = if let Piece::Text(text) | Piece::Echo(text) = &piece { text.len() } else { 0 };
        self.fresh.push_back(piece);
        self.make_room(added);
    }

    fn make_room(&mut self, added: usize) {
        self.fresh_bytes += added;
        while let excess @ 1.. = self.fresh_bytes.saturating_sub(BUFFER_BYTES) {
            self.has_dropped = true;
            if let Some(Piece::Text(text) | Piece::Echo(text)) = self.fresh.front_mut() {
                self.fresh_bytes -= text.drain(..text.ceil_char_boundary(excess)).as_str().len();
                if !text.is_empty() {
                    break;
                }
            }
            self.fresh.pop_front();
        }
    }

    pub fn take(&mut self, reply: &mut Reply) {
        let pieces = mem::take(&mut self.fresh);
        self.fresh_bytes = 0;
        if mem::take(&mut self.has_dropped) {
            reply.line(DROPPED);
        }
        let images = pieces.iter().filter(|piece| matches!(piece, Piece::Image(_))).count();
        let chars: usize =
            pieces.iter().map(|it| if let Piece::Text(text) = it { text.chars().count() } else { 0 }).sum();
        if images > IMAGES_A_PAGE
            || (chars > 0 && chars + images * IMAGE_CHARS > self.page.max(images * IMAGE_CHARS + 1))
        {
            return self.view.insert(View::new(pieces, self.page)).next_pages(1, reply);
        }
        for piece in pieces {
            match piece {
                Piece::Text(text) => reply.text(&text),
                Piece::Image(picture) => reply.image(picture),
                Piece::Echo(_) => {}
            }
        }
    }

    /// Whether `input` is a move in an open pager.
    pub fn claims(&self, input: &str) -> bool {
        self.view
            .as_ref()
            .is_some_and(|view| input.trim_start().starts_with(':') || (input.is_empty() && !view.is_at_end()))
    }

    pub fn close(&mut self) {
        self.view = None;
    }

    pub fn obey(&mut self, input: &str, reply: &mut Reply) {
        let Some(view) = &mut self.view else { return reply.line("[pager] no long output is open") };
        match Command::parse(input).map(|command| view.obey(command, reply)) {
            Ok(true) => {}
            Ok(false) => self.close(),
            Err(mistake) => {
                reply.line(format!("[pager] {mistake}\n{}", command::HELP));
                view.footer(None, reply);
            }
        }
    }
}
