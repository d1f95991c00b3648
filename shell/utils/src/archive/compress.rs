//! `gzip`, `bzip2`, `xz` and `zstd`, under all their names.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Write};

use bstr::ByteSlice;
use heimdall_archive::codec::{Codec, Origin};
use heimdall_command::flags::{Options, Rank};
use heimdall_command::{Context, Failure, Outcome, Output, flags, kind_of};
use heimdall_shell_common::arguments::{number_or, operands_or};
use heimdall_shell_common::time::{epoch_parts, timestamp};
use heimdall_vfs::{ErrorKind, Metadata, OpenOptions, path};

use super::saving::saving;
use crate::shared::lines::copy_all;
use crate::shared::walk::{Follow, Step, Walk};

flags! {
    /// Replaces each FILE with a compressed one, or back. zstd keeps the FILE.
    /// A name with `un` in it stands for -d, and one that ends in `cat` for -dc.
    struct Flags: "[OPTION]... [FILE]..." {
        /// write to standard output, and keep the files
        stdout: bool = "-c --stdout --to-stdout",
        /// decompress
        decompress: Rank = "-d --decompress --uncompress",
        /// compress (the default)
        compress: Rank = "-z --compress",
        /// overwrite files; with -dc, pass through what is not compressed
        force: bool = "-f --force",
        /// keep the input files
        keep: bool = "-k --keep",
        /// remove the input files
        remove: bool = "--rm",
        /// list the compressed and the original size
        list: bool = "-l --list",
        /// store neither the name nor the time
        no_name: bool = "-n --no-name",
        /// write to FILE
        output: Option<Vec<u8>> = "-o=FILE",
        /// print no warnings
        quiet: bool = "-q --quiet",
        /// work on the files in folders
        recursive: bool = "-r --recursive",
        /// use this suffix
        suffix: Option<Vec<u8>> = "-S --suffix=SUF",
        /// only check that the files are sound
        test: bool = "-t --test",
        /// has no effect: one thread does the work
        _threads: Option<Vec<u8>> = "-T --threads=NUM",
        /// name each file
        verbose: bool = "-v --verbose",
        /// compress from fastest (-1) to smallest (-9)
        level: Option<Vec<u8>> = "-NUM",
        /// the same as -1
        fast: bool = "--fast",
        /// the same as -9
        best: bool = "--best",
    }
}

const WARNING: u8 = 2;
/// The bytes of gzip's header and trailer, without the name.
const GZIP_FRAME: u64 = 18;

struct Job<'a> {
    context: &'a Context<'a>,
    flags: Flags,
    codec: Codec,
    level: u32,
    decompress: bool,
    has_warned: Cell<bool>,
    has_failed: bool,
    /// For `-l`: the compressed and the original size of each file, and what of the former is not data.
    listed: Vec<[u64; 3]>,
}

pub(super) fn run(context: &Context) -> Outcome {
    let ((mut flags, files), name) = (Flags::parse(context)?, context.name());
    let codec = [("bz", Codec::Bzip2), ("bun", Codec::Bzip2), ("xz", Codec::Xz), ("zst", Codec::Zstd)]
        .into_iter()
        .find(|(part, _)| name.contains(part));
    let codec = codec.map_or(Codec::Gzip, |(_, codec)| codec);
    flags.stdout |= name.ends_with("cat");
    let by_name = name.ends_with("cat") || name.contains("un");
    let asked = Rank::latest([(flags.decompress, true), (flags.compress, false)]);
    let decompress = asked.unwrap_or(by_name) || flags.test || flags.list;
    flags.keep |= codec == Codec::Zstd && !flags.remove;
    let default_level = if flags.fast {
        1
    } else if flags.best || codec == Codec::Bzip2 {
        9
    } else {
        6
    };
    let level = number_or(&flags.level, default_level, "level")?.clamp(1, 9);
    let mut job = Job {
        context,
        flags,
        codec,
        level,
        decompress,
        has_warned: false.into(),
        has_failed: false,
        listed: Vec::new(),
    };
    for file in operands_or(files, "-") {
        if !job.flags.recursive || file == b"-" {
            job.attempt(&file)?;
            continue;
        }
        let mut walk = Walk::new(context, &file, Follow::Operands);
        while let Some(step) = walk.step_reporting()? {
            if let Step::Visit(entry) = step
                && !entry.is_dir()
                && job.original_name(&entry.path).is_some() == job.decompress
            {
                job.attempt(&entry.path)?;
            }
        }
    }
    if job.listed.len() > 1 && !job.flags.quiet {
        let total = |column: usize| job.listed.iter().map(|sizes| sizes[column]).sum();
        job.print_row([total(0), total(1), job.listed[job.listed.len() - 1][2]], b"(totals)")?;
    }
    Ok(if job.has_failed || context.has_complained() {
        1
    } else if job.has_warned.get() {
        WARNING
    } else {
        0
    })
}

impl Job<'_> {
    fn attempt(&mut self, name: &[u8]) -> Outcome<()> {
        match self.process(name) {
            Err(Failure::Message(message)) => self.say(message),
            outcome => return outcome,
        }
        self.has_failed = true;
        Ok(())
    }

    /// Under the name of the format, as `zcat` speaks as `gzip`.
    fn say(&self, message: impl std::fmt::Display) {
        self.context.write_stderr(format!("{}: {message}\n", self.codec.name()).as_bytes());
    }

    fn warn(&mut self, name: &[u8], problem: &str) -> Outcome<()> {
        let message = format!("{}{problem}", name.as_bstr());
        if self.codec != Codec::Gzip {
            return Err(Failure::new(message));
        }
        self.has_warned.set(true);
        if !self.flags.quiet {
            self.say(message);
        }
        Ok(())
    }

    fn suffix(&self) -> &[u8] {
        self.flags.suffix.as_deref().unwrap_or(self.codec.suffixes()[0].as_bytes())
    }

    fn original_name(&self, name: &[u8]) -> Option<Vec<u8>> {
        let [usual, of_tar] = self.codec.suffixes().map(str::as_bytes);
        let plain = name.strip_suffix(self.suffix()).or(name.strip_suffix(usual)).filter(|rest| !rest.is_empty());
        plain.map(<[u8]>::to_vec).or_else(|| Some([name.strip_suffix(of_tar)?, b".tar"].concat()))
    }

    fn process(&mut self, operand: &[u8]) -> Outcome<()> {
        let (context, fs, is_stdin) = (self.context, self.context.fs(), operand == b"-");
        let lacks_suffix = self.decompress
            && !is_stdin
            && self.original_name(operand).is_none()
            && fs.symlink_metadata(operand).is_err();
        let name = &[operand, if lacks_suffix && self.codec == Codec::Gzip { self.suffix() } else { b"" }].concat();
        let about =
            |error: io::Error| Failure::about(if is_stdin { b"stdin" } else { &name[..] }.as_bstr(), plainly(error));
        let mut input = match context.input(name) {
            Err(error) if kind_of(&error) == ErrorKind::IsADirectory => {
                return self.warn(name, " is a directory -- ignored");
            }
            opened => opened.map_err(about)?,
        };
        let found = input.stream().metadata()?;
        if self.flags.list {
            return self.list(&mut input, name, &found).map_err(about);
        } else if self.flags.test {
            self.convert(&mut input, &mut io::sink(), name, &found).map_err(about)?;
            self.tell(name, " OK");
            return Ok(());
        } else if self.flags.output.is_none() && (self.flags.stdout || is_stdin) {
            return self.convert(&mut input, &mut context.stdout(), name, &found).map(drop).map_err(about);
        }
        let target = match (self.flags.output.clone(), self.decompress, self.original_name(name)) {
            (Some(target), ..) | (_, true, Some(target)) => target,
            (_, true, None) => return self.warn(name, ": unknown suffix -- ignored"),
            (_, false, Some(_)) if !self.flags.force => {
                self.say(format_args!(
                    "{} already has {} suffix -- unchanged",
                    name.as_bstr(),
                    self.suffix().as_bstr()
                ));
                return Ok(());
            }
            _ => [name, self.suffix()].concat(),
        };
        match fs.symlink_metadata(name) {
            _ if is_stdin || self.flags.force => {}
            Ok(own) if own.is_symlink() => return Err(about(ErrorKind::SymlinkLoop.into())),
            Ok(own) if !own.is_file() => return self.warn(name, " is not a directory or a regular file - ignored"),
            Ok(own) if own.links > 1 && !self.flags.keep => {
                return self.warn(
                    name,
                    &format!(
                        " has {} other link{} -- file ignored",
                        own.links - 1,
                        if own.links > 2 { "s" } else { "" }
                    ),
                );
            }
            _ => {}
        }
        if !self.flags.force && fs.symlink_metadata(&target).is_ok() {
            return self.warn(&target, " already exists;\tnot overwritten");
        }
        let mut out =
            context.output(&target, OpenOptions::REPLACE).map_err(|error| Failure::about(target.as_bstr(), error))?;
        match self.convert(&mut input, &mut out, name, &found) {
            Ok(_) => self.publish(out, name, &target, &found).map_err(|error| Failure::about(target.as_bstr(), error)),
            Err(error) => {
                out.discard();
                Err(about(error))
            }
        }
    }

    fn publish(&self, out: Output, name: &[u8], target: &[u8], found: &Metadata) -> io::Result<()> {
        let fs = self.context.fs();
        out.close()?;
        if name == b"-" || !found.is_file() {
            return Ok(());
        }
        fs.set_times(target, Some(found.accessed), Some(found.modified), true)?;
        fs.set_mode(target, found.mode)?;
        let (sizes, verb) =
            ([found.len, fs.metadata(target)?.len], if self.flags.keep { "created" } else { "replaced with" });
        let [original, packed] = if self.decompress { [sizes[1], sizes[0]] } else { sizes };
        let stored_name =
            if self.flags.no_name { 0 } else { path::basename(if self.decompress { target } else { name }).len() + 1 };
        let overhead = if self.codec == Codec::Gzip { GZIP_FRAME + stored_name as u64 } else { 0 };
        self.tell(
            name,
            &format!("{:5.1}% -- {verb} {}", saving(packed.saturating_sub(overhead), original), target.as_bstr()),
        );
        Ok(if self.flags.keep || name == target { Ok(()) } else { fs.remove_file(name) }?)
    }

    fn tell(&self, name: &[u8], news: &str) {
        if self.flags.verbose {
            self.context.write_stderr(format!("{}:\t{news}\n", name.as_bstr()).as_bytes());
        }
    }

    /// Gives the size of the data without compression.
    fn convert(
        &self,
        input: &mut impl BufRead,
        out: &mut impl Write,
        name: &[u8],
        found: &Metadata,
    ) -> io::Result<u64> {
        if !self.decompress {
            let is_known = found.is_file() && !self.flags.no_name;
            let modified = if is_known { epoch_parts(timestamp(found.modified)).0.try_into().unwrap_or(0) } else { 0 };
            let origin = Origin { name: (is_known && name != b"-").then(|| path::basename(name)), modified };
            let mut encoder = self.codec.encoder(out, self.level, origin)?;
            return copy_all(input, &mut encoder).and_then(|size| encoder.finish().map(|_| size));
        }
        let (codec, mut input) = Codec::sniff(input)?;
        if codec == Some(self.codec) {
            let decoder = self.codec.decoder(&mut input, self.context.cancel())?;
            let size = copy_all(&mut BufReader::with_capacity(64 << 10, decoder), out)?;
            if self.flags.force && self.flags.stdout && self.codec == Codec::Gzip {
                return Ok(size + copy_all(&mut input, out)?);
            }
            if let Some(warning) = self.codec.garbage_warning(input)? {
                self.has_warned.set(self.codec == Codec::Gzip);
                if !self.flags.quiet {
                    self.say(format_args!("{}: {warning}", if name == b"-" { b"stdin" } else { name }.as_bstr()));
                }
            }
            Ok(size)
        } else if self.flags.force && self.flags.stdout {
            copy_all(&mut input, out)
        } else if input.fill_buf()?.is_empty() {
            Err(io::ErrorKind::UnexpectedEof.into())
        } else {
            Err(io::Error::other(format!("not in {} format", self.codec.name())))
        }
    }

    fn list(&mut self, input: &mut impl BufRead, name: &[u8], found: &Metadata) -> io::Result<()> {
        let header = flate2::bufread::GzDecoder::new(input.fill_buf()?)
            .header()
            .map(|header| header.filename().map_or(0, |name| name.len() + 1));
        let sizes = [
            found.len,
            self.convert(input, &mut io::sink(), name, found)?,
            header.map_or(0, |name| name as u64 + GZIP_FRAME),
        ];
        if self.listed.is_empty() && !self.flags.quiet {
            writeln!(self.context.stdout(), "         compressed        uncompressed  ratio uncompressed_name")?;
        }
        self.listed.push(sizes);
        self.print_row(
            sizes,
            &self.original_name(name).unwrap_or_else(|| if name == b"-" { b"stdout" } else { name }.to_vec()),
        )
    }

    fn print_row(&self, [packed, original, overhead]: [u64; 3], name: &[u8]) -> io::Result<()> {
        let ratio = saving(packed.saturating_sub(overhead), original);
        writeln!(self.context.stdout(), "{packed:19} {original:19} {ratio:5.1}% {}", name.as_bstr())
    }
}

/// A decoder's error in the words of gzip.
fn plainly(error: io::Error) -> io::Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => io::Error::other("unexpected end of file"),
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData if kind_of(&error) == ErrorKind::Io => {
            io::Error::other(format!("invalid compressed data--{error}"))
        }
        _ => error,
    }
}
