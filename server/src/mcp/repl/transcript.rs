//! Turning a cell's events into one ordered text.

use std::mem;

use encoding_rs::{Decoder, UTF_8};

use super::piece::Piece;

/// A prompt is kept to be echoed with its answer, so its length is bounded.
const LONGEST_PROMPT: usize = 500;

#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Channel {
    Stdout,
    Stderr,
}

pub struct Transcript {
    /// One for each channel, since a character may be split between two writes.
    decoders: [Decoder; 2],
    last_channel: Option<Channel>,
    /// The last line, while it has no end.
    open_line: String,
    /// That line went out in an earlier reply.
    open_line_was_sent: bool,
}

impl Default for Transcript {
    fn default() -> Self {
        let decoders = [(); 2].map(|()| UTF_8.new_decoder_without_bom_handling());
        Self { decoders, last_channel: None, open_line: String::new(), open_line_was_sent: false }
    }
}

impl Transcript {
    pub fn output(&mut self, channel: Channel, bytes: &[u8]) -> Piece {
        let mut text = String::new();
        let changed = self.last_channel.replace(channel) != Some(channel);
        if changed && !self.open_line.is_empty() && !self.open_line_was_sent {
            text.push('\n');
        }
        if changed && channel == Channel::Stderr {
            text.push_str("stderr: ");
        }
        let decoder = &mut self.decoders[channel as usize];
        text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        // With that much room it takes all the input.
        let _ = decoder.decode_to_string(bytes, &mut text, false);

        if mem::take(&mut self.open_line_was_sent) || text.contains('\n') {
            self.open_line.clear();
        }
        self.open_line += text.rsplit('\n').next().unwrap_or_default();
        self.open_line.drain(..self.open_line.ceil_char_boundary(self.open_line.len().saturating_sub(LONGEST_PROMPT)));
        Piece::Text(text)
    }

    /// The echo of a line that was read, and before it the prompt, if that went out in an earlier reply.
    pub fn input(&mut self, bytes: &[u8]) -> (Option<Piece>, Piece) {
        let prompt = Some(Piece::Echo(mem::take(&mut self.open_line))).filter(|_| self.open_line_was_sent);
        (prompt, Piece::Echo(String::from_utf8_lossy(bytes).into()))
    }

    /// Whether the output since the last reply ends in what looks like a prompt.
    pub fn has_prompt(&self) -> bool {
        !self.open_line.is_empty() && !self.open_line_was_sent
    }

    pub fn mark_sent(&mut self) {
        (self.last_channel, self.open_line_was_sent) = (None, true);
    }
}
