//! `head`

use heimdall_command::flags::{Options, Rank, Until};
use heimdall_command::{Context, Outcome, flags};
use heimdall_shell_common::arguments::operands_or;

use super::ends::{Amount, Headers, modern_arguments};
use crate::shared::lines::{copy_bytes, copy_lines};

flags! {
    /// Prints the first 10 lines of each FILE. NUM may end in a unit such as K or M.
    struct Flags: "[OPTION]... [FILE]..." {
        /// print the first NUM bytes; with -NUM, all but the last NUM
        bytes: Vec<(usize, Vec<u8>)> = "-c --bytes=NUM",
        /// print the first NUM lines; with -NUM, all but the last NUM
        lines: Vec<(usize, Vec<u8>)> = "-NUM -n --lines=NUM",
        /// never print file names
        quiet: Rank = "-q --quiet --silent",
        /// always print file names
        verbose: Rank = "-v --verbose",
        /// lines end with NUL
        zero: bool = "-z --zero-terminated",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse_from(context, &modern_arguments(context.args()), Until::DoubleDash)?;
    let amount = Amount::new(&flags.bytes, &flags.lines, flags.zero)?;
    let mut headers =
        Headers::new(Rank::latest([(flags.quiet, false), (flags.verbose, true)]).unwrap_or(files.len() > 1));
    let out = &mut context.stdout();
    for file in operands_or(files, "-") {
        let Some(input) = &mut headers.open(context, &file)? else { continue };
        match (amount.sign, amount.terminator) {
            (Some(b'-'), _) => _ = amount.hold_back(input, out)?,
            (_, Some(terminator)) => copy_lines(input, out, amount.count, terminator)?,
            (_, None) => _ = copy_bytes(input, out, amount.count)?,
        }
    }
    Ok(0)
}
