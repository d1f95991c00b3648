//! The report for a model. Whatever a target says could steer it, so no text of the target is repeated.

use std::fmt::{self, Formatter};

use super::{ConfigReport, Report};
use crate::error::ErrorKind;
use crate::finding::Finding;

const MAX_FINDINGS: usize = 20;
const MAX_NAME_LEN: usize = 32;

pub fn write(out: &mut Formatter, report: &Report) -> fmt::Result {
    writeln!(out, "VERDICT: {}\nScore: {}/100", report.verdict, report.score)?;
    report.summary().iter().try_for_each(|(label, value)| writeln!(out, "{label}: {value}"))?;
    let version = report.release.as_ref().map(|release| &release.version);
    let is_plain = |it: &&String| it.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'.') || inert(it) == **it;
    if let Some(version) = version.filter(is_plain) {
        writeln!(out, "Version: {version}")?;
    }
    findings(out, report.risks().collect())
}

pub fn write_config(out: &mut Formatter, report: &ConfigReport) -> fmt::Result {
    writeln!(out, "VERDICT: {}\nScore: {}/100\nServers: {}", report.verdict, report.score, report.server_count)?;
    for server in &report.servers {
        let cause = server.error_kind.map_or("", |kind| match kind {
            ErrorKind::NotFound => ": its file or its package was not found",
            ErrorKind::Fetch => ": its package could not be fetched",
            ErrorKind::Invalid => ": the entry is not valid",
            _ => ": what it launches could not be read",
        });
        let (name, verdict) = (inert(&server.name), server.report.verdict);
        writeln!(out, "Server {name} (line {}): {verdict}, {}{cause}", server.line, server.outline())?;
        let mut unexplained =
            server.report.reasons.iter().filter(|it| it.starts_with("denied") || it.starts_with("unmet"));
        unexplained.try_for_each(|reason| writeln!(out, "- {reason}"))?;
        findings(out, server.report.risks().collect())?;
    }
    writeln!(out, "Across servers: {}", super::counted(report.findings.len(), "finding"))?;
    findings(out, report.findings.iter().collect())
}

fn findings(out: &mut Formatter, findings: Vec<&Finding>) -> fmt::Result {
    for finding in findings.iter().take(MAX_FINDINGS) {
        let tag = [(finding.waived, "WAIVED "), (finding.gate, "GATE ")].iter().find(|(is, _)| *is).map_or("", |t| t.1);
        write!(out, "- [{tag}{}] {}", finding.severity, finding.id)?;
        let line = finding.source.as_ref().map(|source| format!("{}:{}", source.file, source.line));
        for place in finding.location.iter().chain(line.iter().filter(|_| line != finding.location)) {
            write!(out, " at {}", inert(place))?;
        }
        writeln!(out, ": {}. {}", finding.title, finding.advice)?;
    }
    match findings.len().saturating_sub(MAX_FINDINGS) {
        0 => Ok(()),
        more => writeln!(out, "{more} more findings are not shown."),
    }
}

/// A location without the names in it that could hold a sentence.
fn inert(location: &str) -> String {
    let is_plain = |name: &str| {
        name.len() <= MAX_NAME_LEN
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.@:/".contains(&byte))
            && name.matches(|c: char| "_-.".contains(c) || c.is_ascii_uppercase()).count() <= 3
    };
    let parts: Vec<_> = location.split_inclusive(['/', ':']).collect();
    let kept = parts[parts.len().saturating_sub(6)..].iter();
    kept.map(|&name| {
        if is_plain(name) { name.into() } else { format!("(withheld){}", name.trim_matches(|c| c != '/' && c != ':')) }
    })
    .collect()
}
