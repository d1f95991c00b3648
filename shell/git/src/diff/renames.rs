//! Pairing the files that came with those that went.

use std::cmp::{Ordering, Reverse};
use std::hash::BuildHasher;

use foldhash::HashMap;
use heimdall_command::{Failure, Outcome};
use heimdall_vfs::path::basename;

use super::{Change, Source, is_binary};
use crate::Repository;
use crate::store::{Id, Item, Kind};

/// The score of two equal files.
const SAME: u64 = 60_000;
/// A file is cut at each newline, and after so many bytes.
const SPAN: usize = 64;
/// The sources that are kept in mind for each new file.
const CANDIDATES: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct Search {
    pub least: u64,
    pub finds_copies: bool,
    pub pairs_empty_files: bool,
    /// With more than its square in pairs, only equal files and equal names are tried.
    pub limit: usize,
}

impl Search {
    pub const DEFAULT: Self = Self { least: SAME / 2, finds_copies: false, pairs_empty_files: true, limit: 1000 };
    pub const FOR_MERGES: Self = Self { pairs_empty_files: false, limit: 7000, ..Self::DEFAULT };
}

/// `90%`, or the digits after a decimal point.
pub(super) fn parse_score(text: &str) -> Outcome<u64> {
    let share = match text.strip_suffix('%') {
        _ if text.is_empty() => Ok(0.5),
        Some(percent) => percent.parse().map(|percent: f64| percent / 100.0),
        None if text.contains('.') => text.parse(),
        None => format!("0.{text}").parse(),
    };
    Ok((share.map_err(|_| Failure::usage(format!("invalid similarity: {text}")))?.min(1.0) * SAME as f64) as u64)
}

/// How many bytes of a file lie in each distinct span, by the span's hash.
struct Fingerprint {
    len: u64,
    spans: Vec<(u64, u64)>,
}

impl Fingerprint {
    fn of(content: &[u8]) -> Self {
        use bstr::ByteSlice;
        let text = if is_binary(content) { content.to_vec() } else { content.replace("\r\n", "\n") };
        let hasher = foldhash::fast::FixedState::default();
        let pieces = text.lines_with_terminator().flat_map(|line| line.chunks(SPAN));
        let mut spans: Vec<_> = pieces.map(|span| (hasher.hash_one(span), span.len() as u64)).collect();
        spans.sort_unstable();
        let spans = spans.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same[0].1 * same.len() as u64)).collect();
        Self { len: content.len() as u64, spans }
    }

    fn score(&self, other: &Self, least: u64) -> u64 {
        let larger = self.len.max(other.len);
        if larger == 0 || larger * (SAME - least) < self.len.abs_diff(other.len) * SAME {
            return 0;
        }
        let (mut shared, mut ours, mut theirs) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.spans.get(ours), other.spans.get(theirs)) {
            let order = a.0.cmp(&b.0);
            shared += if order == Ordering::Equal { a.1.min(b.1) } else { 0 };
            (ours, theirs) = (ours + usize::from(order.is_le()), theirs + usize::from(order.is_ge()));
        }
        shared * SAME / larger
    }
}

/// All numbers are places in `changes`.
struct Pairing<'a> {
    repo: &'a Repository<'a>,
    changes: &'a [Change],
    search: Search,
    sources: Vec<(usize, Item)>,
    targets: Vec<(usize, Item)>,
    /// The source and the score of each target that has one.
    found: HashMap<usize, (usize, u64)>,
    uses: Vec<usize>,
}

impl Pairing<'_> {
    fn pair(&mut self, target: usize, source: usize, score: u64) {
        self.found.insert(target, (source, score));
        self.uses[source] += 1;
    }

    fn have_one_name(&self, a: usize, b: usize) -> bool {
        basename(&self.changes[a].path) == basename(&self.changes[b].path)
    }

    /// Only regular files can be alike without being equal.
    fn drop_settled(&mut self) {
        self.sources.retain(|(at, item)| item.is_file() && (self.search.finds_copies || self.uses[*at] == 0));
        self.targets.retain(|(at, item)| item.is_file() && !self.found.contains_key(at));
    }

    fn fingerprint(&self, item: Item) -> Outcome<Fingerprint> {
        Ok(Fingerprint::of(&self.repo.blob(item)?))
    }

    fn pair_equal_files(&mut self) {
        let mut by_id: HashMap<Id, Vec<(usize, Item)>> = HashMap::default();
        self.sources.iter().for_each(|source| by_id.entry(source.1.id).or_default().push(*source));
        for (target, item) in self.targets.clone() {
            let is_usable = |(source, old): &&(usize, Item)| {
                old.has_type_of(item) && (self.search.finds_copies || self.uses[*source] == 0)
            };
            let merit =
                |source: usize| usize::from(self.uses[source] == 0) + usize::from(self.have_one_name(source, target));
            let usable = by_id.get(&item.id).into_iter().flatten().filter(is_usable).take(100);
            if let Some(&(source, _)) = usable.min_by_key(|(source, _)| Reverse(merit(*source))) {
                self.pair(target, source, SAME);
            }
        }
    }

    /// A name that only one file on each side has is a good guess, which must then pass a higher bar.
    fn pair_by_name(&mut self) -> Outcome<()> {
        let mut by_name = HashMap::<_, [Vec<_>; 2]>::default();
        for (side, files) in [&self.sources, &self.targets].into_iter().enumerate() {
            files
                .iter()
                .for_each(|file| by_name.entry(basename(&self.changes[file.0].path)).or_default()[side].push(*file));
        }
        let least = self.search.least.midpoint(SAME);
        for [sources, targets] in by_name.into_values() {
            if let ([(source, old)], [(target, new)]) = (&sources[..], &targets[..]) {
                let score = self.fingerprint(*old)?.score(&self.fingerprint(*new)?, least);
                if score >= least {
                    self.pair(*target, *source, score);
                }
            }
        }
        Ok(())
    }

    fn pair_similar_files(&mut self) -> Outcome<()> {
        if self.sources.is_empty() || self.targets.is_empty() {
            return Ok(());
        }
        if self.sources.len() * self.targets.len() > self.search.limit.pow(2) {
            note!(self.repo, "warning: exhaustive rename detection was skipped due to too many files.");
            return Ok(());
        }
        let prints: Vec<_> = self.sources.iter().map(|(_, item)| self.fingerprint(*item)).collect::<Outcome<_>>()?;
        let mut candidates = Vec::new();
        for &(target, item) in &self.targets {
            let print = self.fingerprint(item)?;
            let scores = self.sources.iter().zip(&prints).map(|(it, old)| (old.score(&print, self.search.least), it.0));
            let good = scores.filter(|(score, _)| *score >= self.search.least.max(1));
            let mut best: Vec<_> =
                good.map(|(score, at)| (Reverse(score), !self.have_one_name(at, target), target, at)).collect();
            best.sort_unstable();
            candidates.extend(best.into_iter().take(CANDIDATES));
        }
        candidates.sort_unstable();
        for allows_reuse in [false, self.search.finds_copies] {
            for &(Reverse(score), _, target, source) in &candidates {
                if !self.found.contains_key(&target) && (allows_reuse || self.uses[source] == 0) {
                    self.pair(target, source, score);
                }
            }
        }
        Ok(())
    }
}

impl Repository<'_> {
    /// Gives each new file that has one its source, and drops the deletions that this explains.
    pub fn find_renames(&self, changes: Vec<Change>, search: Search) -> Outcome<Vec<Change>> {
        let skipped = (!search.pairs_empty_files).then(|| Id::of(Kind::Blob, b""));
        let pick = |side: &dyn Fn(&Change) -> Option<Item>| -> Vec<_> {
            let items = changes.iter().enumerate().filter_map(|(at, change)| Some((at, side(change)?)));
            items.filter(|(_, item)| Some(item.id) != skipped).collect()
        };
        let sources = pick(&|change| change.old.filter(|_| change.new.is_none() || search.finds_copies));
        let targets = pick(&|change| change.new.filter(|_| change.old.is_none()));
        if sources.is_empty() || targets.is_empty() {
            return Ok(changes);
        }
        // A file that stays counts as a use of itself, so that others are copies of it.
        let uses = changes.iter().map(|change| usize::from(change.new.is_some())).collect();
        let mut pairing =
            Pairing { repo: self, changes: &changes, search, sources, targets, found: HashMap::default(), uses };
        pairing.pair_equal_files();
        if search.least < SAME {
            pairing.drop_settled();
            if !search.finds_copies {
                pairing.pair_by_name()?;
                pairing.drop_settled();
            }
            pairing.pair_similar_files()?;
        }
        let (mut uses_left, mut result) = (pairing.uses.clone(), Vec::new());
        for (at, change) in changes.iter().enumerate() {
            if let Some(&(source, score)) = pairing.found.get(&at) {
                uses_left[source] -= 1;
                let (path, percent) = (changes[source].path.clone(), (score * 100 / SAME) as u32);
                let source_note = Some(Source { path, percent, is_copy: uses_left[source] > 0 });
                result.push(Change { old: changes[source].old, source: source_note, ..change.clone() });
            } else if change.new.is_some() || pairing.uses[at] == 0 {
                result.push(change.clone());
            }
        }
        Ok(result)
    }
}
