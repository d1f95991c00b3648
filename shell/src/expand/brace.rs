//! Brace expansion: `{a,b}` and `{1..9}`.

use bstr::ByteSlice;
use heimdall_shell_syntax::MAX_DEPTH;
use heimdall_shell_syntax::ast::Word;

use crate::exec::{Exec, Interp, Opt};

enum Piece<'a> {
    Text(&'a [u8]),
    Choice(Vec<Vec<Piece<'a>>>),
    Sequence(Sequence),
}

struct Sequence {
    first: i64,
    step: i128,
    count: u128,
    /// Numbers are padded with zeros to this width. Letters have none.
    width: Option<usize>,
}

/// How many words there will be and how long the longest is, known before any is made.
#[derive(Clone, Copy)]
struct Size {
    words: usize,
    longest: usize,
}

impl Interp {
    /// The text of each word that the braces stand for, if there are any to expand.
    pub(crate) fn expand_braces(&self, word: &Word) -> Exec<Option<Vec<Vec<u8>>>> {
        if word.braces.is_empty() || !self.options.has(Opt::BraceExpand) {
            return Ok(None);
        }
        let too_deep = || self.exceed(format_args!("braces are nested more than {MAX_DEPTH} levels deep"));
        let pieces = parse(&word.text, &word.braces).ok_or_else(too_deep)?;
        if pieces.iter().all(|piece| matches!(piece, Piece::Text(_))) {
            return Ok(None);
        }
        let size = size(&pieces);
        self.check_word_count(size.words)?;
        self.check_value_size(size.words.saturating_mul(size.longest))?;
        Ok(Some(words(&pieces)))
    }
}

/// `marks` are the offsets of the unquoted braces and commas. `None` means that they nest too deeply.
fn parse<'a>(text: &'a [u8], marks: &[usize]) -> Option<Vec<Piece<'a>>> {
    // For each open brace: its offset, and the pieces of each choice so far.
    let mut open: Vec<(usize, Vec<Vec<Piece>>)> = Vec::new();
    let (mut pieces, mut outer, mut start) = (Vec::new(), Vec::new(), 0);
    let last_spare_comma = last_spare_comma(text, marks);
    for &mark in marks {
        if text[mark] != b'{' && open.is_empty() {
            continue;
        }
        // A pair that would expand to nothing stays open if a later brace can close it, as in `{a}b,c}`.
        if let ([(opening, choices)], b'}') = (&open[..], text[mark])
            && choices.is_empty()
            && mark < last_spare_comma
            && !text[*opening..mark].contains_str("..")
            && &text[..=mark] != b"{}"
        {
            continue;
        }
        pieces.push(Piece::Text(&text[start..mark]));
        start = mark + 1;
        match text[mark] {
            b'{' if open.len() >= MAX_DEPTH => return None,
            b'{' => {
                open.push((mark, Vec::new()));
                outer.push(std::mem::take(&mut pieces));
            }
            b',' => open.last_mut()?.1.push(std::mem::take(&mut pieces)),
            _ => {
                let (opening, mut choices) = open.pop()?;
                let inner = std::mem::replace(&mut pieces, outer.pop()?);
                if !choices.is_empty() {
                    choices.push(inner);
                    pieces.push(Piece::Choice(choices));
                } else if let Some(sequence) = Sequence::parse(&text[opening + 1..mark]) {
                    pieces.push(Piece::Sequence(sequence));
                } else {
                    pieces.extend([Piece::Text(b"{")].into_iter().chain(inner).chain([Piece::Text(b"}")]));
                }
            }
        }
    }
    pieces.push(Piece::Text(&text[start..]));
    // A brace that never closed is text, and so are its commas.
    while let (Some((_, choices)), Some(mut before)) = (open.pop(), outer.pop()) {
        before.push(Piece::Text(b"{"));
        before.extend(choices.into_iter().flat_map(|choice| choice.into_iter().chain([Piece::Text(b",")])));
        before.append(&mut pieces);
        pieces = before;
    }
    Some(pieces)
}

/// The offset of the last comma outside all pairs of braces that has a lone closing brace after it, or 0.
fn last_spare_comma(text: &[u8], marks: &[usize]) -> usize {
    let (mut depth, mut comma, mut spare) = (0, 0, 0);
    for &mark in marks {
        match (text[mark], depth) {
            (b'{', _) => depth += 1,
            (b',', 0) => comma = mark,
            (b'}', 0) => spare = comma,
            (b'}', _) => depth -= 1,
            _ => {}
        }
    }
    spare
}

fn size(pieces: &[Piece]) -> Size {
    pieces.iter().fold(Size { words: 1, longest: 0 }, |total, piece| {
        let own = match piece {
            Piece::Text(text) => Size { words: 1, longest: text.len() },
            Piece::Sequence(it) => {
                Size { words: it.count.try_into().unwrap_or(usize::MAX), longest: it.width.unwrap_or(0).max(1) }
            }
            Piece::Choice(choices) => choices.iter().map(|it| size(it)).fold(Size { words: 0, longest: 0 }, |a, b| {
                Size { words: a.words.saturating_add(b.words), longest: a.longest.max(b.longest) }
            }),
        };
        Size { words: total.words.saturating_mul(own.words), longest: total.longest + own.longest }
    })
}

fn words(pieces: &[Piece]) -> Vec<Vec<u8>> {
    pieces.iter().fold(vec![Vec::new()], |mut heads, piece| {
        let tails: Vec<_> = match piece {
            Piece::Text(text) => {
                heads.iter_mut().for_each(|head| head.extend_from_slice(text));
                return heads;
            }
            Piece::Choice(choices) => choices.iter().flat_map(|choice| words(choice)).collect(),
            Piece::Sequence(sequence) => (0..sequence.count).map(|index| sequence.item(index)).collect(),
        };
        if heads == [b""] {
            return tails;
        }
        heads.iter().flat_map(|head| tails.iter().map(move |tail| [&head[..], tail].concat())).collect()
    })
}

impl Sequence {
    fn parse(text: &[u8]) -> Option<Self> {
        let number = |text: &[u8]| text.to_str().ok()?.parse::<i64>().ok();
        let (from, rest) = text.split_once_str("..")?;
        let (to, step) = rest.split_once_str("..").unwrap_or((rest, b"1"));
        let (first, last, width) = match (from, to) {
            ([first], [last]) if first.is_ascii_alphabetic() && last.is_ascii_alphabetic() => {
                (i64::from(*first), i64::from(*last), None)
            }
            _ => {
                let padded = [from, to].iter().any(|end| matches!(end, [b'0', _, ..] | [b'-', b'0', _, ..]));
                (number(from)?, number(to)?, Some(if padded { from.len().max(to.len()) } else { 0 }))
            }
        };
        let stride = number(step)?.unsigned_abs().max(1);
        let step = if last < first { -i128::from(stride) } else { stride.into() };
        Some(Self { first, step, count: u128::from(first.abs_diff(last) / stride) + 1, width })
    }

    fn item(&self, index: u128) -> Vec<u8> {
        let value = (i128::from(self.first) + self.step * index as i128) as i64;
        let Some(width) = self.width else {
            // `{Z..a}` passes through punctuation.
            return if (value as u8).is_ascii_alphabetic() { vec![value as u8] } else { vec![b'\\', value as u8] };
        };
        let mut text = Vec::new();
        heimdall_shell_common::format::Spec { zero: true, width, ..Default::default() }.signed(&mut text, value);
        text
    }
}
