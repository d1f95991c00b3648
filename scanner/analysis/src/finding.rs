//! What a detector states. Only the policy turns findings into a verdict.

use serde::Serialize;

use crate::rules::{Class, Confidence, Rule, Severity};
use crate::text;

/// One thing that a scan found. Its strings are single lines, with secrets masked and invisible characters spelt out.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule, such as `injection/instruction-override`.
    pub id: &'static str,
    /// `injection`, `capability`, `provenance`, `gate`, `drift` or `composition`.
    pub category: &'static str,
    /// How bad it is.
    pub severity: Severity,
    /// How rarely the rule is wrong.
    pub confidence: Confidence,
    /// The rule in a few words.
    pub title: &'static str,
    /// What was found here. It may quote scanned text.
    pub detail: String,
    /// The scanned text that shows it, in at most 120 characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<String>,
    /// `FILE:LINE`, `tool:NAME`, `tool:NAME/param:NAME`, `package.json:scripts` and the like.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// It fails every policy, unless it is waived.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub gate: bool,
    /// It describes the target and is no alarm.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub profile: bool,
    /// The policy waives it.
    #[serde(skip)]
    pub waived: bool,
    /// What to do about it.
    pub advice: &'static str,
    /// The line that it is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceLine>,
    /// For a flow of data, every step from its source to its sink.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flow: Vec<Step>,
}

/// A line of a scanned file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SourceLine {
    /// Relative to the target.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// The line, or the part of a long one that matters.
    pub text: String,
    #[serde(skip)]
    pub(crate) column: u32,
}

/// One step of a flow of data.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// Where it happens.
    #[serde(flatten)]
    pub source: SourceLine,
    /// What happens there.
    pub note: String,
}

/// A file that was not analysed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NotAnalysed {
    /// Relative to the target.
    pub path: String,
    /// Why not.
    pub reason: String,
}

/// A line of a file. Lines and columns start at 1, and columns count bytes.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub path: String,
    pub line: u32,
    pub column: u32,
}

impl Step {
    pub(crate) fn new(place: &Place, note: &str) -> Self {
        Self { source: place.into(), note: text::line(note, 200) }
    }
}

impl From<&Place> for SourceLine {
    fn from(place: &Place) -> Self {
        Self { file: place.path.clone(), line: place.line, text: String::new(), column: place.column }
    }
}

/// For the detectors, here and in `heimdall-scanner`.
#[doc(hidden)]
impl Finding {
    pub fn new(rule: &Rule, detail: impl AsRef<str>) -> Self {
        let prefix = rule.id.split_once('/').map_or(rule.id, |(prefix, _)| prefix);
        Self {
            id: rule.id,
            category: if prefix == "waiver" { "provenance" } else { prefix },
            severity: rule.severity,
            confidence: rule.confidence,
            title: rule.title,
            detail: text::line(detail.as_ref(), 500),
            evidence: None,
            location: None,
            gate: rule.class == Class::Gate,
            profile: rule.class == Class::Profile,
            waived: false,
            advice: rule.advice,
            source: None,
            flow: Vec::new(),
        }
    }

    pub fn evidence(self, evidence: &str) -> Self {
        Self { evidence: Some(text::line(evidence, 120)).filter(|text| !text.is_empty()), ..self }
    }

    /// Without a location, that of [`at`](Self::at) serves.
    pub fn location(self, location: impl AsRef<str>) -> Self {
        Self { location: Some(text::line(location.as_ref(), 400)), ..self }
    }

    pub fn at<'a>(self, place: impl Into<Option<&'a Place>>) -> Self {
        Self { source: place.into().map(SourceLine::from), ..self }
    }

    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// Whether its location names a tool, a resource or a prompt.
    pub fn is_on_surface(&self) -> bool {
        let start = self.location.as_deref().and_then(|location| location.split_once(':'));
        matches!(start, Some(("tool" | "resource" | "prompt", _)))
    }

    /// The same finding, with each of its files in `folder`.
    pub fn under(mut self, folder: &str) -> Self {
        let (folder, is_on_surface) = (text::path(folder), self.is_on_surface());
        let lines = self.source.iter_mut().chain(self.flow.iter_mut().map(|step| &mut step.source));
        let paths = lines.map(|line| &mut line.file).chain(self.location.iter_mut().filter(|_| !is_on_surface));
        paths.for_each(|path| *path = format!("{folder}/{path}"));
        self
    }

    /// The same finding as a remark that raises no alarm.
    pub fn as_profile(&self) -> Self {
        Self { severity: Severity::Info, gate: false, profile: true, ..self.clone() }
    }
}
