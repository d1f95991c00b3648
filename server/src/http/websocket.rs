//! MCP over WebSocket: one message a frame, and one process for as long as the connection lasts.

use std::collections::HashSet;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::http::request::Parts;
use axum::response::Response;
use futures_util::{SinkExt, StreamExt};
use parking_lot::Mutex;
use rmcp::model::RequestId;
use serde::Deserialize;
use tokio::sync::watch;
use tokio::time::timeout;

use super::gate::Refusal;
use super::process::Process;
use super::{Relay, SILENCE};

pub(super) async fn accept(relay: Arc<Relay>, mut request: Parts) -> Result<Response, Refusal> {
    let upgrade = WebSocketUpgrade::from_request_parts(&mut request, &()).await;
    let upgrade = upgrade.map_err(|rejection| Refusal(rejection.status(), rejection.body_text()))?;
    let (process, most) = (relay.launcher.launch()?, relay.max_request_size);
    let upgrade = upgrade.protocols(["mcp"]).max_message_size(most).max_frame_size(most);
    Ok(upgrade.on_upgrade(async move |socket| converse(socket, process, &relay).await))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope {
    id: Option<RequestId>,
    method: Option<String>,
    params: Option<Cancellation>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Cancellation {
    request_id: Option<RequestId>,
}

async fn converse(socket: WebSocket, process: Process, relay: &Relay) {
    let Process { input, mut output, life } = process;
    let (mut sender, mut receiver) = socket.split();
    let (open, activity) = (Mutex::new(HashSet::new()), watch::Sender::new(()));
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
            match serde_json::from_slice(&line).unwrap_or_default() {
                Envelope { id: Some(id), method: Some(method), .. } if method != "subscriptions/listen" => {
                    open.lock().insert(id);
                }
                Envelope { params: Some(Cancellation { request_id: Some(id) }), .. } => _ = open.lock().remove(&id),
                _ => {}
            }
            activity.send_replace(());
            _ = input.send(line).await;
        }
        (close_code::NORMAL, "")
    };
    let outward = async {
        while let Some(line) = output.recv().await {
            let answered = serde_json::from_slice::<Envelope>(&line).unwrap_or_default().id;
            let text = Message::text(String::from_utf8_lossy(&line).into_owned());
            if !matches!(timeout(SILENCE, sender.send(text)).await, Ok(Ok(()))) {
                return (close_code::POLICY, "the client does not read");
            }
            if answered.is_some_and(|id| open.lock().remove(&id)) {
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
