//! Links that are not what they seem.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use url::{Host, Url};

/// In Markdown or in HTML, with an address as its label.
static LABELLED: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [
        r"\[(?<label>https?://[^\]\s]+)\]\((?<target>https?://[^)\s]+)",
        r#"href=["'](?<target>https?://[^"'\s]+)["'][^<>]*>(?<label>https?://[^<\s]+)"#,
    ]
    .map(|source| Regex::new(source).expect("the pattern is valid"))
});

/// The last two labels of the host, or its number.
fn site(address: &str) -> Option<String> {
    Some(match Url::parse(address).ok()?.host()? {
        Host::Domain(name) => name.rmatch_indices('.').nth(1).map_or(name, |(at, _)| &name[at + 1..]).to_owned(),
        number => number.to_string(),
    })
}

/// The first link that shows one site and leads to another.
pub fn disguised(text: &str) -> Option<Range<usize>> {
    let patterns = text.contains("://").then(|| LABELLED.iter())?;
    patterns
        .flat_map(|pattern| pattern.captures_iter(text))
        .find_map(|link| (site(&link["label"])? != site(&link["target"])?).then(|| link.get_match().range()))
}
