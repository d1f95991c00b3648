//! `du`

use std::collections::HashSet;
use std::io::Write;
use std::time::SystemTime;

use heimdall_command::flags::{Options, Rank};
use heimdall_command::quote::bare;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::{choose, number_or, operands_from, operands_or, read_list};
use heimdall_shell_common::strftime::{FULL_ISO, strftime};
use heimdall_shell_common::time::{guest_zone, local};

use crate::shared::glob::Globs;
use crate::shared::lines::{terminator, write_line};
use crate::shared::size::{Scale, disk_usage, size};
use crate::shared::walk::{Follow, Step, Walk};

flags! {
    /// Prints the space that each folder takes, as on a disk with blocks of 4 KiB.
    struct Flags: "[OPTION]... [FILE]..." {
        /// end each line with NUL
        zero: bool = "-0 --null",
        /// list files too
        all: bool = "-a --all",
        /// count lengths, not blocks
        apparent: bool = "--apparent-size",
        /// count in units of SIZE
        block_size: Option<Vec<u8>> = "-B --block-size=SIZE",
        /// the same as --apparent-size -B1
        bytes: Rank = "-b --bytes",
        /// print a total
        total: bool = "-c --total",
        /// follow symlinks that are operands
        follow_operands: Rank = "-D -H --dereference-args",
        /// list only down to this depth
        max_depth: Option<Vec<u8>> = "-d --max-depth=N",
        /// read the names, each ended by NUL, from F
        files_from: Option<Vec<u8>> = "--files0-from=F",
        /// print sizes such as 1.5K and 20M
        human: Rank = "-h --human-readable",
        /// count files, not bytes
        inodes: bool = "--inodes",
        /// count in KiB (the default)
        kibibytes: Rank = "-k",
        /// follow all symlinks
        follow_all: Rank = "-L --dereference",
        /// count a file once for each of its names
        count_links: bool = "-l --count-links",
        /// count in MiB
        mebibytes: Rank = "-m",
        /// follow no symlinks (the default)
        follow_none: Rank = "-P --no-dereference",
        /// leave the folders below out of a folder's size
        separate: bool = "-S --separate-dirs",
        /// as -h, in powers of 1000
        si: Rank = "--si",
        /// print only a total for each operand
        summarize: bool = "-s --summarize",
        /// hide what is smaller than SIZE, or with -SIZE what is larger
        threshold: Option<Vec<u8>> = "-t --threshold=SIZE",
        /// show the time of the latest modification
        time: bool = "--time",
        /// full-iso, long-iso, iso or +FORMAT
        time_style: Option<Vec<u8>> = "--time-style=STYLE",
        /// skip what matches a pattern in FILE
        exclude_from: Vec<Vec<u8>> = "-X --exclude-from=FILE",
        /// skip what matches PATTERN
        exclude: Vec<Vec<u8>> = "--exclude=PATTERN",
        /// skip other mounts
        one_file_system: bool = "-x --one-file-system",
    }
}

#[derive(Clone, Copy, Default)]
struct Usage {
    size: u64,
    latest: Option<SystemTime>,
}

impl Usage {
    fn add(&mut self, other: Self) {
        *self = Self { size: self.size.saturating_add(other.size), latest: self.latest.max(other.latest) };
    }
}

struct Counter<'a> {
    context: &'a Context<'a>,
    flags: &'a Flags,
    excluded: Globs,
    scale: Scale,
    max_depth: usize,
    shown_sizes: std::ops::RangeInclusive<u64>,
    time_format: &'a [u8],
    /// Operands may overlap and links may lead anywhere, so then every file is remembered.
    remember_all: bool,
    seen: HashSet<(u64, u64)>,
    total: Usage,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse(context)?;
    if flags.all && flags.summarize {
        return Err(Failure::usage("cannot both summarize and show all entries"));
    }
    let max_depth = number_or(&flags.max_depth, if flags.summarize { 0 } else { usize::MAX }, "maximum depth")?;
    if flags.summarize && max_depth > 0 {
        return Err(Failure::usage(format!("warning: summarizing conflicts with --max-depth={max_depth}")));
    }
    let roots = operands_from(context, &flags.files_from, operands)?;
    let roots = if flags.files_from.is_some() { roots } else { operands_or(roots, ".") };
    let follows = [
        (flags.follow_none, Follow::Never),
        (flags.follow_operands, Follow::Operands),
        (flags.follow_all, Follow::Always),
    ];
    let follow = Rank::latest(follows).unwrap_or(Follow::Never);
    let mut patterns = flags.exclude.clone();
    for file in &flags.exclude_from {
        patterns.extend(read_list(context, file, b'\n').map_err(|error| Failure::about(bare(file), error))?);
    }
    let styles: [(_, &[u8]); 3] = [("full-iso", FULL_ISO), ("long-iso", b"%F %R"), ("iso", b"%F")];
    let mut counter = Counter {
        context,
        flags: &flags,
        excluded: Globs::new(context, patterns, false),
        scale: flags.scale()?,
        max_depth,
        shown_sizes: match flags.threshold.as_deref().unwrap_or(b"0") {
            [b'-', most @ ..] => 0..=size(most, "threshold")?,
            least => size(least, "threshold")?..=u64::MAX,
        },
        time_format: match flags.time_style.as_deref().unwrap_or(b"long-iso") {
            [b'+', format @ ..] => format,
            style => choose(style, "time style", &styles)?,
        },
        remember_all: roots.len() > 1 || follow == Follow::Always,
        seen: HashSet::new(),
        total: Usage::default(),
    };
    roots.iter().try_for_each(|root| counter.count(root, follow))?;
    if flags.total {
        counter.print(counter.total, b"total")?;
    }
    Ok(0)
}

impl Flags {
    fn scale(&self) -> Outcome<Scale> {
        let blocks = |rank, size| (rank, Scale::blocks(if self.inodes { 1 } else { size }));
        let scales = [(self.human, Scale::BINARY), (self.si, Scale::DECIMAL)];
        let latest = Rank::latest(scales.into_iter().chain([
            blocks(self.bytes, 1),
            blocks(self.kibibytes, 1 << 10),
            blocks(self.mebibytes, 1 << 20),
        ]));
        self.block_size.as_deref().map_or(Ok(latest.unwrap_or(blocks(self.kibibytes, 1 << 10).1)), Scale::parse)
    }
}

impl Counter<'_> {
    fn count(&mut self, root: &[u8], follow: Follow) -> Outcome<()> {
        let (flags, mut device) = (self.flags, None);
        let (mut walk, mut folders) = (Walk::new(self.context, root, follow).with_metadata(), Vec::<Usage>::new());
        while let Some(step) = walk.step_reporting()? {
            let (entry, usage) = match step {
                Step::Visit(entry) => {
                    let counted = entry.metadata(self.context.fs()).ok().filter(|found| {
                        let may_repeat = self.remember_all || (found.links > 1 && !found.is_dir());
                        !self.excluded.matches_a_tail(&entry.path)
                            && (!flags.one_file_system || *device.get_or_insert(found.device) == found.device)
                            && (flags.count_links || !may_repeat || self.seen.insert((found.device, found.inode)))
                    });
                    let Some(found) = counted else {
                        walk.skip();
                        continue;
                    };
                    let bytes = if flags.apparent || flags.bytes.is_set() { found.len } else { disk_usage(found) };
                    let usage = Usage { size: if flags.inodes { 1 } else { bytes }, latest: Some(found.modified) };
                    self.total.add(usage);
                    if entry.is_dir() {
                        folders.push(usage);
                        continue;
                    }
                    (entry, usage)
                }
                Step::Leave(entry) => (entry, folders.pop().unwrap_or_default()),
                _ => continue,
            };
            if let Some(parent) = folders.last_mut().filter(|_| !(flags.separate && entry.is_dir())) {
                parent.add(usage);
            }
            let is_listed = entry.depth <= self.max_depth && (entry.is_dir() || flags.all || entry.depth == 0);
            if is_listed && self.shown_sizes.contains(&usage.size) {
                self.print(usage, &entry.path)?;
            }
        }
        Ok(())
    }

    fn print(&self, usage: Usage, name: &[u8]) -> Outcome<()> {
        let mut out = self.context.stdout();
        write!(out, "{}\t", self.scale.show(usage.size))?;
        if let Some(time) = usage.latest.filter(|_| self.flags.time) {
            write_line(&mut out, &strftime(self.time_format, &local(time, &guest_zone(self.context))), b'\t')?;
        }
        Ok(write_line(&mut out, name, terminator(self.flags.zero))?)
    }
}
