//! What may be fetched, and from where. Fetching is the server's work: guest code never has a network.

use std::env;
use std::path::PathBuf;

use clap::Args;
use etcetera::BaseStrategy;
use heimdall_fetch::Client;
use heimdall_fetch::python::Settings;
use heimdall_scanner::Fetcher;

use crate::sandbox::Policy;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Fetching")]
pub struct Network {
    /// Fetch nothing
    #[arg(long, global = true)]
    pub offline: bool,

    /// The index of Python packages [default: pip's or uv's setting, or else pip's default]
    #[arg(long, global = true, value_name = "URL")]
    index_url: Option<String>,

    /// A folder of wheels to install from, even offline
    #[arg(long, global = true, value_name = "DIR")]
    find_links: Vec<String>,

    /// The registry of npm packages [default: npm's setting]
    #[arg(long, global = true, value_name = "URL")]
    registry: Option<String>,

    /// A mirror of OSV, for --online [env: HEIMDALL_OSV_URL]
    #[arg(long, global = true, value_name = "URL")]
    osv_url: Option<String>,

    /// Where scans keep what they fetch, for later and for --offline [env: HEIMDALL_CACHE_DIR]
    #[arg(long, global = true, value_name = "DIR")]
    cache_dir: Option<PathBuf>,

    /// Let scan_mcp_server fetch from this HOST, HOST:PORT or *.DOMAIN too
    #[arg(long, global = true, value_name = "HOST", value_delimiter = ',')]
    pub allow_host: Vec<String>,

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

    /// The scanner's way out. Unless it `may_write`, it has a cache only if one was named.
    pub fn fetcher(&self, policy: Option<&Policy>, may_write: bool) -> Fetcher {
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let usual =
            etcetera::choose_base_strategy().ok().filter(|_| may_write).map(|it| it.cache_dir().join("heimdall"));
        let cache = self.cache_dir.clone().or(variable("HEIMDALL_CACHE_DIR").map(PathBuf::from)).or(usual);
        let fetcher =
            cache.into_iter().fold(Fetcher::new().through(self.client(policy), self.python()), Fetcher::cache);
        let fetcher = self.registry.iter().fold(fetcher, Fetcher::npm_registry);
        self.osv_url.clone().or(variable("HEIMDALL_OSV_URL")).into_iter().fold(fetcher, Fetcher::osv)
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
