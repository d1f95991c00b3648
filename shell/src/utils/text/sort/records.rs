//! Sorting slices of one buffer, eight bytes at a time.

use std::io;
use std::ops::Range;

use crate::CancelToken;

/// A place in a buffer, which is never larger than 1 GiB.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    #[inline]
    pub fn of(self, buffer: &[u8]) -> &[u8] {
        &buffer[self.start as usize..self.end as usize]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Record {
    pub line: Span,
    pub key: Span,
    /// The part of the key that is being compared, so that a comparison touches no other memory.
    digit: u64,
}

impl Record {
    pub fn new(line: Span, key: Span) -> Self {
        Self { line, key, digit: 0 }
    }

    /// Grows with the place of the line in the input.
    pub fn position(&self) -> u32 {
        self.line.start
    }
}

/// A digit holds this many bytes of the key, and then how many of them are real.
const DIGIT_BYTES: usize = 7;
/// Shorter runs are sorted by comparing whole keys.
const SHORT_RUN: usize = 12;

#[inline]
fn digit(rest: &[u8]) -> u64 {
    match rest.first_chunk() {
        Some(bytes) => u64::from_be_bytes(*bytes) | 0xff,
        None => rest
            .iter()
            .zip(1..)
            .fold(rest.len() as u64, |digit, (&byte, place)| digit | u64::from(byte) << (64 - 8 * place)),
    }
}

/// Sorts by the keys, which lie in `buffer`. Equal ones end up in any order.
pub(super) fn sort_by_key(records: &mut [Record], buffer: &[u8], cancel: &CancelToken) -> io::Result<()> {
    let mut pending = vec![(records, 0)];
    while let Some((run, depth)) = pending.pop() {
        cancel.check()?;
        let rest = |record: &Record| &record.key.of(buffer)[depth..];
        if run.len() <= SHORT_RUN {
            run.sort_unstable_by(|a, b| rest(a).cmp(rest(b)));
            continue;
        }
        run.iter_mut().for_each(|record| record.digit = digit(rest(record)));
        sort_by_digit(run, cancel)?;
        let goes_on = |tie: &&mut [Record]| tie.len() > 1 && tie[0].digit & 0xff == 0xff;
        pending
            .extend(run.chunk_by_mut(|a, b| a.digit == b.digit).filter(goes_on).map(|tie| (tie, depth + DIGIT_BYTES)));
    }
    Ok(())
}

/// Halves a very long run first, so that no step is long between checks of the token.
fn sort_by_digit(run: &mut [Record], cancel: &CancelToken) -> io::Result<()> {
    const LONGEST_STEP: usize = 4 << 20;
    cancel.check()?;
    if run.len() <= LONGEST_STEP {
        run.sort_unstable_by_key(|record| record.digit);
        return Ok(());
    }
    let (lower, _, upper) = run.select_nth_unstable_by_key(run.len() / 2, |record| record.digit);
    sort_by_digit(lower, cancel)?;
    sort_by_digit(upper, cancel)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_comparing_bytes() {
        let mut random = fastrand::Rng::with_seed(1);
        let buffer: Vec<u8> = (0..5000).map(|_| [0, 0, 0, 0, 0, 0, 7, 255][random.usize(..8)]).collect();
        let span = |start| Span::new(start..start + random.usize(..30));
        let mut records: Vec<_> = (0..4000).map(span).map(|span| Record::new(span, span)).collect();
        sort_by_key(&mut records, &buffer, &CancelToken::new()).unwrap();
        assert!(records.is_sorted_by_key(|record| record.key.of(&buffer)));
    }
}
