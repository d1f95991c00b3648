//! How the file tools replace a file: in the order of their calls, on the disk before they answer, and with no other
//! writer's work lost.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Instant;

use heimdall_engine::vfs::{Edit, ErrorKind, Result};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::Server;

/// A fair lock for each path that a call is editing.
#[derive(Default)]
pub struct EditQueues(Mutex<HashMap<Vec<u8>, Weak<tokio::sync::Mutex<()>>>>);

impl EditQueues {
    fn of(&self, path: &[u8]) -> Arc<tokio::sync::Mutex<()>> {
        let mut queues = self.0.lock();
        queues.retain(|_, queue| queue.strong_count() > 0);
        let queue = queues.get(path).and_then(Weak::upgrade).unwrap_or_default();
        queues.insert(path.to_vec(), Arc::downgrade(&queue));
        queue
    }
}

impl Server {
    /// Calls `change` with the right to replace the file, and again while another writer is in its way.
    pub async fn edit_file<T>(
        &self,
        path: &[u8],
        cancelled: &CancellationToken,
        change: impl Fn(Edit) -> Result<T>,
    ) -> Result<T> {
        let (queue, deadline) = (self.edit_queues.of(path), Instant::now() + Edit::PATIENCE);
        let _turn = queue.lock().await;
        loop {
            let may_wait = Instant::now() < deadline && !cancelled.is_cancelled() && !self.closing.is_cancelled();
            match self.session.fs().edit(path).and_then(|edit| change(edit.durable())) {
                Err(error) if error.kind() == ErrorKind::WouldBlock && may_wait => {
                    tokio::time::sleep(Edit::PAUSE).await
                }
                outcome => return outcome,
            }
        }
    }
}
