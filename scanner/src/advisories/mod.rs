//! Known vulnerabilities, from OSV's service or from its archive.

mod archive;
mod record;

use std::collections::HashSet;

pub use self::archive::Advisories;
use self::record::Record;
use crate::analysis::Analysis;
use crate::dependencies::Need;
use crate::error::Result;
use crate::finding::{Finding, Severity};
use crate::remote::Resolved;
use crate::report::TargetKind;
use crate::rules::{KNOWN_VULNERABILITY, VULN_SCAN_UNAVAILABLE};
use crate::target::lock::Locked;
use crate::target::manifest::Ecosystem;
use crate::{Notice, Scanner};

const MOST_FOR_A_PACKAGE: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Package {
    pub ecosystem: Ecosystem,
    pub name: String,
    pub version: String,
}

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
        let declared = analysis.needs.direct.iter().filter_map(|it| Some((Self::of(it, locked)?, it.location.clone())));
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

    fn key(&self) -> (Ecosystem, String) {
        (self.ecosystem, self.ecosystem.normal(&self.name))
    }
}

impl Ecosystem {
    pub fn osv_name(self) -> &'static str {
        ["npm", "PyPI"][self as usize]
    }
}

impl Scanner {
    pub(crate) fn check_advisories(&self, placed: Vec<(Package, String)>) -> Vec<Finding> {
        let (packages, locations): (Vec<_>, Vec<_>) = placed.into_iter().unzip();
        let mut found: Vec<Vec<Record>> = vec![Vec::new(); packages.len()];
        let mut failures = Vec::new();
        if let Some(archive) = &self.advisories {
            found = packages.iter().map(|package| archive.about(package)).collect();
            let lacking = packages.iter().find(|package| !self.online && !archive.covers(package.ecosystem));
            failures.extend(lacking.map(|it| format!("the archive holds nothing for {}", it.ecosystem.osv_name())));
        }
        if self.online && !packages.is_empty() {
            self.notify(Notice::Progress("Asking OSV"));
            match self.ask_osv(&packages) {
                Ok(answers) => found.iter_mut().zip(answers).for_each(|(known, more)| known.extend(more)),
                Err(error) => failures.push(error.to_string()),
            }
        }
        let mut findings = Vec::new();
        for failure in failures {
            let finding = Finding::new(&VULN_SCAN_UNAVAILABLE, format!("Advisories are unchecked: {failure}"));
            self.notify(Notice::Warning(&finding.detail));
            findings.push(finding);
        }
        for ((package, location), records) in packages.iter().zip(locations).zip(found) {
            findings.extend(report(package, records).map(|finding| finding.location(&location)));
        }
        findings
    }

    fn ask_osv(&self, packages: &[Package]) -> Result<Vec<Vec<Record>>> {
        let answers = self.fetch("OSV")?.advisories(packages, &self.cancel)?;
        let read = |records: Vec<_>| records.into_iter().filter_map(Record::from_json).collect();
        Ok(answers.into_iter().map(read).collect())
    }
}

fn report(package: &Package, mut records: Vec<Record>) -> impl Iterator<Item = Finding> {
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
    let rest = records.len().saturating_sub(MOST_FOR_A_PACKAGE);
    let more = Finding::new(&KNOWN_VULNERABILITY, format!("{subject} has {rest} more advisories."));
    let finding = move |record: Record| {
        let fix = record.fixed_after(package).map_or_else(String::new, |version| format!(" Mended in {version}."));
        let summary = Some(record.summary.trim_end_matches('.')).filter(|it| !it.is_empty()).unwrap_or(&record.id);
        let ids = [&record.id].into_iter().chain(record.aliases.iter().filter(|id| id.starts_with("CVE-")));
        Finding::new(&KNOWN_VULNERABILITY, format!("{subject}: {summary}.{fix}"))
            .evidence(&ids.map(String::as_str).collect::<Vec<_>>().join(", "))
            .severity(record.severity().unwrap_or(Severity::Medium))
    };
    let worst = records.into_iter().take(MOST_FOR_A_PACKAGE).map(finding);
    worst.chain((rest > 0).then(|| more.severity(Severity::Info)))
}
