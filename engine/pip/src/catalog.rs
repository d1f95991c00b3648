//! What the resolver may choose from: the installed packages, the session's wheels, and the index.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use heimdall_command::Context;
use heimdall_fetch::python::{
    self, Candidate, File, MarkerEnvironment, Metadata, PackageName, Requirement, Version, VersionOrUrl,
};
use heimdall_fetch::{Error, ErrorKind, Result};

use super::PYTHON;
use super::built_in::is_native_program;
use super::fetcher::{Fetcher, Pending};
use super::requirements::{Wanted, path_of};
use super::store::Store;

const MAX_WHEEL_BYTES: u64 = 256 << 20;

/// Waits for a file's content.
pub type Download<'a> = Box<dyn FnOnce() -> Result<Vec<u8>> + 'a>;

pub struct Catalog<'a> {
    context: &'a Context<'a>,
    fetcher: &'a Fetcher,
    store: &'a Store,
    wanted: &'a Wanted,
    pub markers: MarkerEnvironment,
    pub upgrades: bool,
    pub skips_dependencies: bool,
    /// Whether an installed package that was not asked for may change. It costs a request for each.
    pub may_replace: Cell<bool>,
    asked: RefCell<BTreeMap<PackageName, Pending<Vec<File>>>>,
    /// The best wheel of each version.
    wheels: RefCell<BTreeMap<PackageName, BTreeMap<Version, File>>>,
    /// The last that was downloaded for its metadata, which is usually the one to install.
    downloaded: RefCell<BTreeMap<PackageName, (Version, Vec<u8>)>>,
}

impl<'a> Catalog<'a> {
    pub fn new(context: &'a Context<'a>, fetcher: &'a Fetcher, store: &'a Store, wanted: &'a Wanted) -> Self {
        Self {
            context,
            fetcher,
            store,
            wanted,
            markers: python::linux(&Version::new(PYTHON)),
            upgrades: false,
            skips_dependencies: false,
            may_replace: Cell::new(false),
            asked: RefCell::default(),
            wheels: RefCell::default(),
            downloaded: RefCell::default(),
        }
    }

    pub fn wheel(&self, package: &PackageName, version: &Version) -> Result<File> {
        self.list(package)?;
        let wheel = self.wheels.borrow().get(package).and_then(|versions| versions.get(version)).cloned();
        wheel.ok_or_else(|| Error::new(ErrorKind::NotFound, format!("no wheel of {package} {version} was found")))
    }

    /// Starts to get a wheel's content, and gives the way to wait for it.
    pub fn download(&self, file: &File) -> Download<'a> {
        let (fs, cancel, file) = (self.context.fs(), self.context.cancel(), file.clone());
        if let Some((_, content)) = self.downloaded.borrow_mut().remove(&file.package).filter(|it| it.0 == file.version)
        {
            return Box::new(|| Ok(content));
        }
        let Some(path) = path_of(&file) else {
            let pending = self.fetcher.ask(cancel, move |index| index.download(&file));
            return Box::new(|| pending.wait(cancel));
        };
        Box::new(move || {
            let unreadable =
                |cause: &dyn ToString| Error::invalid(format!("{}: {}", file.file_name, cause.to_string()));
            match fs.metadata(&path) {
                Ok(found) if found.is_file() && found.len <= MAX_WHEEL_BYTES => {
                    fs.read(path).map_err(|it| unreadable(&it))
                }
                Ok(_) => Err(unreadable(&format!("not a file of at most {} MiB", MAX_WHEEL_BYTES >> 20))),
                Err(error) => Err(unreadable(&error)),
            }
        })
    }

    pub fn is_requested(&self, package: &PackageName) -> bool {
        self.wanted.requirements.iter().any(|requirement| &requirement.name == package)
    }

    pub fn is_named(&self, package: &PackageName) -> bool {
        self.wanted.named_wheels.iter().any(|file| &file.package == package)
    }

    fn installed(&self, package: &PackageName) -> Option<&'a Metadata> {
        self.store.packages.get(package).filter(|_| !self.is_named(package)).map(|installed| &installed.metadata)
    }

    fn is_settled(&self, package: &PackageName) -> bool {
        // No release from an index takes the place of the project that is being worked on.
        let is_editable = self.store.packages.get(package).is_some_and(|it| !it.editable.is_empty());
        let may_change = self.may_replace.get() || (self.upgrades && self.is_requested(package));
        self.installed(package).is_some() && (is_editable || !may_change)
    }

    fn ask_index(&self, package: &PackageName) -> Pending<Vec<File>> {
        let package = package.clone();
        self.fetcher.ask(self.context.cancel(), move |index| index.files(&package))
    }

    fn list(&self, package: &PackageName) -> Result<()> {
        if self.wheels.borrow().contains_key(package) {
            return Ok(());
        }
        let (is_named, python) = (self.is_named(package), Version::new(PYTHON));
        let own = if is_named { &self.wanted.named_wheels } else { &self.wanted.found_wheels };
        let mut files: Vec<_> = own.iter().filter(|file| &file.package == package).cloned().collect();
        if !is_named && !self.wanted.no_index {
            let pending = self.asked.borrow_mut().remove(package).unwrap_or_else(|| self.ask_index(package));
            match pending.wait(self.context.cancel()) {
                Ok(listed) => files.extend(listed),
                Err(error)
                    if !files.is_empty() && matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotAllowed) => {}
                Err(error) if error.kind() == ErrorKind::NotAllowed => {
                    let advice = "Wheels in the workspace install with `pip install FILE.whl` or `--find-links DIR`";
                    return Err(Error::new(ErrorKind::NotAllowed, format!("{error}. {advice}")));
                }
                Err(error) => return Err(error),
            }
        }
        let lack = match () {
            () if files.is_empty() => "was not found among the wheels, and --no-index is set",
            () if files.iter().all(|file| file.tags.is_none()) => "has only source archives, and no setup.py ever runs",
            () => "has no wheel for Python 3.14",
        };
        files.retain(|file| file.fitness().is_some() && file.allows_python(&python));
        // Later ones win below, and among equals those of the session.
        files.reverse();
        files.sort_by_key(|file| (!file.is_yanked, file.fitness()));
        if files.is_empty() {
            return Err(Error::new(ErrorKind::NotFound, format!("{package} {lack}")));
        }
        let wheels = files.into_iter().map(|file| (file.version.clone(), file)).collect();
        self.wheels.borrow_mut().insert(package.clone(), wheels);
        Ok(())
    }

    fn metadata(&self, package: &PackageName, version: &Version) -> Result<Metadata> {
        if let Some(project) = self.wanted.project(package) {
            return Ok(project.metadata.clone());
        }
        let (file, cancel) = (self.wheel(package, version)?, self.context.cancel());
        if file.has_metadata {
            return self.fetcher.ask(cancel, move |index| index.metadata(&file)).wait(cancel);
        }
        let content = self.download(&file)()?;
        let metadata = Metadata::of_wheel(&file.file_name, &content);
        self.downloaded.borrow_mut().insert(package.clone(), (version.clone(), content));
        metadata
    }

    fn is_within_constraints(&self, package: &PackageName, version: &Version) -> bool {
        let applies = |it: &&Requirement| &it.name == package && it.evaluate_markers(&self.markers, &[]);
        self.wanted.constraints.iter().filter(applies).all(|constraint| match &constraint.version_or_url {
            Some(VersionOrUrl::VersionSpecifier(bounds)) => bounds.contains(version),
            _ => true,
        })
    }
}

impl python::Catalog for Catalog<'_> {
    fn candidates(&self, package: &PackageName) -> Result<Vec<Candidate>> {
        if let Some(refusal) = self.store.built_in.refusal(package) {
            return Err(Error::new(ErrorKind::NotAllowed, refusal));
        }
        let installed = self.installed(package).map(|metadata| &metadata.version);
        let is_upgraded = self.upgrades && self.is_requested(package);
        if !self.is_settled(package) {
            match self.list(package) {
                // It may have come from a wheel that no index has.
                Err(error)
                    if installed.is_some() && matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotAllowed) => {}
                listed => listed?,
            }
        }
        let wheels = self.wheels.borrow();
        let others =
            wheels.get(package).into_iter().flat_map(BTreeMap::values).filter(|it| Some(&it.version) != installed);
        let mut candidates: Vec<_> = others
            .map(|file| Candidate { version: file.version.clone(), is_yanked: file.is_yanked, is_installed: false })
            .chain(installed.map(|it| Candidate { version: it.clone(), is_yanked: false, is_installed: true }))
            .filter(|candidate| self.is_within_constraints(package, &candidate.version))
            .collect();
        candidates.sort_by_key(|it| std::cmp::Reverse((it.is_installed && !is_upgraded, it.version.clone())));
        Ok(candidates)
    }

    fn requirements(&self, package: &PackageName, version: &Version) -> Result<Vec<Requirement>> {
        self.context.cancel().check().map_err(|_| Error::cancelled())?;
        if self.skips_dependencies {
            return Ok(Vec::new());
        }
        let mut requires = match self.installed(package).filter(|installed| &installed.version == version) {
            Some(installed) => installed.requires.clone(),
            None => self.metadata(package, version)?.requires,
        };
        requires.retain(|it| self.store.built_in.provider(&it.name).is_none() && !is_native_program(&it.name));
        if self.installed(package).is_some_and(|it| &it.version == version) && !self.is_requested(package) {
            // What the user has uninstalled, or left out, stays out.
            requires
                .retain(|it| self.store.packages.contains_key(&it.name) || !it.evaluate_markers(&self.markers, &[]));
        }
        Ok(requires)
    }

    fn expect(&self, packages: &[PackageName]) {
        let is_known = |it| self.is_settled(it) || self.is_named(it) || self.wheels.borrow().contains_key(it);
        for package in packages
            .iter()
            .filter(|it| !self.wanted.no_index && !is_known(it) && self.store.built_in.refusal(it).is_none())
        {
            self.asked.borrow_mut().entry(package.clone()).or_insert_with(|| self.ask_index(package));
        }
    }
}
