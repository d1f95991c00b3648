//! The modes that write an archive: `-c`, `-r`, `-u` and `--delete`.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;
use heimdall_vfs::{ErrorKind, FileKind, Metadata, OpenOptions, Vfs};
use tar::{EntryType, Header};

use super::names::Selection;
use super::{Job, cannot};
use crate::archive::codec::{Codec, Encoder, Origin};
use crate::archive::tar::{BLOCK, for_each};
use crate::archive::{Kind, Member};
use crate::command::{Failure, Input, Outcome, Output};
use crate::utils::shared::arguments::{invalid, parse};
use crate::utils::shared::lines::copy_bytes;
use crate::utils::shared::mode::ModeChange;
use crate::utils::shared::time::{guest_zone, parse_date, timestamp};
use crate::utils::shared::user::{USER, USER_ID};
use crate::utils::shared::walk::{Entry, Follow, Step, Walk};

/// An archive's length is a multiple of this.
const RECORD: u64 = 20 * BLOCK as u64;

impl Job<'_> {
    pub fn create(&self) -> Outcome {
        if self.operands.is_empty() && self.flags.name_lists.is_empty() {
            return Err(Failure::usage("Cowardly refusing to create an empty archive"));
        }
        self.write(|packer| packer.pack_operands())
    }

    pub fn append(&self) -> Outcome {
        if self.context.fs().metadata(self.archive_name()).is_err() {
            return self.create();
        }
        self.rewrite(|_| true, |packer| packer.pack_operands())
    }

    pub fn delete(&self) -> Outcome {
        let mut selection = Selection::new(self);
        self.rewrite(|member| self.operands.is_empty() || !selection.includes(self, &member.name), |_| Ok(()))?;
        selection.report_missing(self);
        Ok(0)
    }

    /// Writes the archive anew, with the members that `keeps` and then what `more` adds.
    fn rewrite(
        &self,
        mut keeps: impl FnMut(&Member) -> bool,
        more: impl FnOnce(&mut Packer) -> Outcome<()>,
    ) -> Outcome {
        let (name, mut spans, mut times) = (self.archive_name(), Vec::new(), HashMap::new());
        let open = || self.context.input(name).map_err(|error| cannot("open", name, error));
        if name == b"-" || self.codec()?.or(Codec::sniff(open()?)?.0).is_some() {
            return Err(Failure::new("Cannot update compressed archives, nor standard input"));
        }
        for_each(open()?, false, |member, content| {
            spans.push((content.end.next_multiple_of(BLOCK as u64), keeps(&member)));
            times.extend(self.flags.update.then_some((member.name, member.modified)));
            Outcome::Ok(())
        })?;
        let mut old = open()?;
        self.write(|packer| {
            let mut start = 0;
            for (end, is_kept) in spans {
                let length = end - std::mem::replace(&mut start, end);
                if is_kept {
                    copy_bytes(&mut old, &mut packer.out, length)
                } else {
                    copy_bytes(&mut old, &mut io::sink(), length)
                }?;
            }
            packer.known_times = times;
            more(packer)
        })
    }

    /// If this fails, the old archive stays.
    fn write(&self, fill: impl FnOnce(&mut Packer) -> Outcome<()>) -> Outcome {
        let (context, name) = (self.context, self.archive_name());
        let stream = match name {
            b"-" => context.descriptors().get(1)?.clone(),
            _ => context.open(name, OpenOptions::REBUILD).map_err(|error| cannot("open", name, error))?,
        };
        let (own, mut file) = (stream.metadata()?, Output::new(Some(stream), context.cancel().clone()));
        let packed = (|| {
            let encoder = match self.codec()? {
                Some(codec) => {
                    codec.encoder(&mut file, if codec == Codec::Bzip2 { 9 } else { 6 }, Origin::default())?
                }
                None => Encoder::Plain(&mut file),
            };
            let mut packer = Packer::new(self, Counted { inner: encoder, count: 0 }, own)?;
            fill(&mut packer)?;
            packer.out.pad(2 * BLOCK as u64, RECORD)?;
            if self.flags.totals {
                context.write_stderr(format!("Total bytes written: {}\n", packer.out.count).as_bytes());
            }
            packer.out.inner.finish()?;
            Ok(packer.packed)
        })();
        match packed {
            Ok(packed) => {
                file.close()?;
                for (fs, entry) in packed.iter().rev() {
                    let removed = if entry.is_dir() { fs.remove_dir(&entry.path) } else { fs.remove_file(&entry.path) };
                    context.attempt(removed.map_err(|error| cannot("remove", &entry.path, error)))?;
                }
                Ok(0)
            }
            Err(failure) => {
                file.discard();
                Err(failure)
            }
        }
    }

    fn date(&self, text: &Option<Vec<u8>>) -> Outcome<Option<SystemTime>> {
        let read = |text: &Vec<u8>| match text[..] {
            [b'.' | b'/', ..] => {
                Ok(self.context.fs().metadata(text).map_err(|error| cannot("stat", text, error))?.modified)
            }
            _ => parse_date(text, SystemTime::now(), &guest_zone(self.context)).ok_or_else(|| invalid(text, "date")),
        };
        text.as_ref().map(read).transpose()
    }
}

struct Counted<W> {
    inner: W,
    count: u64,
}

impl<W: Write> Counted<W> {
    /// Writes at least `least` zeros, up to a multiple of `unit`.
    fn pad(&mut self, least: u64, unit: u64) -> io::Result<()> {
        io::copy(&mut io::repeat(0).take((self.count + least).next_multiple_of(unit) - self.count), self).map(drop)
    }
}

impl<W: Write> Write for Counted<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner.write(bytes).inspect(|&count| self.count += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

struct Packer<'a> {
    job: &'a Job<'a>,
    out: Counted<Encoder<&'a mut Output>>,
    archive: Metadata,
    /// What all headers share.
    template: Header,
    mode: Option<ModeChange>,
    mtime: Option<SystemTime>,
    newer: Option<SystemTime>,
    /// The first name of each file that has several.
    links: HashMap<(u64, u64), Vec<u8>>,
    /// For `-u`, the time of each old member.
    known_times: HashMap<Vec<u8>, SystemTime>,
    /// For `--remove-files`.
    packed: Vec<(Vfs, Entry)>,
    removed_prefixes: Vec<Vec<u8>>,
}

impl<'a> Packer<'a> {
    fn new(job: &'a Job<'a>, out: Counted<Encoder<&'a mut Output>>, archive: Metadata) -> Outcome<Self> {
        let (flags, mut template) = (job.flags, Header::new_gnu());
        let [(user, user_id), (group, group_id)] = [&flags.owner, &flags.group].map(|given| {
            let text = given.as_deref().unwrap_or(USER.as_bytes());
            let (name, id) = text.split_once_str(":").unwrap_or(if parse::<u32>(text).is_some() {
                (b"", text)
            } else {
                (text, b"")
            });
            let id = parse(id).unwrap_or(if name == b"root" { 0 } else { USER_ID.into() });
            (
                if flags.numeric_owner {
                    b""
                } else if name.is_empty() && id == 0 {
                    b"root"
                } else {
                    name
                }
                .to_str_lossy(),
                id,
            )
        });
        template.set_username(&user).and_then(|()| template.set_groupname(&group))?;
        template.set_uid(user_id);
        template.set_gid(group_id);
        let mode =
            flags.mode.as_ref().map(|text| ModeChange::parse(text).ok_or_else(|| invalid(text, "mode"))).transpose()?;
        let (links, known_times, packed, removed_prefixes) = Default::default();
        let (mtime, newer) = (job.date(&flags.mtime)?, job.date(&flags.newer)?);
        Ok(Self { job, out, archive, template, mode, mtime, newer, links, known_times, packed, removed_prefixes })
    }

    fn pack_operands(&mut self) -> Outcome<()> {
        let Job { context, flags, operands, names, .. } = self.job;
        for (fs, root) in operands {
            let mut walk = Walk::within(context, fs, root, if flags.follow { Follow::Always } else { Follow::Never });
            let mut device = None;
            while let Some(step) = walk.step()? {
                match step {
                    Step::Visit(entry) if names.is_excluded(&entry.path) => walk.skip(),
                    Step::Visit(entry) => match entry.metadata(fs) {
                        Ok(found) => {
                            if flags.no_recursion
                                || (flags.one_file_system && *device.get_or_insert(found.device) != found.device)
                            {
                                walk.skip();
                            }
                            self.pack(fs, &entry, found)?;
                        }
                        Err(error) => self.failed_read("stat", &entry.path, error),
                    },
                    Step::Missing(path, error) => self.failed_read("stat", &path, error),
                    Step::Unreadable(path, error) => self.failed_read("open", &path, error),
                    Step::Loop { link, .. } => self.failed_read("stat", &link, ErrorKind::SymlinkLoop.into()),
                    Step::Leave(_) => {}
                }
            }
        }
        Ok(())
    }

    fn failed_read(&self, action: &str, name: &[u8], error: heimdall_vfs::Error) {
        match self.job.flags.ignore_failed_read {
            true => self.job.context.warn(format_args!("{}: Warning: Cannot {action}: {error}", name.as_bstr())),
            false => self.job.context.complain(format_args!("{}: Cannot {action}: {error}", name.as_bstr())),
        }
    }

    /// The name without the start that would lead out of the folder when it is unpacked.
    fn member_name(&mut self, path: &[u8]) -> Outcome<Vec<u8>> {
        let parts = path.split_inclusive(|&byte| byte == b'/');
        let leads_out = |&(at, part): &(usize, &[u8])| matches!(part, b".." | b"../") || (part == b"/" && at == 0);
        let count = parts.clone().enumerate().filter(leads_out).last().map_or(0, |(at, _)| at + 1);
        let (prefix, name) =
            path.split_at(if self.job.flags.absolute { 0 } else { parts.take(count).map(<[u8]>::len).sum() });
        if !prefix.is_empty() && !self.removed_prefixes.iter().any(|known| known == prefix) {
            self.job.context.warn(format_args!("Removing leading `{}' from member names", prefix.as_bstr()));
            self.removed_prefixes.push(prefix.to_vec());
        }
        self.job.names.transform(if name.is_empty() { b"." } else { name })
    }

    fn pack(&mut self, fs: &Vfs, entry: &Entry, found: &Metadata) -> Outcome<()> {
        let Job { context, flags, listing, .. } = self.job;
        let (path, slash): (_, &[u8]) =
            if entry.is_dir() { (entry.path.trim_end_with(|last| last == '/'), b"/") } else { (&entry.path, b"") };
        let (shown, name) = ([path, slash].concat(), [&self.member_name(path)?, slash].concat());
        let seconds = |time| timestamp(time).as_second().max(0) as u64;
        let limit = self.known_times.get(&name).copied().or(self.newer.filter(|_| !entry.is_dir()));
        if limit.is_some_and(|limit| seconds(found.modified) <= seconds(limit)) {
            return Ok(());
        }
        let kind = match (found.kind, self.links.get(&(found.device, found.inode))) {
            (FileKind::Directory, _) => Kind::Folder,
            (_, Some(first)) => Kind::HardLink(first.clone()),
            (FileKind::Symlink, _) => Kind::Symlink(fs.read_link(path)?),
            (FileKind::File, _) if !found.is_same_file(&self.archive) => Kind::File,
            (kind, _) => {
                let reason =
                    if kind == FileKind::File { "file is the archive; not dumped" } else { "special file ignored" };
                context.warn(format_args!("{}: {reason}", path.as_bstr()));
                return Ok(());
            }
        };
        let content = match (kind == Kind::File).then(|| fs.open(path, OpenOptions::READ)).transpose() {
            Ok(content) => content,
            Err(error) => {
                self.failed_read("open", path, error);
                return Ok(());
            }
        };
        if found.links > 1 && kind == Kind::File && !flags.no_hard_links {
            self.links.insert((found.device, found.inode), name.clone());
        }
        let modified =
            seconds(self.mtime.filter(|&time| !flags.clamp_mtime || time < found.modified).unwrap_or(found.modified));
        let mode = self.mode.as_ref().map_or(found.mode, |change| change.apply(found.mode, entry.is_dir(), fs.umask()));
        let size = if content.is_some() { found.len } else { 0 };
        let member =
            Member { name, kind, mode, size, modified: SystemTime::UNIX_EPOCH + Duration::from_secs(modified) };
        listing.print(if flags.show_transformed { &member.name } else { &shown }, &member, &self.template)?;
        self.write_headers(&member, modified)?;
        if let Some(file) = content {
            let missing = size - copy_bytes(&mut Input::new(context, file.into()), &mut self.out, size)?;
            if missing > 0 {
                context
                    .complain(format_args!("{}: File shrank by {missing} bytes; padding with zeros", path.as_bstr()));
            }
            self.out.pad(missing, BLOCK as u64)?;
        }
        self.packed.extend((flags.remove_files && path != b".").then(|| (fs.clone(), entry.clone())));
        Ok(())
    }

    fn write_headers(&mut self, member: &Member, modified: u64) -> io::Result<()> {
        let (kind, target) = match &member.kind {
            Kind::Folder => (EntryType::Directory, &b""[..]),
            Kind::Symlink(target) => (EntryType::Symlink, &target[..]),
            Kind::HardLink(target) => (EntryType::Link, &target[..]),
            _ => (EntryType::Regular, &b""[..]),
        };
        for (kind, text) in [(EntryType::GNULongLink, target), (EntryType::GNULongName, &member.name)] {
            if text.len() > self.template.as_old().name.len() {
                self.write_header(kind, [b"././@LongLink", b""], 0o644, text.len() as u64 + 1, 0)?;
                self.out.write_all(text).and_then(|()| self.out.pad(1, BLOCK as u64))?;
            }
        }
        self.write_header(kind, [&member.name, target], member.mode, member.size, modified)
    }

    /// The crate's own setters would tidy `./a` into `a`.
    fn write_header(
        &mut self,
        kind: EntryType,
        [name, target]: [&[u8]; 2],
        mode: u32,
        size: u64,
        modified: u64,
    ) -> io::Result<()> {
        let mut header = self.template.clone();
        let fields = header.as_old_mut();
        fields
            .name
            .iter_mut()
            .zip(name)
            .chain(fields.linkname.iter_mut().zip(target))
            .for_each(|(field, byte)| *field = *byte);
        header.set_entry_type(kind);
        header.set_mode(mode);
        header.set_size(size);
        header.set_mtime(modified);
        header.set_cksum();
        // GNU writes six digits, a NUL and a space.
        let checksum = &mut header.as_old_mut().cksum;
        checksum.rotate_left(1);
        checksum[7] = b' ';
        self.out.write_all(header.as_bytes())
    }
}
