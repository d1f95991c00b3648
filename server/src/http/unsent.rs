//! Back-pressure over HTTP, where a client can leave a reply unread on each of many connections.

use std::pin::Pin;
use std::task::{Context, Poll};

use axum::body::{Body, Bytes, HttpBody};
use hyper::body::{Frame, SizeHint};
use tokio::sync::watch;

/// The largest reply stays below it, so that one stalled connection holds up no other.
const MAX_BYTES: usize = 64 << 20;

/// The bytes of one sandbox's replies that their connections have not yet written.
#[derive(Clone, Default)]
pub struct Unsent(watch::Sender<usize>);

impl Unsent {
    /// The same body, whose bytes count until the connection drops them.
    pub fn count(&self, body: Body) -> Body {
        Body::new(CountedBody(body, self.clone()))
    }

    /// Waits until the sandbox may be read from. Until it is, it takes up no more requests.
    pub async fn room(&self) {
        // It fails only without a sender, and we hold one.
        let _ = self.0.subscribe().wait_for(|&bytes| bytes < MAX_BYTES).await;
    }

    fn count_bytes(&self, bytes: Bytes) -> Bytes {
        self.0.send_modify(|unsent| *unsent += bytes.len());
        Bytes::from_owner(CountedBytes(bytes, self.clone()))
    }
}

/// `BodyExt::map_frame` would lose the body's length.
struct CountedBody(Body, Unsent);

impl HttpBody for CountedBody {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        let frame = Pin::new(&mut self.0).poll_frame(context);
        frame.map_ok(|frame| frame.map_data(|bytes| self.1.count_bytes(bytes)))
    }

    fn is_end_stream(&self) -> bool {
        self.0.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.0.size_hint()
    }
}

struct CountedBytes(Bytes, Unsent);

impl AsRef<[u8]> for CountedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Drop for CountedBytes {
    fn drop(&mut self) {
        self.1.0.send_modify(|unsent| *unsent -= self.0.len());
    }
}
