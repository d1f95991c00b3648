//! `rev`

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_patterns::pattern::characters;
use heimdall_shell_common::arguments::operands_or;

use crate::shared::lines::{chomp, terminator};

flags! {
    /// Reverses the characters of each line.
    struct Flags: "[OPTION] [FILE]..." {
        /// lines end with NUL
        zero: bool = "-0 --zero",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse(context)?;
    let (end, mut reversed, mut out) = (terminator(flags.zero), Vec::new(), context.stdout());
    for name in operands_or(files, "-") {
        let opened =
            context.input(&name).map_err(|error| Failure::about(format!("cannot open {}", name.as_bstr()), error));
        let Some(mut input) = context.attempt(opened)? else { continue };
        while let Some(line) = input.line(end)? {
            let text = chomp(line, end);
            reversed.clear();
            if text.is_ascii() {
                reversed.extend_from_slice(text);
            } else {
                reversed.extend(characters(text).flat_map(|bytes| bytes.iter().rev()));
            }
            reversed.reverse();
            reversed.extend_from_slice(&line[text.len()..]);
            out.write_all(&reversed)?;
        }
    }
    Ok(0)
}
