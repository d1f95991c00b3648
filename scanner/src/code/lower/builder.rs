//! What the lowerings share: nodes, scopes, and the binding of names once a file is complete.

use foldhash::HashMap;

use crate::code::Source;
use crate::code::ir::{Call, Class, Entry, File, Function, Id, Key, Kind, Language, Node, Parameter, Variable};
use crate::code::tables::names;

/// Levels of expressions and statements. Generated code stays well below it.
const MAX_DEPTH: usize = 2_000;

struct Scope {
    parent: usize,
    is_function: bool,
    names: HashMap<Box<str>, Id>,
}

/// What to restore when a function ends.
pub struct Enclosing {
    owner: u32,
    function: Function,
}

pub struct Builder {
    pub file: File,
    /// The function being lowered.
    pub function: Function,
    /// Where the nodes that are made next stand.
    pub offset: u32,
    pub too_deep: bool,
    /// Counts the ways out of a loop, and the pauses in one, that have been seen so far.
    pub exits: usize,
    number: u32,
    owner: u32,
    depth: usize,
    scopes: Vec<Scope>,
    scope: usize,
    /// Uses of names, each with its scope. Declarations may follow uses.
    uses: Vec<(Id, usize)>,
    assignments: Vec<(Id, Id)>,
    checked: Vec<Id>,
}

impl Builder {
    pub fn new(number: u32, source: &Source<'_>, language: Language) -> Self {
        let breaks = memchr::memchr_iter(b'\n', source.text.as_bytes()).map(|at| at as u32 + 1);
        let file = File {
            path: source.path.into(),
            language,
            nodes: vec![Node { kind: Kind::Function(Box::default()), offset: 0, owner: 0 }],
            calls: Vec::new(),
            imports: Vec::new(),
            exports: HashMap::default(),
            reexports: Vec::new(),
            member_writes: Vec::new(),
            endless_loops: Vec::new(),
            line_starts: std::iter::once(0).chain(breaks).collect(),
        };
        Self {
            file,
            function: Function::default(),
            offset: 0,
            too_deep: false,
            exits: 0,
            number,
            owner: 0,
            depth: 0,
            scopes: vec![Scope { parent: 0, is_function: true, names: HashMap::default() }],
            scope: 0,
            uses: Vec::new(),
            assignments: Vec::new(),
            checked: Vec::new(),
        }
    }

    pub fn line(&self, offset: u32) -> usize {
        self.file.line_starts.partition_point(|&start| start <= offset)
    }

    /// Goes one level down, unless that is too deep. Pair it with [`Self::ascend`].
    pub fn descend(&mut self) -> bool {
        self.too_deep |= self.depth >= MAX_DEPTH;
        self.depth += usize::from(!self.too_deep);
        !self.too_deep
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    pub fn add(&mut self, kind: Kind) -> Id {
        self.file.nodes.push(Node { kind, offset: self.offset, owner: self.owner });
        Id { file: self.number, index: self.file.nodes.len() as u32 - 1 }
    }

    pub fn kind(&self, id: Id) -> &Kind {
        &self.file.nodes[id.index as usize].kind
    }

    fn kind_mut(&mut self, id: Id) -> &mut Kind {
        &mut self.file.nodes[id.index as usize].kind
    }

    pub fn text(&mut self, text: &str) -> Id {
        self.add(Kind::Text(text.into()))
    }

    pub fn name(&mut self, name: &str) -> Id {
        let id = self.add(Kind::Global(name.into()));
        self.uses.push((id, self.scope));
        id
    }

    pub fn member(&mut self, object: Id, name: &str) -> Id {
        self.add(Kind::Member(object, name.into()))
    }

    pub fn index(&mut self, object: Id, key: Id) -> Id {
        match self.kind(key) {
            Kind::Text(name) => self.add(Kind::Member(object, name.clone())),
            _ => self.add(Kind::Index(object, key)),
        }
    }

    pub fn entry(&self, key: Id, value: Id) -> Entry {
        match self.kind(key) {
            Kind::Text(name) => Entry::named(name, value),
            _ => Entry::unnamed(value),
        }
    }

    pub fn import(&mut self, module: &str) -> Id {
        let id = self.add(Kind::Import(module.into()));
        self.file.imports.push(id);
        id
    }

    pub fn export(&mut self, name: &str, value: Id) {
        self.file.exports.entry(name.into()).or_default().push(value);
    }

    pub fn call(&mut self, callee: Id, arguments: Vec<Entry>) -> Id {
        let slot = self.file.calls.len();
        let id = self.add(Kind::Call(Box::new(Call { callee, arguments: arguments.into(), slot, discarded: false })));
        self.file.calls.push(id);
        id
    }

    pub fn discard(&mut self, id: Id) {
        let Kind::Call(call) = self.kind_mut(id) else { return };
        call.discarded = true;
        let callee = call.callee;
        if let Kind::Member(promise, method) = self.kind(callee)
            && matches!(&**method, "catch" | "finally")
        {
            self.discard(*promise);
        }
    }

    pub fn assign(&mut self, target: Id, value: Id) {
        self.assignments.push((target, value));
    }

    pub fn check(&mut self, value: Id) {
        self.checked.push(value);
    }

    /// Notes a loop whose condition is always true, if no exit was seen since there were `exits`.
    pub fn endless_unless_left(&mut self, condition: Id, exits: usize) {
        let always = matches!(self.kind(condition), Kind::Bool(true) | Kind::Number(1.0));
        if always && self.exits == exits {
            self.file.endless_loops.push(condition);
        }
    }

    pub fn open_scope(&mut self, is_function: bool) {
        self.scopes.push(Scope { parent: self.scope, is_function, names: HashMap::default() });
        self.scope = self.scopes.len() - 1;
    }

    pub fn close_scope(&mut self) {
        self.scope = self.scopes[self.scope].parent;
    }

    /// Declares a name in the innermost scope, or with `hoisted` in the innermost function.
    pub fn declare(&mut self, name: &str, hoisted: bool) -> Id {
        let mut scope = self.scope;
        while hoisted && !self.scopes[scope].is_function {
            scope = self.scopes[scope].parent;
        }
        self.declare_in(scope, name)
    }

    fn declare_in(&mut self, scope: usize, name: &str) -> Id {
        if let Some(&known) = self.scopes[scope].names.get(name) {
            return known;
        }
        let variable = self.variable(name);
        self.scopes[scope].names.insert(name.into(), variable);
        variable
    }

    pub fn variable(&mut self, name: &str) -> Id {
        self.add(Kind::Variable(Box::new(Variable { name: name.into(), ..Variable::default() })))
    }

    pub fn define(&mut self, name: &str, value: Id) -> Id {
        let variable = self.declare(name, false);
        self.assign(variable, value);
        variable
    }

    pub fn annotate(&mut self, variable: Id, annotation: Option<Id>) {
        if let Kind::Variable(variable) = self.kind_mut(variable) {
            variable.annotation = annotation;
        }
    }

    pub fn alias(&mut self, name: &str, variable: Id) {
        self.scopes[self.scope].names.insert(name.into(), variable);
    }

    /// Python's `global`, or else `nonlocal`.
    pub fn share(&mut self, name: &str, global: bool) {
        let variable = if global { Some(self.declare_in(0, name)) } else { self.look_up(name, self.scope) };
        if let Some(variable) = variable {
            self.alias(name, variable);
        }
    }

    pub fn open_function(&mut self, name: &str) -> Enclosing {
        let id = self.add(Kind::Opaque);
        self.open_scope(true);
        let function = Function { name: name.into(), ..Function::default() };
        Enclosing {
            owner: std::mem::replace(&mut self.owner, id.index),
            function: std::mem::replace(&mut self.function, function),
        }
    }

    pub fn parameter(&mut self, name: &str, annotation: Option<Id>, default: Option<Id>, rest: bool) -> Id {
        let function = Id { file: self.number, index: self.owner };
        let node = self.add(Kind::Parameter { function, position: self.function.parameters.len() });
        self.function.parameters.push(Parameter { name: name.into(), node, annotation, default, rest });
        match default {
            Some(default) => self.add(Kind::Either([node, default].into())),
            None => node,
        }
    }

    pub fn close_function(&mut self, enclosing: Enclosing) -> Id {
        self.close_scope();
        let id = Id { file: self.number, index: std::mem::replace(&mut self.owner, enclosing.owner) };
        let function = std::mem::replace(&mut self.function, enclosing.function);
        *self.kind_mut(id) = Kind::Function(Box::new(function));
        id
    }

    pub fn class(&mut self, class: Class) -> Id {
        let this = class.this;
        let id = self.add(Kind::Class(Box::new(class)));
        self.assign(this, id);
        id
    }

    pub fn store(&mut self, variable: Id, entry: Entry) {
        if let Kind::Variable(variable) = self.kind_mut(variable) {
            variable.stores.push(entry);
        }
    }

    fn look_up(&self, name: &str, mut scope: usize) -> Option<Id> {
        loop {
            let found = self.scopes[scope].names.get(name);
            if found.is_some() || scope == 0 {
                return found.copied();
            }
            scope = self.scopes[scope].parent;
        }
    }

    pub fn finish(mut self) -> File {
        self.bind_names();
        for (target, value) in std::mem::take(&mut self.assignments) {
            self.apply_assignment(target, value);
        }
        for slot in 0..self.file.calls.len() {
            self.apply_call(self.file.calls[slot]);
        }
        for value in std::mem::take(&mut self.checked) {
            self.mark_checked(value, 6);
        }
        for node in &mut self.file.nodes {
            if let Kind::Variable(variable) = &mut node.kind {
                variable.stores.sort_by(|a, b| a.key.cmp(&b.key));
            }
        }
        if self.file.language == Language::Python {
            self.file.exports = self.scopes[0].names.drain().map(|(name, variable)| (name, vec![variable])).collect();
        }
        self.file.nodes.shrink_to_fit();
        self.file
    }

    fn bind_names(&mut self) {
        // In sloppy JavaScript, assigning to an unknown name declares it.
        for position in 0..self.assignments.len() {
            if let Kind::Global(name) = self.kind(self.assignments[position].0)
                && !names::is_platform_global(name)
            {
                let target = self.assignments[position].0;
                let scope = self.uses.binary_search_by_key(&target, |entry| entry.0).map_or(0, |at| self.uses[at].1);
                if self.look_up(name, scope).is_none() {
                    self.declare_in(0, &name.clone());
                }
            }
        }
        for (id, scope) in std::mem::take(&mut self.uses) {
            if let Kind::Global(name) = self.kind(id)
                && let Some(found) = self.look_up(name, scope)
            {
                *self.kind_mut(id) = Kind::Use(found);
                if let Kind::Variable(variable) = self.kind_mut(found) {
                    variable.used = true;
                }
            }
        }
    }

    fn apply_assignment(&mut self, target: Id, value: Id) {
        match self.kind(target) {
            &Kind::Use(variable) => self.apply_assignment(variable, value),
            Kind::Variable(_) => {
                let Kind::Variable(variable) = self.kind_mut(target) else { return };
                variable.values.push(value);
                if !variable.used && self.file.nodes[target.index as usize].owner != 0 {
                    self.discard(value);
                }
            }
            Kind::Member(..) if self.is_exports(target) => self.file.reexports.push(value),
            Kind::Member(object, name) => {
                let (object, name) = (*object, name.clone());
                self.file.member_writes.push((target, value));
                if self.is_exports(object) {
                    self.export(&name, value);
                } else {
                    self.store_into(object, Entry { key: Key::Named(name), value });
                }
            }
            &Kind::Index(object, _) => self.store_into(object, Entry::unnamed(value)),
            _ => {}
        }
    }

    fn is_exports(&self, id: Id) -> bool {
        match self.kind(id) {
            Kind::Global(name) => &**name == "exports",
            Kind::Member(object, name) => {
                &**name == "exports" && matches!(self.kind(*object), Kind::Global(name) if &**name == "module")
            }
            _ => false,
        }
    }

    /// Records `a.b.c = v` as the store of `{c: v}` under `b` in `a`.
    fn store_into(&mut self, object: Id, entry: Entry) {
        let (outer, key) = match self.kind(object) {
            &Kind::Use(variable) => return self.store(variable, entry),
            Kind::Member(outer, name) => (*outer, Key::Named(name.clone())),
            Kind::Index(outer, _) => (*outer, Key::Unnamed),
            _ => return,
        };
        let &Node { offset, owner, .. } = &self.file.nodes[object.index as usize];
        (self.offset, self.owner) = (offset, owner);
        let value = self.add(Kind::Object([entry].into()));
        self.store_into(outer, Entry { key, value });
    }

    /// Records what a call does to its receiver and its arguments, as far as its name tells.
    fn apply_call(&mut self, id: Id) {
        let Kind::Call(call) = self.kind(id) else { return };
        let (receiver, name) = match self.kind(call.callee) {
            Kind::Function(_) => return self.fill_enumeration(call.callee, call.at(0)),
            Kind::Member(receiver, name) => (Some(*receiver), &**name),
            Kind::Global(name) => (None, &**name),
            Kind::Use(variable) => match self.kind(*variable) {
                Kind::Variable(variable) => (None, &*variable.name),
                _ => return,
            },
            _ => return,
        };
        if names::is_check(name) {
            let values: Vec<Id> = call.values().chain(receiver).collect();
            self.checked.extend(values);
        } else if let Some(receiver) = receiver.filter(|_| names::is_mutator(name)) {
            let mut values: Vec<Id> = call.values().collect();
            let object = if name == "assign" && !values.is_empty() { values.remove(0) } else { receiver };
            let key = match (name, values.first().map(|&first| self.kind(first))) {
                ("set" | "setdefault", Some(Kind::Text(key))) => Key::Named(key.clone()),
                ("assign" | "update" | "extend", _) => Key::Spread,
                _ => Key::Unnamed,
            };
            for value in values.into_iter().skip(usize::from(matches!(key, Key::Named(_)))) {
                self.store_into(object, Entry { key: key.clone(), value });
            }
        }
    }

    /// TypeScript compiles an enumeration to `(function (E) { E.A = "a" })(E || (E = {}))`.
    fn fill_enumeration(&mut self, function: Id, argument: Option<Id>) {
        // The parameter's variable follows the function and the parameter itself.
        if let Some(Kind::Either(options)) = argument.map(|argument| self.kind(argument))
            && let [_, object] = **options
            && matches!(self.kind(object), Kind::Object(entries) if entries.is_empty())
            && let Some(Node { kind: Kind::Variable(inner), .. }) = self.file.nodes.get(function.index as usize + 2)
        {
            *self.kind_mut(object) = Kind::Object(inner.stores.as_slice().into());
        }
    }

    /// A test of `realpath(p)` is a test of `p`, so the mark goes back through what the value is made of.
    fn mark_checked(&mut self, id: Id, reach: usize) {
        let Some(reach) = reach.checked_sub(1) else { return };
        let parts = match self.kind_mut(id) {
            Kind::Use(variable) => vec![*variable],
            Kind::Variable(variable) if !variable.checked => {
                variable.checked = true;
                variable.values.clone()
            }
            Kind::Member(object, _) | Kind::Index(object, _) => vec![*object],
            Kind::Call(call) => call.values().chain([call.callee]).collect(),
            Kind::Slash(left, right) => vec![*left, *right],
            _ => return,
        };
        for part in parts {
            self.mark_checked(part, reach);
        }
    }
}
