//! Sets of characters: as a pattern gives them, and as tables to match with.

use crate::Encoding;
use crate::characters::{self, Category, Fold, ascii_lower, ascii_upper, unicode_upper};
use crate::lookahead::Lookahead;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Member {
    Range(u32, u32),
    /// A character belongs if it or its upper case is in the range.
    RangeOrUpper(u32, u32),
    Category {
        category: Category,
        is_unicode: bool,
        is_negated: bool,
    },
    /// A bit for each of the first 256 characters.
    Bitmap([u32; 8]),
    /// For each 256 characters of the first 65,536, the number of their bitmap.
    Pages {
        numbers: Vec<u8>,
        bitmaps: Vec<u32>,
    },
}

impl Member {
    fn has(&self, point: u32) -> bool {
        let has_bit = |words: &[u32], bit: usize| words.get(bit / 32).is_some_and(|word| word >> (bit % 32) & 1 == 1);
        match *self {
            Self::Range(low, high) => (low..=high).contains(&point),
            Self::RangeOrUpper(low, high) => [point, unicode_upper(point)].iter().any(|it| (low..=high).contains(it)),
            Self::Category { category, is_unicode, is_negated } => category.has(point, is_unicode) != is_negated,
            Self::Bitmap(ref bits) => has_bit(bits, point as usize),
            Self::Pages { ref numbers, ref bitmaps } => numbers
                .get(point as usize / 256)
                .is_some_and(|&page| has_bit(bitmaps, usize::from(page) * 256 + point as usize % 256)),
        }
    }

    fn is_ascii(&self) -> bool {
        match *self {
            Self::Range(_, high) => high < 128,
            Self::Category { is_unicode, is_negated, .. } => !is_unicode && !is_negated,
            Self::Bitmap(bits) => bits[4..] == [0; 4],
            Self::RangeOrUpper(..) | Self::Pages { .. } => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Set {
    pub members: Vec<Member>,
    pub is_negated: bool,
    pub fold: Fold,
}

impl Set {
    pub(crate) fn single(point: u32, is_negated: bool, fold: Fold) -> Self {
        Self { members: vec![Member::Range(point, point)], is_negated, fold }
    }

    fn has(&self, point: u32) -> bool {
        let lists = |point| self.members.iter().any(|member| member.has(point));
        let is_listed = match self.fold {
            Fold::Locale => lists(ascii_lower(point)) || lists(ascii_upper(point)),
            fold => lists(fold.apply(point)),
        };
        is_listed != self.is_negated
    }
}

/// A set, made ready for one encoding.
#[derive(Debug)]
pub(crate) struct Class {
    /// The bytes that are members by themselves.
    table: [bool; 256],
    /// Whether the characters of several bytes belong, if that is the same for all.
    wide: Option<bool>,
    shape: Shape,
    set: Set,
}

#[derive(Clone, Copy, Debug)]
enum Shape {
    All,
    AllBut(u8),
    Other,
}

impl Class {
    pub(crate) fn new(set: Set, encoding: Encoding) -> Self {
        let narrow = if encoding == Encoding::Utf8 { 128 } else { 256 };
        let table: [bool; 256] = std::array::from_fn(|byte| byte < narrow && set.has(byte as u32));
        let wide = match encoding {
            Encoding::Bytes => Some(false),
            // Some characters, such as the sign for Kelvin, fold to ASCII.
            Encoding::Utf8 if set.fold == Fold::Unicode => None,
            Encoding::Utf8 => set.members.iter().all(Member::is_ascii).then_some(set.is_negated),
        };
        let mut missing = (0..narrow).filter(|&byte| !table[byte]);
        let shape = match (missing.next(), missing.next()) {
            _ if encoding == Encoding::Utf8 && wide != Some(true) => Shape::Other,
            (None, _) => Shape::All,
            (Some(byte), None) => Shape::AllBut(byte as u8),
            _ => Shape::Other,
        };
        Self { table, wide, shape, set }
    }

    /// Whether each member is one byte.
    pub(crate) fn is_narrow(&self) -> bool {
        self.wide == Some(false)
    }

    /// The bytes that a member can start with.
    pub(crate) fn first_bytes(&self) -> Lookahead {
        Lookahead::of((0..=255).filter(|&byte| self.table[usize::from(byte)] || byte >= 0xc0 && !self.is_narrow()))
    }

    /// The offset after the character at this one, if it is a member.
    #[inline(always)]
    pub(crate) fn step<const UTF8: bool>(&self, subject: &[u8], at: usize) -> Option<usize> {
        let byte = *subject.get(at)?;
        if self.table[usize::from(byte)] {
            Some(at + 1)
        } else if UTF8 && !byte.is_ascii() {
            self.step_wide(subject, at)
        } else {
            None
        }
    }

    fn step_wide(&self, subject: &[u8], at: usize) -> Option<usize> {
        let (point, after) = characters::next::<true>(subject, at)?;
        self.wide.unwrap_or_else(|| self.set.has(point)).then_some(after)
    }

    /// The offset after exactly so many members.
    #[inline(always)]
    pub(crate) fn steps<const UTF8: bool>(&self, subject: &[u8], at: usize, count: u32) -> Option<usize> {
        if subject.len() - at < count as usize {
            return None;
        }
        (0..count).try_fold(at, |at, _| self.step::<UTF8>(subject, at))
    }

    /// The offset after as many members as there are, up to a limit.
    #[inline(always)]
    pub(crate) fn run<const UTF8: bool>(&self, subject: &[u8], mut at: usize, most: Option<u32>) -> usize {
        match (most, self.shape) {
            (None, Shape::All) => return subject.len(),
            (None, Shape::AllBut(end)) => {
                return memchr::memchr(end, &subject[at..]).map_or(subject.len(), |length| at + length);
            }
            (None, Shape::Other) => {
                while let Some(after) = self.step::<UTF8>(subject, at) {
                    at = after;
                }
            }
            (Some(most), _) => {
                for _ in 0..most {
                    let Some(after) = self.step::<UTF8>(subject, at) else { break };
                    at = after;
                }
            }
        }
        at
    }
}
