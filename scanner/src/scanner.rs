//! A scanner's settings. The modules that scan add their methods to it.

use std::collections::HashMap;
use std::sync::Arc;

use heimdall_analysis::Policy;
use heimdall_analysis::drift::Baseline;
use heimdall_analysis::surface::{Item, dump};
use heimdall_base::CancelToken;
use heimdall_vfs::Vfs;

use crate::advisories::Advisories;
use crate::error::{Error, ErrorKind, Result};
use crate::parallel::{Semaphore, on_threads};
use crate::remote::Fetch;
use crate::target::Files;

/// The variables that say where things are. No other is read.
const VARIABLES: [&str; 6] = ["HOME", "PATH", "XDG_CONFIG_HOME", "APPDATA", "CODEX_HOME", "CLAUDE_CONFIG_DIR"];

/// Scans targets under one policy. Nothing of them is run.
///
/// Files are analysed on threads that descend from the caller's, and so share its confinement.
#[derive(Clone)]
#[must_use]
pub struct Scanner {
    pub(crate) files: Files,
    pub(crate) policy: Policy,
    pub(crate) baseline: Option<Baseline>,
    pub(crate) tools: Vec<Item>,
    pub(crate) cancel: CancelToken,
    pub(crate) variables: HashMap<String, String>,
    pub(crate) fetcher: Option<Arc<dyn Fetch>>,
    pub(crate) with_dependencies: bool,
    pub(crate) online: bool,
    pub(crate) advisories: Option<Advisories>,
    /// How long each server may run, if servers are started at all.
    #[cfg(feature = "probe")]
    pub(crate) handshake: Option<std::time::Duration>,
    pub(crate) listener: Arc<dyn Fn(Notice) + Send + Sync>,
    pub(crate) cores: Semaphore,
}

/// What a scan has to say while it runs. Each is one line, and safe to print.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Notice<'a> {
    /// What it is doing now.
    Progress(&'a str),
    /// Something failed, and the scan goes on without it.
    Warning(&'a str),
}

impl Scanner {
    /// A scanner that sees only `fs`, from its working directory.
    pub fn new(fs: Vfs) -> Self {
        Self::of(Files::Confined(fs))
    }

    /// A scanner whose targets are paths of the host. It mounts each one's folder, read-only.
    pub fn on_host() -> Self {
        let known = VARIABLES.into_iter().filter_map(|name| Some((name, std::env::var(name).ok()?)));
        known.fold(Self::of(Files::Host), |scanner, (name, value)| scanner.variable(name, value))
    }

    fn of(files: Files) -> Self {
        Self {
            files,
            policy: Policy::default(),
            baseline: None,
            tools: Vec::new(),
            cancel: CancelToken::new(),
            variables: HashMap::new(),
            fetcher: None,
            with_dependencies: false,
            online: false,
            advisories: None,
            #[cfg(feature = "probe")]
            handshake: None,
            listener: Arc::new(|_| ()),
            cores: Semaphore::default(),
        }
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

    /// Also scans every package that the target's would install. It takes a fetcher.
    pub fn dependencies(self, with_dependencies: bool) -> Self {
        Self { with_dependencies, ..self }
    }

    /// Sends the names and versions of packages to OSV, and reports their advisories. It takes a fetcher.
    pub fn online(self, online: bool) -> Self {
        Self { online, ..self }
    }

    /// Reports the advisories in OSV's downloadable archive, or in a folder of archives or records.
    pub fn advisories(self, path: &str) -> Result<Self> {
        Ok(Self { advisories: Some(Advisories::load(path, &self.files, &self.cancel)?), ..self })
    }

    /// Sets a variable by which configs, and the programs that they name, are found: `HOME`, `PATH` and the like.
    pub fn variable(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.variables.insert(name.into(), value.into());
        self
    }

    /// Gives up once this token is cancelled: while fetching, unpacking and reading, and between the later stages.
    pub fn cancel_on(self, cancel: CancelToken) -> Self {
        Self { cancel, ..self }
    }

    /// Calls `listener` with each notice, on any thread.
    pub fn on_notice(self, listener: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    pub(crate) fn notify(&self, notice: Notice) {
        (self.listener)(notice);
    }

    /// Many scans may wait for the network at once, but only one for each core holds syntax trees.
    pub(crate) fn compute<R: Send>(&self, work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
        let _permit = self.cores.acquire();
        on_threads(work)
    }

    pub(crate) fn fetch(&self, subject: &str) -> Result<&dyn Fetch> {
        self.fetcher.as_deref().ok_or_else(|| Error::new(ErrorKind::Fetch, subject, "this scanner fetches nothing"))
    }
}
