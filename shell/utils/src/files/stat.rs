//! `stat`

use std::io::Write;
use std::time::SystemTime;

use heimdall_command::flags::Options;
use heimdall_command::quote::quoted;
use heimdall_command::{Context, Outcome, flags};
use heimdall_shell_common::arguments::{expect_operands, take_spec};
use heimdall_shell_common::format::{Dialect, Escape, Spec, decode_escape};
use heimdall_shell_common::mode::{mode_string, type_name};
use heimdall_shell_common::strftime::{FULL_ISO, strftime};
use heimdall_shell_common::time::{epoch_parts, guest_zone, local, timestamp};
use heimdall_shell_common::user::{USER, USER_ID};
use heimdall_vfs::Metadata;

use super::df::mount_point;
use crate::shared::size::{BLOCK, disk_usage};

flags! {
    /// Describes files. In a FORMAT: %n name, %N quoted name and target, %s size, %b blocks of %B bytes, %F type,
    /// %a octal mode, %A mode as in ls, %f raw mode, %h links, %i inode, %d device, %m mount point, %u %U %g %G owner,
    /// %x %y %z time of access, modification and change, and %X %Y %Z the same in seconds.
    struct Flags: "[OPTION]... FILE..." {
        /// follow symlinks
        follow: bool = "-L --dereference",
        /// print FORMAT and a newline for each file
        format: Option<Vec<u8>> = "-c --format=FORMAT",
        /// as -c, with backslash escapes and without the newline
        printf: Option<Vec<u8>> = "--printf=FORMAT",
        /// print one line for each file
        terse: bool = "-t --terse",
    }
}

const TERSE: &[u8] = b"%n %s %b %f %u %g %D %i %h %t %T %X %Y %Z %W %o";
const FULL: &[u8] = b"  File: %N\n  Size: %-10s\tBlocks: %-10b IO Block: %-6o %F\n\
    Device: %Hd,%Ld\tInode: %-11i Links: %h\nAccess: (%04a/%10.10A)  Uid: (%5u/%8U)   Gid: (%5g/%8G)\n\
    Access: %x\nModify: %y\nChange: %z\n Birth: %w";

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse(context)?;
    expect_operands(&files, 1, usize::MAX)?;
    let given = flags.printf.as_deref().or(flags.format.as_deref());
    for name in &files {
        let found = match &name[..] {
            b"-" => context.descriptors().get(0)?.metadata(),
            _ if flags.follow => context.descriptors().metadata(context.fs(), name),
            _ => context.fs().symlink_metadata(name).map_err(Into::into),
        };
        match found {
            Ok(found) => {
                let file = File { context, name, found, quotes: given.is_some() };
                let mut text =
                    file.render(given.unwrap_or(if flags.terse { TERSE } else { FULL }), flags.printf.is_some())?;
                text.extend(flags.printf.is_none().then_some(b'\n'));
                context.stdout().write_all(&text)?;
            }
            Err(error) => context.report(format!("cannot statx {}", quoted(name)), error)?,
        }
    }
    Ok(0)
}

struct File<'a> {
    context: &'a Context<'a>,
    name: &'a [u8],
    found: Metadata,
    quotes: bool,
}

impl File<'_> {
    fn render(&self, mut format: &[u8], escapes: bool) -> Outcome<Vec<u8>> {
        let mut out = Vec::new();
        while let Some(&byte) = format.split_off_first() {
            match byte {
                b'\\' if escapes => {
                    if let Escape::Read(length) = decode_escape(format, Dialect::Format, &mut out) {
                        format = &format[length..];
                    }
                }
                b'%' => {
                    let spec = take_spec(&mut format)?;
                    if let [half @ (b'H' | b'L'), b'd', rest @ ..] = format {
                        spec.unsigned(
                            &mut out,
                            if *half == b'H' { self.found.device >> 8 } else { self.found.device & 0xff },
                            b'u',
                        );
                        format = rest;
                    } else {
                        self.field(&mut out, spec, format.split_off_first().copied().unwrap_or(b'%'));
                    }
                }
                _ => out.push(byte),
            }
        }
        Ok(out)
    }

    fn field(&self, out: &mut Vec<u8>, spec: Spec, letter: u8) {
        let found = &self.found;
        let (number, base) = match letter {
            b'a' => (found.mode.into(), b'o'),
            b'f' => ((found.mode | found.kind.mode_bits()).into(), b'x'),
            b'b' => (disk_usage(found) / 512, b'u'),
            b'B' => (512, b'u'),
            b'o' => (BLOCK, b'u'),
            b'd' => (found.device, b'u'),
            b'D' => (found.device, b'x'),
            b'h' => (found.links, b'u'),
            b'i' => (found.inode, b'u'),
            b's' => (found.len, b'u'),
            b'u' | b'g' => (USER_ID.into(), b'u'),
            b'r' | b'R' | b't' | b'T' | b'W' => (0, b'u'),
            b'X' | b'Y' | b'Z' => {
                let (seconds, nanoseconds) = epoch_parts(timestamp(self.time(letter)));
                let text = match spec.precision {
                    None | Some(0) => return Spec { precision: None, ..spec }.signed(out, seconds),
                    Some(digits) => format!("{seconds}.{:0<1$.1$}", format!("{nanoseconds:09}"), digits.min(64)),
                };
                return spec.pad(out, text.as_bytes(), text.len());
            }
            _ => return spec.string(out, &self.text(letter)),
        };
        spec.unsigned(out, number, base);
    }

    fn text(&self, letter: u8) -> Vec<u8> {
        let fs = self.context.fs();
        let shown = |name: &[u8]| if self.quotes { quoted(name).into() } else { name.to_vec() };
        match letter {
            b'%' => b"%".into(),
            b'n' => self.name.to_vec(),
            b'N' if self.found.is_symlink() => {
                [shown(self.name), shown(&fs.read_link(self.name).unwrap_or_default())].join(&b" -> "[..])
            }
            b'N' => shown(self.name),
            b'A' => mode_string(&self.found).into(),
            b'F' => type_name(&self.found).into(),
            b'U' | b'G' => USER.into(),
            b'm' => mount_point(fs, self.name).map_or(b"?".into(), <[u8]>::to_vec),
            b'w' => b"-".into(),
            b'x' | b'y' | b'z' => strftime(FULL_ISO, &local(self.time(letter), &guest_zone(self.context))),
            _ => b"?".into(),
        }
    }

    fn time(&self, letter: u8) -> SystemTime {
        match letter.to_ascii_lowercase() {
            b'x' => self.found.accessed,
            b'y' => self.found.modified,
            _ => self.found.changed,
        }
    }
}
