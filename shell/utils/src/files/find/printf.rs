//! What `-print`, `-printf` and `-ls` write.

use std::time::SystemTime;

use bstr::ByteSlice;
use heimdall_command::quote::escaped;
use heimdall_command::{Context, Failure, Outcome};
use heimdall_shell_common::arguments::{take_spec, take_while};
use heimdall_shell_common::format::{Dialect, Escape, Spec, decode_escape};
use heimdall_shell_common::mode::mode_string;
use heimdall_shell_common::strftime::strftime;
use heimdall_shell_common::time::{guest_zone, is_recent, local};
use heimdall_shell_common::user::{USER, USER_ID};
use heimdall_vfs::{ErrorKind, FileKind, Metadata};
use jiff::tz::TimeZone;

use super::test::{clock, kind_letter};
use super::{Candidate, Search};
use crate::shared::size::disk_usage;

pub(super) struct Template {
    pieces: Vec<Piece>,
    zone: TimeZone,
}

enum Piece {
    Text(Vec<u8>),
    Field(Spec, u8),
    /// Which time, and its format.
    Time(Spec, fn(&Metadata) -> SystemTime, Vec<u8>),
    /// The line of `-ls`.
    Listing,
}

impl Template {
    pub fn path(terminator: u8) -> Self {
        Self { pieces: vec![Piece::Field(Spec::default(), b'p'), Piece::Text(vec![terminator])], zone: TimeZone::UTC }
    }

    pub fn listing(context: &Context) -> Self {
        Self { pieces: vec![Piece::Listing], zone: guest_zone(context) }
    }

    pub fn parse(context: &Context, mut format: &[u8]) -> Outcome<Self> {
        let mut pieces = Vec::new();
        loop {
            let mut text = take_while(&mut format, |byte| !b"%\\".contains(byte)).to_vec();
            let start = format;
            match format.split_off_first() {
                Some(b'%') => {
                    let piece = directive(&mut format)?.unwrap_or_else(|| {
                        let whole = &start[..start.len() - format.len()];
                        context.warn(format_args!("warning: unrecognized format directive `{}'", whole.as_bstr()));
                        Piece::Text(whole.to_vec())
                    });
                    pieces.extend([Piece::Text(text), piece]);
                    continue;
                }
                Some(_) if format.starts_with(b"c") => format = b"",
                Some(_) if format.first().is_some_and(|letter| b"abfnrtv\\01234567".contains(letter)) => {
                    if let Escape::Read(length) = decode_escape(format, Dialect::Format, &mut text) {
                        format = &format[length..];
                    }
                }
                Some(&backslash) => text.push(backslash),
                None => {}
            }
            pieces.push(Piece::Text(text));
            if format.is_empty() {
                return Ok(Self { pieces, zone: guest_zone(context) });
            }
        }
    }

    pub fn render(&self, search: &Search, candidate: &Candidate) -> Outcome<Vec<u8>> {
        let (fs, entry) = (search.context.fs(), candidate.entry);
        let mut out = Vec::with_capacity(entry.path.len() + 1);
        for piece in &self.pieces {
            match piece {
                Piece::Text(text) => out.extend_from_slice(text),
                Piece::Field(spec, b'p') => spec.string(&mut out, &entry.path),
                Piece::Field(spec, b'd') => spec.signed(&mut out, entry.depth as i64),
                Piece::Field(spec, letter) if b"fhHPlyY".contains(letter) => {
                    spec.string(&mut out, &name_field(search, candidate, *letter));
                }
                _ => match (piece, search.metadata(entry)?) {
                    (_, None) => return Ok(Vec::new()),
                    (Piece::Field(spec, b'm'), Some(found)) => spec.unsigned(&mut out, found.mode.into(), b'o'),
                    (Piece::Field(spec, letter), Some(found)) => {
                        spec.string(&mut out, metadata_field(found, *letter).as_bytes())
                    }
                    (Piece::Time(spec, time, format), Some(found)) => {
                        spec.string(&mut out, &strftime(format, &local(time(found), &self.zone)));
                    }
                    (_, Some(found)) => {
                        out.extend(self.line(found, &entry.path, fs.read_link(&entry.path).ok()).bytes())
                    }
                },
            }
        }
        Ok(out)
    }

    fn line(&self, found: &Metadata, path: &[u8], target: Option<Vec<u8>>) -> String {
        let format = if is_recent(found.modified) { "%b %e %H:%M" } else { "%b %e  %Y" };
        let time = strftime(format.as_bytes(), &local(found.modified, &self.zone));
        let target = target.map(|target| format!(" -> {}", escaped(&target, " \""))).unwrap_or_default();
        let (Metadata { inode, links, len, .. }, mode) = (found, mode_string(found));
        let (blocks, time, name) = (disk_usage(found) / 1024, time.as_bstr(), escaped(path, " \""));
        format!("{inode:9} {blocks:6} {mode} {links:3} {USER:8} {USER:8} {len:8} {time} {name}{target}\n")
    }
}

/// `None` is a directive that does not exist.
fn directive(format: &mut &[u8]) -> Outcome<Option<Piece>> {
    let spec = take_spec(format)?;
    let mut next = || format.split_off_first().copied().ok_or_else(|| Failure::new("error: % at end of format string"));
    Ok(match next()? {
        b'%' => Some(Piece::Text(b"%".into())),
        letter @ (b'a' | b'c' | b't') => {
            clock(letter).map(|time| Piece::Time(spec, time, b"%a %b %e %T.%10N %Y".into()))
        }
        letter @ (b'A' | b'C' | b'T') => {
            let format = match next()? {
                b'@' => b"%s.%10N".into(),
                b'+' => b"%F+%T.%10N".into(),
                part @ (b'S' | b'T' | b'X') => [&[b'%', part][..], b".%10N"].concat(),
                part => vec![b'%', part],
            };
            clock(letter).map(|time| Piece::Time(spec, time, format))
        }
        letter => b"pdfhHPlyYmMsbkniDugUG".contains(&letter).then_some(Piece::Field(spec, letter)),
    })
}

fn name_field(search: &Search, &Candidate { entry, root }: &Candidate, letter: u8) -> Vec<u8> {
    let (fs, path) = (search.context.fs(), &entry.path[..]);
    let last_slash = path.trim_end_with(|character| character == '/').rfind_byte(b'/');
    match letter {
        b'f' => path[last_slash.map_or(0, |at| at + 1)..].to_vec(),
        b'h' => last_slash.map_or(&b"."[..], |at| &path[..at]).to_vec(),
        b'H' => root.to_vec(),
        b'P' => path[root.len()..].trim_start_with(|character| character == '/').to_vec(),
        b'l' => fs.read_link(path).unwrap_or_default(),
        b'Y' if entry.kind == FileKind::Symlink => match fs.metadata(path) {
            Ok(found) => vec![kind_letter(found.kind) as u8],
            Err(error) if error.kind() == ErrorKind::SymlinkLoop => b"L".into(),
            Err(_) => b"N".into(),
        },
        _ => vec![kind_letter(entry.kind) as u8],
    }
}

fn metadata_field(found: &Metadata, letter: u8) -> String {
    match letter {
        b'M' => mode_string(found),
        b's' => found.len.to_string(),
        b'b' => (disk_usage(found) / 512).to_string(),
        b'k' => (disk_usage(found) / 1024).to_string(),
        b'n' => found.links.to_string(),
        b'i' => found.inode.to_string(),
        b'D' => found.device.to_string(),
        b'u' | b'g' => USER.into(),
        _ => USER_ID.to_string(),
    }
}
