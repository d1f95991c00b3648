//! The shell's `python3`. An interpreter is slow to start and never gives all its memory back, so they are used again.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::time::Instant;
use std::{io, thread};

use heimdall_base::{CancelToken, Monitor};
use heimdall_command::{Command, Context, Descriptors, Environment, Programs, STACK_SIZE};
use heimdall_runtime::{Damage, PATIENCE, Watchdog};
use heimdall_vfs::{ErrorKind, Vfs};
use parking_lot::Mutex;
use rustpython_vm::{PyResult, VirtualMachine};

use super::interpreter::{Host, Interpreter, describe, environment_dict};
use super::interrupt::Cause;
use super::os;

const MAX_INTERPRETERS: usize = 64;

/// The command, with its pool of interpreters.
#[derive(Clone)]
pub struct Python3(Arc<Pool>);

struct Pool {
    idle: Mutex<Vec<Sender<Task>>>,
    /// Each worker holds a clone, so this counts them.
    workers: Arc<()>,
    host: Host,
}

struct Task {
    script: Script,
    /// The way to the worker that has this task, for it to put back among the idle.
    worker: Sender<Task>,
    reply: Monitor<Reply>,
}

struct Script {
    args: Vec<Vec<u8>>,
    environment: Environment,
    fs: Vfs,
    descriptors: Descriptors,
    programs: Programs,
    cancel: CancelToken,
}

#[derive(Default)]
struct Reply {
    status: Option<Result<u8, String>>,
    /// Present while the worker is in a script that was given up.
    stuck: Option<Damage>,
}

impl Python3 {
    /// No interpreter starts before the first script.
    pub fn new(host: Host) -> Self {
        Self(Arc::new(Pool { idle: Mutex::default(), workers: Arc::default(), host }))
    }

    fn worker(&self) -> io::Result<Sender<Task>> {
        if let Some(idle) = self.0.idle.lock().pop() {
            return Ok(idle);
        }
        let counted = self.0.workers.clone();
        if Arc::strong_count(&counted) > MAX_INTERPRETERS + 1 {
            return Err(io::Error::other(format!("more than {MAX_INTERPRETERS} interpreters would run at once")));
        }
        let (sender, tasks) = mpsc::channel();
        let pool = Arc::downgrade(&self.0);
        thread::Builder::new().name("python3".into()).stack_size(STACK_SIZE).spawn(move || {
            serve(&tasks, &pool);
            drop(counted);
        })?;
        Ok(sender)
    }
}

impl Command for Python3 {
    fn run(&self, context: &Context) -> io::Result<u8> {
        let script = Script {
            args: context.args().to_vec(),
            environment: context.environment(),
            fs: context.fs().clone(),
            descriptors: context.descriptors().clone(),
            programs: context.programs(),
            cancel: context.cancel().clone(),
        };
        let (worker, reply) = (self.worker()?, Monitor::new(Reply::default()));
        let task = Task { script, worker: worker.clone(), reply: reply.clone() };
        worker.send(task).map_err(|_| io::Error::other("the interpreter is gone"))?;
        drop(worker);

        if let Ok(Some(status)) = reply.wait(context.cancel(), None, |reply| reply.status.take()) {
            return status.map_err(io::Error::other);
        }
        // Give up before the watchdog would give up the whole shell.
        let deadline = Instant::now() + PATIENCE * 9 / 10;
        reply.wait(&CancelToken::new(), Some(deadline), |reply| reply.status.as_ref().map(drop))?;
        reply.update(|reply| reply.stuck = reply.status.is_none().then(|| self.0.host.watchdog.damage()));
        Err(ErrorKind::Cancelled.into())
    }
}

fn serve(tasks: &Receiver<Task>, pool: &Weak<Pool>) {
    let mut warm: Option<Interpreter> = None;
    while let Ok(Task { script, worker, reply }) = tasks.recv() {
        let Some(pool) = pool.upgrade() else { return };
        let attempt = catch_unwind(AssertUnwindSafe(|| {
            let interpreter = match &warm {
                Some(interpreter) => interpreter,
                None => warm.insert(start(&script.fs, &pool.host)?),
            };
            Ok(run(interpreter, script, &pool.host.watchdog))
        }));
        let is_sound = attempt.is_ok();
        pool.idle.lock().push(worker);
        let status = attempt.unwrap_or_else(|_| Err("internal error: the interpreter crashed".into()));
        reply.update(|reply| *reply = Reply { status: Some(status), stuck: None });
        // Clearing up comes after the reply, so that nobody waits for it.
        if let Some(interpreter) = warm.take_if(|it| !is_sound || !reset(it, &pool.host.watchdog)) {
            interpreter.discard(&pool.host.watchdog);
        }
    }
}

fn start(fs: &Vfs, host: &Host) -> Result<Interpreter, String> {
    let interpreter = Interpreter::start("_heimdall.script", fs.clone(), host)?;
    interpreter.enter(|vm| interpreter.call("prepare", (), vm).map(drop).map_err(|error| describe(&error, vm)))?;
    Ok(interpreter)
}

fn run(interpreter: &Interpreter, script: Script, watchdog: &Watchdog) -> u8 {
    let Script { args, environment, fs, descriptors, programs, cancel } = script;
    let (process, interrupt) = (&interpreter.process, &interpreter.process.interrupt);
    process.begin(fs, descriptors, programs, cancel.clone());
    let _supervision = interpreter.supervise(&cancel, || Cause::Interrupt, watchdog);
    let status = interpreter.enter(|vm| {
        let error = interrupt.guard(|| begin(interpreter, &args, &environment, vm)).err();
        // A killed process says nothing, and runs no exit handlers.
        let is_alive = !cancel.is_cancelled() && process.signals().ending().is_none();
        let status = is_alive.then(|| interrupt.guard(|| interpreter.call("finish", (error,), vm)));
        let status = status.and_then(|status| status.and_then(|it| it.try_into_value(vm)).ok()).unwrap_or(1);
        let ended = process.close_if_ended();
        let release = || interpreter.call("release", (process.has_open_files(),), vm);
        // CPython's status when it cannot flush its output.
        let status = if interrupt.wind_down(cancel.is_cancelled(), release).is_ok() { status } else { 120 };
        ended.unwrap_or(status)
    });
    let closed = process.close_all();
    process.children.finish();
    if closed { status } else { status.max(1) }
}

fn begin(interpreter: &Interpreter, args: &[Vec<u8>], environment: &Environment, vm: &VirtualMachine) -> PyResult {
    let args = vm.ctx.new_list(args.iter().map(|arg| os::decode(arg, vm)).collect());
    interpreter.call("run", (args, environment_dict(environment, vm)?), vm)
}

/// Whether the interpreter is fit for another script.
fn reset(interpreter: &Interpreter, watchdog: &Watchdog) -> bool {
    let clear_up = || {
        let is_fit = interpreter.clear_up("reset", watchdog);
        // It does no harm if this is cut short.
        interpreter.clear_up("collect", watchdog);
        is_fit
    };
    // Daemon threads end with their script.
    interpreter.process.threads.kill_all_and_wait() && catch_unwind(AssertUnwindSafe(clear_up)).unwrap_or(false)
}
