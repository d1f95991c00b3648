//! Finding an item of Rust or Python by its first words.
//!
//! It goes by indentation, which the formatter has made exact. A parser would not see the items inside macros.

use std::ops::Range;

/// Ranges of lines, counted from zero.
#[derive(Clone)]
pub(crate) struct Item {
    /// Where its attributes and doc comments start.
    pub top: usize,
    /// Without those.
    pub lines: Range<usize>,
    /// Between its braces, or its block. An item on one line has none.
    pub body: Option<Range<usize>>,
}

impl Item {
    pub fn whole_file(length: usize) -> Self {
        Self { top: 0, lines: 0..length, body: Some(0..length) }
    }

    /// The one item inside this that starts with `name`, or the second of them for `name #2`.
    pub fn find(&self, name: &str, lines: &[&str], is_python: bool) -> Result<Self, String> {
        let (words, ordinal) = match name.rsplit_once(" #").map(|(words, number)| (words, number.parse::<usize>())) {
            Some((words, Ok(ordinal))) => (words, Some(ordinal)),
            _ => (name, None),
        };
        let inside = self.body.clone().unwrap_or_default();
        let matches: Vec<usize> = inside.filter(|&index| starts_with(lines[index], words)).collect();
        let first = match (ordinal, &matches[..]) {
            (None, &[only]) => only,
            (Some(ordinal), _) if (1..=matches.len()).contains(&ordinal) => matches[ordinal - 1],
            (None, [_, _, ..]) => {
                let numbers: Vec<_> = matches.iter().map(|index| index + 1).collect();
                return Err(format!("`{name}` is on lines {numbers:?}; name the item around it, or write `{name} #2`"));
            }
            _ => return Err(format!("`{name}` is not there")),
        };
        let found = if is_python { python_item(first, lines) } else { rust_item(first, lines) };
        found.ok_or_else(|| format!("`{name}` has no end"))
    }
}

fn starts_with(line: &str, words: &str) -> bool {
    let mut line = line.trim_start();
    if line.starts_with("pub(") {
        line = line.split_once(") ").map_or(line, |(_, rest)| rest);
    }
    for qualifier in ["pub ", "const ", "unsafe ", "async ", ""] {
        if let Some(rest) = line.strip_prefix(words) {
            return !(rest.starts_with(is_word) && words.ends_with(is_word));
        }
        line = line.strip_prefix(qualifier).unwrap_or(line);
    }
    false
}

pub(crate) fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn rust_item(first: usize, lines: &[&str]) -> Option<Item> {
    let depth = indentation(lines[first]);
    let mut opening = None;
    for (index, line) in lines.iter().enumerate().skip(first) {
        let code = line.split(" // ").next().unwrap_or(line).trim();
        let is_level = indentation(line) == depth;
        let is_last = match opening {
            Some(_) => is_level && code.starts_with('}') && !code.ends_with('{'),
            None => code.ends_with(';') || is_level && code.ends_with(['}', ',']),
        };
        if is_last {
            return Some(Item { top: top(first, lines), lines: first..index + 1, body: opening.map(|at| at..index) });
        }
        if opening.is_none() && code.ends_with('{') {
            opening = Some(index + 1);
        }
    }
    None
}

fn python_item(first: usize, lines: &[&str]) -> Option<Item> {
    let depth = indentation(lines[first]);
    let (mut opening, mut end, mut is_in_string) = (None, first, false);
    for (index, line) in lines.iter().enumerate().skip(first) {
        let code = line.split('#').next().unwrap_or(line).trim();
        if !is_in_string && code.is_empty() {
            continue;
        }
        if !is_in_string && index > first && indentation(line) <= depth && !code.starts_with([')', ']', '}']) {
            break;
        }
        end = index + 1;
        if opening.is_none() && code.ends_with(':') {
            opening = Some(end);
        }
        is_in_string ^= (line.matches("\"\"\"").count() + line.matches("'''").count()) % 2 == 1;
    }
    (end > first).then(|| Item { top: top(first, lines), lines: first..end, body: opening.map(|at| at..end) })
}

/// The first line of the attributes, decorators and doc comments above an item.
fn top(first: usize, lines: &[&str]) -> usize {
    let (mut top, mut is_in_attribute) = (first, false);
    for line in lines[..first].iter().rev().map(|line| line.trim()) {
        let opens = line.starts_with("#[") || line.starts_with('@');
        if !(opens || is_in_attribute || line.starts_with("//") || line.ends_with(")]")) {
            break;
        }
        is_in_attribute = !opens && (is_in_attribute || !line.starts_with("//"));
        top -= 1;
    }
    top
}
