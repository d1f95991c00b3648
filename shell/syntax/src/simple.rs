//! Simple commands and assignments.

use super::ast::{Argument, ArrayItem, AssignedValue, Assignment, Command, CommandKind, Name, Part, Simple, Word};
use super::parser::{Parsed, Parser};
use super::word::Context;
use super::{name_len, push_sparingly};

impl Parser<'_> {
    pub(super) fn simple_command(&mut self) -> Parsed<Command> {
        let mut line = self.line();
        let (mut simple, mut redirects) = (Simple::default(), Vec::new());
        loop {
            self.expand_chained_alias()?;
            if simple.arguments.is_empty() {
                self.expand_aliases()?;
            }
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if !self.at_word() {
                break;
            } else if let Some(Argument::Word(name)) = simple.arguments.first() {
                let argument = self.argument(name.as_literal().unwrap_or_default())?;
                simple.arguments.push(argument);
            } else if let Some(assignment) = self.assignment(Context::Subscript)? {
                push_sparingly(&mut simple.assignments, assignment);
            } else {
                let name = self.word(Context::Command)?;
                if simple.assignments.is_empty() && redirects.is_empty() && self.eat_operator("(") {
                    self.expect_operator(")")?;
                    return Ok(Command { kind: self.function_body(name)?, redirects, line });
                }
                simple.arguments.push(Argument::Word(name));
            }
            // Bash notes the line once it knows that this is no function: after an assignment, or after two words.
            if matches!((simple.assignments.len(), simple.arguments.len() + redirects.len()), (1, 0) | (0, 1 | 2)) {
                line = self.line();
            }
        }
        if simple.arguments.is_empty() && simple.assignments.is_empty() && redirects.is_empty() {
            return Err(self.unexpected());
        }
        Ok(Command { kind: CommandKind::Simple(simple), redirects, line })
    }

    fn argument(&mut self, command: &[u8]) -> Parsed<Argument> {
        let declares = matches!(command, b"declare" | b"typeset" | b"local" | b"export" | b"readonly" | b"alias");
        let after_name = &self.rest()[name_len(self.rest())..];
        let takes_array = matches!(command, b"eval" | b"let") && after_name.starts_with(b"=(");
        if (declares || takes_array)
            && let Some(assignment) = self.assignment(Context::ArgumentSubscript)?
        {
            if declares {
                return Ok(Argument::Assignment(Box::new(assignment)));
            }
            let parts = vec![Part::Quoted(assignment.text.to_vec())];
            return Ok(Argument::Word(Word { parts, text: assignment.text, ..Word::default() }));
        }
        self.word(Context::Command).map(Argument::Word)
    }

    /// Reads a variable name, if one is at the cursor.
    pub(super) fn name(&mut self) -> Option<Name> {
        let start = self.pos;
        self.pos += name_len(self.rest());
        (self.pos > start).then(|| String::from_utf8_lossy(self.text_from(start)).into())
    }

    /// Reads `=` or `+=`, and returns whether it appends.
    fn assignment_operator(&mut self) -> Option<bool> {
        if self.eat("+=") { Some(true) } else { self.eat("=").then_some(false) }
    }

    fn assignment(&mut self, subscript_context: Context) -> Parsed<Option<Assignment>> {
        if !matches!(self.peek_at(name_len(self.rest())), Some(b'=' | b'+' | b'[')) {
            return Ok(None);
        }
        self.guess(|parser| {
            let start = parser.pos;
            let Some(name) = parser.name() else { return Ok(None) };
            let subscript = parser.subscript(subscript_context)?;
            let Some(append) = parser.assignment_operator() else { return Ok(None) };
            let value = if parser.peek() == Some(b'(') {
                parser.array_value()?
            } else {
                AssignedValue::Scalar(parser.word(Context::AssignedValue)?)
            };
            Ok(Some(Assignment { name, subscript, append, value, text: parser.text_from(start).into() }))
        })
    }

    /// `(…)`. With more of the word after it, it is a string.
    fn array_value(&mut self) -> Parsed<AssignedValue> {
        let start = self.pos;
        let items = self.array_items()?;
        if !matches!(self.bare_word(), [] | [b'#', ..]) {
            let head = Part::Quoted(self.text_from(start).into());
            let mut word = self.word(Context::AssignedValue)?;
            word.parts.insert(0, head);
            return Ok(AssignedValue::Scalar(Word {
                parts: word.parts,
                text: self.text_from(start).into(),
                ..Word::default()
            }));
        }
        Ok(AssignedValue::Array(items))
    }

    /// Reads the parentheses of an array literal and what is between them.
    pub fn array_items(&mut self) -> Parsed<Vec<ArrayItem>> {
        let start = self.pos;
        self.expect_operator("(")?;
        let mut items = Vec::new();
        loop {
            self.skip_lines();
            if self.eat(")") {
                return Ok(items);
            }
            if self.peek().is_none() {
                return Err(self.unclosed(start, ')'));
            }
            items.push(match self.keyed_item()? {
                Some(item) => item,
                None => ArrayItem { key: None, append: false, value: self.required_word()? },
            });
        }
    }

    fn keyed_item(&mut self) -> Parsed<Option<ArrayItem>> {
        if self.peek() != Some(b'[') {
            return Ok(None);
        }
        self.guess(|parser| {
            let key = parser.subscript(Context::Subscript)?;
            let Some(append) = parser.assignment_operator() else { return Ok(None) };
            Ok(Some(ArrayItem { key, append, value: parser.word(Context::AssignedValue)? }))
        })
    }
}
