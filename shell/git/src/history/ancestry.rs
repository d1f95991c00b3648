//! What commits have in common.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;
use heimdall_command::Outcome;

use super::walk::Walk;
use crate::Repository;
use crate::store::Id;

const FROM_ONE: u8 = 1;
const FROM_OTHERS: u8 = 2;
/// It lies behind a common ancestor that has been found.
const STALE: u8 = 4;

impl Repository<'_> {
    /// The newest common ancestors, and perhaps some that lie behind those.
    fn common_ancestors(&self, one: Id, others: &[Id]) -> Outcome<Vec<Id>> {
        let (mut marks, mut queue, mut found) = (HashMap::<Id, u8>::default(), BinaryHeap::new(), Vec::new());
        let (mut arrivals, mut next): (usize, Vec<_>) =
            (0, [(one, FROM_ONE)].into_iter().chain(others.iter().map(|id| (*id, FROM_OTHERS))).collect());
        loop {
            for (id, mark) in next.drain(..) {
                let known = marks.entry(id).or_default();
                if *known & mark != mark {
                    (*known, arrivals) = (*known | mark, arrivals + 1);
                    queue.push((self.commit(id)?.time, Reverse(arrivals), id));
                }
            }
            let has_fresh = queue.iter().any(|(.., id)| marks[id] & STALE == 0);
            let Some((.., id)) = queue.pop().filter(|_| has_fresh) else { break };
            let mut mark = marks[&id];
            if mark == FROM_ONE | FROM_OTHERS {
                found.extend((!found.contains(&id)).then_some(id));
                mark |= STALE;
            }
            next.extend(self.commit(id)?.parents.iter().map(|parent| (*parent, mark)));
        }
        found.retain(|id| marks[id] & STALE == 0);
        Ok(found)
    }

    /// The best common ancestors of a commit and any of the others, with the newest first.
    pub fn merge_bases(&self, one: Id, others: &[Id]) -> Outcome<Vec<Id>> {
        self.independent(&self.common_ancestors(one, others)?)
    }

    /// Those of the commits that none of the others leads to.
    pub fn independent(&self, commits: &[Id]) -> Outcome<Vec<Id>> {
        let mut kept = Vec::new();
        for &id in commits {
            let others: Vec<_> = commits.iter().copied().filter(|other| *other != id).collect();
            if !kept.contains(&id) && (others.is_empty() || !self.common_ancestors(id, &others)?.contains(&id)) {
                kept.push(id);
            }
        }
        Ok(kept)
    }

    /// A commit counts as its own ancestor.
    pub fn is_ancestor(&self, ancestor: Id, of: Id) -> Outcome<bool> {
        Ok(self.common_ancestors(ancestor, &[of])?.contains(&ancestor))
    }

    /// How many commits each has that the other lacks.
    pub fn ahead_and_behind(&self, ours: Id, theirs: Id) -> Outcome<[usize; 2]> {
        let count =
            |tip, hidden| Ok::<_, heimdall_command::Failure>(Walk::between(self, &[tip], &[hidden])?.all()?.len());
        Ok([count(ours, theirs)?, count(theirs, ours)?])
    }
}
