//! A YAML tree that remembers how it was written, and whose nodes can be changed where they are.

use std::borrow::Cow;
use std::cell::{Ref, RefCell, RefMut};
use std::rc::{Rc, Weak};

use heimdall_command::{Failure, Outcome};
use indexmap::IndexMap;

/// How deep a tree may nest. Copying, printing and dropping recurse that far.
pub(super) const MAX_DEPTH: usize = 1000;
/// How many nodes one copy may make, which stops aliases that multiply each other.
const MAX_COPIED: usize = 2_000_000;
const MAX_INDEX: usize = 1_000_000;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    #[default]
    Scalar,
    Sequence,
    Map,
    Alias,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Style {
    #[default]
    Plain,
    Single,
    Double,
    Literal,
    Folded,
    Flow,
}

/// Each is whole lines, with their `#`.
#[derive(Clone, Default)]
pub(super) struct Comments {
    pub head: String,
    pub line: String,
    pub foot: String,
}

/// Which document of which file a tree comes from.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Origin {
    pub file: usize,
    pub document: usize,
}

#[derive(Clone, Default)]
pub(super) struct Data {
    pub kind: Kind,
    pub tag: Cow<'static, str>,
    /// The tag is printed even where it could be guessed.
    pub shows_tag: bool,
    pub style: Style,
    /// A scalar's text, or the name that an alias refers to.
    pub text: String,
    /// A map's are its keys and values in turn.
    pub children: Vec<Node>,
    pub anchor: String,
    pub comments: Comments,
    /// The comments and `---` at the top of a file, as they were.
    pub header: String,
    pub line: usize,
    /// A node without one has its parent's.
    pub origin: Option<Origin>,
    pub is_document: bool,
    pub target: Weak<RefCell<Data>>,
    pub parent: Weak<RefCell<Data>>,
    /// For the null that a missing key yields: the parent and the key that assigning to it fills.
    pub vacancy: Option<(Node, Node)>,
}

#[derive(Clone)]
pub(super) struct Node(Rc<RefCell<Data>>);

pub(super) fn check_depth(depth: usize) -> Outcome<()> {
    if depth > MAX_DEPTH {
        Err(Failure::new(format!("nesting goes past the limit of {MAX_DEPTH} levels")))
    } else {
        Ok(())
    }
}

pub(super) fn parse_integer(text: &str) -> Option<i128> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (digits, radix) = match digits.split_at_checked(2) {
        Some(("0x" | "0X", rest)) => (rest, 16),
        Some(("0o", rest)) => (rest, 8),
        _ => (digits, 10),
    };
    let starts_well = digits.starts_with(|c: char| c.is_digit(radix));
    let number = i128::from_str_radix(&digits.replace('_', ""), radix).ok().filter(|_| starts_well)?;
    Some(if text.starts_with('-') { -number } else { number })
}

pub(super) fn parse_float(text: &str) -> Option<f64> {
    let named = [".inf", "-.inf", ".nan"].iter().position(|name| name.eq_ignore_ascii_case(text));
    let decimal = || text.parse().ok().filter(|_| text.contains(|c: char| c.is_ascii_digit()));
    named.map(|index| [f64::INFINITY, f64::NEG_INFINITY, f64::NAN][index]).or_else(decimal)
}

/// The tag of a scalar that is written without quotes.
pub(super) fn guess_tag(text: &str) -> &'static str {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => "!!null",
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => "!!bool",
        "<<" => "!!merge",
        _ if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => "!!str",
        _ if parse_integer(text).is_some() => "!!int",
        _ if parse_float(text).is_some() => "!!float",
        _ if text.get(4..5) != Some("-") => "!!str",
        _ if (text.len() == 10 && text.parse::<jiff::civil::Date>().is_ok())
            || text.parse::<jiff::Timestamp>().is_ok() =>
        {
            "!!timestamp"
        }
        _ => "!!str",
    }
}

impl From<Data> for Node {
    fn from(data: Data) -> Self {
        let node = Self(Rc::new(RefCell::new(data)));
        node.get().children.iter().for_each(|child| node.adopt(child));
        node
    }
}

impl Node {
    pub fn string(text: impl Into<String>) -> Self {
        Data { tag: "!!str".into(), text: text.into(), ..Data::default() }.into()
    }

    /// A scalar of whatever type its text looks like.
    pub fn plain(text: impl ToString) -> Self {
        let text = text.to_string();
        Data { tag: guess_tag(&text).into(), text, ..Data::default() }.into()
    }

    pub fn null() -> Self {
        Self::plain("null")
    }

    /// The items must belong to no other tree.
    pub fn sequence(children: Vec<Self>) -> Self {
        Data { kind: Kind::Sequence, tag: "!!seq".into(), children, ..Data::default() }.into()
    }

    pub fn map(entries: impl IntoIterator<Item = [Self; 2]>) -> Self {
        Data {
            kind: Kind::Map,
            tag: "!!map".into(),
            children: entries.into_iter().flatten().collect(),
            ..Data::default()
        }
        .into()
    }

    pub fn alias(name: &str, target: &Self) -> Self {
        Data { kind: Kind::Alias, text: name.into(), target: Rc::downgrade(&target.0), ..Data::default() }.into()
    }

    pub fn get(&self) -> Ref<'_, Data> {
        self.0.borrow()
    }

    pub fn edit(&self) -> RefMut<'_, Data> {
        self.0.borrow_mut()
    }

    pub fn id(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub fn kind(&self) -> Kind {
        self.get().kind
    }

    pub fn text(&self) -> String {
        self.resolved().get().text.clone()
    }

    pub fn tag(&self) -> Cow<'static, str> {
        self.resolved().get().tag.clone()
    }

    pub fn is_null(&self) -> bool {
        self.tag() == "!!null"
    }

    pub fn is_true(&self) -> bool {
        if self.tag() == "!!bool" { !self.text().eq_ignore_ascii_case("false") } else { !self.is_null() }
    }

    pub fn integer(&self) -> Option<i128> {
        parse_integer(&self.text()).filter(|_| self.tag() == "!!int")
    }

    pub fn number(&self) -> Option<f64> {
        self.integer()
            .map(|integer| integer as f64)
            .or_else(|| parse_float(&self.text()).filter(|_| self.tag() == "!!float"))
    }

    /// What an alias stands for, or else the node itself.
    pub fn resolved(&self) -> Self {
        self.get().target.upgrade().map_or_else(|| self.clone(), Self)
    }

    pub fn children(&self) -> Vec<Self> {
        self.resolved().get().children.clone()
    }

    /// A map's own keys and values, with any `<<` as it stands.
    pub fn entries(&self) -> Vec<[Self; 2]> {
        let map = self.resolved();
        if map.kind() == Kind::Map { map.get().children.as_chunks().0.to_vec() } else { Vec::new() }
    }

    /// A map's keys and values, with those that `<<` brings in. Its own win, and then those named first.
    pub fn merged_entries(&self) -> Outcome<Vec<[Self; 2]>> {
        let mut merged = IndexMap::new();
        self.merge_into(&mut merged, &mut Vec::new())?;
        Ok(merged.into_values().collect())
    }

    fn merge_into(&self, merged: &mut IndexMap<String, [Self; 2]>, seen: &mut Vec<usize>) -> Outcome<()> {
        check_depth(seen.len())?;
        let mut brought = IndexMap::new();
        for [key, value] in self.entries() {
            if key.tag() != "!!merge" {
                brought.insert(key.text(), [key, value]);
                continue;
            }
            for source in if value.resolved().kind() == Kind::Sequence { value.children() } else { vec![value] } {
                if !seen.contains(&source.resolved().id()) {
                    seen.push(source.resolved().id());
                    source.merge_into(&mut brought, seen)?;
                }
            }
        }
        brought.retain(|name, _| !merged.contains_key(name));
        merged.extend(brought);
        Ok(())
    }

    /// The items of a sequence, or the values of a map.
    pub fn values(&self) -> Outcome<Vec<Self>> {
        Ok(match self.resolved().kind() {
            Kind::Map => self.merged_entries()?.into_iter().map(|[_, value]| value).collect(),
            _ => self.children(),
        })
    }

    /// The value of one of a map's own keys.
    pub fn field(&self, name: &str) -> Option<Self> {
        let map = self.resolved();
        let map = map.get();
        let mut entries = map.children.as_chunks().0.iter().filter(|_| map.kind == Kind::Map);
        entries.rfind(|[key, _]| key.get().text == name).map(|[_, value]| value.clone())
    }

    pub fn parent(&self) -> Option<Self> {
        self.get().parent.upgrade().map(Self)
    }

    pub fn lineage(&self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self.clone()), Self::parent)
    }

    pub fn origin(&self) -> Origin {
        self.lineage().find_map(|node| node.get().origin).unwrap_or_default()
    }

    pub fn belong_with(&self, other: &Self) {
        let origin = other.origin();
        self.edit().origin = Some(origin);
    }

    /// The key or the index that this node has in its parent.
    pub fn key(&self) -> Option<Self> {
        if let Some((_, key)) = &self.get().vacancy {
            return Some(key.clone());
        }
        let parent = self.parent()?;
        let at = parent.get().children.iter().position(|child| child.id() == self.id())?;
        Some(if parent.kind() == Kind::Map { parent.get().children[at & !1].clone() } else { Self::plain(at) })
    }

    fn adopt(&self, child: &Self) {
        let mut child = child.edit();
        (child.parent, child.origin, child.is_document) = (Rc::downgrade(&self.0), None, false);
        child.header.clear();
    }

    /// Adds children that belong to no other tree. `[]` and `{}` lose their brackets.
    pub fn extend(&self, children: impl IntoIterator<Item = Self>) {
        for child in children {
            self.adopt(&child);
            let mut data = self.edit();
            data.style = if data.children.is_empty() { Style::Plain } else { data.style };
            data.children.push(child);
        }
    }

    pub fn set_children(&self, children: Vec<Self>) {
        children.iter().for_each(|child| self.adopt(child));
        self.edit().children = children;
    }

    /// The null that stands for a child that is not there.
    pub fn vacancy(&self, key: Self) -> Outcome<Self> {
        check_depth(self.lineage().count())?;
        let vacancy = Self::null();
        self.adopt(&vacancy);
        vacancy.edit().vacancy = Some((self.clone(), key));
        Ok(vacancy)
    }

    /// The node in the tree that this one stands for, made if need be.
    pub fn materialized(&self) -> Outcome<Self> {
        let Some((parent, key)) = self.get().vacancy.clone() else { return Ok(self.clone()) };
        let parent = parent.materialized()?;
        if parent.is_null() {
            parent.assign(&if key.integer().is_some() { Self::sequence(Vec::new()) } else { Self::map([]) })?;
        }
        match (parent.kind(), key.integer().and_then(|index| usize::try_from(index).ok())) {
            (Kind::Sequence, Some(index @ ..MAX_INDEX)) => {
                let length = parent.get().children.len();
                parent.extend((length..=index).map(|_| Self::null()));
                Ok(parent.get().children[index].clone())
            }
            (Kind::Map, _) => Ok(parent.field(&key.text()).unwrap_or_else(|| {
                let value = Self::null();
                parent.extend([key.shell(), value.clone()]);
                value
            })),
            _ => Err(Failure::new(format!("cannot make '{}' in a {}", key.text(), parent.tag()))),
        }
    }

    /// A copy without children, that belongs to no tree.
    pub fn shell(&self) -> Self {
        let children = std::mem::take(&mut self.edit().children);
        let data = Data { parent: Weak::new(), vacancy: None, is_document: false, ..self.get().clone() };
        self.edit().children = children;
        data.into()
    }

    pub fn copy(&self) -> Outcome<Self> {
        self.duplicate(false, 0, &mut 0)
    }

    /// A copy with no anchors, in which aliases and `<<` are written out.
    pub fn exploded(&self) -> Outcome<Self> {
        self.duplicate(true, 0, &mut 0)
    }

    fn duplicate(&self, explode: bool, depth: usize, made: &mut usize) -> Outcome<Self> {
        check_depth(depth)?;
        *made += 1;
        if *made > MAX_COPIED {
            return Err(Failure::new(format!("a value has more than the limit of {MAX_COPIED} nodes")));
        }
        let source = if explode { self.resolved() } else { self.clone() };
        let copy = source.shell();
        let children = if explode && source.entries().iter().any(|[key, _]| key.tag() == "!!merge") {
            source.merged_entries()?.concat()
        } else {
            source.get().children.clone()
        };
        copy.set_children(
            children.iter().map(|child| child.duplicate(explode, depth + 1, made)).collect::<Outcome<_>>()?,
        );
        if explode {
            copy.edit().anchor.clear();
        }
        Ok(copy)
    }

    /// Takes on the value of `source`, but keeps its own comments, anchor, custom tag and, where it fits, style.
    pub fn assign(&self, source: &Self) -> Outcome<()> {
        let (target, source) = (self.materialized()?, source.copy()?);
        let (new, was_empty) = (source.get(), target.kind() != Kind::Scalar && target.get().children.is_empty());
        target.set_children(new.children.clone());
        let mut old = target.edit();
        let keeps_tag = old.tag.starts_with('!') && !old.tag.starts_with("!!") && old.kind == new.kind;
        if old.style == Style::Plain || (old.tag != new.tag && !keeps_tag) || was_empty {
            old.style = new.style;
        }
        if !keeps_tag {
            (old.tag, old.shows_tag) = (new.tag.clone(), new.shows_tag);
        }
        (old.kind, old.text, old.target) = (new.kind, new.text.clone(), new.target.clone());
        let Comments { head, line, foot } = &mut old.comments;
        for (old, new) in [(head, &new.comments.head), (line, &new.comments.line), (foot, &new.comments.foot)] {
            if !new.is_empty() {
                old.clone_from(new);
            }
        }
        Ok(())
    }

    /// This node and all below it; with `keys`, the keys of maps too.
    pub fn descendants(&self, keys: bool) -> Outcome<Vec<Self>> {
        let (mut found, mut pending) = (Vec::new(), vec![(self.clone(), 0)]);
        while let Some((node, depth)) = pending.pop() {
            check_depth(depth)?;
            let step = if node.kind() == Kind::Map && !keys { 2 } else { 1 };
            pending.extend(node.get().children.iter().rev().step_by(step).map(|child| (child.clone(), depth + 1)));
            found.push(node);
        }
        Ok(found)
    }

    /// Drops the quotes and brackets that are not needed. YAML 1.1 would read a bare `yes` or `on` as true.
    pub fn tidy(&self) -> Outcome<()> {
        for node in self.descendants(true)? {
            if !["y", "yes", "n", "no", "on", "off"].contains(&&*node.text().to_ascii_lowercase()) {
                node.edit().style = Style::Plain;
            }
        }
        Ok(())
    }
}
