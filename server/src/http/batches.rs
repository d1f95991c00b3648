//! A JSON-RPC batch over HTTP. Its messages are answered one after the other, as fast as the client reads.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use http_body_util::BodyExt;
use rmcp::model::{ClientJsonRpcMessage, ErrorData};
use serde_json::Value;

use super::gate::Refusal;
use super::{Relay, routes};
use crate::mcp::wire::batch;
use crate::mcp::wire::envelope::{diagnose, invalid_request, refusal};

const JSON: [(axum::http::HeaderName, &str); 1] = [(CONTENT_TYPE, "application/json")];

pub(super) async fn answer(
    relay: Arc<Relay>,
    request: Parts,
    body: Bytes,
    key: Option<String>,
) -> Result<Response, Refusal> {
    let refuse = |error| Ok((StatusCode::BAD_REQUEST, JSON, refusal(Value::Null, error)).into_response());
    // The versions that have batches do not send this header.
    let version = request.headers.get("mcp-protocol-version");
    let is_allowed = version.is_none_or(|version| version.to_str().is_ok_and(batch::has_batches));
    let messages: Vec<_> = match batch::split(&body, is_allowed) {
        Ok(messages) => messages.into_iter().map(|message| body.slice_ref(message)).collect(),
        Err(error) => return refuse(error),
    };
    let Some(key) = key else {
        return refuse(invalid_request("a batch needs the Mcp-Session-Id that `initialize` gives, sent by itself"));
    };
    relay.sandboxes.find(&key)?;

    let reply = move |message| reply(relay.clone(), request.clone(), message, key.clone());
    let mut replies = Box::pin(stream::iter(messages).filter_map(reply));
    let Some(first) = replies.next().await else { return Ok(StatusCode::ACCEPTED.into_response()) };
    let others = replies.flat_map(|reply| stream::iter([Bytes::from(","), reply]));
    let array = stream::iter([Bytes::from("["), first]).chain(others).chain(stream::iter([Bytes::from("]")]));
    Ok((JSON, Body::from_stream(array.map(Ok::<_, Infallible>))).into_response())
}

/// A notification has none.
async fn reply(relay: Arc<Relay>, request: Parts, text: Bytes, key: String) -> Option<Bytes> {
    let mut message = match serde_json::from_slice::<Value>(&text) {
        Ok(message) if serde_json::from_slice::<ClientJsonRpcMessage>(&text).is_ok() => message,
        _ => return diagnose(&text).map(Bytes::from),
    };
    // An array of replies has no place for notices of progress.
    if let Some(Value::Object(meta)) = message.pointer_mut("/params/_meta") {
        meta.remove("progressToken");
    }
    let id = message.get("id").filter(|_| message["method"].is_string()).cloned();
    let response = routes::call(&relay, request, message.to_string().into(), Some(key)).await.into_response();
    let is_json = response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind == "application/json");
    let (id, body) = (id?, response.into_body().collect().await.map(|body| body.to_bytes()).unwrap_or_default());
    if is_json {
        return Some(body);
    }
    // The status of a refusal cannot be sent any more, so its reason becomes this message's error.
    Some(refusal(id, ErrorData::internal_error(String::from_utf8_lossy(&body).trim().to_owned(), None)).into())
}
