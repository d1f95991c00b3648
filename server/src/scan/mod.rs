//! `heimdall scan` and `heimdall validate`.

mod implied;

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use clap::Args;
use heimdall_scanner::cli::{Arguments, ValidateArguments};
use heimdall_scanner::{CancelToken, Notice, Probe, Scanner};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

pub use self::implied::{hide_guest_options, imply_scan};
use crate::Failure;
use crate::config::Network;

const RUNS_IT: &str = "runs the server's own code, which can use the network: this is no sandbox";
const CLEAR_LINE: &str = "\r\x1b[K";
/// A longer line of progress would wrap, and could not be cleared.
const WIDTH: usize = 76;

#[derive(Args)]
pub struct Scan {
    #[command(flatten)]
    arguments: Arguments,

    /// Also scan every package that installing the target would bring
    #[arg(long)]
    deps: bool,

    /// Send the names and versions of packages to OSV, and report their advisories
    #[arg(long)]
    online: bool,

    /// Run the server, and ask it for its tools
    #[arg(long)]
    handshake: bool,

    /// How long a server may take over the handshake [default: 10]
    #[arg(long, value_name = "SECONDS", requires = "handshake", value_parser = clap::value_parser!(u64).range(1..))]
    timeout: Option<u64>,
}

pub fn scan(flags: &Scan, network: &Network) -> Result<u8, Failure> {
    if flags.deps || flags.arguments.has_many_targets() {
        crate::heap::share();
    }
    let mut scanner = scanner(network).dependencies(flags.deps).online(flags.online);
    if flags.online && !network.offline {
        tell(Notice::Warning("--online sends the names and versions of packages to OSV"));
    }
    if flags.handshake {
        tell(Notice::Warning(&format!("--handshake {RUNS_IT}")));
        let probe = flags.timeout.map(Duration::from_secs).into_iter().fold(Probe::new(), Probe::time);
        scanner = scanner.handshake(probe).cancel_on(interruption()?);
    }
    let colour = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let ended = flags.arguments.run(scanner, colour, &mut Output);
    tell(Notice::Progress(""));
    Ok(ended?)
}

pub fn validate(arguments: &ValidateArguments, network: &Network) -> Result<u8, Failure> {
    tell(Notice::Warning(&format!("validate {RUNS_IT}")));
    let ended = arguments.run(&scanner(network).cancel_on(interruption()?));
    tell(Notice::Progress(""));
    let (report, exit_code) = ended?;
    io::stdout().write_all(report.as_bytes())?;
    Ok(exit_code)
}

fn scanner(network: &Network) -> Scanner {
    Scanner::on_host().fetcher(network.fetcher(None, true)).on_notice(tell)
}

/// A server has a process group of its own, which Ctrl-C does not reach. The scan must live to end it.
fn interruption() -> io::Result<CancelToken> {
    let (token, mut signals) = (CancelToken::new(), Signals::new([SIGINT, SIGTERM, SIGHUP])?);
    let cancel = token.clone();
    std::thread::Builder::new()
        .name("signals".into())
        .spawn(move || signals.forever().for_each(|_| cancel.cancel()))?;
    Ok(token)
}

fn tell(notice: Notice) {
    let clear = if io::stderr().is_terminal() { CLEAR_LINE } else { "" };
    let text = match notice {
        Notice::Warning(warning) => format!("{clear}heimdall: {warning}\n"),
        Notice::Progress(step) if !clear.is_empty() => format!("{clear}{step:.WIDTH$}"),
        _ => return,
    };
    // There is nobody to tell that this failed.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Standard output, which first takes the line of progress off the terminal.
struct Output;

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // While this is held, no progress can come between the two.
        let _progress = io::stderr().lock();
        tell(Notice::Progress(""));
        io::stdout().write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
