//! The report for a model. Whatever a target says could steer it, so no text of the target is repeated.

use std::fmt::{self, Formatter};

use super::Report;

const MOST_FINDINGS: usize = 20;
const LONGEST_NAME: usize = 32;

pub fn write(out: &mut Formatter, report: &Report) -> fmt::Result {
    writeln!(out, "VERDICT: {}\nScore: {}/100", report.verdict, report.score)?;
    report.summary().iter().try_for_each(|(label, value)| writeln!(out, "{label}: {value}"))?;
    for finding in report.risks().take(MOST_FINDINGS) {
        let tag = [(finding.waived, "WAIVED "), (finding.gate, "GATE ")].iter().find(|(is, _)| *is).map_or("", |t| t.1);
        write!(out, "- [{tag}{}] {}", finding.severity, finding.id)?;
        let line = finding.source.as_ref().map(|source| format!("{}:{}", source.file, source.line));
        for place in finding.location.iter().chain(line.iter().filter(|_| line != finding.location)) {
            write!(out, " at {}", inert(place))?;
        }
        writeln!(out, ": {}. {}", finding.title, finding.advice)?;
    }
    match report.risks().count().saturating_sub(MOST_FINDINGS) {
        0 => Ok(()),
        more => writeln!(out, "{more} more findings are not shown."),
    }
}

/// A location without the names in it that could hold a sentence.
fn inert(location: &str) -> String {
    let is_plain = |name: &str| {
        name.len() <= LONGEST_NAME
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
