//! Prints `rg`'s lines, as text or as JSON.

use std::io::Write;
use std::ops::Range;

use bstr::ByteSlice;
use heimdall_base::CancelToken;
use heimdall_command::Outcome;
use heimdall_patterns::regex::{Captures, Regex};
use regex_automata::util::interpolate;

use super::flags::Flags;
use crate::text::grep::printer::{Palette, Prefix, find_spans};
use crate::text::grep::search::{Line, Search};

pub(super) struct Printer<'a> {
    pub cancel: &'a CancelToken,
    pub flags: &'a Flags,
    pub palette: Palette,
    pub heading: bool,
    pub line_numbers: bool,
    pub max_columns: Option<usize>,
    pub group_separator: Option<&'a [u8]>,
    pub printed_any: bool,
    /// Whether this file has printed a line yet.
    pub started_file: bool,
    /// Where the pattern matches in the current line, when that is needed.
    pub spans: Vec<Range<usize>>,
}

impl Printer<'_> {
    pub fn find_spans(&mut self, regex: &Regex, line: &Line) -> Outcome<()> {
        let flags = self.flags;
        let needed = [flags.only_matching, flags.column, flags.vimgrep, flags.json, flags.stats, flags.count_matches];
        self.spans.clear();
        if line.selected != flags.invert && (needed.contains(&true) || !self.palette.matched.is_empty()) {
            find_spans(regex, line.text, self.cancel, &mut self.spans)?;
        }
        Ok(())
    }

    pub fn print(&mut self, search: &Search, path: Option<&[u8]>, line: &Line, out: &mut impl Write) -> Outcome<()> {
        let flags = self.flags;
        self.separate(path, line, out)?;
        let replaced;
        let text = match &flags.replace {
            Some(replacement) if line.selected != flags.invert => {
                replaced = replace(&search.regex, line.text, replacement, self.cancel, &mut self.spans)?;
                &replaced
            }
            _ => line.text,
        };
        let separator = match line.selected {
            true => flags.match_separator.as_deref().unwrap_or(b":"),
            false => flags.other_separator.as_deref().unwrap_or(b"-"),
        };
        let prefix = Prefix {
            path: path.filter(|_| !self.heading),
            nul_after_path: flags.nul_names,
            separator,
            ..Prefix::default()
        };
        // With -U a part may hold several lines, each of which gets a prefix.
        let mut print_part = |part: Range<usize>, column: Option<usize>| {
            let mut start = part.start;
            for piece in text[part].split(|byte| *byte == search.terminator) {
                let number =
                    line.number + text[..start].iter().filter(|byte| **byte == search.terminator).count() as u64;
                let numbers = [
                    self.line_numbers.then_some(number),
                    column.filter(|_| flags.column || flags.vimgrep).map(|column| column as u64 + 1),
                    flags.byte_offset.then_some(line.offset + start as u64),
                ];
                Prefix { numbers, ..prefix }.print(&self.palette, out)?;
                self.print_text(text, start..start + piece.len(), line.selected, out)?;
                out.write_all(&[search.terminator])?;
                start += piece.len() + 1;
            }
            Outcome::Ok(())
        };
        match &self.spans[..] {
            [] => print_part(0..text.len(), None),
            spans if flags.only_matching => {
                spans.iter().try_for_each(|span| print_part(span.clone(), Some(span.start)))
            }
            spans if flags.vimgrep => spans.iter().try_for_each(|span| print_part(0..text.len(), Some(span.start))),
            [first, ..] => print_part(0..text.len(), Some(first.start)),
        }
    }

    /// Prints what stands between files, and between groups of lines.
    fn separate(&mut self, path: Option<&[u8]>, line: &Line, out: &mut impl Write) -> Outcome<()> {
        let follows_another = std::mem::replace(&mut self.printed_any, true);
        let starts_file = !std::mem::replace(&mut self.started_file, true);
        if starts_file && self.heading {
            out.write_all(if follows_another { b"\n" } else { b"" })?;
            path.map_or(Ok(()), |path| self.print_path(path, out))?;
        } else if let Some(separator) = self.group_separator.filter(|_| follows_another && line.after_gap) {
            out.write_all(&[separator, b"\n"].concat())?;
        }
        Ok(())
    }

    pub fn print_path(&self, path: &[u8], out: &mut impl Write) -> Outcome<()> {
        self.palette.paint(self.palette.path, path, out)?;
        Ok(out.write_all(if self.flags.nul_names { b"\0" } else { b"\n" })?)
    }

    fn print_text(&self, text: &[u8], mut part: Range<usize>, selected: bool, out: &mut impl Write) -> Outcome<()> {
        if self.flags.trim {
            part.start = part.end - text[part.clone()].trim_ascii_start().len();
        }
        let mut note = "";
        match self.max_columns.filter(|most| part.len() >= *most) {
            Some(most) if self.flags.preview => {
                part.end = text[part.clone()].grapheme_indices().nth(most).map_or(part.end, |(at, ..)| part.start + at);
                note = " [... omitted end of long line]";
            }
            Some(_) => {
                return Ok(write!(out, "[Omitted long {} line]", if selected { "matching" } else { "context" })?);
            }
            None => {}
        }
        let within = |at: usize| at.clamp(part.start, part.end) - part.start;
        let coloured = self.spans.iter().filter(|_| !self.palette.matched.is_empty());
        let spans: Vec<_> = coloured.map(|span| within(span.start)..within(span.end)).collect();
        self.palette.highlight(&text[part], &spans, out)?;
        Ok(out.write_all(note.as_bytes())?)
    }

    pub fn print_json(&mut self, path: &[u8], line: &Line, out: &mut impl Write) -> Outcome<()> {
        let path = json_text(path);
        if !std::mem::replace(&mut self.started_file, true) {
            writeln!(out, r#"{{"type":"begin","data":{{"path":{path}}}}}"#)?;
        }
        let submatch = |span: &Range<usize>| {
            format!(r#"{{"match":{},"start":{},"end":{}}}"#, json_text(&line.text[span.clone()]), span.start, span.end)
        };
        Ok(writeln!(
            out,
            r#"{{"type":"{}","data":{{"path":{path},"lines":{},"line_number":{},"absolute_offset":{},"submatches":[{}]}}}}"#,
            if line.selected { "match" } else { "context" },
            json_text(&[line.text, if line.is_terminated { b"\n" } else { b"" }].concat()),
            line.number,
            line.offset,
            self.spans.iter().map(submatch).collect::<Vec<_>>().join(","),
        )?)
    }
}

pub(super) fn json_text(bytes: &[u8]) -> String {
    if !bytes.is_utf8() {
        return format!(r#"{{"bytes":"{}"}}"#, data_encoding::BASE64.encode(bytes));
    }
    let mut quoted = Vec::new();
    heimdall_json::write_string(bytes, false, &mut quoted);
    format!(r#"{{"text":{}}}"#, quoted.as_bstr())
}

/// `text` with each match replaced. `spans` then tells where the replacements are.
fn replace(
    regex: &Regex,
    text: &[u8],
    replacement: &[u8],
    cancel: &CancelToken,
    spans: &mut Vec<Range<usize>>,
) -> Outcome<Vec<u8>> {
    let (mut result, mut captures, mut copied) = (Vec::new(), Captures::default(), 0);
    let mut matches = regex.on(text)?.matches().until(cancel);
    spans.clear();
    while let Some(found) = matches.advance(Some(&mut captures))? {
        result.extend_from_slice(&text[copied..found.start]);
        copied = found.end;
        let start = result.len();
        interpolate::bytes(
            replacement,
            |group, result| {
                result.extend_from_slice(if group <= regex.groups() { captures.text(group, text) } else { b"" })
            },
            |name| (1..=regex.groups()).find(|&group| regex.group_name(group) == Some(name)),
            &mut result,
        );
        spans.push(start..result.len());
    }
    result.extend_from_slice(&text[copied..]);
    Ok(result)
}
