//! Walking through history, from the newest commit back.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use foldhash::{HashMap, HashSet};
use heimdall_command::Outcome;

use super::selection::Tip;
use crate::store::{Id, Kind};
use crate::worktree::Pathspec;
use crate::{Args, Repository};

pub(crate) const OPTIONS: &str = "--first-parent --topo-order --date-order --author-date-order --full-history \
    --ancestry-path --no-walk[=] --since|--after= --until|--before=";
/// Clocks are sometimes wrong, so a walk goes on for so many commits after all that is left seems hidden.
const SLOP: usize = 5;

/// Each puts a commit before its parents.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    /// One line of history at a time.
    Topological,
    CommitDate,
    AuthorDate,
}

#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub paths: Pathspec,
    pub first_parent: bool,
    pub order: Option<Order>,
    /// A merge that took the paths from one parent is followed to the others too.
    pub full_history: bool,
    /// Only descendants of the hidden tips count.
    pub ancestry_path: bool,
    /// Only the tips count, and whether they are sorted by date.
    pub only_tips: Option<bool>,
    pub since: Option<i64>,
    pub until: Option<i64>,
}

impl Settings {
    pub fn read(repo: &Repository, args: &Args, paths: Pathspec) -> Outcome<Self> {
        let date = |flag| args.text(flag).map(|text| repo.parse_date(&text).map(|(time, _)| time)).transpose();
        let order = args.last_of(&["--topo-order", "--date-order", "--author-date-order"]).map(|flag| match flag {
            "--date-order" => Order::CommitDate,
            "--author-date-order" => Order::AuthorDate,
            _ => Order::Topological,
        });
        let ancestry_path = args.has("--ancestry-path");
        Ok(Self {
            paths,
            first_parent: args.has("--first-parent"),
            order,
            full_history: args.has("--full-history") || ancestry_path,
            ancestry_path,
            only_tips: args.value("--no-walk").map(|value| value != b"unsorted"),
            since: date("--since")?,
            until: date("--until")?,
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Mark {
    is_queued: bool,
    is_expanded: bool,
    is_hidden: bool,
    /// It is hidden by name, and not as an ancestor.
    is_bottom: bool,
    is_left: bool,
    /// It did not change the paths.
    is_idle: bool,
    /// The one parent that explains the paths of a merge.
    only_parent: Option<u16>,
}

pub(crate) struct Walk<'a> {
    repo: &'a Repository<'a>,
    settings: Settings,
    marks: HashMap<Id, Mark>,
    queue: BinaryHeap<(i64, Reverse<usize>, Id)>,
    arrivals: usize,
    /// The whole result, if it had to be worked out ahead.
    ready: Option<VecDeque<Id>>,
}

impl<'a> Walk<'a> {
    pub fn between(repo: &'a Repository<'a>, tips: &[Id], hidden: &[Id]) -> Outcome<Self> {
        let tips =
            tips.iter().map(|id| Tip::new(*id, b"", false)).chain(hidden.iter().map(|id| Tip::new(*id, b"", true)));
        Self::new(repo, &tips.collect::<Vec<_>>(), Settings::default())
    }

    pub fn new(repo: &'a Repository<'a>, tips: &[Tip], settings: Settings) -> Outcome<Self> {
        let mut walk =
            Self { repo, settings, marks: HashMap::default(), queue: BinaryHeap::new(), arrivals: 0, ready: None };
        for tip in tips {
            let Some(id) = repo.peel(tip.id, Some(Kind::Commit))? else { continue };
            let mark = walk.enqueue(id)?;
            (mark.is_hidden, mark.is_bottom) = (mark.is_hidden | tip.is_hidden, mark.is_bottom | tip.is_hidden);
            mark.is_left |= tip.is_left;
        }
        let has_hidden = tips.iter().any(|tip| tip.is_hidden);
        if let Some(is_sorted) = walk.settings.only_tips.filter(|_| !has_hidden) {
            let mut tips = std::mem::take(&mut walk.queue).into_vec();
            tips.sort_by_key(|&(time, Reverse(arrival), _)| (Reverse(if is_sorted { time } else { 0 }), arrival));
            tips.iter().try_for_each(|(.., id)| walk.simplify(*id))?;
            walk.ready = Some(tips.into_iter().map(|(.., id)| id).collect());
        } else if has_hidden || walk.settings.order.is_some() {
            let mut commits = walk.visible_commits()?;
            if walk.settings.ancestry_path {
                walk.keep_descendants(&mut commits)?;
            }
            walk.ready =
                Some(walk.settings.order.map_or(Ok(commits.clone()), |order| walk.sort(&commits, order))?.into());
        }
        Ok(walk)
    }

    fn mark(&self, id: Id) -> Mark {
        self.marks.get(&id).copied().unwrap_or_default()
    }

    fn enqueue(&mut self, id: Id) -> Outcome<&mut Mark> {
        let mark = self.marks.entry(id).or_default();
        if !std::mem::replace(&mut mark.is_queued, true) {
            self.arrivals += 1;
            self.queue.push((self.repo.commit(id)?.time, Reverse(self.arrivals), id));
        }
        Ok(mark)
    }

    /// Hides a commit, and those of its ancestors that have been met.
    fn hide(&mut self, id: Id) -> Outcome<()> {
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            let mark = self.marks.entry(id).or_default();
            if !std::mem::replace(&mut mark.is_hidden, true) && mark.is_queued {
                pending.extend(&self.repo.commit(id)?.parents);
            }
        }
        Ok(())
    }

    /// Finds whether a commit changed the paths.
    fn simplify(&mut self, id: Id) -> Outcome<()> {
        if self.settings.paths.is_empty() {
            return Ok(());
        }
        let (repo, commit) = (self.repo, self.repo.commit(id)?);
        let is_same =
            |tree| repo.compare_trees(tree, commit.tree, &self.settings.paths).map(|changes| changes.is_empty());
        let mut verdicts = Vec::new();
        for (at, &parent) in
            commit.parents.iter().enumerate().take(if self.settings.first_parent { 1 } else { usize::MAX })
        {
            let (mark, is_same) = (self.mark(parent), is_same(repo.commit(parent)?.tree)?);
            let is_relevant = !mark.is_hidden || mark.is_bottom;
            if is_same && is_relevant && !self.settings.full_history {
                let own = self.marks.entry(id).or_default();
                (own.is_idle, own.only_parent) = (true, Some(at as u16));
                return Ok(());
            }
            verdicts.push((is_relevant, is_same));
        }
        let has_relevant = verdicts.iter().any(|(is_relevant, _)| *is_relevant);
        let is_idle = match verdicts[..] {
            [] => is_same(Id::empty_tree())?,
            _ => verdicts.iter().all(|&(is_relevant, is_same)| is_same || is_relevant != has_relevant),
        };
        self.marks.entry(id).or_default().is_idle = is_idle;
        Ok(())
    }

    /// The parents that the walk goes on to.
    fn followed(&self, id: Id) -> Outcome<Vec<Id>> {
        let parents = &self.repo.commit(id)?.parents;
        Ok(match self.mark(id).only_parent {
            Some(at) => vec![parents[usize::from(at)]],
            None => parents.iter().copied().take(if self.settings.first_parent { 1 } else { usize::MAX }).collect(),
        })
    }

    /// Takes the newest commit from the queue, and puts its parents there.
    fn step(&mut self) -> Outcome<Option<(i64, Id)>> {
        let Some((time, _, id)) = self.queue.pop() else { return Ok(None) };
        let mark = self.marks.entry(id).or_default();
        (mark.is_expanded, mark.is_hidden) =
            (true, mark.is_hidden || self.settings.since.is_some_and(|since| time < since));
        let Mark { is_hidden, is_left, .. } = *mark;
        if !is_hidden {
            self.simplify(id)?;
        }
        for parent in if is_hidden { self.repo.commit(id)?.parents.clone() } else { self.followed(id)? } {
            self.enqueue(parent)?.is_left |= is_left;
            if is_hidden {
                self.hide(parent)?;
            }
        }
        Ok(Some((time, id)))
    }

    fn visible_commits(&mut self) -> Outcome<Vec<Id>> {
        let (mut commits, mut oldest, mut slop) = (Vec::new(), i64::MAX, SLOP);
        while slop > 0
            && let Some((time, id)) = self.step()?
        {
            if !self.mark(id).is_hidden {
                commits.push(id);
                oldest = time;
            } else if self.queue.iter().all(|(time, _, id)| *time < oldest && self.mark(*id).is_hidden) {
                slop -= 1;
            } else {
                slop = SLOP;
            }
        }
        commits.retain(|id| !self.mark(*id).is_hidden);
        Ok(commits)
    }

    fn keep_descendants(&mut self, commits: &mut Vec<Id>) -> Outcome<()> {
        let mut reached: HashSet<_> = self.marks.iter().filter(|(_, mark)| mark.is_bottom).map(|(id, _)| *id).collect();
        for id in self.sort(commits, Order::Topological)?.into_iter().rev() {
            if self.repo.commit(id)?.parents.iter().any(|parent| reached.contains(parent)) {
                reached.insert(id);
            } else {
                self.marks.entry(id).or_default().is_hidden = true;
            }
        }
        commits.retain(|id| reached.contains(id));
        Ok(())
    }

    fn sort(&self, commits: &[Id], order: Order) -> Outcome<Vec<Id>> {
        let mut children: HashMap<_, _> = commits.iter().map(|id| (*id, 0usize)).collect();
        for &id in commits {
            self.followed(id)?
                .into_iter()
                .for_each(|parent| _ = children.entry(parent).and_modify(|count| *count += 1));
        }
        let mut free: Vec<_> = commits.iter().copied().filter(|id| children[id] == 0).collect();
        if order == Order::Topological {
            free.reverse();
        }
        let (mut sorted, mut queue, mut arrivals) = (Vec::new(), BinaryHeap::new(), 0i64);
        loop {
            for id in free.drain(..) {
                arrivals += 1;
                let rank = match order {
                    Order::Topological => arrivals,
                    Order::CommitDate => self.repo.commit(id)?.time,
                    Order::AuthorDate => self.repo.object(id, Kind::Commit)?.text().signature("author").time,
                };
                queue.push((rank, -arrivals, id));
            }
            let Some((.., id)) = queue.pop() else { return Ok(sorted) };
            sorted.push(id);
            for parent in self.followed(id)? {
                if let Some(count) = children.get_mut(&parent) {
                    *count -= 1;
                    free.extend((*count == 0).then_some(parent));
                }
            }
        }
    }

    /// Whether a commit that the walk has passed belongs to the result.
    pub fn includes(&self, id: Id) -> Outcome<bool> {
        let mark = self.mark(id);
        Ok(!mark.is_hidden
            && !mark.is_idle
            && self.settings.until.map_or(Ok(true), |until| self.repo.commit(id).map(|it| it.time <= until))?)
    }

    pub fn next(&mut self) -> Outcome<Option<Id>> {
        loop {
            let id = match &mut self.ready {
                Some(ready) => ready.pop_front(),
                None if self
                    .queue
                    .peek()
                    .is_some_and(|(time, ..)| self.settings.since.is_some_and(|since| *time < since)) =>
                {
                    None
                }
                None => self.step()?.map(|(_, id)| id),
            };
            match id {
                Some(id) if !self.includes(id)? => {}
                id => return Ok(id),
            }
        }
    }

    pub fn all(mut self) -> Outcome<Vec<Id>> {
        std::iter::from_fn(|| self.next().transpose()).collect()
    }

    pub fn is_left(&self, id: Id) -> bool {
        self.mark(id).is_left
    }

    /// A commit's parents, each replaced by its nearest ancestor that changed the paths. It needs a walk with an order.
    pub fn rewritten_parents(&self, id: Id) -> Outcome<Vec<Id>> {
        let mut parents = Vec::new();
        for parent in self.followed(id)? {
            let mut nearest = Some(parent);
            while let Some(id) = nearest.filter(|id| self.mark(*id).is_idle && self.mark(*id).is_expanded) {
                nearest = self.followed(id)?.first().copied();
            }
            parents.extend(nearest.filter(|id| !parents.contains(id)));
        }
        Ok(parents)
    }
}
