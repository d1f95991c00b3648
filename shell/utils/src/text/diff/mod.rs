//! `diff`

mod columns;
mod compare;
mod flags;
mod lines;
mod merge;
mod print;
mod tree;

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::quote::shell_quoted;
use heimdall_command::{Context, Failure, Outcome};
use heimdall_patterns::regex::{self, Regex, Syntax};
use heimdall_shell_common::arguments::{choose, expect_operands, number_or, read_list, width_or};
use heimdall_shell_common::strftime::{FULL_ISO, strftime};
use heimdall_shell_common::time::{guest_zone, local};

use self::flags::Flags;
use self::lines::Comparison;
use self::print::Printer;
use self::tree::Side;
use crate::shared::glob::Globs;
use crate::shared::lines::write_line;

/// A file is binary if a NUL lies this close to its start.
const SNIFFED_BYTES: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Normal,
    Unified,
    Context,
    Ed,
    Rcs,
    Columns,
    Merged,
}

/// The options, resolved.
struct Settings<'a> {
    context: &'a Context<'a>,
    flags: &'a Flags,
    format: Format,
    context_lines: usize,
    width: usize,
    tab_size: usize,
    coloured: bool,
    ignored_lines: Option<Regex>,
    function_lines: Option<Regex>,
    excluded: Globs,
    /// The command as it was typed, without its operands.
    command: Vec<u8>,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse(context)?;
    let settings = Settings::new(context, &flags, &operands)?;
    let pairs: Vec<[&Vec<u8>; 2]> = match (&flags.from_file, &flags.to_file) {
        (Some(_), Some(_)) => return Err(Failure::new("--from-file and --to-file both specified")),
        (Some(from), None) => operands.iter().map(|to| [from, to]).collect(),
        (None, Some(to)) => operands.iter().map(|from| [from, to]).collect(),
        (None, None) => expect_operands(&operands, 2, 2).map(|()| vec![[&operands[0], &operands[1]]])?,
    };
    let mut differ = false;
    for pair in pairs {
        differ |= tree::compare(&settings, pair.map(Vec::clone))?;
    }
    Ok(if context.has_complained() { 2 } else { differ.into() })
}

fn chosen_format(flags: &Flags) -> Outcome<Format> {
    let groups = [&flags.ifdef, &flags.old_group, &flags.new_group, &flags.changed_group, &flags.unchanged_group];
    let lines = [&flags.any_line, &flags.old_line, &flags.new_line, &flags.unchanged_line];
    let choices = [
        (flags.normal, Format::Normal),
        (flags.unified || flags.unified_lines.is_some() || flags.unified_long.is_some(), Format::Unified),
        (flags.context || flags.context_lines.is_some() || flags.context_long.is_some(), Format::Context),
        (flags.ed, Format::Ed),
        (flags.rcs, Format::Rcs),
        (flags.side_by_side, Format::Columns),
        (groups.into_iter().chain(lines).any(Option::is_some), Format::Merged),
    ];
    let mut chosen = choices.into_iter().filter_map(|(given, format)| given.then_some(format));
    match (chosen.next(), chosen.next()) {
        (format, None) => Ok(format.unwrap_or(if flags.c_function { Format::Context } else { Format::Normal })),
        _ => Err(Failure::usage("conflicting output style options")),
    }
}

fn any_of(patterns: &[Vec<u8>]) -> Outcome<Option<Regex>> {
    Ok((!patterns.is_empty()).then(|| Regex::any_of(patterns, Syntax::Basic, regex::Options::default())).transpose()?)
}

impl<'a> Settings<'a> {
    fn new(context: &'a Context<'a>, flags: &'a Flags, operands: &[Vec<u8>]) -> Outcome<Self> {
        let format = chosen_format(flags)?;
        let counts =
            [&flags.unified_lines, &flags.unified_long, &flags.context_lines, &flags.context_long, &flags.lines];
        let count = counts.into_iter().flatten().find(|count| !count.is_empty()).cloned();
        let context_lines = match format {
            Format::Unified | Format::Context => number_or(&count, 3u64, "context length")?.min(1 << 30) as usize,
            _ => 0,
        };
        let is_terminal = context.descriptors().get(1).is_ok_and(|out| out.is_terminal());
        let coloured = match flags.colour.as_deref() {
            None => false,
            Some(b"") => is_terminal,
            Some(when) => choose(when, "--color", &[("always", true), ("never", false), ("auto", is_terminal)])?,
        };
        let mut function_lines = flags.function_lines.clone();
        function_lines.extend(flags.c_function.then(|| b"^[[:alpha:]$_]".to_vec()));
        let mut excluded = flags.exclude.clone();
        for file in &flags.exclude_from {
            excluded.extend(read_list(context, file, b'\n').map_err(|error| Failure::about(file.as_bstr(), error))?);
        }
        let mut switches = context.args().to_vec();
        for operand in operands {
            switches.iter().rposition(|arg| arg == operand).map(|at| switches.remove(at));
        }
        let words = switches.iter().map(|word| shell_quoted(word));
        Ok(Self {
            context,
            flags,
            format,
            context_lines,
            width: width_or(&flags.width, 130, "width")?,
            tab_size: width_or(&flags.tab_size, 8, "tabsize")?,
            coloured,
            ignored_lines: any_of(&flags.ignore_matching)?,
            function_lines: any_of(&function_lines)?,
            excluded: Globs::new(context, excluded, false),
            command: bstr::join(" ", ["diff".to_owned()].into_iter().chain(words)),
        })
    }

    fn ignores_space(&self) -> bool {
        self.flags.ignore_trailing || self.flags.ignore_space_change || self.flags.ignore_all_space
    }

    /// Prints the parts as one line.
    fn say(&self, parts: &[&[u8]]) -> Outcome<()> {
        Ok(write_line(&mut self.context.stdout(), &parts.concat(), b'\n')?)
    }

    fn read(&self, side: &Side) -> Outcome<Vec<u8>> {
        let read = side.metadata.as_ref().map(|_| self.context.input(&side.path)?.rest());
        let text = read.transpose().map_err(|error| Failure::about(side.path.as_bstr(), error))?.unwrap_or_default();
        Ok(if self.flags.strip_cr { text.replace("\r\n", "\n") } else { text })
    }

    /// Prints how two files differ, and says whether they do. Those found in folders get a line that names them.
    fn compare_files(&self, sides: &[Side; 2], in_folder: bool) -> Outcome<bool> {
        let flags = self.flags;
        let old = self.read(&sides[0])?;
        let new = if sides[0].path == sides[1].path { old.clone() } else { self.read(&sides[1])? };
        let names = [0, 1].map(|side| flags.labels.get(side).unwrap_or(&sides[side].path));
        let verdict = |kind: &[u8], verb: &[u8]| self.say(&[kind, b" ", names[0], b" and ", names[1], b" ", verb]);
        let is_binary =
            !flags.text && [&old, &new].iter().any(|text| text[..text.len().min(SNIFFED_BYTES)].contains(&0));
        let shows_common = !flags.brief
            && (self.format == Format::Merged || (self.format == Format::Columns && !flags.suppress_common));
        let compared =
            (!is_binary && (old != new || shows_common)).then(|| Comparison::new([&old, &new], self)).transpose()?;
        let differ = compared.as_ref().map_or(old != new, |texts| texts.significant().next().is_some());
        match compared {
            _ if differ && flags.brief => verdict(b"Files", b"differ")?,
            None if differ => verdict(b"Binary files", b"differ")?,
            Some(texts) if differ || shows_common => {
                if in_folder {
                    self.say(&[&self.command, b" ", &c_quoted(names[0]), b" ", &c_quoted(names[1])])?;
                }
                self.print(&texts, sides)?;
                for (name, text) in names.into_iter().zip([&old, &new]) {
                    // A script for ed has no way to say this.
                    if self.format == Format::Ed && text.last().is_some_and(|last| *last != b'\n') {
                        return Err(Failure::new(format!("{}: No newline at end of file", name.as_bstr())));
                    }
                }
            }
            _ => {}
        }
        if !differ && flags.report_same {
            verdict(b"Files", b"are identical")?;
        }
        Ok(differ)
    }

    fn print(&self, texts: &Comparison, sides: &[Side; 2]) -> Outcome<()> {
        let titles = |time_format: &[u8]| {
            [0, 1].map(|index| {
                let side = &sides[index];
                let time = strftime(time_format, &local(side.modified(), &guest_zone(self.context)));
                self.flags.labels.get(index).cloned().unwrap_or([&c_quoted(&side.path), &b"\t"[..], &time].concat())
            })
        };
        let mut printer = Printer { settings: self, texts, out: self.context.stdout() };
        match self.format {
            Format::Normal => printer.normal()?,
            Format::Unified => printer.unified(&titles(FULL_ISO))?,
            Format::Context => printer.context(&titles(FULL_ISO))?,
            Format::Ed => printer.ed()?,
            Format::Rcs => printer.rcs()?,
            Format::Columns => columns::print(texts, self, &mut printer.out)?,
            Format::Merged => merge::print(texts, self.flags, &mut printer.out)?,
        }
        Ok(())
    }
}

/// A name as `patch` can read it back.
fn c_quoted(name: &[u8]) -> Vec<u8> {
    if name.iter().all(|byte| byte.is_ascii_graphic() && !b"\"\\".contains(byte)) {
        return name.to_vec();
    }
    let mut quoted = vec![b'"'];
    for &byte in name {
        match byte {
            b'"' | b'\\' | b'\t' | b'\n' => quoted.extend(byte.escape_ascii()),
            b' '..=b'~' => quoted.push(byte),
            _ => _ = write!(quoted, "\\{byte:03o}"),
        }
    }
    quoted.push(b'"');
    quoted
}
