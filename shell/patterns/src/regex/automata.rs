//! Linear-time matching, with POSIX's longest match on top.

use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::util::primitives::NonMaxUsize;
use regex_automata::{Anchored, Input, MatchKind, PatternID, meta};
use regex_syntax::hir::{
    Capture, Class, ClassBytes, ClassBytesRange, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look,
};

use super::{Error, Result};

const SIZE_LIMIT: usize = 256 << 20;

/// A pattern in two builds. Unicode classes take milliseconds to compile and slow every search,
/// so the build that has them waits for the first text that is not ASCII.
pub(super) struct Automata {
    ascii: Automaton,
    /// Absent when it would be the same as `ascii`.
    unicode: Option<(Hir, OnceLock<Result<Automaton>>)>,
}

impl Automata {
    pub fn new(hir: Hir, lines: bool, longest: bool) -> Result<Self> {
        let hir = if lines { map_leaves(&hir, &within_line) } else { hir };
        let ascii = map_leaves(&hir, &ascii_only);
        let unicode = (ascii != hir).then(|| (hir, OnceLock::new()));
        Ok(Self { ascii: Automaton::new(ascii, longest)?, unicode })
    }

    pub fn for_text(&self, text: &[u8]) -> Result<&Automaton> {
        match &self.unicode {
            Some((hir, built)) if !text.is_ascii() => built
                .get_or_init(|| Automaton::new(hir.clone(), self.ascii.longest.is_some()))
                .as_ref()
                .map_err(Error::clone),
            _ => Ok(&self.ascii),
        }
    }

    pub fn group_names(&self) -> Vec<Option<String>> {
        let names = self.ascii.first.group_info().pattern_names(PatternID::ZERO);
        names.map(|name| name.map(str::to_owned)).collect()
    }
}

pub(super) struct Automaton {
    /// Finds where the leftmost match starts, and where it ends by Perl's rules.
    first: meta::Regex,
    /// Finds the last place where a match can end. Built when a caller first asks for a span.
    longest: Option<(Hir, OnceLock<Result<meta::Regex>>)>,
}

impl Automaton {
    fn new(hir: Hir, longest: bool) -> Result<Self> {
        Ok(Self { first: build(&hir, MatchKind::LeftmostFirst)?, longest: longest.then(|| (hir, OnceLock::new())) })
    }

    pub fn earliest_at(&self, text: &[u8], start: usize) -> Option<usize> {
        self.first.search_half(&Input::new(text).range(start..).earliest(true)).map(|end| end.offset())
    }

    pub fn find_at(&self, text: &[u8], start: usize) -> Result<Option<Range<usize>>> {
        let Some(found) = self.first.search(&Input::new(text).range(start..)) else { return Ok(None) };
        let end = self.longer(text, found.range())?.map_or(found.end(), |(_, end)| end);
        Ok(Some(found.start()..end))
    }

    pub fn captures_at(&self, text: &[u8], start: usize, slots: &mut [Option<NonMaxUsize>]) -> Result<()> {
        if self.first.search_slots(&Input::new(text).range(start..), slots).is_none() {
            slots.fill(None);
        } else if let [Some(start), Some(end), ..] = *slots
            && let Some((longest, end)) = self.longer(text, start.get()..end.get())?
        {
            longest.search_slots(&Input::new(text).range(start.get()..end).anchored(Anchored::Yes), slots);
        }
        Ok(())
    }

    /// The end of a match that starts with `found` and goes further, and the automaton that found it.
    fn longer(&self, text: &[u8], found: Range<usize>) -> Result<Option<(&meta::Regex, usize)>> {
        let Some((hir, built)) = self.longest.as_ref().filter(|_| found.end < text.len()) else { return Ok(None) };
        let longest = built.get_or_init(|| build(hir, MatchKind::All)).as_ref().map_err(Error::clone)?;
        let end = longest.search_half(&Input::new(text).range(found.start..).anchored(Anchored::Yes));
        Ok(end.map(|end| (longest, end.offset())).filter(|&(_, end)| end > found.end))
    }
}

fn build(hir: &Hir, kind: MatchKind) -> Result<meta::Regex> {
    let config = meta::Config::new()
        .match_kind(kind)
        .utf8_empty(false)
        .dfa(false)
        .auto_prefilter(kind == MatchKind::LeftmostFirst)
        .hybrid_cache_capacity(16 << 20)
        .nfa_size_limit(Some(SIZE_LIMIT));
    meta::Builder::new().configure(config).build_from_hir(hir).map_err(|_| Error::new("Regular expression too big"))
}

/// Rebuilds a pattern with other literals, classes and anchors. The parser has capped its depth.
fn map_leaves(hir: &Hir, change: &impl Fn(&Hir) -> Hir) -> Hir {
    let all = |parts: &[Hir]| parts.iter().map(|part| map_leaves(part, change)).collect();
    match hir.kind() {
        HirKind::Repetition(repetition) => Hir::repetition(repetition.with(map_leaves(&repetition.sub, change))),
        HirKind::Capture(Capture { index, name, sub }) => {
            Hir::capture(Capture { index: *index, name: name.clone(), sub: Box::new(map_leaves(sub, change)) })
        }
        HirKind::Concat(parts) => Hir::concat(all(parts)),
        HirKind::Alternation(parts) => Hir::alternation(all(parts)),
        _ => change(hir),
    }
}

fn within_line(leaf: &Hir) -> Hir {
    match leaf.kind() {
        HirKind::Literal(literal) if literal.0.contains(&b'\n') => Hir::fail(),
        HirKind::Class(Class::Unicode(class)) => {
            let mut class = class.clone();
            class.difference(&ClassUnicode::new([ClassUnicodeRange::new('\n', '\n')]));
            Hir::class(Class::Unicode(class))
        }
        HirKind::Class(Class::Bytes(class)) => {
            let mut class = class.clone();
            class.difference(&ClassBytes::new([ClassBytesRange::new(b'\n', b'\n')]));
            Hir::class(Class::Bytes(class))
        }
        HirKind::Look(Look::Start) => Hir::look(Look::StartLF),
        HirKind::Look(Look::End) => Hir::look(Look::EndLF),
        _ => leaf.clone(),
    }
}

fn ascii_only(leaf: &Hir) -> Hir {
    match leaf.kind() {
        HirKind::Class(Class::Unicode(class)) => {
            let mut ascii = ClassUnicode::new([ClassUnicodeRange::new('\0', '\x7f')]);
            ascii.intersect(class);
            Hir::class(Class::Unicode(ascii))
        }
        HirKind::Look(look) => Hir::look(match look {
            Look::WordUnicode => Look::WordAscii,
            Look::WordUnicodeNegate => Look::WordAsciiNegate,
            Look::WordStartUnicode => Look::WordStartAscii,
            Look::WordEndUnicode => Look::WordEndAscii,
            Look::WordStartHalfUnicode => Look::WordStartHalfAscii,
            Look::WordEndHalfUnicode => Look::WordEndHalfAscii,
            other => *other,
        }),
        _ => leaf.clone(),
    }
}
