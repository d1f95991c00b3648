//! Lists, `&&` and `||`, pipelines, and the choice of which command follows.

use std::sync::Arc;

use super::ast::{
    AndOr, Command, CommandKind, Connector, Descriptor, List, Part, Pipeline, Redirect, RedirectKind, Timing, Word,
};
use super::parser::{Parsed, Parser};

/// Bash's reserved words.
pub const KEYWORDS: [&str; 22] = [
    "if", "then", "else", "elif", "fi", "case", "esac", "for", "select", "while", "until", "do", "done", "in",
    "function", "time", "{", "}", "!", "[[", "]]", "coproc",
];

impl Parser<'_> {
    /// Commands up to and including a line end.
    pub(super) fn line_of_commands(&mut self) -> Parsed<List> {
        let mut list = List::default();
        let mut separated = true;
        loop {
            self.skip_blanks();
            if separated {
                self.expand_aliases()?;
            }
            if self.peek().is_none() || self.eat("\n") {
                self.here_document_bodies();
                return Ok(list);
            }
            if !separated {
                return Err(self.unexpected());
            }
            separated = self.list_item(&mut list)?;
        }
    }

    /// Commands up to a closing keyword or operator, which is left unread. There may be none.
    pub(super) fn optional_list(&mut self) -> Parsed<List> {
        let mut list = List::default();
        loop {
            self.skip_lines();
            while self.expand_aliases()? {
                self.skip_lines();
            }
            if self.at_list_end() || !(self.list_item(&mut list)? || self.peek() == Some(b'\n')) {
                return Ok(list);
            }
        }
    }

    pub(super) fn list(&mut self) -> Parsed<List> {
        let list = self.optional_list()?;
        if list.items.is_empty() { Err(self.unexpected()) } else { Ok(list) }
    }

    fn at_list_end(&self) -> bool {
        self.peek().is_none() || matches!(self.operator(), Some(")" | ";;" | ";&" | ";;&")) || self.at_closing_keyword()
    }

    fn at_closing_keyword(&self) -> bool {
        matches!(self.bare_word(), b"then" | b"else" | b"elif" | b"fi" | b"do" | b"done" | b"esac" | b"}")
    }

    /// Adds one item. Returns whether a `;` or `&` followed it.
    fn list_item(&mut self, list: &mut List) -> Parsed<bool> {
        let first = self.pipeline()?;
        let mut rest = Vec::new();
        loop {
            let connector = if self.eat_operator("&&") {
                Connector::And
            } else if self.eat_operator("||") {
                Connector::Or
            } else {
                break;
            };
            self.skip_lines();
            rest.push((connector, self.pipeline()?));
        }
        let background = self.eat_operator("&");
        list.items.push(Arc::new(AndOr { first, rest, background }));
        Ok(background || self.eat_operator(";"))
    }

    fn pipeline(&mut self) -> Parsed<Pipeline> {
        let mut pipeline = Pipeline { negated: false, timed: None, commands: Vec::new() };
        let mut prefixed = false;
        loop {
            self.expand_aliases()?;
            if !(self.extglob && self.rest().starts_with(b"!(")) && self.eat_keyword("!") {
                pipeline.negated = !pipeline.negated;
            } else if self.eat_keyword("time") {
                pipeline.timed = Some(if self.eat_keyword("-p") { Timing::Posix } else { Timing::Default });
                self.eat_keyword("--");
            } else {
                break;
            }
            prefixed = true;
        }
        if prefixed && (self.peek().is_none() || matches!(self.operator(), Some(";" | "\n"))) {
            return Ok(pipeline);
        }
        loop {
            let mut command = self.command()?;
            let with_errors = self.eat_operator("|&");
            if with_errors {
                command.redirects.push(errors_to_output(self.line()));
            }
            pipeline.commands.push(Arc::new(command));
            if !with_errors && !self.eat_operator("|") {
                return Ok(pipeline);
            }
            self.skip_lines();
        }
    }

    pub(super) fn command(&mut self) -> Parsed<Command> {
        self.skip_blanks();
        self.expand_aliases()?;
        if let Some(command) = self.compound_command()? {
            return Ok(command);
        }
        let line = self.line();
        let kind = if self.eat_keyword("function") {
            self.function_after_keyword()?
        } else if self.eat_keyword("coproc") {
            self.nested(Self::coprocess)?
        } else if self.at_closing_keyword() || matches!(self.bare_word(), b"in" | b"]]") {
            return Err(self.unexpected());
        } else {
            return self.simple_command();
        };
        Ok(Command { kind, redirects: Vec::new(), line })
    }

    fn coprocess(&mut self) -> Parsed<CommandKind> {
        self.skip_blanks();
        if let Some(command) = self.compound_command()? {
            return Ok(CommandKind::Coprocess("COPROC".into(), Arc::new(command)));
        }
        let start = self.pos;
        if let Some(name) = self.name() {
            self.skip_blanks();
            if let Some(command) = self.compound_command()? {
                return Ok(CommandKind::Coprocess(name, Arc::new(command)));
            }
        }
        self.pos = start;
        Ok(CommandKind::Coprocess("COPROC".into(), Arc::new(self.simple_command()?)))
    }
}

/// The `2>&1` that `|&` stands for.
fn errors_to_output(line: u32) -> Redirect {
    let target = Word { parts: vec![Part::Literal(b"1".into())], text: b"1".as_slice().into(), ..Word::default() };
    Redirect { descriptor: Descriptor::Number(2), kind: RedirectKind::DuplicateOutput, target, line }
}
