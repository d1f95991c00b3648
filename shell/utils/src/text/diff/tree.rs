//! Pairs up what two operands hold.

use std::collections::BTreeMap;
use std::time::SystemTime;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome, kind_of};
use heimdall_vfs::path::{basename, join};
use heimdall_vfs::{ErrorKind, FileKind, Metadata};

use super::Settings;

pub(super) struct Side {
    pub path: Vec<u8>,
    /// Absent for a missing file that `-N` lets count as empty.
    pub metadata: Option<Metadata>,
}

impl Side {
    pub fn modified(&self) -> SystemTime {
        match &self.metadata {
            Some(found) if found.is_file() && self.path != b"-" => found.modified,
            Some(_) => SystemTime::now(),
            None => SystemTime::UNIX_EPOCH,
        }
    }

    fn is(&self, kind: FileKind) -> bool {
        self.metadata.as_ref().is_some_and(|found| found.kind == kind)
    }

    fn description(&self) -> &'static [u8] {
        match self.metadata.as_ref().map(|found| (found.kind, found.len)) {
            None | Some((FileKind::File, 0)) => b"regular empty file",
            Some((FileKind::File, _)) => b"regular file",
            Some((FileKind::Directory, _)) => b"directory",
            Some((FileKind::Symlink, _)) => b"symbolic link",
            Some(_) => b"special file",
        }
    }
}

/// Two folders that are being compared, and the names that are left, each with the sides that have it.
struct Level {
    sides: [Side; 2],
    names: BTreeMap<Vec<u8>, [bool; 2]>,
}

struct Trees<'a> {
    settings: &'a Settings<'a>,
    open: Vec<Level>,
}

/// Whether the operands differ. Trouble with one file is reported, and the rest go on.
pub(super) fn compare(settings: &Settings, operands: [Vec<u8>; 2]) -> Outcome<bool> {
    let (context, mut trees) = (settings.context, Trees { settings, open: Vec::new() });
    let mut differ = context.attempt(trees.visit(operands))?.unwrap_or(false);
    while let Some(level) = trees.open.last_mut() {
        context.cancel().check()?;
        let Some((name, present)) = level.names.pop_first() else {
            trees.open.pop();
            continue;
        };
        if (0..2).all(|side| present[side] || may_be_missing(settings, side)) {
            let paths = level.sides.each_ref().map(|side| join(&side.path, &name));
            differ |= context.attempt(trees.visit(paths))?.unwrap_or(false);
        } else {
            settings.say(&[b"Only in ", &level.sides[usize::from(present[1])].path, b": ", &name])?;
            differ = true;
        }
    }
    Ok(differ)
}

fn may_be_missing(settings: &Settings, side: usize) -> bool {
    settings.flags.new_file || (side == 0 && settings.flags.new_first_file)
}

impl Trees<'_> {
    fn look(&self, paths: [Vec<u8>; 2]) -> Outcome<Option<[Side; 2]>> {
        let context = self.settings.context;
        let found = paths.each_ref().map(|path| match &path[..] {
            b"-" => context.descriptors().get(0)?.metadata(),
            _ if self.settings.flags.no_dereference && !path.starts_with(b"/dev/") => {
                Ok(context.fs().symlink_metadata(path)?)
            }
            _ => context.descriptors().metadata(context.fs(), path),
        });
        let has_one = found.iter().any(Result::is_ok);
        let mut sides = Vec::new();
        for (index, (path, found)) in paths.into_iter().zip(found).enumerate() {
            match found {
                Ok(found) => sides.push(Side { path, metadata: Some(found) }),
                Err(error)
                    if has_one && kind_of(&error) == ErrorKind::NotFound && may_be_missing(self.settings, index) =>
                {
                    sides.push(Side { path, metadata: None });
                }
                Err(error) => context.report(path.as_bstr(), error)?,
            }
        }
        Ok(sides.try_into().ok())
    }

    fn visit(&mut self, paths: [Vec<u8>; 2]) -> Outcome<bool> {
        let (settings, is_top) = (self.settings, self.open.is_empty());
        let Some(mut sides) = self.look(paths)? else { return Ok(false) };
        let all_are = |sides: &[Side; 2], kind| sides.iter().all(|side| side.is(kind) || side.metadata.is_none());
        if is_top
            && !all_are(&sides, FileKind::Directory)
            && let Some(folder) = sides.iter().position(|side| side.is(FileKind::Directory))
        {
            let mut paths = sides.map(|side| side.path);
            if paths[1 - folder] == b"-" {
                return Err(Failure::new("cannot compare '-' to a directory"));
            }
            paths[folder] = join(&paths[folder], basename(&paths[1 - folder]));
            let Some(found) = self.look(paths)? else { return Ok(false) };
            sides = found;
        }
        let [old, new] = &sides;
        if all_are(&sides, FileKind::Directory) {
            if is_top || settings.flags.recursive {
                self.enter(sides)?;
            } else {
                settings.say(&[b"Common subdirectories: ", &old.path, b" and ", &new.path])?;
            }
            Ok(false)
        } else if old.is(FileKind::Symlink) && new.is(FileKind::Symlink) {
            let differ = settings.context.fs().read_link(&old.path)? != settings.context.fs().read_link(&new.path)?;
            if differ {
                settings.say(&[b"Symbolic links ", &old.path, b" and ", &new.path, b" differ"])?;
            }
            Ok(differ)
        } else if all_are(&sides, FileKind::File)
            || (is_top && !sides.iter().any(|side| side.is(FileKind::Directory) || side.is(FileKind::Symlink)))
        {
            settings.compare_files(&sides, !is_top)
        } else {
            let [old, new] = sides.map(|side| [&side.path, &b" is a "[..], side.description()].concat());
            settings.say(&[b"File ", &old, b" while file ", &new]).map(|()| true)
        }
    }

    fn enter(&mut self, sides: [Side; 2]) -> Outcome<()> {
        let loops = |index: usize| {
            let Some(folder) = &sides[index].metadata else { return true };
            self.open
                .iter()
                .filter_map(|level| level.sides[index].metadata.as_ref())
                .any(|open| open.is_same_file(folder))
        };
        if loops(0) && loops(1) {
            return Err(Failure::new(format!("{}: recursive directory loop", sides[0].path.as_bstr())));
        }
        let first = self.settings.flags.starting_file.as_deref().filter(|_| self.open.is_empty()).unwrap_or_default();
        let mut names: BTreeMap<_, [bool; 2]> = BTreeMap::new();
        for (index, side) in sides.iter().enumerate().filter(|(_, side)| side.metadata.is_some()) {
            let listed = self.settings.context.fs().read_dir(&side.path);
            for entry in listed.map_err(|error| Failure::about(side.path.as_bstr(), error))? {
                if entry.name[..] >= *first && !self.settings.excluded.matches(&entry.name) {
                    names.entry(entry.name).or_default()[index] = true;
                }
            }
        }
        self.open.push(Level { sides, names });
        Ok(())
    }
}
