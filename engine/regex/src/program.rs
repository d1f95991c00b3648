//! Turning a tree into the steps that the matcher follows.

use std::collections::HashMap;

use crate::Encoding;
use crate::characters::{self, Fold};
use crate::class::{Class, Set};
use crate::lookahead::Lookahead;
use crate::start::Start;
use crate::tree::{Anchor, Count, Greed, Node};

/// Where a step may go on, if the next byte allows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Way {
    pub step: usize,
    pub ahead: Lookahead,
}

/// A repeat of one character. What is optional in it counts from the end of what is not.
#[derive(Debug)]
pub(crate) struct Run {
    pub class: usize,
    pub min: u32,
    pub optional: Option<u32>,
    pub greed: Greed,
    pub ahead: Lookahead,
}

/// A repeat that counts its turns in one register, and has the start of the last optional one in the next.
#[derive(Debug)]
pub(crate) struct Loop {
    pub register: usize,
    pub count: Count,
    pub body: Way,
    pub exit: Way,
}

#[derive(Debug)]
pub(crate) enum Step {
    Byte(u8),
    Class(usize),
    Anchor(Anchor),
    Mark(usize),
    Run(Box<Run>),
    /// Takes the first way, and the second if that fails.
    Split(Box<[Way; 2]>),
    Jump(usize),
    EnterLoop(usize),
    Loop(Box<Loop>),
    /// Notes the height of the stack in a register, and the position in the next.
    Fence(usize),
    /// Forgets the choices since the fence.
    Commit(usize),
    /// Goes back to the position of the fence.
    Return(usize),
    /// Undoes all since the fence, and fails.
    Reject(usize),
    Back(u32),
    Reference(usize, Fold),
    UnlessMatched {
        group: usize,
        step: usize,
    },
    Fail,
    Accept,
}

/// The registers are the start and the end of each group, the last group to end, and then those of loops and fences.
#[derive(Debug)]
pub(crate) struct Program {
    pub steps: Vec<Step>,
    pub classes: Vec<Class>,
    pub last_group: usize,
    pub registers: usize,
    pub start: Start,
    /// The class of an endless run that every match starts with. If no match starts where such a run does, none starts
    /// inside it.
    pub leading_run: Option<usize>,
}

impl Program {
    pub(crate) fn new(nodes: &[Node], groups: usize, encoding: Encoding) -> Self {
        let last_group = 2 * groups + 2;
        let anything = Lookahead::anything(encoding);
        let (steps, classes, known) = Default::default();
        let mut builder = Builder { steps, classes, known, registers: last_group + 1, encoding, anything };
        builder.sequence(nodes, anything);
        builder.steps.push(Step::Accept);
        let start = Start::new(nodes, &mut builder);

        let Builder { steps, classes, registers, .. } = builder;
        let reads_groups = steps.iter().any(|step| matches!(step, Step::Reference(..) | Step::UnlessMatched { .. }));
        let leading_run = match steps.iter().find(|step| !matches!(step, Step::Mark(_))) {
            Some(Step::Run(run)) if run.optional.is_none() && !reads_groups => Some(run.class),
            _ => None,
        };
        Self { steps, classes, last_group, registers, start, leading_run }
    }
}

pub(crate) struct Builder<'a> {
    steps: Vec<Step>,
    pub classes: Vec<Class>,
    /// The number and the first bytes of each set's class.
    known: HashMap<&'a Set, (usize, Lookahead)>,
    registers: usize,
    encoding: Encoding,
    pub anything: Lookahead,
}

impl<'a> Builder<'a> {
    pub(crate) fn class(&mut self, set: &'a Set) -> (usize, Lookahead) {
        *self.known.entry(set).or_insert_with(|| {
            let class = Class::new(set.clone(), self.encoding);
            let entry = (self.classes.len(), class.first_bytes());
            self.classes.push(class);
            entry
        })
    }

    /// There are none if no subject in this encoding can hold the character.
    pub(crate) fn bytes_of(&self, point: u32) -> Vec<u8> {
        match self.encoding {
            Encoding::Bytes => u8::try_from(point).into_iter().collect(),
            Encoding::Utf8 => characters::utf8(point),
        }
    }

    /// What must come before these nodes, given what must come after them.
    pub(crate) fn before(&mut self, nodes: &'a [Node], after: Lookahead) -> Lookahead {
        let consumes = |node: &Node| matches!(node, Node::Literal(_) | Node::Set(_));
        let relevant = nodes.iter().position(consumes).map_or(nodes, |first| &nodes[..=first]);
        relevant.iter().rev().fold(after, |after, node| self.before_node(node, after))
    }

    fn before_node(&mut self, node: &'a Node, after: Lookahead) -> Lookahead {
        let if_skipped = |count: &Count| if count.min == 0 { after } else { Lookahead::default() };
        match node {
            Node::Literal(point) => Lookahead::of(self.bytes_of(*point).first().copied()),
            Node::Set(set) => self.class(set).1,
            Node::Anchor(Anchor::End) => after & Lookahead::END,
            Node::Anchor(Anchor::LineEnd | Anchor::LastLineEnd) => after & (Lookahead::END | Lookahead::of([b'\n'])),
            Node::Anchor(_) | Node::Mark(_) | Node::Look { .. } => after,
            Node::Alternatives(all) => all.iter().fold(Lookahead::default(), |sum, one| sum | self.before(one, after)),
            Node::Run(set, count) => self.class(set).1 | if_skipped(count),
            Node::Repeat(body, count) => self.before(body, after) | if_skipped(count),
            Node::Atomic(body) => self.before(body, after),
            Node::Reference { .. } => self.anything,
            Node::Conditional { yes, no, .. } => self.before(yes, after) | self.before(no, after),
        }
    }

    fn here(&self, ahead: Lookahead) -> Way {
        Way { step: self.steps.len(), ahead }
    }

    /// Keeps a place for a step that must know where later ones are.
    fn gap(&mut self) -> usize {
        self.steps.push(Step::Fail);
        self.steps.len() - 1
    }

    fn two_registers(&mut self) -> usize {
        self.registers += 2;
        self.registers - 2
    }

    fn fence(&mut self) -> usize {
        let register = self.two_registers();
        self.steps.push(Step::Fence(register));
        register
    }

    fn sequence(&mut self, nodes: &'a [Node], after: Lookahead) {
        let mut afters = vec![after];
        for node in nodes.iter().skip(1).rev() {
            afters.push(self.before_node(node, afters[afters.len() - 1]));
        }
        for (node, after) in nodes.iter().zip(afters.into_iter().rev()) {
            self.node(node, after);
        }
    }

    /// Its first way through is final, so what follows it must not sway its choices.
    fn atomic(&mut self, body: &'a [Node]) -> usize {
        let fence = self.fence();
        self.sequence(body, self.anything);
        self.steps.push(Step::Commit(fence));
        fence
    }

    fn node(&mut self, node: &'a Node, after: Lookahead) {
        match *node {
            Node::Literal(point) => match &self.bytes_of(point)[..] {
                [] => self.steps.push(Step::Fail),
                bytes => self.steps.extend(bytes.iter().map(|&byte| Step::Byte(byte))),
            },
            Node::Set(ref set) => {
                let (class, _) = self.class(set);
                self.steps.push(Step::Class(class));
            }
            Node::Anchor(anchor) => self.steps.push(Step::Anchor(anchor)),
            Node::Mark(register) => self.steps.push(Step::Mark(register)),
            Node::Alternatives(ref all) => self.alternatives(all, after),
            Node::Run(ref set, Count { min, max, greed }) => {
                let (class, members) = self.class(set);
                // If no member can start what follows, only the longest run has a chance.
                let has_no_choice = members & after == Lookahead::default() || max == Some(min);
                let greed = if has_no_choice { Greed::Possessive } else { greed };
                let optional = max.map(|max| max - min);
                self.steps.push(Step::Run(Box::new(Run { class, min, optional, greed, ahead: after })));
            }
            Node::Repeat(ref body, count) if count.greed == Greed::Possessive => {
                let fence = self.fence();
                self.repeat(body, count, self.anything);
                self.steps.push(Step::Commit(fence));
            }
            Node::Repeat(ref body, count) => self.repeat(body, count, after),
            Node::Atomic(ref body) => drop(self.atomic(body)),
            Node::Look { behind, is_negated, ref body } => self.look(behind, is_negated, body),
            Node::Reference { group, fold } => self.steps.push(Step::Reference(group, fold)),
            Node::Conditional { group, ref yes, ref no } => {
                let test = self.gap();
                self.sequence(yes, after);
                let jump = self.gap();
                self.steps[test] = Step::UnlessMatched { group, step: self.steps.len() };
                self.sequence(no, after);
                self.steps[jump] = Step::Jump(self.steps.len());
            }
        }
    }

    fn alternatives(&mut self, all: &'a [Vec<Node>], after: Lookahead) {
        let Some((last, others)) = all.split_last() else { return self.steps.push(Step::Fail) };
        let firsts: Vec<_> = all.iter().map(|one| self.before(one, after)).collect();
        let mut from_here_on = firsts.clone();
        for index in (1..all.len()).rev() {
            from_here_on[index - 1] = from_here_on[index - 1] | from_here_on[index];
        }
        let mut jumps = Vec::new();
        for (index, one) in others.iter().enumerate() {
            let split = self.gap();
            let this = self.here(firsts[index]);
            self.sequence(one, after);
            jumps.push(self.gap());
            self.steps[split] = Step::Split(Box::new([this, self.here(from_here_on[index + 1])]));
        }
        self.sequence(last, after);
        for jump in jumps {
            self.steps[jump] = Step::Jump(self.steps.len());
        }
    }

    fn look(&mut self, behind: u32, is_negated: bool, body: &'a [Node]) {
        let fence = self.fence();
        let split = is_negated.then(|| self.gap());
        let inside = if behind == 0 { self.before(body, self.anything) } else { self.anything };
        let inside = self.here(inside);
        self.steps.extend((behind > 0).then_some(Step::Back(behind)));
        self.sequence(body, self.anything);
        if let Some(split) = split {
            self.steps.push(Step::Reject(fence));
            self.steps[split] = Step::Split(Box::new([inside, self.here(self.anything)]));
        } else {
            self.steps.extend([Step::Commit(fence), Step::Return(fence)]);
        }
    }

    fn repeat(&mut self, nodes: &'a [Node], count: Count, after: Lookahead) {
        let first = self.before(nodes, after);
        let is_option = (count.min, count.max) == (0, Some(1));
        let is_plain = is_option || count.min <= 1 && count.max.is_none() && !may_be_empty(nodes);
        let register = (!is_plain).then(|| self.two_registers());
        self.steps.extend(register.map(Step::EnterLoop));

        let entry = (count.min == 0 || !is_plain).then(|| self.gap());
        let body = self.here(first);
        if count.greed == Greed::Possessive {
            self.atomic(nodes);
        } else {
            self.sequence(nodes, if is_option { after } else { first | after });
        }
        let again = (!is_option).then(|| self.gap());
        let exit = self.here(after);

        for place in entry.into_iter().chain(again) {
            self.steps[place] = match register {
                Some(register) => Step::Loop(Box::new(Loop { register, count, body, exit })),
                None if count.greed == Greed::Lazy => Step::Split(Box::new([exit, body])),
                None => Step::Split(Box::new([body, exit])),
            };
        }
    }
}

fn may_be_empty(nodes: &[Node]) -> bool {
    nodes.iter().all(|node| match node {
        Node::Literal(_) | Node::Set(_) => false,
        Node::Anchor(_) | Node::Mark(_) | Node::Look { .. } | Node::Reference { .. } => true,
        Node::Alternatives(all) => all.iter().any(|one| may_be_empty(one)),
        Node::Run(_, count) => count.min == 0,
        Node::Repeat(body, count) => count.min == 0 || may_be_empty(body),
        Node::Atomic(body) => may_be_empty(body),
        Node::Conditional { yes, no, .. } => may_be_empty(yes) || may_be_empty(no),
    })
}
