//! `which`

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::{Context, Outcome, flags};
use heimdall_vfs::path;

use crate::shared::lines::write_line;

flags! {
    /// Prints the file in $PATH that each COMMAND stands for. The status is 1 if one has none.
    struct Flags: "[-as] COMMAND..." {
        /// print every such file
        all: bool = "-a",
        /// print nothing
        silent: bool = "-s",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, names) = Flags::parse(context)?;
    let search_path = context.variable("PATH").unwrap_or_else(|| b"/usr/bin:/bin".into());
    // The system folders are one, and scripts expect to find things in the second.
    let search_path = search_path.replace("/usr/local/bin:/usr/bin", "/usr/bin");
    let mut status = u8::from(names.is_empty());
    for name in &names {
        let mut files: Vec<_> = match name.contains(&b'/') {
            true => vec![name.clone()],
            false => search_path
                .split_str(":")
                .map(|folder| path::join(if folder.is_empty() { b"." } else { folder }, name))
                .collect(),
        };
        files.retain(|file| context.fs().metadata(file).is_ok_and(|found| found.is_file() && found.mode & 0o111 != 0));
        status |= u8::from(files.is_empty());
        for file in files.iter().take(if flags.all { usize::MAX } else { 1 }).filter(|_| !flags.silent) {
            write_line(&mut context.stdout(), file, b'\n')?;
        }
    }
    Ok(status)
}
