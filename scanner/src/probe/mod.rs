//! The only code that starts someone else's program: to ask it for its surface, or to watch what it does.
//!
//! It is no sandbox. The server gets a scratch home and no secrets, but it has the network.

mod process;
mod rpc;
mod start;

use std::time::Duration;

pub use self::rpc::Session;
pub use self::start::Start;

use crate::error::{ErrorKind, Result};
use crate::scanner::{Notice, Scanner};
use heimdall_analysis::analysis::Analysis;
use heimdall_analysis::surface::{Item, dump};

/// The limits under which a server is started. Having one is the consent to run code that is not yet trusted.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Probe {
    time: Option<Duration>,
}

impl Probe {
    /// Each server may run for 10 seconds.
    pub fn new() -> Self {
        Self::default()
    }

    /// The time that one server may run.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time) }
    }
}

impl Scanner {
    /// **Runs each server,** and takes its surface from what it lists. If that fails, the source's surface serves.
    pub fn handshake(self, probe: Probe) -> Self {
        Self { handshake: Some(probe.time.unwrap_or(Duration::from_secs(10))), ..self }
    }

    pub(crate) fn run_handshake(
        &self,
        name: &str,
        analysis: &mut Analysis,
        start: impl FnOnce(&Analysis) -> Result<Start>,
    ) {
        let Some(time) = self.handshake else { return };
        self.notify(Notice::Progress(&format!("Starting {name}")));
        let list = |start: Start| -> Result<Vec<Item>> {
            let listed = Session::open(name, &start, false, time, self)?.surface()?;
            dump::read(name, &listed)
                .or_else(|it| if it.kind() == ErrorKind::NothingToScan { Ok(Vec::new()) } else { Err(it) })
        };
        match start(analysis).and_then(list) {
            Ok(items) => analysis.replace_surface(items),
            Err(error) => {
                self.notify(Notice::Warning(&format!("no handshake, so the source's surface is used: {error}")))
            }
        }
    }
}
