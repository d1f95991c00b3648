//! Text as a model reads it: without the differences that only serve to get past a filter.

use std::ops::Range;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use crate::text::is_invisible;

/// Lower case, compatibility forms decomposed, accents and invisible characters dropped, white space collapsed, and
/// look-alike letters in Latin words replaced. A paragraph or a list item starts with a line feed.
pub struct Normal {
    pub text: String,
    /// For each byte, where its character starts in the original.
    offsets: Vec<u32>,
    /// The first word that mixes Latin letters with their look-alikes.
    pub disguised: Option<Range<usize>>,
}

impl Normal {
    pub fn new(original: &str) -> Self {
        let mut normal = Self { text: String::with_capacity(original.len()), offsets: Vec::new(), disguised: None };
        let (mut at, mut breaks) = (0, 0);
        for piece in original.split_inclusive(|c: char| !c.is_alphabetic() && !is_invisible(c)) {
            let is_disguised = is_disguised(piece);
            if is_disguised {
                normal.disguised.get_or_insert(at..at + piece.len());
            }
            for (offset, c) in piece.char_indices().map(|(offset, c)| (at + offset, c)) {
                if c.is_whitespace() {
                    breaks += usize::from(c == '\n');
                    if !normal.text.ends_with(' ') {
                        normal.push(' ', offset);
                    }
                    continue;
                }
                if breaks > 1 || breaks == 1 && matches!(c, '-' | '*' | '•' | '#' | '|') {
                    normal.push('\n', offset);
                }
                breaks = 0;
                match latin_twin(c).filter(|_| is_disguised).unwrap_or(c) {
                    '*' | '`' => {}
                    '’' | '‘' => normal.push('\'', offset),
                    '“' | '”' => normal.push('"', offset),
                    '\\' => normal.push('/', offset),
                    c if c.is_ascii() => normal.push(c.to_ascii_lowercase(), offset),
                    c if is_invisible(c) => {}
                    c => decompose_compatible(c, |part| {
                        let kept = part.to_lowercase().filter(|&part| part > '\u{6ff}' || !is_combining_mark(part));
                        kept.for_each(|part| normal.push(part, offset));
                    }),
                }
            }
            at += piece.len();
        }
        normal.offsets.push(at as u32);
        normal
    }

    fn push(&mut self, c: char, offset: usize) {
        self.text.push(c);
        self.offsets.resize(self.text.len(), offset as u32);
    }

    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        self.offsets[range.start] as usize..self.offsets[range.end] as usize
    }
}

/// The Latin letter that a Greek, Cyrillic, Armenian or Cherokee one passes for.
fn latin_twin(c: char) -> Option<char> {
    if !matches!(c, '\u{370}'..='\u{58f}' | '\u{13a0}'..='\u{13ff}') {
        return None;
    }
    let twin = unicode_security::skeleton(c.encode_utf8(&mut [0; 4])).next().filter(char::is_ascii_alphabetic)?;
    // Unicode files every capital I under the small L.
    Some(if twin == 'l' && c.is_uppercase() { 'I' } else { twin })
}

/// Whether a word has Latin letters, and all its others pass for Latin. `μs` and `APIключ` are honest.
fn is_disguised(word: &str) -> bool {
    let mut foreign = word.chars().filter(|&c| c.is_alphabetic() && c > '\u{24f}').peekable();
    foreign.peek().is_some()
        && word.bytes().any(|byte| byte.is_ascii_alphabetic())
        && foreign.all(|c| latin_twin(c).is_some())
}
