//! `dos2unix` and `unix2dos`

use std::io::Write;

use bstr::ByteSlice;

use crate::Context;
use crate::command::flags::Options;
use crate::command::{Failure, Outcome, flags};
use crate::utils::shared::lines::output_or_stdout;

flags! {
    /// Changes the line endings of each FILE in place, or those of standard input.
    struct Flags: "[OPTION]... [FILE]..." {
        /// convert binary files too
        force: bool = "-f --force",
        /// the operands are pairs of an input and an output
        pairs: bool = "-n --newfile",
        /// convert in place (the default)
        _in_place: bool = "-o --oldfile",
        /// say nothing
        quiet: bool = "-q --quiet",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse(context)?;
    let to_dos = context.name() == "unix2dos";
    let convert = |text: &[u8]| match to_dos {
        true => text.replace("\r\n", "\n").replace("\n", "\r\n"),
        false => text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).replace("\r\n", "\n"),
    };
    if files.is_empty() {
        let mut input = context.input(b"-")?;
        while let Some(lines) = input.lines_at_hand(b'\n')? {
            context.stdout().write_all(&convert(lines))?;
        }
    }
    if flags.pairs && files.len() % 2 == 1 {
        return Err(Failure::usage("-n needs an output for each input"));
    }
    for names in files.chunks(1 + usize::from(flags.pairs)) {
        let name = names[0].as_bstr();
        // Held from before the read, so that no other edit is lost.
        let is_rewritten = !flags.pairs && context.fs().metadata(name).is_ok_and(|found| found.is_file());
        let edit = is_rewritten.then(|| context.cancel().retry_edit(|| context.fs().edit(name))).transpose();
        let Some(edit) = context.attempt(edit.map_err(|error| Failure::about(name, error)))? else { continue };
        let read = context.input(name).and_then(|mut input| input.rest());
        let Some(text) = context.attempt(read.map_err(|error| Failure::about(name, error)))? else { continue };
        let note = if text.contains(&0) && !flags.force {
            format!("Skipping binary file {name}")
        } else {
            if let Some(edit) = edit {
                edit.write(&convert(&text)).map_err(|error| Failure::about(name, error))?;
            } else {
                let mut out = output_or_stdout(context, names.last().map(Vec::as_slice))?;
                out.write_all(&convert(&text)).and_then(|()| out.close())?;
            }
            format!("converting file {name} to {} format...", if to_dos { "DOS" } else { "Unix" })
        };
        if !flags.quiet {
            context.warn(note);
        }
    }
    Ok(0)
}
