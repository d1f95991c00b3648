//! Running a call's code, and telling the model what a stop has kept and what it has lost.

use std::sync::atomic::Ordering;
use std::time::Duration;

use heimdall_engine::{Outcome, Output, Request, Stop};
use rmcp::RoleServer;
use rmcp::service::RequestContext;
use tokio::time::timeout;

use super::{Ending, Server};
use crate::console::Language;
use crate::recovery::Fault;
use crate::sandbox::{Mode, codex};
use crate::settings;

/// What a run gets to finish when the process is about to end.
const LAST_CHANCE: Duration = Duration::from_millis(100);
/// What it then gets to stop, which covers the engine's time for clean-up.
const TIME_TO_STOP: Duration = Duration::from_millis(700);
/// A reply names no more partial files than this.
const MAX_PARTIAL_FILES: usize = 10;

pub struct Ran {
    pub output: Output,
    /// Why it was stopped.
    pub stop: Option<String>,
    /// What was kept, what was lost, and what to do.
    pub note: Option<String>,
}

impl Server {
    pub async fn run(
        &self,
        language: Language,
        request: Request,
        timeout_ms: Option<u64>,
        call: &RequestContext<RoleServer>,
    ) -> Ran {
        let (longest, is_python) = (self.longest_call(language), language == Language::Python);
        let asked = timeout_ms.map(|asked| Duration::from_millis(asked).min(longest));
        let output = self.run_or_defer(asked.into_iter().fold(request, Request::timeout), call).await;

        let is_renewing = self.is_renewing();
        let mut notes = Vec::new();
        // The answer to a cancelled call is dropped, so it tells nobody anything.
        let is_heard = !call.ct.is_cancelled();
        if is_python && is_heard && self.python_was_reset.swap(false, Ordering::SeqCst) {
            notes.push("Python was restarted before this call, so its earlier variables are gone.".to_owned());
        }
        let stop = self.true_cause(output.outcome.stopped);
        notes.extend(stop.and_then(|stop| self.advice(stop, language)));
        if self.ending.get() == Some(&Ending::NewPolicy) {
            notes.push("The sandbox's policy changed, so a new session was started.".into());
        } else if is_renewing {
            notes.push(
                "The sandbox had to restart. Python's variables are lost. Files, and the shell's state as the last \
                 finished call left it, are kept."
                    .into(),
            );
        } else if output.outcome.python_was_reset {
            notes.push("The code broke its interpreter, so Python was restarted and its variables are lost.".into());
        } else if stop.is_some() {
            notes.push("Variables are kept, and so is what was written to files.".into());
        }
        notes.extend(describe_partial_files(&output.outcome));
        if is_python {
            self.python_has_state.store(!is_renewing || !is_heard, Ordering::SeqCst);
        }
        Ran { output, stop: stop.map(|stop| stop.to_string()), note: (!notes.is_empty()).then(|| notes.join(" ")) }
    }

    /// If the process must be renewed before the run's turn comes, this never returns: the next process answers.
    async fn run_or_defer(&self, request: Request, call: &RequestContext<RoleServer>) -> Output {
        self.renew_if_damaged();
        if self.is_renewing() {
            return self.defer(call).await;
        }
        let mut run = self.session.start(request);
        let mut output = tokio::select! {
            output = &mut run => Some(output),
            () = call.ct.cancelled() => {
                run.cancel();
                tokio::select! { output = &mut run => Some(output), () = self.closing.cancelled() => None }
            }
            () = self.closing.cancelled() => None,
        };
        // One that still waits its turn is withdrawn at once, so that it does not start only to be cut short.
        if output.is_none() && run.has_started() {
            output = timeout(LAST_CHANCE, &mut run).await.ok();
        }
        if output.is_none() {
            run.cancel();
            output = timeout(self.time_to_stop(), &mut run).await.ok();
        }
        self.renew_if_damaged();
        if !run.has_started() && self.is_renewing() {
            return self.defer(call).await;
        }
        output.unwrap_or_else(|| run.abandon())
    }

    /// How long to wait for a cancelled run when the process is about to end. After a fault, it may be frozen.
    pub fn time_to_stop(&self) -> Duration {
        if matches!(self.ending.get(), Some(Ending::Fault(_))) { LAST_CHANCE } else { TIME_TO_STOP }
    }

    /// Ends a sound interpreter that has files open, so that an archive or the like gets its last bytes.
    pub async fn close_python_files(&self) {
        if matches!(self.ending.get(), Some(Ending::Shutdown | Ending::NewPolicy))
            && self.python_has_state.load(Ordering::SeqCst)
            && self.session.fs().has_open_writers()
        {
            let mut run = self.session.start(Request::python_reset());
            if timeout(TIME_TO_STOP, &mut run).await.is_err() {
                run.abandon();
            }
        }
    }

    pub fn renew_if_damaged(&self) {
        if self.session.is_damaged() {
            self.end(Ending::Stuck);
        }
    }

    pub async fn defer<T>(&self, call: &RequestContext<RoleServer>) -> T {
        self.wire.defer(call.id.clone());
        std::future::pending().await
    }

    /// Under `--sandbox inherit-codex`, lets a call go on only in a process that has the call's own policy.
    pub async fn adopt_policy(&self, call: &RequestContext<RoleServer>) -> Result<(), String> {
        let sandbox = &self.config.serving.sandbox;
        if sandbox.mode != Some(Mode::InheritCodex) {
            return Ok(());
        }
        let policy = sandbox.with_roots(codex::policy(call.meta.get(codex::KEY))?);
        if self.policy.as_ref() == Some(&policy) {
            return Ok(());
        }
        // A policy that cannot be mounted must fail this call, and not the next process.
        self.config.session(Some(&policy), None).and_then(|it| Ok(it.build()?)).map_err(|error| error.to_string())?;
        self.next_policy.get_or_init(|| policy);
        self.end(Ending::NewPolicy);
        self.defer(call).await
    }

    /// A fault freezes its thread, so all that the run knows is that it was cancelled.
    pub fn true_cause(&self, stop: Option<Stop>) -> Option<Stop> {
        match (stop, self.ending.get()) {
            (Some(Stop::Cancelled), Some(Ending::Fault(Fault::OutOfMemory))) => {
                Some(Stop::Memory(self.config.limits.memory))
            }
            (Some(Stop::Cancelled), Some(Ending::Fault(Fault::Crash))) => Some(Stop::Crashed),
            (stop, _) => stop,
        }
    }

    pub fn longest_call(&self, language: Language) -> Duration {
        if language == Language::Python { self.config.longest_python_call } else { self.config.longest_bash_call }
    }

    pub fn advice(&self, stop: Stop, language: Language) -> Option<String> {
        let time_setting = if language == Language::Python { settings::PYTHON_TIME } else { settings::BASH_TIME };
        let longest = self.longest_call(language);
        Some(match stop {
            Stop::Timeout(given) if given < longest => {
                format!("Pass timeout_ms (up to {}) for more time; {time_setting} sets the limit.", longest.as_millis())
            }
            Stop::Timeout(_) => format!("Split the work, or have the user raise {time_setting}."),
            Stop::Memory(_) => format!("Free or stream the data, or have the user raise {}.", settings::MEMORY),
            Stop::Output(_) => format!("Print less, or have the user raise {}.", settings::OUTPUT),
            Stop::Crashed => "Very deep nesting is the usual cause.".into(),
            _ => return None,
        })
    }
}

/// Tells where a stopped run's unfinished replacements are.
pub fn describe_partial_files(outcome: &Outcome) -> Option<String> {
    let files = &outcome.partial_files;
    let mut sentences: Vec<_> = files.iter().take(MAX_PARTIAL_FILES).map(|file| format!("{file}.")).collect();
    if files.len() > MAX_PARTIAL_FILES {
        sentences.push(format!("The same goes for {} more files.", files.len() - MAX_PARTIAL_FILES));
    }
    (!files.is_empty()).then(|| sentences.join(" "))
}
