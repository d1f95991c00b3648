//! The options of `ls`, and the settings that they come to.

use bstr::ByteSlice;
use heimdall_command::flags::Rank;
use heimdall_command::{Context, Outcome, flags};
use heimdall_shell_common::arguments::{choose, number, parse};
use heimdall_shell_common::strftime::FULL_ISO;

use crate::shared::size::Scale;
use crate::shared::walk::Follow;

flags! {
    /// Lists files, or what folders hold. With no FILE it lists the current folder.
    pub(super) struct Flags: "[OPTION]... [FILE]..." {
        /// include names that start with a dot
        all: Rank = "-a --all",
        /// as -a, without . and ..
        almost_all: Rank = "-A --almost-all",
        /// with -l, show the author
        author: bool = "--author",
        /// show odd characters with C's escapes
        escape: Rank = "-b --escape",
        /// show sizes in units of SIZE
        block_size: Option<Vec<u8>> = "--block-size=SIZE",
        /// leave out names that end in ~
        ignore_backups: bool = "-B --ignore-backups",
        /// use the time of the last change of status
        changed: Rank = "-c",
        /// list down columns
        columns: Rank = "-C",
        /// colour names always, never or on a terminal (auto)
        color: Option<Vec<u8>> = "--color[=WHEN]",
        /// list folders themselves, not what they hold
        directory: bool = "-d --directory",
        /// the same as -aU
        unsorted_all: Rank = "-f",
        /// put one of */=@| after a name to show its type
        classify: Rank = "-F --classify",
        /// as -F, without *
        file_type: Rank = "--file-type",
        /// across, commas, long, single-column or vertical
        format: Option<Vec<u8>> = "--format=WORD",
        /// the same as -l --time-style=full-iso
        full_time: Rank = "--full-time",
        /// as -l, without the owner
        long_without_owner: Rank = "-g",
        /// put folders before files
        folders_first: bool = "--group-directories-first",
        /// with -l, leave out the group
        no_group: bool = "-G --no-group",
        /// show sizes as 1.5K or 20M
        human: bool = "-h --human-readable",
        /// as -h, in powers of 1000
        si: bool = "--si",
        /// follow symlinks that are operands
        follow_operands: bool = "-H --dereference-command-line",
        /// leave out matching names, unless -a or -A is given
        hide: Vec<Vec<u8>> = "--hide=PATTERN",
        /// none, slash, file-type or classify
        indicator_style: Option<Vec<u8>> = "--indicator-style=WORD",
        /// show inode numbers
        inode: bool = "-i --inode",
        /// leave out matching names
        ignore: Vec<Vec<u8>> = "-I --ignore=PATTERN",
        /// count blocks of 1024 bytes (the default)
        _kibibytes: bool = "-k --kibibytes",
        /// show mode, links, owner, group, size and time
        long: Rank = "-l",
        /// follow all symlinks
        follow_all: bool = "-L --dereference",
        /// separate names with commas
        commas: Rank = "-m",
        /// as -l, with numbers for owner and group
        numeric: Rank = "-n --numeric-uid-gid",
        /// never quote names
        literal: Rank = "-N --literal",
        /// as -l, without the group
        long_without_group: Rank = "-o",
        /// put / after folders
        slash: Rank = "-p",
        /// show ? for odd characters
        hide_controls: Rank = "-q --hide-control-chars",
        /// show odd characters as they are
        show_controls: Rank = "--show-control-chars",
        /// put names in double quotes
        quote_name: Rank = "-Q --quote-name",
        /// literal, shell, shell-always, shell-escape, shell-escape-always, c or escape
        quoting_style: Option<Vec<u8>> = "--quoting-style=WORD",
        /// reverse the order
        reverse: bool = "-r --reverse",
        /// list subfolders too
        recursive: bool = "-R --recursive",
        /// show the blocks that each file takes
        blocks: bool = "-s --size",
        /// sort by size, largest first
        by_size: Rank = "-S",
        /// none, name, size, time, version, extension or width
        sort: Option<Vec<u8>> = "--sort=WORD",
        /// use atime, ctime or mtime
        time: Option<Vec<u8>> = "--time=WORD",
        /// full-iso, long-iso, iso, locale or +FORMAT
        time_style: Option<Vec<u8>> = "--time-style=STYLE",
        /// sort by time, newest first
        by_time: Rank = "-t",
        /// put tab stops every COLS columns; 0 uses spaces
        tab_size: Option<Vec<u8>> = "-T --tabsize=COLS",
        /// use the time of the last access
        accessed: Rank = "-u",
        /// do not sort
        unsorted: Rank = "-U",
        /// sort numbers within names by value
        by_version: Rank = "-v",
        /// the width of the screen; 0 for no limit
        width: Option<Vec<u8>> = "-w --width=COLS",
        /// list across rows
        across: Rank = "-x",
        /// sort by extension
        by_extension: Rank = "-X",
        /// end each line with NUL
        zero: bool = "--zero",
        /// list one name a line
        one_per_line: Rank = "-1",
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Lines,
    Long,
    Down,
    Across,
    Commas,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    None,
    Name,
    Size,
    Time,
    Version,
    Extension,
    Width,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Clock {
    Modified,
    Accessed,
    Changed,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Indicator {
    None,
    Slash,
    FileType,
    Classify,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quoting {
    Literal,
    Masked,
    Shell,
    ShellAlways,
    C,
    Escape,
}

pub(super) struct Settings {
    pub flags: Flags,
    pub layout: Layout,
    pub order: Order,
    pub clock: Clock,
    pub indicator: Indicator,
    pub quoting: Quoting,
    pub follow: Follow,
    pub color: bool,
    pub width: usize,
    pub tab_size: usize,
    pub size_scale: Scale,
    pub block_scale: Scale,
    /// For old files, and for those of the last six months.
    pub time_formats: [Vec<u8>; 2],
}

impl Settings {
    pub fn new(context: &Context, flags: Flags) -> Outcome<Self> {
        let on_terminal = context.descriptors().get(1).is_ok_and(heimdall_command::Stream::is_terminal);
        let (layout, clock) = (flags.layout(on_terminal)?, flags.clock()?);
        let scale = match &flags.block_size {
            _ if flags.human => Some(Scale::BINARY),
            _ if flags.si => Some(Scale::DECIMAL),
            size => size.as_deref().map(Scale::parse).transpose()?,
        };
        let width = match &flags.width {
            Some(width) => number(width, "line width")?,
            None => context.variable("COLUMNS").and_then(|columns| parse(&columns)).unwrap_or(80),
        };
        let color = match flags.color.as_deref() {
            None => false,
            Some(b"") => true,
            Some(when) => {
                let words = [
                    ("always", true),
                    ("yes", true),
                    ("force", true),
                    ("never", false),
                    ("no", false),
                    ("none", false),
                    ("auto", on_terminal),
                    ("tty", on_terminal),
                ];
                choose(when, "--color", &words)?
            }
        };
        let is_set = |name| context.variable(name).is_some_and(|value| !value.is_empty() && value != b"dumb");
        let color = color && ["LS_COLORS", "COLORTERM", "TERM"].into_iter().any(is_set);
        Ok(Self {
            layout,
            clock,
            order: flags.order(layout != Layout::Long && clock != Clock::Modified)?,
            indicator: flags.indicator()?,
            quoting: flags.quoting(on_terminal)?,
            follow: match (flags.follow_all, flags.follow_operands) {
                (true, _) => Follow::Always,
                (_, true) => Follow::Operands,
                _ => Follow::Never,
            },
            color,
            width: if width == 0 { usize::MAX } else { width },
            tab_size: flags.tab_size.as_ref().map_or(Ok(if color { 0 } else { 8 }), |size| number(size, "tab size"))?,
            size_scale: scale.clone().unwrap_or(Scale::blocks(1)),
            block_scale: scale.unwrap_or(Scale::blocks(1024)),
            time_formats: flags.time_formats(context)?,
            flags,
        })
    }

    /// Whether names and types are not enough.
    pub fn needs_metadata(&self) -> bool {
        self.layout == Layout::Long
            || matches!(self.order, Order::Size | Order::Time)
            || self.indicator == Indicator::Classify
            || self.follow == Follow::Always
            || self.color
            || self.flags.inode
            || self.flags.blocks
    }
}

impl Flags {
    fn layout(&self, on_terminal: bool) -> Outcome<Layout> {
        use Layout::{Across, Commas, Down, Lines, Long};
        if let Some(word) = &self.format {
            let words = [
                ("verbose", Long),
                ("long", Long),
                ("commas", Commas),
                ("horizontal", Across),
                ("across", Across),
                ("vertical", Down),
                ("single-column", Lines),
            ];
            return choose(word, "--format", &words);
        }
        let long =
            self.long.max(self.full_time).max(self.numeric).max(self.long_without_owner).max(self.long_without_group);
        Ok(match Rank::latest([(long, Long), (self.columns, Down), (self.across, Across), (self.commas, Commas)]) {
            Some(Long) => Long,
            _ if self.one_per_line > self.columns.max(self.across).max(self.commas) => Lines,
            layout => layout.unwrap_or(if on_terminal && !self.zero { Down } else { Lines }),
        })
    }

    fn order(&self, time_by_default: bool) -> Outcome<Order> {
        use Order::{Extension, Name, Size, Time, Version, Width};
        if let Some(word) = &self.sort {
            let words = [
                ("none", Order::None),
                ("name", Name),
                ("time", Time),
                ("size", Size),
                ("extension", Extension),
                ("version", Version),
                ("width", Width),
            ];
            return choose(word, "--sort", &words);
        }
        let unsorted = self.unsorted.max(self.unsorted_all);
        let given = [
            (unsorted, Order::None),
            (self.by_size, Size),
            (self.by_time, Time),
            (self.by_version, Version),
            (self.by_extension, Extension),
        ];
        Ok(Rank::latest(given).unwrap_or(if time_by_default { Time } else { Name }))
    }

    fn clock(&self) -> Outcome<Clock> {
        use Clock::{Accessed, Changed, Modified};
        let words = [
            ("atime", Accessed),
            ("access", Accessed),
            ("use", Accessed),
            ("ctime", Changed),
            ("status", Changed),
            ("mtime", Modified),
            ("modification", Modified),
        ];
        match &self.time {
            Some(word) => choose(word, "--time", &words),
            None => Ok(Rank::latest([(self.accessed, Accessed), (self.changed, Changed)]).unwrap_or(Modified)),
        }
    }

    fn indicator(&self) -> Outcome<Indicator> {
        use Indicator::{Classify, FileType, Slash};
        let words = [("none", Indicator::None), ("slash", Slash), ("file-type", FileType), ("classify", Classify)];
        let given = [(self.slash, Slash), (self.file_type, FileType), (self.classify, Classify)];
        match &self.indicator_style {
            Some(word) => choose(word, "--indicator-style", &words),
            None => Ok(Rank::latest(given).unwrap_or(Indicator::None)),
        }
    }

    fn quoting(&self, on_terminal: bool) -> Outcome<Quoting> {
        use Quoting::{C, Escape, Literal, Masked, Shell, ShellAlways};
        let literal = if self.hide_controls > self.show_controls { Masked } else { Literal };
        let words = [
            ("literal", literal),
            ("shell", Shell),
            ("shell-always", ShellAlways),
            ("shell-escape", Shell),
            ("shell-escape-always", ShellAlways),
            ("c", C),
            ("escape", Escape),
        ];
        let given = [(self.literal, literal), (self.quote_name, C), (self.escape, Escape)];
        match &self.quoting_style {
            Some(word) => choose(word, "--quoting-style", &words),
            None => Ok(Rank::latest(given).unwrap_or(if on_terminal { Shell } else { literal })),
        }
    }

    fn time_formats(&self, context: &Context) -> Outcome<[Vec<u8>; 2]> {
        let full = self.full_time.is_set().then(|| b"full-iso".to_vec());
        let style = self.time_style.clone().or(full).or_else(|| context.variable("TIME_STYLE"));
        let styles: [(_, [&[u8]; 2]); 4] = [
            ("full-iso", [FULL_ISO; 2]),
            ("long-iso", [b"%Y-%m-%d %H:%M"; 2]),
            ("iso", [b"%Y-%m-%d ", b"%m-%d %H:%M"]),
            ("locale", [b"%b %e  %Y", b"%b %e %H:%M"]),
        ];
        let formats = match style.as_deref().unwrap_or(b"locale") {
            [b'+', format @ ..] => format.split_once_str("\n").map_or([format; 2], Into::into),
            word => choose(word, "time style", &styles)?,
        };
        Ok(formats.map(<[u8]>::to_vec))
    }
}
