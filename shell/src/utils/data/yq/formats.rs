//! The formats that yq reads and writes.

use std::rc::Rc;

use super::node::{Kind, Node, check_depth};
use super::toml;
use super::yaml::{self, Layout};
use crate::CancelToken;
use crate::command::{Failure, Outcome};
use crate::utils::data::json::{self, Value};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Yaml,
    Json,
    /// CSV or TSV, with the separator.
    Table(char),
    Properties,
    Shell,
    Toml,
}

impl Format {
    /// By its name, or by a file's extension.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "yaml" | "yml" | "y" => Self::Yaml,
            "json" | "j" => Self::Json,
            "csv" | "c" => Self::Table(','),
            "tsv" | "t" => Self::Table('\t'),
            "props" | "properties" | "p" => Self::Properties,
            "shell" | "s" => Self::Shell,
            "toml" => Self::Toml,
            _ => return None,
        })
    }

    pub fn read(self, text: &[u8], cancel: &CancelToken) -> Outcome<Vec<Node>> {
        let text = str::from_utf8(text).map_err(|_| Failure::new("invalid UTF-8"))?;
        let text = &text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        match self {
            Self::Yaml => yaml::read(text, cancel),
            Self::Json => yaml::read_json(text, cancel),
            Self::Toml => Ok(vec![toml::read(text, cancel)?]),
            Self::Table(separator) => Ok(vec![read_table(text, separator)]),
            Self::Properties => Ok(vec![read_properties(text)?]),
            Self::Shell => Err(Failure::new("shell variables can only be written")),
        }
    }

    /// The text ends with a newline.
    pub fn write(self, node: &Node, layout: Layout) -> Outcome<String> {
        match self {
            Self::Yaml => layout.write(node),
            Self::Json => {
                let mut text = Vec::new();
                let style = json::Style { indent: &"        "[..layout.indent.min(8)], ..json::Style::default() };
                if !style.write(&to_json(&node.exploded()?), &mut text) {
                    return Err(Failure::new("a value is too large or too deep to write as JSON"));
                }
                Ok(String::from_utf8_lossy(&text).into_owned() + "\n")
            }
            Self::Table(separator) => write_table(&node.exploded()?, separator),
            Self::Properties | Self::Shell => {
                let mut text = String::new();
                self.write_flat(&node.exploded()?, "", &mut text);
                Ok(text)
            }
            Self::Toml if node.resolved().kind() == Kind::Scalar => Ok(node.text() + "\n"),
            Self::Toml => Err(Failure::new("only scalars can be written as TOML: add -oy or -oj")),
        }
    }

    /// One line for each scalar, named by its path.
    fn write_flat(self, node: &Node, path: &str, out: &mut String) {
        let named: Vec<_> = match node.kind() {
            Kind::Map => node.entries().into_iter().map(|[key, value]| (key.text(), value)).collect(),
            Kind::Sequence => {
                node.children().into_iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
            }
            _ if self == Self::Shell => {
                let name = if path.is_empty() {
                    "value".into()
                } else {
                    path.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
                };
                let text = node.text();
                let is_safe = text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
                return *out += &if is_safe {
                    format!("{name}={text}\n")
                } else {
                    format!("{name}='{}'\n", text.replace('\'', "'\"'\"'"))
                };
            }
            _ => {
                return out.extend([
                    path,
                    if path.is_empty() { "" } else { " = " },
                    &node.text().replace('\n', "\\n"),
                    "\n",
                ]);
            }
        };
        for (name, child) in named {
            self.write_flat(&child, &if path.is_empty() { name } else { format!("{path}.{name}") }, out);
        }
    }
}

/// The tree must have no aliases.
pub(super) fn to_json(node: &Node) -> Value {
    match (node.kind(), node.integer(), node.number()) {
        (Kind::Map, ..) => {
            node.entries().iter().map(|[key, value]| (key.text().into(), to_json(value))).collect::<json::Map>().into()
        }
        (Kind::Sequence, ..) => node.children().iter().map(to_json).collect(),
        (_, Some(integer), _) => Value::Literal(Rc::new((integer as f64, integer.to_string()))),
        (.., Some(number)) => number.into(),
        _ if node.is_null() => Value::Null,
        _ if node.tag() == "!!bool" => node.is_true().into(),
        _ => node.text().into(),
    }
}

/// A map for each row, under the names in the first.
fn read_table(text: &str, separator: char) -> Node {
    let (mut rows, mut row, mut cell) = (Vec::new(), Vec::new(), String::new());
    let (mut chars, mut is_quoted) = (text.chars().chain(['\n']).peekable(), false);
    while let Some(c) = chars.next() {
        match c {
            '"' if is_quoted && chars.next_if_eq(&'"').is_some() => cell.push('"'),
            '"' if is_quoted || cell.is_empty() => is_quoted = !is_quoted,
            '\n' if !is_quoted && row.is_empty() && cell.is_empty() => {}
            _ if is_quoted || (c != separator && c != '\n') => cell.push(c),
            _ => {
                row.push(std::mem::take(&mut cell));
                rows.extend((c == '\n').then(|| std::mem::take(&mut row)));
            }
        }
    }
    let record = |row: &Vec<String>| {
        Node::map(rows[0].iter().zip(row).map(|(name, cell)| [Node::string(name), Node::plain(cell)]))
    };
    Node::sequence(rows.iter().skip(1).map(record).collect())
}

fn write_table(node: &Node, separator: char) -> Outcome<String> {
    let items = node.children();
    let rows = match (node.kind(), items.first().map(Node::kind)) {
        (Kind::Scalar, _) => return Ok(node.text() + "\n"),
        (Kind::Map, _) => return Err(Failure::new("csv encoding only works for arrays, got: !!map")),
        (_, None) => Vec::new(),
        (_, Some(Kind::Map)) => {
            let names: Vec<_> = items[0].entries().into_iter().map(|[key, _]| key).collect();
            let row = |item: &Node| {
                names.iter().map(|name| item.field(&name.text()).unwrap_or_else(|| Node::plain(""))).collect()
            };
            [names.clone()].into_iter().chain(items.iter().map(row)).collect()
        }
        (_, Some(Kind::Sequence)) => items.iter().map(Node::children).collect(),
        _ => vec![items],
    };
    let cell = |cell: &Node| match cell.text() {
        _ if cell.kind() != Kind::Scalar => {
            Err(Failure::new(format!("csv encoding only works for arrays of scalars, got: {}", cell.tag())))
        }
        text if text.contains([separator, '"', '\n', '\r']) || text.starts_with(' ') => {
            Ok(format!("\"{}\"", text.replace('"', "\"\"")))
        }
        text => Ok(text),
    };
    rows.iter()
        .map(|row| Ok(row.iter().map(cell).collect::<Outcome<Vec<_>>>()?.join(&separator.to_string()) + "\n"))
        .collect()
}

fn read_properties(text: &str) -> Outcome<Node> {
    let root = Node::map([]);
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', '!'])) {
        let (path, value) = line.split_once(['=', ':']).unwrap_or((line, ""));
        check_depth(path.matches('.').count())?;
        let key = |name: &str| if name.parse::<usize>().is_ok() { Node::plain(name) } else { Node::string(name) };
        path.trim()
            .split('.')
            .try_fold(root.clone(), |node, name| node.vacancy(key(name)))?
            .assign(&Node::string(value.trim()))?;
    }
    Ok(root)
}
