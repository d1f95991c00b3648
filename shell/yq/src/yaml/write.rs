//! Writes a tree as YAML, laid out as yq does.

use std::fmt::Write;

use heimdall_command::Outcome;

use super::read::starts_with_word;
use super::scalar::ESCAPES;
use crate::node::{Data, Kind, Node, Style, check_depth, guess_tag};

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub indent: usize,
    /// A dash counts as part of the indentation.
    pub compact_sequences: bool,
}

impl Layout {
    /// A whole document, without its header.
    pub fn write(self, node: &Node) -> Outcome<String> {
        let mut writer = Writer {
            layout: Self { indent: self.indent.max(2), ..self },
            out: String::new(),
            depth: 0,
            foot_indent: None,
            flow_indent: 0,
        };
        let data = node.get();
        writer.comment(&data.comments.head, 0);
        let properties = properties(&data);
        if is_block(&data) {
            writer.out.extend([properties.trim_end(), if properties.is_empty() { "" } else { "\n" }]);
            writer.block(&data, 0, false)?;
        } else {
            writer.value(node, [0, writer.layout.indent], &data.comments.line)?;
        }
        writer.comment(&data.comments.foot, 0);
        Ok(writer.out)
    }
}

struct Writer {
    layout: Layout,
    out: String,
    depth: usize,
    /// Where a foot comment has just been written. An empty line parts it from a sibling.
    foot_indent: Option<usize>,
    /// Where the lines go on that comments break inside brackets.
    flow_indent: usize,
}

fn is_block(data: &Data) -> bool {
    !data.children.is_empty() && data.style != Style::Flow
}

/// The anchor and the tag, each with a space behind it.
fn properties(data: &Data) -> String {
    let is_implied = match data.kind {
        Kind::Scalar => data.tag == "!!str" || (data.tag != "!!merge" && data.tag == guess_tag(&data.text)),
        Kind::Sequence => data.tag == "!!seq",
        Kind::Map => data.tag == "!!map",
        Kind::Alias => return String::new(),
    };
    let anchor = if data.anchor.is_empty() { String::new() } else { format!("&{} ", data.anchor) };
    if (is_implied && !data.shows_tag) || data.tag.is_empty() { anchor } else { format!("{anchor}{} ", data.tag) }
}

fn is_printable(c: char) -> bool {
    matches!(c, ' '..='~' | '\u{a0}'..='\u{2027}' | '\u{202a}'..='\u{fefe}' | '\u{ff00}'..='\u{fffd}')
}

/// The style that a scalar asks for, or the nearest that can spell it.
fn usable_style(data: &Data, in_flow: bool) -> Style {
    let text = &data.text;
    let has_lines = text.contains('\n');
    let is_odd = text.chars().any(|c| !(is_printable(c) || (has_lines && (c == '\n' || c == '\t'))));
    let looks_like_syntax = text.starts_with(|c| " #,[]{}&*!|>'\"%@`".contains(c))
        || text.ends_with([' ', ':'])
        || ["-", "?"].iter().any(|sign| starts_with_word(text, sign))
        || ["---", "..."].iter().any(|marker| text.starts_with(marker))
        || [": ", " #"].iter().any(|sign| text.contains(sign))
        || (in_flow && text.contains([',', '?', '[', ']', '{', '}', ':']));
    match data.style {
        _ if is_odd || (has_lines && (in_flow || text.contains(" \n") || text.ends_with(' '))) => Style::Double,
        Style::Literal | Style::Folded if in_flow || text.is_empty() => Style::Double,
        Style::Plain | Style::Flow | Style::Single if has_lines => Style::Literal,
        Style::Plain | Style::Flow
            if data.tag == "!!str" && !data.shows_tag && !["!!str", "!!merge"].contains(&guess_tag(text)) =>
        {
            Style::Double
        }
        Style::Plain | Style::Flow => {
            if looks_like_syntax {
                Style::Single
            } else {
                Style::Plain
            }
        }
        style => style,
    }
}

impl Writer {
    fn pad(&mut self, indent: usize) {
        self.out.extend(std::iter::repeat_n(' ', indent));
    }

    fn comment(&mut self, text: &str, indent: usize) {
        for line in text.split('\n').filter(|_| !text.is_empty()) {
            self.pad(if line.is_empty() { 0 } else { indent });
            self.out.extend([line, "\n"]);
        }
    }

    fn end_line(&mut self, comment: &str) {
        self.out.truncate(self.out.trim_end_matches(' ').len());
        self.out.extend([if comment.is_empty() { "" } else { " " }, comment, "\n"]);
    }

    /// With `is_started`, the first entry goes behind a dash that is already written.
    fn block(&mut self, data: &Data, indent: usize, mut is_started: bool) -> Outcome<()> {
        self.depth += 1;
        check_depth(self.depth)?;
        let step = self.layout.indent;
        for entry in data.children.chunks(if data.kind == Kind::Map { 2 } else { 1 }) {
            let (first, value) = (entry[0].get(), &entry[entry.len() - 1]);
            if self.foot_indent.take() == Some(indent) {
                self.out.push('\n');
            }
            if std::mem::take(&mut is_started) {
                first.comments.head.lines().for_each(|line| _ = write!(self.out, "{line}\n{:indent$}", ""));
            } else {
                self.comment(&first.comments.head, indent);
                self.pad(indent);
            }
            let inner = value.get();
            let comment = if inner.comments.line.is_empty() { &first.comments.line } else { &inner.comments.line };
            if data.kind == Kind::Map {
                self.inline(&entry[0], false)?;
                self.out += if first.kind == Kind::Alias { " : " } else { ": " };
                let compaction = if self.layout.compact_sequences && inner.kind == Kind::Sequence { 2 } else { 0 };
                self.value(value, [indent, (indent + 1).next_multiple_of(step) - compaction], comment)?;
            } else {
                self.out += "- ";
                if is_block(&inner) && properties(&inner).is_empty() {
                    self.block(&inner, indent + 2, true)?;
                } else {
                    self.value(value, [indent, indent + 2], comment)?;
                }
            }
            for foot in entry.iter().map(Node::get).filter(|part| !part.comments.foot.is_empty()) {
                self.comment(&foot.comments.foot, indent);
                self.foot_indent = Some(indent);
            }
        }
        self.depth -= 1;
        Ok(())
    }

    /// Finishes the line with a value, whose own lines go to the second indentation.
    fn value(&mut self, node: &Node, [outer, inner]: [usize; 2], comment: &str) -> Outcome<()> {
        let data = node.get();
        let style = if data.kind == Kind::Scalar { usable_style(&data, false) } else { Style::Plain };
        if is_block(&data) {
            self.out += &properties(&data);
            self.end_line(comment);
            self.comment(&data.comments.head, inner);
            return self.block(&data, inner, false);
        } else if !matches!(style, Style::Literal | Style::Folded) {
            self.flow_indent = inner;
            self.inline(node, false)?;
            self.end_line(comment);
            return Ok(());
        }
        let text = &data.text;
        let hint = if text.starts_with([' ', '\n']) { (inner - outer).to_string() } else { String::new() };
        let chomping = if !text.ends_with('\n') {
            "-"
        } else if text.ends_with("\n\n") || text == "\n" {
            "+"
        } else {
            ""
        };
        self.out.extend([properties(&data).as_str(), if style == Style::Literal { "|" } else { ">" }, &hint, chomping]);
        self.end_line(comment);
        let mut was_prose = false;
        for line in text.split_terminator('\n') {
            if !line.is_empty() {
                let is_prose = style == Style::Folded && !line.starts_with([' ', '\t']);
                self.out += if std::mem::replace(&mut was_prose, is_prose) && is_prose { "\n" } else { "" };
                self.pad(inner);
            }
            self.out.extend([line, "\n"]);
        }
        self.out += if was_prose && chomping.is_empty() { "\n" } else { "" };
        Ok(())
    }

    fn inline(&mut self, node: &Node, in_flow: bool) -> Outcome<()> {
        let data = node.get();
        self.out += &properties(&data);
        match data.kind {
            Kind::Alias => self.out.extend(["*", &data.text]),
            Kind::Scalar => self.scalar(&data, in_flow),
            Kind::Sequence => self.flow(&data, ["[", "]"])?,
            Kind::Map => self.flow(&data, ["{", "}"])?,
        }
        Ok(())
    }

    /// Ends a line inside brackets.
    fn break_flow(&mut self, comment: &str) {
        self.out += comment;
        self.end_line("");
        self.pad(self.flow_indent);
    }

    fn flow(&mut self, data: &Data, brackets: [&str; 2]) -> Outcome<()> {
        self.depth += 1;
        check_depth(self.depth)?;
        self.out += brackets[0];
        let entries = data.children.chunks(if data.kind == Kind::Map { 2 } else { 1 });
        let (count, mut is_fresh) = (entries.len(), true);
        for (index, entry) in entries.enumerate() {
            let (first, last) = (entry[0].get(), entry[entry.len() - 1].get());
            if !first.comments.head.is_empty() {
                self.break_flow("");
                first.comments.head.lines().for_each(|line| self.break_flow(line));
            } else if !is_fresh {
                self.out.push(' ');
            }
            self.inline(&entry[0], true)?;
            if let [_, value] = entry {
                self.out += ": ";
                self.inline(value, true)?;
            }
            is_fresh = !last.comments.line.is_empty();
            if is_fresh || index + 1 < count {
                self.out.push(',');
            }
            if is_fresh {
                self.out.push(' ');
                self.break_flow(&last.comments.line);
            }
        }
        self.out += brackets[1];
        self.depth -= 1;
        Ok(())
    }

    fn scalar(&mut self, data: &Data, in_flow: bool) {
        match usable_style(data, in_flow) {
            Style::Plain if in_flow && data.text.is_empty() => self.out += "null",
            Style::Plain => self.out += &data.text,
            Style::Single => self.out.extend(["'", &data.text.replace('\'', "''"), "'"]),
            _ => {
                self.out.push('"');
                for c in data.text.chars() {
                    match (ESCAPES.iter().find(|(_, meaning)| *meaning == c), u32::from(c)) {
                        (Some((letter, _)), _) => self.out.extend(['\\', *letter]),
                        _ if is_printable(c) => self.out.push(c),
                        (_, code @ ..0x100) => _ = write!(self.out, "\\x{code:02X}"),
                        (_, code @ ..0x10000) => _ = write!(self.out, "\\u{code:04X}"),
                        (_, code) => _ = write!(self.out, "\\U{code:08X}"),
                    }
                }
                self.out.push('"');
            }
        }
    }
}
