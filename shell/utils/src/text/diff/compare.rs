//! Finds which lines of two texts differ. Where several answers are equally short, it picks the one that GNU does.

use std::io;
use std::ops::Range;

use heimdall_base::CancelToken;

/// After this many rounds the search for a midpoint settles for a good one.
const ENOUGH_ROUNDS: isize = 4096;

/// Lines that go, and the lines that take their place.
#[derive(Clone)]
pub(super) struct Change {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// Each side is a list of line classes: small numbers that are equal where the lines are.
pub(super) fn changes(sides: [&[usize]; 2], minimal: bool, cancel: &CancelToken) -> io::Result<Vec<Change>> {
    let mut changed = [0, 1].map(|side| match minimal {
        true => vec![false; sides[side].len()],
        false => hopeless_lines(sides[side], sides[1 - side]),
    });
    let kept = changed.each_ref().map(|flags| (0..flags.len()).filter(|&line| !flags[line]).collect::<Vec<_>>());
    let [old, new] = [0, 1].map(|side| kept[side].iter().map(|&line| sides[side][line]).collect::<Vec<_>>());
    let mut search = Search::new(&old, &new, minimal, cancel);
    let mut pending = vec![(0..old.len(), 0..new.len())];
    while let Some((mut xs, mut ys)) = pending.pop() {
        while !xs.is_empty() && !ys.is_empty() && old[xs.start] == new[ys.start] {
            (xs.start, ys.start) = (xs.start + 1, ys.start + 1);
        }
        while !xs.is_empty() && !ys.is_empty() && old[xs.end - 1] == new[ys.end - 1] {
            (xs.end, ys.end) = (xs.end - 1, ys.end - 1);
        }
        if xs.is_empty() || ys.is_empty() {
            xs.for_each(|x| changed[0][kept[0][x]] = true);
            ys.for_each(|y| changed[1][kept[1][y]] = true);
        } else {
            let (x, y) = search.midpoint(xs.clone(), ys.clone())?;
            pending.extend([(xs.start..x, ys.start..y), (x..xs.end, y..ys.end)]);
        }
    }
    let [old, new] = &mut changed;
    slide_runs(sides[0], old, new);
    slide_runs(sides[1], new, old);
    Ok(pair_runs(old, new))
}

fn run_end(flags: &[bool], start: usize) -> usize {
    start + flags[start.min(flags.len())..].iter().take_while(|&&flag| flag).count()
}

fn run_start(flags: &[bool], end: usize) -> usize {
    end - flags[..end].iter().rev().take_while(|&&flag| flag).count()
}

fn pair_runs(old: &[bool], new: &[bool]) -> Vec<Change> {
    let (mut changes, mut x, mut y) = (Vec::new(), 0, 0);
    while x < old.len() || y < new.len() {
        let change = Change { old: x..run_end(old, x), new: y..run_end(new, y) };
        (x, y) = (change.old.end + 1, change.new.end + 1);
        if !change.old.is_empty() || !change.new.is_empty() {
            changes.push(change);
        }
    }
    changes
}

#[derive(Clone, Copy, PartialEq)]
enum Prospect {
    Fair,
    Unmatched,
    /// Like a blank line, it matches in so many places that a match means little.
    Common,
}

/// Lines to call changed without a search: those with no match, and very common ones deep among them.
fn hopeless_lines(lines: &[usize], other: &[usize]) -> Vec<bool> {
    let mut counts = vec![0usize; lines.iter().chain(other).max().map_or(0, |class| class + 1)];
    other.iter().for_each(|&class| counts[class] += 1);
    let rough_root = |number: usize| 1 << (number.max(1).ilog2() / 2);
    let many = 5 * rough_root(lines.len() / 64);
    let judge = |&class: &usize| match counts[class] {
        0 => Prospect::Unmatched,
        count if count > many => Prospect::Common,
        _ => Prospect::Fair,
    };
    let mut prospects: Vec<_> = lines.iter().map(judge).collect();
    for run in prospects.split_mut(|prospect| *prospect == Prospect::Fair) {
        let is_unmatched = |prospect: &Prospect| *prospect == Prospect::Unmatched;
        let start = run.iter().position(is_unmatched).unwrap_or(run.len());
        let end = run.iter().rposition(is_unmatched).map_or(start, |last| last + 1);
        run[..start].fill(Prospect::Fair);
        run[end..].fill(Prospect::Fair);
        let run = &mut run[start..end];
        let mostly_common = run.iter().filter(|prospect| !is_unmatched(prospect)).count() * 4 > run.len();
        let longest = if mostly_common { 0 } else { rough_root(run.len() / 4) };
        run.split_mut(is_unmatched)
            .filter(|common| common.len() > longest)
            .for_each(|common| common.fill(Prospect::Fair));
        spare_edge(run.iter_mut());
        spare_edge(run.iter_mut().rev());
    }
    prospects.into_iter().map(|prospect| prospect != Prospect::Fair).collect()
}

/// Gives common lines their chance until three unmatched ones in a row, or one eight lines in.
fn spare_edge<'a>(run: impl Iterator<Item = &'a mut Prospect>) {
    let mut streak = 0;
    for (distance, prospect) in run.enumerate() {
        match prospect {
            Prospect::Unmatched if distance >= 8 || streak == 2 => return,
            Prospect::Unmatched => streak += 1,
            _ => (*prospect, streak) = (Prospect::Fair, 0),
        }
    }
}

/// Slides each run of changed lines over equal neighbours: to join other runs, then as far down as it goes,
/// then back to the last place where it faces a change on the other side.
fn slide_runs(lines: &[usize], changed: &mut [bool], other: &[bool]) {
    // Whether the other side has changes just before its nth unchanged line.
    let faces_change: Vec<bool> = other.split(|flag| !flag).map(|run| !run.is_empty()).collect();
    let (mut end, mut unchanged) = (0, 0);
    while let Some(skipped) = changed[end..].iter().position(|&flag| flag) {
        unchanged += skipped;
        let mut start = end + skipped;
        end = run_end(changed, start);
        let best_end = loop {
            let length = end - start;
            while start > 0 && lines[start - 1] == lines[end - 1] {
                changed.swap(start - 1, end - 1);
                (start, end, unchanged) = (run_start(changed, start), end - 1, unchanged - 1);
            }
            let mut facing = faces_change[unchanged].then_some(end);
            while end < lines.len() && lines[start] == lines[end] {
                changed.swap(start, end);
                (start, end, unchanged) = (start + 1, run_end(changed, end), unchanged + 1);
                facing = faces_change[unchanged].then_some(end).or(facing);
            }
            if end - start == length {
                break facing.unwrap_or(end);
            }
        };
        while end > best_end {
            (start, end, unchanged) = (start - 1, end - 1, unchanged - 1);
            changed.swap(start, end);
        }
    }
}

/// Myers's search from both ends, in linear space.
struct Search<'a> {
    old: &'a [usize],
    new: &'a [usize],
    minimal: bool,
    cancel: &'a CancelToken,
    /// How far along `old` each diagonal has come from the start, and from the end.
    forward: Vec<isize>,
    backward: Vec<isize>,
}

impl<'a> Search<'a> {
    fn new(old: &'a [usize], new: &'a [usize], minimal: bool, cancel: &'a CancelToken) -> Self {
        let diagonals = vec![0; old.len() + new.len() + 3];
        Self { old, new, minimal, cancel, forward: diagonals.clone(), backward: diagonals }
    }

    /// A point halfway along a shortest path of edits.
    fn midpoint(&mut self, xs: Range<usize>, ys: Range<usize>) -> io::Result<(usize, usize)> {
        let Self { old, new, forward, backward, .. } = self;
        let [left, right, top, bottom] = [xs.start, xs.end, ys.start, ys.end].map(|bound| bound as isize);
        let slot = |diagonal: isize| (diagonal + new.len() as isize + 1) as usize;
        let point = |x: isize, diagonal: isize| (x as usize, (x - diagonal) as usize);
        let (mut ahead, mut behind) = ((left - top, left - top), (right - bottom, right - bottom));
        let is_odd = (ahead.0 - behind.0) & 1 == 1;
        (forward[slot(ahead.0)], backward[slot(behind.0)]) = (left, right);
        // Takes in one more diagonal on each side, and puts a wall beyond it. At an edge it steps back instead.
        let widen = |(low, high): &mut (isize, isize), reach: &mut [isize], wall: isize| {
            for (bound, step, edge) in [(low, -1, left - bottom), (high, 1, right - top)] {
                if *bound == edge {
                    *bound -= step;
                } else {
                    *bound += step;
                    reach[slot(*bound + step)] = wall;
                }
            }
        };
        let diagonals = |(low, high): (isize, isize)| (0..=(high - low) / 2).map(move |step| high - 2 * step);
        for round in 1.. {
            self.cancel.check()?;
            widen(&mut ahead, forward, -1);
            for d in diagonals(ahead) {
                let mut x = (forward[slot(d - 1)] + 1).max(forward[slot(d + 1)]);
                while x < right && x - d < bottom && old[x as usize] == new[(x - d) as usize] {
                    x += 1;
                }
                forward[slot(d)] = x;
                if is_odd && (behind.0..=behind.1).contains(&d) && backward[slot(d)] <= x {
                    return Ok(point(x, d));
                }
            }
            widen(&mut behind, backward, isize::MAX);
            for d in diagonals(behind) {
                let mut x = backward[slot(d - 1)].min(backward[slot(d + 1)] - 1);
                while x > left && x - d > top && old[x as usize - 1] == new[(x - d) as usize - 1] {
                    x -= 1;
                }
                backward[slot(d)] = x;
                if !is_odd && (ahead.0..=ahead.1).contains(&d) && x <= forward[slot(d)] {
                    return Ok(point(x, d));
                }
            }
            if round >= ENOUGH_ROUNDS && !self.minimal {
                break;
            }
        }
        // Of the points that each search has reached, the one that leaves the least to do.
        let reached = diagonals(ahead).map(|d| point(forward[slot(d)].min(right).min(bottom + d), d));
        let from_start = reached.map(|(x, y)| (xs.end - x + ys.end - y, (x, y)));
        let reached = diagonals(behind).map(|d| point(backward[slot(d)].max(left).max(top + d), d));
        let from_end = reached.map(|(x, y)| (x - xs.start + y - ys.start, (x, y)));
        Ok(from_end
            .chain(from_start)
            .min_by_key(|(left_over, _)| *left_over)
            .map_or((xs.end, ys.start), |(_, best)| best))
    }
}
