//! Choosing one version of each package, with PubGrub.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::rc::Rc;

use pubgrub::{Dependencies, DerivationTree, External, PackageResolutionStatistics, PubGrubError};

use super::range::{Range, is_pin, range_of};
use super::{ExtraName, MarkerEnvironment, PackageName, Requirement, Version, VersionOrUrl};
use crate::{Error, ErrorKind, Result};

/// Each try may be a download.
const MAX_TRIES: usize = 1000;
const MAX_CAUSES: usize = 12;

/// The packages that there are. An error ends the resolution.
pub trait Catalog {
    /// The versions that could be used, with the most wanted first. It is asked once for each package.
    fn candidates(&self, package: &PackageName) -> Result<Vec<Candidate>>;

    /// What a version requires, with the markers.
    fn requirements(&self, package: &PackageName, version: &Version) -> Result<Vec<Requirement>>;

    /// A hint that the candidates of these will be asked for.
    fn expect(&self, _packages: &[PackageName]) {}
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub version: Version,
    /// It is taken only if it is asked for exactly.
    pub is_yanked: bool,
    /// It is taken if it fits, even if it is a pre-release.
    pub is_installed: bool,
}

#[derive(Clone, Debug)]
pub struct Resolved {
    pub package: PackageName,
    pub version: Version,
    /// The chosen packages that require it.
    pub required_by: BTreeSet<PackageName>,
}

/// Pre-releases are taken only where no other version fits. The result is ordered by name.
pub fn resolve(wanted: &[Requirement], catalog: &dyn Catalog, markers: &MarkerEnvironment) -> Result<Vec<Resolved>> {
    let solver = Solver {
        wanted,
        catalog,
        markers,
        candidates: RefCell::default(),
        edges: RefCell::default(),
        tries: Cell::new(0),
    };
    let chosen = pubgrub::resolve(&solver, Node::Root, Version::new([0])).map_err(|error| match error {
        PubGrubError::NoSolution(tree) => solver.explain(&tree),
        PubGrubError::ErrorChoosingVersion { package, source }
        | PubGrubError::ErrorRetrievingDependencies { package, source, .. } => solver.blame(&package, source),
        PubGrubError::ErrorInShouldCancel(error) => error,
    })?;
    let edges = solver.edges.borrow();
    let resolved = |(node, version): (&Node, &Version)| {
        let Node::Package(package, None) = node else { return None };
        let users = edges.iter().filter(|it| &it.to.name == package && chosen.get(&it.from) == Some(&it.version));
        let required_by = users.filter_map(|edge| edge.from.name()).filter(|&it| it != package).cloned().collect();
        Some(Resolved { package: package.clone(), version: version.clone(), required_by })
    };
    let mut all: Vec<_> = chosen.iter().filter_map(resolved).collect();
    all.sort_by(|a, b| a.package.cmp(&b.package));
    Ok(all)
}

/// An extra is a package of its own, which requires the plain one at the same version.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
enum Node {
    Root,
    Package(PackageName, Option<ExtraName>),
}

impl Node {
    fn name(&self) -> Option<&PackageName> {
        match self {
            Self::Root => None,
            Self::Package(name, _) => Some(name),
        }
    }
}

impl fmt::Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Root => write!(out, "the request"),
            Self::Package(name, None) => write!(out, "{name}"),
            Self::Package(name, Some(extra)) => write!(out, "{name}[{extra}]"),
        }
    }
}

/// A requirement as it was written, which explains better than the range that it becomes.
struct Edge {
    from: Node,
    version: Version,
    to: Requirement,
}

struct Solver<'a> {
    wanted: &'a [Requirement],
    catalog: &'a dyn Catalog,
    markers: &'a MarkerEnvironment,
    candidates: RefCell<BTreeMap<PackageName, Rc<[Candidate]>>>,
    edges: RefCell<Vec<Edge>>,
    tries: Cell<usize>,
}

impl pubgrub::DependencyProvider for Solver<'_> {
    type P = Node;
    type V = Version;
    type VS = Range;
    type Priority = (u32, bool, Reverse<usize>);
    type M = String;
    type Err = Error;

    fn prioritize(&self, node: &Node, range: &Range, statistics: &PackageResolutionStatistics) -> Self::Priority {
        let first_seen = self.edges.borrow().iter().position(|edge| Some(&edge.to.name) == node.name());
        (statistics.conflict_count(), is_pin(range), Reverse(first_seen.unwrap_or(0)))
    }

    fn choose_version(&self, node: &Node, range: &Range) -> Result<Option<Version>> {
        let Some(package) = node.name() else { return Ok(Some(Version::new([0]))) };
        let candidates = self.candidates_of(package)?;
        let is_pinned = is_pin(range);
        let fitting = || candidates.iter().filter(|it| range.contains(&it.version) && (is_pinned || !it.is_yanked));
        let stable = fitting().find(|it| it.is_installed || !it.version.any_prerelease());
        Ok(stable.or_else(|| fitting().next()).map(|it| it.version.clone()))
    }

    fn get_dependencies(&self, node: &Node, version: &Version) -> Result<Dependencies<Node, Range, String>> {
        if self.tries.replace(self.tries.get() + 1) > MAX_TRIES {
            let problem = format!("no versions that fit together were found in {MAX_TRIES} tries: pin some of them");
            return Err(Error::new(ErrorKind::Conflict, problem));
        }
        let mut ranges = BTreeMap::new();
        let (mut requirements, extra) = match node {
            Node::Root => (self.wanted.to_vec(), None),
            Node::Package(package, extra) => {
                if extra.is_some() {
                    ranges.insert(Node::Package(package.clone(), None), Range::singleton(version.clone()));
                }
                (self.catalog.requirements(package, version)?, extra.clone())
            }
        };
        requirements.retain(|requirement| requirement.evaluate_markers(self.markers, extra.as_slice()));
        self.catalog.expect(&requirements.iter().map(|it| it.name.clone()).collect::<Vec<_>>());
        for mut requirement in requirements {
            let range = match &requirement.version_or_url {
                None => Range::full(),
                Some(VersionOrUrl::VersionSpecifier(specifiers)) => range_of(specifiers),
                Some(VersionOrUrl::Url(_)) => {
                    let problem = format!("{node} takes {} from a URL, but only indexes are used", requirement.name);
                    return Err(Error::new(ErrorKind::NotAllowed, problem));
                }
            };
            for extra in requirement.extras.iter().cloned().map(Some).chain([None]) {
                let needed = Node::Package(requirement.name.clone(), extra);
                if &needed != node {
                    let all = ranges.entry(needed).or_insert_with(Range::full);
                    *all = all.intersection(&range);
                }
            }
            requirement.marker = pep508_rs::MarkerTree::TRUE;
            self.edges.borrow_mut().push(Edge { from: node.clone(), version: version.clone(), to: requirement });
        }
        Ok(Dependencies::Available(ranges.into_iter().collect()))
    }
}

impl Solver<'_> {
    fn candidates_of(&self, package: &PackageName) -> Result<Rc<[Candidate]>> {
        if let Some(known) = self.candidates.borrow().get(package) {
            return Ok(known.clone());
        }
        let found: Rc<[_]> = self.catalog.candidates(package)?.into();
        self.candidates.borrow_mut().insert(package.clone(), found.clone());
        Ok(found)
    }

    /// Says who needs the package that failed, if the user did not ask for it.
    fn blame(&self, node: &Node, error: Error) -> Error {
        let edges = self.edges.borrow();
        let (mut users, mut name) = (Vec::new(), node.name());
        while let Some(user) = edges.iter().find(|edge| Some(&edge.to.name) == name).and_then(|edge| edge.from.name())
            && users.len() < MAX_CAUSES
        {
            users.push(user.to_string());
            name = Some(user);
        }
        match users.join(", for ") {
            users if users.is_empty() || error.kind() == ErrorKind::Cancelled => error,
            users => Error::new(error.kind(), format!("{error} (it is needed by {users})")),
        }
    }

    fn explain(&self, tree: &DerivationTree<Node, Range, String>) -> Error {
        let (mut pending, mut seen, mut involved) = (vec![tree], BTreeSet::new(), Vec::new());
        while let Some(tree) = pending.pop() {
            match tree {
                DerivationTree::Derived(it) if it.shared_id.is_none_or(|id| seen.insert(id)) => {
                    pending.extend([&*it.cause1, &*it.cause2]);
                }
                DerivationTree::External(External::FromDependencyOf(from, range, to, _)) => {
                    involved.push((from, range, to));
                }
                _ => {}
            }
        }
        let (edges, candidates) = (self.edges.borrow(), self.candidates.borrow());
        let is_involved = |edge: &&Edge| {
            let is_it = |&(from, range, to): &(&Node, &Range, &Node)| {
                from == &edge.from && range.contains(&edge.version) && to.name() == Some(&edge.to.name)
            };
            involved.iter().any(is_it)
        };
        let (mut causes, mut told, mut kind) = (Vec::new(), BTreeSet::new(), ErrorKind::Conflict);
        for Edge { from, version, to } in edges.iter().filter(is_involved) {
            let mut cause = match from {
                Node::Root => format!("{to} is required"),
                _ => format!("{from} {version} requires {to}"),
            };
            if let (Some(VersionOrUrl::VersionSpecifier(wanted)), Some(all)) =
                (&to.version_or_url, candidates.get(&to.name))
                && !all.iter().any(|it| wanted.contains(&it.version))
            {
                let newest = all.iter().map(|it| &it.version).max().map_or("none".into(), Version::to_string);
                cause += &format!(", but no usable version matches (the newest is {newest})");
                kind = if involved.len() == 1 { ErrorKind::NotFound } else { kind };
            }
            if told.insert((from, to.to_string())) && causes.len() < MAX_CAUSES {
                causes.push(cause);
            }
        }
        let heading = if kind == ErrorKind::Conflict { "the versions conflict: " } else { "" };
        Error::new(kind, format!("{heading}{}", causes.join("; ")))
    }
}
