//! npm's registries: which version a tag or a range stands for, and its archive.

mod settings;

use std::collections::{BTreeMap, HashMap};

use data_encoding::BASE64;
use deno_npmrc::ResolvedNpmRc;
use heimdall_base::CancelToken;
use nodejs_semver::{Range, Version};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use url::Url;

use crate::{Client, Error, ErrorKind, Hash, Result, shown};

/// The short form of a package's document, which has all that an installer needs.
const ACCEPT: &str = "application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8, */*";

#[derive(Clone)]
pub struct Registry {
    client: Client,
    settings: ResolvedNpmRc,
}

/// Every version of a package. Only those that are asked for are parsed.
#[derive(Deserialize)]
pub struct Versions {
    #[serde(skip)]
    name: String,
    #[serde(default, rename = "dist-tags")]
    tags: HashMap<String, Value>,
    #[serde(default)]
    versions: HashMap<String, Box<RawValue>>,
}

#[derive(Clone, Debug)]
pub struct Release {
    pub name: String,
    pub version: String,
    pub tarball: Url,
    pub hash: Option<Hash>,
    /// The range of each package that installing this one brings.
    pub dependencies: BTreeMap<String, String>,
    /// Whether its `os` and `cpu` allow this machine.
    pub fits_here: bool,
}

impl Registry {
    /// With the user's settings. `registry` replaces the default one.
    pub fn new(client: Client, registry: Option<&str>) -> Result<Self> {
        Self::with_npmrc(client, &settings::files(), registry)
    }

    pub fn with_npmrc(client: Client, npmrc: &str, registry: Option<&str>) -> Result<Self> {
        settings::resolve(client, npmrc, registry).map(|(client, settings)| Self { client, settings })
    }

    #[must_use]
    pub fn with_client(self, change: impl FnOnce(Client) -> Client) -> Self {
        Self { client: change(self.client), ..self }
    }

    #[must_use]
    pub fn cancel_on(self, cancel: CancelToken) -> Self {
        self.with_client(|client| client.cancel_on(cancel))
    }

    /// The default registry first.
    pub fn addresses(&self) -> Vec<Url> {
        self.settings.get_all_known_registries_urls()
    }

    pub fn versions(&self, name: &str) -> Result<Versions> {
        let is_part = |part: &str| {
            !part.is_empty()
                && !part.starts_with('.')
                && part.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.~".contains(&it))
        };
        let scoped = name.strip_prefix('@').and_then(|name| name.split_once('/'));
        if name.len() > 214 || !scoped.map_or(is_part(name), |(scope, name)| is_part(scope) && is_part(name)) {
            return Err(Error::invalid("not the name of an npm package"));
        }
        let registry = self.settings.get_registry_url(name);
        let url = registry.join(&name.replace('/', "%2f")).map_err(|error| Error::invalid(error.to_string()))?;
        let unknown = || Error::new(ErrorKind::NotFound, format!("{} has no package of that name", shown(registry)));
        let answer = self.client.get(url.clone()).header("Accept", ACCEPT).send();
        let body = answer.map_err(|error| if error.kind() == ErrorKind::NotFound { unknown() } else { error })?.body;
        let versions: Versions = serde_json::from_slice(&body)
            .map_err(|_| Error::invalid(format!("{} did not answer as an npm registry does", shown(&url))))?;
        if versions.versions.is_empty() { Err(unknown()) } else { Ok(Versions { name: name.into(), ..versions }) }
    }

    /// Its archive, which has the hash that the registry gave.
    pub fn download(&self, release: &Release) -> Result<Vec<u8>> {
        let url = self.settings.replace_tarball_url(release.tarball.clone(), &release.name);
        let content = self.client.get(url).send()?.body;
        if let Some(hash) = &release.hash {
            hash.check("the archive", &content)?;
        }
        Ok(content)
    }
}

impl Versions {
    /// As npm chooses: a tag's version; else `latest` if it fits; else the highest that fits and is not deprecated.
    pub fn choose(&self, wanted: &str) -> Result<Release> {
        let tagged = |tag: &str| self.tags.get(tag)?.as_str().filter(|version| self.versions.contains_key(*version));
        let manifest = |version: &str| serde_json::from_str::<Value>(self.versions[version].get()).unwrap_or_default();
        let is_live = |version: &&str| manifest(version)["deprecated"].as_str().is_none_or(str::is_empty);
        let by_range = || {
            let is_any = matches!(wanted, "" | "*");
            let range = if is_any { Range::any() } else { Range::parse(wanted).ok()? };
            let parsed = self.versions.keys().filter_map(|text| Some((Version::parse(text).ok()?, text.as_str())));
            let mut fitting: Vec<_> = parsed.filter(|(version, _)| range.satisfies(version)).collect();
            fitting.sort_by(|a, b| b.cmp(a));
            let latest = tagged("latest").filter(|latest| is_any || fitting.iter().any(|(_, text)| text == latest));
            let mut candidates = latest.into_iter().chain(fitting.iter().map(|(_, text)| *text));
            candidates.clone().find(is_live).or(candidates.next())
        };
        let version = tagged(wanted).or_else(by_range).ok_or_else(|| {
            let latest = tagged("latest").and_then(|it| Version::parse(it).ok());
            let hint = latest
                .map_or_else(String::new, |it| format!("; the latest is {}.{}.{}", it.major(), it.minor(), it.patch()));
            Error::new(ErrorKind::NotFound, format!("no version or tag matches{hint}"))
        })?;
        Release::read(&self.name, version, &manifest(version))
            .ok_or_else(|| Error::invalid("the registry lists no archive for this version"))
    }
}

/// Whether `version` is in `range`.
pub fn satisfies(version: &str, range: &str) -> bool {
    let range = if matches!(range, "" | "*") { Ok(Range::any()) } else { Range::parse(range) };
    matches!((Version::parse(version), range), (Ok(version), Ok(range)) if range.satisfies(&version))
}

impl Release {
    fn read(name: &str, version: &str, manifest: &Value) -> Option<Self> {
        let dist = &manifest["dist"];
        let hashes = dist["integrity"].as_str().unwrap_or("").split_whitespace().filter_map(|hash| {
            let (algorithm, digest) = hash.split('?').next()?.split_once('-')?;
            Hash::new(algorithm, BASE64.decode(digest.as_bytes()).unwrap_or_default())
        });
        let mut dependencies = BTreeMap::new();
        let bundled = [&manifest["bundleDependencies"], &manifest["bundledDependencies"]];
        for section in ["peerDependencies", "dependencies", "optionalDependencies"] {
            for (name, range) in manifest[section].as_object().into_iter().flatten() {
                let is_unwanted =
                    section == "peerDependencies" && manifest["peerDependenciesMeta"][name]["optional"] == true;
                if !is_unwanted && !bundled.iter().filter_map(|list| list.as_array()).flatten().any(|it| it == name) {
                    dependencies.insert(name.clone(), range.as_str().unwrap_or("").into());
                }
            }
        }
        let allows = |key: &str, ours: &str| {
            let listed: Vec<_> = manifest[key].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
            listed.contains(&ours)
                || listed.iter().all(|it| it.strip_prefix('!').is_some_and(|other| other != ours) || *it == "any")
        };
        let os = std::env::consts::OS.replace("macos", "darwin").replace("windows", "win32");
        let cpu = std::env::consts::ARCH.replace("x86_64", "x64").replace("aarch64", "arm64");
        Some(Self {
            name: name.into(),
            version: version.into(),
            tarball: dist["tarball"].as_str()?.parse().ok()?,
            hash: hashes.chain(dist["shasum"].as_str().and_then(|sum| Hash::from_hex("sha1", sum))).max(),
            dependencies,
            fits_here: allows("os", &os) && allows("cpu", &cpu),
        })
    }
}
