//! Connections: TLS with the system's roots, and the usual proxy variables.

use std::env;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::unversioned::transport::DefaultConnector;
use ureq::{Agent, Proxy};
use url::{Host, Url};

use super::resolver::SharedResolver;
use crate::{Error, ErrorKind, Result};

const CONNECT: Duration = Duration::from_secs(10);
const SILENCE: Duration = Duration::from_secs(30);

/// `extra_roots` are PEM files to trust besides the system's.
pub fn new(is_secure: bool, extra_roots: &[PathBuf]) -> Result<Agent> {
    let mut roots = Vec::new();
    if is_secure {
        check_processor()?;
        roots = rustls_native_certs::load_native_certs().certs;
        for file in extra_roots {
            roots.extend(rustls_native_certs::load_certs_from_paths(Some(file), None).certs);
        }
        if roots.is_empty() {
            return Err(Error::invalid("this machine has no root certificates: set SSL_CERT_FILE to a PEM file"));
        }
    }
    let roots = roots.iter().map(|root| Certificate::from_der(root).to_owned()).collect();
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls_graviola::default_provider()))
        .root_certs(RootCerts::Specific(Arc::new(roots)));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .proxy(None)
        .user_agent(concat!("heimdall/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
        .max_idle_connections(64)
        .max_idle_connections_per_host(32)
        .timeout_resolve(Some(CONNECT))
        .timeout_connect(Some(CONNECT))
        .timeout_per_read(Some(SILENCE))
        .timeout_per_write(Some(SILENCE));
    Ok(Agent::with_parts(config.build(), DefaultConnector::default(), SharedResolver::default()))
}

/// The TLS library panics without these.
fn check_processor() -> Result<()> {
    #[cfg(target_arch = "x86_64")]
    let is_able = {
        use std::arch::is_x86_feature_detected as has;
        has!("aes") && has!("pclmulqdq") && has!("bmi1") && has!("adx") && has!("avx2")
    };
    #[cfg(target_arch = "aarch64")]
    let is_able = {
        use std::arch::is_aarch64_feature_detected as has;
        has!("aes") && has!("pmull") && has!("sha2")
    };
    let problem = "HTTPS needs a processor with AES, and on x86-64 with AVX2 and ADX";
    is_able.then_some(()).ok_or_else(|| Error::new(ErrorKind::Unavailable, problem))
}

/// ureq's own choice ignores the scheme, and takes `example.org` in `NO_PROXY` to leave out its subdomains.
pub fn proxy_for(url: &Url) -> Result<Option<Proxy>> {
    let variable = |name: &str| {
        [name.to_owned(), name.to_uppercase()].iter().find_map(|name| env::var(name).ok().filter(|it| !it.is_empty()))
    };
    if is_exempt(url, &variable("no_proxy").unwrap_or_default()) {
        return Ok(None);
    }
    let name = format!("{}_proxy", url.scheme());
    let address = variable(&name).or_else(|| variable("all_proxy"));
    let proxy = address.as_deref().map(Proxy::new).transpose().ok();
    let is_http = |proxy: &Proxy| matches!(proxy.protocol(), ureq::ProxyProtocol::Http | ureq::ProxyProtocol::Https);
    proxy
        .filter(|proxy| proxy.as_ref().is_none_or(is_http))
        .ok_or_else(|| Error::invalid(format!("{} or ALL_PROXY is not an HTTP proxy's address", name.to_uppercase())))
}

fn is_exempt(url: &Url, no_proxy: &str) -> bool {
    let host = url.host_str().unwrap_or_default();
    let with_port = format!("{host}:{}", url.port_or_known_default().unwrap_or_default());
    let is_loopback = match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        _ => host == "localhost",
    };
    is_loopback
        || no_proxy.split([',', ' ']).filter(|entry| !entry.is_empty()).any(|entry| {
            let domain = entry.trim_start_matches(['*', '.']).to_lowercase();
            entry == "*" || [host, &with_port].iter().any(|it| *it == domain || it.ends_with(&format!(".{domain}")))
        })
}

#[test]
fn no_proxy_names_a_domain_with_its_subdomains() {
    let url = Url::parse("https://packages.corp.example/simple/").unwrap();
    for list in ["*", "corp.example", ".corp.example", "a.test, *.CORP.example", "packages.corp.example:443"] {
        assert!(is_exempt(&url, list), "{list}");
    }
    for list in ["", "orp.example", "packages.corp.example:8443", "."] {
        assert!(!is_exempt(&url, list), "{list}");
    }
}
