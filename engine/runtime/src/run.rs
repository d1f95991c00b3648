//! The caller's side of a run.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{self, Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::time::Instant;

use crate::{Event, Job, Output, Stop};

/// Code that is running, or waiting its turn. Dropping this cancels it.
///
/// Take its events one by one, or its whole [`Output`] by [`wait`](Self::wait) or `.await`. Any thread may feed or
/// cancel it, but only one may read. While nobody does, it can get only a megabyte of output ahead.
#[must_use = "dropping a run cancels it"]
pub struct Run(pub(crate) Arc<Job>);

impl Run {
    /// Closes standard input, waits for the end, and gives the output that was not yet read.
    pub fn wait(&self) -> Output {
        block_on(None, |waker| self.0.poll_output(waker)).unwrap_or_default()
    }

    /// The next event, or `None` if the deadline comes first. After the end it is always [`Event::Ended`].
    pub fn next_event(&self, deadline: impl Into<Option<Instant>>) -> Option<Event> {
        block_on(deadline.into(), |waker| self.0.poll_event(waker))
    }

    /// As [`next_event`](Self::next_event), for any async runtime.
    pub async fn event(&self) -> Event {
        std::future::poll_fn(|context| self.0.poll_event(context.waker())).await
    }

    /// Adds to the standard input, if the request left it open.
    pub fn feed(&self, bytes: impl AsRef<[u8]>) {
        self.0.feed(bytes.as_ref(), true);
    }

    /// Ends the standard input.
    pub fn close_stdin(&self) {
        self.0.feed(&[], false);
    }

    /// Whether its turn has come. One that is cancelled before that has done nothing.
    pub fn has_started(&self) -> bool {
        self.0.has_begun()
    }

    /// As Ctrl-C: Python gets one `KeyboardInterrupt`, which it may catch, and unread input is dropped.
    /// bash is cancelled.
    pub fn interrupt(&self) {
        self.0.interrupt();
    }

    /// Tells the code to stop. It gets half a second to clean up, and the run ends within a second.
    pub fn cancel(&self) {
        self.0.stop(Stop::Cancelled);
    }

    /// Cancels the run, and gives its output so far without waiting for its clean-up.
    pub fn abandon(&self) -> Output {
        self.cancel();
        self.0.take_output()
    }
}

impl Future for Run {
    type Output = Output;

    fn poll(self: Pin<&mut Self>, context: &mut task::Context) -> Poll<Output> {
        self.0.poll_output(context.waker())
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.cancel();
    }
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

fn block_on<T>(deadline: Option<Instant>, poll: impl Fn(&Waker) -> Poll<T>) -> Option<T> {
    let waker = Waker::from(Arc::new(Unpark(thread::current())));
    loop {
        match (poll(&waker), deadline) {
            (Poll::Ready(value), _) => return Some(value),
            (Poll::Pending, None) => thread::park(),
            (Poll::Pending, Some(deadline)) => thread::park_timeout(deadline.checked_duration_since(Instant::now())?),
        }
    }
}
