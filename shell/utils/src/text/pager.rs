//! `less` and `more`

use std::io::Write;

use heimdall_command::flags::Options;
use heimdall_command::{Context, Outcome, flags};

use crate::shared::lines::copy_all;

flags! {
    /// Prints each FILE whole, as a pager does when its output is no terminal.
    struct Flags: "[OPTION]... [FILE]..." {
        /// these concern the screen, so they have no effect
        _screen: bool = "-e -E -f -F -i -I -m -M -n -N -q -r -R -s -S -X",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (_, mut files) = Flags::parse(context)?;
    files.retain(|file| !file.starts_with(b"+"));
    let mut out = context.stdout();
    context.for_each_input(&files, |name, input| {
        if context.name() == "more" && files.len() > 1 {
            out.write_all(&[b"::::::::::::::\n", name, b"\n::::::::::::::\n"].concat())?;
        }
        Ok(copy_all(input, &mut out).map(drop)?)
    })?;
    Ok(0)
}
