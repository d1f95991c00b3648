//! `dos2unix` and `unix2dos`

use std::borrow::Cow;
use std::io::{BufRead, Write};

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};
use heimdall_command::flags::Options;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_vfs::Edit;

use crate::shared::lines::output_or_stdout;

flags! {
    /// Changes the line endings of each FILE in place, or those of standard input. UTF-16 becomes UTF-8.
    struct Flags: "[OPTION]... [FILE]..." {
        /// convert binary files too
        force: bool = "-f --force",
        /// convert the file that a symlink leads to
        follow_links: bool = "-F --follow-symlink",
        /// the operands are pairs of an input and an output
        pairs: bool = "-n --newfile",
        /// convert in place (the default)
        in_place: bool = "-o --oldfile",
        /// say nothing
        quiet: bool = "-q --quiet",
    }
}

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

struct Converter<'a> {
    context: &'a Context<'a>,
    flags: Flags,
    to_dos: bool,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse(context)?;
    let in_pairs = flags.pairs;
    if in_pairs && flags.in_place {
        return Err(Failure::usage("-n and -o cannot be mixed: give each its own command"));
    }
    if in_pairs && files.len() % 2 == 1 {
        return Err(Failure::usage("-n needs an output for each input"));
    }
    let converter = Converter { context, flags, to_dos: context.name() == "unix2dos" };
    if files.is_empty() {
        converter.filter()?;
    }
    for names in files.chunks(1 + usize::from(in_pairs)) {
        context.attempt(converter.convert_file(&names[0], names.get(1).map(Vec::as_slice)))?;
    }
    Ok(0)
}

/// The text as UTF-8, with its byte-order mark, if that is the mark of UTF-16.
fn decoded<'t>(text: &'t [u8], name: &[u8]) -> Outcome<Cow<'t, [u8]>> {
    match Encoding::for_bom(text) {
        Some((encoding, _)) if encoding != UTF_8 => {
            let text = encoding.decode_without_bom_handling_and_without_replacement(text);
            let text = text.ok_or_else(|| Failure::new(format!("{}: invalid UTF-16", name.as_bstr())))?;
            Ok(text.into_owned().into_bytes().into())
        }
        _ => Ok(text.into()),
    }
}

impl Converter<'_> {
    /// Nothing, if the text is binary.
    fn converted(&self, text: &[u8], is_start: bool) -> Option<Vec<u8>> {
        if !self.flags.force && text.iter().any(|byte| *byte < b' ' && !b"\t\n\x0c\r".contains(byte)) {
            return None;
        }
        Some(match text.strip_prefix(BYTE_ORDER_MARK) {
            _ if self.to_dos => text.replace("\r\n", "\n").replace("\n", "\r\n"),
            Some(rest) if is_start => rest.replace("\r\n", "\n"),
            _ => text.replace("\r\n", "\n"),
        })
    }

    fn filter(&self) -> Outcome<()> {
        let mut input = self.context.input(b"-")?;
        let print = |text: &[u8], is_start| match self.converted(text, is_start) {
            Some(text) => Ok(self.context.stdout().write_all(&text)?),
            None => Err(Failure::new("Skipping binary file stdin")),
        };
        if matches!(input.fill_buf()?, [0xfe | 0xff, ..]) {
            return print(&decoded(&input.rest()?, b"stdin")?, true);
        }
        let mut is_start = true;
        while let Some(lines) = input.lines_at_hand(b'\n')? {
            print(lines, std::mem::take(&mut is_start))?;
        }
        Ok(())
    }

    fn convert_file(&self, path: &[u8], target: Option<&[u8]>) -> Outcome<()> {
        let (context, fs, name) = (self.context, self.context.fs(), path.as_bstr());
        if target.is_none() && !self.flags.follow_links && fs.read_link(path).is_ok() {
            self.note(format!("Skipping symbolic link {name}."));
            return Ok(());
        }
        // Held from before the read, so that no other edit is lost.
        let is_rewritten = target.is_none() && fs.metadata(path).is_ok_and(|found| found.is_file());
        let edit = is_rewritten.then(|| Edit::retry(context.cancel(), || fs.edit(path))).transpose();
        let edit = edit.map_err(|error| Failure::about(name, error))?;
        let text = context.input(path).and_then(|mut input| input.rest());
        let text = text.map_err(|error| Failure::about(name, error))?;
        let Some(text) = self.converted(&decoded(&text, path)?, true) else {
            self.note(format!("Skipping binary file {name}"));
            return Ok(());
        };
        if let Some(edit) = edit {
            let allowed = context.descriptors().check_file_size(text.len() as u64);
            allowed.and_then(|()| edit.write(&text)).map_err(|error| Failure::about(name, error))?;
        } else {
            let mut out = output_or_stdout(context, target.or(Some(path)))?;
            out.write_all(&text).and_then(|()| out.close())?;
        }
        self.note(format!("converting file {name} to {} format...", if self.to_dos { "DOS" } else { "Unix" }));
        Ok(())
    }

    fn note(&self, message: String) {
        if !self.flags.quiet {
            self.context.warn(message);
        }
    }
}
