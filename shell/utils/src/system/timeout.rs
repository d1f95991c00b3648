//! `timeout`

use std::time::{Duration, Instant};

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Until};
use heimdall_command::quote::curly;
use heimdall_command::signal::KILL;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::{expect_operands, parse};

use super::sleep::interval;
use crate::shared::child::status_of;

flags! {
    /// Runs COMMAND, and ends it with status 124 if it outlasts DURATION: a number with s (the default), m, h or d.
    /// A DURATION of 0 sets no limit.
    struct Flags: "[OPTION]... DURATION COMMAND [ARG]..." {
        /// end with the status of a command that the signal killed, not with 124
        preserve_status: bool = "--preserve-status",
        /// signal only COMMAND, and not what it has started
        foreground: bool = "--foreground",
        /// send KILL if the command still runs this long after the first signal
        kill_after: Option<Vec<u8>> = "-k --kill-after=DURATION",
        /// the signal to send, instead of TERM
        signal: Option<Vec<u8>> = "-s --signal=SIGNAL",
        /// say when the time is up
        verbose: bool = "-v --verbose",
    }
}

const SIGNALS: [&str; 15] =
    ["HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM", "TERM"];
const TIMED_OUT: u8 = 124;

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, mut argv) = Flags::parse_from(context, context.args(), Until::FirstOperand)?;
    expect_operands(&argv, 2, usize::MAX)?;
    let kill_after = flags.kill_after.as_deref().map(interval).transpose()?;
    let (limit, signal) = (interval(&argv.remove(0))?, signal_index(flags.signal.as_deref().unwrap_or(b"TERM"))?);
    let (program, child) = (curly(&argv[0]), context.spawn(context.child(argv))?);
    if let Some(ran) =
        child.wait(context.cancel(), Instant::now().checked_add(limit).filter(|_| limit > Duration::ZERO))?
    {
        return status_of(context, ran, || format!("failed to run command {program}"));
    }
    if flags.verbose {
        context.warn(format_args!("sending signal {} to command {program}", SIGNALS[signal]));
    }
    let send = |number| if flags.foreground { child.signal_alone(number) } else { child.signal(number) };
    send(signal as u8 + 1);
    let last_chance = kill_after.filter(|grace| !grace.is_zero()).and_then(|grace| Instant::now().checked_add(grace));
    let Some(ran) = child.wait(context.cancel(), last_chance)? else {
        send(KILL);
        return Ok(child.wait(context.cancel(), None).map(|_| 128 + KILL)?);
    };
    Ok(if flags.preserve_status || SIGNALS[signal] == "KILL" { ran? } else { TIMED_OUT })
}

fn signal_index(text: &[u8]) -> Outcome<usize> {
    let name = text.to_ascii_uppercase();
    let named = SIGNALS.iter().position(|known| known.as_bytes() == name.strip_prefix(b"SIG").unwrap_or(&name));
    let numbered = parse::<usize>(text).and_then(|number| number.checked_sub(1)).filter(|&index| index < SIGNALS.len());
    named.or(numbered).ok_or_else(|| Failure::usage(format!("‘{}’: invalid signal", text.as_bstr())))
}
