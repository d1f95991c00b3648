//! JSON-RPC over standard streams.
//!
//! rmcp's own transport says nothing about a line that is not JSON, and keeps its buffer to itself.

use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;

use bstr::ByteSlice;
use parking_lot::Mutex;
use rmcp::RoleServer;
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ErrorData, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::io::Interest;
use tokio::sync::{mpsc, watch};

use super::debug_log::DebugLog;
use super::lines::{Line, Lines};
use super::port::Port;
use crate::settings;

#[derive(Clone)]
pub struct Wire(Arc<Shared>);

struct Shared {
    input: Port,
    output: Port,
    log: DebugLog,
    lines: Mutex<Lines>,
    outbox: mpsc::UnboundedSender<Vec<u8>>,
    traffic: watch::Sender<Traffic>,
}

#[derive(Default)]
struct Traffic {
    /// The requests that are not yet answered, each with its line.
    open: Vec<(RequestId, Vec<u8>)>,
    /// Those that the next process will answer.
    deferred: Vec<RequestId>,
    unwritten: usize,
    paused: bool,
    input_ended: bool,
    client_gone: bool,
}

impl Wire {
    pub fn new((stdin, stdout): (OwnedFd, OwnedFd), lines: Lines, log: DebugLog) -> Self {
        let (outbox, mut outgoing) = mpsc::unbounded_channel::<Vec<u8>>();
        let (input, output) = (Port::new(stdin, Interest::READABLE), Port::new(stdout, Interest::WRITABLE));
        let shared = Arc::new(Shared {
            input,
            output,
            log,
            lines: Mutex::new(lines),
            outbox,
            traffic: watch::Sender::default(),
        });
        let writer = shared.clone();
        tokio::spawn(async move {
            while let Some(line) = outgoing.recv().await {
                let failed = writer.output.write(&line).await.is_err();
                writer.traffic.send_modify(|traffic| {
                    traffic.unwritten -= 1;
                    traffic.client_gone |= failed;
                });
            }
        });
        Self(shared)
    }

    pub async fn client_gone(&self) {
        self.until(|traffic| traffic.client_gone).await;
    }

    pub async fn input_ended(&self) {
        self.until(|traffic| traffic.input_ended).await;
    }

    /// Takes no more requests.
    pub fn pause(&self) {
        self.0.traffic.send_modify(|traffic| traffic.paused = true);
    }

    /// Leaves a request for the next process to answer.
    pub fn defer(&self, id: RequestId) {
        self.0.traffic.send_modify(|traffic| traffic.deferred.push(id));
    }

    /// Waits until every request is answered or deferred, and every answer is written.
    pub async fn settled(&self) {
        let all_answered = |traffic: &Traffic| traffic.open.iter().all(|(id, _)| traffic.deferred.contains(id));
        self.until(|traffic| traffic.client_gone || (traffic.unwritten == 0 && all_answered(traffic))).await;
    }

    /// The input that the next process must start with.
    pub fn unanswered(&self) -> Lines {
        let mut lines = self.0.lines.lock().clone();
        lines.put_back(self.0.traffic.borrow().open.iter().map(|(_, line)| line.as_slice()));
        lines
    }

    async fn until(&self, condition: impl FnMut(&Traffic) -> bool) {
        // It fails only without a sender, and we hold one.
        let _ = self.0.traffic.subscribe().wait_for(condition).await;
    }

    fn write(&self, message: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        self.0.log.message("sent", &line);
        line.push(b'\n');
        self.0.traffic.send_modify(|traffic| traffic.unwritten += 1);
        self.0.outbox.send(line).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn close_request(&self, id: &RequestId) {
        self.0.traffic.send_modify(|traffic| traffic.open.retain(|(open, _)| open != id));
    }

    /// The message in a line. A line that holds none is answered here.
    fn accept(&self, line: Vec<u8>) -> Option<ClientJsonRpcMessage> {
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        self.0.log.message("received", text);
        match serde_json::from_slice(text) {
            Ok(message) => {
                match &message {
                    JsonRpcMessage::Request(request) => {
                        self.0.traffic.send_modify(|traffic| traffic.open.push((request.id.clone(), line)));
                    }
                    JsonRpcMessage::Notification(notice) => {
                        if let ClientNotification::CancelledNotification(cancelled) = &notice.notification {
                            cancelled.params.request_id.iter().for_each(|id| self.close_request(id));
                        }
                    }
                    _ => {}
                }
                return Some(message);
            }
            Err(_) if text.is_empty() => {}
            Err(_) => match serde_json::from_slice::<Value>(text) {
                Err(error) => self.refuse(find_id(text), ErrorData::parse_error(format!("Parse error: {error}"), None)),
                // Nobody waits for an answer to a notification or to a response.
                Ok(value) if value["id"].is_null() && value["method"].is_string() => {}
                Ok(value) if value.get("error").or(value.get("result")).is_some() => {}
                Ok(value) => self.refuse(value["id"].clone(), ErrorData::invalid_request(diagnose(&value), None)),
            },
        }
        None
    }

    fn refuse(&self, id: Value, error: ErrorData) {
        let id = if id.is_string() || id.is_number() { id } else { Value::Null };
        // With the client gone there is nobody to tell.
        let _ = self.write(&json!({ "jsonrpc": "2.0", "id": id, "error": error }));
    }
}

fn diagnose(message: &Value) -> String {
    let cause = match message {
        Value::Array(_) => "batches are not supported: send one message a line",
        _ if !message.is_object() => "a message must be a JSON object",
        _ if message["jsonrpc"] != "2.0" => "\"jsonrpc\" must be \"2.0\"",
        _ if !message["method"].is_string() => "\"method\" must be a string",
        _ if !message["id"].is_string() && !message["id"].is_i64() => "\"id\" must be a string or an integer",
        _ => "\"params\" must be an object with the fields that this method takes",
    };
    format!("Invalid request: {cause}")
}

/// The id of a request that cannot be parsed whole, if it comes before the parameters or last, as clients put it.
fn find_id(line: &[u8]) -> Value {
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

impl Transport<RoleServer> for Wire {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let written = self.write(&message);
        match &message {
            JsonRpcMessage::Response(response) => self.close_request(&response.id),
            JsonRpcMessage::Error(error) => error.id.iter().for_each(|id| self.close_request(id)),
            _ => {}
        }
        std::future::ready(written)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            self.until(|traffic| !traffic.paused).await;
            let line = self.0.lines.lock().next();
            match line {
                Some(Line::Whole(line)) => match self.accept(line) {
                    Some(message) => return Some(message),
                    None => continue,
                },
                Some(Line::TooLong { ends, limit }) => {
                    let message =
                        format!("Request too large: the limit is {limit} bytes ({} raises it)", settings::REQUEST_SIZE);
                    self.refuse(find_id(&ends), ErrorData::invalid_request(message, None));
                }
                None if self.0.input.read(|bytes| self.0.lines.lock().add(bytes)).await.unwrap_or(false) => {}
                None => {
                    // `printf … | heimdall serve` still wants its answers.
                    self.0.traffic.send_if_modified(|traffic| !std::mem::replace(&mut traffic.input_ended, true));
                    tokio::select! {
                        () = self.settled() => {}
                        () = self.0.output.hung_up() => self.0.traffic.send_modify(|traffic| traffic.client_gone = true),
                    }
                    self.until(|traffic| !traffic.paused).await;
                    return None;
                }
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
