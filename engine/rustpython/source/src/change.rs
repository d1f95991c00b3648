//! A file of edits to published source. `docs/rustpython.md` describes the format.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::Files;
use crate::item::{Item, is_word};

/// The edits that serve one purpose.
pub struct Change {
    edits: Vec<Edit>,
}

struct Edit {
    /// The file and line that ask for it, for messages.
    origin: String,
    file: String,
    items: Vec<String>,
    action: Action,
    text: String,
}

/// Lines are counted from zero here, and from one in a change.
enum Action {
    Replace,
    Body,
    Start,
    End,
    Delete,
    Rename(String),
    Lines(Range<usize>),
    Before(usize),
    After(usize),
    Swap(usize, String),
}

/// New text for a range of bytes.
type Splice = (Range<usize>, String);

impl Change {
    /// `name` is for messages.
    pub fn parse(name: &str, text: &str) -> Result<Self, String> {
        let (mut edits, mut names_test) = (Vec::<Edit>::new(), false);
        for (index, line) in text.lines().enumerate() {
            let origin = format!("{name}:{}", index + 1);
            match (line.strip_prefix("@ "), edits.last_mut()) {
                (Some(place), _) => edits.push(Edit::parse(place, &origin).map_err(|why| format!("{origin}: {why}"))?),
                (None, Some(edit)) => edit.text.extend([line, "\n"]),
                (None, None) if line.starts_with('#') || line.is_empty() => names_test |= line.starts_with("# Test"),
                (None, None) => return Err(format!("{origin}: expected `# a heading` or `@ FILE > ITEM: ACTION`")),
            }
        }
        if !names_test || edits.is_empty() {
            return Err(format!("{name}: a change needs a heading with a line `# Test: ...`, and an edit"));
        }
        Ok(Self { edits })
    }

    /// Every place is looked up in the files as they were, so no change depends on another.
    pub fn apply(changes: &[Self], files: &mut Files) -> Result<(), String> {
        let mut by_file = BTreeMap::<&str, Vec<&Edit>>::new();
        for edit in changes.iter().flat_map(|change| &change.edits) {
            by_file.entry(&edit.file).or_default().push(edit);
        }
        for (file, edits) in by_file {
            let is_made = |edit: &&Edit| edit.items.is_empty() && matches!(edit.action, Action::Replace);
            if !files.contains_key(file) && !edits.iter().all(is_made) {
                return Err(format!("{}: there is no {file}", edits[0].origin));
            }
            let text = files.entry(file.to_owned()).or_default();
            *text = edited(text, &edits)?;
        }
        Ok(())
    }
}

fn edited(text: &str, edits: &[&Edit]) -> Result<String, String> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut splices = Vec::new();
    for edit in edits {
        let found = edit.splices(&lines).map_err(|why| format!("{}: in {}, {why}", edit.origin, edit.file))?;
        splices.extend(found.into_iter().map(|splice| (splice, &edit.origin)));
    }
    splices.sort_by_key(|((range, _), _)| (range.start, range.end));
    let (mut result, mut done, mut previous) = (String::new(), 0, "");
    for ((range, new), origin) in splices {
        let kept = text.get(done..range.start).ok_or_else(|| format!("{origin} overlaps {previous}"))?;
        result.extend([kept, &new]);
        (done, previous) = (range.end, origin);
    }
    Ok(result + &text[done..])
}

impl Edit {
    fn parse(line: &str, origin: &str) -> Result<Self, String> {
        // Both an item and a swapped token may hold a colon.
        let mut readings = line.match_indices(": ").map(|(at, _)| (&line[..at], Action::parse(&line[at + 2..])));
        let (place, action) = readings
            .find_map(|(place, action)| Some((place, action?)))
            .ok_or("expected `@ FILE > ITEM: ACTION`, with one of the actions of docs/rustpython.md")?;
        let mut parts = place.split(" > ").map(str::to_owned);
        let file = parts.next().unwrap_or_default();
        Ok(Self { origin: origin.to_owned(), file, items: parts.collect(), action, text: String::new() })
    }

    fn splices(&self, lines: &[&str]) -> Result<Vec<Splice>, String> {
        let is_python = self.file.ends_with(".py");
        let whole = Item::whole_file(lines.len());
        let item = self.items.iter().try_fold(whole, |outer, name| outer.find(name, lines, is_python))?;
        let offset = |line: usize| lines[..line].iter().map(|line| line.len()).sum::<usize>();
        let bytes = |range: Range<usize>| offset(range.start)..offset(range.end);
        let body = || item.body.clone().ok_or("the item has no body on lines of its own");
        let checked = |range: Range<usize>| match item.top <= range.start && range.end <= item.lines.end {
            true => Ok(range),
            false => Err(format!("the item is on lines {}-{}", item.top + 1, item.lines.end)),
        };
        let text = format!("{}\n", self.text.trim_end());
        let at = |line: usize| line..line;
        let place = match &self.action {
            Action::Replace => item.lines.clone(),
            Action::Body => body()?,
            Action::Start => at(body()?.start),
            Action::End => at(body()?.end),
            Action::Delete if self.text.trim().is_empty() => item.top..item.lines.end,
            Action::Delete => return Err("`delete` takes no text".into()),
            Action::Lines(range) => checked(range.clone())?,
            Action::Before(line) => at(checked(*line..line + 1)?.start),
            Action::After(line) => at(checked(*line..line + 1)?.end),
            Action::Swap(line, token) => {
                let start = offset(checked(*line..line + 1)?.start);
                let start = match token_positions(lines[*line], token)[..] {
                    [column] => start + column,
                    ref columns => return Err(format!("line {} has `{token}` {} times", line + 1, columns.len())),
                };
                return Ok(vec![(start..start + token.len(), text.trim().to_owned())]);
            }
            Action::Rename(new) => {
                let words = self.items.last().ok_or("`rename` needs an item")?;
                let old = words.split(' ').nth(1).ok_or("`rename` needs an item such as `fn name`")?;
                let column = *token_positions(lines[item.lines.start], old).first().ok_or("the item has no name")?;
                let start = offset(item.lines.start);
                return Ok(vec![(start..start, text), (start + column..start + column + old.len(), new.clone())]);
            }
        };
        Ok(vec![(bytes(place), text)])
    }
}

/// Where a token stands on a line, other than as part of a longer word.
fn token_positions(line: &str, token: &str) -> Vec<usize> {
    let is_whole = |&at: &usize| {
        !(token.starts_with(is_word) && line[..at].ends_with(is_word)
            || token.ends_with(is_word) && line[at + token.len()..].starts_with(is_word))
    };
    line.match_indices(token).map(|(at, _)| at).filter(is_whole).collect()
}

impl Action {
    fn parse(text: &str) -> Option<Self> {
        let index = |number: &str| number.parse::<u32>().ok()?.checked_sub(1).map(|index| index as usize);
        Some(match text.trim_end().split_once(' ').unwrap_or((text.trim_end(), "")) {
            ("replace", "") => Self::Replace,
            ("body", "") => Self::Body,
            ("start", "") => Self::Start,
            ("end", "") => Self::End,
            ("delete", "") => Self::Delete,
            ("rename", name) if !name.is_empty() => Self::Rename(name.to_owned()),
            ("before", line) => Self::Before(index(line)?),
            ("after", line) => Self::After(index(line)?),
            ("lines", range) => {
                let (first, last) = range.split_once('-').unwrap_or((range, range));
                Self::Lines(Some(index(first)?..index(last)? + 1).filter(|range| !range.is_empty())?)
            }
            ("swap", rest) => {
                let (line, token) = rest.split_once(' ')?;
                Self::Swap(index(line)?, token.to_owned())
            }
            _ => return None,
        })
    }
}
