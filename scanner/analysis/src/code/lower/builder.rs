//! What the lowerings share: nodes, scopes, and the binding of names once a file is complete.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::code::Source;
use crate::code::ir::{Call, Class, Entry, File, Function, Id, Key, Kind, Name, Node, Parameter, Variable};
use crate::code::tables::names;
use crate::files::Language;

/// Levels of expressions and statements. Generated code stays well below it.
const MAX_DEPTH: usize = 2_000;

struct Scope {
    parent: usize,
    is_function: bool,
    /// One bit for each name that is declared here, modulo 64, so that most scopes need no look-up.
    filter: u64,
}

/// The position of a name in [`Builder::names`].
type Symbol = usize;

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
    names: IndexSet<Name, RandomState>,
    /// By scope and name.
    declared: HashMap<(u32, u32), Id>,
    /// Uses of names, each with its scope. Declarations may follow uses, so their nodes are filled in last.
    uses: Vec<(Id, usize, Symbol)>,
    assignments: Vec<(Id, Id)>,
    checked: Vec<Id>,
    /// The variables with several stores.
    unsorted: Vec<Id>,
}

impl Builder {
    pub fn new(number: u32, source: &Source<'_>, language: Language) -> Self {
        let breaks = memchr::memchr_iter(b'\n', source.text.as_bytes()).map(|at| at as u32 + 1);
        let file = File {
            path: source.path.into(),
            language,
            nodes: vec![Node { kind: Kind::Function(Box::default()), offset: 0, owner: 0 }],
            calls: Vec::new(),
            call_names: Vec::new(),
            scrambled: Vec::new(),
            imports: Vec::new(),
            landmarks: Vec::new(),
            exports: HashMap::default(),
            reexports: Vec::new(),
            member_writes: Vec::new(),
            excesses: Vec::new(),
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
            scopes: vec![Scope { parent: 0, is_function: true, filter: 0 }],
            names: IndexSet::default(),
            declared: HashMap::default(),
            scope: 0,
            uses: Vec::new(),
            assignments: Vec::new(),
            checked: Vec::new(),
            unsorted: Vec::new(),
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
        let id = Id { file: self.number, index: self.file.nodes.len() as u32 };
        let is_landmark = match &kind {
            Kind::Class(_) | Kind::Index(..) | Kind::Import(_) => true,
            Kind::Object(entries) => !entries.is_empty(),
            Kind::Member(_, name) => matches!(&**name, "env" | "environ"),
            _ => false,
        };
        if is_landmark {
            self.file.landmarks.push(id);
        }
        self.file.nodes.push(Node { kind, offset: self.offset, owner: self.owner });
        id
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
        let (id, symbol) = (self.add(Kind::Opaque), self.symbol(name));
        self.uses.push((id, self.scope, symbol));
        id
    }

    fn symbol(&mut self, name: &str) -> Symbol {
        self.names.get_index_of(name).unwrap_or_else(|| self.names.insert_full(name.into()).0)
    }

    fn shared(&mut self, name: &str) -> Name {
        let symbol = self.symbol(name);
        self.names[symbol].clone()
    }

    pub fn named(&mut self, name: &str, value: Id) -> Entry {
        Entry { key: Key::Named(self.shared(name)), value }
    }

    pub fn member(&mut self, object: Id, name: &str) -> Id {
        let name = self.shared(name);
        self.add(Kind::Member(object, name))
    }

    pub fn index(&mut self, object: Id, key: Id) -> Id {
        match self.kind(key) {
            Kind::Text(name) => self.add(Kind::Member(object, Name::from(&**name))),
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
            && matches!(&**method, "catch" | "finally" | "unref")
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
            self.file.excesses.push((condition, "has a loop that nothing ends or pauses"));
        }
    }

    pub fn excess(&mut self, what: Option<&'static str>) {
        if let Some(what) = what {
            let id = self.add(Kind::Opaque);
            self.file.excesses.push((id, what));
        }
    }

    pub fn open_scope(&mut self, is_function: bool) {
        self.scopes.push(Scope { parent: self.scope, is_function, filter: 0 });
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
        let symbol = self.symbol(name);
        self.declare_in(scope, symbol)
    }

    fn declare_in(&mut self, scope: usize, symbol: Symbol) -> Id {
        self.declared_in(scope, symbol).unwrap_or_else(|| {
            let name = self.names[symbol].clone();
            let variable = self.add(Kind::Variable(Box::new(Variable { name, ..Variable::default() })));
            self.bind(scope, symbol, variable);
            if names::is_scrambled(&self.names[symbol]) {
                self.file.scrambled.push(variable);
            }
            variable
        })
    }

    fn bind(&mut self, scope: usize, symbol: Symbol, variable: Id) {
        self.scopes[scope].filter |= 1 << (symbol % 64);
        self.declared.insert((scope as u32, symbol as u32), variable);
    }

    fn declared_in(&self, scope: usize, symbol: Symbol) -> Option<Id> {
        let may_be = self.scopes[scope].filter & (1 << (symbol % 64)) != 0;
        may_be.then(|| self.declared.get(&(scope as u32, symbol as u32)).copied())?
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
        let symbol = self.symbol(name);
        self.bind(self.scope, symbol, variable);
    }

    /// Python's `global`, or else `nonlocal`.
    pub fn share(&mut self, name: &str, global: bool) {
        let symbol = self.symbol(name);
        let variable = if global { Some(self.declare_in(0, symbol)) } else { self.look_up(symbol, self.scope) };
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
        let name = self.shared(name);
        self.function.parameters.push(Parameter { name, node, annotation, default, rest });
        match default {
            Some(default) => self.add(Kind::Either([node, default].into())),
            None => node,
        }
    }

    pub fn close_function(&mut self, enclosing: Enclosing) -> Id {
        self.close_scope();
        let id = Id { file: self.number, index: std::mem::replace(&mut self.owner, enclosing.owner) };
        self.function.end = self.file.nodes.len() as u32;
        let function = std::mem::replace(&mut self.function, enclosing.function);
        if !function.decorators.is_empty() {
            self.file.landmarks.push(id);
        }
        *self.kind_mut(id) = Kind::Function(Box::new(function));
        id
    }

    pub fn class(&mut self, class: Class) -> Id {
        let this = class.this;
        let id = self.add(Kind::Class(Box::new(class)));
        self.assign(this, id);
        id
    }

    pub fn store(&mut self, id: Id, entry: Entry) {
        if let Kind::Variable(variable) = self.kind_mut(id) {
            variable.stores.push(entry);
            if variable.stores.len() == 2 {
                self.unsorted.push(id);
            }
        }
    }

    fn look_up(&self, symbol: Symbol, mut scope: usize) -> Option<Id> {
        loop {
            let found = self.declared_in(scope, symbol);
            if found.is_some() || scope == 0 {
                return found;
            }
            scope = self.scopes[scope].parent;
        }
    }

    pub fn finish(mut self) -> File {
        let end = self.file.nodes.len() as u32;
        self.file.nodes[0].kind = Kind::Function(Box::new(Function { end, ..Function::default() }));
        self.bind_names();
        for (target, value) in std::mem::take(&mut self.assignments) {
            self.apply_assignment(target, value);
        }
        for slot in 0..self.file.calls.len() {
            let id = self.file.calls[slot];
            let name = self.callee_name(id).cloned();
            self.apply_call(id, name.as_deref().unwrap_or_default());
            self.file.call_names.push(name);
        }
        for value in std::mem::take(&mut self.checked) {
            self.mark_checked(value, 6);
        }
        for id in std::mem::take(&mut self.unsorted) {
            if let Kind::Variable(variable) = self.kind_mut(id) {
                variable.stores.sort_by(|a, b| a.key.cmp(&b.key));
            }
        }
        if self.file.language == Language::Python {
            let top = self.declared.iter().filter(|((scope, _), _)| *scope == 0);
            self.file.exports =
                top.map(|(&(_, symbol), &id)| (self.names[symbol as usize].clone(), vec![id])).collect();
        }
        self.file.nodes.shrink_to_fit();
        self.file
    }

    fn bind_names(&mut self) {
        // In sloppy JavaScript, assigning to an unknown name declares it.
        for position in 0..self.assignments.len() {
            let target = self.assignments[position].0;
            if matches!(self.kind(target), Kind::Opaque)
                && let Ok(at) = self.uses.binary_search_by_key(&target, |entry| entry.0)
                && let (_, scope, symbol) = self.uses[at]
                && !names::is_platform_global(&self.names[symbol])
                && self.look_up(symbol, scope).is_none()
            {
                self.declare_in(0, symbol);
            }
        }
        for (id, scope, symbol) in std::mem::take(&mut self.uses) {
            let found = self.look_up(symbol, scope);
            *self.kind_mut(id) = found.map_or_else(|| Kind::Global(self.names[symbol].clone()), Kind::Use);
            if let Some(Kind::Variable(variable)) = found.map(|found| self.kind_mut(found)) {
                variable.used = true;
            }
        }
    }

    fn apply_assignment(&mut self, target: Id, value: Id) {
        match self.kind(target) {
            &Kind::Use(variable) => self.apply_assignment(variable, value),
            Kind::Variable(_) => {
                let Kind::Variable(variable) = self.kind_mut(target) else { return };
                // Most variables have one value, and a first push would make room for four.
                if variable.values.is_empty() {
                    variable.values.reserve_exact(1);
                }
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

    fn callee_name(&self, id: Id) -> Option<&Name> {
        let Kind::Call(call) = self.kind(id) else { return None };
        match self.kind(call.callee) {
            Kind::Member(_, name) | Kind::Global(name) => Some(name),
            &Kind::Use(id) if let Kind::Variable(variable) = self.kind(id) => Some(&variable.name),
            _ => None,
        }
    }

    /// Records what a call does to its receiver and its arguments, as far as its name tells.
    fn apply_call(&mut self, id: Id, name: &str) {
        let Kind::Call(call) = self.kind(id) else { return };
        let receiver = match self.kind(call.callee) {
            Kind::Function(_) => return self.fill_enumeration(call.callee, call.at(0)),
            Kind::Member(receiver, _) => Some(*receiver),
            _ => None,
        };
        if let ("setattr", Some(object), Some(key), Some(value)) = (name, call.at(0), call.at(1), call.at(2)) {
            let &Node { offset, owner, .. } = &self.file.nodes[id.index as usize];
            (self.offset, self.owner) = (offset, owner);
            if matches!(self.kind(key), Kind::Text(_)) {
                let member = self.index(object, key);
                self.apply_assignment(member, value);
            }
        } else if names::is_check(name) {
            let values: Vec<Id> = call.values().chain(receiver).collect();
            self.checked.extend(values);
        } else if let Some(receiver) = receiver.filter(|_| names::is_mutator(name)) {
            let mut values: Vec<Id> = call.values().collect();
            let object = if name == "assign" && !values.is_empty() { values.remove(0) } else { receiver };
            let key = match (name, values.first().map(|&first| self.kind(first))) {
                ("set" | "setdefault", Some(Kind::Text(key))) => Key::Named(Name::from(&**key)),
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
