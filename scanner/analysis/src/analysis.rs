//! The facts about a target, before any policy: what it offers, what it can do, and what the detectors found.

use std::collections::{BTreeSet, HashSet};

use heimdall_base::CancelToken;

use crate::code::Facts;
use crate::coverage::Coverage;
use crate::detect::{capabilities, injection, install_hooks, lookalike, provenance, scripts, secrets};
use crate::error::{Error, ErrorKind, Result};
use crate::files::{Kind, Tree};
use crate::finding::Finding;
use crate::manifest::lock::{self, Locked};
use crate::manifest::{self, Manifest, Need};
use crate::report::{Release, TargetKind};
use crate::sources::Sources;
use crate::surface::{Item, ItemKind, hash, openapi, skill};
use crate::{parallel, rules};

pub struct Analysis {
    pub kind: TargetKind,
    /// Missing where there was nothing to read, as for a remote server.
    pub tree: Option<Tree>,
    pub items: Vec<Item>,
    pub findings: Vec<Finding>,
    pub capabilities: BTreeSet<&'static str>,
    pub coverage: Coverage,
    pub needs: Vec<Need>,
    pub locked: Locked,
    pub release: Option<Release>,
}

impl Analysis {
    pub fn empty(kind: TargetKind) -> Self {
        Self {
            kind,
            tree: None,
            items: Vec::new(),
            findings: Vec::new(),
            capabilities: BTreeSet::new(),
            coverage: Coverage::default(),
            needs: Vec::new(),
            locked: Locked::new(),
            release: None,
        }
    }

    /// `listed` are a dump's items. They replace those of their kinds in the source.
    pub fn of(target: &str, kind: TargetKind, tree: Tree, listed: Vec<Item>, cancel: &CancelToken) -> Result<Self> {
        parallel::with_stack(|| Self::detect(target, kind, tree, listed, cancel))
    }

    fn detect(target: &str, kind: TargetKind, mut tree: Tree, listed: Vec<Item>, cancel: &CancelToken) -> Result<Self> {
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
        let is_published = matches!(kind, TargetKind::Npm | TargetKind::Pypi);
        let read_locks = || match kind {
            // A lock file that only lies beside the target is not its own.
            TargetKind::File | TargetKind::Tools => Default::default(),
            _ => lock::read(&tree, is_published),
        };
        let (mut facts, (mut findings, (locked, broken_locks))) =
            parallel::join(|| sources.analyse(&tree), || (secrets::detect(&tree), read_locks()));
        Error::if_cancelled(target, cancel)?;

        let mut items = surface(listed, &mut facts, &tree, &mut findings);
        findings.extend(parallel::flat_map(&items, injection::detect));
        findings.extend(hooks.into_iter().map(|hook| hook.judge(&facts, &tree)));
        findings.extend(scripts::detect(&tree, &mut unparsed));
        findings.extend(of_code(&mut facts, &tree));
        findings.extend(of_package(kind, &tree, &manifests));
        let mut capabilities: BTreeSet<_> = facts.capabilities.iter().map(|sighting| sighting.capability).collect();
        findings.extend(capabilities::of_dependencies(&manifests, &mut capabilities));
        unparsed.append(&mut facts.unparsed);
        for file in broken_locks {
            // Coverage counts only the files that are in the tree.
            tree.require(&file.path, Kind::Data);
            unparsed.push(file);
        }
        let (coverage, missed) = Coverage::measure(&tree, &unparsed);
        findings.extend(missed);
        sources.quote(&tree, &mut findings);
        items.iter_mut().filter_map(|item| item.place.as_mut()).for_each(|place| *place = sources.resolve(place));
        let needs = Need::all(&manifests);
        Ok(Self { kind, tree: Some(tree), items, findings, capabilities, coverage, needs, locked, release: None })
    }

    /// Adds what `other` shows and this does not, with its files under `folder`.
    pub fn absorb(&mut self, other: Self, folder: &str) {
        let known: HashSet<_> = self.findings.iter().map(dedup_key).collect();
        let is_about_a_whole = |id| [&rules::NO_CODE, &rules::NO_MANIFEST].iter().any(|rule| rule.id == id);
        let new = other.findings.into_iter().filter(|it| !known.contains(&dedup_key(it)) && !is_about_a_whole(it.id));
        self.findings.extend(new.map(|finding| finding.under(folder)));

        let known: HashSet<_> = self.items.iter().map(|item| (item.kind, hash::deep(item))).collect();
        for mut item in other.items.into_iter().filter(|item| !known.contains(&(item.kind, hash::deep(item)))) {
            if let Some(place) = &mut item.place {
                place.path = format!("{folder}/{}", place.path);
            }
            self.items.push(item);
        }
        self.capabilities.extend(other.capabilities);
        self.coverage.absorb(other.coverage, folder);
        self.needs.extend(other.needs);
    }

    /// Puts what a running server listed in the place of the whole surface.
    pub fn replace_surface(&mut self, items: Vec<Item>) {
        self.findings.retain(|finding| finding.category != "injection" || !finding.is_on_surface());
        self.findings.extend(items.iter().flat_map(injection::detect));
        self.items = items;
    }
}

/// What stays the same when a finding is made in another copy of its file.
fn dedup_key(finding: &Finding) -> (&'static str, Option<String>, Option<String>) {
    let place = match &finding.source {
        _ if finding.profile => None,
        Some(source) => Some(source.text.clone()),
        None => finding.location.as_deref().and_then(|path| path.rsplit('/').next()).map(Into::into),
    };
    let is_sighting = finding.profile && finding.category == "capability";
    (finding.id, finding.evidence.clone().filter(|_| !is_sighting), place)
}

fn surface(listed: Vec<Item>, facts: &mut Facts, tree: &Tree, findings: &mut Vec<Finding>) -> Vec<Item> {
    let replaced: BTreeSet<_> = listed.iter().map(|item| item.kind).collect();
    let mut items: Vec<_> = facts.items.drain(..).filter(|it| !replaced.contains(&it.kind)).collect();
    items.extend(listed);
    // A tool without a known name is the pattern that they are made from, and those in tests are samples.
    let is_sample = |item: &Item| {
        item.name.starts_with('*') || item.place.as_ref().is_some_and(|place| crate::files::is_test_path(&place.path))
    };
    if items.iter().all(|item| item.kind != ItemKind::Tool || is_sample(item)) {
        let generated = openapi::tools(tree);
        if !generated.is_empty() {
            findings.extend(items.extract_if(.., |item| is_sample(item)).flat_map(|item| injection::detect(&item)));
        }
        items.extend(generated);
    }
    let skills = tree.texts().filter(|(file, _)| file.kind == Kind::Skill);
    items.extend(skills.map(|(file, text)| skill::parse(&file.path, text)));
    items.sort_by_cached_key(Item::rank);
    items
}

fn of_code(facts: &mut Facts, tree: &Tree) -> Vec<Finding> {
    let mut findings = std::mem::take(&mut facts.findings);
    findings.extend(capabilities::pairs(&facts.capabilities, &findings));
    findings.extend(facts.capabilities.iter().filter_map(capabilities::of_sighting));
    for path in facts.unparsed.iter().map(|file| crate::files::file_of(&file.path)) {
        findings.extend(capabilities::in_unparsed(path, tree.text(path).unwrap_or("")));
    }
    findings
}

fn of_package(kind: TargetKind, tree: &Tree, manifests: &[Manifest]) -> Vec<Finding> {
    let has = |is_wanted: fn(Kind, &str) -> bool| tree.files.iter().any(|file| is_wanted(file.kind, &file.path));
    let is_package = kind != TargetKind::File && !has(|kind, _| kind == Kind::Skill);
    let is_javascript = has(|kind, path| kind == Kind::Source && !path.ends_with(".py"));
    let mut findings = provenance::detect(manifests, is_package && is_javascript);
    findings.extend(manifests.iter().flat_map(lookalike::detect));
    if kind != TargetKind::Tools && !has(|kind, _| kind != Kind::Data) {
        findings.push(Finding::new(&rules::NO_CODE, "The target holds no code of its own."));
    }
    findings
}
