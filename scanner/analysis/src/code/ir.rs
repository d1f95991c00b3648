//! The flow representation that every language lowers to.
//!
//! A file is a flat list of expression nodes. Statements and their order are gone: a variable lists every value that
//! is ever given to it, and a function every value that it returns.

use std::sync::Arc;

use foldhash::HashMap;

use crate::files::Language;

/// An identifier. A file keeps one copy of each.
pub type Name = Arc<str>;

/// A node of any file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    pub file: u32,
    pub index: u32,
}

impl Id {
    /// The function that stands for a file's top level.
    pub fn top_level(file: u32) -> Self {
        Self { file, index: 0 }
    }
}

#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    pub offset: u32,
    /// The index of the function that the node is written in.
    pub owner: u32,
}

#[derive(Debug)]
pub enum Kind {
    /// A value that carries no data worth following.
    Opaque,
    Bool(bool),
    Number(f64),
    Text(Box<str>),
    /// A name that the file does not declare.
    Global(Name),
    /// A use of a variable.
    Use(Id),
    Variable(Box<Variable>),
    Parameter {
        function: Id,
        position: usize,
    },
    Import(Box<str>),
    Member(Id, Name),
    Index(Id, Id),
    /// Any one element of a collection.
    Element(Id),
    Call(Box<Call>),
    /// Parts joined as text.
    Concat(Box<[Id]>),
    /// Python's `/`, which joins paths.
    Slash(Id, Id),
    /// Python's `%`, which fills a format.
    Percent(Id, Id),
    Reversed(Id),
    /// One of these values.
    Either(Box<[Id]>),
    /// Computed from these values in some other way.
    Derived(Box<[Id]>),
    Object(Box<[Entry]>),
    List(Box<[Id]>),
    Function(Box<Function>),
    Class(Box<Class>),
}

/// A field or an argument.
#[derive(Debug, Clone)]
pub struct Entry {
    pub key: Key,
    pub value: Id,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    /// A positional argument, or a field whose name is computed.
    Unnamed,
    Spread,
    Named(Name),
}

impl Entry {
    pub fn unnamed(value: Id) -> Self {
        Self { key: Key::Unnamed, value }
    }

    pub fn named(name: &str, value: Id) -> Self {
        Self { key: Key::Named(name.into()), value }
    }

    pub fn name(&self) -> Option<&str> {
        match &self.key {
            Key::Named(name) => Some(name),
            _ => None,
        }
    }
}

#[derive(Debug, Default)]
pub struct Variable {
    pub name: Name,
    pub values: Vec<Id>,
    /// What is stored into the variable's object, in order of key.
    pub stores: Vec<Entry>,
    pub annotation: Option<Id>,
    /// Some code tests the value, as against an allow list or a prefix.
    pub checked: bool,
    pub used: bool,
}

impl Variable {
    pub fn stored<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Id> + 'a {
        let first = self.stores.partition_point(|entry| entry.name() < Some(name));
        self.stores[first..].iter().take_while(move |entry| entry.name() == Some(name)).map(|entry| entry.value)
    }
}

#[derive(Debug)]
pub struct Call {
    pub callee: Id,
    pub arguments: Box<[Entry]>,
    /// Its position in [`File::calls`].
    pub slot: usize,
    /// Nothing uses the result.
    pub discarded: bool,
}

impl Call {
    pub fn positional(&self) -> impl Iterator<Item = Id> {
        self.arguments.iter().filter(|entry| entry.name().is_none()).map(|entry| entry.value)
    }

    pub fn at(&self, position: usize) -> Option<Id> {
        self.positional().nth(position)
    }

    pub fn keyword(&self, name: &str) -> Option<Id> {
        self.arguments.iter().find(|entry| entry.name() == Some(name)).map(|entry| entry.value)
    }

    /// The argument at `position`, or else the first that has one of these names.
    pub fn argument(&self, position: usize, names: &[&str]) -> Option<Id> {
        self.at(position).or_else(|| names.iter().find_map(|name| self.keyword(name)))
    }

    pub fn values(&self) -> impl Iterator<Item = Id> {
        self.arguments.iter().map(|entry| entry.value)
    }
}

#[derive(Debug, Default)]
pub struct Function {
    pub name: Box<str>,
    pub parameters: Vec<Parameter>,
    pub returns: Vec<Id>,
    pub raises: Vec<Id>,
    /// The index after the last of the nodes that are written in it.
    pub end: u32,
    pub doc: Option<Id>,
    pub decorators: Vec<Id>,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Name,
    pub node: Id,
    pub annotation: Option<Id>,
    pub default: Option<Id>,
    /// It collects the remaining arguments.
    pub rest: bool,
}

/// A class. Its instances are not told apart from it or from each other.
#[derive(Debug)]
pub struct Class {
    /// The variable whose stores are the members.
    pub this: Id,
    pub bases: Vec<Id>,
    /// Python's annotated attributes, which are a model's fields.
    pub fields: Vec<Parameter>,
    pub doc: Option<Id>,
}

#[derive(Debug)]
pub struct File {
    pub path: String,
    pub language: Language,
    pub nodes: Vec<Node>,
    pub calls: Vec<Id>,
    /// The last part of the name that each of the calls is written with.
    pub call_names: Vec<Option<Name>>,
    pub imports: Vec<Id>,
    /// The few nodes that the searches of a whole program are after: classes, objects, subscripts, imports, decorated
    /// functions, and members that may be the environment.
    pub landmarks: Vec<Id>,
    pub exports: HashMap<Name, Vec<Id>>,
    /// Values all of whose members are exported.
    pub reexports: Vec<Id>,
    /// Assignments to a member, as (member, value).
    pub member_writes: Vec<(Id, Id)>,
    /// Code that uses up time or memory, with what it does.
    pub excesses: Vec<(Id, &'static str)>,
    /// The variables that are named as javascript-obfuscator names them.
    pub scrambled: Vec<Id>,
    pub line_starts: Vec<u32>,
}

impl File {
    /// Whether it is so large that most of it will be libraries.
    pub fn is_bundle(&self) -> bool {
        self.nodes.len() > 20_000
    }
}
