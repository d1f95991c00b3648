//! Patterns without groups. Each run of tokens between two stars has a fixed width, so placing every run
//! as early (or as late) as it fits never has to be undone.

use std::ops::Range;

use super::{Token, boundaries};

fn runs(tokens: &[Token]) -> impl DoubleEndedIterator<Item = &[Token]> {
    tokens.split(|token| matches!(token, Token::Star))
}

pub(super) fn prefix(tokens: &[Token], text: &[u8], longest: bool) -> Option<usize> {
    let mut runs = runs(tokens);
    let mut at = end_of(runs.next()?, text, 0)?;
    let Some(last) = runs.next_back() else { return Some(at) };
    for run in runs {
        at += leftmost(run, &text[at..])?.end;
    }
    Some(at + if longest { rightmost(last, &text[at..]) } else { leftmost(last, &text[at..]) }?.end)
}

pub(super) fn suffix(tokens: &[Token], text: &[u8], longest: bool) -> Option<usize> {
    let mut runs = runs(tokens);
    let mut at = start_of(runs.next_back()?, text)?;
    let Some(first) = runs.next() else { return Some(at) };
    for run in runs.rev() {
        at = rightmost(run, &text[..at])?.start;
    }
    Some(if longest { leftmost(first, &text[..at]) } else { rightmost(first, &text[..at]) }?.start)
}

pub(super) fn find(tokens: &[Token], text: &[u8]) -> Option<Range<usize>> {
    let start = leftmost(runs(tokens).next()?, text)?.start;
    Some(start..start + prefix(tokens, &text[start..], true)?)
}

/// Where `run` ends if it starts at `start`.
fn end_of(run: &[Token], text: &[u8], start: usize) -> Option<usize> {
    run.iter().try_fold(start, |at, token| Some(at + token.width_at(&text[at..])?))
}

/// Where `run` starts if it ends with the text.
fn start_of(run: &[Token], text: &[u8]) -> Option<usize> {
    run.iter().try_rfold(text.len(), |end, token| {
        let start = match token {
            Token::Literal(literal) => end.checked_sub(literal.len())?,
            _ => previous_boundary(&text[..end])?,
        };
        token.width_at(&text[start..end]).map(|_| start)
    })
}

fn previous_boundary(text: &[u8]) -> Option<usize> {
    let (character, len) = bstr::decode_last_utf8(text);
    text.len().checked_sub(if character.is_some() { len } else { 1 })
}

fn leftmost(run: &[Token], text: &[u8]) -> Option<Range<usize>> {
    let from = |start| Some(start..end_of(run, text, start)?);
    match run {
        [Token::Literal(literal), ..] => memchr::memchr_iter(literal[0], text).find_map(from),
        _ => boundaries(text, 0).find_map(from),
    }
}

fn rightmost(run: &[Token], text: &[u8]) -> Option<Range<usize>> {
    let up_to = |end| Some(start_of(run, &text[..end])?..end);
    match run {
        [.., Token::Literal(literal)] => memchr::memrchr_iter(*literal.last()?, text).find_map(|at| up_to(at + 1)),
        _ => std::iter::successors(Some(text.len()), |&end| previous_boundary(&text[..end])).find_map(up_to),
    }
}
