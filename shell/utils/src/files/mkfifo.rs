//! `mkfifo`

use heimdall_command::flags::Options;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::expect_operands;
use heimdall_shell_common::mode::ModeChange;

use super::copier::cannot;

flags! {
    /// Makes named pipes. They connect the commands of this shell, not programs of the host.
    struct Flags: "[OPTION]... NAME..." {
        /// give each this mode, as chmod would
        mode: Option<Vec<u8>> = "-m --mode=MODE",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let ((flags, names), umask) = (Flags::parse(context)?, context.fs().umask());
    expect_operands(&names, 1, usize::MAX)?;
    let mode = match &flags.mode {
        Some(text) => ModeChange::parse(text).ok_or_else(|| Failure::new("invalid mode"))?.apply(0o666, false, umask),
        None => 0o666 & !umask,
    };
    for name in &names {
        context.attempt(
            context.fs().with_umask(0).create_fifo(name, mode).map_err(|error| cannot("create fifo", name, error)),
        )?;
    }
    Ok(0)
}
