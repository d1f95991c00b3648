//! YAML as JSON values, for lock files and the front matter of skills. Every scalar is a string.

use saphyr_parser::{Event, Parser};
use serde_json::{Map, Value};

/// The same as for JSON. Dropping a value recurses.
const MAX_DEPTH: usize = 128;

/// Each document of `text`. An alias is an error, since a few of them can stand for a huge value.
pub fn parse(text: &str) -> Result<Vec<Value>, String> {
    // The items of each collection that is open. Those of a mapping are keys and values in turn.
    let (mut outer, mut items) = (Vec::new(), Vec::new());
    for event in Parser::new_from_str(text) {
        let value = match event.map_err(|error| format!("not valid YAML: {error}"))?.0 {
            Event::Scalar(text, ..) => Value::String(text.into()),
            Event::SequenceStart(..) | Event::MappingStart(..) if outer.len() == MAX_DEPTH => {
                return Err(format!("nested more than {MAX_DEPTH} levels deep"));
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                outer.push(std::mem::take(&mut items));
                continue;
            }
            Event::SequenceEnd => Value::Array(std::mem::replace(&mut items, outer.pop().unwrap_or_default())),
            Event::MappingEnd => mapping(std::mem::replace(&mut items, outer.pop().unwrap_or_default())),
            Event::Alias(_) => return Err("YAML with an alias, which is not followed".into()),
            _ => continue,
        };
        items.push(value);
    }
    Ok(items)
}

/// A key that is itself a collection names nothing that is looked up, and is left out.
fn mapping(items: Vec<Value>) -> Value {
    let (mut items, mut fields) = (items.into_iter(), Map::new());
    while let (Some(key), Some(value)) = (items.next(), items.next()) {
        if let Value::String(key) = key {
            fields.insert(key, value);
        }
    }
    Value::Object(fields)
}

#[test]
fn aliases_and_deep_nesting_are_refused() {
    assert_eq!(parse("a: [1, {b: c}]\n---\nd").unwrap(), [serde_json::json!({"a": ["1", {"b": "c"}]}), "d".into()]);
    assert!(parse("a: &x [1]\nb: *x").is_err());
    assert!(parse(&"- ".repeat(100_000)).is_err());
}
