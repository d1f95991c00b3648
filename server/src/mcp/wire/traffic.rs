//! Each message's way from its line to its reply, with back-pressure.
//!
//! Memory is bounded at each stage, however much the client sends and however slowly it reads. Replies that are not
//! yet written stop requests from being taken up, and so do a queue's requests in progress. Requests that are not
//! taken up then stop the reading.

use std::sync::{Arc, Weak};

use rmcp::model::{ClientJsonRpcMessage, ErrorData, GetExtensions, JsonRpcMessage, RequestId};
use tokio::sync::{mpsc, watch};

use super::backlog::{Backlog, Message};
use super::envelope::{Envelope, diagnose, find_id, refusal};
use super::lines::Line;
use super::{Queue, batch};
use crate::mcp::debug_log::DebugLog;
use crate::settings;

const MAX_UNWRITTEN_BYTES: usize = 4 << 20;
/// The size of one queue's requests in progress, unless there is only one.
const MAX_OPEN_BYTES: usize = 8 << 20;

pub struct Traffic {
    pub backlog: Backlog,
    /// The requests that were taken up and are not yet answered.
    open: Vec<(RequestId, Message, Arc<Slot>)>,
    /// Each with its queue and its request's size.
    slots: Vec<(Queue, usize, Weak<Slot>)>,
    /// The open requests that the next process will answer.
    pub deferred: Vec<RequestId>,
    outbox: mpsc::UnboundedSender<Vec<u8>>,
    pub unwritten_bytes: usize,
    changed: watch::Sender<()>,
    log: DebugLog,
    pub is_paused: bool,
    pub input_ended: bool,
    pub client_gone: bool,
}

/// A request's share of its queue's capacity. Its handler holds it too, because that may outlast a cancellation.
struct Slot(watch::Sender<()>);

impl Drop for Slot {
    fn drop(&mut self) {
        self.0.send_replace(());
    }
}

impl Traffic {
    /// `changed` is told when a slot becomes free.
    pub fn new(
        backlog: Backlog,
        outbox: mpsc::UnboundedSender<Vec<u8>>,
        changed: watch::Sender<()>,
        log: DebugLog,
    ) -> Self {
        Self {
            backlog,
            open: Vec::new(),
            slots: Vec::new(),
            deferred: Vec::new(),
            outbox,
            unwritten_bytes: 0,
            changed,
            log,
            is_paused: false,
            input_ended: false,
            client_gone: false,
        }
    }

    pub fn is_congested(&self) -> bool {
        self.unwritten_bytes >= MAX_UNWRITTEN_BYTES
    }

    /// Whether every open request is answered or deferred, and every answer is written.
    pub fn is_settled(&self) -> bool {
        self.client_gone || self.unwritten_bytes == 0 && self.open.iter().all(|(id, ..)| self.deferred.contains(id))
    }

    /// The input that the next process must start with.
    pub fn unanswered(&self) -> Backlog {
        let mut backlog = self.backlog.clone();
        for (_, message, _) in &self.open {
            backlog.insert(message.clone());
        }
        backlog
    }

    /// The next message for the server, if what has been read holds one that there is room for.
    pub fn next(&mut self) -> Option<ClientJsonRpcMessage> {
        self.slots.retain(|(.., slot)| slot.strong_count() > 0);
        loop {
            let (is_congested, slots) = (self.is_congested(), &self.slots);
            let has_room = |message: &Message| {
                let taken = slots.iter().filter(|(queue, ..)| *queue == message.queue);
                let (count, bytes) = taken.fold((0, 0), |(count, bytes), (_, size, _)| (count + 1, bytes + size));
                let fits = count < message.queue.capacity() && bytes + message.size() <= MAX_OPEN_BYTES;
                !is_congested && (count == 0 || fits)
            };
            match self.backlog.take_next(has_room) {
                Some(message) => {
                    if let Some(parsed) = self.take_up(message) {
                        return Some(parsed);
                    }
                }
                None => {
                    let line = self.backlog.lines.next()?;
                    self.receive(line);
                }
            }
        }
    }

    fn receive(&mut self, line: Line) {
        let mut text = match line {
            Line::Whole(text) => text,
            Line::TooLong { ends, limit } => {
                let cause =
                    format!("Request too large: the limit is {limit} bytes ({} raises it)", settings::REQUEST_SIZE);
                return self.backlog.add_refusal(refusal(find_id(&ends), ErrorData::invalid_request(cause, None)));
            }
        };
        text.drain(..text.len() - heimdall_base::text::without_mark(&text).len());
        self.log.message("received", text.trim_ascii());
        if batch::is_batch(&text) {
            match batch::split(&text, self.backlog.takes_batches) {
                Ok(messages) => {
                    let batch = self.backlog.batches.start(messages.len());
                    for message in messages {
                        self.enqueue(message.into(), Some(batch));
                    }
                }
                Err(error) => self.backlog.add_refusal(refusal(serde_json::Value::Null, error)),
            }
        } else if !text.trim_ascii().is_empty() {
            text.truncate(text.trim_ascii_end().len());
            text.shrink_to_fit();
            self.enqueue(text, None);
        }
    }

    fn enqueue(&mut self, text: Vec<u8>, batch: Option<u64>) {
        let envelope = Envelope::of(&text);
        if let Some(id) = envelope.cancelled() {
            match self.backlog.withdraw(id) {
                Some(request) => self.finish(request.batch, None),
                None => self.close(id, None),
            }
        }
        let id = envelope.id.as_ref().filter(|_| envelope.method.is_some());
        self.backlog.add(text, envelope.queue(), id, batch);
    }

    /// A message that is not fit for the server is answered here.
    fn take_up(&mut self, message: Message) -> Option<ClientJsonRpcMessage> {
        if message.is_refusal {
            self.write(message.text);
            return None;
        }
        match serde_json::from_slice::<ClientJsonRpcMessage>(&message.text) {
            Ok(JsonRpcMessage::Request(mut request)) => {
                let slot = Arc::new(Slot(self.changed.clone()));
                request.request.extensions_mut().insert(slot.clone());
                self.slots.push((message.queue, message.size(), Arc::downgrade(&slot)));
                self.open.push((request.id.clone(), message, slot));
                Some(JsonRpcMessage::Request(request))
            }
            Ok(other) => {
                self.finish(message.batch, None);
                Some(other)
            }
            Err(_) => {
                self.finish(message.batch, diagnose(&message.text));
                None
            }
        }
    }

    /// Ends an open request, with its reply unless it was cancelled.
    pub fn close(&mut self, id: &RequestId, mut reply: Option<Vec<u8>>) {
        // A client may wrongly use an id twice, and rmcp then answers only once.
        let closed: Vec<_> = self.open.extract_if(.., |(open, ..)| *open == *id).collect();
        for (_, request, _) in closed {
            self.finish(request.batch, reply.take());
        }
        // One that crossed its cancellation on the way is still sent, and the client ignores it.
        self.finish(None, reply);
    }

    fn finish(&mut self, batch: Option<u64>, reply: Option<Vec<u8>>) {
        let lines = match batch {
            Some(batch) => self.backlog.batches.finish(batch, reply),
            None => Vec::from_iter(reply),
        };
        for line in lines {
            self.write(line);
        }
    }

    pub fn write(&mut self, mut line: Vec<u8>) {
        self.log.message("sent", &line);
        line.push(b'\n');
        self.unwritten_bytes += line.len();
        self.client_gone |= self.outbox.send(line).is_err();
    }
}
