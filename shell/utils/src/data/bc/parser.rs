//! Parses bc, one line's worth of statements at a time.

use std::rc::Rc;

use bstr::ByteSlice;

use super::ast::{Expr, Function, Name, Place, Printed, Statement};
use super::number::{MAX_DIGITS, Number};

const MAX_NESTING: usize = 500;
/// Longest first, so that the first that fits is the right one.
const SYMBOLS: &[&str] = &[
    "++", "--", "+=", "-=", "*=", "/=", "%=", "^=", "==", "!=", "<=", ">=", "&&", "||", "+", "-", "*", "/", "%", "^",
    "=", "<", ">", "!", "(", ")", "[", "]", "{", "}", ",", ";", "\n",
];
const KEYWORDS: &[&str] =
    &["auto", "break", "continue", "define", "else", "for", "halt", "if", "print", "quit", "return", "while"];
/// How tightly `!` and an assignment hold what follows them, and a minus sign.
const NOT: u8 = 3;
const ASSIGNMENT: u8 = 5;
const SIGN: u8 = 9;

pub(super) enum Halt {
    /// The text ends in the middle of something that the next line may finish.
    Unfinished,
    /// `quit` acts as soon as it is read.
    Quit,
    Mistake(String),
}

type Result<T> = std::result::Result<T, Halt>;

#[derive(Clone, PartialEq)]
pub(super) enum Token {
    Number(Vec<u8>),
    String(Vec<u8>),
    Name(Name),
    /// A keyword or an operator.
    Symbol(&'static str),
}

fn mistake<T>() -> Result<T> {
    Err(Halt::Mistake("syntax error".into()))
}

pub(super) fn tokenize(text: &[u8]) -> Result<Vec<Token>> {
    if text.ends_with(b"\\\n") {
        return Err(Halt::Unfinished);
    }
    let (mut tokens, mut rest) = (Vec::new(), text);
    while let [first, ..] = rest {
        let (token, length) = match rest {
            [b' ' | b'\t' | b'\r', ..] => (None, 1),
            [b'\\', b'\n', ..] => (None, 2),
            [b'#', ..] => (None, rest.find_byte(b'\n').unwrap_or(rest.len())),
            [b'/', b'*', comment @ ..] => (None, comment.find("*/").ok_or(Halt::Unfinished)? + 4),
            [b'"', string @ ..] => {
                let length = string.find_byte(b'"').ok_or(Halt::Unfinished)?;
                (Some(Token::String(string[..length].to_vec())), length + 2)
            }
            [b'0'..=b'9' | b'A'..=b'Z' | b'.', ..] => number(rest).map(|(token, length)| (Some(token), length))?,
            [b'a'..=b'z', ..] => {
                let length = rest.iter().take_while(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_')).count();
                let name = rest[..length].to_str_lossy();
                let keyword = KEYWORDS.iter().find(|keyword| **keyword == name);
                (Some(keyword.map_or_else(|| Token::Name(name.into()), |keyword| Token::Symbol(keyword))), length)
            }
            _ => match SYMBOLS.iter().find(|symbol| rest.starts_with_str(symbol)) {
                Some(symbol) => (Some(Token::Symbol(symbol)), symbol.len()),
                None => return Err(Halt::Mistake(format!("illegal character: {}", [*first].as_bstr()))),
            },
        };
        tokens.extend(token);
        rest = &rest[length..];
    }
    Ok(tokens)
}

/// A number may go on over several lines, as bc prints it.
fn number(text: &[u8]) -> Result<(Token, usize)> {
    let (mut digits, mut length, mut has_point) = (Vec::new(), 0, false);
    loop {
        match text[length..] {
            [b'\\', b'\n', ..] => length += 1,
            [digit @ (b'0'..=b'9' | b'A'..=b'Z'), ..] => digits.push(digit),
            [b'.', ..] if !std::mem::replace(&mut has_point, true) => digits.push(b'.'),
            _ if digits.len() > MAX_DIGITS => return Err(Halt::Mistake(super::number::TOO_LONG.into())),
            _ => return Ok((if digits == b"." { Token::Name("last".into()) } else { Token::Number(digits) }, length)),
        }
        length += 1;
    }
}

pub(super) fn parse(tokens: &[Token]) -> Result<Vec<Statement>> {
    let mut parser = Parser { tokens, depth: 0 };
    let statements = parser.statements()?;
    if parser.tokens.is_empty() { Ok(statements) } else { mistake() }
}

struct Parser<'a> {
    tokens: &'a [Token],
    depth: usize,
}

fn strength(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "&&" => 2,
        "==" | "!=" | "<" | "<=" | ">" | ">=" => 4,
        "+" | "-" => 6,
        "*" | "/" | "%" => 7,
        "^" => 8,
        _ => return None,
    })
}

impl Parser<'_> {
    fn symbol(&self) -> &'static str {
        if let [Token::Symbol(symbol), ..] = self.tokens { symbol } else { "" }
    }

    fn next(&mut self) -> Result<Token> {
        self.tokens.split_off_first().cloned().ok_or(Halt::Unfinished)
    }

    fn eat(&mut self, symbol: &str) -> bool {
        self.symbol() == symbol && self.next().is_ok()
    }

    fn expect(&mut self, symbol: &'static str) -> Result<()> {
        if self.next()? == Token::Symbol(symbol) { Ok(()) } else { mistake() }
    }

    fn name(&mut self) -> Result<Name> {
        if let Token::Name(name) = self.next()? { Ok(name) } else { mistake() }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(Halt::Mistake(format!("the program nests more than {MAX_NESTING} levels deep")));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while self.symbol() != ")" && (items.is_empty() || self.eat(",")) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn skip_separators(&mut self) {
        while self.eat(";") || self.eat("\n") {}
    }

    fn statements(&mut self) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        loop {
            self.skip_separators();
            if self.tokens.is_empty() || self.symbol() == "}" {
                return Ok(statements);
            }
            let statement =
                if self.depth == 0 && self.eat("define") { self.function()? } else { self.nested(Self::statement)? };
            if !matches!(statement, Statement::Define(_)) && !matches!(self.symbol(), ";" | "\n" | "}") {
                return mistake();
            }
            statements.push(statement);
        }
    }

    fn body(&mut self) -> Result<Box<Statement>> {
        self.eat("\n");
        self.nested(Self::statement).map(Box::new)
    }

    fn block(&mut self) -> Result<Statement> {
        let statements = self.statements()?;
        self.expect("}").map(|()| Statement::Block(statements))
    }

    /// An expression, if one comes before `end`.
    fn until(&mut self, end: &'static str) -> Result<Option<Expr>> {
        let expr = (self.symbol() != end).then(|| self.expression(0)).transpose()?;
        self.expect(end).map(|()| expr)
    }

    fn condition(&mut self) -> Result<Expr> {
        self.expect("(")?;
        self.until(")")?.map_or_else(mistake, Ok)
    }

    fn statement(&mut self) -> Result<Statement> {
        let whole = self.tokens;
        Ok(match self.next()? {
            Token::String(text) => Statement::Print(vec![Printed::Text(text)]),
            Token::Symbol("{") => self.block()?,
            Token::Symbol("if") => {
                Statement::If(self.condition()?, self.body()?, self.eat("else").then(|| self.body()).transpose()?)
            }
            Token::Symbol("while") => {
                Statement::Loop { start: None, condition: Some(self.condition()?), step: None, body: self.body()? }
            }
            Token::Symbol("for") => {
                self.expect("(")?;
                Statement::Loop {
                    start: self.until(";")?,
                    condition: self.until(";")?,
                    step: self.until(")")?,
                    body: self.body()?,
                }
            }
            Token::Symbol("break") => Statement::Break,
            Token::Symbol("continue") => Statement::Continue,
            Token::Symbol("halt") => Statement::Halt,
            Token::Symbol("quit") => return Err(Halt::Quit),
            Token::Symbol("return") => Statement::Return(match self.tokens {
                [Token::Symbol(";" | "\n" | "}" | "else"), ..] => None,
                [Token::Symbol("("), Token::Symbol(")"), ..] => self.next().and_then(|_| self.until(")"))?,
                _ => Some(self.expression(0)?),
            }),
            Token::Symbol("print") => Statement::Print(self.list(|parser| match parser.tokens {
                [Token::String(text), ..] => parser.next().map(|_| Printed::Text(unescape(text))),
                _ => parser.expression(0).map(Printed::Value),
            })?),
            first => {
                self.tokens = whole;
                let expr = self.expression(0)?;
                let is_printed = !matches!(expr, Expr::Assign(..)) || first == Token::Symbol("(");
                Statement::Evaluate(expr, is_printed)
            }
        })
    }

    fn declared_name(&mut self) -> Result<Name> {
        let name = self.name()?;
        if self.eat("[") { self.expect("]").map(|()| format!("{name}[]").into()) } else { Ok(name) }
    }

    fn function(&mut self) -> Result<Statement> {
        let is_void =
            matches!(self.tokens, [Token::Name(void), Token::Name(_), ..] if &**void == "void") && self.next().is_ok();
        let name = self.name()?;
        self.expect("(")?;
        let parameters = self.list(|parser| {
            let is_shared = parser.eat("*");
            Ok((parser.declared_name()?, is_shared))
        })?;
        self.expect(")")?;
        self.skip_separators();
        self.expect("{")?;
        self.skip_separators();
        let locals = if self.eat("auto") { self.list(Self::declared_name)? } else { Vec::new() };
        Ok(Statement::Define(Rc::new(Function { name, is_void, parameters, locals, body: self.nested(Self::block)? })))
    }

    /// An expression whose operators are all stronger than `floor`.
    fn expression(&mut self, floor: u8) -> Result<Expr> {
        self.nested(|parser| {
            let (first, mut rest) = (parser.operand()?, Vec::new());
            while let operator = parser.symbol()
                && let Some(strength) = strength(operator).filter(|strength| *strength > floor)
            {
                parser.next()?;
                rest.push((operator, parser.expression(strength - u8::from(operator == "^"))?));
            }
            Ok(if rest.is_empty() { first } else { Expr::Chain(Box::new(first), rest) })
        })
    }

    fn place(&mut self, name: Name) -> Result<Place> {
        if !self.eat("[") {
            return Ok(Place::Variable(name));
        }
        self.until("]")?.map_or_else(mistake, |index| Ok(Place::Element(format!("{name}[]").into(), Box::new(index))))
    }

    fn operand(&mut self) -> Result<Expr> {
        let step = |operator| if operator == "++" { 1 } else { -1 };
        Ok(match self.next()? {
            Token::Number(digits) => {
                let decimal = Number::parse(&digits, 10);
                Expr::Constant(digits, decimal)
            }
            Token::Symbol("(") => self.until(")")?.map_or_else(mistake, Ok)?,
            Token::Symbol("-") => Expr::Negate(Box::new(self.expression(SIGN)?)),
            Token::Symbol("!") => Expr::Not(Box::new(self.expression(NOT)?)),
            Token::Symbol(operator @ ("++" | "--")) => Expr::Increment {
                place: self.name().and_then(|name| self.place(name))?,
                by: step(operator),
                yields_old: false,
            },
            Token::Name(name) if self.eat("(") => {
                let arguments = self.list(|parser| match parser.tokens {
                    [_, Token::Symbol("["), Token::Symbol("]"), ..] => parser.declared_name().map(Expr::Array),
                    _ => parser.expression(0),
                })?;
                self.expect(")").map(|()| Expr::Call(name, arguments))?
            }
            Token::Name(name) => match (self.place(name)?, self.symbol()) {
                (place, operator @ ("++" | "--")) => {
                    self.next().map(|_| Expr::Increment { place, by: step(operator), yields_old: true })?
                }
                (place, operator @ ("=" | "+=" | "-=" | "*=" | "/=" | "%=" | "^=")) => {
                    self.next()?;
                    Expr::Assign(
                        place,
                        (operator != "=").then(|| &operator[..1]),
                        Box::new(self.expression(ASSIGNMENT)?),
                    )
                }
                (place, _) => Expr::Read(place),
            },
            _ => return mistake(),
        })
    }
}

/// `print` drops an escape that it does not know.
fn unescape(mut text: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    while let Some((plain, escape)) = text.split_once_str("\\") {
        out.extend_from_slice(plain);
        text = escape;
        out.extend(
            text.split_off_first()
                .and_then(|letter| b"abfnqrt\\".find_byte(*letter))
                .map(|at| b"\x07\x08\x0c\n\"\r\t\\"[at]),
        );
    }
    [&out, text].concat()
}
