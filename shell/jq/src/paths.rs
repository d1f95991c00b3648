//! Reads, replaces and deletes the parts of a value that keys and paths name. Changes are in place where they can be.

use std::collections::BTreeMap;
use std::ops::Range;

use heimdall_json::{MAX_DEPTH, Map, Nested, Value};

use super::error::{Result, Stop, describe, error, too_large};
use super::operators::MAX_ELEMENTS;

fn cannot_index(value: &Value, key: &Value) -> Stop {
    error(format_args!("Cannot index {} with {}", value.kind(), describe(key)))
}

/// The part of `0..length` that a slice names.
fn resolve_slice(slice: &Map, length: usize) -> Result<Range<usize>> {
    let bound = |name: &str, default: usize| {
        let at = match slice.get(name) {
            Some(Value::Null) => f64::NAN,
            given => {
                given.and_then(Value::as_number).ok_or_else(|| error("Array/string slice indices must be integers"))?
            }
        };
        let at = if at < 0.0 { at + length as f64 } else { at };
        Result::Ok(if at.is_nan() { default as f64 } else { at.clamp(0.0, length as f64) })
    };
    let start = bound("start", 0)? as usize;
    Ok(start..(bound("end", length)?.ceil() as usize).max(start))
}

/// An index counted from the start, unless it lies before the array.
fn resolve_index(index: f64, length: usize) -> Option<usize> {
    let whole = Some(index).filter(|index| !index.is_nan())? as i64;
    usize::try_from(if whole < 0 { whole + length as i64 } else { whole }).ok()
}

/// Where `part` occurs in `items`.
pub(super) fn positions(items: &[Value], part: &[Value]) -> Value {
    let windows = items.windows(part.len().max(1)).enumerate();
    windows.filter(|(_, window)| *window == part).map(|(at, _)| at.into()).collect()
}

/// `value[key]`, or nothing if their types do not fit.
#[inline]
pub(super) fn lookup(value: &Value, key: &Value) -> Option<Result> {
    let child = match (value, key) {
        (Value::Object(map), Value::String(key)) => map.get(key),
        (Value::Array(items), _) if let Some(index) = key.as_number() => {
            resolve_index(index, items.len()).and_then(|at| items.get(at))
        }
        (Value::Array(items), Value::Array(part)) => return Some(Ok(positions(items, part))),
        (Value::Array(items), Value::Object(slice)) => {
            return Some(resolve_slice(slice, items.len()).map(|range| items[range].to_vec().into()));
        }
        (Value::String(text), Value::Object(slice)) => return Some(substring(text, slice)),
        (Value::Null, Value::Null | Value::Bool(_) | Value::Array(_)) => return None,
        (Value::Null, _) => None,
        _ => return None,
    };
    Some(Ok(child.cloned().unwrap_or_default()))
}

fn substring(text: &str, slice: &Map) -> Result {
    if text.is_ascii() {
        return Ok(text[resolve_slice(slice, text.len())?].into());
    }
    let range = resolve_slice(slice, text.chars().count())?;
    Ok(text.chars().skip(range.start).take(range.len()).collect::<String>().into())
}

#[inline]
pub(super) fn index(value: &Value, key: &Value) -> Result {
    lookup(value, key).unwrap_or_else(|| Err(cannot_index(value, key)))
}

pub(super) fn too_deep() -> Stop {
    error("Path too deep")
}

pub(super) fn steps(path: &Value) -> Result<&[Value]> {
    match path {
        Value::Array(steps) if steps.len() <= MAX_DEPTH.into() => Ok(steps),
        Value::Array(_) => Err(too_deep()),
        _ => Err(error("Path must be specified as an array")),
    }
}

pub(super) fn get(value: Value, path: &[Value]) -> Result {
    path.iter().try_fold(value, |value, key| index(&value, key))
}

/// As [`get`], but may leave null behind, so that the caller is the only holder of what it gets.
pub(super) fn take(mut value: &mut Value, mut path: &[Value]) -> Result {
    while let [key, rest @ ..] = path {
        let child = match (value, key, key.as_number()) {
            (Value::Object(map), Value::String(key), _) => Nested::edit(map, 0).get_mut(key),
            (Value::Array(items), _, Some(index)) => {
                resolve_index(index, items.len()).and_then(|at| Nested::edit(items, 0).get_mut(at))
            }
            (other, ..) => return get(other.clone(), path),
        };
        let Some(child) = child else { return get(Value::Null, rest) };
        (value, path) = (child, rest);
    }
    Ok(std::mem::take(value))
}

/// Null becomes the container that the next key asks for.
pub(super) fn set(mut value: &mut Value, mut path: &[Value], new: Value) -> Result<()> {
    let fits = |depth: u16| usize::from(depth) + path.len() <= MAX_DEPTH.into();
    if !fits(new.depth()) && !fits(new.measure_depth()) {
        return Err(too_large());
    }
    while let [key, rest @ ..] = path {
        match (&*value, key) {
            (Value::Null, Value::String(_)) => *value = Map::default().into(),
            (Value::Null, Value::Null | Value::Bool(_) | Value::Array(_)) => {}
            (Value::Null, _) => *value = Vec::new().into(),
            _ => {}
        }
        let added = new.depth() + rest.len() as u16;
        value = match (value, key, key.as_number()) {
            (Value::Object(map), Value::String(key), _) => Nested::edit(map, added).entry(key.clone().into_key()),
            (Value::Array(items), _, Some(index)) => item_at(Nested::edit(items, added), index)?,
            (Value::Array(items), Value::Object(slice), _) => {
                let range = resolve_slice(slice, items.len())?;
                let mut part = items[range.clone()].to_vec().into();
                set(&mut part, rest, new)?;
                let Value::Array(new) = &part else {
                    return Err(error("A slice of an array can only be assigned another array"));
                };
                if items.len() - range.len() + new.len() > MAX_ELEMENTS.max(items.len()) {
                    return Err(too_large());
                }
                Nested::edit(items, part.depth().saturating_sub(1)).splice(range, new.iter().cloned());
                return Ok(());
            }
            (Value::String(_), Value::Object(_), _) => return Err(error("Cannot update string slices")),
            (Value::Array(_), Value::Array(_), _) => return Err(error("Cannot update field at array index of array")),
            (other, ..) => return Err(cannot_index(other, key)),
        };
        path = rest;
    }
    *value = new;
    Ok(())
}

/// The array grows to reach the index.
fn item_at(items: &mut Vec<Value>, index: f64) -> Result<&mut Value> {
    match resolve_index(index, items.len()) {
        None if index.is_nan() => Err(error("Cannot set array element at NaN index")),
        None => Err(error("Out of bounds negative array index")),
        Some(at) if at >= MAX_ELEMENTS.max(items.len()) => Err(error("Array index too large")),
        Some(at) => {
            items.resize(items.len().max(at + 1), Value::Null);
            Ok(&mut items[at])
        }
    }
}

/// All indexes refer to the value as it was.
pub(super) fn delete(mut value: Value, paths: Vec<&[Value]>) -> Result {
    let is_kept = paths.is_empty() || prune(&mut value, paths)?;
    Ok(if is_kept { value } else { Value::Null })
}

/// Deletes what lies within the value. False if the value itself must go.
fn prune(value: &mut Value, paths: Vec<&[Value]>) -> Result<bool> {
    if paths.iter().any(|path| path.is_empty()) {
        return Ok(false);
    }
    for path in &paths {
        check_deletion(value, &path[0], path.len() == 1)?;
    }
    match value {
        Value::Object(map) => {
            let mut below: BTreeMap<&str, Vec<&[Value]>> = BTreeMap::new();
            for path in paths {
                below.entry(path[0].as_str().unwrap_or_default()).or_default().push(&path[1..]);
            }
            let map = Nested::edit(map, 0);
            for (key, paths) in below {
                if let Some(child) = map.get_mut(key)
                    && !prune(child, paths)?
                {
                    map.remove(key);
                }
            }
        }
        Value::Array(items) => prune_items(Nested::edit(items, 0), paths)?,
        _ => {}
    }
    Ok(true)
}

fn check_deletion(value: &Value, key: &Value, is_last: bool) -> Result<()> {
    match (value, key) {
        (Value::Null, _) | (Value::Object(_), Value::String(_)) | (Value::Array(_), Value::Object(_)) => Ok(()),
        (Value::Array(_), _) if key.as_number().is_some() => Ok(()),
        _ if !is_last => Err(cannot_index(value, key)),
        (Value::Object(_), _) => Err(error(format_args!("Cannot delete {} field of object", key.kind()))),
        (Value::Array(_), _) => Err(error(format_args!("Cannot delete {} element of array", key.kind()))),
        _ => Err(error(format_args!("Cannot delete fields from {}", value.kind()))),
    }
}

fn prune_items(items: &mut Vec<Value>, paths: Vec<&[Value]>) -> Result<()> {
    let mut below: BTreeMap<usize, Vec<&[Value]>> = BTreeMap::new();
    for mut path in paths {
        // Slices narrow the range that the next index counts in.
        let mut range = 0..items.len();
        while let [Value::Object(slice), rest @ ..] = path {
            let inner = resolve_slice(slice, range.len())?;
            (range, path) = (range.start + inner.start..range.start + inner.end, rest);
        }
        if let [key, rest @ ..] = path {
            check_deletion(&Vec::new().into(), key, rest.is_empty())?;
            let at = key.as_number().and_then(|index| resolve_index(index, range.len()));
            let Some(at) = at.filter(|at| *at < range.len()) else { continue };
            (range, path) = (range.start + at..range.start + at + 1, rest);
        }
        range.for_each(|at| below.entry(at).or_default().push(path));
    }
    let mut doomed = Vec::new();
    for (at, paths) in below {
        if !prune(&mut items[at], paths)? {
            doomed.push(at);
        }
    }
    // Only the items from the first deletion on have to move.
    let mut at = doomed.first().copied().unwrap_or(items.len());
    let mut doomed = doomed.into_iter().peekable();
    let removed = items.extract_if(at.., |_| {
        at += 1;
        doomed.next_if_eq(&(at - 1)).is_some()
    });
    removed.for_each(drop);
    Ok(())
}
