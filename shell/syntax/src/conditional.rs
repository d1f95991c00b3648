//! The inside of `[[ … ]]`.

use std::mem;

use bstr::ByteSlice;

use super::SyntaxError;
use super::ast::{Condition, Word};
use super::parser::{Parsed, Parser};
use super::word::Context;

/// The letters of the one-operand tests, as in `-f`.
pub const UNARY_TESTS: &[u8] = b"abcdefghknoprstuvwxzGLNORS";
/// The two-operand tests of `test`. `[[` adds `=~`.
pub const BINARY_TESTS: [&str; 14] =
    ["=", "==", "!=", "<", ">", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef"];

impl Parser<'_> {
    /// Reads what follows `[[`.
    pub(super) fn conditional(&mut self) -> Parsed<Condition> {
        let condition = self.any_condition()?;
        if self.eat_keyword("]]") { Ok(condition) } else { Err(self.bad_condition("syntax error")) }
    }

    fn any_condition(&mut self) -> Parsed<Condition> {
        self.joined("||", Condition::Any, |parser| parser.joined("&&", Condition::All, Self::condition))
    }

    fn joined(
        &mut self,
        operator: &str,
        join: fn(Vec<Condition>) -> Condition,
        operand: fn(&mut Self) -> Parsed<Condition>,
    ) -> Parsed<Condition> {
        let mut operands = Vec::new();
        loop {
            operands.push(operand(self)?);
            self.skip_lines();
            if !self.eat_operator(operator) {
                return Ok(if operands.len() == 1 { operands.remove(0) } else { join(operands) });
            }
        }
    }

    fn condition(&mut self) -> Parsed<Condition> {
        self.skip_lines();
        if self.eat_keyword("!") {
            return Ok(Condition::Not(Box::new(self.nested(Self::condition)?)));
        }
        if self.eat_operator("(") {
            let inner = self.nested(Self::any_condition)?;
            if !self.eat_operator(")") {
                return Err(self.bad_condition("expected `)'"));
            }
            return Ok(Condition::Group(Box::new(inner)));
        }
        let left = self.condition_operand()?;
        if let [b'-', letter] = *left.text
            && UNARY_TESTS.contains(&letter)
        {
            return Ok(Condition::Unary(letter, self.condition_operand()?));
        }
        self.skip_blanks();
        if self.bare_word() == b"]]" || matches!(self.operator(), Some("&&" | "||" | ")")) {
            return Ok(Condition::Unary(b'n', left));
        }
        if self.eat_keyword("=~") {
            self.skip_blanks();
            let absent = self.bare_word() == b"]]";
            let regex = self.word(Context::Regex)?;
            if absent || regex.text.is_empty() {
                return Err(self.bad_condition("missing operand"));
            }
            return Ok(Condition::Binary(left, "=~", regex));
        }
        match BINARY_TESTS.into_iter().find(|operator| self.eat_operator(operator) || self.eat_keyword(operator)) {
            Some(operator) => {
                let extglob = self.extglob || matches!(operator, "=" | "==" | "!=");
                let outer = mem::replace(&mut self.extglob, extglob);
                let right = self.condition_operand();
                self.extglob = outer;
                Ok(Condition::Binary(left, operator, right?))
            }
            None => Err(self.bad_condition("binary operator expected")),
        }
    }

    fn condition_operand(&mut self) -> Parsed<Word> {
        self.skip_blanks();
        if !self.at_word() || self.bare_word() == b"]]" {
            return Err(self.bad_condition("missing operand"));
        }
        self.word(Context::Command)
    }

    fn bad_condition(&mut self, problem: &str) -> SyntaxError {
        let error = self.unexpected();
        if error.incomplete {
            return error;
        }
        let token = self.operator().map_or_else(|| self.bare_word().to_str_lossy(), Into::into);
        SyntaxError { message: format!("{problem} in conditional expression, near `{}'", token.trim()), ..error }
    }
}
