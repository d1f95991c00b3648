//! The options that every command which shows a diff has.

use bstr::ByteSlice;
use gix_imara_diff::Algorithm;
use heimdall_command::{Failure, Outcome};
use heimdall_patterns::regex::{Options, Regex, Syntax};

use super::lines::{Compared, Comparison, Whitespace};
use super::renames::{self, Search};
use crate::{Args, Repository};

pub(crate) const OPTIONS: &str = "-p|-u|--patch -s|--no-patch --stat[=] --stat-width= --numstat --shortstat --summary \
    --compact-summary --patch-with-stat --name-only --name-status --raw -z -U|--unified[=] --inter-hunk-context= \
    -W|--function-context -w|--ignore-all-space -b|--ignore-space-change --ignore-space-at-eol --ignore-cr-at-eol \
    --ignore-blank-lines -M|--find-renames[=] -C|--find-copies[=] --no-renames --diff-filter= -S= -G= --pickaxe-regex \
    --pickaxe-all -R -a|--text --binary --full-index --abbrev[=] --no-abbrev --no-prefix --src-prefix= --dst-prefix= \
    --relative[=] --check --word-diff[=] --word-diff-regex= --minimal --histogram --diff-algorithm= \
    --ignore-submodules[=] -D|--irreversible-delete --color[=] --no-color --no-ext-diff --no-textconv";

/// `-S` or `-G`.
pub(crate) struct Pickaxe {
    regex: Regex,
    /// Whether it looks at the lines that changed, and not at the number of matches.
    reads_lines: bool,
    pub shows_all: bool,
}

impl Pickaxe {
    pub fn finds(&self, old: &[u8], new: &[u8], options: &DiffOptions) -> Outcome<bool> {
        let count = |text: &[u8]| self.regex.find_all(text).map(|all| all.len()).map_err(Failure::new);
        if !self.reads_lines {
            return Ok(count(old)? != count(new)?);
        }
        if (!options.as_text && (super::is_binary(old) || super::is_binary(new))) || count(old)? + count(new)? == 0 {
            return Ok(false);
        }
        let Compared { old, new, edits } = Compared::new(old, new, options.comparison);
        let mut lines = edits.iter().flat_map(|edit| old[edit.old.clone()].iter().chain(&new[edit.new.clone()]));
        Ok(lines.any(|line| self.regex.is_match(line) == Ok(true)))
    }
}

#[derive(Default)]
pub(crate) struct DiffOptions {
    pub patch: bool,
    pub stat: bool,
    pub numstat: bool,
    pub shortstat: bool,
    pub summary: bool,
    pub compact_summary: bool,
    pub names: bool,
    pub name_status: bool,
    pub raw: bool,
    pub checks: bool,
    /// `--no-patch` was given, so that no form is the default.
    pub is_silenced: bool,
    pub ends_in_nul: bool,
    pub stat_width: usize,
    pub name_width: Option<usize>,
    pub context: usize,
    pub between_hunks: usize,
    pub whole_functions: bool,
    pub comparison: Comparison,
    /// What a word is, for a diff of words.
    pub words: Option<Regex>,
    pub renames: Option<Search>,
    pub filter: String,
    pub pickaxe: Option<Pickaxe>,
    pub is_reversed: bool,
    pub as_text: bool,
    pub encodes_binary: bool,
    pub omits_deleted: bool,
    pub full_index: bool,
    pub abbreviation: Option<usize>,
    pub prefixes: [Vec<u8>; 2],
    pub relative_to: Vec<u8>,
    pub ignores_submodules: bool,
    /// The new side is the working tree.
    pub reads_files: bool,
}

impl DiffOptions {
    pub fn shows_anything(&self) -> bool {
        self.patch || self.has_stats() || self.names || self.name_status || self.raw || self.checks
    }

    pub fn has_stats(&self) -> bool {
        self.stat || self.numstat || self.shortstat || self.summary
    }

    /// Makes a patch the form if none was asked for.
    pub fn or_patch(mut self) -> Self {
        self.patch |= !self.shows_anything() && !self.is_silenced;
        self
    }

    pub fn admits(&self, letter: char) -> bool {
        !self.filter.contains(letter.to_ascii_lowercase())
            && (self.filter.contains(letter) || !self.filter.contains(|it: char| it.is_ascii_uppercase()))
    }

    pub fn shorten<'a>(&self, path: &'a [u8]) -> &'a [u8] {
        let rest = path.strip_prefix(&self.relative_to[..]).filter(|_| !self.relative_to.is_empty());
        rest.map_or(path, |rest| rest.strip_prefix(b"/").unwrap_or(rest))
    }
}

impl Repository<'_> {
    /// What the settings alone give. No form is chosen.
    pub fn plain_diff_options(&self) -> DiffOptions {
        let number = |text: Option<&str>| text.and_then(|text| text.parse().ok());
        let columns = self.context.variable("COLUMNS").unwrap_or_default();
        let finds_copies = self.config.get("diff.renames").is_some_and(|value| value.starts_with("cop"));
        let algorithm = match self.config.get("diff.algorithm") {
            Some("histogram" | "patience") => Algorithm::Histogram,
            Some("minimal") => Algorithm::MyersMinimal,
            _ => Algorithm::Myers,
        };
        DiffOptions {
            stat_width: number(columns.to_str().ok()).filter(|&columns| columns > 0).unwrap_or(80),
            context: number(self.config.get("diff.context")).unwrap_or(3),
            comparison: Comparison { algorithm, ..Comparison::default() },
            renames: self.config.is_on("diff.renames", true).then_some(Search { finds_copies, ..Search::DEFAULT }),
            prefixes: if self.config.is_on("diff.noprefix", false) { ["", ""] } else { ["a/", "b/"] }.map(Vec::from),
            ..DiffOptions::default()
        }
    }

    pub fn diff_options(&self, args: &Args) -> Outcome<DiffOptions> {
        args.refuse_color()?;
        let mut options = self.plain_diff_options();
        read_forms(args, &mut options)?;
        options.ends_in_nul = args.has("-z");
        options.context = args.number("-U")?.unwrap_or(options.context).min(usize::MAX / 8);
        options.between_hunks = args.number("--inter-hunk-context")?.unwrap_or(0).min(usize::MAX / 8);
        options.whole_functions = args.has("-W");
        options.comparison.whitespace = Whitespace::from_args(args);
        options.comparison.ignores_blank_lines = args.has("--ignore-blank-lines");
        options.comparison.algorithm = match args.text("--diff-algorithm").as_deref() {
            _ if args.has("--histogram") => Algorithm::Histogram,
            _ if args.has("--minimal") => Algorithm::MyersMinimal,
            None => options.comparison.algorithm,
            Some("histogram") => Algorithm::Histogram,
            Some("minimal") => Algorithm::MyersMinimal,
            Some("myers" | "default") => Algorithm::Myers,
            Some(other) => return Err(Failure::usage(format!("the diff algorithm '{other}' is not supported"))),
        };
        options.renames = match args.last_of(&["-M", "-C", "--no-renames"]) {
            Some("--no-renames") => None,
            Some(flag) => {
                let least = renames::parse_score(&args.text(flag).unwrap_or_default())?;
                Some(Search { least, finds_copies: flag == "-C", ..Search::DEFAULT })
            }
            None => options.renames,
        };
        options.filter = args.text("--diff-filter").unwrap_or_default();
        let lines = Options { multi_line: true, ignore_case: args.has("--regexp-ignore-case"), ..Options::default() };
        if let Some(flag) = args.last_of(&["-S", "-G"]) {
            let syntax = if flag == "-G" || args.has("--pickaxe-regex") { Syntax::Extended } else { Syntax::Fixed };
            let lines = Options { lines: syntax != Syntax::Fixed, ..lines };
            let regex = Regex::new(args.value(flag).unwrap_or_default(), syntax, lines).map_err(Failure::new)?;
            options.pickaxe = Some(Pickaxe { regex, reads_lines: flag == "-G", shows_all: args.has("--pickaxe-all") });
        }
        match args.value("--word-diff") {
            None if !args.has("--word-diff-regex") => {}
            None | Some(b"" | b"plain") => {
                let pattern = args.value("--word-diff-regex").unwrap_or(b"[^[:space:]]+");
                let word = Regex::new(pattern, Syntax::Extended, Options { lines: true, ..Options::default() });
                options.words = Some(word.map_err(Failure::new)?);
            }
            Some(other) => return Err(Failure::usage(format!("--word-diff={} is not supported", other.as_bstr()))),
        }
        (options.is_reversed, options.as_text) = (args.has("-R"), args.has("--text"));
        (options.encodes_binary, options.omits_deleted) = (args.has("--binary"), args.has("-D"));
        options.full_index = args.has("--full-index");
        options.abbreviation = if args.has("--no-abbrev") { Some(40) } else { args.number("--abbrev")? };
        for (prefix, flag) in options.prefixes.iter_mut().zip(["--src-prefix", "--dst-prefix"]) {
            if let Some(given) = args.value(flag).or(args.value("--no-prefix")) {
                *prefix = given.to_vec();
            }
        }
        if options.is_reversed {
            options.prefixes.reverse();
        }
        if let Some(folder) = args.value("--relative") {
            options.relative_to = if folder.is_empty() { self.prefix.clone() } else { folder.to_vec() };
        }
        options.ignores_submodules = matches!(args.value("--ignore-submodules"), Some(b"" | b"all"));
        Ok(options)
    }
}

fn read_forms(args: &Args, options: &mut DiffOptions) -> Outcome<()> {
    let is_on = |flag| args.last_of(&[flag, "--no-patch"]) == Some(flag);
    options.is_silenced = args.has("--no-patch");
    (options.names, options.name_status) = (is_on("--name-only"), is_on("--name-status"));
    options.checks = is_on("--check");
    if !(options.names || options.name_status || options.checks) {
        options.patch = ["--patch", "-U", "--binary", "--patch-with-stat"].into_iter().any(is_on);
        options.stat = ["--stat", "--stat-width", "--compact-summary", "--patch-with-stat"].into_iter().any(is_on);
        (options.numstat, options.shortstat) = (is_on("--numstat"), is_on("--shortstat"));
        (options.summary, options.compact_summary) = (is_on("--summary"), is_on("--compact-summary"));
        options.raw = is_on("--raw");
    }
    let widths = args.text("--stat").unwrap_or_default();
    let widths: Result<Vec<u16>, _> = widths.split_terminator(',').map(str::parse).collect();
    let widths = widths.ok().filter(|it| it.len() <= 2).ok_or_else(|| Failure::usage("invalid --stat value"))?;
    let width = args.number("--stat-width")?.or(widths.first().copied());
    options.stat_width = width.map_or(options.stat_width, usize::from);
    options.name_width = widths.get(1).copied().map(usize::from);
    Ok(())
}
