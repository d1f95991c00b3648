//! `realpath`

use heimdall_command::flags::{Options, Rank};
use heimdall_command::quote::bare;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::expect_operands;
use heimdall_vfs::{ErrorKind, Vfs, path};

use crate::shared::lines::{terminator, write_line};

flags! {
    /// Prints absolute names without links or dots. All but the last part must exist.
    struct Flags: "[OPTION]... FILE..." {
        /// every part must exist
        existing: Rank = "-e --canonicalize-existing",
        /// no part need exist
        missing: Rank = "-m --canonicalize-missing",
        /// fold .. away before following symlinks
        logical: Rank = "-L --logical",
        /// follow symlinks as they come (the default)
        physical: Rank = "-P --physical",
        /// print no errors
        quiet: bool = "-q --quiet",
        /// print the path from DIR
        relative_to: Option<Vec<u8>> = "--relative-to=DIR",
        /// print the path from DIR for what lies below it
        relative_base: Option<Vec<u8>> = "--relative-base=DIR",
        /// do not follow symlinks
        strip: Rank = "-s --strip --no-symlinks",
        /// end each name with NUL
        zero: bool = "-z --zero",
    }
}

/// Which parts of a path must exist.
#[derive(Clone, Copy)]
pub(super) enum Existing {
    All,
    AllButLast,
    None,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, names) = Flags::parse(context)?;
    expect_operands(&names, 1, usize::MAX)?;
    let fs = context.fs();
    let folder = |name: Option<&Vec<u8>>| {
        name.map(|name| flags.resolve(fs, name).map_err(|error| Failure::about(bare(name), error))).transpose()
    };
    let (start, base) =
        (folder(flags.relative_to.as_ref().or(flags.relative_base.as_ref()))?, folder(flags.relative_base.as_ref())?);
    let is_in_base = |name: &[u8]| base.as_ref().is_none_or(|base| path::strip_prefix(name, base).is_some());
    let mut status = 0;
    for name in &names {
        match flags.resolve(fs, name) {
            Ok(resolved) => {
                let start = start.as_ref().filter(|start| is_in_base(start) && is_in_base(&resolved));
                let shown = start.map(|start| relative_path(&resolved, start)).unwrap_or(resolved);
                write_line(&mut context.stdout(), &shown, terminator(flags.zero))?;
            }
            Err(_) if flags.quiet => status = 1,
            Err(error) => context.report(bare(name), error)?,
        }
    }
    Ok(status)
}

impl Flags {
    fn resolve(&self, fs: &Vfs, name: &[u8]) -> heimdall_vfs::Result<Vec<u8>> {
        let existing = Rank::latest([(self.existing, Existing::All), (self.missing, Existing::None)]);
        if self.physical >= self.logical.max(self.strip) || name.is_empty() {
            return canonicalize(fs, name, existing.unwrap_or(Existing::AllButLast));
        }
        let folded = path::normalize(&fs.absolute(name));
        match existing {
            _ if self.logical > self.strip => canonicalize(fs, &folded, existing.unwrap_or(Existing::AllButLast)),
            Some(Existing::All) => fs.metadata(&folded).map(|_| folded),
            _ => Ok(folded),
        }
    }
}

pub(super) fn canonicalize(fs: &Vfs, name: &[u8], existing: Existing) -> heimdall_vfs::Result<Vec<u8>> {
    match (existing, fs.canonicalize(name)) {
        (Existing::None, Err(_)) => fs.canonicalize_missing(name),
        (Existing::AllButLast, Err(error)) if error.kind() == ErrorKind::NotFound => {
            let resolved = fs.canonicalize_missing(name)?;
            fs.metadata(path::dirname(name)).and(fs.metadata(path::dirname(&resolved))).map(|_| resolved)
        }
        (_, resolved) => resolved,
    }
}

/// The way from the folder `start` to `target`. Both are absolute and normalised.
pub(super) fn relative_path(target: &[u8], start: &[u8]) -> Vec<u8> {
    let common = path::components(target).zip(path::components(start)).take_while(|(a, b)| a == b).count();
    let up = path::components(start).skip(common).map(|_| &b".."[..]);
    let way = bstr::join("/", up.chain(path::components(target).skip(common)));
    if way.is_empty() { b".".to_vec() } else { way }
}
