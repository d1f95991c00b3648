//! Literals of numbers.

use crate::Kind;
use crate::lexer::{Found, Lexer, Outcome, is_in_name};
use crate::source::Source;

const LEADING_ZEROS: &str =
    "leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers";

impl Source {
    fn eat_any(&mut self, bytes: &[u8]) -> bool {
        self.eat(|byte| bytes.contains(&byte))
    }

    fn is_at_digit(&self) -> bool {
        self.ahead(0).is_some_and(|byte| byte.is_ascii_digit())
    }

    /// One digit or more, with single underscores between them.
    fn digits(&mut self, radix: u32, name: &str) -> Outcome {
        let is_digit = |byte| char::from(byte).is_digit(radix);
        loop {
            let has_digit = self.eat(is_digit);
            self.skip(is_digit);
            if let Some(digit) = self.ahead(0).filter(u8::is_ascii_digit).map(char::from) {
                return Err(self.error_before(
                    self.line,
                    self.at + 1,
                    format!("invalid digit '{digit}' in {name} literal"),
                ));
            }
            if !has_digit {
                return Err(self.error(format!("invalid {name} literal")));
            }
            if !self.eat_any(b"_") {
                return Ok(());
            }
        }
    }

    /// Passes a decimal number, and gives the name of its kind.
    fn decimal(&mut self) -> Outcome<&'static str> {
        if self.is_at_digit() {
            self.digits(10, "decimal")?;
        }
        if self.eat_any(b".") && self.is_at_digit() {
            self.digits(10, "decimal")?;
        }
        if let [b'e' | b'E', b'+' | b'-' | b'0'..=b'9', ..] = self.rest() {
            self.at += 1;
            self.eat_any(b"+-");
            self.digits(10, "decimal")?;
        }
        Ok(if self.eat_any(b"jJ") { "imaginary" } else { "decimal" })
    }

    /// Whether a name follows that is not one of the keywords that old code puts right after a number.
    fn runs_into_name(&self) -> bool {
        let rest = self.rest();
        let word = &rest[..rest.iter().take_while(|&&byte| is_in_name(byte)).count()];
        let is_keyword = matches!(word, b"and" | b"else" | b"for" | b"or" | b"not" | [b'i', b'f' | b'n' | b's', ..]);
        word.first().is_some_and(u8::is_ascii) && !is_keyword
    }
}

impl Lexer<'_> {
    pub(crate) fn number(&mut self, start: usize) -> Outcome<Found> {
        let source = &mut self.state.source;
        let first = source.at;
        let base = match source.rest() {
            [b'0', b'x' | b'X', ..] => Some((16, "hexadecimal")),
            [b'0', b'o' | b'O', ..] => Some((8, "octal")),
            [b'0', b'b' | b'B', ..] => Some((2, "binary")),
            _ => None,
        };
        let name = match base {
            Some((radix, name)) => {
                source.at += 2;
                source.eat_any(b"_");
                source.digits(radix, name).map(|()| name)?
            }
            None => source.decimal()?,
        };
        if !self.state.is_for_tools {
            let text = &source.text[first..source.at];
            let significant = text.trim_start_matches(['0', '_']);
            let is_integer = significant.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
            if text.starts_with('0') && is_integer && !significant.is_empty() {
                let mut error = source.error_before(source.line, first + 1, LEADING_ZEROS);
                error.end_offset = Some(error.offset + text.len() - significant.len());
                return Err(error);
            }
            if source.runs_into_name() {
                return Err(source.error(format!("invalid {name} literal")));
            }
        }
        Ok(self.found(Kind::NUMBER, start))
    }
}
