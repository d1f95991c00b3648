//! `chown` and `chgrp`

use std::io::Write;

use bstr::ByteSlice;

use crate::Context;
use crate::command::flags::Options;
use crate::command::{Outcome, flags};
use crate::utils::shared::arguments::expect_operands;
use crate::utils::shared::quote::quoted;
use crate::utils::shared::user::{USER, is_the_user};
use crate::utils::shared::walk::look;

flags! {
    /// Every file belongs to the one user and the one group, so this succeeds only if OWNER names those.
    struct Flags: "[OPTION]... OWNER[:GROUP] FILE..." {
        /// these have no effect, since nothing changes
        _unused: bool = "-R --recursive -c --changes -H -L -P",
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
