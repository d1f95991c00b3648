//! Words: quotes, escapes, tildes and the substitutions that start with `$`, `` ` ``, `<(` or `>(`.

use std::mem;
use std::sync::Arc;

use bstr::ByteSlice;

use super::ast::{Arithmetic, List, Part, Word};
use super::escape::{Dialect, decode_escapes};
use super::parser::{Parsed, Parser, is_metacharacter};
use super::{arith, name_len, push_sparingly};

/// Where a word stands, which decides where it ends and which quotes count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Context {
    /// A word of a command.
    Command,
    /// After `name=`, where a tilde also counts after a colon.
    AssignedValue,
    /// After `=~`, where `|` and parentheses belong to the word.
    Regex,
    DoubleQuoted,
    /// As in double quotes, up to the end of the text.
    HereDocument,
    /// Inside `${…}`, up to one of these bytes.
    Operand(&'static [u8]),
    /// The word of `"${name:-word}"`, where single quotes stay.
    QuotedOperand,
    /// Up to one of these bytes outside parentheses and brackets.
    Arithmetic(&'static [u8]),
    /// Up to the closing `]`.
    Subscript,
    /// A subscript that a blank ends too, as in an argument of `declare`.
    ArgumentSubscript,
}

impl Context {
    /// Whether the rules of double quotes hold.
    pub(super) fn is_quoted(self) -> bool {
        matches!(self, Self::DoubleQuoted | Self::HereDocument | Self::QuotedOperand | Self::Arithmetic(_))
    }

    fn ends_at(self, byte: u8) -> bool {
        match self {
            Self::Command | Self::AssignedValue => is_metacharacter(byte),
            Self::Regex => is_metacharacter(byte) && !matches!(byte, b'(' | b'|'),
            Self::DoubleQuoted => byte == b'"',
            Self::HereDocument => false,
            Self::Operand(ends) | Self::Arithmetic(ends) => ends.contains(&byte),
            Self::QuotedOperand => byte == b'}',
            Self::Subscript => byte == b']',
            Self::ArgumentSubscript => byte == b']' || is_metacharacter(byte),
        }
    }

    /// Whether a backslash before `byte` is removed.
    fn escapes(self, byte: u8) -> bool {
        match byte {
            _ if !self.is_quoted() => true,
            b'$' | b'`' | b'\\' => true,
            b'"' => self != Self::HereDocument,
            b'}' => self == Self::QuotedOperand,
            _ => false,
        }
    }

    /// How `byte` changes the count of open brackets, inside which the word cannot end.
    fn nesting(self, byte: u8, open: usize) -> isize {
        match (self, byte) {
            (Self::Regex | Self::Arithmetic(_), b'(') => 1,
            (Self::Command | Self::AssignedValue, b'(') if open > 0 => 1,
            (Self::Command | Self::AssignedValue | Self::Regex | Self::Arithmetic(_), b')') => -1,
            (Self::Subscript | Self::ArgumentSubscript | Self::Arithmetic(b"]"), b'[') => 1,
            (Self::Subscript | Self::ArgumentSubscript | Self::Arithmetic(b"]"), b']') => -1,
            // The colon of `a ? b : c` does not end the offset of a slice.
            (Self::Arithmetic(b":}"), b'?') => 1,
            (Self::Arithmetic(b":}"), b':') => -1,
            _ => 0,
        }
    }
}

/// A word under construction.
#[derive(Default)]
struct Pieces {
    parts: Vec<Part>,
    braces: Vec<usize>,
}

impl Pieces {
    fn literal(&mut self, text: &[u8]) {
        match self.parts.last_mut() {
            Some(Part::Literal(last)) => last.extend_from_slice(text),
            _ => push_sparingly(&mut self.parts, Part::Literal(text.to_vec())),
        }
    }

    fn quoted(&mut self, text: &[u8]) {
        match self.parts.last_mut() {
            Some(Part::Quoted(last)) => last.extend_from_slice(text),
            _ => self.parts.push(Part::Quoted(text.to_vec())),
        }
    }
}

impl Parser<'_> {
    /// Reads a word, which may be empty. The byte that ends it is left unread.
    pub fn word(&mut self, context: Context) -> Parsed<Word> {
        let start = self.pos;
        let Pieces { parts, mut braces } = self.pieces(context)?;
        let text: Box<[u8]> = self.text_from(start).into();
        if braces.len() < 2 {
            braces.clear();
        }
        Ok(Word { parts, text, braces: braces.into() })
    }

    pub fn arithmetic(&mut self, context: Context) -> Parsed<Arithmetic> {
        let word = self.word(context)?;
        Ok(Arithmetic { compiled: arith::compile(&word.parts), word })
    }

    /// Reads `[…]`, if it is at the cursor.
    pub(super) fn subscript(&mut self, context: Context) -> Parsed<Option<Arithmetic>> {
        let start = self.pos;
        if !self.eat("[") {
            return Ok(None);
        }
        let subscript = self.arithmetic(context)?;
        if !self.eat("]") && context == Context::Subscript {
            return Err(self.unclosed(start, ']'));
        }
        Ok(Some(subscript))
    }

    fn pieces(&mut self, context: Context) -> Parsed<Pieces> {
        let start = self.pos;
        let in_command = matches!(context, Context::Command | Context::AssignedValue);
        // Tildes count after the `=` of any word that looks like an assignment.
        let value_start = match (context, name_len(self.rest())) {
            (Context::AssignedValue, _) => Some(start),
            (Context::Command, len @ 1..) if self.peek_at(len) == Some(b'=') => Some(start + len + 1),
            _ => None,
        };
        let mut pieces = Pieces::default();
        let mut open = 0usize;
        let mut in_single_quotes = false;
        while let Some(byte) = self.peek() {
            let before_parenthesis = self.peek_at(1) == Some(b'(');
            match byte {
                b'<' | b'>' if before_parenthesis && (in_command || matches!(context, Context::Operand(_))) => {
                    self.pos += 2;
                    let list = self.nested(Self::substituted_commands)?;
                    pieces.parts.push(if byte == b'<' { Part::ProcessInput(list) } else { Part::ProcessOutput(list) });
                }
                _ if open == 0 && !in_single_quotes && context.ends_at(byte) => break,
                b'\\' => self.backslash(context, &mut pieces),
                b'\'' if !context.is_quoted() => self.single_quoted(&mut pieces)?,
                b'"' if context != Context::HereDocument && !in_single_quotes => {
                    pieces.parts.push(self.double_quoted()?)
                }
                b'`' => pieces.parts.push(self.backquoted(context)?),
                b'$' => match self.nested(|parser| parser.dollar(context))? {
                    Some(part) => pieces.parts.push(part),
                    None => pieces.literal(b"$"),
                },
                b'?' | b'*' | b'+' | b'@' | b'!' if before_parenthesis && self.extglob && in_command => {
                    pieces.literal(&[byte, b'(']);
                    self.pos += 2;
                    open += 1;
                }
                b'~' if self.at_tilde_prefix(context, start, value_start) => self.tilde(context, &mut pieces),
                _ => {
                    if in_command && (byte == b'{' || (matches!(byte, b',' | b'}') && !pieces.braces.is_empty())) {
                        pieces.braces.push(self.pos - start);
                    }
                    in_single_quotes ^= byte == b'\'' && context == Context::QuotedOperand;
                    open = open.saturating_add_signed(context.nesting(byte, open));
                    pieces.literal(&[byte]);
                    self.pos += 1;
                }
            }
        }
        if open > 0 && (in_command || context == Context::Regex) {
            return Err(self.unclosed(start, ')'));
        }
        Ok(pieces)
    }

    fn backslash(&mut self, context: Context, pieces: &mut Pieces) {
        match self.peek_at(1) {
            Some(b'\n') => {}
            Some(byte) if context.escapes(byte) => pieces.quoted(&[byte]),
            Some(byte) => pieces.literal(&[b'\\', byte]),
            None => {
                self.pos += 1;
                return pieces.quoted(b"\\");
            }
        }
        self.pos += 2;
    }

    fn single_quoted(&mut self, pieces: &mut Pieces) -> Parsed<()> {
        let Some(len) = self.rest()[1..].find_byte(b'\'') else { return Err(self.unclosed(self.pos, '\'')) };
        pieces.quoted(&self.rest()[1..=len]);
        self.pos += len + 2;
        Ok(())
    }

    fn double_quoted(&mut self) -> Parsed<Part> {
        let start = self.pos;
        self.pos += 1;
        let parts = self.pieces(Context::DoubleQuoted)?.parts;
        if self.eat("\"") { Ok(Part::DoubleQuoted(parts)) } else { Err(self.unclosed(start, '"')) }
    }

    fn at_tilde_prefix(&self, context: Context, start: usize, value_start: Option<usize>) -> bool {
        let allowed =
            matches!(context, Context::Command | Context::AssignedValue | Context::Operand(_) | Context::Regex);
        let after_colon = value_start.is_some() && self.text_from(start).ends_with(b":");
        allowed && (self.pos == start || Some(self.pos) == value_start || after_colon)
    }

    fn tilde(&mut self, context: Context, pieces: &mut Pieces) {
        self.pos += 1;
        let rest = self.rest();
        let len = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.+-".contains(byte)).count();
        if rest.get(len).is_none_or(|&next| matches!(next, b'/' | b':') || context.ends_at(next)) {
            pieces.parts.push(Part::Tilde(rest[..len].to_vec()));
            self.pos += len;
        } else {
            pieces.literal(b"~");
        }
    }

    /// Reads what a `$` starts. `None` means that it stands for itself.
    fn dollar(&mut self, context: Context) -> Parsed<Option<Part>> {
        let start = self.pos;
        self.pos += 1;
        self.skip_continuations();
        let takes_quotes = !matches!(context, Context::DoubleQuoted | Context::HereDocument);
        let part = match self.peek() {
            Some(b'(') => match self.double_parenthesized()? {
                Some(arithmetic) => Part::Arithmetic(Box::new(arithmetic)),
                None => {
                    self.pos += 1;
                    Part::Command(self.substituted_commands()?)
                }
            },
            Some(b'[') => {
                self.pos += 1;
                let arithmetic = self.arithmetic(Context::Arithmetic(b"]"))?;
                if !self.eat("]") {
                    return Err(self.unclosed(start, ']'));
                }
                Part::Arithmetic(Box::new(arithmetic))
            }
            Some(b'{') => self.braced_parameter(start, context)?,
            Some(b'\'') if takes_quotes => self.ansi_c_quoted()?,
            Some(b'"') if takes_quotes => self.double_quoted()?,
            _ => return Ok(self.bare_parameter()),
        };
        Ok(Some(part))
    }

    fn ansi_c_quoted(&mut self) -> Parsed<Part> {
        let mut end = 1;
        loop {
            match self.peek_at(end) {
                None => return Err(self.unclosed(self.pos, '\'')),
                Some(b'\'') => break,
                Some(b'\\') => end += 2,
                Some(_) => end += 1,
            }
        }
        let mut text = Vec::new();
        decode_escapes(&self.rest()[1..end], Dialect::AnsiC, &mut text);
        text.truncate(text.find_byte(0).unwrap_or(text.len()));
        self.pos += end + 1;
        Ok(Part::Quoted(text))
    }

    /// Reads commands and the `)` after them.
    fn substituted_commands(&mut self) -> Parsed<Arc<List>> {
        // Here-documents opened before the substitution start after the line on which it ends.
        let outer = mem::take(&mut self.pending);
        self.substitutions += 1;
        let list = self.optional_list();
        self.substitutions -= 1;
        self.pending.splice(..0, outer);
        let list = list?;
        if self.peek().is_none() {
            return Err(self.unclosed(self.pos, ')'));
        }
        self.expect_operator(")")?;
        Ok(Arc::new(list))
    }

    fn backquoted(&mut self, context: Context) -> Parsed<Part> {
        let (start, line) = (self.pos, self.line());
        self.pos += 1;
        let mut text = Vec::new();
        while !self.eat("`") {
            let (byte, len) = match *self.rest() {
                [] => return Err(self.unclosed(start, '`')),
                [b'\\', byte @ (b'$' | b'`' | b'\\'), ..] => (byte, 2),
                [b'\\', b'"', ..] if context == Context::DoubleQuoted => (b'"', 2),
                [byte, ..] => (byte, 1),
            };
            text.push(byte);
            self.pos += len;
        }
        let parsed = self.inner(&text, line).whole();
        Ok(parsed.map_or(Part::UnparsedCommand(text), |list| Part::Command(Arc::new(list))))
    }
}
