//! One scan from start to end: files, then facts, then the policy, then a report.

use std::collections::BTreeSet;

use heimdall_shell::CancelToken;
use heimdall_vfs::Vfs;
use jiff::Timestamp;
use rayon::prelude::*;

use crate::code::{self, Facts};
use crate::coverage::Coverage;
use crate::detect::{capabilities, injection, install_hooks, lookalike, provenance, scripts, secrets};
use crate::drift::Baseline;
use crate::error::{Error, ErrorKind, Result};
use crate::finding::{Finding, Step};
use crate::policy::{Judgement, Policy, Subject};
use crate::report::{ItemDetails, Report, SCHEMA_VERSION, SurfaceEntry, TargetKind};
use crate::sources::Sources;
use crate::surface::{Item, ItemKind, dump, hash, skill};
use crate::target::manifest::{self, Manifest};
use crate::target::{Files, Kind, Tree};
use crate::{rules, text};

/// Scans targets under one policy. Files are analysed on the current rayon pool, and nothing of them is run.
#[derive(Clone)]
#[must_use]
pub struct Scanner {
    pub(crate) files: Files,
    policy: Policy,
    baseline: Option<Baseline>,
    tools: Vec<Item>,
    cancel: CancelToken,
}

impl Scanner {
    /// A scanner that sees only `fs`, from its working directory.
    pub fn new(fs: Vfs) -> Self {
        Self { files: Files::Confined(fs), ..Self::on_host() }
    }

    /// A scanner whose targets are paths of the host. It mounts each one's folder, read-only.
    pub fn on_host() -> Self {
        let (policy, cancel) = (Policy::default(), CancelToken::new());
        Self { files: Files::Host, policy, baseline: None, tools: Vec::new(), cancel }
    }

    /// Judges by this policy, not the default one.
    pub fn policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// Also reports what changed since this report.
    pub fn baseline(self, baseline: Baseline) -> Self {
        Self { baseline: Some(baseline), ..self }
    }

    /// Takes the tools, resources or prompts from this dump, where it lists any. `name` is what errors call it.
    pub fn tools(self, name: &str, json: &str) -> Result<Self> {
        Ok(Self { tools: dump::parse(name, json)?, ..self })
    }

    /// Gives up once this token is cancelled: while unpacking and reading, and between the stages after that.
    pub fn cancel_on(self, cancel: CancelToken) -> Self {
        Self { cancel, ..self }
    }

    /// Scans a folder, a source file, a `SKILL.md`, an archive or a tools dump.
    pub fn scan(&self, target: &str) -> Result<Report> {
        let (kind, mut tree) = self.files.open(target, &self.cancel)?;
        let (manifests, mut unparsed) = manifest::read_all(&tree);
        for manifest in &manifests {
            for path in &manifest.entry_points {
                tree.require(&format!("{}{path}", manifest.folder()), Kind::Script("js"));
            }
        }
        if kind != TargetKind::Tools && manifests.is_empty() && tree.files.iter().all(|file| file.kind == Kind::Data) {
            let problem = unparsed.first().map_or_else(
                || "holds no code, manifest or SKILL.md, so there is nothing to scan".into(),
                |file| format!("holds no code, and {} is {}", file.path, file.reason),
            );
            return Err(Error::new(ErrorKind::NothingToScan, target, problem));
        }

        let mut sources = Sources::default();
        let hooks = install_hooks::find(&mut tree, &manifests, &mut sources);
        let (mut facts, mut findings) = rayon::join(|| sources.analyse(&tree), || secrets::detect(&tree));
        self.cancel.check().map_err(|error| Error::reading(target, error))?;

        let dumped =
            if kind == TargetKind::Tools { dump::parse(target, &self.files.read(target)?)? } else { Vec::new() };
        let items = self.surface(dumped, &mut facts, &tree);
        findings.par_extend(items.par_iter().flat_map_iter(injection::detect));
        findings.extend(hooks.into_iter().map(|hook| hook.judge(&facts, &tree)));
        findings.extend(scripts::detect(&tree, &mut unparsed));
        findings.extend(of_code(&facts, &tree));
        findings.extend(of_package(kind, &tree, &manifests, &items));
        let mut capabilities: BTreeSet<_> = facts.capabilities.iter().map(|sighting| sighting.capability).collect();
        findings.extend(capabilities::of_dependencies(&manifests, &mut capabilities));
        let capabilities = Vec::from_iter(capabilities);
        unparsed.append(&mut facts.unparsed);
        let (coverage, missed) = Coverage::measure(&tree, &unparsed);
        findings.extend(missed);
        findings.extend(self.baseline.iter().flat_map(|baseline| baseline.compare(&items, &capabilities, &tree)));
        sources.quote(&tree, &mut findings);

        let count = |kind| items.iter().filter(|item| item.kind == kind).count();
        let subject = Subject { capabilities: &capabilities, tool_count: count(ItemKind::Tool), now: Timestamp::now() };
        let Judgement { verdict, reasons, score } = self.policy.judge(&mut findings, &subject);
        Ok(Report {
            target: text::path(target),
            kind,
            scanned_at: format!("{:.3}", subject.now),
            fingerprint: hash::fingerprint(&items),
            verdict,
            policy: self.policy.name().into(),
            reasons,
            score,
            tool_count: subject.tool_count,
            resource_count: count(ItemKind::Resource),
            prompt_count: count(ItemKind::Prompt),
            capabilities,
            surface: items.iter().map(SurfaceEntry::new).collect(),
            findings,
            coverage,
            items: items.par_iter().map(|item| ItemDetails::new(item, &sources)).collect(),
            schema_version: SCHEMA_VERSION,
        })
    }

    /// Every item, by kind and then by name.
    fn surface(&self, mut items: Vec<Item>, facts: &mut Facts, tree: &Tree) -> Vec<Item> {
        items.extend(facts.items.drain(..).map(Item::from));
        let replaced: BTreeSet<_> = self.tools.iter().map(|item| item.kind).collect();
        items.retain(|item| !replaced.contains(&item.kind));
        items.extend(self.tools.iter().cloned());
        let skills = tree.texts().filter(|(file, _)| file.kind == Kind::Skill);
        items.extend(skills.map(|(file, text)| skill::parse(&file.path, text)));
        items.sort_by_cached_key(|item| (item.kind, item.name.to_lowercase()));
        items
    }
}

fn of_code(facts: &Facts, tree: &Tree) -> Vec<Finding> {
    let convert = |found: &code::Finding| {
        let step = |step: &code::Step| Step { source: (&step.place).into(), note: text::line(&step.note, 200) };
        let finding = Finding::new(&found.rule.into(), Sources::with_real_paths(&found.detail)).at(&found.place);
        Finding { flow: found.path.iter().map(step).collect(), ..finding }
    };
    let mut findings: Vec<_> = facts.findings.iter().map(convert).collect();
    findings.extend(capabilities::pairs(&facts.capabilities, &findings));
    findings.extend(facts.capabilities.iter().filter_map(capabilities::of_sighting));
    for path in facts.unparsed.iter().map(|file| Sources::file_of(&file.path)) {
        findings.extend(capabilities::in_unparsed(path, tree.text(path).unwrap_or("")));
    }
    findings
}

fn of_package(kind: TargetKind, tree: &Tree, manifests: &[Manifest], items: &[Item]) -> Vec<Finding> {
    let has = |is_wanted: fn(Kind, &str) -> bool| tree.files.iter().any(|file| is_wanted(file.kind, &file.path));
    let is_package = kind != TargetKind::File && !has(|kind, _| kind == Kind::Skill);
    let is_javascript = has(|kind, path| kind == Kind::Source && !path.ends_with(".py"));
    let mut findings = provenance::detect(manifests, is_package && is_javascript);
    findings.extend(manifests.iter().flat_map(lookalike::detect));
    if items.is_empty() {
        findings.push(Finding::new(&rules::NO_SURFACE, "No description could be checked."));
    }
    if kind != TargetKind::Tools && !has(|kind, _| kind != Kind::Data) {
        findings.push(Finding::new(&rules::NO_CODE, "The target holds no code of its own."));
    }
    findings
}
