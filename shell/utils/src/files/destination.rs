//! Where `cp`, `mv`, `ln` and `install` put each source, and what becomes of a file that is already there.

use bstr::ByteSlice;
use heimdall_command::flags::Rank;
use heimdall_command::quote::quoted;
use heimdall_command::{Context, Failure, Outcome};
use heimdall_shell_common::arguments::{choose, confirm, parse};
use heimdall_vfs::{ErrorKind, Metadata, Vfs, path};

/// The last operand, or the value of `-t`.
pub(super) enum Destination {
    File(Vec<u8>),
    Folder(Vec<u8>),
}

impl Destination {
    /// Leaves only the sources in `operands`. `folder` is the value of `-t`, and `never_folder` is `-T`.
    pub fn take(fs: &Vfs, operands: &mut Vec<Vec<u8>>, folder: Option<&[u8]>, never_folder: bool) -> Outcome<Self> {
        let check_folder = |name: &[u8]| match fs.metadata(name)? {
            found if found.is_dir() => Ok(Self::Folder(name.to_vec())),
            _ => Err(heimdall_vfs::Error::from(ErrorKind::NotADirectory)),
        };
        match (folder, &operands[..]) {
            (_, []) => Err(Failure::usage("missing file operand")),
            (Some(_), _) if never_folder => {
                Err(Failure::new("cannot combine --target-directory (-t) and --no-target-directory (-T)"))
            }
            (Some(name), _) => {
                check_folder(name).map_err(|error| Failure::about(format!("target directory {}", quoted(name)), error))
            }
            (None, [only]) => Err(Failure::usage(format!("missing destination file operand after {}", quoted(only)))),
            (None, [_, _, extra, ..]) if never_folder => {
                Err(Failure::usage(format!("extra operand {}", quoted(extra))))
            }
            (None, _) => {
                let last = operands.pop().unwrap_or_default();
                match check_folder(&last) {
                    Ok(folder) if !never_folder => Ok(folder),
                    Err(error) if operands.len() > 1 => Err(Failure::about(format!("target {}", quoted(&last)), error)),
                    _ => Ok(Self::File(last)),
                }
            }
        }
    }

    pub fn for_source(&self, source: &[u8]) -> Vec<u8> {
        match (self, path::basename(source)) {
            (Self::File(name), _) => name.clone(),
            (Self::Folder(folder), b".." | b"/") => path::join(folder, b"."),
            (Self::Folder(folder), name) => path::join(folder, name),
        }
    }
}

/// Whether an existing file may be replaced.
#[derive(Clone, Copy, Default)]
pub(super) struct Overwrite {
    pub never: bool,
    pub ask: bool,
    pub only_older: bool,
}

impl Overwrite {
    /// From `-n`, `-i` and `--update`, of which the first two give way to a later `force`.
    pub fn new(never: Rank, ask: Rank, force: Rank, update: Option<&[u8]>) -> Outcome<Self> {
        let (keep_all, only_older) = match update {
            None => (false, false),
            Some(b"") => (false, true),
            Some(which) => choose(
                which,
                "--update",
                &[("all", (false, false)), ("none", (true, false)), ("older", (false, true))],
            )?,
        };
        Ok(Self { never: keep_all || never > ask.max(force), ask: ask > never.max(force), only_older })
    }

    pub fn allows(self, context: &Context, source: &Metadata, target: &[u8], existing: &Metadata) -> Outcome<bool> {
        if self.never || (self.only_older && source.modified <= existing.modified) {
            return Ok(false);
        }
        Ok(!self.ask || confirm(context, format_args!("overwrite {}", quoted(target)))?)
    }
}

/// How the old version of a replaced file is kept.
pub(super) struct Backup {
    style: Style,
    suffix: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    None,
    Simple,
    Numbered,
    /// Numbered if such backups exist.
    Existing,
}

const STYLES: &[(&str, Style)] = &[
    ("none", Style::None),
    ("off", Style::None),
    ("simple", Style::Simple),
    ("never", Style::Simple),
    ("existing", Style::Existing),
    ("nil", Style::Existing),
    ("numbered", Style::Numbered),
    ("t", Style::Numbered),
];

impl Backup {
    /// From `-b`, `--backup` and `--suffix`.
    pub fn new(
        context: &Context,
        short: bool,
        control: &Option<Vec<u8>>,
        suffix: &Option<Vec<u8>>,
    ) -> Outcome<Option<Self>> {
        if !short && control.is_none() && suffix.is_none() {
            return Ok(None);
        }
        let setting = |given: &Option<Vec<u8>>, variable| {
            given.clone().into_iter().chain(context.variable(variable)).find(|value| !value.is_empty())
        };
        let style = setting(control, "VERSION_CONTROL")
            .map_or(Ok(Style::Existing), |word| choose(&word, "backup type", STYLES))?;
        let suffix = setting(suffix, "SIMPLE_BACKUP_SUFFIX").unwrap_or_else(|| b"~".into());
        Ok((style != Style::None).then_some(Self { style, suffix }))
    }

    /// Renames the file, and gives its new name.
    pub fn make(&self, fs: &Vfs, file: &[u8]) -> Outcome<Vec<u8>> {
        let number_of = |name: &[u8]| {
            parse::<u32>(name.strip_prefix(path::basename(file))?.strip_prefix(b".~")?.strip_suffix(b"~")?)
        };
        let highest = fs.read_dir(path::dirname(file))?.iter().filter_map(|entry| number_of(&entry.name)).max();
        let suffix = match (self.style, highest) {
            (Style::Numbered, _) | (Style::Existing, Some(_)) => {
                format!(".~{}~", u64::from(highest.unwrap_or(0)) + 1).into()
            }
            _ => self.suffix.clone(),
        };
        let name = [without_trailing_slashes(file), &suffix].concat();
        fs.rename(file, &name).map_err(|error| Failure::about(format!("cannot backup {}", quoted(file)), error))?;
        Ok(name)
    }
}

pub(super) fn without_trailing_slashes(name: &[u8]) -> &[u8] {
    &name[..name.rfind_not_byteset("/").map_or(name.len().min(1), |last| last + 1)]
}

/// `'source' -> 'target'`, and the backup if one was made.
pub(super) fn describe_transfer(source: &[u8], target: &[u8], backup: Option<&[u8]>) -> String {
    let backup = backup.map(|name| format!(" (backup: {})", quoted(name))).unwrap_or_default();
    format!("{} -> {}{backup}", quoted(source), quoted(target))
}

/// Whether two names are one entry of one folder, and not merely links to one file.
pub(super) fn is_same_name(fs: &Vfs, a: &[u8], b: &[u8]) -> bool {
    let folder = |name| fs.canonicalize(path::dirname(name)).ok();
    path::basename(a) == path::basename(b) && folder(a) == folder(b)
}

/// Whether `inner`, which need not exist, is `folder` or lies below it.
pub(super) fn is_inside(fs: &Vfs, inner: &[u8], folder: &[u8]) -> bool {
    let paths = fs.canonicalize_missing(inner).ok().zip(fs.canonicalize(folder).ok());
    paths.is_some_and(|(inner, folder)| path::strip_prefix(&inner, &folder).is_some())
}

/// Refuses to put a folder in the place of a file, or the other way round.
pub(super) fn check_kinds(source: &[u8], found: &Metadata, target: &[u8], existing: &Metadata) -> Outcome<()> {
    Err(Failure::new(match (found.is_dir(), existing.is_dir()) {
        (true, false) => format!("cannot overwrite non-directory {} with directory {}", quoted(target), quoted(source)),
        (false, true) => format!("cannot overwrite directory {} with non-directory", quoted(target)),
        _ => return Ok(()),
    }))
}

pub(super) fn same_file(source: &[u8], target: &[u8]) -> Failure {
    Failure::new(format!("{} and {} are the same file", quoted(source), quoted(target)))
}
