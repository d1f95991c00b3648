//! `$0` and its fields, which are found only when and as far as they are asked for.

use std::ops::Range;
use std::rc::Rc;

use heimdall_base::CancelToken;
use heimdall_patterns::regex::{self, Regex};
use heimdall_shell_common::chars::Chars;

use super::csv;
use super::printf::Formatter;
use super::value::Value;

/// How a text falls into fields.
#[derive(Default)]
pub(super) enum Splitter {
    #[default]
    Blanks,
    Byte(u8),
    EachCharacter(Chars),
    Separator(Regex, CancelToken),
    /// `FPAT`: the pattern matches the fields themselves.
    Content(Regex, CancelToken),
    /// `FIELDWIDTHS`: how many characters to skip and to take for each field.
    Widths(Vec<(usize, usize)>, Chars),
    Csv,
}

impl Splitter {
    /// The value of a field that [`Self::split`] found.
    #[inline]
    pub fn value(&self, field: &[u8]) -> Value {
        if matches!(self, Self::Csv) { csv::unquoted(field) } else { Value::input(field) }
    }

    /// Extends `spans` to at least `wanted` fields if there are so many. True if there are no more.
    pub fn split(&self, text: &[u8], spans: &mut Vec<Range<usize>>, wanted: usize) -> Result<bool, regex::Error> {
        let mut start = spans.last().map_or(0, |last| last.end);
        match self {
            _ if text.is_empty() => {}
            Self::Blanks => {
                let is_blank = |byte: &&u8| matches!(byte, b' ' | b'\t' | b'\n');
                while spans.len() < wanted {
                    start += text[start..].iter().take_while(is_blank).count();
                    if start == text.len() {
                        return Ok(true);
                    }
                    let end = start + text[start..].iter().take_while(|byte| !is_blank(byte)).count();
                    spans.push(start..end);
                    start = end;
                }
                return Ok(false);
            }
            Self::Byte(separator) => {
                start += usize::from(!spans.is_empty());
                for field in text[start..].split(|byte| byte == separator) {
                    if spans.len() >= wanted {
                        return Ok(false);
                    }
                    spans.push(start..start + field.len());
                    start += field.len() + 1;
                }
            }
            Self::EachCharacter(chars) => {
                for character in chars.split(text) {
                    spans.push(start..start + character.len());
                    start += character.len();
                }
            }
            Self::Separator(regex, cancel) => {
                let mut separators = regex.on(text)?.matches().until(cancel);
                while let Some(separator) = separators.advance(None)? {
                    if !separator.is_empty() {
                        spans.push(start..separator.start);
                        start = separator.end;
                    }
                }
                spans.push(start..text.len());
            }
            Self::Content(regex, cancel) => {
                let mut fields = regex.on(text)?.matches().until(cancel);
                while let Some(field) = fields.advance(None)? {
                    spans.push(field);
                }
            }
            Self::Csv => csv::split(text, spans),
            Self::Widths(widths, chars) => {
                for &(skip, width) in widths {
                    start += chars.offset(&text[start..], skip);
                    let end = start + chars.offset(&text[start..], width);
                    spans.extend((start < text.len()).then_some(start..end));
                    start = end;
                }
            }
        }
        Ok(true)
    }
}

#[derive(Default)]
pub(super) struct Record {
    text: Vec<u8>,
    /// The one in force when the record was read: a new `FS` waits for the next.
    splitter: Rc<Splitter>,
    spans: Vec<Range<usize>>,
    fully_split: bool,
    /// Every field, once one has been assigned.
    edited: Option<Vec<Value>>,
    /// `text` lags behind `edited`.
    stale: bool,
}

impl Record {
    /// Takes the bytes of `text` as the new record, and leaves the old buffer there for reuse.
    pub fn swap_in(&mut self, text: &mut Vec<u8>, splitter: &Rc<Splitter>) {
        std::mem::swap(&mut self.text, text);
        self.splitter.clone_from(splitter);
        self.spans.clear();
        (self.fully_split, self.edited, self.stale) = (false, None, false);
    }

    /// Joins the fields again, if one has changed.
    pub fn rebuild(&mut self, separator: &[u8], formatter: Formatter) {
        if !std::mem::take(&mut self.stale) {
            return;
        }
        self.text.clear();
        for (index, field) in self.edited.iter().flatten().enumerate() {
            if index > 0 {
                self.text.extend_from_slice(separator);
            }
            formatter.value(field, &mut self.text);
        }
    }

    /// `$0`, as of the last [`Self::rebuild`].
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    fn split(&mut self, wanted: usize) -> Result<(), regex::Error> {
        if !self.fully_split && self.spans.len() < wanted {
            self.fully_split = self.splitter.split(&self.text, &mut self.spans, wanted)?;
        }
        Ok(())
    }

    pub fn field_count(&mut self) -> Result<usize, regex::Error> {
        self.split(usize::MAX)?;
        Ok(self.edited.as_ref().map_or(self.spans.len(), Vec::len))
    }

    /// A field, counted from 1.
    pub fn field(&mut self, number: usize) -> Result<Value, regex::Error> {
        if let Some(fields) = &self.edited {
            return Ok(fields.get(number - 1).cloned().unwrap_or_else(|| Value::input(b"")));
        }
        self.split(number)?;
        Ok(self.splitter.value(self.spans.get(number - 1).map_or(&[], |span| &self.text[span.clone()])))
    }

    /// The fields, to change them.
    pub fn edit(&mut self) -> Result<&mut Vec<Value>, regex::Error> {
        self.split(usize::MAX)?;
        self.stale = true;
        Ok(self.edited.get_or_insert_with(|| {
            self.spans.iter().map(|span| self.splitter.value(&self.text[span.clone()])).collect()
        }))
    }
}
