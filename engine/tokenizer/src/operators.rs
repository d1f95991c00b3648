//! Operators and brackets.

use crate::Kind;
use crate::lexer::{Found, Lexer, Outcome, invalid_character};

const MAX_BRACKETS: usize = 200;
const COLON: Kind = Kind(11);

/// Every operator, in the order of their numbers, which follow that of `DEDENT`.
#[rustfmt::skip]
const OPERATORS: [&str; 48] = [
    "(", ")", "[", "]", ":", ",", ";", "+", "-", "*", "/", "|", "&", "<", ">", "=", ".", "%", "{", "}", "==", "!=", "<=",
    ">=", "~", "^", "<<", ">>", "**", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "**=", "//", "//=", "@",
    "@=", "->", "...", ":=", "!",
];

/// The longest operator that the text starts with, and its length.
fn longest_operator(text: &[u8]) -> Option<(Kind, usize)> {
    let numbered = OPERATORS.iter().map(|operator| operator.as_bytes()).zip(Kind::DEDENT.0 + 1..);
    let matching = numbered.filter(|(operator, _)| operator[0] == text[0] && text.starts_with(operator));
    matching.map(|(operator, number)| (Kind(number), operator.len())).max_by_key(|found| found.1)
}

impl Lexer<'_> {
    pub(crate) fn operator(&mut self, start: usize) -> Outcome<Found> {
        let source = &mut self.state.source;
        let first = source.text[source.at..].chars().next().unwrap_or_default();
        let starts_format = first == ':' && self.state.templates.last_mut().is_some_and(|it| it.start_format());
        let known = if starts_format { Some((COLON, 1)) } else { longest_operator(source.rest()) };
        let (kind, length) = known.unwrap_or((Kind::OP, first.len_utf8()));
        source.at += length;
        match first {
            '(' | '[' | '{' => self.open_bracket(first as u8)?,
            ')' | ']' | '}' => self.close_bracket(first)?,
            _ if first.is_control() => return Err(source.error(invalid_character(first))),
            _ => {}
        }
        Ok(self.found(kind, start))
    }

    fn open_bracket(&mut self, bracket: u8) -> Outcome {
        if self.state.brackets.len() == MAX_BRACKETS {
            return Err(self.state.source.error("too many nested parentheses"));
        }
        self.state.brackets.push((bracket, self.state.source.line.number));
        if let Some(template) = self.state.templates.last_mut() {
            template.brackets += 1;
        }
        Ok(())
    }

    fn close_bracket(&mut self, closing: char) -> Outcome {
        let (source, template) = (&self.state.source, self.state.templates.last_mut());
        let unmatched = |letter| source.error(format!("{letter}-string: unmatched '{closing}'"));
        if let Some(template) = template.as_ref().filter(|it| it.brackets == 0 && closing == '}') {
            return Err(source.error(format!("{}-string: single '}}' is not allowed", template.letter)));
        }
        match self.state.brackets.pop().map(|(opening, line)| (char::from(opening), line)) {
            _ if self.state.is_for_tools => {}
            None => return Err(source.error(format!("unmatched '{closing}'"))),
            Some((opening, _)) if matches!((opening, closing), ('(', ')') | ('[', ']') | ('{', '}')) => {}
            Some(('{', _)) if let Some(template) = template.as_ref().filter(|it| it.is_at_top_of_field()) => {
                return Err(unmatched(template.letter));
            }
            Some((opening, line)) => {
                let place = if line == source.line.number { String::new() } else { format!(" on line {line}") };
                return Err(source.error(format!(
                    "closing parenthesis '{closing}' does not match opening parenthesis '{opening}'{place}"
                )));
            }
        }
        if let Some(template) = template {
            if closing == '}' && template.is_at_top_of_field() {
                template.end_field();
            }
            template.brackets = template.brackets.checked_sub(1).ok_or_else(|| unmatched(template.letter))?;
        }
        Ok(())
    }
}
