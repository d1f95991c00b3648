//! Reads YAML's scalars: plain, quoted, literal and folded.

use heimdall_command::Outcome;

use super::read::{Reader, starts_with_word};
use crate::node::{Node, Style};

const BLANKS: [char; 2] = [' ', '\t'];
/// The letters that may follow a backslash, and what each stands for.
pub(super) const ESCAPES: [(char, char); 14] = [
    ('0', '\0'),
    ('a', '\x07'),
    ('b', '\x08'),
    ('t', '\t'),
    ('n', '\n'),
    ('v', '\x0b'),
    ('f', '\x0c'),
    ('r', '\r'),
    ('e', '\x1b'),
    ('"', '"'),
    ('\\', '\\'),
    ('N', '\u{85}'),
    ('L', '\u{2028}'),
    ('P', '\u{2029}'),
];

/// As much of the current line as a plain scalar can take.
fn plain_part(text: &str, in_flow: bool) -> &str {
    let bytes = text.as_bytes();
    let ends_at = |at: &usize| match bytes[*at..] {
        [b'\n', ..] | [b':'] | [b':', b' ' | b'\t' | b'\n', ..] | [b' ' | b'\t', b'#', ..] => true,
        [b',' | b'[' | b']' | b'{' | b'}', ..] | [b':', b',' | b']' | b'}', ..] => in_flow,
        _ => false,
    };
    text[..(0..bytes.len()).find(ends_at).unwrap_or(bytes.len())].trim_end_matches(BLANKS)
}

/// The length of the quoted scalar that `text` starts with.
fn quoted_length(text: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 1);
    loop {
        at += match (bytes[0], bytes.get(at..)?) {
            (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => 2,
            (quote, [byte, ..]) if *byte == quote => return Some(at + 1),
            _ => 1,
        };
    }
}

/// What a run of white space with line breaks in it folds into.
fn fold(gap: &str) -> String {
    match gap.matches('\n').count() {
        0 => gap.into(),
        1 => " ".into(),
        count => "\n".repeat(count - 1),
    }
}

fn split_gap(text: &str) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches([' ', '\t', '\n']).len())
}

/// The character that follows a backslash, and the rest.
fn unescape(text: &str) -> Option<(char, &str)> {
    let code = |text: &str, digits: usize| u32::from_str_radix(text.get(..digits)?, 16).ok();
    let (letter, rest) = (text.chars().next()?, text.get(1..)?);
    let digits = match letter {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        ' ' | '\t' | '/' | '\'' => return Some((letter, rest)),
        '_' => return Some(('\u{a0}', rest)),
        _ => return ESCAPES.iter().find(|(known, _)| *known == letter).map(|(_, meaning)| (*meaning, rest)),
    };
    let (first, rest) = (code(rest, digits)?, &rest[digits..]);
    char::from_u32(first).map(|single| (single, rest)).or_else(|| {
        let second = code(rest.strip_prefix("\\u")?, 4)?;
        Some((char::decode_utf16([first as u16, second as u16]).next()?.ok()?, &rest[6..]))
    })
}

fn styled(text: String, style: Style) -> Node {
    let node = Node::string(text);
    node.edit().style = style;
    node
}

impl Reader<'_> {
    /// Whether a key and its colon come next.
    pub fn sees_key(&self) -> bool {
        let mut line = self.rest_of_line();
        // An anchor and a tag may come first.
        for _ in 0..2 {
            if line.starts_with(['&', '!']) {
                line = line.split_once(' ').map_or("", |(_, rest)| rest.trim_start());
            }
        }
        let length = match line.chars().next() {
            Some('"' | '\'') => quoted_length(line),
            None | Some('[' | '{' | '#' | '|' | '>') => None,
            _ => Some(plain_part(line, false).len()),
        };
        length.is_some_and(|length| starts_with_word(line[length..].trim_start_matches(BLANKS), ":"))
    }

    /// It goes on over the lines that are indented further than `parent`.
    pub fn plain_scalar(&mut self, parent: isize, in_flow: bool) -> Outcome<Node> {
        let (mut text, mut gap) = (String::new(), "");
        loop {
            self.advance(gap.len());
            let part = plain_part(self.rest(), in_flow);
            text.extend([&fold(gap), part]);
            self.advance(part.len());
            let next;
            (gap, next) = split_gap(self.rest());
            if !in_flow && parent != isize::MAX && starts_with_word(next, ":") && !gap.contains('\n') {
                return Err(self.error("mapping values are not allowed in this context"));
            }
            let Some((_, indent)) = gap.rsplit_once('\n') else { break };
            let is_marker = indent.is_empty() && (starts_with_word(next, "---") || starts_with_word(next, "..."));
            if indent.len() as isize <= parent
                || is_marker
                || next.starts_with('#')
                || plain_part(next, in_flow).is_empty()
            {
                break;
            }
        }
        if text.is_empty() { Err(self.error("did not find expected node content")) } else { Ok(Node::plain(text)) }
    }

    pub fn quoted_scalar(&mut self) -> Outcome<Node> {
        let length = quoted_length(self.rest())
            .ok_or_else(|| self.error("found unexpected end of stream in a quoted scalar"))?;
        let style = if self.rest().starts_with('"') { Style::Double } else { Style::Single };
        let (mut text, mut rest) = (String::new(), &self.rest()[1..length - 1]);
        while let Some(first) = rest.chars().next() {
            let after = &rest[first.len_utf8()..];
            rest = match (first, style) {
                (' ' | '\t' | '\n', _) => {
                    let (gap, after) = split_gap(rest);
                    text += &fold(gap);
                    after
                }
                ('\\', Style::Double) if after.starts_with('\n') => after[1..].trim_start_matches(BLANKS),
                ('\\', Style::Double) => {
                    let (meaning, after) =
                        unescape(after).ok_or_else(|| self.error("found unknown escape character"))?;
                    text.push(meaning);
                    after
                }
                _ => {
                    text.push(first);
                    &after[usize::from((first, style) == ('\'', Style::Single))..]
                }
            };
        }
        self.advance(length);
        Ok(styled(text, style))
    }

    pub fn block_scalar(&mut self, parent: isize) -> Outcome<Node> {
        let header = self.rest_of_line();
        let (signs, comment) = header.split_once(BLANKS).map_or((header, ""), |(signs, rest)| (signs, rest.trim()));
        if !(comment.is_empty() || comment.starts_with('#'))
            || !signs[1..].chars().all(|sign| "+-123456789".contains(sign))
        {
            return Err(self.error("did not find expected comment or line break"));
        }
        self.advance(self.rest().len().min(header.len() + 1));
        let style = if signs.starts_with('|') { Style::Literal } else { Style::Folded };
        let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
        let indent = match signs.chars().find_map(|sign| sign.to_digit(10)) {
            Some(stated) => parent.max(0) as usize + stated as usize,
            None => self
                .rest()
                .lines()
                .find(|line| indentation(line) < line.len())
                .map_or(0, indentation)
                .max(parent.max(0) as usize + 1),
        };
        let (mut text, mut breaks, mut was_prose) = (String::new(), 0, false);
        for whole in
            self.rest().split_inclusive('\n').take_while(|line| indentation(line) >= indent || line.trim().is_empty())
        {
            let line = whole.trim_end_matches('\n').get(indent..).unwrap_or_default();
            if !line.is_empty() {
                let is_prose = style == Style::Folded && !line.starts_with(BLANKS);
                let gap = "\n".repeat(std::mem::take(&mut breaks));
                text.extend([if was_prose && is_prose { fold(&gap) } else { gap }, line.into()]);
                was_prose = is_prose;
            }
            breaks += usize::from(whole.ends_with('\n'));
            self.advance(whole.len());
        }
        let kept = if signs.contains('+') {
            breaks
        } else {
            breaks.min(usize::from(!signs.contains('-') && !text.is_empty()))
        };
        let node = styled(text + &"\n".repeat(kept), style);
        node.edit().comments.line = comment.into();
        Ok(node)
    }
}
