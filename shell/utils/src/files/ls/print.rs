//! The text of a listing.

use std::io;
use std::time::SystemTime;

use heimdall_command::Context;
use heimdall_command::quote::{escaped, masked, quoted, shell_quoted};
use heimdall_shell_common::characters::display_width;
use heimdall_shell_common::mode::{mode_string, type_indicator};
use heimdall_shell_common::strftime::strftime;
use heimdall_shell_common::time::{guest_zone, is_recent, local};
use heimdall_shell_common::user::{USER, USER_ID};
use heimdall_vfs::{FileKind, Metadata};
use jiff::tz::TimeZone;

use super::Item;
use super::flags::{Indicator, Layout, Quoting, Settings};
use super::grid::{Cell, print_grid, print_separated};
use crate::shared::lines::{terminator, write_line};
use crate::shared::size::disk_usage;

pub(super) struct Printer<'a> {
    context: &'a Context<'a>,
    settings: &'a Settings,
    zone: TimeZone,
    /// Files that lie together were often written in one tick of the clock.
    last_time: Option<(SystemTime, Vec<u8>)>,
    has_used_color: bool,
}

impl<'a> Printer<'a> {
    pub fn new(context: &'a Context<'a>, settings: &'a Settings) -> Self {
        Self { context, settings, zone: guest_zone(context), last_time: None, has_used_color: false }
    }

    pub fn print_total(&self, items: &[Item]) -> io::Result<()> {
        let settings = self.settings;
        if settings.layout != Layout::Long && !settings.flags.blocks {
            return Ok(());
        }
        let total = items.iter().map(|item| disk_usage(&item.metadata)).fold(0, u64::saturating_add);
        let line = format!("total {}", settings.block_scale.show(total));
        write_line(&mut self.context.stdout(), line.as_bytes(), terminator(settings.flags.zero))
    }

    /// As in GNU's `ls`, the columns are also wide enough for the `unlisted` operands.
    pub fn print(&mut self, items: &[Item], unlisted: &[Item]) -> io::Result<()> {
        let (settings, mut out) = (self.settings, self.context.stdout());
        let rows: Vec<_> = items.iter().chain(unlisted).map(|item| self.details(item)).collect();
        let mut widths = vec![0; rows.first().map_or(0, Vec::len)];
        if settings.layout != Layout::Commas {
            for (width, column) in widths.iter_mut().zip(0..) {
                *width = rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
            }
        }
        let cells: Vec<_> = items.iter().zip(&rows).map(|(item, row)| self.cell(item, row, &widths)).collect();
        match settings.layout {
            _ if cells.is_empty() => Ok(()),
            Layout::Lines | Layout::Long => {
                cells.iter().try_for_each(|cell| write_line(&mut out, &cell.text, terminator(settings.flags.zero)))
            }
            Layout::Commas => print_separated(&mut out, &cells, b',', settings.width),
            _ if settings.width == usize::MAX => print_separated(&mut out, &cells, b' ', settings.width),
            Layout::Down | Layout::Across => print_grid(&mut out, &cells, settings),
        }
    }

    /// The columns before the time and the name.
    fn details(&self, item: &Item) -> Vec<String> {
        let (settings, flags, metadata) = (self.settings, &self.settings.flags, &item.metadata);
        let mut row = Vec::with_capacity(8);
        row.extend(flags.inode.then(|| metadata.inode.to_string()));
        row.extend(flags.blocks.then(|| settings.block_scale.show(disk_usage(metadata))));
        if settings.layout == Layout::Long {
            row.extend([mode_string(metadata), metadata.links.to_string()]);
            let user = if flags.numeric.is_set() { USER_ID.to_string() } else { USER.to_owned() };
            let shown = [
                !flags.long_without_owner.is_set(),
                !flags.long_without_group.is_set() && !flags.no_group,
                flags.author,
            ];
            row.extend(shown.into_iter().filter(|&shown| shown).map(|_| user.clone()));
            row.push(settings.size_scale.show(metadata.len));
        }
        row
    }

    fn cell(&mut self, item: &Item, details: &[String], widths: &[usize]) -> Cell {
        let (fs, settings) = (self.context.fs(), self.settings);
        let (mut cell, mut padded) = (Cell::default(), String::with_capacity(64));
        for (detail, width) in details.iter().zip(widths) {
            padded.extend(std::iter::repeat_n(' ', width.saturating_sub(detail.len())));
            padded.extend([detail, " "]);
        }
        cell.push(padded.as_bytes());
        if settings.layout == Layout::Long {
            let time = item.time(settings.clock);
            let text = || strftime(&settings.time_formats[usize::from(is_recent(time))], &local(time, &self.zone));
            let last = self.last_time.take().filter(|(last, _)| *last == time).unwrap_or_else(|| (time, text()));
            cell.push(&self.last_time.insert(last).1);
            cell.push(b" ");
        }
        self.push_name(&mut cell, item);
        if settings.layout == Layout::Long && item.metadata.is_symlink() {
            cell.push(b" -> ");
            cell.push(&self.quote(&fs.read_link(&item.path).unwrap_or_default()));
            if settings.indicator != Indicator::Slash {
                cell.push(fs.metadata(&item.path).map_or("", |target| self.indicator(&target)).as_bytes());
            }
        } else {
            cell.push(self.indicator(&item.metadata).as_bytes());
        }
        cell
    }

    fn push_name(&mut self, cell: &mut Cell, item: &Item) {
        let Some(color) = color_of(&item.metadata).filter(|_| self.settings.color) else {
            return cell.push(&self.quote(&item.name));
        };
        let reset = if std::mem::replace(&mut self.has_used_color, true) { "" } else { "\x1b[0m" };
        cell.text.extend(format!("{reset}\x1b[{color}m").bytes());
        cell.push(&self.quote(&item.name));
        cell.text.extend(b"\x1b[0m");
    }

    pub fn quote(&self, name: &[u8]) -> Vec<u8> {
        match self.settings.quoting {
            Quoting::Literal => name.to_vec(),
            Quoting::Masked => masked(name).into(),
            Quoting::Shell => shell_quoted(name).into(),
            Quoting::ShellAlways => quoted(name).into(),
            Quoting::C => format!("\"{}\"", escaped(name, "\"")).into(),
            Quoting::Escape => escaped(name, " ").into(),
        }
    }

    fn indicator(&self, metadata: &Metadata) -> &'static str {
        match (self.settings.indicator, type_indicator(metadata.kind, metadata.mode)) {
            (Indicator::None, _) | (Indicator::FileType, "*") => "",
            (Indicator::Slash, mark) if mark != "/" => "",
            (_, mark) => mark,
        }
    }
}

impl Cell {
    fn push(&mut self, text: &[u8]) {
        self.text.extend_from_slice(text);
        self.width += display_width(text);
    }
}

fn color_of(metadata: &Metadata) -> Option<&'static str> {
    Some(match metadata.kind {
        FileKind::Directory => "01;34",
        FileKind::Symlink => "01;36",
        FileKind::Device => "01;33",
        FileKind::Fifo => "33",
        FileKind::Socket => "01;35",
        _ if metadata.mode & 0o111 != 0 => "01;32",
        _ => return None,
    })
}
