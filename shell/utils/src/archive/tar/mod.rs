//! `tar`

mod flags;
mod header;
mod listing;
mod names;
mod pack;
mod unpack;

use std::io::{self, BufRead};

use bstr::ByteSlice;
use heimdall_archive::codec::Codec;
use heimdall_command::flags::{Options, Positioned, Until};
use heimdall_command::{Context, Failure, Outcome};
use heimdall_shell_common::arguments::read_list;
use heimdall_vfs::Vfs;

use self::flags::Flags;
use self::listing::Listing;
use self::names::Names;

pub(super) const TROUBLE: u8 = 2;
/// The short options that take a value.
const WITH_VALUE: &[u8] = b"fCITXNH";

/// What every mode of `tar` works with.
struct Job<'a> {
    context: &'a Context<'a>,
    flags: &'a Flags,
    operands: Vec<Operand>,
    /// The working directory, and then where each `-C` leads.
    folders: Vec<Vfs>,
    names: Names,
    listing: Listing<'a>,
}

struct Operand {
    name: Vec<u8>,
    /// That of the last option before it.
    position: usize,
    /// Which of the job's folders the `-C` before it lead to.
    folder: usize,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse_in_order(context, &with_dashes(context.args()), Until::DoubleDash)?;
    match [flags.create, flags.list, flags.extract, flags.append, flags.update, flags.delete, flags.compare]
        .iter()
        .filter(|&&mode| mode)
        .count()
    {
        0 => return Err(Failure::usage("You must specify one of the '-cdrtux' or '--delete' options")),
        1 => {}
        _ => return Err(Failure::usage("You may not specify more than one '-cdrtux' or '--delete' option")),
    }
    flags.check()?;
    let outcome = Job::new(context, &flags, operands).and_then(|job| match flags {
        Flags { create: true, .. } => job.create(),
        Flags { append: true, .. } | Flags { update: true, .. } => job.append(),
        Flags { delete: true, .. } => job.delete(),
        Flags { compare: true, .. } => job.compare(),
        _ => job.unpack(),
    });
    match context.attempt(outcome)? {
        None => Err(Failure::new("Error is not recoverable: exiting now")),
        Some(_) if context.has_complained() => Err(Failure::new("Exiting with failure status due to previous errors")),
        Some(status) => Ok(status),
    }
}

/// Turns `czf a.tgz` into `-c -z -f a.tgz`.
fn with_dashes(args: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let Some((letters, rest)) = args.split_first().filter(|(first, _)| !first.starts_with(b"-")) else {
        return args.to_vec();
    };
    let (mut rest, mut args) = (rest.iter().cloned(), Vec::new());
    for &letter in letters {
        args.push(vec![b'-', letter]);
        args.extend(rest.by_ref().take(WITH_VALUE.contains(&letter).into()));
    }
    args.into_iter().chain(rest).collect()
}

/// `name: Cannot ACTION: error`
fn cannot(action: &str, name: &[u8], error: impl Into<io::Error>) -> Failure {
    Failure::about(format_args!("{}: Cannot {action}", name.as_bstr()), error)
}

impl<'a> Job<'a> {
    fn new(context: &'a Context<'a>, flags: &'a Flags, operands: Positioned) -> Outcome<Self> {
        let mut given = Positioned::new();
        for (position, list) in &flags.name_lists {
            let names = read_list(context, list, if flags.null { 0 } else { b'\n' })
                .map_err(|error| cannot("stat", list, error))?;
            given.extend(names.into_iter().map(|name| (*position, name)));
        }
        given.extend(operands);
        given.sort_by_key(|(position, _)| *position);
        let mut folders = vec![context.fs().clone()];
        for (_, name) in &flags.folders {
            folders.push(folders[folders.len() - 1].enter(name).map_err(|error| cannot("open", name, error))?);
        }
        let folder_at = |position| flags.folders.iter().filter(|(at, _)| *at <= position).count();
        let operands =
            given.into_iter().map(|(position, name)| Operand { name, position, folder: folder_at(position) }).collect();
        Ok(Self {
            context,
            flags,
            operands,
            folders,
            names: Names::new(context, flags)?,
            listing: Listing::new(context, flags),
        })
    }

    fn warn(&self, kind: &str, message: impl std::fmt::Display) {
        if self.flags.warns(kind) {
            self.context.warn(message);
        }
    }

    fn archive_name(&self) -> &'a [u8] {
        self.flags.file.as_deref().unwrap_or(b"-")
    }

    /// The compression that the options ask for.
    fn codec(&self) -> Outcome<Option<Codec>> {
        let flags = self.flags;
        if let Some(program) = flags.compressor.as_ref().and_then(|command| command.fields().next()) {
            let named = Codec::ALL.into_iter().find(|codec| program.replace("pigz", "gzip").contains_str(codec.name()));
            return named.map(Some).ok_or_else(|| {
                Failure::new(format!("{}: the compressor must be gzip, bzip2, xz or zstd", program.as_bstr()))
            });
        }
        let has_suffix = |codec: Codec| {
            flags.by_suffix
                && flags.create
                && codec.suffixes().iter().any(|suffix| self.archive_name().ends_with_str(suffix))
        };
        let asked = Codec::ALL.into_iter().zip([flags.gzip, flags.bzip2, flags.xz, flags.zstd]);
        Ok(asked.into_iter().find(|&(codec, asked)| asked || has_suffix(codec)).map(|(codec, _)| codec))
    }

    /// The archive, if it is compressed as the options say.
    fn open(&self) -> Outcome<impl BufRead> {
        let name = self.archive_name();
        let (found, input) = Codec::sniff(self.context.input(name).map_err(|error| cannot("open", name, error))?)?;
        match self.codec()? {
            Some(asked) if found != Some(asked) => {
                Err(Failure::new(format!("{}: not in {} format", name.as_bstr(), asked.name())))
            }
            _ => Ok(input),
        }
    }
}
