//! What may be fetched, and from where. Fetching is the server's work: guest code never has a network.

use std::path::PathBuf;

use clap::Args;
use heimdall_fetch::Client;
use heimdall_fetch::python::Settings;

use crate::sandbox::Policy;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Fetching")]
pub struct Network {
    /// Fetch nothing
    #[arg(long, global = true)]
    pub offline: bool,

    /// The index of Python packages [default: pip's or uv's setting]
    #[arg(long, global = true, value_name = "URL")]
    index_url: Option<String>,

    /// A folder of wheels to install from, even offline
    #[arg(long, global = true, value_name = "DIR")]
    find_links: Vec<String>,

    /// What a package must pass to be installed: default, strict, or the path of a policy file
    #[arg(long, global = true, value_name = "POLICY")]
    pub package_policy: Option<PathBuf>,
}

impl Network {
    /// Why nothing may be fetched, if that is so.
    pub fn why_offline(&self, policy: Option<&Policy>) -> Option<&'static str> {
        match policy {
            _ if self.offline => Some("Heimdall was started with --offline"),
            Some(policy) if !policy.has_network => Some(
                "the sandbox has no network access, which --config sandbox_workspace_write.network_access=true gives",
            ),
            _ => None,
        }
    }

    pub fn client(&self, policy: Option<&Policy>) -> Client {
        self.why_offline(policy).into_iter().fold(Client::new(), Client::offline)
    }

    /// pip's and uv's settings, under our flags.
    pub fn python(&self) -> heimdall_fetch::Result<Settings> {
        let mut settings = Settings::from_environment()?;
        if self.index_url.is_some() {
            (settings.index, settings.extra_indexes, settings.no_index) = (self.index_url.clone(), Vec::new(), false);
        }
        settings.find_links.extend(self.find_links.iter().cloned());
        Ok(settings)
    }
}
