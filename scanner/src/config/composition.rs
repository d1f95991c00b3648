//! What only several servers together make possible.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use heimdall_analysis::finding::Finding;
use heimdall_analysis::report::ServerReport;
use heimdall_analysis::rules::{EXFIL_CHAIN, TOOL_COLLISION};
use heimdall_analysis::surface::ItemKind;

use crate::target::config::Entry;

/// In a tool's name, these suggest that it returns what strangers wrote.
const OUTSIDE: [&str; 19] = [
    "web", "url", "http", "fetch", "brows", "scrape", "crawl", "search", "mail", "inbox", "chat", "slack", "message",
    "feed", "rss", "ticket", "issue", "review", "comment",
];

/// Only servers that one model can have at one time are compared.
pub fn detect(entries: &[Entry], servers: &[ServerReport]) -> Vec<Finding> {
    let live: Vec<_> = entries.iter().zip(servers).filter(|(entry, _)| !entry.is_disabled).collect();
    let scopes: BTreeSet<_> = live.iter().map(|(entry, _)| (entry.client, &entry.project)).collect();
    let (mut findings, mut seen) = (Vec::new(), HashSet::new());
    for (client, project) in scopes {
        let meets = |entry: &Entry| entry.client == client && (entry.project.is_none() || entry.project == *project);
        let together: Vec<_> = live.iter().filter(|(entry, _)| meets(entry)).map(|(_, server)| *server).collect();
        let found = exfil_chain(&together).into_iter().chain(collisions(&together));
        findings.extend(found.filter(|finding| seen.insert(finding.detail.clone())));
    }
    findings
}

fn names(servers: &[&ServerReport]) -> String {
    servers.iter().map(|server| server.name.as_str()).collect::<Vec<_>>().join(", ")
}

fn exfil_chain(servers: &[&ServerReport]) -> Option<Finding> {
    let can = |server: &ServerReport, capability| server.report.capabilities.contains(&capability);
    let takes_in = |server: &&ServerReport| {
        let mut names = server.report.surface.iter().map(|item| item.name.to_lowercase());
        can(server, "net-egress")
            || can(server, "fs-read")
            || names.any(|it| OUTSIDE.iter().any(|word| it.contains(word)))
    };
    let readers: Vec<_> = servers.iter().copied().filter(takes_in).collect();
    // A sender takes in too, so with a second reader there is always a pair.
    let senders: Vec<_> = readers.iter().copied().filter(|server| can(server, "net-egress")).collect();
    let detail = format!("Can take in outside content: {}. Can send data out: {}.", names(&readers), names(&senders));
    (readers.len() > 1 && !senders.is_empty()).then(|| Finding::new(&EXFIL_CHAIN, detail))
}

fn collisions(servers: &[&ServerReport]) -> Vec<Finding> {
    let mut offers = BTreeMap::<_, Vec<&ServerReport>>::new();
    for &server in servers {
        for tool in server.report.surface.iter().filter(|item| item.kind == ItemKind::Tool) {
            let others = offers.entry(&tool.name).or_default();
            // Two programs in one folder are each scanned with the other's tools.
            let is_neighbour = |other: &&ServerReport| {
                other.folder.is_some() && other.folder == server.folder && other.program != server.program
            };
            if !others.iter().any(|other| std::ptr::eq(*other, server) || is_neighbour(other)) {
                others.push(server);
            }
        }
    }
    let finding = |(name, servers): (&String, Vec<&ServerReport>)| {
        Finding::new(&TOOL_COLLISION, format!("`{name}` is offered by {}.", names(&servers)))
            .location(format!("tool:{name}"))
    };
    offers.into_iter().filter(|(_, servers)| servers.len() > 1).map(finding).collect()
}
