//! The files of a target, linked: which file an import means, what each call calls, and who calls each function.

use foldhash::{HashMap, HashSet};

use super::ir::{Call, File, Function, Id, Kind, Variable};
use super::modules::Modules;

use super::tables::apis::Api;
use crate::files::Language;
use crate::finding::Place;
use crate::parallel;

/// What a call calls.
#[derive(Debug, Default)]
pub struct Target {
    pub functions: Vec<Id>,
    /// The dotted name of a function from outside the target, such as `fs.readFileSync`.
    pub external: Option<Box<str>>,
    pub api: Option<Api>,
    /// The API was known by the name of its method alone, and works on its receiver.
    pub by_method: bool,
    /// The callee comes from a parameter, so knowing the callers may tell more.
    pub(super) open: bool,
}

pub struct Program {
    pub files: Vec<File>,
    pub modules: Modules,
    /// By file, then by [`Call::slot`].
    pub(super) targets: Vec<Vec<Target>>,
    /// The methods of all classes by name, for receivers that cannot be resolved.
    pub(super) methods: HashMap<Box<str>, Vec<Id>>,
    pub(super) callers: HashMap<Id, Vec<Id>>,
    /// For each function, the calls that it is an argument of.
    pub(super) passed_to: HashMap<Id, Vec<Id>>,
    /// For each function, the calls in it and the functions that those are given.
    pub(super) bodies: HashMap<Id, Vec<Id>>,
    /// By file, whether it is a test that the package itself never runs.
    pub(super) idle: Vec<bool>,
}

fn listed(map: &HashMap<Id, Vec<Id>>, id: Id) -> &[Id] {
    map.get(&id).map_or(&[], Vec::as_slice)
}

impl Program {
    /// Marks the tests, but for those in a folder that other code imports from, or that holds one of the `roots`.
    pub fn find_idle_tests(&mut self, roots: impl Iterator<Item = Id>) {
        let is_test: Vec<bool> = self.files.iter().map(|file| crate::files::is_test_path(&file.path)).collect();
        let imports = self.files.iter().zip(&is_test).filter(|(_, is_test)| !**is_test).flat_map(|(it, _)| &it.imports);
        let used = imports.filter_map(|&import| self.modules.imported(import)).chain(roots.map(|root| root.file));
        let folder = |file: usize| self.files[file].path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let used: HashSet<&str> = used.map(|file| file as usize).filter(|&file| is_test[file]).map(folder).collect();
        self.idle = (0..self.files.len()).map(|file| is_test[file] && !used.contains(folder(file))).collect();
    }

    pub fn is_in_idle_test(&self, id: Id) -> bool {
        self.idle.get(id.file as usize) == Some(&true)
    }

    /// The function that an argument plainly is or names.
    pub fn callback(&self, argument: Id) -> Option<Id> {
        let value = match self.kind(argument) {
            Kind::Use(variable) => *self.variable(*variable)?.values.first()?,
            Kind::Member(object, name) => match self.kind(*object) {
                Kind::Use(variable) => self.variable(*variable)?.stored(name).next()?,
                _ => return None,
            },
            _ => argument,
        };
        self.function(value).map(|_| value)
    }

    /// Whatever `pick` finds in the [landmarks](File::landmarks) of all files.
    pub fn select<'p, T: Send>(&'p self, pick: impl Fn(Id, &'p Kind) -> Option<T> + Sync) -> Vec<T> {
        let batches: Vec<&[Id]> = self.files.iter().flat_map(|file| file.landmarks.chunks(1024)).collect();
        parallel::flat_map(&batches, |batch| Vec::from_iter(batch.iter().filter_map(|&id| pick(id, self.kind(id)))))
    }

    pub fn file(&self, id: Id) -> &File {
        &self.files[id.file as usize]
    }

    pub fn language(&self, id: Id) -> Language {
        self.file(id).language
    }

    pub fn kind(&self, id: Id) -> &Kind {
        &self.file(id).nodes[id.index as usize].kind
    }

    pub fn owner(&self, id: Id) -> Id {
        Id { file: id.file, index: self.file(id).nodes[id.index as usize].owner }
    }

    pub fn place(&self, id: Id) -> Place {
        let file = self.file(id);
        let offset = file.nodes[id.index as usize].offset;
        let line = file.line_starts.partition_point(|&start| start <= offset);
        Place { path: file.path.clone(), line: line as u32, column: offset - file.line_starts[line - 1] + 1 }
    }

    pub fn call(&self, id: Id) -> Option<&Call> {
        if let Kind::Call(call) = self.kind(id) { Some(call) } else { None }
    }

    pub fn function(&self, id: Id) -> Option<&Function> {
        if let Kind::Function(function) = self.kind(id) { Some(function) } else { None }
    }

    pub fn variable(&self, id: Id) -> Option<&Variable> {
        if let Kind::Variable(variable) = self.kind(id) { Some(variable) } else { None }
    }

    pub fn target(&self, call: &Call) -> &Target {
        &self.targets[call.callee.file as usize][call.slot]
    }

    pub fn calls(&self) -> impl Iterator<Item = (Id, &Call, &Target)> {
        let ids = self.files.iter().flat_map(|file| &file.calls);
        ids.filter_map(|&id| self.call(id).map(|call| (id, call, self.target(call))))
    }

    /// The calls whose [written name](Self::written_name) is wanted. It touches no other call's nodes.
    pub fn calls_named(&self, is_wanted: fn(&str) -> bool) -> impl Iterator<Item = (Id, &Call)> {
        let all = self.files.iter().flat_map(|file| file.calls.iter().zip(&file.call_names));
        all.filter(move |(_, name)| is_wanted(name.as_deref().unwrap_or_default()))
            .filter_map(|(&id, _)| Some((id, self.call(id)?)))
    }

    /// The same by the dotted name of what is called.
    pub fn calls_outside(&self, is_wanted: fn(&str) -> bool) -> impl Iterator<Item = Id> {
        let all = self.targeted().filter(move |(_, target)| target.external.as_deref().is_some_and(is_wanted));
        all.map(|(id, _)| id)
    }

    pub fn targeted(&self) -> impl Iterator<Item = (Id, &Target)> {
        self.files.iter().zip(&self.targets).flat_map(|(file, targets)| file.calls.iter().copied().zip(targets))
    }

    /// The nodes that are written in a function, without those of the functions in it.
    pub fn nodes_of(&self, function: Id) -> impl Iterator<Item = Id> {
        let end = self.function(function).map_or(0, |function| function.end);
        let after =
            move |&id: &Id| Some(Id { index: self.function(id).map_or(0, |it| it.end).max(id.index + 1), ..id });
        let first = Id { index: function.index + 1, ..function };
        std::iter::successors(Some(first).filter(|id| id.index < end), move |id| after(id).filter(|id| id.index < end))
    }

    pub fn callers(&self, function: Id) -> &[Id] {
        listed(&self.callers, function)
    }

    pub fn passed_to(&self, function: Id) -> &[Id] {
        listed(&self.passed_to, function)
    }

    pub fn calls_in(&self, function: Id) -> impl Iterator<Item = (Id, &Call)> {
        listed(&self.bodies, function).iter().filter_map(|&id| Some((id, self.call(id)?)))
    }

    /// The calls around `id` in its function. The limit keeps the work linear in a function of any length.
    pub fn calls_near(&self, id: Id) -> impl Iterator<Item = &Call> {
        const REACH: usize = 100;
        let (calls, slot) = (&self.file(id).calls, self.call(id).map_or(0, |call| call.slot));
        let near = calls[slot.saturating_sub(REACH)..].iter().take(2 * REACH);
        near.filter(move |&&other| self.owner(other) == self.owner(id) || self.passed_from(other, id))
            .filter_map(|&other| self.call(other))
    }

    /// Whether `inner` is in a callback that the function of `outer` passes on.
    fn passed_from(&self, inner: Id, outer: Id) -> bool {
        self.passed_to(self.owner(inner)).first().is_some_and(|&call| self.owner(call) == self.owner(outer))
    }

    /// The last part of a name as it is written: `post` for `client.post`.
    pub fn written_name(&self, id: Id) -> &str {
        match self.kind(id) {
            Kind::Member(_, name) | Kind::Global(name) => name,
            Kind::Use(variable) => self.variable(*variable).map_or("", |variable| &variable.name),
            _ => "",
        }
    }

    pub fn receiver(&self, call: &Call) -> Option<Id> {
        if let Kind::Member(object, _) = self.kind(call.callee) { Some(*object) } else { None }
    }

    /// What `call` passes for a parameter of `function`.
    pub fn arguments_for(&self, function: Id, position: usize, call: Id) -> Vec<Id> {
        let (Some(function), Some(call)) = (self.function(function), self.call(call)) else { return Vec::new() };
        let parameter = &function.parameters[position];
        if parameter.rest {
            return call.values().skip(position.min(call.positional().count())).collect();
        }
        let spread = || call.arguments.iter().find(|entry| entry.key == super::ir::Key::Spread).map(|e| e.value);
        Vec::from_iter(call.keyword(&parameter.name).or_else(|| call.at(position)).or_else(spread))
    }

    /// The functions that running `roots` may run, through at most `depth` calls. `enter` can rule one out.
    pub fn reach(&self, roots: &[Id], depth: usize, enter: impl Fn(Id) -> bool) -> HashSet<Id> {
        let mut seen: HashSet<Id> = roots.iter().copied().collect();
        let mut frontier = roots.to_vec();
        for _ in 0..depth {
            let mut next = Vec::new();
            for function in frontier {
                if function.index == 0 {
                    let imports = self.file(function).imports.iter();
                    next.extend(imports.filter_map(|&import| self.modules.imported(import)).map(Id::top_level));
                }
                for &id in listed(&self.bodies, function) {
                    match self.call(id) {
                        Some(call) => next.extend(&self.target(call).functions),
                        None => next.push(id),
                    }
                }
            }
            next.retain(|&function| enter(function) && seen.insert(function));
            if next.is_empty() {
                break;
            }
            frontier = next;
        }
        seen
    }
}
