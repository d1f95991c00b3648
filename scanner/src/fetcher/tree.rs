//! The packages that an installer would bring, each with the way to it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::rc::Rc;

use heimdall_analysis::manifest::lock::Locked;
use heimdall_analysis::manifest::{Ecosystem, Need};
use heimdall_fetch::python::{
    self, Candidate, Catalog, File, Index, Metadata, PackageName, Requirement, Version, VersionOrUrl,
};
use heimdall_fetch::{Error, npm};
use serde::{Deserialize, Serialize};

use super::releases::{Artifact, PYTHON, Release};
use super::{Fetched, Services};
use crate::parallel;
use crate::target::Remote;

const MAX_PACKAGES: usize = 5000;

/// The cache stores it, so a field can be added only with a default.
#[derive(Serialize, Deserialize)]
pub struct Node {
    pub ecosystem: Ecosystem,
    pub name: String,
    pub via: Vec<String>,
    pub release: Result<Release, String>,
}

/// A package's name, the versions that are wanted, and the way to the package that wants them.
type Edge = (String, String, Vec<String>);

impl Services {
    pub(super) fn tree(&self, needs: &[Need], locked: &Locked) -> Vec<Node> {
        let lines: BTreeSet<_> =
            needs.iter().map(|need| format!("{} {}", need.ecosystem.osv_name(), need.requirement)).collect();
        let pins = locked
            .iter()
            .map(|((_, name), versions)| format!("{name} {}", versions.join(" ")))
            .collect::<BTreeSet<_>>();
        let question = lines.into_iter().chain(pins).fold("tree".to_owned(), |all, line| all + "\n" + &line);
        let known: Option<Vec<Node>> = self.cache.recall(&question);
        let was_known = known.is_some();
        if let Some(nodes) = known.filter(|_| self.is_offline()) {
            return nodes;
        }
        let of = |ecosystem| needs.iter().filter(move |need| need.ecosystem == ecosystem);
        let edge = |need: &Need| (need.name_and_range().0.into(), need.name_and_range().1.into(), Vec::new());
        let mut nodes = self.npm_tree(of(Ecosystem::Npm).map(edge).collect(), locked);
        nodes.extend(self.python_tree(of(Ecosystem::Python), locked));
        if !self.is_offline() && (!was_known || nodes.iter().all(|node| node.release.is_ok())) {
            self.cache.remember(&question, &nodes);
        }
        nodes
    }

    fn node(&self, ecosystem: Ecosystem, name: &str, via: &[String], release: Fetched<Release>) -> Node {
        let release = release.map_err(|error| self.explain(error).to_string());
        Node { ecosystem, name: name.into(), via: via.into(), release }
    }

    /// Level by level. As in npm, a version that is there already serves every range that it fits.
    fn npm_tree(&self, mut level: Vec<Edge>, locked: &Locked) -> Vec<Node> {
        let (mut nodes, mut chosen, mut asked) = (Vec::new(), HashMap::<String, Vec<String>>::new(), BTreeSet::new());
        while !level.is_empty() && self.client.check_cancelled().is_ok() {
            let mut by_name = BTreeMap::<_, Vec<_>>::new();
            for (name, range, via) in level.drain(..) {
                let is_met =
                    chosen.get(&name).is_some_and(|all| all.iter().any(|version| npm::satisfies(version, &range)));
                if !is_met && asked.insert((name.clone(), range.clone())) {
                    by_name.entry(name).or_default().push((range, via));
                }
            }
            if nodes.len() + by_name.len() > MAX_PACKAGES {
                let error = Error::invalid(format!("the tree has more than {MAX_PACKAGES} packages"));
                nodes.push(self.node(Ecosystem::Npm, "the rest", &[], Err(error)));
                break;
            }
            let wanted = Vec::from_iter(by_name);
            let found = parallel::map(&wanted, &|(name, ranges)| self.choose_npm(name, ranges, locked));
            for ((name, _), releases) in wanted.iter().zip(found) {
                for (via, release) in releases {
                    if let Ok(release) = &release {
                        let versions = chosen.entry(name.clone()).or_default();
                        if versions.contains(&release.version) {
                            continue;
                        }
                        versions.push(release.version.clone());
                        level.extend(release.requirements.iter().map(|requirement| {
                            let need = Need {
                                ecosystem: Ecosystem::Npm,
                                requirement: requirement.clone(),
                                location: String::new(),
                            };
                            let (child, range) = need.name_and_range();
                            (child.into(), range.into(), [&via[..], std::slice::from_ref(name)].concat())
                        }));
                    }
                    nodes.push(self.node(Ecosystem::Npm, name, &via, release));
                }
            }
        }
        nodes
    }

    /// Nothing for a package that is only for other machines, or is a part of the project itself.
    fn choose_npm(
        &self,
        name: &str,
        ranges: &[(String, Vec<String>)],
        locked: &Locked,
    ) -> Vec<(Vec<String>, Fetched<Release>)> {
        let (mut versions, mut found) = (None, Vec::new());
        for (range, via) in ranges {
            let release = match Remote::of(range) {
                Some(remote) => self.find(&remote),
                None if range.starts_with("workspace:") => continue,
                None if range.contains(':') && !range.starts_with("catalog:") || range.starts_with(['.', '/']) => {
                    Err(Error::invalid("it is taken from a path; scan that folder"))
                }
                None if range.contains('/') => self.find(&Remote::Git(format!("github:{range}"))),
                None => {
                    let pins = locked.get(&(Ecosystem::Npm, name.into())).into_iter().flatten();
                    let pin = pins.into_iter().find(|pin| range.starts_with("catalog:") || npm::satisfies(pin, range));
                    let versions = versions.get_or_insert_with(|| self.npm.clone()?.versions(name));
                    match versions.as_ref().map_err(Error::clone).and_then(|all| all.choose(pin.unwrap_or(range))) {
                        Ok(release) if !release.fits_here => continue,
                        chosen => chosen.map(Release::of_npm),
                    }
                }
            };
            found.push((via.clone(), release));
        }
        found
    }

    fn python_tree<'a>(&self, needs: impl Iterator<Item = &'a Need>, locked: &Locked) -> Vec<Node> {
        let (mut nodes, mut wanted) = (Vec::new(), Vec::new());
        for need in needs {
            match python::parse_requirement(&need.requirement) {
                Ok(requirement) => wanted.push(requirement),
                Err(error) => nodes.push(self.node(Ecosystem::Python, need.name_and_range().0, &[], Err(error))),
            }
        }
        if !wanted.is_empty() {
            let resolved = self.python.clone().and_then(|index| self.resolve_python(&index, wanted, locked));
            nodes.extend(resolved.unwrap_or_else(|error| vec![self.node(Ecosystem::Python, "tree", &[], Err(error))]));
        }
        nodes
    }

    fn resolve_python(&self, index: &Index, wanted: Vec<Requirement>, locked: &Locked) -> Fetched<Vec<Node>> {
        let catalog =
            Projects { services: self, index, locked, files: RefCell::default(), by_address: RefCell::default() };
        let (wanted, markers) = (catalog.set_addresses_aside(wanted, None), python::linux(&Version::new(PYTHON)));
        let mut resolved = python::resolve(&wanted, &catalog, &markers)?;
        let mut queue: VecDeque<_> = wanted.iter().map(|it| (it.name.clone(), Vec::new())).collect();
        let mut nodes = Vec::new();
        while let Some((name, via)) = queue.pop_front() {
            let Some(at) = resolved.iter().position(|it| it.package == name) else { continue };
            let release = Release::of_python(&catalog.files(&name)?, &resolved.remove(at).version, false);
            nodes.push(self.node(Ecosystem::Python, name.as_ref(), &via, Ok(release)));
            let (children, via) =
                (resolved.iter().filter(|it| it.required_by.contains(&name)), [via, vec![name.to_string()]].concat());
            queue.extend(children.map(|child| (child.package.clone(), via.clone())));
        }
        for (requirement, user) in
            catalog.by_address.take().into_iter().filter(|it| it.0.evaluate_markers(&markers, &[]))
        {
            let release = self.find(&Remote::Pypi(requirement.to_string(), None));
            nodes.push(self.node(Ecosystem::Python, requirement.name.as_ref(), user.as_slice(), release));
        }
        Ok(nodes)
    }
}

struct Projects<'a> {
    services: &'a Services,
    index: &'a Index,
    locked: &'a Locked,
    files: RefCell<HashMap<PackageName, Fetched<Rc<[File]>>>>,
    /// Requirements that name a URL, each with the package that has it. The resolver takes none.
    by_address: RefCell<Vec<(Requirement, Option<String>)>>,
}

impl Projects<'_> {
    fn files(&self, package: &PackageName) -> Fetched<Rc<[File]>> {
        self.expect(std::slice::from_ref(package));
        self.files.borrow()[package].clone()
    }

    fn set_addresses_aside(&self, all: Vec<Requirement>, user: Option<&PackageName>) -> Vec<Requirement> {
        let (addresses, rest): (Vec<_>, _) =
            all.into_iter().partition(|it| matches!(it.version_or_url, Some(VersionOrUrl::Url(_))));
        let mut aside = self.by_address.borrow_mut();
        for requirement in addresses {
            if aside.iter().all(|(known, _)| *known != requirement) {
                aside.push((requirement, user.map(ToString::to_string)));
            }
        }
        rest
    }
}

impl Catalog for Projects<'_> {
    fn candidates(&self, package: &PackageName) -> Fetched<Vec<Candidate>> {
        let pins = self.locked.get(&(Ecosystem::Python, package.to_string())).into_iter().flatten();
        let pins: Vec<Version> = pins.filter_map(|pin| pin.parse().ok()).collect();
        let (files, python) = (self.files(package)?, Version::new(PYTHON));
        let usable = files
            .iter()
            .filter(|file| file.allows_python(&python) && (file.tags.is_none() || file.fitness().is_some()));
        let ranked: BTreeMap<_, _> =
            usable.map(|file| ((pins.contains(&file.version), &file.version), file.is_yanked)).collect();
        let candidate = |((is_installed, version), is_yanked): ((bool, &Version), bool)| Candidate {
            version: version.clone(),
            is_yanked: is_yanked && !is_installed,
            is_installed,
        };
        Ok(ranked.into_iter().rev().map(candidate).collect())
    }

    fn requirements(&self, package: &PackageName, version: &Version) -> Fetched<Vec<Requirement>> {
        let files = self.files(package)?;
        let best = files.iter().filter(|file| file.version == *version).max_by_key(|file| file.fitness());
        let Some(file) = best else { return Ok(Vec::new()) };
        let content = || self.services.content(&Release::of_python(&files, version, false), &Artifact::of_python(file));
        let requires = match file.tags {
            Some(_) if file.has_metadata => self.index.metadata(file)?.requires,
            Some(_) => Metadata::of_wheel(&file.file_name, &content()?)?.requires,
            None => source_requirements(&file.file_name, &content()?),
        };
        Ok(self.set_addresses_aside(requires, Some(package)))
    }

    fn expect(&self, packages: &[PackageName]) {
        let new: Vec<_> = packages.iter().filter(|it| !self.files.borrow().contains_key(it)).cloned().collect();
        let index = self.index;
        let listed = parallel::map(&new, &|package| index.files(package));
        self.files.borrow_mut().extend(new.into_iter().zip(listed.into_iter().map(|files| files.map(Rc::from))));
    }
}

/// What a source archive's manifests declare. Only building it would tell more.
fn source_requirements(name: &str, content: &[u8]) -> Vec<Requirement> {
    let fs =
        crate::target::archive::open(name, std::io::Cursor::new(content), content.len() as u64, &Default::default());
    let text = fs.ok().and_then(|(fs, _)| fs.read("PKG-INFO").ok()).unwrap_or_default();
    Metadata::parse(name, &text).map(|metadata| metadata.requires).unwrap_or_default()
}
