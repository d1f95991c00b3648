//! `nl`

use std::io::Write;

use heimdall_command::flags::Options;
use heimdall_command::quote::curly;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_patterns::regex::{Regex, Syntax};
use heimdall_shell_common::arguments::{choose, number_or, width_or};
use heimdall_shell_common::format::Spec;

use crate::shared::lines::{chomp, write_line};

flags! {
    /// Numbers lines. A STYLE is a (all lines), t (those that are not empty), n (none) or pREGEX (those that match).
    struct Flags: "[OPTION]... [FILE]..." {
        /// which lines of the body get a number (by default t)
        body: Option<Vec<u8>> = "-b --body-numbering=STYLE",
        /// a line of CC three, two or one times starts a header, body or footer (by default \:)
        delimiter: Option<Vec<u8>> = "-d --section-delimiter=CC",
        /// which lines of a footer get a number
        footer: Option<Vec<u8>> = "-f --footer-numbering=STYLE",
        /// which lines of a header get a number
        header: Option<Vec<u8>> = "-h --header-numbering=STYLE",
        /// count in steps of NUMBER
        step: Option<Vec<u8>> = "-i --line-increment=NUMBER",
        /// count so many empty lines as one
        join_blanks: Option<Vec<u8>> = "-l --join-blank-lines=NUMBER",
        /// align left (ln), right (rn) or right with zeros (rz)
        format: Option<Vec<u8>> = "-n --number-format=FORMAT",
        /// count on in each new section
        no_renumber: bool = "-p --no-renumber",
        /// put STRING after the number, instead of a tab
        separator: Option<Vec<u8>> = "-s --number-separator=STRING",
        /// start at NUMBER
        start: Option<Vec<u8>> = "-v --starting-line-number=NUMBER",
        /// make the numbers so wide
        width: Option<Vec<u8>> = "-w --number-width=NUMBER",
    }
}

enum Style {
    All,
    Text,
    None,
    Matching(Regex),
}

fn style(given: &Option<Vec<u8>>, default: Style, section: &str) -> Outcome<Style> {
    Ok(match given.as_deref() {
        None => default,
        Some([b'a', ..]) => Style::All,
        Some([b't', ..]) => Style::Text,
        Some([b'n', ..]) => Style::None,
        Some([b'p', pattern @ ..]) => {
            Style::Matching(Regex::new(pattern, Syntax::Basic, Default::default()).map_err(Failure::new)?)
        }
        Some(text) => return Err(Failure::usage(format!("invalid {section} numbering style: {}", curly(text)))),
    })
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse(context)?;
    let styles = [
        style(&flags.footer, Style::None, "footer")?,
        style(&flags.body, Style::Text, "body")?,
        style(&flags.header, Style::None, "header")?,
    ];
    let delimiter = match flags.delimiter.as_deref().unwrap_or(b"\\") {
        &[first] => vec![first, b':'],
        whole => whole.to_vec(),
    };
    let markers = [1, 2, 3].map(|count| delimiter.repeat(count));
    let format = choose(flags.format.as_deref().unwrap_or(b"rn"), "-n", &["ln", "rn", "rz"].map(|name| (name, name)))?;
    let spec = Spec {
        left: format == "ln",
        zero: format == "rz",
        width: width_or(&flags.width, 6, "line number field width")?,
        ..Spec::default()
    };
    let (start, step) =
        (number_or(&flags.start, 1_i64, "starting line number")?, number_or(&flags.step, 1, "line number increment")?);
    let (separator, join_blanks) =
        (flags.separator.as_deref().unwrap_or(b"\t"), number_or(&flags.join_blanks, 1, "line number of blank lines")?);
    let (mut section, mut number, mut blanks, mut margin, mut out) = (1, start, 0_u64, Vec::new(), context.stdout());
    context.for_each_input(&files, |_, input| {
        while let Some(line) = input.line(b'\n')?.map(|line| chomp(line, b'\n')) {
            if let Some(next) = markers.iter().position(|marker| marker == line && !line.is_empty()) {
                (section, number) = (next, if flags.no_renumber { number } else { start });
                out.write_all(b"\n")?;
                continue;
            }
            blanks = if line.is_empty() { blanks + 1 } else { 0 };
            let is_numbered = match &styles[section] {
                Style::All => blanks.is_multiple_of(u64::max(join_blanks, 1)),
                Style::Text => !line.is_empty(),
                Style::None => false,
                Style::Matching(regex) => regex.is_match(line).map_err(Failure::new)?,
            };
            margin.clear();
            if is_numbered {
                spec.signed(&mut margin, number);
                margin.extend_from_slice(separator);
                number = number.saturating_add(step);
            } else {
                margin.resize(spec.width + separator.len(), b' ');
            }
            out.write_all(&margin)?;
            write_line(&mut out, line, b'\n')?;
        }
        Ok(())
    })?;
    Ok(0)
}
