//! Parses a sed script, with GNU's error messages.

use std::collections::HashMap;

use bstr::ByteSlice;
use heimdall_patterns::regex::{Options, Regex, Syntax, named_byte};
use heimdall_shell_common::chars::Chars;

use super::Flags;
use super::script::{Action, Address, Case, Command, Condition, Part, Script, Substitution};

pub(super) struct ParseError {
    /// How many bytes had been read. Absent for what is only found out at the end.
    pub offset: Option<usize>,
    pub message: String,
}

type Result<T> = std::result::Result<T, ParseError>;

/// `source` is every `-e` and `-f` in turn, with newlines between them.
pub(super) fn parse(source: &[u8], syntax: Syntax, chars: Chars, flags: &Flags) -> Result<Script> {
    let script = Script { quiet: source == b"#n" || source.starts_with(b"#n\n"), ..Script::default() };
    let Flags { sandbox, posix, .. } = *flags;
    let mut parser = Parser { source, syntax, chars, sandbox, posix, script, ..Parser::default() };
    loop {
        parser.take_while(|byte| byte.is_ascii_whitespace() || byte == b';');
        if parser.peek().is_none() {
            return parser.finish();
        }
        parser.command()?;
    }
}

#[derive(Default)]
struct Parser<'a> {
    source: &'a [u8],
    offset: usize,
    syntax: Syntax,
    chars: Chars,
    sandbox: bool,
    /// GNU's extensions are off.
    posix: bool,
    script: Script,
    open_blocks: Vec<usize>,
    labels: HashMap<&'a [u8], usize>,
    /// Each branch command, and the label that it names.
    branches: Vec<(usize, &'a [u8])>,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Option<u8> {
        self.source.get(self.offset).copied()
    }

    fn next(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.offset += 1)
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.offset += usize::from(found);
        found
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.source[self.offset..];
        let taken = &rest[..rest.iter().take_while(|&&byte| wanted(byte)).count()];
        self.offset += taken.len();
        taken
    }

    fn skip_blanks(&mut self) {
        self.take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r'));
    }

    fn number(&mut self) -> Option<u64> {
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        (!digits.is_empty()).then(|| digits.to_str_lossy().parse().unwrap_or(u64::MAX))
    }

    fn number_after_blanks(&mut self) -> Option<u64> {
        self.skip_blanks();
        self.number()
    }

    fn fail<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(ParseError { offset: Some(self.offset), message: message.into() })
    }

    fn finish(mut self) -> Result<Script> {
        if !self.open_blocks.is_empty() {
            return Err(ParseError { offset: Some(0), message: "unmatched `{'".into() });
        }
        let end = self.script.commands.len();
        for (index, label) in self.branches {
            let Some(&target) = self.labels.get(label).or(label.is_empty().then_some(&end)) else {
                let message = format!("can't find label for jump to `{}'", label.as_bstr());
                return Err(ParseError { offset: None, message });
            };
            if let Action::Branch(_, destination) = &mut self.script.commands[index].action {
                *destination = target;
            }
        }
        Ok(self.script)
    }

    fn command(&mut self) -> Result<()> {
        let first = self.address()?;
        let mut last = None;
        self.skip_blanks();
        if first.is_some() && self.eat(b',') {
            self.skip_blanks();
            last = match self.next() {
                Some(b'+') if !self.posix => Some(Address::Following(self.number_after_blanks().unwrap_or(0))),
                Some(b'~') if !self.posix => Some(Address::NextMultiple(self.number_after_blanks().unwrap_or(0))),
                other => {
                    self.offset -= usize::from(other.is_some());
                    self.address()?
                }
            };
            if last.is_none() {
                self.next();
                return self.fail("unexpected `,'");
            }
            self.skip_blanks();
        }
        let negated = self.eat(b'!');
        self.skip_blanks();
        let Some(letter) = self.next().filter(|&letter| letter != b'\n') else { return self.fail("missing command") };
        let zero_is_valid = matches!(last, Some(Address::Matching(_))) || (letter == b'r' && last.is_none());
        if matches!(first, Some(Address::Line(0))) && (self.posix || !zero_is_valid) {
            return self.fail("invalid usage of line address 0");
        }
        match letter {
            b'#' if first.is_some() => return self.fail("comments don't accept any addresses"),
            b':' if first.is_some() => return self.fail(": doesn't want any addresses"),
            b'}' if self.open_blocks.is_empty() => return self.fail("unexpected `}'"),
            b'}' if first.is_some() => return self.fail("`}' doesn't want any addresses"),
            _ if self.posix && b"eFQRTvWz".contains(&letter) => {
                return self.fail(format!("unknown command: `{}'", char::from(letter)));
            }
            b'a' | b'i' | b'l' | b'=' | b'r' if self.posix && last.is_some() => {
                return self.fail("command only uses one address");
            }
            b'q' | b'Q' if last.is_some() => return self.fail("command only uses one address"),
            _ => {}
        }
        if let Some(action) = self.action(letter)? {
            self.script.commands.push(Command { first, last, negated, action });
        }
        Ok(())
    }

    fn address(&mut self) -> Result<Option<Address>> {
        if let Some(line) = self.number() {
            self.skip_blanks();
            let step = if !self.posix && self.eat(b'~') { self.number_after_blanks().unwrap_or(0) } else { 0 };
            return Ok(Some(if step == 0 { Address::Line(line) } else { Address::Step(line, step) }));
        }
        if self.eat(b'$') {
            return Ok(Some(Address::LastLine));
        }
        if !self.eat(b'\\') && self.peek() != Some(b'/') {
            return Ok(None);
        }
        let Some(pattern) = self.next().and_then(|delimiter| self.delimited(delimiter, true)) else {
            return self.fail("unterminated address regex");
        };
        let letters: &[u8] = if self.posix { b" " } else { b"IM " };
        let flags = self.take_while(|byte| letters.contains(&byte));
        Ok(Some(Address::Matching(self.regex(&pattern, flags.contains(&b'I'), flags.contains(&b'M'))?)))
    }

    fn regex(&self, pattern: &[u8], ignore_case: bool, multi_line: bool) -> Result<Option<Regex>> {
        if pattern.is_empty() {
            return if ignore_case || multi_line {
                self.fail("cannot specify modifiers on empty regexp")
            } else {
                Ok(None)
            };
        }
        let (bytes, posix_only) = (self.chars.are_bytes(), self.posix);
        let options = Options { ignore_case, multi_line, escapes: true, bytes, posix_only, ..Options::default() };
        Regex::new(pattern, self.syntax, options).map(Some).or_else(|error| self.fail(error.to_string()))
    }

    /// The text up to an unescaped delimiter, on the same line.
    fn delimited(&mut self, delimiter: u8, is_regex: bool) -> Option<Vec<u8>> {
        let mut text = Vec::new();
        loop {
            match self.peek().filter(|&byte| byte != b'\n').and_then(|_| self.next())? {
                byte if byte == delimiter => return Some(text),
                b'\\' => match self.next()? {
                    byte if byte == delimiter && (is_regex || byte != b'&') => text.push(byte),
                    b'\n' => text.extend(br"\n"),
                    byte => text.extend([b'\\', byte]),
                },
                b'[' if is_regex => {
                    let rest = &self.source[self.offset..];
                    let length = bracket_length(rest.lines().next()?)?;
                    text.push(b'[');
                    text.extend(&rest[..length]);
                    self.offset += length;
                }
                byte => text.push(byte),
            }
        }
    }

    /// Reads what follows a command's letter. Labels, comments and `}` leave no command behind.
    fn action(&mut self, letter: u8) -> Result<Option<Action>> {
        let index = self.script.commands.len();
        let action = match letter {
            b'#' | b'v' => {
                self.take_while(|byte| byte != b'\n' && (letter == b'#' || byte != b';'));
                return Ok(None);
            }
            b':' => {
                let label = self.label();
                self.labels.insert(label, index);
                return if label.is_empty() { self.fail("\":\" lacks a label") } else { Ok(None) };
            }
            b'{' => {
                self.open_blocks.push(index);
                Action::Block(index)
            }
            b'}' => {
                if let Some(start) = self.open_blocks.pop() {
                    self.script.commands[start].action = Action::Block(index);
                }
                return self.end_of_command().map(|()| None);
            }
            b'b' | b't' | b'T' => {
                let label = self.label();
                self.branches.push((index, label));
                let condition = match letter {
                    b'b' => Condition::Always,
                    b't' => Condition::Replaced,
                    _ => Condition::NotReplaced,
                };
                Action::Branch(condition, index)
            }
            b'a' => Action::Append(self.text()?),
            b'i' => Action::Insert(self.text()?),
            b'c' => Action::Change(self.text()?),
            b'r' => Action::ReadFile(self.file_name()?),
            b'R' => Action::ReadLine(self.file_name()?),
            b'w' | b'W' => Action::Write { file: self.output_file()?, first_line: letter == b'W' },
            b'e' => Action::Execute(self.rest_of_line()?),
            b's' => Action::Substitute(Box::new(self.substitution()?)),
            _ => {
                let action = self.short_action(letter)?;
                self.end_of_command()?;
                action
            }
        };
        Ok(Some(action))
    }

    fn short_action(&mut self, letter: u8) -> Result<Action> {
        match letter {
            b'y' => self.transliteration(),
            b'l' if self.posix => Ok(Action::List(None)),
            b'q' if self.posix => Ok(Action::Quit { status: 0, print: true }),
            b'l' => Ok(Action::List(self.number_after_blanks().map(|width| width as usize))),
            b'q' | b'Q' => {
                Ok(Action::Quit { status: self.number_after_blanks().unwrap_or(0) as u8, print: letter == b'q' })
            }
            _ if b"=dDFgGhHnNpPxz".contains(&letter) => Ok(Action::Simple(letter)),
            b'!' => self.fail("multiple `!'s"),
            _ => self.fail(format!("unknown command: `{}'", [letter].as_bstr())),
        }
    }

    fn end_of_command(&mut self) -> Result<()> {
        self.skip_blanks();
        if matches!(self.peek(), None | Some(b'\n' | b';' | b'}' | b'#')) {
            return Ok(());
        }
        self.next();
        self.fail("extra characters after command")
    }

    fn label(&mut self) -> &'a [u8] {
        self.skip_blanks();
        self.take_while(|byte| !byte.is_ascii_whitespace() && !matches!(byte, b';' | b'}'))
    }

    fn rest_of_line(&mut self) -> Result<Vec<u8>> {
        if self.sandbox {
            return self.fail("e/r/w commands disabled in sandbox mode");
        }
        self.skip_blanks();
        Ok(self.take_while(|byte| byte != b'\n').to_vec())
    }

    fn file_name(&mut self) -> Result<Vec<u8>> {
        let name = self.rest_of_line()?;
        if name.is_empty() { self.fail("missing filename in r/R/w/W commands") } else { Ok(name) }
    }

    fn output_file(&mut self) -> Result<usize> {
        let name = self.file_name()?;
        let files = &mut self.script.output_files;
        Ok(files.iter().position(|file| *file == name).unwrap_or_else(|| {
            files.push(name);
            files.len() - 1
        }))
    }

    /// The text of `a`, `i` or `c`, with its final newline.
    fn text(&mut self) -> Result<Vec<u8>> {
        self.skip_blanks();
        if matches!(self.peek(), None | Some(b'\n')) || (self.posix && self.peek() != Some(b'\\')) {
            return self.fail("expected \\ after `a', `c' or `i'");
        }
        // After `a\` the text starts on the next line, or right here with its blanks kept.
        if self.eat(b'\\') {
            self.eat(b'\n');
            if self.peek().is_none() {
                return Ok(Vec::new());
            }
        }
        let mut text = Vec::new();
        while let Some(byte) = self.next().filter(|&byte| byte != b'\n') {
            if byte != b'\\' {
                text.push(byte);
            } else if let Some((named, rest)) = named_byte(&self.source[self.offset..], false) {
                text.push(named);
                self.offset = self.source.len() - rest.len();
            } else {
                text.extend(self.next());
            }
        }
        text.push(b'\n');
        Ok(text)
    }

    fn two_parts(&mut self, letter: char) -> Result<(Vec<u8>, Vec<u8>)> {
        let parts =
            self.next().and_then(|end| Some((self.delimited(end, letter == 's')?, self.delimited(end, false)?)));
        parts.map_or_else(|| self.fail(format!("unterminated `{letter}' command")), Ok)
    }

    fn substitution(&mut self) -> Result<Substitution> {
        let (pattern, replacement) = self.two_parts('s')?;
        let mut substitution =
            Substitution { replacement: replacement_parts(&replacement, self.posix), ..Substitution::default() };
        let (mut ignore_case, mut multi_line) = (false, false);
        while let Some(flag) = self.peek().filter(|flag| !b"\n;}#".contains(flag)) {
            if let Some(number) = self.number() {
                match (number, substitution.occurrence) {
                    (0, _) => return self.fail("number option to `s' command may not be zero"),
                    (_, 1..) => return self.fail("multiple number options to `s' command"),
                    _ => substitution.occurrence = number,
                }
                continue;
            }
            self.next();
            match flag {
                b'i' | b'I' | b'm' | b'M' | b'e' if self.posix => return self.fail("unknown option to `s'"),
                b'g' if substitution.global => return self.fail("multiple `g' options to `s' command"),
                b'g' => substitution.global = true,
                b'p' if substitution.print => return self.fail("multiple `p' options to `s' command"),
                b'p' => substitution.print = true,
                b'i' | b'I' => ignore_case = true,
                b'm' | b'M' => multi_line = true,
                b'e' if self.sandbox => return self.fail("e/r/w commands disabled in sandbox mode"),
                b'e' => substitution.execute = true,
                b'w' => substitution.write = Some(self.output_file()?),
                b' ' | b'\t' | b'\r' => {}
                _ => return self.fail("unknown option to `s'"),
            }
        }
        self.eat(b';');
        substitution.occurrence = substitution.occurrence.max(1);
        substitution.regex = self.regex(&pattern, ignore_case, multi_line)?;
        for part in &substitution.replacement {
            if let (Part::Group(group), Some(regex)) = (part, &substitution.regex)
                && *group > regex.groups()
            {
                return self.fail(format!("invalid reference \\{group} on `s' command's RHS"));
            }
        }
        Ok(substitution)
    }

    fn transliteration(&mut self) -> Result<Action> {
        let (from, to) = self.two_parts('y')?;
        let [from, to] = [from, to].map(|text| unescape(&text));
        if self.chars.count(&from) != self.chars.count(&to) {
            return self.fail("strings for `y' command are different lengths");
        }
        let pairs = self.chars.split(&from).zip(self.chars.split(&to));
        Ok(Action::Transliterate(pairs.map(|(from, to)| [from.to_vec(), to.to_vec()]).collect()))
    }
}

/// The length of a bracket expression whose `[` is already read. Inside one, a delimiter is plain.
fn bracket_length(text: &[u8]) -> Option<usize> {
    let mut length = if text.starts_with(b"^]") { 2 } else { usize::from(text.starts_with(b"]")) };
    loop {
        length += match &text[length..] {
            [] => return None,
            [b']', ..] => return Some(length + 1),
            [b'[', kind @ (b':' | b'.' | b'='), rest @ ..] => rest.find([*kind, b']'])? + 4,
            _ => 1,
        };
    }
}

/// The byte that the text after a backslash stands for, and the rest.
fn escaped_byte(text: &[u8]) -> (u8, &[u8]) {
    named_byte(text, false).or_else(|| text.split_first().map(|(&byte, rest)| (byte, rest))).unwrap_or((b'\\', text))
}

fn unescape(mut text: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    while let Some((&byte, rest)) = text.split_first() {
        let (byte, rest) = if byte == b'\\' { escaped_byte(rest) } else { (byte, rest) };
        out.push(byte);
        text = rest;
    }
    out
}

fn replacement_parts(mut text: &[u8], posix: bool) -> Vec<Part> {
    let mut parts = Vec::new();
    loop {
        let (part, rest) = match text {
            [] => return parts,
            [b'&', rest @ ..] => (Part::Group(0), rest),
            [b'\\', digit @ b'0'..=b'9', rest @ ..] => (Part::Group(usize::from(digit - b'0')), rest),
            [b'\\', letter @ (b'U' | b'L' | b'E' | b'u' | b'l'), rest @ ..] if posix => {
                (Part::Text(vec![*letter]), rest)
            }
            [b'\\', b'U', rest @ ..] => (Part::CaseFromHere(Some(Case::Upper)), rest),
            [b'\\', b'L', rest @ ..] => (Part::CaseFromHere(Some(Case::Lower)), rest),
            [b'\\', b'E', rest @ ..] => (Part::CaseFromHere(None), rest),
            [b'\\', b'u', rest @ ..] => (Part::CaseOfNext(Case::Upper), rest),
            [b'\\', b'l', rest @ ..] => (Part::CaseOfNext(Case::Lower), rest),
            [byte, rest @ ..] => {
                let (byte, rest) = if *byte == b'\\' { escaped_byte(rest) } else { (*byte, rest) };
                (Part::Text(vec![byte]), rest)
            }
        };
        match (parts.last_mut(), part) {
            (Some(Part::Text(last)), Part::Text(more)) => last.extend(more),
            (_, part) => parts.push(part),
        }
        text = rest;
    }
}
