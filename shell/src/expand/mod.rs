//! Word expansion: braces, tildes, parameters, substitutions, splitting and file name patterns.

mod brace;
mod glob;
mod operation;
mod parameter;
mod prompt;
mod sink;
mod transform;

use std::mem;

use bstr::ByteSlice;
use heimdall_shell_syntax::ast::{Part, Word};
use heimdall_shell_syntax::{Parser, WordContext};

use self::sink::{Mode, Sink};
use crate::exec::{Exec, Flow, Interp, Opt, USER};

pub(crate) use self::sink::{is_separator, is_space};
pub(crate) use self::transform::{Case, change_case};

#[derive(Clone, Copy, Eq, PartialEq)]
enum Quoting {
    None,
    /// In the word of an unquoted `${name:-word}`, where even literal text is split.
    Operand,
    Double,
}

impl Interp {
    /// Expands words into the arguments of a command.
    pub(crate) fn expand_words<'a>(&mut self, words: impl IntoIterator<Item = &'a Word>) -> Exec<Vec<Vec<u8>>> {
        let mut fields = Vec::new();
        for word in words {
            self.expand_word(word, &mut fields)?;
        }
        Ok(fields)
    }

    /// Appends the fields of one word.
    pub(crate) fn expand_word(&mut self, word: &Word, fields: &mut Vec<Vec<u8>>) -> Exec<()> {
        let mut sink = Sink::new(Mode::Fields);
        sink.fields = mem::take(fields);
        match self.expand_braces(word)? {
            None => self.expand_parts(&word.parts, Quoting::None, &mut sink)?,
            Some(variants) => {
                for text in variants {
                    self.expand_variant(&text, &mut sink)?;
                    sink.end_field();
                    self.check_size(&sink)?;
                }
            }
        }
        sink.end_field();
        *fields = sink.fields;
        if sink.patterns.is_empty() || self.options.has(Opt::NoGlob) {
            return Ok(());
        }
        self.expand_patterns(fields, sink.patterns)
    }

    /// Bash expands braces in the text of a word, so each result is read as a word again.
    fn expand_variant(&mut self, text: &[u8], sink: &mut Sink) -> Exec<()> {
        if text.iter().any(|byte| b"$`'\"\\~<>".contains(byte)) {
            let mut parser = Parser::new(text, self.line);
            parser.extglob = true;
            let word = parser.word(WordContext::Command).map_err(|error| self.abort(error.message))?;
            return self.expand_parts(&word.parts, Quoting::None, sink);
        }
        sink.literal(text);
        Ok(())
    }

    /// Expands a word into one string, as in an assignment.
    pub(crate) fn expand_text(&mut self, word: &Word) -> Exec<Vec<u8>> {
        self.expand_as(word, Mode::Text)
    }

    /// Expands a word into a pattern, in which what was quoted matches only itself.
    pub(crate) fn expand_pattern(&mut self, word: &Word) -> Exec<Vec<u8>> {
        self.expand_as(word, Mode::Pattern)
    }

    /// As [`Self::expand_pattern`], for a regular expression.
    pub(crate) fn expand_regex(&mut self, word: &Word) -> Exec<Vec<u8>> {
        self.expand_as(word, Mode::Regex)
    }

    fn expand_as(&mut self, word: &Word, mode: Mode) -> Exec<Vec<u8>> {
        let mut sink = Sink::new(mode);
        self.expand_parts(&word.parts, Quoting::None, &mut sink)?;
        Ok(sink.text)
    }

    /// Expands text that was not parsed with the script, such as a prompt.
    pub(crate) fn expand_source(&mut self, text: &[u8], context: WordContext) -> Exec<Vec<u8>> {
        self.check_stack()?;
        let word = Parser::new(text, self.line).word(context).map_err(|error| self.abort(error.message))?;
        self.expand_text(&word)
    }

    /// Expands an arithmetic expression, showing each expansion's result to `observe`.
    pub(crate) fn expand_arithmetic(&mut self, parts: &[Part], mut observe: impl FnMut(&[u8])) -> Exec<Vec<u8>> {
        let mut sink = Sink::new(Mode::Text);
        let mut brackets = 0usize;
        for part in parts {
            let start = sink.text.len();
            self.expand_part(part, Quoting::Double, &mut sink)?;
            if let Part::Literal(text) = part {
                brackets = (brackets + text.find_iter("[").count()).saturating_sub(text.find_iter("]").count());
                continue;
            }
            observe(&sink.text[start..]);
            // A subscript is expanded when it is evaluated, and that must not happen twice.
            if brackets > 0 && !sink.text[..start].ends_with(b"['") {
                for byte in sink.text.split_off(start) {
                    if b"[]$`\\'\"".contains(&byte) {
                        sink.text.push(b'\\');
                    }
                    sink.text.push(byte);
                }
            }
        }
        Ok(sink.text)
    }

    fn expand_parts(&mut self, parts: &[Part], quoting: Quoting, sink: &mut Sink) -> Exec<()> {
        parts.iter().try_for_each(|part| self.expand_part(part, quoting, sink))
    }

    fn expand_part(&mut self, part: &Part, quoting: Quoting, sink: &mut Sink) -> Exec<()> {
        match part {
            Part::Literal(text) if quoting == Quoting::None => sink.literal(text),
            Part::Literal(text) => self.emit(text, quoting, sink),
            Part::Quoted(text) => {
                sink.keep();
                sink.quoted(text);
            }
            Part::DoubleQuoted(parts) => {
                let outer = mem::take(&mut sink.saw_empty_list);
                self.expand_parts(parts, Quoting::Double, sink)?;
                if !mem::replace(&mut sink.saw_empty_list, outer) {
                    sink.keep();
                }
            }
            Part::Tilde(user) => match self.tilde(user) {
                Some(path) => {
                    sink.keep();
                    sink.quoted(&path);
                }
                None => sink.literal(&[b"~", &user[..]].concat()),
            },
            Part::Parameter(parameter) => self.expand_parameter(parameter, quoting, sink).map_err(Flow::aborting)?,
            Part::Command(list) => {
                let output = self.substitute_commands(list)?;
                self.emit(&output, quoting, sink);
            }
            Part::UnparsedCommand(text) => {
                let output = self.capture(|child| child.run_text(text, "command substitution"))?;
                self.emit(&output, quoting, sink);
            }
            Part::Arithmetic(arithmetic) => {
                let value = self.arithmetic(arithmetic).map_err(Flow::aborting)?;
                self.emit(itoa::Buffer::new().format(value).as_bytes(), quoting, sink);
            }
            Part::ProcessInput(list) => sink.quoted(&self.substitute_process(list, 1)?),
            Part::ProcessOutput(list) => sink.quoted(&self.substitute_process(list, 0)?),
            Part::BadSubstitution(text) => return Err(self.abort(format_args!("{}: bad substitution", text.as_bstr()))),
        }
        self.check_size(sink)
    }

    /// Adds the result of an expansion.
    #[inline]
    fn emit(&self, text: &[u8], quoting: Quoting, sink: &mut Sink) {
        match (quoting, sink.mode) {
            (Quoting::Double, _) => sink.quoted(text),
            (_, Mode::Fields) => sink.split(text, self.ifs(), self.limits().words),
            _ => sink.literal(text),
        }
    }

    /// Adds the elements of `$@` or, with `star`, of `$*`.
    fn emit_list(
        &self,
        items: impl IntoIterator<Item = impl AsRef<[u8]>>,
        star: bool,
        quoting: Quoting,
        sink: &mut Sink,
    ) {
        let (quoted, joiner) = (quoting == Quoting::Double, self.joiner());
        if sink.mode != Mode::Fields || (star && quoted) {
            return self.emit(&bstr::join(if star { joiner } else { b" " }, items), quoting, sink);
        }
        let mut items = items.into_iter().peekable();
        sink.saw_empty_list |= quoted && items.peek().is_none();
        for (index, item) in items.enumerate() {
            if index > 0 && (quoted || joiner.is_empty()) {
                sink.end_field();
            } else if index > 0 {
                sink.split(joiner, self.ifs(), self.limits().words);
            }
            if quoted {
                sink.keep();
            }
            self.emit(item.as_ref(), quoting, sink);
        }
    }

    #[inline]
    fn check_size(&self, sink: &Sink) -> Exec<()> {
        self.check_word_count(sink.fields.len())?;
        self.check_value_size(sink.finished_bytes + sink.text.len())
    }

    pub(crate) fn ifs(&self) -> &[u8] {
        self.variable("IFS").unwrap_or(b" \t\n")
    }

    /// What `"$*"` puts between the elements.
    fn joiner(&self) -> &[u8] {
        heimdall_patterns::pattern::characters(self.ifs()).next().unwrap_or_default()
    }

    fn tilde(&self, prefix: &[u8]) -> Option<Vec<u8>> {
        let path = match prefix {
            b"" => self.variable("HOME").unwrap_or(crate::exec::HOME.as_bytes()),
            b"+" => self.variable("PWD")?,
            b"-" => self.variable("OLDPWD")?,
            _ if prefix == USER.as_bytes() => crate::exec::HOME.as_bytes(),
            b"root" => b"/root",
            _ => {
                let mut stack = self.directory_stack();
                return Some(stack.swap_remove(crate::exec::stack_index(prefix, stack.len())?));
            }
        };
        Some(path.to_vec())
    }
}
