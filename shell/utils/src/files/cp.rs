//! `cp`

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Rank};
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::choose;
use heimdall_vfs::path;

use super::copier::{Copier, Method, Preserve, Settings, cannot};
use super::destination::{Backup, Destination, Overwrite, without_trailing_slashes};
use crate::shared::walk::Follow;

flags! {
    /// Copies SOURCE to DEST, or each SOURCE into a folder.
    struct Flags: "[OPTION]... SOURCE... DEST" {
        /// the same as -dR --preserve=all
        archive: Rank = "-a --archive",
        /// copy only the attributes, not the content
        attributes_only: bool = "--attributes-only",
        /// keep a replaced file: none, simple, numbered or existing
        backup: Option<Vec<u8>> = "--backup[=CONTROL]",
        /// keep a replaced file as FILE~
        short_backup: bool = "-b",
        /// the same as -P --preserve=links
        keep_links: Rank = "-d",
        /// remove a destination that cannot be opened
        force: bool = "-f --force",
        /// ask before overwriting
        ask: Rank = "-i --interactive",
        /// follow symlinks that are operands
        follow_operands: Rank = "-H",
        /// make hard links
        link: bool = "-l --link",
        /// follow all symlinks
        follow_all: Rank = "-L --dereference",
        /// never overwrite
        no_clobber: Rank = "-n --no-clobber",
        /// follow no symlinks
        follow_none: Rank = "-P --no-dereference",
        /// keep modes and times
        preserve_usual: bool = "-p",
        /// keep any of mode, ownership, timestamps, links and all
        preserve: Vec<Vec<u8>> = "--preserve[=LIST]",
        /// do not keep these
        no_preserve: Vec<Vec<u8>> = "--no-preserve=LIST",
        /// repeat each source's path under the folder
        parents: bool = "--parents",
        /// copy folders with all that they hold
        recursive: bool = "-R -r --recursive",
        /// auto or never: the content is always copied
        reflink: Option<Vec<u8>> = "--reflink[=WHEN]",
        /// remove each destination first
        remove_destination: bool = "--remove-destination",
        /// auto, always or never: all make the same copy, since no file has holes
        sparse: Option<Vec<u8>> = "--sparse=WHEN",
        /// remove slashes from the end of each source
        strip_slashes: bool = "--strip-trailing-slashes",
        /// make symlinks
        symlink: bool = "-s --symbolic-link",
        /// the suffix of a backup
        suffix: Option<Vec<u8>> = "-S --suffix=SUFFIX",
        /// copy every operand into DIRECTORY
        folder: Option<Vec<u8>> = "-t --target-directory=DIRECTORY",
        /// DEST is the copy's name, even if it is a folder
        never_folder: bool = "-T --no-target-directory",
        /// overwrite only older files
        update_older: bool = "-u",
        /// overwrite all, none or older files
        update: Option<Vec<u8>> = "--update[=WHICH]",
        /// name each copy
        verbose: bool = "-v --verbose",
        /// stay on each source's mount
        one_file_system: bool = "-x --one-file-system",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, mut sources) = Flags::parse(context)?;
    if let Some(when) = &flags.sparse {
        choose(when, "--sparse", &[("auto", ()), ("always", ()), ("never", ())])?;
    }
    let settings = flags.settings(context)?;
    if settings.backup.is_some() && flags.no_clobber > flags.ask {
        return Err(Failure::usage("options --backup and --no-clobber are mutually exclusive"));
    }
    let follow = Rank::latest([
        (flags.follow_none.max(flags.archive).max(flags.keep_links), Follow::Never),
        (flags.follow_operands, Follow::Operands),
        (flags.follow_all, Follow::Always),
    ]);
    let follow = follow.unwrap_or(if settings.recursive && !flags.link { Follow::Never } else { Follow::Always });
    let destination = Destination::take(context.fs(), &mut sources, flags.folder.as_deref(), flags.never_folder)?;
    let mut copier = Copier::new(context, follow, settings);
    for source in &sources {
        let source = if flags.strip_slashes { without_trailing_slashes(source) } else { source };
        let target = match &destination {
            Destination::Folder(folder) if flags.parents => make_parents(context, source, folder, flags.verbose),
            Destination::File(_) if flags.parents => {
                return Err(Failure::usage("with --parents, the destination must be a directory"));
            }
            _ => Ok(destination.for_source(source)),
        };
        if let Some(target) = context.attempt(target)? {
            copier.copy(source, &target)?;
        }
    }
    Ok(0)
}

/// Repeats the folders above `source` in `folder`, and gives the name of the copy.
fn make_parents(context: &Context, source: &[u8], folder: &[u8], verbose: bool) -> Outcome<Vec<u8>> {
    let fs = context.fs();
    let below = |name: &[u8]| path::join(folder, name.trim_start_with(|character| character == '/'));
    fs.symlink_metadata(source).map_err(|error| cannot("stat", source, error))?;
    for end in without_trailing_slashes(source).find_iter("/").filter(|&end| end > 0) {
        let (original, copy) = (&source[..end], below(&source[..end]));
        if fs.metadata(&copy).is_err() {
            fs.create_dir(&copy, fs.metadata(original)?.mode | 0o700)
                .map_err(|error| cannot("make directory", &copy, error))?;
            if verbose {
                writeln!(context.stdout(), "{} -> {}", original.as_bstr(), copy.as_bstr())?;
            }
        }
    }
    Ok(below(source))
}

impl Flags {
    fn settings(&self, context: &Context) -> Outcome<Settings> {
        if matches!(self.reflink.as_deref(), Some(b"" | b"always")) {
            return Err(Failure::new("files cannot be cloned here; use --reflink=auto"));
        }
        if self.preserve.iter().flat_map(|list| list.split_str(",")).any(|word| word == b"xattr" || word == b"context")
        {
            return Err(Failure::new("extended attributes and security contexts cannot be copied here"));
        }
        let (kept, dropped) =
            (attributes(&self.preserve, "--preserve")?, attributes(&self.no_preserve, "--no-preserve")?);
        let (all, usual) = (self.archive.is_set(), self.archive.is_set() || self.preserve_usual);
        let update = self.update.as_deref().or(self.update_older.then_some(b""));
        Ok(Settings {
            recursive: self.recursive || all,
            method: match (self.link, self.symlink) {
                (true, true) => return Err(Failure::usage("cannot make both hard and symbolic links")),
                (true, _) => Method::HardLink,
                (_, true) => Method::Symlink,
                _ if self.attributes_only => Method::Attributes,
                _ => Method::Content,
            },
            preserve: Preserve {
                mode: (usual || kept.mode) && !dropped.mode,
                times: (usual || kept.times) && !dropped.times,
                links: (all || self.keep_links.is_set() || kept.links) && !dropped.links,
            },
            default_mode: dropped.mode,
            overwrite: Overwrite::new(self.no_clobber, self.ask, Rank::default(), update)?,
            force: self.force,
            remove_first: self.remove_destination,
            one_file_system: self.one_file_system,
            backup: Backup::new(context, self.short_backup, &self.backup, &self.suffix)?,
            verbose: self.verbose,
        })
    }
}

fn attributes(lists: &[Vec<u8>], option: &str) -> Outcome<Preserve> {
    let mut named = Preserve::default();
    let words = ["mode", "timestamps", "ownership", "links", "context", "xattr", "all"].map(|word| (word, word));
    for word in lists.iter().flat_map(|list| list.split_str(",")) {
        let word = if word.is_empty() { "" } else { choose(word, option, &words)? };
        named.mode |= matches!(word, "" | "all" | "mode");
        named.times |= matches!(word, "" | "all" | "timestamps");
        named.links |= matches!(word, "all" | "links");
    }
    Ok(named)
}
