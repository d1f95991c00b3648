//! What a target's dependencies bring with them: capabilities, install hooks and advisories.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::advisories::Package;
use crate::analysis::Analysis;
use crate::error::{Error, Result};
use crate::finding::{Finding, Severity};
use crate::remote::Resolved;
use crate::report::{Dependency, TargetKind};
use crate::rules::{DEPENDENCY_CAPABILITY, INSTALL_SCRIPT, INSTALL_SCRIPT_EXEC, NOT_ANALYSED, UNCHECKED};
use crate::surface::Item;
use crate::target::manifest::{self, Ecosystem, Manifest};
use crate::target::{Remote, lock, npm_name};
use crate::{Notice, Scanner, code, parallel, text};

#[derive(Default)]
pub struct Needs {
    pub direct: Vec<Need>,
    /// What a launch line installs beside its server, as `uvx --with` does.
    pub beside: Vec<Remote>,
}

pub struct Need {
    pub ecosystem: Ecosystem,
    /// As in [`Manifest::requirements`].
    pub requirement: String,
    pub location: String,
}

impl Needs {
    pub fn of(manifests: &[Manifest]) -> Self {
        let mut direct = Vec::new();
        for Manifest { ecosystem, path, requirements, .. } in manifests.iter().filter(|it| it.is_root()) {
            let location = format!("{path}{}", if *ecosystem == Ecosystem::Npm { ":dependencies" } else { "" });
            let need =
                |line: &String| Need { ecosystem: *ecosystem, requirement: line.clone(), location: location.clone() };
            direct.extend(requirements.iter().map(need));
        }
        Self { direct, beside: Vec::new() }
    }

    pub fn absorb(&mut self, other: Self) {
        self.direct.extend(other.direct);
        self.beside.extend(other.beside);
    }
}

impl Need {
    /// The package's name, behind any alias, and the versions that are asked for.
    pub fn name_and_range(&self) -> (&str, &str) {
        let line = &self.requirement;
        match self.ecosystem {
            Ecosystem::Npm => {
                let spec = line.split_once("@npm:").map_or(line.as_str(), |(_, real)| real);
                (npm_name(spec), spec.get(npm_name(spec).len() + 1..).unwrap_or("").trim())
            }
            Ecosystem::Python => {
                let rest = line[manifest::name_in(line).len()..].split(';').next().unwrap_or("");
                (manifest::name_in(line), rest.rsplit(']').next().unwrap_or("").trim_matches([' ', '(', ')']))
            }
        }
    }
}

/// A scanned dependency, without its files.
struct Summary {
    dependency: Dependency,
    findings: Vec<Finding>,
    items: Vec<Item>,
}

impl Scanner {
    /// Adds to `analysis` whatever of dependencies and advisories was asked for.
    pub(crate) fn follow_dependencies(&self, target: &str, analysis: &mut Analysis) -> Result<Vec<Dependency>> {
        let is_published = matches!(analysis.kind, TargetKind::Npm | TargetKind::Pypi);
        let wants_versions = self.with_dependencies || self.online || self.advisories.is_some();
        let tree = analysis.tree.as_ref().filter(|_| wants_versions);
        let locked = tree.map(|tree| lock::read(tree, is_published)).unwrap_or_default();
        let mut resolved = Vec::new();
        if self.with_dependencies && !analysis.needs.direct.is_empty() {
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
        for remote in &analysis.needs.beside {
            summaries.push(Summary::new(&text::target(&remote.to_string()), "", &[], self.analyse_remote(remote, &[])));
        }
        if self.online || self.advisories.is_some() {
            let findings = self.check_advisories(Package::all(analysis, &locked, &resolved));
            analysis.findings.extend(findings);
        }
        self.cancel.check().map_err(|error| Error::reading(target, error))?;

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
        let mut dependency = Dependency {
            name: text::line(name, 300),
            version: text::line(version, 100),
            via: via.iter().map(|name| text::line(name, 300)).collect(),
            capabilities: Vec::new(),
            hooks: Vec::new(),
            error: None,
        };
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
        for finding in all.into_iter().filter(|it| if is_hook(it) { !is_idle(it) } else { it.gate }) {
            dependency.hooks.extend(is_hook(&finding).then(|| finding.detail.clone()));
            let detail = text::line(&format!("{}: {}", subject.trim_end_matches(','), finding.detail), 500);
            findings.push(Finding { detail, ..finding.under(&folder) });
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
        let is_shipped = |path: &str| !path.contains("example") && !code::is_test_path(path);
        items.retain(|item| via.is_empty() && item.place.as_ref().is_some_and(|place| is_shipped(&place.path)));
        items
            .iter_mut()
            .flat_map(|item| &mut item.place)
            .for_each(|place| place.path = format!("{folder}/{}", place.path));
        Self { dependency, findings, items }
    }
}
