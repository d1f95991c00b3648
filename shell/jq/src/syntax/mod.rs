//! Compiles a program in one pass: the parser resolves each name as it meets it.
//!
//! [`Parser`] reads one text. Its methods are divided among `expressions`, `terms`, `patterns`, `names` and `modules`.

pub(super) mod ast;
mod expressions;
mod lexer;
pub(super) mod modules;
mod names;
mod patterns;
mod terms;

use std::collections::HashMap;
use std::ops::Range;

use heimdall_command::stack;
use heimdall_json::Map;

use self::ast::{Function, Program};
use self::lexer::{Kind, Token};
use self::modules::Library;
use self::names::Name;

/// How deep the tree of a program may be. Parsing and dropping it recurse that far.
const MAX_NESTING: usize = 4000;
/// Each message quotes a line, so their number must not grow with the program.
const MAX_ERRORS: usize = 20;
const TOP_LEVEL: &str = "<top-level>";

/// The compiler cannot go on. The reason is among its errors.
struct Abandoned;

type Parsed<T> = Result<T, Abandoned>;

/// What the program, its modules and the prelude share.
struct Compiler<'a> {
    library: &'a Library<'a>,
    /// The variables that the command line sets.
    globals: &'a Map,
    functions: Vec<Function>,
    /// The functions of the prelude that have been needed so far, by name and arity.
    prelude: HashMap<(String, usize), usize>,
    /// What each module defines, by its path, or nothing while it is being read.
    modules: HashMap<Vec<u8>, Option<Vec<Name>>>,
    errors: Vec<String>,
}

impl<'a> Compiler<'a> {
    fn new(library: &'a Library<'a>, globals: &'a Map) -> Self {
        let (prelude, modules) = (HashMap::new(), HashMap::new());
        Self { library, globals, functions: Vec::new(), prelude, modules, errors: Vec::new() }
    }

    fn abandon(&mut self, message: String) -> Abandoned {
        self.errors.push(message);
        Abandoned
    }
}

/// The error lists what is wrong with the program.
pub(super) fn compile(source: &str, globals: &Map, library: &Library) -> Result<Program, Vec<String>> {
    let mut compiler = Compiler::new(library, globals);
    match Parser::new(&mut compiler, source, TOP_LEVEL).program() {
        Ok(main) if compiler.errors.is_empty() => Ok(Program { main, functions: compiler.functions }),
        _ => Err(compiler.errors),
    }
}

struct Parser<'s, 'a> {
    compiler: &'s mut Compiler<'a>,
    source: &'s str,
    file: &'s str,
    token: Token<'s>,
    /// Where the token before this one ended.
    previous_end: usize,
    nesting: usize,
    /// What is in scope, the innermost last.
    names: Vec<Name>,
    /// How many bindings there will be here when the program runs.
    bindings: usize,
}

impl<'s, 'a> Parser<'s, 'a> {
    fn new(compiler: &'s mut Compiler<'a>, source: &'s str, file: &'s str) -> Self {
        let token = Token::read(source, 0);
        Self { compiler, source, file, token, previous_end: 0, nesting: 0, names: Vec::new(), bindings: 0 }
    }

    fn resume_at(&mut self, offset: usize) {
        (self.token, self.previous_end) = (Token::read(self.source, offset), offset);
    }

    fn advance(&mut self) -> Token<'s> {
        let token = self.token;
        self.resume_at(token.end());
        token
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.token.text == text;
        if is_next {
            self.advance();
        }
        is_next
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("'{text}'"))) }
    }

    fn expect_kind(&mut self, kind: Kind, expected: &str) -> Parsed<Token<'s>> {
        if self.token.kind == kind { Ok(self.advance()) } else { Err(self.unexpected(expected)) }
    }

    fn unexpected(&mut self, expected: &str) -> Abandoned {
        let expecting = if expected.is_empty() { "" } else { ", expecting " };
        let span = match self.token.kind {
            Kind::End => self.source.floor_char_boundary(self.previous_end.saturating_sub(1))..self.previous_end,
            _ => self.token.start..self.token.end(),
        };
        self.report(span, &format!("syntax error, unexpected {}{expecting}{expected}", self.token.describe()))
    }

    fn line_at(&self, offset: usize) -> usize {
        self.source[..offset].matches('\n').count() + 1
    }

    /// Notes a mistake, with its line and a mark under `span`. The caller may go on, to find more.
    fn report(&mut self, span: Range<usize>, message: &str) -> Abandoned {
        if self.compiler.errors.len() >= MAX_ERRORS {
            return Abandoned;
        }
        let line_start = self.source[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
        let (line, column) = (self.source[line_start..].lines().next().unwrap_or_default(), span.start - line_start);
        let mark = " ".repeat(column) + &"^".repeat(span.len().min(line.len().saturating_sub(column)).max(1));
        let place = format!("{}, line {}, column {}", self.file, self.line_at(span.start), column + 1);
        self.compiler.abandon(format!("{message} at {place}:\n    {line}\n    {mark}"))
    }

    /// Counts one more level of the tree. The caller sets `nesting` back.
    fn deepen(&mut self) -> Parsed<()> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING || stack::is_exhausted() {
            let message = "the program nests too deeply or chains too many terms: pass data with --slurpfile";
            return Err(self.compiler.abandon(message.into()));
        }
        Ok(())
    }
}
