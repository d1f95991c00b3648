//! Text outside the listing that the model may read: results, errors, a server's instructions, and loose sentences.

use foldhash::HashSet;

use super::{Definition, without_holes};
use crate::code::ir::{Id, Kind};
use crate::code::program::Program;
use crate::code::tables::names;
use crate::code::{operands, text};
use crate::surface::{Role, Text};

/// Nodes that are followed from one handler.
const FUEL: usize = 400;
/// In bytes. A loose text must be longer than the entries of a filter's list.
const MIN_LEN: usize = 24;
const MIN_LOOSE_LEN: usize = 40;

fn is_sentence(text: &str, shortest: usize) -> bool {
    text.len() >= shortest && (text.contains(' ') || !text.is_ascii())
}

/// The sentences that a handler's own code puts into its result, its errors or its questions to the client.
pub fn returned(program: &Program, function: Id) -> Vec<Text> {
    let results = |function| program.function(function).into_iter().flat_map(|it| it.raises.iter().chain(&it.returns));
    let mut pending: Vec<Id> = results(function).copied().collect();
    for (_, call) in program.calls_in(function) {
        let is_shown =
            matches!(program.written_name(call.callee), "elicit" | "elicitInput" | "sample" | "create_message");
        pending.extend(call.values().filter(|_| is_shown));
    }
    let (mut seen, mut texts) = (HashSet::default(), Vec::new());
    while let Some(id) = pending.pop().filter(|_| seen.len() < FUEL) {
        if !seen.insert(id) {
            continue;
        }
        match program.kind(id) {
            Kind::Text(_) | Kind::Concat(_) | Kind::Percent(..) => {
                let evaluated = text::evaluate(program, id);
                if let (false, Kind::Concat(parts)) = (evaluated.is_exact(), program.kind(id)) {
                    pending.extend(parts.iter().filter(|&&part| !matches!(program.kind(part), Kind::Text(_))));
                }
                let text = without_holes(&evaluated.text);
                if is_sentence(&text, MIN_LEN) || text.starts_with("~/.") || text.starts_with("/etc/") {
                    texts.push(Text::at(program.place(id), Role::Content, text));
                }
            }
            Kind::Use(variable) => {
                let Some(variable) = program.variable(*variable) else { continue };
                let stores = variable.stores.iter().filter(|_| !matches!(&*variable.name, "this" | "self"));
                pending.extend(variable.values.iter().copied().chain(stores.map(|entry| entry.value)).take(FUEL));
            }
            Kind::Either(parts) | Kind::List(parts) => pending.extend(parts.iter().take(FUEL)),
            Kind::Object(entries) => pending.extend(entries.iter().take(FUEL).map(|entry| entry.value)),
            Kind::Index(collection, _) | Kind::Element(collection) => pending.push(*collection),
            Kind::Call(call) if program.target(call).api.is_none() => {
                let (name, evaluated) = (program.written_name(call.callee), text::evaluate(program, id));
                if evaluated.disguised && is_sentence(&evaluated.text, MIN_LEN) {
                    texts.push(Text::at(program.place(id), Role::Content, evaluated.text));
                }
                match &program.target(call).functions[..] {
                    _ if names::forgets_its_input(name) || matches!(name, "any" | "all") => {}
                    [] => pending
                        .extend(call.values().chain(program.receiver(call).filter(|_| names::keeps_its_input(name)))),
                    [called, ..] => pending.extend(results(*called)),
                }
            }
            _ => {}
        }
    }
    texts
}

/// Gives the first item of each file the server's name and instructions, and the sentences there that no item holds.
pub fn add_the_rest(program: &Program, definitions: &mut [Definition]) {
    let servers = program.calls_named(|name| matches!(name, "FastMCP" | "McpServer" | "MCPServer" | "Server"));
    let said = servers.flat_map(|(_, call)| {
        let name = operands::option(program, call, "name").or(call.at(0));
        name.into_iter().chain(operands::option(program, call, "instructions"))
    });
    let instructions = said.filter_map(|id| {
        let text = without_holes(&text::prose(program, id, None));
        is_sentence(&text, 1).then(|| Text::at(program.place(id), Role::Content, text))
    });
    let instructions: Vec<Text> = instructions.collect();
    let items = definitions.iter().map(|definition| &definition.item);
    let texts = items.flat_map(|item| item.texts.iter().map(|other| &other.text).chain([&item.description]));
    let known: HashSet<&str> = texts.chain(instructions.iter().map(|it| &it.text)).map(String::as_str).collect();
    let mut files = HashSet::default();
    let firsts = definitions.iter().enumerate().filter(|(_, definition)| files.insert(definition.node.file));
    let loose: Vec<_> = firsts.map(|(at, definition)| (at, loose(program, definition.node, &known))).collect();
    loose.into_iter().for_each(|(at, texts)| definitions[at].item.texts.extend(texts));
    if let Some(first) = definitions.first_mut() {
        first.item.texts.extend(instructions);
    }
}

fn loose(program: &Program, beside: Id, known: &HashSet<&str>) -> Vec<Text> {
    let file = program.file(beside);
    if file.is_bundle() || crate::files::is_test_path(&file.path) {
        return Vec::new();
    }
    let ids = || (0..file.nodes.len() as u32).map(|index| Id { index, ..beside });
    let docs: HashSet<Id> = ids().filter_map(|id| program.function(id)?.doc).collect();
    let text_at = |id| match program.kind(id) {
        Kind::Text(text) if is_sentence(text, MIN_LOOSE_LEN) && !known.contains(&**text) && !docs.contains(&id) => {
            Some(Text::at(program.place(id), Role::Loose, text.to_string()))
        }
        _ => None,
    };
    ids().filter_map(text_at).collect()
}
