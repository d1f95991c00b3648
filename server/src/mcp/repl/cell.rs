//! A cell that runs on between calls, and the task that gathers its output.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use heimdall_engine::{Event, Outcome, Request, Run, Stop};
use tokio::time::{sleep, timeout};

use super::piece::{Picture, Piece};
use super::transcript::Channel;
use super::{Phase, State};
use crate::console::Language;
use crate::mcp::Server;
use crate::mcp::runs::describe_partial_files;

/// How long a cell may go on after Ctrl-C, unless it asks for input, before it is stopped by force.
pub const GRACE: Duration = Duration::from_secs(2);

pub(super) struct Cell {
    pub run: Arc<Run>,
    pub started: Instant,
    /// It is being ended on purpose, so how it ends is no news.
    pub is_dismissed: bool,
    /// Counts its requests for input.
    pub questions: u64,
}

impl Server {
    pub(super) fn start_cell(self: &Arc<Self>, request: Request, is_dismissed: bool) {
        let run = Arc::new(self.session.start(request.interactive().open_stdin().timeout(None)));
        let mut state = self.repl.state.lock();
        state.gather_background_output();
        state.cell = Some(Cell { run: run.clone(), started: Instant::now(), is_dismissed, questions: 0 });
        self.repl.phase.send_replace(Phase::Busy);
        tokio::spawn(self.clone().follow(run));
    }

    async fn follow(self: Arc<Self>, run: Arc<Run>) {
        let closing = async {
            self.closing.cancelled().await;
            run.cancel();
            sleep(self.time_to_stop()).await;
        };
        let outcome = tokio::select! {
            biased;
            outcome = self.gather(&run) => outcome,
            () = closing => run.abandon().outcome,
        };
        self.renew_if_damaged();
        self.conclude(outcome);
        self.repl.phase.send_replace(Phase::Idle);
    }

    async fn gather(&self, run: &Run) -> Outcome {
        loop {
            match run.event().await {
                Event::Ended(outcome) => return outcome,
                Event::AwaitingInput => {
                    self.repl.state.lock().cell.iter_mut().for_each(|cell| cell.questions += 1);
                    self.repl.phase.send_replace(Phase::AwaitingInput);
                }
                event => {
                    self.repl.state.lock().record(event);
                    // Endless output must leave room for the calls that would stop it.
                    tokio::task::consume_budget().await;
                }
            }
        }
    }

    fn conclude(&self, outcome: Outcome) {
        let mut state = self.repl.state.lock();
        let is_renewing = self.is_renewing();
        self.python_has_state.store(!is_renewing && !outcome.exited, Ordering::SeqCst);
        state.notices.extend(describe_partial_files(&outcome).map(|note| format!("[repl] {note}")));
        if state.cell.as_ref().is_some_and(|cell| cell.is_dismissed) {
            return;
        }
        if let Some(error) = &outcome.error {
            state.record(Event::Stderr(format!("{error}\n").into()));
        }
        let stop = self.true_cause(outcome.stopped);
        if let Some(stop) = stop.filter(|&stop| stop != Stop::Cancelled) {
            let advice = self.advice(stop, Language::Python).unwrap_or_default();
            state.notices.push(format!("[repl] {stop}. {advice}"));
        }
        if is_renewing && self.next_policy.get().is_none() {
            state.notices.push(
                "[repl] the sandbox had to restart, so variables are lost and files are kept; new session started"
                    .into(),
            );
        } else if outcome.exited || outcome.python_was_reset {
            state.notices.push("[repl] session ended".into());
        }
    }

    /// Raises `KeyboardInterrupt`, and uses force if the cell only goes on.
    pub(super) fn interrupt_cell(self: &Arc<Self>) {
        let state = self.repl.state.lock();
        let Some(cell) = state.cell.as_ref().filter(|_| self.repl.is_busy()) else { return };
        cell.run.interrupt();
        self.repl.phase.send_replace(Phase::Busy);
        let (server, run, questions) = (self.clone(), cell.run.clone(), cell.questions);
        tokio::spawn(async move {
            sleep(GRACE).await;
            if server.repl.state.lock().cell.as_ref().is_some_and(|cell| cell.questions == questions) {
                run.cancel();
            }
        });
    }

    /// Ends the running cell and then the interpreter, whose exit handlers get a moment.
    pub(super) async fn end_session(self: &Arc<Self>) {
        if let Some(cell) = self.repl.state.lock().cell.as_mut() {
            cell.is_dismissed = true;
            cell.run.cancel();
        }
        self.repl.idle().await;
        if self.python_has_state.load(Ordering::SeqCst) && !self.closing.is_cancelled() {
            self.start_cell(Request::python_reset(), true);
            if timeout(GRACE / 2, self.repl.idle()).await.is_err() {
                self.repl.state.lock().cell.iter().for_each(|cell| cell.run.cancel());
                self.repl.idle().await;
            }
        }
        self.python_has_state.store(false, Ordering::SeqCst);
        self.python_was_reset.store(false, Ordering::SeqCst);
    }
}

impl State {
    fn record(&mut self, event: Event) {
        let piece = match event {
            Event::Stdout(bytes) => self.transcript.output(Channel::Stdout, &bytes),
            Event::Stderr(bytes) => self.transcript.output(Channel::Stderr, &bytes),
            Event::InputRead(bytes) => {
                let (prompt, line) = self.transcript.input(&bytes);
                // A bundle has the prompt already, but a view starts with this reply.
                self.output.pager().zip(prompt).into_iter().for_each(|(pager, prompt)| pager.push(prompt));
                line
            }
            Event::Image(image) => Piece::Image(Picture { figure: image.figure, png: image.png, path: image.path }),
            _ => return,
        };
        self.output.push(piece);
    }

    /// What the threads of a cell that has ended have printed since.
    pub(super) fn gather_background_output(&mut self) {
        let Some(run) = self.cell.as_ref().map(|cell| cell.run.clone()) else { return };
        let events = std::iter::from_fn(|| run.next_event(Instant::now()));
        // Bounded, because a thread may print as fast as this reads.
        events.take_while(|event| !matches!(event, Event::Ended(_))).take(1000).for_each(|event| self.record(event));
    }
}
