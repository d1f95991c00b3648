//! `[[ … ]]`, and the tests that it shares with `test`.

use std::mem;

use bstr::ByteSlice;
use heimdall_patterns::regex::{self, Regex, Syntax};
use heimdall_shell_syntax::ast::{Condition, Word};
use heimdall_vfs::{FileKind, Metadata};

use super::{Exec, Flow, Interp, Opt, Place};
use crate::arith::plain_integer;
use crate::vars::{Attributes, Key, Value, quote};

impl Interp {
    pub(super) fn conditional(&mut self, condition: &Condition) -> Exec {
        Ok((!self.holds(condition, false)?).into())
    }

    /// `negated` only tells the trace to show a `!`.
    fn holds(&mut self, condition: &Condition, negated: bool) -> Exec<bool> {
        match condition {
            Condition::All(operands) | Condition::Any(operands) => {
                let decisive = matches!(condition, Condition::Any(_));
                for operand in operands {
                    if self.holds(operand, false)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
            Condition::Not(inner) => Ok(!self.holds(inner, !negated)?),
            Condition::Group(inner) => self.holds(inner, negated),
            Condition::Unary(letter, word) => {
                let operand = self.expand_text(word)?;
                self.trace_condition(negated, &[&[b'-', *letter], &operand]);
                self.unary_test(*letter, &operand)
            }
            Condition::Binary(left, operator, right) => {
                let left = self.expand_text(left)?;
                self.binary_condition(&left, operator, right, negated)
            }
        }
    }

    fn binary_condition(&mut self, left: &[u8], operator: &str, right: &Word, negated: bool) -> Exec<bool> {
        let is_pattern = matches!(operator, "=" | "==" | "!=");
        if is_pattern && !self.is_tracing() {
            return Ok(self.word_matches(right, left, true)? != (operator == "!="));
        }
        let right = match operator {
            _ if is_pattern => self.expand_pattern(right)?,
            "=~" => self.expand_regex(right)?,
            _ => self.expand_text(right)?,
        };
        self.trace_condition(negated, &[left, operator.as_bytes(), &right]);
        match operator {
            _ if is_pattern => {
                Ok(self.pattern(&right, true, true).matches(&self.as_characters(left), &self.cancel)
                    != (operator == "!="))
            }
            "=~" => self.regex_matches(left, &right),
            _ => self
                .binary_test(left, operator, &right, |shell, text| {
                    let outer = mem::replace(&mut shell.scratch.builtin, "[[");
                    let value = shell.evaluate(text);
                    shell.scratch.builtin = outer;
                    value
                })
                .or_else(|flow| if flow == Flow::Fail(1) { Ok(false) } else { Err(flow) }),
        }
    }

    fn trace_condition(&mut self, negated: bool, words: &[&[u8]]) {
        if self.is_tracing() {
            let words = words.iter().map(|word| if word.is_empty() { quote::single(word) } else { word.to_vec() });
            self.trace(&[if negated { &b"[[ ! "[..] } else { b"[[ " }, &bstr::join(" ", words), b" ]]"].concat());
        }
    }

    /// Whether the pattern that `word` expands to matches `subject`.
    pub(super) fn word_matches(&mut self, word: &Word, subject: &[u8], extended: bool) -> Exec<bool> {
        let has_wildcard = |text: &[u8]| text.iter().any(|byte| matches!(byte, b'*' | b'?' | b'[' | b'(' | b'\\'));
        if !self.options.has(Opt::NoCaseMatch) {
            if word.is_quoted() {
                return Ok(self.expand_text(word)? == subject);
            }
            if let Some(text) = word.as_literal().filter(|text| !has_wildcard(text)) {
                return Ok(text == subject);
            }
        }
        Ok(self.word_pattern(word, extended, true)?.matches(&self.as_characters(subject), &self.cancel))
    }

    fn regex_matches(&mut self, subject: &[u8], pattern: &[u8]) -> Exec<bool> {
        let bytes = !subject.is_ascii() && self.counts_bytes(subject);
        let options = regex::Options { ignore_case: self.options.has(Opt::NoCaseMatch), bytes, ..Default::default() };
        // Bash says nothing about a bad expression.
        let regex = Regex::new(pattern, Syntax::Extended, options).map_err(|_| Flow::Fail(2))?;
        let captures = regex.captures(subject).map_err(|error| self.misuse(error))?;
        let groups = captures.iter().flat_map(|found| (0..=regex.groups()).map(|group| found.text(group, subject)));
        self.define("BASH_REMATCH", Value::list(groups));
        Ok(captures.is_some())
    }

    fn stat(&self, path: &[u8]) -> Option<Metadata> {
        self.descriptors.metadata(&self.fs, path).ok()
    }

    pub fn unary_test(&mut self, letter: u8, operand: &[u8]) -> Exec<bool> {
        Ok(match letter {
            b'n' => !operand.is_empty(),
            b'z' => operand.is_empty(),
            b'v' => self.is_set(operand)?,
            b'R' => self.vars.get(&operand.to_str_lossy()).is_some_and(|var| var.is(Attributes::NAMEREF)),
            b'o' => Opt::named(Opt::SET, operand).is_some_and(|option| self.options.has(option)),
            b't' => {
                let number = plain_integer(operand).and_then(|number| u32::try_from(number).ok());
                number.is_some_and(|number| self.descriptors.get(number).is_ok_and(|stream| stream.is_terminal()))
            }
            b'h' | b'L' => self.fs.symlink_metadata(operand).is_ok_and(|found| found.is_symlink()),
            _ => self.stat(operand).is_some_and(|found| match letter {
                b'b' => false,
                b'c' => found.kind == FileKind::Device,
                b'd' => found.is_dir(),
                b'f' => found.is_file(),
                b'g' => found.mode & 0o2000 != 0,
                b'k' => found.mode & 0o1000 != 0,
                b'p' => found.kind == FileKind::Fifo,
                b'r' => found.mode & 0o444 != 0,
                b's' => found.len > 0 || found.is_dir(),
                b'u' => found.mode & 0o4000 != 0,
                b'w' => !(found.is_file() || found.is_dir()) || self.fs.is_writable(operand),
                b'x' => found.mode & 0o111 != 0,
                b'N' => found.modified > found.accessed,
                b'S' => found.kind == FileKind::Socket,
                _ => true,
            }),
        })
    }

    fn is_set(&mut self, text: &[u8]) -> Exec<bool> {
        if let Some(number) = plain_integer(text) {
            return Ok((0..=self.arguments.len() as i64).contains(&number));
        }
        let Some((name, subscript)) = Place::parse(text) else { return Ok(false) };
        let place = self.place(&name.into(), subscript).map_err(Flow::aborting)?;
        Ok(match place.all {
            Some(star) if self.is_assoc(&place) => {
                self.value_at(&place).get(Some(&Key::Name(if star { b"*" } else { b"@" }.into()))).is_some()
            }
            Some(_) => self.value_at(&place).len() > 0,
            None => self.read(&place).is_some(),
        })
    }

    /// Any of [`heimdall_shell_syntax::BINARY_TESTS`]. `number` reads the operands of `-eq` and its kin.
    pub fn binary_test(
        &mut self,
        left: &[u8],
        operator: &str,
        right: &[u8],
        number: fn(&mut Self, &[u8]) -> Exec<i64>,
    ) -> Exec<bool> {
        let modified = |path| self.stat(path).map(|found| found.modified);
        Ok(match operator {
            "=" | "==" => left == right,
            "!=" => left != right,
            "<" => left < right,
            ">" => left > right,
            "-nt" => modified(left) > modified(right),
            "-ot" => modified(left) < modified(right),
            "-ef" => self.stat(left).zip(self.stat(right)).is_some_and(|(left, right)| left.is_same_file(&right)),
            _ => {
                let order = number(self, left)?.cmp(&number(self, right)?);
                match operator {
                    "-eq" => order.is_eq(),
                    "-ne" => order.is_ne(),
                    "-lt" => order.is_lt(),
                    "-le" => order.is_le(),
                    "-gt" => order.is_gt(),
                    _ => order.is_ge(),
                }
            }
        })
    }
}
