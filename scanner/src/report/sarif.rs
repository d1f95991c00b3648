//! The report as SARIF 2.1.0, for code scanning.

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Report;
use crate::finding::{Finding, SourceLine};

const IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'@');

pub fn log(report: &Report) -> Value {
    let mut rules = IndexMap::new();
    for Finding { id, title, advice, .. } in &report.findings {
        let rule = || json!({"id": id, "name": id, "shortDescription": {"text": title}, "help": {"text": advice}});
        rules.entry(id).or_insert_with(rule);
    }
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "heimdall",
                "informationUri": "https://docs.rs/heimdall-scanner",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.into_values().collect::<Vec<_>>(),
            }},
            "results": report.findings.iter().map(result).collect::<Vec<_>>(),
            "properties": {
                "verdict": report.verdict,
                "policy": report.policy,
                "score": report.score,
                "fingerprint": report.fingerprint,
            },
        }],
    })
}

fn result(finding: &Finding) -> Value {
    let evidence = finding.evidence.as_ref().map_or_else(String::new, |text| format!(" [{}]", plain(text)));
    let level = ["error", "error", "warning", "note", "none"][finding.severity as usize];
    let mut result = json!({
        "ruleId": finding.id,
        "level": level,
        "message": {"text": plain(&finding.detail) + &evidence},
        "properties": {"severity": finding.severity, "confidence": finding.confidence, "category": finding.category},
        "locations": Vec::from_iter(location(finding)),
    });
    if !finding.flow.is_empty() {
        let steps = finding.flow.iter().map(|step| {
            json!({"location": {"physicalLocation": physical(&step.source), "message": {"text": plain(&step.note)}}})
        });
        result["codeFlows"] = json!([{"threadFlows": [{"locations": steps.collect::<Vec<_>>()}]}]);
    }
    if finding.waived {
        result["suppressions"] = json!([{"kind": "external"}]);
    }
    result
}

/// SARIF reads `[text](target)` in a message as a link.
fn plain(text: &str) -> String {
    text.replace("](", "] (")
}

fn location(finding: &Finding) -> Option<Value> {
    let name = finding.location.as_deref()?;
    let (start, rest) = name.split_once(':').map_or((name, None), |(start, rest)| (start, Some(rest)));
    let is_item = rest.is_some() && matches!(start, "tool" | "resource" | "prompt");
    let mut location = json!({});
    if is_item {
        location["logicalLocations"] = json!([{"fullyQualifiedName": name}]);
    }
    if let Some(source) = &finding.source {
        location["physicalLocation"] = physical(source);
    } else if !is_item {
        location["physicalLocation"] = json!({"artifactLocation": artifact(start)});
        if rest.is_some() {
            location["physicalLocation"]["region"] = json!({"startLine": 1});
        }
    }
    Some(location)
}

fn physical(source: &SourceLine) -> Value {
    let region = json!({"startLine": source.line, "snippet": {"text": source.text}});
    json!({"artifactLocation": artifact(&source.file), "region": region})
}

fn artifact(path: &str) -> Value {
    json!({"uri": utf8_percent_encode(path.trim_start_matches('/'), IN_PATHS).to_string()})
}
