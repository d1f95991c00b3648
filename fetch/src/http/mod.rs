//! The one HTTP client.

mod agent;
mod request;
mod resolver;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use data_encoding::BASE64;
use heimdall_base::CancelToken;
use percent_encoding::percent_decode_str;
use url::Url;

pub use self::request::{Request, Response};
use crate::{Error, ErrorKind, Result};

type Guard = Arc<dyn Fn(&Url) -> Result<()> + Send + Sync>;

/// Clones share their connections. Making one costs nothing until it is used.
#[derive(Clone, Default)]
#[must_use]
pub struct Client {
    /// For HTTP and for HTTPS, since reading the roots takes a while.
    agents: Arc<[OnceLock<Result<ureq::Agent>>; 2]>,
    extra_roots: Vec<PathBuf>,
    /// An `Authorization` header for the addresses that start with each URL.
    credentials: Vec<(Url, String)>,
    guard: Option<Guard>,
    why_offline: Option<String>,
    cancel: CancelToken,
}

impl Client {
    pub fn new() -> Self {
        Self::default()
    }

    /// Sends nothing. `reason` completes "fetching is off: ".
    pub fn offline(self, reason: impl Into<String>) -> Self {
        Self { why_offline: Some(reason.into()), ..self }
    }

    pub fn why_offline(&self) -> Option<&str> {
        self.why_offline.as_deref()
    }

    /// Asks `guard` before each request, and each redirect.
    pub fn guarded(self, guard: impl Fn(&Url) -> Result<()> + Send + Sync + 'static) -> Self {
        Self { guard: Some(Arc::new(guard)), ..self }
    }

    /// Gives up between two chunks or two attempts, once this is cancelled.
    pub fn cancel_on(self, cancel: CancelToken) -> Self {
        Self { cancel, ..self }
    }

    /// Also trusts the certificates of this PEM file.
    pub fn trusting(mut self, roots: PathBuf) -> Self {
        self.extra_roots.push(roots);
        Self { agents: Arc::default(), ..self }
    }

    /// Sends this `Authorization` header to the same scheme, host and port as `under`, at or below its path.
    pub fn credential(mut self, under: Url, header: String) -> Self {
        self.credentials.push((under, header));
        self
    }

    /// Moves the user and password out of `url`, and sends them to its host alone.
    pub fn login_from(self, url: &mut Url) -> Self {
        if url.username().is_empty() && url.password().is_none() {
            return self;
        }
        let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        let header = format!("Basic {}", BASE64.encode(&percent_decode_str(&login).collect::<Vec<_>>()));
        _ = (url.set_username(""), url.set_password(None));
        let mut root = url.clone();
        root.set_path("/");
        self.credential(root, header)
    }

    pub fn get(&self, url: Url) -> Request<'_> {
        Request::new(self, url, None)
    }

    /// For a query: like a `GET`, it may be sent more than once.
    pub fn post(&self, url: Url, content_type: &str, body: Vec<u8>) -> Request<'_> {
        Request::new(self, url, Some(body)).header("Content-Type", content_type)
    }

    pub fn check_cancelled(&self) -> Result<()> {
        self.cancel.check().map_err(|_| Error::cancelled())
    }

    fn agent(&self, url: &Url) -> Result<ureq::Agent> {
        let is_secure = url.scheme() == "https";
        self.agents[usize::from(is_secure)].get_or_init(|| agent::new(is_secure, &self.extra_roots)).clone()
    }

    fn credential_for(&self, url: &Url) -> Option<&str> {
        let covers = |under: &Url| {
            let rest = url.path().strip_prefix(under.path().trim_end_matches('/'));
            under.origin() == url.origin() && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let nearest = self.credentials.iter().filter(|(under, _)| covers(under)).max_by_key(|it| it.0.path().len());
        nearest.map(|(_, header)| header.as_str())
    }

    fn check_online(&self, url: &Url) -> Result<()> {
        match &self.why_offline {
            Some(reason) => Err(Error::new(ErrorKind::NotAllowed, format!("fetching is off: {reason}"))),
            None if !matches!(url.scheme(), "http" | "https") => {
                Err(Error::invalid(format!("{} is not an HTTP address", shown(url))))
            }
            None => Ok(()),
        }
    }
}

/// An address for a message: without the login and the query, which may hold secrets.
pub fn shown(url: &Url) -> String {
    let mut url = url.clone();
    _ = (url.set_username(""), url.set_password(None));
    url.set_query(None);
    url.set_fragment(None);
    url.into()
}
