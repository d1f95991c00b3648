//! `ls`

mod flags;
mod grid;
mod print;

use std::cmp::Reverse;
use std::io::Write;
use std::time::SystemTime;

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::quote::{bare, quoted};
use heimdall_command::{Context, Outcome};
use heimdall_shell_common::arguments::operands_or;
use heimdall_shell_common::characters::display_width;
use heimdall_vfs::{Cursor, ErrorKind, FileKind, Metadata, path};

use self::flags::{Clock, Flags, Indicator, Layout, Order, Settings};
use self::print::Printer;
use crate::shared::glob::Globs;
use crate::shared::walk::look;
use heimdall_shell_common::version::push_version_key;

/// The status for trouble below an operand.
const MINOR_TROUBLE: u8 = 1;
pub(super) const SERIOUS_TROUBLE: u8 = 2;

struct Item {
    name: Vec<u8>,
    path: Vec<u8>,
    /// Only the type is real unless the settings need more.
    metadata: Metadata,
}

impl Item {
    fn time(&self, clock: Clock) -> SystemTime {
        match clock {
            Clock::Modified => self.metadata.modified,
            Clock::Accessed => self.metadata.accessed,
            Clock::Changed => self.metadata.changed,
        }
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse(context)?;
    let settings = &Settings::new(context, flags)?;
    let flags = &settings.flags;
    let shows_hidden = flags.all.max(flags.almost_all).max(flags.unsorted_all).is_set();
    let hidden = if shows_hidden { &[][..] } else { &flags.hide };
    let ignored = Globs::new(context, flags.ignore.iter().chain(hidden), false);
    let mut lister = Lister {
        context,
        settings,
        printer: Printer::new(context, settings),
        cursor: context.fs().cursor(),
        ignored,
        shows_hidden,
        status: 0,
    };
    lister.list_operands(&operands_or(operands, "."))?;
    Ok(lister.status)
}

struct Lister<'a> {
    context: &'a Context<'a>,
    settings: &'a Settings,
    printer: Printer<'a>,
    cursor: Cursor<'a>,
    ignored: Globs,
    shows_hidden: bool,
    status: u8,
}

impl Lister<'_> {
    fn list_operands(&mut self, operands: &[Vec<u8>]) -> Outcome<()> {
        let flags = &self.settings.flags;
        let mut items = Vec::new();
        for operand in operands {
            match self.look_at_operand(operand) {
                Ok(metadata) => items.push(Item { name: operand.clone(), path: operand.clone(), metadata }),
                Err(error) => self.report("cannot access", operand, error, SERIOUS_TROUBLE)?,
            }
        }
        self.sort(&mut items);
        let (folders, files): (Vec<_>, Vec<_>) =
            items.into_iter().partition(|item| item.metadata.is_dir() && !flags.directory);
        self.printer.print(&files, &folders)?;

        let mut needs_gap = !files.is_empty();
        let mut pending: Vec<_> = folders.into_iter().rev().map(|folder| (folder, 0)).collect();
        let mut ancestors: Vec<Metadata> = Vec::new();
        while let Some((folder, depth)) = pending.pop() {
            ancestors.truncate(depth);
            if flags.follow_all && ancestors.iter().any(|above| above.is_same_file(&folder.metadata)) {
                self.context.warn(format_args!("{}: not listing already-listed directory", bare(&folder.path)));
                self.status = SERIOUS_TROUBLE;
                continue;
            }
            let Some(items) = self.read_folder(&folder.path, depth)? else { continue };
            if operands.len() > 1 || flags.recursive {
                let mut out = self.context.stdout();
                out.write_all(if std::mem::replace(&mut needs_gap, true) { b"\n" } else { b"" })?;
                out.write_all(&[&self.printer.quote(&folder.path), &b":\n"[..]].concat())?;
            }
            self.printer.print_total(&items)?;
            self.printer.print(&items, &[])?;
            if flags.recursive {
                let is_subfolder = |item: &Item| item.metadata.is_dir() && !matches!(&item.name[..], b"." | b"..");
                pending.extend(items.into_iter().rev().filter(is_subfolder).map(|item| (item, depth + 1)));
                ancestors.push(folder.metadata);
            }
        }
        Ok(())
    }

    /// A link to a folder stands for that folder, unless the options ask about the link.
    fn look_at_operand(&self, operand: &[u8]) -> heimdall_vfs::Result<Metadata> {
        let (fs, settings) = (self.context.fs(), self.settings);
        let about_links =
            settings.flags.directory || settings.layout == Layout::Long || settings.indicator == Indicator::Classify;
        match fs.metadata(operand) {
            found if settings.follow.at_depth(0) => found,
            Ok(found) if found.is_dir() && !about_links => Ok(found),
            _ => fs.symlink_metadata(operand),
        }
    }

    fn read_folder(&mut self, folder: &[u8], depth: usize) -> Outcome<Option<Vec<Item>>> {
        let (fs, flags) = (self.context.fs(), &self.settings.flags);
        let entries = match self.cursor.read_dir(folder) {
            Ok(entries) => entries.into_iter().map(|entry| (entry.name, entry.kind)),
            Err(error) => {
                let status = if depth == 0 { SERIOUS_TROUBLE } else { MINOR_TROUBLE };
                return self.report("cannot open directory", folder, error, status).map(|()| None);
            }
        };
        let dots: &[&str] = if flags.all.max(flags.unsorted_all) > flags.almost_all { &[".", ".."] } else { &[] };
        let mut items = Vec::new();
        for (name, kind) in dots.iter().map(|&name| (Vec::from(name), FileKind::Directory)).chain(entries) {
            self.context.cancel().check()?;
            let is_hidden =
                (name.starts_with(b".") && !self.shows_hidden) || (flags.ignore_backups && name.ends_with(b"~"));
            if is_hidden || self.ignored.matches(&name) {
                continue;
            }
            let path = path::join(folder, &name);
            let found = match self.settings.needs_metadata() {
                true if flags.follow_all => look(fs, &path, true),
                true => self.cursor.metadata(&path),
                false => Ok(Metadata::new(kind, 0)),
            };
            let describes_target = flags.follow_all && self.settings.layout == Layout::Long;
            if describes_target && found.as_ref().is_ok_and(Metadata::is_symlink) {
                self.report("cannot access", &path, ErrorKind::NotFound.into(), MINOR_TROUBLE)?;
            }
            match found {
                Ok(metadata) => items.push(Item { name, path, metadata }),
                Err(error) => self.report("cannot access", &path, error, MINOR_TROUBLE)?,
            }
        }
        self.sort(&mut items);
        Ok(Some(items))
    }

    fn sort(&self, items: &mut [Item]) {
        let settings = self.settings;
        if settings.order == Order::None {
            return;
        }
        items.sort_by(|a, b| a.name.cmp(&b.name));
        match settings.order {
            Order::None | Order::Name => {}
            Order::Size => items.sort_by_key(|item| Reverse(item.metadata.len)),
            Order::Time => items.sort_by_key(|item| Reverse(item.time(settings.clock))),
            Order::Width => items.sort_by_cached_key(|item| display_width(&item.name)),
            Order::Extension => {
                items.sort_by_cached_key(|item| item.name.rfind_byte(b'.').map(|dot| item.name[dot..].to_vec()))
            }
            Order::Version => items.sort_by_cached_key(|item| {
                let mut key = Vec::new();
                push_version_key(&mut key, &item.name);
                key
            }),
        }
        if settings.flags.reverse {
            items.reverse();
        }
        if settings.flags.folders_first {
            items.sort_by_cached_key(|item| !self.context.fs().metadata(&item.path).is_ok_and(|found| found.is_dir()));
        }
    }

    fn report(&mut self, problem: &str, path: &[u8], error: heimdall_vfs::Error, status: u8) -> Outcome<()> {
        self.status = self.status.max(status);
        self.context.report(format_args!("{problem} {}", quoted(path)), error)
    }
}
