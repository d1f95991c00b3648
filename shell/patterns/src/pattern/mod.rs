//! Shell patterns: `*`, `?`, `[…]` and the extended `@(…|…)` forms, matched in polynomial time.

pub mod bytes;
mod class;
mod extended;
mod parse;
mod plain;

use std::ops::Range;

use heimdall_base::CancelToken;

use self::class::Class;

#[derive(Clone, Copy, Default, Eq, Hash, PartialEq)]
pub struct Options {
    pub extended: bool,
    pub ignore_case: bool,
}

enum Token {
    Literal(Vec<u8>),
    /// `?`
    Any,
    Class(Class),
    Star,
    /// `?(…)`, `*(…)`, `+(…)`, `@(…)` or `!(…)`, by its first byte.
    Group(u8, Vec<Vec<Token>>),
}

/// A compiled pattern. Backslashes quote, and text that is no valid construct stands for itself.
pub struct Pattern {
    tokens: Vec<Token>,
    has_groups: bool,
}

/// The character that `text` starts with, and its length. A stray byte is a character of its own.
#[inline]
pub fn first_char(text: &[u8]) -> Option<(u32, usize)> {
    match *text.first()? {
        byte @ ..0x80 => Some((byte.into(), 1)),
        byte => Some(match bstr::decode_utf8(text) {
            (Some(character), len) => (character.into(), len),
            (None, _) => (0xdc00 + u32::from(byte), 1),
        }),
    }
}

/// The characters of `text`, each as its bytes.
pub fn characters(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || text.split_off(..first_char(text)?.1))
}

/// Each offset from `start` on at which a character starts or the text ends.
fn boundaries(text: &[u8], start: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(start), |&at| Some(at + first_char(&text[at..])?.1))
}

/// Appends `text` so that it matches only itself.
pub fn escape(text: &[u8], out: &mut Vec<u8>) {
    for &byte in text {
        if byte.is_ascii_punctuation() && !matches!(byte, b'/' | b'.' | b'_') {
            out.push(b'\\');
        }
        out.push(byte);
    }
}

impl Token {
    /// How many bytes a token of fixed width matches at the start of `text`.
    #[inline]
    fn width_at(&self, text: &[u8]) -> Option<usize> {
        match self {
            Self::Literal(literal) => text.starts_with(literal).then_some(literal.len()),
            Self::Class(class) => first_char(text).filter(|&(found, _)| class.contains(found)).map(|(_, len)| len),
            _ => first_char(text).map(|(_, len)| len),
        }
    }

    fn admits_leading_dot(tokens: &[Self]) -> bool {
        match tokens {
            [Self::Literal(literal), ..] => literal.starts_with(b"."),
            [Self::Group(kind, choices), rest @ ..] if *kind != b'!' => {
                choices.iter().any(|choice| Self::admits_leading_dot(choice))
                    || (matches!(kind, b'?' | b'*')
                        && matches!(rest, [Self::Literal(next), ..] if next.starts_with(b".")))
            }
            _ => false,
        }
    }
}

/// The searches give up, with no match, once the token is cancelled.
impl Pattern {
    pub fn new(text: &[u8], options: Options) -> Self {
        let tokens = parse::tokens(text, options, 0);
        Self { has_groups: tokens.iter().any(|token| matches!(token, Token::Group(..))), tokens }
    }

    /// The only text that it matches, if it has no wildcards.
    pub fn as_literal(&self) -> Option<&[u8]> {
        match &self.tokens[..] {
            [] => Some(b""),
            [Token::Literal(literal)] => Some(literal),
            _ => None,
        }
    }

    /// Whether it asks for a hidden file by spelling out the dot.
    pub fn admits_leading_dot(&self) -> bool {
        Token::admits_leading_dot(&self.tokens)
    }

    pub fn matches(&self, text: &[u8], cancel: &CancelToken) -> bool {
        self.prefix(text, true, cancel) == Some(text.len())
    }

    /// The length of the shortest or longest matching prefix.
    pub fn prefix(&self, text: &[u8], longest: bool, cancel: &CancelToken) -> Option<usize> {
        if !self.has_groups {
            return plain::prefix(&self.tokens, text, longest);
        }
        let ends = extended::Matcher::new(text, cancel).ends(&self.tokens, 0);
        if longest { ends.last() } else { ends.first() }.copied()
    }

    /// Where the shortest or longest matching suffix starts.
    pub fn suffix(&self, text: &[u8], longest: bool, cancel: &CancelToken) -> Option<usize> {
        if !self.has_groups {
            return plain::suffix(&self.tokens, text, longest);
        }
        let mut matcher = extended::Matcher::new(text, cancel);
        let mut starts: Vec<_> = boundaries(text, 0).collect();
        if !longest {
            starts.reverse();
        }
        starts.into_iter().find(|&start| matcher.ends(&self.tokens, start).last() == Some(&text.len()))
    }

    /// The leftmost match, as long as it can be.
    pub fn find(&self, text: &[u8], cancel: &CancelToken) -> Option<Range<usize>> {
        if !self.has_groups {
            return plain::find(&self.tokens, text);
        }
        let mut matcher = extended::Matcher::new(text, cancel);
        boundaries(text, 0).find_map(|start| Some(start..*matcher.ends(&self.tokens, start).last()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EXTENDED: Options = Options { extended: true, ignore_case: false };

    /// Wrapping a pattern in `@(…)` sends it through the other matcher.
    #[test]
    fn the_two_matchers_agree() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut pick = |pieces: &[&str], most| -> String {
            (0..random.usize(..=most)).map(|_| pieces[random.usize(..pieces.len())]).collect()
        };
        let cancel = CancelToken::new();
        for _ in 0..5000 {
            let (pattern, text) = (pick(&["a", "b", "é", "*", "?", "[!a]"], 5), pick(&["a", "b", "é"], 7));
            let results = |pattern: &str| {
                let (pattern, text) = (Pattern::new(pattern.as_bytes(), EXTENDED), text.as_bytes());
                let ends = [true, false]
                    .map(|long| (pattern.prefix(text, long, &cancel), pattern.suffix(text, long, &cancel)));
                (ends, pattern.find(text, &cancel))
            };
            assert_eq!(results(&pattern), results(&format!("@({pattern})")), "{pattern} on {text}");
        }
    }

    #[test]
    fn nested_repeats_do_not_backtrack() {
        let text = "a".repeat(60);
        for pattern in ["*a".repeat(30) + "b", "*(*(*(*(a|aa))))b".into(), "!(!(!(!(+(a)))))b".into()] {
            assert!(!Pattern::new(pattern.as_bytes(), EXTENDED).matches(text.as_bytes(), &CancelToken::new()));
        }
    }
}
