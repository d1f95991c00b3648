//! `nice`, `nohup` and `stdbuf`, which have nothing to change here and only run their command.

use std::io::Write;

use crate::Context;
use crate::command::flags::{Options, Until};
use crate::command::{Outcome, flags};
use crate::utils::shared::arguments::{expect_operands, number_or};
use crate::utils::shared::child::status_of;
use crate::utils::shared::quote::curly;

flags! {
    /// Runs COMMAND, or prints the niceness. All commands have the same priority.
    struct NiceFlags: "[OPTION] [COMMAND [ARG]...]" {
        /// has no effect
        adjustment: Option<Vec<u8>> = "-NUM -n --adjustment=N",
    }
}

flags! {
    /// Runs COMMAND. There is no hangup to protect it from.
    struct NohupFlags: "COMMAND [ARG]..." {}
}

flags! {
    /// Runs COMMAND. Utilities flush their output whenever they wait for input, so there is no buffering to change.
    struct StdbufFlags: "OPTION... COMMAND [ARG]..." {
        /// these have no effect
        _modes: Vec<Vec<u8>> = "-i -o -e --input=MODE --output=MODE --error=MODE",
    }
}

pub(super) fn nice(context: &Context) -> Outcome {
    let (flags, argv) = NiceFlags::parse_from(context, context.args(), Until::FirstOperand)?;
    number_or(&flags.adjustment, 0, "adjustment")?;
    if argv.is_empty() && flags.adjustment.is_none() {
        return Ok(writeln!(context.stdout(), "0").map(|()| 0)?);
    }
    hand_over(context, argv)
}

pub(super) fn nohup(context: &Context) -> Outcome {
    hand_over(context, NohupFlags::parse_from(context, context.args(), Until::FirstOperand)?.1)
}

pub(super) fn stdbuf(context: &Context) -> Outcome {
    hand_over(context, StdbufFlags::parse_from(context, context.args(), Until::FirstOperand)?.1)
}

fn hand_over(context: &Context, argv: Vec<Vec<u8>>) -> Outcome {
    expect_operands(&argv, 1, usize::MAX)?;
    let subject = format!("failed to run command {}", curly(&argv[0]));
    status_of(context, context.run(context.child(argv)), || subject)
}
