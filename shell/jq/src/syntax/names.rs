//! What is in scope, and what a variable or a call refers to.

use heimdall_json::Value;

use super::ast::Expr;
use super::lexer::Token;
use super::{Parsed, Parser};
use crate::builtins;

#[derive(Clone)]
pub(super) struct Name {
    /// A variable's has its `$`.
    pub text: String,
    pub meaning: Meaning,
    /// How many bindings there are where it is declared, its own included.
    bindings: usize,
}

#[derive(Clone)]
pub(super) enum Meaning {
    Binding,
    /// Imported data.
    Constant(Value),
    Function {
        function: usize,
        arity: usize,
    },
    Parameter {
        function: usize,
        index: usize,
    },
}

/// A state of the scope to go back to.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    names: usize,
    bindings: usize,
}

impl Parser<'_, '_> {
    pub(super) fn scope(&self) -> Scope {
        Scope { names: self.names.len(), bindings: self.bindings }
    }

    pub(super) fn leave(&mut self, outer: Scope) {
        self.names.truncate(outer.names);
        self.bindings = outer.bindings;
    }

    pub(super) fn declare(&mut self, text: impl Into<String>, meaning: Meaning) {
        self.names.push(Name { text: text.into(), meaning, bindings: self.bindings });
    }

    /// Declares something that gets its value when the program runs.
    pub(super) fn bind(&mut self, text: impl Into<String>) {
        self.bindings += 1;
        self.declare(text, Meaning::Binding);
    }

    /// `name` has its `$`. The program has it from the offset `start` up to the present token.
    pub(super) fn variable(&mut self, name: &str, start: usize) -> Expr {
        if name == "$__loc__" {
            return Expr::Literal(Value::object([("file", self.file.into()), ("line", self.line_at(start).into())]));
        }
        match self.names.iter().rfind(|known| known.text == name) {
            Some(Name { meaning: Meaning::Constant(value), .. }) => Expr::Literal(value.clone()),
            Some(known) => Expr::Variable(self.bindings - known.bindings),
            None if let Some(value) = self.compiler.globals.get(&name[1..]) => Expr::Literal(value.clone()),
            None if name == "$ENV" => Expr::Native(builtins::environment, Vec::new()),
            None => {
                self.report(start..self.previous_end, &format!("{name} is not defined"));
                Expr::Identity
            }
        }
    }

    pub(super) fn call(&mut self, name: Token, arguments: Vec<Expr>) -> Parsed<Expr> {
        let count = arguments.len();
        for known in self.names.iter().rev().filter(|known| known.text == name.text) {
            let slot = self.bindings - known.bindings;
            match known.meaning {
                Meaning::Function { function, arity } if arity == count => {
                    return Ok(Expr::Call { function, scope: (known.bindings > 0).then_some(slot), arguments });
                }
                Meaning::Parameter { function, index } if count == 0 => {
                    self.compiler.functions[function].parameters[index].is_called = true;
                    return Ok(Expr::Parameter(slot));
                }
                _ => {}
            }
        }
        let arguments = match builtins::call(name.text, arguments) {
            Ok(call) => return Ok(call),
            Err(arguments) => arguments,
        };
        let key = (name.text.to_owned(), count);
        let function = if let Some(function) = self.compiler.prelude.get(&key) {
            *function
        } else if let Some(source) = builtins::definition(name.text, count) {
            let function = Parser::new(self.compiler, source, "<builtin>").definition()?;
            self.compiler.prelude.insert(key, function);
            function
        } else {
            self.report(name.start..name.end(), &format!("{}/{count} is not defined", name.text));
            return Ok(Expr::Identity);
        };
        Ok(Expr::Call { function, scope: None, arguments })
    }
}
