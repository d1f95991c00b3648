//! An agent skill: a `SKILL.md` with front matter, which counts as a prompt.

use super::{Item, ItemKind, Origin, Role, Text};
use crate::finding::Place;

pub fn parse(path: &str, markdown: &str) -> Item {
    let front = markdown.strip_prefix("---").and_then(|rest| rest.split_once("\n---")).map_or("", |(front, _)| front);
    let place = Some(Place { path: path.into(), line: 1, column: 1 });
    let folder = path.rsplit('/').nth(1).unwrap_or("skill");
    Item {
        kind: ItemKind::Prompt,
        origin: Origin::Skill,
        name: field(front, "name").unwrap_or_else(|| folder.into()),
        description: field(front, "description").unwrap_or_default(),
        texts: vec![Text { role: Role::Content, parameter: None, text: markdown.into(), place: place.clone() }],
        schema: String::new(),
        place,
    }
}

/// A scalar of the front matter. Whatever this misreads is still scanned, as a part of the whole file.
fn field(front: &str, key: &str) -> Option<String> {
    let mut lines = front.lines();
    let first = lines.find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))?;
    let first = first.trim().trim_start_matches(['>', '|', '-', '+']);
    let rest = lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t'])).map(str::trim);
    Some([first].into_iter().chain(rest).collect::<Vec<_>>().join(" ").trim().trim_matches(['"', '\'']).into())
}

/// Each fenced block, with its language and the number of the line before its first.
pub fn code_blocks(markdown: &str) -> Vec<(&str, u32, String)> {
    let (mut blocks, mut lines) = (Vec::new(), markdown.lines().zip(1..));
    while let Some((line, number)) = lines.next() {
        let Some(fence) = ["```", "~~~"].into_iter().find(|fence| line.trim_start().starts_with(fence)) else {
            continue;
        };
        let body = lines.by_ref().map(|(line, _)| line).take_while(|line| !line.trim_start().starts_with(fence));
        let body: Vec<_> = body.map(|line| line.strip_prefix("$ ").unwrap_or(line)).collect();
        blocks.push((line.trim().trim_start_matches(['`', '~', ' ']), number, body.join("\n")));
    }
    blocks
}
