//! Compiles a jq program with jaq, and runs it on inputs.

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::LazyLock;

use jaq_core::compile::Undefined;
use jaq_core::data::HasLut;
use jaq_core::load::lex::{StrPart, Tok, Token};
use jaq_core::load::parse::Def;
use jaq_core::load::{Arena, File, Lexer, Loader, Parser};
use jaq_core::native::Fun;
use jaq_core::{Bind, Compiler, Ctx, DataT, Error, Exn, Filter, Lut, Native, ValX, Vars};

use super::inputs::Inputs;
use super::natives;
use super::rewrite::{Term, collect_calls, rewrite};
use crate::Context;
use crate::command::{Failure, Outcome};
use crate::exec::stack;
use crate::utils::data::json::Value;

/// jaq's parser and compiler recurse on each bracket, and on each operator of a chain.
const MAX_NESTING: usize = 4000;
const COST_OF_BRACKET: usize = 10;
/// What we use of jaq's own builtins.
const CORE_BUILTINS: [&str; 5] = ["path", "path_value", "first", "limit", "skip"];

/// Only the definitions that a program needs are compiled, which keeps the start short.
static PRELUDE: LazyLock<Vec<Def<&'static str>>> = LazyLock::new(|| {
    jaq_core::load::parse(include_str!("prelude.jq"), |parser| parser.defs()).expect("the prelude parses")
});

/// What jaq needs to know of our types.
pub(super) struct Jq;

impl DataT for Jq {
    type V<'a> = Value;
    type Data<'a> = &'a Run<'a>;
}

/// What builtins can reach.
pub(super) struct Run<'a> {
    lut: &'a Lut<Jq>,
    pub context: &'a Context<'a>,
    pub inputs: &'a dyn Inputs,
    /// Why the program was halted, if it did not ask to be. No `try` can catch that.
    failure: Cell<Option<Failure>>,
}

impl<'a> HasLut<'a, Jq> for &'a Run<'a> {
    fn lut(&self) -> &'a Lut<Jq> {
        self.lut
    }
}

impl Run<'_> {
    fn abort<'a>(&self, failure: Failure) -> Exn<'a, Value> {
        self.failure.set(Some(failure));
        Exn::halt(0)
    }

    pub(super) fn check<'a>(&self) -> ValX<'a, (), Value> {
        if stack::is_exhausted() {
            return Err(self.abort(Failure::new("error: calls nest too deeply: look for recursion that never ends")));
        }
        self.context.cancel().check().map_err(|error| self.abort(error.into()))
    }

    pub(super) fn next_input<'a>(&self) -> Option<ValX<'a, Value>> {
        match self.inputs.advance() {
            Ok(input) => Some(input?.map_err(|message| Error::str(message).into())),
            Err(failure) => Some(Err(self.abort(failure))),
        }
    }
}

/// Parses a program, or says what is wrong with it.
pub(super) fn parse(source: &str) -> Result<Term<'_>, String> {
    check_nesting(source)?;
    let complain = |expected: &str, found: &str| {
        let shown = found.split_whitespace().next().map_or("end of the program".into(), |word| format!("'{word}'"));
        let hint =
            if found.starts_with(['\'', '\\']) || found.is_empty() { " (Unix shell quoting issues?)" } else { "" };
        format!("syntax error, unexpected {shown}, expecting {expected}{hint}")
    };
    let mut tokens = Lexer::new(source).lex().map_err(|errors| complain(errors[0].0.as_str(), errors[0].1))?;
    join_fractions(&mut tokens, source);
    if let Some(keyword @ ("import" | "include" | "module")) = tokens.first().map(|token| token.0) {
        return Err(format!("{keyword} is not supported: put the definitions into the program"));
    }
    let parsed = Parser::new(&tokens).parse(|parser| if tokens.is_empty() { Ok(Term::Id) } else { parser.term() });
    parsed.map_err(|errors| complain(errors[0].0.as_str(), errors[0].1.map_or("", |token| token.0)))
}

/// jaq reads `.5` as a dot and a number.
fn join_fractions<'s>(tokens: &mut Vec<Token<&'s str>>, source: &'s str) {
    tokens.dedup_by(|number, dot| {
        let start = dot.0.as_ptr().addr() - source.as_ptr().addr();
        let is_fraction = dot.0 == "." && matches!(number.1, Tok::Num) && source[start + 1..].starts_with(number.0);
        if is_fraction {
            *dot = Token(&source[start..=start + number.0.len()], Tok::Num);
        }
        is_fraction
    });
    for token in tokens {
        match &mut token.1 {
            Tok::Block(inner) => join_fractions(inner, source),
            Tok::Str(parts) => {
                for part in parts {
                    if let StrPart::Term(Token(_, Tok::Block(inner))) = part {
                        join_fractions(inner, source);
                    }
                }
            }
            _ => {}
        }
    }
}

/// The compiler wants names that live just as long as the program's.
fn shorten<'s>((name, parameters, native): Fun<Jq>) -> (&'s str, Box<[Bind]>, Native<Jq>) {
    (name, parameters, native)
}

/// Each as `name/arity`.
pub(super) fn builtin_names() -> impl Iterator<Item = String> {
    let defined = PRELUDE.iter().map(|definition| (definition.name, definition.args.len()));
    let native = natives::BUILTINS.iter().map(|(name, parameters, _)| (*name, parameters.len()));
    let linked = linked_builtins().map(|(name, parameters, _)| (name, parameters.len()));
    let all = defined.chain(native).chain(linked);
    all.filter(|(name, _)| !name.starts_with(['_', '@'])).map(|(name, arity)| format!("{name}/{arity}"))
}

/// The builtins that also work on paths.
fn linked_builtins() -> impl Iterator<Item = Fun<Jq>> {
    jaq_core::funs().filter(|(name, ..)| CORE_BUILTINS.contains(name)).chain([
        natives::empty(),
        natives::last(),
        natives::step(),
    ])
}

/// An estimate from the text alone, since it must come before the parser.
fn check_nesting(source: &str) -> Result<(), String> {
    let (mut outer, mut depth) = (Vec::new(), 0);
    let (mut in_string, mut previous) = (false, ' ');
    for c in source.lines().flat_map(|line| line.chars().chain(['\n'])) {
        let is_escaped = previous == '\\';
        match c {
            '"' if !is_escaped => in_string = !in_string,
            '(' | '[' | '{' if !in_string || (is_escaped && c == '(') => {
                outer.push((depth, std::mem::take(&mut in_string)));
                depth += COST_OF_BRACKET;
            }
            _ if in_string => {}
            ')' | ']' | '}' => (depth, in_string) = outer.pop().unwrap_or((depth, false)),
            _ if c.is_whitespace() || (c.is_alphanumeric() && previous.is_alphanumeric()) => {}
            _ => depth += 1,
        }
        previous = if is_escaped { ' ' } else { c };
        if depth > MAX_NESTING {
            return Err(
                "the program nests too deeply or chains too many terms: pass data with --argjson or --slurpfile".into(),
            );
        }
    }
    Ok(())
}

/// How a run on one input ends.
pub(super) enum Ending {
    Finished,
    Failed(Value),
    Halted(u8),
}

pub(super) struct Program(Filter<Jq>);

impl Program {
    /// `variables` have their `$`. The error lists every name that is not defined.
    pub fn compile<'s>(mut body: Term<'s>, variables: &[&'s str]) -> Result<Self, Vec<String>> {
        const MAIN: &str = "_main";
        rewrite(&mut body);
        let mut needed = HashSet::new();
        collect_calls(&mut body, &mut needed);
        let mut definitions = vec![Def { name: MAIN, args: Vec::new(), body }];
        for definition in PRELUDE.iter().rev() {
            if needed.contains(definition.name) {
                let mut definition: Def<&'s str> = definition.clone();
                collect_calls(&mut definition.body, &mut needed);
                definitions.push(definition);
            }
        }
        let wanted = natives::BUILTINS.iter().filter(|(name, ..)| needed.contains(name));
        let builtins = wanted.map(natives::link).chain(linked_builtins());

        let arena = Arena::default();
        let modules = Loader::new(definitions.into_iter().rev())
            .load(&arena, File { code: MAIN, path: () })
            .map_err(|_| Vec::new())?;
        let compiled = Compiler::default().with_funs(builtins.map(shorten));
        let describe = |(name, undefined): (&str, Undefined)| match undefined {
            Undefined::Filter(arity) => format!("{name}/{arity} is not defined"),
            _ => format!("{name} is not defined"),
        };
        let compiled = compiled.with_global_vars(variables.iter().copied()).compile(modules);
        compiled.map(Self).map_err(|errors| errors.into_iter().flat_map(|(_, errors)| errors).map(describe).collect())
    }

    /// Runs on one input, with a value for each variable, and hands each output to `emit`.
    pub fn run(
        &self,
        context: &Context,
        inputs: &dyn Inputs,
        variables: &Vars<Value>,
        input: Value,
        emit: &mut dyn FnMut(Value) -> Outcome<()>,
    ) -> Outcome<Ending> {
        let run = Run { lut: &self.0.lut, context, inputs, failure: Cell::new(None) };
        for output in self.0.id.run((Ctx::<Jq>::new(&run, variables.clone()), input)) {
            match output.map_err(Exn::get_err) {
                Ok(value) => emit(value)?,
                Err(Ok(error)) => return Ok(Ending::Failed(error.into_val())),
                Err(Err(halt)) => {
                    return run.failure.take().map_or(Ok(Ending::Halted(halt.get_halt().unwrap_or(0) as u8)), Err);
                }
            }
        }
        Ok(Ending::Finished)
    }
}
