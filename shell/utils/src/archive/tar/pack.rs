//! The modes that write an archive: `-c`, `-r`, `-u` and `--delete`.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::time::SystemTime;

use bstr::ByteSlice;
use heimdall_archive::codec::{Codec, Encoder, Origin};
use heimdall_archive::tar::{BLOCK, for_each};
use heimdall_archive::{Kind, Member};
use heimdall_command::{Failure, Input, Outcome, Output};
use heimdall_shell_common::arguments::invalid;
use heimdall_shell_common::mode::ModeChange;
use heimdall_shell_common::time::{guest_zone, parse_date, timestamp};
use heimdall_vfs::{Cursor, ErrorKind, FileKind, Metadata, OpenOptions, Vfs};

use super::header::Headers;
use super::names::{Role, Selection};
use super::{Job, Operand, cannot};
use crate::shared::lines::{Counted, copy_bytes};
use crate::shared::walk::{Entry, Follow, Step, Walk, open_walked};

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
        self.rewrite(
            |member| self.operands.is_empty() || selection.folder_of(self, &member.name).is_none(),
            |_| Ok(()),
        )?;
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

impl<W: Write> Counted<W> {
    /// Writes at least `least` zeros, up to a multiple of `unit`.
    fn pad(&mut self, least: u64, unit: u64) -> io::Result<()> {
        io::copy(&mut io::repeat(0).take((self.count + least).next_multiple_of(unit) - self.count), self).map(drop)
    }
}

struct Packer<'a> {
    job: &'a Job<'a>,
    out: Counted<Encoder<&'a mut Output>>,
    archive: Metadata,
    headers: Headers,
    mode: Option<ModeChange>,
    mtime: Option<SystemTime>,
    newer: Option<SystemTime>,
    changed: Option<SystemTime>,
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
        let (flags, headers) = (job.flags, Headers::new(job)?);
        let mode =
            flags.mode.as_ref().map(|text| ModeChange::parse(text).ok_or_else(|| invalid(text, "mode"))).transpose()?;
        let (links, known_times, packed, removed_prefixes) = Default::default();
        let (mtime, newer, changed) = (job.date(&flags.mtime)?, job.date(&flags.newer)?, job.date(&flags.changed)?);
        Ok(Self {
            job,
            out,
            archive,
            headers,
            mode,
            mtime,
            newer,
            changed,
            links,
            known_times,
            packed,
            removed_prefixes,
        })
    }

    fn pack_operands(&mut self) -> Outcome<()> {
        let Job { context, flags, operands, folders, names, .. } = self.job;
        for &Operand { name: ref root, position, folder } in operands {
            let (fs, recurses) = (&folders[folder], flags.recurses(position));
            let mut walk = Walk::within(context, fs, root, if flags.follow { Follow::Always } else { Follow::Never })
                .with_metadata();
            let (mut device, mut cursor) = (None, fs.cursor());
            while let Some(step) = walk.step()? {
                match step {
                    Step::Visit(entry) if names.is_excluded(&entry.path, position) => walk.skip(),
                    Step::Visit(entry) => match entry.metadata(fs) {
                        Ok(found) => {
                            if !recurses
                                || (flags.one_file_system && *device.get_or_insert(found.device) != found.device)
                            {
                                walk.skip();
                            }
                            self.pack(fs, &mut cursor, &entry, found)?;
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
        for option in flags.positional_after(operands.last().map_or(usize::MAX, |last| last.position)) {
            context.complain(format_args!("{option} has no effect: it applies only to the names after it"));
        }
        Ok(())
    }

    fn failed_read(&self, action: &str, name: &[u8], error: heimdall_vfs::Error) {
        match self.job.flags.ignore_failed_read {
            true => self.job.warn("failed-read", format_args!("{}: Warning: Cannot {action}: {error}", name.as_bstr())),
            false => self.job.context.complain(format_args!("{}: Cannot {action}: {error}", name.as_bstr())),
        }
    }

    /// The name without the start that would lead out of the folder when it is unpacked.
    fn member_name(&mut self, path: &[u8]) -> Vec<u8> {
        let parts = path.split_inclusive(|&byte| byte == b'/');
        let leads_out = |&(at, part): &(usize, &[u8])| matches!(part, b".." | b"../") || (part == b"/" && at == 0);
        let count = parts.clone().enumerate().filter(leads_out).last().map_or(0, |(at, _)| at + 1);
        let (prefix, name) =
            path.split_at(if self.job.flags.absolute { 0 } else { parts.take(count).map(<[u8]>::len).sum() });
        if !prefix.is_empty() && !self.removed_prefixes.iter().any(|known| known == prefix) {
            self.job.context.warn(format_args!("Removing leading `{}' from member names", prefix.as_bstr()));
            self.removed_prefixes.push(prefix.to_vec());
        }
        if name.is_empty() { b"." } else { name }.to_vec()
    }

    fn pack(&mut self, fs: &Vfs, cursor: &mut Cursor, entry: &Entry, found: &Metadata) -> Outcome<()> {
        let Job { context, flags, listing, names, .. } = self.job;
        let (path, slash): (_, &[u8]) =
            if entry.is_dir() { (entry.path.trim_end_with(|last| last == '/'), b"/") } else { (&entry.path, b"") };
        let (shown, plain_name) = ([path, slash].concat(), self.member_name(path));
        let name = [&names.transform(&plain_name, Role::Member)?, slash].concat();
        let seconds = |time| timestamp(time).as_second().max(0) as u64;
        let limit = self.known_times.get(&name).copied().or(self.newer.filter(|_| !entry.is_dir()));
        let is_unchanged = |limit| !entry.is_dir() && found.modified.max(found.changed) < limit;
        if limit.is_some_and(|limit| seconds(found.modified) <= seconds(limit))
            || self.changed.is_some_and(is_unchanged)
        {
            return Ok(());
        }
        let kind = match (found.kind, self.links.get(&(found.device, found.inode))) {
            (FileKind::Directory, _) => Kind::Folder,
            (_, Some(first)) => Kind::HardLink(names.transform(first, Role::HardLinkTarget)?),
            (FileKind::Symlink, _) => Kind::Symlink(names.transform(&fs.read_link(path)?, Role::SymlinkTarget)?),
            (FileKind::Fifo, _) => Kind::Special('p'),
            (FileKind::File, _) if !found.is_same_file(&self.archive) => Kind::File,
            (kind, _) => {
                let path = path.as_bstr();
                match kind {
                    FileKind::File => {
                        self.job.warn("ignore-archive", format_args!("{path}: file is the archive; not dumped"))
                    }
                    FileKind::Socket => self.job.warn("file-ignored", format_args!("{path}: socket ignored")),
                    _ => context.complain(format_args!("{path}: devices cannot be packed; not dumped")),
                }
                return Ok(());
            }
        };
        let content = match (kind == Kind::File).then(|| open_walked(fs, cursor, path, found)).transpose() {
            Ok(content) => content,
            Err(error) => {
                self.failed_read("open", path, error);
                return Ok(());
            }
        };
        let modified = self.mtime.filter(|&time| !flags.clamp_mtime || time < found.modified).unwrap_or(found.modified);
        let mode = self.mode.as_ref().map_or(found.mode, |change| change.apply(found.mode, entry.is_dir(), fs.umask()));
        let size = if content.is_some() { found.len } else { 0 };
        let member = Member { name, kind, mode, size, modified };
        listing.print(if flags.show_transformed { &member.name } else { &shown }, &member, &self.headers.template)?;
        match self.headers.blocks(&member, found) {
            Ok(blocks) => self.out.write_all(&blocks)?,
            Err(problem) => {
                context.complain(format_args!("{problem}; not dumped"));
                return Ok(());
            }
        }
        if found.links > 1 && member.kind == Kind::File && !flags.no_hard_links {
            self.links.insert((found.device, found.inode), plain_name);
        }
        if let Some(file) = content {
            let missing = size - copy_bytes(&mut Input::new(context, file), &mut self.out, size)?;
            if missing > 0 {
                context
                    .complain(format_args!("{}: File shrank by {missing} bytes; padding with zeros", path.as_bstr()));
            }
            self.out.pad(missing, BLOCK as u64)?;
        }
        self.packed.extend((flags.remove_files && path != b".").then(|| (fs.clone(), entry.clone())));
        Ok(())
    }
}
