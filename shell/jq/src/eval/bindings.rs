//! The expressions that bind names: `as`, `reduce`, `foreach` and calls.

use std::mem::take;

use heimdall_json::Value;

use super::item::Item;
use super::scope::Scope;
use super::{Last, Machine, Sink, flush};
use crate::error::{Result, Stop};
use crate::paths::index;
use crate::syntax::ast::{Binding, Expr, Parameter, Pattern};

impl<'p> Machine<'p, '_> {
    /// Outputs a scope for each way in which the pattern takes the value apart.
    #[inline]
    fn destructure(
        &self,
        pattern: &'p Pattern,
        value: Value,
        scope: &Scope<'p>,
        sink: Sink<Scope<'p>>,
    ) -> Last<Scope<'p>> {
        if let ([], [_]) = (&pattern.steps[..], &pattern.variables[..]) {
            return Ok(Some(scope.clone().with(value)));
        }
        self.take_steps(pattern, vec![value], scope, sink)
    }

    /// `parts` are those that the steps so far have made.
    fn take_steps(
        &self,
        pattern: &'p Pattern,
        mut parts: Vec<Value>,
        scope: &Scope<'p>,
        sink: Sink<Scope<'p>>,
    ) -> Last<Scope<'p>> {
        while let Some((parent, key)) = pattern.steps.get(parts.len() - 1) {
            let parent = &parts[*parent];
            let last = self.run(key, parent.clone(), scope, &mut |key| {
                let parts = parts.iter().cloned().chain([index(parent, &key)?]).collect();
                flush(self.take_steps(pattern, parts, scope, sink), sink)
            })?;
            let Some(key) = last else { return Ok(None) };
            parts.push(index(parent, &key)?);
        }
        let values = pattern.variables.iter().map(|part| part.map(|part| parts[part].clone()).unwrap_or_default());
        Ok(Some(values.fold(scope.clone(), Scope::with)))
    }

    /// Runs `body` with the first of the patterns that, together with the body, raises no error.
    #[inline]
    fn try_patterns(&self, binding: &'p Binding, value: Value, scope: &Scope<'p>, body: Sink<Scope<'p>>) -> Result<()> {
        let Some((last, others)) = binding.patterns.split_last() else { return Ok(()) };
        for pattern in others {
            match flush(self.destructure(pattern, value.clone(), scope, body), body) {
                Err(Stop::Error(_)) => {}
                outcome => return outcome,
            }
        }
        flush(self.destructure(last, value, scope, body), body)
    }

    /// `source as patterns | body`. It leaves the last run of the body to the caller, and gives the scope for that.
    #[inline(never)]
    pub(super) fn bind<T: Item>(
        &self,
        (binding, body): &'p (Binding, Expr),
        input: &T,
        scope: &Scope<'p>,
        sink: Sink<T>,
    ) -> Last<Scope<'p>> {
        let source = (&binding.source, input.value().clone(), scope);
        self.chain(source, (), &mut |inner| self.emit(body, input.clone(), &inner, sink), |value, (), body| {
            match &binding.patterns[..] {
                [pattern] => self.destructure(pattern, value, scope, body),
                _ => self.try_patterns(binding, value, scope, body).map(|()| None),
            }
        })
    }

    #[inline(never)]
    pub(super) fn reduce<T: Item>(
        &self,
        (binding, [start, update]): &'p (Binding, [Expr; 2]),
        input: T,
        scope: &Scope<'p>,
        sink: Sink<T>,
    ) -> Last<T> {
        self.chain((start, input.clone(), scope), input, sink, |start, input, _| {
            let (mut state, place) = start.split();
            self.emit(&binding.source, input, scope, &mut |item| {
                let (value, place) = item.split();
                self.try_patterns(binding, value, scope, &mut |inner| {
                    self.emit(update, T::join(take(&mut state), place.clone()), &inner, &mut |new| {
                        state = new.split().0;
                        Ok(())
                    })
                })
            })?;
            Ok(Some(T::join(state, place)))
        })
    }

    #[inline(never)]
    pub(super) fn foreach<T: Item>(
        &self,
        (binding, [start, update, extract]): &'p (Binding, [Expr; 3]),
        input: T,
        scope: &Scope<'p>,
        sink: Sink<T>,
    ) -> Last<T> {
        self.chain((start, input.value().clone(), scope), input, sink, |mut state, input, sink| {
            self.emit(&binding.source, input, scope, &mut |item| {
                let (value, place) = item.split();
                self.try_patterns(binding, value, scope, &mut |inner| {
                    self.emit(update, T::join(take(&mut state), place.clone()), &inner, &mut |new| {
                        state = new.value().clone();
                        self.emit(extract, new, &inner, sink)
                    })
                })
            })?;
            Ok(None)
        })
    }

    /// Adds the arguments of a call to the scope `inner`. Outputs one for each combination of the `$` parameters.
    #[inline(never)]
    pub(super) fn pass(
        &self,
        parameters: &[Parameter],
        arguments: &'p [Expr],
        input: &Value,
        caller: &Scope<'p>,
        mut inner: Scope<'p>,
        sink: Sink<Scope<'p>>,
    ) -> Last<Scope<'p>> {
        for (at, (parameter, argument)) in parameters.iter().zip(arguments).enumerate() {
            let closure = parameter.is_called.then(|| match argument {
                // Passing a parameter on must not wrap it again at each level of a recursion.
                Expr::Parameter(slot) => caller.closure(*slot).clone(),
                _ => (argument, caller.clone()),
            });
            let mut value = Value::Null;
            if parameter.is_value {
                let last = self.run(argument, input.clone(), caller, &mut |value| {
                    let inner = inner.clone().with_argument(value, closure.clone())?;
                    flush(self.pass(&parameters[at + 1..], &arguments[at + 1..], input, caller, inner, sink), sink)
                })?;
                let Some(last) = last else { return Ok(None) };
                value = last;
            }
            inner = inner.with_argument(value, closure)?;
        }
        Ok(Some(inner))
    }
}
