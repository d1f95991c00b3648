//! `install`

use std::io::Write;

use heimdall_command::flags::Options;
use heimdall_command::quote::{curly, quoted};
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::expect_operands;
use heimdall_shell_common::mode::ModeChange;
use heimdall_shell_common::user::{USER, is_the_user};
use heimdall_vfs::{Vfs, path};

use super::copier::{Copier, Preserve, Settings, cannot};
use super::destination::{Backup, Destination};
use super::mkdir::FolderMaker;
use crate::shared::walk::Follow;

flags! {
    /// Copies files and sets their mode, or makes folders.
    struct Flags: "[OPTION]... SOURCE... DEST" {
        /// keep a replaced file: none, simple, numbered or existing
        backup: Option<Vec<u8>> = "--backup[=CONTROL]",
        /// keep a replaced file as FILE~
        short_backup: bool = "-b",
        /// has no effect
        _copy: bool = "-c",
        /// leave a file alone that has the right content and mode
        compare: bool = "-C --compare",
        /// make each operand as a folder
        folders: bool = "-d --directory",
        /// make the folders above DEST
        parents: bool = "-D",
        /// the owner or the group, which must be the one user's
        owners: Vec<Vec<u8>> = "-o --owner=NAME -g --group=NAME",
        /// the mode, instead of 755
        mode: Option<Vec<u8>> = "-m --mode=MODE",
        /// keep the times
        keep_times: bool = "-p --preserve-timestamps",
        /// the suffix of a backup
        suffix: Option<Vec<u8>> = "-S --suffix=SUFFIX",
        /// copy every operand into DIRECTORY
        folder: Option<Vec<u8>> = "-t --target-directory=DIRECTORY",
        /// DEST is the copy's name, even if it is a folder
        never_folder: bool = "-T --no-target-directory",
        /// name each file
        verbose: bool = "-v --verbose",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let ((flags, mut sources), fs) = (Flags::parse(context)?, context.fs());
    if let Some(other) = flags.owners.iter().find(|name| !is_the_user(name)) {
        return Err(Failure::new(format!("invalid user {}: the only user is {USER}", curly(other))));
    }
    let text = flags.mode.as_deref().unwrap_or(b"755");
    let change = ModeChange::parse(text).ok_or_else(|| Failure::new(format!("invalid mode {}", curly(text))))?;
    let mode = change.apply(0, flags.folders, 0);
    let maker = FolderMaker { context, parents: true, announcement: flags.verbose.then_some("creating") };
    if flags.folders {
        expect_operands(&sources, 1, usize::MAX)?;
        for folder in &sources {
            if maker.make(folder, Some(mode))? {
                context.attempt(
                    fs.set_mode(folder, mode).map_err(|error| cannot("change permissions of", folder, error)),
                )?;
            }
        }
        return Ok(0);
    }
    let parent =
        flags.folder.as_deref().or(sources.get(1).filter(|_| sources.len() == 2).map(|target| path::dirname(target)));
    if let Some(parent) = parent.filter(|_| flags.parents)
        && !maker.make(parent, Some(0o755))?
    {
        return Ok(1);
    }
    let destination = Destination::take(fs, &mut sources, flags.folder.as_deref(), flags.never_folder)?;
    let backup = Backup::new(context, flags.short_backup, &flags.backup, &flags.suffix)?;
    let announces_removal = flags.verbose && backup.is_none();
    let preserve = Preserve { times: flags.keep_times, ..Preserve::default() };
    let settings = Settings { remove_first: true, preserve, backup, verbose: flags.verbose, ..Settings::default() };
    let mut copier = Copier::new(context, Follow::Always, settings);
    for source in &sources {
        let target = destination.for_source(source);
        if fs.metadata(source).is_ok_and(|found| found.is_dir()) {
            context.complain(format_args!("omitting directory {}", quoted(source)));
        } else if !(flags.compare && is_current(fs, source, &target, mode)) {
            if announces_removal && fs.symlink_metadata(&target).is_ok() {
                writeln!(context.stdout(), "removed {}", quoted(&target))?;
            }
            if copier.copy(source, &target)? {
                context.attempt(
                    fs.set_mode(&target, mode).map_err(|error| cannot("change permissions of", &target, error)),
                )?;
            }
        }
    }
    Ok(0)
}

fn is_current(fs: &Vfs, source: &[u8], target: &[u8], mode: u32) -> bool {
    fs.metadata(target).is_ok_and(|found| found.mode == mode)
        && fs.read(source).is_ok_and(|content| fs.read(target).is_ok_and(|old| old == content))
}
