//! An agent skill: a `SKILL.md` with front matter, which counts as a prompt.

use std::collections::BTreeMap;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::{Item, ItemKind, Origin, Role, Text};
use crate::finding::Place;
use crate::yaml;

pub fn parse(path: &str, markdown: &str) -> Item {
    let front = markdown.strip_prefix("---").and_then(|rest| rest.split_once("\n---")).map_or("", |(front, _)| front);
    let fields = yaml::parse(front).ok().and_then(|documents| documents.into_iter().next()).unwrap_or_default();
    // Clients also take front matter that is not valid YAML, such as `description: Use when: asked`.
    let field = |key: &str| fields[key].as_str().map(|text| text.trim().into()).or_else(|| raw_field(front, key));
    let place = Some(Place { path: path.into(), line: 1, column: 1 });
    let folder = path.rsplit('/').nth(1).unwrap_or("skill");
    Item {
        kind: ItemKind::Prompt,
        origin: Origin::Skill,
        name: field("name").unwrap_or_else(|| folder.into()),
        description: field("description").unwrap_or_default(),
        raw_description: Some(raw_field(front, "description").unwrap_or_default()),
        texts: vec![Text { role: Role::Content, parameter: None, text: markdown.into(), place: place.clone() }],
        schema: String::new(),
        place,
    }
}

/// The lines of a field, joined. Whatever this misreads is still scanned, as a part of the whole file.
fn raw_field(front: &str, key: &str) -> Option<String> {
    let mut lines = front.lines();
    let first = lines.find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))?;
    let first = first.trim().trim_start_matches(['>', '|', '-', '+']);
    let rest = lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t'])).map(str::trim);
    Some([first].into_iter().chain(rest).collect::<Vec<_>>().join(" ").trim().trim_matches(['"', '\'']).into())
}

/// A fenced block of code.
pub struct Block {
    pub language: String,
    /// The number of the line that opens it.
    pub line: u32,
    /// Without the `$ ` of a prompt.
    pub code: String,
}

/// Each fenced block that an agent could take for one.
///
/// CommonMark sees no fence inside HTML or under a deep indent, but a model does. So the text is read a second time,
/// with no indents and no HTML.
pub fn code_blocks(markdown: &str) -> Vec<Block> {
    let mut flat = String::new();
    for line in markdown.lines().map(str::trim_start) {
        flat.extend([if line.starts_with('<') { "\\" } else { "" }, line, "\n"]);
    }
    let blocks = fenced(&flat).into_iter().chain(fenced(markdown));
    blocks.map(|block| (block.line, block)).collect::<BTreeMap<_, _>>().into_values().collect()
}

fn fenced(markdown: &str) -> Vec<Block> {
    let (mut blocks, mut open) = (Vec::new(), None);
    let (mut line, mut counted) = (1, 0);
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                line += markdown[counted..range.start].matches('\n').count() as u32;
                counted = range.start;
                let language = info.split_whitespace().next().unwrap_or("").into();
                open = Some(Block { language, line, code: String::new() });
            }
            (Event::Text(text), Some(block)) => block.code += &text,
            (Event::End(TagEnd::CodeBlock), _) => blocks.extend(open.take()),
            _ => {}
        }
    }
    for block in &mut blocks {
        let lines: Vec<_> = block.code.lines().map(|line| line.strip_prefix("$ ").unwrap_or(line)).collect();
        block.code = lines.join("\n");
    }
    blocks
}

#[test]
fn blocks_are_found_in_quotes_lists_html_and_indents() {
    let text = "> ```sh title=x\r\n> $ a\r\n> ```\n\n<p>\n```sh\nb\n```\n</p>\n\n        ~~~sh\n        c\n        ~~~\n\n- ```sh\n  d\n  ```\n";
    let blocks = code_blocks(text).into_iter().filter(|block| block.language == "sh");
    let found = Vec::from_iter(blocks.map(|block| format!("{}:{}", block.line, block.code)));
    assert_eq!(found, ["1:a", "6:b", "11:c", "15:d"]);
}

#[test]
fn front_matter_is_yaml_but_hashes_keep_its_spelling() {
    let skill = parse("a/SKILL.md", "---\n\"name\": b\ndescription: \"\\x41 b\"\n---\n");
    assert_eq!((&*skill.name, &*skill.description), ("b", "A b"));
    let spelt = super::hash::without_parameters("b", "\\x41 b");
    assert_eq!(super::hash::of_item(&skill), spelt);
    assert_eq!(parse("a/SKILL.md", "---\ndescription: Use when: asked\n---\n").description, "Use when: asked");
}
