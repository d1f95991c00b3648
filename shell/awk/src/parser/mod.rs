//! Parses awk's rules, functions and statements. Expressions are in `expression`.

mod expression;

use super::ast::{
    Expr, Function, Param, Place, Program, Redirect, Rule, SPECIAL_NAMES, Selector, Stmt, StmtKind, Variable,
};
use super::builtin::Builtin;
use super::dialect::Dialect;
use super::lexer::{Lexeme, SyntaxError, Token, tokenize};

/// How deep statements and expressions may nest. Each operator of a chain counts as a level.
const MAX_NESTING: usize = 1000;

type Result<T> = std::result::Result<T, SyntaxError>;

pub(super) fn parse(source: &[u8], bytes: bool, dialect: Dialect) -> Result<Program> {
    let lexemes = tokenize(source)?;
    dialect.check(source, &lexemes)?;
    let globals = SPECIAL_NAMES.iter().map(|&name| name.to_owned()).collect();
    let program = Program { globals, ..Program::default() };
    let mut parser = Parser { lexemes, program, bytes, ..Parser::default() };
    loop {
        parser.skip_terminators();
        if *parser.peek() == Token::End {
            break;
        }
        parser.item()?;
    }
    parser.spread_array_params();
    Ok(parser.program)
}

#[derive(Default)]
struct Parser {
    lexemes: Vec<Lexeme>,
    position: usize,
    program: Program,
    /// A character is a byte.
    bytes: bool,
    /// The function whose body is being read.
    function: Option<usize>,
    /// Parameters that are handed on to another function, each as (function, position).
    handed_on: Vec<[(usize, usize); 2]>,
    depth: usize,
    /// How many loops and switches enclose the statement.
    breakable: usize,
    /// Outside parentheses, `>` and `|` after `print` redirect.
    in_print: bool,
}

impl Parser {
    fn peek(&self) -> &Token {
        self.peek_at(0)
    }

    fn peek_at(&self, ahead: usize) -> &Token {
        self.lexemes.get(self.position + ahead).map_or(&Token::End, |lexeme| &lexeme.token)
    }

    fn here(&self) -> &Lexeme {
        &self.lexemes[self.position.min(self.lexemes.len() - 1)]
    }

    fn symbol(&self) -> &'static str {
        if let Token::Symbol(symbol) = self.peek() { symbol } else { "" }
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.symbol() == symbol;
        self.position += usize::from(found);
        found
    }

    fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn error(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError { offset: self.here().offset, message: message.into() }
    }

    fn unexpected(&self) -> SyntaxError {
        let at_end = matches!(self.peek(), Token::Newline | Token::End);
        self.error(if at_end { "unexpected newline or end of string" } else { "syntax error" })
    }

    fn skip_newlines(&mut self) {
        while *self.peek() == Token::Newline {
            self.position += 1;
        }
    }

    fn skip_terminators(&mut self) {
        while matches!(self.peek(), Token::Newline | Token::Symbol(";")) {
            self.position += 1;
        }
    }

    fn at_statement_end(&self) -> bool {
        matches!(self.peek(), Token::Newline | Token::End | Token::Symbol(";" | "}"))
    }

    fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(self.error(format!("the program nests more than {MAX_NESTING} levels deep")));
        }
        Ok(())
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depth = self.depth;
        self.deepen()?;
        let parsed = parse(self);
        self.depth = depth;
        parsed
    }

    fn name(&mut self) -> Result<String> {
        match self.peek().clone() {
            Token::Name(name) | Token::Call(name) if Builtin::named(&name).is_none() => {
                self.position += 1;
                Ok(name)
            }
            _ => Err(self.unexpected()),
        }
    }

    fn variable(&mut self, name: &str) -> Variable {
        let params = self.function.map_or(&[][..], |function| &self.program.functions[function].params);
        if let Some(slot) = params.iter().position(|param| param.name == name) {
            return Variable::Local(slot);
        }
        self.program.uses_environ |= name == "ENVIRON";
        self.program.uses_procinfo |= name == "PROCINFO";
        let globals = &mut self.program.globals;
        Variable::Global(globals.iter().position(|global| global == name).unwrap_or_else(|| {
            globals.push(name.to_owned());
            globals.len() - 1
        }))
    }

    fn function_slot(&mut self, name: String) -> usize {
        let functions = &mut self.program.functions;
        functions.iter().position(|function| function.name == name).unwrap_or_else(|| {
            functions.push(Function { name, ..Function::default() });
            functions.len() - 1
        })
    }

    fn note_array(&mut self, place: &Place) {
        if let (Some(function), Place::Variable(Variable::Local(slot))) = (self.function, place) {
            self.program.functions[function].params[*slot].is_array = true;
        }
    }

    /// A parameter that is handed on to an array parameter is an array too.
    fn spread_array_params(&mut self) {
        let functions = &mut self.program.functions;
        let is_array = |functions: &[Function], (function, slot): (usize, usize)| {
            functions[function].params.get(slot).is_some_and(|param| param.is_array)
        };
        while let Some(&[(function, slot), _]) =
            self.handed_on.iter().find(|[from, to]| is_array(functions, *to) && !is_array(functions, *from))
        {
            functions[function].params[slot].is_array = true;
        }
    }

    fn item(&mut self) -> Result<()> {
        let keyword = self.symbol();
        match keyword {
            "function" | "func" => self.function(),
            "BEGIN" | "END" | "BEGINFILE" | "ENDFILE" => {
                self.position += 1;
                if self.at_statement_end() {
                    return Err(self.error(format!("{keyword} blocks must have an action part")));
                }
                let block = self.block()?;
                self.program.reads_input |= keyword != "BEGIN";
                match keyword {
                    "BEGIN" => self.program.begin.extend(block),
                    "END" => self.program.end.extend(block),
                    "BEGINFILE" => self.program.begin_file.extend(block),
                    _ => self.program.end_file.extend(block),
                }
                Ok(())
            }
            "@" if matches!(self.peek_at(1), Token::Name(name) if ["include", "load", "namespace"].contains(&&**name)) => {
                Err(self.error("@include, @load and @namespace are not supported: give each file with -f"))
            }
            _ => self.rule(),
        }
    }

    fn rule(&mut self) -> Result<()> {
        let line = self.here().line;
        let selector = if self.symbol() == "{" {
            Selector::All
        } else {
            let first = self.expression()?;
            if self.eat(",") { Selector::Range(first, self.expression()?) } else { Selector::When(first) }
        };
        let action = match self.symbol() {
            "{" => self.block()?,
            _ if self.at_statement_end() => vec![Stmt { line, kind: StmtKind::Print(Vec::new(), None) }],
            _ => return Err(self.unexpected()),
        };
        self.program.reads_input = true;
        self.program.rules.push(Rule { selector, action, line });
        Ok(())
    }

    fn function(&mut self) -> Result<()> {
        self.position += 1;
        let name = self.name()?;
        let slot = self.function_slot(name.clone());
        if self.program.functions[slot].body.is_some() {
            return Err(self.error(format!("function name `{name}' previously defined")));
        }
        self.expect("(")?;
        let mut params = Vec::new();
        while !self.eat(")") {
            if !params.is_empty() {
                self.expect(",")?;
            }
            params.push(Param { name: self.name()?, is_array: false });
            self.skip_newlines();
        }
        self.program.functions[slot].params = params;
        self.skip_newlines();
        self.function = Some(slot);
        self.program.functions[slot].body = Some(self.block()?);
        self.function = None;
        Ok(())
    }

    fn block(&mut self) -> Result<Vec<Stmt>> {
        self.expect("{")?;
        let statements = self.statements()?;
        self.expect("}")?;
        Ok(statements)
    }

    fn statements(&mut self) -> Result<Vec<Stmt>> {
        let mut statements = Vec::new();
        loop {
            self.skip_terminators();
            if matches!(self.symbol(), "}" | "case" | "default") {
                return Ok(statements);
            }
            statements.push(self.statement()?);
        }
    }

    /// What an `if` or a loop governs.
    fn body(&mut self) -> Result<Vec<Stmt>> {
        self.skip_newlines();
        if self.eat(";") {
            return Ok(Vec::new());
        }
        Ok(match self.statement()? {
            Stmt { kind: StmtKind::Block(statements), .. } => statements,
            statement => vec![statement],
        })
    }

    fn loop_body(&mut self) -> Result<Vec<Stmt>> {
        self.breakable += 1;
        let body = self.body();
        self.breakable -= 1;
        body
    }

    fn condition(&mut self) -> Result<Expr> {
        self.expect("(")?;
        let condition = self.expression()?;
        self.expect(")")?;
        Ok(condition)
    }

    fn statement(&mut self) -> Result<Stmt> {
        let line = self.here().line;
        let kind = self.nested(|parser| match parser.symbol() {
            "{" => parser.block().map(StmtKind::Block),
            "if" => parser.if_statement(),
            "for" => parser.for_statement(line),
            "switch" => parser.switch_statement(),
            "while" => {
                parser.position += 1;
                let condition = Some(parser.condition()?);
                Ok(StmtKind::Loop { test_first: true, condition, step: None, body: parser.loop_body()? })
            }
            _ => {
                let kind = parser.simple_statement()?;
                if !parser.at_statement_end() {
                    return Err(parser.unexpected());
                }
                parser.eat(";");
                Ok(kind)
            }
        })?;
        Ok(Stmt { line, kind })
    }

    fn if_statement(&mut self) -> Result<StmtKind> {
        let mut branches = Vec::new();
        while self.eat("if") {
            branches.push((self.condition()?, self.body()?));
            self.skip_newlines();
            if !self.eat("else") {
                return Ok(StmtKind::If(branches, Vec::new()));
            }
        }
        Ok(StmtKind::If(branches, self.body()?))
    }

    fn for_statement(&mut self, line: u32) -> Result<StmtKind> {
        self.position += 1;
        self.expect("(")?;
        let start = self.expression_before(";")?;
        let start = match start {
            Some(Expr::In(mut key, array)) if self.eat(")") => {
                let (Some(Expr::Place(key)), true) = (key.pop(), key.is_empty()) else { return Err(self.unexpected()) };
                return Ok(StmtKind::ForIn(key, array, self.loop_body()?));
            }
            start => start.map(StmtKind::Expr),
        };
        self.expect(";")?;
        let condition = self.expression_before(";")?;
        self.expect(";")?;
        let step = self.expression_before(")")?;
        self.expect(")")?;
        let repeat = StmtKind::Loop { test_first: true, condition, step, body: self.loop_body()? };
        Ok(StmtKind::Block(start.into_iter().chain([repeat]).map(|kind| Stmt { line, kind }).collect()))
    }

    fn expression_before(&mut self, end: &str) -> Result<Option<Expr>> {
        self.skip_newlines();
        if self.symbol() == end { Ok(None) } else { self.expression().map(Some) }
    }

    fn switch_statement(&mut self) -> Result<StmtKind> {
        self.position += 1;
        let subject = self.condition()?;
        self.skip_newlines();
        self.expect("{")?;
        self.breakable += 1;
        let mut cases = Vec::new();
        while !self.eat("}") {
            let label =
                if self.eat("default") { None } else { self.expect("case").and_then(|()| self.unary()).map(Some)? };
            self.expect(":")?;
            cases.push((label, self.statements()?));
        }
        self.breakable -= 1;
        Ok(StmtKind::Switch(subject, cases))
    }

    fn simple_statement(&mut self) -> Result<StmtKind> {
        let keyword = self.symbol();
        match keyword {
            "break" | "continue" if self.breakable == 0 => {
                return Err(self.error(format!("`{keyword}' is not allowed outside a loop")));
            }
            "return" if self.function.is_none() => return Err(self.error("`return' used outside function context")),
            _ => self.position += 1,
        }
        let operand = |parser: &mut Self| (!parser.at_statement_end()).then(|| parser.expression()).transpose();
        Ok(match keyword {
            "print" | "printf" => self.print(keyword == "printf")?,
            "next" => StmtKind::Next,
            "nextfile" => StmtKind::NextFile,
            "break" => StmtKind::Break,
            "continue" => StmtKind::Continue,
            "exit" => StmtKind::Exit(operand(self)?),
            "return" => StmtKind::Return(operand(self)?),
            "delete" => {
                let parenthesized = self.eat("(");
                let place = self.array()?;
                if parenthesized {
                    self.expect(")")?;
                }
                StmtKind::Delete(place)
            }
            "do" => {
                let body = self.loop_body()?;
                self.skip_terminators();
                self.expect("while")?;
                StmtKind::Loop { test_first: false, condition: Some(self.condition()?), step: None, body }
            }
            _ => {
                self.position -= 1;
                StmtKind::Expr(self.expression()?)
            }
        })
    }

    fn print(&mut self, formatted: bool) -> Result<StmtKind> {
        let mut arguments = Vec::new();
        self.in_print = true;
        if !self.at_statement_end() && !matches!(self.symbol(), ">" | ">>" | "|") {
            arguments = self.expression_list()?;
        }
        if let [Expr::Group(inner)] = &mut arguments[..] {
            arguments = std::mem::take(inner);
        }
        let redirect = match self.symbol() {
            ">" => Some(Redirect::Truncate),
            ">>" => Some(Redirect::Append),
            "|" => Some(Redirect::Pipe),
            "|&" => Some(Redirect::Coprocess),
            _ => None,
        };
        self.position += usize::from(redirect.is_some());
        let target = redirect.map(|redirect| Ok((redirect, self.concatenation()?))).transpose()?;
        self.in_print = false;
        Ok(if formatted { StmtKind::Printf(arguments, target) } else { StmtKind::Print(arguments, target) })
    }
}
