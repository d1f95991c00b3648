//! Which argument of a known function is its path, its command or its address.

use super::ir::{Call, Id, Kind};
use super::program::Program;
use super::resolve::Resolver;
use super::tables::apis::Api;
use super::tables::patterns;
use super::text;

/// How a report names what is called.
pub fn name<'p>(program: &'p Program, call: &Call) -> &'p str {
    let target = program.target(call);
    let known = target.external.as_deref().filter(|_| target.api.is_some() && !target.by_method);
    known.unwrap_or_else(|| program.written_name(call.callee))
}

pub fn path(program: &Program, call: &Call) -> Option<Id> {
    if program.target(call).by_method { program.receiver(call) } else { call.argument(0, &["file", "path", "src"]) }
}

/// What a call does to the file system, and at which paths. `Open` and `Copy` become reads and writes.
pub fn file_accesses(program: &Program, call: &Call) -> Vec<(Api, Id)> {
    let target = program.target(call);
    let at_path = |api| Vec::from_iter(path(program, call).map(|path| (api, path)));
    match target.api {
        Some(api @ (Api::Read | Api::List | Api::Write | Api::MakeFolder | Api::Delete | Api::Chmod)) => at_path(api),
        Some(Api::Request) if program.written_name(call.callee) == "urlretrieve" => {
            Vec::from_iter(call.argument(1, &["filename"]).map(|path| (Api::Write, path)))
        }
        Some(Api::Copy) => {
            let mut accesses = at_path(Api::Read);
            accesses.extend(call.argument(1, &["dst"]).map(|path| (Api::Write, path)));
            accesses
        }
        // Many things other than a path have an `open` method.
        Some(Api::Open) if target.by_method && target.external.as_deref() != Some("pathlib.Path().open") => Vec::new(),
        Some(Api::Open) => {
            let mode = call.argument(usize::from(!target.by_method), &["mode"]);
            let writes = mode.is_some_and(|mode| text::evaluate(program, mode).text.contains(['w', 'a', 'x', '+']));
            at_path(if writes { Api::Write } else { Api::Read })
        }
        _ => Vec::new(),
    }
}

/// The arguments that make up a command, without its options.
pub fn command(program: &Program, call: &Call) -> Vec<Id> {
    let count = if program.target(call).api == Some(Api::Shell) { 1 } else { usize::MAX };
    let is_word = |&id: &Id| !matches!(program.kind(id), Kind::Object(_) | Kind::Function(_));
    call.positional().take(count).filter(is_word).chain(call.keyword("args")).chain(call.keyword("template")).collect()
}

pub fn command_line(program: &Program, call: &Call) -> String {
    let words: Vec<String> = command(program, call).iter().map(|&word| text::evaluate(program, word).text).collect();
    words.join(" ")
}

/// A keyword argument, or a field of an argument that holds options.
pub fn option(program: &Program, call: &Call, name: &str) -> Option<Id> {
    let mut resolver = Resolver::new(program);
    call.keyword(name).or_else(|| call.positional().find_map(|options| resolver.field(options, name).pop()))
}

/// Whether an interpreter reads the command, so that a quote or a semicolon in it has a meaning.
pub fn is_interpreted(program: &Program, call: &Call, line: &str) -> bool {
    let is_on = |value| matches!(program.kind(value), Kind::Bool(true) | Kind::Text(_));
    program.target(call).api == Some(Api::Shell)
        || option(program, call, "shell").is_some_and(is_on)
        || (patterns::SHELL_PROGRAM.matches(line) && patterns::INLINE_FLAG.matches(line))
}

/// The address that a call contacts, as far as it is constant.
pub fn address(program: &Program, call: &Call) -> text::Evaluated {
    if program.target(call).api == Some(Api::Lookup) {
        // Data leaves in the first labels of the name.
        let name = call.at(0).map(|name| text::evaluate(program, name)).unwrap_or_default();
        let domain = name.text.rsplit(text::HOLE).next().unwrap_or_default().trim_start_matches('.');
        return text::Evaluated { text: domain.into(), ..name };
    }
    let connection = connection(program, call);
    let options = ["url", "hostname", "host"].iter().filter_map(|name| option(program, connection, name));
    let candidates = options.chain(connection.positional().take(2)).map(|value| text::evaluate(program, value));
    candidates.into_iter().find(|address| patterns::HOST.matches(&address.text)).unwrap_or_default()
}

/// For `socket.send(…)`, the call that connected the socket; else the call itself.
fn connection<'p>(program: &'p Program, call: &'p Call) -> &'p Call {
    if program.target(call).api != Some(Api::Send) {
        return call;
    }
    let opens = |other: &&Call| {
        matches!(program.target(other).api, Some(Api::Connect | Api::Request)) && !other.arguments.is_empty()
    };
    let near = program.calls_near(program.file(call.callee).calls[call.slot]);
    near.take_while(|other| other.slot < call.slot).filter(opens).last().unwrap_or(call)
}
