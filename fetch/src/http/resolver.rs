//! ureq looks a name up for each request, even on a pooled connection. A name server drops some of such a burst, and
//! each costs five seconds.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;

const KEPT: Duration = Duration::from_secs(30);

/// It holds `None` once it has failed.
type Lookup = Arc<OnceLock<Option<ResolvedSocketAddrs>>>;

/// Gives the answer of one lookup to all who ask for that host at about the same time.
#[derive(Debug, Default)]
pub struct SharedResolver {
    system: DefaultResolver,
    recent: Mutex<HashMap<String, (Instant, Lookup)>>,
}

impl SharedResolver {
    fn share<E>(
        &self,
        host: String,
        ask: impl Fn() -> Result<ResolvedSocketAddrs, E>,
    ) -> Result<ResolvedSocketAddrs, E> {
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        recent.retain(|_, (since, lookup)| since.elapsed() < KEPT && !matches!(lookup.get(), Some(None)));
        let lookup = recent.entry(host).or_insert_with(|| (Instant::now(), Lookup::default())).1.clone();
        drop(recent);
        let mut failure = None;
        match lookup.get_or_init(|| ask().map_err(|error| failure = Some(error)).ok()) {
            Some(addresses) => Ok(addresses.clone()),
            // Another thread's error cannot be copied.
            None => failure.map_or_else(ask, Err),
        }
    }
}

impl Resolver for SharedResolver {
    fn resolve(&self, uri: &Uri, config: &Config, timeout: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let ask = || self.system.resolve(uri, config, timeout);
        let host =
            uri.scheme().zip(uri.authority()).and_then(|(scheme, it)| DefaultResolver::host_and_port(scheme, it));
        host.map_or_else(ask, |host| self.share(host, ask))
    }
}

#[test]
fn an_answer_is_shared_and_a_failure_is_not() {
    let resolver = SharedResolver::default();
    let failure = |host: &str| resolver.share(host.into(), || Err("asked")).err();
    assert_eq!(failure("a:443"), Some("asked"));
    assert!(resolver.share("a:443".into(), || Ok::<_, ()>(resolver.empty())).is_ok());
    assert_eq!(failure("a:443"), None);
    assert_eq!(failure("a:80"), Some("asked"));
}
