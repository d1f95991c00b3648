//! `uuidgen`

use std::io::{Read, Write};

use data_encoding::HEXLOWER;
use heimdall_command::flags::Options;
use heimdall_command::{Context, Outcome, flags};
use heimdall_shell_common::arguments::expect_operands;

flags! {
    /// Prints a random UUID.
    struct Flags: "[OPTION]" {
        /// make a random one (the default)
        _random: bool = "-r --random",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    expect_operands(&Flags::parse(context)?.1, 0, 0)?;
    let mut bytes = [0; 16];
    context.input(b"/dev/urandom")?.read_exact(&mut bytes)?;
    // The version and the variant.
    (bytes[6], bytes[8]) = (bytes[6] & 0x0f | 0x40, bytes[8] & 0x3f | 0x80);
    let groups = [0..4, 4..6, 6..8, 8..10, 10..16].map(|group| HEXLOWER.encode(&bytes[group]));
    Ok(writeln!(context.stdout(), "{}", groups.join("-")).map(|()| 0)?)
}
