//! One request, with its redirects and retries.

use std::io::{self, Read};
use std::time::Duration;

use jiff::Timestamp;
use ureq::http::{self, Method, StatusCode};
use url::Url;

use super::{Client, agent, shown};
use crate::{Error, ErrorKind, Result};

const ATTEMPTS: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// A service that asks for a longer pause is reported, not waited for.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(10);
const MAX_REDIRECTS: usize = 10;

#[must_use]
pub struct Request<'a> {
    client: &'a Client,
    url: Url,
    body: Option<Vec<u8>>,
    headers: Vec<(&'static str, String)>,
    max_bytes: u64,
    time: Duration,
    is_listed: bool,
}

#[derive(Debug)]
pub struct Response {
    /// After the redirects.
    pub url: Url,
    /// Without its parameters.
    pub content_type: String,
    pub body: Vec<u8>,
}

enum Reply {
    Content(Response),
    /// To here, and whether with the same method and body.
    Redirect(Url, bool),
}

enum Failure {
    Final(Error),
    /// With the pause that the service asked for.
    Passing(Error, Option<Duration>),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Final(error)
    }
}

impl<'a> Request<'a> {
    pub(super) fn new(client: &'a Client, url: Url, body: Option<Vec<u8>>) -> Self {
        let time = Duration::from_secs(300);
        Self { client, url, body, headers: Vec::new(), max_bytes: 256 << 20, time, is_listed: false }
    }

    /// It follows redirects to other hosts, so it must not be a secret: see [`Client::credential`].
    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    /// The most that the answer may hold, once decompressed. By default 256 MiB.
    pub fn max_bytes(self, max_bytes: u64) -> Self {
        Self { max_bytes, ..self }
    }

    /// The longest that one attempt may take. By default five minutes.
    pub fn time(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// A configured registry gave this address, so the guard is not asked about its host.
    pub fn listed_by_registry(self) -> Self {
        Self { is_listed: true, ..self }
    }

    /// Any status but success is an error.
    pub fn send(mut self) -> Result<Response> {
        let first = self.url.clone();
        for _ in 0..=MAX_REDIRECTS {
            self.client.check_online(&self.url)?;
            if let Some(guard) = &self.client.guard
                && !(self.is_listed && self.url.origin() == first.origin())
            {
                guard(&self.url)?;
            }
            match self.persist()? {
                Reply::Content(response) => return Ok(response),
                Reply::Redirect(to, _) if self.url.scheme() == "https" && to.scheme() != "https" => {
                    return Err(self.error(ErrorKind::NotAllowed, "redirects from HTTPS to an insecure address"));
                }
                Reply::Redirect(to, keeps_body) => (self.url, self.body) = (to, self.body.filter(|_| keeps_body)),
            }
        }
        self.url = first;
        Err(self.error(ErrorKind::Unavailable, format!("redirects in a loop, or more than {MAX_REDIRECTS} times")))
    }

    fn persist(&self) -> Result<Reply> {
        let mut attempt = 0;
        loop {
            self.client.check_cancelled()?;
            let (error, asked) = match self.attempt() {
                Ok(reply) => return Ok(reply),
                Err(Failure::Final(error)) => return Err(error),
                Err(Failure::Passing(error, asked)) => (error, asked),
            };
            let pause = asked.unwrap_or(FIRST_PAUSE * 2u32.pow(attempt));
            attempt += 1;
            if attempt == ATTEMPTS || pause > MAX_RETRY_AFTER {
                return Err(error);
            }
            self.client.cancel.sleep(pause).map_err(|_| Error::cancelled())?;
        }
    }

    fn attempt(&self) -> std::result::Result<Reply, Failure> {
        let method = if self.body.is_some() { Method::POST } else { Method::GET };
        let mut address = self.url.clone();
        address.set_fragment(None);
        let credential = self.client.credential_for(&self.url).map(|header| ("Authorization", header));
        let headers = self.headers.iter().map(|(name, value)| (*name, value.as_str())).chain(credential);
        let request = headers
            .fold(http::Request::builder().method(method).uri(address.as_str()), |it, (name, value)| {
                it.header(name, value)
            });
        let mut response = match &self.body {
            Some(body) => self.run(request.body(body.as_slice())),
            None => self.run(request.body(())),
        }?;

        let status = response.status();
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        if let Some(location) = header("location").filter(|_| status.is_redirection()) {
            let to = self.url.join(location).map_err(|_| self.error(ErrorKind::Invalid, "redirects to no address"))?;
            return Ok(Reply::Redirect(to, matches!(status.as_u16(), 307 | 308)));
        }
        if !status.is_success() {
            return Err(self.refusal(status, header("retry-after").and_then(pause_until), credential.is_some()));
        }
        let content_type = response.body().mime_type().unwrap_or_default().to_lowercase();
        Ok(Reply::Content(Response { url: self.url.clone(), content_type, body: self.read(response.body_mut())? }))
    }

    fn run(
        &self,
        request: http::Result<http::Request<impl ureq::AsSendBody>>,
    ) -> std::result::Result<http::Response<ureq::Body>, Failure> {
        let request = request.map_err(|error| self.error(ErrorKind::Invalid, format!("cannot be asked: {error}")))?;
        let (agent, proxy) = (self.client.agent(&self.url)?, agent::proxy_for(&self.url)?);
        let request = agent.configure_request(request).proxy(proxy).timeout_global(Some(self.time)).build();
        agent.run(request).map_err(|error| {
            // A name server may drop a question. Any other wait would be as long again, and a certificate stays wrong.
            let is_final = match &error {
                ureq::Error::Timeout(ureq::Timeout::Resolve) => false,
                ureq::Error::Io(error) => error.kind() == io::ErrorKind::InvalidData,
                other => matches!(other, ureq::Error::Timeout(_) | ureq::Error::Rustls(_) | ureq::Error::Tls(_)),
            };
            let problem = format!("cannot be reached: {}", error.to_string().trim_start_matches("io: "));
            let error = self.error(ErrorKind::Unavailable, problem);
            if is_final { Failure::Final(error) } else { Failure::Passing(error, None) }
        })
    }

    fn refusal(&self, status: StatusCode, pause: Option<Duration>, had_credential: bool) -> Failure {
        let answered = |kind, more: &str| self.error(kind, format!("answered {status}{more}"));
        match status.as_u16() {
            404 | 410 => answered(ErrorKind::NotFound, "").into(),
            401 | 403 if had_credential => answered(ErrorKind::Unauthorized, " to the configured credential").into(),
            401 | 403 => answered(ErrorKind::Unauthorized, ", and no credential is set for it").into(),
            429 => {
                let when = pause.map_or("later".into(), |pause| format!("in {} s", pause.as_secs()));
                Failure::Passing(answered(ErrorKind::Unavailable, &format!(" (a rate limit): try again {when}")), pause)
            }
            408 | 500 | 502..=504 | 520..=527 => Failure::Passing(answered(ErrorKind::Unavailable, ""), pause),
            _ => answered(ErrorKind::Unavailable, "").into(),
        }
    }

    fn read(&self, body: &mut ureq::Body) -> std::result::Result<Vec<u8>, Failure> {
        let too_large =
            || self.error(ErrorKind::TooLarge, format!("is larger than the limit of {} MiB", self.max_bytes >> 20));
        if body.content_length().is_some_and(|length| length > self.max_bytes) {
            return Err(too_large().into());
        }
        let (mut reader, mut content) = (body.as_reader(), Vec::new());
        loop {
            self.client.check_cancelled()?;
            match reader.by_ref().take(64 << 10).read_to_end(&mut content).map_err(ureq::Error::from) {
                Ok(0) => return Ok(content),
                Ok(_) if content.len() as u64 > self.max_bytes => return Err(too_large().into()),
                Ok(_) => {}
                Err(ureq::Error::Timeout(_)) => {
                    let problem = format!("timed out after {} bytes of the download", content.len());
                    return Err(self.error(ErrorKind::Unavailable, problem).into());
                }
                Err(_) => {
                    let problem = format!("cut the download short after {} bytes", content.len());
                    return Err(Failure::Passing(self.error(ErrorKind::Unavailable, problem), None));
                }
            }
        }
    }

    fn error(&self, kind: ErrorKind, problem: impl std::fmt::Display) -> Error {
        Error::new(kind, format!("{} {problem}", shown(&self.url)))
    }
}

/// `Retry-After` is a number of seconds or a date.
fn pause_until(retry_after: &str) -> Option<Duration> {
    retry_after.trim().parse().map(Duration::from_secs).ok().or_else(|| {
        let then = jiff::fmt::rfc2822::parse(retry_after).ok()?.timestamp();
        Some(then.duration_since(Timestamp::now()).try_into().unwrap_or_default())
    })
}
