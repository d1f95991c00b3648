//! Following a program through a subject. Choices and overwritten registers go on one stack, and a failure unwinds it.

use std::ops::Range;

use crate::characters::{self, Category, Fold};
use crate::program::{Loop, Program, Run, Step, Way};
use crate::tree::{Anchor, Greed};
use crate::{Encoding, Regex};

const UNSET: usize = usize::MAX;
/// How many steps or bytes may pass before the caller is asked whether to stop.
const WORK_BETWEEN_POLLS: usize = 1 << 14;
/// A larger stack is given back after the search that needed it.
const KEPT_FRAMES: usize = 1 << 10;

/// Where a match may start and end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// As `re.search`.
    Anywhere,
    /// As `re.match`.
    AtStart,
    /// As `re.fullmatch`.
    Whole,
}

/// What to search, and how.
#[derive(Clone, Copy, Debug)]
pub struct Search<'a> {
    /// From its real start, which anchors and lookbehinds see, to where the search ends.
    pub subject: &'a [u8],
    /// How the subject is stored.
    pub encoding: Encoding,
    /// The offset of a character, or of the end. Past the end there is no match.
    pub start: usize,
    /// Where a match may start and end.
    pub mode: Mode,
    /// An empty match at `start` does not count.
    pub must_advance: bool,
}

/// Why a search has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The caller said to stop.
    Stopped,
    /// There is no room to note another choice.
    OutOfMemory,
}

#[derive(Clone, Copy, Debug)]
enum Frame {
    Retry {
        step: usize,
        at: usize,
    },
    Restore {
        register: usize,
        value: usize,
    },
    /// A greedy run, which ended at `at`, may end as early as `floor`.
    GiveBack {
        step: u32,
        floor: usize,
        at: usize,
    },
    /// A lazy run, which ended at `at`, may take so many more.
    TakeMore {
        step: u32,
        left: usize,
        at: usize,
    },
    /// A lazy loop may take another turn.
    Turn {
        step: usize,
        at: usize,
    },
}

/// The memory of a search, which the next one uses again.
#[derive(Debug, Default)]
pub struct Matcher {
    registers: Vec<usize>,
    stack: Vec<Frame>,
    last_group: usize,
    work: usize,
}

impl Matcher {
    /// Says whether there is a match. `must_stop` is asked every so often.
    pub fn find(&mut self, regex: &Regex, search: Search, must_stop: &mut dyn FnMut() -> bool) -> Result<bool, Halt> {
        let program = regex.program(search.encoding);
        self.stack.clear();
        self.registers.clear();
        self.registers.resize(program.registers, UNSET);
        self.last_group = program.last_group;
        if search.start > search.subject.len() {
            return Ok(false);
        }
        let (subject, registers, stack, work) = (search.subject, &mut self.registers[..], &mut self.stack, self.work);
        let mut state = State { program, subject, registers, stack, work, must_stop };
        let outcome = match search.encoding {
            Encoding::Bytes => state.search::<false>(&search),
            Encoding::Utf8 => state.search::<true>(&search),
        };
        self.work = state.work;
        if self.stack.capacity() > KEPT_FRAMES {
            self.stack = Vec::new();
        }
        outcome
    }

    /// Where a group of the last match lies. Group 0 is the whole.
    #[inline]
    pub fn group(&self, group: usize) -> Option<Range<usize>> {
        span(&self.registers[..self.last_group], group)
    }

    /// The group of the last match that was the last to end.
    #[inline]
    pub fn last_group(&self) -> Option<usize> {
        self.registers.get(self.last_group).copied().filter(|&group| group != UNSET)
    }
}

#[inline]
fn span(registers: &[usize], group: usize) -> Option<Range<usize>> {
    let &[start, end] = registers.get(2 * group..)?.first_chunk()?;
    (start <= end && end != UNSET).then_some(start..end)
}

struct State<'a> {
    program: &'a Program,
    subject: &'a [u8],
    registers: &'a mut [usize],
    stack: &'a mut Vec<Frame>,
    work: usize,
    must_stop: &'a mut dyn FnMut() -> bool,
}

/// The next step and position, or `None` for a failure.
type Next = Result<Option<(usize, usize)>, Halt>;

impl State<'_> {
    fn search<const UTF8: bool>(&mut self, search: &Search) -> Result<bool, Halt> {
        let (program, subject) = (self.program, self.subject);
        let earliest_end = match search.mode {
            Mode::Whole => subject.len(),
            _ => search.start + usize::from(search.must_advance),
        };
        let mut start = search.start;
        loop {
            if search.mode == Mode::Anywhere {
                let Some(next) = program.start.find(subject, start) else { return Ok(false) };
                start = next;
            }
            if let Some(end) = self.attempt::<UTF8>(start, earliest_end)? {
                (self.registers[0], self.registers[1]) = (start, end);
                return Ok(true);
            }
            if search.mode != Mode::Anywhere {
                return Ok(false);
            }
            let run_end =
                program.leading_run.map_or(0, |class| program.classes[class].run::<UTF8>(subject, start, None));
            start = run_end.max(start + 1);
        }
    }

    /// Gives the end of a match that starts here. A failure leaves the groups as they were.
    #[inline(always)]
    fn attempt<const UTF8: bool>(&mut self, mut at: usize, earliest_end: usize) -> Result<Option<usize>, Halt> {
        let (program, subject) = (self.program, self.subject);
        let mut step = 0;
        loop {
            let after = |at: Option<usize>| at.map(|at| (step + 1, at));
            let next = match program.steps[step] {
                Step::Byte(byte) => after((subject.get(at) == Some(&byte)).then_some(at + 1)),
                Step::Class(class) => after(program.classes[class].step::<UTF8>(subject, at)),
                Step::Anchor(anchor) => after(is_at::<UTF8>(anchor, subject, at).then_some(at)),
                Step::Mark(register) => {
                    self.set(register, at)?;
                    if register % 2 == 1 {
                        self.set(program.last_group, register / 2)?;
                    }
                    after(Some(at))
                }
                Step::Run(ref run) => self.run::<UTF8>(run, step, at)?,
                Step::Split(ref ways) => self.split(&ways[0], &ways[1], at)?,
                Step::Jump(target) => Some((target, at)),
                Step::EnterLoop(register) => {
                    self.set(register, 0)?;
                    self.set(register + 1, UNSET)?;
                    after(Some(at))
                }
                Step::Loop(ref repeat) => self.choose_turn(repeat, step, at)?,
                Step::Fence(register) => {
                    (self.registers[register], self.registers[register + 1]) = (self.stack.len(), at);
                    after(Some(at))
                }
                Step::Commit(register) => {
                    self.commit(self.registers[register]);
                    after(Some(at))
                }
                Step::Return(register) => after(Some(self.registers[register + 1])),
                Step::Reject(register) => {
                    self.undo(self.registers[register]);
                    None
                }
                Step::Back(count) if !UTF8 || at < count as usize => after(at.checked_sub(count as usize)),
                Step::Back(count) => {
                    self.spend(count as usize)?;
                    after((0..count).try_fold(at, |at, _| characters::previous::<UTF8>(subject, at)))
                }
                Step::Reference(group, fold) => after(self.reference::<UTF8>(group, fold, at)?),
                Step::UnlessMatched { group, step: target } => {
                    Some((if span(self.registers, group).is_some() { step + 1 } else { target }, at))
                }
                Step::Accept if at >= earliest_end => return Ok(Some(at)),
                Step::Accept | Step::Fail => None,
            };
            (step, at) = match next {
                Some(next) => next,
                None => match self.backtrack::<UTF8>()? {
                    Some(next) => next,
                    None => return Ok(None),
                },
            };
        }
    }

    #[inline(always)]
    fn backtrack<const UTF8: bool>(&mut self) -> Next {
        let program = self.program;
        self.spend(1)?;
        while let Some(frame) = self.stack.pop() {
            let next = match frame {
                Frame::Retry { step, at } => Some((step, at)),
                Frame::Restore { register, value } => {
                    self.registers[register] = value;
                    None
                }
                Frame::GiveBack { step, floor, at } => match &program.steps[step as usize] {
                    Step::Run(run) => self.end_greedy_run(run, step as usize, floor, at - 1)?,
                    _ => None,
                },
                Frame::TakeMore { step, left, at } => match &program.steps[step as usize] {
                    Step::Run(run) => match program.classes[run.class].step::<UTF8>(self.subject, at) {
                        Some(at) => self.end_lazy_run::<UTF8>(run, step as usize, left - 1, at)?,
                        None => None,
                    },
                    _ => None,
                },
                Frame::Turn { step, at } => match &program.steps[step] {
                    Step::Loop(repeat) => self.optional_turn(repeat, at)?,
                    _ => None,
                },
            };
            if next.is_some() {
                return Ok(next);
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn spend(&mut self, work: usize) -> Result<(), Halt> {
        self.work += work;
        if self.work > WORK_BETWEEN_POLLS {
            self.work = 0;
            if (self.must_stop)() {
                return Err(Halt::Stopped);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, frame: Frame) -> Result<(), Halt> {
        if self.stack.len() == self.stack.capacity() {
            self.stack.try_reserve(16).map_err(|_| Halt::OutOfMemory)?;
        }
        self.stack.push(frame);
        Ok(())
    }

    #[inline(always)]
    fn set(&mut self, register: usize, value: usize) -> Result<(), Halt> {
        let value = std::mem::replace(&mut self.registers[register], value);
        self.push(Frame::Restore { register, value })
    }

    /// Drops the choices above a height. A later failure must still undo what was done there.
    fn commit(&mut self, height: usize) {
        let mut kept = height;
        for index in height..self.stack.len() {
            if matches!(self.stack[index], Frame::Restore { .. }) {
                self.stack[kept] = self.stack[index];
                kept += 1;
            }
        }
        self.stack.truncate(kept);
    }

    fn undo(&mut self, height: usize) {
        for frame in self.stack.drain(height..).rev() {
            if let Frame::Restore { register, value } = frame {
                self.registers[register] = value;
            }
        }
    }

    #[inline(always)]
    fn split(&mut self, first: &Way, second: &Way, at: usize) -> Next {
        self.spend(1)?;
        let has_second = second.ahead.allows(self.subject, at);
        if !first.ahead.allows(self.subject, at) {
            return Ok(has_second.then_some((second.step, at)));
        }
        if has_second {
            self.push(Frame::Retry { step: second.step, at })?;
        }
        Ok(Some((first.step, at)))
    }

    #[inline(always)]
    fn run<const UTF8: bool>(&mut self, run: &Run, step: usize, at: usize) -> Next {
        let class = &self.program.classes[run.class];
        self.work += run.min as usize;
        let Some(floor) = class.steps::<UTF8>(self.subject, at, run.min) else { return Ok(None) };
        if run.greed == Greed::Lazy {
            return self.end_lazy_run::<UTF8>(run, step, run.optional.map_or(usize::MAX, |most| most as usize), floor);
        }
        let end = class.run::<UTF8>(self.subject, floor, run.optional);
        self.spend(end - floor)?;
        if run.greed == Greed::Possessive {
            return Ok(Some((step + 1, end)));
        }
        self.end_greedy_run(run, step, floor, end)
    }

    /// Ends a run at the last place up to `latest` where what follows has a chance.
    #[inline(always)]
    fn end_greedy_run(&mut self, run: &Run, step: usize, floor: usize, latest: usize) -> Next {
        let mut at = latest;
        while !run.ahead.allows(self.subject, at) {
            if at == floor {
                return Ok(None);
            }
            at -= 1;
        }
        if at > floor {
            self.push(Frame::GiveBack { step: step as u32, floor, at })?;
        }
        Ok(Some((step + 1, at)))
    }

    /// Ends a run at the first place from `earliest` where what follows has a chance.
    #[inline(always)]
    fn end_lazy_run<const UTF8: bool>(&mut self, run: &Run, step: usize, mut left: usize, earliest: usize) -> Next {
        let class = &self.program.classes[run.class];
        let mut at = earliest;
        while !run.ahead.allows(self.subject, at) {
            match class.step::<UTF8>(self.subject, at) {
                Some(after) if left > 0 => (at, left) = (after, left - 1),
                _ => return self.spend(at - earliest).map(|()| None),
            }
        }
        self.spend(at - earliest)?;
        if left > 0 {
            self.push(Frame::TakeMore { step: step as u32, left, at })?;
        }
        Ok(Some((step + 1, at)))
    }

    fn choose_turn(&mut self, repeat: &Loop, step: usize, at: usize) -> Next {
        self.spend(1)?;
        let turns = self.registers[repeat.register];
        if turns < repeat.count.min as usize {
            self.set(repeat.register, turns + 1)?;
            return Ok(Some((repeat.body.step, at)));
        }
        // After an optional turn that took nothing, another would take nothing either.
        let may_turn = repeat.count.max.is_none_or(|max| turns < max as usize)
            && self.registers[repeat.register + 1] != at
            && repeat.body.ahead.allows(self.subject, at);
        match (may_turn, repeat.exit.ahead.allows(self.subject, at)) {
            (false, may_exit) => return Ok(may_exit.then_some((repeat.exit.step, at))),
            (true, false) => {}
            (true, true) if repeat.count.greed == Greed::Lazy => {
                self.push(Frame::Turn { step, at })?;
                return Ok(Some((repeat.exit.step, at)));
            }
            (true, true) => self.push(Frame::Retry { step: repeat.exit.step, at })?,
        }
        self.optional_turn(repeat, at)
    }

    fn optional_turn(&mut self, repeat: &Loop, at: usize) -> Next {
        self.set(repeat.register, self.registers[repeat.register] + 1)?;
        self.set(repeat.register + 1, at)?;
        Ok(Some((repeat.body.step, at)))
    }

    /// The end of a group's text, if it comes again here.
    fn reference<const UTF8: bool>(&mut self, group: usize, fold: Fold, mut at: usize) -> Result<Option<usize>, Halt> {
        let Some(span) = span(self.registers, group) else { return Ok(None) };
        self.spend(span.len())?;
        let (wanted, mut offset) = (&self.subject[span], 0);
        if fold == Fold::None {
            return Ok(self.subject[at..].starts_with(wanted).then_some(at + wanted.len()));
        }
        while let Some((point, after)) = characters::next::<UTF8>(wanted, offset) {
            match characters::next::<UTF8>(self.subject, at) {
                Some((other, next)) if fold.apply(point) == fold.apply(other) => (offset, at) = (after, next),
                _ => return Ok(None),
            }
        }
        Ok(Some(at))
    }
}

#[inline]
fn is_at<const UTF8: bool>(anchor: Anchor, subject: &[u8], at: usize) -> bool {
    match anchor {
        Anchor::Start => at == 0,
        Anchor::LineStart => matches!(subject[..at], [] | [.., b'\n']),
        Anchor::End => at == subject.len(),
        Anchor::LastLineEnd => matches!(subject[at..], [] | [b'\n']),
        Anchor::LineEnd => matches!(subject[at..], [] | [b'\n', ..]),
        Anchor::Boundary { is_unicode, is_negated } => {
            let is_word = |at| {
                characters::next::<UTF8>(subject, at).is_some_and(|(point, _)| Category::Word.has(point, is_unicode))
            };
            (characters::previous::<UTF8>(subject, at).is_some_and(is_word) != is_word(at)) != is_negated
        }
    }
}
