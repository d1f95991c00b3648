//! What follows `as`: variables, and patterns that take arrays and objects apart.

use indexmap::IndexSet;

use super::ast::{Binding, Expr, Pattern};
use super::lexer::Kind;
use super::{Parsed, Parser};

impl<'s> Parser<'s, '_> {
    /// Reads `as` and the patterns. Also gives their variables, which the caller brings into scope in that order.
    pub(super) fn binding(&mut self, source: Expr) -> Parsed<(Binding, IndexSet<&'s str>)> {
        self.expect("as")?;
        let (mut patterns, mut variables) = (Vec::new(), IndexSet::new());
        while patterns.is_empty() || self.eat("?") {
            if !patterns.is_empty() {
                self.expect("//")?;
            }
            let mut pattern = Pattern::default();
            self.pattern(0, &mut pattern, &mut variables)?;
            patterns.push(pattern);
        }
        for pattern in &mut patterns {
            pattern.variables.resize(variables.len(), None);
        }
        Ok((Binding { source, patterns }, variables))
    }

    fn pattern(&mut self, part: usize, pattern: &mut Pattern, variables: &mut IndexSet<&'s str>) -> Parsed<()> {
        self.deepen()?;
        if self.eat("[") {
            for index in 0usize.. {
                pattern.steps.push((part, Expr::literal(index)));
                self.pattern(pattern.steps.len(), pattern, variables)?;
                if !self.eat(",") {
                    break;
                }
            }
            self.expect("]")?;
        } else if self.eat("{") {
            self.entry_pattern(part, pattern, variables)?;
            while self.eat(",") {
                self.entry_pattern(part, pattern, variables)?;
            }
            self.expect("}")?;
        } else {
            let name = self.expect_kind(Kind::Variable, "BINDING or '[' or '{'")?.text;
            let (index, _) = variables.insert_full(name);
            pattern.variables.resize(variables.len(), None);
            pattern.variables[index] = Some(part);
        }
        self.nesting -= 1;
        Ok(())
    }

    fn entry_pattern(&mut self, part: usize, pattern: &mut Pattern, variables: &mut IndexSet<&'s str>) -> Parsed<()> {
        let is_variable = self.token.kind == Kind::Variable;
        pattern.steps.push((part, if is_variable { Expr::literal(&self.token.text[1..]) } else { self.key()? }));
        let child = pattern.steps.len();
        if is_variable {
            self.pattern(child, pattern, variables)?;
            if self.token.text != ":" {
                return Ok(());
            }
        }
        self.expect(":")?;
        self.pattern(child, pattern, variables)
    }
}
