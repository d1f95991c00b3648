//! The hashes that baselines store. They are those of `mcp-heimdall-scan`, which JavaScript computed.

use std::cmp::Ordering;

use sha2::{Digest, Sha256};

use super::{Item, ItemKind, Role};

fn digest(text: &str) -> String {
    data_encoding::HEXLOWER.encode(&Sha256::digest(text)[..8])
}

fn by_utf16(a: &str, b: &str) -> Ordering {
    a.encode_utf16().cmp(b.encode_utf16())
}

/// As JavaScript's `trim`.
fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() && c != '\u{85}' || c == '\u{feff}')
}

fn canonical(item: &Item) -> String {
    let mut parameters: Vec<_> = item.parameters().map(|(name, text)| format!("{name}:{}", trim(text))).collect();
    parameters.sort_by(|a, b| by_utf16(a, b));
    let description = item.raw_description.as_ref().unwrap_or(&item.description);
    format!("{}\n{}\n{}", item.name, trim(description), parameters.join("|"))
}

pub fn of_item(item: &Item) -> String {
    digest(&canonical(item))
}

pub fn without_parameters(name: &str, description: &str) -> String {
    digest(&format!("{name}\n{}\n", trim(description)))
}

/// Covers what [`of_item`] leaves out: nested parameters, titles, types, defaults and the body of a skill.
pub fn deep(item: &Item) -> String {
    let kept = item
        .texts
        .iter()
        .filter(|text| !matches!(text.role, Role::Content | Role::Loose) || item.origin == super::Origin::Skill);
    let mut texts: Vec<_> = kept.map(|text| (&text.parameter, trim(&text.text))).collect();
    texts.sort();
    digest(&serde_json::json!([canonical(item), texts, item.schema]).to_string())
}

pub fn fingerprint<'a>(items: impl IntoIterator<Item = &'a Item>) -> String {
    let mut tools: Vec<_> = items.into_iter().filter(|item| item.kind == ItemKind::Tool).map(canonical).collect();
    tools.sort_by(|a, b| by_utf16(a, b));
    digest(&serde_json::json!(tools).to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_hashes_stay_valid() {
        let dump = r#"[{"name": "add", "description": " Add two numbers.\n",
            "inputSchema": {"properties": {"b": {"description": "Second"}, "a": {"title": "A"}}}}]"#;
        let items = crate::surface::dump::parse("dump", dump).unwrap();
        assert_eq!(of_item(&items[0]), "5918368742a38416");
        assert_eq!(fingerprint(&items), "6dd3092c42b52fb7");
        assert_eq!(fingerprint([]), "4f53cda18c2baa0c");
        assert_eq!(by_utf16("\u{1f600}", "\u{ff5e}"), Ordering::Less);
    }
}
