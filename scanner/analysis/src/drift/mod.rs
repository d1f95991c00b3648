//! What changed since an earlier report.

mod old_view;

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use self::old_view::OldView;
use crate::error::Error;
use crate::files::Tree;
use crate::finding::Finding;
use crate::surface::{Item, ItemKind, Origin, hash};
use crate::{rules, text};

/// An earlier JSON report, of this scanner or of `mcp-heimdall-scan`.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Baseline {
    /// Missing from a config's report, and from each server in one of `mcp-heimdall-scan`.
    surface: Option<Vec<Entry>>,
    servers: Option<Vec<ServerBaseline>>,
    #[serde(default)]
    capabilities: Vec<String>,
    /// This and `items` are missing from the reports of `mcp-heimdall-scan`.
    schema_version: Option<u32>,
    #[serde(default)]
    items: Vec<DeepEntry>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct ServerBaseline {
    pub name: String,
    pub launch: Option<String>,
    pub error: Option<String>,
    #[serde(flatten)]
    pub report: Baseline,
}

#[derive(Clone, Debug, Deserialize)]
struct Entry {
    kind: ItemKind,
    name: String,
    hash: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct DeepEntry {
    origin: Origin,
    deep_hash: String,
}

/// What the two scans hold under one kind and name.
#[derive(Default)]
struct Pair<'a> {
    before: Vec<(&'a Entry, Option<&'a DeepEntry>)>,
    now: Vec<&'a Item>,
}

impl Baseline {
    /// Reads a report. `name` is what errors call it.
    pub fn from_json(name: &str, json: &str) -> Result<Self, Error> {
        let wrong = |cause: String| Error::invalid(name, format!("not a report made with --json: {cause}"));
        match serde_json::from_str(json).map_err(|error| wrong(error.to_string()))? {
            Self { surface: None, servers: None, .. } => Err(wrong("it has no `surface` and no `servers`".into())),
            baseline => Ok(baseline),
        }
    }

    /// Each server, if this is the report on a config.
    #[doc(hidden)]
    pub fn servers(&self) -> Option<&[ServerBaseline]> {
        self.servers.as_deref()
    }

    pub(crate) fn compare(&self, items: &[Item], capabilities: &[&'static str], tree: Option<&Tree>) -> Vec<Finding> {
        let (surface, items) = self.surface.as_deref().map_or((&[][..], &[][..]), |surface| (surface, items));
        let mut pairs = BTreeMap::<_, Pair>::new();
        let key = |kind: ItemKind, name: &str| (kind, text::path(name));
        for (index, entry) in surface.iter().enumerate() {
            let deep = self.items.get(index).filter(|_| self.items.len() == surface.len());
            pairs.entry(key(entry.kind, &entry.name)).or_default().before.push((entry, deep));
        }
        items.iter().for_each(|item| pairs.entry(key(item.kind, &item.name)).or_default().now.push(item));
        let old = tree.filter(|_| self.schema_version.is_none()).map(OldView::new);
        let stored: BTreeSet<_> = surface.iter().map(|entry| &entry.hash).collect();
        // A baseline that knows the parameters of a tool in the source was made from a dump, and missed nothing.
        let is_whole =
            items.iter().any(|item| item.parameters().next().is_some() && stored.contains(&hash::of_item(item)));
        let (mut findings, mut unchecked) = (Vec::new(), 0);
        for ((kind, name), Pair { before, now }) in pairs {
            let old = old.as_ref().filter(|_| !is_whole && now.iter().all(|item| item.origin != Origin::Dump));
            let old_view_holds = old.is_some_and(|old| before.iter().any(|(entry, _)| old.has_hash(&entry.hash)));
            let is_known = |item: &Item| {
                before.iter().any(|(entry, deep)| {
                    let deep = deep.filter(|deep| deep.origin == item.origin);
                    entry.hash == hash::of_item(item) && deep.is_none_or(|deep| deep.deep_hash == hash::deep(item))
                        || old.is_some() && entry.hash == hash::without_parameters(&item.name, &item.description)
                })
            };
            let (rule, what, item) = match now.iter().find(|item| !is_known(item)) {
                None if !now.is_empty() || old_view_holds => continue,
                None => (&rules::SURFACE_REMOVED, "is gone", None),
                Some(_) if old_view_holds || before.is_empty() && old.is_some_and(|old| !old.has_name(kind, &name)) => {
                    unchecked += 1;
                    continue;
                }
                Some(item) if before.is_empty() => (&rules::SURFACE_ADDED, "is new", Some(item)),
                Some(item) => (&rules::DESCRIPTION_CHANGED, "has another description or other parameters", Some(item)),
            };
            let finding = Finding::new(rule, format!("The {} `{name}` {what}.", kind.name()));
            let finding =
                finding.location(format!("{}:{name}", kind.name())).at(item.and_then(|item| item.place.as_ref()));
            findings.push(finding.evidence(item.map_or("", |item| &item.description)));
        }
        for capability in capabilities.iter().filter(|&name| !self.capabilities.iter().any(|known| known == name)) {
            if old.as_ref().is_some_and(|old| !old.would_see(capability)) {
                unchecked += 1;
                continue;
            }
            findings
                .push(Finding::new(&rules::CAPABILITY_ADDED, format!("It now has {capability}.")).evidence(capability));
        }
        if unchecked > 0 {
            let detail =
                format!("mcp-heimdall-scan saw less: {unchecked} items or capabilities were not fully compared.");
            findings.push(Finding::new(&rules::OLD_BASELINE, detail));
        }
        findings
    }
}
