//! Evaluates an expression. It takes a list of nodes and gives one, and assignments change the nodes themselves.

use std::collections::{HashMap, HashSet};
use std::slice::from_ref;

use heimdall_command::{Context, Failure, Outcome, stack};

use super::formats::Dialects;
use super::node::{Kind, Node, Style};
use super::operators::{combine, wildcard_match};
use super::parser::{Expr, Step};
use super::yaml::Layout;

pub(super) type Nodes = Outcome<Vec<Node>>;

pub(super) const STYLES: [(&str, Style); 6] = [
    ("", Style::Plain),
    ("single", Style::Single),
    ("double", Style::Double),
    ("literal", Style::Literal),
    ("folded", Style::Folded),
    ("flow", Style::Flow),
];

/// What these functions make belongs to no document, so the real yq prints no `---` between their results.
const DETACHED: [&str; 9] =
    ["keys", "has", "map", "filter", "to_entries", "with_entries", "di", "document_index", "filename"];

/// What reading a key that a map lacks does. As in the real yq, that depends on the expression around it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Missing {
    /// Adds the key, with null.
    Create,
    /// Gives no result.
    Skip,
}

pub(super) struct Evaluator<'a> {
    pub context: &'a Context<'a>,
    pub files: &'a [Vec<u8>],
    pub layout: Layout,
    pub dialects: Dialects,
    pub missing: Missing,
    pub variables: Vec<(String, Node)>,
}

/// Joins what `each` gives for each item.
pub(super) fn flat_map<T>(items: impl IntoIterator<Item = T>, mut each: impl FnMut(T) -> Nodes) -> Nodes {
    items.into_iter().try_fold(Vec::new(), |mut all, item| each(item).map(|more| all.extend(more)).map(|()| all))
}

pub(super) fn copies(nodes: &[Node]) -> Nodes {
    nodes.iter().map(Node::copy).collect()
}

impl Evaluator<'_> {
    pub fn eval(&mut self, expr: &Expr, inputs: &[Node]) -> Nodes {
        self.context.cancel().check()?;
        if stack::is_exhausted() {
            return Err(Failure::new("the expression nests too deeply"));
        }
        match expr {
            Expr::Identity => Ok(inputs.to_vec()),
            Expr::Descend(keys) => flat_map(inputs, |input| input.descendants(*keys)),
            Expr::Binary("|", _, parts) => {
                let middle = self.eval(&parts[0], inputs)?;
                let results = self.eval(&parts[1], &middle)?;
                // Their parents may not outlive `middle`.
                results.iter().for_each(|result| result.belong_with(result));
                Ok(results)
            }
            Expr::Binary(",", _, parts) => flat_map(&**parts, |part| self.eval(part, inputs)),
            Expr::Literal(node) => Ok(inputs.iter().map(|_| node.shell()).collect()),
            Expr::Call(name, _) if name == "split_doc" => Ok(super::functions::split_documents(inputs)),
            Expr::Reduce(name, parts) => {
                let (items, start) =
                    (self.eval(&parts[0], inputs)?, self.eval(&parts[1], &inputs[..inputs.len().min(1)])?);
                items.into_iter().try_fold(start, |state, item| self.with_variable(name, item, &parts[2], &state))
            }
            // `eval-all` lets these see all documents at once.
            Expr::Array(_) | Expr::Bind { .. } | Expr::Binary(..)
                if !inputs.is_empty() && inputs.iter().all(|input| input.get().is_document) =>
            {
                self.eval_group(expr, inputs)
            }
            Expr::Array(_) if inputs.is_empty() => Ok(vec![Node::sequence(Vec::new())]),
            _ => flat_map(inputs, |input| self.eval_group(expr, from_ref(input))),
        }
    }

    fn skipping(&mut self, work: impl FnOnce(&mut Self) -> Nodes) -> Nodes {
        let outer = std::mem::replace(&mut self.missing, Missing::Skip);
        let results = work(self);
        self.missing = outer;
        results
    }

    /// Evaluates an expression without adding the keys that it reads.
    pub fn peek(&mut self, expr: &Expr, inputs: &[Node]) -> Nodes {
        self.skipping(|this| this.eval(expr, inputs))
    }

    /// There is at least one input.
    fn eval_group(&mut self, expr: &Expr, inputs: &[Node]) -> Nodes {
        let input = &inputs[0];
        let results = match expr {
            Expr::Variable(name) => self
                .variables
                .iter()
                .rfind(|(known, _)| known == name)
                .map(|(_, node)| node.clone())
                .into_iter()
                .collect(),
            Expr::Template(parts) => {
                let texts = parts
                    .iter()
                    .map(|part| self.first(part, input)?.map_or(Ok(String::new()), |node| self.spell(&node)));
                vec![Node::string(texts.collect::<Outcome<String>>()?)]
            }
            Expr::Path(base, steps) => {
                let start = self.eval(base, inputs)?;
                steps.iter().try_fold(start, |nodes, (step, is_optional)| {
                    flat_map(nodes, |node| self.step(&node.resolved(), step, *is_optional, input))
                })?
            }
            Expr::Array(Some(items)) if input.get().is_document => {
                vec![Node::sequence(copies(&self.peek(items, inputs)?)?)]
            }
            Expr::Array(items) => {
                vec![Node::sequence(copies(&items.as_ref().map_or(Ok(Vec::new()), |items| self.eval(items, inputs))?)?)]
            }
            Expr::Object(entries) => self.objects(entries, inputs)?,
            Expr::Bind { name, by_reference, parts } => {
                let values = self.peek(&parts[0], inputs)?;
                if values.is_empty() {
                    return self.eval(&parts[1], inputs);
                }
                let values = if *by_reference { values } else { copies(&values)? };
                flat_map(values, |value| self.with_variable(name, value, &parts[1], inputs))?
            }
            Expr::SetProperty { property, is_relative, parts } => {
                for target in self.eval(&parts[0], inputs)? {
                    let value =
                        self.peek(&parts[1], from_ref(if *is_relative { &target } else { input }))?.into_iter().next();
                    set_property(
                        &target.materialized()?,
                        property,
                        value.map(|value| value.text()).unwrap_or_default(),
                    )?;
                }
                inputs.to_vec()
            }
            Expr::Binary(operator @ ("+" | "-" | "*" | "/" | "%" | "!=" | "and" | "or"), letters, parts) => {
                self.skipping(|this| this.binary(operator, letters, parts, inputs))?
            }
            Expr::Binary(operator, letters, parts) => self.binary(operator, letters, parts, inputs)?,
            Expr::Call(name, arguments) => self.call(name, arguments, input)?,
            Expr::Identity | Expr::Descend(_) | Expr::Literal(_) | Expr::Reduce(..) => self.eval(expr, inputs)?,
        };
        if matches!(expr, Expr::Object(_)) || matches!(expr, Expr::Call(name, _) if !DETACHED.contains(&&**name)) {
            results.iter().filter(|result| result.parent().is_none()).for_each(|result| result.belong_with(input));
        }
        Ok(results)
    }

    pub fn first(&mut self, expr: &Expr, input: &Node) -> Outcome<Option<Node>> {
        Ok(self.eval(expr, from_ref(input))?.into_iter().next())
    }

    pub fn holds(&mut self, condition: &Expr, input: &Node) -> Outcome<bool> {
        Ok(self.peek(condition, from_ref(input))?.iter().any(Node::is_true))
    }

    /// A scalar's text, or a collection as YAML.
    pub fn spell(&self, node: &Node) -> Outcome<String> {
        if node.resolved().kind() == Kind::Scalar {
            Ok(node.text())
        } else {
            Ok(self.layout.write(node)?.trim_end_matches('\n').into())
        }
    }

    fn with_variable(&mut self, name: &str, value: Node, body: &Expr, inputs: &[Node]) -> Nodes {
        self.variables.push((name.into(), value));
        let results = self.eval(body, inputs);
        self.variables.pop();
        results
    }

    /// An index is evaluated on `input`, where the path began.
    fn step(&mut self, node: &Node, step: &Step, is_optional: bool, input: &Node) -> Nodes {
        match step {
            Step::Each if node.is_null() && self.missing == Missing::Create => {
                node.assign(&Node::sequence(Vec::new())).map(|()| Vec::new())
            }
            Step::Each => node.values(),
            Step::Index(keys) => {
                let keys = self.peek(keys, from_ref(input))?;
                // To the real yq, brackets with nothing in them are `[]`, however they came to be empty.
                if keys.is_empty() {
                    return node.values();
                }
                let found = flat_map(keys, |key| flat_map(child(node, &key)?, |child| self.settle(child, node)));
                if is_optional { Ok(found.unwrap_or_default()) } else { found }
            }
            Step::Slice(bounds) => {
                let (items, chars): (_, Vec<char>) = (node.children(), node.text().chars().collect());
                let length = items.len().max(chars.len()) as i128;
                let mut bound = |index: usize, default| {
                    let given = bounds[index].as_ref().map(|bound| self.first(bound, input)).transpose()?.flatten();
                    let at = given
                        .map_or(Some(default), |given| given.integer())
                        .ok_or_else(|| Failure::new("a slice needs integers"))?;
                    Outcome::Ok(if at < 0 { at + length } else { at }.clamp(0, length) as usize)
                };
                let start = bound(0, 0)?;
                let range = start..bound(1, length)?.max(start);
                Ok(vec![match node.kind() {
                    Kind::Scalar if !node.is_null() => Node::string(String::from_iter(&chars[range])),
                    _ => Node::sequence(copies(items.get(range).unwrap_or_default())?),
                }])
            }
        }
    }

    /// Deals with a child of `parent` that is not there. A sequence always grows to reach an index.
    fn settle(&self, child: Node, parent: &Node) -> Nodes {
        Ok(match self.missing {
            _ if child.get().vacancy.is_none() || !child.is_null() => vec![child],
            Missing::Skip if parent.kind() != Kind::Sequence => Vec::new(),
            _ => vec![child.materialized()?],
        })
    }

    /// One map for each way to pick a key and a value for each entry.
    fn objects(&mut self, entries: &[[Expr; 2]], inputs: &[Node]) -> Nodes {
        let mut maps = vec![Node::map([])];
        for [keys, values] in entries {
            let (keys, values) = (self.eval(keys, inputs)?, self.eval(values, inputs)?);
            let pairs = || keys.iter().flat_map(|key| values.iter().map(move |value| (key, value)));
            let mut grown = Vec::new();
            for (map, (key, value)) in maps.iter().flat_map(|map| pairs().map(move |pair| (map, pair))) {
                self.context.cancel().check()?;
                let map = if keys.len() * values.len() > 1 { map.copy()? } else { map.clone() };
                map.vacancy(key.clone())?.assign(value)?;
                grown.push(map);
            }
            maps = grown;
        }
        Ok(maps)
    }

    fn binary(&mut self, operator: &str, letters: &str, [left, right]: &[Expr; 2], inputs: &[Node]) -> Nodes {
        let mut lefts = self.eval(left, inputs)?;
        match operator {
            "|=" => {
                // Children first, since a parent's new value holds copies of them.
                for target in lefts.iter().rev() {
                    self.first(right, target)?.map_or(Ok(()), |value| target.assign(&value))?;
                }
                return Ok(inputs.to_vec());
            }
            "=" | "+=" | "-=" | "*=" => {
                let values = copies(&self.peek(right, inputs)?)?;
                for (target, value) in lefts.iter().flat_map(|target| values.iter().map(move |value| (target, value))) {
                    self.context.cancel().check()?;
                    target.assign(&if operator == "=" {
                        value.clone()
                    } else {
                        combine(&operator[..1], letters, target, value)?
                    })?;
                }
                return Ok(inputs.to_vec());
            }
            "//" | "+" if lefts.is_empty() => return self.eval(right, inputs),
            "<" | "<=" | ">" | ">=" if lefts.is_empty() => {
                return Ok(vec![Node::plain(self.eval(right, inputs)?.is_empty() && operator.ends_with('='))]);
            }
            "and" | "or" | "==" | "!=" if lefts.is_empty() => lefts.push(Node::null()),
            _ => {}
        }
        flat_map(lefts, |left| match (operator, left.is_true()) {
            ("//", true) => Ok(vec![left]),
            ("//", false) => self.eval(right, inputs).map(|rights| if rights.is_empty() { vec![left] } else { rights }),
            ("or", truth @ true) | ("and", truth @ false) => Ok(vec![Node::plain(truth)]),
            ("or" | "and", _) => Ok(vec![Node::plain(self.eval(right, inputs)?.iter().any(Node::is_true))]),
            _ => {
                let mut rights =
                    self.eval(right, if matches!(right, Expr::Literal(_)) { &inputs[..1] } else { inputs })?;
                match operator {
                    "<" | "<=" | ">" | ">=" if rights.is_empty() => return Ok(vec![Node::plain(false)]),
                    "+" | "==" | "!=" if rights.is_empty() => rights.push(Node::null()),
                    _ => {}
                }
                let results = rights.iter().map(|right| combine(operator, letters, &left, right));
                results.map(|result| result.inspect(|result| result.belong_with(&left))).collect()
            }
        })
    }
}

/// What `key` names in `node`. A key may have wildcards, and a missing one gives a null that can be assigned to.
pub(super) fn child(node: &Node, key: &Node) -> Nodes {
    let (node, name) = (node.resolved(), key.text());
    let found = match node.kind() {
        Kind::Map if name.contains(['*', '?']) => node
            .merged_entries()?
            .into_iter()
            .filter(|[key, _]| wildcard_match(&key.text(), &name))
            .map(|[_, value]| value)
            .collect(),
        Kind::Map => match node.field(&name) {
            Some(value) => vec![value],
            // Assigning to a key that `<<` brought in must not change the map that it came from.
            None if let Some([_, value]) = node.merged_entries()?.iter().find(|[key, _]| key.text() == name) => {
                let (vacancy, inherited) = (node.vacancy(key.clone())?, value.copy()?);
                inherited.edit().vacancy = vacancy.get().vacancy.clone();
                inherited.edit().parent = vacancy.get().parent.clone();
                vec![inherited]
            }
            None => Vec::new(),
        },
        Kind::Sequence => {
            let length = node.get().children.len() as i64;
            let index: i64 = name.parse().map_err(|_| Failure::new(format!("cannot index array with '{name}'")))?;
            let at = usize::try_from(if index < 0 { index + length } else { index });
            let at = at.map_err(|_| Failure::new(format!("index [{index}] out of range, array size is {length}")))?;
            node.get().children.get(at).cloned().into_iter().collect()
        }
        _ if node.is_null() => Vec::new(),
        _ => return Ok(Vec::new()),
    };
    Ok(if found.is_empty() { vec![node.vacancy(key.clone())?] } else { found })
}

/// Takes nodes out of their trees.
pub(super) fn delete(nodes: &[Node]) {
    let doomed: HashSet<_> = nodes.iter().map(Node::id).collect();
    let parents: HashMap<_, _> = nodes.iter().filter_map(Node::parent).map(|parent| (parent.id(), parent)).collect();
    for parent in parents.values() {
        let children = parent.children();
        let entries = children.chunks(if parent.kind() == Kind::Map { 2 } else { 1 });
        parent.set_children(
            entries.filter(|entry| !entry.iter().any(|node| doomed.contains(&node.id()))).flatten().cloned().collect(),
        );
    }
}

fn set_property(node: &Node, property: &str, value: String) -> Outcome<()> {
    if property == "alias" {
        let root = node.lineage().last().unwrap_or_else(|| node.clone());
        let target = root.descendants(false)?.into_iter().find(|other| other.get().anchor == value);
        return node.assign(&Node::alias(&value, &target.unwrap_or_else(Node::null)));
    }
    let mut data = node.edit();
    let comment = value.lines().map(|line| format!("# {line}")).collect::<Vec<_>>().join("\n");
    match (property, &*value) {
        ("style", "tagged") => data.shows_tag = true,
        ("style", name) => {
            let style = STYLES
                .iter()
                .find(|(known, _)| *known == name)
                .ok_or_else(|| Failure::new(format!("unknown style {name}")))?;
            (data.style, data.shows_tag) = (style.1, false);
        }
        ("anchor", _) => data.anchor = value,
        ("tag" | "type", _) => {
            data.style = if data.kind == Kind::Scalar && value.starts_with("!!") && value != "!!str" {
                Style::Plain
            } else {
                data.style
            };
            data.tag = value.into();
        }
        _ => {
            if matches!(property, "comments" | "head_comment") {
                data.header.clear();
                data.comments.head.clone_from(&comment);
            }
            if matches!(property, "comments" | "foot_comment") {
                data.comments.foot.clone_from(&comment);
            }
            if matches!(property, "comments" | "line_comment") {
                data.comments.line = comment.replace('\n', " ");
            }
        }
    }
    Ok(())
}
