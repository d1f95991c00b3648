//! `truncate`

use heimdall_command::flags::Options;
use heimdall_command::quote::{curly, quoted};
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_vfs::{ErrorKind, OpenOptions};

use super::copier::cannot;
use crate::shared::size::{BLOCK, parse_size};

flags! {
    /// Sets the length of files, which are made if they are missing. SIZE may end in a unit such as K or M, and may
    /// start with + (grow by), - (shrink by), < (at most), > (at least), / (round down to) or % (round up to).
    struct Flags: "OPTION... FILE..." {
        /// make no files
        no_create: bool = "-c --no-create",
        /// SIZE counts blocks of 4 KiB
        blocks: bool = "-o --io-blocks",
        /// start from the length of RFILE
        reference: Option<Vec<u8>> = "-r --reference=RFILE",
        /// the new length, or the change
        size: Option<Vec<u8>> = "-s --size=SIZE",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let ((flags, files), fs) = (Flags::parse(context)?, context.fs());
    let (operator, text) = match (flags.size.as_deref().map(<[u8]>::trim_ascii_start), &flags.reference) {
        (None, None) => return Err(Failure::usage("you must specify either ‘--size’ or ‘--reference’")),
        (None, _) => (b'+', &b"0"[..]),
        (Some([operator @ (b'+' | b'-' | b'<' | b'>' | b'/' | b'%'), text @ ..]), _) => (*operator, text),
        (Some(text), None) => (b'=', text),
        _ => return Err(Failure::usage("you must specify a relative ‘--size’ with ‘--reference’")),
    };
    let size = parse_size(text).ok_or_else(|| Failure::new(format!("Invalid number: {}", curly(text))))?;
    let size = size.saturating_mul(if flags.blocks { BLOCK } else { 1 });
    if size == 0 && b"/%".contains(&operator) {
        return Err(Failure::new("division by zero"));
    }
    if files.is_empty() {
        return Err(Failure::usage("missing file operand"));
    }
    let reference = flags
        .reference
        .as_ref()
        .map(|name| fs.metadata(name).map_err(|error| cannot("stat", name, error)))
        .transpose()?;
    for name in &files {
        match fs.open(name, OpenOptions::new().write(true).create(!flags.no_create)) {
            Ok(file) => {
                let old = reference.as_ref().unwrap_or(&file.metadata()?).len;
                let length = match operator {
                    b'+' => old.saturating_add(size),
                    b'-' => old.saturating_sub(size),
                    b'<' => old.min(size),
                    b'>' => old.max(size),
                    b'/' => old / size * size,
                    b'%' => old.div_ceil(size).saturating_mul(size),
                    _ => size,
                };
                let allowed = context.descriptors().check_file_size(length);
                if let Err(error) = allowed.and_then(|()| file.set_len(length)).and_then(|()| file.close()) {
                    context.report(format!("failed to truncate {} at {length} bytes", quoted(name)), error)?;
                }
            }
            Err(error) if flags.no_create && error.kind() == ErrorKind::NotFound => {}
            Err(error) => context.report(format!("cannot open {} for writing", quoted(name)), error)?,
        }
    }
    Ok(0)
}
