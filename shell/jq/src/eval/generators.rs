//! The builtins that run their arguments themselves, have several outputs, or follow paths.

use heimdall_json::Value;

use super::item::{Item, Located};
use super::scope::Scope;
use super::values::{Outermost, Values, append_path};
use super::{Last, Machine, Sink, flush};
use crate::builtins::Matcher;
use crate::error::{Result, Stop, error, within_limits};
use crate::operators::{Operator, add};
use crate::paths;
use crate::syntax::ast::{Expr, Generator};

/// The count of `limit` or `skip`.
fn as_count(count: Value, name: &str) -> Result<f64> {
    if count.order(&0.0.into()).is_lt() {
        return Err(error(format_args!("{name} doesn't support negative count")));
    }
    // jq counts down, so anything but a number gets the error of a subtraction.
    count.as_number().map_or_else(|| Operator::Subtract.apply(count, 1.0.into()).map(|_| 0.0), Ok)
}

impl<'p> Machine<'p, '_> {
    #[inline(never)]
    pub(super) fn generate<T: Item>(
        &self,
        generator: Generator,
        arguments: &'p [Expr],
        input: T,
        scope: &Scope<'p>,
        sink: Sink<T>,
    ) -> Last<T> {
        match generator {
            Generator::First => self.first(&arguments[0], input, scope),
            Generator::Last => {
                let mut latest = None;
                self.emit(&arguments[0], input, scope, &mut |item| {
                    latest = Some(item);
                    Ok(())
                })?;
                Ok(latest)
            }
            Generator::Limit | Generator::Skip | Generator::GetPath => {
                self.chain((&arguments[0], input.value().clone(), scope), input, sink, |given, input, sink| {
                    match generator {
                        Generator::Limit => self.limit(as_count(given, "limit")?, &arguments[1], input, scope, sink),
                        Generator::Skip => self.skip(as_count(given, "skip")?, &arguments[1], input, scope, sink),
                        _ => follow(input, paths::steps(&given)?).map(Some),
                    }
                })
            }
            Generator::Descend => self.descend(input, sink).map(|()| None),
            Generator::Path | Generator::Range | Generator::Inputs | Generator::Substitute => {
                let (input, place) = input.split();
                let sink = &mut |value| sink(T::join(value, place.clone()));
                let last = self.generate_values(generator, arguments, input, scope, sink)?;
                Ok(last.map(|value| T::join(value, place)))
            }
        }
    }

    fn generate_values(
        &self,
        generator: Generator,
        arguments: &'p [Expr],
        input: Value,
        scope: &Scope<'p>,
        sink: Sink<Value>,
    ) -> Last<Value> {
        match generator {
            Generator::Path => self.chain((&arguments[0], Located::root(input), scope), (), sink, |item, (), _| {
                let mut keys = Vec::new();
                append_path(&item, &mut keys)?;
                within_limits(keys.into()).map(Some)
            }),
            Generator::Range => {
                let finish = |_, bounds: &mut [Value], sink: Sink<Value>| self.range(bounds, sink);
                self.combine((arguments, Outermost::First), Values::new(), input, scope, sink, &finish)
            }
            Generator::Substitute => {
                let finish = |input, given: &mut [Value], sink: Sink<Value>| {
                    let results = self.substitute(input, &given[0], &given[1], &arguments[2], scope)?;
                    self.hand_out(results.into_iter().map(Ok), sink)
                };
                self.combine((&arguments[..2], Outermost::First), Values::new(), input, scope, sink, &finish)
            }
            _ => {
                while let Some(value) = self.host.next_input()? {
                    self.cancel.check()?;
                    sink(value)?;
                }
                Ok(None)
            }
        }
    }

    pub(super) fn first<T: Item>(&self, expr: &'p Expr, input: T, scope: &Scope<'p>) -> Last<T> {
        self.limit(1.0, expr, input, scope, &mut |_| Ok(()))
    }

    fn limit<T: Item>(&self, mut count: f64, expr: &'p Expr, input: T, scope: &Scope<'p>, sink: Sink<T>) -> Last<T> {
        if count == 0.0 {
            return Ok(None);
        }
        let mut last = None;
        let outcome = self.run(expr, input, scope, &mut |item| {
            count -= 1.0;
            if count > 0.0 {
                return self.check().and_then(|()| sink(item));
            }
            last = Some(item);
            Err(Stop::Enough)
        });
        if last.is_some() { Ok(last) } else { outcome }
    }

    fn skip<T: Item>(&self, mut count: f64, expr: &'p Expr, input: T, scope: &Scope<'p>, sink: Sink<T>) -> Last<T> {
        self.chain((expr, input, scope), (), sink, |item, (), _| {
            count -= 1.0;
            self.check().map(|()| (count < 0.0).then_some(item))
        })
    }

    /// `..`
    fn descend<T: Item>(&self, item: T, sink: Sink<T>) -> Result<()> {
        self.check()?;
        sink(item.clone())?;
        let mut each = |child| self.descend(child, sink);
        flush(self.children(item, true, &mut each), &mut each)
    }

    fn range(&self, bounds: &[Value], sink: Sink<Value>) -> Last<Value> {
        let [Some(mut at), Some(end), Some(step)] = [0, 1, 2].map(|index| bounds[index].as_number()) else {
            return Err(error("Range bounds must be numeric"));
        };
        // The start keeps its digits.
        let mut start = Some(bounds[0].clone());
        let numbers = std::iter::from_fn(|| {
            let current = at;
            at += step;
            let is_within = (step > 0.0 && current < end) || (step < 0.0 && current > end);
            is_within.then(|| Ok(start.take().unwrap_or(current.into())))
        });
        self.hand_out(numbers, sink)
    }

    /// `sub` and `gsub`. The nth result is made of the nth output of each replacement.
    fn substitute(
        &self,
        input: Value,
        pattern: &Value,
        flags: &Value,
        replacement: &'p Expr,
        scope: &Scope<'p>,
    ) -> Result<Vec<Value>> {
        let matcher = Matcher::new(self.host, &input, pattern, flags)?;
        let (mut results, mut copied) = (Vec::new(), 0);
        matcher.for_each(&mut |found| {
            let gap = Value::from(&matcher.text[copied..found.span.start]);
            copied = found.span.end;
            let replacements = self.collect(replacement, matcher.named_groups(&found), scope)?;
            results.resize(results.len().max(replacements.len()), Value::Null);
            for (result, new) in results.iter_mut().zip(replacements) {
                *result = add(std::mem::take(result), add(gap.clone(), new)?)?;
            }
            Ok(())
        })?;
        if results.is_empty() {
            return Ok(vec![input.clone()]);
        }
        results.into_iter().map(|result| add(result, matcher.text[copied..].into())).collect()
    }
}

/// `getpath`
fn follow<T: Item>(start: T, path: &[Value]) -> Result<T> {
    if !start.is_in_place() {
        let found = paths::get(start.value().clone(), path)?;
        return Ok(start.with_value(found));
    }
    path.iter().try_fold(start, |item, key| {
        let (value, place) = item.split();
        T::child(&place, || key.clone(), paths::index(&value, key)?)
    })
}
