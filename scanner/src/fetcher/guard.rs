//! The hosts that may be asked when a model names the target. It could hide a secret in any other address.

use heimdall_fetch::{Error, ErrorKind, Result, Url};

/// GitHub, and where it sends downloads.
const GITHUB: [&str; 4] =
    ["github.com", "codeload.github.com", "objects.githubusercontent.com", "release-assets.githubusercontent.com"];

#[derive(Clone)]
pub struct Guard {
    services: Vec<Url>,
    hosts: Vec<String>,
}

impl Guard {
    pub fn new(services: impl Iterator<Item = Url>, hosts: Vec<String>) -> Self {
        let hosts = hosts.iter().map(|host| host.trim().to_lowercase()).chain(GITHUB.map(String::from));
        Self { services: services.collect(), hosts: hosts.collect() }
    }

    pub fn check(&self, url: &Url) -> Result<()> {
        let host = url.host_str().unwrap_or_default();
        let place = url.port().map_or_else(|| host.into(), |port| format!("{host}:{port}"));
        let allows = |pattern: &String| match pattern.strip_prefix("*.") {
            Some(domain) => place.strip_suffix(domain).is_some_and(|start| start.ends_with('.')),
            None => *pattern == place || *pattern == format!("{host}:{}", url.port_or_known_default().unwrap_or(0)),
        };
        if self.services.iter().any(|service| service.origin() == url.origin()) || self.hosts.iter().any(allows) {
            return Ok(());
        }
        let problem =
            format!("{place} is not a configured registry or GitHub; the user can allow it with --allow-host");
        Err(Error::new(ErrorKind::NotAllowed, problem))
    }
}

#[test]
fn only_registries_github_and_allowed_hosts_pass() {
    let registries = ["https://packages.test/npm/".parse().unwrap()].into_iter();
    let guard = Guard::new(registries, vec!["Git.Corp.test".into(), "*.cdn.test".into(), "old.test:8443".into()]);
    let passes = |url: &str| guard.check(&url.parse().unwrap()).is_ok();
    for url in ["packages.test/a.tgz", "GitHub.com/o/r", "git.corp.test/r", "a.b.cdn.test", "old.test:8443/r"] {
        assert!(passes(&format!("https://{url}")), "{url}");
    }
    for url in [
        "other.test/github.com",
        "github.com.other.test",
        "github.com@other.test",
        "secret.github.com",
        "github.com:8443",
        "packages.test:444",
        "a.packages.test",
        "acdn.test",
        "old.test",
        "127.0.0.1",
        "[::1]",
    ] {
        assert!(!passes(&format!("https://{url}")), "{url}");
    }
    assert!(!passes("http://packages.test/npm/"));
}
