//! `ln`

use std::io::Write;

use heimdall_command::flags::{Options, Rank};
use heimdall_command::quote::{bare, quoted};
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::confirm;
use heimdall_vfs::{ErrorKind, path};

use super::destination::{Backup, Destination, is_inside, is_same_name, same_file};
use super::realpath::relative_path;

flags! {
    /// Makes a link to TARGET: a hard one, unless -s is given.
    struct Flags: "[OPTION]... TARGET... [LINK | DIRECTORY]" {
        /// keep a replaced file: none, simple, numbered or existing
        backup: Option<Vec<u8>> = "--backup[=CONTROL]",
        /// keep a replaced file as FILE~
        short_backup: bool = "-b",
        /// replace a file that is in the way
        force: Rank = "-f --force",
        /// ask before replacing
        ask: Rank = "-i --interactive",
        /// link to what a TARGET that is a symlink leads to
        logical: Rank = "-L --logical",
        /// a LINK that is a symlink to a folder is not that folder
        no_dereference: bool = "-n --no-dereference",
        /// link to a symlink itself (the default)
        physical: Rank = "-P --physical",
        /// with -s, store the path from the link to TARGET
        relative: bool = "-r --relative",
        /// make symlinks
        symbolic: bool = "-s --symbolic",
        /// the suffix of a backup
        suffix: Option<Vec<u8>> = "-S --suffix=SUFFIX",
        /// make the links in DIRECTORY
        folder: Option<Vec<u8>> = "-t --target-directory=DIRECTORY",
        /// LINK is the link's name, even if it is a folder
        never_folder: bool = "-T --no-target-directory",
        /// name each link
        verbose: bool = "-v --verbose",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, mut targets) = Flags::parse(context)?;
    if flags.relative && !flags.symbolic {
        return Err(Failure::new("cannot do --relative without --symbolic"));
    }
    let fs = context.fs();
    let backup = Backup::new(context, flags.short_backup, &flags.backup, &flags.suffix)?;
    let folder = flags.folder.as_deref().or((targets.len() == 1 && !flags.never_folder).then_some(b"."));
    let names_symlink = matches!(&targets[..], [_, last] if folder.is_none() && fs.read_link(last).is_ok());
    let never_folder = flags.never_folder || (flags.no_dereference && names_symlink);
    let destination = Destination::take(fs, &mut targets, folder, never_folder)?;
    for target in &targets {
        context.attempt(link(context, &flags, backup.as_ref(), target, &destination.for_source(target)))?;
    }
    Ok(0)
}

fn link(context: &Context, flags: &Flags, backup: Option<&Backup>, target: &[u8], name: &[u8]) -> Outcome<()> {
    let fs = context.fs();
    let source = source_of(context, flags, target, name)?;
    let mut backup_note = String::new();
    if let Ok(existing) = fs.symlink_metadata(name)
        && (flags.force.is_set() || flags.ask.is_set() || backup.is_some())
    {
        if existing.is_dir() {
            return Err(Failure::new(format!("{}: cannot overwrite directory", bare(name))));
        }
        if is_same_name(fs, target, name) || (!flags.symbolic && !existing.is_symlink() && is_inside(fs, target, name))
        {
            return Err(same_file(target, name));
        }
        if flags.ask > flags.force && !confirm(context, format_args!("replace {}", quoted(name)))? {
            return Ok(());
        }
        match backup {
            Some(rule) => backup_note = format!("{} ~ ", quoted(&rule.make(fs, name)?)),
            None => fs.remove_file(name).map_err(|error| super::copier::cannot("remove", name, error))?,
        }
    }
    let (kind, arrow, made) = match flags.symbolic {
        true => ("symbolic", "->", fs.symlink(&source, name)),
        false => ("hard", "=>", fs.hard_link(&source, name)),
    };
    let (name, source) = (quoted(name), quoted(&source));
    match made {
        Ok(()) if flags.verbose => Ok(writeln!(context.stdout(), "{backup_note}{name} {arrow} {source}")?),
        Ok(()) => Ok(()),
        Err(error) if flags.symbolic || error.kind() == ErrorKind::AlreadyExists => {
            Err(Failure::about(format!("failed to create {kind} link {name}"), error))
        }
        Err(error) => Err(Failure::about(format!("failed to create hard link {name} => {source}"), error)),
    }
}

/// The text of a symlink, or the file that a hard link shares.
fn source_of(context: &Context, flags: &Flags, target: &[u8], name: &[u8]) -> Outcome<Vec<u8>> {
    let fs = context.fs();
    if flags.relative {
        return Ok(relative_path(&fs.canonicalize_missing(target)?, &fs.canonicalize_missing(path::dirname(name))?));
    }
    if flags.symbolic {
        return Ok(target.to_vec());
    }
    let inaccessible = |error| Failure::about(format!("failed to access {}", quoted(target)), error);
    let source =
        if flags.logical > flags.physical { fs.canonicalize(target).map_err(inaccessible)? } else { target.to_vec() };
    if fs.symlink_metadata(&source).map_err(inaccessible)?.is_dir() {
        return Err(Failure::new(format!("{}: hard link not allowed for directory", bare(target))));
    }
    Ok(source)
}
