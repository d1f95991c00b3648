//! `zip`

use std::io::{self, BufReader, Cursor, Read, Seek, Write};

use bstr::ByteSlice;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use heimdall_archive::zip::describe;
use heimdall_command::flags::{Options, Until};
use heimdall_command::{Context, Failure, Input, Outcome, Stream, flags};
use heimdall_shell_common::arguments::{number_or, read_list};
use heimdall_shell_common::time::{guest_zone, local, timestamp};
use heimdall_vfs::{File, Metadata, OpenOptions, path};
use indexmap::IndexMap;
use zip::unstable::write::FileOptionsExt;
use zip::write::FullFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::lists::take_list;
use super::saving::saving;
use crate::shared::glob::Globs;
use crate::shared::lines::copy_all;
use crate::shared::walk::{Follow, Step, Walk};

flags! {
    /// Adds files to a zip archive, which is made if it is missing. ARCHIVE gets .zip if it has no dot, and `-` is
    /// standard output.
    struct Flags: "[OPTION]... ARCHIVE FILE... [-x PATTERN...] [-i PATTERN...]" {
        /// add folders with all that they hold
        recursive: bool = "-r --recurse-paths",
        /// print nothing
        quiet: bool = "-q --quiet",
        /// store names without their folders
        junk_paths: bool = "-j --junk-paths",
        /// add no entries for folders
        no_folders: bool = "-D --no-dir-entries",
        /// store symlinks as links
        keep_links: bool = "-y --symlinks",
        /// store no exact times
        no_extras: bool = "-X --no-extra",
        /// remove the files once they are added
        remove: bool = "-m --move",
        /// add only files that are new or newer
        update: bool = "-u --update",
        /// only replace members by newer files
        freshen: bool = "-f --freshen",
        /// also remove the members that are not among the files; also -FS
        sync: bool = "--filesync",
        /// has no effect: the archive is always written anew
        _grow: bool = "-g --grow",
        /// remove the members that match
        delete: bool = "-d --delete",
        /// only list the members; also -sf
        show: bool = "--show-files",
        /// encrypt with the old, weak method of zip
        password: Option<Vec<u8>> = "-P --password=PASSWORD",
        /// check the archive
        test: bool = "-T --test",
        /// read more names from standard input
        names_from_stdin: bool = "-@",
        /// leave out what matches
        exclude: Vec<Vec<u8>> = "-x --exclude=PATTERN",
        /// add only what matches
        include: Vec<Vec<u8>> = "-i --include=PATTERN",
        /// store (-0), or compress from fastest (-1) to smallest (-9)
        level: Option<Vec<u8>> = "-NUM",
    }
}

pub(super) const BAD_ARGUMENTS: u8 = 16;
const NOTHING_TO_DO: u8 = 12;
/// So much of a file decides whether compressing it pays.
const SAMPLE: u64 = 64 << 10;

type Old = ZipArchive<BufReader<File>>;

struct Job<'a> {
    context: &'a Context<'a>,
    flags: &'a Flags,
    level: u32,
    to_stdout: bool,
    /// The path and the metadata of each new member, by its name.
    added: IndexMap<Vec<u8>, (Vec<u8>, Metadata)>,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (mut args, fs) = (context.args().to_vec(), context.fs());
    let lists = [["-x", "--exclude"], ["-i", "--include"]].map(|options| take_list(&mut args, options));
    let (flags, mut files) =
        Flags::parse_from(context, &args.into_iter().flat_map(spell_out).collect::<Vec<_>>(), Until::DoubleDash)?;
    let globs = |patterns: &[Vec<u8>]| Globs::new(context, patterns.iter().map(|pattern| member_name(pattern)), false);
    let (exclude, include) =
        (globs(&[&lists[0][..], &flags.exclude].concat()), globs(&[&lists[1][..], &flags.include].concat()));
    let mut name = (!files.is_empty()).then(|| files.remove(0)).ok_or_else(|| Failure::usage("missing archive"))?;
    let (to_stdout, level) = (name == b"-", number_or(&flags.level, 6, "level")?.min(9));
    name.extend(b".zip".iter().filter(|_| !to_stdout).take(if path::basename(&name).contains(&b'.') { 0 } else { 4 }));
    if flags.names_from_stdin {
        files.extend(read_list(context, b"-", b'\n')?);
    }
    let mut job = Job { context, flags: &flags, level, to_stdout, added: IndexMap::new() };
    let old = fs
        .open(&name, OpenOptions::READ)
        .ok()
        .filter(|_| !to_stdout)
        .map(|file| ZipArchive::new(BufReader::new(file)))
        .transpose();
    let mut old = old.map_err(|_| job.fail(3, "Zip file structure invalid", &name))?;
    if flags.show {
        return show(context, old.as_ref().ok_or_else(|| job.fail(18, "File not found or no read permission", &name))?);
    }
    let doomed = globs(if flags.delete { &files } else { &[] });
    if !flags.delete {
        let own = fs.metadata(&name).ok();
        let is_wanted = |name: &[u8], found: &Metadata| {
            !exclude.matches(name)
                && (include.is_empty() || include.matches(name))
                && !own.as_ref().is_some_and(|own| own.is_same_file(found))
        };
        files.iter().try_for_each(|file| job.collect(file, is_wanted))?;
        job.drop_unchanged(old.as_mut());
    }
    if !job.added.is_empty() || old.iter().flat_map(Old::file_names_raw).any(|name| doomed.matches(name)) {
        job.publish(&name, old, &doomed)?;
    } else if flags.update || flags.freshen {
        return Ok(NOTHING_TO_DO);
    } else if !(flags.test && files.is_empty()) {
        return Err(job.fail(NOTHING_TO_DO, "Nothing to do!", &name));
    }
    if flags.test && !to_stdout {
        let check = context.child(vec![b"/bin/unzip".into(), b"-tqq".into(), name.clone()]);
        if context.run(check)? != 0 {
            return Err(job.fail(8, "Zip file invalid", &name));
        }
        job.say(format_args!("test of {} OK", name.as_bstr()))?;
    }
    for (path, found) in job.added.values().rev().filter(|_| flags.remove) {
        // A folder that still holds something stays.
        if found.is_dir() { fs.remove_dir(path).or(Ok(())) } else { fs.remove_file(path) }?;
    }
    Ok(0)
}

/// Turns the short options of two letters into long ones.
fn spell_out(arg: Vec<u8>) -> Vec<Vec<u8>> {
    match &arg[..] {
        b"-sf" => vec![b"--show-files".into()],
        [b'-', ..] if arg.contains_str("FS") => {
            [b"--filesync".into(), arg.replacen("FS", "", 1)].into_iter().filter(|it| it != b"-").collect()
        }
        _ => vec![arg],
    }
}

fn show(context: &Context, archive: &Old) -> Outcome {
    let mut out = context.stdout();
    writeln!(out, "Archive contains:")?;
    archive.file_names_raw().try_for_each(|name| writeln!(out, "  {}", name.as_bstr()))?;
    writeln!(out, "Total {} entries ({} bytes)", archive.len(), archive.decompressed_size().unwrap_or(0))?;
    Ok(0)
}

/// Without the leading `/` and `./`.
fn member_name(mut path: &[u8]) -> &[u8] {
    while let Some(rest) = path.strip_prefix(b"/").or(path.strip_prefix(b"./")) {
        path = rest;
    }
    path
}

impl Job<'_> {
    fn say(&self, line: impl std::fmt::Display) -> io::Result<()> {
        match (self.flags.quiet, self.to_stdout) {
            (false, false) => writeln!(self.context.stdout(), "{line}")?,
            (false, true) => self.context.write_stderr(format!("{line}\n").as_bytes()),
            _ => {}
        }
        Ok(())
    }

    fn fail(&self, status: u8, problem: impl std::fmt::Display, archive: &[u8]) -> Failure {
        let message = format!("\nzip error: {problem} ({})\n", archive.as_bstr());
        if self.to_stdout || self.context.stdout().write_all(message.as_bytes()).is_err() {
            self.context.write_stderr(message.as_bytes());
        }
        Failure::Exit(status)
    }

    fn collect(&mut self, root: &[u8], is_wanted: impl Fn(&[u8], &Metadata) -> bool) -> Outcome<()> {
        if root == b"-" {
            self.added.insert(root.to_vec(), (root.to_vec(), Metadata::new(heimdall_vfs::FileKind::File, 0o644)));
            return Ok(());
        }
        let flags = self.flags;
        let mut walk = Walk::new(self.context, root, if flags.keep_links { Follow::Never } else { Follow::Always })
            .with_metadata();
        while let Some(step) = walk.step()? {
            match step {
                Step::Visit(entry) => {
                    let found = entry.metadata(self.context.fs())?.clone();
                    let mut name = member_name(&entry.path).to_vec();
                    name.extend((entry.is_dir() && !name.ends_with(b"/")).then_some(b'/'));
                    let is_stored = match entry.is_dir() {
                        true => !(flags.no_folders || flags.junk_paths || member_name(&name).is_empty()),
                        false => found.is_file() || (found.is_symlink() && flags.keep_links),
                    };
                    if is_stored && is_wanted(&name, &found) {
                        let name = if flags.junk_paths { entry.name().to_vec() } else { name };
                        if self
                            .added
                            .insert(name.clone(), (entry.path.clone(), found))
                            .is_some_and(|(other, _)| member_name(&other) != member_name(&entry.path))
                        {
                            return Err(self.fail(
                                BAD_ARGUMENTS,
                                "Invalid command arguments: cannot repeat names in zip file",
                                &name,
                            ));
                        }
                    }
                    if !flags.recursive {
                        walk.skip();
                    }
                }
                Step::Missing(path, _) | Step::Unreadable(path, _) => {
                    self.say(format_args!("\tzip warning: name not matched: {}", path.as_bstr()))?
                }
                Step::Leave(_) | Step::Loop { .. } => {}
            }
        }
        Ok(())
    }

    fn drop_unchanged(&mut self, mut old: Option<&mut Old>) {
        let (flags, zone) = (self.flags, guest_zone(self.context));
        self.added.retain(|name, (_, found)| match old.as_mut().and_then(|old| old.get_raw_by_raw_name(name).ok()) {
            Some(member) if flags.update || flags.freshen => {
                timestamp(found.modified).as_second() > timestamp(describe(&member, &zone).modified).as_second()
            }
            member => member.is_some() || !flags.freshen,
        });
    }

    /// If this fails, the old archive stays.
    fn publish(&self, name: &[u8], old: Option<Old>, doomed: &Globs) -> Outcome<()> {
        if self.to_stdout {
            let mut archive = Cursor::new(Vec::new());
            self.write(&mut archive, old, doomed)?;
            return Ok(self.context.stdout().write_all(archive.get_ref())?);
        }
        let opened = self.context.fs().open(name, OpenOptions::REBUILD.read(true));
        let file =
            opened.map_err(|error| self.fail(15, format_args!("Could not create output file: {error}"), name))?;
        let check_size = |()| Ok(self.context.descriptors().check_file_size(file.metadata()?.len)?);
        match self.write(&file, old, doomed).and_then(check_size) {
            Ok(()) => Ok(file.close()?),
            Err(error) => {
                file.discard();
                Err(self.fail(14, error, name))
            }
        }
    }

    fn write(&self, out: impl Read + Write + Seek, mut old: Option<Old>, doomed: &Globs) -> io::Result<()> {
        let (mut writer, mut news) = (ZipWriter::new(out), IndexMap::new());
        for index in 0..old.as_ref().map_or(0, Old::len) {
            self.context.cancel().check()?;
            let Some(member) = old.as_mut().map(|old| old.by_index_raw(index)).transpose()? else { break };
            let name = member.name_raw().to_vec();
            if doomed.matches(&name) || (self.flags.sync && !self.added.contains_key(&name)) {
                self.say(format_args!("deleting: {}", name.as_bstr()))?;
            } else if let Some((path, found)) = self.added.get(&name) {
                self.add(&mut writer, &name, path, found)?;
                news.insert(name, if self.flags.freshen { "freshening" } else { "updating" });
            } else {
                writer.raw_copy_file(member)?;
            }
        }
        for (name, (path, found)) in &self.added {
            if !news.contains_key(name) {
                self.add(&mut writer, name, path, found)?;
                news.insert(name.clone(), "  adding");
            }
        }
        let mut archive = writer.finish_into_readable()?;
        for (name, verb) in news.iter().filter(|_| !self.flags.quiet) {
            let member = archive.get_raw_by_raw_name(name)?;
            let method = if member.compression() == CompressionMethod::Stored { "stored" } else { "deflated" };
            let saving = saving(member.compressed_size(), member.size()).round().max(0.0);
            self.say(format_args!("{verb}: {} ({method} {saving}%)", name.as_bstr()))?;
        }
        Ok(())
    }

    fn add(
        &self,
        writer: &mut ZipWriter<impl Write + Seek>,
        name: &[u8],
        path: &[u8],
        found: &Metadata,
    ) -> io::Result<()> {
        let context = self.context;
        let mut input = match found {
            _ if found.is_dir() => Input::new(context, Stream::null()),
            _ if found.is_symlink() => Input::new(context, Stream::from_bytes(context.fs().read_link(path)?)),
            _ => context.input(path).map_err(|error| io::Error::other(format!("{}: {error}", path.as_bstr())))?,
        };
        let mut sample = Vec::new();
        input.by_ref().take(SAMPLE).read_to_end(&mut sample)?;
        let deflates =
            self.level > 0 && !found.is_symlink() && (sample.len() as u64 == SAMPLE || shrinks(&sample, self.level)?);
        let time = local(found.modified, &guest_zone(context));
        let [month, day, hour, minute, second] =
            [time.month(), time.day(), time.hour(), time.minute(), time.second()].map(i8::cast_unsigned);
        let mut options = FullFileOptions::default()
            .system(System::Unix)
            .external_attributes((found.mode | found.kind.mode_bits()) << 16)
            .compression_method(if deflates { CompressionMethod::Deflated } else { CompressionMethod::Stored })
            .compression_level(deflates.then_some(self.level.into()))
            .last_modified_time(
                DateTime::from_date_and_time(time.year().cast_unsigned(), month, day, hour, minute, second)
                    .unwrap_or_default(),
            )
            .large_file(found.len > u64::from(u32::MAX) / 2);
        if !self.flags.no_extras {
            options = options.with_extended_timestamp(time.timestamp().as_second().try_into().ok(), None, None)?;
        }
        if let Some(password) = self.flags.password.as_ref().filter(|_| !found.is_dir()) {
            options = options.with_deprecated_encryption(password)?;
        }
        writer.start_file_with_options(options.name(name))?;
        writer.write_all(&sample)?;
        copy_all(&mut input, writer).map(drop)
    }
}

/// Whether deflating makes it shorter.
fn shrinks(content: &[u8], level: u32) -> io::Result<bool> {
    // Seven bits a byte save more than the table of codes costs, so such text needs no trial.
    if content.len() >= 1024 && content.is_ascii() {
        return Ok(true);
    }
    let mut trial = DeflateEncoder::new(Vec::new(), Compression::new(level));
    trial.write_all(content)?;
    Ok(trial.finish()?.len() < content.len())
}
