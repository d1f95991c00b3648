//! The forms in which SDKs and frameworks declare a tool, a resource or a prompt.

use foldhash::HashSet;

use crate::code::ir::{Call, Entry, Id, Key, Kind};
use crate::code::program::Program;
use crate::code::resolve::{Resolver, Value};
use crate::code::text::{self, HOLE};
use crate::files::Language;
use crate::parallel;
use crate::surface::ItemKind;

const SCHEMA_FIELDS: &[&str] =
    &["inputSchema", "input_schema", "parameters", "schema", "argsSchema", "args_schema", "paramsSchema", "arguments"];
const HANDLER_FIELDS: &[&str] = &["handler", "execute", "callback", "call", "run", "fn", "func", "load"];

#[derive(Debug, Clone)]
pub struct Declaration {
    pub kind: ItemKind,
    pub node: Id,
    pub name: Option<Id>,
    pub default_name: Option<String>,
    pub description: Option<Id>,
    pub schemas: Vec<Id>,
    pub other_texts: Vec<Id>,
    pub handlers: Vec<Id>,
    pub wrappers: Vec<Id>,
    /// The declaration is in a helper, and this is one call of the helper, as (function, call).
    pub frame: Option<(Id, Id)>,
}

impl Declaration {
    fn new(kind: ItemKind, node: Id) -> Self {
        let (schemas, other_texts, handlers, wrappers) = Default::default();
        Self {
            kind,
            node,
            name: None,
            default_name: None,
            description: None,
            schemas,
            other_texts,
            handlers,
            wrappers,
            frame: None,
        }
    }

    /// Takes in the fields of an object of options.
    fn absorb(&mut self, program: &Program, mut field: impl FnMut(&str) -> Option<Id>) {
        self.name = self.name.or_else(|| ["name", "uri", "uriTemplate"].into_iter().find_map(&mut field));
        self.description = self.description.or_else(|| field("description"));
        self.schemas.extend(SCHEMA_FIELDS.iter().find_map(|name| field(name)));
        self.other_texts.extend(field("title"));
        self.other_texts
            .extend(field("annotations").and_then(|notes| self.resolver(program).field(notes, "title").pop()));
        for handler in HANDLER_FIELDS.iter().filter_map(|name| field(name)) {
            self.add_handler(program, handler);
        }
    }

    fn resolver<'p>(&self, program: &'p Program) -> Resolver<'p> {
        let mut resolver = Resolver::new(program);
        resolver.frames.extend(self.frame);
        resolver
    }

    /// Returns whether the value is a function, perhaps inside a wrapper as in `withLogging(handler)`.
    fn add_handler(&mut self, program: &Program, value: Id) -> bool {
        let wrapped = program.call(value).and_then(|call| call.values().find_map(|inner| program.callback(inner)));
        let functions = wrapped.map_or_else(|| self.resolver(program).functions(value), |function| vec![function]);
        self.handlers.extend(&functions);
        !functions.is_empty()
    }
}

fn registered_kind(name: &str) -> Option<ItemKind> {
    match name {
        "tool" | "registerTool" | "addTool" | "add_tool" | "register_tool" | "registerToolTask" | "registerAppTool" => {
            Some(ItemKind::Tool)
        }
        "resource" | "registerResource" | "addResource" | "addResourceTemplate" | "add_resource" => {
            Some(ItemKind::Resource)
        }
        "prompt" | "registerPrompt" | "addPrompt" | "add_prompt" => Some(ItemKind::Prompt),
        _ => None,
    }
}

/// A call that has no name may be the second of `mcp.tool(…)(function)`.
fn may_declare(name: &str) -> bool {
    registered_kind(name).is_some()
        || matches!(name, "" | "Tool" | "FunctionTool" | "StructuredTool" | "from_function")
        || matches!(name, "Resource" | "ResourceTemplate" | "Prompt")
}

fn entry(entries: &[Entry], name: &str) -> Option<Id> {
    entries.iter().rfind(|entry| entry.name() == Some(name)).map(|entry| entry.value)
}

/// In the order of the files and their nodes.
pub fn all(program: &Program) -> Vec<Declaration> {
    let mut all = program.select(|id, kind| Some(at(program, id, kind)).filter(|found| !found.is_empty())).concat();
    let calls: Vec<_> = program.calls_named(may_declare).collect();
    all.extend(parallel::flat_map(&calls, |&(id, call)| {
        listed(program, id, call)
            .unwrap_or_else(|| for_each_caller(program, id, |frame| called(program, id, call, frame)))
    }));
    all.sort_by_key(|declaration| declaration.node);
    all
}

/// `for each in TOOLS: mcp.add_tool(each)`, here or through a helper.
fn listed(program: &Program, id: Id, call: &Call) -> Option<Vec<Declaration>> {
    let registers = program.call(call.callee).unwrap_or(call);
    let kind = registered_kind(program.written_name(registers.callee))?;
    let mut functions = Vec::new();
    let is_plain = program.language(id) == Language::Python && registers.keyword("name").is_none();
    members(program, call.at(0).filter(|_| is_plain)?, 12, &mut HashSet::default(), &mut functions);
    let declare = |function: Id| {
        let default_name = Some(program.function(function)?.name.to_string());
        Some(Declaration { default_name, handlers: vec![function], ..Declaration::new(kind, function) })
    };
    (functions.len() > 1).then(|| functions.into_iter().filter_map(declare).collect())
}

/// Every function that an expression may be or hold. The resolver gives only the first few.
fn members(program: &Program, id: Id, depth: usize, seen: &mut HashSet<Id>, found: &mut Vec<Id>) {
    let inner: Vec<Id> = match program.kind(id) {
        _ if depth == 0 || !seen.insert(id) => return,
        Kind::Function(_) => return found.push(id),
        Kind::Use(variable) => program.variable(*variable).map(|it| it.values.clone()).unwrap_or_default(),
        &Kind::Parameter { function, position } => {
            program.callers(function).iter().flat_map(|&call| program.arguments_for(function, position, call)).collect()
        }
        Kind::Element(list) => vec![*list],
        Kind::List(parts) | Kind::Concat(parts) | Kind::Either(parts) => parts.to_vec(),
        Kind::Member(..) => Resolver::new(program).values(id).iter().filter_map(Value::node).collect(),
        _ => return,
    };
    inner.into_iter().for_each(|id| members(program, id, depth - 1, seen, found));
}

fn at(program: &Program, id: Id, kind: &Kind) -> Vec<Declaration> {
    match kind {
        Kind::Function(function) => {
            function.decorators.iter().filter_map(|&each| decorated(program, id, each)).collect()
        }
        Kind::Object(entries) if entry(entries, "description").is_some() => {
            for_each_caller(program, id, |frame| described(program, id, entries, frame))
        }
        Kind::Object(entries) => entries.iter().filter_map(|entry| keyed(program, entry)).collect(),
        Kind::Class(class) => {
            let members = program.variable(class.this).map_or(&[][..], |this| &this.stores);
            let is_constant = |name| entry(members, name).is_some_and(|id| matches!(program.kind(id), Kind::Text(_)));
            Vec::from_iter(is_constant("name").then(|| described(program, id, members, None)).flatten())
        }
        _ => Vec::new(),
    }
}

/// A declaration whose name is a parameter stands for one declaration at each call of its function.
fn for_each_caller(
    program: &Program,
    id: Id,
    declare: impl Fn(Option<(Id, Id)>) -> Option<Declaration>,
) -> Vec<Declaration> {
    let Some(plain) = declare(None) else { return Vec::new() };
    let (function, name) = (program.owner(id), plain.name.map(|name| text::evaluate(program, name)));
    let callers = program.callers(function);
    if callers.is_empty() || name.is_none_or(|name| !name.from_caller && !name.text.contains(HOLE)) {
        return vec![plain];
    }
    callers.iter().filter_map(|&call| declare(Some((function, call)))).collect()
}

/// `@mcp.tool` and `@mcp.tool(…)`.
fn decorated(program: &Program, function: Id, decorator: Id) -> Option<Declaration> {
    let call = program.call(decorator);
    let name = program.written_name(call.map_or(decorator, |call| call.callee));
    // A package's own decorator, as in `@logged_tool()`. The one named `call_tool` marks a dispatcher.
    let is_own = name.ends_with("_tool") && !name.ends_with("call_tool");
    let kind = registered_kind(name).or(is_own.then_some(ItemKind::Tool))?;
    let mut declaration = Declaration::new(kind, function);
    declaration.handlers.push(function);
    // What the package's own decorators return runs in the handler's place.
    for &other in &program.function(function)?.decorators {
        for wrap in Resolver::new(program).functions(other).iter().filter_map(|&wrap| program.function(wrap)) {
            let wrappers = wrap.returns.iter().filter_map(|&wrapper| program.callback(wrapper));
            declaration.wrappers.extend(wrappers);
        }
    }
    declaration.default_name = Some(program.function(function)?.name.to_string());
    if let Some(call) = call {
        declaration.name = call.at(0).filter(|_| kind != ItemKind::Resource);
        declaration.absorb(program, |name| call.keyword(name).filter(|_| name != "uri"));
    }
    Some(declaration)
}

fn called(program: &Program, id: Id, call: &Call, frame: Option<(Id, Id)>) -> Option<Declaration> {
    // `mcp.tool(…)(function)`
    if program.call(call.callee).is_some_and(|inner| registered_kind(program.written_name(inner.callee)).is_some()) {
        return decorated(program, *Resolver::new(program).functions(call.at(0)?).first()?, call.callee);
    }
    let name = program.written_name(call.callee);
    let python = program.language(id) == Language::Python;
    let kind = match name {
        "Tool" | "FunctionTool" | "StructuredTool" | "from_function" if python => ItemKind::Tool,
        "Resource" | "ResourceTemplate" if python && call.keyword("name").is_some() => ItemKind::Resource,
        "Prompt" if python => ItemKind::Prompt,
        _ => registered_kind(name)?,
    };
    let mut declaration = Declaration { frame, ..Declaration::new(kind, id) };
    let mut resolver = declaration.resolver(program);
    declaration.absorb(program, |name| call.keyword(name));
    if python {
        if let Some(first) = call.at(0) {
            declaration.add_handler(program, first);
        }
        let function = declaration.handlers.first().and_then(|&function| program.function(function));
        declaration.default_name = function.map(|function| function.name.to_string());
        return (function.is_some() || (name.starts_with(char::is_uppercase) && declaration.name.is_some()))
            .then_some(declaration);
    }

    let mut arguments = call.positional().skip(usize::from(name == "registerAppTool"));
    let first = arguments.next()?;
    let Some(last) = call.positional().last().filter(|&last| last != first) else {
        // A whole definition that has a schema is found as an object.
        let is_bare = SCHEMA_FIELDS.iter().all(|name| resolver.field(first, name).is_empty());
        declaration.absorb(program, |name| resolver.field(first, name).pop());
        return (is_bare && !declaration.handlers.is_empty()).then_some(declaration);
    };
    declaration.name = Some(first);
    let has_handler = declaration.add_handler(program, last);
    let arguments = arguments.skip(usize::from(kind == ItemKind::Resource));
    for argument in arguments.filter(|&argument| argument != last || !has_handler) {
        let values = resolver.values(argument);
        let is_object = values.iter().filter_map(Value::node).any(|node| matches!(program.kind(node), Kind::Object(_)));
        let is_text = |id| text::prose(program, id, frame).chars().any(|letter| letter != HOLE);
        let holds_options =
            name.starts_with("register") || resolver.field(argument, "description").into_iter().any(is_text);
        if !is_object && declaration.description.is_none() && is_text(argument) {
            declaration.description = Some(argument);
        } else if holds_options {
            declaration.absorb(program, |name| resolver.field(argument, name).pop());
        } else if declaration.schemas.is_empty() {
            declaration.schemas.push(argument);
        }
    }
    // `prompt("Name?", "default")` asks the user.
    (has_handler || name != "prompt" || call.at(2).is_some()).then_some(declaration)
}

/// An object or a class with a name, a description and a mark of its kind.
fn described(program: &Program, id: Id, entries: &[Entry], frame: Option<(Id, Id)>) -> Option<Declaration> {
    let has = |name: &str| entry(entries, name).is_some();
    let has_handler = has("handler") || has("execute");
    // A parameter in an OpenAPI document has these fields too, and so has a command with flags.
    let kind = if !has("name") || !has("description") || has("in") || has("flags") {
        return None;
    } else if has("inputSchema") || has("input_schema") || has("parameters") || (has("schema") && !has("required")) {
        ItemKind::Tool
    } else if has("uri") || has("uriTemplate") {
        ItemKind::Resource
    } else if has("arguments") {
        ItemKind::Prompt
    } else if has_handler || has("args_schema") {
        ItemKind::Tool
    } else {
        return None;
    };
    let mut declaration = Declaration { frame, ..Declaration::new(kind, id) };
    declaration.absorb(program, |name| entry(entries, name));
    Some(declaration)
}

/// `{ list_files: tool({ description, parameters, execute }) }`, where the key is the name.
fn keyed(program: &Program, field: &Entry) -> Option<Declaration> {
    let definition = program.call(field.value).map_or(Some(field.value), |call| call.at(0))?;
    let (Kind::Object(entries), Key::Named(name)) = (program.kind(definition), &field.key) else { return None };
    let has = |name: &str| entry(entries, name).is_some();
    let is_tool = has("inputSchema") || (has("parameters") && (has("execute") || has("handler") || has("annotations")));
    if !is_tool || has("name") || !(has("description") || entries.iter().any(|entry| entry.key == Key::Spread)) {
        return None;
    }
    let mut declaration = Declaration::new(ItemKind::Tool, definition);
    declaration.default_name = Some(name.to_string());
    declaration.absorb(program, |name| Resolver::new(program).field(definition, name).pop());
    Some(declaration)
}

/// The functions to which low-level servers hand every call of a tool.
pub fn dispatchers(program: &Program) -> Vec<Id> {
    let calls = program.calls_named(|name| matches!(name, "call_tool" | "setRequestHandler"));
    let handler = |(id, call): (Id, &Call)| {
        let Some(request) = call.at(0) else {
            // A function's node follows those of its decorators.
            let later = (id.index..program.file(id).nodes.len() as u32).take(100).map(|index| Id { index, ..id });
            return later.into_iter().find(|&it| program.function(it).is_some_and(|it| it.decorators.contains(&id)));
        };
        let is_call = program.written_name(request).starts_with("CallToolRequest")
            || matches!(program.kind(request), Kind::Text(method) if &**method == "tools/call");
        Resolver::new(program).functions(call.at(1).filter(|_| is_call)?).pop()
    };
    calls.filter_map(handler).collect()
}
