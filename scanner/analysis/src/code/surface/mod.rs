//! The tools, resources and prompts that the code defines, and the functions that handle them.

mod declarations;
mod schema;
mod sentences;

use declarations::Declaration;
use foldhash::{HashMap, HashSet};

use super::ir::{Id, Kind};
use super::program::Program;
use super::resolve::Resolver;
use super::tables::glossary;
use super::text::{self, HOLE};
use crate::files::Language;
use crate::surface::{Item, ItemKind, Origin, Role, Text};

/// An item, with the nodes that it was read from.
pub struct Definition {
    pub item: Item,
    pub node: Id,
    pub description: Option<Id>,
}

/// What is known about a function that the model can call.
#[derive(Default)]
pub struct Handler {
    /// The name of its tool. Empty for a function that dispatches to all tools.
    pub name: String,
    /// All that the model is told about it, with its name as words, and English for what is in another language.
    pub claims: String,
    /// It stands for the start of the server, and is no function.
    pub is_server: bool,
    /// Its parameters that cannot hold free text.
    constrained: HashSet<String>,
}

impl Handler {
    pub fn of_server(definitions: &[Definition]) -> Self {
        Self { claims: definitions.iter().map(|it| claims(&it.item)).collect(), is_server: true, ..Self::default() }
    }

    /// The name and the first line of the description.
    pub fn summary(&self) -> &str {
        self.claims.lines().next().unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Handlers(HashMap<Id, Handler>);

impl Handlers {
    pub fn get(&self, function: Id) -> Option<&Handler> {
        self.0.get(&function)
    }

    pub fn functions(&self) -> Vec<Id> {
        let mut functions = Vec::from_iter(self.0.keys().copied());
        functions.sort();
        functions
    }

    /// The name of the model's argument that a parameter holds, if it holds one that can be any text.
    /// `fields` are those that are read from the parameter, the first one first.
    pub fn argument<'p>(
        &self,
        program: &'p Program,
        function: Id,
        position: usize,
        mut fields: impl Iterator<Item = &'p str>,
    ) -> Option<&'p str> {
        let handler = self.get(function)?;
        let parameter = &*program.function(function)?.parameters[position].name;
        let python = program.language(function) == Language::Python;
        let name = match (python, handler.name.is_empty()) {
            (true, false) if matches!(parameter, "ctx" | "context") => return None,
            (true, false) => parameter,
            (true, true) if position == 0 => return None,
            (false, _) if position > 0 => return None,
            _ => fields.find(|field| !matches!(*field, "params" | "arguments")).unwrap_or_default(),
        };
        (!handler.constrained.contains(name)).then_some(name)
    }
}

pub fn extract(program: &Program) -> (Vec<Definition>, Handlers) {
    let mut declared = declarations::all(program);
    let is_in_test = |declaration: &Declaration| crate::files::is_test_path(&program.file(declaration.node).path);
    let has_real_ones = !declared.iter().all(is_in_test);
    declared.sort_by_key(|declaration| has_real_ones && is_in_test(declaration));

    let (mut definitions, mut handlers) = (Vec::<Definition>::new(), Handlers::default());
    let (mut seen, mut all) = (HashSet::default(), Handler::default());
    for declaration in declared {
        let Some((item, constrained)) = read(program, &declaration) else { continue };
        let claims = claims(&item);
        if item.kind == ItemKind::Tool && declaration.handlers.is_empty() {
            all.claims += &claims;
            all.constrained.extend(constrained.iter().cloned());
        }
        for &function in declaration.handlers.iter().chain(&declaration.wrappers) {
            let handler =
                handlers.0.entry(function).or_insert_with(|| Handler { name: item.name.clone(), ..Handler::default() });
            handler.claims += &claims;
            handler.constrained.extend(constrained.iter().cloned());
        }
        let texts: Vec<String> = item.texts.iter().map(|other| other.text.clone()).collect();
        if seen.insert((item.kind, item.name.clone(), item.description.clone(), texts)) {
            definitions.push(Definition { item, node: declaration.node, description: declaration.description });
        }
    }
    for function in declarations::dispatchers(program) {
        let (claims, constrained) = (all.claims.clone(), all.constrained.clone());
        handlers.0.entry(function).or_insert(Handler { claims, constrained, ..Handler::default() });
        if let Some(first) = definitions.iter_mut().find(|definition| definition.item.kind == ItemKind::Tool) {
            first.item.texts.extend(sentences::returned(program, function));
        }
    }
    sentences::add_the_rest(program, &mut definitions);
    (definitions, handlers)
}

/// The first definition of a name wins. What later ones say is kept among its other texts.
pub fn items(definitions: Vec<Definition>) -> Vec<Item> {
    let mut items = indexmap::IndexMap::<(ItemKind, String), Item>::new();
    for Definition { item, .. } in definitions {
        let Some(first) = items.get_mut(&(item.kind, item.name.clone())) else {
            items.insert((item.kind, item.name.clone()), item);
            continue;
        };
        let (parameters, others): (Vec<_>, Vec<_>) = item.texts.into_iter().partition(|it| it.parameter.is_some());
        let listed = parameters.into_iter().map(|parameter| (parameter.text, parameter.place));
        for (text, place) in listed.chain([(item.description, item.place)]) {
            if !text.is_empty() && text != first.description {
                first.texts.push(Text { role: Role::Listed, parameter: None, text, place });
            }
        }
        first.texts.extend(others);
    }
    items.sort_by(|_, a, _, b| a.place.cmp(&b.place));
    items.into_values().collect()
}

fn claims(item: &Item) -> String {
    let mut claims = String::new();
    for letter in item.name.chars() {
        if letter.is_uppercase() || !letter.is_alphanumeric() {
            claims.push(' ');
        }
        if letter.is_alphanumeric() {
            claims.push(letter);
        }
    }
    claims = claims + " " + &item.description + ".\n";
    for Text { parameter, text, .. } in &item.texts {
        if let Some(name) = parameter {
            claims = claims + &name.replace('_', " ") + " " + text + ".\n";
        }
    }
    glossary::gloss(&claims) + &claims
}

fn without_holes(text: &str) -> String {
    text.replace(HOLE, "")
}

fn read(program: &Program, declaration: &Declaration) -> Option<(Item, Vec<String>)> {
    let prose = |id| text::prose(program, id, declaration.frame);
    let function = declaration.handlers.first().filter(|&&id| program.language(id) == Language::Python);
    let function = function.and_then(|&id| program.function(id));
    // Whatever its name turns out to be, the model will read the description.
    let is_known = |text: &String| text.chars().any(|letter| letter != HOLE);
    let is_described =
        || declaration.default_name.is_none() && declaration.description.map(prose).is_some_and(|text| is_known(&text));
    let name = declaration.name.map(prose).filter(|name| is_known(name) || is_described());
    let name = name.or(declaration.default_name.clone()).filter(|name| !name.is_empty())?.replace(HOLE, "*");
    let doc = function.and_then(|function| function.doc);
    let description = match (declaration.description, doc) {
        (Some(description), _) => without_holes(&prose(description)),
        (None, doc) => doc.map(|doc| text::dedent(&without_holes(&prose(doc)))).unwrap_or_default(),
    };

    let mut schema = schema::Reader::new(program, declaration.frame);
    declaration.schemas.iter().for_each(|&id| schema.read(id, ""));
    if let Some(function) = function.filter(|_| declaration.schemas.is_empty()) {
        schema.read_signature(&function.parameters, "");
    }

    let mut others = declaration.other_texts.clone();
    others.extend(doc.filter(|_| declaration.description.is_some()));
    if let Some(id) = declaration.description {
        alternatives(program, id, 4, &mut others);
    }
    let listed = |id| Text::at(program.place(id), Role::Listed, without_holes(&prose(id)));
    let mut other_texts: Vec<Text> = others.into_iter().map(listed).collect();
    other_texts.retain(|other| !other.text.trim().is_empty() && other.text != description);
    other_texts.append(&mut schema.other_texts);
    other_texts.extend(declaration.handlers.iter().flat_map(|&function| sentences::returned(program, function)));

    let place = program.place(
        declaration.description.or(doc).filter(|id| id.file == declaration.node.file).unwrap_or(declaration.node),
    );
    let mut texts = schema.parameters;
    texts.append(&mut other_texts);
    let item = Item {
        kind: declaration.kind,
        origin: Origin::Source,
        name,
        description,
        raw_description: None,
        texts,
        schema: String::new(),
        place: Some(place),
    };
    Some((item, schema.constrained))
}

/// Each of the values that an expression chooses between.
fn alternatives(program: &Program, id: Id, depth: usize, found: &mut Vec<Id>) {
    let options = match program.kind(id) {
        _ if depth == 0 || found.len() > 64 => return,
        Kind::Either(options) => options.to_vec(),
        Kind::Use(variable) => program.variable(*variable).map(|variable| variable.values.clone()).unwrap_or_default(),
        Kind::Member(object, name) => Resolver::new(program).field(*object, name),
        Kind::Call(call) if !program.target(call).functions.is_empty() => {
            let functions = program.target(call).functions.iter().filter_map(|&function| program.function(function));
            functions.flat_map(|function| function.returns.iter().copied()).collect()
        }
        _ => return found.push(id),
    };
    options.into_iter().for_each(|option| alternatives(program, option, depth - 1, found));
}
