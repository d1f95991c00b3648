//! The variable store. It knows scopes and attributes; what an assignment means is the executor's affair.
//!
//! Each name maps to its innermost binding, which links to the one that it hides. So a look-up costs the
//! same at any call depth.

mod assoc;
mod indexed;
mod layers;
pub(crate) mod quote;

use std::ops::BitOr;
use std::sync::Arc;

use heimdall_shell_syntax::ast::Name;
use serde::{Deserialize, Serialize};

use self::layers::Layers;

pub(crate) use self::assoc::{Assoc, bucket_hash};
pub(crate) use self::indexed::Indexed;

/// Bytes that a subshell shares with its parent until one of them writes.
pub(crate) type Text = Arc<Vec<u8>>;

#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) enum Value {
    /// Declared, but never assigned.
    #[default]
    Unset,
    Scalar(Text),
    Indexed(Arc<Indexed>),
    Assoc(Arc<Assoc>),
}

/// Which element of an array.
#[derive(Clone)]
pub(crate) enum Key {
    Index(i64),
    Name(Vec<u8>),
}

impl Value {
    pub fn scalar(text: impl Into<Vec<u8>>) -> Self {
        Self::Scalar(Arc::new(text.into()))
    }

    pub fn list(items: impl IntoIterator<Item = impl Into<Vec<u8>>>) -> Self {
        Self::Indexed(Arc::new(items.into_iter().map(Into::into).collect()))
    }

    /// One element. Without a key it is element 0, and a scalar is its own element 0.
    pub fn get(&self, key: Option<&Key>) -> Option<&[u8]> {
        match (self, key) {
            (Self::Scalar(text), None | Some(Key::Index(0))) => Some(text),
            (Self::Indexed(array), None) => array.get(0),
            (Self::Indexed(array), Some(Key::Index(index))) => array.get(*index),
            (Self::Assoc(array), None) => array.get(b"0"),
            (Self::Assoc(array), Some(Key::Name(name))) => array.get(name),
            _ => None,
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Unset => 0,
            Self::Scalar(_) => 1,
            Self::Indexed(array) => array.len(),
            Self::Assoc(array) => array.len(),
        }
    }

    /// The index after the last one.
    pub fn end(&self) -> i64 {
        match self {
            Self::Indexed(array) => array.end(),
            other => other.len() as i64,
        }
    }

    pub fn iter(&self) -> Box<dyn Iterator<Item = &[u8]> + '_> {
        match self {
            Self::Unset | Self::Scalar(_) => Box::new(self.get(None).into_iter()),
            Self::Indexed(array) => Box::new(array.iter().map(|(_, item)| item)),
            Self::Assoc(array) => Box::new(array.iter().map(|(_, item)| item)),
        }
    }

    pub fn items(&self) -> Vec<Vec<u8>> {
        self.iter().map(<[u8]>::to_vec).collect()
    }

    pub fn keys(&self) -> Vec<Vec<u8>> {
        match self {
            Self::Unset => Vec::new(),
            Self::Scalar(_) => vec![b"0".to_vec()],
            Self::Indexed(array) => array.iter().map(|(index, _)| decimal(index)).collect(),
            Self::Assoc(array) => array.iter().map(|(key, _)| key.to_vec()).collect(),
        }
    }
}

pub(crate) fn decimal(number: impl itoa::Integer) -> Vec<u8> {
    itoa::Buffer::new().format(number).into()
}

/// A set of the attributes that `declare` gives.
#[derive(Clone, Copy, Default, Deserialize, Eq, PartialEq, Serialize)]
pub(crate) struct Attributes(u16);

impl Attributes {
    /// In the order of the bits, which is the order that bash prints.
    const LETTERS: &[u8] = b"aAinrtxclu";
    pub const NONE: Self = Self(0);
    pub const INDEXED: Self = Self(1);
    pub const ASSOC: Self = Self(1 << 1);
    pub const INTEGER: Self = Self(1 << 2);
    pub const NAMEREF: Self = Self(1 << 3);
    pub const READONLY: Self = Self(1 << 4);
    pub const TRACE: Self = Self(1 << 5);
    pub const EXPORT: Self = Self(1 << 6);
    pub const CAPITALIZE: Self = Self(1 << 7);
    pub const LOWER: Self = Self(1 << 8);
    pub const UPPER: Self = Self(1 << 9);
    pub const ARRAY: Self = Self(Self::INDEXED.0 | Self::ASSOC.0);
    pub const CASE: Self = Self(Self::CAPITALIZE.0 | Self::LOWER.0 | Self::UPPER.0);

    pub fn from_letter(letter: u8) -> Self {
        Self(Self::LETTERS.iter().position(|&known| known == letter).map_or(0, |bit| 1 << bit))
    }

    pub fn letters(self) -> Vec<u8> {
        Self::LETTERS.iter().copied().filter(|&letter| self.has(Self::from_letter(letter))).collect()
    }

    /// Whether it has any of these.
    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    pub fn without(self, these: Self) -> Self {
        Self(self.0 & !these.0)
    }
}

impl BitOr for Attributes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Var {
    pub value: Value,
    pub attributes: Attributes,
    /// The shell computes the value, as with `RANDOM`, or watches assignments, as with `OPTIND`.
    pub special: bool,
    #[serde(skip)]
    scope: u32,
    /// It was bound by an assignment before a command.
    #[serde(skip)]
    temporary: bool,
    #[serde(skip)]
    hidden: Option<Arc<Var>>,
}

impl Var {
    pub fn is(&self, any: Attributes) -> bool {
        self.attributes.has(any)
    }

    pub fn add(&mut self, attributes: Attributes) {
        self.attributes = self.attributes | attributes;
    }

    pub fn is_global(&self) -> bool {
        self.scope == 0
    }

    pub fn is_temporary(&self) -> bool {
        self.temporary
    }

    /// The value of an ordinary scalar.
    #[inline]
    pub fn plain(&self) -> Option<&Text> {
        match &self.value {
            Value::Scalar(text) if !self.special && !self.is(Attributes::NAMEREF) => Some(text),
            _ => None,
        }
    }

    /// This binding and those that it hides, from the inside out.
    pub fn bindings(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |var| var.hidden.as_deref())
    }

    /// What a program finds in its environment.
    pub fn exported(&self) -> Option<&[u8]> {
        let visible = self.bindings().find(|var| var.is(Attributes::EXPORT) && !matches!(var.value, Value::Unset))?;
        if let Value::Scalar(text) = &visible.value { Some(text) } else { None }
    }

    /// Makes it an array of this kind. A scalar becomes element 0.
    pub fn make_array(&mut self, kind: Attributes) {
        self.add(kind);
        let Value::Scalar(text) = &self.value else { return };
        self.value = if kind == Attributes::ASSOC {
            Value::Assoc(Arc::new([(b"0".to_vec(), text.to_vec())].into_iter().collect()))
        } else {
            Value::list([text.to_vec()])
        };
    }

    /// The storage of one element, made if need be.
    pub fn slot(&mut self, key: Option<&Key>) -> &mut Vec<u8> {
        if key.is_some() && !self.is(Attributes::ARRAY) {
            self.make_array(Attributes::INDEXED);
        }
        if matches!(self.value, Value::Unset) {
            self.clear();
        }
        match &mut self.value {
            Value::Scalar(text) => Arc::make_mut(text),
            Value::Indexed(array) => Arc::make_mut(array).slot(if let Some(Key::Index(at)) = key { *at } else { 0 }),
            Value::Assoc(array) => Arc::make_mut(array).slot(if let Some(Key::Name(name)) = key { name } else { b"0" }),
            Value::Unset => unreachable!("it was just given a value"),
        }
    }

    /// Gives it the empty value of its kind.
    pub fn clear(&mut self) {
        self.value = match (self.is(Attributes::ASSOC), self.is(Attributes::INDEXED)) {
            (true, _) => Value::Assoc(Arc::default()),
            (_, true) => Value::Indexed(Arc::default()),
            _ => Value::Scalar(Arc::default()),
        };
    }
}

/// Where a scope began. Pass it to [`Vars::leave`].
pub(crate) struct Scope {
    bound: usize,
    function: u32,
}

#[derive(Default)]
pub(crate) struct Vars {
    layers: Layers,
    /// The names bound in the scopes that this shell opened, with their scope.
    bound: Vec<(Name, u32)>,
    /// How many scopes are open: functions, and assignments before a command.
    depth: u32,
    /// The scope of the running function, or 0.
    function: u32,
}

impl Vars {
    /// A copy for a subshell, in constant time.
    pub fn fork(&mut self) -> Self {
        Self { layers: self.layers.fork(), bound: Vec::new(), ..*self }
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<&Var> {
        self.layers.get(name)
    }

    #[inline]
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Var> {
        self.layers.get_mut(name)
    }

    /// The innermost binding, or a new global one.
    pub fn entry(&mut self, name: &str) -> &mut Var {
        self.layers.entry(name)
    }

    pub fn global(&self, name: &str) -> Option<&Var> {
        self.get(name)?.bindings().find(|var| var.is_global())
    }

    /// The global binding, made if need be.
    pub fn global_entry(&mut self, name: &str) -> &mut Var {
        let mut var = self.entry(name);
        while !var.is_global() {
            var = Arc::make_mut(var.hidden.get_or_insert_default());
        }
        var
    }

    /// All the visible variables, by name.
    pub fn sorted(&self) -> Vec<(&Name, &Var)> {
        let mut all: Vec<_> = self.layers.visible().collect();
        all.sort_unstable_by_key(|&(name, _)| name);
        all
    }

    pub fn in_function(&self) -> bool {
        self.function > 0
    }

    /// Whether `var` is local to the running function.
    pub fn is_local(&self, var: &Var) -> bool {
        self.in_function() && var.scope == self.function
    }

    /// Opens the scope of a function, or else of the assignments before a command.
    pub fn enter(&mut self, is_function: bool) -> Scope {
        let scope = Scope { bound: self.bound.len(), function: self.function };
        self.depth += 1;
        if is_function {
            self.function = self.depth;
        }
        scope
    }

    pub fn leave(&mut self, scope: Scope) {
        let mut at = self.bound.len();
        while at > scope.bound {
            at -= 1;
            // `x=1 local y` binds `y` in an outer scope, which must undo it later.
            if self.bound[at].1 == self.depth {
                let (name, depth) = self.bound.swap_remove(at);
                if self.get(&name).is_some_and(|var| var.scope == depth) {
                    self.unbind(&name);
                }
            }
        }
        self.depth -= 1;
        self.function = scope.function;
    }

    /// The binding in the running function, made if need be.
    pub fn local_entry(&mut self, name: &str) -> &mut Var {
        self.entry_in(name, self.function)
    }

    /// Binds an exported variable in the innermost scope.
    pub fn bind_temporary(&mut self, name: &str, value: Value) {
        let var = self.entry_in(name, self.depth);
        (var.value, var.attributes, var.temporary) = (value, Attributes::EXPORT, true);
    }

    fn entry_in(&mut self, name: &str, scope: u32) -> &mut Var {
        let known = self.get(name).map(|var| var.scope);
        if known.is_some_and(|known| known >= scope) {
            return self.entry(name);
        }
        self.bound.push((name.into(), scope));
        let var = self.layers.entry(name);
        let outer = std::mem::take(var);
        if outer.is(Attributes::EXPORT) {
            var.add(Attributes::EXPORT);
        }
        (var.scope, var.special, var.hidden) =
            (scope, outer.special && name == "OPTIND", known.map(|_| Arc::new(outer)));
        var
    }

    /// Removes the innermost binding. A local of the running function stays local.
    pub fn unset(&mut self, name: &str) {
        if self.get(name).is_some_and(|var| self.is_local(var)) {
            let var = self.entry(name);
            (var.value, var.attributes) = (Value::Unset, Attributes::NONE);
        } else {
            self.unbind(name);
        }
    }

    /// Makes the binding in the innermost scope outlast it, as after `x=1 export x`.
    pub fn keep_temporary(&mut self, name: &str) {
        let temporary = self.get(name).filter(|var| var.scope == self.depth && self.depth > self.function).cloned();
        if let Some(temporary) = temporary {
            self.unbind(name);
            let var = self.entry(name);
            (var.value, var.attributes) = (temporary.value, temporary.attributes);
        }
    }

    fn unbind(&mut self, name: &str) {
        let Some(var) = self.get_mut(name) else { return };
        match var.hidden.take() {
            Some(outer) => *var = Arc::unwrap_or_clone(outer),
            None => self.layers.remove(name),
        }
    }
}
