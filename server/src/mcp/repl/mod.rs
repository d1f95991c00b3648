//! The REPL: cells that outlive their call, with polls, interrupts, input and long output.

mod bundles;
mod cell;
mod output;
mod pager;
mod piece;
mod spool;
mod transcript;

use std::mem;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

pub use bundles::BundleQuota;
use heimdall_engine::Request;
use parking_lot::Mutex;
pub use piece::image_block;
use rmcp::RoleServer;
use rmcp::model::CallToolResult;
use rmcp::service::RequestContext;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until};

use self::bundles::Bundles;
use self::cell::{Cell, GRACE};
use self::output::Output;
use self::pager::Paged;
use self::piece::Reply;
use self::spool::Spool;
use self::transcript::Transcript;
use super::Server;
use crate::config::ReplConfig;

pub const CTRL_C: char = '\u{3}';
pub const CTRL_D: char = '\u{4}';
/// How long a call goes on waiting once the client's input has ended.
const LAST_WAIT: Duration = Duration::from_secs(2);

pub struct Repl {
    /// Calls are served one at a time, in order.
    turn: tokio::sync::Mutex<()>,
    phase: watch::Sender<Phase>,
    state: Mutex<State>,
}

#[derive(Clone, Copy, Eq, PartialEq)]
enum Phase {
    Idle,
    Busy,
    AwaitingInput,
}

struct State {
    /// The running cell, or the last one.
    cell: Option<Cell>,
    transcript: Transcript,
    output: Output,
    /// The server's own lines for the next reply.
    notices: Vec<String>,
}

/// What no reply has had yet, and the pager or bundles, for a renewed process.
#[derive(Deserialize, Serialize)]
pub struct Saved {
    output: Output,
    pub notices: Vec<String>,
}

impl Saved {
    pub fn new(config: &ReplConfig, bundle_folder: Option<&Path>) -> Self {
        let output = match bundle_folder {
            Some(folder) => Output::Files(Spool::new(Bundles::new(folder.into(), config.bundle_quota))),
            None => Output::Pager(Paged::new(config.page_chars)),
        };
        Self { output, notices: Vec::new() }
    }
}

impl Repl {
    pub fn new(Saved { output, notices }: Saved) -> Self {
        let state = Mutex::new(State { cell: None, transcript: Transcript::default(), output, notices });
        Self { turn: tokio::sync::Mutex::new(()), phase: watch::Sender::new(Phase::Idle), state }
    }

    pub fn save(&self) -> Saved {
        let mut state = self.state.lock();
        Saved {
            output: mem::replace(&mut state.output, Output::Pager(Paged::new(0))),
            notices: mem::take(&mut state.notices),
        }
    }

    pub fn is_busy(&self) -> bool {
        *self.phase.borrow() != Phase::Idle
    }

    /// Whether `input` only reads or stops what an earlier call started.
    pub fn runs_nothing(&self, input: &str) -> bool {
        let mut state = self.state.lock();
        let is_pager_move = state.output.pager().is_some_and(|pager| pager.claims(input));
        is_pager_move || (input.is_empty() && state.cell.is_some()) || input.strip_prefix(CTRL_C).is_some_and(is_blank)
    }

    pub async fn idle(&self) {
        self.until(|phase| *phase == Phase::Idle).await;
    }

    async fn until(&self, condition: impl FnMut(&Phase) -> bool) {
        // It fails only without a sender, and we hold one.
        let _ = self.phase.subscribe().wait_for(condition).await;
    }
}

impl Server {
    pub async fn repl_call(
        self: &Arc<Self>,
        input: &str,
        timeout: Duration,
        call: &RequestContext<RoleServer>,
    ) -> CallToolResult {
        let deadline = Instant::now() + shortened(timeout);
        let turn = self.repl.turn.lock().await;
        let reply =
            if call.ct.is_cancelled() { Some(Reply::default()) } else { self.take_turn(input, deadline, call).await };
        drop(turn);
        match reply {
            Some(reply) => reply.into(),
            None => self.defer(call).await,
        }
    }

    /// `None` leaves the call, which has run no code, to the next process.
    async fn take_turn(
        self: &Arc<Self>,
        input: &str,
        deadline: Instant,
        call: &RequestContext<RoleServer>,
    ) -> Option<Reply> {
        self.renew_if_damaged();
        let mut reply = Reply::default();
        (!self.is_renewing()).then_some(())?;
        if self.page(input, &mut reply) {
            return Some(reply);
        }

        let rest = input.strip_prefix([CTRL_C, CTRL_D]).map(|rest| rest.trim_start_matches(['\r', '\n']));
        let code = rest.map_or(input, |rest| if is_blank(rest) { "" } else { rest });
        if input.starts_with(CTRL_C) {
            self.interrupt_cell();
            // Code that follows must not be dropped for a short timeout.
            self.wait(if code.is_empty() { deadline } else { deadline.max(Instant::now() + 2 * GRACE) }, call).await;
        } else if input.starts_with(CTRL_D) {
            self.end_session().await;
        }
        (!self.is_renewing()).then_some(())?;
        if input.starts_with(CTRL_D) {
            self.report(&mut reply);
            reply.line("[repl] new session started");
        }

        if !code.is_empty() && !self.repl.is_busy() {
            self.report_notices_first(&mut reply);
        }
        let discarded = !code.is_empty() && !call.ct.is_cancelled() && !self.submit(code);
        self.wait(deadline, call).await;
        if call.ct.is_cancelled() {
            // The answer would be dropped, so the output stays for the next call.
            self.interrupt_cell();
            return Some(reply);
        }
        if discarded {
            self.repl.state.lock().notices.push("[repl] input discarded while worker busy".into());
        }
        self.report(&mut reply);
        if code.is_empty() && reply.is_empty() {
            reply.line("<<repl status: idle>>");
        }
        Some(reply)
    }

    /// Says whether the input was the pager's.
    fn page(&self, input: &str, reply: &mut Reply) -> bool {
        let (mut state, phase) = (self.repl.state.lock(), *self.repl.phase.borrow());
        let Some(pager) = state.output.pager() else { return false };
        // No Python starts with a colon, but an answer to `input()` may.
        if !pager.claims(input) && (!input.starts_with(':') || phase == Phase::AwaitingInput) {
            pager.close();
            return false;
        }
        pager.obey(input, reply);
        state.status(phase).into_iter().for_each(|status| reply.line(status));
        true
    }

    /// Runs `input`, or feeds it to the cell that asks for it. Says whether it was taken.
    fn submit(self: &Arc<Self>, input: &str) -> bool {
        let phase = *self.repl.phase.borrow();
        match phase {
            Phase::Busy => return false,
            Phase::Idle => {
                self.repl.state.lock().output.begin_cell();
                self.start_cell(Request::python(input).file_name("<mcp-repl>"), false);
            }
            Phase::AwaitingInput => {
                let lines = input.replace("\r\n", "\n") + if input.ends_with('\n') { "" } else { "\n" };
                self.repl.state.lock().cell.iter().for_each(|cell| cell.run.feed(&lines));
                self.repl.phase.send_replace(Phase::Busy);
            }
        }
        true
    }

    /// Until the cell ends or asks for input, or the call must return.
    async fn wait(&self, deadline: Instant, call: &RequestContext<RoleServer>) {
        let client_leaves = async {
            self.wire.input_ended().await;
            sleep(LAST_WAIT).await;
        };
        tokio::select! {
            biased;
            () = self.repl.until(|phase| *phase != Phase::Busy) => {}
            () = call.ct.cancelled() => {}
            () = sleep_until(deadline) => {}
            () = client_leaves => {}
        }
    }

    /// What happened to the last session comes before the next cell's output.
    fn report_notices_first(&self, reply: &mut Reply) {
        let was_reset = self.python_was_reset.swap(false, Ordering::SeqCst);
        if !self.repl.state.lock().notices.is_empty() {
            self.report(reply);
        } else if was_reset {
            reply.line("[repl] the sandbox had to restart before this cell; new session started");
        }
    }

    /// Adds the new output, the server's notices and the cell's status.
    fn report(&self, reply: &mut Reply) {
        let (mut state, phase) = (self.repl.state.lock(), *self.repl.phase.borrow());
        if phase == Phase::Idle {
            state.gather_background_output();
        }
        state.output.take(reply);
        let status = state.status(phase);
        for line in mem::take(&mut state.notices).into_iter().chain(status) {
            state.output.note(&line);
            reply.line(line);
        }
        state.transcript.mark_sent();
    }
}

impl State {
    fn status(&self, phase: Phase) -> Option<String> {
        let elapsed = self.cell.as_ref()?.started.elapsed().as_millis();
        match phase {
            Phase::Busy => Some(format!("<<repl status: busy, write_stdin timeout reached; elapsed_ms={elapsed}>>")),
            Phase::AwaitingInput if !self.transcript.has_prompt() => Some("<<repl status: waiting for input>>".into()),
            Phase::AwaitingInput | Phase::Idle => None,
        }
    }
}

fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

/// A long wait ends a little early, to beat the client's own deadline.
fn shortened(timeout: Duration) -> Duration {
    let timeout = timeout.min(Duration::from_secs(365 * 86_400));
    let margin = (timeout / 20).clamp(Duration::from_millis(200), Duration::from_secs(2));
    if timeout < Duration::from_secs(2) { timeout } else { timeout - margin }
}
