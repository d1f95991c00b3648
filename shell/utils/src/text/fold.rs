//! `fold`

use std::io::Write;

use heimdall_command::flags::Options;
use heimdall_command::{Context, Outcome, flags};
use heimdall_shell_common::arguments::width_or;
use heimdall_shell_common::characters::is_blank;

use crate::shared::lines::write_line;

flags! {
    /// Breaks long lines. Each byte takes one column.
    struct Flags: "[OPTION]... [FILE]..." {
        /// tabs and other controls take one column too
        bytes: bool = "-b --bytes",
        /// break after a blank, if there is one
        spaces: bool = "-s --spaces",
        /// break at WIDTH columns instead of 80
        width: Option<Vec<u8>> = "-NUM -w --width=WIDTH",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse(context)?;
    let (width, mut out) = (width_or(&flags.width, 80, "number of columns")?, context.stdout());
    let advance = |column: usize, byte: &u8| match byte {
        b' '.. => column + 1,
        _ if flags.bytes => column + 1,
        b'\t' => column + 8 - column % 8,
        b'\r' => 0,
        8 => column.saturating_sub(1),
        _ => column + 1,
    };
    context.for_each_input(&files, |_, input| {
        let (mut pending, mut column) = (Vec::new(), 0);
        while let Some(mut chunk) = input.chunk()? {
            loop {
                let room = width.saturating_sub(column).min(chunk.len());
                let plain = chunk
                    .split_off(..chunk[..room].iter().position(|&byte| byte < b' ').unwrap_or(room))
                    .unwrap_or_default();
                pending.extend_from_slice(plain);
                column += plain.len();
                let Some(byte) = chunk.split_off_first() else { break };
                if *byte == b'\n' {
                    write_line(&mut out, &pending, b'\n')?;
                    pending.clear();
                    column = 0;
                    continue;
                }
                while advance(column, byte) > width && !pending.is_empty() {
                    let end = flags
                        .spaces
                        .then(|| pending.iter().rposition(is_blank))
                        .flatten()
                        .map_or(pending.len(), |at| at + 1);
                    write_line(&mut out, pending.drain(..end).as_slice(), b'\n')?;
                    column = pending.iter().fold(0, advance);
                }
                column = advance(column, byte);
                pending.push(*byte);
            }
        }
        Ok(out.write_all(&pending)?)
    })?;
    Ok(0)
}
