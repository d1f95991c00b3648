//! Pipes, commas, definitions and operators, from the loosest to the tightest.

use super::ast::{Expr, Function, Parameter};
use super::lexer::Kind;
use super::names::Meaning;
use super::{Parsed, Parser};
use crate::operators::Operator;

const ALTERNATIVE: u8 = 1;
const ASSIGNMENT: u8 = 2;
const COMPARISON: u8 = 5;

/// How tightly an operator binds.
fn strength(sign: &str) -> Option<u8> {
    Some(match sign {
        "//" => ALTERNATIVE,
        "=" | "|=" | "+=" | "-=" | "*=" | "/=" | "%=" | "//=" => ASSIGNMENT,
        "or" => 3,
        "and" => 4,
        "==" | "!=" | "<" | "<=" | ">" | ">=" => COMPARISON,
        "+" | "-" => 6,
        "*" | "/" | "%" => 7,
        _ => return None,
    })
}

fn combine(sign: &str, left: Expr, right: Expr) -> Expr {
    let truth = |expr: Expr| expr.choose(Expr::literal(true), Expr::literal(false));
    match sign {
        "or" => left.choose(Expr::literal(true), truth(right)),
        "and" => left.choose(truth(right), Expr::literal(false)),
        "//" => Expr::Alternative(Box::new([left, right])),
        "|=" => Expr::Update(Box::new([left, right])),
        _ if strength(sign) == Some(ASSIGNMENT) => {
            Expr::Assign(Operator::written(sign.trim_end_matches('=')), Box::new([left, right]))
        }
        _ => Expr::Binary(Operator::written(sign), Box::new([left, right])),
    }
}

impl Parser<'_, '_> {
    /// A whole expression. What it defines goes out of scope at its end.
    pub(super) fn query(&mut self) -> Parsed<Expr> {
        let (outer_nesting, outer_scope) = (self.nesting, self.scope());
        self.deepen()?;
        while self.token.text == "def" {
            self.definition()?;
        }
        let mut parts = vec![self.operand_of_comma()?];
        while self.eat(",") {
            parts.push(self.operand_of_comma()?);
        }
        let mut query = if parts.len() == 1 { parts.remove(0) } else { Expr::Comma(parts) };
        if self.eat("|") {
            query = query.pipe(self.query()?);
        }
        self.nesting = outer_nesting;
        self.leave(outer_scope);
        Ok(query)
    }

    /// `def`, `label` and `as` reach as far to the right as they can.
    fn operand_of_comma(&mut self) -> Parsed<Expr> {
        if self.token.text == "def" {
            return self.query();
        }
        let outer = self.scope();
        let operand = if self.eat("label") {
            let label = self.expect_kind(Kind::Variable, "BINDING")?;
            self.expect("|")?;
            self.bind(format!("$*label-{}", &label.text[1..]));
            Expr::Label(Box::new(self.query()?))
        } else {
            let source = self.operation(ALTERNATIVE)?;
            if self.token.text != "as" {
                return Ok(source);
            }
            let (binding, variables) = self.binding(source)?;
            self.expect("|")?;
            variables.into_iter().for_each(|name| self.bind(name));
            Expr::Bind(Box::new((binding, self.query()?)))
        };
        self.leave(outer);
        Ok(operand)
    }

    /// An expression of operators, without `|`, `,` or `as`.
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.operation(ALTERNATIVE)
    }

    fn operation(&mut self, weakest: u8) -> Parsed<Expr> {
        let outer = self.nesting;
        let mut left = self.term()?;
        while let Some(level) = strength(self.token.text).filter(|level| *level >= weakest) {
            self.deepen()?;
            let sign = self.advance().text;
            let right = self.operation(if level == ALTERNATIVE { level } else { level + 1 })?;
            if matches!(level, ASSIGNMENT | COMPARISON) && strength(self.token.text) == Some(level) {
                return Err(self.unexpected(""));
            }
            left = combine(sign, left, right);
        }
        self.nesting = outer;
        Ok(left)
    }

    /// `def name(parameters): body;`, which stays in scope. Gives the function's number.
    pub(super) fn definition(&mut self) -> Parsed<usize> {
        self.expect("def")?;
        let name = self.expect_kind(Kind::Name, "IDENT")?.text;
        let mut names = Vec::new();
        if self.eat("(") {
            while names.is_empty() || self.eat(";") {
                if !matches!(self.token.kind, Kind::Name | Kind::Variable) {
                    return Err(self.unexpected("IDENT or BINDING"));
                }
                names.push(self.advance().text);
            }
            self.expect(")")?;
        }
        self.expect(":")?;

        let function = self.compiler.functions.len();
        let parameters = names.iter().map(|name| Parameter { is_value: name.starts_with('$'), is_called: false });
        self.compiler.functions.push(Function { parameters: parameters.collect(), body: Expr::Identity });
        self.declare(name, Meaning::Function { function, arity: names.len() });
        let outer = self.scope();
        for (index, name) in names.into_iter().enumerate() {
            // `$name` and `name` share a binding, which holds both the value and the argument.
            self.bind(name);
            self.declare(name.trim_start_matches('$'), Meaning::Parameter { function, index });
        }
        self.compiler.functions[function].body = self.query()?;
        self.leave(outer);
        self.expect(";")?;
        Ok(function)
    }
}
