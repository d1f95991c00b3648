//! Where a workspace's Python packages are kept, and what they must pass.

use std::fs;
use std::path::{Path, PathBuf};

use heimdall_engine::Packages;
use heimdall_engine::scanner::Policy as ScanPolicy;

use super::{Config, create, own_folder};
use crate::Failure;
use crate::sandbox::{Access, Policy};

const READ_ONLY: &str = "the sandbox is read-only, so its packages cannot change; --sandbox workspace-write allows it";

impl Config {
    fn package_sources(&self, policy: Option<&Policy>) -> Result<Packages, Failure> {
        // A slip in pip's settings must not send it to another index, and is no reason to refuse all other work.
        let packages = match self.network.python() {
            Ok(settings) => Packages::new().sources(self.network.client(policy), settings),
            Err(error) => Packages::new().frozen(format!("the user must mend pip's settings first: {error}")),
        };
        let scan_policy = self.network.package_policy.as_deref().map(scan_policy).transpose()?;
        Ok(scan_policy.into_iter().fold(packages, Packages::policy))
    }

    /// Also gives the folder of the host that they are in, with whether it may change.
    pub(super) fn packages(&self, policy: Option<&Policy>) -> Result<(Packages, Option<(PathBuf, bool)>), Failure> {
        let mut packages = self.package_sources(policy)?;
        let is_writable = policy.is_none_or(|policy| policy.grants().any(|(_, access)| access == Access::Write));
        if !is_writable {
            packages = packages.frozen(READ_ONLY);
        }
        let project = policy.map(|policy| policy.project.as_path()).or(self.workspace.folder());
        // With no home folder, or one that cannot be written, they last as long as the process.
        let folder = project.and_then(|project| match &self.serving.client_folder {
            Some(client) => Some(client.join("packages")),
            None => own_folder("packages", project).ok(),
        });
        let folder = folder.filter(|it| is_writable || it.is_dir()).and_then(|it| create(&it, 0o700).ok());
        Ok((folder.iter().fold(packages, Packages::kept_in), folder.map(|folder| (folder, is_writable))))
    }
}

fn scan_policy(name: &Path) -> Result<ScanPolicy, Failure> {
    let text = name.to_string_lossy();
    if let Some(preset) = ScanPolicy::preset(&text) {
        return Ok(preset);
    }
    let json = fs::read(name).map_err(|error| format!("--package-policy {text}: {error}"))?;
    Ok(ScanPolicy::from_json(&text, &heimdall_base::text::decode(&json))?)
}
