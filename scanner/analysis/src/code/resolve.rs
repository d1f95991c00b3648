//! What an expression may be: a function, object or class of the target, a module, or a name from outside.

use super::ir::{Call, Id, Key, Kind};
use super::program::Program;
use super::tables::apis;
use crate::files::Language;

/// Steps for one question. Real answers take a dozen; the limit ends cycles and keeps the analysis linear.
const FUEL: usize = 160;
const MAX_VALUES: usize = 6;
/// A parameter of a function with more callers than this could be anything.
const MAX_CALLERS: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Value {
    /// A literal, a function, a class (or an instance of it), or a call that was not looked into.
    Node(Id),
    Module(u32),
    /// A dotted name, with `()` for the result of a call: `socket.socket().send`.
    External(String),
}

impl Value {
    pub fn node(&self) -> Option<Id> {
        if let Self::Node(id) = self { Some(*id) } else { None }
    }
}

pub struct Resolver<'p> {
    pub program: &'p Program,
    pub met_parameter: bool,
    /// The calls being looked into, as (function, call), which give parameters their values.
    pub frames: Vec<(Id, Id)>,
    fuel: usize,
    active: Vec<Id>,
}

impl<'p> Resolver<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self { program, met_parameter: false, frames: Vec::new(), fuel: FUEL, active: Vec::new() }
    }

    pub fn values(&mut self, id: Id) -> Vec<Value> {
        self.fuel = FUEL;
        self.resolve(id)
    }

    /// The dotted name of an expression that comes from outside the target.
    pub fn external(&mut self, id: Id) -> Option<String> {
        self.values(id).into_iter().find_map(|value| if let Value::External(name) = value { Some(name) } else { None })
    }

    pub fn functions(&mut self, id: Id) -> Vec<Id> {
        let program = self.program;
        self.values(id).iter().filter_map(Value::node).filter(|&node| program.function(node).is_some()).collect()
    }

    /// The expressions stored under `name` in the object that `id` is.
    pub fn field(&mut self, id: Id, name: &str) -> Vec<Id> {
        let mut found = self.stored(id, name);
        for value in self.values(id) {
            self.slots(&value, name, &mut found);
        }
        let mut seen = foldhash::HashSet::default();
        found.retain(|&id| seen.insert(id));
        found
    }

    /// The arguments that a parameter stands for.
    pub fn arguments(&mut self, function: Id, position: usize) -> Vec<Id> {
        let program = self.program;
        if let Some(&(_, call)) = self.frames.iter().rfind(|frame| frame.0 == function) {
            return program.arguments_for(function, position, call);
        }
        self.met_parameter = true;
        let callers = program.callers(function);
        let callers = if callers.len() > MAX_CALLERS { &[] } else { callers };
        callers.iter().flat_map(|&call| program.arguments_for(function, position, call)).collect()
    }

    fn stored(&self, id: Id, name: &str) -> Vec<Id> {
        let Kind::Use(variable) = self.program.kind(id) else { return Vec::new() };
        let variable = self.program.variable(*variable);
        variable.into_iter().flat_map(|variable| variable.stored(name)).take(MAX_VALUES).collect()
    }

    fn resolve_all(&mut self, ids: impl IntoIterator<Item = Id>) -> Vec<Value> {
        let mut all = Vec::new();
        for id in ids {
            if all.is_empty() {
                all = self.resolve(id);
            } else {
                for value in self.resolve(id) {
                    if all.len() < MAX_VALUES && !all.contains(&value) {
                        all.push(value);
                    }
                }
            }
            if self.fuel == 0 {
                break;
            }
        }
        all
    }

    fn resolve(&mut self, id: Id) -> Vec<Value> {
        let Some(fuel) = self.fuel.checked_sub(1) else { return Vec::new() };
        self.fuel = fuel;
        let program = self.program;
        match program.kind(id) {
            Kind::Text(_) | Kind::Object(_) | Kind::List(_) | Kind::Function(_) | Kind::Class(_) => {
                vec![Value::Node(id)]
            }
            Kind::Global(name) => self.global(id, name),
            Kind::Use(variable) => self.resolve(*variable),
            Kind::Variable(variable) if !self.active.contains(&id) => {
                self.active.push(id);
                let mut values = self.resolve_all(variable.values.iter().copied());
                if let Some(annotation) = variable.annotation.filter(|_| values.is_empty()) {
                    values = self.resolve(annotation).into_iter().map(instance).collect();
                }
                self.active.pop();
                values
            }
            &Kind::Parameter { function, position } => {
                let arguments = self.arguments(function, position);
                self.resolve_all(arguments)
            }
            Kind::Import(name) => self.module(id, name, program.modules.imported(id)),
            Kind::Member(object, name) => self.access(*object, name),
            &Kind::Index(object, key) => match self.key(key) {
                Some(name) => self.access(object, &name),
                None => self.elements(object),
            },
            &Kind::Element(collection) => self.elements(collection),
            Kind::Either(options) => self.resolve_all(options.iter().copied()),
            Kind::Slash(..) => vec![Value::External("pathlib.Path()".into())],
            Kind::Call(call) => self.result(id, call),
            _ => Vec::new(),
        }
    }

    /// A computed name that is constant after all, as in `fs["read" + "File"]`.
    fn key(&mut self, key: Id) -> Option<String> {
        let fuel = self.fuel.checked_sub(FUEL / 4)?;
        if matches!(self.program.kind(key), Kind::Number(_) | Kind::Opaque) {
            return None;
        }
        self.fuel = fuel;
        super::text::short_constant(self.program, key, fuel)
    }

    fn global(&mut self, id: Id, name: &str) -> Vec<Value> {
        let file = self.program.file(id);
        let mut values = Vec::new();
        if file.language == Language::Python && !self.active.contains(&id) {
            self.active.push(id);
            for module in self.resolve_all(file.reexports.iter().copied()) {
                values.extend(self.member(&module, name));
            }
            self.active.pop();
        } else if name == "exports" {
            return vec![Value::Module(id.file)];
        }
        values.insert(0, Value::External(apis::canonical(name.into())));
        values
    }

    fn module(&mut self, id: Id, name: &str, file: Option<u32>) -> Vec<Value> {
        // A local `os.py` must not hide the real module.
        let external = (!name.starts_with('.')).then(|| Value::External(apis::module_name(name)));
        let mut values = Vec::from_iter(file.map(Value::Module).into_iter().chain(external));
        if let Some(file) = file.filter(|_| self.program.language(id) == Language::JavaScript) {
            // `module.exports = f`
            let whole = self.program.files[file as usize].reexports.iter().copied();
            values.extend(self.resolve_all(whole.filter(|&id| !matches!(self.program.kind(id), Kind::Import(_)))));
        }
        values
    }

    fn access(&mut self, object: Id, name: &str) -> Vec<Value> {
        let program = self.program;
        let stored = self.stored(object, name);
        let mut found = self.resolve_all(stored);
        for value in self.resolve(object) {
            for member in self.member(&value, name) {
                if found.len() < MAX_VALUES && !found.contains(&member) {
                    found.push(member);
                }
            }
        }
        // `from folder import module`, where the folder has no `__init__.py`.
        if let (Kind::Import(package), Language::Python) = (program.kind(object), program.language(object))
            && program.modules.imported(object).is_none()
        {
            found.extend(program.modules.submodule(program.file(object), package, name).map(Value::Module));
        }
        found
    }

    pub fn member(&mut self, value: &Value, name: &str) -> Vec<Value> {
        let program = self.program;
        if let Value::External(base) = value {
            return Vec::from_iter(apis::member(base, name).map(Value::External));
        }
        let mut slots = Vec::new();
        self.slots(value, name, &mut slots);
        let mut found = self.resolve_all(slots);
        match *value {
            Value::Module(file) if program.files[file as usize].language == Language::Python => {
                found.extend(program.modules.within(&program.files[file as usize], name).map(Value::Module));
            }
            _ if found.is_empty() && name == "default" => found.push(value.clone()),
            _ => {}
        }
        found
    }

    fn slots(&mut self, value: &Value, name: &str, found: &mut Vec<Id>) {
        let program = self.program;
        let before = found.len();
        let inherited: Vec<Id> = match *value {
            Value::External(_) => return,
            Value::Module(file) => {
                let file = &program.files[file as usize];
                found.extend(file.exports.get(name).into_iter().flatten());
                file.reexports.clone()
            }
            Value::Node(id) => match program.kind(id) {
                Kind::Object(entries) => {
                    found.extend(entries.iter().rfind(|entry| entry.name() == Some(name)).map(|entry| entry.value));
                    entries.iter().filter(|entry| entry.key == Key::Spread).map(|entry| entry.value).collect()
                }
                Kind::Class(class) => {
                    let this = program.variable(class.this);
                    found.extend(this.into_iter().flat_map(|this| this.stored(name)).take(MAX_VALUES));
                    class.bases.clone()
                }
                Kind::Call(call) => return found.extend(call.keyword(name)),
                _ => return,
            },
        };
        if found.len() == before {
            for parent in self.resolve_all(inherited) {
                self.slots(&parent, name, found);
            }
        }
    }

    fn elements(&mut self, collection: Id) -> Vec<Value> {
        let mut elements = Vec::new();
        for node in self.resolve(collection).iter().filter_map(Value::node) {
            match self.program.kind(node) {
                Kind::List(items) => elements.extend(items.iter().take(MAX_VALUES)),
                Kind::Object(entries) => elements.extend(entries.iter().take(MAX_VALUES).map(|entry| entry.value)),
                _ => {}
            }
        }
        self.resolve_all(elements)
    }

    fn result(&mut self, id: Id, call: &'p Call) -> Vec<Value> {
        let program = self.program;
        let (name, first) = (program.written_name(call.callee), call.at(0));
        match (name, first, program.receiver(call)) {
            ("bind", _, Some(function)) if program.language(id) == Language::JavaScript => {
                return self.resolve(function);
            }
            _ if apis::returns_its_argument(name) => return self.resolve_all(first),
            // A bundler's helper around `require`, whatever it has been renamed to.
            (_, Some(first), None) if matches!(program.kind(first), Kind::Import(_)) => return self.resolve(first),
            _ => {}
        }
        let mut results = Vec::new();
        for callee in self.resolve(call.callee) {
            match callee {
                Value::External(name) if apis::imports(&name) => {
                    if let Some(module) = first.and_then(|first| self.key(first)) {
                        results.extend(self.module(id, &module, program.modules.find(program.file(id), &module)));
                    }
                }
                Value::External(name) if name == "getattr" => {
                    if let (Some(object), Some(name)) = (first, call.at(1).and_then(|name| self.key(name))) {
                        results.extend(self.access(object, &name));
                    }
                }
                Value::Node(node) if let Some(function) = program.function(node) => {
                    if !self.frames.iter().any(|frame| frame.0 == node) {
                        self.frames.push((node, id));
                        results.extend(self.resolve_all(function.returns.iter().copied()));
                        self.frames.pop();
                    }
                }
                Value::Node(node) if !matches!(program.kind(node), Kind::Class(_)) => {}
                other => results.push(instance(other)),
            }
        }
        // `Model(name=…)` holds its keywords as fields.
        if call.arguments.iter().any(|entry| entry.name().is_some()) {
            results.push(Value::Node(id));
        }
        results.truncate(MAX_VALUES);
        results
    }
}

fn instance(class: Value) -> Value {
    match class {
        Value::External(name) => Value::External(apis::canonical(name + "()")),
        other => other,
    }
}
