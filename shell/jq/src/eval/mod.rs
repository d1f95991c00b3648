//! Runs a compiled program.
//!
//! An expression hands its outputs to a [`Sink`], but it returns one that it knows to be its last. By then it holds
//! nothing, which matters twice: the next step is the only holder of the value and can change it in place, and a call
//! in the last position takes no stack.

mod bindings;
mod generators;
mod item;
mod scope;
mod values;

use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;

use heimdall_base::CancelToken;
use heimdall_command::{Failure, stack};
use heimdall_json::{Nested, Value};

use self::item::Item;
use self::scope::Scope;
use super::Host;
use super::error::{Result, Stop, abbreviate, cannot_iterate, error};
use super::paths;
use super::syntax::ast::{Expr, Program};

type Sink<'s, T> = &'s mut dyn FnMut(T) -> Result<()>;
/// An expression's last output, if it was not handed to the sink.
type Last<T> = Result<Option<T>>;

/// Hands a last output to the sink after all, because more work follows.
#[inline]
fn flush<T>(last: Last<T>, sink: Sink<T>) -> Result<()> {
    last?.map_or(Ok(()), sink)
}

#[cold]
fn too_deep() -> Stop {
    Failure::new("error: calls nest too deeply: look for recursion that never ends").into()
}

pub(super) struct Machine<'p, 'h> {
    program: &'p Program,
    host: &'p Host<'h>,
    cancel: &'p CancelToken,
    labels: Cell<usize>,
}

impl<'p, 'h> Machine<'p, 'h> {
    pub fn new(program: &'p Program, host: &'p Host<'h>) -> Self {
        Self { program, host, cancel: host.context.cancel(), labels: Cell::new(0) }
    }

    /// Runs the program on one input.
    pub fn process(&self, input: Value, sink: Sink<Value>) -> Result<()> {
        self.emit(&self.program.main, input, &Scope::default(), sink)
    }

    #[inline]
    fn check(&self) -> Result<()> {
        if stack::is_exhausted() {
            return Err(too_deep());
        }
        Ok(self.cancel.check()?)
    }

    /// Hands every output to the sink.
    fn emit<T: Item>(&self, expr: &'p Expr, input: T, scope: &Scope<'p>, sink: Sink<T>) -> Result<()> {
        flush(self.run(expr, input, scope, sink), sink)
    }

    /// Calls `next` with each output of `expr`, and with `kept`, which the last call gets without a copy.
    #[inline]
    fn chain<A: Item, K: Clone, B>(
        &self,
        (expr, input, scope): (&'p Expr, A, &Scope<'p>),
        kept: K,
        sink: Sink<B>,
        mut next: impl FnMut(A, K, Sink<B>) -> Last<B>,
    ) -> Last<B> {
        let last = self.run(expr, input, scope, &mut |output| flush(next(output, kept.clone(), sink), sink))?;
        last.map_or(Ok(None), |output| next(output, kept, sink))
    }

    #[inline]
    fn run<T: Item>(&self, expr: &'p Expr, input: T, scope: &Scope<'p>, sink: Sink<T>) -> Last<T> {
        match expr {
            Expr::Identity => Ok(Some(input)),
            Expr::Literal(value) => Ok(Some(input.with_value(value.clone()))),
            Expr::Variable(slot) => Ok(Some(input.with_value(scope.variable(*slot).clone()))),
            _ => self.run_compound(expr, input, scope, sink),
        }
    }

    /// What stands in the last position of an expression becomes the next turn of the loop.
    fn run_compound<T: Item>(&self, mut expr: &'p Expr, mut input: T, scope: &Scope<'p>, sink: Sink<T>) -> Last<T> {
        let mut scope = Cow::Borrowed(scope);
        loop {
            self.check()?;
            match expr {
                Expr::Identity | Expr::Literal(_) | Expr::Variable(_) => return self.run(expr, input, &scope, sink),
                Expr::Pipe(parts) => {
                    let [left, right] = &**parts;
                    let last = self.run(left, input, &scope, &mut |item| self.emit(right, item, &scope, sink))?;
                    let Some(last) = last else { return Ok(None) };
                    (expr, input) = (right, last);
                }
                Expr::Comma(parts) => {
                    let Some((last, others)) = parts.split_last() else { return Ok(None) };
                    for part in others {
                        self.emit(part, input.clone(), &scope, sink)?;
                    }
                    expr = last;
                }
                Expr::If(parts) => {
                    let branch = |condition: Value| &parts[if condition.is_true() { 1 } else { 2 }];
                    let mut each = |condition| self.emit(branch(condition), input.clone(), &scope, sink);
                    let Some(last) = self.run(&parts[0], input.value().clone(), &scope, &mut each)? else {
                        return Ok(None);
                    };
                    expr = branch(last);
                }
                Expr::Alternative(parts) => {
                    let mut has_output = false;
                    let last = self.run(&parts[0], input.clone(), &scope, &mut |item| {
                        has_output |= item.value().is_true();
                        if item.value().is_true() { self.check().and_then(|()| sink(item)) } else { Ok(()) }
                    })?;
                    let last = last.filter(|item| item.value().is_true());
                    if has_output || last.is_some() {
                        return Ok(last);
                    }
                    expr = &parts[1];
                }
                Expr::Bind(parts) => {
                    let Some(inner) = self.bind(parts, &input, &scope, sink)? else { return Ok(None) };
                    (expr, scope) = (&parts.1, Cow::Owned(inner));
                }
                Expr::Call { function, scope: visible, arguments } => {
                    let function = &self.program.functions[*function];
                    let outer = visible.map(|slot| scope.at(slot).clone()).unwrap_or_default();
                    let mut each = |inner| self.emit(&function.body, input.clone(), &inner, sink);
                    let inner = self.pass(&function.parameters, arguments, input.value(), &scope, outer, &mut each)?;
                    let Some(inner) = inner else { return Ok(None) };
                    (expr, scope) = (&function.body, Cow::Owned(inner));
                }
                Expr::Parameter(slot) => {
                    let (argument, caller) = scope.closure(*slot).clone();
                    (expr, scope) = (argument, Cow::Owned(caller));
                }
                Expr::Index(parts, is_optional) => return self.index(parts, *is_optional, input, &scope, sink),
                Expr::Each(target, is_optional) => return self.each(target, *is_optional, input, &scope, sink),
                Expr::Try(parts) => return self.attempt(parts, input, &scope, sink),
                Expr::Label(body) => return self.label(body, input, &scope, sink),
                Expr::Reduce(parts) => return self.reduce(parts, input, &scope, sink),
                Expr::Foreach(parts) => return self.foreach(parts, input, &scope, sink),
                Expr::Generator(generator, arguments) => {
                    return self.generate(*generator, arguments, input, &scope, sink);
                }
                _ => {
                    let (input, place) = input.split();
                    let last = self.calculate(expr, input, &scope, &mut |value| sink(T::join(value, place.clone())))?;
                    return Ok(last.map(|value| T::join(value, place)));
                }
            }
        }
    }

    #[inline(never)]
    fn index<T: Item>(
        &self,
        parts: &'p [Expr; 2],
        is_optional: bool,
        input: T,
        scope: &Scope<'p>,
        sink: Sink<T>,
    ) -> Last<T> {
        let [target, key] = parts;
        let index_each = |key: &Value, input: T, sink: Sink<T>| {
            self.chain((target, input, scope), (), sink, |item, (), _| child(item, key, is_optional))
        };
        match key {
            Expr::Literal(key) => index_each(key, input, sink),
            _ => self.chain((key, input.value().clone(), scope), input, sink, |key, input, sink| {
                index_each(&key, input, sink)
            }),
        }
    }

    #[inline(never)]
    fn each<T: Item>(
        &self,
        target: &'p Expr,
        is_optional: bool,
        input: T,
        scope: &Scope<'p>,
        sink: Sink<T>,
    ) -> Last<T> {
        self.chain((target, input, scope), (), sink, |item, (), sink| self.children(item, is_optional, sink))
    }

    /// `.[]`
    fn children<T: Item>(&self, item: T, is_optional: bool, sink: Sink<T>) -> Last<T> {
        if !item.is_in_place() {
            let shown = abbreviate(item.value());
            return Err(error(format_args!("Invalid path expression near attempt to iterate through {shown}")));
        }
        let (value, place) = item.split();
        let numbered = |(at, item): (usize, Value)| T::child(&place, || at.into(), item);
        match value {
            // Items that leave an array which nothing else holds can be changed in place.
            Value::Array(items) if Rc::strong_count(&items) == 1 => {
                self.hand_out(Nested::take(items).into_iter().enumerate().map(numbered), sink)
            }
            Value::Array(items) => self.hand_out(items.iter().cloned().enumerate().map(numbered), sink),
            Value::Object(map) => {
                self.hand_out(map.iter().map(|(key, item)| T::child(&place, || key.clone().into(), item.clone())), sink)
            }
            _ if is_optional => Ok(None),
            other => Err(cannot_iterate(&other)),
        }
    }

    /// Outputs the items, which must not have effects, since it looks one ahead.
    fn hand_out<T>(&self, mut items: impl Iterator<Item = Result<T>>, sink: Sink<T>) -> Last<T> {
        let Some(mut current) = items.next() else { return Ok(None) };
        for next in items {
            self.cancel.check()?;
            sink(std::mem::replace(&mut current, next)?)?;
        }
        current.map(Some)
    }

    /// `try`, which must not catch what goes wrong further on, in the sink.
    #[inline(never)]
    fn attempt<T: Item>(&self, [body, handler]: &'p [Expr; 2], input: T, scope: &Scope<'p>, sink: Sink<T>) -> Last<T> {
        let (value, place) = input.split();
        let mut sink_failed = false;
        let outcome = self.run(body, T::join(value, place.clone()), scope, &mut |item| {
            let outcome = self.check().and_then(|()| sink(item));
            sink_failed = outcome.is_err();
            outcome
        });
        match outcome {
            Err(Stop::Error(error)) if !sink_failed => self.run(handler, T::join(error, place), scope, sink),
            other => other,
        }
    }

    /// As in jq, `break` raises an object that `try` can catch.
    #[inline(never)]
    fn label<T: Item>(&self, body: &'p Expr, input: T, scope: &Scope<'p>, sink: Sink<T>) -> Last<T> {
        let label = Value::object([("__jq", self.labels.replace(self.labels.get() + 1).into())]);
        match self.run(body, input, &scope.clone().with(label.clone()), sink) {
            Err(Stop::Error(error)) if error == label => Ok(None),
            other => other,
        }
    }
}

/// `.[key]`
#[inline]
fn child<T: Item>(item: T, key: &Value, is_optional: bool) -> Last<T> {
    if !item.is_in_place() {
        let (key, value) = (abbreviate(key), abbreviate(item.value()));
        return Err(error(format_args!("Invalid path expression near attempt to access element {key} of {value}")));
    }
    let (value, place) = item.split();
    let found =
        if is_optional { paths::lookup(&value, key).and_then(Result::ok) } else { Some(paths::index(&value, key)?) };
    found.map(|found| T::child(&place, || key.clone(), found)).transpose()
}
