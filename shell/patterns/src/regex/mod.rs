//! The one matcher behind grep, sed, awk, expr, jq, `find -regex` and `[[ =~ ]]`.
//!
//! A pattern is translated into the `regex` crate's syntax (`posix`, `perl`), then runs on finite
//! automata (`automata`) or, when it needs back-references or look-around, on a bounded backtracker.

mod automata;
mod perl;
mod posix;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use bstr::ByteSlice;
use heimdall_base::CancelToken;
use memchr::memmem::Finder;
use parking_lot::Mutex;
use regex_automata::util::primitives::NonMaxUsize;
use regex_syntax::hir::HirKind;

use self::automata::{Automata, Automaton};

pub use self::posix::named_byte;

/// How many compiled patterns are kept, so that a loop that runs one command compiles it once.
const CACHE_ENTRIES: usize = 64;
/// Longer patterns are not worth the memory that they would pin.
const CACHE_PATTERN_BYTES: usize = 1024;
const BACKTRACK_LIMIT: usize = 10_000_000;

static CACHE: Mutex<Vec<Regex>> = Mutex::new(Vec::new());

/// The language that a pattern is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Syntax {
    /// POSIX BRE, with GNU's `\+ \? \| \w \s \b \< \>`.
    #[default]
    Basic,
    /// POSIX ERE, with GNU's escapes and back-references.
    Extended,
    /// ERE in which backslashes also work inside brackets, and `\y` is the word boundary.
    Awk,
    /// `find -regex`'s default: like `Basic`, but `+` and `?` need no backslash.
    Emacs,
    /// PCRE and Oniguruma.
    Perl,
    /// ripgrep's: the `regex` crate's own.
    Rust,
    /// Every byte stands for itself.
    Fixed,
}

/// What changes the meaning of a pattern.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub ignore_case: bool,
    /// `^` and `$` also match next to a newline.
    pub multi_line: bool,
    /// The text holds many lines, and a match never crosses from one into the next.
    /// One that [`Regex::needs_single_lines`] must still be given one line at a time.
    pub lines: bool,
    /// The text ends with a newline, before which Perl's `$` matches too. That takes the backtracker.
    pub final_newline: bool,
    /// A match must cover the whole text (with `lines`, a whole line).
    pub whole: bool,
    /// A match must not touch a word character on either side.
    pub word: bool,
    /// A character is a byte, as under `LC_ALL=C`.
    pub bytes: bool,
    /// sed's `\n`, `\t`, `\xHH` and their kin name characters.
    pub escapes: bool,
    /// grep's tolerance: a stray `{`, `)` or `*` is no error.
    pub lenient: bool,
    /// GNU's operators, such as `\+` and `\w`, are plain characters.
    pub posix_only: bool,
    /// Perl's `\w`, `\d`, `\s` and `\b` know only ASCII, as in `grep -P`.
    pub ascii_classes: bool,
}

/// Why a pattern did not compile or a search gave up, in GNU's words where it has some.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Message(String),
    #[error("the search was cancelled")]
    Cancelled,
}

impl Error {
    fn new(message: impl ToString) -> Self {
        Self::Message(message.to_string())
    }
}

type Result<T> = std::result::Result<T, Error>;

/// A compiled pattern. Cloning is cheap.
#[derive(Clone)]
pub struct Regex(Arc<Compiled>);

struct Compiled {
    patterns: Vec<Vec<u8>>,
    syntax: Syntax,
    options: Options,
    /// The name of each group, counting the whole match as group 0.
    names: Vec<Option<String>>,
    engine: Engine,
}

type Set = HashSet<Vec<u8>, foldhash::fast::RandomState>;

enum Engine {
    Literal(Box<Finder<'static>>),
    /// Plain strings, one of which must be the whole text, as in `grep -Fxf list`.
    Set(Set),
    Automata(Box<Automata>),
    Backtracker(Box<fancy_regex::Regex>),
}

impl Regex {
    pub fn new(pattern: &[u8], syntax: Syntax, options: Options) -> Result<Self> {
        Self::any_of(&[pattern], syntax, options)
    }

    /// Matches wherever one of the patterns does; so with none, nowhere.
    pub fn any_of(patterns: &[impl AsRef<[u8]>], syntax: Syntax, options: Options) -> Result<Self> {
        let patterns = || patterns.iter().map(AsRef::as_ref);
        let same = |regex: &Regex| {
            (regex.0.syntax, regex.0.options) == (syntax, options)
                && regex.0.patterns.iter().map(Vec::as_slice).eq(patterns())
        };
        {
            let mut cache = CACHE.lock();
            if let Some(index) = cache.iter().position(same) {
                cache[..=index].rotate_right(1);
                return Ok(cache[0].clone());
            }
        }
        let regex = Self(Arc::new(Compiled::new(patterns().map(<[u8]>::to_vec).collect(), syntax, options)?));
        if patterns().map(<[u8]>::len).sum::<usize>() <= CACHE_PATTERN_BYTES {
            let mut cache = CACHE.lock();
            cache.truncate(CACHE_ENTRIES - 1);
            cache.insert(0, regex.clone());
        }
        Ok(regex)
    }

    /// The number of groups, not counting the whole match.
    pub fn groups(&self) -> usize {
        self.0.names.len() - 1
    }

    pub fn group_name(&self, group: usize) -> Option<&str> {
        self.0.names.get(group)?.as_deref()
    }

    pub fn needs_single_lines(&self) -> bool {
        matches!(self.0.engine, Engine::Backtracker(_) | Engine::Set(_))
    }

    /// Prepares to search one text. That reads all of it, so keep the searcher for repeated searches.
    pub fn on<'a>(&'a self, text: &'a [u8]) -> Result<Searcher<'a>> {
        let strategy = match &self.0.engine {
            Engine::Literal(finder) => Strategy::Literal(finder),
            Engine::Set(set) => Strategy::Set(set),
            Engine::Automata(automata) => Strategy::Automaton(automata.for_text(text)?),
            Engine::Backtracker(regex) => Strategy::Backtracker(regex),
        };
        Ok(Searcher { text, strategy, compiled: &self.0 })
    }

    pub fn is_match(&self, text: &[u8]) -> Result<bool> {
        Ok(self.on(text)?.earliest_at(0)?.is_some())
    }

    pub fn find(&self, text: &[u8]) -> Result<Option<Range<usize>>> {
        self.on(text)?.find_at(0)
    }

    /// Every match, from left to right.
    pub fn find_all(&self, text: &[u8]) -> Result<Vec<Range<usize>>> {
        let mut matches = self.on(text)?.matches();
        std::iter::from_fn(|| matches.advance(None).transpose()).collect()
    }

    pub fn captures(&self, text: &[u8]) -> Result<Option<Captures>> {
        let mut captures = Captures::default();
        Ok(self.on(text)?.captures_at(0, &mut captures)?.map(|_| captures))
    }
}

impl Compiled {
    fn new(patterns: Vec<Vec<u8>>, syntax: Syntax, options: Options) -> Result<Self> {
        if syntax == Syntax::Fixed && options.whole && !options.ignore_case {
            let engine = Engine::Set(patterns.iter().cloned().collect());
            return Ok(Self { patterns, syntax, options, names: vec![None], engine });
        }
        let mut translation = Translation::default();
        for (index, pattern) in patterns.iter().enumerate() {
            translation.ambiguous |= index > 0;
            translation.text.push_str(if index > 0 { "|(?:" } else { "(?:" });
            match syntax {
                Syntax::Perl => perl::translate(&pattern.to_str_lossy(), options, &mut translation.text),
                Syntax::Rust => translation.text.push_str(&pattern.to_str_lossy()),
                _ => posix::translate(pattern, syntax, options, &mut translation)?,
            }
            // In `(?x)` mode a trailing comment would swallow the parenthesis.
            let free_spacing = matches!(syntax, Syntax::Perl | Syntax::Rust) && pattern.starts_with(b"(?x");
            translation.text.push_str(if free_spacing { "\n)" } else { ")" });
        }
        let is_posix = !matches!(syntax, Syntax::Perl | Syntax::Rust);
        let longest = is_posix && translation.ambiguous && !options.whole;
        let dot_matches_newline = is_posix && !options.multi_line && !options.lines;
        let body = if patterns.is_empty() { "[a&&b]" } else { &translation.text };
        let text = if options.whole {
            format!(r"\A(?:{body})\z")
        } else if options.word {
            format!(r"\b{{start-half}}(?:{body})\b{{end-half}}")
        } else {
            body.to_owned()
        };

        let parsed = regex_syntax::ParserBuilder::new()
            .utf8(false)
            .unicode(!options.bytes)
            .case_insensitive(options.ignore_case)
            .multi_line(options.multi_line)
            .dot_matches_new_line(dot_matches_newline)
            .build()
            .parse(&text);
        let (engine, names) = match parsed {
            Ok(hir) => match hir.kind() {
                HirKind::Literal(literal) if !(options.lines && literal.0.contains(&b'\n')) => {
                    (Engine::Literal(Box::new(Finder::new(&literal.0).into_owned())), vec![None])
                }
                _ => {
                    let automata = Automata::new(hir, options.lines, longest)?;
                    let names = automata.group_names();
                    (Engine::Automata(Box::new(automata)), names)
                }
            },
            Err(_) if translation.back_references || syntax == Syntax::Perl => {
                let mode =
                    if options.bytes { fancy_regex::BytesMode::Ascii } else { fancy_regex::BytesMode::UnicodeBytes };
                let regex = fancy_regex::RegexBuilder::new(&perl::for_backtracker(&text))
                    .bytes_mode(mode)
                    .case_insensitive(options.ignore_case)
                    .multi_line(options.multi_line)
                    .dot_matches_new_line(dot_matches_newline)
                    .leftmost_longest(longest)
                    .backtrack_limit(BACKTRACK_LIMIT)
                    .build()
                    .map_err(Error::new)?;
                let names = regex.capture_names().map(|name| name.map(str::to_owned)).collect();
                (Engine::Backtracker(Box::new(regex)), names)
            }
            Err(regex_syntax::Error::Parse(error)) => return Err(Error::new(error.kind())),
            Err(regex_syntax::Error::Translate(error)) => return Err(Error::new(error.kind())),
            Err(error) => return Err(Error::new(error)),
        };
        Ok(Self { patterns, syntax, options, names, engine })
    }
}

/// Patterns in the `regex` crate's syntax, with what the translator learnt on the way.
#[derive(Default)]
struct Translation {
    text: String,
    groups: usize,
    back_references: bool,
    /// The first match that Perl's rules find may be shorter than the longest, which POSIX wants.
    ambiguous: bool,
}

/// A pattern, ready to search one text. Anchors see the whole text, wherever a search starts.
pub struct Searcher<'a> {
    text: &'a [u8],
    strategy: Strategy<'a>,
    compiled: &'a Compiled,
}

enum Strategy<'a> {
    Literal(&'a Finder<'static>),
    Set(&'a Set),
    Automaton(&'a Automaton),
    Backtracker(&'a fancy_regex::Regex),
}

impl<'a> Searcher<'a> {
    /// An offset within, or at the end of, the first match from `start` on. The cheapest search.
    pub fn earliest_at(&self, start: usize) -> Result<Option<usize>> {
        match self.strategy {
            Strategy::Automaton(automaton) if start <= self.text.len() => Ok(automaton.earliest_at(self.text, start)),
            _ => Ok(self.find_at(start)?.map(|found| found.end)),
        }
    }

    pub fn find_at(&self, start: usize) -> Result<Option<Range<usize>>> {
        let Some(rest) = self.text.get(start..) else { return Ok(None) };
        match self.strategy {
            Strategy::Literal(finder) => Ok(finder.find(rest).map(|at| start + at..start + at + finder.needle().len())),
            Strategy::Set(set) => Ok((start == 0 && set.contains(rest)).then_some(0..rest.len())),
            Strategy::Automaton(automaton) => automaton.find_at(self.text, start),
            Strategy::Backtracker(regex) => {
                Ok(regex.find_from_pos(self.text, start).map_err(gave_up)?.map(|found| found.range()))
            }
        }
    }

    /// Like [`Self::find_at`], and notes in `captures` where each group matched.
    pub fn captures_at(&self, start: usize, captures: &mut Captures) -> Result<Option<Range<usize>>> {
        captures.slots.clear();
        captures.slots.resize(self.compiled.names.len() * 2, None);
        match self.strategy {
            _ if start > self.text.len() => {}
            _ if self.compiled.names.len() == 1 => captures.set(0, self.find_at(start)?),
            Strategy::Literal(_) | Strategy::Set(_) => unreachable!("a literal has no groups"),
            Strategy::Automaton(automaton) => automaton.captures_at(self.text, start, &mut captures.slots)?,
            Strategy::Backtracker(regex) => {
                if let Some(found) = regex.captures_from_pos(self.text, start).map_err(gave_up)? {
                    for (group, span) in found.iter().enumerate() {
                        captures.set(group, span.map(|span| span.range()));
                    }
                }
            }
        }
        Ok(captures.get(0))
    }

    /// Walks over the matches that do not overlap, as `s///g` does.
    pub fn matches(self) -> Matches<'a> {
        Matches { searcher: self, position: 0, last_end: None, cancel: None }
    }
}

fn gave_up(_: fancy_regex::Error) -> Error {
    Error::Message(format!("the pattern backtracks more than {BACKTRACK_LIMIT} times: simplify it"))
}

/// The successive matches in one text. An empty match right behind another match is skipped.
pub struct Matches<'a> {
    searcher: Searcher<'a>,
    position: usize,
    last_end: Option<usize>,
    cancel: Option<&'a CancelToken>,
}

impl<'a> Matches<'a> {
    /// Each search may read all that is left of the text, so a walk over a long one must be stoppable.
    pub fn until(self, cancel: &'a CancelToken) -> Self {
        Self { cancel: Some(cancel), ..self }
    }

    /// The next match; with `captures`, its groups too.
    pub fn advance(&mut self, mut captures: Option<&mut Captures>) -> Result<Option<Range<usize>>> {
        loop {
            if self.cancel.is_some_and(CancelToken::is_cancelled) {
                return Err(Error::Cancelled);
            }
            let found = match captures.as_deref_mut() {
                Some(captures) => self.searcher.captures_at(self.position, captures)?,
                None => self.searcher.find_at(self.position)?,
            };
            let Some(found) = found else { return Ok(None) };
            self.position = found.end;
            if found.is_empty() {
                let width = bstr::decode_utf8(&self.searcher.text[found.end..]).1;
                self.position += if self.searcher.compiled.options.bytes { 1 } else { width.max(1) };
                if self.last_end == Some(found.end) {
                    continue;
                }
            }
            self.last_end = Some(found.end);
            return Ok(Some(found));
        }
    }
}

/// Where each group of a match lies. Reusing one saves an allocation a match.
#[derive(Clone, Debug, Default)]
pub struct Captures {
    slots: Vec<Option<NonMaxUsize>>,
}

impl Captures {
    /// The span of a group that took part in the match. Group 0 is the whole match.
    pub fn get(&self, group: usize) -> Option<Range<usize>> {
        let slot = |index: usize| self.slots.get(index).copied().flatten().map(NonMaxUsize::get);
        Some(slot(group * 2)?..slot(group * 2 + 1)?)
    }

    /// What a group matched in `text`; nothing if it took no part.
    pub fn text<'t>(&self, group: usize, text: &'t [u8]) -> &'t [u8] {
        self.get(group).and_then(|span| text.get(span)).unwrap_or_default()
    }

    fn set(&mut self, group: usize, span: Option<Range<usize>>) {
        self.slots[group * 2] = span.as_ref().and_then(|span| NonMaxUsize::new(span.start));
        self.slots[group * 2 + 1] = span.and_then(|span| NonMaxUsize::new(span.end));
    }
}

impl From<Error> for heimdall_command::Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Message(message) => Self::Message(message),
            Error::Cancelled => Self::Io(heimdall_vfs::ErrorKind::Cancelled.into()),
        }
    }
}
