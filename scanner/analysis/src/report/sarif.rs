//! The report as SARIF 2.1.0, for code scanning.

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{ConfigReport, Report, ServerReport};
use crate::finding::{Finding, SourceLine};

const IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'@');

pub fn log(report: &Report) -> Value {
    let Report { verdict, policy, score, fingerprint, .. } = report;
    run(&report.findings, json!({"verdict": verdict, "policy": policy, "score": score, "fingerprint": fingerprint}))
}

pub fn config_log(report: &ConfigReport) -> Value {
    let ConfigReport { verdict, policy, score, servers, .. } = report;
    let of_servers = servers.iter().flat_map(|server| server.report.findings.iter().map(|it| of_server(it, server)));
    let top =
        servers.first().map(|first| SourceLine { file: first.config.clone(), line: 1, text: String::new(), column: 1 });
    let across = report.findings.iter().map(|finding| Finding { source: top.clone(), ..finding.clone() });
    let findings: Vec<_> = of_servers.chain(across).collect();
    let mut log = run(&findings, json!({"verdict": verdict, "policy": policy, "score": score}));
    let failures = servers.iter().filter_map(|server| {
        let text = plain(&format!("{}: {}", server.name, server.error.as_ref()?));
        Some(json!({"level": "error", "message": {"text": text}, "locations": [{"physicalLocation": physical(&entry(server))}]}))
    });
    let failures: Vec<_> = failures.collect();
    log["runs"][0]["invocations"] =
        json!([{"executionSuccessful": failures.is_empty(), "toolExecutionNotifications": failures}]);
    log
}

fn entry(server: &ServerReport) -> SourceLine {
    SourceLine { file: server.config.clone(), line: server.line, text: server.launch.clone(), column: 1 }
}

/// A finding in a local server is placed in its file. Any other has no file here, and is placed at its entry.
fn of_server(finding: &Finding, server: &ServerReport) -> Finding {
    let is_on_entry = finding.location.as_ref().is_some_and(|location| location.starts_with("server:"));
    match server.folder.as_deref().filter(|_| finding.source.is_some() && !is_on_entry) {
        Some(".") => finding.clone(),
        Some(folder) => finding.clone().under(folder),
        None => {
            let place =
                finding.location.iter().filter(|_| !is_on_entry).map(|it| format!(" at {it}")).collect::<String>();
            let detail = format!("{}{place}: {}", server.name, finding.detail);
            Finding { detail, source: Some(entry(server)), flow: Vec::new(), ..finding.clone() }
        }
    }
}

fn run(findings: &[Finding], properties: Value) -> Value {
    let mut rules = IndexMap::new();
    for Finding { id, title, advice, .. } in findings {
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
            "results": findings.iter().map(result).collect::<Vec<_>>(),
            "properties": properties,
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
    let Some(name) = finding.location.as_deref() else {
        return finding.source.as_ref().map(|source| json!({"physicalLocation": physical(source)}));
    };
    let (start, rest) = name.split_once(':').map_or((name, None), |(start, rest)| (start, Some(rest)));
    let is_item = rest.is_some() && matches!(start, "tool" | "resource" | "prompt" | "server");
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
