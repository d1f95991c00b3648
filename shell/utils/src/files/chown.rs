//! `chown` and `chgrp`

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Rank};
use heimdall_command::quote::quoted;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::expect_operands;
use heimdall_shell_common::user::{USER, is_the_user};

use crate::shared::walk::{Follow, Step, Walk, look};

flags! {
    /// Every file belongs to the one user and the one group, so this succeeds only if OWNER names those.
    struct Flags: "[OPTION]... OWNER[:GROUP] FILE..." {
        /// go through folders too
        recursive: bool = "-R --recursive",
        /// with -R, follow symlinks that are operands
        follow_operands: Rank = "-H",
        /// with -R, follow all symlinks
        follow_all: Rank = "-L",
        /// with -R, follow no symlink (the default)
        follow_none: Rank = "-P",
        /// name the files that change, which none does
        _changes: bool = "-c --changes",
        /// print no errors
        quiet: bool = "-f --silent --quiet",
        /// mean a symlink itself
        no_dereference: bool = "-h --no-dereference",
        /// name every FILE
        verbose: bool = "-v --verbose",
        /// use the owner of RFILE instead of OWNER
        reference: Option<Vec<u8>> = "--reference=RFILE",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, mut files) = Flags::parse(context)?;
    expect_operands(&files, 1 + usize::from(flags.reference.is_none()), usize::MAX)?;
    let allowed =
        flags.reference.is_some() || files.remove(0).split_str(":").all(|name| name.is_empty() || is_the_user(name));
    if let Some(file) = &flags.reference {
        let about = |error| Failure::about(format!("failed to get attributes of {}", quoted(file)), error);
        context.fs().metadata(file).map_err(about)?;
    }
    if flags.recursive && (flags.verbose || !allowed) {
        let choices = [
            (flags.follow_operands, Follow::Operands),
            (flags.follow_all, Follow::Always),
            (flags.follow_none, Follow::Never),
        ];
        files = with_contents(context, &files, Rank::latest(choices).unwrap_or(Follow::Never))?;
    }
    let (what, mut status) = (if context.name() == "chgrp" { "group" } else { "ownership" }, 0);
    for file in &files {
        let name = quoted(file);
        let problem = match look(context.fs(), file, !flags.no_dereference) {
            Err(error) => format!("cannot access {name}: {error}"),
            Ok(_) if !allowed => {
                format!("changing {what} of {name}: Operation not permitted (the only user is {USER})")
            }
            Ok(_) => {
                if flags.verbose {
                    writeln!(context.stdout(), "{what} of {name} retained as {USER}")?;
                }
                continue;
            }
        };
        status = 1;
        if !flags.quiet {
            context.warn(problem);
        }
    }
    Ok(status)
}

/// The roots and all that they hold, each folder after its content.
fn with_contents(context: &Context, roots: &[Vec<u8>], follow: Follow) -> Outcome<Vec<Vec<u8>>> {
    let mut paths = Vec::new();
    for root in roots {
        let mut walk = Walk::new(context, root, follow);
        while let Some(step) = walk.step_reporting()? {
            match step {
                Step::Visit(entry) if !entry.is_dir() => paths.push(entry.path),
                Step::Leave(entry) => paths.push(entry.path),
                _ => {}
            }
        }
    }
    Ok(paths)
}
