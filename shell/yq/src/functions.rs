//! yq's functions on collections and on what a node knows of itself. Those on text are in `strings`.

use std::ops::RangeInclusive;
use std::slice::from_ref;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_json::Value;
use indexmap::IndexMap;

use super::dates;
use super::eval::{Evaluator, Nodes, STYLES, child, copies, delete, flat_map};
use super::formats::to_json;
use super::node::{Kind, Node, Origin, check_depth};
use super::operators::contains;
use super::parser::{self, Expr};

/// The names of all functions, by how many arguments they take.
const FUNCTIONS: [(RangeInclusive<usize>, &str); 5] = [
    (
        0..=0,
        "length keys key is_key path root not any all sort reverse unique min max to_entries from_entries split_doc \
         tag type kind style anchor alias line head_comment line_comment foot_comment di document_index fi file_index \
         filename now upcase ascii_upcase downcase ascii_downcase trim to_string tostring to_number tonumber envsubst \
         @json @yaml @csv @tsv @props to_csv to_tsv to_props from_json fromjson @jsond from_yaml fromyaml @yamld \
         from_csv @csvd from_tsv @tsvd from_props @propsd @xml from_xml fromxml @xmld @base64 \
         @base64d @uri @sh",
    ),
    (0..=1, "parent flatten first to_json tojson to_yaml toyaml to_xml toxml"),
    (
        1..=1,
        "select map map_values filter has contains del delpaths del_paths with_entries sort_by sort_keys unique_by \
         group_by any_c all_c pick omit explode eval error env strenv load load_str strload load_xml \
         xmlload load_props split join",
    ),
    (1..=2, "test match capture"),
    (2..=2, "with setpath set_path sub"),
];

pub(super) fn arity(name: &str) -> Option<RangeInclusive<usize>> {
    FUNCTIONS.into_iter().find(|(_, names)| names.split(' ').any(|known| known == name)).map(|(arity, _)| arity)
}

/// Makes each node a document of its own.
pub(super) fn split_documents(nodes: &[Node]) -> Vec<Node> {
    nodes.iter().enumerate().for_each(|(document, node)| node.edit().origin = Some(Origin { file: 0, document }));
    nodes.to_vec()
}

/// A collection like `original`, with copies of other children.
fn refilled(original: &Node, children: &[Node]) -> Outcome<Node> {
    let node = original.resolved().shell();
    node.set_children(copies(children)?);
    Ok(node)
}

/// Each key or index, with its value.
fn keyed(node: &Node) -> Outcome<Vec<[Node; 2]>> {
    match node.resolved().kind() {
        Kind::Map => Ok(node.entries()),
        Kind::Sequence => {
            Ok(node.children().into_iter().enumerate().map(|(index, item)| [Node::plain(index), item]).collect())
        }
        _ => Err(Failure::new(format!("cannot get keys of {}, keys only works for maps and arrays", node.tag()))),
    }
}

fn items(name: &str, node: &Node) -> Nodes {
    match node.resolved().kind() {
        Kind::Sequence => Ok(node.children()),
        _ => Err(Failure::new(format!("{name} only works on arrays, not on {}", node.tag()))),
    }
}

fn to_entries(node: &Node) -> Nodes {
    let entry = |[key, value]: [Node; 2]| {
        Ok(Node::map([[Node::string("key"), key.copy()?], [Node::string("value"), value.copy()?]]))
    };
    keyed(node)?.into_iter().map(entry).collect()
}

fn from_entries(entries: &[Node]) -> Outcome<Node> {
    let part = |entry: &Node, name| {
        entry.field(name).ok_or_else(|| Failure::new(format!("expected to find one '{name}' entry")))?.copy()
    };
    Ok(Node::map(
        entries.iter().map(|entry| Ok([part(entry, "key")?, part(entry, "value")?])).collect::<Outcome<Vec<_>>>()?,
    ))
}

fn flatten(node: &Node, levels: i128, depth: usize) -> Nodes {
    check_depth(depth)?;
    flat_map(node.children(), |item| {
        if levels != 0 && item.kind() == Kind::Sequence {
            flatten(&item, levels - 1, depth + 1)
        } else {
            Ok(vec![item])
        }
    })
}

/// Timestamps sort by their instant, whatever their zones.
fn sortable(node: &Node) -> Value {
    let instant = (node.tag() == "!!timestamp").then(|| dates::instant(&node.text())).flatten();
    instant.map_or_else(|| to_json(node), |instant| format!("{instant:.9}").into())
}

fn follow(root: &Node, path: &Node) -> Nodes {
    items("a path", path)?.iter().try_fold(vec![root.clone()], |nodes, key| flat_map(nodes, |node| child(&node, key)))
}

fn without_hashes(comment: &str) -> Node {
    let lines: Vec<_> = comment
        .trim_end()
        .lines()
        .filter(|line| *line != "---")
        .map(|line| line.strip_prefix("# ").unwrap_or(line))
        .collect();
    Node::string(lines.join("\n"))
}

impl Evaluator<'_> {
    pub fn argument(&mut self, argument: &Expr, input: &Node) -> Outcome<Node> {
        Ok(self.peek(argument, from_ref(input))?.into_iter().next().unwrap_or_else(Node::null))
    }

    /// What an item is sorted or grouped by: the results of the argument, or else the item itself.
    fn sort_key(&mut self, arguments: &[Expr], item: &Node, convert: fn(&Node) -> Value) -> Outcome<Value> {
        let keys = self.peek(arguments.first().unwrap_or(&Expr::Identity), from_ref(item))?;
        if keys.is_empty() {
            return Ok(vec![Value::Null].into());
        }
        keys.iter().map(|key| Ok(convert(&key.exploded()?))).collect()
    }

    /// The items of a sequence, or the entries of a map by their values.
    fn sorted(&mut self, arguments: &[Expr], input: &Node) -> Nodes {
        let entries =
            keyed(input)?.into_iter().map(|entry| Ok((self.sort_key(arguments, &entry[1], sortable)?, entry)));
        let mut entries = entries.collect::<Outcome<Vec<_>>>()?;
        entries.sort_by(|left, right| left.0.order(&right.0));
        let skipped = usize::from(input.resolved().kind() == Kind::Sequence);
        Ok(entries.into_iter().flat_map(|(_, entry)| entry.into_iter().skip(skipped)).collect())
    }

    /// In the order in which each key first occurs.
    fn groups(&mut self, name: &str, arguments: &[Expr], input: &Node) -> Outcome<Vec<Vec<Node>>> {
        let mut groups: IndexMap<String, Vec<Node>> = IndexMap::new();
        for item in items(name, input)? {
            groups.entry(self.sort_key(arguments, &item, to_json)?.to_string()).or_default().push(item);
        }
        Ok(groups.into_values().collect())
    }

    fn selected(&mut self, condition: Option<&Expr>, nodes: Vec<Node>) -> Nodes {
        flat_map(nodes, |node| {
            Ok(self.holds(condition.unwrap_or(&Expr::Identity), &node)?.then_some(node).into_iter().collect())
        })
    }

    /// The parser has checked the name and the number of arguments.
    pub fn call(&mut self, name: &str, arguments: &[Expr], input: &Node) -> Nodes {
        let inputs = from_ref(input);
        let mut count = |default| {
            arguments.first().map_or(Ok(default), |count| {
                self.argument(count, input).map(|count| count.integer().unwrap_or(default))
            })
        };
        Ok(vec![match name {
            "parent" => return Ok(input.lineage().nth(count(1)? as usize).into_iter().collect()),
            "flatten" => refilled(input, &items(name, input).and(flatten(input, count(-1)?, 0))?)?,
            "select" => return self.selected(arguments.first(), inputs.to_vec()),
            "first" if arguments.is_empty() => return Ok(input.children().into_iter().take(1).collect()),
            "first" => {
                for value in input.values()? {
                    if self.eval(&arguments[0], from_ref(&value))?.iter().any(Node::is_true) {
                        return Ok(vec![value]);
                    }
                }
                return Ok(Vec::new());
            }
            "key" => return Ok(input.key().into_iter().collect()),
            "root" => return Ok(input.lineage().last().into_iter().collect()),
            "min" => return Ok(self.sorted(&[], input)?.into_iter().take(1).collect()),
            "max" => return Ok(self.sorted(&[], input)?.pop().into_iter().collect()),
            "to_entries" | "with_entries" if input.is_null() => return Ok(Vec::new()),
            "eval" => {
                return parser::parse(&self.argument(&arguments[0], input)?.text())
                    .and_then(|expr| self.eval(&expr, inputs));
            }
            "error" => return Err(Failure::new(self.argument(&arguments[0], input)?.text())),
            "match" | "capture" => return self.matches(name, arguments, input),

            "length" => Node::plain(match input.resolved().kind() {
                Kind::Scalar if input.is_null() => 0,
                Kind::Scalar => input.text().len(),
                _ => keyed(input)?.len(),
            }),
            "not" => Node::plain(!input.is_true()),
            "keys" => Node::sequence(keyed(input)?.iter().map(|[key, _]| key.copy()).collect::<Outcome<_>>()?),
            "has" => {
                let wanted = self.argument(&arguments[0], input)?.text();
                Node::plain(keyed(input).unwrap_or_default().iter().any(|[key, _]| key.text() == wanted))
            }
            "contains" => Node::plain(contains(&input.exploded()?, &self.argument(&arguments[0], input)?.exploded()?)),
            "any" | "any_c" => Node::plain(!self.selected(arguments.first(), items(name, input)?)?.is_empty()),
            "all" | "all_c" => {
                let condition = arguments.first().unwrap_or(&Expr::Identity);
                let answers = flat_map(items(name, input)?, |item| self.peek(condition, &[item]))?;
                Node::plain(answers.iter().all(Node::is_true))
            }
            "map" | "filter" => {
                let values = input.values()?;
                let results = if name == "map" {
                    flat_map(values, |value| self.eval(&arguments[0], &[value]))?
                } else {
                    self.selected(arguments.first(), values)?
                };
                let mapped = Node::sequence(copies(&results)?);
                mapped.edit().style = input.get().style;
                mapped
            }
            "sort" | "sort_by" => refilled(input, &self.sorted(arguments, input)?)?,
            "reverse" => refilled(input, &items(name, input)?.into_iter().rev().collect::<Vec<_>>())?,
            "unique" | "unique_by" => refilled(
                input,
                &self.groups(name, arguments, input)?.iter().map(|group| group[0].clone()).collect::<Vec<_>>(),
            )?,
            "group_by" => Node::sequence(
                self.groups(name, arguments, input)?
                    .iter()
                    .map(|group| copies(group).map(Node::sequence))
                    .collect::<Outcome<_>>()?,
            ),
            "to_entries" => Node::sequence(to_entries(input)?),
            "from_entries" => from_entries(&items(name, input)?)?,
            "with_entries" => {
                let map = from_entries(&flat_map(to_entries(input)?, |entry| self.eval(&arguments[0], &[entry]))?)?;
                map.edit().header.clone_from(&input.get().header);
                map
            }
            "pick" | "omit" => {
                let names: Vec<_> =
                    items(name, &self.argument(&arguments[0], input)?)?.iter().map(Node::text).collect();
                let place = |[key, _]: &[Node; 2]| names.iter().position(|name| *name == key.text());
                let mut entries = keyed(input)?;
                entries.retain(|entry| place(entry).is_some() == (name == "pick"));
                entries.sort_by_key(place);
                let skipped = usize::from(input.resolved().kind() == Kind::Sequence);
                refilled(
                    input,
                    &entries.into_iter().flat_map(|entry| entry.into_iter().skip(skipped)).collect::<Vec<_>>(),
                )?
            }
            "del" => {
                let doomed = self.peek(&arguments[0], inputs)?;
                delete(&doomed);
                return Ok(inputs
                    .iter()
                    .filter(|input| doomed.iter().all(|node| node.id() != input.id()))
                    .cloned()
                    .collect());
            }
            "map_values" | "with" | "sort_keys" | "explode" | "setpath" | "set_path" | "delpaths" | "del_paths" => {
                self.change(name, arguments, input).map(|()| input.clone())?
            }
            _ => self.describe(name, input).map_or_else(|| self.call_on_text(name, arguments, input), Ok)?,
        }])
    }

    /// The functions that change their input, and pass it on.
    fn change(&mut self, name: &str, arguments: &[Expr], input: &Node) -> Outcome<()> {
        let targets = match name {
            "map_values" => input.values()?,
            "sort_keys" => self.peek(&arguments[0], from_ref(input))?,
            _ => self.eval(&arguments[0], from_ref(input))?,
        };
        for target in targets {
            match name {
                "map_values" => self.first(&arguments[0], &target)?.map_or(Ok(()), |value| target.assign(&value))?,
                "with" => _ = self.eval(&arguments[1], &[target.materialized()?])?,
                "sort_keys" if target.kind() == Kind::Map => {
                    let mut entries = target.entries();
                    entries.sort_by_cached_key(|[key, _]| key.text());
                    target.set_children(entries.concat());
                }
                "sort_keys" => {}
                "explode" => {
                    target.assign(&target.exploded()?)?;
                    target.edit().anchor.clear();
                }
                "setpath" | "set_path" => {
                    let value = self.argument(&arguments[1], input)?;
                    follow(input, &target)?.iter().try_for_each(|place| place.assign(&value))?;
                }
                _ => delete(&flat_map(items(name, &target)?, |path| follow(input, &path))?),
            }
        }
        Ok(())
    }

    /// What a node knows of itself, if `name` asks for that.
    fn describe(&self, name: &str, node: &Node) -> Option<Node> {
        if name == "path" {
            let keys: Vec<_> = node
                .lineage()
                .map_while(|step| step.key())
                .map(|key| if key.integer().is_some() { Node::plain(key.text()) } else { Node::string(key.text()) })
                .collect();
            return Some(Node::sequence(keys.into_iter().rev().collect()));
        }
        let data = node.get();
        Some(match name {
            "tag" | "type" => Node::string(&*data.tag),
            "kind" => Node::string(["scalar", "seq", "map", "alias"][data.kind as usize]),
            "style" => Node::string(STYLES.iter().find(|(_, style)| *style == data.style)?.0),
            "anchor" => Node::string(&data.anchor),
            "alias" => Node::string(&data.text),
            "line" => Node::plain(data.line),
            "is_key" => Node::plain(node.key().is_some_and(|key| key.id() == node.id())),
            "head_comment" => without_hashes(if data.header.is_empty() { &data.comments.head } else { &data.header }),
            "line_comment" => without_hashes(&data.comments.line),
            "foot_comment" => without_hashes(&data.comments.foot),
            "di" | "document_index" => Node::plain(node.origin().document),
            "fi" | "file_index" => Node::plain(node.origin().file),
            "filename" => {
                Node::string(self.files.get(node.origin().file).map(|file| file.to_str_lossy()).unwrap_or_default())
            }
            _ => return None,
        })
    }
}
