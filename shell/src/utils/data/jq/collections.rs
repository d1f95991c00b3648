//! jq's builtins on arrays, objects and paths.

use std::collections::BTreeMap;

use jaq_core::{Error, ValT};

use super::operators::{
    MAX_ELEMENTS, Result, as_slice, cannot_iterate, describe, fail, fail_both, positions, resolve_index, resolve_slice,
};
use crate::utils::data::json::{MAX_DEPTH, Map, Nested, Value, sorted_keys};

pub(super) fn length(value: Value) -> Result {
    Ok(match &value {
        Value::Null => 0usize.into(),
        Value::String(text) => text.chars().count().into(),
        Value::Array(items) => items.len().into(),
        Value::Object(map) => map.len().into(),
        _ => return value.as_number().map_or_else(|| fail(&value, "has no length"), |number| Ok(number.abs().into())),
    })
}

pub(super) fn keys(value: Value, sorted: bool) -> Result {
    match &value {
        Value::Object(map) if sorted => Ok(sorted_keys(map).into_iter().map(|key| key.clone().into()).collect()),
        Value::Object(map) => Ok(map.keys().map(|key| key.clone().into()).collect()),
        Value::Array(items) => Ok((0..items.len()).map(Value::from).collect()),
        _ => fail(&value, "has no keys"),
    }
}

pub(super) fn has(value: Value, key: Value) -> Result {
    match (&value, &key, key.as_number()) {
        (Value::Null, ..) => Ok(false.into()),
        (Value::Object(map), Value::String(key), _) => Ok(map.contains_key(key).into()),
        (Value::Array(items), _, Some(index)) => Ok((0.0..items.len() as f64).contains(&index).into()),
        _ => Err(Error::str(format_args!("Cannot check whether {} has a {} key", value.kind(), key.kind()))),
    }
}

pub(super) fn contains(whole: Value, part: Value) -> Result {
    fn holds(whole: &Value, part: &Value) -> bool {
        match (whole, part) {
            (Value::String(whole), Value::String(part)) => whole.contains(&**part),
            (Value::Array(whole), Value::Array(part)) => {
                part.iter().all(|part| whole.iter().any(|item| holds(item, part)))
            }
            (Value::Object(whole), Value::Object(part)) => {
                part.iter().all(|(key, part)| whole.get(key).is_some_and(|item| holds(item, part)))
            }
            _ => whole == part,
        }
    }
    if whole.kind() != part.kind() {
        return fail_both(&whole, &part, "cannot have their containment checked");
    }
    Ok(holds(&whole, &part).into())
}

pub(super) fn indices(whole: Value, part: Value) -> Result {
    match (&whole, &part) {
        (Value::Array(items), Value::Array(part)) => Ok(positions(items, part)),
        (Value::Array(items), _) => Ok(positions(items, &[part])),
        (Value::String(text), Value::String(part)) => {
            let starts = text
                .char_indices()
                .enumerate()
                .filter(|(_, (at, _))| !part.is_empty() && text[*at..].starts_with(&**part));
            Ok(starts.map(|(index, _)| index.into()).collect())
        }
        _ => whole.index(&part),
    }
}

pub(super) fn add(value: Value) -> Result {
    let items: Vec<Value> = value.values().collect::<Result<_>>()?;
    // Adding strings one by one would copy them again and again.
    match items.iter().map(Value::as_str).collect::<Option<String>>() {
        Some(joined) if !items.is_empty() => Ok(joined.into()),
        _ => items.into_iter().try_fold(Value::Null, |sum, item| sum + item),
    }
}

pub(super) fn reverse(value: Value) -> Result {
    match &value {
        Value::Null => Ok(Vec::new().into()),
        Value::String(text) => Ok(text.chars().rev().collect::<String>().into()),
        Value::Array(items) => Ok(items.iter().rev().cloned().collect()),
        _ => value.index(&0usize.into()),
    }
}

pub(super) fn flatten(value: Value, depth: Value) -> Result {
    fn spread(value: Value, depth: f64, out: &mut Vec<Value>) {
        match value {
            _ if out.len() > MAX_ELEMENTS => {}
            Value::Array(items) if depth > 0.0 => items.iter().for_each(|item| spread(item.clone(), depth - 1.0, out)),
            other => out.push(other),
        }
    }
    let depth = depth
        .as_number()
        .filter(|depth| *depth >= 0.0)
        .ok_or_else(|| Error::str("flatten depth must not be negative"))?;
    let mut flat = Vec::new();
    for item in value.values() {
        spread(item?, depth, &mut flat);
    }
    Ok(if flat.len() > MAX_ELEMENTS { Value::TooLarge } else { flat.into() })
}

pub(super) fn to_entries(value: Value) -> Result {
    if !matches!(value, Value::Object(_) | Value::Array(_)) {
        return fail(&value, "has no keys");
    }
    value.key_values().map(|entry| entry.map(|(key, value)| Value::object([("key", key), ("value", value)]))).collect()
}

pub(super) fn from_entries(entries: Value) -> Result {
    let pair = |entry: Result| {
        let entry = entry?;
        let Value::Object(fields) = &entry else { return entry.index(&"key".into()).map(|key| (key, Value::Null)) };
        let first = |names: &[&str], usable: fn(&Value) -> bool| {
            names.iter().find_map(|name| fields.get(*name).filter(|value| usable(value))).cloned().unwrap_or_default()
        };
        let key = first(&["key", "k", "name", "Name", "K", "Key"], Value::is_true);
        Ok((if key.is_true() { key.into_string() } else { key }, first(&["value", "v", "Value", "V"], |_| true)))
    };
    Value::from_map(entries.values().map(pair).collect::<Result<Vec<_>>>()?)
}

/// Pairs each item of an array with its key, in the keys' order.
fn by_keys(value: &Value, keys: &Value) -> Result<Vec<(Value, Value)>> {
    let (Value::Array(items), Value::Array(keys)) = (value, keys) else {
        return fail(value, "cannot be sorted, as it is not an array");
    };
    // Most keys are `[f]` with one output, and compare faster without the brackets.
    let are_single = keys.iter().all(|key| matches!(key, Value::Array(outputs) if outputs.len() == 1));
    let bare = |key: &Value| match key {
        Value::Array(outputs) if are_single => outputs[0].clone(),
        _ => key.clone(),
    };
    let mut pairs: Vec<_> = keys.iter().map(bare).zip(items.iter().cloned()).collect();
    pairs.sort_by(|left, right| left.0.order(&right.0));
    Ok(pairs)
}

pub(super) fn sort_by(value: Value, keys: Value) -> Result {
    Ok(by_keys(&value, &keys)?.into_iter().map(|(_, item)| item).collect())
}

pub(super) fn group_by(value: Value, keys: Value) -> Result {
    let pairs = by_keys(&value, &keys)?;
    let groups = pairs.chunk_by(|left, right| left.0 == right.0);
    Ok(groups.map(|group| group.iter().map(|(_, item)| item.clone()).collect::<Value>()).collect())
}

pub(super) fn extreme_by(value: Value, keys: Value, greatest: bool) -> Result {
    let (Value::Array(items), Value::Array(sort_keys)) = (&value, &keys) else {
        return fail_both(&value, &keys, "cannot be iterated over");
    };
    let pairs = sort_keys.iter().zip(items.iter());
    let order = |left: &(&Value, &Value), right: &(&Value, &Value)| left.0.order(right.0);
    Ok(if greatest { pairs.max_by(order) } else { pairs.min_by(order) }
        .map(|(_, item)| item.clone())
        .unwrap_or_default())
}

pub(super) fn bsearch(value: Value, target: Value) -> Result {
    let Value::Array(items) = &value else { return fail(&value, "cannot be searched from") };
    Ok(items.binary_search_by(|item| item.order(&target)).map_or_else(|at| -1.0 - at as f64, |at| at as f64).into())
}

pub(super) fn steps(path: &Value) -> Result<&[Value]> {
    match path {
        Value::Array(steps) if steps.len() <= MAX_DEPTH.into() => Ok(steps),
        Value::Array(_) => Err(Error::str("Path too deep")),
        _ => Err(Error::str("Path must be specified as an array")),
    }
}

/// Replaces what lies at the end of `steps` with what `change` makes of it.
pub(super) fn change_at<E: From<Error<Value>>>(
    value: Value,
    steps: &[Value],
    change: &mut dyn FnMut(Value) -> std::result::Result<Value, E>,
) -> std::result::Result<Value, E> {
    match steps {
        [] => change(value),
        [step, rest @ ..] => value.change_child(step, |child| change_at(child, rest, change).map(Some)),
    }
}

pub(super) fn set_path(value: Value, path: Value, new: Value) -> Result {
    change_at(value, steps(&path)?, &mut |_| Ok(new.clone()))
}

pub(super) fn delete_paths(value: Value, paths: Value) -> Result {
    let Value::Array(paths) = &paths else { return Err(Error::str("Paths must be specified as an array")) };
    delete(value, paths.iter().map(steps).collect::<Result<_>>()?).map(Option::unwrap_or_default)
}

/// All indexes refer to the value as it was, so each container is rebuilt once.
fn delete(value: Value, paths: Vec<&[Value]>) -> Result<Option<Value>> {
    if paths.iter().any(|path| path.is_empty()) {
        return Ok(None);
    }
    let mut below: BTreeMap<usize, Vec<&[Value]>> = BTreeMap::new();
    for (step, rest) in paths.into_iter().filter_map(<[Value]>::split_first) {
        let children = match (&value, step, step.as_number()) {
            (Value::Null, ..) => None,
            (Value::Object(map), Value::String(key), _) => map.get_index_of(key).map(|at| at..at + 1),
            (Value::Array(items), _, Some(index)) => {
                resolve_index(index, items.len()).map(|at| at..at.saturating_add(1))
            }
            (Value::Array(items), Value::Object(slice), _) => {
                let range = resolve_slice(as_slice(slice), items.len())?;
                if let Some((inner, rest)) = rest.split_first() {
                    let at = inner
                        .as_number()
                        .and_then(|index| resolve_index(index, range.len()))
                        .filter(|at| *at < range.len());
                    at.inspect(|at| below.entry(range.start + at).or_default().push(rest));
                    continue;
                }
                Some(range)
            }
            _ => return Err(Error::str(format_args!("Cannot delete field {} of {}", describe(step), value.kind()))),
        };
        children.into_iter().flatten().for_each(|at| below.entry(at).or_default().push(rest));
    }
    let mut prune = |at: usize, child: Value| match below.remove(&at) {
        Some(paths) => delete(child, paths).transpose(),
        None => Some(Ok(child)),
    };
    match value {
        Value::Array(items) => {
            Nested::take(items).into_iter().enumerate().filter_map(|(at, item)| prune(at, item)).collect()
        }
        Value::Object(map) => {
            let entries = Nested::take(map).into_iter().enumerate();
            entries
                .filter_map(|(at, (key, item))| Some(prune(at, item)?.map(|item| (key, item))))
                .collect::<Result<Map>>()
                .map(Value::from)
        }
        other => Ok(other),
    }
    .map(Some)
}

pub(super) fn items_of(value: &Value) -> Result<Vec<&Value>> {
    match value {
        Value::Array(items) => Ok(items.iter().collect()),
        Value::Object(map) => Ok(map.values().collect()),
        _ => Err(cannot_iterate(value)),
    }
}
