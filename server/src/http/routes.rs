//! Each request's way: through the gate, to its route, and to its sandbox.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::http::header::{self, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use http_body_util::BodyExt;
use rmcp::model::RequestId;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use super::gate::{Refusal, query};
use super::proxy::{KEY_ARGUMENT, Key, Route};
use super::sandbox::Sandbox;
use super::{Relay, SILENCE, batches, websocket};
use crate::mcp::wire::batch::is_batch;
use crate::settings;

const SESSION: &str = "mcp-session-id";
const SANDBOX: &str = "heimdall-sandbox";
const KEEP_ALIVE: Duration = Duration::from_secs(15);

pub(super) async fn answer(relay: &Arc<Relay>, request: Request) -> Response {
    let (request, body) = request.into_parts();
    // A load balancer's probe has no token, and often no Host.
    if request.uri.path() == "/health" {
        return ([(CONTENT_TYPE, "application/json")], "{\"status\":\"ok\"}\n").into_response();
    }
    if let Err(refusal) = relay.gate.check_source(&request) {
        return refusal.into_response();
    }
    let asked_headers = request.headers.get(header::ACCESS_CONTROL_REQUEST_HEADERS).cloned();
    let origin = request.headers.get(header::ORIGIN).cloned();
    let mut response = route(relay, request, body).await.into_response();
    if let Some(origin) = origin {
        response.headers_mut().extend([
            (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin),
            (header::ACCESS_CONTROL_ALLOW_METHODS, HeaderValue::from_static("GET, POST, DELETE")),
            (header::ACCESS_CONTROL_ALLOW_HEADERS, asked_headers.unwrap_or(HeaderValue::from_static("*"))),
            (header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("*")),
            (header::VARY, HeaderValue::from_static("Origin")),
        ]);
    }
    response
}

async fn route(relay: &Arc<Relay>, request: Parts, body: Body) -> Result<Response, Refusal> {
    if request.method == Method::OPTIONS {
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    relay.gate.check_token(&request)?;
    let header = |name| request.headers.get(name).and_then(|value| value.to_str().ok()).map(String::from);
    let (chosen, session) = (header(SANDBOX).or_else(|| query(&request, KEY_ARGUMENT)), header(SESSION));
    let key = chosen.clone().or(session);
    let is_upgrade = header("upgrade").is_some_and(|protocol| protocol.eq_ignore_ascii_case("websocket"));
    match (&request.method, request.uri.path().trim_end_matches('/'), key) {
        (&Method::GET, "" | "/mcp" | "/ws", _) if is_upgrade => websocket::accept(relay.clone(), request).await,
        (&Method::POST, "" | "/mcp", key) => match read(body, relay.max_request_size).await? {
            body if is_batch(&body) => batches::answer(relay.clone(), request, body, key).await,
            body => call(relay, request, body, key).await,
        },
        (&Method::GET, "" | "/mcp", Some(key)) => notices(relay, &key),
        (&Method::DELETE, "" | "/mcp", Some(key)) => {
            relay.sandboxes.find(&key)?.end();
            Ok(StatusCode::OK.into_response())
        }
        (&Method::POST, "/sandboxes", _) => {
            let created = json!({KEY_ARGUMENT: relay.sandboxes.create().await?.0});
            Ok((StatusCode::CREATED, [(CONTENT_TYPE, "application/json")], format!("{created}\n")).into_response())
        }
        (_, "" | "/mcp" | "/sandboxes" | "/ws", _) => {
            let reason = "use POST; GET and DELETE need a sandbox's key\n";
            Ok((StatusCode::METHOD_NOT_ALLOWED, [(header::ALLOW, "POST")], reason).into_response())
        }
        _ => Err(Refusal::new(StatusCode::NOT_FOUND, "the routes are /mcp, /ws, /sandboxes and /health")),
    }
}

/// As much of a message as decides where it goes. rmcp reads the rest, and says what is wrong with it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope {
    method: String,
    params: Option<Parameters>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Parameters {
    arguments: Option<Holder>,
    #[serde(rename = "_meta")]
    meta: Option<Holder>,
    request_id: Option<RequestId>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Holder {
    #[serde(alias = "heimdall/sandbox")]
    sandbox: Value,
}

/// Answers one message.
pub(super) async fn call(
    relay: &Relay,
    mut request: Parts,
    body: Bytes,
    key: Option<String>,
) -> Result<Response, Refusal> {
    let Envelope { method, params } = serde_json::from_slice(&body).unwrap_or_default();
    let Parameters { arguments, meta, request_id } = params.unwrap_or_default();
    let is_tool_call = method == "tools/call";
    let mut inside = meta.into_iter().chain(arguments.filter(|_| is_tool_call)).map(|holder| holder.sandbox);
    let inside = inside.find(|key| !key.is_null() && key != "");
    let (sandbox, key) = match (key, inside) {
        (Some(key), _) => (relay.sandboxes.find(&key)?, Key::Given),
        (None, Some(key)) => match relay.sandboxes.find(key.as_str().unwrap_or_default()) {
            Ok(sandbox) => (sandbox, Key::Given),
            Err(_) => (relay.sandboxes.lobby().await?, Key::Stale),
        },
        (None, None) if is_tool_call || method == "initialize" => {
            relay.sandboxes.create().await.map(|(key, sandbox)| (sandbox, Key::New(key)))?
        }
        (None, None) => (relay.sandboxes.lobby().await?, Key::Absent),
    };
    if let Some(id) = request_id.filter(|_| method == "notifications/cancelled" && key == Key::Given) {
        sandbox.cancel(&id);
    }

    request.extensions.insert(Route { sandbox: sandbox.clone(), key: key.clone(), stopping: relay.stopping.clone() });
    // Until its key is on the way to the client, nobody else could ever end it.
    let unclaimed = matches!(key, Key::New(_)).then(|| Unclaimed(Some(sandbox.clone())));
    let response = relay.mcp.handle(Request::from_parts(request, Body::from(body))).await;
    let mut response = match key {
        Key::Given | Key::New(_) => response.map(|body| sandbox.unsent.count(Body::new(body))),
        // The lobby's replies are small, and one client must not hold it up for the others.
        Key::Absent | Key::Stale => response.map(Body::new),
    };
    if let (Key::New(key), Some(mut unclaimed), true) = (key, unclaimed, response.status().is_success()) {
        unclaimed.0 = None;
        let name = header::HeaderName::from_static(if is_tool_call { SANDBOX } else { SESSION });
        response.headers_mut().extend(HeaderValue::try_from(key).map(|key| (name, key)));
    }
    Ok(response)
}

struct Unclaimed(Option<Arc<Sandbox>>);

impl Drop for Unclaimed {
    fn drop(&mut self) {
        self.0.iter().for_each(|sandbox| sandbox.end());
    }
}

async fn read(mut body: Body, most: usize) -> Result<Bytes, Refusal> {
    let too_large = || {
        let reason =
            format!("the request is larger than the limit of {most} bytes ({} raises it)", settings::REQUEST_SIZE);
        Refusal(StatusCode::PAYLOAD_TOO_LARGE, reason)
    };
    let declared = axum::body::HttpBody::size_hint(&body).lower();
    // Closing on a client that is still sending would hide the answer from it, so a little too much is read.
    let (mut content, mut size) = (Vec::new(), 0);
    while declared <= most as u64 * 2 && size <= most * 2 {
        let frame = timeout(SILENCE, body.frame()).await;
        match frame.map_err(|_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body stopped arriving"))? {
            Some(Ok(frame)) => {
                let data = frame.into_data().unwrap_or_default();
                size += data.len();
                content.extend_from_slice(if size <= most { &data } else { &[] });
            }
            Some(Err(error)) => return Err(Refusal(StatusCode::BAD_REQUEST, format!("the body is broken: {error}"))),
            None if size <= most => return Ok(content.into()),
            None => break,
        }
    }
    Err(too_large())
}

/// The stream on which a client from before protocol 2026-07-28 hears of changed resources.
fn notices(relay: &Relay, key: &str) -> Result<Response, Refusal> {
    let sandbox = relay.sandboxes.find(key)?;
    let listener = (sandbox.notices.subscribe(), sandbox.ended.clone(), relay.stopping.clone());
    let events = futures_util::stream::unfold(listener, async |(mut notices, ended, stopping)| {
        let event = tokio::select! {
            Ok(notice) = notices.recv() => format!("data: {notice}\n\n"),
            () = sleep(KEEP_ALIVE) => ":\n\n".into(),
            () = ended.cancelled() => return None,
            () = stopping.cancelled() => return None,
        };
        Some((Ok::<_, Infallible>(event), (notices, ended, stopping)))
    });
    let headers = [("content-type", "text/event-stream"), ("cache-control", "no-cache"), ("x-accel-buffering", "no")];
    Ok((headers, Body::from_stream(events)).into_response())
}
