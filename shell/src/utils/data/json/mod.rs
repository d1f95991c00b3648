//! JSON values, as `jq` and `yq` work on them.

mod read;
mod write;

use std::cmp::Ordering;
use std::ops::Deref;
use std::rc::Rc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
pub(crate) use read::{Reader, parse_one};
pub(crate) use write::{Style, write_string};

/// How deep arrays and objects may nest. Comparing, printing and dropping recurse that far.
pub(crate) const MAX_DEPTH: u16 = 1000;

/// The longest string, and the longest that one value may print as.
pub(crate) const MAX_TEXT: usize = 1 << 30;

pub(crate) type Map = IndexMap<Rc<str>, Value, RandomState>;

#[derive(Clone, Default)]
pub(crate) enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    /// A number that prints as it was written, for as long as nothing is calculated with it.
    Literal(Rc<(f64, String)>),
    String(Rc<str>),
    Array(Rc<Nested<Vec<Value>>>),
    Object(Rc<Nested<Map>>),
    /// Stands for whatever is past a limit of size or nesting, and for all that would hold it. Using it is an error.
    TooLarge,
}

/// A container, and at least how deep it is.
#[derive(Clone, Default)]
pub(crate) struct Nested<T> {
    items: T,
    depth: u16,
}

impl<T> Deref for Nested<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.items
    }
}

impl<T: Clone> Nested<T> {
    /// The items, without a copy if nobody else holds them.
    pub fn take(this: Rc<Self>) -> T {
        Rc::unwrap_or_clone(this).items
    }

    /// The items, to change them. Nothing deeper than `added` may be put in.
    pub fn edit(this: &mut Rc<Self>, added: Depth) -> &mut T {
        let nested = Rc::make_mut(this);
        nested.depth = nested.depth.max(added.0 + 1);
        &mut nested.items
    }
}

/// See [`Nested::edit`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Depth(u16);

impl Value {
    pub fn depth(&self) -> Depth {
        Depth(match self {
            Self::Array(items) => items.depth,
            Self::Object(map) => map.depth,
            Self::TooLarge => MAX_DEPTH + 1,
            _ => 0,
        })
    }

    /// How deep the items of a container are.
    pub fn inner_depth(&self) -> Depth {
        Depth(self.depth().0.saturating_sub(1))
    }

    /// To be called after [`Nested::edit`].
    pub fn checked(self) -> Self {
        if self.depth().0 > MAX_DEPTH { Self::TooLarge } else { self }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Literal(literal) => Some(literal.0),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub fn is_true(&self) -> bool {
        !matches!(self, Self::Null | Self::Bool(false))
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "boolean",
            Self::Number(_) | Self::Literal(_) => "number",
            Self::String(_) => "string",
            Self::Array(_) => "array",
            Self::Object(_) => "object",
            Self::TooLarge => "value past the limits of size and nesting",
        }
    }

    pub fn object<'a>(entries: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        entries.into_iter().map(|(key, value)| (key.into(), value)).collect::<Map>().into()
    }

    /// jq's order over all values.
    pub fn order(&self, other: &Self) -> Ordering {
        let rank = |value: &Self| match value {
            Self::Null => 0,
            Self::Bool(truth) => 1 + u8::from(*truth),
            Self::Number(_) | Self::Literal(_) => 3,
            Self::String(_) => 4,
            Self::Array(_) => 5,
            Self::Object(_) => 6,
            Self::TooLarge => 7,
        };
        match (self, other) {
            (Self::String(left), Self::String(right)) => left.cmp(right),
            (Self::Array(left), Self::Array(right)) => order_all(left.iter(), right.iter()),
            (Self::Object(left), Self::Object(right)) => {
                let keys = sorted_keys(left);
                let by_values = || order_all(keys.iter().map(|key| &left[*key]), keys.iter().map(|key| &right[*key]));
                keys.cmp(&sorted_keys(right)).then_with(by_values)
            }
            _ => match (self.as_number(), other.as_number()) {
                (Some(left), Some(right)) => left.partial_cmp(&right).unwrap_or(right.is_nan().cmp(&left.is_nan())),
                _ => rank(self).cmp(&rank(other)),
            },
        }
    }
}

fn order_all<'a>(
    left: impl ExactSizeIterator<Item = &'a Value>,
    right: impl ExactSizeIterator<Item = &'a Value>,
) -> Ordering {
    let by_length = left.len().cmp(&right.len());
    left.zip(right).map(|(left, right)| left.order(right)).find(|order| order.is_ne()).unwrap_or(by_length)
}

pub(crate) fn sorted_keys(map: &Map) -> Vec<&Rc<str>> {
    let mut keys: Vec<_> = map.keys().collect();
    keys.sort_unstable();
    keys
}

fn nest<'a>(children: impl Iterator<Item = &'a Value>) -> u16 {
    children.map(|child| child.depth().0).max().unwrap_or(0) + 1
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Array(left), Self::Array(right)) => left.items == right.items,
            (Self::Object(left), Self::Object(right)) => left.items == right.items,
            _ => self.order(other).is_eq() && !self.as_number().is_some_and(f64::is_nan),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.order(other))
    }
}

impl From<Vec<Self>> for Value {
    fn from(items: Vec<Self>) -> Self {
        Self::Array(Rc::new(Nested { depth: nest(items.iter()), items })).checked()
    }
}

impl From<Map> for Value {
    fn from(items: Map) -> Self {
        Self::Object(Rc::new(Nested { depth: nest(items.values()), items })).checked()
    }
}

impl FromIterator<Self> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

macro_rules! conversions {
    ($($type:ty => $convert:expr,)*) => {$(
        impl From<$type> for Value {
            fn from(source: $type) -> Self {
                $convert(source)
            }
        }
    )*};
}

conversions! {
    bool => Self::Bool,
    f64 => Self::Number,
    isize => |number| Self::Number(number as f64),
    usize => |number| Self::Number(number as f64),
    Rc<str> => Self::String,
    String => |text: String| Self::String(text.into()),
    &str => |text: &str| Self::String(text.into()),
    &[u8] => |bytes| Self::String(String::from_utf8_lossy(bytes).into()),
}
