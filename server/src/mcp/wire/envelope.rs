//! As much of a message as decides where it waits, and what is wrong with one that cannot be used.

use bstr::ByteSlice;
use rmcp::model::{ErrorData, RequestId};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Queue;
use crate::mcp::tools;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Envelope {
    pub id: Option<RequestId>,
    pub method: Option<String>,
    params: Option<Parameters>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Parameters {
    name: Option<String>,
    request_id: Option<RequestId>,
}

impl Envelope {
    /// That of a malformed message is empty.
    pub fn of(message: &[u8]) -> Self {
        serde_json::from_slice(message).unwrap_or_default()
    }

    /// The request that this message cancels.
    pub fn cancelled(&self) -> Option<&RequestId> {
        let is_cancellation = self.id.is_none() && self.method.as_deref() == Some("notifications/cancelled");
        self.params.as_ref()?.request_id.as_ref().filter(|_| is_cancellation)
    }

    pub fn queue(&self) -> Queue {
        match self.method.as_deref() {
            _ if self.cancelled().is_some() => Queue::Cancellation,
            Some("tools/call") => tools::queue(self.params.as_ref().and_then(|it| it.name.as_deref()).unwrap_or("")),
            Some("resources/read") => Queue::Resource,
            Some("subscriptions/listen") => Queue::Listen,
            _ => Queue::Quick,
        }
    }
}

/// The reply to a message that could not be parsed. Nobody waits for one to a notification or to a response.
pub fn diagnose(message: &[u8]) -> Option<Vec<u8>> {
    let message: Value = match serde_json::from_slice(message) {
        Ok(message) => message,
        Err(error) => return Some(refusal(find_id(message), parse_error(&error))),
    };
    let cause = match &message {
        _ if !message.is_object() => "a message must be a JSON object",
        _ if message["id"].is_null() && message["method"].is_string() => return None,
        _ if message.get("error").or(message.get("result")).is_some() => return None,
        _ if message["jsonrpc"] != "2.0" => "\"jsonrpc\" must be \"2.0\"",
        _ if !message["method"].is_string() => "\"method\" must be a string",
        _ if !message["id"].is_string() && !message["id"].is_i64() => "\"id\" must be a string or an integer",
        _ => "\"params\" must be an object with the fields that this method takes",
    };
    Some(refusal(message["id"].clone(), invalid_request(cause)))
}

pub fn parse_error(error: &serde_json::Error) -> ErrorData {
    ErrorData::parse_error(format!("Parse error: {error}"), None)
}

pub fn invalid_request(cause: &str) -> ErrorData {
    ErrorData::invalid_request(format!("Invalid request: {cause}"), None)
}

pub fn refusal(id: Value, error: ErrorData) -> Vec<u8> {
    let id = if id.is_string() || id.is_number() { id } else { Value::Null };
    json!({ "jsonrpc": "2.0", "id": id, "error": error }).to_string().into()
}

/// The id of a request that cannot be parsed whole, if it comes before the parameters or last, as clients put it.
pub fn find_id(line: &[u8]) -> Value {
    const KEY: &[u8] = b"\"id\"";
    let value_at = |at: usize| {
        let rest = line[at + KEY.len()..].trim_ascii_start().strip_prefix(b":")?;
        let end = rest.find_byteset(b",}")?;
        Some((serde_json::from_slice::<Value>(&rest[..end]).ok()?, rest[end..].trim_ascii()))
    };
    let first = line[..line.find(b"\"params\"").unwrap_or(line.len())].find(KEY).and_then(value_at);
    first
        .or_else(|| line.rfind(KEY).and_then(value_at).filter(|(_, after)| after == b"}"))
        .map_or(Value::Null, |(id, _)| id)
}
