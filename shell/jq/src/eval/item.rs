//! What flows through a program: plain values, or within `path(...)` values that know where they are.

use std::rc::Rc;

use heimdall_json::{MAX_DEPTH, Value};

use crate::error::Result;
use crate::paths::too_deep;

pub(super) trait Item: Clone {
    type Place: Clone;

    fn value(&self) -> &Value;
    fn split(self) -> (Value, Self::Place);
    fn join(value: Value, place: Self::Place) -> Self;
    /// `value` is what lies under `key` at `place`.
    fn child(place: &Self::Place, key: impl FnOnce() -> Value, value: Value) -> Result<Self>;
    /// False if the value was calculated, and so is not the one at its place.
    fn is_in_place(&self) -> bool;

    fn with_value(self, value: Value) -> Self {
        Self::join(value, self.split().1)
    }
}

impl Item for Value {
    type Place = ();

    fn value(&self) -> &Value {
        self
    }

    fn split(self) -> (Value, ()) {
        (self, ())
    }

    fn join(value: Value, (): ()) -> Self {
        value
    }

    fn child((): &(), _key: impl FnOnce() -> Value, value: Value) -> Result<Self> {
        Ok(value)
    }

    fn is_in_place(&self) -> bool {
        true
    }
}

/// The end of a path, and the value that lies there.
pub(super) struct Place {
    parent: Option<Rc<Place>>,
    key: Value,
    value: Value,
    depth: u16,
}

#[derive(Clone)]
pub(super) struct Located(Value, Rc<Place>);

impl Located {
    pub fn root(value: Value) -> Self {
        Self(value.clone(), Rc::new(Place { parent: None, key: Value::Null, value, depth: 0 }))
    }

    /// Adds the keys that lead from the root to the place.
    pub fn append_path(&self, keys: &mut Vec<Value>) {
        let (start, mut place) = (keys.len(), &self.1);
        while let Some(parent) = &place.parent {
            keys.push(place.key.clone());
            place = parent;
        }
        keys[start..].reverse();
    }
}

impl Item for Located {
    type Place = Rc<Place>;

    fn value(&self) -> &Value {
        &self.0
    }

    fn split(self) -> (Value, Rc<Place>) {
        (self.0, self.1)
    }

    fn join(value: Value, place: Rc<Place>) -> Self {
        Self(value, place)
    }

    fn child(place: &Rc<Place>, key: impl FnOnce() -> Value, value: Value) -> Result<Self> {
        if place.depth >= MAX_DEPTH {
            return Err(too_deep());
        }
        let child = Place { parent: Some(place.clone()), key: key(), value: value.clone(), depth: place.depth + 1 };
        Ok(Self(value, Rc::new(child)))
    }

    fn is_in_place(&self) -> bool {
        match (&self.0, &self.1.value) {
            (Value::Null, Value::Null) => true,
            (Value::Bool(left), Value::Bool(right)) => left == right,
            (Value::String(left), Value::String(right)) => std::ptr::eq::<str>(&**left, &**right),
            (Value::Array(left), Value::Array(right)) => Rc::ptr_eq(left, right),
            (Value::Object(left), Value::Object(right)) => Rc::ptr_eq(left, right),
            (left, right) => left.as_number().zip(right.as_number()).is_some_and(|(x, y)| x.to_bits() == y.to_bits()),
        }
    }
}
