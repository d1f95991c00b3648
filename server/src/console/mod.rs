//! `heimdall bash` and `heimdall python`.

mod prompt;
mod streams;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::os::unix::ffi::OsStringExt;
use std::sync::{Arc, Weak};
use std::{process, thread};

use heimdall_engine::{Outcome, Request, Run, Session, Stop, Stream};
use parking_lot::Mutex;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::config::Config;
use crate::recovery::{Fault, Faults};
use crate::{Failure, settings};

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
    time_setting: &'static str,
}

pub fn run(language: Language, arguments: Vec<OsString>, config: &Config) -> Result<u8, Failure> {
    let (program, timeout, time_setting) = match language {
        Language::Bash => ("bash", config.limits.bash_time, settings::BASH_TIME),
        Language::Python => ("python3", config.limits.python_time, settings::PYTHON_TIME),
    };
    let session = config.session(None, None)?.build()?;
    let console = Console { session, streams: streams::standard()?, running: Arc::default(), time_setting };
    forward_signals(console.running.clone())?;
    Faults::catch()?.on_first(|fault| {
        let (message, status) = match fault {
            Fault::OutOfMemory => (format!("out of memory ({} raises the limit)", settings::MEMORY), 137),
            Fault::Crash => ("the interpreter crashed".into(), 139),
        };
        eprintln!("heimdall: {message}");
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
        let run = Arc::new(self.session.start(request.streams(stdin, stdout, stderr)));
        *self.running.lock() = Arc::downgrade(&run);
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
        outcome
    }
}

/// Ctrl-C cancels the run. A request to end does too, so that no half-written file is left.
fn forward_signals(running: Arc<Mutex<Weak<Run>>>) -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP])?;
    let forward = move || {
        for signal in &mut signals {
            // Held to the end, so that the main thread cannot go on to another run.
            let running = running.lock();
            if let Some(run) = running.upgrade() {
                run.cancel();
            }
            if signal != SIGINT {
                thread::sleep(std::time::Duration::from_millis(100));
                process::exit(128 + signal);
            }
        }
    };
    thread::Builder::new().name("signals".into()).spawn(forward).map(drop)
}
