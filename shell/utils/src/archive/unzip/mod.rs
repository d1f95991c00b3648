//! `unzip` and `zipinfo`

mod listing;

use std::io::{self, BufReader, Cursor, Read, Seek, Write};
use std::time::SystemTime;

use bstr::ByteSlice;
use heimdall_archive as archive;
use heimdall_archive::extract::{Extractor, Policy, is_fatal};
use heimdall_archive::{Kind, Member};
use heimdall_command::flags::{Options, Until};
use heimdall_command::{Context, Failure, Outcome, Output, Stream, flags};
use heimdall_shell_common::time::guest_zone;
use heimdall_vfs::{OpenOptions, path};
use jiff::tz::TimeZone;
use zip::{CompressionMethod, ZipArchive};

use super::lists::take_list;
use crate::shared::glob::Globs;
use crate::shared::lines::chomp;

flags! {
    /// Unpacks the members of a zip archive that match a PATTERN, or all of them. Nothing is unpacked outside the
    /// folder. `zipinfo` is `unzip -Z`.
    struct Flags: "[OPTION]... ARCHIVE [PATTERN]... [-x PATTERN...]" {
        /// unpack into DIR
        folder: Option<Vec<u8>> = "-d=DIR",
        /// list the members
        list: bool = "-l",
        /// list them with their compression
        verbose: bool = "-v",
        /// list them as ls does
        info: bool = "-Z",
        /// with -Z, list only the names
        names_only: bool = "-1",
        /// check the members
        test: bool = "-t",
        /// print their content
        pipe: bool = "-p",
        /// print their names and content
        to_screen: bool = "-c",
        /// print the archive's comment
        comment: bool = "-z",
        /// overwrite files without asking
        overwrite: bool = "-o",
        /// never overwrite files
        never_overwrite: bool = "-n",
        /// unpack only what is missing or newer
        update: bool = "-u",
        /// unpack only what is newer
        freshen: bool = "-f",
        /// unpack without folders
        junk_paths: bool = "-j",
        /// give files the present time
        touch: bool = "-D",
        /// patterns match in either case
        ignore_case: bool = "-C",
        /// decrypt with this password
        password: Option<Vec<u8>> = "-P=PASSWORD",
        /// print less; twice, even less
        quiet: Vec<Vec<u8>> = "-q",
        /// leave out what matches
        exclude: Vec<Vec<u8>> = "-x=PATTERN",
    }
}

pub(super) const BAD_ARGUMENTS: u8 = 10;
const WARNING: u8 = 1;
const DAMAGED: u8 = 2;
const NO_ARCHIVE: u8 = 9;
const NO_MATCH: u8 = 11;
const FULL: u8 = 50;

struct Job<'a> {
    context: &'a Context<'a>,
    flags: Flags,
    name: &'a [u8],
    zone: TimeZone,
    status: u8,
}

pub(super) fn run(context: &Context) -> Outcome {
    let mut args = context.args().to_vec();
    let excluded = take_list(&mut args, ["-x", "--exclude"]);
    let (mut flags, operands) = Flags::parse_from(context, &args, Until::DoubleDash)?;
    flags.info |= context.name() == "zipinfo";
    flags.exclude.extend(excluded);
    let (given, patterns) = operands.split_first().ok_or_else(|| Failure::usage("missing archive"))?;
    let candidates = ["", ".zip", ".ZIP"].map(|suffix| [given, suffix.as_bytes()].concat());
    let Some((name, stream)) =
        candidates.iter().find_map(|name| Some((name, context.open(name, OpenOptions::READ).ok()?)))
    else {
        context.warn(format_args!(" cannot find or open {0}, {0}.zip or {0}.ZIP.", given.as_bstr()));
        return Ok(NO_ARCHIVE);
    };
    let mut job = Job { context, flags, name, zone: guest_zone(context), status: 0 };
    match stream.as_file() {
        Some(file) => job.run(BufReader::with_capacity(32 << 10, file), patterns),
        None => job.run(Cursor::new(context.input(name)?.rest()?), patterns),
    }
}

impl Job<'_> {
    fn run(&mut self, mut reader: impl Read + Seek, patterns: &[Vec<u8>]) -> Outcome {
        let (context, flags, length) = (self.context, &self.flags, reader.seek(io::SeekFrom::End(0))?);
        if flags.quiet.is_empty() && !flags.pipe && !(flags.info && (flags.names_only || !patterns.is_empty())) {
            writeln!(context.stdout(), "Archive:  {}", self.name.as_bstr())?;
        }
        let Ok(mut archive) = ZipArchive::new(reader) else {
            context.warn(format_args!(
                " cannot find zipfile directory in {}: it is no zip archive, or a damaged one",
                self.name.as_bstr()
            ));
            return Ok(NO_ARCHIVE);
        };
        if !archive.comment().is_empty() && (flags.comment || (flags.quiet.is_empty() && !flags.pipe && !flags.info)) {
            writeln!(context.stdout(), "{}", chomp(archive.comment(), b'\n').as_bstr())?;
        }
        let mut wanted: Vec<_> =
            patterns.iter().map(|pattern| (Globs::new(context, [pattern], flags.ignore_case), false)).collect();
        let excluded = Globs::new(context, &flags.exclude, flags.ignore_case);
        let mut is_chosen = |name: &[u8]| {
            let matching = wanted
                .iter_mut()
                .filter(|(pattern, _)| pattern.matches(name))
                .map(|(_, has_matched)| *has_matched = true)
                .count();
            (patterns.is_empty() || matching > 0) && !excluded.matches(name)
        };
        let chosen: Vec<_> =
            archive.file_names_raw().enumerate().filter(|(_, name)| is_chosen(name)).map(|(index, _)| index).collect();
        let is_listing = (flags.list || flags.verbose) && !flags.test;
        if flags.comment {
            return Ok(0);
        } else if flags.info {
            self.print_info(&mut archive, &chosen, patterns.is_empty().then_some(length))?;
        } else if is_listing {
            self.print_list(&mut archive, &chosen)?;
        } else if flags.test || flags.pipe || flags.to_screen {
            self.read_all(&mut archive, &chosen, patterns.is_empty())?;
        } else {
            self.extract_all(&mut archive, &chosen)?;
        }
        for (pattern, _) in patterns.iter().zip(wanted).filter(|(_, (_, has_matched))| !has_matched && !is_listing) {
            context.write_stderr(format!("caution: filename not matched:  {}\n", pattern.as_bstr()).as_bytes());
            self.status = NO_MATCH;
        }
        Ok(if chosen.is_empty() && !archive.is_empty() { NO_MATCH } else { self.status })
    }

    fn announce(&self, verb: &str, name: &[u8], ending: &str) -> io::Result<()> {
        if !self.flags.quiet.is_empty() || self.flags.pipe {
            return Ok(());
        }
        let padding = " ".repeat(if verb == "creating" { 0 } else { 22_usize.saturating_sub(name.len()) + 2 });
        self.context.stdout().write_all(
            &[format!("{verb:>11}: ").as_bytes(), name, padding.as_bytes(), ending.as_bytes(), b"\n"].concat(),
        )
    }

    /// Reports trouble with one member. A full quota ends it all.
    fn fail(&mut self, name: &[u8], error: io::Error) -> Outcome<()> {
        let is_full = matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::FileTooLarge);
        self.status = self.status.max(if is_fatal(&error) { DAMAGED } else { WARNING });
        self.context.report(name.as_bstr(), error)?;
        if is_full { Err(Failure::Exit(FULL)) } else { Ok(()) }
    }

    fn read_all(
        &mut self,
        archive: &mut ZipArchive<impl Read + Seek>,
        chosen: &[usize],
        is_whole: bool,
    ) -> Outcome<()> {
        let (context, password) = (self.context, self.flags.password.clone());
        for &index in chosen {
            let name = archive.by_index_data(index).map_err(io::Error::from)?.name_raw().to_vec();
            let read = archive::zip::open(archive, index, &self.zone, password.as_deref()).and_then(|(_, mut file)| {
                if self.flags.test {
                    let mut sink = Output::new(Some(Stream::null()), context.cancel().clone());
                    return io::copy(&mut file, &mut sink).and_then(|_| self.announce("testing", &name, " OK"));
                }
                self.announce(verb(file.compression()), &name, "")?;
                io::copy(&mut file, &mut context.stdout())?;
                context.stdout().write_all(if self.flags.pipe || !self.flags.quiet.is_empty() { b"" } else { b"\n" })
            });
            read.or_else(|error| self.fail(&name, error))?;
        }
        let (name, count, mut out) = (self.name.as_bstr(), chosen.len(), context.stdout());
        match (self.flags.test && self.flags.quiet.len() < 2, self.status) {
            (false, _) => Ok(()),
            (true, 1..) => writeln!(out, "At least one error was detected in {name}."),
            _ if is_whole => writeln!(out, "No errors detected in compressed data of {name}."),
            _ => writeln!(
                out,
                "No errors detected in {name} for the {count} file{} tested.",
                if count == 1 { "" } else { "s" }
            ),
        }?;
        Ok(())
    }

    fn extract_all(&mut self, archive: &mut ZipArchive<impl Read + Seek>, chosen: &[usize]) -> Outcome<()> {
        let (context, folder, password) = (self.context, self.flags.folder.clone(), self.flags.password.clone());
        let target = folder.as_deref().unwrap_or(b".");
        let entered = context.fs().create_dir_all(target).and_then(|()| context.fs().enter(target));
        let fs = entered.map_err(|error| {
            Failure::about(format!("cannot create extraction directory {}", target.as_bstr()), error)
        })?;
        let max_size = Some(context.descriptors().max_file_size());
        let policy = Policy { exact_modes: true, touch: self.flags.touch, max_size };
        let mut extractor = Extractor::new(fs, policy, context.cancel());
        let mut links = Vec::new();
        for &index in chosen {
            let name = archive.by_index_data(index).map_err(io::Error::from)?.name_raw().to_vec();
            let added =
                archive::zip::open(archive, index, &self.zone, password.as_deref()).and_then(|(member, mut file)| {
                    let member = Member { name: self.safe_name(&name), ..member };
                    let shown = path::join(folder.as_deref().unwrap_or_default(), &member.name);
                    let existing = extractor.existing(&member);
                    if member.kind == Kind::Folder {
                        if existing.is_some() || self.flags.junk_paths || self.flags.freshen {
                            return Ok(());
                        }
                    } else if !self.may_write(&member, existing.map(|old| old.modified), &shown)? {
                        return Ok(());
                    }
                    extractor.add(&member, &mut file)?;
                    match &member.kind {
                        Kind::Folder => self.announce("creating", &shown, ""),
                        Kind::Symlink(target) => {
                            links.push(format!("  {:22} -> {}\n", shown.to_str_lossy(), target.as_bstr()));
                            self.announce("linking", &shown, &format!("-> {} ", target.as_bstr()))
                        }
                        _ => self.announce(verb(file.compression()), &shown, ""),
                    }
                });
            added.or_else(|error| self.fail(&name, error))?;
        }
        if !links.is_empty() && self.flags.quiet.is_empty() {
            write!(context.stdout(), "finishing deferred symbolic links:\n{}", links.concat())?;
        }
        Ok(extractor.finish()?)
    }

    /// The name without the parts that would lead out of the folder.
    fn safe_name(&mut self, name: &[u8]) -> Vec<u8> {
        if self.flags.junk_paths {
            return path::basename(name).to_vec();
        }
        let parts = name.split_inclusive(|&byte| byte == b'/');
        let safe = parts.filter(|part| !matches!(*part, b"/" | b"../" | b"..")).collect::<Vec<_>>().concat();
        if safe != name {
            self.context.write_stderr(
                format!("warning:  skipped \"../\" or \"/\" path component(s) in {}\n", name.as_bstr()).as_bytes(),
            );
            self.status = self.status.max(WARNING);
        }
        safe
    }

    fn may_write(&mut self, member: &Member, old: Option<SystemTime>, shown: &[u8]) -> io::Result<bool> {
        let flags = &mut self.flags;
        let Some(old) = old else { return Ok(!flags.freshen) };
        if flags.never_overwrite || ((flags.update || flags.freshen) && member.modified <= old) {
            return Ok(false);
        } else if flags.overwrite {
            return Ok(true);
        }
        self.context.write_stderr(format!("replace {}? [y]es, [n]o, [A]ll, [N]one: ", shown.as_bstr()).as_bytes());
        let answer = self.context.input(b"-")?.line(b'\n')?.map(|line| line[0]);
        if answer.is_none() {
            self.context.write_stderr(b" NULL\n(EOF or read error, treating as \"[N]one\"; -o overwrites)\n");
            self.status = self.status.max(WARNING);
        }
        (flags.overwrite, flags.never_overwrite) = (answer == Some(b'A'), matches!(answer, None | Some(b'N')));
        Ok(matches!(answer, Some(b'y' | b'Y' | b'A')))
    }
}

fn verb(method: CompressionMethod) -> &'static str {
    if method == CompressionMethod::Stored { "extracting" } else { "inflating" }
}
