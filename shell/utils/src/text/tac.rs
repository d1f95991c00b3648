//! `tac`

use std::io::Write;
use std::ops::Range;

use heimdall_command::flags::Options;
use heimdall_command::quote::quoted;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_patterns::regex::{Regex, Syntax};
use heimdall_shell_common::arguments::operands_or;
use memchr::memmem;

flags! {
    /// Prints the lines of each FILE, the last one first.
    struct Flags: "[OPTION]... [FILE]..." {
        /// a separator starts a line instead of ending it
        before: bool = "-b --before",
        /// the separator is a regular expression
        regex: bool = "-r --regex",
        /// lines end with STRING
        separator: Option<Vec<u8>> = "-s --separator=STRING",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse(context)?;
    let separator = flags.separator.as_deref().map_or(&b"\n"[..], |text| if text.is_empty() { b"\0" } else { text });
    for name in operands_or(files, "-") {
        let read = context.input(&name).and_then(|mut input| input.rest());
        let failed = |error| Failure::about(format!("failed to open {} for reading", quoted(&name)), error);
        let Some(text) = context.attempt(read.map_err(failed))? else { continue };
        let span = |start| start..start + separator.len();
        match separator {
            _ if flags.regex => print(context, &text, matches(&text, separator)?.into_iter().rev(), flags.before)?,
            &[byte] => print(context, &text, memchr::memrchr_iter(byte, &text).map(span), flags.before)?,
            _ => print(context, &text, memmem::rfind_iter(&text, separator).map(span), flags.before)?,
        }
    }
    Ok(0)
}

fn matches(text: &[u8], pattern: &[u8]) -> Outcome<Vec<Range<usize>>> {
    let regex = Regex::new(pattern, Syntax::Emacs, Default::default()).map_err(Failure::new)?;
    let mut matches = regex.on(text).map_err(Failure::new)?.matches();
    std::iter::from_fn(|| matches.advance(None).transpose()).collect::<Result<_, _>>().map_err(Failure::new)
}

fn print(context: &Context, text: &[u8], separators: impl Iterator<Item = Range<usize>>, before: bool) -> Outcome<()> {
    let (mut end, mut out) = (text.len(), context.stdout());
    for start in separators.map(|span| if before { span.start } else { span.end }).chain([0]) {
        out.write_all(&text[start..end])?;
        end = start;
    }
    Ok(())
}
