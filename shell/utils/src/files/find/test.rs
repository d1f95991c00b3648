//! The tests of an expression.

use std::cmp::Ordering;
use std::time::SystemTime;

use heimdall_command::{Failure, Outcome};
use heimdall_patterns::regex::Regex;
use heimdall_shell_common::arguments::{parse, take_byte};
use heimdall_shell_common::mode::type_letter;
use heimdall_shell_common::time::timestamp;
use heimdall_vfs::{FileKind, Metadata};

use super::Search;
use crate::shared::glob::Globs;
use crate::shared::walk::{Entry, look};

pub(super) const DAY: f64 = 86400.0;

pub(super) enum Test {
    Constant(bool),
    Name(Globs),
    Path(Globs),
    LinkTarget(Globs),
    Regex(Regex),
    /// Any of these letters.
    Type(Vec<u8>),
    /// The type with links followed, or not followed if the search follows them.
    OtherType {
        letters: Vec<u8>,
        follow: bool,
    },
    Empty,
    Writable,
    Metadata(Box<dyn Fn(&Metadata) -> bool>),
}

impl Test {
    pub fn on_metadata(test: impl Fn(&Metadata) -> bool + 'static) -> Self {
        Self::Metadata(Box::new(test))
    }

    pub fn holds(&self, search: &Search, entry: &Entry) -> Outcome<bool> {
        let (fs, path) = (search.context.fs(), &entry.path);
        let is_among = |letters: &[u8], kind| letters.contains(&(kind_letter(kind) as u8));
        Ok(match self {
            Self::Constant(value) => *value,
            Self::Name(glob) => glob.matches(entry.name()),
            Self::Path(glob) => glob.matches(path),
            Self::LinkTarget(glob) => {
                entry.kind == FileKind::Symlink && fs.read_link(path).is_ok_and(|it| glob.matches(&it))
            }
            Self::Regex(regex) => regex.is_match(path).map_err(Failure::new)?,
            Self::Type(letters) => is_among(letters, entry.kind),
            Self::OtherType { letters, follow } => {
                is_among(letters, look(fs, path, *follow).map_or(entry.kind, |it| it.kind))
            }
            Self::Empty if entry.is_dir() => fs.read_dir(path).is_ok_and(|entries| entries.is_empty()),
            Self::Empty => search.metadata(entry)?.is_some_and(|found| found.is_file() && found.len == 0),
            Self::Writable => fs.is_writable(path),
            Self::Metadata(test) => search.metadata(entry)?.is_some_and(test),
        })
    }
}

/// The letter of `-type`.
pub(super) fn kind_letter(kind: FileKind) -> char {
    if kind == FileKind::File { 'f' } else { type_letter(kind) }
}

/// Reads `N`, `+N` or `-N`: how a value must compare to the number.
pub(super) fn bound<T: std::str::FromStr>(mut text: &[u8]) -> Option<(Ordering, T)> {
    let signs = [(b'+', Ordering::Greater), (b'-', Ordering::Less)];
    let order =
        signs.into_iter().find(|(sign, _)| take_byte(&mut text, *sign)).map_or(Ordering::Equal, |(_, order)| order);
    Some((order, parse(text).filter(|_| matches!(text, [b'0'..=b'9' | b'.', ..]))?))
}

/// The time that the letter `a`, `c` or `m` names, in either case.
pub(super) fn clock(letter: u8) -> Option<fn(&Metadata) -> SystemTime> {
    match letter.to_ascii_lowercase() {
        b'a' => Some(|found| found.accessed),
        b'c' => Some(|found| found.changed),
        b'm' | b't' => Some(|found| found.modified),
        _ => None,
    }
}

pub(super) fn seconds_between(earlier: SystemTime, later: SystemTime) -> f64 {
    timestamp(later).duration_since(timestamp(earlier)).as_secs_f64()
}

/// Whether an age in seconds passes `-mtime` or `-mmin`. Days are rounded down and minutes up.
pub(super) fn age_holds(age: f64, unit: f64, (order, count): (Ordering, f64)) -> bool {
    let end = (count + if unit == DAY { 1.0 } else { 0.0 }) * unit;
    match order {
        Ordering::Less => age < count * unit,
        Ordering::Equal => end - unit <= age && age < end,
        Ordering::Greater => age >= end,
    }
}
