//! The tools of a server that makes one from each operation of an OpenAPI document that it ships.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::{Item, Origin, dump};
use crate::error::parse_json;
use crate::files::{Kind, Tree};
use crate::finding::Place;

const METHODS: [&str; 7] = ["get", "put", "post", "delete", "patch", "head", "options"];
/// What the source of such a server holds.
const MARKS: [&str; 4] = ["ListToolsRequestSchema", "tools/list", "list_tools", "from_openapi"];

/// Each is named by its `operationId`, to which the server may add a prefix.
pub fn tools(tree: &Tree) -> Vec<Item> {
    let documents = tree.texts().filter(|(file, text)| {
        file.path.ends_with(".json") && !crate::files::is_test_path(&file.path) && text.contains("\"operationId\"")
    });
    let mut documents = documents.peekable();
    let is_server = |text: &str| MARKS.iter().any(|mark| text.contains(mark));
    if documents.peek().is_none() || !tree.texts().any(|(file, text)| file.kind == Kind::Source && is_server(text)) {
        return Vec::new();
    }
    documents.flat_map(|(file, text)| operations(&file.path, text).unwrap_or_default()).collect()
}

fn operations(path: &str, json: &str) -> Option<Vec<Item>> {
    let document = parse_json(path, json).ok()?;
    let routes = document["paths"].as_object()?.values();
    let operations = routes.flat_map(|route| METHODS.map(|method| &route[method]));
    let tools: Vec<Value> = operations.filter(|it| it["operationId"].is_string()).map(tool).collect();
    let mut items = dump::read(path, &Value::Array(tools)).ok()?;
    let named = json
        .lines()
        .zip(1..)
        .filter_map(|(line, number)| Some((line.split_once("\"operationId\"")?.1.split('"').nth(1)?, number)));
    let lines: HashMap<&str, u32> = named.collect();
    for item in &mut items {
        let line = lines.get(item.name.as_str()).copied().unwrap_or(1);
        (item.origin, item.place) = (Origin::Source, Some(Place { path: path.into(), line, column: 1 }));
    }
    // Any operation may refer to these.
    let shared = json!([{"name": "components", "components": document["components"]}]);
    items[0].texts.append(&mut dump::read(path, &shared).ok()?[0].texts);
    Some(items)
}

fn tool(operation: &Value) -> Value {
    let parameters = operation["parameters"].as_array().into_iter().flatten();
    let mut properties: Map<_, _> =
        parameters.filter_map(|it| Some((it["name"].as_str()?.into(), it.clone()))).collect();
    let body = &operation["requestBody"]["content"]["application/json"]["schema"]["properties"];
    properties.extend(body.as_object().cloned().unwrap_or_default());
    let (summary, description) = (&operation["summary"], &operation["description"]);
    json!({
        "name": operation["operationId"],
        "description": if summary.is_string() { summary } else { description },
        "details": description,
        "inputSchema": {"properties": properties},
    })
}
