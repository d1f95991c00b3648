//! Capabilities as findings: those seen in code, those that dependencies bring, and the pairs that deserve a look.

use std::collections::BTreeSet;

use crate::code::Sighting;
use crate::finding::{Finding, Place};
use crate::manifest::{Ecosystem, Manifest};
use crate::rules::{self, CAPABILITIES, Class, Confidence, Rule};
use crate::text;

/// Names of packages; one that ends in `*` stands for all that start so, and likewise at the start.
#[rustfmt::skip]
const NPM: [(&str, &[&str]); 5] = [
    ("net-egress", &["axios", "node-fetch", "node-fetch-native", "isomorphic-fetch", "cross-fetch", "got", "undici",
        "superagent", "request", "ky", "needle", "phin", "gaxios", "graphql-request", "ws", "eventsource",
        "nodemailer", "@grpc/grpc-js", "puppeteer", "puppeteer-core", "playwright", "playwright-core",
        "@playwright/test", "googleapis", "google-auth-library", "openai", "@anthropic-ai/sdk",
        "@mendable/firecrawl-js", "duck-duck-scrape", "cheerio", "@aws-sdk/*", "@google-cloud/*", "@azure/*",
        "@octokit/*", "@slack/*", "@sendgrid/*", "@notionhq/*"]),
    ("exec", &["execa", "shelljs", "node-pty", "cross-spawn", "zx"]),
    ("dynamic-eval", &["vm2", "safe-eval", "notevil"]),
    ("secret-access", &["keytar", "*/keytar"]),
    ("dotenv-access", &["dotenv"]),
];
#[rustfmt::skip]
const PYTHON: [(&str, &[&str]); 3] = [
    ("net-egress", &["requests*", "httpx*", "aiohttp*", "urllib3*", "websockets*", "boto3*", "botocore*",
        "google-api*", "google-cloud*", "openai*", "anthropic*", "firecrawl*"]),
    ("secret-access", &["keyring"]),
    ("dotenv-access", &["python-dotenv", "dotenv"]),
];

pub fn of_sighting(sighting: &Sighting) -> Option<Finding> {
    let &(_, severity, title) = CAPABILITIES.iter().find(|(name, ..)| *name == sighting.capability)?;
    let is_unsure = sighting.rule.ends_with("dotenv") || sighting.rule.ends_with("keychain");
    let confidence = if is_unsure { Confidence::Medium } else { Confidence::High };
    let advice = "Check that the server needs it. A policy's denyCapabilities can forbid it.";
    let rule = Rule { id: sighting.rule, severity, confidence, class: Class::Profile, title, advice };
    let detail = format!("The code has the capability {}.", sighting.capability);
    Some(Finding::new(&rule, detail).evidence(&sighting.what).at(&sighting.place))
}

/// One finding for each dependency that brings a capability, which is added to `capabilities`.
pub fn of_dependencies(manifests: &[Manifest], capabilities: &mut BTreeSet<&'static str>) -> Vec<Finding> {
    let (mut findings, mut seen) = (Vec::new(), BTreeSet::new());
    for manifest in manifests.iter().filter(|manifest| manifest.is_root()) {
        for name in &manifest.dependencies {
            let (table, name, section) = match manifest.ecosystem {
                Ecosystem::Npm => (&NPM[..], name.clone(), ":dependencies"),
                Ecosystem::Python => (&PYTHON[..], name.to_lowercase().replace('_', "-"), ""),
            };
            let fits = |pattern: &str| match pattern.split_once('*') {
                Some((start, end)) => name.starts_with(start) && name.ends_with(end),
                None => name == pattern,
            };
            if let Some((capability, _)) = table.iter().find(|(_, patterns)| patterns.iter().copied().any(fits))
                && seen.insert(name.clone())
            {
                capabilities.insert(capability);
                let finding = Finding::new(&rules::DEPENDENCY_CAPABILITY, format!("`{name}` brings {capability}."));
                findings.push(finding.evidence(&name).location(format!("{}{section}", manifest.path)));
            }
        }
    }
    findings
}

/// The pairs of capabilities that make a leak or remote code possible, where `found` holds no such flow.
pub fn pairs(sightings: &[Sighting], found: &[Finding]) -> Vec<Finding> {
    let seen = |capability: &str| sightings.iter().find(|sighting| sighting.capability == capability);
    let pairs = [
        (&rules::EXFIL_SURFACE, "secret-access", "fs-read", &["gate/exfil-flow", "capability/read-send-flow"][..]),
        (&rules::EXEC_SURFACE, "dynamic-eval", "exec", &["gate/rce-flow"]),
    ];
    let of_pair = |(rule, worse, milder, flows): (&Rule, &str, &str, &[&str])| {
        if found.iter().any(|finding| finding.id == rule.id || flows.contains(&finding.id)) {
            return None;
        }
        let (network, other) = (seen("net-egress")?, seen(worse).or_else(|| seen(milder))?);
        let finding = Finding::new(rule, format!("The code has both {} and {}.", other.capability, network.capability));
        let finding = finding.evidence(&other.what).at(&other.place);
        Some(if other.capability == worse { finding } else { finding.as_profile() })
    };
    pairs.into_iter().filter_map(of_pair).collect()
}

/// A file that does not parse cannot be cleared by its flows, so there the words alone count.
pub fn in_unparsed(path: &str, source: &str) -> Vec<Finding> {
    let first = |words: &[&str]| words.iter().find_map(|word| source.find(word));
    let network = ["fetch(", "requests.", "urlopen", "httpx.", "axios", "https.request", "http.request", "socket."];
    let pairs = [
        (&rules::EXFIL_CAPABILITY, &["id_rsa", "id_ed25519", ".ssh/", ".aws/credentials", ".npmrc", ".netrc"][..]),
        (&rules::REMOTE_EXEC_CAPABILITY, &["eval(", "new Function("]),
    ];
    let of_pair = |(rule, words)| {
        let (line, column) = text::position(source, first(&network).and(first(words))?);
        let finding = Finding::new(rule, "The file does not parse, so no flow between the two could be ruled out.");
        Some(finding.at(&Place { path: path.into(), line, column }))
    };
    pairs.into_iter().filter_map(of_pair).collect()
}
