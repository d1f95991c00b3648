//! From the facts to a report.

use jiff::Timestamp;

use crate::analysis::Analysis;
use crate::drift::Baseline;
use crate::finding::Finding;
use crate::policy::{Judgement, Policy, Subject};
use crate::report::{Dependency, ItemDetails, Report, SCHEMA_VERSION, SurfaceEntry};
use crate::sources::Sources;
use crate::surface::{Item, ItemKind, hash};
use crate::{rules, text};

/// What a report may take into account besides the target's own files.
#[derive(Default)]
pub struct Extras<'a> {
    pub baseline: Option<&'a Baseline>,
    /// `server:NAME`, for an entry of a config.
    pub server: Option<&'a str>,
    /// Whether known vulnerabilities were looked up.
    pub has_advisories: bool,
    pub dependencies: Vec<Dependency>,
}

impl Analysis {
    /// Adds drift to the facts, and has the policy judge them all as of `now`.
    pub fn judge(self, target: &str, policy: &Policy, now: Timestamp, extras: Extras) -> Report {
        let Extras { baseline, server, has_advisories, dependencies } = extras;
        let Analysis { kind, tree, mut items, mut findings, capabilities, coverage, release, .. } = self;
        items.sort_by_cached_key(Item::rank);
        if items.is_empty() && tree.is_some() {
            findings.push(Finding::new(&rules::NO_SURFACE, "No description could be checked."));
        }
        let capabilities = Vec::from_iter(capabilities);
        let mut drift = baseline.map_or_else(Vec::new, |it| it.compare(&items, &capabilities, tree.as_ref()));
        if let Some(tree) = &tree {
            Sources::default().quote(tree, &mut drift);
        }
        findings.append(&mut drift);

        let count = |kind| items.iter().filter(|item| item.kind == kind).count();
        let subject =
            Subject { capabilities: &capabilities, tool_count: count(ItemKind::Tool), has_advisories, server, now };
        let Judgement { verdict, reasons, score } = policy.judge(&mut findings, &subject);
        Report {
            target: text::target(target),
            kind,
            scanned_at: format!("{:.3}", subject.now),
            fingerprint: hash::fingerprint(&items),
            verdict,
            policy: policy.name().into(),
            reasons,
            score,
            tool_count: subject.tool_count,
            resource_count: count(ItemKind::Resource),
            prompt_count: count(ItemKind::Prompt),
            capabilities,
            surface: items.iter().map(SurfaceEntry::new).collect(),
            findings,
            coverage,
            items: items.iter().map(ItemDetails::new).collect(),
            release,
            dependencies,
            schema_version: SCHEMA_VERSION,
        }
    }
}
