//! JSON-RPC batches, which a server of protocol 2025-03-26 must take. The next version dropped them.

use std::collections::BTreeMap;

use rmcp::model::{ErrorData, ProtocolVersion};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::envelope::{invalid_request, parse_error};

const MAX_MESSAGES: usize = 10_000;
/// The replies that may wait for the rest of their batches. Past this they are sent, and a batch gets several arrays.
const MAX_COLLECTED_BYTES: usize = 8 << 20;

pub fn is_batch(text: &[u8]) -> bool {
    text.trim_ascii_start().starts_with(b"[")
}

pub fn has_batches(version: &str) -> bool {
    version <= ProtocolVersion::V_2025_03_26.as_str()
}

/// The messages of a batch. `is_allowed` says whether the protocol in use has batches.
pub fn split(batch: &[u8], is_allowed: bool) -> Result<Vec<&[u8]>, ErrorData> {
    // Counting takes no memory.
    match serde_json::from_slice::<Vec<IgnoredAny>>(batch).map_err(|error| parse_error(&error))?.len() {
        _ if !is_allowed => Err(invalid_request("batches need protocol 2025-03-26: send each message by itself")),
        1..=MAX_MESSAGES => {
            let messages: Vec<&RawValue> = serde_json::from_slice(batch).map_err(|error| parse_error(&error))?;
            Ok(messages.into_iter().map(|message| message.get().as_bytes()).collect())
        }
        _ => Err(invalid_request(&format!("a batch must have 1 to {MAX_MESSAGES} messages"))),
    }
}

/// The batches that are not yet answered in full, by their numbers.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Batches {
    open: BTreeMap<u64, Batch>,
    started: u64,
    collected_bytes: usize,
}

#[derive(Clone, Deserialize, Serialize)]
struct Batch {
    unfinished: usize,
    /// A JSON array without its closing bracket, or nothing.
    replies: Vec<u8>,
}

impl Batches {
    /// Gives the new batch's number.
    pub fn start(&mut self, messages: usize) -> u64 {
        self.started += 1;
        self.open.insert(self.started, Batch { unfinished: messages, replies: Vec::new() });
        self.started
    }

    /// Notes that one message of a batch is done with. Gives the arrays of replies that are to be sent now.
    pub fn finish(&mut self, number: u64, reply: Option<Vec<u8>>) -> Vec<Vec<u8>> {
        let Some(batch) = self.open.get_mut(&number) else { return Vec::new() };
        if let Some(reply) = reply {
            self.collected_bytes += reply.len() + 1;
            batch.replies.push(if batch.replies.is_empty() { b'[' } else { b',' });
            batch.replies.extend(reply);
        }
        batch.unfinished -= 1;
        let mut arrays = Vec::new();
        if batch.unfinished == 0 {
            arrays.extend(self.open.remove(&number).map(|batch| batch.replies));
        }
        if self.collected_bytes > MAX_COLLECTED_BYTES {
            arrays.extend(self.open.values_mut().map(|batch| std::mem::take(&mut batch.replies)));
        }
        arrays.retain(|array| !array.is_empty());
        for array in &mut arrays {
            self.collected_bytes -= array.len();
            array.push(b']');
        }
        arrays
    }
}
