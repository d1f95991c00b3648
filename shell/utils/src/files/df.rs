//! `df`

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Rank};
use heimdall_command::quote::bare;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::choose;
use heimdall_vfs::{Vfs, path};

use crate::shared::size::Scale;

flags! {
    /// Shows how much of its quota each writable mount uses, or the mount that holds each FILE.
    struct Flags: "[OPTION]... [FILE]..." {
        /// list read-only mounts too
        all: bool = "-a --all",
        /// count in units of SIZE
        block_size: Option<Vec<u8>> = "-B --block-size=SIZE",
        /// print sizes such as 1.5K and 20M
        human: Rank = "-h --human-readable",
        /// as -h, in powers of 1000
        si: Rank = "-H --si",
        /// count in KiB (the default)
        kibibytes: Rank = "-k",
        /// count in MiB
        mebibytes: Rank = "-m",
        /// has no effect: every mount is local
        _local: bool = "-l --local",
        /// show any of source, fstype, size, used, avail, pcent, file and target
        output: Option<Vec<u8>> = "--output[=LIST]",
        /// use POSIX's headings
        posix: bool = "-P --portability",
        /// leave out this type; every mount's is vfs
        excluded_types: Vec<Vec<u8>> = "-x --exclude-type=TYPE",
        /// show the type
        show_type: bool = "-T --print-type",
    }
}

const FIELDS: [&str; 8] = ["source", "fstype", "size", "used", "avail", "pcent", "file", "target"];
/// The size that is shown for a mount without a quota.
const UNLIMITED: u64 = 1 << 40;

pub(super) fn mount_point<'a>(fs: &'a Vfs, name: &[u8]) -> heimdall_vfs::Result<&'a [u8]> {
    let name = fs.canonicalize(name)?;
    Ok(fs.mount_points().find(|at| path::strip_prefix(&name, at).is_some()).unwrap_or(b"/"))
}

pub(super) fn run(context: &Context) -> Outcome {
    let ((flags, mut files), fs) = (Flags::parse(context)?, context.fs());
    let scales = [
        (flags.human, Scale::BINARY),
        (flags.si, Scale::DECIMAL),
        (flags.kibibytes, Scale::blocks(1 << 10)),
        (flags.mebibytes, Scale::blocks(1 << 20)),
    ];
    let scale =
        flags.block_size.as_deref().map_or(Ok(Rank::latest(scales).unwrap_or(Scale::blocks(1 << 10))), Scale::parse)?;
    let fields: Vec<_> = match flags.output.as_deref() {
        None => FIELDS.into_iter().filter(|&field| field != "file" && (flags.show_type || field != "fstype")).collect(),
        Some(b"") => FIELDS.into(),
        Some(list) => list
            .split_str(",")
            .map(|word| choose(word, "--output", &FIELDS.map(|it| (it, it))))
            .collect::<Outcome<_>>()?,
    };
    if files.is_empty() {
        files = fs
            .mount_points()
            .filter(|at| flags.all || (*at != b"/dev" && fs.is_writable(at)))
            .map(<[u8]>::to_vec)
            .collect();
        files.sort();
    }
    if flags.excluded_types.iter().any(|name| name == b"vfs") {
        return Err(Failure::new("no file systems processed"));
    }
    let mut rows = vec![fields.iter().map(|field| flags.heading(field, &scale)).collect::<Vec<_>>()];
    for file in &files {
        match mount_point(fs, file).and_then(|at| Ok((at, fs.usage(file)?))) {
            Ok((at, (used, size))) => {
                let size = if size == u64::MAX { UNLIMITED } else { size };
                let cell = |field: &&str| match *field {
                    "source" => "heimdall".into(),
                    "fstype" => "vfs".into(),
                    "size" => scale.show(size),
                    "used" => scale.show(used),
                    "avail" => scale.show(size.saturating_sub(used)),
                    "pcent" => format!("{}%", used.saturating_mul(100).div_ceil(size.max(1))),
                    "file" => file.as_bstr().to_string(),
                    _ => at.as_bstr().to_string(),
                };
                rows.push(fields.iter().map(cell).collect());
            }
            Err(error) => context.report(bare(file), error)?,
        }
    }
    for row in rows.iter().filter(|_| rows.len() > 1) {
        let cell = |(at, text): (usize, &String)| {
            let width = rows.iter().map(|row| row[at].len()).max().unwrap_or(0);
            match fields[at] {
                "source" => format!("{text:width$}", width = width.max(14)),
                "fstype" | "file" | "target" => format!("{text:width$}"),
                "pcent" => format!("{text:>width$}"),
                _ => format!("{text:>width$}", width = width.max(5)),
            }
        };
        writeln!(context.stdout(), "{}", row.iter().enumerate().map(cell).collect::<Vec<_>>().join(" ").trim_end())?;
    }
    Ok(0)
}

impl Flags {
    fn heading(&self, field: &str, scale: &Scale) -> String {
        match (field, scale) {
            ("source", _) => "Filesystem",
            ("fstype", _) => "Type",
            ("size", Scale::Human { .. }) => "Size",
            ("size", Scale::Blocks { size, .. }) if self.posix => return format!("{size}-blocks"),
            ("size", Scale::Blocks { size, .. }) if *size < 1024 => return format!("{size}B-blocks"),
            ("size", Scale::Blocks { size, .. }) => return Scale::BINARY.show(*size).replace(".0", "") + "-blocks",
            ("used", _) => "Used",
            ("avail", Scale::Blocks { .. }) if self.output.is_none() => "Available",
            ("avail", _) => "Avail",
            ("pcent", Scale::Blocks { .. }) if self.posix => "Capacity",
            ("pcent", _) => "Use%",
            ("file", _) => "File",
            _ => "Mounted on",
        }
        .into()
    }
}
