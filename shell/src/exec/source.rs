//! Running text: a script, a sourced file, a trap or the argument of `eval`.

use std::mem;

use bstr::ByteSlice;
use heimdall_shell_syntax::ast::List;
use heimdall_shell_syntax::{Parser, SyntaxError, normalize};

use super::{Exec, Flow, Interp, Opt};

impl Interp {
    /// Parses and runs one complete command after another. `label` names the text in a syntax error.
    pub fn run_text(&mut self, text: &[u8], label: &str) -> Exec {
        self.check_stack()?;
        let mut parser = Parser::new(text, self.line);
        let mut status = 0;
        loop {
            let unread = parser.rest().len();
            let parsed = self.parse_next(&mut parser);
            // An alias can make the unread text longer than it was.
            let (start, end) = (text.len().saturating_sub(unread), text.len().saturating_sub(parser.rest().len()));
            self.echo_input(text.get(start..end).unwrap_or_default());
            match parsed {
                Ok(Some(list)) => status = self.run_parsed(&mut parser, &list)?,
                Ok(None) => return Ok(status),
                Err(error) => return Ok(self.syntax_error(&error, label)),
            }
        }
    }

    /// Runs a whole script, which may have CRLF line ends or a byte-order mark.
    pub fn run_script(&mut self, text: &[u8], label: &str) -> Exec {
        self.line = 1;
        self.run_text(&normalize(text), label)
    }

    /// Runs the script on standard input. Each command finds the rest of the script as its own input.
    pub(super) fn run_stdin(&mut self) -> Exec {
        let (mut line, mut status) = (1, 0);
        let (mut buffer, mut more) = (Vec::new(), true);
        while more {
            let Ok(stdin) = self.descriptors.get(0).cloned() else { break };
            more = self.read_more(&stdin, &mut buffer).map_err(|error| self.io_failure("standard input", &error))?;
            let whole_lines = if more { buffer.rfind_byte(b'\n').map_or(0, |at| at + 1) } else { buffer.len() };
            let text = normalize(&buffer[..whole_lines]).into_owned();
            let mut parser = Parser::new(&text, line);
            let parsed = self.parse_next(&mut parser);
            let cut_short = parser.unterminated.is_some() || (parser.rest().is_empty() && text.ends_with(b"\\\n"));
            let list = match parsed {
                Ok(Some(list)) if !(more && cut_short) => list,
                Err(error) if !(more && error.incomplete) => return Ok(self.syntax_error(&error, "")),
                _ => continue,
            };
            let unread_lines = buffer[..whole_lines].lines_with_terminator().rev().take(parser.rest().lines().count());
            let used = whole_lines - unread_lines.map(<[u8]>::len).sum::<usize>();
            stdin.unread(&buffer[used..]).map_err(|error| self.io_failure("standard input", &error))?;
            self.echo_input(&buffer[..used]);
            more |= used < buffer.len();
            buffer.clear();
            line = parser.line();
            status = self.run_parsed(&mut parser, &list)?;
        }
        Ok(status)
    }

    fn parse_next(&self, parser: &mut Parser) -> Result<Option<List>, SyntaxError> {
        parser.extglob = self.options.has(Opt::ExtGlob);
        let has_aliases = self.options.has(Opt::ExpandAliases) && !self.tables.aliases.is_empty();
        parser.aliases = has_aliases.then(|| self.tables.aliases.clone());
        parser.next_command()
    }

    /// Whether more lines could complete `text`.
    pub fn is_incomplete(&self, text: &[u8]) -> bool {
        let mut parser = Parser::new(text, 1);
        loop {
            match self.parse_next(&mut parser) {
                Ok(Some(_)) => {}
                Ok(None) => break,
                Err(error) => return error.incomplete,
            }
        }
        let backslashes = text.strip_suffix(b"\n").unwrap_or(text).iter().rev().take_while(|&&byte| byte == b'\\');
        parser.unterminated.is_some() || backslashes.count() % 2 == 1
    }

    /// `set -v`
    fn echo_input(&self, text: &[u8]) {
        if self.options.has(Opt::Verbose) && !text.is_empty() {
            self.write_stderr([text.strip_suffix(b"\n").unwrap_or(text), b"\n"].concat());
        }
    }

    fn run_parsed(&mut self, parser: &mut Parser, list: &List) -> Exec {
        if let Some((delimiter, line)) = parser.unterminated.take() {
            self.line = parser.line() - u32::from(parser.is_at_line_start());
            self.error(format_args!(
                "warning: here-document at line {line} delimited by end-of-file (wanted `{}')",
                delimiter.as_bstr()
            ));
        }
        let builtin = mem::take(&mut self.scratch.builtin);
        let outcome = self.list(list);
        self.scratch.builtin = builtin;
        match outcome {
            Err(Flow::Abort) if self.position.subshells == 0 => {
                self.status = 1;
                Ok(1)
            }
            _ => outcome,
        }
    }

    fn syntax_error(&mut self, error: &SyntaxError, label: &str) -> u8 {
        let label = if label.is_empty() { String::new() } else { format!("{label}: ") };
        let place = format!("{}: {label}line {}", self.source_name().as_bstr(), error.line);
        self.write_stderr(format!("{place}: {}\n", error.message));
        if let Some(line) = &error.source_line {
            self.write_stderr(format!("{place}: `{line}'\n"));
        }
        self.status = 2;
        self.status
    }
}
