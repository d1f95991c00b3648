//! What a run's two sides share: the thread that does the work, and whoever holds the [`Run`](crate::Run).

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::task::{Poll, Waker};
use std::time::Instant;

use heimdall_base::{CancelToken, Monitor};
use heimdall_command::{Descriptors, Device, Stream};
use heimdall_vfs::WriteScope;
use parking_lot::Mutex;

use crate::{Event, Image, Outcome, Output, Stop};

/// A run that is streamed waits for its reader when it is this far ahead.
const BACKLOG: usize = 1 << 20;

/// A run, as its language sees it.
pub struct Job {
    /// Cancelled at a stop.
    pub cancel: CancelToken,
    /// Cancelled when the time for clean-up after a stop is over.
    pub clean_up: CancelToken,
    /// The files that the run is replacing.
    pub scope: WriteScope,
    output_limit: usize,
    state: Monitor<State>,
    /// What an interrupt does, if not to cancel.
    on_interrupt: Mutex<Option<Hook>>,
}

type Hook = Arc<dyn Fn() + Send + Sync>;

#[derive(Default)]
struct State {
    events: VecDeque<Event>,
    unread: usize,
    /// The reader wants all output at once, so nothing but the end wakes it.
    collecting: bool,
    reader: Option<Waker>,
    input: VecDeque<u8>,
    input_open: bool,
    /// Input comes a line at a time, and each line is reported, as on a terminal.
    converses: bool,
    /// Output after the end is kept too, as far as the backlog goes.
    lingers: bool,
    interrupt_is_due: bool,
    begun: bool,
    /// Why it was told to stop, and its last sign of life since.
    stop: Option<(Stop, Instant)>,
    outcome: Option<Outcome>,
}

impl Job {
    pub(crate) fn new(input: Vec<u8>, input_open: bool, output_limit: usize) -> Arc<Self> {
        let state = Monitor::new(State { input: input.into(), input_open, converses: input_open, ..State::default() });
        Arc::new(Self {
            cancel: CancelToken::new(),
            clean_up: CancelToken::new(),
            scope: WriteScope::default(),
            output_limit,
            state,
            on_interrupt: Mutex::default(),
        })
    }

    /// Standard streams that lead to the [`Run`](crate::Run).
    pub(crate) fn streams(self: &Arc<Self>, has_input: bool) -> Descriptors {
        // Not an empty pipe, which `rg` would search instead of the folder.
        let stdin = if has_input { Stream::new(Inlet(self.clone())) } else { Stream::null() };
        let outlet = |event| Stream::new(Outlet { job: self.clone(), event });
        Descriptors::standard(stdin, outlet(Event::Stdout), outlet(Event::Stderr))
    }

    /// Whether the work should start: it may have been cancelled while it waited.
    pub(crate) fn begin(&self) -> bool {
        self.state.update(|state| {
            state.begun = state.stop.is_none();
            state.begun
        })
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.state.peek(|state| state.begun)
    }

    pub(crate) fn stop(&self, reason: Stop) {
        let begun = self.state.update(|state| {
            let is_news = state.outcome.is_none() && state.stop.is_none();
            is_news.then(|| {
                state.stop = Some((reason, Instant::now()));
                state.begun
            })
        });
        let Some(begun) = begun else { return };
        self.scope.abandon();
        self.cancel.cancel();
        if !begun {
            self.end(Outcome::default());
        }
    }

    /// Stops the clean-up that follows a stop.
    pub(crate) fn end_clean_up(&self) {
        self.scope.abandon_clean_up();
        self.clean_up.cancel();
    }

    /// Sets aside the files of a stopped run that nobody will wait for.
    pub(crate) fn give_up(&self) {
        self.end_clean_up();
        // Whatever fails here, the old files keep their content.
        let _ = self.scope.settle();
    }

    pub(crate) fn interrupt(&self) {
        self.scope.interrupt();
        self.state.update(|state| {
            state.input.clear();
            state.interrupt_is_due = state.outcome.is_none();
        });
        let hook = self.on_interrupt.lock().clone();
        hook.map_or_else(|| self.stop(Stop::Cancelled), |hook| hook());
    }

    /// The last sign of life of a run that was told to stop and has not.
    pub(crate) fn silent_since(&self) -> Option<Instant> {
        self.state.peek(|state| state.stop.filter(|_| state.outcome.is_none())).map(|(_, since)| since)
    }

    /// Only the first outcome counts.
    pub(crate) fn end(&self, mut outcome: Outcome) {
        outcome.partial_files = self.scope.partial_files();
        let reader = self.state.update(|state| {
            if let Some((reason, _)) = state.stop {
                (outcome.status, outcome.stopped, outcome.value) = (reason.status(), Some(reason), None);
            }
            state.outcome.get_or_insert(outcome);
            state.input.clear();
            state.reader.take()
        });
        reader.into_iter().for_each(Waker::wake);
    }

    pub(crate) fn feed(&self, bytes: &[u8], stays_open: bool) {
        self.state.update(|state| {
            if state.input_open {
                state.input.extend(bytes);
                state.input_open = stays_open;
            }
        });
    }

    pub(crate) fn poll_event(&self, reader: &Waker) -> Poll<Event> {
        self.state.update(|state| {
            (state.collecting, state.reader) = (false, Some(reader.clone()));
            let event = state.events.pop_front().or_else(|| state.outcome.clone().map(Event::Ended));
            if let Some(Event::Stdout(bytes) | Event::Stderr(bytes) | Event::Image(Image { png: bytes, .. })) = &event {
                state.unread -= bytes.len();
            }
            event.map_or(Poll::Pending, Poll::Ready)
        })
    }

    pub(crate) fn poll_output(&self, reader: &Waker) -> Poll<Output> {
        self.state.update(|state| {
            (state.collecting, state.input_open, state.reader) = (true, false, Some(reader.clone()));
            state.outcome.clone().map_or(Poll::Pending, |outcome| Poll::Ready(state.take_output(outcome)))
        })
    }

    /// The output so far, for a run that nobody will wait for.
    pub(crate) fn take_output(&self) -> Output {
        if self.silent_since().is_some() {
            self.give_up();
        }
        let partial_files = self.scope.partial_files();
        let unfinished = |state: &State| Outcome {
            partial_files,
            ..Outcome::stopped(state.stop.map_or(Stop::Cancelled, |(reason, _)| reason))
        };
        self.state.update(|state| state.take_output(state.outcome.clone().unwrap_or_else(|| unfinished(state))))
    }

    /// Why it was told to stop, if it was.
    pub fn stop_reason(&self) -> Option<Stop> {
        self.state.peek(|state| state.stop).map(|(reason, _)| reason)
    }

    /// Notes that a stopped run is on its way out.
    pub fn show_life(&self) {
        self.state.update(|state| state.stop = state.stop.map(|(reason, _)| (reason, Instant::now())));
    }

    /// Has an interrupt call `hook`, and not cancel the run.
    pub fn on_interrupt(&self, hook: impl Fn() + Send + Sync + 'static) {
        *self.on_interrupt.lock() = Some(Arc::new(hook));
    }

    /// Offers an interrupt that is due to `deliver`, which says whether it took it.
    pub fn offer_interrupt(&self, deliver: impl FnOnce() -> bool) {
        if self.state.update(|state| std::mem::take(&mut state.interrupt_is_due)) && !deliver() {
            self.state.update(|state| state.interrupt_is_due = true);
        }
    }

    /// Keeps what is printed after the end too.
    pub fn linger(&self) {
        self.state.update(|state| state.lingers = true);
    }

    /// Adds an [`Image`] to the output.
    pub fn show(&self, figure: u64, png: Vec<u8>, path: Option<String>, cancel: &CancelToken) -> io::Result<()> {
        let mut image = Some(Image { figure, png, path });
        let shown = self.state.wait(cancel, None, |state| {
            let waits = !state.collecting && state.outcome.is_none() && state.unread >= BACKLOG;
            let image = image.take_if(|_| !waits)?;
            let fits = state.outcome.is_none() && state.unread + image.png.len() <= self.output_limit;
            Some(fits.then(|| {
                state.unread += image.png.len();
                state.push(Event::Image(image))
            }))
        })?;
        shown.flatten().map_or_else(
            || self.stop(Stop::Output(self.output_limit)),
            |reader| reader.into_iter().for_each(Waker::wake),
        );
        Ok(())
    }
}

impl State {
    fn take_output(&mut self, outcome: Outcome) -> Output {
        let (mut stdout, mut stderr, mut images) = (Vec::new(), Vec::new(), Vec::<Image>::new());
        for event in self.events.drain(..) {
            match event {
                Event::Stdout(bytes) => stdout.extend(bytes),
                Event::Stderr(bytes) => stderr.extend(bytes),
                Event::Image(image) => {
                    images.retain(|earlier| earlier.figure != image.figure);
                    images.push(image);
                }
                Event::InputRead(_) | Event::AwaitingInput | Event::Ended(_) => {}
            }
        }
        self.unread = 0;
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Output { stdout, stderr, images, outcome }
    }

    /// Adds an event, and gives the reader if it wants to know.
    fn push(&mut self, event: Event) -> Option<Waker> {
        match (self.events.back_mut(), event) {
            (Some(Event::Stdout(last)), Event::Stdout(bytes)) | (Some(Event::Stderr(last)), Event::Stderr(bytes)) => {
                last.extend(bytes);
            }
            (_, event) => self.events.push_back(event),
        }
        if self.collecting { None } else { self.reader.take() }
    }

    fn read_input(&mut self, buffer: &mut [u8]) -> (usize, Option<Waker>) {
        let line_end = self.input.iter().take(buffer.len()).position(|&byte| byte == b'\n' && self.converses);
        let count = line_end.map_or(buffer.len().min(self.input.len()), |at| at + 1);
        buffer.iter_mut().zip(self.input.drain(..count)).for_each(|(place, byte)| *place = byte);
        (count, if self.converses && count > 0 { self.push(Event::InputRead(buffer[..count].to_vec())) } else { None })
    }

    fn has_input(&self) -> bool {
        !self.input.is_empty() || !self.input_open || self.outcome.is_some()
    }
}

struct Outlet {
    job: Arc<Job>,
    event: fn(Vec<u8>) -> Event,
}

impl Device for Outlet {
    fn write(&self, bytes: &[u8], cancel: &CancelToken) -> io::Result<()> {
        let limit = self.job.output_limit;
        // Within the limit, because the reader may yet turn out to be collecting.
        let backlog = limit.clamp(1, BACKLOG);
        for piece in bytes.chunks(backlog) {
            let written = self.job.state.wait(cancel, None, |state| {
                let room = match state {
                    State { outcome: Some(_), lingers: true, .. } => backlog.saturating_sub(state.unread),
                    State { outcome: Some(_), .. } => 0,
                    State { collecting: true, .. } => limit.saturating_sub(state.unread),
                    _ if state.unread + piece.len() <= backlog => piece.len(),
                    _ => return None,
                };
                let kept = &piece[..piece.len().min(room)];
                state.unread += kept.len();
                Some((kept.len(), if kept.is_empty() { None } else { state.push((self.event)(kept.to_vec())) }))
            })?;
            let (count, reader) = written.unwrap_or_default();
            reader.into_iter().for_each(Waker::wake);
            if count < piece.len() {
                self.job.stop(Stop::Output(limit));
            }
        }
        Ok(())
    }
}

struct Inlet(Arc<Job>);

impl Device for Inlet {
    fn read(&self, buffer: &mut [u8], cancel: &CancelToken) -> io::Result<usize> {
        let state = &self.0.state;
        let reader = state.update(|state| if state.has_input() { None } else { state.push(Event::AwaitingInput) });
        reader.into_iter().for_each(Waker::wake);
        let (count, reader) =
            state.wait(cancel, None, |state| state.has_input().then(|| state.read_input(buffer)))?.unwrap_or_default();
        reader.into_iter().for_each(Waker::wake);
        Ok(count)
    }

    fn wait_readable(&self, deadline: Instant, cancel: &CancelToken) -> io::Result<bool> {
        Ok(self.0.state.wait(cancel, Some(deadline), |state| state.has_input().then_some(()))?.is_some())
    }
}
