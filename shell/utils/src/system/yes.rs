//! `yes`

use std::io::Write;

use heimdall_command::flags::Options;
use heimdall_command::{Context, Outcome, flags};
use heimdall_shell_common::arguments::operands_or;

flags! {
    /// Prints a line of the STRINGs, or of y, until it is stopped.
    struct Flags: "[STRING]..." {}
}

pub(super) fn run(context: &Context) -> Outcome {
    let mut line = operands_or(Flags::parse(context)?.1, "y").join(&b' ');
    line.push(b'\n');
    let (chunk, mut out) = (line.repeat((32_usize << 10).div_ceil(line.len())), context.stdout());
    loop {
        out.write_all(&chunk)?;
    }
}
