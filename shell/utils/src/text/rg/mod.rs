//! `rg`: ripgrep's command line, on grep's search.

mod filter;
mod flags;
mod printer;
mod types;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, Write};
use std::time::{Duration, Instant, SystemTime};

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Rank, Until};
use heimdall_command::{Context, Failure, Input, Outcome, Stream};
use heimdall_patterns::regex::{self, Regex, Syntax};
use heimdall_shell_common::arguments::choose;
use heimdall_vfs::{FileKind, Metadata};

use self::filter::Filter;
use self::flags::Flags;
use self::printer::{Printer, json_text};
use super::grep::printer::{Palette, Prefix};
use super::grep::search::{Binary, Found, Search};
use super::grep::walk::Tree;
use super::grep::{is_stdout, read_lines};
use crate::shared::lines::Counted;

const COLOURS: Palette = Palette {
    path: "\x1b[0m\x1b[35m",
    number: "\x1b[0m\x1b[32m",
    separator: "",
    matched: "\x1b[0m\x1b[1m\x1b[31m",
    reset: "\x1b[0m",
};

pub(super) fn run(context: &Context) -> Outcome {
    let (mut flags, mut paths) = Flags::parse(context)?;
    if let Some(path) = context.variable("RIPGREP_CONFIG_PATH").filter(|path| !path.is_empty() && !flags.no_config) {
        let lines = context.attempt(read_lines(context, &path))?.unwrap_or_default();
        let args = lines.iter().map(|line| line.trim().to_vec()).filter(|line| !matches!(line[..], [] | [b'#', ..]));
        let args: Vec<_> = args.chain(context.args().iter().cloned()).collect();
        (flags, paths) = Flags::parse_from(context, &args, Until::DoubleDash)?;
    }
    if flags.list_types {
        return list_types(context, &flags);
    }
    if flags.patterns.is_empty() && flags.pattern_files.is_empty() && !flags.list_files {
        if paths.is_empty() {
            return Err(Failure::usage("no pattern was given"));
        }
        flags.patterns.push(paths.remove(0));
    }
    for file in &flags.pattern_files {
        flags.patterns.extend(read_lines(context, file)?);
    }
    flags.count_matches |= flags.count && flags.only_matching;
    if paths.is_empty() {
        let stdin = context.descriptors().get(0).and_then(|stdin| stdin.metadata());
        let is_fed = stdin.is_ok_and(|stdin| matches!(stdin.kind, FileKind::File | FileKind::Fifo));
        paths.push(if is_fed && !flags.list_files { b"-".to_vec() } else { Vec::new() });
    }
    Ripgrep::new(context, &flags)?.run(&paths)
}

fn list_types(context: &Context, flags: &Flags) -> Outcome {
    let mut types: BTreeMap<&[u8], BTreeSet<&[u8]>> = BTreeMap::new();
    for (name, glob) in types::definitions(&flags.added_types) {
        types.entry(name).or_default().insert(glob);
    }
    for (name, globs) in types {
        writeln!(context.stdout(), "{}: {}", name.as_bstr(), bstr::join(", ", globs).as_bstr())?;
    }
    Ok(0)
}

fn number(given: Option<&Vec<u8>>) -> Outcome<Option<usize>> {
    let parse = |text: &Vec<u8>| {
        let shift = text.last().and_then(|unit| b"KMG".find_byte(*unit)).map_or(0, |power| 10 * (power + 1));
        let count = text[..text.len() - usize::from(shift > 0)].to_str_lossy().parse::<usize>();
        count
            .map(|count| count.saturating_mul(1 << shift))
            .map_err(|_| Failure::usage(format!("'{}' is not a number", text.as_bstr())))
    };
    given.map(parse).transpose()
}

fn compile(flags: &Flags) -> Outcome<Regex> {
    let has_capital = |pattern: &Vec<u8>| {
        let pattern = pattern.to_str_lossy();
        pattern.char_indices().any(|(at, c)| c.is_uppercase() && !pattern[..at].ends_with('\\'))
    };
    let smart = !flags.patterns.iter().any(has_capital);
    let options = regex::Options {
        ignore_case: Rank::latest([(flags.ignore_case, true), (flags.keep_case, false), (flags.smart_case, smart)])
            .unwrap_or(false),
        multi_line: true,
        lines: !flags.multi_line && !flags.nul_lines,
        word: flags.word,
        bytes: flags.no_unicode,
        ..regex::Options::default()
    };
    let engines = [("default", false), ("pcre2", true), ("auto", true)];
    let is_perl = flags.engine.as_ref().map_or(Ok(false), |name| choose(name, "--engine", &engines))? || flags.perl;
    let mut patterns = Vec::new();
    for pattern in &flags.patterns {
        let pattern = pattern.to_str_lossy();
        let mut pattern = if flags.fixed { regex_syntax::escape(&pattern) } else { pattern.into_owned() };
        let names_newline = pattern.replace(r"\\", "").split('[').enumerate().any(|(index, part)| {
            let outside = if index == 0 { part } else { part.split_once(']').map_or("", |(_, after)| after) };
            outside.contains(r"\n") || outside.contains('\n')
        });
        if options.lines && !is_perl && names_newline {
            return Err(Failure::new("the literal '\"\\n\"' is not allowed in a regex: to match across lines, add -U"));
        }
        if flags.whole_line {
            pattern = format!("^(?:{pattern})$");
        }
        patterns.push(if flags.dot_all && flags.multi_line { format!("(?s){pattern}") } else { pattern });
    }
    Regex::any_of(&patterns, if is_perl { Syntax::Perl } else { Syntax::Rust }, options).map_err(|error| {
        let needs_perl = ["look-around", "backreferences"].iter().any(|feature| error.to_string().contains(feature));
        let hint = if needs_perl { "add -P to use it" } else { "add -F to search for plain text" };
        Failure::new(format!("regex parse error: {error} ({hint})"))
    })
}

/// The totals of `--stats` and `--json`.
#[derive(Clone, Copy, Default)]
struct Totals {
    searches: u64,
    files_matched: u64,
    bytes_searched: u64,
    bytes_printed: u64,
    elapsed: Duration,
    lines: u64,
    matches: u64,
}

impl Totals {
    fn add(&mut self, other: Self) {
        self.searches += other.searches;
        self.files_matched += other.files_matched;
        self.bytes_searched += other.bytes_searched;
        self.bytes_printed += other.bytes_printed;
        self.elapsed += other.elapsed;
        self.lines += other.lines;
        self.matches += other.matches;
    }

    fn json(self) -> String {
        let Self { searches, files_matched, bytes_searched, bytes_printed, elapsed, lines, matches } = self;
        let elapsed = json_duration(elapsed);
        let files = format!(r#""searches":{searches},"searches_with_match":{files_matched}"#);
        let bytes = format!(r#""bytes_searched":{bytes_searched},"bytes_printed":{bytes_printed}"#);
        format!(r#"{{"elapsed":{elapsed},{files},{bytes},"matched_lines":{lines},"matches":{matches}}}"#)
    }
}

fn json_duration(time: Duration) -> String {
    format!(r#"{{"secs":{},"nanos":{},"human":"{:.6}s"}}"#, time.as_secs(), time.subsec_nanos(), time.as_secs_f64())
}

/// The input as UTF-8, if it starts with the mark of that or of UTF-16.
fn without_byte_order_mark<'a>(context: &'a Context<'a>, mut input: Input<'a>) -> io::Result<Input<'a>> {
    let Some((encoding, _)) = encoding_rs::Encoding::for_bom(input.fill_buf()?) else { return Ok(input) };
    if encoding == encoding_rs::UTF_8 {
        input.consume("\u{feff}".len());
        return Ok(input);
    }
    let text = encoding.decode_with_bom_removal(&input.rest()?).0.into_owned();
    Ok(Input::new(context, Stream::from_bytes(text.into_bytes())))
}

/// A file to search. One that was named on the command line is searched even if it is binary.
struct Target {
    path: Vec<u8>,
    named: bool,
}

struct Ripgrep<'a> {
    context: &'a Context<'a>,
    flags: &'a Flags,
    search: Search,
    printer: Printer<'a>,
    shows_lines: bool,
    totals: Totals,
    succeeded: bool,
    failed: bool,
}

impl<'a> Ripgrep<'a> {
    fn new(context: &'a Context<'a>, flags: &'a Flags) -> Outcome<Self> {
        let is_terminal = context.descriptors().get(1).is_ok_and(|out| out.is_terminal());
        let coloured = match flags.colour.as_deref() {
            None | Some(b"auto") => is_terminal || flags.pretty,
            Some(b"always" | b"ansi") => true,
            Some(b"never") => false,
            Some(other) => return Err(Failure::usage(format!("invalid argument '{}' for '--color'", other.as_bstr()))),
        };
        let first_is_enough = (flags.quiet || flags.files_with || flags.files_without) && !flags.stats;
        let shows_lines =
            !(flags.quiet || flags.files_with || flags.files_without || flags.count || flags.count_matches);
        let lines_of = |side: &Option<Vec<u8>>| number(side.as_ref().or(flags.around.as_ref()).filter(|_| shows_lines));
        let (before, after) = (lines_of(&flags.before)?.unwrap_or(0), lines_of(&flags.after)?.unwrap_or(0));
        let line_numbers = Rank::latest([(flags.line_number, true), (flags.no_line_number, false)])
            .unwrap_or(is_terminal || flags.pretty || flags.column || flags.vimgrep || flags.json);
        let search = Search {
            regex: compile(flags)?,
            invert: flags.invert,
            multi_line: flags.multi_line,
            terminator: if flags.nul_lines { 0 } else { b'\n' },
            before,
            after,
            show_all: flags.passthru,
            max_count: number(flags.max_count.as_ref())?
                .map_or(u64::MAX, |count| count as u64)
                .min(if first_is_enough { 1 } else { u64::MAX }),
            binary: Binary::Skip,
            numbered: line_numbers,
        };
        let printer = Printer {
            cancel: context.cancel(),
            flags,
            palette: if coloured { COLOURS } else { Palette::default() },
            heading: Rank::latest([(flags.heading, true), (flags.no_heading, false)])
                .unwrap_or(is_terminal || flags.pretty)
                && !flags.vimgrep,
            line_numbers,
            max_columns: number(flags.max_columns.as_ref())?.filter(|most| *most > 0),
            group_separator: (before.max(after) > 0 && !flags.no_context_separator)
                .then(|| flags.context_separator.as_deref().unwrap_or(b"--")),
            printed_any: false,
            started_file: false,
            spans: Vec::new(),
        };
        Ok(Self {
            context,
            flags,
            search,
            printer,
            shows_lines,
            totals: Totals::default(),
            succeeded: false,
            failed: false,
        })
    }

    fn run(mut self, paths: &[Vec<u8>]) -> Outcome {
        let (flags, started, mut out) = (self.flags, Instant::now(), self.context.stdout());
        let targets = self.collect(paths)?;
        let many = paths.len() > 1 || flags.vimgrep || targets.iter().any(|target| !target.named);
        let show_names = Rank::latest([(flags.with_name, true), (flags.without_name, false)]).unwrap_or(many);
        for target in &targets {
            if flags.list_files {
                self.succeeded = true;
                if !flags.quiet {
                    self.printer.print_path(&target.path, &mut out)?;
                }
            } else {
                self.search_file(target, show_names, &mut out)?;
            }
            if flags.quiet && self.succeeded && !flags.stats {
                return Ok(0);
            }
        }
        let Totals { searches, files_matched, bytes_searched, bytes_printed, elapsed, lines, matches } = self.totals;
        if flags.json {
            let (total, stats) = (json_duration(started.elapsed()), self.totals.json());
            writeln!(out, r#"{{"data":{{"elapsed_total":{total},"stats":{stats}}},"type":"summary"}}"#)?;
        } else if flags.stats {
            writeln!(out, "\n{matches} matches\n{lines} matched lines\n{files_matched} files contained matches")?;
            writeln!(out, "{searches} files searched\n{bytes_printed} bytes printed\n{bytes_searched} bytes searched")?;
            let [searching, total] = [elapsed, started.elapsed()].map(|time| time.as_secs_f64());
            writeln!(out, "{searching:.6} seconds spent searching\n{total:.6} seconds")?;
        }
        if targets.is_empty() && paths == [b""] && !flags.list_files {
            return Err(Failure::new("no files were searched: a glob, a type or an ignore file left none"));
        }
        Ok(if self.failed { 2 } else { u8::from(!self.succeeded) })
    }

    fn fail(&mut self, path: &[u8], error: impl Into<io::Error>) -> Outcome<()> {
        self.failed = true;
        if self.flags.silent { Ok(self.context.cancel().check()?) } else { self.context.report(path.as_bstr(), error) }
    }

    /// The files to search, in order. The empty path is the working directory.
    fn collect(&mut self, paths: &[Vec<u8>]) -> Outcome<Vec<Target>> {
        let (flags, fs) = (self.flags, self.context.fs());
        let (max_depth, max_size) =
            (number(flags.max_depth.as_ref())?.unwrap_or(usize::MAX), number(flags.max_size.as_ref())?);
        let mut filter = Filter::new(self.context, flags)?;
        let mut targets = Vec::new();
        for root in paths {
            match fs.metadata(root) {
                _ if root.is_empty() => {}
                Ok(found) if found.is_dir() && root != b"-" => {}
                Err(error) if root != b"-" => {
                    self.fail(root, error)?;
                    continue;
                }
                _ => {
                    targets.push(Target { path: root.clone(), named: true });
                    continue;
                }
            }
            let mut tree = Tree::new(self.context, root, flags.follow_links);
            filter.start_at(root)?;
            while let Some(entry) = tree.advance(|path, error| self.fail(path, error))? {
                if entry.depth > max_depth || !filter.admits(&entry)? {
                    tree.skip();
                } else if !entry.is_dir()
                    && max_size.is_none_or(|most| fs.metadata(&entry.path).is_ok_and(|found| found.len <= most as u64))
                {
                    targets.push(Target { path: entry.path, named: false });
                }
            }
        }
        let time: Option<fn(Metadata) -> SystemTime> = match flags.sort_reversed.as_deref().or(flags.sort.as_deref()) {
            None | Some(b"none" | b"path") => None,
            Some(b"modified") => Some(|found| found.modified),
            Some(b"accessed") => Some(|found| found.accessed),
            Some(b"created") => return Err(Failure::new("--sort created: the birth time of a file is not known here")),
            Some(other) => return Err(Failure::usage(format!("invalid argument '{}' for '--sort'", other.as_bstr()))),
        };
        if let Some(time) = time {
            targets.sort_by_cached_key(|target| fs.metadata(&target.path).ok().map(time));
        }
        if flags.sort_reversed.is_some() {
            targets.reverse();
        }
        Ok(targets)
    }

    fn search_file(&mut self, target: &Target, show_name: bool, out: &mut impl Write) -> Outcome<()> {
        let (flags, started) = (self.flags, Instant::now());
        let name: &[u8] = if target.path == b"-" { b"<stdin>" } else { &target.path };
        let mut input = match self.context.input(&target.path) {
            Ok(input) if !target.named && is_stdout(self.context, &input) => return Ok(()),
            Ok(input) => without_byte_order_mark(self.context, input)?,
            Err(error) => return self.fail(name, error),
        };
        self.search.binary = match target.named || flags.binary || flags.unrestricted.len() > 2 {
            _ if flags.text || flags.nul_lines => Binary::AsText,
            true if flags.json => Binary::Note,
            true if self.shows_lines => Binary::Summarize,
            true => Binary::Count,
            false => Binary::Skip,
        };
        self.printer.started_file = false;
        let (shown_name, mut matches) = (show_name.then_some(name), 0);
        let out = &mut Counted { inner: out, count: 0 };
        let found = self.search.run(&mut input, self.context.cancel(), &mut |line| {
            self.printer.find_spans(&self.search.regex, &line)?;
            matches += if line.selected { self.printer.spans.len().max(1) as u64 } else { 0 };
            match self.shows_lines {
                true if flags.json => self.printer.print_json(name, &line, out),
                true => self.printer.print(&self.search, shown_name, &line, out),
                false => Ok(()),
            }
        })?;
        if self.search.binary == Binary::Skip && found.first_nul.is_some() && !self.printer.started_file {
            return Ok(());
        }
        let Found { count: lines, bytes_searched, .. } = found;
        let (files_matched, bytes_printed, elapsed) = ((lines > 0).into(), out.count, started.elapsed());
        let totals = Totals { searches: 1, files_matched, bytes_searched, bytes_printed, elapsed, lines, matches };
        self.totals.add(totals);
        self.succeeded |= (lines > 0) != flags.files_without;

        let prefix = Prefix { path: shown_name, nul_after_path: flags.nul_names, separator: b":", ..Prefix::default() };
        if flags.quiet {
        } else if flags.count || flags.count_matches {
            if lines > 0 || flags.include_zero {
                prefix.print(&self.printer.palette, out)?;
                writeln!(out, "{}", if flags.count_matches { matches.max(lines) } else { lines })?;
            }
        } else if !self.shows_lines && (lines > 0) != flags.files_without {
            self.printer.print_path(name, out)?;
        } else if flags.json && self.printer.started_file {
            let (path, stats) = (json_text(name), totals.json());
            let nul = found.first_nul.map_or("null".into(), |offset| offset.to_string());
            writeln!(out, r#"{{"type":"end","data":{{"path":{path},"binary_offset":{nul},"stats":{stats}}}}}"#)?;
        } else if let Some(offset) = found.first_nul.filter(|_| found.withheld && self.shows_lines) {
            Prefix { separator: b": ", ..prefix }.print(&self.printer.palette, out)?;
            writeln!(out, r#"binary file matches (found "\0" byte around offset {offset})"#)?;
        }
        Ok(())
    }
}
