//! The forms in which SDKs and frameworks declare a tool, a resource or a prompt.

use crate::code::ItemKind;
use crate::code::ir::{Call, Entry, Id, Key, Kind, Language};
use crate::code::program::Program;
use crate::code::resolve::{Resolver, Value};
use crate::code::text::{self, HOLE};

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
    /// The declaration is in a helper, and this is one call of the helper, as (function, call).
    pub frame: Option<(Id, Id)>,
}

impl Declaration {
    fn new(kind: ItemKind, node: Id) -> Self {
        let (schemas, other_texts, handlers) = Default::default();
        Self {
            kind,
            node,
            name: None,
            default_name: None,
            description: None,
            schemas,
            other_texts,
            handlers,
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

fn entry(entries: &[Entry], name: &str) -> Option<Id> {
    entries.iter().rfind(|entry| entry.name() == Some(name)).map(|entry| entry.value)
}

/// What the node declares.
pub fn at(program: &Program, id: Id, kind: &Kind) -> Vec<Declaration> {
    match kind {
        Kind::Function(function) => {
            function.decorators.iter().filter_map(|&each| decorated(program, id, each)).collect()
        }
        Kind::Call(call) => for_each_caller(program, id, |frame| called(program, id, call, frame)),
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
    let kind = registered_kind(program.written_name(call.map_or(decorator, |call| call.callee)))?;
    let mut declaration = Declaration::new(kind, function);
    declaration.handlers.push(function);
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

/// The function to which a low-level server hands every call of a tool.
pub fn dispatcher(program: &Program, id: Id, kind: &Kind) -> Option<Id> {
    match kind {
        Kind::Function(function) => {
            let mut decorators = function.decorators.iter().filter_map(|&decorator| program.call(decorator));
            decorators.any(|call| program.written_name(call.callee) == "call_tool").then_some(id)
        }
        Kind::Call(call) if program.written_name(call.callee) == "setRequestHandler" => {
            let request = call.at(0)?;
            let is_call = program.written_name(request).starts_with("CallToolRequest")
                || matches!(program.kind(request), Kind::Text(method) if &**method == "tools/call");
            Resolver::new(program).functions(call.at(1).filter(|_| is_call)?).pop()
        }
        _ => None,
    }
}
