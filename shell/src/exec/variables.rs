//! Reading and writing variables, through namerefs, subscripts and attributes.

use std::sync::Arc;

use bstr::ByteSlice;
use heimdall_shell_syntax::arith::{Expr, closing_bracket};
use heimdall_shell_syntax::ast::{Arithmetic, Name};
use heimdall_shell_syntax::{Parser, WordContext, as_name, name_len};

use super::{Exec, Flow, Interp, Opt};
use crate::expand::{Case, change_case};
use crate::vars::{Attributes, Key, Text, Value, Var, decimal};

/// Bash follows this many namerefs in a row.
const MAX_NAMEREFS: usize = 8;

/// A subscript that has not been evaluated.
#[derive(Clone, Copy)]
pub(crate) enum Subscript<'a> {
    /// `@`, or with `true`, `*`.
    All(bool),
    Parsed(&'a Arithmetic),
    /// From a value or from inside an arithmetic expression.
    Text(&'a [u8], Option<&'a Expr>),
}

/// A variable or an element, with namerefs followed and the subscript evaluated.
#[derive(Clone)]
pub(crate) struct Place {
    pub name: Name,
    /// An index is negative only if it lies before the array's start.
    pub key: Option<Key>,
    /// The subscript is `@`, or with `true`, `*`.
    pub all: Option<bool>,
    /// The global binding is meant, even if a local one hides it.
    pub global: bool,
}

impl Place {
    pub fn whole(name: impl Into<Name>) -> Self {
        Self { name: name.into(), key: None, all: None, global: false }
    }

    /// Splits `name` or `name[subscript]`.
    pub fn parse(text: &[u8]) -> Option<(&str, Option<Subscript<'_>>)> {
        let (name, brackets) = text.split_at(name_len(text));
        let subscript = match brackets {
            [] => None,
            b"[@]" => Some(Subscript::All(false)),
            b"[*]" => Some(Subscript::All(true)),
            [b'[', inside @ .., b']'] if !inside.is_empty() => Some(Subscript::Text(inside, None)),
            _ => return None,
        };
        Some((as_name(name)?, subscript))
    }

    /// Splits `name[subscript]+=value` before its operator.
    pub fn split_assignment(text: &[u8]) -> (&[u8], &[u8]) {
        let mut end = name_len(text);
        if text[end..].starts_with(b"[") {
            end += closing_bracket(&text[end..]).map_or(0, |at| at + 1);
        }
        match text[end..].find_byte(b'=') {
            Some(at) if text[..end + at].ends_with(b"+") => text.split_at(end + at - 1),
            Some(at) => text.split_at(end + at),
            None => (text, b""),
        }
    }

    pub(super) fn has_bad_key(&self) -> bool {
        matches!(&self.key, Some(Key::Index(..0))) || matches!(&self.key, Some(Key::Name(name)) if name.is_empty())
    }
}

impl Interp {
    /// The text of a variable that the shell itself consults.
    #[inline]
    pub fn variable(&self, name: &str) -> Option<&[u8]> {
        self.vars.get(name)?.value.get(None)
    }

    /// Sets a variable that the shell itself maintains, unless it is read-only.
    pub fn define(&mut self, name: &str, value: Value) {
        let var = self.vars.entry(name);
        if !var.is(Attributes::READONLY) {
            let kind = if matches!(value, Value::Indexed(_)) { Attributes::INDEXED } else { Attributes::NONE };
            (var.attributes, var.value) = (var.attributes.without(Attributes::ARRAY) | kind, value);
        }
    }

    #[inline]
    pub fn var_at(&self, place: &Place) -> Option<&Var> {
        if place.global { self.vars.global(&place.name) } else { self.vars.get(&place.name) }
    }

    /// The variable, made if need be.
    pub fn entry_at(&mut self, place: &Place) -> &mut Var {
        if place.global { self.vars.global_entry(&place.name) } else { self.vars.entry(&place.name) }
    }

    /// The whole value.
    pub fn value_at(&self, place: &Place) -> Value {
        match self.var_at(place) {
            Some(var) if var.special => self.special_value(&place.name).unwrap_or_else(|| var.value.clone()),
            Some(var) if !var.is(Attributes::NAMEREF) => var.value.clone(),
            _ => Value::Unset,
        }
    }

    /// Whether the whole variable has no value.
    pub fn is_unset(&self, place: &Place) -> bool {
        matches!(self.value_at(place), Value::Unset)
    }

    pub fn place(&mut self, name: &Name, subscript: Option<Subscript>) -> Exec<Place> {
        let mut place = Place::whole(name.clone());
        for followed in 0.. {
            let reference = self.var_at(&place).filter(|var| var.is(Attributes::NAMEREF));
            let Some(Value::Scalar(target)) = reference.map(|var| var.value.clone()) else { break };
            let Some((name, inner)) = Place::parse(&target) else { break };
            if followed == MAX_NAMEREFS || *name == *place.name {
                self.error(format_args!("warning: {}: circular name reference", place.name));
                place.global = true;
                break;
            }
            place.name = name.into();
            match (inner, subscript) {
                (None, _) => {}
                (Some(inner), None) => return self.subscripted(place, inner),
                _ => return Err(self.fail(format_args!("`{}': not a valid identifier", target.as_bstr()))),
            }
        }
        match subscript {
            Some(subscript) => self.subscripted(place, subscript),
            None => Ok(place),
        }
    }

    /// What the last nameref of a chain names, unless it has no value or the chain has no end.
    pub fn final_reference(&self, name: &str) -> Option<Text> {
        let mut reference = self.vars.get(name)?;
        for _ in 0..MAX_NAMEREFS {
            let Value::Scalar(target) = &reference.value else { return None };
            let next = as_name(target).and_then(|name| self.vars.get(name));
            match next.filter(|next| next.is(Attributes::NAMEREF) && !std::ptr::eq(*next, reference)) {
                Some(next) => reference = next,
                None => return Some(target.clone()),
            }
        }
        None
    }

    /// The place that an argument such as `name[1]` stands for.
    pub fn place_named(&mut self, text: &[u8]) -> Exec<Place> {
        let (name, subscript) = Place::parse(text).ok_or_else(|| self.invalid_name(text))?;
        self.place(&name.into(), subscript)
    }

    pub fn invalid_name(&self, text: &[u8]) -> Flow {
        self.fail(format_args!("`{}': not a valid identifier", text.as_bstr()))
    }

    pub fn subscripted(&mut self, mut place: Place, subscript: Subscript) -> Exec<Place> {
        let is_assoc = self.var_at(&place).is_some_and(|var| var.is(Attributes::ASSOC));
        let expands = |text: &[u8]| text.find_byteset("$`\\'\"").is_some();
        self.check_stack()?;
        place.key = Some(match subscript {
            Subscript::All(star) => return Ok(Place { all: Some(star), ..place }),
            Subscript::Parsed(parsed) if is_assoc => Key::Name(self.expand_text(&parsed.word)?),
            Subscript::Parsed(parsed) => Key::Index(self.strictly(|shell| shell.arithmetic(parsed))?),
            Subscript::Text(text, _) if is_assoc => {
                // The text may have been expanded already, as in `unset "map[$key]"`.
                let is_key = |shell: &Self| shell.value_at(&place).get(Some(&Key::Name(text.to_vec()))).is_some();
                let is_final = self.options.has(Opt::AssocExpandOnce) && !matches!(self.scratch.builtin, "" | "((");
                let parsed = (expands(text) && !is_final && !is_key(self))
                    .then(|| Parser::new(text, self.line).word(WordContext::Operand(b"")));
                Key::Name(if let Some(Ok(word)) = parsed { self.expand_text(&word)? } else { text.to_vec() })
            }
            Subscript::Text(text, Some(expr)) => {
                Key::Index(self.strictly(|shell| shell.evaluate_compiled(expr, text))?)
            }
            Subscript::Text(text, None) if expands(text) => {
                let expanded = self.expand_source(text, WordContext::Arithmetic(b""))?;
                Key::Index(self.strictly(|shell| shell.evaluate(&expanded))?)
            }
            Subscript::Text(text, None) => Key::Index(self.strictly(|shell| shell.evaluate(text))?),
        });
        if let Some(Key::Index(index @ ..0)) = place.key {
            place.key = Some(Key::Index(index.saturating_add(self.value_at(&place).end())));
        }
        Ok(place)
    }

    /// Evaluates a subscript. A fault in one is worse than other faults in arithmetic.
    #[inline]
    pub(super) fn strictly(&mut self, evaluate: impl FnOnce(&mut Self) -> Exec<i64>) -> Exec<i64> {
        let builtin = std::mem::take(&mut self.scratch.builtin);
        let value = evaluate(self);
        self.scratch.builtin = builtin;
        value.map_err(|flow| if matches!(flow, Flow::Fail(_)) { self.discard() } else { flow })
    }

    /// One value, if it is set.
    pub fn read(&self, place: &Place) -> Option<Text> {
        if place.has_bad_key() {
            self.error(format_args!("{}: bad array subscript", place.name));
        }
        match self.value_at(place) {
            Value::Scalar(text) if place.key.is_none() => Some(text),
            value => value.get(place.key.as_ref()).map(|text| Arc::new(text.to_vec())),
        }
    }

    pub fn check_writable(&self, place: &Place) -> Exec<()> {
        if self.var_at(place).is_some_and(|var| var.is(Attributes::READONLY)) {
            self.error(format_args!("{}: readonly variable", place.name));
            return Err(if self.options.has(Opt::ErrExit) { Flow::Exit(1) } else { Flow::Fail(1) });
        }
        Ok(())
    }

    /// Assigns to a variable by name.
    pub fn set_variable(&mut self, name: &Name, text: Vec<u8>, append: bool) -> Exec<()> {
        let most = self.limits().value_bytes;
        let converts = Attributes::READONLY | Attributes::INTEGER | Attributes::CASE | Attributes::NAMEREF;
        if !self.options.has(Opt::AllExport)
            && let Some(var) = self.vars.get_mut(name).filter(|var| !var.special && !var.is(converts))
            && let Value::Scalar(old) = &mut var.value
            && let Some(old) = Arc::get_mut(old).filter(|old| old.len() + text.len() <= most)
        {
            store(old, text, append);
            return Ok(());
        }
        let place = self.place(name, None)?;
        self.write(&place, text, append)
    }

    pub fn write(&mut self, place: &Place, mut text: Vec<u8>, mut append: bool) -> Exec<()> {
        self.check_writable(place)?;
        if place.has_bad_key() || place.all.is_some() {
            self.error(format_args!("{}: bad array subscript", place.name));
            return Err(Flow::Fail(1));
        }
        let (attributes, special) =
            self.var_at(place).map_or_else(Default::default, |var| (var.attributes, var.special));
        if attributes.has(Attributes::NAMEREF) {
            if !self.var_at(place).is_some_and(|var| matches!(var.value, Value::Unset)) {
                return Err(Flow::Fail(1));
            }
            Place::parse(&text).ok_or_else(|| self.invalid_name(&text))?;
        } else if attributes.has(Attributes::INTEGER | Attributes::CASE) {
            (text, append) = (self.converted(place, attributes, text, append)?, false);
        }
        if special {
            self.special_assigned(place, &text);
        }
        let exports = self.options.has(Opt::AllExport) && place.key.is_none();
        let var = self.entry_at(place);
        if exports {
            var.add(Attributes::EXPORT);
        }
        if !append && place.key.is_none() && matches!(var.value, Value::Scalar(_)) {
            var.value = Value::scalar(text);
            return Ok(());
        }
        let slot = var.slot(place.key.as_ref());
        store(slot, text, append);
        let (bytes, elements) = (slot.len(), var.value.len());
        self.check_value_size(bytes).and_then(|()| self.check_word_count(elements))
    }

    /// The whole new value of a variable with these attributes, once `text` is assigned or appended to it.
    pub(super) fn converted(
        &mut self,
        place: &Place,
        attributes: Attributes,
        mut text: Vec<u8>,
        append: bool,
    ) -> Exec<Vec<u8>> {
        let old = if append { self.read(place) } else { None };
        if attributes.has(Attributes::INTEGER) {
            let old = old.map_or(Ok(0), |old| self.evaluate(&old));
            let sum = old.and_then(|old| Ok(old.wrapping_add(self.evaluate(&text)?)));
            return sum.map(decimal).map_err(|flow| if matches!(flow, Flow::Fail(_)) { self.discard() } else { flow });
        }
        if let Some(old) = old {
            text = [&old[..], &text].concat();
        }
        if attributes.has(Attributes::CASE) {
            let case = if attributes.has(Attributes::UPPER) { Case::Upper } else { Case::Lower };
            text = change_case(&text, case, true, |_| true);
        }
        if attributes.has(Attributes::CAPITALIZE) {
            text = change_case(&text, Case::Upper, false, |_| true);
        }
        Ok(text)
    }

    /// Removes a variable or an element.
    pub fn unset(&mut self, place: &Place) -> Exec<()> {
        let Some(var) = self.var_at(place) else { return Ok(()) };
        if var.is(Attributes::READONLY) {
            return Err(self.fail(format_args!("{}: cannot unset: readonly variable", place.name)));
        }
        if place.has_bad_key() {
            return Err(self.fail(format_args!("{}: bad array subscript", place.name)));
        }
        let is_array = var.is(Attributes::ARRAY);
        match (&place.key, place.all) {
            (None, None) if self.options.has(Opt::LocalVarUnset) && !var.is_global() && !var.is_temporary() => {
                let var = self.entry_at(place);
                (var.value, var.attributes) = (Value::Unset, Attributes::NONE);
            }
            (None, None) => self.vars.unset(&place.name),
            (Some(Key::Index(0)), _) if !is_array => self.vars.unset(&place.name),
            _ if !is_array => return Err(self.fail(format_args!("{}: not an array variable", place.name))),
            (key, all) => match (&mut self.entry_at(place).value, key) {
                (Value::Indexed(array), Some(Key::Index(index))) => Arc::make_mut(array).remove(*index),
                (Value::Indexed(array), _) => *array = Arc::default(),
                (Value::Assoc(array), Some(Key::Name(name))) => Arc::make_mut(array).remove(name),
                (Value::Assoc(array), _) => Arc::make_mut(array).remove(if all == Some(true) { b"*" } else { b"@" }),
                _ => {}
            },
        }
        Ok(())
    }
}

fn store(slot: &mut Vec<u8>, text: Vec<u8>, append: bool) {
    if append { slot.extend_from_slice(&text) } else { *slot = text }
}
