//! The result of scanning a config, and of scanning whatever a target turns out to be.

use std::fmt;

use jiff::Timestamp;
use serde::Serialize;

use super::{Format, Report, SCHEMA_VERSION, html, model, sarif, terminal};
use crate::error::ErrorKind;
use crate::finding::{Finding, SourceLine};
use crate::policy::{Judgement, Policy, Verdict};
use crate::text;

/// The result of scanning a client's config. It serialises as `report.schema.json` describes.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ConfigReport {
    /// As it was typed.
    pub target: String,
    /// In UTC, to the millisecond.
    pub scanned_at: String,
    /// The number of servers.
    pub server_count: usize,
    /// In the config's order.
    pub servers: Vec<ServerReport>,
    /// Those across servers. Each server has its own.
    pub findings: Vec<Finding>,
    /// The worst of the servers' verdicts and of that on `findings`.
    pub verdict: Verdict,
    /// The policy's name.
    pub policy: String,
    /// What in `findings` led to the verdict.
    pub reasons: Vec<String>,
    /// The highest of the servers' scores and of that of `findings`.
    pub score: u32,
    /// The version of the JSON form.
    pub schema_version: u32,
}

/// One entry of a config.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ServerReport {
    /// The name that the config gives it.
    pub name: String,
    /// On what it launches, and on its launch line.
    #[serde(flatten)]
    pub report: Report,
    /// Why it could not be scanned in full. Its verdict is then fail.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Its command or its address, with secrets masked.
    pub launch: String,
    /// The file that holds the entry.
    pub config: String,
    /// Its line in that file.
    pub line: u32,
    #[serde(skip)]
    #[doc(hidden)]
    pub error_kind: Option<ErrorKind>,
    /// What the paths of its findings are relative to, if it is on this machine.
    #[serde(skip)]
    #[doc(hidden)]
    pub folder: Option<String>,
    #[serde(skip)]
    #[doc(hidden)]
    pub program: Option<String>,
}

/// The report on a target that may have been a config.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Scan {
    /// It was one server, package or skill.
    Target(Box<Report>),
    /// It was a client's config.
    Config(Box<ConfigReport>),
}

impl ConfigReport {
    /// Judges the findings across servers, and sums up.
    #[doc(hidden)]
    pub fn new(
        target: &str,
        servers: Vec<ServerReport>,
        mut findings: Vec<Finding>,
        policy: &Policy,
        now: Timestamp,
    ) -> Self {
        let Judgement { verdict, reasons, score } = policy.judge_together(&mut findings, now);
        Self {
            target: text::path(target),
            scanned_at: format!("{now:.3}"),
            server_count: servers.len(),
            verdict: servers.iter().map(|server| server.report.verdict).fold(verdict, Verdict::max),
            score: servers.iter().map(|server| server.report.score).fold(score, u32::max),
            servers,
            findings,
            policy: policy.name().into(),
            reasons,
            schema_version: SCHEMA_VERSION,
        }
    }

    /// The report as text that ends in a line feed.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Terminal { colour } => fmt::from_fn(|out| terminal::write_config(out, self, colour)).to_string(),
            Format::Json => format!("{:#}\n", serde_json::json!(self)),
            Format::Sarif => format!("{:#}\n", sarif::config_log(self)),
            Format::Html => fmt::from_fn(|out| html::write_config(out, self)).to_string(),
            Format::Model => fmt::from_fn(|out| model::write_config(out, self)).to_string(),
        }
    }
}

impl ServerReport {
    /// An entry that was scanned without an error.
    #[doc(hidden)]
    pub fn new(name: String, report: Report, entry: SourceLine) -> Self {
        let SourceLine { file: config, line, text: launch, .. } = entry;
        Self { name, report, error: None, launch, config, line, error_kind: None, folder: None, program: None }
    }

    /// What its line in a list of servers says after its name. It holds no scanned text.
    pub(super) fn outline(&self) -> String {
        let Report { score, tool_count, capabilities, .. } = &self.report;
        match self.error {
            Some(_) => "not scanned".into(),
            None if self.report.coverage.files + tool_count == 0 => format!("score {score}, code unchecked"),
            None => [&[&*format!("score {score}"), &super::counted(*tool_count, "tool")], &capabilities[..]]
                .concat()
                .join(", "),
        }
    }
}

impl Scan {
    /// What the policy makes of it all.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Target(report) => report.verdict,
            Self::Config(report) => report.verdict,
        }
    }

    /// The report as text that ends in a line feed.
    pub fn render(&self, format: Format) -> String {
        match self {
            Self::Target(report) => report.render(format),
            Self::Config(report) => report.render(format),
        }
    }
}
