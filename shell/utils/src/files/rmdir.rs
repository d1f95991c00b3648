//! `rmdir`

use std::io::Write;

use heimdall_command::flags::Options;
use heimdall_command::quote::quoted;
use heimdall_command::{Context, Outcome, flags};
use heimdall_shell_common::arguments::expect_operands;
use heimdall_vfs::{ErrorKind, path};

use super::destination::without_trailing_slashes;

flags! {
    /// Removes empty folders.
    struct Flags: "[OPTION]... DIRECTORY..." {
        /// say nothing of a folder that is not empty
        ignore_full: bool = "--ignore-fail-on-non-empty",
        /// also remove the folders above it in its name
        parents: bool = "-p --parents",
        /// name each folder
        verbose: bool = "-v --verbose",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, folders) = Flags::parse(context)?;
    expect_operands(&folders, 1, usize::MAX)?;
    for operand in &folders {
        let has_parent = |folder: &[u8]| flags.parents && without_trailing_slashes(folder).contains(&b'/');
        for folder in
            std::iter::successors(Some(&operand[..]), |folder| has_parent(folder).then(|| path::dirname(folder)))
        {
            if flags.verbose {
                writeln!(context.stdout(), "rmdir: removing directory, {}", quoted(folder))?;
            }
            if let Err(error) = context.fs().remove_dir(folder) {
                if !(flags.ignore_full && error.kind() == ErrorKind::NotEmpty) {
                    let kind = if folder == operand { "" } else { "directory " };
                    context.report(format!("failed to remove {kind}{}", quoted(folder)), error)?;
                }
                break;
            }
        }
    }
    Ok(0)
}
