//! From what a target names to the facts about it: read or fetch, unpack, and hand to the analysis.

use std::io::Cursor;
use std::sync::Arc;

use heimdall_analysis::analysis::Analysis;
use heimdall_analysis::files::{Files, Tree};
use heimdall_analysis::manifest::{Ecosystem, Need};
use heimdall_analysis::report::{Release, TargetKind};
use heimdall_analysis::surface::{Item, dump};
use heimdall_analysis::text;

use crate::error::{Error, Result};
use crate::remote::Download;
use crate::scanner::{Notice, Scanner};
use crate::target::config::Config;
use crate::target::{self, Remote, Source};

/// The folders of a source archive that no wheel is built from.
const NOT_INSTALLED: [&str; 9] =
    ["test", "tests", "testing", "doc", "docs", "example", "examples", "benchmarks", "scripts"];

impl Scanner {
    pub(crate) fn analyse(&self, source: &Source) -> Result<Analysis> {
        let name = source.to_string();
        let open = || match source {
            Source::Program { file, folder, kind } => {
                self.files.open_program(file, folder.as_deref(), *kind, &self.cancel)
            }
            Source::Inline { code, .. } => Ok((
                TargetKind::File,
                Tree::single(Arc::new(Files::from([(name.clone(), code.clone().into_bytes())])), name.as_bytes(), None),
            )),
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

    pub(crate) fn analyse_remote(&self, remote: &Remote, listed: &[Item]) -> Result<Analysis> {
        let name = text::target(&remote.to_string());
        let fetcher = self.fetch(&format!("{name}: No such file or directory"))?;
        self.notify(Notice::Progress(&format!("Fetching {name}")));
        let download = fetcher.download(remote, &self.cancel)?;
        self.notify(Notice::Progress(&format!("Scanning {name}")));
        self.analyse_download(Source::Remote(remote.clone()).kind(), download, listed)
    }

    pub(crate) fn analyse_download(&self, kind: TargetKind, download: Download, listed: &[Item]) -> Result<Analysis> {
        let Download { name, version, archives, requirements, submodules } = download;
        let analyse = |(file, content): &(String, Vec<u8>), is_first: bool| {
            let mut tree = target::unpack(file, Cursor::new(content), content.len() as u64, &self.cancel)?;
            if !is_first && !file.ends_with(".whl") {
                tree.leave_out(|folder| folder.starts_with('.') || NOT_INSTALLED.contains(&folder));
            }
            submodules.iter().for_each(|path| tree.lacks(path, "a submodule, which is a repository of its own"));
            Analysis::of(file, kind, tree, listed.to_vec(), &self.cancel)
        };
        let (first, others) = archives.split_first().ok_or_else(|| Error::invalid(&name, "has no files"))?;
        let mut analysis = self.compute(|| analyse(first, true))?;
        for other in others {
            analysis.absorb(Analysis { needs: Vec::new(), ..self.compute(|| analyse(other, false))? }, &other.0);
        }
        let ecosystem = if kind == TargetKind::Pypi { Ecosystem::Python } else { Ecosystem::Npm };
        let need = |requirement| Need { ecosystem, requirement, location: first.0.clone() };
        analysis.needs.extend(requirements.into_iter().map(need));
        Ok(Analysis { release: Some(Release::new(&name, &version, &archives)), ..analysis })
    }
}
