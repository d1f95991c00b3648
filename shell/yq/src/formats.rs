//! The formats that yq reads and writes.

use heimdall_base::CancelToken;
use heimdall_command::{Failure, Outcome};
use heimdall_json as json;
use heimdall_json::Value;

use super::node::{Kind, Node};
use super::table::Table;
use super::xml::Xml;
use super::yaml::{self, Layout};
use super::{flat, toml};

/// The real yq reads files with these extensions in formats that are missing here. As YAML they would be misread.
pub(super) const MISSING: [&str; 5] = ["hcl", "ini", "lua", "tf", "tfvars"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Yaml,
    Json,
    Csv,
    Tsv,
    Xml,
    Properties,
    Shell,
    Toml,
}

/// What the flags say about the formats.
pub(super) struct Dialects {
    pub csv: Table,
    pub tsv: Table,
    pub xml: Xml,
}

impl Format {
    /// By its name, or by a file's extension.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "yaml" | "yml" | "y" => Self::Yaml,
            "json" | "j" => Self::Json,
            "csv" | "c" => Self::Csv,
            "tsv" | "t" => Self::Tsv,
            "xml" | "x" => Self::Xml,
            "props" | "properties" | "p" => Self::Properties,
            "shell" | "s" => Self::Shell,
            "toml" => Self::Toml,
            _ => return None,
        })
    }

    pub fn read(self, bytes: &[u8], dialects: &Dialects, cancel: &CancelToken) -> Outcome<Vec<Node>> {
        let text = || {
            let bytes = heimdall_base::text::unmarked(bytes);
            Outcome::Ok(str::from_utf8(&bytes).map_err(|_| Failure::new("invalid UTF-8"))?.replace("\r\n", "\n"))
        };
        Ok(vec![match self {
            Self::Yaml => return yaml::read(&text()?, cancel),
            Self::Json => return yaml::read_json(&text()?, cancel),
            Self::Toml => toml::read(&text()?)?,
            Self::Csv => dialects.csv.read(&text()?, cancel)?,
            Self::Tsv => dialects.tsv.read(&text()?, cancel)?,
            Self::Xml => dialects.xml.read(bytes, cancel)?,
            Self::Properties => flat::read_properties(&text()?, cancel)?,
            Self::Shell => return Err(Failure::new("shell variables can only be written")),
        }])
    }

    /// The text ends with a newline, unless it is a scalar as XML.
    pub fn write(self, node: &Node, dialects: &Dialects, layout: Layout) -> Outcome<String> {
        match self {
            Self::Yaml => layout.write(node),
            Self::Json => {
                let mut text = Vec::new();
                write_json(&node.exploded()?, layout.indent, 0, &mut text)?;
                Ok(String::from_utf8_lossy(&text).into_owned() + "\n")
            }
            Self::Csv => dialects.csv.write(&node.exploded()?),
            Self::Tsv => dialects.tsv.write(&node.exploded()?),
            Self::Xml => dialects.xml.write(&node.exploded()?, layout.indent),
            Self::Properties => Ok(flat::write_properties(&node.exploded()?)),
            Self::Shell => Ok(flat::write_shell(&node.exploded()?)),
            Self::Toml if node.resolved().kind() == Kind::Scalar => Ok(node.text() + "\n"),
            Self::Toml => Err(Failure::new("only scalars can be written as TOML: add -oy or -oj")),
        }
    }
}

/// Unlike [`to_json`], this keeps every entry of a key that occurs twice, such as two columns with one name.
fn write_json(node: &Node, indent: usize, level: usize, out: &mut Vec<u8>) -> Outcome<()> {
    let (brackets, width) = match node.kind() {
        Kind::Map => (b"{}", 2),
        Kind::Sequence => (b"[]", 1),
        _ if json::Style::default().write(&to_json(node), out) => return Ok(()),
        _ => return Err(Failure::new("a value is too large to write as JSON")),
    };
    let new_line = |level: usize, out: &mut Vec<u8>| {
        if indent > 0 {
            out.push(b'\n');
            out.resize(out.len() + level * indent, b' ');
        }
    };
    let data = node.get();
    out.push(brackets[0]);
    for (index, entry) in data.children.chunks(width).enumerate() {
        out.extend((index > 0).then_some(b','));
        new_line(level + 1, out);
        if let [key, _] = entry {
            json::write_string(key.text().as_bytes(), false, out);
            out.extend(if indent > 0 { ": " } else { ":" }.bytes());
        }
        write_json(&entry[width - 1], indent, level + 1, out)?;
    }
    if !data.children.is_empty() {
        new_line(level, out);
    }
    out.push(brackets[1]);
    Ok(())
}

/// The tree must have no aliases.
pub(super) fn to_json(node: &Node) -> Value {
    match (node.kind(), node.integer(), node.number()) {
        (Kind::Map, ..) => {
            node.entries().iter().map(|[key, value]| (key.text().into(), to_json(value))).collect::<json::Map>().into()
        }
        (Kind::Sequence, ..) => node.children().iter().map(to_json).collect(),
        (_, Some(integer), _) => Value::parse_number(integer.to_string().as_bytes()).unwrap_or_default(),
        (.., Some(number)) => number.into(),
        _ if node.is_null() => Value::Null,
        _ if node.tag() == "!!bool" => node.is_true().into(),
        _ => node.text().into(),
    }
}
