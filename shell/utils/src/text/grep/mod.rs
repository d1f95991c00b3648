//! `grep`, `egrep` and `fgrep`

mod flags;
pub(super) mod printer;
pub(super) mod search;
pub(super) mod walk;

use std::io::{self, Write};
use std::ops::Range;

use bstr::ByteSlice;
use heimdall_base::CancelToken;
use heimdall_command::flags::{Options, Rank};
use heimdall_command::{Context, Failure, Input, Outcome};
use heimdall_patterns::regex::{self, Regex, Syntax};
use heimdall_shell_common::chars::Chars;

use self::flags::Flags;
use self::printer::{Palette, Prefix, find_spans};
use self::search::{Binary, Line, Search};
use self::walk::Tree;
use crate::shared::glob::Globs;

const COLOURS: Palette = Palette {
    path: "\x1b[35m\x1b[K",
    number: "\x1b[32m\x1b[K",
    separator: "\x1b[36m\x1b[K",
    matched: "\x1b[01;31m\x1b[K",
    reset: "\x1b[m\x1b[K",
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Report {
    Lines,
    Count,
    FilesWith,
    FilesWithout,
    Nothing,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (mut flags, mut operands) = Flags::parse(context)?;
    let mut patterns: Vec<Vec<u8>> = Vec::new();
    if flags.patterns.is_empty() && flags.pattern_files.is_empty() {
        if operands.is_empty() {
            return Err(Failure::usage("no pattern was given"));
        }
        flags.patterns.push(operands.remove(0));
    }
    patterns.extend(flags.patterns.iter().flat_map(|text| text.split_str("\n")).map(<[u8]>::to_vec));
    for file in &flags.pattern_files {
        patterns.extend(read_lines(context, file)?);
    }
    match flags.directories.as_deref() {
        Some(b"recurse") => flags.recursive = true,
        None | Some(b"read" | b"skip") => flags.recursive |= flags.follow_links,
        Some(other) => {
            return Err(Failure::usage(format!("invalid argument '{}' for '--directories'", other.as_bstr())));
        }
    }

    let mut grep = Grep::new(context, &flags, &patterns)?;
    let show_name = Rank::latest([(flags.with_name, true), (flags.without_name, false)]);
    if operands.is_empty() && flags.recursive {
        grep.search_folder(b"", show_name.unwrap_or(true))?;
    } else if operands.is_empty() {
        operands.push(b"-".to_vec());
    }
    for operand in &operands {
        let found = (operand != b"-").then(|| context.fs().metadata(operand).ok()).flatten();
        match found {
            Some(found) if found.is_dir() && flags.recursive => {
                if !grep.excluded_folders.matches_a_tail(operand) {
                    grep.search_folder(operand, show_name.unwrap_or(true))?;
                }
            }
            Some(found) if found.is_dir() && flags.directories.as_deref() == Some(b"skip") => {}
            Some(found) if !found.is_file() && flags.devices.as_deref() == Some(b"skip") => {}
            Some(_) if !grep.wants_file(|glob| glob.matches_a_tail(operand)) => {}
            _ => grep.search_file(operand, show_name.unwrap_or(operands.len() > 1))?,
        }
    }
    Ok(if grep.failed { 2 } else { u8::from(!grep.selected_any) })
}

/// The lines of a file of patterns or globs.
pub(super) fn read_lines(context: &Context, path: &[u8]) -> Outcome<Vec<Vec<u8>>> {
    let text = context
        .input(path)
        .and_then(|mut input| input.rest())
        .map_err(|error| Failure::about(path.as_bstr(), error))?;
    Ok(text.lines_with_terminator().map(|line| line.strip_suffix(b"\n").unwrap_or(line).to_vec()).collect())
}

fn context_length(given: Option<&Vec<u8>>) -> Outcome<usize> {
    let Some(text) = given else { return Ok(0) };
    text.to_str_lossy()
        .parse()
        .map_err(|_| Failure::new(format!("{}: invalid context length argument", text.as_bstr())))
}

fn syntax(name: &str, flags: &Flags) -> Outcome<Syntax> {
    let choices = [
        (flags.basic, Syntax::Basic),
        (flags.extended || name == "egrep", Syntax::Extended),
        (flags.fixed || name == "fgrep", Syntax::Fixed),
        (flags.perl, Syntax::Perl),
    ];
    let mut chosen = choices.into_iter().filter_map(|(given, syntax)| given.then_some(syntax));
    match (chosen.next(), chosen.next()) {
        (syntax, None) => Ok(syntax.unwrap_or_default()),
        _ => Err(Failure::new("conflicting matchers specified")),
    }
}

fn plan_search(context: &Context, flags: &Flags, patterns: &[Vec<u8>], report: Report) -> Outcome<Search> {
    let syntax = syntax(context.name(), flags)?;
    let options = regex::Options {
        ignore_case: flags.ignore_case > flags.keep_case,
        lines: !flags.nul_lines,
        whole: flags.whole_line,
        word: flags.word,
        bytes: Chars::of(context).are_bytes(),
        lenient: true,
        ascii_classes: true,
        ..regex::Options::default()
    };
    let max_count = match flags.max_count.as_ref().map(|count| count.to_str_lossy().parse::<i128>()) {
        Some(Err(_)) => return Err(Failure::new("invalid max count")),
        count => count.and_then(|count| count.ok()?.try_into().ok()).unwrap_or(u64::MAX),
    };
    let binary = match flags.binary_files.as_deref() {
        Some(b"text") => Binary::AsText,
        Some(b"without-match") => Binary::Skip,
        _ if flags.text || flags.nul_lines => Binary::AsText,
        _ if flags.skip_binary => Binary::Skip,
        None | Some(b"binary") => {
            if report == Report::Count {
                Binary::Count
            } else {
                Binary::Summarize
            }
        }
        Some(_) => return Err(Failure::new("unknown binary-files type")),
    };
    let before = context_length(flags.before.as_ref().or(flags.around.as_ref()))?;
    let after = context_length(flags.after.as_ref().or(flags.around.as_ref()))?;
    let shows_lines = report == Report::Lines;
    Ok(Search {
        regex: Regex::any_of(patterns, syntax, options)?,
        invert: flags.invert,
        multi_line: false,
        terminator: if flags.nul_lines { 0 } else { b'\n' },
        before: if shows_lines { before } else { 0 },
        after: if shows_lines { after } else { 0 },
        max_count: if shows_lines || report == Report::Count { max_count } else { max_count.min(1) },
        show_all: false,
        binary,
        numbered: flags.line_number,
    })
}

struct Grep<'a> {
    context: &'a Context<'a>,
    flags: &'a Flags,
    report: Report,
    search: Search,
    printer: Printer<'a>,
    /// Each `--include` (true) and `--exclude`, in order.
    file_globs: Vec<(bool, Globs)>,
    excluded_folders: Globs,
    selected_any: bool,
    failed: bool,
}

impl<'a> Grep<'a> {
    fn new(context: &'a Context<'a>, flags: &'a Flags, patterns: &[Vec<u8>]) -> Outcome<Self> {
        let report =
            match Rank::latest([(flags.files_with, Report::FilesWith), (flags.files_without, Report::FilesWithout)]) {
                _ if flags.quiet => Report::Nothing,
                Some(report) => report,
                None if flags.count => Report::Count,
                None => Report::Lines,
            };
        let mut file_globs = Vec::new();
        for (include, given) in [(true, &flags.include), (false, &flags.exclude)] {
            file_globs
                .extend(given.iter().map(|(position, glob)| (*position, include, Globs::new(context, [glob], false))));
        }
        for (position, file) in &flags.exclude_from {
            file_globs.push((*position, false, Globs::new(context, read_lines(context, file)?, false)));
        }
        file_globs.sort_by_key(|(position, ..)| *position);
        let coloured = match flags.colour.as_deref() {
            None | Some(b"never" | b"no" | b"none") => false,
            Some(b"always" | b"yes" | b"force") => true,
            Some(b"" | b"auto" | b"tty" | b"if-tty") => context.descriptors().get(1).is_ok_and(|out| out.is_terminal()),
            Some(other) => return Err(Failure::usage(format!("invalid argument '{}' for '--color'", other.as_bstr()))),
        };
        let search = plan_search(context, flags, patterns, report)?;
        let has_context = flags.before.is_some() || flags.after.is_some() || flags.around.is_some();
        let printer = Printer {
            cancel: context.cancel(),
            flags,
            palette: if coloured { COLOURS } else { Palette::default() },
            group_separator: (has_context && !flags.no_group_separator)
                .then(|| flags.group_separator.as_deref().unwrap_or(b"--")),
            wants_valid_text: search.binary != Binary::AsText && !Chars::of(context).are_bytes(),
            printed_any: false,
            withheld: false,
            spans: Vec::new(),
        };
        Ok(Self {
            context,
            flags,
            report,
            search,
            printer,
            file_globs: file_globs.into_iter().map(|(_, include, glob)| (include, glob)).collect(),
            excluded_folders: Globs::new(
                context,
                flags.exclude_dir.iter().map(|glob| glob.trim_end_with(|c| c == '/')),
                false,
            ),
            selected_any: false,
            failed: false,
        })
    }

    /// The last glob that fits decides. If none does, the file is wanted unless the first is an `--include`.
    fn wants_file(&self, fits: impl Fn(&Globs) -> bool) -> bool {
        let deciding = self.file_globs.iter().rev().find(|(_, glob)| fits(glob));
        deciding.map_or(!matches!(self.file_globs.first(), Some((true, _))), |(include, _)| *include)
    }

    fn fail(&mut self, path: &[u8], error: impl Into<io::Error>) -> Outcome<()> {
        self.failed = true;
        if self.flags.silent { Ok(self.context.cancel().check()?) } else { self.context.report(path.as_bstr(), error) }
    }

    fn search_folder(&mut self, root: &[u8], show_name: bool) -> Outcome<()> {
        let mut tree = Tree::new(self.context, root, self.flags.follow_links);
        while let Some(entry) = tree.advance(|path, error| self.fail(path, error))? {
            if entry.is_dir() && self.excluded_folders.matches(entry.name()) {
                tree.skip();
            } else if !entry.is_dir() && self.wants_file(|glob| glob.matches(entry.name())) {
                self.search_file(&entry.path, show_name)?;
            }
        }
        Ok(())
    }

    fn search_file(&mut self, path: &[u8], show_name: bool) -> Outcome<()> {
        let name = if path == b"-" { self.flags.label.as_deref().unwrap_or(b"(standard input)") } else { path };
        let mut input = match self.context.input(path) {
            Ok(input) => input,
            Err(error) => return self.fail(name, error),
        };
        if self.report == Report::Lines && self.search.max_count > 1 && is_stdout(self.context, &input) {
            return self.fail(name, io::Error::other("input file is also the output"));
        }
        let mut prefix =
            Prefix { path: show_name.then_some(name), nul_after_path: self.flags.nul_names, ..Prefix::default() };
        if self.flags.initial_tab {
            let size = input.stream().metadata().ok().filter(|found| found.is_file()).map(|found| found.len);
            prefix.number_width = size.map_or(19, |size| (size + u64::from(self.flags.line_number)).to_string().len());
        }
        let mut out = self.context.stdout();
        let found = self.search.run(&mut input, self.context.cancel(), &mut |line| match self.report {
            Report::Lines => self.printer.print(&self.search, prefix, line, &mut out),
            _ => Ok(()),
        })?;
        let (palette, withheld) = (self.printer.palette, std::mem::take(&mut self.printer.withheld) || found.withheld);
        match self.report {
            Report::Nothing if found.count > 0 => return Err(Failure::Exit(0)),
            Report::Lines if withheld && self.search.binary == Binary::Summarize => {
                self.context.warn(format_args!("{}: binary file matches", name.as_bstr()));
            }
            Report::Count => {
                Prefix { separator: b":", ..prefix }.print(&palette, &mut out)?;
                writeln!(out, "{}", found.count)?;
            }
            Report::FilesWith | Report::FilesWithout if (found.count > 0) == (self.report == Report::FilesWith) => {
                palette.paint(palette.path, name, &mut out)?;
                out.write_all(if self.flags.nul_names { b"\0" } else { b"\n" })?;
            }
            _ => {}
        }
        self.selected_any |= found.count > 0;
        Ok(())
    }
}

/// `grep -r x . > found` must not read what it writes.
pub(super) fn is_stdout(context: &Context, input: &Input) -> bool {
    let check = || {
        let sink = context.descriptors().get(1).ok()?.as_file()?.metadata().ok()?;
        Some(sink.is_file() && sink.is_same_file(&input.stream().as_file()?.metadata().ok()?))
    };
    check().unwrap_or(false)
}

struct Printer<'a> {
    cancel: &'a CancelToken,
    flags: &'a Flags,
    palette: Palette,
    group_separator: Option<&'a [u8]>,
    wants_valid_text: bool,
    printed_any: bool,
    /// A line of this file was not valid UTF-8, and so was not shown.
    withheld: bool,
    spans: Vec<Range<usize>>,
}

impl Printer<'_> {
    fn print(&mut self, search: &Search, prefix: Prefix, line: Line, out: &mut impl Write) -> Outcome<()> {
        let (flags, palette) = (self.flags, self.palette);
        if std::mem::replace(&mut self.printed_any, true)
            && let Some(separator) = self.group_separator.filter(|_| line.after_gap)
        {
            palette.paint(palette.separator, separator, out)?;
            out.write_all(b"\n")?;
        }
        self.spans.clear();
        if line.selected != flags.invert && (flags.only_matching || !palette.matched.is_empty()) {
            find_spans(&search.regex, line.text, self.cancel, &mut self.spans)?;
        }
        let mut print_part = |part: Range<usize>, spans: &[Range<usize>]| {
            let text = &line.text[part.clone()];
            if self.wants_valid_text && !text.is_ascii() && !text.is_utf8() {
                self.withheld = true;
                return Ok(());
            }
            let numbers = [
                flags.line_number.then_some(line.number),
                None,
                flags.byte_offset.then_some(line.offset + part.start as u64),
            ];
            Prefix { numbers, separator: if line.selected { b":" } else { b"-" }, ..prefix }.print(&palette, out)?;
            if flags.initial_tab && !text.is_empty() && (prefix.path.is_some() || numbers != [None; 3]) {
                out.write_all(b"\t")?;
            }
            palette.highlight(text, spans, out)?;
            out.write_all(&[search.terminator])
        };
        if flags.only_matching {
            for span in self.spans.iter().filter(|span| !span.is_empty()) {
                print_part(span.clone(), std::slice::from_ref(&(0..span.len())))?;
            }
        } else {
            print_part(0..line.text.len(), &self.spans)?;
        }
        Ok(if flags.line_buffered { out.flush() } else { Ok(()) }?)
    }
}
