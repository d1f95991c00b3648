//! MCP over WebSocket: one message a frame, and one process for as long as the connection lasts.

use std::collections::HashSet;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::http::request::Parts;
use axum::response::Response;
use futures_util::{SinkExt, StreamExt};
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::sync::watch;
use tokio::time::timeout;

use super::gate::Refusal;
use super::process::Process;
use super::{Relay, SILENCE};
use crate::mcp::wire::batch;
use crate::mcp::wire::envelope::Envelope;

pub(super) async fn accept(relay: Arc<Relay>, mut request: Parts) -> Result<Response, Refusal> {
    let upgrade = WebSocketUpgrade::from_request_parts(&mut request, &()).await;
    let upgrade = upgrade.map_err(|rejection| Refusal(rejection.status(), rejection.body_text()))?;
    let (process, most) = (relay.launcher.launch()?, relay.max_request_size);
    let upgrade = upgrade.protocols(["mcp"]).max_message_size(most).max_frame_size(most);
    Ok(upgrade.on_upgrade(async move |socket| converse(socket, process, &relay).await))
}

/// The reply to `initialize`.
#[derive(Deserialize)]
struct Greeting {
    result: Agreement,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Agreement {
    protocol_version: String,
}

/// Those of a batch, or that of a single message.
fn envelopes(text: &[u8]) -> Vec<Envelope> {
    if batch::is_batch(text) {
        batch::split(text, true).unwrap_or_default().into_iter().map(Envelope::of).collect()
    } else {
        vec![Envelope::of(text)]
    }
}

async fn converse(socket: WebSocket, process: Process, relay: &Relay) {
    let Process { input, mut output, life } = process;
    let (mut sender, mut receiver) = socket.split();
    let (open, activity) = (Mutex::new(HashSet::new()), watch::Sender::new(()));
    let takes_batches = Mutex::new(false);
    let inward = async {
        while let Some(frame) = receiver.next().await {
            let mut line = match frame {
                Ok(frame @ (Message::Text(_) | Message::Binary(_))) => Vec::from(frame.into_data()),
                Ok(_) => continue,
                Err(error) if error.to_string().contains("too long") => {
                    return (close_code::SIZE, "the message is too large");
                }
                Err(_) => break,
            };
            // JSON takes a tab exactly where it takes a line break.
            line.iter_mut().filter(|byte| matches!(byte, b'\n' | b'\r')).for_each(|byte| *byte = b'\t');
            // A batch may be refused as a whole, so its requests are counted only where it will be taken.
            for envelope in envelopes(&line).into_iter().filter(|_| !batch::is_batch(&line) || *takes_batches.lock()) {
                if let Some(id) = envelope.cancelled() {
                    open.lock().remove(id);
                } else if envelope.method.is_some_and(|method| method != "subscriptions/listen") {
                    open.lock().extend(envelope.id);
                }
            }
            activity.send_replace(());
            _ = input.send(line).await;
        }
        (close_code::NORMAL, "")
    };
    let outward = async {
        while let Some(line) = output.recv().await {
            let answered: Vec<_> = envelopes(&line).into_iter().filter_map(|envelope| envelope.id).collect();
            if let Ok(Greeting { result }) = serde_json::from_slice(&line) {
                *takes_batches.lock() = batch::has_batches(&result.protocol_version);
            }
            let text = Message::text(String::from_utf8(line).unwrap_or_default());
            if !matches!(timeout(SILENCE, sender.send(text)).await, Ok(Ok(()))) {
                return (close_code::POLICY, "the client does not read");
            }
            for id in answered {
                open.lock().remove(&id);
                activity.send_replace(());
            }
        }
        (close_code::ERROR, "the sandbox has ended")
    };
    let idle = async {
        let mut activity = activity.subscribe();
        while timeout(relay.idle_time, activity.changed()).await.is_ok() || !open.lock().is_empty() {}
        (close_code::AWAY, "the sandbox was idle for too long")
    };
    let stop = async {
        relay.stopping.cancelled().await;
        _ = activity.subscribe().wait_for(|()| open.lock().is_empty()).await;
        (close_code::AWAY, "the server is stopping")
    };
    let (code, reason) =
        tokio::select! { end = inward => end, end = outward => end, end = idle => end, end = stop => end };
    _ = timeout(super::GRACE, sender.send(Message::Close(Some(CloseFrame { code, reason: reason.into() })))).await;
    drop(life);
}
