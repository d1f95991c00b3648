//! Assignment words, and array literals.

use bstr::ByteSlice;
use heimdall_shell_syntax::Parser;
use heimdall_shell_syntax::ast::{ArrayItem, AssignedValue, Assignment, Name};
use heimdall_shell_syntax::print::assignment_text;

use super::{Exec, Interp, Place, Subscript};
use crate::vars::{Attributes, Key, Value, quote};

/// An expanded item of an array literal.
pub(crate) struct ArrayElement {
    pub key: Option<Vec<u8>>,
    pub append: bool,
    pub value: Vec<u8>,
}

impl From<Vec<u8>> for ArrayElement {
    fn from(value: Vec<u8>) -> Self {
        Self { key: None, append: false, value }
    }
}

impl Interp {
    /// Carries out an assignment that stands without a command.
    pub(super) fn assign(&mut self, assignment: &Assignment) -> Exec<()> {
        let Assignment { name, subscript, append, value, .. } = assignment;
        match (value, subscript) {
            (AssignedValue::Scalar(word), _) => {
                let text = self.expand_text(word)?;
                self.trace_assignment(assignment, &text);
                match subscript {
                    None => self.set_variable(name, text, *append),
                    Some(subscript) if subscript.word.text.is_empty() => {
                        Err(self.fail(format_args!("{name}[]: bad array subscript")))
                    }
                    Some(subscript) => {
                        let place = self.place(name, Some(Subscript::Parsed(subscript)))?;
                        if place.has_bad_key() {
                            return Err(self.abort(format_args!(
                                "{name}[{}]: bad array subscript",
                                subscript.word.text.as_bstr()
                            )));
                        }
                        self.write(&place, text, *append)
                    }
                }
            }
            (AssignedValue::Array(_), Some(subscript)) => Err(self
                .fail(format_args!("{name}[{}]: cannot assign list to array member", subscript.word.text.as_bstr()))),
            (AssignedValue::Array(items), None) => {
                if self.is_tracing() {
                    self.trace(&assignment_text(assignment));
                }
                let place = self.place(name, None)?;
                let elements = self.expand_array(items, self.is_assoc(&place))?;
                self.assign_array(&place, elements, *append)
            }
        }
    }

    /// What an assignment that stands before a command binds.
    pub(super) fn temporary_binding(&mut self, assignment: &Assignment) -> Exec<(Name, Value)> {
        if let Some(subscript) = &assignment.subscript {
            return Err(self.invalid_name(&[assignment.name.as_bytes(), b"[", &subscript.word.text, b"]"].concat()));
        }
        let mut text = match &assignment.value {
            AssignedValue::Scalar(word) => self.expand_text(word)?,
            AssignedValue::Array(_) => assignment_text(assignment).split_once_str("=").unwrap_or_default().1.to_vec(),
        };
        self.trace_assignment(assignment, &text);
        let place = self.place(&assignment.name, None)?;
        self.check_writable(&place)?;
        if assignment.append {
            let attributes = self.var_at(&place).map_or(Attributes::NONE, |var| var.attributes);
            text = self.converted(&place, attributes, text, true)?;
        }
        Ok((place.name, Value::scalar(text)))
    }

    fn trace_assignment(&mut self, assignment: &Assignment, text: &[u8]) {
        if self.is_tracing() {
            let target = Place::split_assignment(&assignment.text).0;
            self.trace_value(target, assignment.append, text);
        }
    }

    pub fn trace_value(&mut self, target: &[u8], append: bool, text: &[u8]) {
        let value = if text.is_empty() { Vec::new() } else { quote::traced(text) };
        self.trace(&[target, if append { b"+=" } else { b"=" }, &value].concat());
    }

    pub fn is_assoc(&self, place: &Place) -> bool {
        self.var_at(place).is_some_and(|var| var.is(Attributes::ASSOC))
    }

    pub fn expand_array(&mut self, items: &[ArrayItem], is_assoc: bool) -> Exec<Vec<ArrayElement>> {
        let (mut elements, mut fields, mut bytes) = (Vec::with_capacity(items.len()), Vec::new(), 0);
        for item in items {
            if let Some(key) = item.key.as_ref().filter(|_| !is_assoc)
                && self.expand_braces(&item.value)?.is_some()
            {
                // Bash expands the braces of the whole item, which then is plain text.
                let operator: &[u8] = if item.append { b"]+=" } else { b"]=" };
                let head = [b"[", &self.expand_text(&key.word)?[..], operator].concat();
                self.expand_word(&item.value, &mut fields)?;
                bytes += fields.iter().map(|field| head.len() + field.len()).sum::<usize>();
                self.check_value_size(bytes)?;
                elements.extend(fields.drain(..).map(|field| ArrayElement::from([&head[..], &field].concat())));
            } else if is_assoc || item.key.is_some() {
                let key = item.key.as_ref().map(|key| self.expand_text(&key.word)).transpose()?;
                elements.push(ArrayElement { key, append: item.append, value: self.expand_text(&item.value)? });
            } else {
                self.expand_word(&item.value, &mut fields)?;
                bytes += fields.iter().map(Vec::len).sum::<usize>();
                elements.extend(fields.drain(..).map(ArrayElement::from));
            }
            self.check_word_count(elements.len())?;
            self.check_value_size(bytes)?;
        }
        Ok(elements)
    }

    /// Expands an array literal that came as text, as in `declare -a "list=(1 2)"`.
    pub fn expand_array_text(&mut self, text: &[u8], is_assoc: bool) -> Exec<Vec<ArrayElement>> {
        self.check_stack()?;
        let items = Parser::new(text, self.line).array_items().map_err(|error| self.fail(error.message))?;
        self.expand_array(&items, is_assoc)
    }

    /// Replaces an array's elements, or adds to them.
    pub fn assign_array(&mut self, place: &Place, elements: Vec<ArrayElement>, append: bool) -> Exec<()> {
        self.check_writable(place)?;
        if place.key.is_some() || place.all.is_some() {
            return Err(self.fail(format_args!("{}: cannot assign list to array member", place.name)));
        }
        let is_assoc = self.is_assoc(place);
        // In bash, `map=([key]+=more)` adds to what the key held before.
        let before = if is_assoc && !append { self.value_at(place) } else { Value::Unset };
        let var = self.entry_at(place);
        var.attributes = var.attributes.without(Attributes::NAMEREF);
        var.make_array(if is_assoc { Attributes::ASSOC } else { Attributes::INDEXED });
        if !append || matches!(var.value, Value::Unset) {
            var.clear();
        }
        let mut next = var.value.end();
        let mut place = place.clone();
        let in_pairs = is_assoc && elements.first().is_some_and(|first| first.key.is_none());
        let mut elements = elements.into_iter();
        while let Some(ArrayElement { key, append: mut adds, mut value }) = elements.next() {
            let key = match key {
                _ if in_pairs => {
                    Key::Name(std::mem::replace(&mut value, elements.next().map(|it| it.value).unwrap_or_default()))
                }
                Some(key) if is_assoc => Key::Name(key),
                None if is_assoc => {
                    self.error(format_args!(
                        "{}: {}: must use subscript when assigning associative array",
                        place.name,
                        value.as_bstr()
                    ));
                    continue;
                }
                Some(key) => match self.strictly(|shell| shell.evaluate(&key))? {
                    index @ ..0 => Key::Index(index.saturating_add(self.value_at(&place).end())),
                    index => Key::Index(index),
                },
                None => Key::Index(next),
            };
            if let Key::Index(index) = key {
                next = index.saturating_add(1);
            } else if adds && !append {
                value.splice(..0, before.get(Some(&key)).unwrap_or_default().iter().copied());
                adds = false;
            }
            place.key = Some(key);
            self.write(&place, value, adds)?;
        }
        Ok(())
    }
}
