//! The operands of operators: literals, paths, calls, and the forms that start with a keyword.

use heimdall_json::{Value, parse_one};

use super::ast::{Expr, Generator};
use super::lexer::Kind;
use super::{Parsed, Parser};
use crate::builtins;
use crate::error::bad_key;

impl Parser<'_, '_> {
    pub(super) fn term(&mut self) -> Parsed<Expr> {
        let outer = self.nesting;
        self.deepen()?;
        let term = if self.eat("-") {
            let operand = self.term()?;
            let negated = operand.as_literal().and_then(Value::negated);
            negated.map_or_else(|| operand.pipe(Expr::Native(builtins::negate, Vec::new())), Expr::Literal)
        } else if self.eat("try") {
            let body = self.term()?;
            Expr::Try(Box::new([body, if self.eat("catch") { self.term()? } else { Expr::EMPTY }]))
        } else {
            let primary = self.primary()?;
            self.suffixes(primary)?
        };
        self.nesting = outer;
        Ok(term)
    }

    fn suffixes(&mut self, mut term: Expr) -> Parsed<Expr> {
        loop {
            if self.eat("?") {
                term = Expr::Try(Box::new([term, Expr::EMPTY]));
            } else if self.token.kind == Kind::Field || matches!(self.token.text, "." | "[") {
                term = self.step(term)?;
            } else {
                return Ok(term);
            }
            self.deepen()?;
        }
    }

    /// One step of a path. A `?` right after it forgives only that step.
    fn step(&mut self, target: Expr) -> Parsed<Expr> {
        self.eat(".");
        let key = if self.token.kind == Kind::Field {
            Expr::literal(&self.advance().text[1..])
        } else if !self.eat("[") {
            self.string()?
        } else if self.eat("]") {
            return Ok(Expr::Each(Box::new(target), self.eat("?")));
        } else {
            let has_start = self.token.text != ":";
            let mut key = if has_start { self.query()? } else { Expr::Literal(Value::Null) };
            if self.eat(":") {
                let end = if has_start && self.token.text == "]" { Expr::Literal(Value::Null) } else { self.query()? };
                key = Expr::object(vec![Expr::literal("start"), key, Expr::literal("end"), end]);
            }
            self.expect("]")?;
            key
        };
        Ok(Expr::Index(Box::new([target, key]), self.eat("?")))
    }

    fn primary(&mut self) -> Parsed<Expr> {
        let token = self.token;
        match (token.kind, token.text) {
            (Kind::Field, _) => Ok(Expr::Identity),
            (Kind::Number, text) => {
                self.advance();
                Ok(Expr::Literal(Value::parse_number(text.as_bytes()).unwrap_or_default()))
            }
            (Kind::Variable, name) => {
                self.advance();
                Ok(self.variable(name, token.start))
            }
            (Kind::Format, name) if self.following() != "\"" => {
                self.advance();
                Ok(builtins::format_call(&name[1..]))
            }
            (Kind::Format, _) | (_, "\"") => self.string(),
            (Kind::Name, _) => {
                self.advance();
                let arguments = if self.token.text == "(" { self.arguments()? } else { Vec::new() };
                self.call(token, arguments)
            }
            (_, ".") => {
                // Before a string, the dot is part of a step.
                if !self.following().starts_with(['"', '@']) {
                    self.advance();
                }
                Ok(Expr::Identity)
            }
            (_, "..") => {
                self.advance();
                Ok(Expr::Generator(Generator::Descend, Vec::new()))
            }
            (_, "(") => self.enclosed(")"),
            (_, "[") if self.following() == "]" => {
                self.advance();
                self.advance();
                Ok(Expr::EMPTY.collect())
            }
            (_, "[") => self.enclosed("]").map(Expr::collect),
            (_, "{") => self.object(),
            (_, "if") => self.conditional(),
            (_, "reduce" | "foreach") => self.fold(),
            (_, "break") => {
                self.advance();
                let label = self.expect_kind(Kind::Variable, "BINDING")?;
                let label = self.variable(&format!("$*label-{}", &label.text[1..]), token.start);
                Ok(label.pipe(Expr::Native(builtins::raise, Vec::new())))
            }
            _ => Err(self.unexpected(if self.previous_end == 0 { "end of file" } else { "" })),
        }
    }

    /// The text of the token after the present one.
    fn following(&self) -> &str {
        super::Token::read(self.source, self.token.end()).text
    }

    /// What lies between the present token and `closer`.
    fn enclosed(&mut self, closer: &str) -> Parsed<Expr> {
        self.advance();
        let query = self.query()?;
        self.expect(closer)?;
        Ok(query)
    }

    fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        self.expect("(")?;
        let mut arguments = vec![self.query()?];
        while self.eat(";") {
            arguments.push(self.query()?);
        }
        self.expect(")")?;
        Ok(arguments)
    }

    /// From `if` or `elif` to `end`.
    fn conditional(&mut self) -> Parsed<Expr> {
        self.deepen()?;
        let (condition, then) = (self.enclosed("then")?, self.query()?);
        let otherwise = match self.token.text {
            "elif" => self.conditional()?,
            "else" => self.enclosed("end")?,
            _ => self.expect("end").map(|()| Expr::Identity)?,
        };
        Ok(condition.choose(then, otherwise))
    }

    /// `reduce` and `foreach`. The start does not see the variables.
    fn fold(&mut self) -> Parsed<Expr> {
        let is_reduce = self.advance().text == "reduce";
        let source = self.expression()?;
        let (binding, variables) = self.binding(source)?;
        self.expect("(")?;
        let (start, outer) = (self.query()?, self.scope());
        self.expect(";")?;
        variables.into_iter().for_each(|name| self.bind(name));
        let update = self.query()?;
        let fold = if is_reduce {
            Expr::Reduce(Box::new((binding, [start, update])))
        } else {
            let extract = if self.eat(";") { self.query()? } else { Expr::Identity };
            Expr::Foreach(Box::new((binding, [start, update, extract])))
        };
        self.leave(outer);
        self.expect(")")?;
        Ok(fold)
    }

    fn object(&mut self) -> Parsed<Expr> {
        self.expect("{")?;
        let mut parts = Vec::new();
        while !self.eat("}") {
            parts.extend(self.entry()?);
            if self.token.text != "}" && !self.eat(",") {
                return Err(self.unexpected("'}'"));
            }
        }
        Ok(Expr::object(parts))
    }

    fn entry(&mut self) -> Parsed<[Expr; 2]> {
        let first = self.token;
        let key = if first.kind == Kind::Variable { self.primary()? } else { self.key()? };
        if self.eat(":") {
            return Ok([key, self.entry_value()?]);
        }
        if first.kind == Kind::Variable {
            return Ok([Expr::literal(&first.text[1..]), key]);
        }
        if first.text == "(" {
            return Err(self.unexpected("':'"));
        }
        let value = key.as_literal().map_or(Expr::ValueOfKey, |name| Expr::Identity.index(Expr::Literal(name.clone())));
        Ok([key, value])
    }

    fn entry_value(&mut self) -> Parsed<Expr> {
        self.deepen()?;
        let value = self.expression()?;
        let value = if self.eat("|") { value.pipe(self.entry_value()?) } else { value };
        self.nesting -= 1;
        Ok(value)
    }

    /// The key of an entry, in an object or in a pattern.
    pub(super) fn key(&mut self) -> Parsed<Expr> {
        let start = self.token.start;
        match (self.token.kind, self.token.text) {
            (Kind::Name | Kind::Keyword, _) => Ok(Expr::literal(self.advance().text)),
            (Kind::Format, _) | (_, "\"") => self.string(),
            (_, "(") => {
                let key = self.enclosed(")")?;
                if let Some(value) = key.as_literal().filter(|value| value.as_str().is_none()) {
                    self.report(start + 1..self.previous_end - 1, &bad_key(value));
                }
                Ok(key)
            }
            (Kind::Number | Kind::Field, _) => {
                self.expression()?;
                Err(self.report(start..self.previous_end, "May need parentheses around object key expression"))
            }
            _ => Err(self.unexpected("")),
        }
    }

    /// A string, perhaps after the `@format` for what is put into it.
    pub(super) fn string(&mut self) -> Parsed<Expr> {
        let format = if self.token.kind == Kind::Format { &self.advance().text[1..] } else { "text" };
        if self.token.text != "\"" {
            return Err(self.unexpected("FORMAT or QQSTRING_START or '['"));
        }
        let (opening, mut at) = (self.token.start, self.token.end());
        let (mut parts, mut text) = (Vec::new(), String::new());
        loop {
            let Some(plain) = self.source[at..].find(['"', '\\']) else {
                return Err(self.report(
                    opening..self.source.len(),
                    "syntax error, unexpected end of file, expecting QQSTRING_END",
                ));
            };
            text.push_str(&self.source[at..at + plain]);
            at += plain;
            if self.source[at..].starts_with('"') {
                break;
            } else if !self.source[at..].starts_with("\\(") {
                at = self.escapes(at, &mut text)?;
                continue;
            }
            self.resume_at(at + 2);
            parts.push(Expr::literal(std::mem::take(&mut text)));
            parts.push(self.query()?.pipe(builtins::format_call(format)));
            if self.token.text != ")" {
                return Err(self.unexpected("')'"));
            }
            at = self.token.end();
        }
        self.resume_at(at + 1);
        if parts.is_empty() {
            return Ok(Expr::literal(text));
        }
        parts.push(Expr::literal(text));
        Ok(Expr::Native(builtins::concatenate, parts))
    }

    /// Reads a run of JSON's escapes as one, since two can spell one character. Gives its end.
    fn escapes(&mut self, start: usize, text: &mut String) -> Parsed<usize> {
        let mut end = start;
        loop {
            end += match &self.source.as_bytes()[end..] {
                [b'\\', b'u', rest @ ..] => 2 + rest.iter().take(4).take_while(|c| c.is_ascii_alphanumeric()).count(),
                [b'\\', b'(', ..] => break,
                [b'\\', ..] => 1 + self.source[end + 1..].ceil_char_boundary(1),
                _ => break,
            };
        }
        match parse_one(format!("\"{}\"", &self.source[start..end]).as_bytes()) {
            Ok(value) => text.push_str(value.as_str().unwrap_or_default()),
            Err(message) => return Err(self.report(start..end, &message)),
        }
        Ok(end)
    }
}
