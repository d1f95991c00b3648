//! The builtins that convert, trim, split and join strings.

use std::mem::take;

use heimdall_json::{MAX_TEXT, Value, parse_one};

use super::Builtin;
use super::collections::items;
use crate::Host;
use crate::error::{Result, error, fail, fail_both, too_large};
use crate::operators::{bounded, split};

const NOT_EXPLODABLE: &str = "explode input must be a string";
const NOT_TRIMMABLE: &str = "trim input must be a string";
const NO_START: &str = "startswith() requires string inputs";
const NO_END: &str = "endswith() requires string inputs";

pub(super) const BUILTINS: &[Builtin] = &[
    ("tostring", 0, to_string),
    ("tojson", 0, |_, input, _| Ok(input.to_json())),
    ("fromjson", 0, |_, input, _| match input.as_str() {
        Some(text) => parse_one(text.as_bytes()).map_err(error),
        None => fail(&input, "only strings can be parsed"),
    }),
    ("tonumber", 0, |_, input, _| match input.as_str().and_then(|text| Value::parse_number(text.as_bytes())) {
        Some(number) => Ok(number),
        None if input.as_number().is_some() => Ok(input),
        None => fail(&input, "cannot be parsed as a number"),
    }),
    ("toboolean", 0, |_, input, _| match input.as_str().and_then(|text| text.parse::<bool>().ok()) {
        Some(truth) => Ok(truth.into()),
        None if matches!(input, Value::Bool(_)) => Ok(input),
        None => fail(&input, "cannot be parsed as a boolean"),
    }),
    ("utf8bytelength", 0, |_, input, _| match input.as_str() {
        Some(text) => Ok(text.len().into()),
        None => fail(&input, "only strings have UTF-8 byte length"),
    }),
    ("explode", 0, |_, input, _| Ok(bounded(text(&input, NOT_EXPLODABLE)?.chars().map(|c| (c as usize).into())))),
    ("implode", 0, |_, input, _| implode(&input)),
    ("ascii_downcase", 0, |_, input, _| Ok(text(&input, NOT_EXPLODABLE)?.to_ascii_lowercase().into())),
    ("ascii_upcase", 0, |_, input, _| Ok(text(&input, NOT_EXPLODABLE)?.to_ascii_uppercase().into())),
    ("trim", 0, |_, input, _| Ok(text(&input, NOT_TRIMMABLE)?.trim().into())),
    ("ltrim", 0, |_, input, _| Ok(text(&input, NOT_TRIMMABLE)?.trim_start().into())),
    ("rtrim", 0, |_, input, _| Ok(text(&input, NOT_TRIMMABLE)?.trim_end().into())),
    ("startswith", 1, |_, input, part| Ok(text(&input, NO_START)?.starts_with(text(&part[0], NO_START)?).into())),
    ("endswith", 1, |_, input, part| Ok(text(&input, NO_END)?.ends_with(text(&part[0], NO_END)?).into())),
    ("ltrimstr", 1, |_, input, part| {
        Ok(text(&input, NO_START)?.strip_prefix(text(&part[0], NO_START)?).map(Value::from).unwrap_or(input))
    }),
    ("rtrimstr", 1, |_, input, part| {
        Ok(text(&input, NO_END)?.strip_suffix(text(&part[0], NO_END)?).map(Value::from).unwrap_or(input))
    }),
    ("split", 1, |_, input, separator| match input.as_str().zip(separator[0].as_str()) {
        Some((text, separator)) => Ok(split(text, separator)),
        None => Err(error("split input and separator must be strings")),
    }),
    ("join", 1, |_, input, separator| join(&input, take(&mut separator[0]))),
];

/// The text of a value that must be a string.
fn text<'a>(value: &'a Value, problem: &str) -> Result<&'a str> {
    value.as_str().ok_or_else(|| error(problem))
}

pub(super) fn to_string(_: &Host, input: Value, _: &mut [Value]) -> Result {
    Ok(input.into_string())
}

fn implode(value: &Value) -> Result {
    let Value::Array(codes) = value else { return Err(error("implode input must be an array")) };
    let character = |code: &Value| match code.as_number().filter(|code| !code.is_nan()) {
        Some(code) => {
            Ok(u32::try_from(code as i64).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER))
        }
        None => fail(code, "can't be imploded, unicode codepoint needs to be numeric"),
    };
    codes.iter().map(character).collect::<Result<String>>().map(Value::from)
}

fn join(value: &Value, separator: Value) -> Result {
    let mut joined = String::new();
    for (index, item) in items(value)?.enumerate() {
        match &separator {
            Value::String(separator) if index > 0 => joined.push_str(separator),
            _ if index == 0 || separator == Value::Null => {}
            _ => return fail_both(&joined.into(), &separator, "cannot be added"),
        }
        match item {
            Value::Null => {}
            Value::String(text) => joined.push_str(text),
            Value::Array(_) | Value::Object(_) => return fail_both(&joined.into(), item, "cannot be added"),
            _ => joined.push_str(&item.to_string()),
        }
        if joined.len() > MAX_TEXT {
            return Err(too_large());
        }
    }
    Ok(joined.into())
}
