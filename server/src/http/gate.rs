//! Who may talk to the server: the Host, the Origin and the token.

use std::net::IpAddr;

use axum::http::header::{AUTHORIZATION, HOST, ORIGIN, UPGRADE, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::HttpFlags;

pub struct Gate {
    /// Digests have one length, so comparing them does not tell the token's.
    token_digest: [u8; 32],
    hosts: Vec<String>,
    origins: Vec<String>,
}

/// A status, and why.
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn new(status: StatusCode, reason: impl Into<String>) -> Self {
        Self(status, reason.into())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut response = (self.0, format!("{}\n", self.1)).into_response();
        let hint = match self.0 {
            StatusCode::UNAUTHORIZED => Some((WWW_AUTHENTICATE, "Bearer")),
            StatusCode::SERVICE_UNAVAILABLE => Some((axum::http::header::RETRY_AFTER, "5")),
            _ => None,
        };
        response.headers_mut().extend(hint.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}

impl Gate {
    pub fn new(token: &str, flags: &HttpFlags) -> Self {
        let name = |host: &String| host.parse::<Authority>().map_or(host.to_lowercase(), |it| it.host().to_lowercase());
        Self {
            token_digest: Sha256::digest(token).into(),
            hosts: flags.http_host.iter().map(name).chain(["localhost".into()]).collect(),
            origins: flags.http_origin.iter().map(|origin| origin.trim_end_matches('/').to_lowercase()).collect(),
        }
    }

    /// Keeps web pages out: those of other sites, and those whose own name was pointed at this machine.
    pub fn check_source(&self, request: &Parts) -> Result<(), Refusal> {
        let host = request.headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        let host = host.map(|it| it.host().to_lowercase()).unwrap_or_default();
        if !self.hosts.contains(&host) && host.trim_matches(['[', ']']).parse::<IpAddr>().is_err() {
            return Err(Refusal::new(StatusCode::FORBIDDEN, "this Host is not allowed; --http-host allows one"));
        }
        let is_allowed =
            |origin: &HeaderValue| self.origins.iter().any(|it| origin.as_bytes().eq_ignore_ascii_case(it.as_bytes()));
        if !request.headers.get_all(ORIGIN).iter().all(is_allowed) {
            return Err(Refusal::new(StatusCode::FORBIDDEN, "this Origin is not allowed; --http-origin allows one"));
        }
        Ok(())
    }

    pub fn check_token(&self, request: &Parts) -> Result<(), Refusal> {
        let header = request.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let bearer =
            header.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|it| it.1.trim().to_owned());
        // Many WebSocket clients cannot set a header.
        let token = bearer.or_else(|| query(request, "access_token").filter(|_| request.headers.contains_key(UPGRADE)));
        match token {
            Some(token) if Sha256::digest(&token).ct_eq(&self.token_digest).into() => Ok(()),
            Some(_) => Err(Refusal::new(StatusCode::UNAUTHORIZED, "the token is wrong")),
            None => Err(Refusal::new(StatusCode::UNAUTHORIZED, "send the header `Authorization: Bearer TOKEN`")),
        }
    }
}

pub fn query(request: &Parts, name: &str) -> Option<String> {
    let value = request.uri.query()?.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))?;
    Some(percent_encoding::percent_decode_str(value).decode_utf8_lossy().into())
}
