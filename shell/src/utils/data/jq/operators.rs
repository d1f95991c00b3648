//! What jq's operators, indexing and updates do, as jaq asks it of a value.

use std::ops::{Add, Div, Mul, Neg, Range, Rem, Sub};
use std::rc::Rc;

use jaq_core::box_iter::{BoxIter, box_once};
use jaq_core::path::Opt;
use jaq_core::{Error, Exn, ValT, ValX};

use crate::utils::data::json::{Depth, MAX_TEXT, Map, Nested, Value};

/// The most that an index, `+` or `flatten` may make an array grow to.
pub(super) const MAX_ELEMENTS: usize = 1 << 25;

pub(super) type Result<T = Value> = std::result::Result<T, Error<Value>>;

/// A value's type and beginning, for an error.
pub(super) fn describe(value: &Value) -> String {
    let mut text = value.to_string();
    if text.len() > 14 {
        text.replace_range(text.floor_char_boundary(11).., "...");
    }
    format!("{} ({text})", value.kind())
}

pub(super) fn fail<T>(value: &Value, problem: &str) -> Result<T> {
    Err(Error::str(format_args!("{} {problem}", describe(value))))
}

pub(super) fn fail_both<T>(left: &Value, right: &Value, problem: &str) -> Result<T> {
    fail(left, &format!("and {} {problem}", describe(right)))
}

fn cannot_index(value: &Value, index: &Value) -> Error<Value> {
    match index {
        Value::String(key) => Error::str(format_args!("Cannot index {} with string \"{key}\"", value.kind())),
        _ => Error::str(format_args!("Cannot index {} with {}", value.kind(), index.kind())),
    }
}

pub(super) fn cannot_iterate(value: &Value) -> Error<Value> {
    Error::str(format_args!("Cannot iterate over {}", describe(value)))
}

fn numbers(left: &Value, right: &Value) -> Option<(f64, f64)> {
    left.as_number().zip(right.as_number())
}

impl Add for Value {
    type Output = Result;

    fn add(self, other: Self) -> Result {
        let added = other.inner_depth();
        match (self, other) {
            (Self::Null, value) | (value, Self::Null) => Ok(value),
            (Self::String(left), Self::String(right)) if left.len() + right.len() > MAX_TEXT => Ok(Self::TooLarge),
            (Self::Array(left), Self::Array(right)) if left.len() + right.len() > MAX_ELEMENTS => Ok(Self::TooLarge),
            (Self::String(left), Self::String(right)) => Ok([&*left, &*right].concat().into()),
            (Self::Array(mut left), Self::Array(right)) => {
                Nested::edit(&mut left, added).extend(right.iter().cloned());
                Ok(Self::Array(left))
            }
            (Self::Object(mut left), Self::Object(right)) => {
                Nested::edit(&mut left, added).extend(right.iter().map(|(key, value)| (key.clone(), value.clone())));
                Ok(Self::Object(left))
            }
            (left, right) => numbers(&left, &right)
                .map_or_else(|| fail_both(&left, &right, "cannot be added"), |(x, y)| Ok((x + y).into())),
        }
    }
}

impl Sub for Value {
    type Output = Result;

    fn sub(self, other: Self) -> Result {
        match (&self, &other, numbers(&self, &other)) {
            (.., Some((left, right))) => Ok((left - right).into()),
            (Self::Array(left), Self::Array(right), _) => {
                let mut removed: Vec<&Self> = right.iter().collect();
                removed.sort_by(|left, right| left.order(right));
                Ok(left
                    .iter()
                    .filter(|item| removed.binary_search_by(|other| other.order(item)).is_err())
                    .cloned()
                    .collect())
            }
            _ => fail_both(&self, &other, "cannot be subtracted"),
        }
    }
}

impl Mul for Value {
    type Output = Result;

    fn mul(self, other: Self) -> Result {
        match (&self, &other, numbers(&self, &other)) {
            (.., Some((left, right))) => Ok((left * right).into()),
            (Self::String(text), count, _) | (count, Self::String(text), _) if let Some(count) = count.as_number() => {
                match (count as usize).max(1) {
                    _ if count <= 0.0 => Ok(Self::Null),
                    count if text.len().saturating_mul(count) <= MAX_TEXT => Ok(text.repeat(count).into()),
                    _ => Err(Error::str("Repeat string result too long")),
                }
            }
            (Self::Object(left), Self::Object(right), _) => Ok(merge(left, right)),
            _ => fail_both(&self, &other, "cannot be multiplied"),
        }
    }
}

fn merge(left: &Map, right: &Map) -> Value {
    let mut merged = left.clone();
    for (key, new) in right {
        let value = match (left.get(key), new) {
            (Some(Value::Object(old)), Value::Object(new)) => merge(old, new),
            _ => new.clone(),
        };
        merged.insert(key.clone(), value);
    }
    merged.into()
}

impl Div for Value {
    type Output = Result;

    fn div(self, other: Self) -> Result {
        match (&self, &other, numbers(&self, &other)) {
            (.., Some((_, 0.0))) => fail_both(&self, &other, "cannot be divided because the divisor is zero"),
            (.., Some((left, right))) => Ok((left / right).into()),
            (Self::String(text), Self::String(separator), _) => Ok(split(text, separator)),
            _ => fail_both(&self, &other, "cannot be divided"),
        }
    }
}

pub(super) fn split(text: &str, separator: &str) -> Value {
    if text.is_empty() || separator.is_empty() {
        return text.chars().map(|c| c.to_string().into()).collect();
    }
    text.split(separator).map(Value::from).collect()
}

impl Rem for Value {
    type Output = Result;

    fn rem(self, other: Self) -> Result {
        match numbers(&self, &other).map(|(left, right)| (left as i64, right as i64)) {
            Some((_, 0)) => fail_both(&self, &other, "cannot be divided (remainder) because the divisor is zero"),
            Some((left, right)) => Ok((left.wrapping_rem(right) as f64).into()),
            None => fail_both(&self, &other, "cannot be divided (remainder)"),
        }
    }
}

impl Neg for Value {
    type Output = Result;

    fn neg(self) -> Result {
        self.as_number().map_or_else(|| fail(&self, "cannot be negated"), |number| Ok((-number).into()))
    }
}

/// A slice, as it stands in a path.
impl From<Range<Option<Self>>> for Value {
    fn from(range: Range<Option<Self>>) -> Self {
        Self::object([("start", range.start.unwrap_or_default()), ("end", range.end.unwrap_or_default())])
    }
}

pub(super) fn as_slice(index: &Map) -> Range<Option<&Value>> {
    index.get("start")..index.get("end")
}

/// The part of `0..length` that a slice names.
pub(super) fn resolve_slice(slice: Range<Option<&Value>>, length: usize) -> Result<Range<usize>> {
    let bound = |given: Option<&Value>, default: usize| match given {
        None | Some(Value::Null) => Ok(default as f64),
        Some(given) => match given.as_number() {
            Some(at) => Ok(if at < 0.0 { at + length as f64 } else { at }.clamp(0.0, length as f64)),
            None => Err(Error::str("Start and end indices of an array slice must be numbers")),
        },
    };
    let start = bound(slice.start, 0)? as usize;
    Ok(start..(bound(slice.end, length)?.ceil() as usize).max(start))
}

/// An index counted from the start, unless it lies before the array.
pub(super) fn resolve_index(index: f64, length: usize) -> Option<usize> {
    let index = if index < 0.0 { index + length as f64 } else { index };
    (index >= 0.0).then_some(index as usize)
}

/// Where `part` occurs in `items`.
pub(super) fn positions(items: &[Value], part: &[Value]) -> Value {
    let windows = items.windows(part.len().max(1)).enumerate();
    windows.filter(|(_, window)| *window == part).map(|(at, _)| at.into()).collect()
}

impl Value {
    /// Replaces the child at `index` with what `change` makes of it, or removes it if that is nothing.
    /// Null becomes the container that the index asks for.
    pub(super) fn change_child<E: From<Error<Self>>>(
        self,
        index: &Self,
        change: impl FnOnce(Self) -> std::result::Result<Option<Self>, E>,
    ) -> std::result::Result<Self, E> {
        let changed = match (self, index) {
            (Self::Null, Self::String(_)) => return Self::from(Map::default()).change_child(index, change),
            (Self::Null, Self::Number(_) | Self::Literal(_) | Self::Object(_)) => {
                return Self::from(Vec::new()).change_child(index, change);
            }
            (Self::Object(mut map), Self::String(key)) => {
                let old = Nested::edit(&mut map, Depth::default()).get_mut(key).map(std::mem::take);
                match change(old.unwrap_or_default())? {
                    Some(new) => Nested::edit(&mut map, new.depth()).insert(key.clone(), new),
                    None => Nested::edit(&mut map, Depth::default()).shift_remove(key),
                };
                Self::Object(map)
            }
            (Self::Array(mut items), _) if let Some(index) = index.as_number() => {
                let at = resolve_index(index, items.len())
                    .ok_or_else(|| Error::str("Out of bounds negative array index"))?;
                let old = Nested::edit(&mut items, Depth::default()).get_mut(at).map(std::mem::take);
                match change(old.unwrap_or_default())? {
                    Some(_) if at >= MAX_ELEMENTS.max(items.len()) => {
                        return Err(Error::str("Array index too large").into());
                    }
                    Some(new) => {
                        let items = Nested::edit(&mut items, new.depth());
                        items.resize(items.len().max(at + 1), Self::Null);
                        items[at] = new;
                    }
                    None if at < items.len() => drop(Nested::edit(&mut items, Depth::default()).remove(at)),
                    None => {}
                }
                Self::Array(items)
            }
            (Self::Array(items), Self::Object(slice)) => {
                let range = resolve_slice(as_slice(slice), items.len())?;
                let new = match change(items[range.clone()].to_vec().into())? {
                    Some(Self::Array(new)) => new,
                    None => Rc::default(),
                    Some(_) => return Err(Error::str("A slice of an array can only be assigned another array").into()),
                };
                [&items[..range.start], &new, &items[range.end..]].concat().into()
            }
            (other, _) => return Err(cannot_index(&other, index).into()),
        };
        Ok(changed.checked())
    }
}

impl ValT for Value {
    fn from_num(text: &str) -> Result {
        Self::parse_number(text, false).ok_or_else(|| Error::str(format_args!("Invalid numeric literal {text}")))
    }

    fn from_map<I: IntoIterator<Item = (Self, Self)>>(entries: I) -> Result {
        let entry = |(key, value)| match key {
            Self::String(key) => Ok((key, value)),
            other => Err(Error::str(format_args!("Cannot use {} as object key", describe(&other)))),
        };
        entries.into_iter().map(entry).collect::<Result<Map>>().map(Self::from)
    }

    fn key_values(self) -> BoxIter<'static, Result<(Self, Self)>> {
        match self {
            Self::Array(items) => Box::new((0..items.len()).map(move |at| Ok((at.into(), items[at].clone())))),
            Self::Object(map) => Box::new(
                (0..)
                    .map_while(move |at| map.get_index(at).map(|(key, value)| Ok((key.clone().into(), value.clone())))),
            ),
            other => box_once(Err(cannot_iterate(&other))),
        }
    }

    fn values(self) -> Box<dyn Iterator<Item = Result>> {
        match self {
            Self::Array(items) => Box::new((0..items.len()).map(move |at| Ok(items[at].clone()))),
            Self::Object(map) => Box::new((0..map.len()).map(move |at| Ok(map[at].clone()))),
            other => box_once(Err(cannot_iterate(&other))),
        }
    }

    fn index(self, index: &Self) -> Result {
        let child = match (&self, index) {
            (Self::Object(map), Self::String(key)) => map.get(key),
            (Self::Array(items), _) if let Some(index) = index.as_number() => {
                resolve_index(index, items.len()).and_then(|at| items.get(at))
            }
            (Self::Array(items), Self::Array(part)) => return Ok(positions(items, part)),
            (Self::Array(_) | Self::String(_), Self::Object(slice)) => return self.range(as_slice(slice)),
            (Self::Null, Self::String(_) | Self::Number(_) | Self::Literal(_) | Self::Object(_) | Self::Null) => None,
            _ => return Err(cannot_index(&self, index)),
        };
        Ok(child.cloned().unwrap_or_default())
    }

    fn range(self, slice: Range<Option<&Self>>) -> Result {
        match &self {
            Self::Null => Ok(self),
            Self::Array(items) => Ok(items[resolve_slice(slice, items.len())?].to_vec().into()),
            Self::String(text) if text.is_ascii() => Ok(text[resolve_slice(slice, text.len())?].into()),
            Self::String(text) => {
                let range = resolve_slice(slice, text.chars().count())?;
                Ok(text.chars().skip(range.start).take(range.len()).collect::<String>().into())
            }
            _ => Err(cannot_index(&self, &Map::default().into())),
        }
    }

    fn map_values<'a, I: Iterator<Item = ValX<'a, Self>>>(
        self,
        opt: Opt,
        change: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        match self {
            Self::Array(items) => Nested::take(items).into_iter().filter_map(|item| change(item).next()).collect(),
            Self::Object(map) => {
                let entries = Nested::take(map)
                    .into_iter()
                    .filter_map(|(key, value)| Some(change(value).next()?.map(|value| (key, value))));
                entries.collect::<ValX<Map, Self>>().map(Self::from)
            }
            other => opt.fail(other, |other| Exn::from(cannot_iterate(&other))),
        }
    }

    /// `rewrite` sends paths with a `?` another way, so here each must exist.
    fn map_index<'a, I: Iterator<Item = ValX<'a, Self>>>(
        self,
        index: &Self,
        _: Opt,
        change: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        self.change_child(index, |old| change(old).next().transpose())
    }

    fn map_range<'a, I: Iterator<Item = ValX<'a, Self>>>(
        self,
        slice: Range<Option<&Self>>,
        opt: Opt,
        change: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        self.map_index(&(slice.start.cloned()..slice.end.cloned()).into(), opt, change)
    }

    fn as_bool(&self) -> bool {
        self.is_true()
    }

    fn into_string(self) -> Self {
        if let Self::String(_) = self { self } else { self.to_json() }
    }
}
