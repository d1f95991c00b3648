//! What a target's dependencies bring with them: capabilities, install hooks and advisories.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use heimdall_analysis::analysis::Analysis;
use heimdall_analysis::drift::Baseline;
use heimdall_analysis::finding::Finding;
use heimdall_analysis::judge::Extras;
use heimdall_analysis::manifest::Ecosystem;
use heimdall_analysis::report::{Dependency, Report, TargetKind};
use heimdall_analysis::rules::{
    DEPENDENCY_CAPABILITY, INSTALL_SCRIPT, INSTALL_SCRIPT_EXEC, NOT_ANALYSED, Severity, UNCHECKED,
    VULN_SCAN_UNAVAILABLE,
};
use heimdall_analysis::surface::Item;
use heimdall_analysis::text;
use jiff::Timestamp;

use crate::advisories::{self, Record};
use crate::error::{Error, Result};
use crate::parallel;
use crate::remote::{Package, Resolved};
use crate::scanner::{Notice, Scanner};
use crate::target::Remote;

/// A scanned dependency, without its files.
struct Summary {
    dependency: Dependency,
    findings: Vec<Finding>,
    items: Vec<Item>,
}

impl Scanner {
    /// Adds dependencies and advisories to the facts, and has the policy judge them all. `beside` is what a launch line
    /// installs beside its server, as `uvx --with` does.
    pub(crate) fn conclude(
        &self,
        target: &str,
        mut analysis: Analysis,
        beside: &[Remote],
        baseline: Option<&Baseline>,
        server: Option<&str>,
    ) -> Result<Report> {
        let dependencies = self.follow_dependencies(target, &mut analysis, beside)?;
        let extras =
            Extras { baseline, server, has_advisories: self.online || self.advisories.is_some(), dependencies };
        Ok(analysis.judge(target, &self.policy, Timestamp::now(), extras))
    }

    /// Adds to `analysis` whatever of dependencies and advisories was asked for.
    fn follow_dependencies(&self, target: &str, analysis: &mut Analysis, beside: &[Remote]) -> Result<Vec<Dependency>> {
        let locked = std::mem::take(&mut analysis.locked);
        let mut resolved = Vec::new();
        if self.with_dependencies && !analysis.needs.is_empty() {
            self.notify(Notice::Progress(&format!("Resolving the dependencies of {}", text::target(target))));
            resolved = self.fetch("--deps")?.resolve(&analysis.needs, &locked, &self.cancel);
        }
        let done = AtomicUsize::new(0);
        let mut summaries = parallel::map(&resolved, &|Resolved { package, via, download }| {
            let kind = if package.ecosystem == Ecosystem::Npm { TargetKind::Npm } else { TargetKind::Pypi };
            let scanned = download().and_then(|download| self.analyse_download(kind, download, &[]));
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            self.notify(Notice::Progress(&format!("Scanned {done} of {} dependencies", resolved.len())));
            Summary::new(&package.name, &package.version, via, scanned)
        });
        for remote in beside {
            summaries.push(Summary::new(&text::target(&remote.to_string()), "", &[], self.analyse_remote(remote, &[])));
        }
        if self.online || self.advisories.is_some() {
            let findings = self.check_advisories(Package::all(analysis, &locked, &resolved));
            analysis.findings.extend(findings);
        }
        Error::if_cancelled(target, &self.cancel)?;

        // What was seen in a dependency's code replaces what its name suggested.
        let seen = summaries.iter().map(|it| &it.dependency).filter(|it| !it.capabilities.is_empty());
        let seen: BTreeSet<_> = seen.map(|dependency| Some(&dependency.name)).collect();
        analysis.findings.retain(|it| it.id != DEPENDENCY_CAPABILITY.id || !seen.contains(&it.evidence.as_ref()));
        // A package that offers nothing itself is a launcher, and its server is in what it depends on.
        let is_launcher = analysis.items.is_empty();
        let add = |Summary { dependency, findings, items }| {
            analysis.items.extend(items.into_iter().filter(|_| is_launcher));
            analysis.capabilities.extend(&dependency.capabilities);
            analysis.findings.extend(findings);
            dependency
        };
        Ok(summaries.into_iter().map(add).collect())
    }
}

impl Summary {
    fn new(name: &str, version: &str, via: &[String], scanned: Result<Analysis>) -> Self {
        let release =
            scanned.as_ref().ok().and_then(|analysis| analysis.release.clone()).filter(|_| version.is_empty());
        let (name, version) = release.as_ref().map_or((name, version), |release| (&release.name, &release.version));
        let mut dependency = Dependency::new(name, version, via);
        let folder = format!("{name}@{version}").trim_end_matches('@').to_owned();
        let subject = match via {
            [] => format!("The dependency {folder}"),
            _ => format!("The dependency {folder}, through {},", via.join(" > ")),
        };
        let Analysis { findings: all, capabilities, coverage, mut items, .. } = match scanned {
            Ok(analysis) => analysis,
            Err(error) => {
                // Unlike a remote server, this could have been read, and whoever asked for it should hear that it was not.
                let finding = Finding::new(&UNCHECKED, format!("{subject} was not scanned: {error}")).location(&folder);
                dependency.error = Some(error.to_string());
                return Self { dependency, findings: vec![finding.severity(Severity::Medium)], items: Vec::new() };
            }
        };
        // A library's anomalies are about how it could be used. What counts here is what it does unasked.
        let is_hook = |finding: &Finding| [INSTALL_SCRIPT.id, INSTALL_SCRIPT_EXEC.id].contains(&finding.id);
        // npm runs `prepare` only for a checkout, and hooks only for the package's own manifest.
        let is_idle = |it: &Finding| {
            it.detail.starts_with("prepare ") || it.location.as_ref().is_some_and(|at| at.contains("/package.json"))
        };
        let mut findings = Vec::new();
        for mut finding in all.into_iter().filter(|it| if is_hook(it) { !is_idle(it) } else { it.gate }) {
            if is_hook(&finding) {
                dependency.hooks.push(finding.detail.clone());
            }
            finding.detail = text::line(&format!("{}: {}", subject.trim_end_matches(','), finding.detail), 500);
            findings.push(finding.under(&folder));
        }
        if let Some(first) = coverage.not_analysed.first() {
            let count = coverage.not_analysed.len();
            let detail = format!(
                "{subject} holds code that was not analysed: {} ({}), of {count} in all.",
                first.path, first.reason
            );
            findings.push(Finding::new(&NOT_ANALYSED, detail).location(&folder).severity(Severity::Low));
        }
        dependency.capabilities.extend(capabilities);
        if !dependency.capabilities.is_empty() {
            let brings = dependency.capabilities.join(", ");
            let finding = Finding::new(&DEPENDENCY_CAPABILITY, format!("{subject} brings {brings}."));
            findings.push(finding.evidence(&format!("{name}: {brings}")).location(&folder));
        }
        let is_shipped = |path: &str| !path.contains("example") && !heimdall_analysis::files::is_test_path(path);
        items.retain(|item| via.is_empty() && item.place.as_ref().is_some_and(|place| is_shipped(&place.path)));
        items
            .iter_mut()
            .flat_map(|item| &mut item.place)
            .for_each(|place| place.path = format!("{folder}/{}", place.path));
        Self { dependency, findings, items }
    }
}

impl Scanner {
    fn check_advisories(&self, placed: Vec<(Package, String)>) -> Vec<Finding> {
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
            findings.extend(advisories::report(package, records).map(|finding| finding.location(&location)));
        }
        findings
    }

    fn ask_osv(&self, packages: &[Package]) -> Result<Vec<Vec<Record>>> {
        let answers = self.fetch("OSV")?.advisories(packages, &self.cancel)?;
        let read = |records: Vec<_>| records.into_iter().filter_map(Record::from_json).collect();
        Ok(answers.into_iter().map(read).collect())
    }
}
