//! `flock`

use std::time::{Duration, Instant};

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Rank, Until};
use heimdall_command::{Context, Failure, Outcome, Stream, flags};
use heimdall_shell_common::arguments::{number_or, parse};
use heimdall_vfs::{ErrorKind, LockKind, OpenOptions};

use super::sleep::interval;
use crate::shared::child::status_of;

flags! {
    /// Locks FILE while COMMAND runs, or the file of descriptor NUMBER until that is closed.
    /// In a folder of the host, other processes heed the lock too.
    struct Flags: "[OPTION]... FILE [-c] COMMAND... | NUMBER" {
        /// share the lock with others who do
        shared: Rank = "-s --shared",
        /// do not share it (the default)
        exclusive: Rank = "-x -e --exclusive",
        /// give it up
        unlock: bool = "-u --unlock",
        /// fail instead of waiting
        no_wait: bool = "-n --nb --nonblock",
        /// fail after waiting so long
        timeout: Option<Vec<u8>> = "-w --wait=SECONDS --timeout=SECONDS",
        /// the status of that failure, instead of 1
        conflict_status: Option<Vec<u8>> = "-E --conflict-exit-code=NUMBER",
    }
}

pub(super) const MISUSE: u8 = 64;
const RETRY: Duration = Duration::from_millis(2);

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse_from(context, context.args(), Until::FirstOperand)?;
    let (name, command) = operands.split_first().ok_or_else(|| Failure::usage("not enough arguments"))?;
    let opened = match (command, parse(name)) {
        ([], Some(number)) => context.descriptors().get(number).cloned(),
        ([], None) => return Err(Failure::usage(format!("bad file descriptor: '{}'", name.as_bstr()))),
        _ => context.open(name, OpenOptions::READ).or_else(|_| context.open(name, OpenOptions::APPEND)),
    };
    let stream = opened.map_err(|error| Failure::about(name.as_bstr(), error))?;
    let patience =
        if flags.no_wait { Some(Duration::ZERO) } else { flags.timeout.as_deref().map(interval).transpose()? };
    let deadline = patience.and_then(|patience| Instant::now().checked_add(patience));
    while !try_lock(&stream, &flags).map_err(|error| Failure::about(name.as_bstr(), error))? {
        if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return number_or(&flags.conflict_status, 1, "exit code");
        }
        context.cancel().sleep(RETRY)?;
    }
    let argv = match command {
        [] => return Ok(0),
        [option, script] if option == b"-c" || option == b"--command" => {
            vec![b"/bin/sh".into(), b"-c".into(), script.clone()]
        }
        _ => command.to_vec(),
    };
    status_of(context, context.run(context.child(argv)), || format!("failed to execute {}", command[0].as_bstr()))
}

/// Says whether the lock was taken, or given up.
fn try_lock(stream: &Stream, flags: &Flags) -> heimdall_vfs::Result<bool> {
    // Commands share one open pipe or terminal, and the holders of one open file never exclude each other.
    let Some(file) = stream.as_file() else { return Ok(true) };
    let kind = if flags.shared > flags.exclusive { LockKind::Shared } else { LockKind::Exclusive };
    match if flags.unlock { file.unlock() } else { file.try_lock(kind) } {
        Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(false),
        locked => locked.map(|()| true),
    }
}
