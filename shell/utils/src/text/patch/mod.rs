//! `patch`

mod apply;
mod hunk;
mod parse;

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Rank};
use heimdall_command::quote::shell_quoted;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::{expect_operands, number, number_or};
use heimdall_shell_common::in_place::InPlace;
use heimdall_vfs::path::{basename, components, dirname};
use heimdall_vfs::{OpenOptions, Vfs};

use self::apply::Applied;
use self::hunk::Style;
use self::parse::{Parser, Patch};

flags! {
    /// Applies a unified, context or normal diff, read from PATCHFILE or standard input.
    /// Nobody can be asked a question, so each gets its default answer.
    /// The status is 0 if every hunk fitted, 1 if some did not, and 2 after trouble.
    struct Flags: "[OPTION]... [ORIGFILE [PATCHFILE]]" {
        /// drop NUM leading folders from each name; without it, all are dropped
        strip: Option<Vec<u8>> = "-p --strip=NUM",
        /// how many lines of context may differ at each end of a hunk (2)
        fuzz: Option<Vec<u8>> = "-F --fuzz=LINES",
        /// let any run of blanks match any other
        ignore_space: bool = "-l --ignore-whitespace",
        /// skip a patch that seems to be applied already
        forward: bool = "-N --forward",
        /// undo the patch
        reverse: bool = "-R --reverse",
        /// read the patch from this file
        input: Option<Vec<u8>> = "-i --input=PATCHFILE",
        /// write the result here, or for - to standard output
        output: Option<Vec<u8>> = "-o --output=FILE",
        /// write rejected hunks here, or for - nowhere
        reject_file: Option<Vec<u8>> = "-r --reject-file=FILE",
        /// remove files that end up empty
        remove_empty: bool = "-E --remove-empty-files",
        /// keep a copy of each file
        backup: bool = "-b --backup",
        /// keep no copy of a file that the patch did not fit exactly
        no_mismatch_backup: Rank = "--no-backup-if-mismatch",
        /// keep one (the default)
        mismatch_backup: Rank = "--backup-if-mismatch",
        /// keep none unless asked, patch the first named file that exists, and remove no file without -E
        posix: bool = "--posix",
        /// what to put before the name of a copy
        prefix: Option<Vec<u8>> = "-B --prefix=PREFIX",
        /// what to put after it, in place of .orig
        suffix: Option<Vec<u8>> = "-z --suffix=SUFFIX",
        /// undo a patch that seems to be applied already
        batch: bool = "-t --batch",
        /// never suspect that a patch is applied already
        force: bool = "-f --force",
        /// speak only of failures
        silent: bool = "-s --quiet --silent",
        /// tell of every hunk
        verbose: bool = "--verbose",
        /// change no file
        dry_run: bool = "--dry-run",
        /// work in this folder
        directory: Option<Vec<u8>> = "-d --directory=DIR",
        /// patch the file that a symlink leads to
        follow_links: bool = "--follow-symlinks",
        /// keep the carriage returns of a patch
        binary: bool = "--binary",
        /// these have no effect: the format is recognised
        _format: bool = "-u -c -n --unified --context --normal",
    }
}

struct Patcher<'a> {
    context: &'a Context<'a>,
    flags: &'a Flags,
    fs: Vfs,
    strip: Option<usize>,
    max_fuzz: usize,
    /// The file that the command line names for every patch.
    operand: Option<&'a Vec<u8>>,
    backed_up: HashSet<Vec<u8>>,
    /// What has gone to each file of `-o` or of rejects, since later patches add to it.
    collected: HashMap<Vec<u8>, Vec<u8>>,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse(context)?;
    expect_operands(&operands, 0, 2)?;
    let folder = flags.directory.as_deref().unwrap_or(b".");
    let fs = context.fs().enter(folder).map_err(|error| fatal("change to directory", folder, error))?;
    let text = match operands.get(1).or(flags.input.as_ref()).filter(|path| *path != b"-") {
        None => context.input(b"-")?.rest()?,
        Some(path) => {
            let stream = context.descriptors().open(&fs, path, OpenOptions::READ);
            heimdall_command::Input::new(context, stream.map_err(|error| fatal("open patch file", path, error))?)
                .rest()?
        }
    };
    let mut patcher = Patcher {
        context,
        flags: &flags,
        fs,
        strip: flags.strip.as_ref().map(|count| number(count, "strip count")).transpose()?,
        max_fuzz: number_or(&flags.fuzz, 2, "fuzz factor")?,
        operand: operands.first(),
        backed_up: HashSet::new(),
        collected: HashMap::new(),
    };
    let (mut parser, mut status) = (Parser::new(&text, flags.binary), text.is_empty().then_some(0));
    while let Some(mut patch) = parser.advance() {
        status = status.max(Some(u8::from(!patcher.patch_file(&mut patch)?)));
        patch.mistake.map_or(Ok(()), Err)?;
    }
    status.ok_or_else(|| Failure::new("**** Only garbage was found in the patch input."))
}

fn fatal(action: &str, path: &[u8], error: impl Into<std::io::Error>) -> Failure {
    Failure::about(format_args!("**** Can't {action} {} ", shell_quoted(path)), error)
}

impl Patcher<'_> {
    fn say(&self, message: impl Display) -> Outcome<()> {
        if self.flags.output.as_deref() == Some(b"-") {
            self.context.write_stderr(format!("{message}\n").as_bytes());
            return Ok(());
        }
        Ok(writeln!(self.context.stdout(), "{message}")?)
    }

    /// Says what `-s` would silence.
    fn note(&self, message: impl Display) -> Outcome<()> {
        if self.flags.silent { Ok(()) } else { self.say(message) }
    }

    fn stripped(&self, mut name: &[u8]) -> Option<Vec<u8>> {
        let Some(count) = self.strip else { return Some(basename(name).to_vec()) };
        for _ in 0..count {
            name = name.split_once_str("/")?.1.trim_start_with(|c| c == '/');
        }
        Some(name.to_vec())
    }

    /// The file to read and the file to write.
    fn choose_files(&self, patch: &Patch) -> Outcome<Option<[Vec<u8>; 2]>> {
        if let Some(operand) = self.operand {
            return Ok(Some([operand.clone(), operand.clone()]));
        }
        let mut names: Vec<_> =
            patch.names.iter().chain([&patch.index_name]).filter_map(|name| self.stripped(name.as_ref()?)).collect();
        names.dedup();
        for name in names.extract_if(.., |name| name.starts_with(b"/") || components(name).any(|part| part == b"..")) {
            self.say(format_args!("Ignoring potentially dangerous file name {}", shell_quoted(&name)))?;
        }
        let exists = |name: &Vec<u8>| self.fs.symlink_metadata(name).is_ok();
        if let (Some(_), [old, new]) = (patch.moved, &names[..]) {
            return Ok(exists(old).then(|| [old.clone(), new.clone()]));
        }
        let starts_empty = matches!(&patch.hunks[..], [only] if only.starts[0] == 0 && only.side(0).next().is_none());
        let candidates = names.into_iter().filter(|name| exists(name) || starts_empty || patch.absent.contains(&true));
        let size = |name: &[u8]| (components(name).count(), basename(name).len(), name.len());
        let best = candidates.min_by_key(|name| (!exists(name), (!self.flags.posix).then(|| size(name))));
        Ok(best.map(|name| [name.clone(), name]))
    }

    fn report_no_file(&self, patch: &Patch) -> Outcome<()> {
        const RULE: &str = "--------------------------";
        let advice = if self.strip.is_some() { "used the wrong" } else { "should have used the" };
        self.note(format_args!("can't find file to patch at input line {}", patch.line))?;
        self.note(format_args!("Perhaps you {advice} -p or --strip option?"))?;
        if !patch.preamble.is_empty() {
            let quoted = patch.preamble.join(&b'|');
            self.say(format_args!("The text leading up to this was:\n{RULE}\n|{}{RULE}", quoted.as_bstr()))?;
        }
        if self.flags.force || self.flags.batch {
            self.say("No file to patch.  Skipping patch.")?;
        } else {
            self.say("File to patch: \nSkip this patch? [y] ")?;
            self.note("Skipping patch.")?;
        }
        self.report_rejects(patch, patch.hunks.len(), "ignored", "")
    }

    fn report_rejects(&self, patch: &Patch, count: usize, verdict: &str, rest: &str) -> Outcome<()> {
        match patch.hunks.len() {
            0 => Ok(()),
            total => self
                .say(format_args!("{count} out of {total} hunk{} {verdict}{rest}", if total == 1 { "" } else { "s" })),
        }
    }

    /// Voices a suspicion that the patch runs the wrong way, and says whether to go on.
    fn settle_direction(&self, patch: &mut Patch, suspicion: impl Display) -> Outcome<bool> {
        let flags = self.flags;
        if flags.forward {
            self.say(format_args!("{suspicion}  Skipping patch."))?;
        } else if flags.force {
            self.note(format_args!("{suspicion}  Applying it anyway."))?;
        } else if flags.batch {
            self.say(format_args!("{suspicion}  {} -R.", if flags.reverse { "Ignoring" } else { "Assuming" }))?;
            patch.reverse();
        } else {
            let question = if flags.reverse { "Ignore" } else { "Assume" };
            self.say(format_args!("{suspicion}  {question} -R? [n] \nApply anyway? [n] "))?;
            self.note("Skipping patch.")?;
        }
        Ok(!flags.forward && (flags.force || flags.batch))
    }

    /// Whether all went well.
    fn patch_file(&mut self, patch: &mut Patch) -> Outcome<bool> {
        let flags = self.flags;
        if flags.reverse {
            patch.reverse();
        }
        if patch.has_cr {
            self.note("(Stripping trailing CRs from patch; use --binary to disable.)")?;
        }
        let Some([source, target]) = self.choose_files(patch)? else {
            return self.report_no_file(patch).map(|()| false);
        };
        let (name, found) = (shell_quoted(&source), self.fs.metadata(&source).ok());
        if patch.is_binary {
            return self.say(format_args!("File {name}: git binary diffs are not supported.")).map(|()| false);
        }
        if patch.is_of_symlink() {
            return self.say(format_args!("File {name}: diffs of symbolic links are not supported.")).map(|()| false);
        }
        let is_link = !flags.follow_links && self.fs.read_link(&source).is_ok();
        if is_link || found.as_ref().is_some_and(|found| !found.is_file()) {
            self.say(format_args!("File {name} is not a regular file -- refusing to patch"))?;
            return self.reject_all(patch, &target).map(|()| false);
        }
        let old = found
            .as_ref()
            .map(|_| self.fs.read(&source))
            .transpose()
            .map_err(|error| fatal("open file", &source, error))?;
        let conflict = match (&old, patch.absent) {
            (Some(old), [true, _]) if !old.is_empty() => Some(("create", "already exists")),
            (None, [false, true]) => Some(("delete", "does not exist")),
            _ => None,
        };
        if let Some((action, state)) = conflict {
            let reversed = if flags.reverse { ", when reversed," } else { "" };
            let suspicion = format!("The next patch{reversed} would {action} the file {name},\nwhich {state}!");
            if !self.settle_direction(patch, suspicion)? {
                return self.report_rejects(patch, patch.hunks.len(), "ignored", "").map(|()| false);
            }
        }

        let written = flags.output.as_ref().unwrap_or(&target);
        let origin = if *written == source {
            String::new()
        } else {
            format!(" ({} from {name})", patch.moved.unwrap_or("read"))
        };
        self.note(format_args!(
            "{} file {}{origin}",
            if flags.dry_run { "checking" } else { "patching" },
            shell_quoted(written)
        ))?;
        patch.mistake.take().map_or(Ok(()), Err)?;
        let text = old.as_deref().unwrap_or_default();
        let suspicion = if flags.reverse {
            "Unreversed patch detected!"
        } else {
            "Reversed (or previously applied) patch detected!"
        };
        let is_suspect = !flags.force && self.looks_reversed(patch, text)?;
        if is_suspect && !self.settle_direction(patch, suspicion)? {
            return self.reject_all(patch, written).map(|()| false);
        }
        let applied = self.apply(patch, text)?;
        let survives = patch.absent[1] && !applied.text.is_empty();
        if survives {
            self.note(format_args!("Not deleting file {name} as content differs from patch"))?;
        }
        if !flags.dry_run {
            let asked = Rank::latest([(flags.mismatch_backup, true), (flags.no_mismatch_backup, false)]);
            if flags.output.is_none()
                && (flags.backup || ((applied.mismatched || is_suspect) && asked.unwrap_or(!flags.posix)))
            {
                self.back_up(&target, text)?;
            }
            self.store(patch, [&source, &target], text, &applied.text)
                .map_err(|error| fatal("write file", written, error))?;
        }
        if applied.failed > 0 {
            self.save_rejects(patch, &applied, written, "FAILED")?;
        }
        Ok(applied.failed == 0 && !survives)
    }

    fn back_up(&mut self, path: &[u8], text: &[u8]) -> Outcome<()> {
        let flags = self.flags;
        let suffix = flags.suffix.as_deref().unwrap_or(if flags.prefix.is_some() { b"" } else { b".orig" });
        let copy = [flags.prefix.as_deref().unwrap_or_default(), path, suffix].concat();
        if self.backed_up.insert(path.to_vec()) {
            let written =
                self.fs.create_dir_all(dirname(&copy)).and_then(|()| self.context.write_file(&self.fs, &copy, text));
            written.map_err(|error| fatal("create file", &copy, error))?;
        }
        Ok(())
    }

    fn store(
        &mut self,
        patch: &Patch,
        [source, target]: [&Vec<u8>; 2],
        old: &[u8],
        text: &[u8],
    ) -> std::io::Result<()> {
        match self.flags.output.as_deref() {
            Some(b"-") => return self.context.stdout().write_all(text),
            Some(output) => return Ok(self.collect(output, text)?),
            None => {}
        }
        let (fs, vanishes) =
            (&self.fs, text.is_empty() && ((patch.absent[1] && !self.flags.posix) || self.flags.remove_empty));
        if !vanishes {
            self.context.descriptors().check_file_size(text.len() as u64)?;
            fs.create_dir_all(dirname(target))?;
            if fs.metadata(target).is_ok() {
                let mut edit = InPlace::start(self.context, fs, target, true)?;
                if source == target && fs.read(target)? != old {
                    return Err(std::io::Error::other("something else changed it while it was being patched"));
                }
                edit.output.write_all(text)?;
                edit.finish(None)?;
            } else {
                fs.write(target, text)?;
            }
            let mode = patch.modes[1].or_else(|| patch.moved.and(fs.metadata(source).ok()).map(|found| found.mode));
            mode.map_or(Ok(()), |mode| fs.set_mode(target, mode & 0o777))?;
        }
        if (vanishes || (patch.moved == Some("renamed") && source != target)) && fs.symlink_metadata(source).is_ok() {
            fs.remove_file(source)?;
            // The folders that this leaves empty go too.
            let mut folder = dirname(source);
            while folder != b"." && fs.remove_dir(folder).is_ok() {
                folder = dirname(folder);
            }
        }
        Ok(())
    }

    fn collect(&mut self, path: &[u8], text: &[u8]) -> heimdall_vfs::Result<()> {
        let all = self.collected.entry(path.to_vec()).or_default();
        all.extend_from_slice(text);
        self.context.write_file(&self.fs, path, all)
    }

    fn reject_all(&mut self, patch: &Patch, written: &[u8]) -> Outcome<()> {
        if patch.hunks.is_empty() {
            return Ok(());
        }
        let mut ignored = Applied { failed: patch.hunks.len(), ..Applied::default() };
        patch.hunks.iter().try_for_each(|hunk| hunk.write(0, &mut ignored.rejects))?;
        self.save_rejects(patch, &ignored, written, "ignored")
    }

    fn save_rejects(&mut self, patch: &Patch, applied: &Applied, written: &[u8], verdict: &str) -> Outcome<()> {
        let path = self.flags.reject_file.clone().unwrap_or([written, b".rej"].concat());
        if self.flags.dry_run || path == b"-" {
            return self.report_rejects(patch, applied.failed, verdict, "");
        }
        let [old, new] = patch.headers.each_ref().map(|header| {
            let (name, time) = header.split_at(header.find_byte(b'\t').unwrap_or(header.len()));
            let name = self.stripped(name).filter(|_| !matches!(name, b"" | b"/dev/null"));
            [name.as_deref().unwrap_or(b"/dev/null"), time, b"\n"].concat()
        });
        let is_unified = patch.hunks.iter().all(|hunk| hunk.style == Style::Unified);
        let marks = if is_unified { [b"--- ", b"+++ "] } else { [b"*** ", b"--- "] };
        let text = [&marks[0][..], &old, marks[1], &new, &applied.rejects].concat();
        self.collect(&path, &text).map_err(|error| fatal("create file", &path, error))?;
        self.report_rejects(
            patch,
            applied.failed,
            verdict,
            &format!(" -- saving rejects to file {}", shell_quoted(&path)),
        )
    }
}
