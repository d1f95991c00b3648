//! A client's process, as something to ask. The relay is its one MCP client, whatever the real one speaks.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use parking_lot::Mutex;
use rmcp::model::{ErrorData, RequestId, ServerConfig};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::{broadcast, mpsc, oneshot};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::gate::Refusal;
use super::process::{Launcher, Life, Process};
use super::unsent::Unsent;

const PROTOCOL: &str = "2025-11-25";
const MAX_CALLS: usize = 1000;

pub struct Sandbox {
    input: mpsc::Sender<Vec<u8>>,
    state: Mutex<State>,
    /// Its notifications.
    pub notices: broadcast::Sender<Arc<Value>>,
    pub ended: CancellationToken,
    pub unsent: Unsent,
}

struct State {
    life: Option<Life>,
    asked: u64,
    /// By our id, each with the client's.
    waiting: HashMap<u64, (Option<RequestId>, oneshot::Sender<Message>)>,
    last_used: Instant,
}

#[derive(Deserialize)]
struct Message {
    id: Option<u64>,
    result: Option<Value>,
    error: Option<ErrorData>,
}

impl Sandbox {
    /// Also gives what it says of itself.
    pub async fn start(launcher: &Launcher) -> Result<(Arc<Self>, ServerConfig), Refusal> {
        let Process { input, output, life } = launcher.launch()?;
        let state = State { life: Some(life), asked: 0, waiting: HashMap::new(), last_used: Instant::now() };
        let (notices, ended) = (broadcast::Sender::new(64), CancellationToken::new());
        let sandbox = Arc::new(Self { input, state: Mutex::new(state), notices, ended, unsent: Unsent::default() });
        tokio::spawn(distribute(output, Arc::downgrade(&sandbox)));
        let client = json!({"name": "heimdall", "version": env!("CARGO_PKG_VERSION")});
        let hello = json!({"protocolVersion": PROTOCOL, "capabilities": {}, "clientInfo": client});
        let failed = |error: ErrorData| Refusal(StatusCode::SERVICE_UNAVAILABLE, error.message.into());
        let greeting = sandbox.ask("initialize", &hello, None).await.map_err(failed)?;
        sandbox.tell("notifications/initialized", json!({}));
        Ok((sandbox, greeting))
    }

    /// Dropping the future cancels the request.
    pub async fn ask<T: DeserializeOwned>(
        &self,
        method: &str,
        parameters: &impl Serialize,
        client_id: Option<RequestId>,
    ) -> Result<T, ErrorData> {
        let internal = |reason: String| ErrorData::internal_error(reason, None);
        let (sender, receiver) = oneshot::channel();
        let asking = {
            let mut state = self.state.lock();
            if state.waiting.len() >= MAX_CALLS {
                return Err(internal(format!("{MAX_CALLS} calls are waiting for this sandbox already")));
            }
            state.asked += 1;
            let id = state.asked;
            state.waiting.insert(id, (client_id, sender));
            Asking(self, id)
        };
        let request = json!({"jsonrpc": "2.0", "id": asking.1, "method": method, "params": parameters});
        let exchange = async {
            self.input.send(request.to_string().into()).await.ok()?;
            Some(receiver.await)
        };
        match self.ended.run_until_cancelled(exchange).await.flatten() {
            Some(Ok(Message { error: Some(error), .. })) => Err(error),
            Some(Ok(Message { result, .. })) => {
                serde_json::from_value(result.unwrap_or_default()).map_err(|error| internal(error.to_string()))
            }
            Some(Err(_)) => Err(internal("the request was cancelled".into())),
            None => Err(internal("the sandbox has ended, and its state is lost: start a new one".into())),
        }
    }

    /// Cancels the request that the client knows by this id.
    pub fn cancel(&self, client_id: &RequestId) {
        let is_it = |_: &u64, call: &mut (Option<RequestId>, _)| call.0.as_ref() == Some(client_id);
        let ids: Vec<_> = self.state.lock().waiting.extract_if(is_it).map(|(id, _)| id).collect();
        ids.into_iter().for_each(|id| self.tell("notifications/cancelled", json!({"requestId": id})));
    }

    pub fn tell(&self, method: &str, parameters: Value) {
        let line = json!({"jsonrpc": "2.0", "method": method, "params": parameters}).to_string().into();
        if let Err(mpsc::error::TrySendError::Full(line)) = self.input.try_send(line) {
            let input = self.input.clone();
            tokio::spawn(async move { input.send(line).await });
        }
    }

    pub fn touch(&self) {
        self.state.lock().last_used = Instant::now();
    }

    pub fn is_idle_for(&self, time: Duration) -> bool {
        let state = self.state.lock();
        state.waiting.is_empty() && state.last_used.elapsed() >= time
    }

    pub fn end(&self) {
        self.state.lock().life.take();
        self.ended.cancel();
    }
}

struct Asking<'a>(&'a Sandbox, u64);

impl Drop for Asking<'_> {
    fn drop(&mut self) {
        self.0.touch();
        let is_unanswered = self.0.state.lock().waiting.remove(&self.1).is_some();
        if is_unanswered {
            self.0.tell("notifications/cancelled", json!({"requestId": self.1}));
        }
    }
}

async fn distribute(mut output: mpsc::Receiver<Vec<u8>>, sandbox: std::sync::Weak<Sandbox>) {
    while let Some(line) = output.recv().await
        && let Some(sandbox) = sandbox.upgrade()
    {
        match serde_json::from_slice::<Message>(&line) {
            Ok(message @ Message { id: Some(id), .. }) => {
                let call = sandbox.state.lock().waiting.remove(&id);
                _ = call.map(|(_, answer)| answer.send(message).is_ok());
            }
            _ => _ = serde_json::from_slice(&line).map(|notice| sandbox.notices.send(Arc::new(notice))),
        }
        let (unsent, ended) = (sandbox.unsent.clone(), sandbox.ended.clone());
        drop((line, sandbox));
        ended.run_until_cancelled(unsent.room()).await;
    }
    sandbox.upgrade().inspect(|sandbox| sandbox.end());
}
