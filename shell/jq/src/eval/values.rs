//! The expressions that make new values: operators, constructors, builtins and assignments.

use std::mem::take;

use heimdall_json::{Map, Value};
use smallvec::SmallVec;

use super::item::{Item, Located};
use super::scope::Scope;
use super::{Last, Machine, Sink, flush};
use crate::error::{Result, abbreviate, bad_key, error, too_large, within_limits};
use crate::operators::{MAX_ELEMENTS, Operator};
use crate::paths;
use crate::syntax::ast::Expr;

pub(super) type Values = SmallVec<[Value; 4]>;

/// Which of several expressions changes most slowly while all their combinations are made.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outermost {
    First,
    Last,
}

/// Several paths, end to end.
#[derive(Default)]
struct Paths {
    keys: Vec<Value>,
    ends: Vec<usize>,
}

impl Paths {
    fn iter(&self) -> impl Iterator<Item = &[Value]> {
        let starts = [&0].into_iter().chain(&self.ends);
        starts.zip(&self.ends).map(|(start, end)| &self.keys[*start..*end])
    }
}

/// Adds the path of an output of a path expression.
pub(super) fn append_path(item: &Located, keys: &mut Vec<Value>) -> Result<()> {
    if !item.is_in_place() {
        return Err(error(format_args!("Invalid path expression with result {}", abbreviate(item.value()))));
    }
    item.append_path(keys);
    Ok(())
}

impl<'p> Machine<'p, '_> {
    /// Calls `finish` with the input and each combination of the outputs of `parts`. `known` are those chosen so far.
    pub(super) fn combine<T>(
        &self,
        (parts, outermost): (&'p [Expr], Outermost),
        mut known: Values,
        input: Value,
        scope: &Scope<'p>,
        sink: Sink<T>,
        finish: &impl Fn(Value, &mut [Value], Sink<T>) -> Last<T>,
    ) -> Last<T> {
        while known.len() < parts.len() {
            let part = &parts[if outermost == Outermost::First { known.len() } else { parts.len() - 1 - known.len() }];
            let last = match (part, known.last()) {
                (Expr::Literal(value), _) => Some(value.clone()),
                (Expr::ValueOfKey, Some(key)) => Some(paths::index(&input, key)?),
                _ => self.run(part, input.clone(), scope, &mut |value| {
                    let known = known.iter().cloned().chain([value]).collect();
                    flush(self.combine((parts, outermost), known, input.clone(), scope, sink, finish), sink)
                })?,
            };
            let Some(last) = last else { return Ok(None) };
            known.push(last);
        }
        if outermost == Outermost::Last {
            known.reverse();
        }
        finish(input, &mut known, sink)
    }

    #[inline(never)]
    pub(super) fn calculate(&self, expr: &'p Expr, input: Value, scope: &Scope<'p>, sink: Sink<Value>) -> Last<Value> {
        match expr {
            Expr::Binary(operator, parts) => {
                self.chain((&parts[1], input.clone(), scope), input, sink, |right, input, sink| {
                    self.chain((&parts[0], input, scope), right, sink, |left, right, _| {
                        operator.apply(left, right).map(Some)
                    })
                })
            }
            Expr::Array(items) => within_limits(self.collect(items, input, scope)?.into()).map(Some),
            Expr::Object(parts) => {
                let finish = |_, parts: &mut [Value], _: Sink<Value>| object(parts).map(Some);
                self.combine((parts, Outermost::First), Values::new(), input, scope, sink, &finish)
            }
            Expr::Native(native, arguments) => {
                let finish = |input, arguments: &mut [Value], _: Sink<Value>| {
                    within_limits(native(self.host, input, arguments)?).map(Some)
                };
                self.combine((arguments, Outermost::Last), Values::new(), input, scope, sink, &finish)
            }
            Expr::Assign(operator, parts) => {
                self.chain((&parts[1], input.clone(), scope), input, sink, |operand, input, _| {
                    self.assign(&parts[0], *operator, operand, input, scope).map(Some)
                })
            }
            Expr::Update(parts) => self.update(parts, input, scope).map(Some),
            _ => self.run(expr, input, scope, sink),
        }
    }

    pub(super) fn collect(&self, expr: &'p Expr, input: Value, scope: &Scope<'p>) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        self.emit(expr, input, scope, &mut |item| {
            items.push(item);
            if items.len() > MAX_ELEMENTS { Err(too_large()) } else { Ok(()) }
        })?;
        Ok(items)
    }

    /// Finding all paths before the first change lets go of the input, which can then be changed in place.
    fn find_paths(&self, expr: &'p Expr, input: &Value, scope: &Scope<'p>) -> Result<Paths> {
        let mut found = Paths::default();
        self.emit(expr, Located::root(input.clone()), scope, &mut |item| {
            append_path(&item, &mut found.keys)?;
            found.ends.push(found.keys.len());
            if found.ends.len() + found.keys.len() > 2 * MAX_ELEMENTS { Err(too_large()) } else { Ok(()) }
        })?;
        Ok(found)
    }

    #[inline(never)]
    fn assign(
        &self,
        targets: &'p Expr,
        operator: Operator,
        operand: Value,
        mut whole: Value,
        scope: &Scope<'p>,
    ) -> Result {
        for path in self.find_paths(targets, &whole, scope)?.iter() {
            self.cancel.check()?;
            let old = if operator == Operator::Replace { Value::Null } else { paths::take(&mut whole, path)? };
            paths::set(&mut whole, path, operator.apply(old, operand.clone())?)?;
        }
        Ok(whole)
    }

    /// `|=`. A path whose update has no output is deleted, after all the others have been updated.
    #[inline(never)]
    fn update(&self, [targets, update]: &'p [Expr; 2], mut whole: Value, scope: &Scope<'p>) -> Result {
        let found = self.find_paths(targets, &whole, scope)?;
        // If one path may lead through another, what is to be deleted must stay readable until the end.
        let may_overlap = found.iter().any(|path| Some(&path.len()) != found.ends.first());
        let mut emptied = Vec::new();
        for path in found.iter() {
            self.cancel.check()?;
            let old = if may_overlap { paths::get(whole.clone(), path)? } else { paths::take(&mut whole, path)? };
            match self.first(update, old, scope)? {
                Some(new) => paths::set(&mut whole, path, new)?,
                None => emptied.push(path),
            }
        }
        paths::delete(whole, emptied)
    }
}

/// From keys and values in turn.
fn object(parts: &mut [Value]) -> Result {
    let mut map = Map::with_capacity(parts.len() / 2);
    for [key, value] in parts.as_chunks_mut().0 {
        match take(key) {
            Value::String(key) => map.insert(key.into_key(), take(value)),
            other => return Err(error(bad_key(&other))),
        }
    }
    within_limits(map.into())
}
