//! JSON-RPC over standard streams.
//!
//! rmcp's own transport says nothing about a line that is not JSON, has neither batches nor back-pressure, and keeps
//! its buffer to itself.

mod backlog;
pub mod batch;
pub mod envelope;
mod lines;
mod port;
mod queue;
mod traffic;

use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;

use parking_lot::Mutex;
use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, RequestId, ServerJsonRpcMessage, ServerResult};
use rmcp::transport::Transport;
use tokio::io::Interest;
use tokio::sync::{mpsc, watch};

pub use self::backlog::Backlog;
use self::port::Port;
pub use self::queue::Queue;
use self::traffic::Traffic;
use super::debug_log::DebugLog;

#[derive(Clone)]
pub struct Wire(Arc<Shared>);

struct Shared {
    input: Port,
    output: Port,
    traffic: Mutex<Traffic>,
    /// Told of each change to `traffic`.
    changed: watch::Sender<()>,
}

impl Wire {
    pub(super) fn new((stdin, stdout): (OwnedFd, OwnedFd), backlog: Backlog, log: DebugLog) -> Self {
        let ((outbox, mut outgoing), changed) = (mpsc::unbounded_channel(), watch::Sender::new(()));
        let (input, output) = (Port::new(stdin, Interest::READABLE), Port::new(stdout, Interest::WRITABLE));
        let traffic = Mutex::new(Traffic::new(backlog, outbox, changed.clone(), log));
        let wire = Self(Arc::new(Shared { input, output, traffic, changed }));
        let writer = wire.clone();
        tokio::spawn(async move {
            while let Some(line) = outgoing.recv().await {
                let failed = writer.0.output.write(&line).await.is_err();
                writer.change(|traffic| {
                    traffic.unwritten_bytes -= line.len();
                    traffic.client_gone |= failed;
                });
            }
        });
        wire
    }

    pub async fn client_gone(&self) {
        self.until(|traffic| traffic.client_gone).await;
    }

    pub async fn input_ended(&self) {
        self.until(|traffic| traffic.input_ended).await;
    }

    /// Takes no more requests.
    pub fn pause(&self) {
        self.change(|traffic| traffic.is_paused = true);
    }

    /// Leaves a request for the next process to answer.
    pub fn defer(&self, id: RequestId) {
        self.change(|traffic| traffic.deferred.push(id));
    }

    /// Waits until every request that was taken up is answered or deferred, and every answer is written.
    pub async fn settled(&self) {
        self.until(Traffic::is_settled).await;
    }

    /// The input that the next process must start with.
    pub fn unanswered(&self) -> Backlog {
        self.0.traffic.lock().unanswered()
    }

    fn change<T>(&self, change: impl FnOnce(&mut Traffic) -> T) -> T {
        let result = change(&mut self.0.traffic.lock());
        self.0.changed.send_replace(());
        result
    }

    async fn until(&self, condition: impl Fn(&Traffic) -> bool) {
        let mut changes = self.0.changed.subscribe();
        while !condition(&self.0.traffic.lock()) {
            // It fails only without a sender, and we hold one.
            let _ = changes.changed().await;
        }
    }

    /// Reads once. Nothing is lost if this is dropped while it waits.
    async fn read(&self) {
        let has_more = self.0.input.read(|bytes| self.0.traffic.lock().backlog.lines.add(bytes)).await;
        if !has_more.unwrap_or(false) {
            self.change(|traffic| traffic.input_ended = true);
        }
    }
}

impl Transport<RoleServer> for Wire {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let queued = serde_json::to_vec(&message).map(|line| {
            self.change(|traffic| match &message {
                JsonRpcMessage::Response(response) => {
                    if let ServerResult::InitializeResult(hello) = &response.result {
                        traffic.backlog.takes_batches = batch::has_batches(hello.protocol_version.as_str());
                    }
                    traffic.close(&response.id, Some(line));
                }
                JsonRpcMessage::Error(error) if let Some(id) = &error.id => traffic.close(id, Some(line)),
                _ => traffic.write(line),
            });
        });
        let (wire, is_notice) = (self.clone(), matches!(message, JsonRpcMessage::Notification(_)));
        async move {
            // No request limits the number of notices, so whoever sends one waits for a client that is behind.
            if is_notice {
                wire.until(|traffic| !traffic.is_congested()).await;
            }
            Ok(queued?)
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            // Input that is always ready must not starve the tasks that it starts.
            tokio::task::coop::consume_budget().await;
            self.until(|traffic| !traffic.is_paused).await;
            let mut changes = self.0.changed.subscribe();
            let may_read = {
                let mut traffic = self.0.traffic.lock();
                // The thread that catches faults may have paused it just now.
                if traffic.is_paused {
                    continue;
                }
                if let Some(message) = traffic.next() {
                    return Some(message);
                }
                // `printf … | heimdall serve` still wants its answers.
                if traffic.client_gone || traffic.input_ended && traffic.backlog.is_empty() && traffic.is_settled() {
                    return None;
                }
                !traffic.input_ended && !traffic.backlog.is_full()
            };
            tokio::select! {
                biased;
                () = self.read(), if may_read => {}
                _ = changes.changed() => {}
                () = self.0.output.hung_up(), if !may_read => self.change(|traffic| traffic.client_gone = true),
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
