//! The policy: the only place where findings become a verdict.

mod parse;

use std::collections::HashSet;

use globset::GlobMatcher;
use jiff::Timestamp;
use serde::Serialize;

use crate::finding::Finding;
use crate::rules::{Severity, WAIVER_EXPIRED};

/// Each fact that a policy can require, with the findings that disprove it.
const FACTS: [(&str, &[&str]); 8] = [
    ("has_repository", &["provenance/no-manifest", "provenance/no-repository"]),
    ("has_license", &["provenance/no-manifest", "provenance/no-license"]),
    ("has_author", &["provenance/no-manifest", "provenance/anonymous-publisher"]),
    ("no_install_scripts", &["provenance/install-script", "provenance/install-script-exec"]),
    ("no_known_vulnerabilities", &["provenance/known-vulnerability", "provenance/vuln-scan-unavailable"]),
    ("all_code_analysed", &["provenance/not-analysed"]),
    ("nothing_unchecked", &["provenance/unchecked", "provenance/vuln-scan-unavailable"]),
    ("tools_extracted", &[]),
];

const MIN_FAILING_SCORE: u32 = 80;

/// What a policy makes of a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Nothing reaches the policy's level for a warning.
    Pass,
    /// Something deserves a look.
    Warn,
    /// A gate, a denied capability, an unmet requirement, or an anomaly that the policy does not bear.
    Fail,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(["PASS", "WARN", "FAIL"][*self as usize])
    }
}

/// What fails, what warns and what is waived.
#[derive(Clone, Debug)]
pub struct Policy {
    name: String,
    gate: Vec<&'static str>,
    deny_capabilities: Vec<&'static str>,
    require: Vec<&'static str>,
    fail_on: Option<Severity>,
    warn_on: Option<Severity>,
    allow: Vec<Waiver>,
}

#[derive(Clone, Debug)]
struct Waiver {
    id: String,
    expires: Option<Timestamp>,
    path: Option<GlobMatcher>,
}

/// What a policy needs to know of a scan, besides its findings.
pub(crate) struct Subject<'a> {
    pub capabilities: &'a [&'static str],
    pub tool_count: usize,
    pub has_advisories: bool,
    /// `server:NAME`, for an entry of a config.
    pub server: Option<&'a str>,
    pub now: Timestamp,
}

pub(crate) struct Judgement {
    pub verdict: Verdict,
    pub reasons: Vec<String>,
    pub score: u32,
}

impl Default for Policy {
    /// Fails on gates, and warns from medium severity.
    fn default() -> Self {
        Self {
            name: "default".into(),
            gate: Vec::new(),
            deny_capabilities: Vec::new(),
            require: Vec::new(),
            fail_on: None,
            warn_on: Some(Severity::Medium),
            allow: Vec::new(),
        }
    }
}

impl Policy {
    /// Also fails on high severity, on running code or reading credentials, on a missing repository or licence, and
    /// on whatever was not analysed or checked.
    pub fn strict() -> Self {
        Self {
            name: "strict".into(),
            deny_capabilities: vec!["exec", "dynamic-eval", "secret-access"],
            require: vec!["has_repository", "has_license", "all_code_analysed", "nothing_unchecked"],
            fail_on: Some(Severity::High),
            warn_on: Some(Severity::Low),
            ..Self::default()
        }
    }

    /// `default` or `strict`.
    pub fn preset(name: &str) -> Option<Self> {
        [Self::default(), Self::strict()].into_iter().find(|policy| policy.name == name)
    }

    /// The name that reports give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Also marks the waived findings, adds one for each lapsed waiver, and puts them all in the report's order.
    pub(crate) fn judge(&self, findings: &mut Vec<Finding>, subject: &Subject) -> Judgement {
        self.waive(findings, subject);
        findings.sort_by_key(|finding| (finding.profile, !finding.gate, finding.severity));
        let live = || findings.iter().filter(|finding| !finding.waived && finding.id != WAIVER_EXPIRED.id);
        let risks = || live().filter(|finding| !finding.profile);
        let is_gate = |finding: &&Finding| finding.gate || self.gate.contains(&finding.id);
        let anomalies = || risks().filter(|finding| !is_gate(finding));
        let reaches = |finding: &Finding, level: Option<Severity>| level.is_some_and(|level| finding.severity <= level);
        let holds = |fact: &str| match fact {
            "tools_extracted" => subject.tool_count > 0,
            // No advisories were looked up, so nothing vouches for it.
            "no_known_vulnerabilities" if !subject.has_advisories => false,
            _ => !FACTS.iter().any(|(name, ids)| *name == fact && live().any(|finding| ids.contains(&finding.id))),
        };

        let denied = subject.capabilities.iter().filter(|name| self.deny_capabilities.contains(name));
        let mut reasons: Vec<_> = denied.map(|name| format!("denied capability: {name}")).collect();
        reasons
            .extend(self.require.iter().filter(|fact| !holds(fact)).map(|fact| format!("unmet requirement: {fact}")));
        reasons.extend(risks().filter(is_gate).map(|finding| format!("gate: {}", finding.id)));
        let fails = !reasons.is_empty() || anomalies().any(|finding| reaches(finding, self.fail_on));
        let mut seen = HashSet::new();
        let notable = anomalies().filter(|f| reaches(f, self.warn_on.max(self.fail_on)) && seen.insert(f.id));
        reasons.extend(notable.map(|finding| format!("anomaly: {}", finding.id)));

        let mut seen = HashSet::new();
        let sum: u32 = risks().filter(|f| seen.insert(f.id)).map(|f| [45, 22, 9, 3, 0][f.severity as usize]).sum();
        let (verdict, min) = match (fails, reasons.is_empty()) {
            (true, _) => (Verdict::Fail, MIN_FAILING_SCORE),
            (false, false) => (Verdict::Warn, 0),
            (false, true) => (Verdict::Pass, 0),
        };
        Judgement { verdict, reasons, score: sum.clamp(min, 100) }
    }

    /// For findings across servers, of which no fact can be asked.
    pub(crate) fn judge_together(&self, findings: &mut Vec<Finding>, now: Timestamp) -> Judgement {
        let subject = Subject { capabilities: &[], tool_count: 0, has_advisories: false, server: None, now };
        Self { require: Vec::new(), ..self.clone() }.judge(findings, &subject)
    }

    fn waive(&self, findings: &mut Vec<Finding>, &Subject { now, server, .. }: &Subject) {
        let is_live = |waiver: &&Waiver| waiver.expires.is_none_or(|expires| now < expires);
        for finding in findings.iter_mut() {
            finding.waived = self.allow.iter().filter(is_live).any(|waiver| waiver.covers(finding, server));
        }
        let mut seen = HashSet::new();
        let is_missed =
            |waiver: &&Waiver| findings.iter().any(|finding| !finding.waived && waiver.covers(finding, server));
        let lapsed = self.allow.iter().filter(is_missed).filter(|waiver| seen.insert(&waiver.id));
        let lapsed: Vec<_> = lapsed
            .filter_map(|Waiver { id, expires, .. }| Some(format!("The waiver of {id} lapsed at {}.", (*expires)?)))
            .collect();
        findings.extend(lapsed.iter().map(|detail| Finding::new(&WAIVER_EXPIRED, detail)));
    }
}

impl Waiver {
    fn covers(&self, finding: &Finding, server: Option<&str>) -> bool {
        let location = finding.location.as_deref().unwrap_or("");
        let file = finding.source.as_ref().map_or(location.split(':').next().unwrap_or(""), |source| &source.file);
        // A pattern that names a folder covers what is in it.
        let places =
            std::path::Path::new(file).ancestors().chain([location].into_iter().chain(server).map(AsRef::as_ref));
        self.id == finding.id
            && self.path.as_ref().is_none_or(|glob| places.into_iter().any(|path| glob.is_match(path)))
    }
}
