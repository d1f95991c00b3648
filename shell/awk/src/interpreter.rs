//! The state of a running awk program, and its statements.

use std::collections::HashMap;
use std::io;
use std::rc::Rc;

use bstr::ByteSlice;
use foldhash::fast::RandomState;
use heimdall_command::{Context, Failure, Outcome, stack};
use heimdall_patterns::regex;
use heimdall_shell_common::chars::Chars;

use super::ast::{Expr, Place, Program, Rule, Selector, Stmt, StmtKind, Variable, special};
use super::dialect::Dialect;
use super::input::{MainInput, Terminator};
use super::pattern::Pattern;
use super::random::Random;
use super::record::{Record, Splitter};
use super::redirect::Streams;
use super::value::Value;

const MAX_STRING: usize = 1 << 30;

/// What unwinds through function calls.
pub(super) enum Stop {
    Next,
    NextFile,
    Exit,
    Failed(Box<Failure>),
}

pub(super) type Result<T> = std::result::Result<T, Stop>;

#[cold]
pub(super) fn fatal<T>(message: impl Into<String>) -> Result<T> {
    Err(Failure::Message(message.into()).into())
}

#[inline]
pub(super) fn check_length(length: usize) -> Result<()> {
    if length > MAX_STRING { fatal("a string or a record is longer than the limit of 1 GiB") } else { Ok(()) }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(Box::new(failure))
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Failure::from(error).into()
    }
}

impl From<regex::Error> for Stop {
    fn from(error: regex::Error) -> Self {
        Failure::from(error).into()
    }
}

/// How a statement ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Normal,
    Break,
    Continue,
    Return,
}

/// The running function, and where its variables start in `locals`.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub function: usize,
    pub base: usize,
}

pub(super) struct Interpreter<'a> {
    pub context: &'a Context<'a>,
    pub program: &'a Program,
    pub chars: Chars,
    pub globals: Vec<Value>,
    pub locals: Vec<Value>,
    pub frame: Frame,
    pub returned: Value,
    /// Text under construction. Whoever appends to it cuts it back afterwards.
    pub scratch: Vec<u8>,
    pub record: Record,
    pub splitter: Rc<Splitter>,
    /// Which of `FS`, `FIELDWIDTHS` and `FPAT` was assigned last.
    pub splitting_by: usize,
    pub terminator: Terminator,
    pub ignore_case: bool,
    /// Patterns that were strings at first.
    pub patterns: HashMap<Vec<u8>, Rc<Pattern>, RandomState>,
    pub input: MainInput<'a>,
    pub streams: Streams<'a>,
    pub dialect: Dialect,
    pub has_warned_of_csv: bool,
    /// Made from `seed` at the first `rand()`.
    pub random: Option<Box<Random>>,
    pub seed: f64,
    /// Of the running statement, for errors.
    source_line: u32,
    status: u8,
}

impl<'a> Interpreter<'a> {
    pub fn new(context: &'a Context<'a>, program: &'a Program, chars: Chars) -> Self {
        let mut globals = vec![Value::Unset; program.globals.len()];
        let texts = [
            (special::FS, " "),
            (special::FPAT, "[^[:space:]]+"),
            (special::RS, "\n"),
            (special::OFS, " "),
            (special::ORS, "\n"),
            (special::SUBSEP, "\x1c"),
            (special::CONVFMT, "%.6g"),
            (special::OFMT, "%.6g"),
        ];
        for (slot, text) in texts {
            globals[slot] = text.into();
        }
        for slot in [special::NR, special::FNR, special::RSTART, special::ARGIND, special::IGNORECASE] {
            globals[slot] = Value::Number(0.0);
        }
        globals[special::RLENGTH] = Value::Number(-1.0);
        Self {
            context,
            program,
            chars,
            globals,
            locals: Vec::new(),
            frame: Frame::default(),
            returned: Value::Unset,
            scratch: Vec::new(),
            record: Record::default(),
            splitter: Rc::default(),
            splitting_by: special::FS,
            terminator: Terminator::Byte(b'\n'),
            ignore_case: false,
            patterns: HashMap::default(),
            input: MainInput::default(),
            streams: Streams::default(),
            dialect: Dialect::Gawk,
            has_warned_of_csv: false,
            random: None,
            seed: 1.0,
            source_line: 0,
            status: 0,
        }
    }

    /// Runs the whole program, after `prepare` has set its variables.
    pub fn run(mut self, source_name: &str, prepare: impl FnOnce(&mut Self) -> Result<()>) -> Outcome {
        let allow_exit = |ran: Result<()>| if let Err(Stop::Exit) = ran { Ok(()) } else { ran };
        let ran = allow_exit(prepare(&mut self).and_then(|()| self.run_until_end())).and_then(|()| {
            self.finish_in_place()?;
            allow_exit(self.run_block(&self.program.end).map(drop))
        });
        let closed = self.close_all();
        let message = match ran.and(closed) {
            Ok(()) | Err(Stop::Exit) => return Ok(self.status),
            Err(Stop::Next | Stop::NextFile) => "`next' and `nextfile' need a current record".to_owned(),
            Err(Stop::Failed(failure)) => match *failure {
                Failure::Message(message) => message,
                other => return Err(other),
            },
        };
        let place = match (self.source_line, self.globals[special::FNR].number()) {
            (0, _) => String::new(),
            (line, 0.0) => format!("{source_name}:{line}: "),
            (line, record) => {
                format!("{source_name}:{line}: (FILENAME={} FNR={record}) ", self.setting(special::FILENAME).as_bstr())
            }
        };
        Err(Failure::Message(format!("{place}fatal: {message}")))
    }

    fn run_until_end(&mut self) -> Result<()> {
        self.run_block(&self.program.begin)?;
        let mut in_range = vec![false; self.program.rules.len()];
        let mut text = Vec::new();
        while self.program.reads_input {
            self.source_line = 0;
            if !self.read_main_record(&mut text)? {
                break;
            }
            self.record.swap_in(&mut text, &self.splitter);
            let mut rules = self.program.rules.iter().zip(&mut in_range);
            match rules.try_for_each(|(rule, in_range)| self.run_rule(rule, in_range)) {
                Ok(()) => {}
                Err(Stop::Next) => self.scratch.clear(),
                Err(Stop::NextFile) => self.end_file()?,
                stop => return stop,
            }
        }
        Ok(())
    }

    fn run_rule(&mut self, rule: &Rule, in_range: &mut bool) -> Result<()> {
        self.source_line = rule.line;
        let selected = match &rule.selector {
            Selector::All => true,
            Selector::When(condition) => self.test(condition)?,
            Selector::Range(start, end) => {
                let inside = *in_range || self.test(start)?;
                *in_range = inside && !self.test(end)?;
                inside
            }
        };
        if selected {
            self.run_block(&rule.action)?;
        }
        Ok(())
    }

    pub fn check_depth(&self) -> Result<()> {
        if stack::is_exhausted() {
            return fatal("function calls nest too deeply: look for recursion that never ends");
        }
        Ok(self.context.cancel().check()?)
    }

    pub fn run_block(&mut self, block: &[Stmt]) -> Result<Flow> {
        for statement in block {
            self.source_line = statement.line;
            match self.run_statement(&statement.kind)? {
                Flow::Normal => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Normal)
    }

    fn run_statement(&mut self, statement: &StmtKind) -> Result<Flow> {
        match statement {
            StmtKind::Expr(expr) => self.discard(expr)?,
            StmtKind::Print(arguments, target) => self.print(target.as_ref(), |this| this.push_printed(arguments))?,
            StmtKind::Printf(arguments, target) => {
                self.print(target.as_ref(), |this| this.push_formatted(arguments))?
            }
            StmtKind::If(branches, otherwise) => {
                for (condition, body) in branches {
                    if self.test(condition)? {
                        return self.run_block(body);
                    }
                }
                return self.run_block(otherwise);
            }
            StmtKind::Loop { test_first, condition, step, body } => {
                return self.run_loop(*test_first, condition.as_ref(), step.as_ref(), body);
            }
            StmtKind::ForIn(variable, array, body) => return self.run_for_in(variable, array, body),
            StmtKind::Switch(subject, cases) => return self.run_switch(subject, cases),
            StmtKind::Block(block) => return self.run_block(block),
            StmtKind::Delete(Place::Element(array, parts)) => {
                let subscript = self.subscript(parts)?;
                self.array(array)?.borrow_mut().remove(subscript.key());
            }
            StmtKind::Delete(array) => self.array(array)?.borrow_mut().clear(),
            StmtKind::Next => return Err(Stop::Next),
            StmtKind::NextFile => return Err(Stop::NextFile),
            StmtKind::Break => return Ok(Flow::Break),
            StmtKind::Continue => return Ok(Flow::Continue),
            StmtKind::Exit(status) => {
                if let Some(status) = status {
                    self.status = self.number(status)? as i64 as u8;
                }
                return Err(Stop::Exit);
            }
            StmtKind::Return(value) => {
                self.returned = value.as_ref().map_or(Ok(Value::Unset), |value| self.eval(value))?;
                return Ok(Flow::Return);
            }
        }
        Ok(Flow::Normal)
    }

    /// Evaluates an expression for its effect alone.
    fn discard(&mut self, expr: &Expr) -> Result<()> {
        match expr {
            Expr::Increment { .. } | Expr::Update(..) => self.number(expr).map(drop),
            Expr::Assign(place, value) => self.eval(value).and_then(|value| self.assign(place, value)),
            _ => self.eval(expr).map(drop),
        }
    }

    fn push_printed(&mut self, arguments: &[Expr]) -> Result<()> {
        if arguments.is_empty() {
            self.push_line();
        }
        for (index, argument) in arguments.iter().enumerate() {
            if index > 0 {
                self.push_setting(special::OFS);
            }
            self.push_text(argument, special::OFMT)?;
        }
        self.push_setting(special::ORS);
        Ok(())
    }

    pub fn push_setting(&mut self, slot: usize) {
        self.scratch.extend_from_slice(self.globals[slot].as_bytes().unwrap_or_default());
    }

    fn run_loop(
        &mut self,
        mut test: bool,
        condition: Option<&Expr>,
        step: Option<&Expr>,
        body: &[Stmt],
    ) -> Result<Flow> {
        while !test || condition.map_or(Ok(true), |condition| self.test(condition))? {
            self.context.cancel().check()?;
            match self.run_block(body)? {
                Flow::Break => break,
                Flow::Return => return Ok(Flow::Return),
                Flow::Normal | Flow::Continue => step.map_or(Ok(()), |step| self.discard(step))?,
            }
            test = true;
        }
        Ok(Flow::Normal)
    }

    fn run_for_in(&mut self, variable: &Place, array: &Place, body: &[Stmt]) -> Result<Flow> {
        let array = self.array(array)?;
        for key in self.keys_in_order(&array)? {
            self.context.cancel().check()?;
            // As in gawk, a key that was a number, or a field that looked like one, still compares as one.
            self.assign(variable, Value::Input(self.to_text(key)))?;
            match self.run_block(body)? {
                Flow::Break => break,
                Flow::Return => return Ok(Flow::Return),
                Flow::Normal | Flow::Continue => {}
            }
        }
        Ok(Flow::Normal)
    }

    fn run_switch(&mut self, subject: &Expr, cases: &[(Option<Expr>, Vec<Stmt>)]) -> Result<Flow> {
        let subject = self.eval(subject)?;
        let mut start = cases.iter().position(|(label, _)| label.is_none()).unwrap_or(cases.len());
        for (index, (label, _)) in cases.iter().enumerate() {
            let fits = match label.as_ref().map(|label| self.eval_pattern(label)).transpose()? {
                Some(Value::Regex(pattern)) => {
                    pattern.regex(self.ignore_case).is_match(&self.to_text(subject.clone()))?
                }
                Some(label) => self.compare(subject.clone(), label).is_some_and(|order| order.is_eq()),
                None => false,
            };
            if fits {
                start = index;
                break;
            }
        }
        for (_, body) in &cases[start..] {
            match self.run_block(body)? {
                Flow::Normal => {}
                Flow::Break => break,
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Normal)
    }

    /// Carries out `name=value` from the command line. False if `argument` has another form.
    pub fn assign_argument(&mut self, argument: &[u8]) -> Result<bool> {
        let is_name = |name: &[u8]| {
            name.first().is_some_and(|first| !first.is_ascii_digit())
                && name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_' || *byte == b':')
        };
        let Some((name, value)) = argument.split_once_str("=").filter(|(name, _)| is_name(name)) else {
            return Ok(false);
        };
        let value = Value::Input(super::lexer::unescape(value).into());
        if let Some(slot) = self.program.globals.iter().position(|global| global.as_bytes() == name) {
            self.assign(&Place::Variable(Variable::Global(slot)), value)?;
        }
        Ok(true)
    }
}
