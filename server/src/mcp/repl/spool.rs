//! `--oversized-output files`: a reply shows the head and the tail, and a bundle of files has it all.

use std::mem;

use serde::{Deserialize, Serialize};

use super::bundles::Bundles;
use super::piece::{Picture, Piece, Reply};
use crate::mcp::long_output::{whole_first_lines, whole_last_lines};

const MAX_CHARS: usize = 4375;
const MAX_IMAGES: usize = 4;
const HEAD_CHARS: usize = 2333;
const TAIL_CHARS: usize = 1167;
/// A cell whose replies have all been short gets a bundle all the same at this size.
const MAX_UNSAVED_BYTES: usize = 1 << 20;

#[derive(Deserialize, Serialize)]
pub struct Spool {
    bundles: Bundles,
    /// The cell's output, while it has no bundle.
    unsaved: Vec<Piece>,
    unsaved_bytes: usize,
    has_bundle: bool,
    fresh: Fresh,
}

/// The output since the last reply.
#[derive(Default, Deserialize, Serialize)]
struct Fresh {
    /// All of it while it is short, and then its start.
    pieces: Vec<Piece>,
    tail: String,
    chars: usize,
    line_ends: usize,
    figures: Vec<u64>,
    last_image: Option<Picture>,
}

impl Spool {
    pub fn new(bundles: Bundles) -> Self {
        Self { bundles, unsaved: Vec::new(), unsaved_bytes: 0, has_bundle: false, fresh: Fresh::default() }
    }

    pub fn push(&mut self, piece: Piece) {
        self.fresh.push(&piece);
        self.unsaved_bytes += match &piece {
            Piece::Text(text) | Piece::Echo(text) => text.len(),
            Piece::Image(picture) => picture.png.len(),
        };
        self.unsaved.push(piece);
        if !self.has_bundle && (self.fresh.is_oversized() || self.unsaved_bytes > MAX_UNSAVED_BYTES) {
            self.bundles.open();
            self.has_bundle = true;
        }
        if self.has_bundle {
            self.unsaved.drain(..).for_each(|piece| self.bundles.append(&piece));
        }
    }

    pub fn note(&mut self, line: &str) {
        if self.has_bundle {
            self.bundles.note(line);
        }
    }

    pub fn begin_cell(&mut self) {
        // Output that no reply has shown yet must stay in the bundle that the next reply names.
        if self.fresh.pieces.is_empty() {
            (self.unsaved, self.unsaved_bytes, self.has_bundle) = (Vec::new(), 0, false);
        }
    }

    pub fn take(&mut self, reply: &mut Reply) {
        let fresh = mem::take(&mut self.fresh);
        if fresh.is_oversized() {
            return fresh.preview(&self.bundles.location(), reply);
        }
        for piece in fresh.pieces {
            match piece {
                Piece::Image(picture) => reply.image(picture),
                Piece::Text(text) | Piece::Echo(text) => reply.text(&text),
            }
        }
    }
}

impl Fresh {
    fn is_oversized(&self) -> bool {
        self.chars > MAX_CHARS || self.figures.len() > MAX_IMAGES
    }

    fn push(&mut self, piece: &Piece) {
        match piece {
            Piece::Text(text) => {
                if self.chars <= MAX_CHARS {
                    self.pieces.push(Piece::Text(first_chars(text, MAX_CHARS + 1).into()));
                }
                self.tail =
                    last_chars(&(mem::take(&mut self.tail) + last_chars(text, TAIL_CHARS + 1)), TAIL_CHARS + 1).into();
                self.chars += text.chars().count();
                self.line_ends += text.bytes().filter(|&byte| byte == b'\n').count();
            }
            Piece::Image(picture) => {
                if !self.figures.contains(&picture.figure) && self.figures.len() <= MAX_IMAGES {
                    self.figures.push(picture.figure);
                }
                if self.figures.contains(&picture.figure) {
                    self.pieces.retain(|it| !matches!(it, Piece::Image(earlier) if earlier.figure == picture.figure));
                    self.pieces.push(piece.clone());
                }
                self.last_image = Some(picture.clone());
            }
            Piece::Echo(_) => {}
        }
    }

    fn preview(self, location: &str, reply: &mut Reply) {
        let (mut start, mut images) = (String::new(), Vec::new());
        for piece in self.pieces {
            match piece {
                Piece::Image(picture) => images.push(picture),
                Piece::Text(text) | Piece::Echo(text) => start += &text,
            }
        }
        let (head, tail, shown) = match self.chars {
            ..=MAX_CHARS => (start.as_str(), "", "the first and last image".into()),
            _ => cut(&start, &self.tail, self.chars, self.line_ends),
        };
        reply.text(head);
        images.into_iter().take(1).for_each(|first| reply.image(first));
        reply.line(format!("...[middle truncated; shown {shown}; {location}]..."));
        self.last_image.into_iter().for_each(|last| reply.image(last));
        reply.text(tail);
    }
}

/// The head, the tail and their places: in whole lines, unless the lines are too long for that.
fn cut<'a>(start: &'a str, end: &'a str, chars: usize, line_ends: usize) -> (&'a str, &'a str, String) {
    let head = first_chars(start, HEAD_CHARS);
    let Some((head, tail)) = whole_first_lines(head).zip(whole_last_lines(end)) else {
        let shown = format!("chars 1-{HEAD_CHARS} and {}-{chars} of {chars} total", chars - TAIL_CHARS + 1);
        return (head, last_chars(end, TAIL_CHARS), shown);
    };
    let lines = line_ends + usize::from(!tail.ends_with('\n'));
    (
        head,
        tail,
        format!("lines 1-{} and {}-{lines} of {lines} total", head.lines().count(), lines - tail.lines().count() + 1),
    )
}

fn first_chars(text: &str, count: usize) -> &str {
    &text[..text.char_indices().nth(count).map_or(text.len(), |(at, _)| at)]
}

fn last_chars(text: &str, count: usize) -> &str {
    &text[text.char_indices().nth_back(count - 1).map_or(0, |(at, _)| at)..]
}
