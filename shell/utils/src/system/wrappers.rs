//! `nice`, `nohup` and `stdbuf`

use std::io::Write;

use heimdall_command::flags::{Options, Until};
use heimdall_command::quote::curly;
use heimdall_command::stream::{Limit, Resource};
use heimdall_command::{Context, Failure, Launch, Outcome, flags};
use heimdall_shell_common::arguments::{expect_operands, number_or};

use crate::shared::child::status_of;
use crate::shared::size::parse_size;

flags! {
    /// Runs COMMAND, or prints the niceness. All commands share one process, so none gets less of its time.
    struct NiceFlags: "[OPTION] [COMMAND [ARG]...]" {
        /// add N to the niceness, in place of 10
        adjustment: Option<Vec<u8>> = "-NUM -n --adjustment=N",
    }
}

flags! {
    /// Runs COMMAND, with SIGHUP ignored.
    struct NohupFlags: "COMMAND [ARG]..." {}
}

flags! {
    /// Runs COMMAND. Utilities flush their output whenever they wait for input, so there is no buffering to change.
    struct StdbufFlags: "OPTION... COMMAND [ARG]..." {
        /// L, 0 or a size
        modes: Vec<Vec<u8>> = "-i -o -e --input=MODE --output=MODE --error=MODE",
    }
}

const MAX_NICENESS: u64 = 19;

pub(super) fn nice(context: &Context) -> Outcome {
    let (flags, argv) = NiceFlags::parse_from(context, context.args(), Until::FirstOperand)?;
    let adjustment: i64 = number_or(&flags.adjustment, 10, "adjustment")?;
    let niceness = context.descriptors().limits().soft(Resource::Niceness).unwrap_or(0);
    if argv.is_empty() && flags.adjustment.is_none() {
        return Ok(writeln!(context.stdout(), "{niceness}").map(|()| 0)?);
    }
    let mut child = context.child(argv);
    match u64::try_from(adjustment) {
        Ok(more) => {
            let soft = (niceness + more).min(MAX_NICENESS);
            child.descriptors.set_limit(Resource::Niceness, Limit { soft, hard: MAX_NICENESS });
        }
        Err(_) => context.warn("cannot set niceness: Permission denied"),
    }
    hand_over(context, child)
}

pub(super) fn nohup(context: &Context) -> Outcome {
    hand_over(context, context.child(NohupFlags::parse_from(context, context.args(), Until::FirstOperand)?.1))
}

pub(super) fn stdbuf(context: &Context) -> Outcome {
    let (flags, argv) = StdbufFlags::parse_from(context, context.args(), Until::FirstOperand)?;
    if let Some(mode) = flags.modes.iter().find(|mode| *mode != b"L" && parse_size(mode).is_none()) {
        return Err(Failure::new(format!("invalid mode {}", curly(mode))));
    }
    if flags.modes.is_empty() && !argv.is_empty() {
        return Err(Failure::usage("you must specify a buffering mode option"));
    }
    hand_over(context, context.child(argv))
}

fn hand_over(context: &Context, child: Launch) -> Outcome {
    expect_operands(&child.argv, 1, usize::MAX)?;
    let subject = format!("failed to run command {}", curly(&child.argv[0]));
    status_of(context, context.run(child), || subject)
}
