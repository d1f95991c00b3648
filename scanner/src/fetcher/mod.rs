//! The scanner's way to the network: registries, git hosts and OSV, behind a cache.

mod guard;
mod releases;
mod tree;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use heimdall_analysis::manifest::Need;
use heimdall_analysis::manifest::lock::Locked;
use heimdall_analysis::text;
use heimdall_base::CancelToken;
use heimdall_fetch::osv::{self, Osv};
use heimdall_fetch::python::{Index, Settings};
use heimdall_fetch::{Cache, Client, Url, git, npm};
use serde_json::{Value, json};

use self::guard::Guard;
use crate::error::{Error, ErrorKind, Result};
use crate::parallel;
use crate::remote::{Download, Fetch, Package, Resolved};
use crate::scanner::Scanner;
use crate::target::Remote;

/// The most advisories of one scan whose details are fetched. Any more are reported by their ids.
const MAX_RECORDS: usize = 300;

type Fetched<T> = heimdall_fetch::Result<T>;

/// Where packages come from. By default: where the user's settings send npm, pip and uv, with no cache.
///
/// `GITHUB_TOKEN` or `GH_TOKEN` is sent to GitHub, and the usual proxy variables hold.
#[derive(Clone, Default)]
#[must_use]
pub struct Fetcher {
    client: Client,
    npmrc: Option<String>,
    npm_registry: Option<String>,
    python: Option<Fetched<Settings>>,
    osv: Option<String>,
    cache: Cache,
    allowed_hosts: Option<Vec<String>>,
}

impl Fetcher {
    /// A fetcher with the defaults. It reads no setting until it is used.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes npm's packages from this registry, but for scopes that have their own.
    pub fn npm_registry(self, url: impl Into<String>) -> Self {
        Self { npm_registry: Some(url.into()), ..self }
    }

    /// Reads npm's settings from this text, not from the user's `.npmrc`.
    pub fn npmrc(self, text: impl Into<String>) -> Self {
        Self { npmrc: Some(text.into()), ..self }
    }

    /// Takes Python's packages from this index alone.
    pub fn python_index(self, url: impl Into<String>) -> Self {
        Self { python: Some(Ok(Settings { index: Some(url.into()), ..Settings::default() })), ..self }
    }

    /// Asks a mirror of OSV.
    pub fn osv(self, url: impl Into<String>) -> Self {
        Self { osv: Some(url.into()), ..self }
    }

    /// Keeps what is fetched in this folder, by the hash of its content.
    pub fn cache(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache: Cache::new(folder.into()), ..self }
    }

    /// Sends nothing, and answers from the cache.
    pub fn offline(self) -> Self {
        Self { client: self.client.offline("this scan is offline"), ..self }
    }

    /// Asks no host but the configured registries, GitHub, OSV and these, whatever a target or a redirect names. Each
    /// is `HOST`, `HOST:PORT` or `*.DOMAIN`.
    pub fn only_known_hosts(self, others: impl IntoIterator<Item = String>) -> Self {
        Self { allowed_hosts: Some(others.into_iter().collect()), ..self }
    }

    /// Shares the binary's client and settings with its installer.
    #[doc(hidden)]
    pub fn through(self, client: Client, python: Fetched<Settings>) -> Self {
        Self { client, python: Some(python), ..self }
    }
}

impl Scanner {
    /// Lets a target be a package's name or a repository's address.
    pub fn fetcher(self, fetcher: Fetcher) -> Self {
        Self { fetcher: Some(Arc::new(Lazy { fetcher, services: OnceLock::new() })), ..self }
    }
}

/// A scan of a folder should not read the settings, or fail for them.
struct Lazy {
    fetcher: Fetcher,
    services: OnceLock<Services>,
}

#[derive(Clone)]
struct Services {
    client: Client,
    npm: Fetched<npm::Registry>,
    python: Fetched<Index>,
    osv: Fetched<Url>,
    cache: Cache,
    guard: Option<Guard>,
}

impl Lazy {
    fn services(&self, cancel: &CancelToken) -> Services {
        let services = self.services.get_or_init(|| Services::new(self.fetcher.clone())).clone();
        Services {
            client: services.client.cancel_on(cancel.clone()),
            npm: services.npm.map(|registry| registry.cancel_on(cancel.clone())),
            python: services.python.map(|index| index.cancel_on(cancel.clone())),
            ..services
        }
    }
}

impl Services {
    fn new(Fetcher { client, npmrc, npm_registry, python, osv, cache, allowed_hosts }: Fetcher) -> Self {
        let token =
            ["GITHUB_TOKEN", "GH_TOKEN"].iter().find_map(|name| std::env::var(name).ok().filter(|it| !it.is_empty()));
        let client = token.iter().fold(client, |client, token| git::with_github_token(client, token));
        let npm = match npmrc {
            Some(npmrc) => npm::Registry::with_npmrc(client.clone(), &npmrc, npm_registry.as_deref()),
            None => npm::Registry::new(client.clone(), npm_registry.as_deref()),
        };
        let settings = python.unwrap_or_else(Settings::from_environment);
        let index = |client: &Client| Index::new(client.clone(), &settings.clone()?);
        let osv = osv
            .as_deref()
            .unwrap_or(osv::ADDRESS)
            .parse()
            .map_err(|_| heimdall_fetch::Error::invalid("OSV's address is not valid"));
        let guard = allowed_hosts.map(|hosts| {
            let indexes = index(&client).map(|index| index.addresses().cloned().collect::<Vec<_>>());
            let registries = npm.iter().flat_map(npm::Registry::addresses).chain(indexes.unwrap_or_default());
            Guard::new(registries.chain(osv.clone()), hosts)
        });
        let guarded =
            |client: Client| guard.iter().cloned().fold(client, |client, it| client.guarded(move |url| it.check(url)));
        let client = guarded(client);
        Self {
            npm: npm.map(|registry| registry.with_client(guarded)),
            python: index(&client),
            client,
            osv,
            cache,
            guard,
        }
    }

    fn is_offline(&self) -> bool {
        self.client.why_offline().is_some()
    }
}

impl Fetch for Lazy {
    fn download(&self, remote: &Remote, cancel: &CancelToken) -> Result<Download> {
        let fetch = || {
            let services = self.services(cancel).redirected(remote)?;
            services.download(&services.find(remote)?)
        };
        fetch().map_err(|error| failure(&text::target(&remote.to_string()), &error))
    }

    fn resolve<'a>(&'a self, needs: &[Need], locked: &Locked, cancel: &'a CancelToken) -> Vec<Resolved<'a>> {
        let resolved = |tree::Node { ecosystem, name, via, release }| {
            let version = release.as_ref().map_or_else(|_| String::new(), |release| release.version.clone());
            let package = Package { ecosystem, name: name.clone(), version };
            let download = move || {
                let release = release.as_ref().map_err(|problem| Error::new(ErrorKind::Fetch, &name, problem))?;
                self.services(cancel).download(release).map_err(|error| failure(&name, &error))
            };
            Resolved { package, via, download: Box::new(download) }
        };
        self.services(cancel).tree(needs, locked).into_iter().map(resolved).collect()
    }

    fn advisories(&self, packages: &[Package], cancel: &CancelToken) -> Result<Vec<Vec<Value>>> {
        let ask = || {
            let services = self.services(cancel);
            let osv = Osv { client: services.client, address: services.osv? };
            let queries: Vec<_> = packages.iter().map(|it| [it.ecosystem.osv_name(), &it.name, &it.version]).collect();
            let ids = osv.ids(&queries)?;
            let distinct: Vec<_> =
                ids.iter().flatten().collect::<BTreeSet<_>>().into_iter().take(MAX_RECORDS).collect();
            // An advisory whose details cannot be had still applies. After one failure the others are not waited for.
            let has_failed = AtomicBool::new(false);
            let record = |id: &&String| {
                if has_failed.load(Ordering::Relaxed) {
                    return None;
                }
                let record = osv.record(id);
                if record.as_ref().is_err_and(|error| error.kind() == heimdall_fetch::ErrorKind::Unavailable) {
                    has_failed.store(true, Ordering::Relaxed);
                }
                record.ok()
            };
            let records: HashMap<_, _> = distinct.iter().copied().zip(parallel::map(&distinct, &record)).collect();
            let record = |id: &String| records.get(id).cloned().flatten().unwrap_or_else(|| json!({ "id": id }));
            Ok(ids.iter().map(|ids| ids.iter().map(record).collect()).collect())
        };
        ask().map_err(|error| failure("OSV", &error))
    }

    #[cfg(feature = "probe")]
    fn registries(&self) -> Vec<(&'static str, String)> {
        let Services { npm, python, .. } = self.services(&CancelToken::new());
        let npm = npm.iter().flat_map(npm::Registry::addresses).take(1).map(|url| ("npm_config_registry", url.into()));
        let index = python.iter().flat_map(Index::addresses).filter(|url| url.scheme() != "file").last();
        npm.chain(index.map(|url| ("UV_DEFAULT_INDEX", url.to_string()))).collect()
    }
}

fn failure(subject: &str, error: &heimdall_fetch::Error) -> Error {
    let kind = match error.kind() {
        heimdall_fetch::ErrorKind::NotFound => ErrorKind::NotFound,
        heimdall_fetch::ErrorKind::TooLarge => ErrorKind::TooLarge,
        heimdall_fetch::ErrorKind::Cancelled => ErrorKind::Cancelled,
        _ => ErrorKind::Fetch,
    };
    Error::new(kind, subject, error)
}
