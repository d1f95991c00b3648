//! Reads TOML into a tree.

use heimdall_command::{Failure, Outcome};
use toml_edit::{DocumentMut, Item, TableLike, Value};

use super::node::Node;

/// The parser refuses deep nesting, which bounds the recursion here.
pub(super) fn read(text: &str) -> Outcome<Node> {
    let document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
        let line = 1 + text.bytes().take(error.span().map_or(0, |span| span.start)).filter(|&it| it == b'\n').count();
        Failure::new(format!("toml: line {line}: {}", error.message()))
    })?;
    Ok(from_table(document.as_table()))
}

fn from_table(table: &dyn TableLike) -> Node {
    Node::map(table.iter().map(|(key, item)| [Node::string(key), from_item(item)]))
}

fn from_item(item: &Item) -> Node {
    match item {
        Item::Value(value) => from_value(value),
        Item::Table(table) => from_table(table),
        Item::ArrayOfTables(tables) => Node::sequence(tables.iter().map(|table| from_table(table)).collect()),
        Item::None => Node::null(),
    }
}

/// A number stays as it was written, wherever YAML reads that spelling as the same number.
fn from_value(value: &Value) -> Node {
    match value {
        Value::String(text) => Node::string(text.value()),
        Value::Boolean(truth) => Node::plain(truth.value()),
        Value::Datetime(time) => Node::plain(time.display_repr()),
        Value::Integer(number) if number.display_repr().starts_with("0b") => Node::plain(number.value()),
        Value::Integer(number) => Node::plain(number.display_repr()),
        Value::Float(number) if number.value().is_nan() => Node::plain(".nan"),
        Value::Float(number) if number.value().is_infinite() => {
            Node::plain(if *number.value() < 0.0 { "-.inf" } else { ".inf" })
        }
        Value::Float(number) => Node::plain(number.display_repr().replace('_', "")),
        Value::Array(values) => Node::sequence(values.iter().map(from_value).collect()),
        Value::InlineTable(table) => from_table(table),
    }
}
