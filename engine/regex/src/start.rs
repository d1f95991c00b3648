//! Finding the next place where a match could start, without running the matcher.

use memchr::memmem::Finder;

use crate::class::Set;
use crate::lookahead::Lookahead;
use crate::program::Builder;
use crate::tree::{Anchor, Node};

/// How many bytes of a match are looked at: one for each bit of a mask.
const WINDOW: usize = u8::BITS as usize;

#[derive(Debug)]
pub(crate) enum Start {
    Subject,
    Line,
    Byte(u8),
    Literal(Box<Finder<'static>>),
    /// For each byte, a bit for each offset in the window where it may stand. This is the shift-and algorithm.
    Window {
        masks: Box<[u8; 256]>,
        length: usize,
    },
    Where(Lookahead),
}

impl Start {
    pub(crate) fn new<'a>(nodes: &'a [Node], builder: &mut Builder<'a>) -> Self {
        let anchor = match nodes.iter().find(|node| !matches!(node, Node::Mark(_))) {
            Some(Node::Anchor(Anchor::Start)) => return Self::Subject,
            Some(Node::Anchor(anchor)) => Some(*anchor),
            _ => None,
        };
        let mut window = Vec::new();
        extend(&mut window, nodes, builder);
        window.truncate(WINDOW);
        let first = builder.before(nodes, builder.anything);
        if window.is_empty() && !first.allows_end {
            window.push(first);
        }
        match window.iter().map_while(Lookahead::only_byte).collect::<Vec<_>>()[..] {
            ref literal @ [_, _, ..] => Self::Literal(Box::new(Finder::new(literal).into_owned())),
            _ if anchor == Some(Anchor::LineStart) => Self::Line,
            [byte] if window.len() < 3 || !byte.is_ascii_lowercase() => Self::Byte(byte),
            _ if window.is_empty() => Self::Where(first),
            _ => {
                let mask =
                    |byte: usize| window.iter().rev().fold(0, |mask, set| mask << 1 | u8::from(set.has(byte as u8)));
                Self::Window { masks: Box::new(std::array::from_fn(mask)), length: window.len() }
            }
        }
    }

    /// The first such place from an offset on. It is never inside a character, though the offset may be.
    #[inline(always)]
    pub(crate) fn find(&self, subject: &[u8], from: usize) -> Option<usize> {
        let rest = subject.get(from..)?;
        match *self {
            Self::Subject => (from == 0).then_some(0),
            Self::Line if from == 0 => Some(0),
            Self::Line => memchr::memchr(b'\n', &subject[from - 1..]).map(|offset| from + offset),
            Self::Byte(byte) => memchr::memchr(byte, rest).map(|offset| from + offset),
            Self::Literal(ref finder) => finder.find(rest).map(|offset| from + offset),
            Self::Window { ref masks, length } => {
                let (mut alive, whole) = (0, 1 << (length - 1));
                let last = rest.iter().position(|&byte| {
                    alive = (alive << 1 | 1) & masks[usize::from(byte)];
                    alive >= whole
                })?;
                Some(from + last + 1 - length)
            }
            Self::Where(ref first) => (from..=subject.len()).find(|&at| first.allows(subject, at)),
        }
    }
}

/// Adds what each byte of a match of these nodes can be. Says whether the bytes of what follows can be added too.
fn extend<'a>(window: &mut Vec<Lookahead>, nodes: &'a [Node], builder: &mut Builder<'a>) -> bool {
    nodes.iter().all(|node| {
        window.len() < WINDOW
            && match node {
                Node::Literal(point) => {
                    window.extend(builder.bytes_of(*point).into_iter().map(|byte| Lookahead::of([byte])));
                    true
                }
                Node::Set(set) => extend_by_set(window, set, builder),
                Node::Anchor(_) | Node::Mark(_) | Node::Look { .. } => true,
                Node::Run(set, count) => {
                    (0..count.min).all(|_| window.len() < WINDOW && extend_by_set(window, set, builder))
                        && count.max == Some(count.min)
                }
                Node::Repeat(body, count) => count.min > 0 && extend(window, body, builder) && count.max == Some(1),
                Node::Atomic(body) => extend(window, body, builder),
                Node::Alternatives(all) => extend_by_alternatives(window, all, builder),
                Node::Reference { .. } | Node::Conditional { .. } => false,
            }
    })
}

fn extend_by_set<'a>(window: &mut Vec<Lookahead>, set: &'a Set, builder: &mut Builder<'a>) -> bool {
    let (class, first) = builder.class(set);
    window.push(first);
    builder.classes[class].is_narrow()
}

fn extend_by_alternatives<'a>(window: &mut Vec<Lookahead>, all: &'a [Vec<Node>], builder: &mut Builder<'a>) -> bool {
    let mut common: Option<Vec<Lookahead>> = None;
    let mut has_one_length = true;
    for nodes in all {
        let mut own = Vec::new();
        has_one_length &= extend(&mut own, nodes, builder);
        if let Some(common) = common {
            has_one_length &= common.len() == own.len();
            own = own.into_iter().zip(common).map(|(own, common)| own | common).collect();
        }
        common = Some(own);
    }
    window.extend(common.into_iter().flatten());
    has_one_length
}
