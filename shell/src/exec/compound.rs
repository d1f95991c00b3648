//! Compound commands: groups, conditions and loops.

use std::mem;

use bstr::ByteSlice;
use heimdall_shell_syntax::ast::{Arithmetic, ArithmeticFor, ArmEnd, Case, CaseArm, CommandKind, For, If, List, While};
use heimdall_shell_syntax::{as_name, print};

use super::{Exec, Flow, Interp, Opt, Place, settled};
use crate::arith::plain_integer;
use crate::vars::{Attributes, Value};

impl Interp {
    pub(super) fn compound(&mut self, kind: &CommandKind) -> Exec {
        match kind {
            CommandKind::Simple(simple) => self.simple(simple, &[], false),
            CommandKind::Group(list) => self.list(list),
            CommandKind::Subshell(list) => self.subshell(list),
            CommandKind::If(choice) => self.if_command(choice),
            CommandKind::While(repeat) => self.while_loop(repeat),
            CommandKind::For(each) => self.for_loop(each),
            CommandKind::Select(each) => self.select(each),
            CommandKind::ArithmeticFor(each) => self.arithmetic_for(each),
            CommandKind::Case(case) => self.case(case),
            CommandKind::Arithmetic(arithmetic) => Ok((self.arithmetic_command(arithmetic)? == 0).into()),
            CommandKind::Conditional(condition) => self.conditional(condition),
            CommandKind::Function(function) => self.define_function(function),
            CommandKind::Coprocess(name, command) => self.start_coprocess(name, command),
        }
    }

    #[inline(never)]
    fn subshell(&mut self, list: &List) -> Exec {
        let mut child = self.fork()?;
        child.position.loops = 0;
        child.jobs.table.clear();
        child.run_to_end(|child| child.list(list))
    }

    fn if_command(&mut self, choice: &If) -> Exec {
        for (condition, body) in &choice.branches {
            if self.testing(|shell| shell.list(condition))? == 0 {
                return self.list(body);
            }
        }
        choice.otherwise.as_ref().map_or(Ok(0), |body| self.list(body))
    }

    /// Runs turns until one gives `None`, and handles `break` and `continue`.
    fn repeat(&mut self, mut turn: impl FnMut(&mut Self) -> Exec<Option<u8>>) -> Exec {
        self.position.loops += 1;
        let mut status = 0;
        let outcome = loop {
            status = match self.check_cancel().and_then(|()| turn(self)) {
                Ok(Some(status)) => status,
                Ok(None) => break Ok(status),
                Err(Flow::Continue(1)) => self.status,
                Err(Flow::Continue(levels)) => break Err(Flow::Continue(levels - 1)),
                Err(Flow::Break(1)) => break Ok(self.status),
                Err(Flow::Break(levels)) => break Err(Flow::Break(levels - 1)),
                Err(flow) => break Err(flow),
            };
        };
        self.position.loops -= 1;
        outcome
    }

    fn while_loop(&mut self, repeat: &While) -> Exec {
        self.repeat(|shell| {
            let tested = shell.testing(|shell| shell.list(&repeat.condition));
            // After `break` or `continue` in the condition, its status still says whether the loop is over.
            let status = match tested {
                Err(Flow::Break(1) | Flow::Continue(1)) => shell.status,
                _ => tested?,
            };
            if (status == 0) == repeat.until {
                return Ok(None);
            }
            tested.and_then(|_| shell.list(&repeat.body)).map(Some)
        })
    }

    fn loop_words(&mut self, each: &For) -> Exec<Vec<Vec<u8>>> {
        as_name(each.name.as_bytes()).ok_or_else(|| self.invalid_name(each.name.as_bytes()))?;
        match &each.words {
            Some(words) => self.expand_words(words),
            None => Ok(self.arguments.to_vec()),
        }
    }

    /// Shows the head of a compound command to `set -x` and to the `DEBUG` trap. Returns whether to go on.
    #[inline]
    fn announce_head(&mut self, head: impl Fn() -> Vec<u8>) -> Exec<bool> {
        if self.is_tracing() {
            self.trace(&head());
        }
        self.debug_head(head)
    }

    fn for_loop(&mut self, each: &For) -> Exec {
        let (line, mut words) = (self.line, self.loop_words(each)?.into_iter());
        self.repeat(|shell| {
            let Some(word) = words.next() else { return Ok(None) };
            shell.line = line;
            if !shell.announce_head(|| print::loop_head("for", each))? {
                return Ok(Some(0));
            }
            match shell.vars.get_mut(&each.name).filter(|var| var.is(Attributes::NAMEREF)) {
                Some(reference) => reference.value = Value::scalar(word),
                None => shell.set_variable(&each.name, word, false)?,
            }
            shell.list(&each.body).map(Some)
        })
    }

    fn select(&mut self, each: &For) -> Exec {
        let words = self.loop_words(each)?;
        if !self.announce_head(|| print::loop_head("select", each))? {
            return Ok(0);
        }
        let width = words.len().to_string().len();
        let menu: String =
            (1..).zip(&words).map(|(number, word)| format!("{number:width$}) {}\n", word.as_bstr())).collect();
        let (mut shows_menu, mut ended) = (true, false);
        let status = self.repeat(|shell| {
            while !words.is_empty() {
                if shows_menu {
                    shell.write_stderr(&menu);
                }
                shell.write_stderr(shell.variable("PS3").unwrap_or(b"#? "));
                ended = settled(shell.run_builtin_named(b"read", &[]))? != 0;
                if ended {
                    shell.print("\n")?;
                    break;
                }
                let reply = shell.read(&Place::whole("REPLY")).unwrap_or_default();
                shows_menu = reply.is_empty();
                if !shows_menu {
                    let index = plain_integer(reply.trim_ascii()).and_then(|number| usize::try_from(number - 1).ok());
                    shell.set_variable(
                        &each.name,
                        index.and_then(|index| words.get(index)).cloned().unwrap_or_default(),
                        false,
                    )?;
                    return shell.list(&each.body).map(Some);
                }
            }
            Ok(None)
        })?;
        Ok(if ended { 1 } else { status })
    }

    fn arithmetic_command(&mut self, arithmetic: &Arithmetic) -> Exec<i64> {
        let outer = mem::replace(&mut self.scratch.builtin, "((");
        let value = if self.is_tracing() {
            self.expand_arithmetic(&arithmetic.word.parts, |_| {}).and_then(|text| {
                self.trace(&[b"(( ", &text[..], b" ))"].concat());
                self.evaluate(&text)
            })
        } else {
            self.arithmetic(arithmetic)
        };
        self.scratch.builtin = outer;
        value
    }

    fn arithmetic_for(&mut self, each: &ArithmeticFor) -> Exec {
        let line = self.line;
        let clause = |shell: &mut Self, clause: &Arithmetic| {
            shell.line = line;
            let text = clause.word.text.trim_ascii_start();
            if !shell.debug_head(|| [&b"(("[..], if text.is_empty() { b"1" } else { text }, b"))"].concat())? {
                return Ok(0);
            }
            if text.is_empty() { Ok(1) } else { shell.arithmetic_command(clause) }
        };
        let mut before = &each.start;
        self.repeat(|shell| {
            clause(shell, mem::replace(&mut before, &each.step))?;
            if clause(shell, &each.condition)? == 0 { Ok(None) } else { shell.list(&each.body).map(Some) }
        })
    }

    fn case(&mut self, case: &Case) -> Exec {
        if self.is_tracing() {
            self.trace(&[b"case ", &*case.subject.text, b" in"].concat());
        }
        if !self.debug_head(|| [b"case ", &*case.subject.text, b" in "].concat())? {
            return Ok(0);
        }
        let subject = self.expand_text(&case.subject)?;
        let (mut status, mut falls_through) = (0, false);
        for arm in &case.arms {
            if falls_through || self.selects(arm, &subject)? {
                status = self.list(&arm.body)?;
                match arm.end {
                    ArmEnd::Stop => break,
                    end => falls_through = end == ArmEnd::FallThrough,
                }
            }
        }
        Ok(status)
    }

    fn selects(&mut self, arm: &CaseArm, subject: &[u8]) -> Exec<bool> {
        for word in &arm.patterns {
            if self.word_matches(word, subject, self.options.has(Opt::ExtGlob))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
