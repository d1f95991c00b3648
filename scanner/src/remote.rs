//! Scanning what is fetched. The network itself is behind [`Fetch`], so that a build can leave it out.

use std::io::Cursor;

use data_encoding::HEXLOWER;
use heimdall_base::CancelToken;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::advisories::Package;
use crate::analysis::Analysis;
use crate::dependencies::{Need, Needs};
use crate::error::{Error, ErrorKind, Result};
use crate::report::{Release, ReleaseFile, TargetKind};
use crate::surface::Item;
use crate::target::lock::Locked;
use crate::target::manifest::Ecosystem;
use crate::target::{Remote, Source, Tree};
use crate::{Notice, Scanner, text};

/// The folders of a source archive that no wheel is built from.
const NOT_INSTALLED: [&str; 9] =
    ["test", "tests", "testing", "doc", "docs", "example", "examples", "benchmarks", "scripts"];

pub trait Fetch: Send + Sync {
    fn download(&self, remote: &Remote, cancel: &CancelToken) -> Result<Download>;

    /// Every package that installing `needs` would bring, the direct ones first.
    fn resolve<'a>(&'a self, needs: &Needs, locked: &Locked, cancel: &'a CancelToken) -> Vec<Resolved<'a>>;

    /// OSV's records for each package.
    fn advisories(&self, packages: &[Package], cancel: &CancelToken) -> Result<Vec<Vec<Value>>>;

    /// The variables that send `npx` and `uvx` to the same registries, without their credentials.
    #[cfg(feature = "probe")]
    fn registries(&self) -> Vec<(&'static str, String)>;
}

pub struct Download {
    pub name: String,
    /// For a repository, the commit.
    pub version: String,
    /// By file name. The first is what an installer would take.
    pub archives: Vec<(String, Vec<u8>)>,
    /// As the registry lists them, which is what installers go by.
    pub requirements: Vec<String>,
    pub submodules: Vec<String>,
}

pub struct Resolved<'a> {
    /// Its version is empty if none could be chosen.
    pub package: Package,
    /// From the direct dependency down to the package that asks for this one.
    pub via: Vec<String>,
    pub download: Box<dyn Fn() -> Result<Download> + Send + Sync + 'a>,
}

impl Scanner {
    pub(crate) fn fetch(&self, subject: &str) -> Result<&dyn Fetch> {
        self.fetcher.as_deref().ok_or_else(|| Error::new(ErrorKind::Fetch, subject, "this scanner fetches nothing"))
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
            let mut tree = Tree::unpack(file, Cursor::new(content), content.len() as u64, &self.cancel)?;
            if !is_first && !file.ends_with(".whl") {
                tree.leave_out(|folder| folder.starts_with('.') || NOT_INSTALLED.contains(&folder));
            }
            submodules.iter().for_each(|path| tree.lacks(path, "a submodule, which is a repository of its own"));
            Analysis::of(file, kind, tree, listed.to_vec(), &self.cancel)
        };
        let (first, others) = archives.split_first().ok_or_else(|| Error::invalid(&name, "has no files"))?;
        let mut analysis = self.compute(|| analyse(first, true))?;
        for other in others {
            analysis.absorb(Analysis { needs: Needs::default(), ..self.compute(|| analyse(other, false))? }, &other.0);
        }
        let ecosystem = if kind == TargetKind::Pypi { Ecosystem::Python } else { Ecosystem::Npm };
        let need = |requirement| Need { ecosystem, requirement, location: first.0.clone() };
        analysis.needs.direct.extend(requirements.into_iter().map(need));
        let file = |(name, content): &(String, Vec<u8>)| ReleaseFile {
            name: text::path(name),
            sha256: HEXLOWER.encode(&Sha256::digest(content)),
        };
        let (name, version) = (text::line(&name, 300), text::line(&version, 100));
        Ok(Analysis {
            release: Some(Release { name, version, files: archives.iter().map(file).collect() }),
            ..analysis
        })
    }
}
