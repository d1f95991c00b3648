//! Sorting slices of one buffer, eight bytes at a time.

use std::io;
use std::ops::Range;

use heimdall_base::CancelToken;

use super::parallel::{self, WORTH_SHARING};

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
    let workers = parallel::workers(records.len());
    if workers == 1 {
        return sort_alone(records, 0, buffer, cancel);
    }
    // The workers take each long run together, and then a short one each.
    let (mut long, mut short) = (vec![(records, 0)], Vec::new());
    while let Some((run, depth)) = long.pop() {
        parallel::for_each(workers, run.chunks_mut(WORTH_SHARING / 2), |part| {
            load_digits(part, depth, buffer);
            cancel.check()
        })?;
        sort_by_digit(run, workers, cancel)?;
        for tie in ties(run) {
            if tie.len() < WORTH_SHARING { &mut short } else { &mut long }.push((tie, depth + DIGIT_BYTES));
        }
    }
    parallel::for_each(workers, short.chunks_mut(16), |runs| {
        runs.iter_mut().try_for_each(|(run, depth)| sort_alone(run, *depth, buffer, cancel))
    })
}

fn sort_alone(records: &mut [Record], depth: usize, buffer: &[u8], cancel: &CancelToken) -> io::Result<()> {
    let (mut pending, mut first) = (Vec::new(), Some((records, depth)));
    while let Some((run, depth)) = first.take().or_else(|| pending.pop()) {
        cancel.check()?;
        if run.len() <= SHORT_RUN {
            run.sort_unstable_by(|a, b| a.key.of(buffer)[depth..].cmp(&b.key.of(buffer)[depth..]));
            continue;
        }
        load_digits(run, depth, buffer);
        sort_by_digit(run, 1, cancel)?;
        pending.extend(ties(run).map(|tie| (tie, depth + DIGIT_BYTES)));
    }
    Ok(())
}

fn load_digits(run: &mut [Record], depth: usize, buffer: &[u8]) {
    run.iter_mut().for_each(|record| record.digit = digit(&record.key.of(buffer)[depth..]));
}

/// The runs that share a digit, and whose keys go on after it.
fn ties(run: &mut [Record]) -> impl Iterator<Item = &mut [Record]> {
    run.chunk_by_mut(|a, b| a.digit == b.digit).filter(|tie| tie.len() > 1 && tie[0].digit & 0xff == 0xff)
}

/// Halves a run to share it, and so that no step is long between checks of the token.
fn sort_by_digit(run: &mut [Record], workers: usize, cancel: &CancelToken) -> io::Result<()> {
    const LONGEST_STEP: usize = 4 << 20;
    cancel.check()?;
    if run.len() <= if workers == 1 { LONGEST_STEP } else { WORTH_SHARING } {
        run.sort_unstable_by_key(|record| record.digit);
        return Ok(());
    }
    let (lower, _, upper) = run.select_nth_unstable_by_key(run.len() / 2, |record| record.digit);
    let halves = [(lower, workers.div_ceil(2)), (upper, (workers / 2).max(1))];
    parallel::for_each(workers.min(2), halves.into_iter(), |(half, workers)| sort_by_digit(half, workers, cancel))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_comparing_bytes() {
        let mut random = fastrand::Rng::with_seed(1);
        let buffer: Vec<u8> = (0..5000).map(|_| [0, 0, 0, 0, 0, 0, 7, 255][random.usize(..8)]).collect();
        for count in [4000, 4 * WORTH_SHARING] {
            let span = |number| Span::new(number % 4000..number % 4000 + random.usize(..30));
            let mut records: Vec<_> = (0..count).map(span).map(|span| Record::new(span, span)).collect();
            sort_by_key(&mut records, &buffer, &CancelToken::new()).unwrap();
            assert!(records.is_sorted_by_key(|record| record.key.of(&buffer)));
        }
    }
}
