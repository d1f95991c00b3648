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
    let entries = if page.content_type.ends_with("json") {
        let invalid = |error| Error::invalid(format!("{} is not a page of a package index: {error}", shown(&page.url)));
        serde_json::from_slice::<Page>(&page.body).map_err(invalid)?.files
    } else {
        links(&heimdall_base::text::decode(&page.body))
    };
    Ok(entries.into_iter().filter_map(|entry| entry.into_file(&page.url)).collect())
}

impl Entry {
    fn into_file(self, page: &Url) -> Option<File> {
        // A page must not point at this machine's files.
        let url = page.join(&self.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        let is_set = |value: &Value| !matches!(value, Value::Null | Value::Bool(false));
        Some(File {
            hash: self.hashes.iter().filter_map(|(algorithm, digest)| Hash::from_hex(algorithm, digest)).max(),
            requires_python: self.requires_python.and_then(|text| text.parse().ok()),
            is_yanked: is_set(&self.yanked),
            has_metadata: is_set(&self.core_metadata),
            ..File::named(&self.filename, url)?
        })
    }
}

fn links(html: &str) -> Vec<Entry> {
    static ANCHOR: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?i-u)<a\s(?u:(?:"[^"]*"|'[^']*'|[^>"'])*)>"#));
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
                "data-core-metadata" => entry.core_metadata = (value != "false").into(),
                _ => {}
            }
        }
        entry
    };
    ANCHOR.find_iter(html).map(entry).collect()
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// The entities that occur in addresses and version ranges.
fn unescape(text: &str) -> String {
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&#60;", "<"), ("&#62;", ">"), ("&#61;", "="), ("&amp;", "&")];
    entities.iter().fold(text.into(), |text, (entity, character)| text.replace(entity, character))
}
