//! A compiled program. Every name has been resolved to a place.

use heimdall_json::Value;

use crate::builtins::Native;
use crate::operators::Operator;

/// How many bindings lie between the innermost one and the one that is meant.
pub(crate) type Slot = usize;

pub(crate) struct Program {
    pub main: Expr,
    pub functions: Vec<Function>,
}

#[derive(Default)]
pub(crate) struct Function {
    pub parameters: Vec<Parameter>,
    pub body: Expr,
}

#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    /// It is written with `$`, so the function runs once for each output of the argument.
    pub is_value: bool,
    /// The body calls it. If not, a call need not keep the caller's bindings alive.
    pub is_called: bool,
}

#[derive(Default)]
pub(crate) enum Expr {
    #[default]
    Identity,
    Literal(Value),
    Variable(Slot),
    /// `target[key]`, and whether a `?` follows. A slice's key is an object with `start` and `end`.
    Index(Box<[Expr; 2]>, bool),
    /// `target[]`, and whether a `?` follows.
    Each(Box<Expr>, bool),
    Pipe(Box<[Expr; 2]>),
    /// With no parts it is `empty`.
    Comma(Vec<Expr>),
    Array(Box<Expr>),
    /// Keys and values in turn.
    Object(Vec<Expr>),
    /// In an object, the value of `{"\(key)"}`: the input, indexed with the key before it.
    ValueOfKey,
    Binary(Operator, Box<[Expr; 2]>),
    Alternative(Box<[Expr; 2]>),
    /// The condition and both branches. `and` and `or` are made of it.
    If(Box<[Expr; 3]>),
    /// The body and the handler.
    Try(Box<[Expr; 2]>),
    /// `source as patterns | body`
    Bind(Box<(Binding, Expr)>),
    /// With the start and the update.
    Reduce(Box<(Binding, [Expr; 2])>),
    /// With the start, the update and the extraction.
    Foreach(Box<(Binding, [Expr; 3])>),
    /// Binds a value that `break` raises as an error.
    Label(Box<Expr>),
    /// `paths = value`, or with an operator `paths += value` and its kin.
    Assign(Operator, Box<[Expr; 2]>),
    /// `paths |= update`
    Update(Box<[Expr; 2]>),
    Call {
        function: usize,
        /// The innermost binding that the function sees, if any.
        scope: Option<Slot>,
        arguments: Vec<Expr>,
    },
    /// A call of a function's parameter.
    Parameter(Slot),
    Native(Native, Vec<Expr>),
    Generator(Generator, Vec<Expr>),
}

/// The builtins that run their arguments themselves, have several outputs, or follow paths.
#[derive(Clone, Copy)]
pub(crate) enum Generator {
    Path,
    GetPath,
    Descend,
    First,
    Last,
    Limit,
    Skip,
    Range,
    Inputs,
    Substitute,
}

/// `source as pattern ?// pattern`
pub(crate) struct Binding {
    pub source: Expr,
    pub patterns: Vec<Pattern>,
}

/// Takes a value apart. Part 0 is the value, and each step makes the next part.
#[derive(Default)]
pub(crate) struct Pattern {
    /// An earlier part, and the key to index it with.
    pub steps: Vec<(usize, Expr)>,
    /// The part that each variable gets. One that only another pattern of the binding has is null.
    pub variables: Vec<Option<usize>>,
}

impl Expr {
    pub const EMPTY: Self = Self::Comma(Vec::new());

    pub fn literal(value: impl Into<Value>) -> Self {
        Self::Literal(value.into())
    }

    pub fn as_literal(&self) -> Option<&Value> {
        if let Self::Literal(value) = self { Some(value) } else { None }
    }

    pub fn pipe(self, next: Self) -> Self {
        if let Self::Identity = self { next } else { Self::Pipe(Box::new([self, next])) }
    }

    pub fn index(self, key: Self) -> Self {
        Self::Index(Box::new([self, key]), false)
    }

    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        Self::If(Box::new([self, then, otherwise]))
    }

    /// `[self]`, which is a literal if its items are.
    pub fn collect(self) -> Self {
        let parts = if let Self::Comma(parts) = &self { parts } else { std::slice::from_ref(&self) };
        let items: Option<Value> = parts.iter().map(|part| part.as_literal().cloned()).collect();
        items.map_or_else(|| Self::Array(Box::new(self)), Self::Literal)
    }

    /// An object of keys and values in turn, which is a literal if they all are.
    pub fn object(parts: Vec<Self>) -> Self {
        let entries = parts.as_chunks().0.iter();
        let entries: Option<Vec<_>> =
            entries.map(|[key, value]| Some((key.as_literal()?.as_str()?, value.as_literal()?.clone()))).collect();
        match entries.map(Value::object) {
            Some(object) => Self::Literal(object),
            None => Self::Object(parts),
        }
    }
}
