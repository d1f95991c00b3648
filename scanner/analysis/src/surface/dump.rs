//! A tools dump: what a server answered to `tools/list`, `resources/list` or `prompts/list`.

use serde_json::Value;

use super::{Item, ItemKind, Origin, Role, Text};
use crate::error::{Error, ErrorKind, Result, parse_json};

const LISTS: [(&str, ItemKind); 4] = [
    ("tools", ItemKind::Tool),
    ("resources", ItemKind::Resource),
    ("resourceTemplates", ItemKind::Resource),
    ("prompts", ItemKind::Prompt),
];
const SCHEMAS: [&str; 3] = ["inputSchema", "parameters", "input_schema"];

pub fn parse(name: &str, json: &str) -> Result<Vec<Item>> {
    read(name, &parse_json(name, json)?)
}

pub fn read(name: &str, root: &Value) -> Result<Vec<Item>> {
    let lists: Vec<_> = match root {
        Value::Array(_) => vec![("tools", ItemKind::Tool, root)],
        _ => [root, &root["result"]]
            .into_iter()
            .flat_map(|holder| LISTS.map(|(key, kind)| (key, kind, &holder[key])))
            .filter(|(_, _, list)| !list.is_null())
            .collect(),
    };
    let mut items = Vec::new();
    for (key, kind, list) in lists {
        let list = list.as_array().ok_or_else(|| Error::invalid(name, format_args!("`{key}` is not an array")))?;
        for (index, entry) in list.iter().enumerate() {
            items.push(item(kind, entry).ok_or_else(|| Error::invalid(name, format!("{key}[{index}] has no name")))?);
        }
    }
    if items.is_empty() {
        let problem = "lists no tools, resources or prompts, as a reply to tools/list does, and no servers";
        return Err(Error::new(ErrorKind::NothingToScan, name, problem));
    }
    Ok(items)
}

fn item(kind: ItemKind, entry: &Value) -> Option<Item> {
    let names: &[&str] = if kind == ItemKind::Tool { &["name"] } else { &["name", "uri", "uriTemplate"] };
    let name = names.iter().find_map(|&key| entry[key].as_str())?;
    let schema_key = SCHEMAS.into_iter().find(|&key| !entry[key].is_null()).filter(|_| kind == ItemKind::Tool);
    let mut texts = Vec::new();
    for (key, value) in entry.as_object()? {
        match (key.as_str(), value) {
            ("name" | "description", Value::String(_)) | ("icons", _) => {}
            ("arguments", Value::Array(arguments)) if kind != ItemKind::Tool => {
                for argument in arguments {
                    parameter(argument["name"].as_str().unwrap_or("").into(), argument, Role::Parameter, &mut texts);
                }
            }
            _ => collect(value, None, Some(key.as_str()) == schema_key, &mut texts),
        }
    }
    let mut schema = schema_key.map_or(Value::Null, |key| entry[key].clone());
    schema.sort_all_objects();
    let description = entry["description"].as_str().unwrap_or("").into();
    Some(Item {
        kind,
        origin: Origin::Dump,
        name: name.into(),
        description,
        raw_description: None,
        texts,
        schema: schema.to_string(),
        place: None,
    })
}

fn parameter(name: String, schema: &Value, role: Role, texts: &mut Vec<Text>) {
    let text = schema["description"].as_str().unwrap_or("").into();
    texts.push(Text { role, parameter: Some(name.clone()), text, place: None });
    match schema {
        Value::Object(fields) => {
            let others = fields.iter().filter(|(key, value)| *key != "description" || !value.is_string());
            others.for_each(|(key, value)| field(key, value, Some(&name), false, texts));
        }
        _ => collect(schema, Some(&name), false, texts),
    }
}

/// Takes every string, since a model is shown the whole schema. The JSON parser has bounded the depth.
fn collect(value: &Value, owner: Option<&str>, is_input: bool, texts: &mut Vec<Text>) {
    match value {
        Value::String(text) => texts.push(listed(text, owner)),
        Value::Array(values) => values.iter().for_each(|value| collect(value, owner, false, texts)),
        Value::Object(fields) => fields.iter().for_each(|(key, value)| field(key, value, owner, is_input, texts)),
        _ => {}
    }
}

fn field(key: &str, value: &Value, owner: Option<&str>, is_input: bool, texts: &mut Vec<Text>) {
    let (Value::Object(properties), "properties") = (value, key) else {
        if !key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'$') {
            texts.push(listed(key, owner));
        }
        return collect(value, owner, false, texts);
    };
    for (name, schema) in properties {
        let path = owner.map_or_else(|| name.clone(), |owner| format!("{}.{name}", short(owner)));
        parameter(path, schema, if is_input { Role::Parameter } else { Role::Listed }, texts);
    }
}

/// A name is repeated for everything below it, so it must not be long.
fn short(name: &str) -> &str {
    &name[..name.floor_char_boundary(200)]
}

fn listed(text: &str, owner: Option<&str>) -> Text {
    let parameter = owner.map(|name| short(name).into());
    Text { role: Role::Listed, parameter, text: text.into(), place: None }
}
