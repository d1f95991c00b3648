//! `file`

mod magic;
mod text;

use std::io::{Read, Write};

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Rank};
use heimdall_command::quote::bare;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::{expect_operands, read_list};
use heimdall_shell_common::characters::display_width;
use heimdall_vfs::FileKind;

flags! {
    /// Guesses the type of each FILE from its content.
    struct Flags: "[OPTION]... FILE..." {
        /// leave out the names
        brief: bool = "-b --brief",
        /// print the MIME type and the encoding
        mime: bool = "-i --mime",
        /// print the MIME type
        mime_type: bool = "--mime-type",
        /// print the encoding
        mime_encoding: bool = "--mime-encoding",
        /// follow symlinks
        follow: Rank = "-L --dereference",
        /// follow no symlinks (the default)
        no_follow: Rank = "-h --no-dereference",
        /// do not align the types
        no_pad: bool = "-N --no-pad",
        /// put STRING after each name, instead of a colon
        separator: Option<Vec<u8>> = "-F --separator=STRING",
        /// read the names from FILE
        list: Option<Vec<u8>> = "-f --files-from=FILE",
        /// fail for a file that cannot be read
        fail: bool = "-E",
    }
}

/// So much of a file is looked at.
const SAMPLE: u64 = 1 << 20;

struct Guess {
    description: String,
    mime: &'static str,
    encoding: &'static str,
}

impl Guess {
    fn binary(description: impl Into<String>, mime: &'static str) -> Self {
        Self { description: description.into(), mime, encoding: "binary" }
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, mut files) = Flags::parse(context)?;
    match &flags.list {
        Some(list) => files.extend(read_list(context, list, b'\n').map_err(|error| Failure::about(bare(list), error))?),
        None => expect_operands(&files, 1, usize::MAX)?,
    }
    let (width, mut status, mut out) =
        (files.iter().map(|name| display_width(name)).max().unwrap_or(0), 0, context.stdout());
    for name in &files {
        if !flags.brief {
            let padding = " ".repeat(1 + if flags.no_pad { 0 } else { width - display_width(name) });
            let shown = if name == b"-" { b"/dev/stdin" } else { &name[..] };
            out.write_all(&[shown, flags.separator.as_deref().unwrap_or(b":"), padding.as_bytes()].concat())?;
        }
        match (
            guess(context, name, flags.follow > flags.no_follow),
            flags.mime || flags.mime_type,
            flags.mime || flags.mime_encoding,
        ) {
            (Ok(guess), true, true) => writeln!(out, "{}; charset={}", guess.mime, guess.encoding)?,
            (Ok(guess), true, false) => writeln!(out, "{}", guess.mime)?,
            (Ok(guess), false, true) => writeln!(out, "{}", guess.encoding)?,
            (Ok(guess), false, false) => writeln!(out, "{}", guess.description)?,
            (Err(error), ..) => {
                context.cancel().check()?;
                status |= u8::from(flags.fail);
                writeln!(
                    out,
                    "{} `{}' ({error})",
                    if flags.fail { "ERROR: cannot stat" } else { "cannot open" },
                    name.as_bstr()
                )?;
            }
        }
    }
    Ok(status)
}

fn guess(context: &Context, name: &[u8], follow: bool) -> std::io::Result<Guess> {
    let fs = context.fs();
    if name != b"-" {
        match if follow { fs.metadata(name) } else { fs.symlink_metadata(name) }?.kind {
            FileKind::File => {}
            FileKind::Directory => return Ok(Guess::binary("directory", "inode/directory")),
            FileKind::Symlink => {
                let state = if fs.metadata(name).is_ok() { "" } else { "broken " };
                return Ok(Guess::binary(
                    format!("{state}symbolic link to {}", fs.read_link(name)?.as_bstr()),
                    "inode/symlink",
                ));
            }
            FileKind::Fifo => return Ok(Guess::binary("fifo (named pipe)", "inode/fifo")),
            FileKind::Socket => return Ok(Guess::binary("socket", "inode/socket")),
            _ => return Ok(Guess::binary("character special", "inode/chardevice")),
        }
    }
    let mut sample = Vec::new();
    context.input(name)?.take(SAMPLE).read_to_end(&mut sample)?;
    Ok(guess_content(&sample, (sample.len() as u64) < SAMPLE))
}

fn guess_content(sample: &[u8], is_whole: bool) -> Guess {
    match sample.len() {
        0 => Guess::binary("empty", "inode/x-empty"),
        1 => Guess::binary("very short file (no magic)", "application/octet-stream"),
        _ => match (magic::recognize(sample, is_whole), text::recognize(sample, is_whole)) {
            (Some(known), text) => Guess { encoding: text.map_or("binary", |text| text.encoding), ..known },
            (None, text) => text.unwrap_or_else(|| Guess::binary("data", "application/octet-stream")),
        },
    }
}

/// What `file` says of content that starts with `sample`: its description and its MIME type.
#[doc(hidden)]
pub fn file_type(sample: &[u8], is_whole: bool) -> (String, &'static str) {
    let Guess { description, mime, .. } = guess_content(sample, is_whole);
    (description, mime)
}
