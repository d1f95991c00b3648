//! The bindings that a part of a running program sees: a chain, with the innermost first.

use std::rc::Rc;

use heimdall_json::Value;

use super::too_deep;
use crate::error::Result;
use crate::syntax::ast::{Expr, Slot};

/// How many bindings may hold on to each other. Dropping them recurses that far.
const MAX_CHAIN: u32 = 20_000;

#[derive(Clone, Default)]
pub(super) struct Scope<'p>(Option<Rc<Binding<'p>>>);

/// An argument, with the scope of the call that passed it.
pub(super) type Closure<'p> = (&'p Expr, Scope<'p>);

struct Binding<'p> {
    value: Value,
    closure: Option<Closure<'p>>,
    outer: Scope<'p>,
    chain: u32,
}

impl<'p> Scope<'p> {
    fn chain(&self) -> u32 {
        self.0.as_ref().map_or(0, |binding| binding.chain)
    }

    pub fn with(self, value: Value) -> Self {
        Self(Some(Rc::new(Binding { value, closure: None, chain: self.chain() + 1, outer: self })))
    }

    pub fn with_argument(self, value: Value, closure: Option<Closure<'p>>) -> Result<Self> {
        let chain = closure.as_ref().map_or(0, |(_, scope)| scope.chain()).max(self.chain()) + 1;
        if chain > MAX_CHAIN {
            return Err(too_deep());
        }
        Ok(Self(Some(Rc::new(Binding { value, closure, outer: self, chain }))))
    }

    fn innermost(&self) -> &Binding<'p> {
        self.0.as_ref().expect("the compiler counts the bindings")
    }

    /// The scope whose innermost binding is the one at `slot`.
    pub fn at(&self, slot: Slot) -> &Self {
        (0..slot).fold(self, |scope, _| &scope.innermost().outer)
    }

    pub fn variable(&self, slot: Slot) -> &Value {
        &self.at(slot).innermost().value
    }

    pub fn closure(&self, slot: Slot) -> &Closure<'p> {
        self.at(slot).innermost().closure.as_ref().expect("the compiler marks the parameters that are called")
    }
}
