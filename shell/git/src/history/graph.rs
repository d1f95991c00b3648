//! The lines that `log --graph` draws beside the commits.
//!
//! Each line of history has a lane, two characters wide, that waits for some commit. After a commit the lanes are
//! renumbered, and each edge moves left, one character a row, until it is in its new lane.

use crate::store::Id;

/// What the next row shows.
#[derive(Clone, Copy, Default, PartialEq)]
enum Row {
    /// Only the lanes.
    #[default]
    Plain,
    /// The lanes to the right make room for a merge of many parents.
    Widening,
    Commit,
    /// The edges from a merge to its parents.
    Fork,
    Shifting,
}

#[derive(Default)]
pub(crate) struct Graph {
    parents: Vec<Id>,
    /// The commit that each lane waits for, above this commit and below it.
    above: Vec<Id>,
    below: Vec<Id>,
    /// The commit's lane, which is a new one at the right if none waited for it.
    lane: usize,
    previous_lane: usize,
    /// For each character of a row, the lane below that its edge is heading for.
    edges: Vec<Option<usize>>,
    /// As those were drawn in the last row that shifted them.
    shifted: Vec<Option<usize>>,
    width: usize,
    /// A merge's first edge goes left, so that its second goes straight down.
    leans_left: bool,
    /// By how many lanes the commit pushes those to its right.
    push: isize,
    previous_push: isize,
    widened: usize,
    row: Row,
    previous_row: Row,
}

impl Graph {
    /// Goes on to a commit, with those of its parents that will be shown.
    pub fn advance(&mut self, commit: Id, parents: Vec<Id>) {
        self.above = std::mem::take(&mut self.below);
        (self.previous_lane, self.previous_push) = (self.lane, self.push);
        self.lane = self.above.iter().position(|id| *id == commit).unwrap_or(self.above.len());
        self.edges = vec![None; 2 * (self.above.len() + parents.len() + 1)];
        (self.parents, self.width, self.push, self.widened) = (parents, 0, 0, 0);
        for lane in 0..self.lanes() {
            if lane != self.lane {
                self.route(self.above[lane], false);
                continue;
            }
            for (at, parent) in self.parents.clone().into_iter().enumerate() {
                self.route(parent, at == 0 && self.parents.len() > 1);
            }
            self.width += if self.parents.is_empty() { 2 } else { 0 };
        }
        self.row = if self.needs_room() { Row::Widening } else { Row::Commit };
    }

    fn lanes(&self) -> usize {
        self.above.len().max(self.lane + 1)
    }

    /// Gives an edge to this commit a lane, and a place to start from.
    fn route(&mut self, commit: Id, starts_merge: bool) {
        let target = self.below.iter().position(|id| *id == commit).unwrap_or(self.below.len());
        if target == self.below.len() {
            self.below.push(commit);
        }
        let mut place = self.width;
        if starts_merge {
            self.leans_left = target < self.lane;
            self.push = self.parents.len() as isize - 1 - isize::from(self.leans_left);
        }
        if starts_merge && self.leans_left {
            place -= (2 * (self.lane - target)).saturating_sub(3).max(1);
        } else if !starts_merge && self.push > 0 && self.edges[self.width - 2] == Some(target) {
            // The merge's last edge runs into the lane beside it, so nothing has to move.
            (place, self.push) = (self.width - 2, -1);
        } else {
            self.width += 2;
        }
        self.edges[place] = Some(target);
    }

    /// The parents that hang from a dashed line.
    fn dashes(&self) -> usize {
        self.parents.len().saturating_sub(2 + usize::from(self.leans_left))
    }

    fn needs_room(&self) -> bool {
        self.lane + 1 < self.above.len() && self.widened < 2 * self.dashes()
    }

    fn shifting_or_plain(&self) -> Row {
        let is_settled = self.edges.iter().enumerate().all(|(place, edge)| edge.is_none_or(|lane| lane == place / 2));
        if is_settled { Row::Plain } else { Row::Shifting }
    }

    /// Whether a lane was pushed right by the merge just above.
    fn was_pushed(&self, lane: usize) -> bool {
        self.previous_row == Row::Fork && self.previous_lane < lane
    }

    fn widening_row(&mut self) -> String {
        let cell = |lane: usize| match lane {
            _ if lane == self.lane => format!("| {:1$}", "", self.widened),
            _ if lane > self.lane && (self.widened > 0 || self.was_pushed(lane)) => "\\ ".into(),
            _ => "| ".into(),
        };
        let text = (0..self.above.len()).map(cell).collect();
        self.widened += 1;
        text
    }

    fn commit_row(&self, mark: char) -> String {
        let is_arriving = |lane: usize| {
            self.previous_row == Row::Shifting
                && self.shifted.get(2 * lane + 1) == Some(&Some(lane))
                && self.edges[2 * lane].is_none_or(|target| target < lane)
        };
        let cell = |lane: usize| match lane {
            _ if lane == self.lane && self.dashes() > 0 => format!("{mark}{}. ", "-".repeat(2 * self.dashes() - 1)),
            _ if lane == self.lane => format!("{mark} "),
            _ if lane > self.lane && self.push > 0 => {
                if self.push > 1 || (self.previous_push > 0 && self.was_pushed(lane)) { "\\ " } else { "| " }.into()
            }
            _ => if is_arriving(lane) { "/ " } else { "| " }.into(),
        };
        (0..self.lanes()).map(cell).collect()
    }

    fn fork_row(&self) -> String {
        let first_parent = self.above[..self.lane].iter().position(|id| Some(id) == self.parents.first());
        let mut text = String::new();
        for lane in 0..self.lane {
            text.push('|');
            if !self.leans_left || lane + 1 < self.lane {
                text.push(if first_parent.is_some_and(|parent| parent < lane) { '_' } else { ' ' });
            }
        }
        let slanted = self.parents.len() - 1 - usize::from(self.leans_left);
        text += &format!("{}|{}", if self.leans_left { "/" } else { "" }, vec!["\\"; slanted].join(" "));
        if self.push == 0 || (self.push > 0 && slanted > 0) {
            text.push(' ');
        }
        text + &if self.push > 0 { "\\ " } else { "| " }.repeat(self.lanes() - self.lane - 1)
    }

    fn shifting_row(&mut self) -> String {
        let mut edges = vec![None; self.edges.len()];
        // One edge a row may go a long way, under the others: its lane, and the place that it leaves.
        let mut runner = None;
        for (place, target) in self.edges.iter().enumerate().filter_map(|(place, edge)| Some((place, (*edge)?))) {
            if place == 2 * target {
                edges[place] = Some(target);
            } else if edges[place - 1] != Some(target) {
                let next = if edges[place - 1].is_none() { place - 1 } else { place - 2 };
                edges[next] = Some(target);
                if runner.is_none() {
                    runner = Some((target, next));
                    (2 * target + 3..place.saturating_sub(2)).step_by(2).for_each(|under| edges[under] = Some(target));
                }
            }
        }
        self.shifted.clone_from(&edges);
        let (mut text, mut has_run) = (String::new(), false);
        for (place, edge) in edges.iter_mut().enumerate() {
            let (character, is_done) = match (*edge, runner) {
                (None, _) => (' ', false),
                (Some(target), _) if place == 2 * target => ('|', false),
                (Some(target), Some((lane, end))) if target == lane && place != end => ('_', place != 2 * target + 3),
                _ => ('/', has_run && runner.is_some_and(|(_, end)| place <= end)),
            };
            has_run |= character == '_';
            text.push(character);
            edge.take_if(|_| is_done);
        }
        self.edges = edges;
        text.trim_end().into()
    }

    /// The next row. `mark` stands for the commit.
    pub fn next_row(&mut self, mark: char) -> String {
        let (text, next) = match self.row {
            Row::Plain => return format!("{:1$}", "| ".repeat(self.below.len()), self.width),
            Row::Widening => (self.widening_row(), if self.needs_room() { Row::Widening } else { Row::Commit }),
            Row::Commit => {
                (self.commit_row(mark), if self.parents.len() > 1 { Row::Fork } else { self.shifting_or_plain() })
            }
            Row::Fork => (self.fork_row(), self.shifting_or_plain()),
            Row::Shifting => (self.shifting_row(), self.shifting_or_plain()),
        };
        (self.previous_row, self.row) = (self.row, next);
        format!("{text:0$}", self.width)
    }

    /// A row for a line that is not the commit's own.
    pub fn filler_row(&mut self) -> String {
        if self.row != Row::Commit {
            return self.next_row(' ');
        }
        self.previous_row = Row::Plain;
        let room = |lane| if lane == self.lane { (2 * self.parents.len().saturating_sub(2)).max(1) } else { 1 };
        let text: String = (0..self.above.len()).map(|lane| format!("|{:1$}", "", room(lane))).collect();
        format!("{text:0$}", self.width)
    }

    pub fn is_before_commit(&self) -> bool {
        self.row == Row::Widening
    }

    pub fn is_finished(&self) -> bool {
        self.row == Row::Plain
    }

    pub fn width(&self) -> usize {
        self.width
    }
}
