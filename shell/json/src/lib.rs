//! JSON values, as `jq` and `yq` work on them.
//!
//! A [`Reader`] makes [`Value`]s of text, and a [`Style`] writes them. A number keeps its digits until it is changed.
//!
//! ```
//! let value = heimdall_json::parse_one(b"[1.10, 12345678901234567890]").unwrap();
//! let mut text = Vec::new();
//! heimdall_json::Style::default().write(&value, &mut text);
//! assert_eq!(text, b"[1.10,12345678901234567890]");
//! ```

#![allow(missing_docs, reason = "it is public only for Heimdall's other crates")]

mod map;
mod number;
mod read;
mod text;
mod write;

use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::Deref;
use std::rc::Rc;

pub use map::Map;
use number::LongDecimal;
pub use read::{Reader, parse_one};
pub use text::Text;
pub use write::{Palette, Style, quoted, write_string};

/// How deep arrays and objects may nest. Comparing, printing and dropping recurse that far.
pub const MAX_DEPTH: u16 = 10_000;

/// The longest string, and the longest that one value may print as.
pub const MAX_TEXT: usize = 1 << 30;

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    /// A number as it was written, which is `coefficient` times ten to the `exponent`, with the sign of `number`.
    Decimal {
        number: f64,
        coefficient: u64,
        exponent: i32,
    },
    LongDecimal(Rc<LongDecimal>),
    String(Text),
    Array(Rc<Nested<Vec<Value>>>),
    Object(Rc<Nested<Map>>),
    /// Stands for whatever is past a limit of size or nesting, and for all that would hold it. Using it is an error.
    TooLarge,
}

/// A container, and a depth that it does not exceed.
#[derive(Clone, Default)]
pub struct Nested<T> {
    items: T,
    depth: Cell<u16>,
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
    pub fn edit(this: &mut Rc<Self>, added: u16) -> &mut T {
        let nested = Rc::make_mut(this);
        nested.depth.set(nested.depth.get().max(added + 1));
        &mut nested.items
    }
}

impl Value {
    /// No less than the value's depth. An edit that removes the deepest part does not lower it.
    #[inline]
    pub fn depth(&self) -> u16 {
        match self {
            Self::Array(items) => items.depth.get(),
            Self::Object(map) => map.depth.get(),
            Self::TooLarge => MAX_DEPTH + 1,
            _ => 0,
        }
    }

    /// Lowers [`Self::depth`] to the true one.
    pub fn measure_depth(&self) -> u16 {
        let depth = match self {
            Self::Array(items) => &items.depth,
            Self::Object(map) => &map.depth,
            _ => return self.depth(),
        };
        let mut deepest = 0;
        for child in self.children() {
            if child.depth() > deepest {
                deepest = deepest.max(child.measure_depth());
            }
        }
        depth.set(deepest + 1);
        deepest + 1
    }

    #[inline]
    fn checked(self) -> Self {
        if self.depth() > MAX_DEPTH && self.measure_depth() > MAX_DEPTH { Self::TooLarge } else { self }
    }

    /// The items of an array, or the values of an object.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let items = if let Self::Array(items) = self { &items[..] } else { &[] };
        let values = if let Self::Object(map) = self { Some(map.values()) } else { None };
        items.iter().chain(values.into_iter().flatten())
    }

    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) | Self::Decimal { number, .. } => Some(*number),
            Self::LongDecimal(long) => Some(long.number),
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
            Self::Number(_) | Self::Decimal { .. } | Self::LongDecimal(_) => "number",
            Self::String(_) => "string",
            Self::Array(_) => "array",
            Self::Object(_) => "object",
            Self::TooLarge => "value past the limits of size and nesting",
        }
    }

    pub fn object<'a>(entries: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        entries.into_iter().map(|(key, value)| (key.into(), value)).collect::<Map>().into()
    }

    /// jq's order over all values, made total for sorting: NaN equals NaN, and digits always decide between numbers.
    pub fn order(&self, other: &Self) -> Ordering {
        let rank = |value: &Self| match value {
            Self::Null => 0,
            Self::Bool(truth) => 1 + u8::from(*truth),
            Self::Number(_) | Self::Decimal { .. } | Self::LongDecimal(_) => 3,
            Self::String(_) => 4,
            Self::Array(_) => 5,
            Self::Object(_) => 6,
            Self::TooLarge => 7,
        };
        match (self, other) {
            (Self::String(left), Self::String(right)) => str::cmp(left, right),
            (Self::Array(left), Self::Array(right)) if Rc::ptr_eq(left, right) => Ordering::Equal,
            (Self::Array(left), Self::Array(right)) => order_all(left.iter(), right.iter()),
            (Self::Object(left), Self::Object(right)) => {
                let (left, right) = (left.sorted(), right.sorted());
                let by_keys = left.iter().map(|entry| entry.0).cmp(right.iter().map(|entry| entry.0));
                by_keys.then_with(|| order_all(left.iter().map(|entry| entry.1), right.iter().map(|entry| entry.1)))
            }
            _ => match (self.as_number(), other.as_number()) {
                (Some(left), Some(right)) => match left.partial_cmp(&right) {
                    Some(Ordering::Equal) => self.order_by_digits(other),
                    Some(order) => order,
                    None => right.is_nan().cmp(&left.is_nan()),
                },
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

fn nest<'a>(children: impl Iterator<Item = &'a Value>) -> u16 {
    children.map(Value::depth).max().unwrap_or(0) + 1
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::String(left), Self::String(right)) => **left == **right,
            (Self::Array(left), Self::Array(right)) => Rc::ptr_eq(left, right) || left.items == right.items,
            (Self::Object(left), Self::Object(right)) => Rc::ptr_eq(left, right) || left.items == right.items,
            // Digits count only if both numbers have kept them.
            (Self::Number(left), right) | (right, Self::Number(left)) => right.as_number() == Some(*left),
            _ => self.as_number().is_some() && self.order(other).is_eq(),
        }
    }
}

impl From<Vec<Self>> for Value {
    fn from(items: Vec<Self>) -> Self {
        Self::Array(Rc::new(Nested { depth: nest(items.iter()).into(), items })).checked()
    }
}

impl From<Map> for Value {
    fn from(items: Map) -> Self {
        Self::Object(Rc::new(Nested { depth: nest(items.values()).into(), items })).checked()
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
    usize => |number| Self::Number(number as f64),
    Rc<str> => |text| Self::String(Text::Fixed(text)),
    String => |text: String| Self::String(text.into()),
    &str => |text: &str| Self::String(Text::Fixed(text.into())),
    &[u8] => |bytes| str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into_owned().into(), Self::from),
}
