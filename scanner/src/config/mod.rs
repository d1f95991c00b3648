//! Whole client configs: each server, its launch line, and the servers together.
//!
//! `target::config` reads any client's file into entries. `launch` follows an entry through shells, and `programs`, `node` and
//! `python` through launchers, to the sources that it runs. Those are scanned as any target is.

mod composition;
mod installed;
mod launch;
mod locate;
mod node;
mod options;

mod paths;
mod programs;
mod python;
mod secrets;
#[cfg(feature = "probe")]
mod start;

use std::collections::HashMap;

use heimdall_analysis::analysis::Analysis;
use heimdall_analysis::finding::{Finding, Place, SourceLine};
use heimdall_analysis::report::{ConfigReport, ServerReport, TargetKind};
use heimdall_analysis::{Baseline, Verdict, rules, text};
use jiff::Timestamp;

use self::launch::Launch;
use crate::error::{Error, Result};
use crate::parallel;
use crate::scanner::Scanner;
use crate::target::Source;
use crate::target::config::{Config, Entry};

impl Scanner {
    pub(crate) fn scan_servers(&self, target: &str, Config { mut entries }: Config) -> Result<ConfigReport> {
        if !self.tools.is_empty() && entries.len() > 1 {
            return Err(Error::invalid(target, "lists several servers, but --tools gives the tools of one"));
        }
        let before = self.baseline.as_ref().map(|baseline| {
            baseline
                .servers()
                .ok_or_else(|| Error::invalid(target, "a client config, but the baseline is not the report on one"))
        });
        let before = before.transpose()?;
        disambiguate_names(&mut entries);
        let servers = parallel::map(&entries, &|entry| {
            let name = text::line(&entry.name, 300);
            let known = before.into_iter().flatten().find(|server| server.name == name && server.error.is_none());
            self.scan_entry(entry, name, known.map(|it| &it.report), known.and_then(|it| it.launch.as_deref()))
        });
        let servers = servers.into_iter().collect::<Result<Vec<_>>>()?;
        Error::if_cancelled(target, &self.cancel)?;

        let mut findings = composition::detect(&entries, &servers);
        if let Some(before) = before {
            let drift = |rule, name: &str, what| {
                Finding::new(rule, format!("The server `{name}` {what}.")).location(format!("server:{name}"))
            };
            let added = servers.iter().filter(|now| before.iter().all(|old| old.name != now.name));
            findings.extend(added.map(|server| drift(&rules::SURFACE_ADDED, &server.name, "is new")));
            let removed = before.iter().filter(|old| servers.iter().all(|now| old.name != now.name));
            findings.extend(removed.map(|server| drift(&rules::SURFACE_REMOVED, &server.name, "is gone")));
        }
        Ok(ConfigReport::new(target, servers, findings, &self.policy, Timestamp::now()))
    }

    fn scan_entry(
        &self,
        entry: &Entry,
        name: String,
        baseline: Option<&Baseline>,
        old_line: Option<&str>,
    ) -> Result<ServerReport> {
        let mut launch = Launch::of(entry, self);
        let line = launch.secrets.mask(&[&entry.words[..], &entry.urls].concat().join(" "));
        if let Some(old_line) = old_line.filter(|old| *old != line) {
            launch.report(&rules::LAUNCH_CHANGED, &format!("It was launched as `{old_line}`."), &line);
        }
        let first = launch.sources.first().map(|source| (source.kind(), source.to_string()));
        let (kind, target) = first.or(launch.unchecked.clone()).unwrap_or((TargetKind::Command, line.clone()));
        let mut analysis: Option<Analysis> = None;
        for source in &launch.sources {
            match (self.analyse(source), &mut analysis) {
                (Ok(other), Some(first)) => first.absorb(other, &launch.secrets.mask(&source.to_string())),
                (Ok(first), None) => analysis = Some(first),
                (Err(error), _) => _ = launch.error.get_or_insert(error),
            }
        }
        let mut analysis = analysis.unwrap_or_else(|| Analysis::empty(kind));
        #[cfg(feature = "probe")]
        if !entry.words.is_empty() && !entry.is_disabled {
            self.run_handshake(&name, &mut analysis, |_| Ok(start::of_entry(&launch)));
        }
        // The config's own text is not quoted, because the entry's secrets may be on the same line.
        let mut source = SourceLine::from(&Place { path: text::path(&entry.file), line: entry.line, column: 1 });
        source.text = line;
        let location = format!("server:{name}");
        for mut finding in launch.findings.drain(..) {
            finding.source = Some(source.clone());
            analysis.findings.push(finding.location(&location));
        }
        let baseline = baseline.filter(|_| launch.error.is_none());
        let mut report =
            self.conclude(&launch.secrets.mask(&target), analysis, &launch.beside, baseline, Some(&location))?;
        if launch.error.is_some() && report.verdict != Verdict::Fail {
            (report.verdict, report.score) = (Verdict::Fail, 0);
        }
        let (folder, program) = match launch.sources.first() {
            Some(Source::Program { file, folder, .. }) => {
                (Some(folder.as_deref().unwrap_or(paths::parent(file))), Some(file))
            }
            Some(Source::Path(path)) if self.files.is_folder(path) => (Some(path.as_str()), None),
            _ => (None, None),
        };
        let mut server = ServerReport::new(name, report, source);
        server.error = launch.error.as_ref().map(|error| launch.secrets.mask(&error.to_string()));
        server.error_kind = launch.error.as_ref().map(Error::kind);
        server.folder = folder.map(text::path);
        server.program = program.cloned();
        Ok(server)
    }
}

/// Reports and baselines know a server by its name, so two of one name each get their project or their file.
fn disambiguate_names(entries: &mut [Entry]) {
    let mut counts = HashMap::<_, usize>::new();
    entries.iter().for_each(|entry| *counts.entry(entry.name.clone()).or_default() += 1);
    for entry in entries.iter_mut().filter(|entry| counts[&entry.name] > 1) {
        entry.name = format!("{} ({})", entry.name, entry.project.as_ref().unwrap_or(&entry.file));
    }
}
