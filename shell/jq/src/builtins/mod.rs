//! The builtins. Those with one output are in the tables of this folder; those written in jq are in `prelude.jq`.

mod collections;
mod dates;
mod formats;
mod math;
mod outside;
mod regex;
mod strings;
mod strptime;

use heimdall_json::{MAX_TEXT, Value};

use super::Host;
use super::error::{Result, Stop, fail, too_large};
use super::syntax::ast::{Expr, Generator};

pub(super) use self::regex::Matcher;

/// Gets the input, and one value for each argument.
pub(crate) type Native = fn(&Host, Value, &mut [Value]) -> Result;

/// A name, how many arguments it takes, and the code.
type Builtin = (&'static str, usize, Native);

const PRELUDE: &str = include_str!("prelude.jq");

const TABLES: [&[Builtin]; 7] = [
    collections::BUILTINS,
    strings::BUILTINS,
    formats::BUILTINS,
    regex::BUILTINS,
    outside::BUILTINS,
    dates::BUILTINS,
    math::BUILTINS,
];

const GENERATORS: [(&str, usize, Generator); 10] = [
    ("path", 1, Generator::Path),
    ("getpath", 1, Generator::GetPath),
    ("recurse", 0, Generator::Descend),
    ("first", 1, Generator::First),
    ("last", 1, Generator::Last),
    ("limit", 2, Generator::Limit),
    ("skip", 2, Generator::Skip),
    ("range", 3, Generator::Range),
    ("inputs", 0, Generator::Inputs),
    ("_substitute", 3, Generator::Substitute),
];

/// Makes an expression of the argument.
type Expansion = fn(Expr) -> Expr;

/// The builtins that are so common that a call becomes the expression that it stands for.
const EXPANSIONS: [(&str, usize, Expansion); 7] = [
    ("null", 0, |_| Expr::Literal(Value::Null)),
    ("true", 0, |_| Expr::literal(true)),
    ("false", 0, |_| Expr::literal(false)),
    ("empty", 0, |_| Expr::EMPTY),
    ("not", 0, |_| Expr::Identity.choose(Expr::literal(false), Expr::literal(true))),
    ("select", 1, |condition| condition.choose(Expr::Identity, Expr::EMPTY)),
    ("map", 1, |change| Expr::Each(Box::default(), false).pipe(change).collect()),
];

fn find<T: Copy>(table: &[(&str, usize, T)], name: &str, arity: usize) -> Option<T> {
    table.iter().find(|entry| entry.1 == arity && entry.0 == name).map(|entry| entry.2)
}

/// A call of a builtin that is written in Rust. If there is none, the arguments come back.
pub(super) fn call(name: &str, mut arguments: Vec<Expr>) -> std::result::Result<Expr, Vec<Expr>> {
    let arity = arguments.len();
    if let Some(expand) = find(&EXPANSIONS, name, arity) {
        Ok(expand(arguments.pop().unwrap_or_default()))
    } else if let Some(generator) = find(&GENERATORS, name, arity) {
        Ok(Expr::Generator(generator, arguments))
    } else if let Some(native) = TABLES.iter().find_map(|table| find(table, name, arity)) {
        Ok(Expr::Native(native, arguments))
    } else {
        Err(arguments)
    }
}

/// Each definition of the prelude: its name, its arity, and the text that starts with it.
fn definitions() -> impl Iterator<Item = (&'static str, usize, &'static str)> {
    memchr::memmem::find_iter(PRELUDE.as_bytes(), "\ndef ").map(|start| {
        let head = PRELUDE[start + "\ndef ".len()..].split(':').next().unwrap_or_default();
        let (name, arity) = head.split_once('(').map_or((head, 0), |(name, rest)| (name, rest.split(';').count()));
        (name, arity, &PRELUDE[start..])
    })
}

/// Only the definitions that a program needs are compiled, which keeps the start short.
pub(super) fn definition(name: &str, arity: usize) -> Option<&'static str> {
    definitions().find(|entry| (entry.0, entry.1) == (name, arity)).map(|entry| entry.2)
}

/// What `builtins` gives.
fn signatures() -> Value {
    let natives = TABLES.iter().copied().flatten().map(|entry| (entry.0, entry.1));
    let expansions = EXPANSIONS.iter().map(|entry| (entry.0, entry.1));
    let generators = GENERATORS.iter().map(|entry| (entry.0, entry.1));
    let all = natives.chain(expansions).chain(generators).chain(definitions().map(|entry| (entry.0, entry.1)));
    let public = all.filter(|(name, _)| !name.starts_with('_') && !["null", "true", "false"].contains(name));
    public.map(|(name, arity)| format!("{name}/{arity}").into()).collect()
}

/// `@name`
pub(super) fn format_call(name: &str) -> Expr {
    match name {
        "text" => Expr::Native(strings::to_string, Vec::new()),
        _ => Expr::Native(formats::format, vec![Expr::literal(name)]),
    }
}

/// `$ENV`
pub(super) fn environment(host: &Host, _: Value, _: &mut [Value]) -> Result {
    Ok(host.environment())
}

/// `error`
pub(super) fn raise(_: &Host, input: Value, _: &mut [Value]) -> Result {
    Err(Stop::Error(input))
}

/// `-value`
pub(super) fn negate(_: &Host, input: Value, _: &mut [Value]) -> Result {
    input.negated().map_or_else(|| fail(&input, "cannot be negated"), Ok)
}

/// Joins the parts of a string with `\(...)` in it.
pub(super) fn concatenate(_: &Host, _: Value, parts: &mut [Value]) -> Result {
    let texts = || parts.iter().filter_map(Value::as_str);
    let length = texts().map(str::len).sum();
    if length > MAX_TEXT {
        return Err(too_large());
    }
    let mut joined = String::with_capacity(length);
    joined.extend(texts());
    Ok(joined.into())
}
