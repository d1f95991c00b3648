//! `dirname`

use heimdall_vfs::path;

use crate::Context;
use crate::command::flags::Options;
use crate::command::{Outcome, flags};
use crate::utils::shared::arguments::expect_operands;
use crate::utils::shared::lines::{terminator, write_line};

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
