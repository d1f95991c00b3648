//! The headers of a member, in each format.

use std::ops::Range;
use std::time::SystemTime;

use bstr::ByteSlice;
use heimdall_archive::tar::BLOCK;
use heimdall_archive::{Kind, Member};
use heimdall_command::{Failure, Outcome};
use heimdall_shell_common::arguments::{choose, parse};
use heimdall_shell_common::time::timestamp;
use heimdall_shell_common::user::{USER, USER_ID};
use heimdall_vfs::Metadata;
use heimdall_vfs::path::{basename, dirname};
use tar::{EntryType, Header};

use super::Job;
use super::flags::Flags;
use crate::shared::glob::Globs;

/// The sizes of the fields for a name and, in ustar, for its folders.
const NAME: usize = 100;
const PREFIX: usize = 155;
/// Where ustar keeps them. GNU writes zeros there in v7 too.
const DEVICE_NUMBERS: Range<usize> = 329..345;
/// The most that the octal digits hold: those of a size or a time, and those of an owner.
const MAX_NUMBER: u64 = 0o77_777_777_777;
const MAX_ID: u64 = 0o7_777_777;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Gnu,
    Pax,
    Ustar,
    V7,
}

pub(super) struct Headers {
    format: Format,
    /// What all headers share.
    pub template: Header,
    /// The pattern for the name of a pax header, and the records that are left out of it.
    pax_name: Vec<u8>,
    deleted: Globs,
}

impl Format {
    fn chosen(flags: &Flags) -> Outcome<Self> {
        use Format::*;
        let names = [("gnu", Gnu), ("oldgnu", Gnu), ("pax", Pax), ("posix", Pax), ("ustar", Ustar), ("v7", V7)];
        match &flags.format {
            Some(name) => match choose(name, "--format", &names)? {
                Gnu | Ustar | V7 if !flags.pax_options.is_empty() => {
                    Err(Failure::usage("--pax-option can be used only on POSIX archives"))
                }
                format => Ok(format),
            },
            None => Ok(if flags.posix || !flags.pax_options.is_empty() { Pax } else { Gnu }),
        }
    }

    fn blank_header(self) -> Header {
        match self {
            Self::Gnu => Header::new_gnu(),
            Self::Pax | Self::Ustar => Header::new_ustar(),
            Self::V7 => Header::new_old(),
        }
    }
}

/// The name and the number that `--owner` or `--group` asks for.
fn owner(given: Option<&[u8]>, numeric: bool) -> (String, u64) {
    let text = given.unwrap_or(USER.as_bytes());
    let (name, id) =
        text.split_once_str(":").unwrap_or(if parse::<u32>(text).is_some() { (b"", text) } else { (text, b"") });
    let id = parse(id).unwrap_or(if name == b"root" { 0 } else { USER_ID.into() });
    let name = match name {
        _ if numeric => "".into(),
        b"" if id == 0 => "root".into(),
        name => name.to_str_lossy(),
    };
    (name.into_owned(), id)
}

impl Headers {
    pub fn new(&Job { context, flags, .. }: &Job) -> Outcome<Self> {
        let format = Format::chosen(flags)?;
        let mut template = format.blank_header();
        let [(user, user_id), (group, group_id)] =
            [&flags.owner, &flags.group].map(|given| owner(given.as_deref(), flags.numeric_owner));
        if matches!(format, Format::Ustar | Format::V7) && user_id.max(group_id) > MAX_ID {
            return Err(Failure::new(format!("this format holds no owner or group above {MAX_ID}")));
        }
        if format != Format::V7 {
            template.set_username(&user).and_then(|()| template.set_groupname(&group))?;
        }
        if format != Format::Gnu {
            template.as_mut_bytes()[DEVICE_NUMBERS].copy_from_slice(&b"0000000\0".repeat(2));
        }
        template.set_uid(user_id);
        template.set_gid(group_id);
        let (mut pax_name, mut deleted) = (&b"%d/PaxHeaders/%f"[..], Vec::new());
        for option in flags.pax_options.iter().flat_map(|list| list.split_str(",")) {
            match option.split_once_str("=") {
                Some((b"delete", pattern)) => deleted.push(pattern),
                Some((b"exthdr.name", name)) => pax_name = name,
                _ => {
                    let known = "only delete= and exthdr.name= are supported";
                    return Err(Failure::new(format!("--pax-option={}: {known}", option.as_bstr())));
                }
            }
        }
        Ok(Self { format, template, pax_name: pax_name.to_vec(), deleted: Globs::new(context, deleted, false) })
    }

    /// All that comes before a member's content, or else why the format cannot hold the member.
    pub fn blocks(&self, member: &Member, found: &Metadata) -> Result<Vec<u8>, String> {
        let (kind, target) = match &member.kind {
            Kind::Folder => (EntryType::Directory, &b""[..]),
            Kind::Symlink(target) => (EntryType::Symlink, &target[..]),
            Kind::HardLink(target) => (EntryType::Link, &target[..]),
            Kind::Special(_) => (EntryType::Fifo, &b""[..]),
            Kind::File => (EntryType::Regular, &b""[..]),
        };
        let (mut header, mut name, mut blocks) = (self.template.clone(), &member.name[..], Vec::with_capacity(BLOCK));
        let (shown, modified) = (name.as_bstr(), timestamp(member.modified).as_second().max(0) as u64);
        match self.format {
            Format::Gnu => {
                for (kind, text) in [(EntryType::GNULongLink, target), (EntryType::GNULongName, name)] {
                    if text.len() > NAME {
                        push_extension(
                            self.template.clone(),
                            kind,
                            b"././@LongLink",
                            &[text, b"\0"].concat(),
                            &mut blocks,
                        );
                    }
                }
            }
            Format::Pax => self.push_pax_header(member, target, found, modified, &mut blocks),
            _ if target.len() > NAME => return Err(format!("{}: link name is too long", target.as_bstr())),
            _ if member.size.max(modified) > MAX_NUMBER => {
                return Err(format!("{shown}: the size or the time is too large for this format"));
            }
            Format::V7 if name.len() >= NAME => return Err(format!("{shown}: file name is too long (max 99)")),
            Format::V7 if kind == EntryType::Fifo => return Err(format!("{shown}: this format holds no pipes")),
            Format::Ustar if name.len() > NAME => {
                let slash = name[..(name.len() - 1).min(PREFIX + 1)].rfind_byte(b'/');
                let slash = slash.filter(|&slash| slash > 0 && name.len() - slash - 1 <= NAME);
                let slash = slash.ok_or_else(|| format!("{shown}: file name is too long (cannot be split)"))?;
                if let Some(fields) = header.as_ustar_mut() {
                    fill(&mut fields.prefix, &name[..slash]);
                }
                name = &name[slash + 1..];
            }
            Format::Ustar | Format::V7 => {}
        }
        header.set_entry_type(kind);
        if self.format == Format::V7 && kind == EntryType::Regular {
            header.as_old_mut().linkflag = [0];
        }
        fill(&mut header.as_old_mut().linkname, target);
        header.set_mode(member.mode);
        header.set_size(member.size);
        header.set_mtime(modified);
        push_header(header, name, &mut blocks);
        Ok(blocks)
    }

    /// Records what the fields of ustar cannot hold.
    fn push_pax_header(&self, member: &Member, target: &[u8], found: &Metadata, modified: u64, out: &mut Vec<u8>) {
        let is_exact = timestamp(member.modified).subsec_nanosecond() == 0
            && member.modified >= SystemTime::UNIX_EPOCH
            && modified <= MAX_NUMBER;
        let [user, group] = [self.template.uid(), self.template.gid()].map(|id| id.unwrap_or(0));
        let wanted = [
            ("linkpath", target.len() > NAME, target.to_vec()),
            ("path", member.name.len() > NAME || !member.name.is_ascii(), member.name.clone()),
            ("uid", user > MAX_ID, user.to_string().into()),
            ("gid", group > MAX_ID, group.to_string().into()),
            ("size", member.size > MAX_NUMBER, member.size.to_string().into()),
            ("mtime", !is_exact, decimal_seconds(member.modified)),
            ("atime", true, decimal_seconds(found.accessed)),
            ("ctime", true, decimal_seconds(found.changed)),
        ];
        let mut records = Vec::new();
        for (key, is_needed, value) in wanted {
            if is_needed && !self.deleted.matches(key.as_bytes()) {
                // A record starts with its length, which counts its own digits.
                let (rest, digits) = (key.len() + value.len() + 3, |number: usize| number.to_string().len());
                records.extend(format!("{} {key}=", rest + digits(rest + digits(rest))).bytes());
                records.extend(value.into_iter().chain([b'\n']));
            }
        }
        if !records.is_empty() {
            let name = self.pax_name.replace("%d", dirname(&member.name)).replace("%f", basename(&member.name));
            let mut header = Header::new_ustar();
            header.set_uid(0);
            header.set_gid(0);
            header.set_mtime(modified.min(MAX_NUMBER));
            push_extension(header, EntryType::XHeader, &name, &records, out);
        }
    }
}

/// As `1700000000.5`.
fn decimal_seconds(time: SystemTime) -> Vec<u8> {
    let nanoseconds = timestamp(time).as_nanosecond();
    let (sign, size) = (if nanoseconds < 0 { "-" } else { "" }, nanoseconds.unsigned_abs());
    let text = format!("{sign}{}.{:09}", size / 1_000_000_000, size % 1_000_000_000);
    text.trim_end_matches('0').trim_end_matches('.').into()
}

/// Copies as much as fits. The crate's own setters would tidy `./a` into `a`.
fn fill(field: &mut [u8], text: &[u8]) {
    let length = field.len().min(text.len());
    field[..length].copy_from_slice(&text[..length]);
}

/// A member whose content describes the next one.
fn push_extension(mut header: Header, kind: EntryType, name: &[u8], content: &[u8], out: &mut Vec<u8>) {
    header.set_entry_type(kind);
    header.set_mode(0o644);
    header.set_size(content.len() as u64);
    push_header(header, name, out);
    out.extend_from_slice(content);
    out.resize(out.len().next_multiple_of(BLOCK), 0);
}

fn push_header(mut header: Header, name: &[u8], out: &mut Vec<u8>) {
    fill(&mut header.as_old_mut().name, name);
    header.set_cksum();
    // GNU writes six digits, a NUL and a space.
    let checksum = &mut header.as_old_mut().cksum;
    checksum.rotate_left(1);
    checksum[7] = b' ';
    out.extend_from_slice(header.as_bytes());
}
