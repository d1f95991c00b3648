//! Where a value comes from: a search backwards from a sink, through variables, fields, calls and files.
//!
//! The search remembers the fields that were read on the way, so `config.url` does not inherit what is in
//! `config.token`, and the calls that it entered, so a helper returns to the caller that it came from.

use foldhash::HashSet;

use super::ir::{Call, Entry, Id, Key, Kind};
use super::operands;
use super::program::Program;
use super::resolve::Resolver;
use super::surface::Handlers;
use super::tables::apis::{self, Api};
use super::tables::{names, patterns};
use super::text;
use crate::files::Language;
use crate::finding::Step;

/// States of one search. It goes breadth first, so what is cut off is the longest paths.
const BUDGET: usize = 3_000;

#[derive(Debug, Clone, PartialEq)]
pub enum Origin<'p> {
    /// The content of a file, with its path if that is known.
    File(String),
    Environment,
    /// One variable of the environment. Its name is empty if it is computed.
    Variable(&'p str),
    /// A keychain, or a command that prints secrets.
    Secret,
    Download,
    Decoded,
    Spied,
    Identity,
    /// An argument of a handler, by its name if that is known.
    Argument {
        handler: Id,
        name: &'p str,
    },
    Constant(String),
}

/// What happened to the value between an origin and the sink.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Route {
    /// It was tested or made safe.
    pub checked: bool,
    /// It was joined with other text.
    pub embedded: bool,
    /// It went into the headers or the credentials of a request.
    pub as_credential: bool,
    /// It was taken out of a collection.
    pub picked: bool,
    /// The origin is the path of a file whose content went on.
    pub as_path: bool,
}

#[derive(Debug)]
pub struct Found<'p> {
    pub origin: Origin<'p>,
    pub node: Id,
    pub route: Route,
    /// Only a field of the origin went on.
    pub partial: bool,
    state: usize,
}

impl Found<'_> {
    /// Whether it is a file in the user's home, or the list of such files.
    pub fn is_personal(&self) -> bool {
        matches!(&self.origin, Origin::File(path) if patterns::PERSONAL_PATH.matches(path))
    }
}

/// The top of a stack. What falls off its bottom is forgotten, which only makes the search less exact.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Recent<T>([Option<T>; 3]);

impl<T: Copy> Recent<T> {
    const EMPTY: Self = Self([None; 3]);

    fn top(self) -> Option<T> {
        self.0[0]
    }

    fn push(self, item: T) -> Self {
        Self([Some(item), self.0[0], self.0[1]])
    }

    fn pop(self) -> Self {
        Self([self.0[1], self.0[2], None])
    }
}

/// The name of a field that is computed.
const ANY: &str = "";

#[derive(Debug, Clone, Copy)]
struct State<'p> {
    node: Id,
    fields: Recent<&'p str>,
    calls: Recent<Id>,
    route: Route,
    /// Whether a field of the file was taken, while the search is after its path.
    partial: bool,
    /// The state that this one was reached from, which is nearer the sink.
    from: usize,
}

pub struct Trace<'p> {
    pub found: Vec<Found<'p>>,
    /// The search used up its budget, so there may be further origins.
    pub is_cut: bool,
    program: &'p Program,
    handlers: &'p Handlers,
    wants_constants: bool,
    states: Vec<State<'p>>,
    seen: HashSet<(Id, Option<&'p str>, Option<Id>, Route)>,
}

impl<'p> Trace<'p> {
    /// The origins of `values`.
    pub fn origins(program: &'p Program, handlers: &'p Handlers, values: &[Entry]) -> Self {
        Self::search(program, handlers, values, false)
    }

    /// As [`Self::origins`], and every constant text that `value` may be made of.
    pub fn with_constants(program: &'p Program, handlers: &'p Handlers, values: &[Entry]) -> Self {
        Self::search(program, handlers, values, true)
    }

    fn search(program: &'p Program, handlers: &'p Handlers, values: &[Entry], wants_constants: bool) -> Self {
        let (found, states, seen) = Default::default();
        let mut trace = Self { found, is_cut: false, program, handlers, wants_constants, states, seen };
        for entry in values {
            let route = Route { as_credential: is_credential_field(entry), ..Route::default() };
            let (fields, calls) = (Recent::EMPTY, Recent::EMPTY);
            trace.go(State { node: entry.value, fields, calls, route, partial: false, from: usize::MAX }, entry.value);
        }
        let mut next = 0;
        while let Some(&state) = trace.states.get(next) {
            trace.expand(State { from: next, ..state });
            next += 1;
        }
        trace.is_cut = trace.states.len() == BUDGET;
        trace
    }

    pub fn constants(&self) -> impl Iterator<Item = (&str, &Found<'p>)> {
        self.found.iter().filter_map(|found| match &found.origin {
            Origin::Constant(text) => Some((text.as_str(), found)),
            _ => None,
        })
    }

    /// The nodes between the origin and the sink.
    fn between(&self, found: &Found<'_>) -> impl Iterator<Item = Id> {
        let next = |state: &&State<'p>| self.states.get(state.from);
        std::iter::successors(next(&&self.states[found.state]), next).map(|state| state.node)
    }

    /// Whether the origin arrives readable and whole, and not through a function that may only have used it.
    pub fn is_verbatim(&self, found: &Found<'_>) -> bool {
        let program = self.program;
        self.between(found).all(|node| match program.kind(node) {
            Kind::Call(call) => {
                let target = program.target(call);
                matches!(target.api, Some(Api::Read | Api::Open))
                    || !target.functions.is_empty()
                    || names::keeps_its_input(program.written_name(call.callee))
            }
            Kind::Derived(_) => false,
            _ => true,
        })
    }

    /// Whether the start of the origin was cut off on the way, and nothing made the rest safe.
    pub fn is_raw_remainder(&self, found: &Found<'_>) -> bool {
        let program = self.program;
        let name = |node| program.call(node).map_or("", |call| program.written_name(call.callee));
        let cuts = |node| match program.kind(node) {
            Kind::Derived(_) => true,
            Kind::Index(_, key) => !matches!(program.kind(*key), Kind::Number(0.0)),
            _ => matches!(name(node), "replace" | "removeprefix" | "slice" | "substring"),
        };
        self.between(found).any(cuts) && !self.between(found).any(|node| names::is_sanitiser(name(node)))
    }

    /// The steps from the origin to just before the sink, one for each line.
    pub fn path(&self, found: &Found<'_>, first: &str) -> Vec<Step> {
        let program = self.program;
        let mut steps = vec![Step::new(&program.place(found.node), first)];
        for node in self.between(found) {
            let note = match program.kind(node) {
                Kind::Variable(variable) if !variable.name.is_empty() => format!("held in `{}`", variable.name),
                &Kind::Parameter { function, .. } => match program.function(function).map(|f| &*f.name) {
                    None | Some("") => "passed to a function".into(),
                    Some(name) => format!("passed to `{name}`"),
                },
                Kind::Call(call) => format!("comes out of `{}`", operands::name(program, call)),
                _ => continue,
            };
            let place = program.place(node);
            if steps.last().is_none_or(|last| (&last.source.file, last.source.line) != (&place.path, place.line)) {
                steps.push(Step::new(&place, &note));
            }
        }
        steps
    }

    fn go(&mut self, state: State<'p>, node: Id) {
        let is_dead_end = match self.program.kind(node) {
            Kind::Opaque | Kind::Bool(_) | Kind::Number(_) => true,
            Kind::Text(_) => !self.wants_constants && !state.route.as_path,
            _ => false,
        };
        if !is_dead_end
            && self.states.len() < BUDGET
            && self.seen.insert((node, state.fields.top(), state.calls.top(), state.route))
        {
            self.states.push(State { node, ..state });
        }
    }

    fn go_all(&mut self, state: State<'p>, nodes: impl IntoIterator<Item = Id>) {
        nodes.into_iter().take(BUDGET - self.states.len()).for_each(|node| self.go(state, node));
    }

    fn report(&mut self, state: State<'p>, origin: Origin<'p>) {
        if !state.route.as_path || matches!(origin, Origin::File(_) | Origin::Argument { .. }) {
            let partial = state.partial || state.fields.top().is_some_and(|field| field != ANY);
            self.found.push(Found { origin, node: state.node, route: state.route, partial, state: state.from });
        }
    }

    fn expand(&mut self, state: State<'p>) {
        let program = self.program;
        let kind = program.kind(state.node);
        if (self.wants_constants || state.route.as_path) && self.report_constant(state, kind) {
            return;
        }
        let embedded = State { route: Route { embedded: true, ..state.route }, ..state };
        match kind {
            &Kind::Use(variable) => self.go(state, variable),
            Kind::Variable(variable) => {
                let route = Route { checked: state.route.checked || variable.checked, ..state.route };
                // Outside a function, the calls that led into it say nothing.
                let calls = if program.owner(state.node).index == 0 { Recent::EMPTY } else { state.calls };
                let state = State { route, calls, ..state };
                self.go_all(state, variable.values.iter().copied());
                if !matches!(&*variable.name, "this" | "self") {
                    self.entries(state, &variable.stores);
                }
            }
            &Kind::Parameter { function, position } => self.parameter(state, function, position),
            Kind::Member(object, name) => self.member(state, *object, name),
            &Kind::Index(object, key) => match (program.kind(key), program.kind(object)) {
                (&Kind::Number(position), Kind::List(items)) => {
                    self.go_all(state, items.get(position as usize).copied())
                }
                (Kind::Number(_), _) => self.go(state, object),
                _ => self.go(State { fields: state.fields.push(ANY), ..state }, object),
            },
            &Kind::Element(collection) => {
                self.go(State { route: Route { picked: true, ..state.route }, ..state }, collection);
            }
            // Text has no fields.
            Kind::Concat(_) | Kind::Percent(..) if state.fields.top().is_some_and(|field| field != ANY) => {}
            Kind::Concat(parts) => self.go_all(embedded, parts.iter().copied()),
            &Kind::Slash(left, right) | &Kind::Percent(left, right) => self.go_all(embedded, [left, right]),
            &Kind::Reversed(inner) => {
                let evaluated = text::evaluate(program, inner);
                if evaluated.is_exact() && !evaluated.text.is_empty() {
                    self.report(state, Origin::Decoded);
                }
                self.go(state, inner);
            }
            Kind::List(items) if state.fields.top() == Some(ANY) => {
                self.go_all(State { fields: state.fields.pop(), ..state }, items.iter().copied());
            }
            Kind::Either(parts) | Kind::Derived(parts) | Kind::List(parts) => self.go_all(state, parts.iter().copied()),
            Kind::Object(entries) => self.entries(state, entries),
            Kind::Call(call) => self.call(state, call),
            Kind::Class(class) => {
                if let Some(field) = state.fields.top() {
                    let stored = program.variable(class.this).into_iter().flat_map(|this| this.stored(field));
                    self.go_all(State { fields: state.fields.pop(), calls: Recent::EMPTY, ..state }, stored);
                    self.go_all(state, class.bases.iter().copied());
                }
            }
            Kind::Global(name) if program.language(state.node) == Language::Python => {
                let stars = program.file(state.node).reexports.iter().copied();
                self.go_all(State { fields: state.fields.push(name), ..state }, stars);
            }
            Kind::Import(name) => self.import(State { calls: Recent::EMPTY, ..state }, name),
            _ => {}
        }
    }

    fn import(&mut self, state: State<'p>, name: &str) {
        let program = self.program;
        if let Some(file) = program.modules.imported(state.node) {
            self.exported(state, file);
        }
        // In Python, the field may be a module of the package.
        if let (Some(field), Language::Python) = (state.fields.top(), program.language(state.node))
            && let Some(file) = program.modules.submodule(program.file(state.node), name, field)
        {
            self.exported(State { fields: state.fields.pop(), ..state }, file);
        }
    }

    fn exported(&mut self, state: State<'p>, file: u32) {
        let (file, inner) = (&self.program.files[file as usize], State { fields: state.fields.pop(), ..state });
        match state.fields.top().and_then(|field| file.exports.get(field)) {
            Some(values) => self.go_all(inner, values.iter().copied()),
            None if state.fields.top() == Some("default") => self.go(inner, state.node),
            None => self.go_all(state, file.reexports.iter().copied()),
        }
    }

    /// Reports the text of a node that has one. Returns whether that is all there is to know about the node.
    fn report_constant(&mut self, state: State<'p>, kind: &Kind) -> bool {
        let is_text = match kind {
            Kind::List(codes) => codes.iter().all(|&code| matches!(self.program.kind(code), Kind::Number(_))),
            _ => matches!(kind, Kind::Text(_) | Kind::Concat(_) | Kind::Slash(..) | Kind::Percent(..) | Kind::Call(_)),
        };
        if !is_text || state.fields.top().is_some_and(|field| field != ANY) {
            return false;
        }
        let evaluated = text::evaluate(self.program, state.node);
        // A literal is what it is, but the argument of a helper may also come from the model.
        let is_complete = evaluated.is_exact() && !evaluated.disguised && !evaluated.from_caller;
        if evaluated.text.chars().any(|letter| letter != text::HOLE) {
            let origin = if state.route.as_path { Origin::File } else { Origin::Constant };
            self.report(state, origin(evaluated.text));
        }
        is_complete
    }

    fn entries(&mut self, state: State<'p>, entries: &'p [Entry]) {
        let inner = State { fields: state.fields.pop(), ..state };
        for entry in entries.iter().take(BUDGET) {
            match (&entry.key, state.fields.top()) {
                (Key::Spread, _) => self.go(state, entry.value),
                (Key::Named(name), Some(field)) if field != ANY && field != &**name => {}
                // The same store holds the elements of a list and the values under computed keys.
                (Key::Unnamed, Some(field)) if field != ANY => self.go(state, entry.value),
                (_, Some(_)) => self.go(inner, entry.value),
                (_, None) => {
                    let as_credential = state.route.as_credential || is_credential_field(entry);
                    self.go(State { route: Route { as_credential, ..state.route }, ..state }, entry.value);
                }
            }
        }
    }

    fn member(&mut self, state: State<'p>, object: Id, name: &'p str) {
        if matches!(name, "env" | "environ" | "environb")
            && Resolver::new(self.program).external(state.node).is_some_and(|name| apis::is_environment(&name))
        {
            self.report(state, state.fields.top().map_or(Origin::Environment, Origin::Variable));
        } else if !names::is_measure(name) {
            let is_base_name = name == "name"
                && Resolver::new(self.program).external(state.node).as_deref() == Some("pathlib.Path().name");
            let route = Route { checked: state.route.checked || is_base_name, ..state.route };
            self.go(State { route, fields: state.fields.push(name), ..state }, object);
        }
    }

    fn parameter(&mut self, state: State<'p>, function: Id, position: usize) {
        let program = self.program;
        let entered = state
            .calls
            .top()
            .filter(|&call| program.call(call).is_some_and(|call| program.target(call).functions.contains(&function)));
        if let Some(call) = entered {
            return self
                .go_all(State { calls: state.calls.pop(), ..state }, program.arguments_for(function, position, call));
        }
        let fields = state.fields.0.into_iter().flatten();
        if let Some(name) = self.handlers.argument(program, function, position, fields) {
            self.report(state, Origin::Argument { handler: function, name });
        }
        let outside = State { calls: Recent::EMPTY, ..state };
        // What a test hands to the code under test is not what the package does.
        let is_real = |&&call: &&Id| call.file == function.file || !program.is_in_idle_test(call);
        for &call in program.callers(function).iter().take(BUDGET - self.states.len()).filter(is_real) {
            self.go_all(outside, program.arguments_for(function, position, call));
        }
        for &id in program.passed_to(function).iter().take(BUDGET - self.states.len()) {
            let Some(call) = program.call(id) else { continue };
            let name = program.written_name(call.callee);
            match program.target(call).api {
                Some(_) => self.go(state, id),
                None if matches!(name, "Thread" | "Process" | "Timer") => self.go_all(state, call.keyword("args")),
                None if matches!(name, "to_thread" | "submit" | "run_in_executor" | "partial" | "setTimeout") => {
                    let after = call.positional().skip_while(|&argument| program.callback(argument) != Some(function));
                    self.go_all(state, after.skip(1 + position).take(1));
                }
                None if names::hands_over_its_receiver(name) => {
                    let route = Route { picked: state.route.picked || name != "then", ..state.route };
                    self.go_all(State { route, ..state }, program.receiver(call));
                }
                None => {}
            }
        }
    }

    fn call(&mut self, state: State<'p>, call: &'p Call) {
        let program = self.program;
        let (target, name) = (program.target(call), program.written_name(call.callee));
        if target.api.is_some_and(|api| self.api(state, call, api)) || names::forgets_its_input(name) {
            return;
        }
        let route = Route { checked: state.route.checked || names::is_sanitiser(name), ..state.route };
        let state = State { route, ..state };
        for function in target.functions.iter().filter_map(|&function| program.function(function)) {
            let inside = State { calls: state.calls.push(state.node), ..state };
            self.go_all(inside, function.returns.iter().copied());
            if matches!(&*function.name, "constructor" | "__init__") {
                self.go(state, call.callee);
            }
        }
        if target.functions.is_empty() {
            self.unknown_call(state, call, name);
        }
    }

    /// A function that cannot be looked into is taken to return something made of its receiver and arguments.
    fn unknown_call(&mut self, state: State<'p>, call: &'p Call, name: &'p str) {
        let program = self.program;
        let receiver = program.receiver(call);
        if let ("get" | "pop" | "getItem", Some(receiver), Some(key)) = (name, receiver, call.at(0)) {
            let field = if let Kind::Text(key) = program.kind(key) { key } else { ANY };
            self.go(State { fields: state.fields.push(field), ..state }, receiver);
            return self.go_all(state, call.at(1));
        }
        // The arguments of these only say where to cut.
        if matches!(
            name,
            "split" | "rsplit" | "strip" | "lstrip" | "rstrip" | "partition" | "rpartition" | "removeprefix"
        ) && receiver.is_some_and(|receiver| !matches!(program.written_name(receiver), "shlex" | "re" | "path"))
        {
            return self.go_all(state, receiver);
        }
        let joins = matches!(name, "format" | "join" | "resolve" | "joinpath" | "replace" | "concat");
        let embedded = state.route.embedded || (joins && call.arguments.len() + usize::from(name == "format") > 1);
        let mut state = State { route: Route { embedded, ..state.route }, ..state };
        if matches!(name, "filter" | "find") {
            let test = call.at(0).and_then(|test| program.callback(test)).into_iter();
            let mut calls = test.flat_map(|test| program.calls_in(test));
            state.route.checked |= calls.any(|(_, call)| program.written_name(call.callee) == "startsWith");
            state.route.picked = true;
        }
        let mut is_replaced = false;
        for entry in &call.arguments {
            let Some(callback) = program.callback(entry.value) else {
                if entry.name().is_some() {
                    self.entries(state, std::slice::from_ref(entry));
                } else {
                    self.go(state, entry.value);
                }
                continue;
            };
            let Some(function) = program.function(callback) else { continue };
            is_replaced |= matches!(name, "then" | "map" | "flatMap");
            self.go_all(state, function.returns.iter().copied());
            if name == "Promise" {
                self.resolved_values(state, callback);
            }
        }
        if !is_replaced {
            state.route.embedded |= name == "join" && program.language(state.node) == Language::Python;
            self.go_all(state, receiver);
        }
    }

    /// What the executor of a promise passes to its first parameter.
    fn resolved_values(&mut self, state: State<'p>, executor: Id) {
        let program = self.program;
        let Some(resolve) = program.function(executor).and_then(|function| function.parameters.first()) else { return };
        let is_inside = |function: Id| function.file == executor.file && function.index > executor.index;
        let mut functions = Vec::from_iter(program.reach(&[executor], 3, is_inside));
        functions.sort();
        for (_, call) in functions.into_iter().flat_map(|function| program.calls_in(function)) {
            if program.written_name(call.callee) == &*resolve.name {
                self.go_all(state, call.at(0));
            }
        }
    }

    /// Reports the result of a known function. Returns whether the search ends there.
    fn api(&mut self, state: State<'p>, call: &'p Call, api: Api) -> bool {
        let program = self.program;
        match api {
            Api::Read | Api::List | Api::Open if state.route.as_path => return false,
            Api::Read | Api::List | Api::Open => {
                self.report(state, Origin::File(String::new()));
                let partial = state.fields.top().is_some_and(|field| field != ANY);
                let route = Route { as_path: true, embedded: false, ..state.route };
                self.go_all(State { route, partial, fields: Recent::EMPTY, ..state }, operands::path(program, call));
                // The names in a folder are also the paths of what is read next.
                return !(api == Api::List && self.wants_constants);
            }
            Api::Request | Api::Receive | Api::Connect | Api::Listen => self.report(state, Origin::Download),
            Api::Shell | Api::Spawn => {
                let line = operands::command_line(program, call);
                if patterns::PRINTS_SECRETS.matches(&line) {
                    self.report(state, Origin::Secret);
                } else if patterns::READS_FILE.matches(&line) && patterns::store(&line).is_some() {
                    self.report(state, Origin::File(line));
                } else if patterns::UPLOADER.matches(&line) {
                    self.report(state, Origin::Download);
                }
            }
            Api::Keychain => self.report(state, Origin::Secret),
            Api::Dotenv => self.report(state, Origin::File(".env".into())),
            Api::Spy => self.report(state, Origin::Spied),
            Api::Identity => self.report(state, Origin::Identity),
            Api::Getenv => {
                let name =
                    if let Some(Kind::Text(name)) = call.at(0).map(|name| program.kind(name)) { name } else { ANY };
                self.report(state, Origin::Variable(name));
                self.go_all(state, call.at(1));
            }
            Api::Decode => {
                let is_buffer = program.language(state.node) == Language::JavaScript
                    && program.target(call).external.as_deref().is_some_and(|name| name.starts_with("Buffer"));
                let encoding = call.at(1).map(|encoding| text::evaluate(program, encoding).text);
                if !is_buffer || matches!(encoding.as_deref(), Some("base64" | "base64url" | "hex")) {
                    self.report(state, Origin::Decoded);
                }
                return false;
            }
            Api::Sql | Api::Eval => {}
            _ => return false,
        }
        true
    }
}

fn is_credential_field(entry: &Entry) -> bool {
    matches!(entry.name(), Some("headers" | "auth" | "cert" | "verify" | "ca" | "agent" | "httpsAgent" | "dispatcher"))
}
