//! The session's Python: one interpreter, whose globals last from cell to cell.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use heimdall_base::CancelToken;
use heimdall_command::{Descriptors, Device, Environment, Programs, Stream};
use heimdall_runtime::{Call, Code, Job, Language, Outcome, Stop, Watch};
use heimdall_vfs::{Error, ErrorKind, FileKind, Vfs};
use rustpython_vm::builtins::PyTupleRef;
use rustpython_vm::{PyResult, VirtualMachine};

use super::between_cells::{self, Backlog};
use super::interpreter::{Host, Interpreter, describe, environment_dict};
use super::interrupt::Cause;
use super::process::Process;
use super::signals::Ending;

/// The lasting interpreter, as a session's language.
pub struct Cells {
    interpreter: Option<Interpreter>,
    /// An interpreter was given up, and no run has said so yet.
    was_reset: bool,
    /// Keeps an eye on what the last cell left running.
    aftermath: Option<Watch>,
    backlog: Backlog,
    /// The last cell's time limit.
    time: Option<Duration>,
    /// Where the last interactive cell ended.
    directory: Option<Vfs>,
    host: Host,
    fs: Vfs,
    programs: Programs,
    environment: Environment,
}

impl Cells {
    /// Cells start in the working directory of `fs`, and their children are `programs`.
    pub fn new(host: Host, fs: Vfs, programs: Programs, environment: Environment) -> Self {
        let (interpreter, aftermath, time, directory) = (None, None, None, None);
        Self {
            interpreter,
            was_reset: false,
            aftermath,
            backlog: Backlog::default(),
            time,
            directory,
            host,
            fs,
            programs,
            environment,
        }
    }

    fn run_cell(&mut self, source: &str, cell: Call, job: &Arc<Job>) -> Outcome {
        let Some(interpreter) = &self.interpreter else { return Outcome::stopped(Stop::Crashed) };
        let process = &interpreter.process;
        self.directory.iter().for_each(Vfs::find_cwd);
        let lasting = self.directory.as_ref().filter(|lasting| cell.interactive && lasting.enter(".").is_ok());
        let start = lasting.unwrap_or(&self.fs);
        let directory = cell.directory.as_deref().unwrap_or(b".");
        let fs = match start.enter(directory) {
            Ok(fs) => fs.with_scope(job.scope.clone()),
            Err(error) => return Outcome::failed(format!("{}: {error}", String::from_utf8_lossy(directory))),
        };
        let streams = if cell.has_input { cell.streams } else { without_input(cell.streams) };
        let file_name = cell.file_name.unwrap_or_else(|| "<exec>".into());
        self.backlog.deliver(&streams, &job.cancel);
        process.begin(fs, streams.clone(), self.programs.clone(), job.cancel.clone());
        // Again, for what came meanwhile.
        self.backlog.deliver(&streams, &job.cancel);
        drop(streams);
        process.show_images_in(job);
        self.time = cell.time;
        if cell.interactive {
            job.linger();
        }
        let _interrupts = self.forward_interrupts(process, job);

        let stopped = job.clone();
        let cause = move || match stopped.stop_reason() {
            Some(Stop::Memory(_)) => Cause::Memory,
            _ => Cause::Interrupt,
        };
        let supervision = interpreter.supervise(&job.cancel, cause, &self.host.watchdog);
        let finished = interpreter.enter(|vm| {
            let ran = process
                .interrupt
                .guard(|| interpreter.call("run", (source, file_name, cell.interactive, cell.has_input), vm));
            let exit = |ending: Ending| Err(vm.new_system_exit(vec![vm.new_pyobj(ending.status())].into()));
            let ran = process.signals().take_ending().map_or(ran, exit);
            job.show_life();
            let attempt =
                |stopped| process.interrupt.wind_down(stopped, || finish(interpreter, ran.clone(), stopped, vm));
            // A stop that comes while the error is being described must not take its place.
            let outcome = match job.cancel.is_cancelled() {
                true => attempt(true),
                false => attempt(false).or_else(|error| {
                    if job.cancel.is_cancelled() {
                        job.show_life();
                        attempt(true)
                    } else {
                        Err(error)
                    }
                }),
            };
            outcome.map_err(|error| process.interrupt.wind_down(true, || describe(&error, vm)))
        });
        let is_broken =
            finished.is_err() && !job.cancel.is_cancelled() && !interpreter.clear_up("check", &self.host.watchdog);
        let outcome = finished.unwrap_or_else(Outcome::failed);
        job.show_life();
        drop(supervision);
        process.threads.end_run(job.cancel.is_cancelled());
        if job.cancel.is_cancelled() {
            process.children.kill_started_in_clean_up();
        }
        if cell.interactive {
            self.directory.insert(process.fs()).hold_cwd();
        } else {
            process.replace_standard_streams(self.backlog.streams());
        }
        if is_broken || matches!(cell.code, Code::Reset) || (cell.interactive && outcome.exited) {
            self.was_reset |= is_broken;
            job.show_life();
            self.close();
        }
        outcome
    }

    fn forward_interrupts(&self, process: &Arc<Process>, job: &Arc<Job>) -> Watch {
        let (process, weak_job) = (Arc::downgrade(process), Arc::downgrade(job));
        let forward = move || {
            let Some((process, job)) = process.upgrade().zip(weak_job.upgrade()) else { return };
            job.offer_interrupt(|| {
                let is_taken = process.interrupt.knock();
                // On a terminal it would reach them too.
                process.children.kill_all();
                is_taken
            });
        };
        job.on_interrupt(forward.clone());
        self.host.watchdog.watch(move |_| forward())
    }

    /// Calls one of the driver's functions from text to text, which may run guest code.
    fn ask(&self, function: &'static str, text: &str, job: &Job) -> Option<String> {
        let interpreter = self.interpreter.as_ref()?;
        let _supervision = interpreter.supervise(&job.cancel, || Cause::Interrupt, &self.host.watchdog);
        let call =
            |vm: &VirtualMachine| interpreter.call(function, (text,), vm).and_then(|it| it.try_into_value(vm)).ok()?;
        interpreter.enter(|vm| interpreter.process.interrupt.guard(|| call(vm)))
    }

    /// Frees the globals, which nothing else would: they are in a cycle with their functions.
    fn close(&mut self) {
        self.directory = None;
        let Some(interpreter) = self.interpreter.take() else { return };
        if interpreter.process.threads.kill_all_and_wait() {
            interpreter.clear_up("close", &self.host.watchdog);
        }
        interpreter.discard(&self.host.watchdog);
    }

    /// Leaves a crashed interpreter to its fate. Dropping it could run its code.
    fn retire(&mut self) {
        let Some(interpreter) = self.interpreter.take() else { return };
        interpreter.process.end();
        std::mem::forget((interpreter, self.host.watchdog.damage()));
        self.was_reset = true;
    }
}

fn finish(interpreter: &Interpreter, ran: PyResult, was_stopped: bool, vm: &VirtualMachine) -> PyResult<Outcome> {
    let (value, error) = match ran {
        Ok(value) => (value.try_into_value(vm)?, None),
        Err(error) => (None, Some(error)),
    };
    let report: PyTupleRef = interpreter.call("finish", (error, was_stopped), vm)?.try_into_value(vm)?;
    let (status, error, exited) = report.extract_tuple(vm)?;
    let mut outcome = Outcome::with_value(value);
    (outcome.status, outcome.error, outcome.exited) = (status, error, exited);
    Ok(outcome)
}

impl Language for Cells {
    fn catches_interrupts() -> bool {
        true
    }

    fn run(&mut self, call: Call, job: &Arc<Job>) -> Outcome {
        match &call.code {
            Code::Source(source) => {
                let source = String::from_utf8_lossy(source).into_owned();
                self.run_cell(&source, call, job)
            }
            Code::Reset => self.run_cell("raise SystemExit", call, job),
            Code::Prompt(typed) => Outcome::with_value(self.ask("prompt", typed, job)),
            Code::Complete(start) => Outcome::with_value(self.ask("complete", start, job)),
            Code::Program(_) => Outcome::failed("a program is for the shell to run".into()),
        }
    }

    fn prepare(&mut self) -> Result<(), String> {
        self.aftermath = None;
        if self.interpreter.is_none() {
            let interpreter = Interpreter::start("_heimdall.cell", self.fs.clone(), &self.host)?;
            interpreter.enter(|vm| {
                let started =
                    environment_dict(&self.environment, vm).and_then(|it| interpreter.call("start", (it,), vm));
                started.map(drop).map_err(|error| describe(&error, vm))
            })?;
            self.interpreter = Some(interpreter);
        }
        Ok(())
    }

    fn conclude(&mut self, panicked: bool, outcome: Option<&mut Outcome>) {
        if panicked {
            self.retire();
        }
        if let Some(outcome) = outcome {
            outcome.python_was_reset = std::mem::take(&mut self.was_reset);
        }
        self.aftermath = self
            .interpreter
            .as_ref()
            .and_then(|interpreter| between_cells::watch(interpreter, self.time, &self.host, &self.backlog));
    }
}

impl Drop for Cells {
    fn drop(&mut self) {
        self.close();
    }
}

struct NoInput;

impl Device for NoInput {
    fn kind(&self) -> FileKind {
        FileKind::Device
    }

    fn read(&self, _buffer: &mut [u8], _cancel: &CancelToken) -> io::Result<usize> {
        Err(Error::new(
            ErrorKind::Io,
            "nobody can answer: this call has no standard input, so put the data in the code or a file",
        )
        .into())
    }
}

/// Makes reading standard input an error, which says more than an end of file would.
fn without_input(mut streams: Descriptors) -> Descriptors {
    streams.set(0, Some(Stream::new(NoInput)));
    streams
}
