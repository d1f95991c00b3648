//! A project's page on a simple index, in JSON (PEP 691) or HTML (PEP 503).

use std::collections::BTreeMap;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::File;
use crate::{Error, Hash, Response, Result, shown};

pub const ACCEPT: &str =
    "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.01";

#[derive(Deserialize)]
struct Page {
    files: Vec<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Entry {
    filename: String,
    url: String,
    hashes: BTreeMap<String, String>,
    requires_python: Option<String>,
    /// This and the next are `false`, `true`, or something that says more.
    yanked: Value,
    core_metadata: Value,
}

pub fn parse(page: &Response) -> Result<Vec<File>> {
    let (base, entries) = if page.content_type.ends_with("json") {
        let invalid = |error| Error::invalid(format!("{} is not a page of a package index: {error}", shown(&page.url)));
        (page.url.clone(), serde_json::from_slice::<Page>(&page.body).map_err(invalid)?.files)
    } else {
        links(&heimdall_base::text::decode(&page.body), &page.url)
    };
    Ok(entries.into_iter().filter_map(|entry| entry.into_file(&base)).collect())
}

impl Entry {
    fn into_file(self, page: &Url) -> Option<File> {
        // A page must not point at this machine's files.
        let url = page.join(&self.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        let is_set = |value: &Value| !matches!(value, Value::Null | Value::Bool(false));
        let metadata_hashes = self.core_metadata.as_object().into_iter().flatten();
        Some(File {
            hash: self.hashes.iter().filter_map(|(algorithm, digest)| Hash::from_hex(algorithm, digest)).max(),
            requires_python: self.requires_python.and_then(|text| text.parse().ok()),
            is_yanked: is_set(&self.yanked),
            has_metadata: is_set(&self.core_metadata),
            metadata_hash: metadata_hashes.filter_map(|(name, digest)| Hash::from_hex(name, digest.as_str()?)).max(),
            ..File::named(&self.filename, url)?
        })
    }
}

/// The address that the links start from, and the links.
fn links(html: &str, page: &Url) -> (Url, Vec<Entry>) {
    static ANCHOR: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?i-u)<(?:a|base)\s(?u:(?:"[^"]*"|'[^']*'|[^>"'])*)>"#));
    static ATTRIBUTE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"([a-zA-Z-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+)))?"#));
    let entry = |anchor: regex::Match| {
        let mut entry = Entry::default();
        for attribute in ATTRIBUTE.captures_iter(anchor.as_str()) {
            let value = unescape(attribute.iter().skip(2).flatten().next().map_or("", |value| value.as_str()));
            match attribute[1].to_lowercase().as_str() {
                "href" => {
                    let (url, fragment) = value.split_once('#').unwrap_or((&value, ""));
                    let name = url.split('?').next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
                    entry.filename = percent_decode_str(name).decode_utf8_lossy().into();
                    entry.hashes.extend(fragment.split_once('=').map(|(name, digest)| (name.into(), digest.into())));
                    entry.url = url.into();
                }
                "data-requires-python" => entry.requires_python = Some(value),
                "data-yanked" => entry.yanked = true.into(),
                "data-core-metadata" => {
                    entry.core_metadata = match value.split_once('=') {
                        Some((name, digest)) => serde_json::json!({ name: digest }),
                        None => (value != "false").into(),
                    };
                }
                _ => {}
            }
        }
        entry
    };
    let (bases, anchors): (Vec<_>, Vec<_>) =
        ANCHOR.find_iter(html).partition(|tag| tag.as_str()[1..].starts_with(['b', 'B']));
    let base = bases.into_iter().map(entry).find(|it| !it.url.is_empty()).and_then(|it| page.join(&it.url).ok());
    (base.unwrap_or_else(|| page.clone()), anchors.into_iter().map(entry).collect())
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// Numeric references, and the named ones that servers escape with.
fn unescape(text: &str) -> String {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| pattern("&(#?[0-9a-zA-Z]+);"));
    let character = |name: &str| match name.as_bytes() {
        b"lt" => Some('<'),
        b"gt" => Some('>'),
        b"amp" => Some('&'),
        b"quot" => Some('"'),
        b"apos" => Some('\''),
        [b'#', b'x' | b'X', ..] => char::from_u32(u32::from_str_radix(&name[2..], 16).ok()?),
        _ => char::from_u32(name.strip_prefix('#')?.parse().ok()?),
    };
    let replace = |found: &regex::Captures| character(&found[1]).map_or(found[0].into(), String::from);
    REFERENCE.replace_all(text, replace).into()
}

#[test]
fn a_link_has_its_base_its_references_and_the_hash_of_its_metadata() {
    let html = format!(
        "<BASE href='/files/'><a href='a-1.0&#43;cpu-py3-none-any.whl?x=1&amp;lt;' data-requires-python='&#x3E;=3.9' \
         data-core-metadata='{}'>a</a>",
        Hash::sha256(b"Name: a").to_string().replace(':', "=")
    );
    let (base, mut entries) = links(&html, &Url::parse("https://a.test/simple/a/").unwrap());
    let file = entries.pop().unwrap().into_file(&base).unwrap();
    assert!(entries.is_empty());
    assert_eq!(file.url.as_str(), "https://a.test/files/a-1.0+cpu-py3-none-any.whl?x=1&lt;");
    assert_eq!(file.requires_python.unwrap().to_string(), ">=3.9");
    assert_eq!(file.metadata_hash, Some(Hash::sha256(b"Name: a")));
}
