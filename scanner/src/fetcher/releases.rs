//! From a name or an address to a release, and from that to its archives.

use std::sync::Arc;

use heimdall_analysis::manifest::npm_name;
use heimdall_fetch::git::{Address, Revision};
use heimdall_fetch::python::{self, File, Index, Metadata, Settings, Version, VersionOrUrl};
use heimdall_fetch::{Error, ErrorKind, Hash, Url, npm, shown};
use serde::{Deserialize, Serialize};

use super::{Fetched, Services};
use crate::remote::Download;
use crate::target::Remote;

/// The Python that markers and `Requires-Python` are judged for.
pub const PYTHON: [u64; 3] = [3, 13, 0];

/// The cache stores it, so a field can be added only with a default.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Release {
    pub name: String,
    pub version: String,
    pub files: Vec<Artifact>,
    pub requirements: Vec<String>,
    pub extras: Vec<String>,
    pub submodules: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Artifact {
    name: String,
    hash: Option<String>,
    /// An address may hold a secret, so only the cache can serve a release that it has recalled.
    #[serde(skip)]
    origin: Option<Arc<Origin>>,
}

enum Origin {
    Npm(npm::Release),
    Python(File),
    AtHand(Vec<u8>),
}

impl Artifact {
    fn new(name: String, hash: Option<&Hash>, origin: Origin) -> Self {
        Self { name, hash: hash.map(Hash::to_string), origin: Some(origin.into()) }
    }

    pub fn of_python(file: &File) -> Self {
        Self::new(file.file_name.clone(), file.hash.as_ref(), Origin::Python(file.clone()))
    }
}

impl Release {
    pub fn of_npm(release: npm::Release) -> Self {
        let (name, version) = (release.name.clone(), release.version.clone());
        let requirements = release.dependencies.iter().map(|(name, range)| format!("{name}@{range}")).collect();
        let file = format!("{}-{version}.tgz", name.trim_start_matches('@').replace('/', "-"));
        let files = vec![Artifact::new(file, release.hash.clone().as_ref(), Origin::Npm(release))];
        Self { name, version, files, requirements, ..Self::default() }
    }

    /// The best wheel. An installer prefers one that is built for its machine, so that too, and then the source.
    pub fn of_python(all: &[File], version: &Version, with_source: bool) -> Self {
        let files = || all.iter().filter(|file| file.version == *version);
        let wheels = || files().filter(|file| file.fitness().is_some());
        let is_native = |file: &&File| {
            let platform = file.tags.as_ref().map_or("", |tags| &tags.platform);
            platform.contains(&std::env::consts::OS.replace("windows", "win"))
        };
        let best = wheels().max_by_key(|file| file.fitness());
        let native =
            wheels().filter(is_native).max_by_key(|file| file.fitness()).filter(|_| best.is_some_and(File::is_pure));
        let source = files().find(|file| file.tags.is_none()).filter(|_| with_source || best.is_none());
        let chosen = best.into_iter().chain(native).chain(source).map(Artifact::of_python).collect();
        let name = all.first().map(|file| file.package.to_string()).unwrap_or_default();
        Self { name, version: version.to_string(), files: chosen, ..Self::default() }
    }
}

impl Services {
    /// With the registry that a launch line names in the place of the user's.
    pub(super) fn redirected(mut self, remote: &Remote) -> Fetched<Self> {
        let (Remote::Npm(_, Some(text)) | Remote::Pypi(_, Some(text))) = remote else { return Ok(self) };
        let url = Url::parse(text).ok().filter(|url| url.scheme().starts_with("http"));
        let url = url.ok_or_else(|| Error::invalid("the registry that it names is not an HTTP address"))?;
        if let Some(guard) = &self.guard {
            guard.check(&url)?;
        }
        match remote {
            Remote::Npm(..) => self.npm = npm::Registry::new(self.client.clone(), Some(text)),
            _ => {
                self.python =
                    Index::new(self.client.clone(), &Settings { index: Some(text.clone()), ..Settings::default() })
            }
        }
        Ok(self)
    }

    /// Offline, the answer is the last one that was given online.
    pub(super) fn find(&self, remote: &Remote) -> Fetched<Release> {
        let question = |remote: &Remote| match remote {
            Remote::Npm(spec, registry) => format!("npm {spec} {}", registry.as_deref().unwrap_or("")),
            Remote::Pypi(requirement, index) => {
                format!("pypi {} {}", requirement.to_lowercase(), index.as_deref().unwrap_or(""))
            }
            Remote::Git(address) | Remote::Archive(address) => format!("address {address}"),
        };
        if let Some(release) = self.is_offline().then(|| self.cache.recall(&question(remote))).flatten() {
            return Ok(release);
        }
        let found = match remote {
            Remote::Npm(spec, _) => self.npm.clone()?.versions(npm_name(spec)).and_then(|versions| {
                versions.choose(spec.get(npm_name(spec).len() + 1..).unwrap_or("").trim()).map(Release::of_npm)
            }),
            Remote::Pypi(requirement, _) => self.find_python(requirement),
            Remote::Git(address) => self.find_commit(address),
            Remote::Archive(address) => self.find_archive(address),
        };
        let release = found.map_err(|error| self.explain(error))?;
        let exact = match remote {
            Remote::Npm(_, registry) => {
                Some(Remote::Npm(format!("{}@{}", release.name, release.version), registry.clone()))
            }
            Remote::Pypi(_, index) if release.extras.is_empty() => {
                Some(Remote::Pypi(format!("{}=={}", release.name, release.version), index.clone()))
            }
            _ => None,
        };
        exact
            .iter()
            .filter(|it| *it != remote)
            .chain([remote])
            .for_each(|it| self.cache.remember(&question(it), &release));
        Ok(release)
    }

    pub(super) fn explain(&self, error: Error) -> Error {
        match self.client.why_offline() {
            Some(reason) if error.kind() == ErrorKind::NotAllowed => {
                Error::new(error.kind(), format!("not in the cache, and fetching is off: {reason}"))
            }
            _ => error,
        }
    }

    fn find_python(&self, text: &str) -> Fetched<Release> {
        let text = match text.split_once('@').filter(|(_, version)| !version.contains(':')) {
            Some((name, "latest")) => name.into(),
            Some((name, version)) => format!("{name}=={version}"),
            None => text.to_owned(),
        };
        let requirement = python::parse_requirement(&text)?;
        let wanted = match &requirement.version_or_url {
            Some(VersionOrUrl::Url(url)) if url.scheme().starts_with("git") => return self.find_commit(url.as_str()),
            Some(VersionOrUrl::Url(url)) => return self.find_archive(url.as_str()),
            Some(VersionOrUrl::VersionSpecifier(wanted)) => wanted.clone(),
            None => python::VersionSpecifiers::empty(),
        };
        let files = self.python.clone()?.files(&requirement.name)?;
        let is_pinned = text.contains("==") && !text.contains('*');
        let fitting = files.iter().filter(|file| wanted.contains(&file.version) && (is_pinned || !file.is_yanked));
        let version = fitting.map(|file| (!file.version.any_prerelease(), &file.version)).max().ok_or_else(|| {
            let newest =
                files.iter().map(|file| file.version.only_release()).max().map(|it| it.to_string()).unwrap_or_default();
            Error::new(ErrorKind::NotFound, format!("no version matches; the newest is {newest}"))
        })?;
        let extras = requirement.extras.iter().map(ToString::to_string).collect();
        Ok(Release { extras, ..Release::of_python(&files, version.1, true) })
    }

    fn find_commit(&self, address: &str) -> Fetched<Release> {
        let revision = Revision::find(self.client.clone(), &Address::parse(address)?)?;
        let (question, name) = (format!("commit {} {}", revision.object, revision.folder), shown(&revision.repository));
        let is_cached = |release: &Release| release.files.iter().all(|file| self.cached(release, file).is_some());
        if let Some(release) = self.cache.recall(&question).filter(is_cached) {
            return Ok(Release { name, ..release });
        }
        let checkout = revision.checkout()?;
        let files = vec![Artifact::new(
            "checkout.tar".into(),
            Some(&Hash::sha256(&checkout.tar)),
            Origin::AtHand(checkout.tar),
        )];
        let release =
            Release { name, version: checkout.commit, files, submodules: checkout.submodules, ..Release::default() };
        self.cache.remember(&question, &release);
        Ok(release)
    }

    fn find_archive(&self, address: &str) -> Fetched<Release> {
        let mut url = Url::parse(address).map_err(|error| Error::invalid(format!("not an address: {error}")))?;
        let content = self.client.clone().login_from(&mut url).get(url.clone()).send()?.body;
        let given =
            url.fragment().and_then(|it| it.split_once('=')).and_then(|(name, digest)| Hash::from_hex(name, digest));
        if let Some(hash) = &given {
            hash.check("the archive", &content)?;
        }
        let (file, hash) = (url.path().rsplit('/').next().unwrap_or_default().into(), Hash::sha256(&content));
        let files = vec![Artifact::new(file, Some(&hash), Origin::AtHand(content))];
        Ok(Release { name: shown(&url), version: hash.to_string().replace("sha256:", ""), files, ..Release::default() })
    }

    pub(super) fn download(&self, release: &Release) -> Fetched<Download> {
        let contents =
            crate::parallel::map(&release.files, &|file| Ok((file.name.clone(), self.content(release, file)?)));
        let archives: Vec<_> = contents.into_iter().collect::<Fetched<_>>()?;
        let mut requirements = release.requirements.clone();
        // What an extra brings is not among a manifest's dependencies.
        if let Some((name, wheel)) = archives.first().filter(|it| it.0.ends_with(".whl") && !release.extras.is_empty())
        {
            let extras: Vec<_> = release.extras.iter().filter_map(|extra| extra.parse().ok()).collect();
            let markers = python::linux(&Version::new(PYTHON));
            let needed = Metadata::of_wheel(name, wheel)?
                .requires
                .into_iter()
                .filter(|it| it.evaluate_markers(&markers, &extras));
            requirements.extend(needed.map(|it| python::Requirement { marker: Default::default(), ..it }.to_string()));
        }
        let Release { name, version, submodules, .. } = release.clone();
        Ok(Download { name, version, archives, requirements, submodules })
    }

    pub(super) fn content(&self, release: &Release, file: &Artifact) -> Fetched<Vec<u8>> {
        if let Some(content) = self.cached(release, file) {
            return Ok(content);
        }
        let content = match file.origin.as_deref() {
            Some(Origin::Npm(release)) => self.npm.clone()?.download(release)?,
            Some(Origin::Python(file)) => self.python.clone()?.download(file)?,
            Some(Origin::AtHand(content)) => content.clone(),
            None => return Err(Error::new(ErrorKind::NotFound, "its archive is missing from the cache, or damaged")),
        };
        let hash = file.hash.as_deref().and_then(parse).unwrap_or_else(|| {
            let hash = Hash::sha256(&content);
            self.cache.remember(&unhashed(release, file), &hash.to_string());
            hash
        });
        self.cache.keep(&hash, &content);
        Ok(content)
    }

    /// Without a hash from the registry nothing shows that a stored file is still the one, so it serves only offline.
    fn cached(&self, release: &Release, file: &Artifact) -> Option<Vec<u8>> {
        let recalled = || self.is_offline().then(|| self.cache.recall(&unhashed(release, file)))?;
        self.cache.content(&parse(&file.hash.clone().or_else(recalled)?)?)
    }
}

fn unhashed(release: &Release, file: &Artifact) -> String {
    format!("file {} {}", release.name, file.name)
}

fn parse(hash: &str) -> Option<Hash> {
    hash.split_once(':').and_then(|(algorithm, digest)| Hash::from_hex(algorithm, digest))
}
