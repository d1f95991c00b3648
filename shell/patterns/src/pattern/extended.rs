//! Patterns with groups. It follows the set of all offsets that the pattern so far can reach.

use std::collections::BTreeSet;

use foldhash::HashMap;
use heimdall_base::CancelToken;

use super::{Token, boundaries};

/// The most offsets that are remembered at one time.
const MAX_REMEMBERED: usize = 1 << 22;

type Offsets = BTreeSet<usize>;

pub(super) struct Matcher<'a> {
    text: &'a [u8],
    cancel: &'a CancelToken,
    /// Where a group's choices end, by the group's address and the start. It keeps nesting from multiplying work.
    known: HashMap<(usize, usize), Offsets>,
    remembered: usize,
}

impl<'a> Matcher<'a> {
    pub fn new(text: &'a [u8], cancel: &'a CancelToken) -> Self {
        Self { text, cancel, known: HashMap::default(), remembered: 0 }
    }

    /// Each offset at which `tokens` can end if they start at `start`.
    pub fn ends(&mut self, tokens: &[Token], start: usize) -> Offsets {
        let mut reached = Offsets::from([start]);
        for token in tokens {
            let Some(&first) = reached.first().filter(|_| !self.cancel.is_cancelled()) else { return Offsets::new() };
            reached = match token {
                Token::Star => boundaries(self.text, first).collect(),
                Token::Group(kind, choices) => self.group(*kind, choices, reached),
                _ => reached.into_iter().filter_map(|at| Some(at + token.width_at(&self.text[at..])?)).collect(),
            };
        }
        reached
    }

    fn group(&mut self, kind: u8, choices: &[Vec<Token>], mut starts: Offsets) -> Offsets {
        let mut reached = if matches!(kind, b'?' | b'*') { starts.clone() } else { Offsets::new() };
        while let Some(start) = starts.pop_first().filter(|_| !self.cancel.is_cancelled()) {
            let ends = self.once(choices, start);
            if kind == b'!' {
                reached.extend(boundaries(self.text, start).filter(|end| !ends.contains(end)));
                continue;
            }
            for end in ends {
                if reached.insert(end) && matches!(kind, b'*' | b'+') {
                    starts.insert(end);
                }
            }
        }
        reached
    }

    fn once(&mut self, choices: &[Vec<Token>], start: usize) -> Offsets {
        let key = (choices.as_ptr().addr(), start);
        if let Some(ends) = self.known.get(&key) {
            return ends.clone();
        }
        let ends: Offsets = choices.iter().flat_map(|choice| self.ends(choice, start)).collect();
        self.remembered += ends.len() + 1;
        if self.remembered > MAX_REMEMBERED {
            (self.known, self.remembered) = Default::default();
        }
        self.known.insert(key, ends.clone());
        ends
    }
}
