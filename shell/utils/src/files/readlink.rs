//! `readlink`

use std::io::Write;

use heimdall_command::flags::{Options, Rank};
use heimdall_command::quote::bare;
use heimdall_command::{Context, Outcome, flags};
use heimdall_shell_common::arguments::expect_operands;

use super::realpath::{Existing, canonicalize};
use crate::shared::lines::terminator;

flags! {
    /// Prints the target of each symlink.
    struct Flags: "[OPTION]... FILE..." {
        /// print the absolute name without links; all but the last part must exist
        canonical: Rank = "-f --canonicalize",
        /// as -f, and every part must exist
        existing: Rank = "-e --canonicalize-existing",
        /// as -f, and no part need exist
        missing: Rank = "-m --canonicalize-missing",
        /// print no newline after a single name
        no_newline: bool = "-n --no-newline",
        /// print no errors (the default)
        quiet: Rank = "-q -s --quiet --silent",
        /// print errors
        verbose: Rank = "-v --verbose",
        /// end each name with NUL
        zero: bool = "-z --zero",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let ((flags, names), fs) = (Flags::parse(context)?, context.fs());
    expect_operands(&names, 1, usize::MAX)?;
    let existing = Rank::latest([
        (flags.canonical, Existing::AllButLast),
        (flags.existing, Existing::All),
        (flags.missing, Existing::None),
    ]);
    let mut status = 0;
    for name in &names {
        match existing.map_or_else(|| fs.read_link(name), |existing| canonicalize(fs, name, existing)) {
            Ok(mut text) => {
                text.extend((!flags.no_newline || names.len() > 1).then(|| terminator(flags.zero)));
                context.stdout().write_all(&text)?;
            }
            Err(error) if flags.verbose > flags.quiet => context.report(bare(name), error)?,
            Err(_) => status = 1,
        }
    }
    Ok(status)
}
