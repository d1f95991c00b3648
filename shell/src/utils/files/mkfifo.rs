//! `mkfifo`

use super::copier::cannot;
use crate::Context;
use crate::command::flags::Options;
use crate::command::{Failure, Outcome, flags};
use crate::utils::shared::arguments::expect_operands;
use crate::utils::shared::mode::ModeChange;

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
