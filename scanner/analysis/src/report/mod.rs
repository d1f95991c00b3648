//! The result of a scan, and the forms that it is written in.

mod config;
mod html;
mod model;
mod sarif;
mod terminal;

use std::fmt::{self, Display};

use serde::Serialize;

pub use self::config::{ConfigReport, Scan, ServerReport};
use crate::coverage::Coverage;
use crate::finding::Finding;
use crate::policy::Verdict;
use crate::surface::{Item, ItemKind, Origin, hash};
use crate::text;
use data_encoding::HEXLOWER;
use sha2::{Digest, Sha256};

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
    /// What was fetched, if anything was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release: Option<Release>,
    /// Each dependency that was to be scanned too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dependencies: Vec<Dependency>,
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
    /// A package of npm's, or a `.tgz`.
    Npm,
    /// A package of Python's, or a wheel.
    Pypi,
    /// Any other archive.
    Archive,
    /// A git repository, on any host.
    Github,
    /// In a config, a container.
    Docker,
    /// In a config, a remote server.
    Url,
    /// In a config, a program whose code was not found.
    Command,
}

/// The version that a name or an address led to.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Release {
    /// The package's name, or the repository's address.
    pub name: String,
    /// Its version, or the commit.
    pub version: String,
    /// The archives that were scanned. Paths in any but the first start with its name.
    pub files: Vec<ReleaseFile>,
}

/// An archive of a [`Release`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReleaseFile {
    /// Its name.
    pub name: String,
    /// Its hash, in hexadecimal.
    pub sha256: String,
}

/// A package that installing the target would bring.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Dependency {
    /// Its name.
    pub name: String,
    /// Empty if none could be chosen.
    pub version: String,
    /// From the direct dependency down to the package that asks for this one.
    pub via: Vec<String>,
    /// Those that it brings.
    pub capabilities: Vec<&'static str>,
    /// What installing it runs.
    pub hooks: Vec<String>,
    /// Why it was not scanned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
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
        let mut lines = vec![
            ("Policy", self.policy.clone()),
            ("Reasons", or_none(reasons.join(", "))),
            ("Surface", counts.map(|(count, noun)| counted(count, noun)).join(", ")),
            ("Fingerprint", self.fingerprint.clone()),
            ("Capabilities", or_none(self.capabilities.join(", "))),
            ("Analysed", analysed),
        ];
        if !self.dependencies.is_empty() {
            let scanned = self.dependencies.iter().filter(|it| it.error.is_none()).count();
            let hooks = self.dependencies.iter().filter(|it| !it.hooks.is_empty()).count();
            lines.push((
                "Dependencies",
                format!("{scanned} of {} scanned, {hooks} with install hooks", self.dependencies.len()),
            ));
        }
        lines
    }

    /// The summary for a person, with the version that was fetched.
    fn summary_with_release(&self) -> Vec<(&'static str, String)> {
        let release = self.release.iter().map(|it| ("Fetched", format!("{} {}", it.name, it.version)));
        release.chain(self.summary()).collect()
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Display for TargetKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["dir", "file", "tools", "npm", "pypi", "archive", "github", "docker", "url", "command"][*self as usize])
    }
}

impl SurfaceEntry {
    pub(crate) fn new(item: &Item) -> Self {
        Self { kind: item.kind, name: text::path(&item.name), hash: hash::of_item(item) }
    }
}

impl ItemDetails {
    pub(crate) fn new(item: &Item) -> Self {
        Self {
            name: text::path(&item.name),
            description: text::line(&item.description, 300),
            parameters: item.parameters().map(|(name, _)| text::line(name, 100)).collect(),
            origin: item.origin,
            location: item.place.as_ref().map(|place| format!("{}:{}", text::path(&place.path), place.line)),
            deep_hash: hash::deep(item),
        }
    }
}

impl Release {
    #[doc(hidden)]
    pub fn new(name: &str, version: &str, archives: &[(String, Vec<u8>)]) -> Self {
        let file = |(name, content): &(String, Vec<u8>)| ReleaseFile {
            name: text::path(name),
            sha256: HEXLOWER.encode(&Sha256::digest(content)),
        };
        Self {
            name: text::line(name, 300),
            version: text::line(version, 100),
            files: archives.iter().map(file).collect(),
        }
    }
}

impl Dependency {
    #[doc(hidden)]
    pub fn new(name: &str, version: &str, via: &[String]) -> Self {
        Self {
            name: text::line(name, 300),
            version: text::line(version, 100),
            via: via.iter().map(|name| text::line(name, 300)).collect(),
            capabilities: Vec::new(),
            hooks: Vec::new(),
            error: None,
        }
    }
}
