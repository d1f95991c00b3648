//! The input that has been read and not yet taken up. A renewed process inherits it.

use std::collections::BTreeMap;

use rmcp::model::RequestId;
use serde::{Deserialize, Serialize};

use super::Queue;
use super::batch::Batches;
use super::lines::Lines;

/// How far the server reads past the requests that it has no room for, so as to find cancellations and calls that
/// need not wait. Then it stops reading, and the client's writes block.
const READ_AHEAD_BYTES: usize = 8 << 20;
/// About what a message costs besides its text.
const OVERHEAD_BYTES: usize = 200;

#[derive(Clone, Deserialize, Serialize)]
pub struct Backlog {
    pub lines: Lines,
    pub batches: Batches,
    /// Whether the handshake chose a protocol that has batches.
    pub takes_batches: bool,
    /// Each queue's messages, by their numbers.
    waiting: [BTreeMap<u64, Message>; Queue::ALL.len()],
    waiting_bytes: usize,
    received: u64,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Message {
    /// Counts up in the order of arrival.
    number: u64,
    pub queue: Queue,
    pub batch: Option<u64>,
    /// As JSON, because the handover's format cannot hold a value that has one of two types.
    id: Option<String>,
    pub text: Vec<u8>,
    /// The input could not be used, and `text` is the reply that says why.
    pub is_refusal: bool,
}

impl Message {
    pub fn size(&self) -> usize {
        self.text.len() + OVERHEAD_BYTES
    }
}

impl Backlog {
    pub fn new(max_line_length: usize) -> Self {
        Self {
            lines: Lines::new(max_line_length),
            batches: Batches::default(),
            takes_batches: false,
            waiting: Default::default(),
            waiting_bytes: 0,
            received: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting_bytes == 0
    }

    pub fn is_full(&self) -> bool {
        self.waiting_bytes >= READ_AHEAD_BYTES
    }

    pub fn add(&mut self, text: Vec<u8>, queue: Queue, id: Option<&RequestId>, batch: Option<u64>) {
        self.received += 1;
        self.insert(Message { number: self.received, queue, batch, id: id.map(as_json), text, is_refusal: false });
    }

    /// It waits like a request, so that a client which sends nonsense and does not read is held back too.
    pub fn add_refusal(&mut self, text: Vec<u8>) {
        self.received += 1;
        let queue = Queue::Quick;
        self.insert(Message { number: self.received, queue, batch: None, id: None, text, is_refusal: true });
    }

    /// Puts a message in its place, where it may have been before.
    pub fn insert(&mut self, message: Message) {
        self.waiting_bytes += message.size();
        self.waiting[message.queue as usize].insert(message.number, message);
    }

    /// Takes the oldest message that `has_room` accepts and that need not wait behind another.
    pub fn take_next(&mut self, has_room: impl Fn(&Message) -> bool) -> Option<Message> {
        let mut firsts: Vec<_> = self.waiting.iter().filter_map(|queue| queue.values().next()).collect();
        firsts.sort_by_key(|message| (message.queue != Queue::Cancellation, message.number));
        for message in firsts {
            if message.queue == Queue::Cancellation || has_room(message) {
                let (queue, number) = (message.queue, message.number);
                return self.remove(queue, number);
            }
            if message.queue.keeps_order() {
                break;
            }
        }
        None
    }

    /// Takes the request with this id.
    pub fn withdraw(&mut self, id: &RequestId) -> Option<Message> {
        let id = Some(as_json(id));
        let message = self.waiting.iter().flat_map(BTreeMap::values).find(|message| message.id == id)?;
        self.remove(message.queue, message.number)
    }

    fn remove(&mut self, queue: Queue, number: u64) -> Option<Message> {
        let message = self.waiting[queue as usize].remove(&number)?;
        self.waiting_bytes -= message.size();
        Some(message)
    }
}

fn as_json(id: &RequestId) -> String {
    id.clone().into_json_value().to_string()
}
