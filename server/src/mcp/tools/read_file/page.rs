//! The part of a text file that one reply holds.

use std::io::{BufRead, BufReader, Read};

use encoding_rs::{DecoderResult, Encoding, UTF_8};
use serde::Serialize;

use crate::Failure;
use crate::mcp::long_output;

const CHUNK: usize = 32 << 10;

/// A place in a file, counted from 1 in lines and characters.
#[derive(Clone, Copy, Serialize)]
pub struct Position {
    pub start_line: u64,
    pub start_column: u64,
}

pub struct Page {
    pub text: String,
    /// Where the rest starts, if there was no room for it.
    pub next: Option<Position>,
    /// The first line of `text` that has bytes which could not be decoded.
    pub malformed_line: Option<u64>,
}

/// Collects the text of a range of lines as it is decoded, up to a little more than a page.
struct Collector {
    start: Position,
    end_line: u64,
    /// The line that the next character belongs to.
    line: u64,
    /// Whether that line has had a character.
    is_line_begun: bool,
    /// The characters of the first line that are still to be passed over.
    to_skip: u64,
    text: String,
    /// Where in `text` the first replacement character is.
    malformed_at: Option<usize>,
}

impl Page {
    pub fn read(file: impl Read, encoding: &'static Encoding, start: Position, end_line: u64) -> Result<Self, Failure> {
        let Position { start_line, start_column } = start;
        if end_line < start_line {
            return Err(format!("end_line {end_line} is before start_line {start_line}").into());
        }
        let (to_skip, text) = (start_column - 1, String::new());
        let mut collector =
            Collector { start, end_line, line: 1, is_line_begun: false, to_skip, text, malformed_at: None };
        collector.decode(file, encoding)?;
        let lines = collector.line - u64::from(!collector.is_line_begun);
        if start_line > lines.max(1) {
            return Err(format!("start_line {start_line} is past the end: the file has {lines} lines").into());
        }
        if collector.to_skip > 0 {
            return Err(format!("start_column {start_column} is past the end of line {start_line}").into());
        }
        Ok(collector.into_page())
    }
}

impl Collector {
    fn decode(&mut self, file: impl Read, encoding: &'static Encoding) -> std::io::Result<()> {
        // UTF-8 is given exactly as it is, so that writing it back changes nothing.
        let mut decoder = if encoding == UTF_8 {
            encoding.new_decoder_without_bom_handling()
        } else {
            encoding.new_decoder_with_bom_removal()
        };
        let (mut file, mut decoded) = (BufReader::with_capacity(CHUNK, file), String::with_capacity(CHUNK));
        while !self.is_done() {
            let bytes = file.fill_buf()?;
            let is_last = bytes.is_empty();
            decoded.clear();
            let (result, count) = decoder.decode_to_string_without_replacement(bytes, &mut decoded, is_last);
            file.consume(count);
            self.add(&decoded);
            match result {
                DecoderResult::Malformed(..) => {
                    let at = self.text.len();
                    self.add("\u{fffd}");
                    if self.text.len() > at {
                        self.malformed_at.get_or_insert(at);
                    }
                }
                DecoderResult::InputEmpty if is_last => break,
                _ => {}
            }
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        let is_first_line_too_short = self.to_skip > 0 && self.line > self.start.start_line;
        self.line > self.end_line || self.text.len() > long_output::SHOWN || is_first_line_too_short
    }

    fn add(&mut self, decoded: &str) {
        for piece in decoded.split_inclusive('\n') {
            if self.is_done() {
                return;
            }
            if self.line >= self.start.start_line {
                let mut characters = piece.chars();
                while self.to_skip > 0 && characters.next().is_some_and(|character| character != '\n') {
                    self.to_skip -= 1;
                }
                self.text.push_str(characters.as_str());
            }
            self.is_line_begun = !piece.ends_with('\n');
            self.line += u64::from(!self.is_line_begun);
        }
    }

    fn into_page(self) -> Page {
        let Self { mut text, start: Position { start_line, start_column }, malformed_at, .. } = self;
        let line_at = |text: &str, at: usize| start_line + text[..at].matches('\n').count() as u64;
        let room =
            text.floor_char_boundary(long_output::fitting(text.bytes().take(long_output::SHOWN), long_output::REPLY));
        let mut next = None;
        if room < text.len() {
            // Whole lines, unless the first is longer than a page.
            let (end, start_column) = match text[..room].rfind('\n') {
                Some(at) => (at + 1, 1),
                None => (room, start_column + text[..room].chars().count() as u64),
            };
            next = Some(Position { start_line: line_at(&text, end), start_column });
            text.truncate(end);
        }
        let malformed_line = malformed_at.filter(|&at| at < text.len()).map(|at| line_at(&text, at));
        Page { text, next, malformed_line }
    }
}
