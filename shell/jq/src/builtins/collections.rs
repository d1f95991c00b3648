//! The builtins on arrays, objects and paths.

use std::cmp::Ordering;
use std::mem::take;
use std::rc::Rc;

use heimdall_base::CancelToken;
use heimdall_json::{Map, Nested, Value};

use super::Builtin;
use crate::error::{Result, bad_key, cannot_iterate, error, fail, fail_both, too_large};
use crate::operators::{self, MAX_ELEMENTS, Operator};
use crate::paths::{self, index, positions};

pub(super) const BUILTINS: &[Builtin] = &[
    ("type", 0, |_, input, _| Ok(input.kind().into())),
    ("length", 0, |_, input, _| length(&input)),
    ("keys", 0, |_, input, _| keys(&input, true)),
    ("keys_unsorted", 0, |_, input, _| keys(&input, false)),
    ("has", 1, |_, input, given| has(&input, &given[0])),
    ("contains", 1, |host, input, given| contains(&input, &given[0], host.context.cancel())),
    ("indices", 1, |_, input, given| indices(&input, &given[0])),
    ("add", 0, |_, input, _| items(&input)?.cloned().try_fold(Value::Null, operators::add)),
    ("reverse", 0, |_, input, _| reverse(&input)),
    ("flatten", 1, |host, input, given| flatten(&input, &given[0], host.context.cancel())),
    ("to_entries", 0, |_, input, _| to_entries(&input)),
    ("from_entries", 0, |_, input, _| from_entries(&input)),
    ("sort", 0, |_, input, _| Ok(sorted(input)?.into())),
    ("unique", 0, |_, input, _| Ok(sorted(input)?.chunk_by(Value::eq).map(|same| same[0].clone()).collect())),
    ("min", 0, |_, input, _| extreme_by(&input, &input, false)),
    ("max", 0, |_, input, _| extreme_by(&input, &input, true)),
    ("_sort_by", 1, |_, input, keys| Ok(by_keys(&input, &keys[0])?.iter().map(|pair| pair.1.clone()).collect())),
    ("_group_by", 1, |_, input, keys| group_by(&input, &keys[0])),
    ("_min_by", 1, |_, input, keys| extreme_by(&input, &keys[0], false)),
    ("_max_by", 1, |_, input, keys| extreme_by(&input, &keys[0], true)),
    ("bsearch", 1, |_, input, given| bsearch(&input, &given[0])),
    ("setpath", 2, |_, mut input, given| {
        let new = take(&mut given[1]);
        paths::set(&mut input, paths::steps(&given[0])?, new).map(|()| input)
    }),
    ("delpaths", 1, |_, input, given| delete_paths(input, &given[0])),
];

/// What `.[]` gives.
pub(super) fn items(value: &Value) -> Result<impl Iterator<Item = &Value>> {
    if matches!(value, Value::Array(_) | Value::Object(_)) { Ok(value.children()) } else { Err(cannot_iterate(value)) }
}

fn length(value: &Value) -> Result {
    Ok(match value {
        Value::Null => 0usize.into(),
        Value::String(text) => text.chars().count().into(),
        Value::Array(items) => items.len().into(),
        Value::Object(map) => map.len().into(),
        _ => match value.as_number() {
            Some(number) if number.is_sign_negative() => value.negated().unwrap_or_default(),
            Some(_) => value.clone(),
            None => return fail(value, "has no length"),
        },
    })
}

fn keys(value: &Value, sorted: bool) -> Result {
    match value {
        Value::Object(map) if sorted => Ok(map.sorted().into_iter().map(|(key, _)| key.clone().into()).collect()),
        Value::Object(map) => Ok(map.keys().map(|key| key.clone().into()).collect()),
        Value::Array(items) => Ok((0..items.len()).map(Value::from).collect()),
        _ => fail(value, "has no keys"),
    }
}

fn has(value: &Value, key: &Value) -> Result {
    match (value, key, key.as_number()) {
        (Value::Null, ..) => Ok(false.into()),
        (Value::Object(map), Value::String(key), _) => Ok(map.get(key).is_some().into()),
        (Value::Array(items), _, Some(index)) => Ok((0.0..items.len() as f64).contains(&index.trunc()).into()),
        _ => Err(error(format_args!("Cannot check whether {} has a {} key", value.kind(), key.kind()))),
    }
}

fn contains(whole: &Value, part: &Value, cancel: &CancelToken) -> Result {
    fn holds(whole: &Value, part: &Value, cancel: &CancelToken) -> bool {
        match (whole, part) {
            (Value::String(whole), Value::String(part)) => whole.contains(&**part),
            (Value::Array(whole), Value::Array(part)) => {
                part.iter().all(|part| !cancel.is_cancelled() && whole.iter().any(|item| holds(item, part, cancel)))
            }
            (Value::Object(whole), Value::Object(part)) => {
                !cancel.is_cancelled()
                    && part.iter().all(|(key, part)| whole.get(key).is_some_and(|item| holds(item, part, cancel)))
            }
            _ => whole == part,
        }
    }
    // To jq, true and false are two types here.
    if whole.kind() != part.kind() || whole.is_true() != part.is_true() {
        return fail_both(whole, part, "cannot have their containment checked");
    }
    let answer = holds(whole, part, cancel);
    cancel.check()?;
    Ok(answer.into())
}

fn indices(whole: &Value, part: &Value) -> Result {
    match (whole, part) {
        (Value::Array(items), Value::Array(part)) => Ok(positions(items, part)),
        (Value::Array(items), _) => Ok(positions(items, std::slice::from_ref(part))),
        (Value::String(text), Value::String(part)) => {
            let starts = text.char_indices().enumerate();
            let starts = starts.filter(|(_, (at, _))| !part.is_empty() && text[*at..].starts_with(&**part));
            Ok(operators::bounded(starts.map(|(index, _)| index.into())))
        }
        _ => index(whole, part),
    }
}

fn reverse(value: &Value) -> Result {
    match value {
        Value::Array(items) => Ok(items.iter().rev().cloned().collect()),
        _ if length(value)? == 0.0.into() => Ok(Vec::new().into()),
        _ => index(value, &Operator::Subtract.apply(length(value)?, 1.0.into())?),
    }
}

fn flatten(value: &Value, depth: &Value, cancel: &CancelToken) -> Result {
    fn spread(value: &Value, depth: f64, out: &mut Vec<Value>, cancel: &CancelToken) -> Result<()> {
        cancel.check()?;
        for item in items(value)? {
            match item {
                Value::Array(_) if depth != 0.0 => spread(item, depth - 1.0, out, cancel)?,
                _ if out.len() >= MAX_ELEMENTS => return Err(too_large()),
                _ => out.push(item.clone()),
            }
        }
        Ok(())
    }
    let depth = depth.as_number().filter(|depth| *depth >= 0.0);
    let mut flat = Vec::new();
    spread(value, depth.ok_or_else(|| error("flatten depth must not be negative"))?, &mut flat, cancel)?;
    Ok(flat.into())
}

fn to_entries(value: &Value) -> Result {
    let names: [Rc<str>; 2] = ["key".into(), "value".into()];
    let entry = |(key, value): (&Value, &Value)| {
        Value::from(names.iter().cloned().zip([key.clone(), value.clone()]).collect::<Map>())
    };
    Ok(keys(value, false)?.children().zip(value.children()).map(entry).collect())
}

fn from_entries(entries: &Value) -> Result {
    let mut map = Map::default();
    for entry in items(entries)? {
        let field = |name: &str| match entry {
            Value::Object(fields) => Ok(fields.get(name)),
            _ => index(entry, &name.into()).map(|_| None),
        };
        let mut key = None;
        for name in ["key", "Key", "name", "Name"] {
            if !key.is_some_and(Value::is_true) {
                key = field(name)?;
            }
        }
        let value = if let Some(value) = field("value")? { Some(value) } else { field("Value")? };
        match key.cloned().unwrap_or_default() {
            Value::String(key) => map.insert(key.into_key(), value.cloned().unwrap_or_default()),
            other => return Err(error(bad_key(&other))),
        }
    }
    Ok(map.into())
}

fn sorted(value: Value) -> Result<Vec<Value>> {
    let Value::Array(items) = value else { return fail(&value, "cannot be sorted, as it is not an array") };
    let mut items = Nested::take(items);
    items.sort_by(Value::order);
    Ok(items)
}

/// Pairs each item of an array with its key, in the keys' order.
fn by_keys<'a>(value: &'a Value, keys: &Value) -> Result<Vec<(Value, &'a Value)>> {
    let (Value::Array(items), Value::Array(keys)) = (value, keys) else {
        return fail_both(value, keys, "cannot be sorted, as they are not both arrays");
    };
    // Most keys are `[f]` with one output, and compare faster without the brackets.
    let are_single = keys.iter().all(|key| matches!(key, Value::Array(outputs) if outputs.len() == 1));
    let bare = |key: &Value| match key {
        Value::Array(outputs) if are_single => outputs[0].clone(),
        _ => key.clone(),
    };
    let mut pairs: Vec<_> = keys.iter().map(bare).zip(items.iter()).collect();
    pairs.sort_by(|left, right| left.0.order(&right.0));
    Ok(pairs)
}

fn group_by(value: &Value, keys: &Value) -> Result {
    let pairs = by_keys(value, keys)?;
    let groups = pairs.chunk_by(|left, right| left.0 == right.0);
    Ok(groups.map(|group| group.iter().map(|pair| pair.1.clone()).collect::<Value>()).collect())
}

fn extreme_by(value: &Value, keys: &Value, greatest: bool) -> Result {
    let (Value::Array(items), Value::Array(sort_keys)) = (value, keys) else {
        return fail_both(value, keys, "cannot be iterated over");
    };
    let pairs = sort_keys.iter().zip(items.iter());
    let order = |left: &(&Value, &Value), right: &(&Value, &Value)| left.0.order(right.0);
    let extreme = if greatest { pairs.max_by(order) } else { pairs.min_by(order) };
    Ok(extreme.map(|(_, item)| item.clone()).unwrap_or_default())
}

/// Of several equal items it finds the one that jq does, which the standard library's search would not.
fn bsearch(value: &Value, target: &Value) -> Result {
    let Value::Array(items) = value else { return fail(value, "cannot be searched from") };
    let mut range = 0..items.len();
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        match items[middle].order(target) {
            Ordering::Equal => return Ok(middle.into()),
            Ordering::Less => range.start = middle + 1,
            Ordering::Greater => range.end = middle,
        }
    }
    Ok((-1.0 - range.start as f64).into())
}

fn delete_paths(value: Value, paths: &Value) -> Result {
    let Value::Array(paths) = paths else { return Err(error("Paths must be specified as an array")) };
    if let Some(other) = paths.iter().find(|path| !matches!(path, Value::Array(_))) {
        return Err(error(format_args!("Path must be specified as array, not {}", other.kind())));
    }
    paths::delete(value, paths.iter().map(paths::steps).collect::<Result<_>>()?)
}
