//! Simple commands: expanding the words, and finding what the name stands for.

use std::mem;

use heimdall_shell_syntax::ast::{Argument, AssignedValue, Assignment, Name, Redirect, Simple};

use super::{ArrayElement, Exec, Flow, Interp, Opt, Place, settled};
use crate::builtins::{self, Builtin};
use crate::vars::{Value, quote};

/// The array literals among a command's arguments, each with its index.
type Arrays = Vec<(usize, Vec<ArrayElement>)>;

impl Interp {
    /// With `is_final`, the shell ends after this command.
    pub(super) fn simple(&mut self, simple: &Simple, redirects: &[Redirect], is_final: bool) -> Exec {
        self.scratch.substitution_status = None;
        let (mut words, mut arrays) = (Vec::with_capacity(simple.arguments.len()), Vec::new());
        for argument in &simple.arguments {
            match argument {
                Argument::Word(word) => self.expand_word(word, &mut words)?,
                Argument::Assignment(assignment) => self.expand_declaration(assignment, &mut words, &mut arrays)?,
            }
        }
        if words.is_empty() {
            for assignment in &simple.assignments {
                self.assign(assignment).map_err(|flow| self.assignment_failure(flow))?;
            }
            self.last_argument.clear();
            let status = |shell: &mut Self| Ok(shell.scratch.substitution_status.unwrap_or(0));
            return self.redirected(redirects, is_final, false, status);
        }
        let bindings = self.temporary_bindings(&simple.assignments)?;
        if self.is_tracing() {
            let mut shown = words.clone();
            arrays.iter().for_each(|(index, _)| shown[*index] = Place::split_assignment(&words[*index]).0.to_vec());
            self.trace_words(&shown);
        }
        self.position.level += u32::from(mem::take(&mut self.position.is_uncounted));
        let forks = redirects.iter().any(super::redirect::has_effects) && self.is_program(&words);
        self.redirected(redirects, is_final, forks, |shell| {
            if bindings.is_empty() {
                return shell.dispatch(words, arrays, is_final);
            }
            let (lasting, scope) = (shell.is_special_builtin(&words[0]), shell.vars.enter(false));
            bindings.iter().for_each(|(name, value)| shell.vars.bind_temporary(name, value.clone()));
            let outcome = shell.dispatch(words, arrays, is_final);
            if lasting {
                bindings.iter().for_each(|(name, _)| shell.vars.keep_temporary(name));
            }
            shell.vars.leave(scope);
            outcome
        })
    }

    /// Whether bash would start a process for these words.
    fn is_program(&self, words: &[Vec<u8>]) -> bool {
        match words {
            [name, ..] if self.tables.functions.contains_key(name) => false,
            [command, name, ..] if command == b"command" => !name.starts_with(b"-") && self.builtin(name).is_none(),
            _ => self.builtin(&words[0]).is_none(),
        }
    }

    /// Expands the assignments before a command. Each sees the earlier ones, but the redirections see none.
    fn temporary_bindings(&mut self, assignments: &[Assignment]) -> Exec<Vec<(Name, Value)>> {
        let mut bindings = Vec::<(Name, Value)>::new();
        if assignments.is_empty() {
            return Ok(bindings);
        }
        let scope = self.vars.enter(false);
        let outcome = assignments.iter().try_for_each(|assignment| {
            if let Some((name, value)) = bindings.last() {
                self.vars.bind_temporary(name, value.clone());
            }
            settled(self.temporary_binding(assignment).map(|binding| bindings.push(binding)).map(|()| 0)).map(drop)
        });
        self.vars.leave(scope);
        outcome.map(|()| bindings)
    }

    fn assignment_failure(&self, flow: Flow) -> Flow {
        match flow {
            Flow::Fail(status) if self.options.has(Opt::Posix) => Flow::Exit(status),
            _ => flow.aborting(),
        }
    }

    /// Expands an assignment that is an argument of `declare` or its kin.
    fn expand_declaration(
        &mut self,
        assignment: &Assignment,
        words: &mut Vec<Vec<u8>>,
        arrays: &mut Arrays,
    ) -> Exec<()> {
        let mut word = assignment.name.as_bytes().to_vec();
        if let Some(subscript) = &assignment.subscript {
            word.extend([b"[", &*subscript.word.text, b"]"].concat());
        }
        word.extend_from_slice(if assignment.append { b"+=" } else { b"=" });
        match &assignment.value {
            AssignedValue::Scalar(value) if self.expand_braces(value)?.is_some() => {
                let mut values = Vec::new();
                self.expand_word(value, &mut values)?;
                words.extend(values.iter().map(|value| [&word[..], value].concat()));
                return Ok(());
            }
            AssignedValue::Scalar(value) => word.append(&mut self.expand_text(value)?),
            AssignedValue::Array(items) => {
                let asks_for_assoc = words.iter().any(|word| word.starts_with(b"-") && word.contains(&b'A'));
                let elements =
                    self.expand_array(items, asks_for_assoc || self.is_assoc(&Place::whole(assignment.name.clone())))?;
                if self.is_tracing() {
                    let shown = elements.iter().map(|it| match &it.key {
                        Some(key) => [b"[", &*quote::single(key), b"]=", &quote::single(&it.value)].concat(),
                        None => quote::single(&it.value),
                    });
                    self.trace(&[&word[..], b"(", &bstr::join(" ", shown), b")"].concat());
                }
                arrays.push((words.len(), elements));
            }
        }
        words.push(word);
        Ok(())
    }

    fn dispatch(&mut self, mut words: Vec<Vec<u8>>, mut arrays: Arrays, is_final: bool) -> Exec {
        let function = self.tables.functions.get(&words[0]).filter(|_| !self.is_special_builtin(&words[0]));
        if let Some(definition) = function.cloned() {
            let last = words.last().cloned().unwrap_or_default();
            words.remove(0);
            let outcome = self.call_function(definition, words);
            self.last_argument = last;
            return outcome;
        }
        arrays.iter_mut().for_each(|(index, _)| *index = words.len() - *index);
        let ends_in_array = arrays.last().is_some_and(|(from_end, _)| *from_end == 1);
        self.scratch.arrays = arrays;
        let outcome = self.run_command(&words, is_final);
        self.last_argument = words.pop().unwrap_or_default();
        if ends_in_array {
            self.last_argument.pop();
        }
        outcome
    }

    /// Runs a builtin or a program, passing over functions.
    pub fn run_command(&mut self, words: &[Vec<u8>], is_final: bool) -> Exec {
        let Some((name, arguments)) = words.split_first() else { return Ok(0) };
        match self.builtin(name) {
            Some(builtin) => self.run_builtin(builtin, arguments),
            None => self.run_program(words, is_final),
        }
    }

    pub fn builtin(&self, name: &[u8]) -> Option<&'static Builtin> {
        builtins::find(name).filter(|builtin| !self.tables.disabled.contains(&builtin.name))
    }

    /// Whether POSIX's rules for special builtins hold for this name.
    pub fn is_special_builtin(&self, name: &[u8]) -> bool {
        self.options.has(Opt::Posix) && builtins::is_special(name)
    }

    pub fn run_builtin_named(&mut self, name: &[u8], arguments: &[Vec<u8>]) -> Exec {
        let builtin = self.builtin(name);
        let builtin =
            builtin.ok_or_else(|| self.fail(format_args!("{}: not a shell builtin", bstr::BStr::new(name))))?;
        self.run_builtin(builtin, arguments)
    }

    fn run_builtin(&mut self, builtin: &'static Builtin, arguments: &[Vec<u8>]) -> Exec {
        let outer = mem::replace(&mut self.scratch.builtin, builtin.name);
        let outcome = builtin.call(self, arguments);
        self.scratch.builtin = outer;
        match outcome {
            Err(Flow::Fail(status @ 2))
                if outer.is_empty() && !self.position.tested && self.is_special_builtin(builtin.name.as_bytes()) =>
            {
                Err(Flow::Exit(status))
            }
            _ => settled(outcome),
        }
    }
}
