//! `$name` and `${…}`.

use super::ast::{Operation, Parameter, ParameterName, Part, Subscript, Word};
use super::parser::{Parsed, Parser};
use super::word::Context;
use super::{is_name_byte, name_len};

const SPECIALS: &[u8] = b"@*#?-$!";

impl Parser<'_> {
    /// Reads the name after a `$` that has no braces.
    pub(super) fn bare_parameter(&mut self) -> Option<Part> {
        let name = self.parameter_name(1)?;
        Some(Part::Parameter(Box::new(Parameter { name, subscript: None, indirect: false, operation: None })))
    }

    fn parameter_name(&mut self, most_digits: usize) -> Option<ParameterName> {
        let first = self.peek()?;
        if first.is_ascii_digit() {
            let digits = self.rest().iter().take(most_digits).take_while(|byte| byte.is_ascii_digit());
            let (number, len) = digits.fold((0usize, 0), |(number, len), digit| {
                (number.saturating_mul(10).saturating_add(usize::from(digit - b'0')), len + 1)
            });
            self.pos += len;
            Some(ParameterName::Positional(number))
        } else if SPECIALS.contains(&first) {
            self.pos += 1;
            Some(ParameterName::Special(first))
        } else {
            self.name().map(ParameterName::Variable)
        }
    }

    /// Reads a name with an optional subscript, as `${!name}` finds one in a value.
    pub fn parameter_reference(&mut self) -> Parsed<Option<Parameter>> {
        let Some(name) = self.parameter_name(usize::MAX) else { return Ok(None) };
        self.skip_continuations();
        let subscript = match name {
            ParameterName::Variable(_) if self.eat("[@]") => Some(Subscript::At),
            ParameterName::Variable(_) if self.eat("[*]") => Some(Subscript::Star),
            ParameterName::Variable(_) if self.eat("[]") => return Ok(None),
            ParameterName::Variable(_) => self.subscript(Context::Subscript)?.map(Subscript::Element),
            _ => None,
        };
        Ok(Some(Parameter { name, subscript, indirect: false, operation: None }))
    }

    /// Reads from the `{` of the `${` at `start`.
    pub(super) fn braced_parameter(&mut self, start: usize, context: Context) -> Parsed<Part> {
        self.pos += 1;
        if let Some(parameter) = self.parameter(context)?
            && self.eat("}")
        {
            return Ok(Part::Parameter(Box::new(parameter)));
        }
        self.word(Context::Operand(b"}"))?;
        if !self.eat("}") {
            return Err(self.unclosed(start, '}'));
        }
        Ok(Part::BadSubstitution(self.text_from(start).to_vec()))
    }

    fn parameter(&mut self, context: Context) -> Parsed<Option<Parameter>> {
        // `#` and `!` are parameters themselves unless a name follows.
        let prefix = match *self.rest() {
            [prefix @ (b'#' | b'!'), next, ..] if is_name_byte(next) => Some(prefix),
            [b'#', next, b'}', ..] if SPECIALS.contains(&next) => Some(b'#'),
            [b'!', b'#' | b'?' | b'@' | b'*', ..] => Some(b'!'),
            _ => None,
        };
        self.pos += usize::from(prefix.is_some());
        let lists_names = matches!(self.rest().split_at(name_len(self.rest())), ([_, ..], [b'@' | b'*', b'}', ..]));
        let Some(mut parameter) = self.parameter_reference()? else { return Ok(None) };
        let at_end = self.peek() == Some(b'}');
        parameter.operation = match prefix {
            Some(b'#') => Some(Operation::Length),
            Some(_) if lists_names => Some(Operation::Names(!self.eat("@") && self.eat("*"))),
            Some(_) if at_end && matches!(parameter.subscript, Some(Subscript::At | Subscript::Star)) => {
                Some(Operation::Keys)
            }
            _ => {
                parameter.indirect = prefix.is_some();
                match self.operation(context)? {
                    None if !at_end => return Ok(None),
                    operation => operation,
                }
            }
        };
        Ok(Some(parameter))
    }

    fn operation(&mut self, context: Context) -> Parsed<Option<Operation>> {
        let to_brace = Context::Operand(b"}");
        let operation = match *self.rest() {
            [b':', operator @ (b'-' | b'=' | b'?' | b'+'), ..] | [operator @ (b'-' | b'=' | b'?' | b'+'), ..] => {
                let colon = self.eat(":");
                self.pos += 1;
                let word = self.word(if context.is_quoted() { Context::QuotedOperand } else { to_brace })?;
                Operation::Test { operator, colon, word }
            }
            [b':', next, ..] if next != b'}' => {
                self.pos += 1;
                let offset = self.arithmetic(Context::Arithmetic(b":}"))?;
                let length = if self.eat(":") { Some(self.arithmetic(Context::Arithmetic(b"}"))?) } else { None };
                Operation::Slice(offset, length)
            }
            [operator @ (b'#' | b'%'), ..] => {
                Operation::Strip { suffix: operator == b'%', longest: self.doubled(), pattern: self.word(to_brace)? }
            }
            [operator @ (b'^' | b',' | b'~'), ..] => {
                Operation::ChangeCase { operator, all: self.doubled(), pattern: self.word(to_brace)? }
            }
            [b'/', ..] => {
                let all = self.doubled();
                // In `${x///}` the third slash is the pattern.
                let leading_slash = all && self.eat("/");
                let mut pattern = self.word(Context::Operand(b"/}"))?;
                if leading_slash {
                    pattern.parts.insert(0, Part::Literal(b"/".into()));
                }
                let replacement = if self.eat("/") { self.word(to_brace)? } else { Word::default() };
                Operation::Replace { all, pattern, replacement }
            }
            [b'@', letter, b'}', ..] if b"QEPAKakuUL".contains(&letter) => {
                self.pos += 2;
                Operation::Transform(letter)
            }
            _ => return Ok(None),
        };
        Ok(Some(operation))
    }

    /// Reads a one-byte operator, and returns whether it is doubled.
    fn doubled(&mut self) -> bool {
        let doubled = self.peek() == self.peek_at(1);
        self.pos += 1 + usize::from(doubled);
        doubled
    }
}
