//! Reading the code that `re._compiler` writes back into a tree.

use crate::MAX_REPEAT;
use crate::characters::{Category, Fold};
use crate::class::{Member, Set};

/// `re` itself passes the usual recursion limit well before this.
const MAX_DEPTH: usize = 1000;

/// The opcodes of `re._constants`.
mod op {
    pub const FAILURE: u32 = 0;
    pub const SUCCESS: u32 = 1;
    pub const ANY: u32 = 2;
    pub const ANY_ALL: u32 = 3;
    pub const ASSERT: u32 = 4;
    pub const ASSERT_NOT: u32 = 5;
    pub const AT: u32 = 6;
    pub const BRANCH: u32 = 7;
    pub const CATEGORY: u32 = 8;
    pub const CHARSET: u32 = 9;
    pub const BIGCHARSET: u32 = 10;
    pub const GROUPREF: u32 = 11;
    pub const GROUPREF_EXISTS: u32 = 12;
    pub const IN: u32 = 13;
    pub const INFO: u32 = 14;
    pub const JUMP: u32 = 15;
    pub const LITERAL: u32 = 16;
    pub const MARK: u32 = 17;
    pub const MAX_UNTIL: u32 = 18;
    pub const MIN_UNTIL: u32 = 19;
    pub const NOT_LITERAL: u32 = 20;
    pub const NEGATE: u32 = 21;
    pub const RANGE: u32 = 22;
    pub const REPEAT: u32 = 23;
    pub const REPEAT_ONE: u32 = 24;
    pub const MIN_REPEAT_ONE: u32 = 26;
    pub const ATOMIC_GROUP: u32 = 27;
    pub const POSSESSIVE_REPEAT: u32 = 28;
    pub const POSSESSIVE_REPEAT_ONE: u32 = 29;
    /// From here, four opcodes come again for each way to ignore case.
    pub const FIRST_FOLDED: u32 = 30;
    pub const RANGE_UNI_IGNORE: u32 = 42;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Anchor {
    Start,
    LineStart,
    End,
    /// At the end, or before a newline there.
    LastLineEnd,
    LineEnd,
    Boundary {
        is_unicode: bool,
        is_negated: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Greed {
    Greedy,
    Lazy,
    Possessive,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Count {
    pub min: u32,
    pub max: Option<u32>,
    pub greed: Greed,
}

#[derive(Debug)]
pub(crate) enum Node {
    Literal(u32),
    Set(Set),
    Anchor(Anchor),
    /// The start or the end of a group: 2 and 3 for the first.
    Mark(usize),
    /// With no alternatives, it fails.
    Alternatives(Vec<Vec<Node>>),
    /// A repeat of one character.
    Run(Set, Count),
    Repeat(Vec<Node>, Count),
    Atomic(Vec<Node>),
    Look {
        behind: u32,
        is_negated: bool,
        body: Vec<Node>,
    },
    Reference {
        group: usize,
        fold: Fold,
    },
    Conditional {
        group: usize,
        yes: Vec<Node>,
        no: Vec<Node>,
    },
}

pub(crate) fn read(code: &[u32], groups: usize) -> Option<Vec<Node>> {
    // Each group takes some code, and the matcher keeps a place for each.
    if groups > code.len() + usize::from(u16::MAX) {
        return None;
    }
    Reader { code, groups, depth: 0 }.up_to(&[op::SUCCESS])
}

struct Reader<'a> {
    code: &'a [u32],
    groups: usize,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn word(&mut self) -> Option<u32> {
        self.code.split_off_first().copied()
    }

    fn words(&mut self, count: usize) -> Option<&'a [u32]> {
        self.code.split_off(..count)
    }

    fn part(&mut self, length: usize) -> Option<Self> {
        let code = self.words(length).filter(|_| self.depth < MAX_DEPTH)?;
        Some(Self { code, groups: self.groups, depth: self.depth + 1 })
    }

    /// A part that starts with its own length.
    fn block(&mut self) -> Option<Self> {
        let length = self.word()?.checked_sub(1)?;
        self.part(length as usize)
    }

    fn group(&mut self) -> Option<usize> {
        Some(self.word()? as usize + 1).filter(|&group| group <= self.groups)
    }

    fn count(&mut self, greed: Greed) -> Option<Count> {
        let (min, max) = (self.word()?, self.word()?);
        (min <= max).then_some(Count { min, max: (max != MAX_REPEAT).then_some(max), greed })
    }

    /// All the nodes, after which only these words may be left.
    fn up_to(mut self, end: &[u32]) -> Option<Vec<Node>> {
        self.sequence().filter(|_| self.code == end)
    }

    fn sequence(&mut self) -> Option<Vec<Node>> {
        let mut nodes = Vec::new();
        while !matches!(self.code, [] | [op::SUCCESS | op::JUMP, ..]) {
            match self.word()? {
                // Its hints are worked out anew, from the tree.
                op::INFO => _ = self.block()?,
                opcode => nodes.push(self.node(opcode)?),
            }
        }
        Some(nodes)
    }

    fn node(&mut self, opcode: u32) -> Option<Node> {
        let (opcode, fold) = match opcode.checked_sub(op::FIRST_FOLDED).map(|offset| offset as usize) {
            Some(offset) => (
                [op::GROUPREF, op::IN, op::LITERAL, op::NOT_LITERAL][offset % 4],
                *[Fold::Ascii, Fold::Locale, Fold::Unicode].get(offset / 4)?,
            ),
            None => (opcode, Fold::None),
        };
        Some(match opcode {
            op::FAILURE => Node::Alternatives(Vec::new()),
            op::LITERAL if fold == Fold::None => Node::Literal(self.word().filter(|&point| point < 0x11_0000)?),
            op::LITERAL | op::NOT_LITERAL => Node::Set(Set::single(self.word()?, opcode == op::NOT_LITERAL, fold)),
            op::ANY => Node::Set(Set::single('\n'.into(), true, fold)),
            op::ANY_ALL => Node::Set(Set { members: Vec::new(), is_negated: true, fold }),
            op::CATEGORY => Node::Set(Set { members: vec![self.category()?], is_negated: false, fold }),
            op::IN => Node::Set(self.block()?.set(fold)?),
            op::AT => Node::Anchor(self.anchor()?),
            op::MARK => Node::Mark(Some(self.word()? as usize + 2).filter(|mark| mark / 2 <= self.groups)?),
            op::BRANCH => self.alternatives()?,
            op::REPEAT_ONE => self.block()?.run(Greed::Greedy)?,
            op::MIN_REPEAT_ONE => self.block()?.run(Greed::Lazy)?,
            op::POSSESSIVE_REPEAT_ONE => self.block()?.run(Greed::Possessive)?,
            op::REPEAT | op::POSSESSIVE_REPEAT => {
                let mut body = self.block()?;
                let count = body.count(match self.word()? {
                    op::MAX_UNTIL => Greed::Greedy,
                    op::MIN_UNTIL => Greed::Lazy,
                    op::SUCCESS => Greed::Possessive,
                    _ => return None,
                })?;
                Node::Repeat(body.up_to(&[])?, count)
            }
            op::ATOMIC_GROUP => Node::Atomic(self.block()?.up_to(&[op::SUCCESS])?),
            op::ASSERT | op::ASSERT_NOT => {
                let mut body = self.block()?;
                let behind = body.word()?;
                Node::Look { behind, is_negated: opcode == op::ASSERT_NOT, body: body.up_to(&[op::SUCCESS])? }
            }
            op::GROUPREF => Node::Reference { group: self.group()?, fold },
            op::GROUPREF_EXISTS => self.conditional()?,
            _ => return None,
        })
    }

    fn alternatives(&mut self) -> Option<Node> {
        let mut alternatives = Vec::new();
        while *self.code.first()? != op::FAILURE {
            let mut alternative = self.block()?;
            alternatives.push(alternative.sequence().filter(|_| matches!(alternative.code, [op::JUMP, _]))?);
        }
        self.word().map(|_| Node::Alternatives(alternatives))
    }

    fn conditional(&mut self) -> Option<Node> {
        let group = self.group()?;
        // This length counts the group too.
        let length = self.word()?.checked_sub(2)?;
        let mut first = self.part(length as usize)?;
        let yes = first.sequence()?;
        let no = match *first.code {
            [] => Vec::new(),
            [op::JUMP, length] => self.part(length.checked_sub(1)? as usize)?.up_to(&[])?,
            _ => return None,
        };
        Some(Node::Conditional { group, yes, no })
    }

    fn run(mut self, greed: Greed) -> Option<Node> {
        let count = self.count(greed)?;
        match <[Node; 1]>::try_from(self.up_to(&[op::SUCCESS])?).ok()? {
            [Node::Literal(point)] => Some(Node::Run(Set::single(point, false, Fold::None), count)),
            [Node::Set(set)] => Some(Node::Run(set, count)),
            _ => None,
        }
    }

    fn anchor(&mut self) -> Option<Anchor> {
        Some(match self.word()? {
            0 | 2 => Anchor::Start,
            1 => Anchor::LineStart,
            5 => Anchor::LastLineEnd,
            6 => Anchor::LineEnd,
            7 => Anchor::End,
            code @ (3 | 4 | 8..=11) => {
                Anchor::Boundary { is_unicode: code >= 10, is_negated: matches!(code, 4 | 9 | 11) }
            }
            _ => return None,
        })
    }

    fn category(&mut self) -> Option<Member> {
        use Category::{Digit, LineBreak, Space, Word};
        // They come in pairs: four for ASCII, one for the locale, and four for Unicode.
        let code = self.word()? as usize;
        let category = *[Digit, Space, Word, LineBreak, Word, Digit, Space, Word, LineBreak].get(code / 2)?;
        Some(Member::Category { category, is_unicode: code >= 10, is_negated: code % 2 == 1 })
    }

    fn set(mut self, fold: Fold) -> Option<Set> {
        let mut set = Set { members: Vec::new(), is_negated: false, fold };
        loop {
            let member = match self.word()? {
                op::FAILURE => return Some(set),
                op::NEGATE => {
                    set.is_negated = !set.is_negated;
                    continue;
                }
                op::LITERAL => self.word().map(|point| Member::Range(point, point))?,
                op::RANGE => Member::Range(self.word()?, self.word()?),
                op::RANGE_UNI_IGNORE => Member::RangeOrUpper(self.word()?, self.word()?),
                op::CATEGORY => self.category()?,
                op::CHARSET => Member::Bitmap(self.words(8)?.try_into().ok()?),
                op::BIGCHARSET => {
                    let pages = self.word()? as usize;
                    let numbers = self.words(64)?.iter().flat_map(|word| word.to_ne_bytes()).collect();
                    Member::Pages { numbers, bitmaps: self.words(pages.checked_mul(8)?)?.to_vec() }
                }
                _ => return None,
            };
            set.members.push(member);
        }
    }
}
