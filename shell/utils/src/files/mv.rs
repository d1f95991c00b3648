//! `mv`

use std::io::Write;

use heimdall_command::flags::{Options, Rank};
use heimdall_command::quote::quoted;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_vfs::{ErrorKind, Metadata};

use super::copier::{Copier, Preserve, Settings, cannot};
use super::destination::{
    Backup, Destination, Overwrite, check_kinds, describe_transfer, is_inside, same_file, without_trailing_slashes,
};
use crate::shared::walk::Follow;

flags! {
    /// Renames SOURCE to DEST, or moves each SOURCE into a folder.
    struct Flags: "[OPTION]... SOURCE... DEST" {
        /// keep a replaced file: none, simple, numbered or existing
        backup: Option<Vec<u8>> = "--backup[=CONTROL]",
        /// keep a replaced file as FILE~
        short_backup: bool = "-b",
        /// overwrite without asking
        force: Rank = "-f --force",
        /// ask before overwriting
        ask: Rank = "-i --interactive",
        /// never overwrite
        no_clobber: Rank = "-n --no-clobber",
        /// remove slashes from the end of each source
        strip_slashes: bool = "--strip-trailing-slashes",
        /// the suffix of a backup
        suffix: Option<Vec<u8>> = "-S --suffix=SUFFIX",
        /// move every operand into DIRECTORY
        folder: Option<Vec<u8>> = "-t --target-directory=DIRECTORY",
        /// DEST is the new name, even if it is a folder
        never_folder: bool = "-T --no-target-directory",
        /// overwrite only older files
        update_older: bool = "-u",
        /// overwrite all, none or older files
        update: Option<Vec<u8>> = "--update[=WHICH]",
        /// name each move
        verbose: bool = "-v --verbose",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, mut sources) = Flags::parse(context)?;
    let update = flags.update.as_deref().or(flags.update_older.then_some(b""));
    let mover = Mover {
        context,
        overwrite: Overwrite::new(flags.no_clobber, flags.ask, flags.force, update)?,
        backup: Backup::new(context, flags.short_backup, &flags.backup, &flags.suffix)?,
        verbose: flags.verbose,
    };
    if mover.backup.is_some() && flags.no_clobber > flags.ask.max(flags.force) {
        return Err(Failure::usage("options --backup and --no-clobber are mutually exclusive"));
    }
    let destination = Destination::take(context.fs(), &mut sources, flags.folder.as_deref(), flags.never_folder)?;
    let mut filled = std::collections::HashSet::new();
    for source in &sources {
        let source = if flags.strip_slashes { without_trailing_slashes(source) } else { source };
        let target = destination.for_source(source);
        let is_last_copy = filled.contains(&target) && mover.backup.is_none() && !mover.overwrite.never;
        if is_last_copy && context.fs().symlink_metadata(source).is_ok() {
            context.complain(format!("will not overwrite just-created {} with {}", quoted(&target), quoted(source)));
        } else if context.attempt(mover.move_to(source, &target))? == Some(true) {
            filled.insert(target);
        }
    }
    Ok(0)
}

struct Mover<'a> {
    context: &'a Context<'a>,
    overwrite: Overwrite,
    backup: Option<Backup>,
    verbose: bool,
}

impl Mover<'_> {
    /// Says whether the file was moved.
    fn move_to(&self, source: &[u8], target: &[u8]) -> Outcome<bool> {
        let fs = self.context.fs();
        let found = fs.symlink_metadata(source).map_err(|error| cannot("stat", source, error))?;
        let mut backup = None;
        if let Ok(existing) = fs.symlink_metadata(target) {
            let leads_there = found.is_symlink() && fs.metadata(source).is_ok_and(|it| it.is_same_file(&existing));
            if !self.overwrite.never && (found.is_same_file(&existing) || leads_there) {
                return Err(same_file(source, target));
            }
            if !self.overwrite.allows(self.context, &found, target, &existing)? {
                return Ok(false);
            }
            match &self.backup {
                Some(rule) => backup = Some(rule.make(fs, target)?),
                None => check_kinds(source, &found, target, &existing)?,
            }
        }
        let (from, to) = (quoted(source), quoted(target));
        match fs.rename(source, target) {
            Ok(()) => {}
            Err(error) if error.kind() != ErrorKind::Busy && found.is_dir() && is_inside(fs, target, source) => {
                return Err(Failure::new(format!("cannot move {from} to a subdirectory of itself, {to}")));
            }
            Err(error) if error.kind() == ErrorKind::CrossDevice => self.move_between_mounts(source, &found, target)?,
            Err(error) => return Err(Failure::about(format!("cannot move {from} to {to}"), error)),
        }
        if self.verbose {
            writeln!(self.context.stdout(), "renamed {}", describe_transfer(source, target, backup.as_deref()))?;
        }
        Ok(true)
    }

    fn move_between_mounts(&self, source: &[u8], found: &Metadata, target: &[u8]) -> Outcome<()> {
        let fs = self.context.fs();
        // A regular file is replaced in one step, so it survives a copy that the quota refuses.
        let removed = match fs.symlink_metadata(target) {
            Ok(existing) if existing.is_dir() => fs.remove_dir(target),
            Ok(_) if !found.is_file() => fs.remove_file(target),
            _ => Ok(()),
        };
        removed
            .map_err(|error| Failure::about(format!("cannot move {} to {}", quoted(source), quoted(target)), error))?;
        // A plain file is rewritten, and so keeps its ACL. Neither a link's target nor another name may change.
        let remove_first = fs.symlink_metadata(target).is_ok_and(|existing| !existing.is_file() || existing.links > 1);
        let settings =
            Settings { recursive: true, remove_first, force: true, preserve: Preserve::ALL, ..Settings::default() };
        if !Copier::new(self.context, Follow::Never, settings).copy(source, target)? {
            return Err(Failure::new(format!("{} was not copied whole, so it stays", quoted(source))));
        }
        fs.remove_all(source).map_err(|error| cannot("remove", source, error))
    }
}
