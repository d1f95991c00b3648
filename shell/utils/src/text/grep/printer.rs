//! Prints found lines with their file names, numbers and colours, for `grep` and `rg`.

use std::io::{self, Write};
use std::ops::Range;

use heimdall_base::CancelToken;
use heimdall_command::Outcome;
use heimdall_patterns::regex::Regex;

/// The escape sequences that start each kind of text, and the one that ends them all.
#[derive(Clone, Copy, Default)]
pub(crate) struct Palette {
    pub path: &'static str,
    pub number: &'static str,
    pub separator: &'static str,
    pub matched: &'static str,
    pub reset: &'static str,
}

impl Palette {
    pub fn paint(&self, colour: &str, text: &[u8], out: &mut impl Write) -> io::Result<()> {
        if colour.is_empty() {
            return out.write_all(text);
        }
        [colour.as_bytes(), text, self.reset.as_bytes()].iter().try_for_each(|part| out.write_all(part))
    }

    /// Prints `text` with the `spans` of its matches coloured.
    pub fn highlight(&self, text: &[u8], spans: &[Range<usize>], out: &mut impl Write) -> io::Result<()> {
        let mut printed = 0;
        for span in spans.iter().filter(|span| !span.is_empty()) {
            out.write_all(&text[printed..span.start])?;
            self.paint(self.matched, &text[span.clone()], out)?;
            printed = span.end;
        }
        out.write_all(&text[printed..])
    }
}

/// What stands before a line.
#[derive(Clone, Copy, Default)]
pub(crate) struct Prefix<'a> {
    pub path: Option<&'a [u8]>,
    /// A NUL follows the path, and not a separator.
    pub nul_after_path: bool,
    /// The line number, the column and the byte offset, where each is wanted.
    pub numbers: [Option<u64>; 3],
    pub number_width: usize,
    pub separator: &'a [u8],
}

impl Prefix<'_> {
    pub fn print(&self, palette: &Palette, out: &mut impl Write) -> io::Result<()> {
        if let Some(path) = self.path {
            palette.paint(palette.path, path, out)?;
            if self.nul_after_path {
                out.write_all(b"\0")?
            } else {
                palette.paint(palette.separator, self.separator, out)?
            }
        }
        for number in self.numbers.into_iter().flatten() {
            match self.number_width {
                0 => palette.paint(palette.number, itoa::Buffer::new().format(number).as_bytes(), out)?,
                width => palette.paint(palette.number, format!("{number:width$}").as_bytes(), out)?,
            }
            palette.paint(palette.separator, self.separator, out)?;
        }
        Ok(())
    }
}

/// Replaces `spans` with where `regex` matches in `text`.
pub(crate) fn find_spans(
    regex: &Regex,
    text: &[u8],
    cancel: &CancelToken,
    spans: &mut Vec<Range<usize>>,
) -> Outcome<()> {
    spans.clear();
    let mut matches = regex.on(text)?.matches().until(cancel);
    while let Some(span) = matches.advance(None)? {
        spans.push(span);
    }
    Ok(())
}
