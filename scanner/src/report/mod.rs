//! The result of a scan, and the forms that it is written in.

mod html;
mod model;
mod sarif;
mod terminal;

use std::fmt::{self, Display};

use serde::Serialize;

use crate::coverage::Coverage;
use crate::finding::Finding;
use crate::policy::Verdict;
use crate::sources::Sources;
use crate::surface::{Item, ItemKind, Origin, hash};
use crate::text;

pub(crate) const SCHEMA_VERSION: u32 = 1;

/// The result of a scan. It serialises as `report.schema.json` describes.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// As it was typed.
    pub target: String,
    /// What the target is.
    pub kind: TargetKind,
    /// In UTC, to the millisecond.
    pub scanned_at: String,
    /// A hash of all the tools.
    pub fingerprint: String,
    /// What the policy makes of the findings.
    pub verdict: Verdict,
    /// The policy's name.
    pub policy: String,
    /// What led to the verdict.
    pub reasons: Vec<String>,
    /// From 0, for no risk found, to 100.
    pub score: u32,
    /// The number of tools.
    pub tool_count: usize,
    /// The number of resources.
    pub resource_count: usize,
    /// The number of prompts and skills.
    pub prompt_count: usize,
    /// Those seen in code and those that dependencies bring, sorted.
    pub capabilities: Vec<&'static str>,
    /// Every tool, resource and prompt, by kind and then by name.
    pub surface: Vec<SurfaceEntry>,
    /// Gates, then anomalies, then profile findings, each by severity.
    pub findings: Vec<Finding>,
    /// How much of the code was analysed.
    pub coverage: Coverage,
    /// More about each entry of `surface`, in the same order.
    pub items: Vec<ItemDetails>,
    /// The version of the JSON form.
    pub schema_version: u32,
}

/// What a target is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TargetKind {
    /// A folder.
    Dir,
    /// One file of code, or one skill.
    File,
    /// A tools dump.
    Tools,
    /// A `.tgz`.
    Npm,
    /// A wheel.
    Pypi,
    /// Any other archive.
    Archive,
}

/// A tool, resource or prompt, as a baseline stores it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SurfaceEntry {
    /// Which of the three it is.
    pub kind: ItemKind,
    /// Its name.
    pub name: String,
    /// A hash of its name, its description and its parameters at the top level.
    pub hash: String,
}

/// What a [`SurfaceEntry`] leaves out.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ItemDetails {
    /// Its name.
    pub name: String,
    /// The start of its description.
    pub description: String,
    /// The names of its parameters at the top level.
    pub parameters: Vec<String>,
    /// Where it was read from.
    pub origin: Origin,
    /// `FILE:LINE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// A hash that also covers nested parameters, titles and, in a dump, types and defaults.
    pub deep_hash: String,
}

/// A form of a [`Report`]. Scanned text stays text in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// For a person: each finding with its source line and what to do about it.
    Terminal {
        /// With ANSI colours.
        colour: bool,
    },
    /// For a program, and as a later scan's [`Baseline`](crate::Baseline).
    Json,
    /// SARIF 2.1.0, with code flows.
    Sarif,
    /// One page that loads nothing and runs no script.
    Html,
    /// For a model: it says where each finding is, and repeats none of the scanned text.
    Model,
}

impl Report {
    /// The report as text that ends in a line feed.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Terminal { colour } => fmt::from_fn(|out| terminal::write(out, self, colour)).to_string(),
            Format::Json => format!("{:#}\n", serde_json::json!(self)),
            Format::Sarif => format!("{:#}\n", sarif::log(self)),
            Format::Html => fmt::from_fn(|out| html::write(out, self)).to_string(),
            Format::Model => fmt::from_fn(|out| model::write(out, self)).to_string(),
        }
    }

    fn risks(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| !finding.profile)
    }

    fn profile(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.profile)
    }

    /// The lines of the summary, each with its label. None holds scanned text.
    fn summary(&self) -> Vec<(&'static str, String)> {
        let counts = [(self.tool_count, "tool"), (self.resource_count, "resource"), (self.prompt_count, "prompt")];
        let or_none = |list: String| if list.is_empty() { "none".into() } else { list };
        let mut reasons = self.reasons.clone();
        reasons.dedup();
        let Coverage { files, files_analysed, share, .. } = self.coverage;
        let analysed = match files {
            0 => "no code".into(),
            _ => format!(
                "{files_analysed} of {}, {}% of the code",
                counted(files, "file"),
                (share * 1000.0).round() / 10.0
            ),
        };
        vec![
            ("Policy", self.policy.clone()),
            ("Reasons", or_none(reasons.join(", "))),
            ("Surface", counts.map(|(count, noun)| counted(count, noun)).join(", ")),
            ("Fingerprint", self.fingerprint.clone()),
            ("Capabilities", or_none(self.capabilities.join(", "))),
            ("Analysed", analysed),
        ]
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Display for TargetKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["dir", "file", "tools", "npm", "pypi", "archive"][*self as usize])
    }
}

impl SurfaceEntry {
    pub(crate) fn new(item: &Item) -> Self {
        Self { kind: item.kind, name: text::path(&item.name), hash: hash::of_item(item) }
    }
}

impl ItemDetails {
    pub(crate) fn new(item: &Item, sources: &Sources) -> Self {
        let place = item.place.as_ref().map(|place| sources.resolve(place));
        Self {
            name: text::path(&item.name),
            description: text::line(&item.description, 300),
            parameters: item.parameters().map(|(name, _)| text::line(name, 100)).collect(),
            origin: item.origin,
            location: place.map(|place| format!("{}:{}", text::path(&place.path), place.line)),
            deep_hash: hash::deep(item),
        }
    }
}
