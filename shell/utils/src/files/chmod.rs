//! `chmod`

use std::io::Write;

use heimdall_command::flags::{Options, Until};
use heimdall_command::quote::{curly, quoted};
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::expect_operands;
use heimdall_shell_common::mode::{ModeChange, permissions};

use crate::shared::walk::{Entry, Follow, Step, Walk};

flags! {
    /// Changes permissions. MODE is octal, as in `644`, or symbolic, as in `u+x,go-w`.
    struct Flags: "[OPTION]... MODE FILE..." {
        /// name each file whose mode changes
        changes: bool = "-c --changes",
        /// print no errors
        quiet: bool = "-f --silent --quiet",
        /// name every file
        verbose: bool = "-v --verbose",
        /// use the mode of RFILE instead of MODE
        reference: Option<Vec<u8>> = "--reference=RFILE",
        /// these have no effect: / is read-only
        _root: bool = "--preserve-root --no-preserve-root",
        /// change folders with all that they hold
        recursive: bool = "-R --recursive",
    }
}

const SET_ID: u32 = 0o6000;

pub(super) fn run(context: &Context) -> Outcome {
    let options_end = context.args().iter().position(|arg| arg == b"--").unwrap_or(usize::MAX);
    let (mut args, mut modes) = (Vec::new(), Vec::new());
    for (at, arg) in context.args().iter().enumerate() {
        let is_mode =
            at < options_end && matches!(arg[..], [b'-', second, ..] if b"rwxXstugoa01234567".contains(&second));
        if is_mode { &mut modes } else { &mut args }.push(arg.clone());
    }
    let (flags, mut files) = Flags::parse_from(context, &args, Until::DoubleDash)?;
    let has_mode_operand = modes.is_empty() && flags.reference.is_none();
    expect_operands(&files, 1 + usize::from(has_mode_operand), usize::MAX)?;
    let text = match &flags.reference {
        Some(file) => (context.fs().metadata(file).map(|found| format!("{:05o}", found.mode).into()))
            .map_err(|error| Failure::about(format!("failed to get attributes of {}", quoted(file)), error))?,
        None if has_mode_operand => files.remove(0),
        None => modes.join(&b','),
    };
    let change = ModeChange::parse(&text).ok_or_else(|| Failure::usage(format!("invalid mode: {}", curly(&text))))?;
    let mut status = 0;
    for file in &files {
        if flags.quiet && context.fs().metadata(file).is_err() {
            status = 1;
            continue;
        }
        let mut walk = Walk::new(context, file, Follow::Operands);
        while let Some(step) = walk.step_reporting()? {
            if let Step::Visit(entry) = step {
                context.attempt(apply(context, &flags, &change, &entry))?;
            }
            if !flags.recursive {
                break;
            }
        }
    }
    Ok(status)
}

fn apply(context: &Context, flags: &Flags, change: &ModeChange, entry: &Entry) -> Outcome<()> {
    let (fs, name) = (context.fs(), || quoted(&entry.path));
    let found = entry.metadata(fs)?;
    if found.is_symlink() {
        return match entry.depth {
            0 => Err(Failure::new(format!("cannot operate on dangling symlink {}", name()))),
            _ if flags.verbose => {
                Ok(writeln!(context.stdout(), "neither symbolic link {} nor referent has been changed", name())?)
            }
            _ => Ok(()),
        };
    }
    let mode = change.apply(found.mode, found.is_dir(), fs.umask());
    if mode != found.mode || entry.depth == 0 {
        fs.set_mode(&entry.path, mode)
            .map_err(|error| Failure::about(format!("changing permissions of {}", name()), error))?;
    }
    if mode & SET_ID != 0 && fs.metadata(&entry.path)?.mode & SET_ID != mode & SET_ID {
        return Err(Failure::new(format!("{}: set-ID bits cannot be set in a folder of the host", name())));
    }
    let shown = |mode| format!("{mode:04o} ({})", permissions(mode));
    if mode != found.mode && (flags.verbose || flags.changes) {
        writeln!(context.stdout(), "mode of {} changed from {} to {}", name(), shown(found.mode), shown(mode))?;
    } else if flags.verbose {
        writeln!(context.stdout(), "mode of {} retained as {}", name(), shown(mode))?;
    }
    Ok(())
}
