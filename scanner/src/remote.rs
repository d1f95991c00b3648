//! What the network gives a scan. It is behind [`Fetch`], so that a build can leave it out.

use heimdall_analysis::manifest::lock::Locked;
use heimdall_analysis::manifest::{Ecosystem, Need};
use heimdall_base::CancelToken;
use serde_json::Value;

use crate::error::Result;
use crate::target::Remote;

pub trait Fetch: Send + Sync {
    fn download(&self, remote: &Remote, cancel: &CancelToken) -> Result<Download>;

    /// Every package that installing `needs` would bring, the direct ones first.
    fn resolve<'a>(&'a self, needs: &[Need], locked: &Locked, cancel: &'a CancelToken) -> Vec<Resolved<'a>>;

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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Package {
    pub ecosystem: Ecosystem,
    pub name: String,
    pub version: String,
}

impl Package {
    /// Its ecosystem, and the one spelling of its name.
    pub fn key(&self) -> (Ecosystem, String) {
        (self.ecosystem, self.ecosystem.normal(&self.name))
    }
}
