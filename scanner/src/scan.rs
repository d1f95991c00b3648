//! One scan from start to end: files, then facts, then the policy, then a report.

use heimdall_analysis::report::{ConfigReport, Report, Scan};

use crate::error::{Error, Result};
use crate::scanner::Scanner;
use crate::target::Source;
use crate::target::config::Config;

impl Scanner {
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
        self.run_handshake(&heimdall_analysis::text::target(target), &mut analysis, |it| {
            crate::probe::Start::of(&source, it, self)
        });
        self.conclude(target, analysis, &[], self.baseline.as_ref(), None)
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
}
