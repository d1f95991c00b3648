//! `heimdall bash` and `heimdall python`.

mod prompt;
mod streams;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::os::unix::ffi::OsStringExt;
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;
use std::{process, thread};

use heimdall_engine::{Outcome, Request, Run, Session, Stop, Stream};
use parking_lot::Mutex;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::config::Config;
use crate::recovery::{Fault, Faults};
use crate::{Failure, settings};

/// A cancelled run ends sooner than this, unless the main thread cannot write its last words.
const TIME_TO_END: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Language {
    Bash,
    Python,
}

/// A session on the process's own streams and signals.
struct Console {
    session: Session,
    streams: [Stream; 3],
    running: Arc<Mutex<Weak<Run>>>,
    /// The signal that asked the process to end, once the run has cleaned up.
    ending_signal: Arc<OnceLock<i32>>,
    time_setting: &'static str,
}

pub fn run(language: Language, arguments: Vec<OsString>, config: &Config) -> Result<u8, Failure> {
    let (program, timeout, time_setting) = match language {
        Language::Bash => ("bash", config.limits.bash_time, settings::BASH_TIME),
        Language::Python => ("python3", config.limits.python_time, settings::PYTHON_TIME),
    };
    let session = config.session(None, None)?.build()?;
    let console = Console {
        session,
        streams: streams::standard()?,
        running: Arc::default(),
        ending_signal: Arc::default(),
        time_setting,
    };
    forward_signals(console.running.clone(), console.ending_signal.clone())?;
    let running = console.running.clone();
    Faults::catch()?.on_first(move |fault| {
        let (message, status) = match fault {
            Fault::OutOfMemory => (format!("out of memory ({} raises the limit)", settings::MEMORY), 137),
            Fault::Crash => ("the interpreter crashed".into(), 139),
        };
        eprintln!("heimdall: {message}");
        let partial_files = running.lock().upgrade().map(|run| run.abandon().outcome.partial_files);
        partial_files.iter().flatten().for_each(|partial| eprintln!("heimdall: {partial}"));
        process::exit(status);
    })?;

    if arguments.is_empty() && io::stdin().is_terminal() {
        return prompt::converse(language, &console, config.history_folder.as_deref());
    }
    let argv = [program.into()].into_iter().chain(arguments.into_iter().map(OsString::into_vec));
    Ok(console.run(Request::program(argv).timeout(timeout)).status)
}

impl Console {
    fn run(&self, request: Request) -> Outcome {
        let [stdin, stdout, stderr] = self.streams.clone();
        // Held from before the start, so that a signal which the code has prompted finds its run.
        let mut running = self.running.lock();
        let run = Arc::new(self.session.start(request.streams(stdin, stdout, stderr)));
        *running = Arc::downgrade(&run);
        drop(running);
        if self.ending_signal.get().is_some() {
            run.cancel();
        }
        let outcome = run.wait().outcome;
        if let Some(error) = &outcome.error {
            eprintln!("{error}");
        }
        match outcome.stopped {
            Some(stop @ Stop::Timeout(_)) => eprintln!("heimdall: {stop} ({} raises it)", self.time_setting),
            Some(stop @ Stop::Memory(_)) => eprintln!("heimdall: {stop} ({} raises it)", settings::MEMORY),
            Some(Stop::Cancelled) | None => {}
            Some(stop) => eprintln!("heimdall: {stop}"),
        }
        outcome.partial_files.iter().for_each(|partial| eprintln!("heimdall: {partial}"));
        if let Some(&signal) = self.ending_signal.get() {
            process::exit(128 + signal);
        }
        outcome
    }
}

/// Ctrl-C cancels the run. A request to end does too, so that its traps run and its files are set aside.
fn forward_signals(running: Arc<Mutex<Weak<Run>>>, ending_signal: Arc<OnceLock<i32>>) -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP])?;
    let forward = move || {
        for signal in &mut signals {
            if signal != SIGINT {
                ending_signal.get_or_init(|| signal);
            }
            let was_running = running.lock().upgrade().inspect(|run| run.cancel()).is_some();
            if signal != SIGINT {
                // The main thread exits as soon as the run has ended.
                thread::sleep(if was_running { TIME_TO_END } else { Duration::ZERO });
                process::exit(128 + signal);
            }
        }
    };
    thread::Builder::new().name("signals".into()).spawn(forward).map(drop)
}
