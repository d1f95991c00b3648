//! The scan that stands between a wheel and `import`.

use heimdall_analysis::{Finding, Policy, Severity, Target, TargetKind, Timestamp, Verdict};
use heimdall_base::CancelToken;

use super::Failure;
use super::wheel::Wheel;

const MAX_FINDINGS: usize = 5;
/// Each says only that a package can use the network and can do something else, with no flow between the two. That
/// is true of many libraries, and here there is no network.
const NOT_APPLICABLE: [&str; 2] = ["capability/exec-surface", "capability/exfil-surface"];
const WAIVER: &str = "Only the operator can waive this, with --package-policy.";

/// Fails unless every wheel may be installed. Gives a warning for each that needs one.
pub fn vet(wheels: &[Wheel], policy: &Policy, cancel: &CancelToken) -> Result<Vec<String>, Failure> {
    let mut warnings = Vec::new();
    for wheel in wheels.iter().filter(|wheel| !wheel.is_project) {
        // Exactly what will be installed, so that the native part which is left out does not count as unread code.
        let target =
            Target::new(&wheel.file_name, wheel.files.clone()).kind(TargetKind::Pypi).cancel_on(cancel.clone());
        let report = heimdall_scanner::on_threads(|| target.scan(policy, Timestamp::now()))?;
        let counts = |finding: &&Finding| {
            let applies = report.verdict != Verdict::Warn || !NOT_APPLICABLE.contains(&finding.id);
            !finding.profile && !finding.waived && finding.severity != Severity::Info && applies
        };
        let evidence: String = report.findings.iter().filter(counts).take(MAX_FINDINGS).map(describe).collect();
        let (package, version, reasons) = (&wheel.metadata.package, &wheel.metadata.version, report.reasons.join(", "));
        let is_reason = |finding: &Finding| report.reasons.iter().any(|reason| reason.ends_with(finding.id));
        match report.verdict {
            Verdict::Pass => {}
            Verdict::Warn if !report.findings.iter().filter(counts).any(is_reason) => {}
            Verdict::Warn => warnings.push(format!("the scan of {package} {version} gave a warning:{evidence}")),
            _ => return Err(format!("{package} {version} failed the scan ({reasons}):{evidence}\n{WAIVER}").into()),
        }
    }
    Ok(warnings)
}

fn describe(finding: &Finding) -> String {
    let mut text = format!("\n  [{}] {}: {}", finding.severity, finding.id, finding.title);
    let steps =
        finding.flow.iter().map(|step| &step.source).chain(finding.source.iter().filter(|_| finding.flow.is_empty()));
    let mut lines: Vec<_> = steps.collect();
    lines.dedup_by_key(|source| (&source.file, source.line));
    // Where a long flow starts and ends says the most.
    lines.drain(2.min(lines.len())..lines.len().saturating_sub(4).max(2.min(lines.len())));
    for source in &lines {
        // A model reads this, so text that was written to steer one is only located.
        let code = if finding.category == "injection" { "" } else { source.text.trim() };
        text += format!("\n    {}:{}  {code}", source.file, source.line).trim_end();
    }
    text.extend(finding.location.iter().filter(|_| lines.is_empty()).map(|location| format!("\n    {location}")));
    text
}
