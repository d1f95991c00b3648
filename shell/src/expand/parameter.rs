//! Finding a parameter's value, and the operators that ask whether it has one.

use std::sync::Arc;

use bstr::ByteSlice;
use heimdall_shell_syntax::Parser;
use heimdall_shell_syntax::ast::{Operation, Parameter, ParameterName, Subscript, Word};

use super::{Quoting, Sink};
use crate::exec::{self, Exec, Flow, Interp, Opt, Place};
use crate::vars::{Attributes, Text, Value, decimal};

/// What a parameter stands for.
pub(super) enum Found {
    Unset,
    One(Text),
    /// All the elements of an array, or the positional parameters. `true` is the `*` form.
    All(Value, bool),
}

/// A parameter after indirection and namerefs.
pub(super) struct Subject<'a> {
    pub parameter: &'a Parameter,
    /// Where it is stored, if it is a variable.
    pub place: Option<Place>,
    pub found: Found,
}

impl Interp {
    pub(super) fn expand_parameter(&mut self, parameter: &Parameter, quoting: Quoting, sink: &mut Sink) -> Exec<()> {
        if let Parameter { name, subscript: None, indirect: false, operation: None } = parameter
            && let Some(text) = self.plain_parameter(name)
        {
            self.emit(text, quoting, sink);
            return Ok(());
        }
        let operation = parameter.operation.as_ref();
        match (operation, &parameter.name) {
            (Some(Operation::Names(star)), ParameterName::Variable(prefix)) => {
                let set =
                    self.vars.sorted().into_iter().filter(|(_, var)| var.special || !matches!(var.value, Value::Unset));
                let names: Vec<_> = set
                    .filter(|(name, _)| name.starts_with(&**prefix))
                    .map(|(name, _)| name.as_bytes().to_vec())
                    .collect();
                if *star {
                    self.emit(&names.join(self.joiner()), quoting, sink);
                } else {
                    self.emit_list(&names, false, quoting, sink);
                }
                Ok(())
            }
            (Some(Operation::Length), ParameterName::Special(b'@' | b'*')) => {
                self.emit(&decimal(self.arguments.len()), quoting, sink);
                Ok(())
            }
            _ if parameter.indirect => self.expand_indirect(parameter, quoting, sink),
            _ => self.expand_direct(parameter, operation, quoting, sink),
        }
    }

    #[inline]
    fn plain_parameter(&self, name: &ParameterName) -> Option<&[u8]> {
        match name {
            ParameterName::Variable(name) => Some(self.vars.get(name)?.plain()?),
            ParameterName::Positional(0) => Some(&self.script_name),
            ParameterName::Positional(number) => Some(self.arguments.get(number - 1)?),
            ParameterName::Special(_) => None,
        }
    }

    fn expand_indirect(&mut self, parameter: &Parameter, quoting: Quoting, sink: &mut Sink) -> Exec<()> {
        let operation = parameter.operation.as_ref();
        if let (ParameterName::Variable(name), None) = (&parameter.name, &parameter.subscript)
            && self.vars.get(name).is_some_and(|var| var.is(Attributes::NAMEREF))
        {
            let target = self.final_reference(name);
            let target = target.ok_or_else(|| self.abort(format_args!("{name}: invalid indirect expansion")))?;
            let subject = Subject { parameter, place: None, found: Found::One(target) };
            return self.operate(subject, operation, quoting, sink);
        }
        let subject = self.subject(parameter)?;
        let text = match &subject.found {
            Found::One(text) => text.to_vec(),
            Found::All(value, _) if value.len() > 0 => value.items().join(&b' '),
            _ if subject.place.as_ref().is_some_and(|place| self.var_at(place).is_none()) => {
                return Err(self.abort(format_args!("{}: invalid indirect expansion", label(parameter))));
            }
            _ => {
                return self.operate(Subject { found: Found::Unset, place: None, parameter }, operation, quoting, sink);
            }
        };
        self.check_stack()?;
        let mut parser = Parser::new(&text, self.line);
        match parser.parameter_reference() {
            Ok(Some(target)) if parser.rest().is_empty() => self.expand_direct(&target, operation, quoting, sink),
            _ => Err(self.abort(format_args!("{}: invalid variable name", text.as_bstr()))),
        }
    }

    fn expand_direct(
        &mut self,
        parameter: &Parameter,
        operation: Option<&Operation>,
        quoting: Quoting,
        sink: &mut Sink,
    ) -> Exec<()> {
        // The positional parameters are used where they lie, since they may be many.
        match (&parameter.name, operation) {
            (&ParameterName::Special(which @ (b'@' | b'*')), None) => {
                self.emit_list(self.arguments.iter(), which == b'*', quoting, sink)
            }
            (&ParameterName::Special(which @ (b'@' | b'*')), Some(Operation::Slice(offset, length))) => {
                let (first, count) = self.element_range(self.arguments.len() as i64 + 1, offset, length.as_ref())?;
                let arguments = self.arguments[(first as usize).max(1) - 1..].iter().map(Vec::as_slice);
                let chosen = (first == 0).then_some(&*self.script_name).into_iter().chain(arguments);
                self.emit_list(chosen.take(count), which == b'*', quoting, sink);
            }
            _ => {
                let subject = self.subject(parameter)?;
                self.operate(subject, operation, quoting, sink)?;
            }
        }
        Ok(())
    }

    fn subject<'a>(&mut self, parameter: &'a Parameter) -> Exec<Subject<'a>> {
        let one = |text: Option<Vec<u8>>| text.map_or(Found::Unset, |text| Found::One(Arc::new(text)));
        let name = match parameter.name {
            ParameterName::Variable(ref name) => name,
            ParameterName::Special(which @ (b'@' | b'*')) => {
                let found = Found::All(Value::list(self.arguments.iter().cloned()), which == b'*');
                return Ok(Subject { parameter, place: None, found });
            }
            ParameterName::Special(which) => {
                return Ok(Subject { parameter, place: None, found: one(self.special_parameter(which)) });
            }
            ref name => {
                return Ok(Subject {
                    parameter,
                    place: None,
                    found: one(self.plain_parameter(name).map(<[u8]>::to_vec)),
                });
            }
        };
        let subscript = parameter.subscript.as_ref().map(|subscript| match subscript {
            Subscript::At => exec::Subscript::All(false),
            Subscript::Star => exec::Subscript::All(true),
            Subscript::Element(element) => exec::Subscript::Parsed(element),
        });
        let place = self.place(name, subscript)?;
        let found = match place.all {
            Some(star) => Found::All(self.value_at(&place), star),
            None => self.read(&place).map_or(Found::Unset, Found::One),
        };
        Ok(Subject { parameter, place: Some(place), found })
    }

    fn special_parameter(&self, which: u8) -> Option<Vec<u8>> {
        match which {
            b'#' => Some(decimal(self.arguments.len())),
            b'?' => Some(decimal(self.status)),
            b'$' => Some(decimal(self.shell_pid)),
            b'!' => self.jobs.last_pid.map(decimal),
            _ => Some(self.option_letters()),
        }
    }

    fn operate(
        &mut self,
        subject: Subject,
        operation: Option<&Operation>,
        quoting: Quoting,
        sink: &mut Sink,
    ) -> Exec<()> {
        if let Some(Operation::Test { operator, colon, word }) = operation {
            return self.test_parameter(subject, (*operator, *colon), word, quoting, sink);
        }
        if self.options.has(Opt::NoUnset) {
            self.require_set(&subject, operation)?;
        }
        let found = match operation {
            Some(operation) => self.apply_operation(subject, operation)?,
            None => subject.found,
        };
        self.emit_found(&found, quoting, sink);
        Ok(())
    }

    fn require_set(&self, subject: &Subject, operation: Option<&Operation>) -> Exec<()> {
        let counts = matches!(operation, Some(Operation::Length));
        match (&subject.found, &subject.place) {
            (Found::Unset, Some(place)) if counts && place.key.is_some() && !self.is_unset(place) => Ok(()),
            (Found::All(Value::Unset, _), Some(place)) if counts => {
                Err(self.abort(format_args!("{}: unbound variable", place.name)))
            }
            (Found::Unset, _) => Err(self.unbound(&label(subject.parameter))),
            _ => Ok(()),
        }
    }

    fn emit_found(&self, found: &Found, quoting: Quoting, sink: &mut Sink) {
        match found {
            Found::Unset => {}
            Found::One(text) => self.emit(text, quoting, sink),
            Found::All(value, star) => self.emit_list(value.iter(), *star, quoting, sink),
        }
    }

    /// `${name:-word}` and its kin.
    fn test_parameter(
        &mut self,
        subject: Subject,
        (operator, colon): (u8, bool),
        word: &Word,
        quoting: Quoting,
        sink: &mut Sink,
    ) -> Exec<()> {
        let missing = match &subject.found {
            Found::Unset => true,
            Found::One(text) => colon && text.is_empty(),
            Found::All(value, star) => {
                let runs_together = value.len() == 1 || (*star && quoting == Quoting::Double && self.ifs().is_empty());
                value.len() == 0 || (colon && runs_together && value.iter().all(<[u8]>::is_empty))
            }
        };
        if missing == (operator == b'+') {
            // An empty "${list[@]+word}" must vanish as "${list[@]}" does.
            if !missing || matches!(&subject.found, Found::All(value, _) if value.len() == 0) {
                self.emit_found(&subject.found, quoting, sink);
            }
            return Ok(());
        }
        let Subject { parameter, place, found } = subject;
        drop(found);
        match operator {
            b'=' => {
                let text = self.expand_text(word)?;
                let place =
                    place.ok_or_else(|| self.abort(format_args!("{}: cannot assign in this way", label(parameter))))?;
                self.write(&place, text, false)?;
                self.emit(&self.read(&place).unwrap_or_default(), quoting, sink);
                Ok(())
            }
            b'?' => Err(self.missing_parameter(parameter, colon, word)?),
            _ if quoting == Quoting::Double => {
                let outer = sink.saw_empty_list;
                self.expand_parts(&word.parts, quoting, sink)?;
                sink.saw_empty_list = outer;
                Ok(())
            }
            _ => self.expand_parts(&word.parts, Quoting::Operand, sink),
        }
    }

    fn missing_parameter(&mut self, parameter: &Parameter, colon: bool, word: &Word) -> Exec<Flow> {
        let message = match (word.parts.is_empty(), colon) {
            (true, true) => b"parameter null or not set".to_vec(),
            (true, false) => b"parameter not set".to_vec(),
            (false, _) => self.expand_text(word)?,
        };
        Ok(self.fatal(format_args!("{}: {}", label(parameter).trim_start_matches('$'), message.as_bstr())))
    }
}

/// How messages name a parameter.
fn label(parameter: &Parameter) -> String {
    match (&parameter.name, &parameter.subscript) {
        (ParameterName::Variable(name), None) => name.to_string(),
        (ParameterName::Variable(name), Some(Subscript::At)) => format!("{name}[@]"),
        (ParameterName::Variable(name), Some(Subscript::Star)) => format!("{name}[*]"),
        (ParameterName::Variable(name), Some(Subscript::Element(it))) => format!("{name}[{}]", it.word.text.as_bstr()),
        (ParameterName::Positional(number), _) => format!("${number}"),
        (ParameterName::Special(which), _) => format!("${}", char::from(*which)),
    }
}
