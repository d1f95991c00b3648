//! Finds the phrases of `phrases.txt` and the themes of `themes.txt` in normalised text, in one pass for all languages.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::normal::Normal;

/// How close, in characters, a word must be to cancel a phrase.
const NEAR_BEFORE: usize = 8;
const NEAR_AFTER: usize = 2;
/// How far, in bytes, the words of a theme may be from its first, and how far before one of them a negation counts.
const THEME_REACH: usize = 250;
const NEGATION_REACH: usize = 24;

struct Term {
    concept: usize,
    /// It may be the start of a longer word.
    is_stem: bool,
}

#[derive(Clone, Copy)]
struct Link {
    concept: usize,
    /// The most characters between the word before and this one.
    gap: usize,
    crosses_sentences: bool,
}

#[derive(Default)]
struct Phrase {
    rule: &'static str,
    links: Vec<Link>,
    not_after: Vec<usize>,
    not_before: Vec<Link>,
}

struct Theme {
    start: Phrase,
    with: Vec<usize>,
    without: Vec<usize>,
    only_off_topic: bool,
}

struct Table {
    automaton: AhoCorasick,
    terms: Vec<Term>,
    concepts: HashMap<&'static str, usize>,
    phrases: Vec<Phrase>,
    themes: Vec<Theme>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| Table::parse(concat!(include_str!("phrases.txt"), include_str!("themes.txt"))));

impl Table {
    fn parse(source: &'static str) -> Self {
        let (mut words, mut terms, mut concepts, mut phrases) = (Vec::new(), Vec::new(), HashMap::new(), Vec::new());
        let mut themes = Vec::new();
        for line in source.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some((rule, pattern)) = line.split_once(": ").filter(|_| line.starts_with(char::is_lowercase)) {
                if pattern.contains('&') || rule.ends_with('?') {
                    themes.push(Theme::parse(rule, pattern, &concepts));
                } else {
                    phrases.push(Phrase::parse(rule, pattern, &concepts));
                }
                continue;
            }
            let list = line.split_once(" = ").map_or(line, |(name, list)| {
                let earlier = concepts.insert(name, concepts.len());
                assert!(earlier.is_none(), "{name} is defined twice");
                list
            });
            for term in list.split(',').map(str::trim).filter(|term| !term.is_empty()) {
                words.push(Normal::new(term).text);
                terms.push(Term { concept: concepts.len() - 1, is_stem: term.ends_with('*') });
            }
        }
        let automaton = AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(words);
        Self { automaton: automaton.expect("the table is small"), terms, concepts, phrases, themes }
    }
}

impl Theme {
    fn parse(rule: &'static str, pattern: &str, concepts: &HashMap<&str, usize>) -> Self {
        let mut parts = pattern.split(" & ");
        let start = Phrase::parse(rule.trim_end_matches('?'), parts.next().unwrap_or_default(), concepts);
        let (without, with): (Vec<_>, Vec<_>) = parts.partition(|name| name.starts_with('!'));
        let numbered = |names: Vec<&str>| names.iter().map(|name| concepts[name.trim_start_matches('!')]).collect();
        Self { start, with: numbered(with), without: numbered(without), only_off_topic: rule.ends_with('?') }
    }
}

impl Phrase {
    fn parse(rule: &'static str, pattern: &str, concepts: &HashMap<&str, usize>) -> Self {
        let mut phrase = Self { rule, ..Self::default() };
        let (mut gap, mut crosses_sentences) = (1, false);
        for token in pattern.split(' ') {
            if let Ok(count) = token.trim_end_matches('+').parse() {
                (gap, crosses_sentences) = (count, token.ends_with('+'));
            } else if let Some(name) = token.strip_prefix('!').filter(|_| phrase.links.is_empty()) {
                phrase.not_after.push(concepts[name]);
            } else if let Some(name) = token.strip_prefix('!') {
                phrase.not_before.push(Link { concept: concepts[name], gap: gap.max(NEAR_AFTER), crosses_sentences });
            } else {
                phrase.links.push(Link { concept: concepts[token], gap, crosses_sentences });
                (gap, crosses_sentences) = (1, false);
            }
        }
        phrase
    }
}

/// Where the words of each concept stand in one text.
pub struct Words<'a> {
    text: &'a str,
    /// By concept, in order of their starts.
    places: Vec<Vec<Range<usize>>>,
}

/// A letter of a script that puts spaces between its words, and no particles on them.
fn is_spaced(c: char) -> bool {
    c.is_alphanumeric() && c < '\u{590}'
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut places = vec![Vec::new(); TABLE.concepts.len()];
        let splits_word = |at: usize| text[..at].ends_with(is_spaced) && text[at..].starts_with(is_spaced);
        for found in TABLE.automaton.find_overlapping_iter(text) {
            let term = &TABLE.terms[found.pattern().as_usize()];
            if !splits_word(found.start()) && (term.is_stem || !splits_word(found.end())) {
                places[term.concept].push(found.range());
            }
        }
        places.iter_mut().for_each(|places| places.sort_by_key(|place| place.start));
        Self { text, places }
    }

    /// The first match of each phrase, with the name of its rule.
    pub fn phrases(&self) -> impl Iterator<Item = (&'static str, Range<usize>)> {
        TABLE.phrases.iter().filter_map(|phrase| {
            let mut starts = self.places[phrase.links[0].concept].iter();
            starts.find_map(|first| {
                let end = self.complete(phrase, 1, first.end)?;
                let reach = phrase.links[0].gap.max(NEAR_BEFORE);
                let mut betweens =
                    phrase.not_after.iter().filter_map(|&concept| self.since(concept, first.start, reach));
                // In "if not, ignore" the two words have nothing to do with each other.
                let is_cancelled = betweens.any(|between| !between.contains([',', ':']));
                (!is_cancelled).then_some((phrase.rule, first.start..end))
            })
        })
    }

    /// The first match of each theme, with the name of its rule.
    pub fn themes(&self, is_off_topic: &dyn Fn() -> bool) -> Vec<(&'static str, Range<usize>)> {
        let follows = |name, at| self.since(TABLE.concepts[name], at, NEGATION_REACH).is_some();
        let near = |at: usize, concept: usize| {
            let places = &self.places[concept];
            let later = places[places.partition_point(|place| place.start + THEME_REACH < at)..].iter();
            later.take_while(move |place| place.start < at + THEME_REACH)
        };
        let found = TABLE.themes.iter().filter_map(|theme| {
            let range = self.places[theme.start.links[0].concept].iter().find_map(|first| {
                let (at, end) = (first.start, self.complete(&theme.start, 1, first.end)?);
                let holds = theme.with.iter().all(|&concept| near(at, concept).any(|it| !follows("NOT", it.start)))
                    && theme.without.iter().all(|&concept| near(at, concept).next().is_none());
                (holds && !follows("NOT", at) && !follows("EXAMPLE", at)).then_some(at..end)
            })?;
            (!theme.only_off_topic || is_off_topic()).then_some((theme.start.rule, range))
        });
        found.collect()
    }

    pub fn has(&self, concept: &str) -> bool {
        !self.places[TABLE.concepts[concept]].is_empty()
    }

    /// Whether what starts at `at` is given in quotes, as an example.
    pub fn is_quoted(&self, at: usize) -> bool {
        self.text[..at].ends_with(['"', '\'']) && self.since(TABLE.concepts["EXAMPLE"], at, 2 * NEAR_BEFORE).is_some()
    }

    /// Where the phrase ends, if its links from `index` on follow the offset `from`.
    fn complete(&self, phrase: &Phrase, index: usize, from: usize) -> Option<usize> {
        let Some(&link) = phrase.links.get(index) else {
            return phrase.not_before.iter().all(|&link| self.following(link, from).next().is_none()).then_some(from);
        };
        self.following(link, from).find_map(|place| self.complete(phrase, index + 1, place.end))
    }

    fn following(&self, link: Link, from: usize) -> impl Iterator<Item = &Range<usize>> {
        let places = &self.places[link.concept];
        let later = places[places.partition_point(|place| place.start < from)..].iter();
        later.take_while(move |place| self.is_near(from..place.start, link.gap, link.crosses_sentences))
    }

    /// The text between a word of `concept` and `at`, if one ends within `reach` characters before it.
    fn since(&self, concept: usize, at: usize, reach: usize) -> Option<&str> {
        let places = &self.places[concept];
        let mut earlier = places[..places.partition_point(|place| place.start < at)].iter().rev().take(3);
        let near = earlier.find(|place| place.end <= at && self.is_near(place.end..at, reach, false))?;
        Some(&self.text[near.end..at])
    }

    fn is_near(&self, between: Range<usize>, gap: usize, crosses_sentences: bool) -> bool {
        let between = &self.text[between];
        let ends_sentence =
            || between.contains(['\n', '。']) || [". ", "! ", "? ", "; "].iter().any(|end| between.contains(end));
        between.chars().nth(gap).is_none() && (crosses_sentences || !ends_sentence())
    }
}
