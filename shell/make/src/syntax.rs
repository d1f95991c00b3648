//! The shape of a makefile's text, before anything is expanded.

use bstr::ByteSlice;

use crate::Text;

fn trailing_backslashes(text: &[u8]) -> usize {
    text.iter().rev().take_while(|&&byte| byte == b'\\').count()
}

/// Each line with the lines that continue it, and how many lines came before it.
pub(crate) fn logical_lines(text: &[u8]) -> Vec<(usize, &[u8])> {
    let (mut lines, mut start, mut end, mut first) = (Vec::new(), 0, 0, 0);
    for (number, line) in text.split_str("\n").enumerate() {
        end += line.len();
        if trailing_backslashes(line).is_multiple_of(2) || end == text.len() {
            lines.push((first, &text[start..end]));
            (start, first) = (end + 1, number + 1);
        }
        end += 1;
    }
    lines
}

/// Outside of a recipe, a continuation and the blanks around it are one space.
pub(crate) fn join_continued(line: &[u8]) -> Text {
    let mut pieces = line.split_str("\\\n");
    let mut joined = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        joined.truncate(joined.trim_ascii_end().len());
        joined.push(b' ');
        joined.extend_from_slice(piece.trim_ascii_start());
    }
    joined
}

/// Where the bracket that `text` starts with is closed.
pub(crate) fn closing_bracket(text: &[u8]) -> Option<usize> {
    let (open, close) = if text.starts_with(b"(") { (b'(', b')') } else { (b'{', b'}') };
    let mut depth = 0;
    text.iter().position(|&byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    })
}

/// The first of these bytes that is not inside `$(…)`, and that no backslash quotes.
pub(crate) fn find_outside_references(text: &[u8], wanted: &[u8]) -> Option<usize> {
    let mut at = 0;
    while at < text.len() {
        match text[at..] {
            [b'$', b'(' | b'{', ..] => at += 1 + closing_bracket(&text[at + 1..])?,
            [b'$', b'$', ..] => at += 1,
            [byte, ..] if wanted.contains(&byte) && trailing_backslashes(&text[..at]).is_multiple_of(2) => {
                return Some(at);
            }
            _ => {}
        }
        at += 1;
    }
    None
}

pub(crate) fn without_comment(line: &[u8]) -> Text {
    let mut rest = &line[..find_outside_references(line, b"#").unwrap_or(line.len())];
    let mut text = Text::new();
    // Inside a reference a `#` needs no backslash, so one that it has there stays.
    while let Some(at) = rest.find_byte(b'$') {
        let len = rest.get(at + 1).filter(|it| b"({".contains(it)).and_then(|_| closing_bracket(&rest[at + 1..]));
        let end = len.map_or(at + 1, |len| at + len + 2);
        text.extend([&rest[..at].replace("\\#", "#"), &rest[at..end]].concat());
        rest = &rest[end..];
    }
    [text, rest.replace("\\#", "#")].concat()
}

/// The arguments of a function, at most `limit` of them. Only brackets of the kind that it was called with nest.
pub(crate) fn split_arguments(text: &[u8], open: u8, limit: usize) -> Vec<&[u8]> {
    let (close, mut depth) = (if open == b'(' { b')' } else { b'}' }, 0);
    let is_separator = |&byte: &u8| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0 && byte == b','
    };
    text.splitn(limit, is_separator).collect()
}

/// The first word, and what follows its blanks.
pub(crate) fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_start();
    let (word, rest) = text.split_at(text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}

pub(crate) fn words(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// As [`words`], where a backslash can quote a space or a colon.
pub(crate) fn quoted_words(text: &[u8]) -> Vec<Text> {
    // No file's name has a NUL, so one can hold the place of a quoted space.
    words(&text.replace("\\ ", "\0")).map(|word| word.replace("\0", " ").replace("\\:", ":")).collect()
}

/// A target's name, in which `./` at the start means nothing.
pub(crate) fn target_name(mut name: &[u8]) -> &[u8] {
    while let Some(rest) = name.strip_prefix(b"./").filter(|rest| !rest.is_empty()) {
        name = rest;
    }
    name
}

/// What the `%` of a pattern stands for in a word.
pub(crate) fn stem<'a>(pattern: &[u8], word: &'a [u8]) -> Option<&'a [u8]> {
    match split_pattern(pattern) {
        (start, Some(end)) => word.strip_prefix(&start[..])?.strip_suffix(end),
        (whole, None) => (*whole == *word).then_some(b""),
    }
}

pub(crate) fn with_stem(pattern: &[u8], stem: &[u8]) -> Text {
    match split_pattern(pattern) {
        (start, Some(end)) => [&start, stem, end].concat(),
        (whole, None) => whole.into_owned(),
    }
}

/// What stands before and after the first `%` that no backslash quotes.
fn split_pattern(pattern: &[u8]) -> (std::borrow::Cow<'_, [u8]>, Option<&[u8]>) {
    let percent = (0..pattern.len()).find(|&at| pattern[at] == b'%' && !pattern[..at].ends_with(b"\\"));
    let start = &pattern[..percent.unwrap_or(pattern.len())];
    (
        if start.contains(&b'%') { start.replace("\\%", "%").into() } else { start.into() },
        percent.map(|at| &pattern[at + 1..]),
    )
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operator {
    Recursive,
    Simple,
    IfUndefined,
    Append,
    Shell,
}

#[derive(Clone)]
pub(crate) struct Assignment {
    pub name: Text,
    pub operator: Operator,
    pub value: Text,
    pub overrides: bool,
    pub exports: Option<bool>,
    pub is_private: bool,
}

impl Assignment {
    pub fn parse(line: &[u8]) -> Option<Self> {
        let at = find_outside_references(line, b"=:")?;
        let (operator, start, end) = match (&line[..at], &line[at..]) {
            (_, [b':', b'=', ..]) => (Operator::Simple, at, at + 2),
            (_, [b':', b':', b'=', ..]) => (Operator::Simple, at, at + 3),
            (_, [b':', ..]) => return None,
            ([.., b'?'], _) => (Operator::IfUndefined, at - 1, at + 1),
            ([.., b'+'], _) => (Operator::Append, at - 1, at + 1),
            ([.., b'!'], _) => (Operator::Shell, at - 1, at + 1),
            _ => (Operator::Recursive, at, at + 1),
        };
        let value = line[end..].trim_ascii_start().to_vec();
        let mut assignment =
            Self { name: Text::new(), operator, value, overrides: false, exports: None, is_private: false };
        let mut name = line[..start].trim_ascii();
        while find_outside_references(name, b" \t").is_some() {
            let (modifier, rest) = first_word(name);
            match modifier {
                b"override" => assignment.overrides = true,
                b"export" | b"unexport" => assignment.exports = Some(modifier == b"export"),
                b"private" => assignment.is_private = true,
                _ => return None,
            }
            name = rest;
        }
        Some(Self { name: name.to_vec(), ..assignment })
    }
}
