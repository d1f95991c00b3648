//! Parses awk's expressions, from the loosest operator to the tightest.

use std::rc::Rc;

use super::{Parser, Result};
use crate::ast::{Arithmetic, Comparison, Expr, Place, Source, Variable, special};
use crate::builtin::Builtin;
use crate::lexer::Token;
use crate::pattern::Pattern;
use crate::value::Value;

/// How tightly a binary operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Or,
    And,
    In,
    Match,
    Compare,
    PipeIntoGetline,
    Concat,
    Add,
    Multiply,
    Unary,
}

impl Parser {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.nested(|parser| {
            let condition = parser.binary(Level::Or)?;
            if !parser.eat("?") {
                return Ok(condition);
            }
            let yes = parser.expression()?;
            parser.skip_newlines();
            parser.expect(":")?;
            Ok(Expr::Conditional(Box::new([condition, yes, parser.expression()?])))
        })
    }

    pub(super) fn expression_list(&mut self) -> Result<Vec<Expr>> {
        let mut list = vec![self.expression()?];
        while self.eat(",") {
            list.push(self.expression()?);
        }
        Ok(list)
    }

    /// A list up to its closing bracket, inside which `>` compares again.
    fn enclosed_list(&mut self, close: &str) -> Result<Vec<Expr>> {
        let in_print = std::mem::replace(&mut self.in_print, false);
        let list = self.expression_list()?;
        self.in_print = in_print;
        self.expect(close)?;
        Ok(list)
    }

    pub(super) fn concatenation(&mut self) -> Result<Expr> {
        self.binary(Level::Concat)
    }

    /// The level of the operator that comes next, and the level that its right operand must have.
    fn next_operator(&self) -> Option<(Level, Level)> {
        Some(match self.peek() {
            Token::Symbol("||") => (Level::Or, Level::And),
            Token::Symbol("&&") => (Level::And, Level::In),
            Token::Symbol("in") => (Level::In, Level::Match),
            Token::Symbol("~" | "!~") => (Level::Match, Level::Compare),
            Token::Symbol(">") if self.in_print => return None,
            Token::Symbol("<" | "<=" | "==" | "!=" | ">=" | ">") => (Level::Compare, Level::PipeIntoGetline),
            Token::Symbol("|" | "|&") if *self.peek_at(1) == Token::Symbol("getline") => {
                (Level::PipeIntoGetline, Level::Concat)
            }
            Token::Symbol("+" | "-") => (Level::Add, Level::Multiply),
            Token::Symbol("*" | "/" | "%") => (Level::Multiply, Level::Unary),
            Token::Symbol("$" | "(" | "!" | "++" | "--" | "@") => (Level::Concat, Level::Add),
            Token::Symbol(_) | Token::Newline | Token::End => return None,
            _ => (Level::Concat, Level::Add),
        })
    }

    fn binary(&mut self, lowest: Level) -> Result<Expr> {
        let depth = self.depth;
        let mut left = self.unary()?;
        while let Some((level, right_level)) = self.next_operator().filter(|(level, _)| *level >= lowest) {
            if level == Level::Concat {
                let mut parts = if let Expr::Concat(parts) = left { parts } else { vec![left] };
                parts.push(self.nested(|parser| parser.binary(right_level))?);
                left = Expr::Concat(parts);
                continue;
            }
            self.deepen()?;
            let symbol = self.symbol();
            self.position += 1;
            left = match level {
                Level::In => Expr::In(if let Expr::Group(keys) = left { keys } else { vec![left] }, self.array()?),
                Level::PipeIntoGetline => {
                    self.position += 1;
                    Expr::Getline(Source::Command(Box::new(left)), self.getline_target()?)
                }
                _ => combine(symbol, Box::new([left, self.binary(right_level)?])),
            };
        }
        self.depth = depth;
        Ok(left)
    }

    pub(super) fn unary(&mut self) -> Result<Expr> {
        self.signed(Self::unary, Self::power)
    }

    /// A sign or `!` before `operand`, or else `otherwise`.
    fn signed(
        &mut self,
        operand: fn(&mut Self) -> Result<Expr>,
        otherwise: fn(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let symbol = self.symbol();
        if !matches!(symbol, "!" | "-" | "+") {
            return otherwise(self);
        }
        self.position += 1;
        let operand = Box::new(self.nested(operand)?);
        Ok(match symbol {
            "!" => Expr::Not(operand),
            "-" => Expr::Negate(operand),
            _ => Expr::Negate(Box::new(Expr::Negate(operand))),
        })
    }

    fn power(&mut self) -> Result<Expr> {
        let base = self.postfix()?;
        if self.eat("^") || self.eat("**") {
            return Ok(Expr::Arithmetic(Arithmetic::Power, Box::new([base, self.nested(Self::unary)?])));
        }
        Ok(base)
    }

    /// An assignment binds tightly on its left and loosely on its right, as in `a && b = c || d`.
    fn postfix(&mut self) -> Result<Expr> {
        let place = match self.primary()? {
            Expr::Place(place) => place,
            other => return Ok(other),
        };
        let symbol = self.symbol();
        self.position += 1;
        Ok(match symbol {
            "++" | "--" => Expr::Increment { place, by: if symbol == "++" { 1.0 } else { -1.0 }, yields_old: true },
            "=" => assignment(place, self.expression()?),
            "+=" | "-=" | "*=" | "/=" | "%=" | "^=" | "**=" => {
                Expr::Update(place, arithmetic(symbol.trim_end_matches('=')), Box::new(self.expression()?))
            }
            _ => {
                self.position -= 1;
                Expr::Place(place)
            }
        })
    }

    fn primary(&mut self) -> Result<Expr> {
        let token = self.peek().clone();
        self.position += 1;
        Ok(match token {
            Token::Number(number) => Expr::Constant(Value::Number(number)),
            Token::String(text) => Expr::Constant(text.into()),
            Token::Regex(source) => Expr::Regex(self.pattern(&source)?),
            Token::Symbol("$") => Expr::Place(Place::Field(Box::new(self.nested(Self::field_index)?))),
            Token::Symbol("(") => Expr::Group(self.enclosed_list(")")?),
            Token::Symbol(symbol @ ("++" | "--")) => match self.nested(Self::primary)? {
                Expr::Place(place) => {
                    Expr::Increment { place, by: if symbol == "++" { 1.0 } else { -1.0 }, yields_old: false }
                }
                _ => return Err(self.unexpected()),
            },
            Token::Symbol("getline") => {
                let target = self.getline_target()?;
                let file = if self.eat("<") { Some(self.nested(|parser| parser.binary(Level::Add))?) } else { None };
                Expr::Getline(file.map_or(Source::Main, |file| Source::File(Box::new(file))), target)
            }
            Token::Symbol("@") => match self.peek().clone() {
                Token::Regex(source) => {
                    self.position += 1;
                    Expr::Constant(Value::Regex(self.pattern(&source)?))
                }
                _ => {
                    let name = self.name()?;
                    Expr::IndirectCall(self.variable(&name), self.arguments()?)
                }
            },
            Token::Name(name) | Token::Call(name) if let Some(builtin) = Builtin::named(&name) => {
                self.builtin(builtin, &name)?
            }
            Token::Call(name) => self.call(name)?,
            Token::Name(name) => Expr::Place(self.subscripted(&name)?),
            _ => {
                self.position -= 1;
                return Err(self.unexpected());
            }
        })
    }

    fn field_index(&mut self) -> Result<Expr> {
        self.signed(Self::field_index, Self::primary)
    }

    fn pattern(&mut self, source: &[u8]) -> Result<Rc<Pattern>> {
        Pattern::new(source, self.bytes).map_err(|message| {
            self.position -= 1;
            self.error(message)
        })
    }

    fn getline_target(&mut self) -> Result<Option<Place>> {
        if !matches!(self.peek(), Token::Name(_) | Token::Symbol("$")) {
            return Ok(None);
        }
        match self.nested(Self::primary)? {
            Expr::Place(place) => Ok(Some(place)),
            _ => Err(self.unexpected()),
        }
    }

    fn subscripted(&mut self, name: &str) -> Result<Place> {
        if name == "NF" {
            return Ok(Place::FieldCount);
        }
        let depth = self.depth;
        let mut place = Place::Variable(self.variable(name));
        while self.eat("[") {
            self.deepen()?;
            self.note_array(&place);
            place = Place::Element(Box::new(place), self.enclosed_list("]")?);
        }
        self.depth = depth;
        Ok(place)
    }

    pub(super) fn array(&mut self) -> Result<Place> {
        let name = self.name()?;
        let place = self.subscripted(&name)?;
        self.note_array(&place);
        Ok(place)
    }

    fn arguments(&mut self) -> Result<Vec<Expr>> {
        self.expect("(")?;
        if self.eat(")") { Ok(Vec::new()) } else { self.enclosed_list(")") }
    }

    fn call(&mut self, name: String) -> Result<Expr> {
        let callee = self.function_slot(name);
        let arguments = self.arguments()?;
        for (position, argument) in arguments.iter().enumerate() {
            if let (Some(caller), Expr::Place(Place::Variable(Variable::Local(slot)))) = (self.function, argument) {
                self.handed_on.push([(caller, *slot), (callee, position)]);
            }
        }
        Ok(Expr::Call(callee, arguments))
    }

    fn builtin(&mut self, builtin: Builtin, name: &str) -> Result<Expr> {
        let bare = builtin == Builtin::Length && self.symbol() != "(";
        let arguments = if bare { Vec::new() } else { self.arguments()? };
        if !builtin.arity().contains(&arguments.len()) {
            self.position -= 1;
            return Err(self.error(format!("{} is invalid as number of arguments for {name}", arguments.len())));
        }
        for argument in builtin.array_arguments().iter().filter_map(|&position| arguments.get(position)) {
            if let Expr::Place(place) = argument {
                self.note_array(place);
            }
        }
        Ok(Expr::Builtin(builtin, arguments))
    }
}

fn assignment(place: Place, value: Expr) -> Expr {
    match (place, value) {
        (Place::Variable(variable), Expr::Concat(mut parts))
            if !matches!(variable, Variable::Global(..=special::IGNORECASE))
                && matches!(parts[0], Expr::Place(Place::Variable(first)) if first == variable) =>
        {
            parts.remove(0);
            Expr::Append(variable, parts)
        }
        (place, value) => Expr::Assign(place, Box::new(value)),
    }
}

fn combine(symbol: &str, operands: Box<[Expr; 2]>) -> Expr {
    match symbol {
        "||" => Expr::Or(operands),
        "&&" => Expr::And(operands),
        "~" => Expr::Matches(operands),
        "!~" => Expr::Not(Box::new(Expr::Matches(operands))),
        "<" => Expr::Compare(Comparison::Less, operands),
        "<=" => Expr::Compare(Comparison::LessOrEqual, operands),
        "==" => Expr::Compare(Comparison::Equal, operands),
        "!=" => Expr::Compare(Comparison::NotEqual, operands),
        ">=" => Expr::Compare(Comparison::GreaterOrEqual, operands),
        ">" => Expr::Compare(Comparison::Greater, operands),
        _ => Expr::Arithmetic(arithmetic(symbol), operands),
    }
}

fn arithmetic(symbol: &str) -> Arithmetic {
    match symbol {
        "+" => Arithmetic::Add,
        "-" => Arithmetic::Subtract,
        "*" => Arithmetic::Multiply,
        "/" => Arithmetic::Divide,
        "%" => Arithmetic::Remainder,
        _ => Arithmetic::Power,
    }
}
