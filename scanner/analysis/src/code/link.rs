//! Linking the files of a target: what each call calls, and who calls each function.

use foldhash::HashMap;

use super::ir::{File, Id, Kind};
use super::modules::Modules;
use super::program::{Program, Target};
use super::resolve::{Resolver, Value};
use super::tables::{apis, names};
use crate::files::Language;
use crate::parallel;

impl Program {
    pub fn link(files: Vec<File>) -> Self {
        let mut program = Self {
            modules: Modules::new(&files),
            files,
            targets: Vec::new(),
            methods: HashMap::default(),
            callers: HashMap::default(),
            passed_to: HashMap::default(),
            bodies: HashMap::default(),
            idle: Vec::new(),
        };
        program.methods = program.find_methods();
        let resolve = |file: &File| parallel::map(&file.calls, |&call| program.find_target(call));
        program.targets = parallel::map(&program.files, resolve);
        (program.callers, (program.bodies, program.passed_to)) =
            parallel::join(|| program.find_callers(), || program.find_bodies());

        let open: Vec<Id> = program.targeted().filter(|(_, target)| target.open).map(|(id, _)| id).collect();
        let better: Vec<Target> = parallel::map(&open, |&call| program.find_target(call));
        for (id, target) in open.into_iter().zip(better) {
            let Some(slot) = program.call(id).map(|call| call.slot) else { continue };
            let known = &mut program.targets[id.file as usize][slot];
            for function in target.functions.iter().filter(|function| !known.functions.contains(function)) {
                program.callers.entry(*function).or_default().push(id);
            }
            *known = target;
        }
        program
    }

    fn find_methods(&self) -> HashMap<Box<str>, Vec<Id>> {
        let classes = self.select(|_, kind| if let Kind::Class(class) = kind { Some(class.this) } else { None });
        let mut methods: HashMap<Box<str>, Vec<Id>> = HashMap::default();
        for member in classes.iter().filter_map(|&this| self.variable(this)).flat_map(|this| &this.stores) {
            if let (Some(name), Some(_)) = (member.name(), self.function(member.value))
                && names::is_distinctive(name)
            {
                methods.entry(name.into()).or_default().push(member.value);
            }
        }
        methods.retain(|_, functions| functions.len() <= 2);
        methods
    }

    fn find_callers(&self) -> HashMap<Id, Vec<Id>> {
        let mut callers: HashMap<Id, Vec<Id>> = HashMap::default();
        for (id, target) in self.targeted() {
            target.functions.iter().for_each(|&function| callers.entry(function).or_default().push(id));
        }
        callers
    }

    fn find_bodies(&self) -> (HashMap<Id, Vec<Id>>, HashMap<Id, Vec<Id>>) {
        let (mut bodies, mut passed_to) = <(HashMap<Id, Vec<Id>>, HashMap<Id, Vec<Id>>)>::default();
        for (id, call, _) in self.calls() {
            let body = bodies.entry(self.owner(id)).or_default();
            body.push(id);
            for function in call.values().filter_map(|argument| self.callback(argument)) {
                body.push(function);
                passed_to.entry(function).or_default().push(id);
            }
        }
        (bodies, passed_to)
    }

    fn find_target(&self, id: Id) -> Target {
        let mut target = Target::default();
        let Some(call) = self.call(id) else { return target };
        let language = self.language(id);
        let mut resolver = Resolver::new(self);
        for value in resolver.values(call.callee) {
            match value {
                Value::Node(node) if self.function(node).is_some() => target.functions.push(node),
                Value::Node(node) if matches!(self.kind(node), Kind::Class(_)) => {
                    let name = if language == Language::Python { "__init__" } else { "constructor" };
                    target.functions.extend(resolver.member(&value, name).iter().filter_map(Value::node));
                }
                Value::External(name) if target.api.is_none() => {
                    target.api = apis::by_name(language, &name);
                    target.external = Some(name.into());
                }
                _ => {}
            }
        }
        target.functions.retain(|&function| self.function(function).is_some());
        if target.functions.is_empty() && target.api.is_none() {
            target.open = resolver.met_parameter;
            if let Kind::Member(_, name) = self.kind(call.callee) {
                target.api = apis::by_method(language, name);
                target.by_method = target.api.is_some();
                if target.external.is_none() {
                    target.functions.extend(self.methods.get(&**name).into_iter().flatten());
                }
            }
        }
        target
    }
}
