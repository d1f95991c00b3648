//! One scan from start to end: files, then facts, then the policy, then a report.

use std::collections::HashMap;
use std::sync::Arc;

use heimdall_base::CancelToken;
use heimdall_vfs::Vfs;
use jiff::Timestamp;
use rayon::ThreadPool;

use crate::advisories::Advisories;
use crate::analysis::Analysis;
use crate::config::{self, Config};
use crate::drift::Baseline;
use crate::error::{Error, ErrorKind, Result};
use crate::finding::Finding;
use crate::parallel::Turns;
use crate::policy::{Judgement, Policy, Subject};
use crate::remote::Fetch;
use crate::report::{ConfigReport, ItemDetails, Report, SCHEMA_VERSION, Scan, SurfaceEntry, TargetKind};
use crate::sources::Sources;
use crate::surface::{Item, ItemKind, dump, hash};
use crate::target::{Files, Source, Tree};
use crate::{rules, text};

/// Scans targets under one policy. Files are analysed on the current rayon pool, and nothing of them is run.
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
    #[cfg(feature = "probe")]
    pub(crate) handshake: Option<crate::Probe>,
    pub(crate) listener: Arc<dyn Fn(Notice) + Send + Sync>,
    pub(crate) pool: Option<Arc<ThreadPool>>,
    pub(crate) turns: Turns,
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
        let known = config::VARIABLES.into_iter().filter_map(|name| Some((name, std::env::var(name).ok()?)));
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
            pool: None,
            turns: Turns::default(),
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

    /// Analyses on threads that descend from the caller's, and so share its confinement, not on rayon's global pool.
    pub fn own_threads(self) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().stack_size(8 << 20).build();
        let pool = pool.map_err(|error| Error::new(ErrorKind::TooLarge, "cannot start a thread", error))?;
        Ok(Self { pool: Some(Arc::new(pool)), ..self })
    }

    /// Scans a folder, a source file, a `SKILL.md`, an archive or a tools dump; with a fetcher, also a package by its
    /// name or a repository by its address.
    pub fn scan(&self, target: &str) -> Result<Report> {
        if self.baseline.as_ref().is_some_and(|baseline| baseline.servers().is_some()) {
            return Err(Error::invalid(target, "not a client config, but the baseline is the report on one"));
        }
        let source = Source::of(target, &self.files)?;
        #[allow(unused_mut, reason = "only a handshake changes it")]
        let mut analysis = self.analyse(&source)?;
        #[cfg(feature = "probe")]
        self.shake_hands(&text::target(target), &mut analysis, |it| crate::probe::Start::of(&source, it, self));
        self.conclude(target, analysis, self.baseline.as_ref(), None)
    }

    /// Scans each server that a client's config launches, the launch lines, and the servers together.
    pub fn scan_config(&self, path: &str) -> Result<ConfigReport> {
        let config = Config::read(path, &self.files)?;
        self.scan_servers(path, config.ok_or_else(|| Error::invalid(path, "not a client config"))?)
    }

    /// Scans a config as [`scan_config`](Self::scan_config) does, and anything else as [`scan`](Self::scan) does.
    pub fn scan_any(&self, target: &str) -> Result<Scan> {
        match Config::read(target, &self.files)? {
            Some(config) => self.scan_servers(target, config).map(|report| Scan::Config(report.into())),
            None => self.scan(target).map(|report| Scan::Target(report.into())),
        }
    }

    pub(crate) fn notify(&self, notice: Notice) {
        (self.listener)(notice);
    }

    /// Many scans may wait for the network at once, but only one for each core holds syntax trees.
    pub(crate) fn compute<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        let _turn = self.turns.take();
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    pub(crate) fn analyse(&self, source: &Source) -> Result<Analysis> {
        let name = source.to_string();
        let open = || match source {
            Source::Program { file, folder, kind } => {
                self.files.open_program(file, folder.as_deref(), *kind, &self.cancel)
            }
            Source::Inline { code, .. } => Ok((TargetKind::File, Tree::of_text(&name, code)?)),
            _ => self.files.open(&name, &self.cancel),
        };
        if let Source::Remote(remote) = source {
            return self.analyse_remote(remote, &self.tools);
        }
        self.compute(|| {
            let (kind, tree) = open()?;
            let mut listed = match kind {
                TargetKind::Tools if Config::read(&name, &self.files)?.is_some() => {
                    return Err(Error::invalid(&name, "a client config, where one server was expected"));
                }
                TargetKind::Tools => dump::parse(&name, &self.files.read(&name)?)?,
                _ => Vec::new(),
            };
            listed.retain(|item| self.tools.iter().all(|given| given.kind != item.kind));
            listed.extend(self.tools.iter().cloned());
            Analysis::of(&name, kind, tree, listed, &self.cancel)
        })
    }

    /// Adds dependencies, advisories and drift to the facts, and has the policy judge them all.
    pub(crate) fn conclude(
        &self,
        target: &str,
        mut analysis: Analysis,
        baseline: Option<&Baseline>,
        server: Option<&str>,
    ) -> Result<Report> {
        let dependencies = self.follow_dependencies(target, &mut analysis)?;
        let Analysis { kind, tree, mut items, mut findings, capabilities, coverage, release, .. } = analysis;
        items.sort_by_cached_key(Item::rank);
        if items.is_empty() && tree.is_some() {
            findings.push(Finding::new(&rules::NO_SURFACE, "No description could be checked."));
        }
        let capabilities = Vec::from_iter(capabilities);
        let mut drift = baseline.map_or_else(Vec::new, |it| it.compare(&items, &capabilities, tree.as_ref()));
        tree.inspect(|tree| Sources::default().quote(tree, &mut drift));
        findings.append(&mut drift);

        let count = |kind| items.iter().filter(|item| item.kind == kind).count();
        let subject = Subject {
            capabilities: &capabilities,
            tool_count: count(ItemKind::Tool),
            has_advisories: self.online || self.advisories.is_some(),
            server,
            now: Timestamp::now(),
        };
        let Judgement { verdict, reasons, score } = self.policy.judge(&mut findings, &subject);
        Ok(Report {
            target: text::target(target),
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
            items: items.iter().map(ItemDetails::new).collect(),
            release,
            dependencies,
            schema_version: SCHEMA_VERSION,
        })
    }
}
