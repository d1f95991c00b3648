//! What jq's arithmetic and comparisons make of two values.

use std::cmp::Ordering;
use std::rc::Rc;

use heimdall_json::{MAX_TEXT, Map, Nested, Value};

use super::error::{Result, error, fail_both, too_large, within_limits};

/// The most items that a program may make an array grow to.
pub(super) const MAX_ELEMENTS: usize = 1 << 25;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// The operator of `//=`.
    Alternative,
    /// The operator of `=`, which gives its right side.
    Replace,
}

impl Operator {
    /// For an assignment, `sign` is what stands before the `=`.
    pub fn written(sign: &str) -> Self {
        match sign {
            "+" => Self::Add,
            "-" => Self::Subtract,
            "*" => Self::Multiply,
            "/" => Self::Divide,
            "%" => Self::Remainder,
            "==" => Self::Equal,
            "!=" => Self::NotEqual,
            "<" => Self::Less,
            "<=" => Self::LessOrEqual,
            ">" => Self::Greater,
            ">=" => Self::GreaterOrEqual,
            "//" => Self::Alternative,
            _ => Self::Replace,
        }
    }

    pub fn apply(self, left: Value, right: Value) -> Result {
        Ok(match self {
            Self::Add => return add(left, right),
            Self::Subtract => return subtract(left, right),
            Self::Multiply => return multiply(left, right),
            Self::Divide => return divide(left, right),
            Self::Remainder => return remainder(left, right),
            Self::Equal => (left == right).into(),
            Self::NotEqual => (left != right).into(),
            Self::Less => compare(&left, &right).is_lt().into(),
            Self::LessOrEqual => compare(&left, &right).is_le().into(),
            Self::Greater => compare(&left, &right).is_gt().into(),
            Self::GreaterOrEqual => compare(&left, &right).is_ge().into(),
            Self::Alternative if left.is_true() => left,
            Self::Alternative | Self::Replace => right,
        })
    }
}

fn numbers(left: &Value, right: &Value) -> Option<(f64, f64)> {
    left.as_number().zip(right.as_number())
}

/// Unlike in [`Value::order`], NaN is less than itself, and digits count only if both numbers have kept them.
fn compare(left: &Value, right: &Value) -> Ordering {
    match numbers(left, right) {
        Some((x, _)) if x.is_nan() => Ordering::Less,
        Some((x, y)) if x == y && left == right => Ordering::Equal,
        _ => left.order(right),
    }
}

/// Adds to `left` in place, if nothing else holds it.
pub(super) fn add(left: Value, right: Value) -> Result {
    if let Some((left, right)) = numbers(&left, &right) {
        return Ok((left + right).into());
    }
    let added = right.depth().saturating_sub(1);
    match (left, right) {
        (Value::Null, value) | (value, Value::Null) => Ok(value),
        (Value::String(left), Value::String(right)) if left.len() + right.len() > MAX_TEXT => Err(too_large()),
        (Value::Array(left), Value::Array(right)) if left.len() + right.len() > MAX_ELEMENTS => Err(too_large()),
        (Value::String(mut left), Value::String(right)) => {
            left.push_str(&right);
            Ok(Value::String(left))
        }
        (Value::Array(mut left), Value::Array(right)) => {
            Nested::edit(&mut left, added).extend_from_slice(&right);
            Ok(Value::Array(left))
        }
        (Value::Object(mut left), Value::Object(right)) => {
            Nested::edit(&mut left, added).extend(right.iter().map(|(key, value)| (key.clone(), value.clone())));
            Ok(Value::Object(left))
        }
        (left, right) => fail_both(&left, &right, "cannot be added"),
    }
}

fn subtract(left: Value, right: Value) -> Result {
    match (&left, &right, numbers(&left, &right)) {
        (.., Some((left, right))) => Ok((left - right).into()),
        (Value::Array(left), Value::Array(right), _) => {
            let mut removed: Vec<&Value> = right.iter().collect();
            removed.sort_by(|left, right| left.order(right));
            let is_kept = |item: &&Value| {
                !removed.binary_search_by(|other| other.order(item)).is_ok_and(|at| removed[at] == *item)
            };
            Ok(left.iter().filter(is_kept).cloned().collect())
        }
        _ => fail_both(&left, &right, "cannot be subtracted"),
    }
}

fn multiply(left: Value, right: Value) -> Result {
    if let Some((left, right)) = numbers(&left, &right) {
        return Ok((left * right).into());
    }
    match (left, right) {
        (Value::String(text), count) | (count, Value::String(text)) if let Some(count) = count.as_number() => {
            if count < 0.0 || count.is_nan() {
                Ok(Value::Null)
            } else if text.len().saturating_mul(count as usize) <= MAX_TEXT {
                Ok(text.repeat(count as usize).into())
            } else {
                Err(error("Repeat string result too long"))
            }
        }
        (Value::Object(mut left), Value::Object(right)) => {
            merge(&mut left, &right, Value::Object(right.clone()).depth());
            Ok(Value::Object(left))
        }
        (left, right) => fail_both(&left, &right, "cannot be multiplied"),
    }
}

/// `depth` is that of `right`.
fn merge(left: &mut Rc<Nested<Map>>, right: &Map, depth: u16) {
    let left = Nested::edit(left, depth.saturating_sub(1));
    for (key, new) in right.iter() {
        match (left.entry(key.clone()), new) {
            (Value::Object(old), Value::Object(inner)) => merge(old, inner, new.depth()),
            (old, _) => *old = new.clone(),
        }
    }
}

fn divide(left: Value, right: Value) -> Result {
    match (&left, &right, numbers(&left, &right)) {
        (.., Some((_, 0.0))) => fail_both(&left, &right, "cannot be divided because the divisor is zero"),
        (.., Some((left, right))) => Ok((left / right).into()),
        (Value::String(text), Value::String(separator), _) => within_limits(split(text, separator)),
        _ => fail_both(&left, &right, "cannot be divided"),
    }
}

pub(super) fn split(text: &str, separator: &str) -> Value {
    if text.is_empty() || separator.is_empty() {
        return bounded(text.chars().map(|c| Value::from(&*c.encode_utf8(&mut [0; 4]))));
    }
    bounded(text.split(separator).map(Value::from))
}

/// An array, unless it would have too many items.
pub(super) fn bounded(items: impl Iterator<Item = Value>) -> Value {
    let items: Vec<_> = items.take(MAX_ELEMENTS + 1).collect();
    if items.len() > MAX_ELEMENTS { Value::TooLarge } else { items.into() }
}

fn remainder(left: Value, right: Value) -> Result {
    match numbers(&left, &right) {
        Some((x, y)) if x.is_nan() || y.is_nan() => Ok(f64::NAN.into()),
        Some((_, y)) if y as i64 == 0 => {
            fail_both(&left, &right, "cannot be divided (remainder) because the divisor is zero")
        }
        Some((x, y)) => Ok(((x as i64).wrapping_rem(y as i64) as f64).into()),
        None => fail_both(&left, &right, "cannot be divided (remainder)"),
    }
}
