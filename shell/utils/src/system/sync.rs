//! `sync`

use heimdall_command::flags::Options;
use heimdall_command::quote::quoted;
use heimdall_command::{Context, Failure, Outcome, flags};

flags! {
    /// Flushes each FILE to the disk, or without one, all that has been written.
    struct Flags: "[OPTION] [FILE]..." {
        /// flush at least the content
        data: bool = "-d --data",
        /// flush the whole filesystem of each FILE
        file_system: bool = "-f --file-system",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let ((flags, files), fs) = (Flags::parse(context)?, context.fs());
    if flags.data && flags.file_system {
        return Err(Failure::new("cannot specify both --data and --file-system"));
    }
    if flags.data && files.is_empty() {
        return Err(Failure::new("--data needs at least one argument"));
    }
    for file in &files {
        if let Err(error) = fs.metadata(file) {
            context.report(format!("error opening {}", quoted(file)), error)?;
        } else if !flags.file_system
            && let Err(error) = fs.sync(file)
        {
            context.report(format!("error syncing {}", quoted(file)), error)?;
        }
    }
    if files.is_empty() || flags.file_system {
        fs.sync_all()?;
    }
    Ok(0)
}
