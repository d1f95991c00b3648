//! The report as one page. It has no script, and its content security policy lets it load nothing.

use std::fmt::{self, Display, Formatter, Write};

use super::{ConfigReport, Report, counted};
use crate::finding::{Finding, SourceLine};
use crate::policy::Verdict;

/// Text for the inside of an element.
struct Text<'a>(&'a str);

impl Display for Text<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' | '<' | '>' | '"' | '\'' => write!(out, "&#{};", u32::from(c)),
            _ => out.write_char(c),
        })
    }
}

pub fn write(out: &mut Formatter, report: &Report) -> fmt::Result {
    head(out, &report.target, report.verdict, report.score, &report.kind.to_string(), &report.scanned_at)?;
    body(out, report)?;
    writeln!(out, "</main>\n</html>")
}

pub fn write_config(out: &mut Formatter, report: &ConfigReport) -> fmt::Result {
    head(
        out,
        &report.target,
        report.verdict,
        report.score,
        &counted(report.server_count, "server"),
        &report.scanned_at,
    )?;
    let rows = report
        .servers
        .iter()
        .map(|it| [it.name.clone(), it.report.verdict.to_string(), it.report.target.clone(), it.outline()]);
    table(out, "Servers", ["Name", "Verdict", "Runs", "Summary"], rows.collect())?;
    writeln!(out, "<h2>Across servers ({})</h2>", report.findings.len())?;
    report.findings.iter().try_for_each(|finding| risk(out, finding))?;
    for server in &report.servers {
        let (verdict, name) = (server.report.verdict, Text(&server.name));
        let open = if verdict == Verdict::Pass { "" } else { " open" };
        writeln!(out, r#"<details{open}><summary><span class="tag {verdict}">{verdict}</span> {name}</summary>"#)?;
        writeln!(out, "<pre>{}</pre>", Text(&server.launch))?;
        if let Some(error) = &server.error {
            writeln!(out, "<p><b>Not scanned:</b> {}", Text(error))?;
        }
        body(out, &server.report)?;
        writeln!(out, "</details>")?;
    }
    writeln!(out, "</main>\n</html>")
}

fn head(out: &mut Formatter, target: &str, verdict: Verdict, score: u32, kind: &str, time: &str) -> fmt::Result {
    let target = Text(target);
    writeln!(
        out,
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{verdict}: {target}</title>
<style>{}</style>
<main>
<h1><span class="tag {verdict}">{verdict}</span> {target}</h1>
<p class="dim">Risk score {score}/100 · {kind} · scanned by Heimdall at {time}</p>"#,
        include_str!("report.css"),
    )
}

fn body(out: &mut Formatter, report: &Report) -> fmt::Result {
    writeln!(out, "<dl>")?;
    report
        .summary_with_release()
        .iter()
        .try_for_each(|(label, value)| writeln!(out, "<dt>{label}<dd>{}", Text(value)))?;
    if !report.coverage.left_out.is_empty() {
        writeln!(out, "<dt>Left out<dd>{}", Text(&report.coverage.left_out.join(", ")))?;
    }
    writeln!(out, "</dl>\n<h2>Findings ({})</h2>", report.risks().count())?;
    report.risks().try_for_each(|finding| risk(out, finding))?;
    let profile = report.profile().map(|finding| {
        let [evidence, location] = [&finding.evidence, &finding.location].map(|text| text.as_deref().unwrap_or(""));
        [finding.title, evidence, location, finding.id].map(String::from)
    });
    table(out, "Profile", ["What", "Evidence", "Where", "Rule"], profile.collect())?;
    let surface = report.surface.iter().zip(&report.items).map(|(entry, item)| {
        let name = format!("{} {}", entry.kind.name(), entry.name);
        [name, item.description.clone(), item.parameters.join(", "), item.location.clone().unwrap_or_default()]
    });
    table(out, "Surface", ["Name", "Description", "Parameters", "Where"], surface.collect())?;
    let dependencies = report.dependencies.iter().map(|it| {
        let hooks = it.error.clone().unwrap_or_else(|| it.hooks.join(" "));
        [format!("{} {}", it.name, it.version), it.via.join(" > "), it.capabilities.join(", "), hooks]
    });
    table(out, "Dependencies", ["Package", "Through", "Capabilities", "At install"], dependencies.collect())
}

fn risk(out: &mut Formatter, finding: &Finding) -> fmt::Result {
    write!(out, r#"<article><h3><span class="tag {0}">{0}</span> "#, finding.severity)?;
    for (_, tag) in [(finding.gate, "gate"), (finding.waived, "waived")].iter().filter(|(is, _)| *is) {
        write!(out, r#"<span class="tag {tag}">{tag}</span> "#)?;
    }
    let location = Text(finding.location.as_deref().unwrap_or("the whole target"));
    writeln!(
        out,
        r#"{}</h3><p class="dim">{} · {location}<p>{}"#,
        Text(finding.title),
        finding.id,
        Text(&finding.detail)
    )?;
    if let Some(evidence) = &finding.evidence {
        writeln!(out, "<blockquote>{}</blockquote>", Text(evidence))?;
    }
    let quote = |SourceLine { file, line, text, .. }: &SourceLine| {
        format!(r#"<pre><span class="dim">{}:{line}</span>  {}</pre>"#, Text(file), Text(text))
    };
    if !finding.flow.is_empty() {
        let steps = finding.flow.iter().map(|step| format!("<li>{}{}", Text(&step.note), quote(&step.source)));
        writeln!(out, "<ol>{}</ol>", steps.collect::<String>())?;
    } else if let Some(source) = &finding.source {
        writeln!(out, "{}", quote(source))?;
    }
    writeln!(out, "<p><b>What to do:</b> {}</article>", Text(finding.advice))
}

fn table(out: &mut Formatter, title: &str, heads: [&str; 4], rows: Vec<[String; 4]>) -> fmt::Result {
    if rows.is_empty() {
        return Ok(());
    }
    writeln!(out, "<h2>{title} ({})</h2>\n<table><tr><th>{}", rows.len(), heads.join("<th>"))?;
    for row in &rows {
        writeln!(out, "<tr><td>{}", row.each_ref().map(|cell| Text(cell).to_string()).join("<td>"))?;
    }
    writeln!(out, "</table>")
}
