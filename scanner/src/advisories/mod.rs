//! Known vulnerabilities, from OSV's service or from its archive.

mod archive;
mod record;

use std::collections::HashSet;

pub use self::archive::Advisories;
pub use self::record::Record;
use crate::remote::Package;
use crate::remote::Resolved;
use heimdall_analysis::analysis::Analysis;
use heimdall_analysis::finding::Finding;
use heimdall_analysis::manifest::Ecosystem;
use heimdall_analysis::manifest::Need;
use heimdall_analysis::manifest::lock::Locked;
use heimdall_analysis::report::TargetKind;
use heimdall_analysis::rules::KNOWN_VULNERABILITY;
use heimdall_analysis::rules::Severity;

const MAX_PER_PACKAGE: usize = 6;

impl Package {
    /// What is looked up, each with the place that asks for it: the package itself if it was fetched, and its direct
    /// dependencies, or all of them if they were resolved.
    pub fn all(analysis: &Analysis, locked: &Locked, resolved: &[Resolved]) -> Vec<(Self, String)> {
        let at_itself = |package: Self| (package.clone(), format!("{}@{}", package.name, package.version));
        let itself = analysis.release.as_ref().and_then(|release| {
            let ecosystem = match analysis.kind {
                TargetKind::Npm => Ecosystem::Npm,
                TargetKind::Pypi => Ecosystem::Python,
                _ => return None,
            };
            Some(Self { ecosystem, name: release.name.clone(), version: release.version.clone() })
        });
        let chosen: Vec<_> = resolved.iter().map(|it| &it.package).filter(|it| !it.version.is_empty()).collect();
        let mut names: HashSet<_> = chosen.iter().map(|package| package.key()).collect();
        let declared = analysis.needs.iter().filter_map(|it| Some((Self::of(it, locked)?, it.location.clone())));
        let declared = declared.filter(|(package, _)| names.insert(package.key()));
        itself.into_iter().chain(chosen.iter().copied().cloned()).map(at_itself).chain(declared).collect()
    }

    /// The locked version, or else the first that the range names.
    fn of(need: &Need, locked: &Locked) -> Option<Self> {
        let (name, range) = need.name_and_range();
        let package = |version: String| Self { ecosystem: need.ecosystem, name: name.into(), version };
        if range.contains([':', '/']) {
            return None;
        }
        let versions = locked.get(&(need.ecosystem, need.ecosystem.normal(name))).map_or(&[][..], Vec::as_slice);
        let fits = |version: &&String| match (nodejs_semver::Range::parse(range), version.parse()) {
            (Ok(range), Ok(version)) => range.satisfies(&version),
            _ => false,
        };
        if let Some(version) = versions.iter().find(fits).or(versions.first()) {
            return Some(package(version.clone()));
        }
        let mut bounds = range.split([',', '|']).map(str::trim);
        let bound = bounds.clone().find(|bound| !bound.starts_with(['<', '!'])).or(bounds.next())?;
        let written = bound.trim_start_matches(['^', '~', '<', '>', '=', '!', 'v', ' ']).split(' ').next()?;
        let mut parts: Vec<_> = written.split('.').take_while(|part| !matches!(*part, "x" | "X" | "*")).collect();
        parts.first().filter(|first| first.starts_with(|c: char| c.is_ascii_digit()))?;
        if parts.iter().all(|part| part.parse::<u64>().is_ok()) {
            parts.resize(parts.len().max(3), "0");
        }
        Some(package(parts.join(".")))
    }
}

pub fn report(package: &Package, mut records: Vec<Record>) -> impl Iterator<Item = Finding> {
    // Two databases often describe one flaw. The record that states a severity is the one to keep.
    records.sort_by_key(|record| (record.severity().is_none(), record.severity()));
    let mut seen = HashSet::new();
    records.retain(|record| {
        let is_new = seen.insert(record.id.clone());
        seen.extend(record.aliases.iter().cloned());
        is_new
    });
    records.sort_by_key(|record| record.severity().unwrap_or(Severity::Medium));
    let subject = format!("{} {}", package.name, package.version);
    let rest = records.len().saturating_sub(MAX_PER_PACKAGE);
    let more = Finding::new(&KNOWN_VULNERABILITY, format!("{subject} has {rest} more advisories."));
    let finding = move |record: Record| {
        let fix = record.fixed_after(package).map_or_else(String::new, |version| format!(" Mended in {version}."));
        let summary = Some(record.summary.trim_end_matches('.')).filter(|it| !it.is_empty()).unwrap_or(&record.id);
        let ids = [&record.id].into_iter().chain(record.aliases.iter().filter(|id| id.starts_with("CVE-")));
        Finding::new(&KNOWN_VULNERABILITY, format!("{subject}: {summary}.{fix}"))
            .evidence(&ids.map(String::as_str).collect::<Vec<_>>().join(", "))
            .severity(record.severity().unwrap_or(Severity::Medium))
    };
    let worst = records.into_iter().take(MAX_PER_PACKAGE).map(finding);
    worst.chain((rest > 0).then(|| more.severity(Severity::Info)))
}
