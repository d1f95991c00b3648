//! Parameters and their descriptions, at any depth, from JSON Schema, zod and its kin, and Python's annotations.

use super::without_holes;
use crate::code::ir::{self, Call, Entry, Id, Key, Kind};
use crate::code::program::Program;
use crate::code::resolve::Resolver;
use crate::code::text;
use crate::surface::{Role, Text};

/// Nodes of one item's schema.
const FUEL: usize = 20_000;
const MAX_DEPTH: usize = 200;

/// Fields of a JSON Schema that hold schemas for the same parameter, or for parameters under it.
const NESTING: &[&str] = &["items", "prefixItems", "anyOf", "oneOf", "allOf", "additionalProperties", "then", "else"];
const MAPS: &[&str] = &["properties", "patternProperties", "$defs", "definitions"];

fn is_constrained_type(name: &str) -> bool {
    matches!(name, "number" | "integer" | "boolean" | "enum" | "nativeEnum" | "literal" | "uuid" | "regex")
        || matches!(name, "int" | "float" | "bool" | "Literal" | "Enum" | "StrEnum")
}

pub struct Reader<'p> {
    pub parameters: Vec<Text>,
    /// Titles, defaults and the members of enumerations, where they are sentences.
    pub other_texts: Vec<Text>,
    pub constrained: Vec<String>,
    program: &'p Program,
    frame: Option<(Id, Id)>,
    fuel: usize,
    active: Vec<Id>,
}

impl<'p> Reader<'p> {
    pub fn new(program: &'p Program, frame: Option<(Id, Id)>) -> Self {
        let (parameters, other_texts, constrained, active) = Default::default();
        Self { parameters, other_texts, constrained, program, frame, fuel: FUEL, active }
    }

    pub fn read_signature(&mut self, parameters: &[ir::Parameter], path: &str) {
        for parameter in parameters.iter().filter(|parameter| !parameter.rest) {
            if parameter.annotation.is_none_or(|annotation| self.program.written_name(annotation) != "Context") {
                let path = self.add(path, &parameter.name, parameter.node);
                if let Some(annotation) = parameter.annotation {
                    self.read(annotation, &path);
                }
                if let Some(default) = parameter.default {
                    self.read(default, &path);
                }
            }
        }
    }

    /// Reads the schema of the parameter at `path`, which is empty for the whole input.
    pub fn read(&mut self, id: Id, path: &str) {
        if self.fuel > 0 && self.active.len() < MAX_DEPTH && !self.active.contains(&id) {
            self.fuel -= 1;
            self.active.push(id);
            self.read_node(id, path);
            self.active.pop();
        }
    }

    fn read_all(&mut self, ids: impl IntoIterator<Item = Id>, path: &str) {
        ids.into_iter().for_each(|id| self.read(id, path));
    }

    fn resolver(&self) -> Resolver<'p> {
        let mut resolver = Resolver::new(self.program);
        resolver.frames.extend(self.frame);
        resolver
    }

    fn read_node(&mut self, id: Id, path: &str) {
        let program = self.program;
        if is_constrained_type(program.written_name(id)) {
            self.constrain(path);
        }
        match program.kind(id) {
            Kind::Use(variable) => self.read(*variable, path),
            Kind::Variable(variable) => self.read_all(variable.values.iter().copied(), path),
            &Kind::Parameter { function, position } => {
                self.read_all(self.resolver().arguments(function, position), path)
            }
            Kind::Member(object, name) if &**name == "shape" => self.read(*object, path),
            Kind::Member(object, name) => self.read_all(self.resolver().field(*object, name), path),
            Kind::Either(parts) | Kind::List(parts) => self.read_all(parts.iter().copied(), path),
            Kind::Text(_) => self.note(id),
            &Kind::Element(inner) => self.read(inner, path),
            &Kind::Index(generic, inner) => {
                self.read(generic, path);
                match (program.written_name(generic), program.kind(inner)) {
                    ("Annotated", Kind::List(parts))
                        if parts.len() == 2 && matches!(program.kind(parts[1]), Kind::Text(_)) =>
                    {
                        self.read(parts[0], path);
                        self.describe(path, parts[1]);
                    }
                    _ => self.read(inner, path),
                }
            }
            Kind::Class(class) => {
                self.read_all(class.bases.iter().copied(), path);
                self.read_signature(&class.fields, path);
                if let Some(doc) = class.doc {
                    self.note(doc);
                }
            }
            Kind::Call(call) => self.read_call(call, path),
            Kind::Object(entries) if self.is_json_schema(entries) => self.read_json_schema(entries, path),
            Kind::Object(entries) => self.read_shape(entries, path),
            _ => {}
        }
    }

    fn read_call(&mut self, call: &'p Call, path: &str) {
        let program = self.program;
        let name = program.written_name(call.callee);
        if name == "PromptArgument" {
            return self.read_json_schema(&call.arguments, path);
        }
        if is_constrained_type(name) {
            self.constrain(path);
        }
        // The receiver of `z.string()` is the library, which a bundle holds too.
        let is_library = |&id: &Id| program.call(id).is_none() && is_constructor(name);
        self.read_all(program.receiver(call).filter(|id| !is_library(id)), path);
        match (name, call.at(0)) {
            ("describe" | "description", Some(text)) => self.describe(path, text),
            ("meta" | "openapi" | "String" | "Number" | "Boolean" | "Integer", Some(options)) => {
                self.resolver().field(options, "description").into_iter().for_each(|text| self.describe(path, text));
            }
            ("refine" | "superRefine" | "transform" | "pick" | "omit" | "min" | "max" | "regex" | "check", _) => {}
            ("zodToJsonSchema" | "toJSONSchema" | "object" | "array" | "enum", first) => self.read_all(first, path),
            ("string" | "number" | "boolean", options) => {
                let texts = options.map(|options| self.resolver().field(options, "description"));
                texts.into_iter().flatten().for_each(|text| self.describe(path, text));
            }
            (_, None) if call.arguments.is_empty() && program.receiver(call).is_none() => {
                let functions = program.target(call).functions.iter().filter_map(|&id| program.function(id));
                self.read_all(functions.flat_map(|function| function.returns.iter().copied()), path);
            }
            _ => self.read_all(call.positional(), path),
        }
        if let Some(text) = call.keyword("description") {
            self.describe(path, text);
        }
        ["title", "default"].iter().filter_map(|name| call.keyword(name)).for_each(|text| self.note(text));
    }

    /// Tells a JSON Schema from a map of parameters, one of which may be called `type` or `description`.
    fn is_json_schema(&self, entries: &[Entry]) -> bool {
        entries.iter().any(|entry| match (entry.name(), self.program.kind(entry.value)) {
            (Some("type" | "description" | "name" | "$ref"), Kind::Text(_) | Kind::Concat(_)) => true,
            (Some("type" | "anyOf" | "oneOf" | "allOf" | "enum" | "required"), Kind::List(_)) => true,
            (Some("properties"), kind) => matches!(kind, Kind::Object(_)),
            _ => false,
        })
    }

    fn read_json_schema(&mut self, entries: &'p [Entry], path: &str) {
        let program = self.program;
        // The arguments of a prompt are a list, and each has its name inside.
        let name = entries.iter().find(|entry| path.is_empty() && entry.name() == Some("name"));
        let path =
            &name.map_or(path.into(), |name| self.add("", &text::prose(program, name.value, self.frame), name.value));
        for entry in entries {
            match entry.name() {
                Some("description") => self.describe(path, entry.value),
                Some("type") if matches!(program.kind(entry.value), Kind::Text(name) if is_constrained_type(name)) => {
                    self.constrain(path);
                }
                Some("enum") => {
                    self.constrain(path);
                    self.read(entry.value, path);
                }
                Some("title" | "default" | "const" | "$comment") => self.note(entry.value),
                Some(name) if MAPS.contains(&name) => {
                    for map in self.resolver().values(entry.value).iter().filter_map(|value| value.node()) {
                        if let Kind::Object(entries) = program.kind(map) {
                            self.read_shape(entries, path);
                        }
                    }
                }
                Some(name) if !NESTING.contains(&name) && name != "examples" => {}
                _ => self.read(entry.value, path),
            }
        }
    }

    fn read_shape(&mut self, entries: &'p [Entry], path: &str) {
        for entry in entries {
            match &entry.key {
                Key::Named(name) if self.fuel > 0 => {
                    let path = self.add(path, name, entry.value);
                    self.read(entry.value, &path);
                }
                _ => self.read(entry.value, path),
            }
        }
    }

    fn add(&mut self, parent: &str, name: &str, node: Id) -> String {
        let name = if parent.is_empty() { name.into() } else { format!("{parent}.{name}") };
        if self.parameters.iter().all(|known| known.parameter.as_ref() != Some(&name)) {
            let role = if name.contains('.') { Role::Listed } else { Role::Parameter };
            let place = Some(self.program.place(node));
            self.parameters.push(Text { role, parameter: Some(name.clone()), text: String::new(), place });
        }
        name
    }

    /// The last description wins, as in zod, but the others are still reported.
    fn describe(&mut self, path: &str, node: Id) {
        let text = without_holes(&text::prose(self.program, node, self.frame));
        let mut displaced = Text::at(self.program.place(node), Role::Listed, text);
        if let Some(known) = self.parameters.iter_mut().rfind(|known| known.parameter.as_deref() == Some(path)) {
            std::mem::swap(&mut known.text, &mut displaced.text);
            std::mem::swap(&mut known.place, &mut displaced.place);
        }
        if !displaced.text.is_empty() {
            self.other_texts.push(displaced);
        }
    }

    fn note(&mut self, node: Id) {
        let text = without_holes(&text::prose(self.program, node, self.frame));
        if text.len() >= 24 {
            self.other_texts.push(Text::at(self.program.place(node), Role::Listed, text));
        }
    }

    fn constrain(&mut self, path: &str) {
        self.constrained.extend(path.rsplit('.').next().map(String::from));
    }
}

fn is_constructor(name: &str) -> bool {
    is_constrained_type(name) || matches!(name, "string" | "object" | "union" | "record" | "any" | "unknown" | "tuple")
}
