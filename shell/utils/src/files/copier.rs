//! Copying files and trees, for `cp`, `install`, and `mv` between mounts.

use std::collections::HashMap;
use std::io::{self, Write};

use heimdall_command::quote::{bare, quoted};
use heimdall_command::{Context, Failure, Input, Outcome, Output, Stream, kind_of};
use heimdall_vfs::{Edit, ErrorKind, Metadata, OpenOptions, path};

use super::destination::{Backup, Overwrite, check_kinds, describe_transfer, is_inside, is_same_name, same_file};
use crate::shared::lines::copy_all;
use crate::shared::walk::{Entry, Follow, Step, Walk};

/// What a copy of a file is.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Method {
    #[default]
    Content,
    Attributes,
    HardLink,
    Symlink,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Preserve {
    pub mode: bool,
    pub times: bool,
    pub links: bool,
}

impl Preserve {
    pub const ALL: Self = Self { mode: true, times: true, links: true };
}

#[derive(Default)]
pub(super) struct Settings {
    pub recursive: bool,
    pub method: Method,
    pub preserve: Preserve,
    /// New files get the usual mode, whatever the source has.
    pub default_mode: bool,
    pub overwrite: Overwrite,
    /// A file that cannot be opened is removed first.
    pub force: bool,
    pub remove_first: bool,
    pub one_file_system: bool,
    pub backup: Option<Backup>,
    pub verbose: bool,
}

pub(super) struct Copier<'a> {
    context: &'a Context<'a>,
    follow: Follow,
    settings: Settings,
    /// The first copy of each file that has several names.
    copies: HashMap<(u64, u64), Vec<u8>>,
}

impl<'a> Copier<'a> {
    pub fn new(context: &'a Context<'a>, follow: Follow, settings: Settings) -> Self {
        Self { context, follow, settings, copies: HashMap::new() }
    }

    /// Says whether all went well. What did not has been reported.
    pub fn copy(&mut self, source: &[u8], target: &[u8]) -> Outcome<bool> {
        let mut walk = Walk::new(self.context, source, self.follow);
        let (mut folders, mut all_copied) = (Vec::<Folder>::new(), true);
        while let Some(step) = walk.step()? {
            let done = match step {
                Step::Visit(entry) => {
                    let target =
                        folders.last().map_or(target.to_vec(), |parent| path::join(&parent.path, entry.name()));
                    if entry.is_dir() {
                        let entered = self.enter_folder(&entry, target, folders.first());
                        if !matches!(entered, Ok(Some(_))) {
                            walk.skip();
                        }
                        entered.map(|folder| folders.extend(folder))
                    } else {
                        self.copy_file(&entry, &target)
                    }
                }
                Step::Leave(entry) => folders.pop().map_or(Ok(()), |folder| self.leave_folder(&entry, &folder)),
                Step::Missing(path, error) => Err(cannot("stat", &path, error)),
                Step::Unreadable(path, error) => Err(cannot("access", &path, error)),
                Step::Loop { link, .. } => {
                    Err(Failure::new(format!("cannot copy cyclic symbolic link {}", quoted(&link))))
                }
            };
            all_copied &= self.context.attempt(done)?.is_some();
        }
        Ok(all_copied)
    }

    fn enter_folder(&self, entry: &Entry, target: Vec<u8>, top: Option<&Folder>) -> Outcome<Option<Folder>> {
        let (fs, source) = (self.context.fs(), &entry.path[..]);
        let found = entry.metadata(fs)?;
        if !self.settings.recursive {
            return Err(Failure::new(format!("-r not specified; omitting directory {}", quoted(source))));
        }
        if let Some(top) = top {
            if top.made.is_same_file(found) {
                let (source, target) = (quoted(&top.source), quoted(&top.path));
                return Err(Failure::new(format!("cannot copy a directory, {source}, into itself, {target}")));
            }
            if self.settings.one_file_system && found.device != top.source_device {
                fs.create_dir_all(&target)?;
                return Ok(None);
            }
        }
        let existing = fs.metadata(&target).ok();
        match &existing {
            Some(existing) if existing.is_same_file(found) => return Err(same_file(source, &target)),
            Some(existing) => check_kinds(source, found, &target, existing)?,
            None => {
                // It must be writable while it is being filled.
                let mode = if self.settings.default_mode { 0o777 } else { found.mode & 0o777 | 0o700 };
                fs.create_dir(&target, mode).map_err(|error| cannot("create directory", &target, error))?;
                self.announce(source, &target, None)?;
            }
        }
        let (made, is_new) = (fs.metadata(&target)?, existing.is_none());
        Ok(Some(Folder { source: source.to_vec(), source_device: found.device, path: target, made, is_new }))
    }

    fn leave_folder(&self, entry: &Entry, folder: &Folder) -> Outcome<()> {
        let (fs, settings) = (self.context.fs(), &self.settings);
        let found = entry.metadata(fs)?;
        if folder.is_new && !settings.default_mode && found.mode & 0o700 != 0o700 {
            fs.set_mode(&folder.path, found.mode & 0o777 & !fs.umask())?;
        }
        self.preserve(found, &folder.path)
    }

    fn copy_file(&mut self, entry: &Entry, target: &[u8]) -> Outcome<()> {
        let (fs, source) = (self.context.fs(), &entry.path[..]);
        let found = entry.metadata(fs).map_err(|error| cannot("stat", source, error))?;
        if found.is_symlink() && self.follow.at_depth(entry.depth) {
            return Err(cannot("stat", source, ErrorKind::NotFound));
        }
        let is_here = || fs.metadata(path::dirname(target)).and_then(|it| Ok(it.is_same_file(&fs.metadata(".")?)));
        if self.settings.method == Method::Symlink && !source.starts_with(b"/") && !is_here().unwrap_or(true) {
            let problem = "can make relative symbolic links only in current directory";
            return Err(Failure::new(format!("{}: {problem}", bare(target))));
        }
        let earlier_copy = self.copies.get(&(found.device, found.inode));
        let mut backup = None;
        let existing = fs.symlink_metadata(target).ok();
        let mut replaces_name = false;
        if let Some(existing) = existing {
            let behind = if found.is_symlink() { None } else { fs.metadata(target).ok() };
            if !self.may_replace(source, found, target, &existing, behind.as_ref())? {
                return Ok(());
            }
            let links = matches!(self.settings.method, Method::HardLink | Method::Symlink);
            if let Some(rule) = &self.settings.backup {
                backup = Some(rule.make(fs, target)?);
            } else if self.settings.remove_first
                && self.settings.method == Method::Content
                && !found.is_symlink()
                && earlier_copy.is_none()
            {
                replaces_name = true;
            } else if self.settings.remove_first
                || found.is_symlink()
                || earlier_copy.is_some()
                || (links && self.settings.force)
            {
                fs.remove_file(target).map_err(|error| cannot("remove", target, error))?;
            } else if behind.is_none() {
                return Err(Failure::new(format!("not writing through dangling symlink {}", quoted(target))));
            }
        }
        self.announce(source, target, backup.as_deref())?;
        let link_failed = |kind, error| {
            Failure::about(format!("cannot create {kind} link {} to {}", quoted(target), quoted(source)), error)
        };
        match (self.settings.method, earlier_copy) {
            (Method::Symlink, _) => return fs.symlink(source, target).map_err(|error| link_failed("symbolic", error)),
            (Method::HardLink, _) => {
                let is_followed = !found.is_symlink() && fs.read_link(source).is_ok();
                let original = if is_followed { fs.canonicalize(source)? } else { source.to_vec() };
                return fs.hard_link(original, target).map_err(|error| link_failed("hard", error));
            }
            (_, Some(earlier)) => return fs.hard_link(earlier, target).map_err(|error| link_failed("hard", error)),
            _ if found.is_symlink() => {
                fs.symlink(fs.read_link(source)?, target)
                    .map_err(|error| cannot("create symbolic link", target, error))?;
            }
            _ if !found.is_file() && entry.depth > 0 => {
                return Err(cannot("create special file", target, ErrorKind::NotPermitted));
            }
            _ => self.copy_content(source, found, target, replaces_name)?,
        }
        if self.settings.preserve.links && found.links > 1 {
            self.copies.insert((found.device, found.inode), target.to_vec());
        }
        self.preserve(found, target)
    }

    /// `behind` is what `existing` leads to.
    fn may_replace(
        &self,
        source: &[u8],
        found: &Metadata,
        target: &[u8],
        existing: &Metadata,
        behind: Option<&Metadata>,
    ) -> Outcome<bool> {
        let (fs, settings) = (self.context.fs(), &self.settings);
        if settings.overwrite.never {
            return Ok(false);
        }
        let removes_target = settings.remove_first || settings.backup.is_some();
        let is_same = match fs.metadata(source) {
            _ if is_same_name(fs, source, target) => true,
            Ok(content) if !existing.is_symlink() && is_inside(fs, source, target) => content.is_same_file(existing),
            _ => !removes_target && behind.is_some_and(|behind| behind.is_file() && behind.is_same_file(found)),
        };
        match is_same {
            true if settings.method == Method::HardLink => return Ok(false),
            true => return Err(same_file(source, target)),
            false => check_kinds(source, found, target, existing)?,
        }
        settings.overwrite.allows(self.context, found, target, behind.unwrap_or(existing))
    }

    /// With `replaces_name` the copy is a new file, but the old one goes only once that is whole.
    fn copy_content(&self, source: &[u8], found: &Metadata, target: &[u8], replaces_name: bool) -> Outcome<()> {
        let (context, settings, fs) = (self.context, &self.settings, self.context.fs());
        let opened = context.open(source, OpenOptions::READ);
        let stream =
            opened.map_err(|error| Failure::about(format!("cannot open {} for reading", quoted(source)), error))?;
        let mode = if settings.default_mode { 0o666 } else { found.mode & 0o777 };
        let mut edit = None;
        let mut create_anew = || -> io::Result<Output> {
            let file =
                edit.insert(Edit::retry(context.cancel(), || fs.edit_name(target))?).create(mode & !fs.umask())?;
            Ok(Output::new(Some(context.descriptors().limited(file.into())), context.cancel().clone()))
        };
        let options = OpenOptions::REPLACE.mode(mode).truncate(settings.method == Method::Content);
        let created = if replaces_name { create_anew() } else { context.output(target, options) };
        let mut out = match created {
            Err(error) if settings.force && kind_of(&error) == ErrorKind::PermissionDenied => create_anew(),
            Err(_) if target.ends_with(b"/") => Err(ErrorKind::NotADirectory.into()),
            opened => opened,
        }
        .map_err(|error| cannot("create regular file", target, error))?;
        let permitted = match (out.file(), stream.as_file()) {
            (Some(copy), Some(original)) if settings.preserve.mode && found.is_file() => copy.copy_acl(original),
            _ => Ok(()),
        };
        let stream = if settings.method == Method::Content { stream } else { Stream::null() };
        match permitted.map_err(io::Error::from).and_then(|()| copy_all(&mut Input::new(context, stream), &mut out)) {
            Ok(_) => out.close().and_then(|()| Ok(edit.map_or(Ok(()), Edit::commit)?)),
            Err(error) => {
                out.discard();
                Err(error)
            }
        }
        .map_err(|error| Failure::about(format!("error writing {}", quoted(target)), error))
    }

    fn preserve(&self, found: &Metadata, target: &[u8]) -> Outcome<()> {
        let (fs, preserve) = (self.context.fs(), self.settings.preserve);
        if preserve.times {
            fs.set_times(target, Some(found.accessed), Some(found.modified), !found.is_symlink())
                .map_err(|error| Failure::about(format!("preserving times for {}", quoted(target)), error))?;
        }
        if preserve.mode && !found.is_symlink() {
            fs.set_mode(target, found.mode)
                .map_err(|error| Failure::about(format!("preserving permissions for {}", quoted(target)), error))?;
        }
        Ok(())
    }

    fn announce(&self, source: &[u8], target: &[u8], backup: Option<&[u8]>) -> Outcome<()> {
        if self.settings.verbose {
            writeln!(self.context.stdout(), "{}", describe_transfer(source, target, backup))?;
        }
        Ok(())
    }
}

/// A folder that is being filled.
struct Folder {
    source: Vec<u8>,
    source_device: u64,
    path: Vec<u8>,
    made: Metadata,
    is_new: bool,
}

/// `cannot ACTION 'name': error`
pub(super) fn cannot(action: &str, name: &[u8], error: impl Into<io::Error>) -> Failure {
    Failure::about(format_args!("cannot {action} {}", quoted(name)), error)
}
