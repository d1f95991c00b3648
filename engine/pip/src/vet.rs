//! The scan that stands between a wheel and `import`.

use std::io::{Cursor, Write};

use heimdall_base::CancelToken;
use heimdall_scanner::{Finding, Policy, Scanner, Severity, Verdict};
use heimdall_vfs::{Mount, Vfs};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::Failure;
use super::wheel::Wheel;

const MOST_FINDINGS: usize = 5;
/// Each says only that a package can use the network and can do something else, with no flow between the two. That
/// is true of many libraries, and here there is no network.
const MOOT: [&str; 2] = ["capability/exec-surface", "capability/exfil-surface"];
const WAIVER: &str = "Only the operator can waive this, with --package-policy.";

/// Fails unless every wheel may be installed. Gives a warning for each that needs one.
pub fn vet(wheels: &[Wheel], policy: &Policy, cancel: &CancelToken) -> Result<Vec<String>, Failure> {
    let fs = Vfs::builder().mount("/wheels", Mount::memory()).build()?.enter("/wheels")?;
    let scanner = Scanner::new(fs.clone()).policy(policy.clone()).cancel_on(cancel.clone()).own_threads()?;
    let mut warnings = Vec::new();
    for wheel in wheels {
        fs.write(&wheel.file_name, repack(wheel)?)?;
        let report = scanner.scan(&wheel.file_name)?;
        fs.remove_file(&wheel.file_name)?;
        let counts = |finding: &&Finding| {
            let is_moot = report.verdict == Verdict::Warn && MOOT.contains(&finding.id);
            !finding.profile && !finding.waived && finding.severity != Severity::Info && !is_moot
        };
        let evidence: String = report.findings.iter().filter(counts).take(MOST_FINDINGS).map(describe).collect();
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

/// Exactly what will be installed, so that the native part which is left out does not count as unread code.
fn repack(wheel: &Wheel) -> Result<Vec<u8>, Failure> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in &wheel.files {
        archive.start_file(path, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
        archive.write_all(content)?;
    }
    Ok(archive.finish()?.into_inner())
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
