//! The report for a person at a terminal.

use std::fmt::{self, Display, Formatter};

use super::{ConfigReport, Report, counted};
use crate::finding::{Finding, SourceLine};
use crate::policy::Verdict;
use crate::rules::Severity;

/// How many findings of one rule are written out.
const MAX_PER_RULE: usize = 5;
const MAX_NAMES: usize = 40;

const BOLD: &str = "1";
const DIM: &str = "2";
const RED: &str = "1;31";
const GREEN: &str = "1;32";
const YELLOW: &str = "1;33";

#[derive(Clone, Copy)]
struct Painter(bool);

impl Painter {
    fn paint(self, style: &str, text: impl Display) -> String {
        if self.0 { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_string() }
    }

    fn verdict(self, verdict: Verdict) -> String {
        self.paint([GREEN, YELLOW, RED][verdict as usize], verdict)
    }
}

pub fn write(out: &mut Formatter, report: &Report, colour: bool) -> fmt::Result {
    let painter = Painter(colour);
    let verdict = painter.verdict(report.verdict);
    writeln!(out, "{verdict}  {} ({}), risk score {}/100\n", report.target, report.kind, report.score)?;
    let mut summary = report.summary_with_release();
    let names: Vec<_> = report.surface.iter().map(|entry| entry.name.as_str()).collect();
    for (label, list) in
        [("Offers", names), ("Left out", report.coverage.left_out.iter().map(String::as_str).collect())]
    {
        match list.split_at(list.len().min(MAX_NAMES)) {
            ([], _) => {}
            (all, []) => summary.push((label, all.join(", "))),
            (first, rest) => summary.push((label, format!("{} and {} more", first.join(", "), rest.len()))),
        }
    }
    for (label, value) in summary {
        writeln!(out, "  {}{value}", painter.paint(DIM, format_args!("{label:14}")))?;
    }
    risks(out, report.risks(), painter)?;
    for (index, finding) in report.profile().enumerate() {
        if index == 0 {
            writeln!(out, "\n{}", painter.paint(BOLD, "Profile"))?;
        }
        let evidence = finding.evidence.as_ref().map_or_else(String::new, |evidence| format!(": {evidence}"));
        let location = finding.location.as_ref().map_or_else(String::new, |location| format!("  {location}"));
        writeln!(
            out,
            "  {}{evidence}{}",
            finding.title,
            painter.paint(DIM, format_args!("{location}  {}", finding.id))
        )?;
    }
    Ok(())
}

pub fn write_config(out: &mut Formatter, report: &ConfigReport, colour: bool) -> fmt::Result {
    let (painter, servers) = (Painter(colour), counted(report.server_count, "server"));
    writeln!(out, "{}  {} ({servers}), policy {}\n", painter.verdict(report.verdict), report.target, report.policy)?;
    let width = report.servers.iter().map(|server| server.name.chars().count()).max().unwrap_or(0).min(40);
    for server in &report.servers {
        let outline = painter.paint(DIM, server.outline());
        writeln!(
            out,
            "  {}  {:width$}  {}  {outline}",
            painter.verdict(server.report.verdict),
            server.name,
            server.report.target
        )?;
    }
    for server in &report.servers {
        if server.error.is_some() || server.report.risks().next().is_some() || !server.report.reasons.is_empty() {
            let place = painter.paint(DIM, format_args!("{}:{}", server.config, server.line));
            writeln!(out, "\n{}  {place}", painter.paint(BOLD, format_args!("== {}", server.name)))?;
            if let Some(error) = &server.error {
                writeln!(out, "  Not scanned: {error}")?;
            }
            let mut unexplained =
                server.report.reasons.iter().filter(|it| it.starts_with("denied") || it.starts_with("unmet"));
            unexplained.try_for_each(|reason| writeln!(out, "  {reason}"))?;
            risks(out, server.report.risks(), painter)?;
        }
    }
    if !report.findings.is_empty() {
        writeln!(out, "\n{}", painter.paint(BOLD, "== Across servers"))?;
    }
    risks(out, report.findings.iter(), painter)
}

fn risks<'a>(out: &mut Formatter, findings: impl Iterator<Item = &'a Finding>, painter: Painter) -> fmt::Result {
    let mut by_rule = indexmap::IndexMap::<_, Vec<_>>::new();
    findings.for_each(|finding| by_rule.entry((finding.id, finding.waived)).or_default().push(finding));
    for ((id, _), alike) in by_rule {
        alike.iter().take(MAX_PER_RULE).try_for_each(|finding| risk(out, finding, painter))?;
        if alike.len() > MAX_PER_RULE {
            writeln!(out, "\n… and {} more of {id}, which --json and --html list", alike.len() - MAX_PER_RULE)?;
        }
    }
    Ok(())
}

fn risk(out: &mut Formatter, finding: &Finding, painter: Painter) -> fmt::Result {
    let style = match finding.severity {
        Severity::Critical | Severity::High => RED,
        Severity::Medium => YELLOW,
        Severity::Low | Severity::Info => DIM,
    };
    let tags = [(finding.gate, "[GATE] "), (finding.waived, "[WAIVED] ")].map(|(is, tag)| if is { tag } else { "" });
    let label = painter.paint(style, format_args!("{}{}", tags.concat(), finding.severity));
    writeln!(out, "\n{label}  {}  {}", painter.paint(BOLD, finding.title), painter.paint(DIM, finding.id))?;
    match &finding.location {
        Some(location) => writeln!(out, "  {location}: {}", finding.detail)?,
        None => writeln!(out, "  {}", finding.detail)?,
    }
    if let Some(evidence) = &finding.evidence {
        writeln!(out, "    > {evidence}")?;
    }
    let quote = |SourceLine { file, line, text, .. }: &SourceLine| {
        format!("{} {text}", painter.paint(DIM, format_args!("{file}:{line} |")))
    };
    for (step, number) in finding.flow.iter().zip(1..) {
        writeln!(out, "    {number}. {}\n       {}", step.note, quote(&step.source))?;
    }
    if let Some(source) = finding.source.as_ref().filter(|_| finding.flow.is_empty()) {
        writeln!(out, "    {}", quote(source))?;
    }
    writeln!(out, "  What to do: {}", finding.advice)
}
