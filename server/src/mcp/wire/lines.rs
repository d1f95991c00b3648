//! Cutting the input into lines of bounded length.

use std::collections::VecDeque;
use std::mem;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

/// How much of each end of an overlong line is kept, to find its id in.
const END: usize = 256;

#[derive(Clone, Deserialize, Serialize)]
pub struct Lines {
    limit: usize,
    ready: VecDeque<Line>,
    partial: Vec<u8>,
    overflowed: bool,
}

#[derive(Clone, Deserialize, Serialize)]
pub enum Line {
    Whole(Vec<u8>),
    TooLong { ends: Vec<u8>, limit: usize },
}

impl Lines {
    pub fn new(limit: usize) -> Self {
        Self { limit, ready: VecDeque::new(), partial: Vec::new(), overflowed: false }
    }

    /// Takes what a read gave, where nothing is the end of the input. Says whether there is anything new.
    pub fn add(&mut self, bytes: &[u8]) -> bool {
        let bytes = if bytes.is_empty() && !self.partial.is_empty() { b"\n" } else { bytes };
        for piece in bytes.lines_with_terminator() {
            self.partial.extend(piece);
            self.overflowed |= self.partial.len() - usize::from(piece.ends_with(b"\n")) > self.limit;
            if self.overflowed && self.partial.len() > 2 * END {
                self.partial = [&self.partial[..END], &self.partial[self.partial.len() - END..]].concat();
            }
            if piece.ends_with(b"\n") {
                let (line, limit) = (mem::take(&mut self.partial), self.limit);
                self.ready.push_back(if mem::take(&mut self.overflowed) {
                    Line::TooLong { ends: line, limit }
                } else {
                    Line::Whole(line)
                });
            }
        }
        !bytes.is_empty()
    }

    pub fn next(&mut self) -> Option<Line> {
        self.ready.pop_front()
    }
}
