//! Compound commands and function definitions.

use std::sync::Arc;

use bstr::ByteSlice;

use super::ast::{
    Arithmetic, ArithmeticFor, ArmEnd, Case, CaseArm, Command, CommandKind, For, Function, If, List, While, Word,
};
use super::parser::{Parsed, Parser};
use super::word::Context;

impl Parser<'_> {
    /// The compound command at the cursor, if there is one, with its redirections.
    pub(super) fn compound_command(&mut self) -> Parsed<Option<Command>> {
        let keyword = self.bare_word();
        let rule: fn(&mut Self) -> Parsed<CommandKind> = match keyword {
            b"" if self.peek() == Some(b'(') => Self::parenthesized,
            b"{" => |parser| parser.list_until("}").map(CommandKind::Group),
            b"if" => Self::if_command,
            b"while" => |parser| parser.while_loop(false),
            b"until" => |parser| parser.while_loop(true),
            b"for" => Self::for_loop,
            b"select" => |parser| parser.word_loop().map(CommandKind::Select),
            b"case" => Self::case_command,
            b"[[" => |parser| parser.conditional().map(CommandKind::Conditional),
            _ => return Ok(None),
        };
        self.pos += keyword.len();
        let line = self.line();
        let kind = self.nested(rule)?;
        let line = if matches!(kind, CommandKind::Subshell(_)) { self.line() } else { line };
        let mut redirects = Vec::new();
        while let Some(redirect) = self.redirect()? {
            redirects.push(redirect);
        }
        Ok(Some(Command { kind, redirects, line }))
    }

    fn list_until(&mut self, keyword: &str) -> Parsed<List> {
        let list = self.list()?;
        self.expect_keyword(keyword)?;
        Ok(list)
    }

    fn parenthesized(&mut self) -> Parsed<CommandKind> {
        if let Some(arithmetic) = self.double_parenthesized()? {
            return Ok(CommandKind::Arithmetic(arithmetic));
        }
        self.pos += 1;
        let list = self.list()?;
        self.expect_operator(")")?;
        Ok(CommandKind::Subshell(list))
    }

    /// `((…))`. It is a subshell in parentheses instead if the two do not close together.
    pub(super) fn double_parenthesized(&mut self) -> Parsed<Option<Arithmetic>> {
        if !self.rest().starts_with(b"((") {
            return Ok(None);
        }
        self.guess(|parser| {
            let start = parser.pos;
            parser.pos += 2;
            let arithmetic = parser.arithmetic(Context::Arithmetic(b")"))?;
            if parser.peek().is_none() {
                return Err(parser.unclosed(start, ')'));
            }
            Ok(parser.eat("))").then_some(arithmetic))
        })
    }

    fn if_command(&mut self) -> Parsed<CommandKind> {
        let mut branches = vec![(self.list_until("then")?, self.list()?)];
        while self.eat_keyword("elif") {
            branches.push((self.list_until("then")?, self.list()?));
        }
        let otherwise = if self.eat_keyword("else") { Some(self.list()?) } else { None };
        self.expect_keyword("fi")?;
        Ok(CommandKind::If(If { branches, otherwise }))
    }

    fn while_loop(&mut self, until: bool) -> Parsed<CommandKind> {
        Ok(CommandKind::While(While { until, condition: self.list_until("do")?, body: self.list_until("done")? }))
    }

    fn for_loop(&mut self) -> Parsed<CommandKind> {
        self.skip_blanks();
        if !self.eat("((") {
            return self.word_loop().map(CommandKind::For);
        }
        let mut clause = |end| {
            let arithmetic = self.arithmetic(Context::Arithmetic(b";)"))?;
            if self.eat(end) { Ok(arithmetic) } else { Err(self.unexpected()) }
        };
        let (start, condition, step) = (clause(";")?, clause(";")?, clause("))")?);
        Ok(CommandKind::ArithmeticFor(Box::new(ArithmeticFor { start, condition, step, body: self.loop_body()? })))
    }

    fn word_loop(&mut self) -> Parsed<For> {
        self.expand_chained_alias()?;
        let name = self.required_word()?.text.to_str_lossy().into();
        self.skip_lines();
        self.expand_chained_alias()?;
        let mut words = None;
        if self.eat_keyword("in") {
            let words = words.insert(Vec::new());
            self.expand_chained_alias()?;
            while self.at_word() {
                words.push(self.word(Context::Command)?);
                self.skip_blanks();
            }
        }
        Ok(For { name, words, body: self.loop_body()? })
    }

    fn loop_body(&mut self) -> Parsed<List> {
        self.eat_operator(";");
        self.skip_lines();
        if self.eat_keyword("{") {
            return self.list_until("}");
        }
        self.expect_keyword("do")?;
        self.list_until("done")
    }

    fn case_command(&mut self) -> Parsed<CommandKind> {
        let subject = self.required_word()?;
        self.skip_lines();
        self.expect_keyword("in")?;
        let mut arms = Vec::new();
        loop {
            self.skip_lines();
            if self.eat_keyword("esac") {
                return Ok(CommandKind::Case(Case { subject, arms }));
            }
            arms.push(self.case_arm()?);
        }
    }

    fn case_arm(&mut self) -> Parsed<CaseArm> {
        if self.peek().is_none() {
            return Err(self.unexpected());
        }
        self.eat_operator("(");
        let mut patterns = vec![self.required_word()?];
        while self.eat_operator("|") {
            patterns.push(self.required_word()?);
        }
        self.expect_operator(")")?;
        let body = self.optional_list()?;
        let end = if self.eat_operator(";&") {
            ArmEnd::FallThrough
        } else if self.eat_operator(";;&") {
            ArmEnd::KeepMatching
        } else if self.eat_operator(";;") || self.bare_word() == b"esac" {
            ArmEnd::Stop
        } else {
            return Err(self.unexpected());
        };
        Ok(CaseArm { patterns, body, end })
    }

    pub(super) fn required_word(&mut self) -> Parsed<Word> {
        self.skip_blanks();
        if self.at_word() { self.word(Context::Command) } else { Err(self.unexpected_token()) }
    }

    pub(super) fn function_after_keyword(&mut self) -> Parsed<CommandKind> {
        let name = self.required_word()?;
        let after_name = self.pos;
        if !(self.eat_operator("(") && self.eat_operator(")")) {
            self.pos = after_name;
        }
        self.function_body(name)
    }

    pub(super) fn function_body(&mut self, name: Word) -> Parsed<CommandKind> {
        self.skip_lines();
        self.expand_aliases()?;
        match self.compound_command()? {
            Some(body) => Ok(CommandKind::Function(Arc::new(Function { name: name.text, body }))),
            None => Err(self.unexpected()),
        }
    }
}
