//! `dirname`

use heimdall_command::flags::Options;
use heimdall_command::{Context, Outcome, flags};
use heimdall_shell_common::arguments::expect_operands;
use heimdall_vfs::path;

use crate::shared::lines::{terminator, write_line};

flags! {
    /// Prints each NAME without its last part, or `.` if it has only one.
    struct Flags: "[OPTION] NAME..." {
        /// end each name with NUL
        zero: bool = "-z --zero",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, names) = Flags::parse(context)?;
    expect_operands(&names, 1, usize::MAX)?;
    for name in &names {
        write_line(&mut context.stdout(), path::dirname(name), terminator(flags.zero))?;
    }
    Ok(0)
}
